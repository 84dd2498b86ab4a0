# The table of runs. A row of `m` is a run, and `problem` numbers its problem.
runs.table <- function(m, problem, control, decreasing, summary, paired, correct, alpha) {
  runs <- lapply(split(seq_along(problem), problem), function(at) m[at, , drop = FALSE])
  by.problem <- function(f) unname(do.call(rbind, lapply(runs, f)))
  described <- function(f) by.problem(function(r) apply(r, 2, function(v) {
    if (all(is.na(v))) NA_real_ else f(v[!is.na(v)])
  }))
  # Dividing by the largest value keeps the squares of tiny errors from vanishing.
  deviation <- function(v) if (all(v == 0)) 0 * sd(v) else sd(v / max(abs(v))) * max(abs(v))
  quartile.range <- function(v) {
    ends <- quantile(v, c(0.25, 0.75), names = FALSE)
    if (length(v) < 2) NA_real_ else if (ends[1] == ends[2]) 0 else diff(ends)
  }
  center <- described(if (summary == "mean") mean else median)
  spread <- described(if (summary == "mean") deviation else quartile.range)
  better <- if (decreasing) 1 else -1
  merit <- by.row(replace(better * center, is.na(center), -Inf), joined)
  mean.ranks <- colMeans(by.row(-merit, rank))
  if (is.null(control)) control <- which.min(mean.ranks)

  # The p-value of x against y, and the sign of x's lead.
  tested <- function(x, y) {
    if (paired) {
      both <- !is.na(x) & !is.na(y)
      if (!any(both)) return(c(NA, NA))
      gaps <- minus(x[both], y[both], FALSE)
      p <- wilcoxon.p(signed.ranks(x[both], y[both], FALSE), "two.sided", FALSE)
      return(c(p, sum(sign(gaps) * rank(abs(gaps)))))
    }
    x <- x[!is.na(x)]; y <- y[!is.na(y)]
    if (!length(x) || !length(y)) return(c(NA, NA))
    ranks <- rank(joined(c(x, y)))
    if (all(ranks == ranks[1])) return(c(1, 0))
    test <- wilcox.test(head(ranks, length(x)), tail(ranks, length(y)),
                        exact = FALSE, correct = FALSE)
    c(test$p.value, test$statistic - length(x) * length(y) / 2)
  }
  tests <- lapply(runs, function(r) apply(r[, -control, drop = FALSE], 2, tested, r[, control]))
  rows <- function(f) unname(do.call(rbind, lapply(tests, f)))
  p <- rows(function(test) p.adjust(test[1, ], if (is.null(correct)) "none" else correct))
  marks <- (p <= alpha) * better * sign(rows(function(test) test[2, ]))
  list(center = give.or.take(center, 1e-14 * described(function(v) max(0, abs(v[is.finite(v)]))),
                             "A mean near zero keeps the rounding error of the largest runs."),
       spread = replace(spread, is.nan(spread), NA), p.values = p, marks = marks,
       best = merit == apply(merit, 1, max) & !is.na(center), mean.ranks = mean.ranks,
       control = control,
       tally = do.call(rbind, lapply(c(1, 0, -1), function(mark) colSums(marks == mark, TRUE))))
}
