"""The k-sample Anderson-Darling statistic (Scholz and Stephens 1987), and its limit."""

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
    x = np.maximum(x, 0)[:, None]
    # Below the mean, the path passes to the left of the pole at 0, and so gives the lower tail.
    is_low = x < df
    right, left = special.expit(np.linspace(-9, 9, 145)), -np.exp(np.linspace(-9, 12, 337))
    saddle = np.where(is_low, _saddle(left, x, df), _saddle(right, x, df))
    width = np.minimum(np.abs(saddle), 1 - saddle) / math.sqrt(1 + df / 2)
    step = 0.075
    u = step * (np.arange(150) + 0.5)
    s = saddle + width * ((np.cosh(u) - 1) / 2 + 1j * np.sinh(u))
    slope = width * (np.sinh(u) / 2 + 1j * np.cosh(u))
    with np.errstate(invalid="ignore"):  # A NaN stays one.
        terms = np.exp(_log_mgf(s, df) - s * x) * slope / s
    return np.asarray(np.clip(is_low[:, 0] + terms.imag.sum(axis=1) * step / math.pi, 0, 1))


def _saddle(candidates: Floats, x: Floats, df: int) -> Floats:
    """For each x in a column, the real candidate at which the integrand is smallest."""
    log_mgf = _log_mgf(candidates.astype(np.complex128), df).real
    height = log_mgf - np.log(np.abs(candidates)) - candidates * x
    return np.asarray(candidates[height.argmin(axis=1)][:, None])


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
