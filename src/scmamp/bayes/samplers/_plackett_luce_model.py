"""The Plackett-Luce model with a Dirichlet prior, and its NumPy sampler.

A ranking is built from the top: each place goes to an algorithm with its share of the weight
that is not yet placed. The Dirichlet weights are independent gamma strengths over their sum.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import linalg

from scmamp._core.types import Floats, Ints
from scmamp.bayes.samplers._moves import pick

#: Keeps the logarithm finite where a tiny prior makes a strength underflow.
_WEAKEST = 1e-290
#: The most rounds spent finding the mode.
_NEWTON_STEPS = 200
#: A jump has as many proposals as fit in this many cells of rankings, up to a limit.
_PROPOSAL_CELLS, _MOST_PROPOSALS = 1000, 16
#: Array cells handled at a time.
_CHUNK = 2**18


@dataclass(frozen=True)
class PlackettLuceModel:
    """The distinct rankings, each listing the algorithms from worst to best, and their counts."""

    name: ClassVar[str] = "plackett_luce"
    parameters: ClassVar[tuple[str, ...]] = ("weights",)

    worst_first: Ints
    counts: Floats
    prior: Floats

    @classmethod
    def of(cls, best_first: Ints, prior: Floats) -> "PlackettLuceModel":
        """The model for rows that list the algorithms from best to worst."""
        distinct, counts = np.unique(best_first[:, ::-1], axis=0, return_counts=True)
        return cls(distinct, counts.astype(float), prior)

    def stan_data(self) -> dict[str, Any]:
        rankings, algorithms = self.worst_first.shape
        sizes = {"rankings": rankings, "algorithms": algorithms}
        return vars(self) | sizes | {"worst_first": self.worst_first + 1}

    def stan_start(self, rng: np.random.Generator) -> dict[str, Any]:
        return {"weights": rng.dirichlet(np.full(len(self.prior), 2.0))}

    def chains(self, count: int, rng: np.random.Generator) -> "PlackettLuceChains":
        return PlackettLuceChains(self, count, rng)

    def unplaced(self, strengths: Floats) -> Floats:
        """The strength that competes for each place but the last: (places, rankings, draws)."""
        totals = np.ascontiguousarray(strengths.T).take(self.worst_first.T, axis=0)
        for place in range(1, len(totals)):  # Several times faster than cumsum along this axis.
            totals[place] += totals[place - 1]
        return totals[1:]

    @property
    def wins(self) -> Floats:
        """How often each algorithm is placed ahead of another."""
        last = np.bincount(self.worst_first[:, 0], self.counts, len(self.prior))
        return np.asarray(self.counts.sum() - last)

    def log_likelihood(self, strengths: Floats) -> Floats:
        """For each row of `strengths`, whose sum does not matter."""
        strengths = np.maximum(strengths, _WEAKEST)
        step = max(8, _CHUNK // self.worst_first.size)
        chunks = (strengths[start : start + step] for start in range(0, len(strengths), step))
        rivals = [self.counts @ np.log(self.unplaced(chunk)).sum(axis=0) for chunk in chunks]
        return np.asarray(np.log(strengths) @ self.wins - np.concatenate(rivals))


class PlackettLuceChains:
    """The Gibbs sampler of Caron and Doucet (2012), with a jump between its sweeps.

    Gibbs steps are short where the algorithms are far apart. The jump proposes fresh points
    from an approximation of the posterior, and so crosses it at once.
    """

    def __init__(self, model: PlackettLuceModel, chains: int, rng: np.random.Generator) -> None:
        self.model, self.rng = model, rng
        self.shapes = model.prior + model.wins
        rankings = len(model.counts)
        #: For each algorithm and ranking, its cell in a flat array of (places, rankings).
        self.cells = np.argsort(model.worst_first, axis=1).T * rankings + np.arange(rankings)
        self.proposals = int(np.clip(_PROPOSAL_CELLS // model.worst_first.size, 1, _MOST_PROPOSALS))
        #: The proposal is Student. Heavy tails would waste proposals in many dimensions.
        self.df = len(model.prior) + 1
        self.centre, self.root = self._approximation()
        self.weights = _from_logs(self.centre + 2 * self._shocks(chains))

    def advance(self, tuning: bool) -> None:
        self._gibbs_sweep()
        self._jump()

    def state(self) -> dict[str, Floats]:
        return {"weights": self.weights}

    def _gibbs_sweep(self) -> None:
        """Each place takes an exponential time, given which the strengths are gamma."""
        model = self.model
        # The data say nothing of the strengths' sum, so it is drawn from its prior.
        total = self.rng.standard_gamma(model.prior.sum(), (len(self.weights), 1))
        rates = model.unplaced(self.weights)
        if model.counts.max() == 1:
            times = self.rng.standard_exponential(rates.shape)
        else:
            times = self.rng.standard_gamma(model.counts[:, None], rates.shape)
        waited = self._exposure(times / rates)
        self.weights = _normalised(
            self.rng.standard_gamma(self.shapes, waited.shape) / (total + waited)
        )

    def _exposure(self, times: Floats) -> Floats:
        """Each algorithm's sum of `times` over the places for which it competes."""
        for place in reversed(range(len(times) - 1)):
            times[place] += times[place + 1]
        by_cell = np.concatenate([times[:1], times]).reshape(-1, times.shape[2])
        return np.asarray(np.einsum("ard->da", by_cell.take(self.cells, axis=0)))

    def _jump(self) -> None:
        """Choose among the current point and fresh proposals, by their importance weights."""
        chains, k = self.weights.shape
        proposed = _from_logs(self.centre + self._shocks(chains * self.proposals))
        points = np.concatenate([self.weights[:, None], proposed.reshape(chains, -1, k)], axis=1)
        flat = points.reshape(-1, k)
        merit = self._log_posterior(flat) - self._log_proposal(flat)
        self.weights = points[pick(merit.reshape(chains, -1), self.rng)][:, 0]

    def _log_posterior(self, weights: Floats) -> Floats:
        """The density of the log weights' differences."""
        return np.asarray(self.model.log_likelihood(weights) + np.log(weights) @ self.model.prior)

    def _shocks(self, count: int) -> Floats:
        """Student deviations of the log weights from the centre, with the last held at 0."""
        normal = self.rng.standard_normal((len(self.root), count))
        spread = np.sqrt(self.df / self.rng.chisquare(self.df, count))
        shocks = np.zeros((count, len(self.centre)))
        shocks[:, :-1] = linalg.solve_triangular(self.root, normal * spread, check_finite=False).T
        return shocks

    def _log_proposal(self, weights: Floats) -> Floats:
        shocks = np.log(weights) - self.centre
        distance = (((shocks[:, :-1] - shocks[:, -1:]) @ self.root.T) ** 2).sum(axis=1)
        return np.asarray(-(self.df + len(self.root)) / 2 * np.log1p(distance / self.df))

    def _approximation(self) -> tuple[Floats, Floats]:
        """The mode of the log weights, and the Cholesky factor of the curvature there."""
        centre = np.zeros(len(self.shapes))
        for _ in range(_NEWTON_STEPS):
            gradient, curvature = self._derivatives(_from_logs(centre))
            root = linalg.cholesky(curvature[:-1, :-1] + 1e-6 * np.eye(len(centre) - 1))
            step = linalg.cho_solve((root, False), gradient[:-1])
            # Damped, so that no gap between neighbours in the order changes by more than 1.
            centre[:-1] += step / max(1, np.diff(np.sort([*step, 0])).max())
            if np.abs(step).max() < 1e-3:
                break
        return centre - centre.max(), root

    def _derivatives(self, weights: Floats) -> tuple[Floats, Floats]:
        """The log posterior's gradient and negative Hessian in the log weights."""
        model, strength = self.model, self.model.prior.sum()
        expected, overlap = strength * weights, strength * np.outer(weights, weights)
        competing = np.zeros(model.worst_first.shape)
        rankings = np.arange(len(competing))
        for place, algorithms in enumerate(model.worst_first.T):
            competing[rankings, algorithms] = weights[algorithms]
            if place:
                shares = competing / competing.sum(axis=1, keepdims=True)
                expected += model.counts @ shares
                overlap += shares.T * model.counts @ shares
        return self.shapes - expected, np.diag(expected) - overlap


def _from_logs(logs: Floats) -> Floats:
    return _normalised(np.exp(logs - logs.max(axis=-1, keepdims=True)))


def _normalised(strengths: Floats) -> Floats:
    return np.maximum(strengths / strengths.sum(axis=-1, keepdims=True), _WEAKEST)
