"""Anderson-Darling tests, which see any difference between distributions."""

import math
from typing import Any, Unpack

import numpy as np

from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import Column, Floats, Ints, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import AD_TABLE, NO_VARIANCE
from scmamp._kernels import anderson_darling
from scmamp._kernels.adjust import PAdjustMethod, p_adjust
from scmamp.pmcmrplus._contrasts import tallied
from scmamp.pmcmrplus._plans import AdjustOptions, Call, Plan, note_list_options
from scmamp.pmcmrplus._result import PMCMR


def adKSampleTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """The k-sample Anderson-Darling test that all samples have one distribution.

    The p-value comes from the statistic's limiting distribution. R interpolates in a simulated
    table of it, which is off by up to 2% above 0.003, and by powers of ten far below.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    HTestResult
        The statistic is the standardised one for mean ranks. As in R, it has 5 digits.

    References
    ----------
    Scholz, F. W. and Stephens, M. A. (1987). K-sample Anderson-Darling tests. Journal of the
    American Statistical Association 82, 918-924.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(adKSampleTest(x).p_value, 4)
    0.0718
    """
    samples = Call("adKSampleTest", data, options).samples(x, g)
    df = len(samples.levels) - 1
    t = _standardised(samples.values, samples.groups.codes)
    p = float(anderson_darling.p_value(np.array([t]), df)[0])
    test = (0.0, 1.0) if math.isnan(t) else (_rounded(t), p)
    order = ("method", "data_name", "p_value", "statistic", "parameter")
    return omnibus_result(
        "Anderson-Darling k-Sample Test", samples.data_name, "TkN", test, {"m": df}, order
    )


def adAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """`adKSampleTest` on every pair of samples.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the standardised one of two samples.

    References
    ----------
    Scholz, F. W. and Stephens, M. A. (1987). K-sample Anderson-Darling tests. Journal of the
    American Statistical Association 82, 918-924.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(adAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.0975
    """
    plan = Call("adAllPairsTest", data, options, method=p_adjust_method).sample_pairs(x, g)
    return _pairwise("Anderson-Darling All-Pairs Test", plan)


def adManyOneTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """`adKSampleTest` on each sample and the control.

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
    PMCMR
        The statistic is the standardised one of two samples.

    References
    ----------
    Scholz, F. W. and Stephens, M. A. (1987). K-sample Anderson-Darling tests. Journal of the
    American Statistical Association 82, 918-924.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(adManyOneTest(x).p_value.loc["C", "A"], 4))
    0.065
    """
    call = Call("adManyOneTest", data, options, method=p_adjust_method)
    return _pairwise("Anderson-Darling Two-Sample Test", call.sample_control(x, g, control))


def _pairwise(title: str, plan: Plan[Samples]) -> PMCMR:
    note_list_options(plan.design, as_r_assumes=plan.method == "holm")
    t = np.array(
        [
            _standardised(np.append(row, column), np.repeat([0, 1], [len(row), len(column)]))
            for row, column in plan.family.samples(plan.design.split())
        ]
    )
    p = p_adjust(anderson_darling.p_value(t, 1), plan.method)
    shown = np.array([_rounded(one) for one in t])
    order, leading = "dist statistic alternative model", "method data_name p_value p_adjust_method"
    return plan.report(title, shown, p, order, leading=leading, dist="T2N")


def _standardised(values: Floats, codes: Ints) -> float:
    """NaN if all values are equal."""
    table = tallied(values, codes)
    if len(values) < max(4, table.shape[1] + 1):
        raise ValueError(
            "The Anderson-Darling test needs at least 4 values, and more values than samples, in "
            f"the samples that it compares. It has {len(values)} in {table.shape[1]} samples."
        )
    if len(table) == 1:
        NO_VARIANCE.note()
    else:
        AD_TABLE.note()
    return anderson_darling.standardised(table)


def _rounded(t: float) -> float:
    return float(f"{t:.5g}")
