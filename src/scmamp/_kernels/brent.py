"""Brent's (1973) root finder, step for step as published.

On a step function, the root that it returns depends on every step taken. SciPy's variant takes
other steps, and so would not repeat R's Wilcoxon intervals.
"""

import math
import sys
from collections.abc import Callable


def find_zero(f: Callable[[float], float], a: float, b: float, tolerance: float) -> float:
    """A point within `tolerance` of a change of sign of `f` between `a` and `b`.

    Throughout, b is the best guess, a the previous one, and the root lies between b and c.
    """
    fa, fb = f(a), f(b)
    if fa == 0:
        return a
    c, fc = a, fa
    while True:
        last_step = b - a
        if abs(fc) < abs(fb):
            a, b, c, fa, fb, fc = b, c, b, fb, fc, fb
        least = 2 * sys.float_info.epsilon * abs(b) + tolerance / 2
        step = (c - b) / 2
        if abs(step) <= least or fb == 0:
            return b
        if abs(last_step) >= least and abs(fa) > abs(fb):
            s = fb / fa
            if a == c:  # The secant, or else inverse quadratic interpolation.
                p, q = (c - b) * s, 1 - s
            else:
                q, r = fa / fc, fb / fc
                p = s * ((c - b) * q * (q - r) - (b - a) * (r - 1))
                q = (q - 1) * (r - 1) * (s - 1)
            p, q = abs(p), -q if p > 0 else q
            if p < 0.75 * (c - b) * q - abs(least * q) / 2 and p < abs(last_step * q / 2):
                step = p / q
        a, fa = b, fb
        b += step if abs(step) >= least else math.copysign(least, step)
        fb = f(b)
        if fb * fc > 0:
            c, fc = a, fa
