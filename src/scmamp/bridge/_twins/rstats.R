# Definitions for the checks of scmamp.rstats.

# A table of an analysis of variance, in which what is only rounding noise counts as 0.
without.noise <- function(table, total) {
  squares <- replace(table[["Sum Sq"]], table[["Sum Sq"]] <= 1e-26 * total, 0)
  table[c("Sum Sq", "Mean Sq")] <- list(squares, squares / table$Df)
  terms <- head(ifelse(table$Df > 0, squares, NA), -1)
  if (!is.null(table[["F value"]]) && tail(squares, 1) == 0) {
    table[["F value"]] <- c(ifelse(terms > 0, Inf, 0), NA)
    table[["Pr(>F)"]] <- c(as.numeric(terms == 0), NA)
  }
  table
}

# For each term of a fit, or of one stratum of it, the names of the columns in each of its parts.
# An interaction's column is named after the columns of its factors, with colons between them.
spelled.out <- function(part, fit, data, split, expand) {
  model <- terms(fit); error <- startsWith(attr(model, "term.labels"), "Error(")
  if (any(error)) model <- drop.terms(model, which(error))
  design <- model.matrix(model, data, attr(fit, "contrasts") %or% fit$contrasts)
  labels <- attr(model, "term.labels"); held <- attr(model, "factors") > 0
  columns <- function(term) colnames(design)[attr(design, "assign") == match(term, labels)]
  crossed <- function(sets) do.call(paste, c(expand.grid(unname(sets)), sep = ":"))
  sapply(labels, simplify = FALSE, function(term) {
    fitted <- intersect(columns(term), names(which(!is.na(part$coefficients))))
    if (!is.null(split[[term]])) return(lapply(split[[term]], function(at) na.omit(fitted[at])))
    variables <- rownames(held)[held[, term]]; own <- intersect(variables, names(split))
    if (!expand || !length(own)) return(NULL)
    pieces <- do.call(rbind, strsplit(columns(term), ":", fixed = TRUE))
    if (ncol(pieces) != length(variables)) cannot("A name holds a colon.")
    all <- setNames(lapply(seq_along(variables), function(j) unique(pieces[, j])), variables)
    if (!identical(unname(all[own]), lapply(own, columns))) return(NULL)
    choices <- expand.grid(lapply(split[own], names), stringsAsFactors = FALSE)
    setNames(lapply(seq_len(nrow(choices)), function(i) {
      for (v in own) all[[v]] <- all[[v]][split[[v]][[choices[i, v]]]]
      intersect(crossed(all), fitted)
    }), do.call(paste, c(unname(choices), sep = ".")))
  })
}
`%or%` <- function(x, y) if (is.null(x)) y else x

# R's table of a fit, with a row for each part below that of its term.
split.table <- function(part, parts, intercept, keep.empty) {
  whole <- summary(part, intercept = intercept)[[1]]; rows <- NULL
  for (i in seq_len(nrow(whole))) {
    term <- trimws(rownames(whole)[i]); sets <- Filter(function(x) keep.empty || length(x), parts[[term]])
    squares <- vapply(sets, function(x) sum(part$effects[x]^2), 0)
    rows <- rbind(rows, data.frame(term = gsub("`", "", c(term, sprintf("%s: %s", term, names(sets)))),
      Df = c(whole$Df[i], lengths(sets)), squares = c(whole[["Sum Sq"]][i], squares)))
  }
  means <- rows$squares / rows$Df; f <- c(head(means, -1) / tail(means, 1), NA)
  c(list(term = rows$term, Df = rows$Df, `Sum Sq` = rows$squares, `Mean Sq` = means),
    if (part$df.residual) list(`F value` = f, `Pr(>F)` = pf(f, rows$Df, part$df.residual, lower.tail = FALSE)))
}

# The mean of each level of a term, from what it and the terms within it add to the fit, with these
# weights of the rows.
projected.means <- function(fit, variables, cell, weights) {
  held <- attr(terms(fit), "factors") > 0
  design <- model.matrix(fit); y <- model.response(model.frame(fit))
  up.to <- function(term) {
    columns <- design[, attr(design, "assign") <= term, drop = FALSE]
    found <- lm.wfit(columns, y, fit$weights %or% rep(1, length(y)))$coefficients
    c(columns %*% c(numeric(), replace(found, is.na(found), 0)))
  }
  within <- which(colSums(held[-variables, , drop = FALSE]) == 0)
  sums <- rowSums(sapply(within, function(term) up.to(term) - up.to(term - 1)))
  totals <- tapply(weights, cell, sum); totals[totals == 0] <- NA
  list(values = tapply(weights * sums, cell, sum) / totals, covariances = c(1 / totals))
}

# Searle, Speed and Milliken (1980): predictions for every combination of the factors, at the means
# of the covariates, averaged for each level. NULL if the data do not determine them.
marginal.means <- function(fit, variables, cell, weights) {
  typical <- function(x) if (is.numeric(x)) weighted.mean(x, weights) else sort(unique(x))
  grid <- expand.grid(lapply(model.frame(fit), typical))
  attr(grid, "terms") <- terms(fit)
  level <- interaction(grid[variables], sep = ":")
  rows <- rowsum(model.matrix(terms(fit), grid, fit$contrasts), level) / as.vector(table(level))
  occurs <- as.vector(table(cell[weights > 0]) > 0)
  differences <- sweep(rows[occurs, , drop = FALSE], 2, rows[which(occurs)[1], ])
  if (qr(rbind(model.matrix(fit)[weights > 0, , drop = FALSE], differences))$rank > fit$rank) return(NULL)
  rows[!occurs, ] <- NA
  rows <- rows[, !is.na(fit$coefficients), drop = FALSE]
  unscaled <- suppressWarnings(summary.lm(fit))$cov.unscaled
  list(values = c(rows %*% coef(fit)), covariances = rows %*% unscaled %*% t(rows))
}

# Tukey's and Kramer's comparisons of one term, given the positions of its variables in the frame.
tukey.table <- function(fit, variables, adjust, ordered, level) {
  frame <- model.frame(fit); df <- fit$df.residual
  cell <- interaction(frame[variables], sep = ":"); k <- nlevels(cell)
  weights <- if (adjust && length(fit$weights)) fit$weights else rep(1, nrow(frame))
  means <- if (adjust) marginal.means(fit, variables, cell, weights)
  if (is.null(means)) means <- projected.means(fit, variables, cell, weights)
  v <- if (is.matrix(means$covariances)) means$covariances else diag(c(means$covariances))
  pairs <- combn(if (ordered) order(means$values) else seq_len(k), 2)
  i <- pairs[1, ]; j <- pairs[2, ]
  noise <- 1e-13 * sqrt(sum(scale(frame[[1]], scale = FALSE)^2) / df)
  deviation <- sqrt(sum(weights * fit$residuals^2) / df)
  if (deviation <= noise * sqrt(mean(weights))) deviation <- 0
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
