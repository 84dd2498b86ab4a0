# Tests and effect sizes of pairs of algorithms, from their definitions.

sided <- function(tails, alternative) {
  switch(alternative, less = tails[1], greater = tails[2], min(1, 2 * min(tails)))
}

present.pair <- function(x, y) {
  if (is.null(y)) y <- 0 * x
  present <- !is.na(x) & !is.na(y)
  list(x = x[present], y = y[present])
}

# Wilcoxon's signed-rank test: the two rank sums, and both tails of the first.
signed.ranks <- function(x, y, r.compat, zero.method = "pratt") {
  if (r.compat) zero.method <- "zsplit"
  gaps <- minus(x, y, zero.method == "zsplit")
  counts <- c(sum(gaps > 0), sum(gaps < 0), sum(gaps == 0))
  if (zero.method == "wilcox") gaps <- gaps[gaps != 0]
  ranks <- rank(abs(gaps))
  n <- length(gaps)
  lead <- sum(sign(gaps) * ranks)
  scores <- ranks[gaps != 0]
  exact <- if (zero.method != "zsplit") length(scores) <= 50
           else !r.compat && n <= if (anyDuplicated(ranks) || counts[3]) 13 else 50
  if (exact) {
    chances <- 1  # Of each doubled sum of the positive ranks, from 0.
    for (score in 2 * scores) chances <- (c(chances, numeric(score)) + c(numeric(score), chances)) / 2
    at <- 1 + 2 * sum(ranks[gaps > 0])
    tails <- c(sum(chances[1:at]), sum(chances[at:length(chances)]))
  } else {
    squares <- if (r.compat) seq_len(n)^2 else if (zero.method == "zsplit") ranks^2 else scores^2
    tails <- pnorm(c(lead, -lead) / sqrt(sum(squares)))
  }
  list(sums = (sum(ranks) + c(lead, -lead)) / 2, tails = tails, counts = counts)
}

wilcoxon.p <- function(test, alternative, r.compat) {
  if (r.compat) min(test$tails) else sided(test$tails, alternative)
}

sign.tails <- function(above, below) pbinom(c(above, below), above + below, 0.5)

# The t statistic of the differences, whose rows have the correlation `rho`.
paired.t <- function(gaps, rho) {
  if (any(gaps != 0)) gaps <- gaps / 2^floor(log2(max(abs(gaps))))
  standardised(mean(gaps), sqrt(var(gaps) * (1 / length(gaps) + rho / (1 - rho))))
}

t.p <- function(t, n, alternative) sided(pt(c(t, -t), n - 1), alternative)

# The p-value of x against y. It is NA for the t-test of identical columns.
pair.p <- function(x, y, test, r.compat, options) {
  if (is.function(test)) return(do.call(test, c(list(x, y), options))$p.value)
  side <- c(options$alternative, "two.sided")[1]
  if (test == "wilcoxon") {
    return(wilcoxon.p(signed.ranks(x, y, r.compat, c(options$zero_method, "pratt")[1]), side, r.compat))
  }
  gaps <- minus(x, y, r.compat && test != "sign")
  if (test == "sign") return(sided(sign.tails(sum(gaps > 0), sum(gaps < 0)), side))
  if (all(gaps == 0)) NA else t.p(paired.t(gaps, c(options$rho, 0)[1]), length(gaps), side)
}

# The unadjusted p-values of the pairs, and any scores that order the algorithms on a line.
raw.p <- function(m, pairs, test, r.compat, options = list()) {
  if (identical(test, "tukey")) {
    layout <- one.way(m, r.compat)
    q <- standardised(abs(gaps.of(layout$means, pairs)), layout$error)
    p <- ptukey(q, ncol(m), layout$parameters[2], lower.tail = FALSE)
    return(list(p = p, scores = layout$means))
  }
  if (is.character(test) && test %in% c("friedman", "aligned ranks", "quade")) {
    r <- ranking(-m, test, r.compat, !identical(options$long_double, FALSE))
    error <- rank.error(r, r.compat)
    z <- standardised(abs(gaps.of(r$sums, pairs)), error * sum(r$weights))
    p <- 2 * pnorm(-z)
    # R's rounding decides the order of tied pairs, so it is repeated where it keeps the digits.
    if (r.compat) p <- ifelse(z < 4, 2 * (1 - pnorm(abs(gaps.of(r$means, pairs)) / error)), p)
    return(list(p = p, scores = r$sums, z = z, means = r$means))
  }
  list(p = apply(pairs, 1, function(pair) {
    both <- present.pair(m[, pair[1]], m[, pair[2]])
    pair.p(both$x, both$y, test, r.compat, options)
  }))
}

