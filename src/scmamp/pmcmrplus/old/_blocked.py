"""PMCMR's tests of blocked designs."""

from dataclasses import replace
from typing import Any, Literal, Unpack

import numpy as np

from scmamp._core.arguments import as_flag, choose
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.designs import Blocks
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmr import (
    CONOVER_NEGATIVE,
    CONOVER_SWAPPED,
    QUADE_DROPPED,
    QUADE_ROW_ORDER,
    RANKED_LAST,
)
from scmamp._kernels.adjust import PAdjustMethod
from scmamp._kernels.blocked import rank_blocks
from scmamp.pmcmrplus._contrasts import friedman_z
from scmamp.pmcmrplus._p_values import adjusted_p, range_test
from scmamp.pmcmrplus._plans import AdjustOptions, Call, Plan
from scmamp.pmcmrplus.blocked._statistics import (
    balanced,
    conover_t,
    durbin_chi_squared,
    durbin_t,
    quade_t,
)
from scmamp.pmcmrplus.old._result import OldPMCMR, report


def posthoc_friedman_nemenyi_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> OldPMCMR:
    """PMCMR's form of `frdAllPairsNemenyiTest`.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    r_compat : bool
        If True, a missing value ranks as the largest of its block as in PMCMR, with a warning.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute studentized range q.

    References
    ----------
    Nemenyi, P. (1963). Distribution-free Multiple Comparisons. PhD thesis, Princeton University.

    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research 7, 1-30.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(posthoc_friedman_nemenyi_test(y).p_value.loc["C", "A"], 4))
    0.0307
    """
    call = Call("posthoc_friedman_nemenyi_test", data, options)
    plan = _complete_pairs(call, y, groups, blocks, r_compat)
    q, p = range_test(np.abs(friedman_z(plan)), plan.k)
    title = (
        "Nemenyi multiple comparison test\t\n"
        "             with q approximation for unreplicated blocked data"
    )
    return report(plan, title, q, p, "q", data_name=plan.design.spaced_name)


def posthoc_friedman_conover_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `frdAllPairsConoverTest`, whose p-values are mostly far too small.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    r_compat : bool
        If True, repeat two faults of PMCMR, with a warning: the standard error swaps the numbers of
        blocks and groups, and a missing value ranks as the largest of its block.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute t.

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(posthoc_friedman_conover_test(y, r_compat=False).p_value.loc["C", "A"], 4))
    0.0164
    """
    call = Call("posthoc_friedman_conover_test", data, options, method=p_adjust_method)
    plan = _complete_pairs(call, y, groups, blocks, r_compat)
    ranking = rank_blocks(plan.design.values, "friedman")
    n, k = plan.design.values.shape
    swapped = k * ranking.within(tie_correction=True) - ranking.between * (k - 1) / (n - 1)
    if swapped <= 0 and n != k:
        CONOVER_NEGATIVE.note()
    if swapped > 0 and n != k and CONOVER_SWAPPED.follow_r(r_compat):
        df: float = (n - 1) * (k - 1)
        t = studentize(plan.family.differences(ranking.sums), 2 * swapped / df)
    else:
        t, df = conover_t(ranking, plan.family)
    title = f"Conover's test for a two-way\t\n{' ' * 20}balanced complete block design"
    p = adjusted_p(t, plan.method, df)
    return report(plan, title, np.abs(t), p, "t", data_name=plan.design.spaced_name)


def posthoc_quade_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    dist: Literal["TDist", "Normal"] = "TDist",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `quadeAllPairsTest`.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    dist : {"TDist", "Normal"}
        Estimate the variance from the ranks, or take its value under the null hypothesis.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    r_compat : bool
        If True, repeat two faults of PMCMR, with a warning: the standard error of "Normal" is far
        too
        small, and a block that is dropped for a missing value still counts.

    Returns
    -------
    OldPMCMR
        The statistic is the absolute t or z.

    References
    ----------
    Quade, D. (1979). Using weighted rankings in the analysis of complete blocks with additive block
    effects. Journal of the American Statistical Association 74, 680-683.

    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(posthoc_quade_test(y).p_value.loc["C", "A"], 4))
    0.0255
    """
    dist = choose(dist, ("TDist", "Normal"), "dist", partial=True)
    call = Call("posthoc_quade_test", data, options, method=p_adjust_method)
    r_compat, given = as_flag(r_compat, "r_compat"), call.blocks(y, groups, blocks)
    if given.shuffled:
        QUADE_ROW_ORDER.note()
    plan = call.all_pairs(given.complete(r_drops_too=True))
    ranking = plan.design.quade_ranking()
    dropped = len(given.values) - len(plan.design.values)
    if dropped and QUADE_DROPPED.follow_r(r_compat):
        # R's numbers are those of a table in which the dropped blocks have no weight.
        ranks = np.pad(ranking.ranks, ((0, dropped), (0, 0)), mode="edge")
        ranking = replace(ranking, ranks=ranks, weights=np.pad(ranking.weights, (0, dropped)))
    t, df = quade_t(ranking, plan.family, dist, r_compat)
    if dist == "TDist":
        title, letter = "posthoc-Quade test with TDist approximation", "t"
    else:
        title, letter = "posthoc-Quade test\twith standard-normal approximation", "z"
    p, leading = (
        adjusted_p(t, plan.method, df),
        "statistic p_value method p_adjust_method data_name",
    )
    return report(plan, title, t, p, letter, leading=leading, data_name=plan.design.spaced_name)


def durbin_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """PMCMR's form of `durbinTest`.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `durbinTest`.

    Returns
    -------
    HTestResult

    References
    ----------
    Durbin, J. (1951). Incomplete blocks in ranking experiments. British Journal of Statistical
    Psychology 4, 85-90.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> round(durbin_test(y).p_value, 4)
    0.0408
    """
    design = balanced(Call("durbin_test", data, options).blocks(y, groups, blocks))
    test, parameter = durbin_chi_squared(design), {"df": len(design.levels) - 1.0}
    return omnibus_result(
        "Durbin rank sum test", design.data_name, "Durbin chi-squared", test, parameter
    )


def posthoc_durbin_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> OldPMCMR:
    """PMCMR's form of `durbinAllPairsTest`.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `durbinTest`.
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
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(posthoc_durbin_test(y).p_value.loc["C", "A"], 4))
    0.0164
    """
    call = Call("posthoc_durbin_test", data, options, method=p_adjust_method)
    plan = call.all_pairs(balanced(call.blocks(y, groups, blocks)))
    t, df = durbin_t(plan)
    title = f"Durbin's test for a two-way\t\n{' ' * 17}balanced incomplete block design"
    return report(plan, title, t, adjusted_p(t, plan.method, df), "t")


def _complete_pairs(call: Call, y: Any, groups: Any, blocks: Any, r_compat: bool) -> Plan[Blocks]:
    r_compat, design = as_flag(r_compat, "r_compat"), call.blocks(y, groups, blocks)
    design.require_every_cell()
    incomplete = np.isnan(design.values).any(axis=1)
    if incomplete.any() and not RANKED_LAST.follow_r(r_compat, design.blocks[incomplete]):
        design = design.complete(r_drops_too=True)
    return call.all_pairs(design)
