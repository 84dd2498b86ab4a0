"""The k-sample Anderson-Darling statistic (Scholz and Stephens 1987), and its limit."""

import functools
import math

import numpy as np
from numpy.typing import NDArray
from scipy import special

from scmamp._kernels.arrays import Floats

#: The variance of the limit, for each degree of freedom.
_LIMIT_VARIANCE = 2 * (math.pi**2 - 9) / 3


def standardised(table: Floats) -> float:
    """Their equation 7, for mean ranks, in standard units. NaN if all values are equal.

    `table` counts at least 4 values, by distinct value and group.
    """
    if len(table) == 1:
        return math.nan
    sizes, runs = table.sum(axis=0), table.sum(axis=1)
    n, k = sizes.sum(), len(sizes)
    pooled = np.cumsum(runs) - runs / 2
    gaps = n * (np.cumsum(table, axis=0) - table / 2) - np.outer(pooled, sizes)
    weights = runs / (pooled * (n - pooled) - n * runs / 4)
    statistic = weights @ gaps**2 @ (1 / sizes) * (n - 1) / n**2
    return float((statistic - (k - 1)) / math.sqrt(_variance(sizes)))


def p_value(t: Floats, df: int) -> Floats:
    """The asymptotic upper tail of a standardised statistic of `df` + 1 samples."""
    return limit_tail(df + t * math.sqrt(df * _LIMIT_VARIANCE), df)


def limit_tail(x: Floats, df: int) -> Floats:
    """P(A > x), where A sums chi-squared variables on `df` over j (j + 1) for j = 1, 2, ...

    This inverts the moment generating function along a hyperbola through the saddle point, which
    keeps the relative accuracy of small tails.
    """
    tail = np.full(len(x), np.nan)
    for i in np.flatnonzero(~np.isnan(x)).tolist():
        limit = max(float(x[i]), 0.0)
        # Below the mean, the path passes to the left of the pole at 0, and so gives the lower tail.
        is_low = limit < df
        points, heights = _real_points(df, is_low)
        s, log_weights = _path(float(points[np.argmin(heights - points * limit)]), df)
        tail[i] = is_low + np.exp(log_weights - s * limit).sum().imag
    return np.asarray(np.clip(tail, 0, 1))


@functools.lru_cache(maxsize=64)
def _real_points(df: int, negative: bool) -> tuple[Floats, Floats]:
    """The candidates for the saddle point, and the log of the integrand there for x = 0."""
    if negative:
        points = -np.exp(np.linspace(-9, 12, 337))
    else:
        points = special.expit(np.linspace(-9, 9, 145))
    return points, _log_mgf(points.astype(np.complex128), df).real - np.log(np.abs(points))


@functools.lru_cache(maxsize=512)
def _path(saddle: float, df: int) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
    """The nodes on the upper half of the hyperbola, and the logs of their terms for x = 0."""
    width, step = min(abs(saddle), 1 - saddle) / math.sqrt(1 + df / 2), 0.075
    u = step * (np.arange(150) + 0.5)
    s = saddle + width * ((np.cosh(u) - 1) / 2 + 1j * np.sinh(u))
    slope = width * (np.sinh(u) / 2 + 1j * np.cosh(u))
    return s, _log_mgf(s, df) + np.log(slope / s * step / math.pi)


def _log_mgf(s: NDArray[np.complex128], df: int) -> NDArray[np.complex128]:
    """The product over j of 1 - 2 s / (j (j + 1)) is 1 over two gamma functions."""
    root = np.sqrt(0.25 + 2 * s)
    return np.asarray(df / 2 * (special.loggamma(1.5 + root) + special.loggamma(1.5 - root)))


def _variance(sizes: Floats) -> float:
    """Their equation 4, in their notation."""
    n, k, reciprocals = float(sizes.sum()), len(sizes), float((1 / sizes).sum())
    harmonic = np.cumsum(1 / np.arange(1, n))
    h, g = harmonic[-1], (harmonic[-1] - harmonic[:-1]) @ (1 / np.arange(n - 1, 1, -1))
    a = (4 * g - 6) * (k - 1) + (10 - 6 * g) * reciprocals
    b = (2 * g - 4) * k**2 + 8 * h * k + (2 * g - 14 * h - 4) * reciprocals - 8 * h + 4 * g - 6
    c = (6 * h + 2 * g - 2) * k**2 + (4 * h - 4 * g + 6) * k + (2 * h - 6) * reciprocals + 4 * h
    d = (2 * h + 6) * k**2 - 4 * h * k
    return float((((a * n + b) * n + c) * n + d) / ((n - 1) * (n - 2) * (n - 3)))
