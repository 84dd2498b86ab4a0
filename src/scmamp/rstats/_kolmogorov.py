"""R's ``ks.test``."""

import math
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from scmamp._alerts import warn
from scmamp._core.arguments import as_count, as_flag, as_seed, choose, ignore
from scmamp._core.reports import HTestResult
from scmamp._core.results import extra, result
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._kernels.kolmogorov import TwoSamples, limit_p, one_sample_p
from scmamp._rlang.random import RStream
from scmamp.rstats._distributions import probabilities
from scmamp.rstats._samples import OneOrTwo, read_one_or_two

#: By default a test is exact below so many values, and below this product of two samples' sizes.
_EXACT_BELOW, _EXACT_PRODUCT_BELOW = 100, 10_000
#: The exact distributions take seconds from here on.
_MOST_EXACT = 10_000
#: Uniform numbers that a simulation holds at a time.
_CHUNK = 2**22


class DistributionOptions(FormulaOptions, total=False):
    """R's names for the parameters of its distributions."""

    mean: float
    sd: float
    min: float
    max: float
    rate: float
    shape: float
    scale: float
    shape1: float
    shape2: float
    df: float
    df1: float
    df2: float
    meanlog: float
    sdlog: float
    location: float


@result
class KSTestResult(HTestResult):
    """The result of `ks_test`. The fields of other tests' results are None.

    Attributes
    ----------
    statistic, p_value : float
        The largest gap between the distribution functions, and its p-value.
    alternative, method, data_name, statistic_name : str
        The alternative in words, the kind of p-value, and the names of the data and the statistic.
    exact : bool
        Whether the test was meant to be exact. A simulation takes precedence over that.
    response : str
        With a formula of two groups, the name of its response.
    groups : list of str
        With such a formula, the groups that stand for x and for y.
    seed : int
        The seed of a simulation. R lacks it.
    parameter, conf_int, estimate, null_value, stderr, conf_level : None
    """

    _r_class = ("ks.test", "htest")
    exact: bool
    response: str | None
    groups: list[str] | None
    seed: int | None = extra()


