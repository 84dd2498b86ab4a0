"""The Bayesian test that suits the data, read in the direction that is better."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import scmamp
from scmamp._core.alerts import InputWarning, warn
from scmamp._core.results import Result, result
from scmamp.bayes._diagnostics import worst
from scmamp.bayes._folds import NoPosteriorError
from scmamp.bayes._problems import as_scores
from scmamp.bayes._results import HierarchicalResult, SignedRankResult
from scmamp.bayes._run import Engine, progress_bar
from scmamp.report._data import Data
from scmamp.report._notes import collecting
from scmamp.report._settings import Settings

Posterior = SignedRankResult | HierarchicalResult

_OUTCOMES = ("better", "equivalent", "worse")
_FIGURES = [*(f"p_{name}" for name in _OUTCOMES), "mc_error", "r_hat", "ess", "divergences"]
#: Enough for a Monte Carlo error of at most 0.005.
_SIGNED_RANK_DRAWS = 10_000
#: The draws of every pair would fill the memory.
_KEPT = 3


@result
class BayesianComparison(Result):
    """The Bayesian part of a comparison."""

    #: "signed-rank" or "hierarchical".
    test: str
    engine: str | None
    draws: int
    #: A row for each pair, in the order of the frequentist table.
    pairs: pd.DataFrame
    #: The tests' own results for the first three pairs. In these, Right means that x is larger.
    posteriors: tuple[Posterior, ...]


def run_bayes(
    data: Data, pairs: pd.DataFrame, settings: Settings, nsim: int | None, engine: Engine
) -> BayesianComparison:
    """Test each of the `pairs`, all with one seed."""
    test = _bind(data, settings, nsim, engine)
    rows: list[dict[str, Any]] = []
    kept: list[Posterior] = []
    alerts: dict[type[Warning], dict[str, str]] = {}
    with progress_bar("Comparing pairs", len(pairs), None) as bar:
        for first, second in zip(pairs["first"], pairs["second"], strict=True):
            with collecting() as notes:
                found = _attempt(test, first, second)
            for message, category in notes.items():
                alerts.setdefault(category, {}).setdefault(f"{first} against {second}", message)
            row = {"first": first, "second": second, "warnings": " ".join(notes)}
            rows.append(row | _read(found, settings))
            kept += [found] if found is not None and len(kept) < _KEPT else []
            bar.update()
    for category, messages in alerts.items():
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
        return lambda x, y: scmamp.bSignedRankTest(
            scores[x], scores[y], nsim=draws, names=(x, y), **shared
        )
    folds = as_scores(data.folds, None, None, list(data.folds.columns)).fold_matrices()
    shared |= {"rho": settings.rho, "engine": engine} | ({"nsim": nsim} if nsim else {})
    return lambda x, y: scmamp.bHierarchicalTest(folds[x], folds[y], names=(x, y), **shared)


def _attempt(test: Callable[[str, str], Posterior], first: str, second: str) -> Posterior | None:
    try:
        return test(first, second)
    except NoPosteriorError as error:
        warn(str(error), InputWarning)
        return None


def _read(found: Posterior | None, settings: Settings) -> dict[str, Any]:
    """The probabilities that the first algorithm is better, equivalent and worse."""
    if found is None:
        return {"verdict": "undecided"}
    regions = ["Right", "Rope", "Left"] if settings.decreasing else ["Left", "Rope", "Right"]
    chances = dict(zip(_OUTCOMES, found.posterior_probabilities[regions], strict=True))
    likeliest = max(chances, key=chances.__getitem__)
    row = {f"p_{name}": chance for name, chance in chances.items()} | {
        "verdict": likeliest if chances[likeliest] >= 1 - settings.alpha else "undecided",
        "mc_error": found.mc_error.max(),
    }
    if isinstance(found, HierarchicalResult):
        row["r_hat"], row["ess"] = worst(found.diagnostics)
        row["divergences"] = found.divergences
    return row
