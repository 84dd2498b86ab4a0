"""Effect sizes of paired differences, a pair of algorithms in each row, with their intervals."""

from typing import NamedTuple

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.pairs import Pairs
from scmamp._kernels.parametric import moments, t_quantile, unit
from scmamp._kernels.ranks import rank
from scmamp._kernels.rounding import join_ties

_BISECTIONS = 54


class Estimate(NamedTuple):
    """An effect size for each pair, and the limits of its confidence interval."""

    value: Floats
    lower: Floats
    upper: Floats


def paired_delta(differences: Floats, coverage: float) -> Estimate:
    """The share of wins minus that of losses, with the score interval of Tango (1998)."""
    n, z = differences.shape[1], float(special.ndtri((1 + coverage) / 2))
    wins, losses = (differences > 0).sum(axis=1), (differences < 0).sum(axis=1)
    # Many pairs have the same tally, and each limit is found once for all of them.
    tallies, which = np.unique(wins * (n + 1) + losses, return_inverse=True)
    won, lost = np.divmod(tallies, n + 1)
    lower, upper = -_upper_score_limit(lost, won, n, z), _upper_score_limit(won, lost, n, z)
    return Estimate((wins - losses) / n, lower[which], upper[which])


def rank_biserial(differences: Floats, coverage: float) -> Estimate:
    """(R+ - R-) / (R+ + R-), where the ranks of zeros are split between the two sums.

    R+ - R- is the sum of sign(d_i + d_j) over all i <= j, so the jackknife gives its variance. The
    interval is the normal one after one more win and one more loss, which keep it from closing up
    when every problem agrees. Both are larger than any other, so they leave the sum as it is.
    """
    rows, n = differences.shape
    signs = np.sign(differences)
    lead = (signs * rank(np.abs(differences))).sum(axis=1)
    # Each d_i's part in the sum follows from how many of the negated differences lie below it.
    below = rank(np.hstack([differences, -differences]))[:, :n] - rank(differences)
    parts = np.hstack([2 * below - n, np.tile([n + 1, -n - 1], (rows, 1))])
    size = n + 2
    variance = (size - 1) * parts.var(axis=1) / _triangle(size - 1) ** 2
    value, centre = lead / _triangle(n), lead / _triangle(size)
    reach = special.ndtri((1 + coverage) / 2) * np.sqrt(variance)
    return Estimate(value, np.clip(centre - reach, -1, value), np.clip(centre + reach, value, 1))


def median_difference(differences: Floats, coverage: float) -> Estimate:
    """The median, between the order statistics that the sign test does not reject."""
    n = differences.shape[1]
    ordered = np.pad(np.sort(differences), ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
    depth = np.count_nonzero(2 * special.bdtr(np.arange(n), n, 0.5) <= 1 - coverage)
    with np.errstate(invalid="ignore"):  # The middle two may be opposite infinities.
        median = ordered[:, (n + 1) // 2] / 2 + ordered[:, n // 2 + 1] / 2
    return Estimate(median, ordered[:, depth], ordered[:, -1 - depth])


def mean_difference(differences: Floats, coverage: float) -> Estimate:
    """The mean with Student's interval. All are NaN for a row with an infinite difference."""
    n = differences.shape[1]
    finite = np.where(np.isinf(differences), np.nan, differences)
    scale = unit(np.nan_to_num(finite), axis=1)
    means, squares = moments(finite / scale)
    reach = t_quantile((1 + coverage) / 2, n - 1) * np.sqrt(squares / (n * (n - 1)))
    with np.errstate(over="ignore"):  # A limit beyond the largest float is infinite.
        return Estimate(*(scale[:, 0] * limit for limit in (means, means - reach, means + reach)))


def cliffs_deltas(values: Floats, pairs: Pairs) -> Floats:
    """Cliff's delta of each pair's first column over its second, which ignores the rows."""
    n, k = values.shape
    levels, codes = np.unique(join_ties(values.T.ravel()), return_inverse=True)
    codes = codes.reshape(k, n)
    firsts, starts = np.unique(pairs.first, return_index=True)
    deltas = []
    for first, seconds in zip(firsts, np.split(pairs.second, starts[1:]), strict=True):
        counts = np.bincount(codes[first], minlength=len(levels))
        above_minus_below = n + counts - 2 * counts.cumsum()
        deltas.append(above_minus_below[codes[seconds]].sum(axis=1) / n**2)
    return np.concatenate(deltas)


def _triangle(n: int) -> float:
    return n * (n + 1) / 2


def _upper_score_limit(wins: Ints, losses: Ints, n: int, z: float) -> Floats:
    """The largest difference of shares that the score test does not reject, by bisection."""
    low, high = (wins - losses) / n, np.ones(len(wins))
    for _ in range(_BISECTIONS):
        delta = (low + high) / 2
        # Given delta, the likeliest chance of a loss is the larger root of a quadratic.
        linear = (2 * n - wins + losses) * delta - wins - losses
        root = np.sqrt(np.maximum(linear**2 + 8 * n * losses * delta * (1 - delta), 0))
        variance = n * ((root - linear) / (2 * n) + delta * (1 - delta))
        rejected = (n * delta - wins + losses) ** 2 > z * z * variance
        low, high = np.where(rejected, low, delta), np.where(rejected, delta, high)
    return high
