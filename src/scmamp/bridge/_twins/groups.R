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
