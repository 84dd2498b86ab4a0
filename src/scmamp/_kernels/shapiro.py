"""Shapiro and Wilk's W with its p-value, by Royston's (1992, 1995) approximations.

SciPy has the same algorithm, but with a coarser normal quantile: its W differs from R's in the
eighth digit.
"""

import functools
import math

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats

# Royston's polynomials, lowest power first.
#: The corrections to the two outermost weights, in 1 / sqrt(n).
_OUTER_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
#: The mean and the log of the deviation of the transformed W: in n up to 11, then in log(n).
_SMALL = ((0.5440, -0.39978, 0.025054, -0.0006714), (1.3822, -0.77857, 0.062767, -0.0020322))
_LARGE = ((-1.5861, -0.31082, -0.083751, 0.0038915), (-0.4803, -0.082676, 0.0030302))


def shapiro_wilk(values: Floats) -> tuple[float, float]:
    """W and its p-value, for 3 to 5000 values that are not all equal."""
    ordered, n = np.sort(values), len(values)
    scaled = (ordered - ordered[n // 2]) / (ordered[-1] - ordered[0])
    centred = scaled - np.add.reduce(scaled) / n
    weights = _weights(n)
    # 1 - W is the share of the spread that the weights leave unexplained. This keeps its digits.
    residuals = centred - (weights @ centred) * weights
    shortfall = float(residuals @ residuals / (centred @ centred))
    return 1 - shortfall, _p_value(shortfall, n)


@functools.lru_cache(maxsize=64)
def _weights(n: int) -> Floats:
    """The weights of the sorted values, whose squares sum to 1."""
    scores = special.ndtri((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    lower = scores / math.sqrt(2 * scores @ scores)
    if n > 3:
        corrected = 2 if n > 5 else 1
        lower[:corrected] -= [_polynomial(c, n**-0.5) for c in _OUTER_WEIGHTS[:corrected]]
        outer, inner = lower[:corrected], lower[corrected:]
        inner *= math.sqrt((0.5 - outer @ outer) / (inner @ inner))
    return np.concatenate([lower, np.zeros(n % 2), -lower[::-1]])


def _p_value(shortfall: float, n: int) -> float:
    if n == 3:
        return max(0.0, 1 - 6 / math.pi * math.asin(math.sqrt(shortfall)))
    if shortfall == 0:
        return 1.0
    transformed = math.log(shortfall)
    if n <= 11:
        transformed = -math.log(0.459 * n - 2.273 - transformed)
        mean, log_deviation = (_polynomial(c, n) for c in _SMALL)
    else:
        mean, log_deviation = (_polynomial(c, math.log(n)) for c in _LARGE)
    return float(special.ndtr((mean - transformed) / math.exp(log_deviation)))


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