# What the signs of max-T flip: a column for each pair, and a row for each problem.
flip.scores <- function(m, pairs, test) {
  if (test == "friedman") m <- ranking(m, "friedman", FALSE)$ranks
  matrix(apply(pairs, 1, function(pair) {
    gaps <- minus(m[, pair[1]], m[, pair[2]], FALSE)
    switch(test, wilcoxon = sign(gaps) * rank(abs(gaps)), sign = sign(gaps), gaps)
  }), nrow(m))
}

# The summary and both kinds of p-value, each with the groups' parts one under the other.
post.hoc <- function(m, group, test, control, use.rank, sum.fun, correct, alpha, decreasing,
                     r.compat, options) {
  is.max.t <- identical(correct, "westfall-young")
  r.compat <- r.compat && !is.max.t
  kept <- if (!r.compat || identical(test, "tukey")) complete.cases(m) else TRUE
  m <- m[kept, , drop = FALSE]
  k <- ncol(m)
  rows <- unname(split(seq_len(nrow(m)), group[kept]))
  summarised <- if (use.rank) ranking(if (decreasing) -m else m, "friedman", r.compat)$ranks else m
  summary <- t(vapply(rows, function(at) {
    if (identical(sum.fun, mean)) colMeans(summarised[at, ], na.rm = TRUE)
    else apply(summarised[at, ], 2, function(values) sum.fun(values[!is.na(values)]))
  }, numeric(k)))
  controls <- lapply(seq_along(rows), function(i) {
    if (is.character(control)) get(paste0("which.", control))(summary[i, ]) else control
  })
  families <- lapply(controls, pairs.of, k = k)
  laid.out <- function(p) do.call(rbind, Map(
    as.square, asplit(matrix(p, ncol = length(rows)), 2), families, k, controls))
  if (is.max.t) {
    scores <- do.call(cbind, Map(function(at, pairs) {
      own <- matrix(0, nrow(m), nrow(pairs))
      own[at, ] <- flip.scores(m[at, ], pairs, test)
      own
    }, rows, families))
    found <- max.t(scores, c(options$nsim, 9999)[1], c(options$alternative, "two.sided")[1])
    return(list(summary = summary, raw.pval = found$share(laid.out(found$raw)),
                corrected.pval = found$share(laid.out(found$adjusted)),
                max.t = found$statistic, omnibus.p = found$share(min(found$adjusted))))
  }
  tests <- Map(function(at, pairs) raw.p(m[at, ], pairs, test, r.compat, options), rows, families)
  raw <- unlist(lapply(tests, `[[`, "p"))
  filled <- function(p) replace(p, is.na(p), 1)
  is.adjusted <- identical(test, "tukey") && (!r.compat || !is.null(control))
  needs.all <- is.character(correct) && correct %in% c("shaffer", "bergmann")
  adjusted <- if (is.adjusted && !identical(correct, "none")) pmin(1, raw * length(rows))
              else corrected.pairs(if (needs.all) filled(raw) else raw, families[[1]], correct,
                                   alpha, r.compat, tests[[1]]$scores)
  list(summary = summary, raw.pval = laid.out(filled(raw)),
       corrected.pval = laid.out(filled(adjusted)))
}

