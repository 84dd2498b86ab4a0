"""Rounding to decimals as R does it from version 4.0 on."""

import numpy as np
from numpy.typing import ArrayLike

from scmamp._kernels.arrays import Floats


def round_as_r(values: ArrayLike, decimals: int) -> Floats:
    """The nearer of the two neighbours with so many decimals; of two as near, the even one.

    NumPy rounds the scaled value instead, which takes 6.9145 to 6.914 where R gives 6.915.
    """
    values, scale = np.asarray(values, dtype=float), 10.0**decimals
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.floor(np.abs(values) * scale)
        low, high = steps / scale, (steps + 1) / scale
        below, above = np.abs(values) - low, high - np.abs(values)
        nearest = np.where((below < above) | ((below == above) & (steps % 2 == 0)), low, high)
    # Beyond 15 digits there is nothing to round.
    return np.where(steps < 1e15, np.copysign(nearest, values), values)
