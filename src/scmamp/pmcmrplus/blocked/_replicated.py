"""Rank tests of blocks that can hold several values of each group."""

from typing import Any, Literal, Unpack

import numpy as np
from scipy import special

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import CHEN_JAN_TIES
from scmamp._kernels import pair_counts
from scmamp._kernels.adjust import P_ADJUST_METHODS
from scmamp.pmcmrplus._contrasts import tallied
from scmamp.pmcmrplus._p_values import report_doses
from scmamp.pmcmrplus._plans import ONE_SIDED, AdjustOptions, Call, OneSided, SingleStepMethod
from scmamp.pmcmrplus._result import PMCMR


def goreTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Gore's test of all groups, from their Mann-Whitney counts within each block.

    The p-value is asymptotic in the size of the cells, and too small if they are small.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`, except that vectors can hold several values of a group in
        a block, such as repeated runs.

    Returns
    -------
    HTestResult

    References
    ----------
    Gore, A. P. (1975). Some nonparametric tests and selection procedures for main effects in two-
    way layouts. Annals of the Institute of Statistical Mathematics 27, 487-500.

    Examples
    --------
    >>> y = [1, 2, 3, 5, 4, 7, 6, 9, 2, 3, 8, 9]
    >>> round(goreTest(y, ["A", "A", "B", "B"] * 3, [1] * 4 + [2] * 4 + [3] * 4).p_value, 4)
    0.0124
    """
    design = Call("goreTest", data, options).cells(y, groups, blocks)
    tables, df = [tallied(*block) for block in design.by_block()], len(design.levels) - 1
    if len(design.values) == len(tables) * len(design.levels):
        warn(
            "Gore's p-value needs several values in each cell, and is too small with only one. "
            "Use friedmanTest."
        )
    statistic = pair_counts.gore(tables)
    return omnibus_result(
        "Gore test with multiple observations per cell",
        "y , groups and blocks" if design.form == "vectors" else design.data_name,
        "Gore chi-squared",
        (statistic, float(special.chdtrc(df, statistic))),
        {"df": df},
        ("p_value", "statistic", "parameter", "method", "data_name"),
    )


def chenJanTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: OneSided = "greater",
    p_adjust_method: Literal["SD1"] | SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Chen and Jan's test: `chenTest` with the counts of each block summed.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`, except that vectors can hold several values of a group in
        a block, such as repeated runs.
    alternative : {"greater", "less"}
        "greater" means that the values rise with the dose.
    p_adjust_method : str
        "single-step" for Sidak's adjustment, "SD1" as in `chenTest`, or a method of
        `scmamp.rstats.p_adjust`.
    r_compat : bool
        If True, the variance ignores ties, as in R.

    Returns
    -------
    PMCMR
        The statistic is z. As in R, the matrices call the groups crt, mu1, mu2 and so on;
        `p_matrix` has their names.

    References
    ----------
    Chen, Y.-I. and Jan, S.-L. (2002). Nonparametric identification of the minimum effective dose
    for randomized block designs. Communications in Statistics, Simulation and Computation 31,
    301-312.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(chenJanTest(y).p_matrix.loc["A", "C"], 4))
    0.0283
    """
    call = Call(
        "chenJanTest",
        data,
        options,
        alternative=alternative,
        alternatives=ONE_SIDED,
        method=p_adjust_method,
        methods=("single-step", "SD1", *P_ADJUST_METHODS),
    )
    r_compat, plan = as_flag(r_compat, "r_compat"), call.doses(call.cells(y, groups, blocks))
    tables = [tallied(*block) for block in plan.design.by_block()]
    tied = sum(map(len, tables)) < len(plan.design.values)
    corrected = tied and not CHEN_JAN_TIES.follow_r(r_compat)
    parts = [pair_counts.against_earlier_groups(t, tie_correction=corrected) for t in tables]
    gaps, variances = np.sum(parts, axis=0)
    return report_doses("Chen-Jan", plan, studentize(gaps, variances))