# An omnibus test of each group. Sampled p-values pass their error on to the corrected ones.
omnibus.by.group <- function(m, group, correct, alpha, r.compat, ...) {
  found <- lapply(unname(split(seq_len(nrow(m)), group)), function(at) {
    omnibus(m[at, ], r.compat = r.compat, ...)$p.value
  })
  raw <- unlist(found)
  error <- vapply(found, function(p) c(attr(p, "allowance")[[1]], 0)[1], 0)
  adjust <- function(p) corrected(pmin(pmax(p, 0), 1), correct, alpha, r.compat)
  if (all(error == 0)) return(list(raw.pval = raw, corrected.pval = adjust(raw)))
  reach <- pmax(adjust(raw + error) - adjust(raw), adjust(raw) - adjust(raw - error))
  list(raw.pval = give.or.take(raw, error, SAMPLED, TRUE),
       corrected.pval = give.or.take(adjust(raw), reach, SAMPLED, TRUE))
}

cliffs.delta <- function(x, y) {
  pooled <- joined(c(x, y))
  ranks <- rank(pooled)[seq_along(x)]
  2 * (sum(ranks) - sum(seq_along(x))) / length(x) / length(y) - 1
}

# The sum of sign(a + b) over all pairs of differences, each with itself too, over their number.
walsh.lead <- function(gaps) sum(sign(gaps) * rank(abs(gaps))) / sum(seq_along(gaps))

# Tango (1998): the largest difference of two paired shares that the score test does not reject.
tango.upper <- function(wins, losses, n, coverage) {
  excess <- function(d) {
    b <- (2 * n - wins + losses) * d - wins - losses
    share <- (sqrt(max(b^2 + 8 * n * losses * d * (1 - d), 0)) - b) / (4 * n)
    n * d - (wins - losses) - qnorm((1 + coverage) / 2) * sqrt(n * max(2 * share + d * (1 - d), 0))
  }
  if (wins == n) 1 else uniroot(excess, c((wins - losses) / n + 1e-9, 1), tol = 1e-15)$root
}

# The effect sizes of x over y, with their intervals. `better` is 1 if more is better, else -1.
paired.effects <- function(x, y, better, coverage) {
  gaps <- minus(x, y, FALSE)
  leads <- better * gaps
  n <- length(gaps)
  wins <- sum(leads > 0)
  losses <- sum(leads < 0)
  normal <- function(value, centre, variance) {
    ends <- centre + c(-1, 1) * qnorm((1 + coverage) / 2) * sqrt(variance)
    c(value, max(-1, min(ends[1], value)), min(1, max(ends[2], value)))
  }
  delta <- c((wins - losses) / n, -tango.upper(losses, wins, n, coverage),
             tango.upper(wins, losses, n, coverage))
  # The jackknife's interval is that after one more win and one more loss, beyond all the others.
  padded <- c(sign(leads) * rank(abs(leads)), n + 1, -n - 1)
  signs <- sign(outer(padded, padded, "+"))
  left.out <- (sum(signs[upper.tri(signs, diag = TRUE)]) - rowSums(signs)) / choose(n + 2, 2)
  jackknife <- (n + 1) / (n + 2) * sum((left.out - mean(left.out))^2)
  biserial <- normal(walsh.lead(leads), walsh.lead(padded), jackknife)
  depth <- sum(2 * pbinom(seq_len(n) - 1, n, 0.5) <= 1 - coverage)
  ordered <- c(-Inf, sort(gaps), Inf)
  unit <- 2^floor(log2(max(abs(gaps), .Machine$double.xmin)))
  reach <- qt((1 + coverage) / 2, n - 1) * sd(gaps / unit) * unit / sqrt(n)
  with.ends <- function(name, values) setNames(values, paste0(name, c("", "_lower", "_upper")))
  c(wins = wins, ties = n - wins - losses, losses = losses,
    with.ends("paired_delta", delta), with.ends("rank_biserial", biserial),
    with.ends("median_difference", c(median(gaps), ordered[c(1 + depth, n + 2 - depth)])),
    with.ends("mean_difference", if (all(is.finite(gaps))) mean(gaps) + c(0, -reach, reach) else rep(NA, 3)),
    cliffs_delta = better * cliffs.delta(x, y))
}

