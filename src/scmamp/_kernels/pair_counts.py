"""Rank tests that count how often a value of one group lies below a value of another."""

import math
from dataclasses import dataclass

import numpy as np

from scmamp._kernels.arrays import Floats, Ints


def tally(steps: Ints, codes: Ints, k: int) -> Floats:
    """How many values of each group (last axis) stand on each step of the distinct values.

    `steps` has the place of each value among the distinct ones, in one row or in several.
    """
    rows, height = np.atleast_2d(steps), int(steps.max()) + 1
    cells = (np.arange(len(rows))[:, None] * height + rows) * k + codes
    counts = np.bincount(cells.ravel(), minlength=len(rows) * height * k)
    return counts.reshape(*steps.shape[:-1], height, k).astype(float)


def steps_of(values: Floats) -> Ints:
    return np.asarray(np.unique(values, return_inverse=True)[1])


def counts_below(table: Floats, tie: float = 0.5) -> Floats:
    """From a `tally`: at [i, j], the pairs in which group i has the smaller value than group j.

    An equal pair counts as `tie`.
    """
    smaller = np.cumsum(table, axis=-2) - (1 - tie) * table
    return np.asarray(np.swapaxes(smaller, -1, -2) @ table)


@dataclass(frozen=True)
class SignMoments:
    """Moments of half the sign of a difference, when the pooled values are dealt out at random."""

    #: Its variance.
    own: float
    #: Its covariance with that of another pair that shares one value.
    shared: float

    @classmethod
    def of(cls, table: Floats) -> "SignMoments":
        runs = table.sum(axis=1)
        n = float(runs.sum())
        centred_ranks = np.cumsum(runs) - (runs + n) / 2
        unequal = float(runs @ (n - runs)) / 4
        triples = n * (n - 1) * (n - 2)
        shared = (float(runs @ centred_ranks**2) - unequal) / triples if triples else 0.0
        return cls(unequal / (n * (n - 1)), shared)

    def variance(self, m: Floats | float, n: Floats) -> Floats:
        """Of the Mann-Whitney count between samples of these sizes."""
        return m * n * (self.own + (m + n - 2) * self.shared)


def jonckheere(table: Floats, *, tie_correction: bool) -> tuple[float, float, float]:
    """The pairs that rise with the groups' order, with their null mean and variance."""
    sizes, runs = table.sum(axis=0), table.sum(axis=1)
    n = float(sizes.sum())
    count, mean = np.triu(counts_below(table), 1).sum(), (n * n - sizes @ sizes) / 4
    if not tie_correction:
        runs = np.ones(1)

    def spread(t: Floats | float) -> float:
        return float(np.sum(t * (t - 1) * (2 * t + 5)))

    def falling(t: Floats | float, factors: int) -> float:
        return float(np.sum(math.prod(t - i for i in range(factors))))

    # Kendall's variance, for ties in both rankings.
    variance = (spread(n) - spread(sizes) - spread(runs)) / 72
    variance += falling(sizes, 2) * falling(runs, 2) / (8 * falling(n, 2))
    if n > 2:
        variance += falling(sizes, 3) * falling(runs, 3) / (36 * falling(n, 3))
    constant = tie_correction and len(table) == 1
    return float(count), float(mean), 0.0 if constant else variance


def umbrellas(below: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Mack and Wolfe's count for a peak at each group (last axis), and its z without ties."""
    rising = np.cumsum(np.triu(below, 1).sum(axis=-2), axis=-1)
    falling = np.cumsum(np.tril(below, -1).sum(axis=-2)[..., ::-1], axis=-1)[..., ::-1]
    n, left, right = sizes.sum(), np.cumsum(sizes), np.cumsum(sizes[::-1])[::-1]
    mean = (left**2 + right**2 - sizes @ sizes - sizes**2) / 4
    cubes = sizes**2 * (2 * sizes + 3)
    variance = (
        2 * (left**3 + right**3)
        + 3 * (left**2 + right**2)
        - cubes.sum()
        - cubes
        + 12 * sizes * (left * right - sizes * n)
    ) / 72
    return rising + falling, (rising + falling - mean) / np.sqrt(variance)


def against_earlier_groups(table: Floats, *, tie_correction: bool) -> tuple[Floats, Floats]:
    """Each later group's Mann-Whitney count against all before it, less its mean; its variance."""
    sizes, pooled = table.sum(axis=0), np.cumsum(table, axis=1)[:, 1:]
    own, total = sizes[1:], np.cumsum(sizes)[1:]
    gaps = np.triu(counts_below(table), 1).sum(axis=0)[1:] - own * (total - own) / 2
    ties = (pooled**3 - pooled).sum(axis=0) if tie_correction else 0
    return gaps, own * (total - own) / 12 * (total + 1 - ties / (total * (total - 1)))


def gore(tables: list[Floats]) -> float:
    """Gore's (1975) statistic from the tally of each block, in which no group is absent."""
    sizes = np.array([table.sum(axis=0) for table in tables])
    k = sizes.shape[1]
    shares = (counts_below(table) / np.outer(n, n) for table, n in zip(tables, sizes, strict=True))
    leads = np.sum([(share - 0.5).sum(axis=0) for share in shares], axis=0)
    weights = 1 / (1 / sizes).sum(axis=0)
    centred = leads - weights @ leads / weights.sum()
    return float(12 * (weights @ centred**2) / k**2)
