"""From the statistics of a family of comparisons to its adjusted p-values."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from scmamp._core.types import Floats
from scmamp._designs.designs import Samples
from scmamp._differences.pmcmrplus import FEW_DF, PERMUTATION_TAIL, TWO_GROUPS
from scmamp._kernels import many_to_one, studentized_range
from scmamp._kernels.adjust import p_adjust
from scmamp._kernels.parametric import t_p_value
from scmamp.pmcmrplus._plans import Plan
from scmamp.pmcmrplus._result import PMCMR

#: Welch's degrees of freedom can round to either side of 2.
_FEWEST_DF_IN_R = 2 + 1e-12


class Tested(NamedTuple):
    """Statistics with their p-values, and R's description of their distribution."""

    statistic: Floats
    p: Floats
    dist: str
    parameter: dict[str, float]


def range_test(t: Floats, k: int, df: float | Floats = math.inf) -> tuple[Floats, Floats]:
    """The studentized ranges q of t or z statistics among `k` groups, and their p-values."""
    if np.any(df < (_FEWEST_DF_IN_R if np.ndim(df) else 2)):
        FEW_DF.note()
    q = math.sqrt(2) * t
    return q, studentized_range.upper_tail(np.abs(q), k, df)


def adjusted_p(
    t: Floats, method: str, df: float = math.inf, alternative: str = "two.sided"
) -> Floats:
    """The p-values of t statistics, or of z statistics for infinite `df`, after `p.adjust`."""
    if df < math.inf:
        return p_adjust(t_p_value(t, df, alternative), method)
    if alternative == "two.sided":
        return p_adjust(2 * special.ndtr(-np.abs(t)), method)
    return p_adjust(special.ndtr(-t if alternative == "greater" else t), method)


def all_pairs_test(t: Floats, k: int, df: float, method: str) -> Tested:
    """Refer t statistics to the studentized range, or to Student's t and then adjust."""
    if method == "single-step":
        return Tested(*range_test(t, k, df), "q", {"nmeans": k, "df": df})
    return Tested(t, adjusted_p(t, method, df), "t", {"df": df})


def control_p(
    t: Floats, sizes: Floats, method: str, alternative: str, df: float = math.inf
) -> Floats:
    """The p-values of comparisons with the control, whose size comes first in `sizes`."""
    if method != "single-step":
        return adjusted_p(t, method, df, alternative)
    if len(sizes) == 2:
        TWO_GROUPS.note()
    oriented = -t if alternative == "less" else t
    return many_to_one.upper_tail(oriented, sizes, df, two_sided=alternative == "two.sided")


def sample_control_p(plan: Plan[Samples], t: Floats, df: float = math.inf) -> Floats:
    return control_p(t, plan.design.sizes, plan.method, plan.alternative, df)


def report_t(title: str, plan: Plan[Samples], t: Floats, df: int, **extras: Any) -> PMCMR:
    """The result of `all_pairs_test` on independent samples."""
    statistic, p, dist, parameter = all_pairs_test(t, plan.k, df, plan.method)
    order = " ".join(["dist model parameter", *extras])
    return plan.report(title, statistic, p, order, dist=dist, parameter=parameter, **extras)


def normal_p(z: float, alternative: str) -> float:
    return float(adjusted_p(np.array([z]), "none", alternative=alternative)[0])


def report_doses(authors: str, plan: Plan[Any], z: Floats) -> PMCMR:
    """The result of Chen's test, or of Chen and Jan's."""
    title = f"{authors} test\n\tfor multiple comparisons with one control"
    p, labels = _dose_p(z, plan.method, plan.alternative), plan.family.numbered("crt")
    return plan.report(title, z, p, "model dist alternative", labels=labels, dist="T*")


def _dose_p(z: Floats, method: str, alternative: str) -> Floats:
    """The p-values of Chen's (1999) statistics, which are independent from dose to dose."""
    if method not in ("single-step", "SD1"):
        return adjusted_p(z, method, alternative=alternative)
    oriented = z if alternative == "greater" else -z
    rivals = np.full(len(z), len(z))
    if method == "SD1":
        # The strongest dose, and those above it, leave. The rest are then judged among themselves.
        left, strengths = len(z), np.nan_to_num(oriented, nan=-np.inf)
        while left:
            rivals[:left] = left
            left -= 1 + int(np.argmax(strengths[:left][::-1]))
    return np.asarray(-np.expm1(rivals * special.log_ndtr(oriented)))


def permutation_p(observed: float, permuted: Floats, r_compat: bool) -> float:
    """The share of permutations with a larger statistic. A warning comes where that misleads."""
    equal = np.isclose(permuted, observed, rtol=1e-12, atol=1e-12)
    larger = int((~equal & (permuted > observed)).sum())
    if r_compat and larger and not equal.any():
        return larger / len(permuted)
    if PERMUTATION_TAIL.follow_r(r_compat):
        return larger / len(permuted)
    return (larger + int(equal.sum()) + 1) / (len(permuted) + 1)
