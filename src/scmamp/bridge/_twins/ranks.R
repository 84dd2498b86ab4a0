# Ties, ranks and the omnibus tests, from their definitions (Derrac et al. 2011).
# With `r.compat`, the published formulas are used, and only equal numbers tie.

# How far binary rounding may have moved a value that was written with 15 digits.
slack <- function(x) ifelse(is.finite(x), 5e-15 * abs(x), 0)

# Neighbours in sorted order that lie within their slacks of each other take the smaller value.
joined <- function(x, room = slack(x)) {
  at <- order(x, na.last = NA)
  gaps <- diff(x[at])
  starts <- c(TRUE, !(is.finite(gaps) & gaps <= head(room[at], -1) + room[at][-1]))
  replace(x, at, x[at][starts][cumsum(starts)])
}

# The same for the sizes of signed numbers, of which those within their slack of 0 are 0.
joined.sizes <- function(x, room) {
  zero <- abs(x) <= room
  x[zero] <- 0
  sign(x) * joined(abs(x), ifelse(zero, 0, room))
}

minus <- function(x, y, r.compat) {
  gaps <- ifelse(x == y, 0, x - y)
  if (r.compat) gaps else joined.sizes(gaps, slack(x) + slack(y))
}

by.row <- function(m, f) matrix(apply(m, 1, f), nrow(m), byrow = TRUE)
complete <- function(m) m[complete.cases(m), , drop = FALSE]

# Each row less the mean of its finite values.
aligned <- function(m, r.compat, long.double) {
  finite <- replace(m, is.infinite(m), 0)
  counts <- pmax(rowSums(!is.infinite(m)), 1)
  if (r.compat && long.double && .Machine$sizeof.longdouble <= 8) {
    cannot("This R has no long double, so it cannot round the rows' means as other Rs do.")
  }
  means <- if (long.double) rowMeans(finite) else Reduce(`+`, asplit(finite, 2)) / ncol(m)
  centred <- m - c(means) * (ncol(m) / counts)
  centred[apply(m, 1, function(row) all(is.infinite(row) & row == row[1])), ] <- 0
  if (r.compat) centred else joined.sizes(centred, slack(m) + rowSums(slack(m)) / counts)
}

# The ranks of a table, in which the smallest value is first, and the weight of each row.
ranking <- function(m, scheme, r.compat, long.double = TRUE) {
  if (!r.compat) m <- by.row(complete(m), joined)
  ranks <- if (scheme == "aligned ranks") matrix(rank(aligned(m, r.compat, long.double)), nrow(m))
           else by.row(m, rank)
  weights <- if (scheme == "quade") rank(minus(apply(m, 1, max), apply(m, 1, min), r.compat))
             else rep(1, nrow(m))
  scores <- weights * (ranks - rowMeans(ranks))
  list(scheme = scheme, n = nrow(m), k = ncol(m), ranks = ranks, weights = weights, scores = scores,
       sums = colSums(weights * ranks), means = colSums(weights * ranks) / sum(weights))
}

# The sum of the squared scores: as it is, or as it would be without ties.
score.squares <- function(r, r.compat) with(r, {
  if (!r.compat) return(sum(scores^2))
  switch(scheme,
    friedman = n * (k^3 - k) / 12,
    quade = sum(seq_len(n)^2) * (k^3 - k) / 12,
    sum(seq_len(n * k)^2) - sum(rowSums(ranks)^2) / k)
})

# The standard error of a difference of two mean ranks.
rank.error <- function(r, published) with(r, {
  if (!published) return(sqrt(2 * sum(scores^2) / (k - 1)) / sum(weights))
  sqrt(switch(scheme,
    friedman = k * (k + 1) / (6 * n),
    quade = k * (k + 1) * (2 * n + 1) * (k - 1) / (18 * n * (n + 1)),
    k * (k * n + 1) / 6))
})

# A ratio in which no difference is 0, even without any spread.
standardised <- function(difference, error) ifelse(difference == 0, 0, difference / error)

log.arrangements <- function(row) lfactorial(length(row)) - sum(lfactorial(table(row)))

arrangements <- function(row) {
  if (all(row == row[1])) return(matrix(row, 1))
  do.call(rbind, lapply(unique(row), function(first) {
    cbind(first, arrangements(row[-match(first, row)]), deparse.level = 0)
  }))
}

# The chance of column sums as far apart as these, if each row's order is random.
rearranged.p <- function(scores, draws = 50000) {
  scores <- scores[rowSums(scores != scores[, 1]) > 0, , drop = FALSE]
  if (!nrow(scores)) return(1)
  k <- ncol(scores)
  reaches <- function(sums) rowSums(sums^2) >= sum(colSums(scores)^2) * (1 - 1e-12)
  sort.rows <- function(m) matrix(m[order(row(m), m)], nrow(m), byrow = TRUE)
  sums <- scores[1, , drop = FALSE]
  chances <- 1
  for (i in seq_len(nrow(scores))[-1]) {
    work <- length(sums) * exp(log.arrangements(scores[i, ])) * (nrow(scores) - i + 1)
    if (work > 5e5) return(sampled.rearrangements(scores, reaches, draws))
    orders <- arrangements(scores[i, ])
    each <- rep(seq_len(nrow(sums)), each = nrow(orders))
    sums <- sort.rows(sums[each, , drop = FALSE] + orders[rep(seq_len(nrow(orders)), nrow(sums)), ])
    key <- do.call(paste, asplit(round(4 * k * sums) + 0, 2))
    chances <- c(rowsum(chances[each] / nrow(orders), key, reorder = FALSE))
    sums <- sums[!duplicated(key), , drop = FALSE]
  }
  min(sum(chances[reaches(sums)]), 1)
}

