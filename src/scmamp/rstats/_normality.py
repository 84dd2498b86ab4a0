"""R's ``shapiro.test``."""

from scmamp._core.reports import HTestResult
from scmamp._core.types import TableLike, VectorLike
from scmamp._core.vectors import as_sample
from scmamp._kernels.shapiro import shapiro_wilk
from scmamp.rstats._samples import cells_of

_MOST_VALUES = 5000


def shapiro_test(x: VectorLike | TableLike) -> HTestResult:
    """The Shapiro-Wilk test of normality: R's ``shapiro.test``.

    Parameters
    ----------
    x : vector
        From 3 to 5000 values. Missing ones are dropped, with a warning. As in R, the cells of a
        matrix count as one sample.

    Returns
    -------
    HTestResult
        A small p-value is evidence that the values are not from a normal distribution.

    References
    ----------
    Shapiro, S. S. and Wilk, M. B. (1965). An analysis of variance test for normality (complete
    samples). Biometrika 52, 591-611.

    Royston, P. (1995). Remark AS R94: a remark on algorithm AS 181, the W test for normality.
    Applied Statistics 44, 547-551.

    Examples
    --------
    >>> round(shapiro_test([1.1, 2.3, 4.5, 7.2, 3.3, 9.9, 5.5, 0.4]).p_value, 4)
    0.8307
    """
    values = as_sample(cells_of(x, "x"), "x", min_size=3)
    if len(values) > _MOST_VALUES:
        raise ValueError(
            f"The Shapiro-Wilk test takes up to {_MOST_VALUES} values, but x has {len(values)}. "
            "At that size, look at qqplotGaussian."
        )
    if not (values != values[0]).any():
        raise ValueError(f"All values of x are {values[0]:g}, so there is no shape to test.")
    statistic, p = shapiro_wilk(values)
    return HTestResult._of(
        statistic=statistic,
        p_value=p,
        method="Shapiro-Wilk normality test",
        data_name="x",
        statistic_name="W",
    )
