"""The null distribution of Wilcoxon's statistic, given the zeros and ties that the data have.

Only the non-zero differences have a sign to flip. Whether the ranks of the zeros are split between
the two sums (Demsar 2006) or left out of both (Pratt 1959), they add nothing to the variance.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from scmamp._kernels.arrays import Bools, Floats, Ints
from scmamp._kernels.parametric import standardise
from scmamp._kernels.ranks import rank

#: Up to this many non-zero differences, the p-value is exact.
EXACT_UP_TO = 50
_CHUNK_CELLS = 1 << 15


class Tails(NamedTuple):
    """For each test, the chances of a statistic at most and at least the observed one."""

    lower: Floats
    upper: Floats
    exact: Bools

    def p_value(self, alternative: str = "two.sided") -> Floats:
        if alternative == "two.sided":
            return np.asarray(np.minimum(2 * np.minimum(self.lower, self.upper), 1.0))
        return self.upper if alternative == "greater" else self.lower


def signed_scores(differences: Floats, *, rank_zeros: bool = True) -> Floats:
    """The rank of each difference's size in its row, with its sign. Zeros and NaNs score 0."""
    ranks = rank(np.abs(differences))
    if not rank_zeros:
        ranks -= np.count_nonzero(differences == 0, axis=1)[:, None]
    return np.nan_to_num(np.sign(differences)) * ranks


def score_z(scores: Floats) -> Floats:
    """Each row's sum, in standard deviations under random signs."""
    return standardise(scores.sum(axis=1), np.linalg.norm(scores, axis=1))


def score_tails(scores: Floats) -> Tails:
    """The tails of each row's sum of `signed_scores`: exact in small samples, else normal."""
    z, counts = score_z(scores), np.count_nonzero(scores, axis=1)
    lower, upper, exact = special.ndtr(z), special.ndtr(-z), counts <= EXACT_UP_TO
    if exact.any():
        lower[exact], upper[exact] = exact_tails(scores[exact])
    return Tails(lower, upper, exact)


def exact_tails(scores: Floats) -> tuple[Floats, Floats]:
    """The lower and upper tails of each row's sum, over all patterns of signs."""
    whole = _as_small_integers(scores)
    sizes = np.sort(np.abs(whole))[:, -max(np.count_nonzero(whole, axis=1).max(), 1) :]
    above = np.maximum(whole, 0).sum(axis=1)
    below = sizes.sum(axis=1) - above
    # The distribution is symmetric, so the shorter tail gives both.
    smaller = np.minimum(above, below)
    at_most, less_than = np.empty((2, len(scores)))
    untied = (sizes == np.arange(1, sizes.shape[1] + 1)).all(axis=1)
    if untied.any():
        cdf = np.append(0.0, untied_cdf(sizes.shape[1]))
        at_most[untied], less_than[untied] = cdf[smaller[untied] + 1], cdf[smaller[untied]]
    others = np.flatnonzero(~untied)
    others = others[np.argsort(-smaller[others])]  # Rows with like sums waste less work together.
    while len(others):
        rows, others = np.split(others, [_CHUNK_CELLS // (smaller[others[0]] + 1) + 1])
        cdfs = _subset_sum_chances(sizes[rows], int(smaller[rows[0]])).cumsum(axis=1)
        each, ends = np.arange(len(rows)), smaller[rows]
        at_most[rows], less_than[rows] = cdfs[each, ends], np.where(ends, cdfs[each, ends - 1], 0)
    lower_is_shorter = above <= below
    return (
        np.where(lower_is_shorter, at_most, 1 - less_than),
        np.where(lower_is_shorter, 1 - less_than, at_most),
    )


@functools.lru_cache(maxsize=64)
def untied_cdf(n: int) -> Floats:
    """P(R+ <= r) for r from 0 to n(n+1)/2, without ties or zeros."""
    return np.cumsum(_subset_sum_chances(np.arange(1, n + 1)[None], n * (n + 1) // 2))


def _as_small_integers(scores: Floats) -> Ints:
    """Whole numbers whose subsets' sums are in the same order as those of `scores`.

    Zeros raise all m ranks above them alike. Once the smallest rank is above m^2 / 4, a subset
    outweighs every subset with fewer members, and further zeros change no comparison.
    """
    sizes = np.abs(scores)
    enough = np.count_nonzero(sizes, axis=1) ** 2 // 4 + 1
    smallest = sizes.min(axis=1, where=sizes > 0, initial=sizes.max())
    excess = np.maximum(smallest - enough, 0)[:, None]
    doubled = (2 * np.sign(scores) * (sizes - excess)).astype(np.intp)
    return np.asarray(doubled // np.maximum(np.gcd.reduce(doubled, axis=1, keepdims=True), 1))


def _subset_sum_chances(sizes: Ints, most: int) -> Floats:
    """For each row, the chances that a random subset of it sums to 0, 1, ..., `most`."""
    sizes = np.minimum(sizes, most + 1)
    padding = int(sizes.max(initial=0))
    padded = np.zeros((len(sizes), padding + most + 1))
    chances, shifted = padded[:, padding:], sliding_window_view(padded, most + 1, axis=1)
    chances[:, 0] = 1.0
    each = np.arange(len(sizes))
    for size in sizes.T:
        chances += shifted[each, padding - size]
        chances *= 0.5
    return chances
