"""The hierarchical model of Corani et al. (2017), and its NumPy sampler.

Row i holds the fold differences of data set i: jointly normal with mean delta[i], deviation
sigma[i] and correlation rho. delta[i] is Student(nu, delta0, std0), nu - 1 is Gamma(alpha, beta),
and all else is uniform. The Student is a normal whose precision has a Gamma(nu/2, nu/2) weight.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import special

from scmamp._core.types import Floats
from scmamp.bayes.samplers._moves import Lattice, pick, truncated_gamma, truncated_normal

#: Candidates for (alpha, beta) in a step.
_CANDIDATES = 6


@dataclass(frozen=True)
class HierarchicalModel:
    """The sufficient statistics of the rows, and the bounds of the uniform priors."""

    name: ClassVar[str] = "hierarchical"
    parameters: ClassVar[tuple[str, ...]] = (
        "delta0",
        "std0",
        "nu",
        "alpha",
        "beta",
        "delta",
        "sigma",
    )

    folds: int
    rho: float
    means: Floats
    #: The sum of squared deviations from the mean, over 1 - rho: sigma^2 times a chi-squared.
    squares: Floats
    #: The variance of a mean, over sigma^2.
    mean_factor: float
    sigma_upper: float
    std0_upper: float
    delta0_bounds: tuple[float, float]
    alpha_bounds: tuple[float, float]
    beta_bounds: tuple[float, float]

    @classmethod
    def of(cls, differences: Floats, rho: float, **bounds: Any) -> "HierarchicalModel":
        """The model for a table of data sets by folds."""
        n = differences.shape[-1]
        squares = n * differences.var(axis=-1) / (1 - rho)
        return cls(n, rho, differences.mean(axis=-1), squares, (1 + (n - 1) * rho) / n, **bounds)

    def start(self, rng: np.random.Generator) -> dict[str, Any]:
        """A random point inside the bounds, more dispersed than a posterior draw."""
        low, high = self.delta0_bounds
        margin = (high - low) / 100
        alpha, beta = rng.uniform(*self.alpha_bounds), rng.uniform(*self.beta_bounds)
        sigma = np.minimum(np.sqrt(self.squares / (self.folds - 1)), self.sigma_upper / 2)
        return {
            "delta0": np.clip(rng.choice(self.means), low + margin, high - margin),
            "std0": min(self.means.std() * 2, self.std0_upper) * rng.uniform(0.1, 0.9),
            "alpha": alpha,
            "beta": beta,
            "nu_excess": alpha / beta * rng.uniform(0.1, 2),
            "sigma": sigma * rng.uniform(0.7, 1.4, len(sigma)),
        }

    def stan_data(self) -> dict[str, Any]:
        return vars(self) | {"datasets": len(self.means)}

    def stan_start(self, rng: np.random.Generator) -> dict[str, Any]:
        start = self.start(rng)
        return start | {
            "sigma_logit": special.logit(start["sigma"] / self.sigma_upper),
            "standard_weight": rng.uniform(-1, 1, len(self.means)),
        }

    def chains(self, count: int, rng: np.random.Generator) -> "HierarchicalChains":
        return HierarchicalChains(self, count, rng)

    def log_determinant(self, sigma: Floats) -> Floats:
        """Of each row's covariance matrix, as the product of its eigenvalues."""
        n = self.folds
        constant = np.log(n * self.mean_factor) + (n - 1) * np.log1p(-self.rho)
        return np.asarray(constant + 2 * n * np.log(sigma))

    def log_likelihood(self, delta: Floats, sigma: Floats) -> Floats:
        """Of each row."""
        misfit = (self.squares + (self.means - delta) ** 2 / self.mean_factor) / sigma**2
        constant = self.folds * np.log(2 * np.pi)
        return np.asarray(-(constant + self.log_determinant(sigma) + misfit) / 2)


