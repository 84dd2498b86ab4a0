# Further tests of pmcmrplus, from their definitions. These build on designs.R.

# The pairs in which the value of `a` is the smaller. An equal pair counts a half.
count.below <- function(a, b) sum(outer(a, b, "<")) + sum(outer(a, b, "==")) / 2

# The p-value of a statistic among those of shuffled values, with the data counted as one of them.
permutation.p <- function(statistic, x, nperm, seed) {
  if (length(x) * nperm > 1e6) cannot("R would take too long for the permutations.")
  if (!is.null(seed)) set.seed(seed)
  reached <- sum(replicate(nperm, statistic(sample(x))) >= statistic(x) - 1e-10)
  p <- (reached + 1) / (nperm + 1)
  if (is.null(seed)) sampled.share(p, nperm) else p
}

# Murakami (2006): each ordered rank's squared distance from its mean, over its variance.
murakami.k <- function(x, g) {
  total <- length(x)
  mean(tapply(rank(x), g, function(ranks) {
    n <- length(ranks); share <- seq_len(n) / (n + 1)
    variance <- share * (1 - share) * (total - n) * (total + 1) / (n + 2)
    mean((sort(ranks) - (total + 1) * share)^2 / variance)
  }))
}

# Mack and Wolfe (1981). An umbrella's count is a rising one up to the peak plus a falling one from
# it. Each is Jonckheere's, and they are correlated through the peak's own sample.
umbrella <- function(x, g, peak) {
  samples <- split(x, g)
  trend <- function(part) {
    n <- lengths(part); earlier <- cumsum(n) - n
    above.earlier <- function(j) count.below(unlist(part[seq_len(j - 1)]), part[[j]])
    counts <- vapply(seq_along(part), above.earlier, 0)
    c(sum(counts), sum(n * earlier) / 2, sum(n * earlier * (n + earlier + 1)) / 12)
  }
  n <- lengths(samples); index <- seq_along(n)
  both <- trend(samples[seq_len(peak)]) + trend(rev(samples[index >= peak]))
  covariance <- n[[peak]] * sum(n[index < peak]) * sum(n[index > peak]) / 12
  c(count = both[1], z = (both[1] - both[2]) / sqrt(both[3] + 2 * covariance))
}

# Williams (1971): the 95% point of the largest mean of the last doses less the control's.
williams.points <- function(doses, draws = 1e5) {
  control <- rnorm(draws); sums <- 0; largest <- -Inf; points <- numeric(doses)
  for (j in seq_len(doses)) {
    sums <- sums + rnorm(draws); largest <- pmax(largest, sums / j)
    points[j] <- quantile((largest - control) / sqrt(2), 0.95)
  }
  give.or.take(cbind(points, deparse.level = 0), 0.035, "R's points are sampled.", TRUE)
}

# The chance that the most extreme of `count` independent normal values over one estimated
# deviation exceeds each t.
independent.tail <- function(t, df, count, alternative) {
  for (i in which(!is.na(t))) {
    below <- function(s) switch(alternative,
      two.sided = 1 - 2 * pnorm(-abs(t[i]) * s), greater = pnorm(t[i] * s), less = pnorm(-t[i] * s))
    tail <- function(s) 1 - below(s)^count
    t[i] <- if (is.finite(t[i])) over.deviations(tail, df[i]) else tail(1)
  }
  give.or.take(t, 1e-6, "R's integration has this error.")
}

# Welch's t and its degrees of freedom, as tables of pairs with so many columns. Two constant
# samples have the pooled degrees of freedom.
welch.t <- function(x, g, columns) {
  sizes <- table(g); errors <- tapply(x, g, var) / sizes
  joint <- pair.table(errors, "+", columns)
  df <- joint^2 / pair.table(errors^2 / (sizes - 1), "+", columns)
  pooled <- pair.table(sizes - 1, "+", columns)
  list(t = pair.table(tapply(x, g, mean), "-", columns) / sqrt(joint),
       df = ifelse(joint == 0, pooled, df), pooled = pooled)
}

# Pairs with neither difference nor variance have the statistic 0 and p = 1.
settled <- function(statistic, p) {
  undefined <- is.nan(statistic)
  list(statistic = replace(statistic, undefined, 0), p.value = replace(p, undefined, 1))
}

# The p-values of a multiple range test, whose `level` takes q, the means spanned and the df.
multiple.range <- function(q, x, g, level, stops) {
  df <- length(x) - nlevels(g)
  if (df < 2) cannot("R's ptukey needs 2 degrees of freedom.")
  place <- rank(-tapply(x, g, mean), ties.method = "first")
  low <- pair.table(place, pmin); high <- pair.table(place, pmax)
  alone <- p <- replace(q, TRUE, level(abs(q), high - low + 1, df))
  if (stops) for (i in which(!is.na(p))) p[i] <- max(alone[which(low <= low[i] & high >= high[i])])
  list(statistic = q, p.value = p)
}

# Chen (1999): Sidak's adjustment, for all doses or for those still left at each step.
dose.p <- function(z, alternative, method) {
  p <- one.p(z, alternative)
  if (!method %in% c("single-step", "SD1")) return(p.adjust(p, method))
  count <- rep(length(p), length(p)); left <- length(p)
  while (method == "SD1" && left > 0) {
    count[seq_len(left)] <- left
    left <- max(which(p[seq_len(left)] == min(p[seq_len(left)]))) - 1
  }
  -expm1(count * log1p(-p))
}

# Scholz and Stephens (1987): the standardised statistic for mean ranks, to 5 digits.
darling.t <- function(samples) {
  if (length(unique(unlist(samples))) == 1) NaN else kSamples::ad.test(samples)$ad[2, 2]
}

# The chance that the limit of such a statistic exceeds t. The limit's moment generating function
# is a power of 2 pi s / cos(pi z), and is inverted along a ray from the saddle point.
darling.tail <- function(t, df) {
  if (is.na(t)) return(t)
  x <- df + t * sqrt(df * 2 * (pi^2 - 9) / 3)
  if (x <= 0 || t < -10) return(1)
  log.term <- function(s) {
    z <- sqrt(1 / 4 + 2 * s + 0i) - 1
    df / 2 * (log(4 * pi * s) + 1i * pi * z - log(1 + exp(2i * pi * z))) - s * x - log(s)
  }
  saddle <- optimize(function(s) Re(log.term(s)), c(0, 1), tol = 1e-9)
  ray <- min(saddle$minimum, 1 - saddle$minimum) / sqrt(df) * exp(1.2i)
  term <- function(u) Im(ray * exp(log.term(saddle$minimum + u * ray) - saddle$objective))
  min(1, exp(saddle$objective) * integrate(term, 0, Inf, rel.tol = 1e-9)$value / pi)
}

darling.test <- function(t, df, method = "none") {
  p.of <- function(t) adjusted(replace(t, TRUE, vapply(t, darling.tail, 0, df)), method)
  found <- settled(t, p.of(t))
  error <- p.of(t - 5e-5 * abs(t)) - p.of(t + 5e-5 * abs(t)) + 1e-8 * found$p.value + 1e-300
  found$p.value <- give.or.take(found$p.value, error, "R rounds the statistic to 5 digits.")
  found
}

darling.pairs <- function(x, g, columns, method) {
  samples <- split(x, g); t <- pair.table(as.numeric(lengths(samples)), "+", columns)
  for (i in which(!is.na(t))) t[i] <- darling.t(samples[c(row(t)[i] + 1, col(t)[i])])
  darling.test(t, 1, method)
}
