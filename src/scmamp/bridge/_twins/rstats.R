# Definitions for the checks of scmamp.rstats.

# A table of an analysis of variance, in which what is only rounding noise counts as 0.
without.noise <- function(table, total) {
  squares <- replace(table[["Sum Sq"]], table[["Sum Sq"]] <= 1e-26 * total, 0)
  table[c("Sum Sq", "Mean Sq")] <- list(squares, squares / table$Df)
  terms <- head(squares, -1)
  if (!is.null(table[["F value"]]) && tail(squares, 1) == 0) {
    table[["F value"]] <- c(ifelse(terms > 0, Inf, 0), NA)
    table[["Pr(>F)"]] <- c(as.numeric(terms == 0), NA)
  }
  table
}

# The mean of each level of a term, from the projections on it and on the terms within it.
projected.means <- function(fit, variables, cell) {
  held <- attr(terms(fit), "factors") > 0
  within <- colnames(held)[colSums(held[-variables, , drop = FALSE]) == 0]
  parts <- proj(fit)
  sums <- rowSums(parts[, colnames(parts) %in% within, drop = FALSE])
  list(values = tapply(sums, cell, mean), covariances = 1 / ifelse(table(cell), table(cell), NA))
}

# Searle, Speed and Milliken (1980): predictions for every combination of the factors, at the means
# of the covariates, averaged for each level. NULL if the data do not determine them.
marginal.means <- function(fit, variables, cell) {
  frame <- model.frame(fit)
  grid <- expand.grid(lapply(frame, function(x) if (is.numeric(x)) mean(x) else sort(unique(x))))
  attr(grid, "terms") <- terms(fit)
  level <- interaction(grid[variables], sep = ":")
  rows <- rowsum(model.matrix(terms(fit), grid), level) / as.vector(table(level))
  occurs <- as.vector(table(cell) > 0)
  differences <- sweep(rows[occurs, , drop = FALSE], 2, rows[which(occurs)[1], ])
  if (qr(rbind(model.matrix(fit), differences))$rank > fit$rank) return(NULL)
  rows[!occurs, ] <- NA
  rows <- rows[, !is.na(fit$coefficients), drop = FALSE]
  unscaled <- suppressWarnings(summary.lm(fit))$cov.unscaled
  list(values = c(rows %*% coef(fit)), covariances = rows %*% unscaled %*% t(rows))
}

# Tukey's and Kramer's comparisons of one term, given the positions of its variables in the frame.
tukey.table <- function(fit, variables, adjust, ordered, level) {
  frame <- model.frame(fit); df <- fit$df.residual
  cell <- interaction(frame[variables], sep = ":"); k <- nlevels(cell)
  means <- if (adjust) marginal.means(fit, variables, cell)
  if (is.null(means)) means <- projected.means(fit, variables, cell)
  v <- if (is.matrix(means$covariances)) means$covariances else diag(c(means$covariances))
  pairs <- combn(if (ordered) order(means$values) else seq_len(k), 2)
  i <- pairs[1, ]; j <- pairs[2, ]
  noise <- 1e-13 * sqrt(sum(scale(frame[[1]], scale = FALSE)^2) / df)
  deviation <- if (sigma(fit) > noise) sigma(fit) else 0
  gap <- unname(c(means$values[j] - means$values[i]))
  gap[abs(gap) <= noise] <- 0
  error <- unname(deviation * sqrt((diag(v)[i] + diag(v)[j] - 2 * v[cbind(i, j)]) / 2))
  tail <- function(q) if (df > 1) ptukey(q, k, df, lower.tail = FALSE) else c(range.tail(q, k, df))
  critical <- uniroot(function(q) tail(q) - (1 - level), c(1, 9), extendInt = "downX", tol = 1e-9)
  margin <- critical$root * error
  list(pair = paste(levels(cell)[j], levels(cell)[i], sep = "-"), diff = gap, lwr = gap - margin,
       upr = gap + margin, `p adj` = tail(ifelse(gap == 0, 0, abs(gap) / error)))
}

# Of two or more shifts, given from the outside in, the last before which a one-sided test rejects.
last.rejected <- function(shifts, test, alpha) {
  before <- c(2 * shifts[1] - shifts[length(shifts)], (shifts[-1] + head(shifts, -1)) / 2)
  low <- 0; high <- length(shifts)
  while (low < high) {
    middle <- ceiling((low + high) / 2)
    if (test(before[middle]) <= alpha + 1e-14) low <- middle else high <- middle - 1
  }
  if (low) shifts[low] else NA
}
