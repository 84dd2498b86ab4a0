"""The Bayesian test that suits the data, read in the direction that is better."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import scmamp
from scmamp._alerts import listing, warn
from scmamp._core.types import Floats
from scmamp._options import option
from scmamp.bayes._batch import Batch, sampling_figures
from scmamp.bayes._problems import Scores
from scmamp.bayes._results import (
    PairResult,
)
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._request import Request
from scmamp.report.analysis._settings import Settings

_PairTest = Callable[[str, str], PairResult]

_OUTCOMES = ("better", "equivalent", "worse")
_FIGURES = [*(f"p_{name}" for name in _OUTCOMES), "mc_error", "r_hat", "ess", "divergences"]
#: Enough for a Monte Carlo error of at most 0.005.
_SIGNED_RANK_DRAWS = 10_000
#: With fewer, a probability of 0.95 has a Monte Carlo error above 0.01.
_FEWEST_DRAWS = 500
#: The draws of every pair would fill the memory.
_KEPT = 3


def run_bayes(
    data: Data, pairs: pd.DataFrame, settings: Settings, request: Request
) -> BayesianComparison:
    """Test each of the `pairs`, all with one seed."""
    name, test = _choose(data, settings, request)
    each = list(zip(pairs["first"], pairs["second"], strict=True))
    kept: list[PairResult] = []

    def read(found: PairResult | None) -> dict[str, Any]:
        if found is not None and len(kept) < _KEPT:
            kept.append(found)
        return _read(found, settings)

    batch = Batch()
    calls = [(f"{x} against {y}", partial(test, x, y)) for x, y in each]
    rows = batch.run(calls, read, has_chains=name == "hierarchical", progress=request.progress)
    for category, messages in batch.alerts.items():
        pair, message = next(iter(messages.items()))
        others = f" ({len(messages)} pairs gave such a warning)" if len(messages) > 1 else ""
        warn(f"Bayesian test of {pair}{others}: {message}", category)
    outcomes = pd.DataFrame(rows, columns=["verdict", *_FIGURES, "warnings"])
    table = pairs[["first", "second"]].join(outcomes)
    return BayesianComparison(
        test=name,
        engine=getattr(kept[0], "engine", None) if kept else None,
        draws=len(kept[0]["posterior"]) if kept and not data.one_problem else 0,
        pairs=_without_false_equivalence(table, pairs["mean_difference"], settings.rope or 0.0),
        posteriors=tuple(kept),
    )


def _choose(data: Data, settings: Settings, request: Request) -> tuple[str, _PairTest]:
    """The name of the test that suits the data, and that test as a function of two algorithms."""
    width, scores, r_compat = settings.rope or 0.0, data.scores, settings.r_compat
    shared: dict[str, Any] = {"rope": (0.0 - width, width)}
    if data.one_problem:
        shared |= {"rho": settings.rho, "r_compat": r_compat}
        return "correlated", lambda x, y: scmamp.bCorrelatedTtest(scores[x], scores[y], **shared)
    shared["seed"] = settings.seed
    if data.runs is not None and data.has_folds:
        folds = _finite_folds(data.runs)
        shared |= {"rho": settings.rho, "engine": request.engine}
        shared |= {"nsim": request.nsim} if request.nsim else {}
        return "hierarchical", lambda x, y: scmamp.bHierarchicalTest(
            folds[x], folds[y], names=(x, y), **shared
        )
    draws = request.nsim or _SIGNED_RANK_DRAWS
    if draws < _FEWEST_DRAWS:
        warn(f"{option('nsim', draws)} is too few draws to trust a Bayesian verdict. Leave it out.")
    bounded = _bounded(scores, width)
    return "signed-rank", lambda x, y: scmamp.bSignedRankTest(
        *bounded(x, y), nsim=draws, names=(x, y), r_compat=r_compat, **shared
    )


def _finite_folds(runs: pd.DataFrame) -> dict[Hashable, pd.DataFrame]:
    """Each algorithm's table of problems by folds, without the problems that have a gap."""
    problems = runs.index.get_level_values(0)
    broken = problems[~np.isfinite(runs.to_numpy()).all(axis=1)].unique()
    if problems.nunique() - len(broken) < 2:
        raise ValueError(
            "The hierarchical test needs at least 2 problems on which every algorithm has a "
            f"finite result in every fold. Leave out {option('rope')}."
        )
    if len(broken):
        warn(
            "The hierarchical test leaves out the problems that have a missing or infinite fold: "
            f"{listing(broken)}."
        )
    kept = ~problems.isin(broken)
    return Scores.of_folds(runs[kept], [problems[kept]]).fold_matrices()


def _bounded(scores: pd.DataFrame, rope: float) -> Callable[[str, str], tuple[Floats, Floats]]:
    """Two algorithms' results, with a finite stand-in wherever either is infinite.

    The signed-rank test asks only where the mean of two differences lies beside the rope. So a
    difference that outweighs every finite one does as well as an infinite one.
    """
    values = scores.to_numpy()
    columns = dict(zip(scores.columns, values.T, strict=True))
    beyond = 4 * (np.abs(values[np.isfinite(values)]).max(initial=0.0) + rope) or 1.0

    def pair(first: str, second: str) -> tuple[Floats, Floats]:
        x, y = columns[first], columns[second]
        finite = np.isfinite(x) & np.isfinite(y)
        return np.where(finite, x, beyond * (x > y)), np.where(finite, y, beyond * (y > x))

    return pair


def _read(found: PairResult | None, settings: Settings) -> dict[str, Any]:
    """The probabilities that the first algorithm is better, equivalent and worse."""
    if found is None:
        return {"verdict": "undecided"}
    regions = ["Right", "Rope", "Left"] if settings.decreasing else ["Left", "Rope", "Right"]
    by_region = found.posterior_probabilities.to_dict()
    chances = {outcome: by_region[name] for outcome, name in zip(_OUTCOMES, regions, strict=True)}
    likeliest = max(chances, key=chances.__getitem__)
    verdict = likeliest if chances[likeliest] >= 1 - settings.alpha else "undecided"
    row = {f"p_{name}": chance for name, chance in chances.items()}
    return row | {"verdict": verdict} | sampling_figures(found)


def _without_false_equivalence(
    table: pd.DataFrame, mean_differences: "pd.Series[float]", rope: float
) -> pd.DataFrame:
    """Withhold the verdict of equivalence where the mean difference is more than twice the rope.

    The tests speak of the typical problem. Two algorithms that tie on four problems of five pass
    as equivalent, however far apart they are on the fifth.
    """
    withheld = (table["verdict"] == "equivalent") & ~(mean_differences.abs() <= 2 * rope)
    if withheld.any():
        first = int(withheld.argmax())
        size = abs(mean_differences[first])
        others = f" This holds for {withheld.sum()} pairs." if withheld.sum() > 1 else ""
        warn(
            f"{table['first'][first]} and {table['second'][first]} are not declared equivalent. "
            "They are within the rope on a typical problem, which is what the Bayesian test looks "
            f"at, but their mean difference is {'infinite' if np.isnan(size) else f'{size:.3g}'}, "
            f"far outside the rope of {rope:g}.{others}"
        )
    verdict = np.where(withheld, "undecided", table["verdict"])
    return table.assign(verdict=verdict, equivalence_withheld=withheld)
