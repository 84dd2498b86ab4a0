"""Kolmogorov's and Smirnov's statistics, and their null distributions."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats, Ints


def limit_p(z: float, two_sided: bool) -> float:
    """The limiting p-value of z, the statistic times the root of the effective sample size."""
    if not two_sided:
        return math.exp(-2 * z * z)
    if 0 < z < 1:
        # R keeps only this first term of the series. Near z = 1, the rest would take off 4e-5.
        return 1 - math.sqrt(2 * math.pi) / z * math.exp(-((math.pi / z) ** 2) / 8)
    return float(special.kolmogorov(z))


def one_sample_p(d: float, n: int, two_sided: bool) -> float:
    """The exact p-value: Birnbaum and Tingey (1951), or Marsaglia, Tsang and Wang (2003).

    SciPy's two-sided distribution is an approximation above 140 values.
    """
    one_sided = float(special.smirnov(n, d))
    if not two_sided:
        return one_sided
    if d >= 0.5 or one_sided < 1e-5:  # Crossing on both sides is then impossible, or below 1e-19.
        return min(1.0, 2 * one_sided)
    k = math.floor(n * d) + 1
    h, powers = k - n * d, np.arange(1, 2 * k)
    steps = np.subtract.outer(powers, powers) + 1
    matrix = (steps >= 0).astype(float)
    matrix[:, 0] -= h**powers
    matrix[-1] -= h ** powers[::-1]
    matrix[-1, 0] += max(0.0, 2 * h - 1) ** (2 * k - 1)
    # Dividing by e keeps the n-th power in range: the entries are then Poisson probabilities.
    matrix *= special.rgamma(np.maximum(steps, 0) + 1) / math.e
    inside = np.linalg.matrix_power(matrix, n)[k - 1, k - 1]
    scale = math.exp(math.fsum(1 + np.log(np.arange(1, n + 1) / n)))
    return min(1.0, max(0.0, 1 - float(inside) * scale))


@dataclass(frozen=True, eq=False)
class TwoSamples:
    """Two samples in their joint order, which is all that Smirnov's test needs."""

    m: int
    n: int
    #: After each distinct value: how many values of both samples, and of the first, have passed.
    passed: Ints
    of_first: Ints
    two_sided: bool

    @classmethod
    def of(cls, x: Floats, y: Floats, alternative: str) -> "TwoSamples":
        if alternative == "less":
            x, y = y, x
        values, counts = np.unique(np.concatenate([x, y]), return_counts=True)
        of_first = np.asarray(np.sort(x).searchsorted(values, side="right"))
        return cls(len(x), len(y), counts.cumsum(), of_first, alternative == "two.sided")

    @property
    def tied(self) -> bool:
        return len(self.passed) < self.m + self.n

    @property
    def statistic(self) -> float:
        return self._observed / (self.m * self.n)

    def exact_p(self) -> float:
        """The share of the splits of these values that reach the statistic, ties included.

        A split is a path that steps through the values of both samples. This counts the paths that
        keep within the bounds (Schröer and Trenkler 1995), in whole numbers, so a small p keeps its
        digits.
        """
        m, n, observed = self.m, self.n, self._observed
        if observed == 0:
            return 1.0
        if m == n and not self.tied:
            return _equal_sizes_p(observed // n, n, self.two_sided)
        # After each distinct value, the most and the fewest values of the first sample so far.
        passed, counts = self.passed, np.arange(m + 1)
        most = (passed * m + observed - 1) // (m + n)
        fewest = (passed * m - observed) // (m + n) + 1 if self.two_sided else 0 * passed
        # So for each count of the first sample, those of the second have a range.
        starts = np.append(0, passed - most).clip(0)[most.searchsorted(counts)]
        stops = np.append(passed - fewest, n)[fewest.searchsorted(counts, "right")] + 1
        paths = [1] + [0] * n
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            paths[start:stop] = itertools.accumulate(paths[start:stop])
        splits = math.comb(m + n, m)
        return (splits - paths[n]) / splits

    def reached_in(self, uniforms: Floats) -> int:
        """How many random splits reach the statistic, given a row of uniform numbers for each.

        A split takes one number for each distinct value but the last.
        """
        of_first, largest, before = np.zeros(len(uniforms), np.intp), np.zeros(len(uniforms)), 0
        for passed, column in zip(self.passed[:-1].tolist(), uniforms.T.copy(), strict=True):
            left = self.m + self.n - before
            of_first += _hypergeometric(passed - before, self.m - of_first, left, column)
            largest, before = np.maximum(largest, self._gaps(of_first, passed)), passed
        return int(np.count_nonzero(largest >= self._observed))

    @property
    def _observed(self) -> int:
        return int(self._gaps(self.of_first, self.passed).max())

    def _gaps(self, of_first: Ints, passed: Ints | int) -> Ints:
        """m * n times how far the first distribution function lies above the second, or from it."""
        above = of_first * self.n - (passed - of_first) * self.m
        return np.abs(above) if self.two_sided else above


def _equal_sizes_p(lead: int, n: int, two_sided: bool) -> float:
    """The chance that one of two untied samples leads by so many (Gnedenko and Korolyuk 1951)."""
    steps = np.arange(n)
    reflections = np.cumprod((n - steps) / (n + 1 + steps))[lead - 1 :: lead].tolist()
    if not two_sided:
        return float(reflections[0])
    return min(1.0, 2 * float(sum(reflections[::2]) - sum(reflections[1::2])))


def _hypergeometric(drawn: int, marked: Ints, total: int, uniforms: Floats) -> Ints:
    """How many of `drawn` values are marked, by Patefield's (1981) inversion from the mean out."""
    pool, case_of = np.arange(marked.min(), marked.max() + 1)[:, None], marked - marked.min()
    steps = np.arange(2 * drawn + 1)
    outwards = np.where(steps % 2, (steps + 1) // 2, -steps // 2)  # 0, 1, -1, 2, -2, ...
    counts = (drawn * (pool / total) + 0.5).astype(np.intp) + outwards
    cells = counts, drawn - counts, pool - counts, total - pool - drawn + counts
    log_weights = -sum(special.gammaln(cell + 1) for cell in cells)
    running = np.cumsum(special.softmax(log_weights, axis=1), axis=1)
    chosen = sum(step.take(case_of) < uniforms for step in running.T[:-1])
    return np.asarray(counts[case_of, chosen])
