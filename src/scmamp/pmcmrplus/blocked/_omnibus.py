"""Tests of all groups of a complete block design at once."""

import math
from typing import Any, Literal, Unpack

import numpy as np

from scmamp._core.arguments import as_flag, choose
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import Alternative, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import NO_VARIANCE, PAGE_CONTINUITY, PAGE_MISSING
from scmamp._kernels.blocked import chi_squared_test, f_test, rank_blocks
from scmamp.pmcmrplus._p_values import normal_p
from scmamp.pmcmrplus._plans import Call


def friedmanTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    dist: Literal["Chisquare", "FDist"] = "Chisquare",
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Friedman's rank sum test, corrected for ties.

    Parameters
    ----------
    y : table, vector or str
        A table whose rows are blocks (problems) and whose columns are groups (algorithms); or the
        values that `groups` and `blocks` label; or a formula, ``"y ~ g | b"``. A block with a
        missing value is dropped, with a warning. An absent or repeated cell is an error.
    groups, blocks : vector, optional
        One label for each value. Labels are sorted, unless they are categorical.
    dist : {"Chisquare", "FDist"}
        "FDist" gives the test of Iman and Davenport.
    data : table, optional
        The columns that the formula names.
    **options
        With a formula: ``subset``, True or False for each row of `data`, and ``na_action``, where
        "na.fail" makes a missing value an error. Arguments that scripts pass and R ignores, such as
        ``alpha``, give a warning.

    Returns
    -------
    HTestResult

    References
    ----------
    Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the
    analysis of variance. Journal of the American Statistical Association 32, 675-701.

    Iman, R. L. and Davenport, J. M. (1980). Approximations of the critical region of the Friedman
    statistic. Communications in Statistics A9, 571-595.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> friedmanTest(y)
    <BLANKLINE>
        Friedman rank sum test
    <BLANKLINE>
    data:  y
    Friedman chi-squared = 6.4, df = 2, p-value = 0.04076
    <BLANKLINE>
    """
    dist = choose(dist, ("Chisquare", "FDist"), "dist", partial=True)
    design = Call("friedmanTest", data, options).blocks(y, groups, blocks).complete()
    ranking = rank_blocks(design.values, "friedman")
    n, k = design.values.shape
    if dist == "FDist":
        name, parameter = "Conover's F", {"num df": k - 1, "denom df": (n - 1) * (k - 1)}
        test = f_test(ranking, tie_correction=True)
    else:
        name, parameter = "Friedman chi-squared", {"df": k - 1}
        test = chi_squared_test(ranking, tie_correction=True)
    if test[0] == math.inf or not ranking.within(tie_correction=True):
        NO_VARIANCE.note()
    order = ("statistic", "p_value", "parameter", "method", "data_name")
    return omnibus_result("Friedman rank sum test", design.data_name, name, test, parameter, order)


def pageTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Page's test of a trend over the groups, in their order, by the normal approximation.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the values rise from the first group to the last.
    r_compat : bool
        If True, repeat two faults of R, with a warning: the continuity correction favours a
        falling trend, and a missing value ranks as the largest.

    Returns
    -------
    HTestResult
        The statistic is z, and `estimate` holds Page's L.

    References
    ----------
    Page, E. B. (1963). Ordered hypotheses for multiple treatments: a significance test for linear
    ranks. Journal of the American Statistical Association 58, 216-230.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> round(pageTest(y, alternative="greater").p_value, 4)
    0.0089
    """
    call = Call("pageTest", data, options, alternative=alternative)
    r_compat, design = as_flag(r_compat, "r_compat"), call.blocks(y, groups, blocks)
    design.require_every_cell()
    design.groups.check_order("the direction of the trend")
    if np.isnan(design.values).any() and not PAGE_MISSING.follow_r(r_compat):
        design = design.complete()
    n, k = design.values.shape
    page = float(rank_blocks(design.values, "friedman").sums @ np.arange(1, k + 1))
    excess = page - n * k * (k + 1) ** 2 / 4
    correction = {"greater": 0.5, "less": -0.5}.get(call.alternative, min(max(excess, -0.5), 0.5))
    if correction != 0.5 and PAGE_CONTINUITY.follow_r(r_compat):
        correction = 0.5
    z = (excess - correction) / math.sqrt(n * k**2 * (k + 1) * (k**2 - 1) / 144)
    return HTestResult._of(
        statistic=z,
        p_value=normal_p(z, call.alternative),
        method="Page's ordered aligned rank sum test",
        estimate={"L": page},
        data_name=design.spaced_name,
        alternative=call.alternative,
        statistic_name="z",
    )
