"""The Hodges-Lehmann estimate of a shift, and the interval from inverting Wilcoxon's test."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from scmamp._alerts import warn
from scmamp._core.types import Floats
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._kernels.brent import find_zero
from scmamp.rstats._rank_rules import Outcome, Rules
from scmamp.rstats._tied_interval import SLACK, tied_interval


class Shift(NamedTuple):
    """An estimate under R's name for it, with an interval and the level that this reaches."""

    name: str
    estimate: float
    interval: tuple[float, float]
    level: float


def estimate_shift(
    x: Floats,
    y: Floats | None,
    rules: Rules,
    outcome: Outcome,
    level: float,
    tolerance: float,
    r_compat: bool,
) -> Shift:
    sides = 2 if rules.alternative == "two.sided" else 1
    if outcome.exact and rules.exact_with_ties:
        candidates, tail = _candidates(x, y), (1 - level) / sides
        if outcome.has_ties_or_zeros:
            low, high, missed = tied_interval(x, y, candidates, rules, tail, r_compat)
        else:
            low, high, missed = _untied_interval(candidates, outcome, tail, sides)
        level = 1 - missed  # R 4.6 reports the level that is reached, which is never too low.
        shift = Shift(_name(y), float(np.median(candidates)), (low, high), level)
    elif outcome.exact:
        shift = _exact(x, y, outcome.statistic.cdf(), level, sides)
    else:
        if y is None and not rules.exact_with_ties:  # Before 4.6, the zeros stay dropped.
            x = (x - rules.mu)[x != rules.mu] + rules.mu
        shift = _approximate(x, y, rules, level, tolerance)
    if shift.level != level:
        warn(f"conf_level={level} cannot be reached with these data: the level is {shift.level:g}.")
    low = -math.inf if rules.alternative == "less" else shift.interval[0]
    high = math.inf if rules.alternative == "greater" else shift.interval[1]
    return shift._replace(interval=(float(low), float(high)))


def _name(y: Floats | None) -> str:
    return "(pseudo)median" if y is None else "difference in location"


def _candidates(x: Floats, y: Floats | None) -> Floats:
    """The sorted Walsh averages, or differences: the shifts at which the statistic changes."""
    if y is None:
        return np.asarray(np.sort(np.add.outer(x, x)[np.triu_indices(len(x))]) / 2)
    return np.sort(np.subtract.outer(x, y), axis=None)


def _untied_interval(
    candidates: Floats, outcome: Outcome, tail: float, sides: int
) -> tuple[float, float, float]:
    """R 4.6's limits, infinite if none reach the level, and their chance of missing the shift."""
    cdf = outcome.statistic.cdf()
    depth = int(np.searchsorted(cdf, tail + SLACK, side="right"))
    if not depth:
        return -math.inf, math.inf, 0.0
    return candidates[depth - 1], candidates[-depth], sides * float(cdf[depth - 1])


def _exact(x: Floats, y: Floats | None, cdf: Floats, level: float, sides: int) -> Shift:
    """R 4.4's order statistics of the candidates (Bauer 1972)."""
    candidates, alpha = _candidates(x, y), 1 - level
    depth = max(1, int(np.searchsorted(cdf, alpha / sides - SLACK)))
    reached = sides * float(cdf[depth - 1])
    if reached - alpha > alpha / 2:
        if y is None:
            # R keeps two digits of 2^-n. It computes that as an exponential, so 1/8 rounds up.
            reached = float(f"{sides * math.exp(-len(x) * math.log(2)):.2g}")
        level = 1 - reached
    interval = candidates[depth - 1], candidates[-depth]
    return Shift(_name(y), float(np.median(candidates)), interval, level)


def _approximate(
    x: Floats, y: Floats | None, rules: Rules, level: float, tolerance: float
) -> Shift:
    """The shifts at which z, which falls as the shift grows, crosses the critical values."""
    if y is None:
        low, high = (float(x.min()), float(x.max())) if len(x) else (rules.mu, rules.mu)
    else:
        low, high = float(x.min() - y.max()), float(x.max() - y.min())
    if low == high:
        if y is not None or not len(x):
            NO_VARIANCE.note()
        return Shift("midrange", low, (math.nan, math.nan), 0.0)

    def z(shift: float, correct: bool = rules.correct) -> float:
        return rules.statistic(x, y, shift).z(rules.alternative, correct)

    sides, alpha = 2 if rules.alternative == "two.sided" else 1, 1 - level
    if y is None:
        reach = {"greater": [z(low)], "less": [-z(high)]}.get(rules.alternative, [z(low), -z(high)])
        tails = 1 if rules.alternative == "greater" else 2  # R halves alpha for "less" too.
        while alpha < 1 and min(reach) < _critical(alpha / tails):
            alpha *= 2
            level = 1 - min(alpha, 1)
    if alpha < 1:
        critical = _critical(alpha / sides)
        interval = (
            _crossing(z, critical, low, high, tolerance),
            _crossing(z, -critical, low, high, tolerance),
        )
    else:
        interval = (float(np.median(x)),) * 2
    estimate = _crossing(lambda shift: z(shift, correct=False), 0, low, high, tolerance)
    return Shift(_name(y), estimate, interval, level)


def _critical(tail: float) -> float:
    """The normal quantile by R's algorithm (AS 241), as its last bit can steer the root finder."""
    return -NormalDist().inv_cdf(tail)


def _crossing(
    z: Callable[[float], float], target: float, low: float, high: float, tolerance: float
) -> float:
    if z(low) <= target:
        return low
    if z(high) >= target:
        return high
    return find_zero(lambda shift: z(shift) - target, low, high, tolerance)
