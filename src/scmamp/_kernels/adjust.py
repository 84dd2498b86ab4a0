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
    """The closure of Simes's test (Hommel 1988).

    Of all sets of a given size that hold a hypothesis, the hardest to reject fills up with the
    largest p-values.
    """
    adjusted = p.copy()
    divisors = np.arange(1.0, len(p) + 1)
    for size in range(2, len(p) + 1):
        simes_of_largest = size * (p[-size:] / divisors[:size]).min()
        simes_without_first = size * (p[1 - size :] / divisors[1:size]).min()
        candidate = np.minimum(size * p, simes_without_first)
        candidate[-size:] = simes_of_largest
        np.maximum(adjusted, candidate, out=adjusted)
    return adjusted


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
