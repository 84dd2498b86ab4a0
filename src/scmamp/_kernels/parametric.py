"""One-way analysis of variance, and t statistics."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from scmamp._kernels.arrays import Floats


@dataclass(frozen=True, eq=False)
class OneWay:
    """Group means and sizes, with the pooled variance and its degrees of freedom."""

    means: Floats
    sizes: Floats
    variance: float
    df: int

    def f_test(self) -> tuple[float, float]:
        """The F statistic and its p-value."""
        df = len(self.means) - 1
        shifted = self.means - self.means[0]
        centred = shifted - self.sizes @ shifted / self.sizes.sum()
        between = float(self.sizes @ centred**2) / df
        statistic = between / self.variance if self.variance else math.inf if between else 0.0
        return statistic, float(special.fdtrc(df, self.df, statistic))


def one_way(values: Floats) -> OneWay:
    """The layout whose groups are the columns of a complete table."""
    n, k = values.shape
    means, squares = moments(values.T)
    return OneWay(means, np.full(k, float(n)), float(squares.sum()) / (k * (n - 1)), k * (n - 1))


def unit(values: Floats, axis: int | None = None) -> Floats:
    """A power of two near the largest magnitude. Squares of the ratios to it cannot underflow."""
    largest = np.maximum.reduce(np.abs(values), axis=axis, keepdims=True)
    return np.asarray(np.ldexp(0.5, np.frexp(largest)[1]))


def unit_scaled(values: Floats, axis: int | None = None) -> Floats:
    return values / unit(values, axis)


def moments(values: Floats) -> tuple[Floats, Floats]:
    """Means and sums of squared deviations along the last axis. Constant data give exactly 0."""
    shifted = values.T - values.T[0]
    offset = np.add.reduce(shifted) / len(shifted)
    shifted -= offset
    shifted *= shifted
    return (values.T[0] + offset).T, np.add.reduce(shifted).T


def paired_t(differences: Floats, rho: float = 0.0) -> Floats:
    """t along the last axis, corrected for correlated folds as in Nadeau and Bengio (2003)."""
    n = differences.shape[-1]
    mean, squares = moments(unit_scaled(differences, axis=-1))
    return standardise(mean, (squares * ((1 / n + rho / (1 - rho)) / (n - 1))) ** 0.5)


def standardise(estimate: Floats, standard_error: Floats | float) -> Floats:
    """estimate / standard_error, where no difference is 0 even if it has no spread."""
    if standard_error.all() if isinstance(standard_error, np.ndarray) else standard_error:
        return estimate / standard_error
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(estimate == 0, 0.0, estimate / standard_error)


def t_p_value(t: ArrayLike, df: Floats | float, alternative: str) -> Floats:
    """The p-value of a t statistic for "two.sided", "greater" or "less"."""
    t = np.asarray(t, dtype=float)[()]  # A scalar is far quicker than an array of one.
    if alternative == "two.sided":
        return np.asarray(2 * special.stdtr(df, -abs(t)))
    return np.asarray(special.stdtr(df, -t if alternative == "greater" else t))


def t_quantile(p: ArrayLike, df: float) -> Floats:
    """Student's quantile. Older SciPy gives only 8 digits, so one Newton step follows."""
    p = np.asarray(p, dtype=float)
    tail = np.minimum(p, 1 - p)
    t = special.stdtrit(df, tail)
    with np.errstate(all="ignore"):
        density = (1 + t * t / df) ** (-(df + 1) / 2) / (math.sqrt(df) * special.beta(0.5, df / 2))
        t = np.where(density > 0, t - (special.stdtr(df, t) - tail) / density, t)
    return np.asarray(np.copysign(np.where(tail == 0, np.inf, t), p - 0.5))
