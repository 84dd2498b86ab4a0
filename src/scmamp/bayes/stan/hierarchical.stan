// The hierarchical model of Corani et al. (2017), on sufficient statistics.
//
// The Student distribution of delta[i] is a normal whose precision is multiplied by a gamma
// weight. Given the weights, delta and delta0 integrate out, which removes their funnels at small
// std0. They are drawn afterwards.
functions {
  // The log standard normal distribution function at two limits, reflected into the lower tail.
  vector log_tails(vector limits) {
    vector[2] z = limits[1] > 0 ? -reverse(limits) : limits;
    return [std_normal_lcdf(z[1]), std_normal_lcdf(z[2])]';
  }

  real truncated_normal_rng(real centre, real scale, vector bounds) {
    vector[2] tails = log_tails((bounds - centre) / scale);
    real z = std_normal_log_qf(log_mix(uniform_rng(0, 1), tails[1], tails[2]));
    return fmin(fmax(centre + scale * (bounds[1] > centre ? -z : z), bounds[1]), bounds[2]);
  }
}
data {
  int<lower=2> datasets;
  int<lower=2> folds;
  vector[datasets] means;
  // The sum of squared deviations from the mean, over 1 - rho.
  vector<lower=0>[datasets] squares;
  // The variance of a mean, over sigma^2.
  real<lower=0> mean_factor;
  real<lower=0> sigma_upper;
  real<lower=0> std0_upper;
  vector[2] delta0_bounds;
  array[2] real<lower=0> alpha_bounds;
  array[2] real<lower=0> beta_bounds;
}
transformed data {
  // The rough posterior deviation of a logit. Parameters of unit scale shorten the warm-up.
  real sigma_step = inv_sqrt(2 * (folds - 1));
}
parameters {
  real<lower=0, upper=std0_upper> std0;
  real<lower=alpha_bounds[1], upper=alpha_bounds[2]> alpha;
  real<lower=beta_bounds[1], upper=beta_bounds[2]> beta;
  real<lower=0> nu_excess;
  // Log weights times sqrt(nu / 2), whose spread then hardly depends on nu.
  vector[datasets] standard_weight;
  vector<multiplier=sigma_step>[datasets] sigma_logit;
}
model {
  real shape = (nu_excess + 1) / 2;
  vector[datasets] log_weight = standard_weight / sqrt(shape);
  vector[datasets] weight = exp(log_weight);
  vector[datasets] sigma = sigma_upper * inv_logit(sigma_logit);
  vector[datasets] within = square(sigma);
  real log_sigmas = sum(log(sigma));
  vector[datasets] precisions = inv(square(std0) ./ weight + mean_factor * within);
  real precision = sum(precisions);
  real centre = dot_product(precisions, means) / precision;
  vector[2] tails = log_tails((delta0_bounds - centre) * sqrt(precision));

  // The uniform prior on sigma, as a density of its logit.
  target += 2 * log_sigmas - sum(sigma_logit);
  nu_excess ~ gamma(alpha, beta);
  // weight ~ gamma(shape, shape), with the Jacobian of standard_weight.
  target += datasets * ((shape - 0.5) * log(shape) - lgamma(shape))
            + shape * (sum(log_weight) - sum(weight));
  // squares / sigma^2 ~ chi_square(folds - 1)
  target += -(folds - 1) * log_sigmas - 0.5 * sum(squares ./ within);
  // means ~ normal(delta0, 1 / sqrt(precisions)), integrated over the bounds of delta0.
  means ~ normal(centre, inv_sqrt(precisions));
  target += log_diff_exp(tails[2], tails[1]) - 0.5 * log(precision);
}
generated quantities {
  real nu = nu_excess + 1;
  vector[datasets] sigma = sigma_upper * inv_logit(sigma_logit);
  real delta0;
  array[datasets] real delta;
  {
    vector[datasets] between = square(std0) * exp(-standard_weight / sqrt(nu / 2));
    vector[datasets] noise = mean_factor * square(sigma);
    vector[datasets] precisions = inv(between + noise);
    vector[datasets] trust = between .* precisions;
    real centre = dot_product(precisions, means) / sum(precisions);
    delta0 = truncated_normal_rng(centre, inv_sqrt(sum(precisions)), delta0_bounds);
    delta = normal_rng(delta0 + trust .* (means - delta0), sqrt(trust .* noise));
  }
}