# Those of each pair, as a list of columns.
effect.columns <- function(m, pairs, decreasing, coverage) {
  better <- if (decreasing) 1 else -1
  found <- apply(pairs, 1, function(at) paired.effects(m[, at[1]], m[, at[2]], better, coverage))
  scale <- max(abs(m[is.finite(m)]), 0)
  columns <- sapply(rownames(found), simplify = FALSE, function(name) {
    if (name %in% c("wins", "ties", "losses")) return(unname(found[name, ]))
    near.zero(unname(found[name, ]), if (grepl("difference", name)) scale else 1)
  })
  c(columns, list(magnitude = magnitude(found["paired_delta", ])))
}

magnitude <- function(delta) {
  c("negligible", "small", "medium", "large")[1 + findInterval(abs(delta), c(0.147, 0.33, 0.474))]
}

near.zero <- function(value, scale) {
  give.or.take(value, 1e-13 * scale, "A value near zero keeps the rounding error of its terms.")
}

# The positions that max-T on the ranks leaves open to each algorithm (Mogstad et al. 2023). Where
# a sampled p-value is close to the level, a limit may lie on either side.
position.limits <- function(m, decreasing, alpha, nsim) {
  k <- ncol(m)
  pairs <- pairs.of(k)
  found <- max.t(flip.scores(m, pairs, "friedman"), nsim)
  first.leads <- (found$signs > 0) == decreasing
  winner <- ifelse(first.leads, pairs[, 1], pairs[, 2])
  loser <- ifelse(first.leads, pairs[, 2], pairs[, 1])
  limit <- function(from, direction, counted) {
    error <- found$error(found$adjusted)
    sure <- tabulate(counted[found$adjusted + error <= alpha], k)
    possible <- tabulate(counted[found$adjusted - error <= alpha], k)
    if (all(sure == possible)) return(from + direction * sure)
    give.or.take(from + direction * (sure + possible) / 2, (possible - sure) / 2, SAMPLED, TRUE)
  }
  list(lower = limit(1, 1, loser), upper = limit(k, -1, winner))
}

# Each column's interquartile mean, between percentiles of its stratified bootstrap (Agarwal et al.
# 2021). A limit may be that of any share within five standard errors of its own.
interquartile.means <- function(m, problem, coverage, nsim) {
  if (length(m) * as.numeric(nsim) > 2e8) cannot("R would take too long over the draws.")
  set.seed(1)
  shares <- (1 + c(-1, 1) * coverage) / 2
  error <- share.error(shares, nsim)
  found <- apply(m, 2, function(values) {
    runs <- split(values[!is.na(values)], problem[!is.na(values)])
    drawn <- do.call(cbind, lapply(runs, function(v) {
      matrix(v[sample.int(length(v), nsim * length(v), TRUE)], nsim)
    }))
    means <- apply(drawn, 1, mean, trim = 0.25)
    levels <- c(shares - error, shares + error)
    ends <- quantile(means, pmin(pmax(levels, 0), 1), names = FALSE)
    ends[levels <= 0] <- min(values, na.rm = TRUE)
    ends[levels >= 1] <- max(values, na.rm = TRUE)
    c(mean(values, trim = 0.25, na.rm = TRUE), ends)
  })
  between <- function(low, high) give.or.take((low + high) / 2, (high - low) / 2, SAMPLED, TRUE)
  list(iqm = near.zero(found[1, ], max(abs(m), na.rm = TRUE)),
       lower = between(found[2, ], found[4, ]), upper = between(found[3, ], found[5, ]))
}

# Garcia et al. (2010): the differences of each algorithm's mean of its median differences.
median.contrasts <- function(m) {
  m <- complete(m)
  effects <- vapply(seq_len(ncol(m)), function(j) mean(apply(m[, j] - m, 2, median)), 0)
  near.zero(outer(effects, effects, "-"), max(abs(m)))
}
