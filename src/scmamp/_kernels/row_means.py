"""Row means rounded as R on x86-64 rounds them.

R sums in 80-bit floats. Aligned ranks depend on exact ties between centred values, so a mean that
is off by one bit changes the ranks of most tables with few decimals.
"""

import math
from fractions import Fraction

import numpy as np

from scmamp._kernels.arrays import Floats

_BITS = 64


def row_means(values: Floats) -> Floats:
    if np.finfo(np.longdouble).nmant != _BITS - 1:
        return emulated_row_means(values)
    with np.errstate(invalid="ignore"):  # Opposite infinities have no mean.
        sums = np.add.accumulate(values, axis=1, dtype=np.longdouble)[:, -1]  # Left to right.
    return np.asarray(sums / values.shape[1], dtype=np.float64)


def double_row_means(values: Floats) -> Floats:
    """The means of an R that has no longer floats than doubles, as on ARM Macs."""
    return np.asarray(np.add.accumulate(values, axis=1)[:, -1] / values.shape[1])


def emulated_row_means(values: Floats) -> Floats:
    """The means of `row_means` on platforms without 80-bit floats."""
    return np.array([_mean(row) for row in values.tolist()])


def _mean(row: list[float]) -> float:
    if not all(map(math.isfinite, row)):
        return sum(row)
    ratios = [value.as_integer_ratio() for value in row]
    scale = max(denominator for _, denominator in ratios)
    total = 0
    for numerator, denominator in ratios:
        total = _rounded(total + numerator * (scale // denominator))
    # Spare bits and a final sticky bit make the truncated quotient round as the exact one does.
    spare = 2 * _BITS
    quotient, remainder = divmod(total << spare, len(row))
    return float(Fraction(_rounded(2 * quotient + bool(remainder)), scale << (spare + 1)))


def _rounded(number: int) -> int:
    """To 64 significant bits, half to even."""
    excess = number.bit_length() - _BITS
    if excess <= 0:
        return number
    kept, dropped = divmod(number, 1 << excess)
    return (kept + (2 * dropped + (kept & 1) > 1 << excess)) << excess
