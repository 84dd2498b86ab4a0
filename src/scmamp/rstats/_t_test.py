"""R's ``t.test``."""

import math
import sys
from typing import Any, Unpack

import numpy as np

from scmamp._core.arguments import as_alpha, as_flag, as_number, choose, ignore
from scmamp._core.reports import HTestResult
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import note_scale
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._kernels.independent import welch_df
from scmamp._kernels.parametric import t_p_value, t_quantile
from scmamp.rstats._samples import OneOrTwo, read_one_or_two


def t_test(
    x: Any = None,
    y: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Student's or Welch's t test of one sample, two samples or pairs: R's ``t.test``.

    Parameters
    ----------
    x, y, data, **options
        The samples, as in `wilcox_test`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the mean of x, less any mean of y, exceeds `mu`.
    mu : float
        The mean, or the difference of means, under the null hypothesis.
    paired : bool
        Test the differences x - y.
    var_equal : bool
        Pool the variances of two independent samples.
    conf_level : float
        The level of the confidence interval.

    Returns
    -------
    HTestResult

    References
    ----------
    Student (1908). The probable error of a mean. Biometrika 6, 1-25.

    Welch, B. L. (1947). The generalization of Student's problem when several different population
    variances are involved. Biometrika 34, 28-35.

    Examples
    --------
    >>> t_test([1.1, 2.3, 4.5, 7.2, 3.3, 9.9], [0.2, 2.9, 1.4, 3.0, -1, 5.1], paired=True)
    <BLANKLINE>
        Paired t-test
    <BLANKLINE>
    data:  x and y
    t = 3.1469, df = 5, p-value = 0.02547
    alternative hypothesis: true mean difference is not equal to 0
    95 percent confidence interval:
     0.5097445 5.0569222
    sample estimates:
    mean difference
           2.783333
    <BLANKLINE>
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative", partial=True)
    mu, conf_level = as_number(mu, "mu"), as_alpha(conf_level, "conf_level")
    var_equal = as_flag(var_equal, "var_equal")
    rest = dict(options)
    samples = read_one_or_two(x, y, paired, data, rest)
    ignore("t_test", rest, ("alpha", "conf_int", "correct", "exact"))
    groups = [sample for sample in samples.observed() if sample is not None]
    means, error, df = _estimate(groups, pooled=var_equal or len(groups) == 1)
    difference = means[0] - sum(means[1:])
    t = (difference - mu) / error if error else -math.copysign(math.inf, mu) if mu else 0.0
    tail = (1 - conf_level) / (2 if alternative == "two.sided" else 1)
    margin = -float(t_quantile(tail, df)) * error
    method, subject, estimated = _wording(samples, var_equal)
    return HTestResult._of(
        statistic=t,
        parameter={"df": df},
        p_value=float(t_p_value(t, df, alternative)) if error or t else 1.0,
        conf_int=(
            -math.inf if alternative == "less" else difference - margin,
            math.inf if alternative == "greater" else difference + margin,
        ),
        estimate=dict(zip(estimated, means, strict=True)),
        null_value={subject: mu},
        stderr=error,
        alternative=alternative,
        method=method,
        data_name=samples.data_name,
        conf_level=conf_level,
        statistic_name="t",
    )


def _estimate(groups: list[Floats], *, pooled: bool) -> tuple[list[float], float, float]:
    """The means, the standard error of the one mean or of their difference, and its df."""
    dfs = [len(group) - 1.0 for group in groups]
    if not (any(dfs) if pooled else all(dfs)):
        raise ValueError("A t test needs at least 2 values in a sample to estimate its variance.")
    means, norms = zip(*map(_mean_and_norm, groups), strict=True)
    if pooled:
        df = sum(dfs)
        error = math.hypot(*norms) * math.sqrt(sum(1 / len(group) for group in groups) / df)
    else:
        errors = [norm / math.sqrt(df * (df + 1)) for norm, df in zip(norms, dfs, strict=True)]
        df, error = float(welch_df(*np.array([*errors, *dfs])[:, None])[0]), math.hypot(*errors)
    if error < 10 * sys.float_info.epsilon * max(map(abs, means)):
        raise ValueError(
            "The data are essentially constant, so there is no t test. Use wilcox_test."
        )
    if not error:
        NO_VARIANCE.note()
    note_scale([error], welch=not pooled)
    return list(means), error, df


def _mean_and_norm(sample: Floats) -> tuple[float, float]:
    """The mean, and the root of the sum of squared deviations, which is 0 for constant data."""
    shifted = sample - sample[0]
    offset = float(np.add.reduce(shifted)) / len(sample)
    return float(sample[0]) + offset, abs(float(np.hypot.reduce(shifted - offset)))


def _wording(samples: OneOrTwo, var_equal: bool) -> tuple[str, str, list[str]]:
    """R's names for the test, for what it tests and for the estimates."""
    if samples.paired:
        return "Paired t-test", "mean difference", ["mean difference"]
    if samples.y is None:
        return "One Sample t-test", "mean", ["mean of x"]
    method = " Two Sample t-test" if var_equal else "Welch Two Sample t-test"
    if not samples.levels:
        return method, "difference in means", ["mean of x", "mean of y"]
    first, second = (f"group {level}" for level in samples.levels)
    subject = f"difference in means between {first} and {second}"
    return method, subject, [f"mean in {first}", f"mean in {second}"]
