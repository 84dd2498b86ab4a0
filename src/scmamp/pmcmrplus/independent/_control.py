"""Rank tests of independent samples against a control."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from scmamp._core.arguments import as_flag
from scmamp._core.types import Alternative, Column, Floats, Ints, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import U_TEST_SIGN
from scmamp._kernels.independent import Groups, normal_scores, rank_scores
from scmamp.pmcmrplus._contrasts import pooled_t, rank_sum_gaps, rank_z
from scmamp.pmcmrplus._p_values import sample_control_p
from scmamp.pmcmrplus._plans import (
    AdjustOptions,
    Plan,
    SingleStepMethod,
    note_list_options,
    single_step_call,
)
from scmamp.pmcmrplus._result import PMCMR


def kwManyOneDunnTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Dunn's z test of each mean joint rank against the control's, corrected for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        "single-step" for Dunnett's distribution, or a method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    References
    ----------
    Dunn, O. J. (1964). Multiple comparisons using rank sums. Technometrics 6, 241-252.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwManyOneDunnTest(x).p_value.loc["C", "A"], 4))
    0.0429
    """
    call = single_step_call("kwManyOneDunnTest", data, options, p_adjust_method, alternative)
    plan = call.sample_control(x, g, control)
    z = rank_z(_scores(plan, rank_scores), plan.family, tie_correction=True)
    return plan.report(
        "Dunn's many-to-one test", z, sample_control_p(plan, z), "alternative dist model", dist="z"
    )


def kwManyOneNdwTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The Nemenyi-Damico-Wolfe test: `kwManyOneDunnTest` without the correction for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        "single-step" for Dunnett's distribution, or a method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    References
    ----------
    Hollander, M., Wolfe, D. A. and Chicken, E. (2014). Nonparametric Statistical Methods, 3rd
    edition. Wiley.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwManyOneNdwTest(x).p_value.loc["C", "A"], 4))
    0.0429
    """
    call = single_step_call("kwManyOneNdwTest", data, options, p_adjust_method, alternative)
    plan = call.sample_control(x, g, control)
    z = rank_z(_scores(plan, rank_scores), plan.family, tie_correction=False)
    title = "Nemenyi-Damico-Wolfe many-to-one test"
    return plan.report(title, z, sample_control_p(plan, z), "dist model alternative", dist="z")


def kwManyOneConoverTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Conover's test of each mean joint rank against the control's, with the pooled variance.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        "single-step" for Dunnett's distribution, or a method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    References
    ----------
    Conover, W. J. and Iman, R. L. (1979). On Multiple-Comparisons Procedures. Report LA-7677-MS,
    Los Alamos Scientific Laboratory.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwManyOneConoverTest(x).p_value.loc["C", "A"], 4))
    0.0347
    """
    call = single_step_call("kwManyOneConoverTest", data, options, p_adjust_method, alternative)
    plan = call.sample_control(x, g, control)
    ranks = _scores(plan, rank_scores)
    t = pooled_t(ranks, plan.family)
    count = {"k": len(t)} if plan.method == "single-step" else {}
    return plan.report(
        "Conover's many-to-one test",
        t,
        sample_control_p(plan, t, ranks.df),
        "dist model alternative parameter",
        dist="t",
        parameter={**count, "df": ranks.df},
    )


def vanWaerdenManyOneTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The test of each mean normal score against the control's that follows `vanWaerdenTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        "single-step" for Dunnett's distribution, or a method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(vanWaerdenManyOneTest(x).p_value.loc["C", "A"], 4))
    0.0318
    """
    call = single_step_call("vanWaerdenManyOneTest", data, options, p_adjust_method, alternative)
    plan = call.sample_control(x, g, control)
    scores = _scores(plan, normal_scores, method_for_lists="holm")
    t = pooled_t(scores, plan.family)
    p = sample_control_p(plan, t, scores.df)
    title = "van der Waerden normal scores test\n\t\tfor multiple comparisons with one control"
    return plan.report(title, t, p, "dist model alternative", dist="t")


def manyOneUTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Mann-Whitney tests against the control, corrected for ties but not for continuity.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        "single-step" for Dunnett's distribution, or a method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    r_compat : bool
        If True, z has R's sign, which can be wrong for unequal sizes. A warning says when it is.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    References
    ----------
    Steel, R. G. D. (1959). A multiple comparison rank sum test: treatments versus control.
    Biometrics 15, 560-572.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(manyOneUTest(x).p_value.loc["C", "A"], 4))
    0.0784
    """
    call = single_step_call("manyOneUTest", data, options, p_adjust_method, alternative)
    plan = call.sample_control(x, g, control)
    r_compat = as_flag(r_compat, "r_compat")
    gaps, variances = rank_sum_gaps(plan)
    z, sizes = studentize(gaps, variances), plan.design.sizes
    rank_sum_excess = 2 * gaps + (sizes[1:] - sizes[0]) * (sizes[1:] + sizes[0] + 1) / 2
    as_in_r = np.where(rank_sum_excess > 0, np.abs(z), -np.abs(z))
    if (as_in_r * z < 0).any() and U_TEST_SIGN.follow_r(r_compat):
        z = as_in_r
    title = "Wilcoxon, Mann, Whittney U-test\n\tfor multiple comparisons with one control"
    return plan.report(title, z, sample_control_p(plan, z), "model dist alternative", dist="z")


def _scores(
    plan: Plan[Samples],
    scoring: Callable[[Floats, Ints], Groups],
    method_for_lists: str = "single-step",
) -> Groups:
    settings = plan.alternative, plan.method
    note_list_options(plan.design, as_r_assumes=settings == ("two.sided", method_for_lists))
    return scoring(plan.design.values, plan.design.groups.codes)
