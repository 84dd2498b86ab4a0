"""Rank tests of all treatments at once against a control."""

import math
import sys
from typing import Any, Literal, Unpack

import numpy as np

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.reports import HTestResult
from scmamp._core.types import Alternative, Column, Floats, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import (
    FLIGNER_WOLFE_TAIL,
    NO_VARIANCE,
    STEEL_CONTINUITY,
    STEEL_OVERFLOW,
)
from scmamp._kernels import many_to_one, pair_counts
from scmamp._kernels.wilcoxon import RankSum, rank_sum_statistic
from scmamp.pmcmrplus._contrasts import tallied, z_of
from scmamp.pmcmrplus._p_values import normal_p
from scmamp.pmcmrplus._plans import ONE_SIDED, Call, OneSided

#: The work of an exact distribution that takes a few seconds.
_MOST_STEPS = 5 * 10**7


def steelsKSampleTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Steel's test of the largest Mann-Whitney z between a treatment and the control.

    The p-value is asymptotic, given the ties among all values, and corrected for continuity.
    `manyOneUTest` tests each treatment.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    r_compat : bool
        If True, the two-sided continuity correction always lowers the counts as in R. A warning
        says when that changes p.

    Returns
    -------
    HTestResult
        The statistic is the largest absolute z, the largest z, or the smallest.

    References
    ----------
    Steel, R. G. D. (1959). A multiple comparison rank sum test: treatments versus control.
    Biometrics 15, 560-572.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(steelsKSampleTest(x).p_value, 4)
    0.1101
    """
    call = Call("steelsKSampleTest", data, options, alternative=alternative)
    samples = call.samples(x, g).with_control_first(control)
    if len(samples.values) < 3:
        raise ValueError("Steel's test needs at least 3 values, but there are 2.")
    log_splits = math.lgamma(len(samples.values) + 1) - sum(map(math.lgamma, samples.sizes + 1))
    if log_splits > math.log(sys.float_info.max):
        STEEL_OVERFLOW.note()
    table = tallied(samples.values, samples.groups.codes)
    statistic, p = _steel(table, call.alternative, as_flag(r_compat, "r_compat"))
    return HTestResult._of(
        statistic=statistic,
        p_value=p,
        method="Steel's k-Treatments vs. Control Test",
        data_name=samples.data_name,
        alternative=call.alternative,
        statistic_name="S",
    )


def flignerWolfeTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: OneSided = "greater",
    dist: Literal["Wilcoxon", "Normal"] = "Wilcoxon",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Fligner and Wolfe's test: the Mann-Whitney test of the pooled treatments and the control.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"greater", "less"}
        "greater" means that the treatments lie above the control.
    dist : {"Wilcoxon", "Normal"}
        The exact distribution without ties, for up to about 140 values against 2,500; or the normal
        one, corrected for ties but not for continuity.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    r_compat : bool
        If True, the exact p for "greater" leaves out the observed W as in R, with a warning.

    Returns
    -------
    HTestResult
        The statistic is W or z.

    References
    ----------
    Fligner, M. A. and Wolfe, D. A. (1982). Distribution-free tests for comparing several treatments
    with a control. Statistica Neerlandica 36, 119-127.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(flignerWolfeTest(x, r_compat=False).p_value, 4)
    0.0168
    """
    dist = choose(dist, ("Wilcoxon", "Normal"), "dist", partial=True)
    call = Call("flignerWolfeTest", data, options, alternative=alternative, alternatives=ONE_SIDED)
    r_compat, samples = (
        as_flag(r_compat, "r_compat"),
        call.samples(x, g).with_control_first(control),
    )
    treated = samples.groups.codes > 0
    w = rank_sum_statistic(samples.values[treated], samples.values[~treated])
    parameter = None
    if dist == "Normal":
        name, statistic = "z", z_of(w.value - w.mean, w.variance)
        p = normal_p(statistic, call.alternative) if w.variance else 1.0
    else:
        name, statistic, p = "W", w.value, _exact_p(w, call.alternative, r_compat)
        parameter = {"n": w.sizes[1], "m": w.sizes[0]}
    return HTestResult._of(
        method="Fligner-Wolfe test",
        data_name=samples.data_name,
        p_value=p,
        statistic=statistic,
        parameter=parameter,
        alternative=call.alternative,
        null_value={"shift of treatment location(s) vs control location": 0},
        statistic_name=name,
    )


def _steel(table: Floats, alternative: str, r_compat: bool) -> tuple[float, float]:
    sizes, moments = table.sum(axis=0), pair_counts.SignMoments.of(table)
    if not moments.own:
        NO_VARIANCE.note()
        return 0.0, 1.0
    sign, two_sided = -1 if alternative == "less" else 1, alternative == "two.sided"
    errors = np.sqrt(moments.variance(sizes[0], sizes[1:]))
    z = sign * (pair_counts.counts_below(table)[0, 1:] - sizes[0] * sizes[1:] / 2) / errors
    # With ties in its two samples, a count moves in steps of a half.
    tied = (table[:, :1] + table[:, 1:] > 1).any(axis=0)
    half_steps = np.where(tied, 0.25, 0.5) / errors
    statistic, corrected = sign * z.max(), (z - half_steps).max()
    if two_sided:
        statistic, corrected = np.abs(z).max(), max(0.0, (np.abs(z) - half_steps).max())
        as_in_r = np.abs(z - half_steps).max()
        if as_in_r != corrected and STEEL_CONTINUITY.follow_r(r_compat):
            corrected = as_in_r
    # The statistics are correlated as those of means would be, were the control of this size.
    sizes[0] += moments.own / moments.shared - 2
    p = many_to_one.upper_tail(np.array([corrected]), sizes, math.inf, two_sided=two_sided)
    return float(statistic), float(p[0])


def _exact_p(w: RankSum, alternative: str, r_compat: bool) -> float:
    m, n = w.sizes
    if m * n * min(m, n) > _MOST_STEPS:
        raise ValueError(
            f"{n} values of the control and {m} of the treatments are too many for the exact "
            'distribution. Use dist="Normal", which is accurate at this size.'
        )
    if w.tied:
        warn('Ties are present, and the exact p-value ignores them. dist="Normal" does not.')
    if alternative == "less":
        return float(w.cdf()[math.floor(w.value)])
    least = math.ceil(w.value)
    if least == w.value and FLIGNER_WOLFE_TAIL.follow_r(r_compat):
        least += 1
    return float(w.cdf()[m * n - least]) if least <= m * n else 0.0
