"""Pearson's, Kendall's and Spearman's correlations, and the null distributions of the last two."""

import functools
import math
from typing import NamedTuple

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Bools, Floats

#: Up to this many pairs, Spearman's distribution is counted. Beyond, it is a series.
_COUNTED = 9
#: Up to this many values, comparing all pairs at once is quicker than dividing them.
_ALL_PAIRS = 256


def pearson(x: Floats, y: Floats) -> tuple[float, float]:
    """r, and the root of 1 - r^2 to full precision. Both are NaN if a sample is constant."""
    first, second = _direction(x), _direction(y)
    apart, together = (math.sqrt(v @ v) for v in (first - second, first + second))
    r = 1 - apart**2 / 2 if apart < together else together**2 / 2 - 1
    return (float(first @ second) if abs(r) < 0.5 else r), apart * together / 2


def _direction(values: Floats) -> Floats:
    shifted = values - values[0]
    largest = np.maximum.reduce(np.abs(shifted))
    shifted /= largest or math.nan
    shifted -= np.add.reduce(shifted) / len(values)
    return np.asarray(shifted / math.sqrt(shifted @ shifted))


class Kendall(NamedTuple):
    """Concordant less discordant pairs, with its null variance given the ties, and tau-b."""

    score: float
    variance: float
    tau: float
    tied: bool


def kendall(x: Floats, y: Floats) -> Kendall:
    """Kendall's statistic of at least 2 pairs (Kendall 1970, chapter 4)."""
    n, order = len(x), np.lexsort((y, x))
    x, y = x[order], y[order]
    sorted_y = np.sort(y)
    in_x, in_y = _run_lengths(x[1:] != x[:-1]), _run_lengths(sorted_y[1:] != sorted_y[:-1])
    in_both = _run_lengths((x[1:] != x[:-1]) | (y[1:] != y[:-1]))
    ordered_pairs = n * (n - 1.0)
    tied_x, tied_y, tied_both = (float(t @ (t - 1)) for t in (in_x, in_y, in_both))
    score = (ordered_pairs - tied_x - tied_y + tied_both) / 2 - 2 * _inversions(y)
    triples_x, triples_y = (float((t * (t - 1)) @ (t - 2)) for t in (in_x, in_y))
    triples = ordered_pairs * (n - 2)
    untied = (ordered_pairs - tied_x) * (ordered_pairs - tied_y)
    variance = untied / (2 * ordered_pairs)
    if n > 2:
        variance += (triples - triples_x) * (triples - triples_y) / (9 * triples)
    tau = 2 * score / math.sqrt(untied) if untied else math.nan
    return Kendall(score, variance, tau, bool(tied_x or tied_y))


def _run_lengths(changes: Bools) -> Floats:
    edges = np.flatnonzero(np.concatenate([[True], changes, [True]]))
    return (edges[1:] - edges[:-1]).astype(float)


def _inversions(values: Floats) -> int:
    """The number of pairs in which the earlier value is the larger."""
    if len(values) <= _ALL_PAIRS:
        return int(np.count_nonzero((values[:, None] < values) & np.tri(len(values), dtype=bool)))
    early, late = np.array_split(values, 2)
    across = len(early) - np.sort(early).searchsorted(late, side="right")
    return _inversions(early) + _inversions(late) + int(across.sum())


@functools.lru_cache(maxsize=64)
def concordant_cdf(n: int) -> Floats:
    """P(T <= t) for the number T of concordant pairs among n without ties, which is symmetric.

    The i-th value adds from 0 to i - 1 of them, each as likely. Only the lower half of each
    distribution is computed, since there the differences of its running sums keep their digits.
    """
    chances = np.ones(1)
    for i in range(2, n + 1):
        size = len(chances) + i - 1
        sums = np.cumsum(np.concatenate([np.zeros(i), chances, np.zeros(i)]))
        lower = (sums[i:] - sums[:-i])[: (size + 1) // 2] / i
        chances = np.concatenate([lower, lower[: size // 2][::-1]])
    return np.minimum(np.cumsum(chances), 1.0)


def spearman_upper_tail(s: int, n: int) -> float:
    """P(S >= s) for the sum S of squared differences of ranks: AS 89 (Best and Roberts 1975)."""
    if s <= 0 or s > n * (n * n - 1) // 3:
        return float(s <= 0)
    if n <= _COUNTED:
        return float(_spearman_counts(n)[s:].sum() / math.factorial(n))
    x = (6 * (s - 1) / (n * (n * n - 1.0)) - 1) * math.sqrt(n - 1)
    y, b = x * x, 1 / n
    last = 0.0072 - 0.0831 * b + y * b * (0.0131 - 0.00046 * y)
    middle = -0.0758 + b * (0.1033 + 0.3932 * b) - y * b * (0.0879 + 0.0151 * b - y * last)
    series = x * b * (0.2274 + b * (0.2531 + 0.1745 * b) + y * middle)
    return min(1.0, max(0.0, float(special.ndtr(-x)) + series * math.exp(-y / 2)))


@functools.cache
def _spearman_counts(n: int) -> Floats:
    """How many orders of n ranks have each S, built up over the sets of ranks already placed."""
    size = n * (n * n - 1) // 3 + 1
    counts = np.zeros((2**n, size))
    counts[0, 0] = 1
    for placed in range(2**n - 1):
        for rank in range(n):
            if not placed >> rank & 1:
                cost = (rank - placed.bit_count()) ** 2
                counts[placed | 1 << rank, cost:] += counts[placed, : size - cost]
    return np.array(counts[-1])
