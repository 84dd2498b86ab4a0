"""Rank tests of all pairs of independent samples."""

from typing import Any, Literal, Unpack

import numpy as np
from scipy import special

from scmamp._core.arguments import choose
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import studentize
from scmamp._kernels.adjust import PAdjustMethod
from scmamp._kernels.independent import normal_scores, rank_scores
from scmamp.pmcmrplus._contrasts import pooled_t, rank_sum_gaps, rank_z
from scmamp.pmcmrplus._p_values import adjusted_p, range_test, report_t
from scmamp.pmcmrplus._plans import (
    AdjustOptions,
    Call,
    Plan,
    SingleStepMethod,
    note_list_options,
    single_step_call,
)
from scmamp.pmcmrplus._result import PMCMR

VAN_DER_WAERDEN_PAIRS = (
    "van der Waerden normal scores test for\t\n"
    "               multiple comparisons of independent samples"
)


def kwAllPairsNemenyiTest(
    x: Any = None,
    g: VectorLike | None = None,
    dist: Literal["Tukey", "Chisquare"] = "Tukey",
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Nemenyi's test of all pairs of mean joint ranks.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    dist : {"Tukey", "Chisquare"}
        The studentized range, or chi-squared. Only the second corrects for ties.

    Returns
    -------
    PMCMR
        The statistic is the absolute q, or z squared.

    References
    ----------
    Nemenyi, P. (1963). Distribution-free Multiple Comparisons. PhD thesis, Princeton University.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwAllPairsNemenyiTest(x).p_value.loc["C", "A"], 4))
    0.0601
    """
    dist = choose(dist, ("Tukey", "Chisquare"), "dist", partial=True)
    plan = Call("kwAllPairsNemenyiTest", data, options).sample_pairs(x, g)
    note_list_options(plan.design, as_r_assumes=dist == "Tukey")
    if dist == "Tukey":
        title = "Tukey-Kramer-Nemenyi all-pairs test with Tukey-Dist approximation"
    else:
        title = "Nemenyi's all-pairs test with chi-square approximation"
    statistic, p, letter = nemenyi_test(plan, dist)
    order = "model dist alternative"
    return plan.report(title, statistic, p, order, p_adjust_method="single-step", dist=letter)


def kwAllPairsDunnTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Dunn's z test of all pairs of mean joint ranks, corrected for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the absolute z.

    References
    ----------
    Dunn, O. J. (1964). Multiple comparisons using rank sums. Technometrics 6, 241-252.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwAllPairsDunnTest(x).p_value.loc["C", "A"], 4))
    0.0697
    """
    plan = Call("kwAllPairsDunnTest", data, options, method=p_adjust_method).sample_pairs(x, g)
    note_list_options(plan.design, as_r_assumes=plan.method == "holm")
    ranks = rank_scores(plan.design.values, plan.design.groups.codes)
    z = np.abs(rank_z(ranks, plan.family, tie_correction=True))
    p = adjusted_p(z, plan.method)
    return plan.report("Dunn's all-pairs test", z, p, "model dist alternative", dist="z")


def kwAllPairsConoverTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Conover and Iman's test of all pairs of mean joint ranks, with the ranks' pooled variance.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        "single-step" for the studentized range, or a method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is q or t, row minus column.

    References
    ----------
    Conover, W. J. and Iman, R. L. (1979). On Multiple-Comparisons Procedures. Report LA-7677-MS,
    Los Alamos Scientific Laboratory.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwAllPairsConoverTest(x).p_value.loc["C", "A"], 4))
    0.0468
    """
    call = single_step_call("kwAllPairsConoverTest", data, options, p_adjust_method)
    plan = call.sample_pairs(x, g)
    ranks = rank_scores(plan.design.values, plan.design.groups.codes)
    return report_t("Conover's all-pairs test", plan, pooled_t(ranks, plan.family), ranks.df)


def vanWaerdenAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The test of all pairs of mean normal scores that follows `vanWaerdenTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        "single-step" for the studentized range, or a method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the absolute q or t.

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(vanWaerdenAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.0431
    """
    call = single_step_call("vanWaerdenAllPairsTest", data, options, p_adjust_method)
    plan = call.sample_pairs(x, g)
    note_list_options(plan.design, as_r_assumes=plan.method == "holm")
    scores = normal_scores(plan.design.values, plan.design.groups.codes)
    t = np.abs(pooled_t(scores, plan.family))
    return report_t(VAN_DER_WAERDEN_PAIRS, plan, t, scores.df)


def dscfAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """The Dwass-Steel-Critchlow-Fligner test, which ranks each pair alone and corrects for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    PMCMR
        The statistic is q. As in R, it is never positive.

    References
    ----------
    Critchlow, D. E. and Fligner, M. A. (1991). On distribution-free multiple comparisons in the
    one-way analysis of variance. Communications in Statistics, Theory and Methods 20, 127-139.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(dscfAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.1072
    """
    plan = Call("dscfAllPairsTest", data, options).sample_pairs(x, g)
    q, p = range_test(-np.abs(studentize(*rank_sum_gaps(plan))), plan.k)
    title = "Dwass-Steele-Critchlow-Fligner all-pairs test"
    return plan.report(title, q, p, "model dist", p_adjust_method="single-step", dist="q")


def nemenyi_test(plan: Plan[Samples], dist: str) -> tuple[Floats, Floats, str]:
    """Nemenyi's statistics, their p-values, and R's letter for them."""
    ranks = rank_scores(plan.design.values, plan.design.groups.codes)
    z = np.abs(rank_z(ranks, plan.family, tie_correction=dist == "Chisquare"))
    if dist == "Tukey":
        return *range_test(z, plan.k), "q"
    return z**2, special.chdtrc(plan.k - 1, z**2), "X^2"
