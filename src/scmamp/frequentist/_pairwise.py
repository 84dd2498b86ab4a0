"""Tests of two algorithms."""

import math

import numpy as np
import pandas as pd
from scipy import special

from scmamp._core.arguments import as_flag, as_rho, choose, ignore
from scmamp._core.results import HTest, NamedVector, extra, result
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, VectorLike
from scmamp._core.vectors import as_sample, complete_pairs
from scmamp._differences.frequentist import DIFFERENCES_ONLY, NO_SPREAD
from scmamp._kernels.parametric import paired_t, t_p_value
from scmamp._kernels.two_sample import rank_sum, signed_ranks
from scmamp.frequentist._pair_tests import wilcoxon_p_value
from scmamp.frequentist._ranking import best_first


@result
class TwoSampleResult(HTest):
    """A rank-based test of two algorithms.

    Attributes
    ----------
    statistic, p_value : float
        The test statistic and its p-value.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic, as R prints them.
    p_one_sided : float
        The p-value against the alternative that x is better than y.
    """

    statistic: float
    p_value: float
    method: str
    data_name: str
    statistic_name: str = extra()
    p_one_sided: float = extra()


@result
class PairedResult(TwoSampleResult):
    """A rank-based test of two algorithms on the same problems.

    Attributes
    ----------
    wins, losses, ties : int
        The numbers of problems on which x is better than y, worse, and equal.
    """

    wins: int = extra()
    losses: int = extra()
    ties: int = extra()


@result
class WilcoxonResult(PairedResult):
    """Wilcoxon's test. `statistic` is the smaller of the two rank sums.

    Attributes
    ----------
    r_plus, r_minus : float
        The rank sums of the problems that x wins and loses, each with half those of the ties.
    """

    r_plus: float = extra()
    r_minus: float = extra()


@result
class CorrelatedTtestResult(HTest):
    """The t-test for correlated folds.

    Attributes
    ----------
    statistic, p_value : float
        The test statistic and its p-value.
    parameters : Series
        The degrees of freedom.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic, as R prints them.
    """

    statistic: float
    parameters: NamedVector["pd.Series[float]"] = NamedVector()
    p_value: float
    method: str
    data_name: str
    statistic_name: str = extra()


def wilcoxonSignedTest(
    x: VectorLike,
    y: VectorLike,
    *,
    alternative: Alternative = "two.sided",
    decreasing: bool = True,
    r_compat: bool = True,
    **ignored: object,
) -> WilcoxonResult:
    """Wilcoxon's signed-rank test, with the ranks of zero differences split (Demsar 2006).

    Parameters
    ----------
    x, y : sequence of float
        The two algorithms' results, paired by position. Incomplete pairs are dropped.
    alternative : {"two.sided", "greater", "less"}
        Of x against y. R ignores it, so it counts only with ``r_compat=False``.
    decreasing : bool
        Whether higher is better. It orients R+, the wins and the one-sided p-value.
    r_compat : bool
        R's p-value is half the two-sided one. Pass False for the right one.

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin, 1, 80-83.

    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> test = wilcoxonSignedTest([9, 8, 7, 9, 6, 8], [7, 9, 4, 5, 5, 3], r_compat=False)
    >>> test.r_plus, test.r_minus, test.p_value
    (19.5, 1.5, 0.09375)
    """
    ignore("wilcoxonSignedTest", ignored, ("paired", "exact", "correct", "alpha"))
    differences = _differences(x, y)
    p_value = wilcoxon_p_value(alternative, r_compat)
    ranks = signed_ranks(differences[None])
    p, lower, upper = map(np.ndarray.item, p_value(ranks))
    above = ranks.r_plus.item()
    r_plus = above if as_flag(decreasing, "decreasing") else ranks.total - above
    wins, losses, ties = _tally(differences, decreasing)
    return WilcoxonResult(
        statistic=min(r_plus, ranks.total - r_plus),
        p_value=p,
        method="Wilcoxon Signed-Rank test",
        data_name="data",
        statistic_name="T",
        p_one_sided=upper if decreasing else lower,
        wins=wins,
        losses=losses,
        ties=ties,
        r_plus=r_plus,
        r_minus=ranks.total - r_plus,
    )


