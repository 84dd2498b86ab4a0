"""Tests of two algorithms."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag, as_rho, choose, ignore
from scmamp._core.results import HTest, NamedVector, extra, result
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, VectorLike
from scmamp._core.vectors import as_sample, complete_pairs
from scmamp._differences.frequentist import BINARY_ROUNDING, DIFFERENCES_ONLY, NO_SPREAD
from scmamp._kernels.parametric import paired_t, t_p_value
from scmamp._kernels.rounding import difference, subtract
from scmamp._kernels.signed_rank_tails import signed_scores
from scmamp._kernels.two_sample import rank_sum_z, sign_tails, signed_ranks
from scmamp.frequentist._means import t_differences
from scmamp.frequentist._pair_tests import Wilcoxon, ZeroMethod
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
    statistic, p_value, method, data_name, statistic_name, p_one_sided
        As in `TwoSampleResult`.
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
    statistic, p_value, method, data_name, statistic_name, p_one_sided, wins, losses, ties
        As in `PairedResult`.
    r_plus, r_minus : float
        The rank sums of the problems that x wins and loses, each with half those of the ties.
    p_method : {"asymptotic", "exact"}
        Whether the p-value is from the normal distribution or from all patterns of signs.
    """

    r_plus: float = extra()
    r_minus: float = extra()
    p_method: Literal["asymptotic", "exact"] | None = extra(default=None)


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
    zero_method: ZeroMethod = "pratt",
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
        R's p-value is half the two-sided one, and always a normal approximation. Pass False for
        the right one, which is exact for up to 50 differences that are not zero, with ties too.
    zero_method : {"pratt", "wilcox", "zsplit"}
        What becomes of zero differences with ``r_compat=False``. "pratt" ranks them with the
        others, but they add nothing to the variance, having no sign. "wilcox" drops them first.
        "zsplit" gives SciPy's number of that name: it counts the zeros in the variance, so that
        many ties hide a clear lead, and it lets binary rounding decide which differences tie.

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin, 1, 80-83.

    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Pratt, J. W. (1959). Remarks on zeros and ties in the Wilcoxon signed rank procedures. Journal
    of the American Statistical Association, 54, 655-667.

    Examples
    --------
    >>> test = wilcoxonSignedTest([9, 8, 7, 9, 6, 8], [7, 9, 4, 5, 5, 3], r_compat=False)
    >>> test.r_plus, test.r_minus, test.p_value
    (19.5, 1.5, 0.09375)
    """
    ignore("wilcoxonSignedTest", ignored, ("paired", "exact", "correct", "alpha"))
    first, second = _paired(x, y)
    test = Wilcoxon.set_up(alternative, zero_method, r_compat)
    gaps = test.gaps(first, second)
    tails = test.tails(gaps[None])
    ranks = signed_ranks(gaps[None])
    if not r_compat and ranks.r_plus != signed_ranks(subtract(first, second)[None]).r_plus:
        BINARY_ROUNDING.note()
    above, total = ranks.r_plus.item(), ranks.total
    if test.zero_method == "wilcox":
        scores = signed_scores(gaps[None], rank_zeros=False)
        above, total = float(scores[scores > 0].sum()), float(np.abs(scores).sum())
    r_plus = above if as_flag(decreasing, "decreasing") else total - above
    wins, losses, ties = _tally(gaps, decreasing)
    return WilcoxonResult(
        statistic=min(r_plus, total - r_plus),
        p_value=test.p_value(tails).item(),
        method="Wilcoxon Signed-Rank test",
        data_name="data",
        statistic_name="T",
        p_one_sided=(tails.upper if decreasing else tails.lower).item(),
        wins=wins,
        losses=losses,
        ties=ties,
        r_plus=r_plus,
        r_minus=total - r_plus,
        p_method="exact" if tails.exact.item() else "asymptotic",
    )


def signTest(
    x: VectorLike,
    y: VectorLike,
    *,
    decreasing: bool = True,
    ties: Literal["split", "drop"] | None = None,
) -> PairedResult:
    """The exact sign test. Values that differ only by binary rounding tie.

    Parameters
    ----------
    x, y : sequence of float
        The two algorithms' results, paired by position. Incomplete pairs are dropped.
    decreasing : bool
        Whether higher is better.
    ties : {"split", "drop"}, optional
        "split" shares the ties evenly and drops an odd one, as Demsar (2006) does, so that many
        ties hide a clear lead. "drop" leaves them out, as ``postHocTest(test="sign")`` does. By
        default they are split, with a warning if only that keeps the p-value above 0.05.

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
    wins, losses, tied = _tally(difference(*_paired(x, y)), as_flag(decreasing, "decreasing"))
    dropping = ties is not None and choose(ties, ("split", "drop"), "ties") == "drop"
    shares = np.array([0 if dropping else tied // 2, 0])
    tails = sign_tails(wins + shares, losses + shares)
    p_value, without_ties = tails.p_value().tolist()
    if ties is None and without_ties <= 0.05 < p_value:
        warn(
            f"x has {wins} wins and {losses} losses, but splitting the {tied} ties hides that. "
            f"With ties='drop' the p-value is {without_ties:.2g}. ties='split' keeps this one."
        )
    return PairedResult(
        statistic=float(wins + shares[0]),
        p_value=p_value,
        method="Sign test",
        data_name="x and y",
        statistic_name="S",
        p_one_sided=float(tails.upper[0]),
        wins=wins,
        losses=losses,
        ties=tied,
    )


def rankSumTest(
    x: VectorLike, y: VectorLike, *, decreasing: bool = True, tie_correction: bool = True
) -> TwoSampleResult:
    """Wilcoxon's rank-sum test for independent runs.

    It is a normal approximation without a continuity correction. z is positive when x is better.

    Parameters
    ----------
    x, y : sequence of float
        Each algorithm's runs on one problem; the lengths may differ. Missing runs are dropped.
    decreasing : bool
        Whether higher is better.
    tie_correction : bool
        Whether the variance allows for ties, among them values that differ only by binary
        rounding. False gives the number of ``scipy.stats.ranksums``, which misses clear
        differences where many runs reach the same value.

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin, 1, 80-83.

    Examples
    --------
    >>> round(rankSumTest([7, 8, 9, 10, 11], [1, 2, 3, 8.5]).p_value, 4)
    0.05
    """
    first, second = as_sample(x, "x", 2, infinite=True), as_sample(y, "y", 2, infinite=True)
    z = rank_sum_z(
        best_first(second, decreasing)[None],
        best_first(first, decreasing)[None],
        tie_correction=as_flag(tie_correction, "tie_correction"),
    ).item()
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
    *,
    r_compat: bool = True,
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
    r_compat : bool
        If False, differences that are only binary rounding count as none.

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
    differences = t_differences(first, second, r_compat)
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


def _paired(x: VectorLike, y: VectorLike) -> tuple[Floats, Floats]:
    if y is None:
        raise TypeError("y must be a sequence of numbers, not None.")
    return complete_pairs(x, y, infinite=True)


def _tally(differences: Floats, decreasing: bool) -> tuple[int, int, int]:
    """The wins, losses and ties of x."""
    above, unequal = int(np.count_nonzero(differences > 0)), int(np.count_nonzero(differences))
    wins = above if decreasing else unequal - above
    return wins, unequal - wins, len(differences) - unequal
