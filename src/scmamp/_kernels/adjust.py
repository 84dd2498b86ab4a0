"""Adjustments of a family of p-values for multiple comparisons.

A procedure takes the p-values in ascending order, and returns the adjusted values in that order.
"""

import functools
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from scmamp._kernels.arrays import Floats, Ints

Procedure: TypeAlias = Callable[[Floats], Floats]
PAdjustMethod: TypeAlias = Literal[
    "holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"
]
P_ADJUST_METHODS: tuple[PAdjustMethod, ...] = get_args(PAdjustMethod)

#: Later terms of Rom's recursion are below double precision for any alpha in use.
_ROM_TERMS = 100


def adjust(p: Floats, procedure: Procedure) -> Floats:
    """Apply a procedure to p-values of any shape and order. NaNs stay, and are not counted."""
    flat = p.ravel()
    order = flat.argsort(kind="stable")[: flat.size - np.count_nonzero(np.isnan(flat))]
    adjusted = flat.copy()
    if len(order) > 1:
        adjusted[order] = np.minimum(procedure(flat[order]), 1.0)
    return adjusted.reshape(p.shape)


def p_adjust(p: Floats, method: str, n: int | None = None) -> Floats:
    """R's ``p.adjust``. With `n`, the family has that size, and the p-values not given are 1."""
    unseen = 0 if n is None else n - np.count_nonzero(~np.isnan(p))
    if unseen <= 0:
        return adjust(p, PROCEDURES[method])
    return adjust(np.append(p, np.ones(unseen)), PROCEDURES[method])[: p.size].reshape(p.shape)


def bonferroni(p: Floats) -> Floats:
    return p * len(p)


def holm(p: Floats) -> Floats:
    return step_down(p * _remaining(p))


def hochberg(p: Floats) -> Floats:
    return _step_up(p * _remaining(p))


def hommel(p: Floats) -> Floats:
    """The closure of Simes's test (Hommel 1988), in O(m log m) (Meijer, Krebs and Goeman 2019).

    Let h be the size of the largest set that Simes's test does not reject at a level. A hypothesis
    is rejected at that level if h times its p-value does not exceed it.
    """
    sizes = np.arange(1, len(p) + 1)
    # h is below s at the levels from jumps[s - 1] up.
    jumps = np.append(np.maximum.accumulate(_simes_of_largest(p)[::-1])[::-1], 0.0)
    # For each p-value, the first s at which s * p reaches the level that makes h at most s.
    size = 1 + np.searchsorted(-jumps[1:] / sizes, -p)
    return np.asarray(np.minimum(size * p, jumps[size - 1]))


def benjamini_hochberg(p: Floats) -> Floats:
    return _step_up(p * (len(p) / np.arange(1, len(p) + 1)))


def benjamini_yekutieli(p: Floats) -> Floats:
    return benjamini_hochberg(p) * float((1 / np.arange(1, len(p) + 1)).sum())


def holland(p: Floats) -> Floats:
    return step_down(_sidak(p, _remaining(p)))


def finner(p: Floats) -> Floats:
    return step_down(_sidak(p, len(p) / np.arange(1, len(p) + 1)))


def li(p: Floats) -> Floats:
    """Li (2008). A p-value of zero stays zero, even beside one of 1."""
    adjusted = np.zeros(len(p))
    np.divide(p, p + (1 - p[-1]), out=adjusted, where=p > 0)
    return adjusted


def rom(p: Floats, alpha: float, *, stepping_down: bool = False) -> Floats:
    """Rom (1990), a step-up procedure whose multipliers depend on alpha."""
    scaled = p * _rom_multipliers(len(p), alpha)[::-1]
    return step_down(scaled) if stepping_down else _step_up(scaled)


def shaffer(p: Floats, k: int) -> Floats:
    """Shaffer's (1986) static procedure for pairs among `k` algorithms."""
    counts = shaffer_counts(k)
    return step_down(p * counts[counts.searchsorted(_remaining(p), side="right") - 1])


@functools.lru_cache(maxsize=32)
def shaffer_counts(k: int) -> Ints:
    """How many of the pairwise hypotheses among `k` algorithms can be true at once, ascending."""
    attainable = [1]  # Bit x of attainable[n] is set if n algorithms can have x equal pairs.
    for n in range(1, k + 1):
        bits = 0
        for block in range(1, n + 1):
            bits |= attainable[n - block] << (block * (block - 1) // 2)
        attainable.append(bits)
    return np.flatnonzero([digit == "1" for digit in reversed(f"{attainable[k]:b}")])


def step_down(values: Floats) -> Floats:
    return np.maximum.accumulate(values)


def _simes_of_largest(p: Floats) -> Floats:
    """Simes's p-value of the s largest p-values, for s from 1 to m.

    It is s times the least slope from (m - s, 0) to a later point (j, p_j). That line touches the
    lower convex hull of the points, at the corner whose two edges, when they are extended, meet
    the axis on either side of m - s.
    """
    corners = _lower_hull(p.tolist())
    heights, places = p[corners], np.array(corners) + 1
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        crossings = places[:-1] - heights[:-1] / np.diff(heights) * np.diff(places)
    crossings[np.isnan(crossings)] = -np.inf  # An edge along the axis is never the one.
    sizes = np.arange(1, len(p) + 1)
    corner = crossings.searchsorted(len(p) - sizes, side="right")
    return np.asarray(sizes * (heights[corner] / (places[corner] - (len(p) - sizes))))


def _lower_hull(heights: list[float]) -> list[int]:
    """The positions of the corners of the lower convex hull of equally spaced points."""
    corners: list[int] = []
    for new, height in enumerate(heights):
        while len(corners) > 1:
            before, last = corners[-2:]
            rise, next_rise = heights[last] - heights[before], height - heights[last]
            if rise * (new - last) < next_rise * (last - before):
                break
            corners.pop()
        corners.append(new)
    return corners


def _step_up(values: Floats) -> Floats:
    return np.minimum.accumulate(values[::-1])[::-1]


def _remaining(p: Floats) -> Floats:
    return np.arange(len(p), 0.0, -1)


def _sidak(p: Floats, power: Floats) -> Floats:
    """1 - (1 - p)^power, without losing small p-values."""
    log_complement = np.log1p(-p, out=np.full(len(p), -np.inf), where=p < 1)
    return np.asarray(-np.expm1(power * log_complement))


@functools.lru_cache(maxsize=32)
def _rom_multipliers(m: int, alpha: float) -> Floats:
    """alpha over the critical values c(1) = alpha, c(2) = alpha / 2, ..., c(m)."""
    c = np.full(m + 1, alpha)
    for i in range(2, m + 1):
        r = np.arange(1, min(i, _ROM_TERMS))
        binomials = np.cumprod((i - r + 1) / r / i)[1:]  # Divided by i^r, to stay finite.
        earlier = binomials @ (i * c[i - r[1:] + 1]) ** r[1:]
        c[i] = (alpha * (1 - alpha ** (i - 1)) / (1 - alpha) - earlier) / i
    return np.asarray(alpha / c[1:])


PROCEDURES: dict[str, Procedure] = {
    "holm": holm,
    "hochberg": hochberg,
    "hommel": hommel,
    "bonferroni": bonferroni,
    "BH": benjamini_hochberg,
    "BY": benjamini_yekutieli,
    "fdr": benjamini_hochberg,
    "none": lambda p: p,
    "holland": holland,
    "finner": finner,
    "li": li,
}
