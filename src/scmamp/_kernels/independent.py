"""Tests of independent samples of any sizes, as analyses of variance of their values or scores."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.exact_means import exact_means
from scmamp._kernels.parametric import OneWay
from scmamp._kernels.ranks import rank


@dataclass(frozen=True, eq=False)
class Groups:
    """Each group's size, mean and sum of squared deviations."""

    sizes: Floats
    means: Floats
    squares: Floats

    @property
    def count(self) -> int:
        return int(self.sizes.sum())

    @property
    def df(self) -> int:
        return self.count - len(self.sizes)

    def pooled(self) -> OneWay:
        return OneWay(self.means, self.sizes, float(self.squares.sum()) / self.df, self.df)

    @property
    def between(self) -> float:
        """The means' sum of squares about zero, the null expectation of centred scores."""
        return float(self.sizes @ self.means**2)

    @property
    def score_variance(self) -> float:
        """The variance of one centred score under the null hypothesis, given the ties."""
        return (self.between + float(self.squares.sum())) / (self.count - 1)

    def chi_squared_test(self) -> tuple[float, float]:
        """Kruskal and Wallis's statistic, or van der Waerden's, and its p-value on k - 1 df."""
        statistic = self.between / self.score_variance if self.between else 0.0
        return statistic, float(special.chdtrc(len(self.sizes) - 1, statistic))


def describe(values: Floats, codes: Ints) -> Groups:
    """Summarise the groups 0, 1, ..., of which none is empty. A constant one has no spread."""
    counts = np.bincount(codes)
    starts = np.cumsum(counts) - counts
    ordered = values[np.argsort(codes, kind="stable")]
    lowest, highest = np.minimum.reduceat(ordered, starts), np.maximum.reduceat(ordered, starts)
    means = np.clip(np.add.reduceat(ordered, starts) / counts, lowest, highest)
    squares = np.add.reduceat(np.square(ordered - np.repeat(means, counts)), starts)
    return Groups(counts.astype(float), means, squares)


def means_and_norms(values: Floats, codes: Ints) -> tuple[Floats, Floats]:
    """Each group's mean, and the root of its sum of squared deviations.

    Nothing is squared, since an optimiser's errors of 1e-200 would then have no spread.
    """
    counts = np.bincount(codes)
    means = exact_means(values, codes, len(counts))
    deviations = (values - means[codes])[np.argsort(codes, kind="stable")]
    return means, np.hypot.reduceat(deviations, np.cumsum(counts) - counts)


def rank_scores(values: Floats, codes: Ints) -> Groups:
    """The groups of the ranks, centred on zero."""
    return describe(rank(values) - (len(values) + 1) / 2, codes)


def normal_scores(values: Floats, codes: Ints) -> Groups:
    """The groups of van der Waerden's scores."""
    return describe(special.ndtri(rank(values) / (len(values) + 1)), codes)


def wallace_p(h: float, sizes: Floats) -> float:
    """Wallace's (1959) beta approximation of the p-value of Kruskal and Wallis's H."""
    k, n = len(sizes), sizes.sum()
    variance = (
        2 * (k - 1)
        - 0.4 * (3 * k**2 - 6 * k + n * (2 * k**2 - 6 * k + 1)) / (n * (n + 1))
        - 1.2 * (1 / sizes).sum()
    )
    return beta_p(h, variance, k, n)


def beta_p(statistic: float, variance: float, k: int, n: float) -> float:
    """The tail of the beta on 0 to n - 1 that has the mean k - 1 and this variance."""
    factor = ((n - k) * (k - 1) - variance) / ((n - 1) * variance)
    share = max(0.0, 1 - statistic / (n - 1))
    return float(special.betainc((n - k) * factor, (k - 1) * factor, share))


def welch_df(first: Floats, second: Floats, first_df: Floats, second_df: Floats) -> Floats:
    """Satterthwaite's df from two standard errors. The pooled df if both are zero."""
    total = np.hypot(first, second)
    unspread = np.sqrt(first_df / (first_df + second_df))
    share = np.divide(first, total, out=unspread, where=total > 0) ** 2
    return np.asarray(1 / (share**2 / first_df + (1 - share) ** 2 / second_df))
