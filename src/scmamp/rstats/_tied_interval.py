"""The interval of shifts that the exact Wilcoxon test with ties does not reject, as in R 4.6."""

import functools
import math
import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scmamp._core.types import Floats
from scmamp._differences.rstats import TIED_INTERVAL
from scmamp.rstats._rank_rules import Rules

#: A tail that equals alpha but for rounding counts as equal.
SLACK = 10 * sys.float_info.epsilon
#: Shifts that differ by less than this share of the largest value are one shift.
_ROUNDING = 1e-13

#: The one-sided p-value of a shift.
_Tail = Callable[[float], float]


def tied_interval(
    x: Floats, y: Floats | None, candidates: Floats, rules: Rules, alpha: float, r_compat: bool
) -> tuple[float, float, float]:
    """The limits that leave out at most `alpha` each, and their chance of missing the shift."""
    unrounded = replace(rules, digits=None)  # As in R, digits_rank does not reach the interval.
    tails = functools.cache(lambda shift: unrounded.tails(x, y, shift, zeros_take_signs=True))

    def interval(points: Floats, strict: bool, outermost: bool) -> tuple[float, float, float]:
        def rising(shift: float) -> float:
            return 1 - tails(shift).at_most if strict else tails(shift).at_least

        low, high, below, above = -math.inf, math.inf, 0.0, 0.0
        if rules.alternative != "less":
            low, below = _limit(points, rising, alpha, -1, outermost)
        if rules.alternative != "greater":
            high, above = _limit(points[::-1], lambda s: tails(s).at_most, alpha, 1, outermost)
        return low, high, below + above

    # The test changes only between distinct candidates. R also tests between equal ones, leaves
    # the observed sum out of one sample's upper tail, and takes the tail beyond the ends for 0.
    noise = _ROUNDING * max(np.abs(sample).max() for sample in (x, y) if sample is not None)
    distinct = candidates[np.diff(candidates, prepend=-math.inf) > noise]
    right = interval(distinct, strict=False, outermost=True)
    in_r = interval(candidates, strict=y is None, outermost=False)
    misleads = not np.allclose(in_r[:2], right[:2], 0, noise) or in_r[2] < right[2] - SLACK
    return in_r if not misleads or TIED_INTERVAL.follow_r(r_compat) else right


def _limit(
    points: Floats, tail: _Tail, alpha: float, outwards: int, outermost: bool
) -> tuple[float, float]:
    """The innermost of the points, given from the outside in, before which the test rejects.

    With it comes the p-value there. Beyond the first point, R takes that for 0, unless `outermost`.
    """
    between = (points[1:] + points[:-1]) / 2
    rejected = bisect_left(between, True, key=lambda shift: tail(shift) > alpha + SLACK)
    if rejected:
        return float(points[rejected]), tail(between[rejected - 1])
    beyond = tail(points[0] + outwards * (1 + abs(points[0])))
    if beyond > alpha + SLACK:
        return outwards * math.inf, 0.0
    return float(points[0]), beyond if outermost else 0.0
