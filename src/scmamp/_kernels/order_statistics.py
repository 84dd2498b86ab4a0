"""The expected order statistics of a normal sample, by Royston's (1982) approximation.

R takes them from this approximation, which is good to 4 decimals. Exact ones would move every
statistic in its fifth digit.
"""

import math

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats
from scmamp._kernels.independent import beta_p

#: Royston's epsilon, delta 1, delta 2, gamma and lambda: for the 3 largest values, and the rest.
_TAIL_AREA = np.array(
    [
        (0.419885, 0.112063, 0.080122, 0.474798, 0.282765),
        (0.450536, 0.121770, 0.111348, 0.469051, 0.304856),
        (0.456936, 0.239299, -0.211867, 0.208597, 0.407708),
        (0.468488, 0.215159, -0.115049, 0.259784, 0.414093),
    ]
)
#: His corrections to the seven largest values, in millionths: polynomials in 1 / n^2.
_CORRECTIONS = np.array(
    [
        (9.5, -6195, 93380),
        (28.7, -9569, 175160),
        (1.9, -6728, 410400),
        (0.0, -17614, 2157600),
        (-7.0, -8278, 2376000),
        (-6.2, -3570, 2065000),
        (-1.6, 1075, 2065000),
    ]
)


def expected_normal(n: int) -> Floats:
    """For a sample of at least 2, in rising order."""
    if n == 2:
        return np.array([-0.5641896, 0.5641896])
    place = np.arange(1, n // 2 + 1)
    epsilon, delta_1, delta_2, gamma, power = _TAIL_AREA[np.minimum(place, 4) - 1].T
    power = np.where(place > 3, power - 0.283833 / (place - 0.106136), power)
    rough = (place - epsilon) / (n + gamma)
    bend = rough**power
    lower = special.ndtri(rough + bend * (delta_1 + bend * delta_2) / n - _corrections(n))
    return np.concatenate([lower, np.zeros(n % 2), -lower[::-1]])


def _corrections(n: int) -> Floats:
    corrections = np.zeros(n // 2)
    if n <= 40:
        corrections[:7] = (_CORRECTIONS @ [1, n**-2, n**-4] * 1e-6)[: n // 2]
    if n > 20:  # Only that of the fourth value goes on.
        corrections[:3] = corrections[4:] = 0
    if n == 4:
        corrections[0] = 1.9e-5
    return corrections


def lu_smith_p(statistic: float, sizes: Floats) -> float:
    """The p-value of a one-way statistic of normal scores, from the beta with its moments.

    The variance is that over all ways to deal out the scores (Lu and Smith 1979). As in R, it
    takes them from Blom's simpler approximation.
    """
    k, n = len(sizes), int(sizes.sum())
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    squares, fourths = float(scores @ scores), float(np.sum(scores**4))
    kurtosis = (n - 1) * (n * (n + 1) * fourths / squares**2 - 3 * (n - 1)) / ((n - 2) * (n - 3))
    usual = 2 * (k - 1) * (n - k) / (n + 1)
    variance = usual - kurtosis * (usual / n + k * k / n - math.fsum(1 / sizes))
    return beta_p(statistic, variance, k, n)
