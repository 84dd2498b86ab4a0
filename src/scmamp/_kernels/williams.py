"""Williams' (1971) comparison of ordered doses with a control, for a known variance."""

import functools
import math

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats


def rising_fit(means: Floats) -> Floats:
    """The nearest sequence that never falls."""
    from scipy.optimize import isotonic_regression  # Slow to import, and seldom needed.

    return np.asarray(isotonic_regression(means).x)


def upper_tail(t: float, doses: int) -> float:
    """P(T > t), where T is the largest mean of the last 1, 2, ... doses, less the control's.

    Given the control, a random walk must cross a line. The chance that it stays below follows
    from those of its single steps, by the recursion of Sparre Andersen (1953).
    """
    step = min(0.25, 0.5 / math.sqrt(doses))
    control = np.arange(-9, 9, step)
    limit = control + math.sqrt(2) * t
    below_at = special.ndtr(np.sqrt(np.arange(1, doses + 1))[:, None] * limit)
    always_below = np.ones((doses + 1, len(control)))
    for n in range(1, doses + 1):
        always_below[n] = (below_at[:n] * always_below[n - 1 :: -1]).mean(axis=0)
    density = np.exp(-(control**2) / 2)
    return float(density @ (1 - always_below[-1]) / density.sum())


@functools.lru_cache(maxsize=256)
def critical_value(alpha: float, doses: int) -> float:
    from scipy.optimize import brentq

    single = -float(special.ndtri(alpha))
    return float(brentq(lambda t: upper_tail(t, doses) - alpha, single - 0.1, single + 1))
