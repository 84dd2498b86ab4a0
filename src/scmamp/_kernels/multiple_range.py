"""Tests that judge two means by the studentized range of only the means between them."""

import math

import numpy as np
from scipy import special

from scmamp._kernels import studentized_range
from scmamp._kernels.arrays import Floats, Ints

#: Below this, 1 minus the upper tail has too few digits for the root that Duncan's test takes.
_SMALL_LOWER_TAIL = 1e-5


def places(means: Floats) -> Ints:
    """Each mean's place from the largest down. Equal ones keep their order."""
    return np.argsort(np.argsort(-means, kind="stable"))


def newman_keuls_p(q: Floats, spans: Ints, df: float) -> Floats:
    """The upper tail of each q, as the range of as many means as it spans."""
    p = np.empty(len(q))
    for span in np.unique(spans).tolist():
        p[spans == span] = studentized_range.upper_tail(q[spans == span], span, df)
    return p


def duncan_p(q: Floats, spans: Ints, df: float) -> Floats:
    """The level at which Duncan's (1955) test would just reject each q."""
    upper = newman_keuls_p(q, spans, df)
    with np.errstate(divide="ignore"):
        log_lower = np.log1p(-upper)
    for i in np.flatnonzero((1 - upper < _SMALL_LOWER_TAIL) & (q > 0)):
        log_lower[i] = _log_lower_tail(q[i], int(spans[i]), df)
    return np.asarray(-np.expm1(log_lower / (spans - 1)))


def within_wider_ranges(p: Floats, first: Ints, second: Ints) -> Floats:
    """Each pair's largest p among the ranges that hold it. The pairs are given by `places`."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    square = np.zeros((high.max() + 1,) * 2)
    square[low, high] = p
    square = np.fmax.accumulate(square, axis=0)
    return np.asarray(np.fmax.accumulate(square[:, ::-1], axis=1)[:, ::-1][low, high])


def _log_lower_tail(q: float, k: int, df: float) -> float:
    """log P(Q < q), by the trapezoid rule over the range's middle z and the log of the scale."""
    depth = 40 / df
    low = -depth - math.sqrt(depth)
    high = (math.log1p(2 * depth + 2 * math.sqrt(depth)) + math.log1p(k / df)) / 2
    log_s = np.arange(low, high, 1 / math.hypot(math.sqrt(4.5 * (df + k)), 8))
    log_density = df * (log_s - np.expm1(2 * log_s) / 2)
    half = q * np.exp(log_s)[:, None] / 2
    step = 0.6 / math.sqrt(k)
    z = np.arange(step / 2, 8, step)
    with np.errstate(divide="ignore"):
        inside = (k - 1) * np.log(special.ndtr(half - z) - special.ndtr(-half - z))
    # The density of the largest value, for the middles z and -z.
    largest = np.logaddexp(-((z + half) ** 2) / 2, -((z - half) ** 2) / 2)
    total = special.logsumexp(inside + largest + log_density[:, None])
    scale = math.log(k * step / math.sqrt(2 * math.pi))
    return float(total + scale - special.logsumexp(log_density))
