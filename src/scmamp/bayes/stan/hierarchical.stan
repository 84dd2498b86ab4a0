// The hierarchical model of Corani et al. (2017), on sufficient statistics.
//
// The Student distribution of delta[i] is a normal whose precision is multiplied by a gamma
// weight. Given the weights, delta integrates out, which removes the funnel at small std0.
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
  array[2] real delta0_bounds;
  array[2] real<lower=0> alpha_bounds;
  array[2] real<lower=0> beta_bounds;
}
transformed data {
  real delta0_range = delta0_bounds[2] - delta0_bounds[1];
  // Rough posterior deviations of the logits. Parameters of unit scale shorten the warm-up.
  real delta0_step = fmin(1, 4 * sd(means) / sqrt(datasets) / delta0_range);
  real sigma_step = inv_sqrt(2 * (folds - 1));
}
parameters {
  real<multiplier=delta0_step> delta0_logit;
  real<lower=0, upper=std0_upper> std0;
  real<lower=alpha_bounds[1], upper=alpha_bounds[2]> alpha;
  real<lower=beta_bounds[1], upper=beta_bounds[2]> beta;
  real<lower=0> nu_excess;
  // Log weights times sqrt(nu / 2), whose spread then hardly depends on nu.
  vector[datasets] standard_weight;
  vector<multiplier=sigma_step>[datasets] sigma_logit;
}
transformed parameters {
  real delta0 = delta0_bounds[1] + delta0_range * inv_logit(delta0_logit);
}
model {
  real shape = (nu_excess + 1) / 2;
  vector[datasets] log_weight = standard_weight / sqrt(shape);
  vector[datasets] weight = exp(log_weight);
  vector[datasets] sigma = sigma_upper * inv_logit(sigma_logit);
  vector[datasets] within = square(sigma);
  real log_sigmas = sum(log(sigma));

  // Uniform priors on delta0 and sigma, as densities of their logits.
  delta0_logit ~ logistic(0, 1);
  target += 2 * log_sigmas - sum(sigma_logit);
  nu_excess ~ gamma(alpha, beta);
  // weight ~ gamma(shape, shape), with the Jacobian of standard_weight.
  target += datasets * ((shape - 0.5) * log(shape) - lgamma(shape))
            + shape * (sum(log_weight) - sum(weight));
  // squares / sigma^2 ~ chi_square(folds - 1)
  target += -(folds - 1) * log_sigmas - 0.5 * sum(squares ./ within);
  means ~ normal(delta0, sqrt(square(std0) ./ weight + mean_factor * within));
}
generated quantities {
  real nu = nu_excess + 1;
  vector[datasets] sigma = sigma_upper * inv_logit(sigma_logit);
  array[datasets] real delta;
  {
    vector[datasets] between = square(std0) * exp(-standard_weight / sqrt(nu / 2));
    vector[datasets] noise = mean_factor * square(sigma);
    vector[datasets] trust = between ./ (between + noise);
    delta = normal_rng(delta0 + trust .* (means - delta0), sqrt(trust .* noise));
  }
}
