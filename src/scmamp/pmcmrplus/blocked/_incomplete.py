"""Tests for block designs in which not every group is in every block."""

from typing import Any, Unpack

import numpy as np
from scipy import special

from scmamp._alerts import listing, warn
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import EMPTY_BLOCK, SKILLINGS_MACK_DF
from scmamp._kernels import incomplete
from scmamp._kernels.adjust import PAdjustMethod
from scmamp.pmcmrplus._p_values import adjusted_p
from scmamp.pmcmrplus._plans import AdjustOptions, Call
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus.blocked._statistics import balanced, durbin_chi_squared, durbin_t

_DESIGN = " balanced incomplete block design"


def durbinTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Durbin's rank sum test for a balanced incomplete block design.

    All blocks must hold equally many groups, and all groups be in equally many blocks.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`, except that cells can be missing or absent.

    Returns
    -------
    HTestResult

    References
    ----------
    Durbin, J. (1951). Incomplete blocks in ranking experiments. British Journal of Statistical
    Psychology 4, 85-90.

    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> y = [[1, 2, None], [1, None, 2], [None, 1, 2], [2, 1, None], [1, None, 2], [None, 1, 2]]
    >>> round(durbinTest(y).p_value, 4)
    0.1353
    """
    design = balanced(Call("durbinTest", data, options).blocks(y, groups, blocks))
    test, df = durbin_chi_squared(design), len(design.levels) - 1
    title = ("Durbin's rank sum test for a two-way", _DESIGN)
    return omnibus_result(title, design.data_name, "Durbin chi-squared", test, {"df": df})


def durbinAllPairsTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The t test of all pairs of rank sums that follows `durbinTest` (Conover 1999).

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `durbinTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the absolute t.

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> y = [[1, 2, None], [1, None, 2], [None, 1, 2], [2, 1, None], [1, None, 2], [None, 1, 2]]
    >>> print(round(durbinAllPairsTest(y).p_value.loc["V3", "V1"], 4))
    0.3036
    """
    call = Call("durbinAllPairsTest", data, options, method=p_adjust_method)
    plan = call.all_pairs(balanced(call.blocks(y, groups, blocks)))
    t, df = durbin_t(plan)
    p = adjusted_p(t, plan.method, df)
    title = ("Durbin's all-pairs test for a two-way", _DESIGN)
    return plan.report(title, t, p, "model dist parameter", dist="t", parameter={"df": df})


def skillingsMackTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """The Skillings-Mack test: Friedman's test for any pattern of missing values.

    It does not correct for ties.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`, except that cells can be missing or absent.

    Returns
    -------
    HTestResult

    References
    ----------
    Skillings, J. H. and Mack, G. A. (1981). On the use of a Friedman-type statistic in balanced and
    unbalanced block designs. Technometrics 23, 171-177.

    Examples
    --------
    >>> y = {"A": [1, None, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, None]}
    >>> round(skillingsMackTest(y).p_value, 4)
    0.1527
    """
    design = Call("skillingsMackTest", data, options).blocks(y, groups, blocks)
    empty = np.isnan(design.values).all(axis=1)
    if empty.any():
        EMPTY_BLOCK.note()
        warn(f"Dropped the blocks without any value: {listing(design.blocks[empty])}.")
    statistic, df = incomplete.skillings_mack(design.values[~empty])
    if df == 0:
        raise ValueError("No block has values of two groups, so nothing can be compared.")
    if df < len(design.levels) - 1:
        SKILLINGS_MACK_DF.note()
        warn(
            f"The groups fall into {len(design.levels) - df} sets that share no block. "
            "Groups are compared only within their set."
        )
    test, name = (statistic, float(special.chdtrc(df, statistic))), "Skillings-Mack chi-squared"
    order = ("p_value", "statistic", "parameter", "method", "data_name")
    return omnibus_result("Skillings-Mack test", design.spaced_name, name, test, {"df": df}, order)
