# The tests of pmcmrplus and rstats, from their definitions.

# The values and their groups, from whichever variables R's function was given. Values in blocks
# are centred within them.
long.form <- function(scope) {
  given <- as.list(scope)
  if (is.data.frame(given[["data"]])) given <- given[["data"]]
  if (!is.null(given[["g"]])) return(stats::na.omit(data.frame(x = given[["x"]], g = given[["g"]])))
  y <- given[["y"]]
  if (is.null(y) || (!is.matrix(y) && is.null(given[["blocks"]]))) cannot("The data have no groups.")
  blocks <- if (is.matrix(y)) c(row(y)) else given[["blocks"]]
  groups <- if (is.matrix(y)) factor(c(col(y))) else given[["groups"]]
  centres <- ave(c(y), blocks, FUN = function(values) mean(values, na.rm = TRUE))
  stats::na.omit(data.frame(x = c(y) - centres, g = groups))
}

# Row minus column, in the layout of a table of pairs: groups 2 to k against groups 1 to k - 1.
pair.table <- function(values, combine = "-", columns = length(values) - 1) {
  values <- as.vector(values)
  table <- outer(values[-1], values[seq_len(columns)], combine)
  replace(table, upper.tri(table), NA)
}

adjusted <- function(p, method) replace(p, TRUE, p.adjust(p, method))

one.p <- function(statistic, alternative, df = Inf) switch(alternative,
  two.sided = 2 * pt(-abs(statistic), df), greater = pt(-statistic, df), less = pt(statistic, df))

# R's result, with its cells that lack a variance decided by whether the means differ.
without.variance <- function(result, data) {
  means <- tapply(data$x, droplevels(data$g), mean)
  p <- result$p.value
  is.table <- is.matrix(p) && !is.null(dimnames(p))
  gap <- if (is.table) pair.table(means, columns = ncol(p)) else diff(range(means))
  differs <- abs(gap) > 1e-12 * max(abs(data$x))
  statistic <- if (is.null(result$statistic)) p else result$statistic
  open <- !is.na(gap) & (!is.finite(statistic) | abs(statistic) > 1e7)
  side <- if (is.null(result$alternative)) "two.sided" else result$alternative
  supported <- differs & switch(side, greater = gap > 0, less = gap < 0, TRUE)
  p[open] <- 1 - supported[open]
  statistic[open] <- ifelse(differs, Inf, 0)[open]
  c(list(p.value = p), if (!is.null(result$statistic)) list(statistic = statistic))
}

# The mean of f(s), where df * s^2 is chi-squared: s is an estimated deviation over the true one.
over.deviations <- function(f, df) {
  if (!is.finite(df)) return(f(1))
  at <- function(u) vapply(sqrt(qchisq(u, df) / df), f, 0)
  breaks <- c(0, 1e-6, 1e-4, 1e-2, 0.5, 1)
  sum(mapply(function(from, to) integrate(at, from, to, rel.tol = 1e-7, stop.on.error = FALSE)$value,
             head(breaks, -1), breaks[-1]))
}

# The upper tail of the studentized range, also below the 2 degrees of freedom that ptukey needs.
range.tail <- function(q, k, df) {
  df <- rep_len(df, length(q))
  for (i in which(!is.na(q))) {
    tail <- function(s) ptukey(abs(q[i]) * s, k, Inf, lower.tail = FALSE)
    q[i] <- if (q[i] == 0 || is.infinite(q[i])) tail(1) else over.deviations(tail, df[i])
  }
  give.or.take(q, if (k <= 10) 1e-6 else 1e-5, "R's ptukey and its integration have this error.")
}

# Dunnett (1955): the chance that the most extreme comparison with the control exceeds each one.
control.tail <- function(statistic, sizes, alternative, df = Inf) {
  share <- sqrt(sizes[-1] / (sizes[-1] + sizes[1]))
  rest <- sqrt(1 - share^2)
  beyond <- function(limit) 1 - integrate(function(z) {
    centres <- outer(share, z)
    below <- if (alternative == "two.sided") pnorm((-limit - centres) / rest) else 0
    dnorm(z) * exp(colSums(log(pnorm((limit - centres) / rest) - below)))
  }, -9, 9, rel.tol = 1e-8)$value
  limits <- switch(alternative, two.sided = abs(statistic), greater = statistic, less = -statistic)
  p <- vapply(limits, function(limit) over.deviations(function(s) beyond(limit * s), df), 0)
  give.or.take(p, 1e-6, "R's integration has this error.")
}

control.p <- function(statistic, sizes, alternative, method, df = Inf) {
  if (method == "single-step") control.tail(statistic, sizes, alternative, df)
  else p.adjust(one.p(statistic, alternative, df), method)
}

# The t statistics of all pairs of means with the pooled variance, and its degrees of freedom.
pooled.t <- function(x, g) {
  df <- length(x) - nlevels(g)
  variance <- sum((x - ave(x, g))^2) / df
  error <- sqrt(variance * pair.table(1 / table(g), "+"))
  list(t = pair.table(tapply(x, g, mean)) / error, df = df)
}

block.ranks <- function(y) t(apply(y, 1, rank))
range.ranks <- function(y) rank(apply(y, 1, function(row) diff(range(row))))

# wilcox.test by the rules before R 4.6: zeros are dropped, and only data without them or any ties
# get the exact test.
earlier.wilcox.test <- function(x, y = NULL, paired = FALSE, mu = 0, exact = NULL,
                                digits.rank = Inf, ...) {
  values <- if (paired) x - y else x
  values <- values[!is.na(values)]
  other <- if (!paired) y[!is.na(y)]
  ranked <- signif(if (is.null(other)) abs(values - mu) else c(values - mu, other), digits.rank)
  if (anyDuplicated(ranked) || (is.null(other) && any(values == mu))) exact <- FALSE
  if (is.null(other)) values <- values[values != mu]
  test <- wilcox.test(values, other, mu = mu, exact = exact, digits.rank = digits.rank, ...)
  if (paired) names(test$null.value) <- "location shift"
  test
}