class HierarchicalChains:
    """A partially collapsed Gibbs sampler. Arrays are (chains, 1) or (chains, data sets)."""

    def __init__(self, model: HierarchicalModel, chains: int, rng: np.random.Generator) -> None:
        self.model, self.rng = model, rng
        starts = [model.start(rng) for _ in range(chains)]
        start = {name: np.vstack([point[name] for point in starts]) for name in starts[0]}
        self.delta0, self.std0 = start["delta0"], start["std0"]
        self.alpha, self.beta, self.nu_excess = start["alpha"], start["beta"], start["nu_excess"]
        self.variance = start["sigma"] ** 2
        self.delta = np.tile(model.means, (chains, 1))
        self.std0_lattice, self.nu_lattice = Lattice(chains, rng), Lattice(chains, rng)

    def advance(self, tuning: bool) -> None:
        """A kept draw repeats the steps that mix slowly, so that it is nearly independent."""
        for _ in range(1 if tuning else 2):
            self._draw_means(self._draw_weights(), tuning)
            self._draw_nu(tuning)
            self._draw_prior_of_nu()
        self._draw_variances()
        if not tuning:
            self._draw_means(self._draw_weights(), tuning)

    def state(self) -> dict[str, Floats]:
        shared = self.delta0, self.std0, self.nu_excess + 1, self.alpha, self.beta
        values = [value[:, 0] for value in shared] + [self.delta, np.sqrt(self.variance)]
        return dict(zip(self.model.parameters, values, strict=True))

    def _draw_weights(self) -> Floats:
        nu = self.nu_excess + 1
        rate = (nu + ((self.delta - self.delta0) / self.std0) ** 2) / 2
        return np.asarray(self.rng.standard_gamma((nu + 1) / 2, rate.shape) / rate)

    def _draw_means(self, weights: Floats, tuning: bool) -> None:
        """std0 and delta0 with delta integrated out, lest a small std0 trap them; then delta."""
        model, noise = self.model, self.model.mean_factor * self.variance

        std0 = self.std0 * np.exp(self.std0_lattice.offsets())
        total = (std0**2)[..., None] / weights[:, None] + noise[:, None]
        misfit = np.log(total) + ((model.means - self.delta0) ** 2)[:, None] / total
        log_density = np.log(std0) - misfit.sum(axis=2) / 2
        log_density[std0 > model.std0_upper] = -np.inf
        self.std0 = std0[self.std0_lattice.pick(log_density, tuning)]

        between = self.std0**2 / weights
        precisions = 1 / (between + noise)
        precision = precisions.sum(axis=1, keepdims=True)
        centre = (precisions * model.means).sum(axis=1, keepdims=True) / precision
        self.delta0 = truncated_normal(centre, precision**-0.5, model.delta0_bounds, self.rng)

        trust = between * precisions
        shocks = np.sqrt(trust * noise) * self.rng.standard_normal(noise.shape)
        self.delta = self.delta0 + trust * (model.means - self.delta0) + shocks

    def _draw_variances(self) -> None:
        """Under a uniform sigma, 1 / sigma^2 is gamma with shape (folds - 1) / 2."""
        model = self.model
        rate = (model.squares + (model.means - self.delta) ** 2 / model.mean_factor) / 2
        least = rate / model.sigma_upper**2
        self.variance = rate / truncated_gamma((model.folds - 1) / 2, least, self.rng)

    def _draw_nu(self, tuning: bool) -> None:
        """nu with the weights integrated out, along the ridge where log(std0) + 1 / nu is fixed."""
        excess = self.nu_excess * np.exp(self.nu_lattice.offsets())
        nu = excess + 1
        std0 = self.std0 * np.exp(1 / (self.nu_excess + 1) - 1 / nu)
        distances = ((self.delta - self.delta0) ** 2)[:, None] / (nu * std0**2)[..., None]
        constant = special.betaln(nu / 2, 0.5) + np.log(nu * std0**2) / 2
        log_density = (
            special.xlogy(self.alpha, excess)
            - self.beta * excess
            + np.log(std0)
            - self.delta.shape[1] * constant
            - (nu + 1) / 2 * np.log1p(distances).sum(axis=2)
        )
        log_density[std0 > self.model.std0_upper] = -np.inf
        chosen = self.nu_lattice.pick(log_density, tuning)
        self.nu_excess, self.std0 = excess[chosen], std0[chosen]

    def _draw_prior_of_nu(self) -> None:
        """Choose among the current (alpha, beta) and draws from their prior."""
        shape = len(self.alpha), _CANDIDATES
        alpha = self.rng.uniform(*self.model.alpha_bounds, shape)
        beta = self.rng.uniform(*self.model.beta_bounds, shape)
        alpha[:, :1], beta[:, :1] = self.alpha, self.beta
        scaled = beta * self.nu_excess
        chosen = pick(special.xlogy(alpha, scaled) - scaled - special.gammaln(alpha), self.rng)
        self.alpha, self.beta = alpha[chosen], beta[chosen]
