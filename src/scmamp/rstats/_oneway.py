"""R's ``oneway.test``."""

from typing import Any, Unpack

from scmamp._core.arguments import as_flag, ignore
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import Floats, Ints, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import note_scale
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._differences.rstats import ONEWAY_SINGLE, WELCH_CONSTANT
from scmamp._kernels.independent import describe, means_and_norms
from scmamp._kernels.parametric import unit_scaled
from scmamp._kernels.variances import welch_anova
from scmamp.rstats._samples import read_crossed, require_spread


def oneway_test(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    var_equal: bool = False,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Welch's or the classical F test of equal means: R's ``oneway.test``.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskal_test`. With a formula such as ``"y ~ a * b"``, the groups are
        the combinations of the factors.
    var_equal : bool
        Assume that all groups have one variance.

    Returns
    -------
    HTestResult

    References
    ----------
    Welch, B. L. (1951). On the comparison of several mean values: an alternative approach.
    Biometrika 38, 330-336.

    Examples
    --------
    >>> round(oneway_test([[1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 15]]).p_value, 4)
    0.0744
    """
    var_equal, rest = as_flag(var_equal, "var_equal"), dict(options)
    samples = read_crossed(x, g, data, rest, "*", ":", "+").observed().finite()
    ignore("oneway_test", rest, ())
    codes, sizes = samples.groups.codes, samples.sizes
    means, norms = means_and_norms(samples.values, codes)
    note_scale(norms, welch=False)
    if var_equal:
        if (sizes < 2).any():
            ONEWAY_SINGLE.note()
        if not norms.any():
            NO_VARIANCE.note()
        statistic, df, p = pooled_f_test(samples.values, codes)
    else:
        require_spread(samples, "Welch's test")
        if not norms.all():
            WELCH_CONSTANT.note()
        statistic, df, p = welch_anova(means, norms, sizes)
    return omnibus_result(
        "One-way analysis of means" + ("" if var_equal else " (not assuming equal variances)"),
        " and ".join(samples.names),
        "F",
        (statistic, p),
        {"num df": len(sizes) - 1, "denom df": df},
    )


def pooled_f_test(values: Floats, codes: Ints) -> tuple[float, float, float]:
    """The classical F, its denominator's degrees of freedom, and its p-value."""
    groups = describe(unit_scaled(values - values[0]), codes)
    if not groups.df:
        raise ValueError("Groups of one value each give no estimate of the variance.")
    statistic, p = groups.pooled().f_test()
    return statistic, groups.df, p
