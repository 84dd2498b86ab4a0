"""The largest of several comparisons with one control (Dunnett 1955), far into the upper tail.

Given the control's error z, the comparisons are independent. So one integral over z gives the
tail for a known variance, and a second over the estimated scale gives it for an unknown one.
Both integrands are smooth and decay fast, so the trapezoid rule converges geometrically.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats

#: How far the integral over z reaches beyond its peaks, and where any normal tail underflows.
_REACH, _UNDERFLOW = 8.5, 40.0
_CELLS_AT_ONCE = 1 << 16
_Tail = Callable[[Floats], Floats]


def upper_tail(t: Floats, sizes: Floats, df: float, *, two_sided: bool) -> Floats:
    """P(max T > t), or P(max |T| > |t|). `sizes` has the control first; `df` may be infinite."""
    return _tail(t, lambda x: _normal_tail(x, sizes, two_sided), len(sizes) - 1, df, two_sided)


def uncorrelated_tail(t: Floats, count: int, df: Floats, *, two_sided: bool) -> Floats:
    """The same for `count` comparisons that share only their scale. Each t has its own df."""

    def normal_tail(x: Floats) -> Floats:
        beyond = np.minimum((1 + two_sided) * special.ndtr(-x), 1)
        return np.asarray(-np.expm1(special.xlog1py(count, -beyond)))

    tail = np.empty(len(t))
    for one in np.unique(df).tolist():
        tail[df == one] = _tail(t[df == one], normal_tail, count, one, two_sided)
    return tail


def _tail(t: Floats, normal_tail: _Tail, count: int, df: float, two_sided: bool) -> Floats:
    t = np.abs(t) if two_sided else t
    tail = np.full(len(t), np.nan)
    scaled = np.isfinite(t) & (t != 0) & (df < math.inf)
    plain = ~scaled & ~np.isnan(t)
    tail[plain] = normal_tail(t[plain])
    for sign in (-1, 1):
        chosen = scaled & (np.sign(t) == sign)
        if chosen.any():
            tail[chosen] = _student_tail(t[chosen], normal_tail, count, df)
    return np.asarray(np.minimum(tail, 1.0))


def _student_tail(t: Floats, normal_tail: _Tail, count: int, df: float) -> Floats:
    """Average the normal tail at t * s over log s. All `t` have one sign.

    The nodes put log |t * s| on one lattice, so that the statistics share most of them.
    """
    step = 1 / math.hypot(math.sqrt(4.5 * df), 8 + 4 * math.log(count + 1))
    depth = (37 + math.log(count + 1)) / df
    low, high = -depth - math.sqrt(depth), math.log1p(2 * depth + 2 * math.sqrt(depth)) / 2
    window = np.arange(math.floor(low / step) - 1, math.ceil(high / step) + 2, dtype=np.float64)
    log_t = np.log(np.abs(t))[:, None]
    peak = -np.log(np.hypot(1, np.maximum(t, 0) / math.sqrt(df)))[:, None]
    nodes = np.rint((log_t + peak) / step) + window
    lattice, where = np.unique(nodes.ravel(), return_inverse=True)
    tails = normal_tail(np.sign(t[0]) * np.exp(lattice * step))

    def density(log_s: Floats) -> Floats:
        return np.exp(df * (log_s - np.expm1(2 * log_s) / 2))

    terms = density(nodes * step - log_t) * tails[where].reshape(nodes.shape)
    return np.asarray(terms.sum(axis=1) / density(window * step).sum())


def _normal_tail(x: Floats, sizes: Floats, two_sided: bool) -> Floats:
    """The tail for a known variance, where comparison i is loading * z + spread * its own error."""
    distinct, counts = np.unique(sizes[1:], return_counts=True)
    loadings = np.sqrt(distinct / (distinct + sizes[0]))
    spreads = np.sqrt(sizes[0] / (distinct + sizes[0]))
    step = 0.6 * spreads.min() / (1 + 0.5 * math.log(len(sizes) - 1))
    x = np.clip(x, -_UNDERFLOW, _UNDERFLOW)[:, None]
    first = np.floor((loadings.min() * np.maximum(x, 0) - _REACH) / step)
    if two_sided:  # The integrand is even: take the positive half twice.
        first = np.maximum(first, 0)
    span = 2 * _REACH + np.ptp(loadings) * x.max(initial=0)
    offsets = np.arange(math.ceil(span / step) + 1) + 0.5
    tail = np.empty(len(x))
    chunk = max(1, _CELLS_AT_ONCE // len(offsets))
    for part in (slice(start, start + chunk) for start in range(0, len(x), chunk)):
        z = (first[part] + offsets) * step
        log_none = np.zeros_like(z)
        for loading, spread, count in zip(loadings, spreads, counts, strict=True):
            beyond = special.ndtr((loading * z - x[part]) / spread)
            if two_sided:
                beyond += special.ndtr((-loading * z - x[part]) / spread)
            log_none += special.xlog1py(count, -np.minimum(beyond, 1))
        tail[part] = (np.exp(-z * z / 2) * -np.expm1(log_none)).sum(axis=1)
    return np.asarray(tail * ((1 + two_sided) * step / math.sqrt(2 * math.pi)))
