"""Friedman, aligned and Quade ranks of a table of blocks by treatments, and their tests.

The smallest value gets rank 1. Notation and formulas follow Derrac et al. (2011).
"""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats
from scmamp._kernels.ranks import rank
from scmamp._kernels.rounding import join_sizes, join_ties, slack_of, subtract, tied_differences
from scmamp._kernels.row_means import double_row_means, row_means

Scheme: TypeAlias = Literal["friedman", "aligned ranks", "quade"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The ranks of an n x k table, and the weight of each row."""

    scheme: Scheme
    ranks: Floats
    weights: Floats

    @property
    def sums(self) -> Floats:
        """Each column's weighted rank sum. These are exact, being sums of quarters."""
        return self.weights @ self.ranks

    @property
    def means(self) -> Floats:
        return self.sums / float(self.weights.sum())

    def reversed(self) -> "Ranking":
        """The same ranks, counted from the other end."""
        most = self.ranks.size if self.scheme == "aligned ranks" else self.ranks.shape[1]
        return Ranking(self.scheme, most + 1 - self.ranks, self.weights)

    @property
    def between(self) -> float:
        """The sum of squares of the centred column sums."""
        sums = self.sums
        centred = sums - sums.sum() / len(sums)
        return float(centred @ centred)

    def within(self, tie_correction: bool) -> float:
        """The weighted ranks' sum of squares about their row means, or its value without ties."""
        n, k = self.ranks.shape
        if self.scheme == "aligned ranks":
            cells = n * k
            centred = self.ranks - (cells + 1) / 2
            total = np.vdot(centred, centred) if tie_correction else (cells**3 - cells) / 12
            return float(total - np.square(centred.sum(axis=1)).sum() / k)
        if tie_correction:
            return float(self.weights**2 @ np.square(self.ranks - (k + 1) / 2).sum(axis=1))
        squared_weights = n if self.scheme == "friedman" else n * (n + 1) * (2 * n + 1) // 6
        return float(squared_weights * (k**3 - k) / 12)

    def standard_error(self, published: bool, *, tie_correction: bool = False) -> float:
        """Of a difference of two mean ranks: by the published formula, or under the null.

        Without ties the two are the same for Friedman ranks, and for Quade ranks if k = 3.
        """
        n, k = self.ranks.shape
        if not published:
            variance_of_sums = 2 * self.within(tie_correction) / (k - 1)
            return math.sqrt(variance_of_sums) / float(self.weights.sum())
        if self.scheme == "friedman":
            return math.sqrt(k * (k + 1) / (6 * n))
        if self.scheme == "quade":
            return math.sqrt(k * (k + 1) * (2 * n + 1) * (k - 1) / (18 * n * (n + 1)))
        return math.sqrt(k * (k * n + 1) / 6)


def rank_blocks(
    values: Floats, scheme: Scheme, *, mend_ties: bool = False, long_double: bool = True
) -> Ranking:
    """Rank a table under one of the three schemes. NaNs rank last.

    With `mend_ties`, numbers that only rounding keeps apart tie. `long_double` says how R rounds
    the row means of the aligned ranks.
    """
    weights = np.ones(len(values))
    if mend_ties:
        values = join_ties(values)
    if scheme == "aligned ranks":
        centred = _centred(values, mend_ties, long_double)
        return Ranking(scheme, rank(centred.T.ravel()).reshape(centred.T.shape).T, weights)
    if scheme == "quade":
        ranges = tied_differences if mend_ties else subtract
        weights = rank(ranges(values.max(axis=1), values.min(axis=1)))
    return Ranking(scheme, rank(values), weights)


def _centred(values: Floats, mend_ties: bool, long_double: bool) -> Floats:
    """Each row minus the mean of its values that are not infinite."""
    infinite = np.isinf(values)
    others = np.where(infinite, 0.0, values)
    counts = np.maximum(np.count_nonzero(~infinite, axis=1), 1)
    means = (row_means if long_double else double_row_means)(others) * (values.shape[1] / counts)
    centred: Floats = values - means[:, None]
    centred[infinite.all(axis=1) & (values == values[:, :1]).all(axis=1)] = 0.0  # A tied row.
    if not mend_ties:
        return centred
    slack = slack_of(values)
    slack += (slack.sum(axis=1) / counts)[:, None]
    return join_sizes(centred.ravel(), slack.ravel()).reshape(values.shape)


def chi_squared_test(ranking: Ranking, tie_correction: bool) -> tuple[float, float]:
    """Friedman's statistic, or the aligned-ranks one, and its p-value on k - 1 df."""
    df, between = ranking.ranks.shape[1] - 1, ranking.between
    statistic = df * between / ranking.within(tie_correction) if between else 0.0
    return statistic, float(special.chdtrc(df, statistic))


def f_test(ranking: Ranking, tie_correction: bool) -> tuple[float, float]:
    """The Iman-Davenport statistic, or Quade's, and its p-value on (k-1, (k-1)(n-1)) df."""
    (n, k), between = ranking.ranks.shape, ranking.between
    if not between:
        return 0.0, 1.0
    residual = n * ranking.within(tie_correction) - between
    if residual <= 0:  # All rows agree. For Quade's test, Conover (1999) gives the chance of that.
        chance = math.exp(-(n - 1) * math.lgamma(k + 1))
        return math.inf, chance if ranking.scheme == "quade" else 0.0
    statistic = (n - 1) * between / residual
    return statistic, float(special.fdtrc(k - 1, (k - 1) * (n - 1), statistic))
