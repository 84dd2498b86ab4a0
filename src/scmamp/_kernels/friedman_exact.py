"""The exact null distribution of a difference of two Friedman rank sums (Eisinga et al. 2017).

It is the n-fold convolution of one block's difference. Every term is positive, so doubles keep
their relative accuracy until they underflow, and big integers are not needed.
"""

import numpy as np

from scmamp._kernels.arrays import Floats

#: Chances are held times this, so that none that matters is subnormal, which would be slow.
_SCALE = 2.0**500
_NEGLIGIBLE = 2.0**-580


def two_sided_p(differences: Floats, k: int, n: int) -> Floats:
    """P(|D| >= |difference|) for `k` groups in `n` blocks without ties."""
    wanted, where = np.unique(np.ceil(np.abs(differences)).astype(np.intp), return_inverse=True)
    first = _chances(k, n // 2)
    second = _convolve(first, _chances(k, 1)) if n % 2 else first
    # The last convolution is needed only at a few d: P(A + B >= d) = sum P(A = a) P(B >= d - a).
    at_least = np.append(np.full(len(first), _SCALE), np.cumsum(second)[::-1])
    starts = wanted + len(first) - len(first) // 2 + len(second) // 2
    windows = (at_least[start : start + len(first)] for start in starts)
    tails = np.array([window @ first[: len(window)] for window in windows]) / _SCALE**2
    return np.where(wanted == 0, 1.0, np.minimum(2 * tails, 1.0))[where]


def _chances(k: int, n: int) -> Floats:
    """The scaled, symmetric distribution for `n` blocks, centred on zero."""
    if n == 1:
        gaps = np.abs(np.arange(1.0 - k, k))
        return np.where(gaps == 0, 0.0, (k - gaps) / (k * (k - 1)) * _SCALE)
    half = _chances(k, n // 2)
    whole = _convolve(half, half)
    return _convolve(whole, _chances(k, 1)) if n % 2 else whole


def _convolve(first: Floats, second: Floats) -> Floats:
    chances = np.convolve(first, second) / _SCALE
    start = int(np.argmax(chances > _NEGLIGIBLE))
    return chances[start : len(chances) - start]