def ks_test(
    x: Any = None,
    y: VectorLike | str | Callable[..., Any] | None = None,
    *parameters: float,
    alternative: Alternative = "two.sided",
    exact: bool | None = None,
    simulate_p_value: bool = False,
    B: int = 2000,
    data: TableLike | None = None,
    seed: int | None = None,
    **options: Unpack[DistributionOptions],
) -> KSTestResult:
    """The Kolmogorov-Smirnov test of one sample or two: R's ``ks.test``.

    Parameters
    ----------
    x : vector or str
        A sample; or a formula: ``"y ~ g"`` for two groups, or ``"y ~ 1"``. Missing values are
        dropped, with a warning.
    y : vector, str or callable
        A second sample; a continuous distribution function; or R's name for one: "pnorm", "punif",
        "pexp", "pgamma", "pbeta", "pt", "pchisq", "pf", "plnorm", "pweibull", "plogis" or
        "pcauchy".
    *parameters : float
        The distribution's parameters, in R's order. They must not be estimated from `x`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the distribution function of x lies above, so that x is the smaller.
    exact : bool, optional
        By default the p-value is exact for one sample of fewer than 100 values without ties, and
        for two samples whose sizes have a product below 10,000, with or without ties.
    simulate_p_value : bool
        Find the p-value of two samples from `B` random splits of their values.
    B : int
    data : table, optional
        The columns that the formula names.
    seed : int, optional
        The simulation is R's after ``set.seed(seed)``. By default a fresh one, which is recorded.
    **options
        The distribution's parameters by R's names, and ``subset`` for a formula.

    Returns
    -------
    KSTestResult

    References
    ----------
    Marsaglia, G., Tsang, W. W. and Wang, J. (2003). Evaluating Kolmogorov's distribution. Journal
    of Statistical Software 8(18).

    Schröer, G. and Trenkler, D. (1995). Exact and randomization distributions of Kolmogorov-Smirnov
    tests: two or three samples. Computational Statistics and Data Analysis 20, 185-202.

    Examples
    --------
    >>> x = [1.1, 2.3, 4.5, 7.2, 3.3, 9.9, 5.5, 0.4]
    >>> round(ks_test(x, "pnorm", mean=3, sd=2).p_value, 4)
    0.5045
    >>> round(ks_test(x, [0.2, 2.9, 1.4, 3, -1, 5.1, 2.2, 8]).p_value, 4)
    0.6601
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative", partial=True)
    exact = None if exact is None else as_flag(exact, "exact")
    simulate, splits = as_flag(simulate_p_value, "simulate_p_value"), as_count(B, "B")
    rest = dict(options)
    samples, distribution = read_ks_samples(x, y, data, rest)
    first, second = samples.observed()
    further: dict[str, Any] = {}
    if second is None:
        if simulate:
            warn("simulate_p_value= has no effect on a test of one sample, here or in R.")
        expected = _expected(np.sort(first), distribution, parameters, rest)
        tied = len(np.unique(first)) < len(first)
        statistic, p, exact = _one_sample(expected, tied, alternative, exact)
    else:
        if parameters:
            raise TypeError("A test of two samples takes its options by name.")
        ignore("ks_test", rest, ("alpha", "conf_level", "paired"))
        joint = TwoSamples.of(first, second, alternative)
        statistic = joint.statistic
        exact = joint.m * joint.n < _EXACT_PRODUCT_BELOW if exact is None else exact
        if samples.levels:
            further = {"response": samples.response, "groups": list(map(str, samples.levels))}
        if simulate:
            further["seed"] = as_seed(seed)
        p = _simulated_p(joint, splits, further["seed"]) if simulate else _smirnov_p(joint, exact)
    kind = "Monte-Carlo" if "seed" in further else "Exact" if exact else "Asymptotic"
    side = {"greater": "above", "less": "below"}.get(alternative)
    other = "the null hypothesis" if second is None else "that of y"
    return KSTestResult._of(
        statistic=statistic,
        p_value=p,
        alternative=f"the CDF of x lies {side} {other}" if side else "two-sided",
        method=f"{kind} {'one' if second is None else 'two'}-sample Kolmogorov-Smirnov test",
        data_name=samples.data_name,
        exact=exact,
        **further,
        statistic_name={"greater": "D^+", "less": "D^-"}.get(alternative, "D"),
    )


def read_ks_samples(
    x: Any, y: Any, data: TableLike | None, options: dict[str, Any]
) -> tuple[OneOrTwo, Any]:
    """The samples, and the distribution if there is only one. Takes its keys from `options`."""
    distribution = y if isinstance(y, str) or callable(y) else None
    second = y if distribution is None else None
    samples = read_one_or_two(x, second, False, data, options, infinite=True)
    if samples.paired or (samples.y is None) == (distribution is None):
        raise TypeError(
            'Pass two independent samples, or one sample with a distribution such as y="pnorm".'
        )
    return samples, distribution


def _expected(
    ordered: Floats, distribution: Any, by_position: tuple[float, ...], by_name: dict[str, Any]
) -> Floats:
    """The distribution function at each of the sorted values."""
    if any(_is_estimate(value, ordered) for value in (*by_position, *by_name.values())):
        warn(
            "A parameter of the distribution is the sample's own mean or standard deviation. "
            "The p-value is then far too large, here and in R. For normality, use shapiro_test."
        )
    if isinstance(distribution, str):
        return probabilities(distribution, ordered, by_position, by_name)
    expected = np.asarray(distribution(ordered, *by_position, **by_name), dtype=float)
    if expected.shape != ordered.shape or not (np.diff([0, *expected, 1]) > -1e-12).all():
        raise ValueError(
            "y must be a distribution function: for an array of ascending values, it must return "
            "as many probabilities, which never fall."
        )
    return expected


def _is_estimate(parameter: object, sample: Floats) -> bool:
    """Whether it is the sample's mean or deviation. A round number can be that by chance."""
    if not isinstance(parameter, float) or (2 * parameter).is_integer():
        return False
    if len(sample) < 3 or not np.isfinite(sample).all():
        return False
    estimates = sample.mean(), sample.std(ddof=1), sample.std()
    return any(math.isclose(parameter, estimate, rel_tol=1e-12) for estimate in estimates)


def _one_sample(
    expected: Floats, tied: bool, alternative: str, exact: bool | None
) -> tuple[float, float, bool]:
    n, two_sided = len(expected), alternative == "two.sided"
    if tied:
        warn("The test is for a continuous distribution, but x has ties: p is only approximate.")
    exact = n < _EXACT_BELOW and not tied if exact is None else exact
    lead = expected - np.arange(n) / n
    above, below = max(0.0, 1 / n - float(lead.min())), float(lead.max())
    d = {"greater": above, "less": below}.get(alternative, max(above, below))
    if not exact:
        return d, limit_p(math.sqrt(n) * d, two_sided), False
    _check_size(n)
    return d, one_sample_p(d, n, two_sided), True


def _smirnov_p(joint: TwoSamples, exact: bool) -> float:
    if exact:
        _check_size(joint.m + joint.n)
        return joint.exact_p()
    if joint.tied:
        warn("With ties, the asymptotic p-value is too large. exact=True takes them into account.")
    size = joint.m * joint.n / (joint.m + joint.n)
    return limit_p(math.sqrt(size) * joint.statistic, joint.two_sided)


def _simulated_p(joint: TwoSamples, splits: int, seed: int) -> float:
    stream, width = RStream(seed), len(joint.passed) - 1
    step, reached = max(1, _CHUNK // (joint.m + joint.n)), 0
    for start in range(0, splits, step):
        rows = min(step, splits - start)
        reached += joint.reached_in(stream.runif(rows * width).reshape(rows, width))
    return (1 + reached) / (1 + splits)


def _check_size(n: int) -> None:
    if n > _MOST_EXACT:
        raise ValueError(
            f"exact=True takes up to {_MOST_EXACT} values, but got {n}. Use exact=False."
        )
