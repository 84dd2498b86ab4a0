"""Simulation-based calibration of the NumPy samplers: ``python -m r_reference.sbc``.

Parameters are drawn from the prior and data from them. If a sampler is right, the rank of each
true value among its posterior draws is uniform (Talts et al. 2018).
"""

import argparse
import sys

import numpy as np
from scipy import stats

from scmamp.bayes.samplers._hierarchical_model import HierarchicalModel
from scmamp.bayes.samplers._plackett_luce_model import PlackettLuceModel

#: Draws for each replication, so that there are ten ranks.
DRAWS = 9
#: A right sampler fails a whole run this often.
LEVEL = 0.001

#: Bounds narrow enough that every truncation matters.
BOUNDS = {
    "sigma_upper": 2.0,
    "std0_upper": 1.5,
    "delta0_bounds": (-0.5, 1.0),
    "alpha_bounds": (0.5, 5.0),
    "beta_bounds": (0.05, 0.15),
}
HEAVY_TAILS = BOUNDS | {"beta_bounds": (0.5, 3.0)}


def hierarchical_ranks(
    rng, replications, datasets, folds, bounds=BOUNDS, rho=0.1, assumed_rho=None
):
    """Ranks by quantity. Each replication is one chain, with data of its own."""
    size = replications, 1
    truth = {
        name: rng.uniform(*bounds[f"{name}_bounds"], size) for name in ("delta0", "alpha", "beta")
    }
    truth["std0"] = rng.uniform(0, bounds["std0_upper"], size)
    truth["nu"] = 1 + rng.gamma(truth["alpha"], 1 / truth["beta"])
    truth["sigma"] = rng.uniform(0, bounds["sigma_upper"], (replications, datasets))
    truth["delta"] = truth["delta0"] + truth["std0"] * rng.standard_t(
        truth["nu"], truth["sigma"].shape
    )
    correlation = rho + (1 - rho) * np.eye(folds)
    noise = rng.multivariate_normal(
        np.zeros(folds), correlation, truth["sigma"].shape, method="cholesky"
    )
    data = truth["delta"][..., None] + truth["sigma"][..., None] * noise

    rho = rho if assumed_rho is None else assumed_rho
    chains = HierarchicalModel.of(data[0], rho, **bounds).chains(replications, rng)
    chains.model = model = HierarchicalModel.of(data, rho, **bounds)
    chains.delta = model.means

    def quantities(state):
        first = {name: value.reshape(replications, -1)[:, 0] for name, value in state.items()}
        return first | {
            "log likelihood": model.log_likelihood(state["delta"], state["sigma"]).sum(axis=1)
        }

    for _ in range(200):
        chains.advance(tuning=True)
    true = quantities(truth)
    ranks = dict.fromkeys(true, 0)
    for _ in range(DRAWS):
        for _ in range(8):
            chains.advance(tuning=False)
        drawn = quantities(chains.state())
        ranks = {name: ranks[name] + (drawn[name] < true[name]) for name in true}
    return ranks


def plackett_luce_ranks(rng, replications, problems, prior, assumed_prior=None):
    """Ranks by quantity. Each draw is the end of a chain of its own."""
    ranks = []
    for _ in range(replications):
        truth = rng.dirichlet(prior)
        # In a race of exponential times, each place goes out in proportion to the weights.
        best_first = np.argsort(rng.exponential(1 / truth, (problems, len(truth))), axis=1)
        model = PlackettLuceModel.of(best_first, np.array(assumed_prior or prior, dtype=float))
        chains = model.chains(DRAWS, rng)
        for _ in range(10):
            chains.advance(tuning=False)
        weights = np.vstack([truth, chains.state()["weights"]])
        values = np.column_stack([weights, model.log_likelihood(weights)])
        ranks.append((values[1:] < values[0]).sum(axis=0))
    names = [*(f"weight {j + 1}" for j in range(len(prior))), "log likelihood"]
    return dict(zip(names, np.transpose(ranks), strict=True))


def uniformity(ranks):
    """The smallest chi-squared p-value of any quantity's ranks, with Bonferroni's correction."""
    counts = [np.bincount(values, minlength=DRAWS + 1) for values in ranks.values()]
    return min(1, len(counts) * stats.chisquare(counts, axis=1).pvalue.min())


def main():
    parser = argparse.ArgumentParser(description="Calibrate the NumPy samplers by simulation.")
    parser.add_argument("--replications", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    designs = {
        "hierarchical, 3 data sets of 2 folds": (hierarchical_ranks, 3, 2),
        "hierarchical, 10 of 10": (hierarchical_ranks, 10, 10),
        "hierarchical, 10 of 10, heavy tails": (hierarchical_ranks, 10, 10, HEAVY_TAILS),
        "hierarchical, 30 of 100": (hierarchical_ranks, 30, 100),
        "Plackett-Luce, 3 problems": (plackett_luce_ranks, 3, [1, 1, 1]),
        "Plackett-Luce, 40 problems, uneven prior": (plackett_luce_ranks, 40, [0.3, 0.5, 1, 2, 5]),
    }
    rng, failed = np.random.default_rng(options.seed), False
    for name, (simulate, *design) in designs.items():
        p = uniformity(simulate(rng, options.replications, *design))
        fails = p < LEVEL / len(designs)
        failed |= fails
        print(f"{name}: p = {p:.3g}{' FAILED' if fails else ''}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
