// The Plackett-Luce model of rankings, with a Dirichlet prior on the weights.
data {
  int<lower=2> algorithms;
  int<lower=1> rankings;
  // Each distinct ranking lists the algorithms from worst to best.
  array[rankings, algorithms] int<lower=1, upper=algorithms> worst_first;
  vector<lower=1>[rankings] counts;
  vector<lower=0>[algorithms] prior;
}
parameters {
  simplex[algorithms] weights;
}
model {
  // Each place goes to an algorithm with its share of the weight not yet placed.
  weights ~ dirichlet(prior + sum(counts));
  for (r in 1 : rankings) {
    target += -counts[r] * sum(log(cumulative_sum(weights[worst_first[r]])));
  }
}
