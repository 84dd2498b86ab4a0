"""The Bayesian Plackett-Luce model (Calvo, Ceberio and Lozano 2018)."""

import itertools
import os
from collections.abc import Mapping
from typing import Unpack

import numpy as np
import pandas as pd
from scipy import special

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_flag
from scmamp._core.inputs import Table, as_results
from scmamp._core.types import Floats, Ints, TableLike, VectorLike
from scmamp._core.vectors import as_vector
from scmamp._differences.bayes import MATRIX_INPUT, MISSING_PLACED_LAST, SCRATCH_VARIABLES
from scmamp.bayes._diagnostics import diagnose, mc_error
from scmamp.bayes._draws import join_chains, write_chains
from scmamp.bayes._results import PlackettLuceParameters, PlackettLuceResult
from scmamp.bayes._run import Engine, Sampling, plan_run
from scmamp.bayes.samplers._engines import sample
from scmamp.bayes.samplers._plackett_luce_model import PlackettLuceModel


def bPlackettLuceModel(
    x_matrix: TableLike,
    min: bool = True,
    prior: VectorLike | None = None,
    nsim: int = 2000,
    nchains: int = 8,
    parallel: bool = True,
    stan_output_file: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    *,
    engine: Engine = "auto",
    progress: bool | None = None,
    r_compat: bool = True,
    **sampling: Unpack[Sampling],
) -> PlackettLuceResult:
    """Estimate each algorithm's probability of being the best, from its ranks on many problems.

    Parameters
    ----------
    x_matrix : table
        A row for each problem and a column for each algorithm. Ties are broken at random.
    min : bool
        Whether the smallest value is the best. Pass False for accuracies.
    prior : array_like, optional
        The Dirichlet prior of the weights, in column order. All ones by default.
    nsim, nchains, parallel, stan_output_file, seed, engine, progress, **sampling
        As in `bHierarchicalTest`.
    r_compat : bool
        R places a missing value last. True repeats that, with a warning; False drops the row.

    Returns
    -------
    PlackettLuceResult
        `posterior_weights` holds the draws of each algorithm's probability of being the best on
        a new problem, and `expected_win_prob` their means.

    Warns
    -----
    ConvergenceWarning
        If R-hat or an effective sample size is poor, or Stan's sampler diverged.

    References
    ----------
    Calvo, B., Ceberio, J. and Lozano, J. A. (2018). Bayesian inference for algorithm ranking
    analysis. Proceedings of the Genetic and Evolutionary Computation Conference Companion, 324-325.

    Examples
    --------
    >>> errors = {"A": [1, 2, 1, 1, 3, 1], "B": [2, 1, 3, 2, 4, 2], "C": [3, 4, 2, 5, 6, 3]}
    >>> bPlackettLuceModel(errors, engine="numpy", seed=1).expected_win_prob.round(1).to_dict()
    {'A': 0.7, 'B': 0.2, 'C': 0.1}
    """
    smallest_best, r_compat = as_flag(min, "min"), as_flag(r_compat, "r_compat")
    run = plan_run(
        "bPlackettLuceModel", engine, nsim, nchains, parallel, stan_output_file, seed, progress,
        **sampling,
    )  # fmt: skip
    table = _as_rankable(x_matrix, r_compat)
    algorithms = table.columns
    model = PlackettLuceModel.of(
        _best_first(table, smallest_best, run.rng("data")), _as_prior(prior, algorithms)
    )
    drawn = sample(model, run)
    if run.output_file:
        write_chains(run.output_file, drawn.draws, algorithms)

    weights = join_chains(drawn.draws["weights"])
    ranks = np.argsort(np.argsort(-weights, axis=1), axis=1) + 1
    return PlackettLuceResult(
        method="Bayesian Plackett-Luce model",
        parameters=PlackettLuceParameters(prior=model.prior, nchains=run.chains, nsim=run.nsim),
        posterior_weights=pd.DataFrame(weights, columns=algorithms, copy=True),
        expected_win_prob=pd.Series(weights.mean(axis=0), index=algorithms),
        expected_mode_rank=pd.Series(ranks.mean(axis=0), index=algorithms),
        additional=_as_in_r(weights, model),
        min=smallest_best,
        mc_error=pd.Series(mc_error(drawn.draws["weights"]), index=algorithms),
        engine=drawn.engine,
        seed=run.seed,
        diagnostics=diagnose(drawn, algorithms),
        divergences=int(drawn.diverging.sum()),
        draws=drawn.draws,
        diverging=drawn.diverging,
    )


def _as_rankable(x_matrix: TableLike, r_compat: bool) -> Table:
    if isinstance(x_matrix, np.ndarray):
        MATRIX_INPUT.note()
    table = as_results(x_matrix, "x_matrix")
    if table.incomplete.any() and not MISSING_PLACED_LAST.follow_r(r_compat):
        table = table.complete()
    for i, j in itertools.combinations(range(len(table.columns)), 2):
        if np.array_equal(table.values[:, i], table.values[:, j]):
            warn(
                f"{quote(table.columns[i])} and {quote(table.columns[j])} are identical, so only "
                "chance separates them. Check that the same results were not passed twice."
            )
    return table


def _as_prior(prior: VectorLike | None, algorithms: pd.Index) -> Floats:
    if prior is None:
        return np.ones(len(algorithms))
    values = as_vector(prior, "prior")
    if len(values) != len(algorithms) or not (values > 0).all():
        raise ValueError(
            f"prior must be {len(algorithms)} positive numbers, one for each algorithm, "
            f"not {listing(values)}."
        )
    labels = list(prior.keys()) if isinstance(prior, Mapping | pd.Series) else []
    if labels not in ([], list(algorithms), list(range(len(values)))):
        raise ValueError(f"prior's names must be the columns, in order: {listing(algorithms, 30)}.")
    return values


def _best_first(table: Table, smallest_best: bool, rng: np.random.Generator) -> Ints:
    """Each row's algorithms in order. As in R, missing values come last, in column order."""
    losses = table.values if smallest_best else -table.values
    tied = (np.diff(np.sort(losses, axis=1), axis=1) == 0).any(axis=1)
    if tied.any():
        warn(
            f"{tied.sum()} of {len(tied)} rows have ties. As in R, they are broken at random, so "
            "the result depends on the seed by more than its Monte Carlo error."
        )
    chance = np.where(np.isnan(losses), 0, rng.random(losses.shape))
    return np.asarray(np.lexsort((chance, losses), axis=1))


def _as_in_r(weights: Floats, model: PlackettLuceModel) -> dict[str, Floats]:
    SCRATCH_VARIABLES.note()
    likelihood = model.log_likelihood(weights)
    posterior = likelihood + special.xlogy(model.prior, weights).sum(axis=1)
    return {"ratings": weights, "loglik": likelihood, "lp__": posterior}