def signTest(x: VectorLike, y: VectorLike, *, decreasing: bool = True) -> PairedResult:
    """The exact sign test. Ties are split evenly and an odd one is dropped (Demsar 2006).

    Parameters
    ----------
    x, y : sequence of float
        The two algorithms' results, paired by position. Incomplete pairs are dropped.
    decreasing : bool
        Whether higher is better.

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> test = signTest([1] * 11 + [0] * 3, [0.5] * 14)
    >>> test.wins, round(test.p_one_sided, 3), round(test.p_value, 3)
    (11, 0.029, 0.057)
    """
    wins, losses, ties = _tally(_differences(x, y), as_flag(decreasing, "decreasing"))
    for_x, against_x = wins + ties // 2, losses + ties // 2
    upper, lower = special.bdtr([against_x, for_x], for_x + against_x, 0.5).tolist()
    return PairedResult(
        statistic=float(for_x),
        p_value=min(1.0, 2 * min(lower, upper)),
        method="Sign test",
        data_name="x and y",
        statistic_name="S",
        p_one_sided=upper,
        wins=wins,
        losses=losses,
        ties=ties,
    )


def rankSumTest(x: VectorLike, y: VectorLike, *, decreasing: bool = True) -> TwoSampleResult:
    """Wilcoxon's rank-sum test for independent runs, as ``scipy.stats.ranksums``.

    It is a normal approximation without a tie correction. z is positive when x is better.

    Parameters
    ----------
    x, y : sequence of float
        Each algorithm's runs on one problem; the lengths may differ. Missing runs are dropped.
    decreasing : bool
        Whether higher is better.

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin, 1, 80-83.

    Examples
    --------
    >>> round(rankSumTest([7, 8, 9, 10, 11], [1, 2, 3, 8.5]).p_value, 4)
    0.05
    """
    first, second = as_sample(x, "x", 2), as_sample(y, "y", 2)
    m, n = len(first), len(second)
    worse, _ = rank_sum(best_first(first, decreasing), best_first(second, decreasing))
    z = (m * n / 2 - worse) / math.sqrt(m * n * (m + n + 1) / 12)
    return TwoSampleResult(
        statistic=z,
        p_value=2 * float(special.ndtr(-abs(z))),
        method="Wilcoxon rank-sum test",
        data_name="x and y",
        statistic_name="z",
        p_one_sided=float(special.ndtr(-z)),
    )


def correlatedTtest(
    x: VectorLike,
    y: VectorLike | None = None,
    rho: float | None = None,
    alternative: Alternative = "two.sided",
) -> CorrelatedTtestResult:
    """The paired t-test for overlapping cross-validation folds (Nadeau and Bengio 2003).

    Parameters
    ----------
    x, y : sequence of float
        The two algorithms' results in each fold. Without `y`, `x` holds the differences.
    rho : float
        The correlation between folds, which is required: 1/k for k-fold cross-validation.
    alternative : {"two.sided", "greater", "less"}
        Of x against y.

    References
    ----------
    Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine Learning, 52,
    239-281.

    Examples
    --------
    >>> round(correlatedTtest([9, 8, 7, 9, 6, 8], [7, 9, 4, 5, 5, 3], rho=0.1).p_value, 5)
    0.09572
    """
    rho, alternative = as_rho(rho), choose(alternative, ALTERNATIVES, "alternative")
    first, second = complete_pairs(x, y)
    if y is None:
        DIFFERENCES_ONLY.note()
    differences = first - second
    t = float(paired_t(differences, rho))
    if not t and not differences.any():
        NO_SPREAD.note()
    return CorrelatedTtestResult(
        statistic=t,
        parameters={"df": len(first) - 1},
        p_value=float(t_p_value(t, len(first) - 1, alternative)),
        method="Correlated t-test",
        data_name="data",
        statistic_name="t",
    )


def _differences(x: VectorLike, y: VectorLike) -> Floats:
    if y is None:
        raise TypeError("y must be a sequence of numbers, not None.")
    first, second = complete_pairs(x, y)
    return first - second


def _tally(differences: Floats, decreasing: bool) -> tuple[int, int, int]:
    """The wins, losses and ties of x."""
    above, unequal = int(np.count_nonzero(differences > 0)), int(np.count_nonzero(differences))
    wins = above if decreasing else unequal - above
    return wins, unequal - wins, len(differences) - unequal
