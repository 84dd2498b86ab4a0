# Corrections for multiple comparisons, from their definitions (Garcia et al. 2010).

# The adjusted values of a family, of which a missing value is no part.
corrected <- function(p, method, alpha, r.compat) {
  if (is.function(method)) return(replace(p, !is.na(p), method(p[!is.na(p)])))
  if (method %in% p.adjust.methods) return(replace(p, TRUE, p.adjust(p, method)))
  at <- order(p, na.last = NA)
  sorted <- p[at]
  m <- length(at)
  sidak <- function(power) cummax(-expm1(power * log1p(-sorted)))
  replace(p, at, pmin(1, switch(method,
    holland = sidak(m:1),
    finner = sidak(m / seq_len(m)),
    li = ifelse(sorted == 0, 0, sorted / (sorted + (1 - sorted[m]))),
    rom = rom(sorted, alpha, downwards = r.compat && m %in% 3:1029))))
}

# Rom (1990).
rom <- function(sorted, alpha, downwards) {
  levels <- alpha
  for (i in seq_along(sorted)[-1]) {
    j <- seq_len(i - 2)
    levels[i] <- (sum(alpha^seq_len(i - 1)) - sum(exp(lchoose(i, j) + (i - j) * log(levels[j + 1])))) / i
  }
  scaled <- sorted * alpha / rev(levels)
  if (downwards) cummax(scaled) else rev(cummin(rev(scaled)))
}

# The same for pairs of algorithms, which are not independent. `scores` order the algorithms if
# the p-values fall with the distance between those.
corrected.pairs <- function(p, pairs, method, alpha, r.compat, scores = NULL) {
  if (identical(method, "shaffer")) return(shaffer(p, max(pairs)))
  if (identical(method, "bergmann")) return(bergmann.hommel(p, pairs, r.compat, scores))
  found <- corrected(p, method, alpha, r.compat)
  if (identical(method, "li") && !r.compat) pmax(found, corrected(p, "hommel")) else found
}

# Shaffer (1986): each p-value times the most hypotheses that can still be true.
shaffer <- function(p, k) {
  counts <- list(0)  # Item n + 1 holds the possible numbers of equal pairs among n algorithms.
  for (n in seq_len(k)) {
    counts[[n + 1]] <- unique(unlist(lapply(1:n, function(j) choose(j, 2) + counts[[n - j + 1]])))
  }
  possible <- sort(counts[[k + 1]])
  at <- order(p)
  replace(p, at, pmin(1, cummax(p[at] * possible[findInterval(rev(seq_along(p)), possible)])))
}

# Bergmann and Hommel (1988). The pairs within the blocks of a partition of the algorithms are an
# exhaustive set. A p-value is multiplied by the size of the largest such set that it leads.
bergmann.hommel <- function(p, pairs, r.compat, scores) {
  place <- rank(p, ties.method = if (r.compat) "first" else "min")
  sizes <- if (max(pairs) <= 10) sizes.by.enumeration(place, pairs)
           else sizes.on.a.line(p, place, pairs, scores, r.compat)
  pmin(1, cummax(sort(p) * sizes)[place])
}

sizes.by.enumeration <- function(place, pairs) {
  blocks <- matrix(1)
  count <- 1
  for (i in seq_len(max(pairs) - 1)) {
    from <- rep(seq_along(count), count + 1)
    chosen <- sequence(count + 1)
    blocks <- cbind(blocks[from, , drop = FALSE], chosen)
    count <- pmax(count[from], chosen)
  }
  size <- leader <- numeric(nrow(blocks))
  for (pair in order(place, decreasing = TRUE)) {
    together <- blocks[, pairs[pair, 1]] == blocks[, pairs[pair, 2]]
    size <- size + together
    leader[together] <- place[pair]
  }
  c(tapply(size, factor(leader, seq_along(place)), max, default = 0), use.names = FALSE)
}

