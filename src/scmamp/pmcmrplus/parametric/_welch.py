"""Welch's t statistics of means with unequal variances, under several adjustments."""

from typing import Any, Unpack

import numpy as np

from scmamp._core.arguments import as_flag
from scmamp._core.types import Alternative, Column, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import CONSTANT_PAIR, T3_DF, TAIL_NEAR_ONE, TAMHANE_DUNNETT_DF
from scmamp._kernels import many_to_one
from scmamp._kernels.adjust import PAdjustMethod, p_adjust
from scmamp._kernels.parametric import t_p_value
from scmamp.pmcmrplus._plans import AdjustOptions, Call, Plan, note_list_options
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus.parametric._statistics import FIELDS, unpooled


def dunnettT3Test(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Dunnett's T3: Welch's t of all pairs, referred to the studentized maximum modulus.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    r_compat : bool
        If True, the degrees of freedom are rounded to whole numbers, as in R.

    Returns
    -------
    PMCMR
        The statistic is t, row minus column.

    References
    ----------
    Dunnett, C. W. (1980). Pairwise multiple comparisons in the unequal variance case. Journal of
    the American Statistical Association 75, 796-800.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(dunnettT3Test(x).p_value.loc["C", "A"], 4))
    0.1009
    """
    r_compat = as_flag(r_compat, "r_compat")
    plan = Call("dunnettT3Test", data, options).sample_pairs(x, g)
    t, df = unpooled(plan)
    if T3_DF.follow_r(r_compat):
        df = np.rint(df)
    p = many_to_one.uncorrelated_tail(t, len(t), df, two_sided=True)
    title = "Dunnett's T3 test for multiple comparisons\n\t\twith unequal variances"
    return plan.report(title, t, p, FIELDS, p_adjust_method="single-step", dist="t")


def tamhaneDunnettTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """The Tamhane-Dunnett test: `dunnettT3Test` of each mean against the control's.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    r_compat : bool
        If True, the degrees of freedom are those of a pooled variance as in R, with a warning.
        Otherwise they are Welch's.

    Returns
    -------
    PMCMR
        The statistic is t, group minus control, and `df` holds its degrees of freedom.

    References
    ----------
    Tamhane, A. C. (1979). A comparison of procedures for multiple comparisons of means with unequal
    variances. Journal of the American Statistical Association 74, 471-480.

    Dunnett, C. W. (1980). Pairwise multiple comparisons in the unequal variance case. Journal of
    the American Statistical Association 75, 796-800.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(tamhaneDunnettTest(x, r_compat=False).p_value.loc["C", "A"], 4))
    0.0711
    """
    call = Call("tamhaneDunnettTest", data, options, alternative=alternative)
    r_compat, plan = as_flag(r_compat, "r_compat"), call.sample_control(x, g, control)
    two_sided = plan.alternative == "two.sided"
    note_list_options(plan.design, as_r_assumes=two_sided)
    t, df = unpooled(plan)
    if TAMHANE_DUNNETT_DF.follow_r(r_compat):
        df = plan.family.sums(plan.design.sizes - 1)
    oriented = -t if plan.alternative == "less" else t
    p = many_to_one.uncorrelated_tail(oriented, len(t), df, two_sided=two_sided)
    if (p > 0.999).any():
        TAIL_NEAR_ONE.note()
    return plan.report(
        f"Tamhane-Dunnett's-test for multiple\t\n{' ' * 25}comparisons with one control",
        t,
        p,
        "alternative df model dist",
        p_adjust_method="single-step",
        df=tuple(df.tolist()),
        dist="t",
    )


def uryWigginsHochbergTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Welch's t tests of all pairs, adjusted.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`. "bonferroni" gives the test of Ury and Wiggins.

    Returns
    -------
    PMCMR
        The statistic is t, row minus column.

    References
    ----------
    Ury, H. K. and Wiggins, A. D. (1971). Large sample and other multiple comparisons among means.
    British Journal of Mathematical and Statistical Psychology 24, 174-194.

    Welch, B. L. (1947). The generalization of Student's problem when several different population
    variances are involved. Biometrika 34, 28-35.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(uryWigginsHochbergTest(x).p_value.loc["C", "A"], 4))
    0.1164
    """
    plan = Call("uryWigginsHochbergTest", data, options, method=p_adjust_method).sample_pairs(x, g)
    authors = {"bonferroni": "Ury and Wiggins ", "hochberg": "Hochberg's H "}.get(plan.method, "")
    return _adjusted(f"{authors}test for unequal variances", plan)


def welchManyOneTTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Welch's t tests of each mean against the control's, adjusted.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    References
    ----------
    Welch, B. L. (1947). The generalization of Student's problem when several different population
    variances are involved. Biometrika 34, 28-35.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(welchManyOneTTest(x).p_value.loc["C", "A"], 4))
    0.0776
    """
    call = Call("welchManyOneTTest", data, options, alternative=alternative, method=p_adjust_method)
    return _adjusted("Welch's t-test", call.sample_control(x, g, control))


def _adjusted(title: str, plan: Plan[Samples]) -> PMCMR:
    settings = plan.alternative, plan.method
    note_list_options(plan.design, as_r_assumes=settings == ("two.sided", "holm"))
    t, df = unpooled(plan)
    if np.isinf(t).any():
        CONSTANT_PAIR.note()
    p = p_adjust(t_p_value(t, df, plan.alternative), plan.method)
    return plan.report(title, t, p, FIELDS, dist="t")
