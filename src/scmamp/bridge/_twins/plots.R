# What the plots should show, from their definitions.

# A rank diagram: where each algorithm lies, and which are joined. `alike` is a matrix of all
# pairs, or one row with NA at the control, which is then joined with all that are alike it.
diagram <- function(position, alike, cd = NULL) {
  if (nrow(alike) == 1) alike <- outer(alike[1, ] %in% c(TRUE, NA), alike[1, ] %in% c(TRUE, NA), "&")
  diag(alike) <- FALSE
  at <- order(enc2utf8(names(position)), method = "radix")
  list(position = position[at], joined = unname(alike[at, at]), bars.overlap = FALSE, cd = cd)
}

# Demsar (2006): Nemenyi's critical difference, or that of Bonferroni and Dunn against a control.
critical.diagram <- function(given) {
  ranks <- given[["mean.ranks"]]
  cd <- given[["cd"]]
  if (is.null(ranks)) {
    values <- as.matrix(given$results.matrix)
    r <- ranking(if (given$decreasing) -values else values, "friedman", given$r.compat)
    ranks <- setNames(r$means, colnames(values))
    df <- if (given$r.compat) r$k * (r$n - 1) else Inf
    q <- if (is.null(given[["control"]])) qtukey(1 - given$alpha, r$k, df) / sqrt(2)
         else qnorm(given$alpha / (2 * (r$k - 1)), lower.tail = FALSE)
    cd <- q * rank.error(r, if (is.null(given$tie.correction)) given$r.compat else !given$tie.correction)
  }
  alike <- round(abs(outer(ranks, ranks, "-")), 12) <= cd
  if (!is.null(given[["control"]])) alike <- alike[given[["control"]], , drop = FALSE]
  diagram(ranks, alike, cd)
}

ranking.diagram <- function(pvalues, summary, alpha, decreasing) {
  position <- summary[1, ]
  k <- length(position)
  are.ranks <- all(position >= 1 & position <= k) && abs(mean(position) - (k + 1) / 2) < 0.006
  if (nrow(pvalues) > 1) pvalues <- pmax(pvalues, t(pvalues), na.rm = TRUE)
  diagram(if (decreasing && are.ranks) k + 1 - position else position, pvalues > alpha)
}

# Each sorted sample against the quantiles of the normal distribution with its mean and deviation.
quantile.plot <- function(data, r.compat) {
  samples <- lapply(as.data.frame(data), sort)
  gaussian <- lapply(samples, function(x) {
    n <- length(x)
    qnorm(if (r.compat) c(seq_len(n - 1), n - 0.5) / n else ppoints(n), mean(x), sd(x))
  })
  shortest <- min(lengths(samples))
  common <- function(parts) unname(vapply(parts, head, numeric(shortest - 1), shortest - 1))
  last <- function(parts) unname(vapply(parts, tail, 0, 1))
  rounding <- function(value) give.or.take(
    value, 1e-12 * max(abs(unlist(samples))), "A point near zero keeps the others' rounding error.")
  list(empirical = common(samples), gaussian = rounding(common(gaussian)),
       largest.shown = shortest == NROW(data), largest = rounding(c(last(samples), last(gaussian))))
}