# Where the algorithms lie on a line, the best blocks are runs of neighbours once the leading pair
# is taken out. That pair then stays alone, or joins one run that lies between its two members.
sizes.on.a.line <- function(p, place, pairs, scores, r.compat) {
  k <- max(pairs)
  if (r.compat && anyDuplicated(p)) cannot("Beyond 10 algorithms, tied pairs have no check.")
  square <- as.square(p, pairs, k, fill = 1)
  line <- order(if (is.null(scores)) -square[pairs[which.min(p), 1], ] else scores)
  square <- square[line, line]
  rises <- t(apply(square, 1, diff)) > 0
  if (any(rises[col(rises) >= row(rises)]) || any((t(apply(square, 1, diff)) < 0)[lower.tri(rises)])) {
    cannot("There are too many algorithms to list their partitions.")
  }
  best.runs <- function(allowed) {  # Item i + 1: the most pairs within runs of the first i.
    best <- 0
    for (end in seq_len(nrow(allowed))) {
      starts <- which(allowed[seq_len(end), end])
      best[end + 1] <- max(best[starts] + choose(end - starts + 1, 2))
    }
    best
  }
  sizes <- numeric(length(p))
  reached <- 0
  for (pair in order(place)) {
    if (reached >= 1) break
    if (p[pair] * (length(p) - place[pair] + 1) <= reached) next
    ends <- match(pairs[pair, ], line)
    allowed <- square >= p[pair]
    others <- allowed[-ends, -ends]
    before <- best.runs(others)
    after <- rev(best.runs(others[(k - 2):1, (k - 2):1]))
    inside <- which(allowed[ends[1], -ends] & allowed[ends[2], -ends])
    with.pair <- outer(inside, inside, function(from, to) {
      ifelse(from <= to & others[cbind(from, to)],
             before[from] + choose(to - from + 3, 2) + after[to + 1], 0)
    })
    sizes[place[pair]] <- max(sizes[place[pair]], before[k - 1] + 1, with.pair)
    reached <- max(reached, p[pair] * sizes[place[pair]])
  }
  sizes
}

# A vector or matrix of p-values. In symmetric matrices each pair counts once, unless `r.compat`.
corrected.cells <- function(p, method, alpha, r.compat) {
  k <- NCOL(p)
  blocks <- if (k > 1 && nrow(p) %% k == 0) split.data.frame(p, (seq_len(nrow(p)) - 1) %/% k)
  is.symmetric <- function(block) isTRUE(all.equal(block, t(block), 1e-9, scale = NULL))
  if (r.compat || is.null(blocks) || !all(vapply(blocks, is.symmetric, NA))) {
    return(corrected(p, method, alpha, r.compat))
  }
  pairs <- pairs.of(k)
  found <- corrected(matrix(sapply(blocks, `[`, pairs), nrow(pairs)), method, alpha, r.compat)
  do.call(rbind, lapply(seq_along(blocks), function(i) {
    `diag<-`(as.square(found[, i], pairs, k), diag(blocks[[i]]))
  }))
}

corrected.matrix <- function(p, method, r.compat) {
  pairs <- pairs.of(ncol(p))
  `diag<-`(as.square(corrected.pairs(p[pairs], pairs, method, 0.05, r.compat), pairs, ncol(p)), diag(p))
}

# Step-down max-T (Westfall and Young 1993) for the columns of `scores`, with one sign for each
# row. All patterns of signs are used if there are few enough for us to have done so too.
max.t <- function(scores, nsim, alternative = "two.sided") {
  if (length(scores) * as.numeric(nsim) > 2e10) cannot("R would take too long over the draws.")
  scores <- scores[rowSums(scores != 0) > 0, , drop = FALSE] * if (alternative == "less") -1 else 1
  n <- nrow(scores)
  for (j in seq_len(ncol(scores))) if (any(scores[, j] != 0)) {
    scores[, j] <- scores[, j] / max(abs(scores[, j]))
    scores[, j] <- scores[, j] / sqrt(sum(scores[, j]^2))
  }
  size <- if (alternative == "two.sided") abs else identity
  exact <- 2^(n - (alternative == "two.sided")) <= nsim + 1
  set.seed(1)
  signs <- if (exact) outer(seq_len(2^n) - 1, seq_len(n) - 1, function(a, b) 1 - 2 * (a %/% 2^b %% 2))
           else rbind(1, matrix(sample(c(-1, 1), nsim * n, TRUE), nsim))
  observed <- size(colSums(scores))
  raw <- adjusted <- observed
  largest <- -Inf
  for (j in order(observed)) {
    drawn <- size(c(signs %*% scores[, j]))
    largest <- pmax(largest, drawn)
    raw[j] <- mean(drawn >= observed[j] - 1e-9)
    adjusted[j] <- mean(largest >= observed[j] - 1e-9)
  }
  strongest <- rev(order(observed))
  adjusted[strongest] <- cummax(adjusted[strongest])
  list(raw = raw, adjusted = adjusted, statistic = max(observed), signs = sign(colSums(scores)),
       error = function(p) if (exact) 0 * p else share.error(p, nsim),
       share = function(p) if (exact) p else sampled.share(p, nsim))
}
