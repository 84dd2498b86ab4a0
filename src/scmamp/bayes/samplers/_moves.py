"""Steps of a Markov chain that leave their target distribution unchanged, for many chains."""

import numpy as np
from scipy import special

from scmamp._core.types import Floats, Ints

_POINTS = 8
#: Tuning aims at this mean move, in lattice points, and closes in at this rate.
_MEAN_MOVE, _TUNING_RATE = 1.0, 0.05


def pick(log_density: Floats, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """An index that takes one candidate from each row, in proportion to its density."""
    columns = (log_density + rng.gumbel(size=log_density.shape)).argmax(axis=1)
    return np.arange(len(columns))[:, None], columns[:, None]


class Lattice:
    """A step among evenly spaced points, one of which is the current one.

    The current point takes each place in the row with equal chance, so every point would have
    proposed the same row equally often. All points are evaluated in one array operation.
    """

    def __init__(self, chains: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._spacing = np.full((chains, 1), 0.3)
        self._rows = np.arange(chains)[:, None]
        self._place = np.zeros((chains, 1), dtype=np.intp)

    def offsets(self) -> Floats:
        """A new row of distances from the current point, for each chain."""
        place, stretch = self._rng.random((2, *self._spacing.shape))
        self._place = (_POINTS * place).astype(np.intp)
        return np.asarray((np.arange(_POINTS) - self._place) * (self._spacing * (0.5 + stretch)))

    def pick(self, log_density: Floats, tuning: bool) -> tuple[Ints, Ints]:
        """Choose among the last offsets: at random while `tuning`, and then by overrelaxation."""
        if not tuning:
            return self._rows, self._opposite(log_density)
        rows, columns = pick(log_density, self._rng)
        change = np.exp(_TUNING_RATE * (np.abs(columns - self._place) - _MEAN_MOVE))
        self._spacing = np.minimum(self._spacing * change, 3)
        return rows, columns

    def _opposite(self, log_density: Floats) -> Ints:
        """The point at quantile 1 - q, from the current one at q. This suppresses a random walk."""
        density = np.exp(log_density - log_density.max(axis=1, keepdims=True))
        cumulative, here = density.cumsum(axis=1), (self._rows, self._place)
        below = cumulative[here] - density[here] * self._rng.random(self._place.shape)
        return np.asarray((cumulative < cumulative[:, -1:] - below).sum(axis=1, keepdims=True))


def truncated_normal(
    mean: Floats, sd: Floats, bounds: tuple[float, float], rng: np.random.Generator
) -> Floats:
    """Normal variates within `bounds`, however far in the tail those lie."""
    values = mean + sd * rng.standard_normal(mean.shape)
    outside = (values < bounds[0]) | (values > bounds[1])
    if outside.any():
        # Invert the distribution function in logarithms, reflected into the lower tail.
        mean, sd = mean[outside], sd[outside]
        sd = np.where(mean < bounds[0], -sd, sd)
        low, high = np.sort([special.log_ndtr((bound - mean) / sd) for bound in bounds], axis=0)
        log_p = high + np.log1p(rng.random(len(mean)) * np.expm1(low - high))
        values[outside] = np.clip(mean + sd * special.ndtri_exp(log_p), *bounds)
    return values


def truncated_gamma(shape: float, least: Floats, rng: np.random.Generator) -> Floats:
    """Gamma variates of rate 1, each at least its entry in `least`."""
    values = rng.standard_gamma(shape, least.shape)
    outside = values < least
    if outside.any():
        least = least[outside]
        tail, uniform = special.gammaincc(shape, least), 1 - rng.random(len(least))
        # Where the tail underflows, it is exponential with the density's rate of decay.
        far = tail < 1e-280
        decay = 1 - np.where(far, (shape - 1) / least, 0)
        inverse = special.gammainccinv(shape, tail * uniform)
        values[outside] = np.where(far, least - np.log(uniform) / decay, inverse)
    return values
