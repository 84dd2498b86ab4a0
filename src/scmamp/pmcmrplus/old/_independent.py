"""PMCMR's tests of independent samples."""

from typing import Any, Literal, Unpack

import numpy as np

from scmamp._core.arguments import as_flag, choose
from scmamp._core.reports import HTestResult
from scmamp._core.types import Column, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmr import JONCKHEERE_ROW_ORDER, JONCKHEERE_TIES
from scmamp._kernels import pair_counts
from scmamp._kernels.adjust import PAdjustMethod
from scmamp._kernels.independent import normal_scores, rank_scores
from scmamp.pmcmrplus._contrasts import pooled_t, rank_z, tallied, z_of
from scmamp.pmcmrplus._p_values import adjusted_p, normal_p
from scmamp.pmcmrplus._plans import AdjustOptions, Call, Plan
from scmamp.pmcmrplus.independent._omnibus import van_der_waerden
from scmamp.pmcmrplus.independent._pairs import VAN_DER_WAERDEN_PAIRS, nemenyi_test
from scmamp.pmcmrplus.independent._trends import ordered_samples
from scmamp.pmcmrplus.old._result import OldPMCMR, report

_SIDES = {"monotonic": "two.sided", "increasing": "greater", "decreasing": "less"}


def posthoc_kruskal_nemenyi_test(
    x: Any = None,
    g: VectorLike | None = None,
    dist: Literal["Tukey", "Chisquare"] = "Tukey",
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> OldPMCMR:
    """PMCMR's form of `kwAllPairsNemenyiTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    dist : {"Tukey", "Chisquare"}
        The studentized range, or chi-squared. Only the second corrects for ties.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute q, or z squared.

    References
    ----------
    Nemenyi, P. (1963). Distribution-free Multiple Comparisons. PhD thesis, Princeton University.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(posthoc_kruskal_nemenyi_test(x).p_value.loc["C", "A"], 4))
    0.0601
    """
    dist = choose(dist, ("Tukey", "Chisquare"), "dist", partial=True)
    plan = Call("posthoc_kruskal_nemenyi_test", data, options).sample_pairs(x, g)
    if dist == "Tukey":
        title = f"Tukey and Kramer (Nemenyi) test\t\n{' ' * 19}with Tukey-Dist approximation"
    else:
        title = f"Nemenyi-test with Chi-squared\t\n{' ' * 23}approximation"
    return report(plan, f"{title} for independent samples", *nemenyi_test(plan, dist))


def posthoc_kruskal_dunn_test(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `kwAllPairsDunnTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute z.

    References
    ----------
    Dunn, O. J. (1964). Multiple comparisons using rank sums. Technometrics 6, 241-252.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(posthoc_kruskal_dunn_test(x).p_value.loc["C", "A"], 4))
    0.0697
    """
    call = Call("posthoc_kruskal_dunn_test", data, options, method=p_adjust_method)
    return _dunn(call.sample_pairs(x, g), "of independent samples")


def dunn_test_control(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `kwManyOneDunnTest`, which is always two-sided.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute z.

    References
    ----------
    Dunn, O. J. (1964). Multiple comparisons using rank sums. Technometrics 6, 241-252.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(dunn_test_control(x).p_value.loc["C", "A"], 4))
    0.0465
    """
    call = Call("dunn_test_control", data, options, method=p_adjust_method)
    return _dunn(call.sample_control(x, g, control), "with one control")


def posthoc_kruskal_conover_test(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `kwAllPairsConoverTest`, which has no single-step adjustment.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute t.

    References
    ----------
    Conover, W. J. and Iman, R. L. (1979). On Multiple-Comparisons Procedures. Report LA-7677-MS,
    Los Alamos Scientific Laboratory.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(posthoc_kruskal_conover_test(x).p_value.loc["C", "A"], 4))
    0.0582
    """
    call = Call("posthoc_kruskal_conover_test", data, options, method=p_adjust_method)
    plan = call.sample_pairs(x, g)
    ranks = rank_scores(plan.design.values, plan.design.groups.codes)
    t = np.abs(pooled_t(ranks, plan.family))
    title = f"Conover's-test for multiple\t\n{' ' * 25}comparisons of independent samples"
    return report(plan, title, t, adjusted_p(t, plan.method, ranks.df), "t")


def vanWaerden_test(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """PMCMR's form of `vanWaerdenTest`, with the same result.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    HTestResult

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(vanWaerden_test(x).p_value, 4)
    0.0658
    """
    return van_der_waerden(Call("vanWaerden_test", data, options).samples(x, g))


def posthoc_vanWaerden_test(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `vanWaerdenAllPairsTest`, which has no single-step adjustment.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute t.

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(posthoc_vanWaerden_test(x).p_value.loc["C", "A"], 4))
    0.0533
    """
    call = Call("posthoc_vanWaerden_test", data, options, method=p_adjust_method)
    plan = call.sample_pairs(x, g)
    scores = normal_scores(plan.design.values, plan.design.groups.codes)
    t = np.abs(pooled_t(scores, plan.family))
    return report(plan, VAN_DER_WAERDEN_PAIRS, t, adjusted_p(t, plan.method, scores.df), "t")


def jonckheere_test(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Literal["monotonic", "increasing", "decreasing"] = "monotonic",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """PMCMR's form of `jonckheereTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"monotonic", "increasing", "decreasing"}
        The trend from the first group to the last. "monotonic" is two-sided.
    r_compat : bool
        If True, the variance ignores ties as in PMCMR, with a warning if there are any.

    Returns
    -------
    HTestResult
        The statistic is z.

    References
    ----------
    Jonckheere, A. R. (1954). A distribution-free k-sample test against ordered alternatives.
    Biometrika 41, 133-145.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(jonckheere_test(x).p_value, 4)
    0.0188
    """
    call = Call(
        "jonckheere_test", data, options, alternative=alternative, alternatives=tuple(_SIDES)
    )
    r_compat, samples = as_flag(r_compat, "r_compat"), ordered_samples(call, x, g)
    if (np.diff(samples.groups.codes) < 0).any():
        JONCKHEERE_ROW_ORDER.note()
    table = tallied(samples.values, samples.groups.codes)
    corrected = len(table) < len(samples.values) and not JONCKHEERE_TIES.follow_r(r_compat)
    count, mean, variance = pair_counts.jonckheere(table, tie_correction=corrected)
    z = z_of(count - mean, variance)
    return HTestResult._of(
        statistic=z,
        p_value=normal_p(z, _SIDES[call.alternative]) if variance else 1.0,
        method="Jonckheere-Terpstrata test",
        data_name=samples.data_name,
        alternative=call.alternative,
        statistic_name="Jonckheere z-value",
    )


def _dunn(plan: Plan[Samples], comparisons: str) -> OldPMCMR:
    ranks = rank_scores(plan.design.values, plan.design.groups.codes)
    z = np.abs(rank_z(ranks, plan.family, tie_correction=True))
    title = f"Dunn's-test for multiple\t\n{' ' * 25}comparisons {comparisons}"
    return report(plan, title, z, adjusted_p(z, plan.method), "z")
