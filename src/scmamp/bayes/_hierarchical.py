"""The Bayesian hierarchical test (Corani et al. 2017)."""

import os
from collections.abc import Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_number, as_positive, as_rho
from scmamp._core.types import Floats, TableLike
from scmamp._differences.bayes import SCRATCH_VARIABLES, SETTINGS_RESCALED
from scmamp.bayes._diagnostics import diagnose, share_error
from scmamp.bayes._draws import Draws, join_chains, write_chains
from scmamp.bayes._folds import fold_differences
from scmamp.bayes._inputs import as_rope, pair_names
from scmamp.bayes._regions import REGIONS, by_region, largest_region, region_of, student_masses
from scmamp.bayes._results import HierarchicalDetails, HierarchicalParameters, HierarchicalResult
from scmamp.bayes._run import Engine, Sampling, plan_run
from scmamp.bayes.samplers._engines import sample
from scmamp.bayes.samplers._hierarchical_model import HierarchicalModel

#: The parameters that have the units of the data.
_IN_DATA_UNITS = ("delta0", "std0", "delta", "sigma")


def bHierarchicalTest(
    x_matrix: TableLike,
    y_matrix: TableLike | None = None,
    rho: float | None = None,
    std_upper: float = 1000,
    d0_lower: float | None = None,
    d0_upper: float | None = None,
    alpha_lower: float = 0.5,
    alpha_upper: float = 5,
    beta_lower: float = 0.05,
    beta_upper: float = 0.15,
    rope: Sequence[float] = (-0.01, 0.01),
    nsim: int = 2000,
    nchains: int = 8,
    parallel: bool = True,
    stan_output_file: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    *,
    names: Sequence[str] | None = None,
    engine: Engine = "auto",
    progress: bool | None = None,
    **sampling: Unpack[Sampling],
) -> HierarchicalResult:
    """Compare two algorithms on the cross-validation folds of several data sets.

    Parameters
    ----------
    x_matrix, y_matrix : table
        The two algorithms' scores, with a row for each data set and a column for each fold.
        Without `y_matrix`, `x_matrix` holds the differences.
    rho : float
        The correlation between folds: ``1 / k`` for k-fold cross-validation. Required.
    std_upper : float
        The upper bounds of the standard deviations, as a multiple of those observed.
    d0_lower, d0_upper : float, optional
        Bounds of the mean difference. By default, minus and plus the largest absolute difference.
    alpha_lower, alpha_upper, beta_lower, beta_upper : float
        Bounds of the shape and the rate of the gamma prior on the degrees of freedom.
    rope : (float, float)
        The region of practical equivalence, in the units of the data.
    nsim, nchains : int
        The iterations of each chain, of which half are warm-up, and the number of chains.
    parallel : bool
        Whether Stan's chains, or the pairs of `bAllPairs`, run at the same time. It
        does not change the result.
    stan_output_file : path, optional
        Write each chain's draws to a CSV file: ``"out"`` gives ``out_1.csv`` and so on.
    seed : int, optional
        By default a fresh one, which the result records.
    names : (str, str), optional
        The algorithms' names.
    engine : {"auto", "stan", "numpy"}
        Both sample the same posterior. "auto" is Stan where CmdStan is found.
    progress : bool, optional
        Whether to show a progress bar. By default, on a terminal only.
    **sampling
        rstan's `warmup`, `thin` and `control` (``adapt_delta`` and ``max_treedepth``, for Stan).

    Returns
    -------
    HierarchicalResult
        `posterior` holds each draw's probabilities that a new data set falls in Left (y is
        larger), Rope and Right (x is larger). `posterior_probabilities` is how often each of the
        three is the largest.

    Warns
    -----
    ConvergenceWarning
        If R-hat or an effective sample size is poor, or Stan's sampler diverged.

    References
    ----------
    Corani, G., Benavoli, A., Demsar, J., Mangili, F. and Zaffalon, M. (2017). Statistical
    comparison of classifiers through Bayesian hierarchical modelling. Machine Learning 106,
    1817-1837.

    Examples
    --------
    >>> rng = np.random.RandomState(0)
    >>> y = rng.uniform(0.7, 0.9, (8, 1)) + rng.normal(0, 0.02, (8, 10))
    >>> x = y + rng.normal(0.04, 0.01, (8, 1)) + rng.normal(0, 0.02, (8, 10))
    >>> res = bHierarchicalTest(x, y, rho=0.1, engine="numpy", seed=1)
    >>> res.posterior_probabilities.round(1).to_dict()
    {'Left': 0.0, 'Rope': 0.0, 'Right': 1.0}
    """
    rho, limits, pair = as_rho(rho), as_rope(rope), pair_names(names, None, None)
    run = plan_run(
        "bHierarchicalTest", engine, nsim, nchains, parallel, stan_output_file, seed, progress,
        **sampling,
    )  # fmt: skip
    folds = fold_differences(x_matrix, y_matrix, limits, pair, run.rng("data"))
    delta0 = _bounds(
        "d0",
        -folds.largest if d0_lower is None else d0_lower,
        folds.largest if d0_upper is None else d0_upper,
    )
    alpha = _bounds("alpha", alpha_lower, alpha_upper, positive=True)
    beta = _bounds("beta", beta_lower, beta_upper, positive=True)
    std_upper = as_positive(std_upper, "std_upper")

    scaled = folds.values / folds.scale
    model = HierarchicalModel.of(
        scaled,
        rho,
        sigma_upper=std_upper * scaled.std(axis=1, ddof=1).mean(),
        std0_upper=std_upper * scaled.mean(axis=1).std(ddof=1),
        delta0_bounds=(delta0[0] / folds.scale, delta0[1] / folds.scale),
        alpha_bounds=alpha,
        beta_bounds=beta,
    )
    drawn = sample(model, run)
    draws = drawn.draws | {name: drawn.draws[name] * folds.scale for name in _IN_DATA_UNITS}
    if run.output_file:
        write_chains(run.output_file, draws, folds.labels)

    masses = student_masses(draws["nu"], draws["delta0"], draws["std0"], limits)
    largest = largest_region(masses)
    SETTINGS_RESCALED.note()
    return HierarchicalResult(
        method="Hierarchical Bayesian correlated model",
        parameters=HierarchicalParameters(
            rho=rho, std_upper=std_upper, d0_lower=delta0[0], d0_upper=delta0[1],
            alpha_lower=alpha[0], alpha_upper=alpha[1], beta_lower=beta[0], beta_upper=beta[1],
            rope=limits, nsim=run.nsim, nchains=run.chains,
        ),
        posterior_probabilities=by_region(largest.mean(axis=(0, 1))),
        approximate=True,
        posterior=pd.DataFrame(join_chains(masses), columns=list(REGIONS)),
        additional=HierarchicalDetails(
            per_dataset=_per_dataset(join_chains(draws["delta"]), limits, folds.labels),
            global_sign=_signs(draws["delta0"]),
            stan_results=_as_in_r(drawn.draws, model),
        ),
        names=pair,
        scale=folds.scale,
        mc_error=by_region(share_error(largest)),
        engine=drawn.engine,
        seed=run.seed,
        diagnostics=diagnose(drawn, folds.labels),
        divergences=int(drawn.diverging.sum()),
        draws=draws,
        diverging=drawn.diverging,
    )  # fmt: skip


