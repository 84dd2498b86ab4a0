# What every twin can use.

# Declines the call. The record then says that it was not checked, and why.
cannot <- function(...) stop("cannot: ", ..., call. = FALSE)

# A value that is known only to within an absolute error: one number, or one for each cell.
give.or.take <- function(value, error, reason, sampled = FALSE) {
  structure(value, allowance = list(as.vector(error), reason, sampled))
}

# A share of `draws` random draws, to be held against ours from as many. Five standard errors of
# the difference are allowed. A share near 0 or 1 is moved inwards, as a rare event can be missed.
sampled.share <- function(share, draws) give.or.take(share, share.error(share, draws), SAMPLED, TRUE)

SAMPLED <- "The value is sampled, so 5 standard errors are allowed."

share.error <- function(share, draws) {
  margin <- min(0.5, 5 / draws)
  inner <- pmin(pmax(share, margin), 1 - margin)
  5 * sqrt(2 * inner * (1 - inner) / draws)
}
