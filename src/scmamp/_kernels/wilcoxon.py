"""Wilcoxon's two statistics under base R's rules, with their exact null distributions."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats
from scmamp._kernels.signed_rank_tails import untied_cdf
from scmamp._kernels.two_sample import rank_sum, signed_ranks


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

    def exact_p(self, alternative: str) -> float:
        cdf, value = self.cdf(), round(self.value)
        return p_of_tails(cdf[value], cdf[-1 - value], alternative)

    def normal_p(self, alternative: str, correct: bool, terms: int = 0) -> float:
        """The normal approximation with up to 3 `terms` of Edgeworth's series, which needs no ties.

        See Fellingham and Stoker (1964) for one sample, and Fix and Hodges (1955) for two.
        """
        z, series = self.z(alternative, correct), 0.0
        if terms:
            fourth, sixth = (self._cumulant(r) / self.variance ** (r / 2) for r in (4, 6))
            weights = [fourth / 24, sixth / 720, fourth**2 / 1152][:terms]
            density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
            series = density * float(weights @ special.eval_hermitenorm([3, 5, 7][:terms], z))
        return p_of_tails(special.ndtr(z) - series, special.ndtr(-z) + series, alternative)

    def _cumulant(self, order: int) -> float:
        bernoulli = {4: -1 / 30, 6: 1 / 42}[order]
        steps = np.arange(1.0, self.sizes[0] + 1)
        if len(self.sizes) == 1:
            return float(bernoulli / order * (2**order - 1) * (steps**order).sum())
        return float(bernoulli / order * ((steps + self.sizes[1]) ** order - steps**order).sum())


def p_of_tails(lower: float, upper: float, alternative: str) -> float:
    """One tail or twice the smaller, within 0 and 1. NaN stays NaN."""
    p = {"greater": upper, "less": lower}.get(alternative, 2 * min(lower, upper))
    return max(min(float(p), 1.0), 0.0)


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
