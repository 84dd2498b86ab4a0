# What a comparison reports, from the table that it ranked and from its settings.

# The pairs' p-values, the omnibus p-value, and the mean ranks that order the algorithms.
comparison.tests <- function(m, pairs, control, s, one.problem) {
  options <- list(rho = if (one.problem) s$rho, nsim = s$nsim)
  found <- post.hoc(m, rep(1, nrow(m)), s$test, control, FALSE, mean, s$correct, s$alpha,
                    s$decreasing, s$r_compat, options)
  cells <- function(p) if (is.null(control)) p[pairs] else p[1, pairs[, 2]]
  has.own <- s$test %in% c("aligned ranks", "quade")
  whole <- function() omnibus(m, if (has.own) s$test else "iman", s$r_compat)$p.value
  is.max.t <- s$correct == "westfall-young"
  by.pairs <- s$test == "t-test" || (ncol(m) == 2 && s$test %in% c("wilcoxon", "sign"))
  share <- if (is.max.t && !is.null(attr(found$omnibus.p, "allowance"))) {
    function(p) sampled.share(p, s$nsim)
  } else identity
  list(p_value = share(cells(found$raw.pval)), p_adjusted = share(cells(found$corrected.pval)),
       omnibus = if (is.max.t) found$omnibus.p
                 else if (by.pairs) min(cells(found$corrected.pval)) else whole(),
       mean_rank = ranking(if (s$decreasing) -m else m, if (has.own) s$test else "friedman",
                           s$r_compat)$means)
}

# 1 where the first of a pair is significantly better, and -1 where it is worse. Where a sampled
# p-value is too close to the level to tell, so is the verdict.
verdicts <- function(ahead, alpha, ...) {
  error <- function(p) if (is.null(attr(p, "allowance"))) 0 else attr(p, "allowance")[[1]]
  passes <- function(side) Reduce(`&`, lapply(list(...), function(p) c(p) + side * error(p) <= alpha))
  direction <- ifelse(ahead, 1, -1)
  if (all(passes(1) == passes(-1))) return(direction * passes(1))
  give.or.take(direction * (passes(1) + passes(-1)) / 2, (passes(-1) - passes(1)) / 2, SAMPLED, TRUE)
}

# `m` has the algorithms in the order of the data, and `order` lists them as they were reported.
comparison <- function(m, order, control, s, one.problem, mixed.metrics, draws) {
  k <- ncol(m)
  better <- if (s$decreasing) 1 else -1
  pairs <- matrix(order[pairs.of(k, if (!is.null(control)) match(control, order))], ncol = 2)
  tests <- comparison.tests(m, pairs, control, s, one.problem)
  finite <- m[!mixed.metrics & rowSums(!is.finite(m)) == 0, , drop = FALSE]
  scale <- max(abs(finite), 0)
  merit <- better * by.row(m, joined)
  standing <- if (one.problem) -better * colMeans(finite) else tests$mean_rank
  summary <- list(
    mean_rank = tests$mean_rank[order],
    mean = near.zero(colMeans(finite)[order], scale),
    median = near.zero(apply(finite, 2, median)[order], scale),
    times_best = colSums(merit == apply(merit, 1, max))[order],
    failures = colSums(merit == -Inf)[order],
    best_first = all(diff(standing[order]) >= -1e-12 * max(abs(standing))))
  coverage <- max(0.5, 1 - s$alpha)
  effects <- effect.columns(m, pairs, s$decreasing, coverage)
  rank.difference <- -gaps.of(tests$mean_rank, pairs)
  lead <- switch(s$test, "t-test" = better * effects$mean_difference, sign = effects$paired_delta,
                 wilcoxon = effects$rank_biserial, rank.difference)
  contrasts <- if (nrow(finite) > 1) median.contrasts(finite)[pairs] else rep(NA, nrow(pairs))
  table <- c(
    list(first = pairs[, 1], second = pairs[, 2],
         rank_difference = near.zero(rank.difference, nrow(m) * k), p_value = tests$p_value,
         p_adjusted = tests$p_adjusted, contrast = near.zero(contrasts, scale),
         verdict = verdicts(c(lead) > 0, s$alpha, tests$p_adjusted, tests$omnibus)),
    meaningful(effects, m, pairs, s, coverage, one.problem, mixed.metrics))
  found <- list(omnibus = tests$omnibus, summary = summary, pairs = table)
  if (!one.problem) found$kendall.w <- near.zero(kendall.w(m), 1)
  if (is.null(draws)) found else with.second.opinion(found, m, order, pairs, s, draws)
}

# The effect sizes without those that the table's rows do not allow.
meaningful <- function(effects, m, pairs, s, coverage, one.problem, mixed.metrics) {
  blank <- function(pattern) for (name in grep(pattern, names(effects), value = TRUE)) {
    effects[[name]] <<- rep(NA, nrow(pairs))
  }
  if (mixed.metrics) blank(paste0("difference|cliffs", if (s$test != "wilcoxon") "|biserial"))
  if (one.problem) {
    blank("_(lower|upper)$")
    gaps <- m[, pairs[, 1], drop = FALSE] - m[, pairs[, 2], drop = FALSE]
    error <- apply(gaps, 2, sd) * sqrt(1 / nrow(m) + s$rho / (1 - s$rho))
    reach <- qt((1 + coverage) / 2, nrow(m) - 1) * error
    effects$mean_difference_lower <- near.zero(colMeans(gaps) - reach, max(abs(m)))
    effects$mean_difference_upper <- near.zero(colMeans(gaps) + reach, max(abs(m)))
  }
  effects
}

with.second.opinion <- function(found, m, order, pairs, s, draws) {
  test <- if (s$test %in% c("aligned ranks", "quade")) "friedman" else s$test
  flips <- max.t(flip.scores(m, pairs, test), draws$nsim)
  p <- flips$share(flips$adjusted)
  found$max.t <- list(statistic = flips$statistic, p_value = flips$share(min(flips$adjusted)))
  found$pairs$p_max_t <- p
  found$pairs$verdict_max_t <- verdicts((flips$signs > 0) == s$decreasing, s$alpha, p)
  if (draws$with_positions) {
    limits <- position.limits(m[, order], s$decreasing, min(s$alpha, 0.5), draws$nsim)
    found$summary[c("rank_lower", "rank_upper")] <- limits
  }
  found
}

# Each problem's mean of its runs. A failed run, which is infinite, makes the mean so too.
run.means <- function(runs, problem) {
  means <- apply(runs, 2, function(values) tapply(values, problem, mean, na.rm = TRUE))
  near.zero(matrix(means, ncol = ncol(runs)), max(abs(runs[is.finite(runs)]), 0))
}

# A result has failed if it is missing, or rests on fewer runs than another of its problem, unless
# its algorithm has that number of runs on all of several problems.
failures <- function(means, counts) {
  always.as.many <- nrow(counts) > 1 & apply(counts, 2, function(n) all(n == n[1]))
  is.na(means) | (counts < apply(counts, 1, max) & !always.as.many[col(counts)])
}

worst <- function(values, failed, decreasing) ifelse(failed, ifelse(decreasing, -Inf, Inf), values)