sampled.rearrangements <- function(scores, reaches, draws) {
  set.seed(1)
  draw <- rep(seq_len(draws), each = ncol(scores))
  sums <- 0
  for (i in seq_len(nrow(scores))) {
    sums <- sums + rep(scores[i, ], draws)[order(draw, runif(length(draw)))]
  }
  sampled.share(mean(reaches(matrix(sums, draws, byrow = TRUE))), draws)
}

# The test that `test` names: "friedman", "iman", "aligned ranks", "quade" or "anova".
omnibus <- function(m, test, r.compat, decreasing = TRUE, exact = NULL, long.double = TRUE) {
  if (test == "anova") return(one.way(m, r.compat)[c("statistic", "p.value", "parameters")])
  r <- ranking(-m, if (test == "iman") "friedman" else test, r.compat, long.double)
  between <- sum((r$sums - mean(r$sums))^2)
  total <- score.squares(r, r.compat)
  df <- (r$k - 1) * c(1, r$n - 1)
  if (test %in% c("iman", "quade")) {
    residual <- r$n * total - between
    if (residual <= 1e-12 * between) residual <- 0
    statistic <- standardised((r$n - 1) * between, residual)
    p <- pf(statistic, df[1], df[2], lower.tail = FALSE)
    if (test == "quade" && statistic == Inf) p <- exp((1 - r$n) * lfactorial(r$k))
  } else {
    statistic <- standardised(df[1] * between, total)
    p <- pchisq(statistic, df[1], lower.tail = FALSE)
  }
  is.small <- function() sum(apply(r$ranks, 1, log.arrangements)) <= 50 * log(2) + 1e-9
  if (if (is.null(exact)) !r.compat && is.small() else exact) p <- rearranged.p(r$scores)
  last <- if (r$scheme == "aligned ranks") r$n * r$k else r$k
  list(statistic = statistic, parameter = if (test == "iman") df else df[1], p.value = p,
       mean.ranks = if (decreasing) r$means else last + 1 - r$means,
       standard.error = rank.error(r, r.compat))
}

kendall.w <- function(m) {
  ranks <- ranking(m, "friedman", FALSE)$ranks
  statistic <- unname(friedman.test(ranks)$statistic)
  if (is.nan(statistic)) 0 else statistic / (nrow(ranks) * (ncol(ranks) - 1))
}

# The analysis of variance of the columns, in a unit that cannot overflow.
one.way <- function(m, r.compat) {
  m <- complete(m)
  if (!r.compat) m <- joined(m)
  unit <- 2^floor(log2(max(abs(m), .Machine$double.xmin)))
  means <- apply(m / unit, 2, mean)
  df <- c(ncol(m) - 1, length(m) - ncol(m))
  error <- sqrt(mean(apply(m / unit, 2, var)) / nrow(m))
  statistic <- standardised(var(means), error^2)
  list(statistic = statistic, p.value = pf(statistic, df[1], df[2], lower.tail = FALSE),
       parameters = df, means = unname(means) * unit, error = error * unit)
}

# All pairs of k algorithms in R's order, or those of the control, as the rows of a matrix.
pairs.of <- function(k, control = NULL) {
  if (is.null(control)) t(combn(k, 2)) else cbind(control, seq_len(k)[-control], deparse.level = 0)
}

gaps.of <- function(values, pairs) unname(values[pairs[, 1]] - values[pairs[, 2]])

# A value for each pair as a symmetric matrix, or as the control's row.
as.square <- function(values, pairs, k, control = NULL, fill = NA_real_) {
  square <- matrix(fill, k, k)
  square[pairs] <- square[pairs[, 2:1, drop = FALSE]] <- values
  if (is.null(control)) square else square[control, , drop = FALSE]
}

# Nemenyi's critical difference (Demsar 2006), and the p-value of each pair.
nemenyi <- function(m, alpha, decreasing, r.compat, tie.correction) {
  r <- ranking(if (decreasing) -m else m, "friedman", r.compat)
  df <- if (r.compat) r$k * (r$n - 1) else Inf
  error <- rank.error(r, if (is.null(tie.correction)) r.compat else !tie.correction)
  pairs <- pairs.of(r$k)
  gaps <- gaps.of(r$sums, pairs) / r$n
  list(statistic = qtukey(1 - alpha, r$k, df) / sqrt(2) * error, parameter = c(r$k, df),
       diff.matrix = as.square(gaps, pairs, r$k, fill = 0), mean.ranks = r$means,
       p.values = ptukey(sqrt(2) * standardised(abs(gaps), error), r$k, df, lower.tail = FALSE))
}
