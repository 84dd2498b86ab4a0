"""The Bayesian correlated t-test (Corani and Benavoli 2015)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag, as_rho
from scmamp._core.types import Floats, VectorLike
from scmamp._core.vectors import complete_pairs
from scmamp._differences.bayes import DENSITY_NOT_SCALED
from scmamp._kernels.parametric import t_quantile
from scmamp.bayes._inputs import (
    ROUNDING,
    as_rope,
    check_rope_scale,
    largest_score,
    pair_names,
    warn_if_identical,
)
from scmamp.bayes._regions import REGIONS, region_of, working_rope
from scmamp.bayes._results import (
    BayesianCorrelatedTtestResult,
    CorrelatedDetails,
    CorrelatedParameters,
)


def bCorrelatedTtest(
    x: VectorLike,
    y: VectorLike | None = None,
    rho: float = 0,
    rope: Sequence[float] = (-0.01, 0.01),
    *,
    names: Sequence[str] | None = None,
    r_compat: bool = True,
) -> BayesianCorrelatedTtestResult:
    """Compare two algorithms on the cross-validation folds of one data set.

    The posterior of the mean of ``x - y`` is a Student distribution, so nothing is sampled.

    Parameters
    ----------
    x, y : array_like
        The two algorithms' scores, one for each fold. Without `y`, `x` holds the differences.
    rho : float
        The correlation between folds: ``1 / k`` for k-fold cross-validation.
    rope : (float, float)
        The region of practical equivalence, in the units of the data.
    names : (str, str), optional
        The algorithms' names. By default those of two Series, else "x" and "y".
    r_compat : bool
        R's density, the field `posterior`, is not divided by its scale. True repeats that, with a
        warning when the density is called. With False, a constant difference on a limit of the
        rope is also inside it, however it rounds in binary.

    Returns
    -------
    BayesianCorrelatedTtestResult
        `posterior_probabilities` holds Left (`y` is larger), Rope and Right (`x` is larger).

    References
    ----------
    Corani, G. and Benavoli, A. (2015). A Bayesian approach for comparing cross-validated
    algorithms on multiple data sets. Machine Learning 100, 285-304.

    Examples
    --------
    >>> x, y = [0.09, 0.08, 0.07, 0.09, 0.06, 0.08], [0.07, 0.09, 0.04, 0.05, 0.05, 0.03]
    >>> bCorrelatedTtest(x, y, rho=0.1).posterior_probabilities.round(3).to_dict()
    {'Left': 0.016, 'Rope': 0.131, 'Right': 0.853}
    """
    rho, limits, pair = as_rho(rho), as_rope(rope), pair_names(names, x, y)
    r_compat = as_flag(r_compat, "r_compat")
    first, second = complete_pairs(x, y)
    size = largest_score(first, second)
    check_rope_scale(limits, first, second, size)
    student = _posterior(first - second, size, rho, pair)
    used = limits
    if student.scale <= ROUNDING * size:  # A single point, which may lie on a limit.
        used = working_rope(limits, lambda rope: student.masses(rope)[1], r_compat)
    return BayesianCorrelatedTtestResult(
        method="Bayesian correlated t-test",
        parameters=CorrelatedParameters(rope=limits, rho=rho),
        posterior_probabilities=dict(zip(REGIONS, student.masses(used), strict=True)),
        approximate=False,
        posterior=student.r_density if r_compat else student.density,
        additional=CorrelatedDetails(
            pposterior=student.cdf,
            qposterior=student.quantile,
            posterior_df=student.df,
            posterior_mean=student.location,
            posterior_sd=student.scale,
        ),
        names=pair,
    )


def _posterior(differences: Floats, size: float, rho: float, names: tuple[str, str]) -> "_Student":
    n = len(differences)
    mean = float(differences.sum()) / n
    # In units of the largest score, no square overflows or underflows.
    deviations = (differences - mean) / (size or 1)
    sd = size * math.sqrt(deviations.dot(deviations) / (n - 1))
    if sd <= ROUNDING * size:
        warn_if_identical(differences, names)
        if differences.any():
            warn(
                f"Every difference is {mean:g}, so the posterior is a single point and "
                "the probabilities carry no uncertainty."
            )
        if np.ptp(differences) == 0:
            mean, sd = float(differences[0]), 0.0
    return _Student(n - 1.0, mean, sd * math.sqrt(1 / n + rho / (1 - rho)))


@dataclass(frozen=True)
class _Student:
    """A Student distribution, whose methods pickle. With no scale it is a single point."""

    df: float
    location: float
    scale: float

    def masses(self, rope: tuple[float, float]) -> Sequence[float]:
        """As `student_masses`, in plain floats for speed."""
        if self.scale == 0:
            return list(region_of(np.array(self.location), rope).astype(float))
        low, high = (rope[0] - self.location) / self.scale, (rope[1] - self.location) / self.scale
        left, right, above, below = special.stdtr(self.df, (low, -high, -low, high)).tolist()
        return left, above - right if low > 0 else below - left, right

    def density(self, mu: ArrayLike) -> Any:
        """The posterior density of the mean difference at `mu`."""
        DENSITY_NOT_SCALED.follow_r(False)
        if self.scale == 0:
            return np.where(np.equal(mu, self.location), np.inf, 0.0)[()]
        return self._standard_density(mu) / self.scale

    def r_density(self, mu: ArrayLike) -> Any:
        """R's density at `mu`, which is the posterior density times the scale."""
        DENSITY_NOT_SCALED.follow_r(True)
        return self._standard_density(mu)

    def cdf(self, mu: ArrayLike) -> Any:
        """The posterior probability that the mean difference is at most `mu`."""
        if self.scale == 0:
            return np.greater_equal(mu, self.location) * 1.0
        return special.stdtr(self.df, self._standardise(mu))

    def quantile(self, q: ArrayLike) -> Any:
        """The mean difference below which lies the posterior probability `q`."""
        q = np.asarray(q, dtype=float)
        if ((q < 0) | (q > 1)).any():
            raise ValueError(f"q must be a probability, from 0 to 1, not {q}.")
        if self.scale == 0:
            return self.location + 0 * q
        return self.location + self.scale * t_quantile(q, self.df)

    def _standardise(self, mu: ArrayLike) -> Any:
        with np.errstate(divide="ignore", invalid="ignore"):
            return (np.asarray(mu, dtype=float) - self.location) / self.scale

    def _standard_density(self, mu: ArrayLike) -> Any:
        kernel = -(self.df + 1) / 2 * np.log1p(self._standardise(mu) ** 2 / self.df)
        return np.exp(kernel - special.betaln(0.5, self.df / 2)) / math.sqrt(self.df)
