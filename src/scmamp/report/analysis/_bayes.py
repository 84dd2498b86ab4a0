"""The Bayesian test that suits the data, read in the direction that is better."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

import scmamp
from scmamp._alerts import warn
from scmamp._core.progress import progress_bar
from scmamp._core.results import Result, result
from scmamp._options import option
from scmamp.bayes._batch import Batch, sampling_figures
from scmamp.bayes._results import HierarchicalResult, SignedRankResult
from scmamp.bayes._run import Engine
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._settings import Settings

Posterior = SignedRankResult | HierarchicalResult

_OUTCOMES = ("better", "equivalent", "worse")
_FIGURES = [*(f"p_{name}" for name in _OUTCOMES), "mc_error", "r_hat", "ess", "divergences"]
#: Enough for a Monte Carlo error of at most 0.005.
_SIGNED_RANK_DRAWS = 10_000
#: With fewer, a probability of 0.95 has a Monte Carlo error above 0.01.
_FEWEST_DRAWS = 500
#: The draws of every pair would fill the memory.
_KEPT = 3


@result
class BayesianComparison(Result):
    """The Bayesian part of a comparison.

    Attributes
    ----------
    test : str
        "signed-rank" or "hierarchical".
    engine : str or None
        The sampler of the hierarchical test.
    draws : int
        The posterior draws for each pair.
    pairs : DataFrame
        A row for each pair, in the order of the frequentist table.
    posteriors : tuple
        The tests' own results for the first three pairs. In these, Right means that x is larger.
    """

    test: str
    engine: str | None
    draws: int
    pairs: pd.DataFrame
    posteriors: tuple[Posterior, ...]


def run_bayes(
    data: Data, pairs: pd.DataFrame, settings: Settings, nsim: int | None, engine: Engine
) -> BayesianComparison:
    """Test each of the `pairs`, all with one seed."""
    test = _bind(data, settings, nsim, engine)
    rows: list[dict[str, Any]] = []
    kept: list[Posterior] = []
    batch = Batch()
    with progress_bar("Comparing pairs", len(pairs), None) as bar:
        for first, second in zip(pairs["first"], pairs["second"], strict=True):
            found, alerts = batch.attempt(f"{first} against {second}", partial(test, first, second))
            row = {"first": first, "second": second, "warnings": alerts}
            rows.append(row | _read(found, settings))
            kept += [found] if found is not None and len(kept) < _KEPT else []
            bar.update()
    for category, messages in batch.alerts.items():
        pair, message = next(iter(messages.items()))
        others = f" ({len(messages)} pairs gave such a warning)" if len(messages) > 1 else ""
        warn(f"Bayesian test of {pair}{others}: {message}", category)
    return BayesianComparison(
        test="signed-rank" if data.folds is None else "hierarchical",
        engine=getattr(kept[0], "engine", None) if kept else None,
        draws=len(kept[0].posterior) if kept else 0,
        pairs=pd.DataFrame(rows, columns=["first", "second", "verdict", *_FIGURES, "warnings"]),
        posteriors=tuple(kept),
    )


def _bind(
    data: Data, settings: Settings, nsim: int | None, engine: Engine
) -> Callable[[str, str], Posterior]:
    width = settings.rope or 0.0
    shared: dict[str, Any] = {"rope": (0.0 - width, width), "seed": settings.seed}
    if data.folds is None:
        scores, draws = data.scores, nsim or _SIGNED_RANK_DRAWS
        if draws < _FEWEST_DRAWS:
            few = option("nsim", draws)
            warn(f"{few} is too few draws to trust a Bayesian verdict. Leave it out.")
        return lambda x, y: scmamp.bSignedRankTest(
            scores[x], scores[y], nsim=draws, names=(x, y), r_compat=settings.r_compat, **shared
        )
    folds = data.folds.fold_matrices()
    shared |= {"rho": settings.rho, "engine": engine} | ({"nsim": nsim} if nsim else {})
    return lambda x, y: scmamp.bHierarchicalTest(folds[x], folds[y], names=(x, y), **shared)


def _read(found: Posterior | None, settings: Settings) -> dict[str, Any]:
    """The probabilities that the first algorithm is better, equivalent and worse."""
    if found is None:
        return {"verdict": "undecided"}
    regions = ["Right", "Rope", "Left"] if settings.decreasing else ["Left", "Rope", "Right"]
    chances = dict(zip(_OUTCOMES, found.posterior_probabilities[regions], strict=True))
    likeliest = max(chances, key=chances.__getitem__)
    verdict = likeliest if chances[likeliest] >= 1 - settings.alpha else "undecided"
    row = {f"p_{name}": chance for name, chance in chances.items()}
    return row | {"verdict": verdict} | sampling_figures(found)
