"""Signed-rank, rank-sum and sign statistics."""

from typing import NamedTuple

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.parametric import standardise
from scmamp._kernels.ranks import Runs, rank_with_ties, run_starts
from scmamp._kernels.rounding import join_ties, tied_differences
from scmamp._kernels.signed_rank_tails import (
    Tails,
    exact_tails,
    score_tails,
    score_z,
    signed_scores,
)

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

    def scipy_tails(self) -> Tails:
        """The tails of SciPy's ``zero_method="zsplit"``, whose variance counts the zeros' ranks."""
        z, n = self.z(tie_correction=True), self.differences.shape[1]
        lower, upper = special.ndtr(z), special.ndtr(-z)
        plain = (self.ties == 0) & self.differences.all(axis=1)
        exact = n <= np.where(plain, _EXACT_UNTIED, _EXACT_TIED)
        if exact.any():
            lower[exact], upper[exact] = exact_tails(signed_scores(self.differences[exact]))
        return Tails(lower, upper, exact)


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


def rank_sum(x: Floats, y: Floats) -> tuple[float, float]:
    """The Mann-Whitney count of pairs with x above y (ties count half), and the sum of t^3 - t."""
    ranks, ties = rank_with_ties(np.concatenate([x, y]))
    return float(ranks[: len(x)].sum()) - len(x) * (len(x) + 1) / 2, float(ties)


def rank_sum_z(x: Floats, y: Floats, *, tie_correction: bool = True) -> Floats:
    """The rank-sum statistic of each row of x against that of y, in standard deviations.

    NaNs are no part of a sample, and a row with an empty sample gives NaN.
    """
    pooled = np.hstack([x, y])
    ranks, ties = rank_with_ties(join_ties(pooled) if tie_correction else pooled)
    m, n = (np.count_nonzero(~np.isnan(sample), axis=1).astype(float) for sample in (x, y))
    total = m + n
    excess = ranks[:, : x.shape[1]].sum(axis=1, where=~np.isnan(x)) - m * (total + 1) / 2
    lost_to_ties = ties / np.maximum(total * (total - 1), 1) if tie_correction else 0.0
    variance = np.maximum(m * n * (total + 1 - lost_to_ties) / 12, 0.0)
    return np.where(m * n > 0, standardise(excess, np.sqrt(variance)), np.nan)


def rank_sum_tests(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The tie-corrected `rank_sum_z` of each row, and its two-sided p-value."""
    z = rank_sum_z(x, y)
    return z, 2 * special.ndtr(-np.abs(z))


def signed_rank_tests(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Wilcoxon's z for each row of x against that of y, and its two-sided p-value.

    A pair with a NaN is left out, and a row without a complete pair gives NaN.
    """
    differences = tied_differences(x, y)
    scores, empty = signed_scores(differences), np.isnan(differences).all(axis=1)
    z, p = score_z(scores), score_tails(scores).p_value()
    return np.where(empty, np.nan, z), np.where(empty, np.nan, p)


def sign_tails(above: Ints, below: Ints) -> Tails:
    """The exact tails of the sign test, given the counts of positive and negative differences."""
    lower, upper = np.asarray(special.bdtr([above, below], above + below, 0.5), dtype=float)
    return Tails(lower, upper, np.ones(len(above), dtype=bool))
