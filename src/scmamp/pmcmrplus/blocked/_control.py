"""Comparisons with a control in a complete block design."""

from typing import Any, Unpack

import numpy as np

from scmamp._core.types import Alternative, Column, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._kernels.adjust import PAdjustMethod
from scmamp.pmcmrplus._contrasts import exact_friedman, friedman_z
from scmamp.pmcmrplus._p_values import adjusted_p, control_p
from scmamp.pmcmrplus._plans import AdjustOptions, Call
from scmamp.pmcmrplus._result import PMCMR

_FIELDS = "alternative dist model"


def frdManyOneDemsarTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Demsar's (2006) z test of each mean Friedman rank against the control's.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research 7, 1-30.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> frdManyOneDemsarTest(y, control="C").p_value.round(4)
            C
    A  0.0228
    B  0.2059
    """
    call = Call(
        "frdManyOneDemsarTest", data, options, alternative=alternative, method=p_adjust_method
    )
    plan = call.block_control(y, groups, blocks, control)
    z = friedman_z(plan)
    p = adjusted_p(z, plan.method, alternative=plan.alternative)
    title = ("Demsar's many-to-one test for a two-way", " balanced complete block design")
    return plan.report(title, z, p, _FIELDS, dist="z", model=None)


def frdManyOneExactTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The exact two-sided test of each Friedman rank sum against the control's.

    The null distribution is that of `frdAllPairsExactTest`.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is the difference of rank sums, group minus control.

    References
    ----------
    Eisinga, R., Heskes, T., Pelzer, B. and Te Grotenhuis, M. (2017). Exact p-values for pairwise
    comparison of Friedman rank sums, with application to comparing classifiers. BMC Bioinformatics
    18, 68.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdManyOneExactTest(y).p_value.loc["C", "A"], 4))
    0.0262
    """
    call = Call("frdManyOneExactTest", data, options, method=p_adjust_method)
    plan = call.block_control(y, groups, blocks, control)
    title = (
        "Eisinga-Heskes-Pelzer and Grotenhuis",
        " many-to-one test for a two-way",
        " balanced complete block design",
    )
    return plan.report(title, *exact_friedman(plan), _FIELDS, dist="D", model=None)


def frdManyOneNemenyiTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Nemenyi's single-step test of each mean Friedman rank against the control's.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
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
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdManyOneNemenyiTest(y).p_value.loc["C", "A"], 4))
    0.0216
    """
    call = Call("frdManyOneNemenyiTest", data, options, alternative=alternative)
    plan = call.block_control(y, groups, blocks, control)
    z = friedman_z(plan)
    p = control_p(z, np.ones(plan.k), "single-step", plan.alternative)
    title = (
        "Nemenyi-Wilcoxon-Wilcox-Miller many-to-one test",
        " for a two-way balanced complete block design",
    )
    return plan.report(title, z, p, _FIELDS, p_adjust_method="single-step", dist="z", model=None)
