"""Wilcoxon's two statistics under base R's rules, with their exact null distributions."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats
from scmamp._kernels.two_sample import rank_sum, signed_ranks, untied_cdf


@dataclass(frozen=True)
class RankSum:
    """A signed-rank sum of one sample, or a Mann-Whitney count of two, with its null moments."""

    value: float
    mean: float
    variance: float
    sizes: tuple[int, ...]
    tied: bool

    def z(self, alternative: str, correct: bool) -> float:
        """The standardised statistic, moved half a step towards the null if `correct`."""
        gap = self.value - self.mean
        if correct:
            gap -= {"greater": 1, "less": -1}.get(alternative, (gap > 0) - (gap < 0)) / 2
        return gap / math.sqrt(self.variance) if self.variance else math.nan

    def cdf(self) -> Floats:
        """The exact distribution function without ties, which is symmetric."""
        return untied_cdf(*self.sizes) if len(self.sizes) == 1 else rank_sum_cdf(*self.sizes)

    def p_value(self, alternative: str, *, exact: bool, correct: bool) -> float:
        if exact:
            cdf, value = self.cdf(), round(self.value)
            lower, upper = cdf[value], cdf[-1 - value]
        else:
            z = self.z(alternative, correct)
            lower, upper = special.ndtr(z), special.ndtr(-z)
        p = {"greater": upper, "less": lower}.get(alternative, 2 * min(lower, upper))
        return min(float(p), 1.0)


def signed_rank_statistic(differences: Floats) -> RankSum:
    """The sum of the positive ranks, once zeros are dropped."""
    nonzero = differences[differences != 0]
    n = len(nonzero)
    if n == 0:
        return RankSum(0.0, 0.0, 0.0, (0,), tied=False)
    ranks = signed_ranks(nonzero[None])
    ties = float(ranks.ties[0])
    variance = n * (n + 1) * (2 * n + 1) / 24 - ties / 48
    return RankSum(float(ranks.r_plus[0]), ranks.total / 2, variance, (n,), ties > 0)


def rank_sum_statistic(x: Floats, y: Floats) -> RankSum:
    """The number of pairs with x above y."""
    m, n = len(x), len(y)
    value, ties = rank_sum(x, y)
    total = m + n
    variance = m * n / 12 * (total + 1 - ties / (total * (total - 1)))
    return RankSum(value, m * n / 2, max(variance, 0.0), (m, n), ties > 0)


@functools.lru_cache(maxsize=64)
def rank_sum_cdf(m: int, n: int) -> Floats:
    """P(U <= u) for u from 0 to m * n.

    The counts are the coefficients of the product of (1 - q^(n + i)) / (1 - q^i) for i up to m.
    They are held as Python's integers, because the subtractions would ruin doubles.
    """
    m, n = sorted((m, n))
    half = m * n // 2 + 1
    counts = np.zeros(half + m, dtype=np.int64 if math.comb(m + n, m) < 2**62 else object)
    counts[0] = 1
    for i in range(1, m + 1):
        rows = -(-min(half, i * n + 1) // i)
        used = counts[: rows * i]
        used[n + i :] = used[n + i :] - used[: -n - i]
        used[:] = used.reshape(rows, i).cumsum(axis=0).ravel()
    lower = (counts[:half].cumsum() / math.comb(m + n, m)).astype(float)
    return np.concatenate([lower, 1 - lower[: m * n - half][::-1], [1.0]])
