"""Signed-rank and rank-sum statistics."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats
from scmamp._kernels.ranks import Runs, rank, rank_with_ties, run_starts

#: The sizes up to which SciPy's ``wilcoxon`` is exact: without ties or zeros, and with them.
_EXACT_UNTIED, _EXACT_TIED = 50, 13
_ONE, _SIGN_BIT = np.array(1, np.uint64), np.array(63, np.uint64)


class SignedRanks(NamedTuple):
    """For each row of `differences`, R+ with the ranks of zeros split, and the sum of t^3 - t."""

    differences: Floats
    #: R+ plus R-.
    total: float
    r_plus: Floats
    ties: Floats

    def z(self, tie_correction: bool) -> Floats:
        variance = self.total * (2 * self.differences.shape[1] + 1) / 12
        spread = np.sqrt(variance - self.ties / 48) if tie_correction else variance**0.5
        return np.asarray((self.r_plus - self.total / 2) / spread)

    def tails(self) -> tuple[Floats, Floats]:
        """P(R+ <= observed) and P(R+ >= observed): exact in small samples, else normal."""
        z, n = self.z(tie_correction=True), self.differences.shape[1]
        lower, upper = special.ndtr(z), special.ndtr(-z)
        if n <= _EXACT_UNTIED:
            plain = (self.ties == 0) & self.differences.all(axis=1)
            observed, cdf = self.r_plus[plain].astype(np.intp), untied_cdf(n)
            lower[plain], upper[plain] = cdf[observed], cdf[::-1][observed]
            for row in np.flatnonzero(~plain) if n <= _EXACT_TIED else ():
                lower[row], upper[row] = _tied_tails(self.differences[row])
        return lower, upper


def signed_ranks(differences: Floats) -> SignedRanks:
    """Wilcoxon's statistic for each row of a 2-D array."""
    rows, n = differences.shape
    total = n * (n + 1) / 2
    # Moving the sign to the lowest bit lets a plain sort order by magnitude and keep the signs.
    bits = np.ascontiguousarray(differences).view(np.uint64)
    keys = (bits + bits) | (bits >> _SIGN_BIT)
    keys.sort()
    magnitudes, negative = keys >> _ONE, (keys & _ONE).astype(float)
    if np.count_nonzero(magnitudes) < rows * n:
        negative[magnitudes == 0] = 0.5
    flat = magnitudes.ravel()  # A chance match across two rows only costs the slower path.
    if not np.count_nonzero(flat[1:] == flat[:-1]):
        r_minus, ties = negative.dot(np.arange(1.0, n + 1)), np.zeros(rows)
    else:
        runs = Runs.of(run_starts(magnitudes))
        r_minus = runs.by_row(runs.ranks * np.add.reduceat(negative.ravel(), runs.starts))
        ties = runs.ties()
    return SignedRanks(differences, total, total - r_minus, ties)


@functools.lru_cache(maxsize=64)
def untied_cdf(n: int) -> Floats:
    """P(R+ <= r) for r from 0 to n(n+1)/2, without ties or zeros."""
    return _subset_sum_cdf(range(1, n + 1))


def rank_sum(x: Floats, y: Floats) -> tuple[float, float]:
    """The Mann-Whitney count of pairs with x above y (ties count half), and the sum of t^3 - t."""
    ranks, ties = rank_with_ties(np.concatenate([x, y]))
    return float(ranks[: len(x)].sum()) - len(x) * (len(x) + 1) / 2, float(ties)


def _tied_tails(differences: Floats) -> tuple[float, float]:
    doubled = (2 * rank(np.abs(differences))).astype(int)
    cdf = _subset_sum_cdf(doubled[differences != 0])
    return cdf[doubled[differences > 0].sum()], cdf[doubled[differences < 0].sum()]


def _subset_sum_cdf(scores: Iterable[int]) -> Floats:
    """The distribution function of the sum of a uniformly random subset."""
    chances = np.ones(1)
    for score in scores:
        padding = np.zeros(score)
        chances = (np.append(chances, padding) + np.append(padding, chances)) / 2
    return np.cumsum(chances)
