"""The studentized range distribution, with relative accuracy far into the upper tail.

Both integrals have smooth, fast-decaying integrands, for which the trapezoid rule converges
geometrically. The inner one depends on k and one variable, so it is tabulated once for each k.
"""

import functools
import math

import numpy as np
from numpy.polynomial import chebyshev, polynomial
from numpy.typing import ArrayLike
from scipy import special

from scmamp._kernels.arrays import Floats

_PANEL_WIDTH, _DEGREE = 0.25, 11
#: From here on the tail is the sum over pairs, to double precision; at the next it underflows.
_PAIRWISE_FROM, _UNDERFLOW_FROM = 24.0, 60.0
_CHUNK = 256


def upper_tail(q: ArrayLike, k: int, df: ArrayLike) -> Floats:
    """P(Q > q) for the range of `k` means, with `df` degrees of freedom, which may be infinite."""
    q, df = np.broadcast_arrays(np.asarray(q, dtype=float), np.asarray(df, dtype=float))
    tail = np.where(q > 0, 0.0, 1.0)
    tail[np.isnan(q) | ~(df > 0)] = np.nan
    needed = (q > 0) & (q < np.inf) & (df > 0)
    known_scale = needed & (df == np.inf)
    if known_scale.any():
        tail[known_scale] = np.exp(_log_range_tail(q[known_scale], k))
    rest = np.flatnonzero(needed & ~known_scale)
    for start in range(0, len(rest), _CHUNK):
        part = rest[start : start + _CHUNK]
        tail.flat[part] = _average_over_scale(q.flat[part], k, df.flat[part])
    return np.minimum(tail, 1.0, out=tail)


@functools.lru_cache(maxsize=256)
def upper_quantile(p: float, k: int, df: float) -> float:
    """The q with P(Q > q) = p."""
    from scipy.optimize import brentq  # Slow to import, and seldom needed.

    # One pair bounds the tail from below, and the sum over all pairs from above.
    low, high = -math.sqrt(2) * special.stdtrit(df, [p / 2, p / (k * (k - 1))])
    return float(
        brentq(lambda q: float(upper_tail(q, k, df)) / p - 1, 0.99 * low, 1.01 * high, xtol=1e-14)
    )


def _average_over_scale(q: Floats, k: int, df: Floats) -> Floats:
    """The range's tail at q * s, averaged over s = sqrt(chi-squared / df), by steps in log s."""
    q, df = q[:, None], df[:, None]
    depth = (40 + 2 * math.log(k)) / df
    left, right = -depth - np.sqrt(depth), np.log1p(2 * depth + 2 * np.sqrt(depth)) / 2
    nodes_per_unit = np.hypot(np.sqrt(4.5 * df), 8 + 8 * math.log(k))
    count = math.ceil(((right - left) * nodes_per_unit).max()) + 1
    offsets = left + (right - left) * (np.arange(count) / (count - 1))
    peak = -np.log(np.hypot(1, q / np.sqrt(2 * df)))  # Where the integrand peaks if k = 2.

    def log_density(t: Floats) -> Floats:
        return df * (t - np.expm1(2 * t) / 2)

    t = peak + offsets
    terms = np.exp(log_density(t) + _log_range_tail(q * np.exp(t), k))
    return np.asarray(terms.sum(axis=1) / np.exp(log_density(offsets)).sum(axis=1))


def _log_range_tail(w: Floats, k: int) -> Floats:
    """log P(range of k standard normals > w), from the table."""
    table = _table(k)
    position = np.minimum(w, _UNDERFLOW_FROM) / _PANEL_WIDTH
    panel = position.astype(np.intp)
    x = 2 * (position - panel) - 1
    value: Floats = table[-1].take(panel)
    for coefficients in table[-2::-1]:
        value *= x
        value += coefficients.take(panel)
    return value


@functools.lru_cache(maxsize=64)
def _table(k: int) -> Floats:
    """Polynomial coefficients (by power, then by panel) that interpolate the log tail."""
    x = chebyshev.chebpts1(_DEGREE + 1)
    panels = np.arange(round(_UNDERFLOW_FROM / _PANEL_WIDTH) + 1)
    w = (panels + (x[:, None] + 1) / 2) * _PANEL_WIDTH
    log_tail = math.log(k * (k - 1)) + special.log_ndtr(-w / math.sqrt(2))
    near = w < _PAIRWISE_FROM
    log_tail[near] = np.log(_range_tail(w[near], k))
    return np.asarray(np.linalg.solve(polynomial.polyvander(x, _DEGREE), log_tail), dtype=float)


def _range_tail(w: Floats, k: int) -> Floats:
    """Integrate over the maximum z the chance that another value lies below z - w."""
    step = 0.1
    z = w[:, None] / 2 + step * np.arange(-90, 91)
    below_maximum = special.ndtr(z)
    share_far_below = special.ndtr(z - w[:, None]) / below_maximum
    any_far_below = -np.expm1(special.xlog1py(k - 1, -np.minimum(share_far_below, 1)))
    density = k * np.exp(-z * z / 2) / math.sqrt(2 * math.pi) * below_maximum ** (k - 1)
    return np.asarray(step * (density * any_far_below).sum(axis=1))