def _bounds(name: str, lower: float, upper: float, positive: bool = False) -> tuple[float, float]:
    low, high = as_number(lower, f"{name}_lower"), as_number(upper, f"{name}_upper")
    if low >= high:
        raise ValueError(
            f"{name}_lower must be below {name}_upper, but they are {low:g} and {high:g}."
        )
    if positive and low < 0:
        raise ValueError(f"{name}_lower cannot be negative, but is {low:g}.")
    return low, high


def _per_dataset(delta: Floats, rope: tuple[float, float], labels: pd.Index) -> pd.DataFrame:
    left, inside, right = region_of(delta, rope).mean(axis=0).T
    columns = {"mean_delta": delta.mean(axis=0), "Left": left, "Right": right, "Rope": inside}
    return pd.DataFrame(columns, index=labels)


def _signs(delta0: Floats) -> "pd.Series[float]":
    return pd.Series({"Negative": np.mean(delta0 <= 0), "Positive": np.mean(delta0 > 0)})


def _as_in_r(draws: Draws, model: HierarchicalModel) -> dict[str, Floats]:
    SCRATCH_VARIABLES.note()
    joined = {name: join_chains(values) for name, values in draws.items()}
    return {name: joined[name] for name in _IN_DATA_UNITS} | {
        "gammaAlpha": joined["alpha"],
        "gammaBeta": joined["beta"],
        "nu": joined["nu"],
        "logDetSigma": model.log_determinant(joined["sigma"]),
        "logLik": model.log_likelihood(joined["delta"], joined["sigma"]),
    }
