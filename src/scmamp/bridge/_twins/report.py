"""Checks of all that `scmamp.compare` reports, and of how failed runs are ranked last.

The calls of public functions on the way are checked one by one. These checks are of the finished
analysis, so they also see how its parts were put together.
"""

from typing import Any

import numpy as np
import pandas as pd

from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._twins import Twin
from scmamp.bridge._twins.frequentist import HELPERS
from scmamp.frequentist._max_t import DEFAULT_NSIM
from scmamp.report.analysis._analyse import finished
from scmamp.report.analysis._record import Analysis
from scmamp.tables.read._gaps import Means

_HELPERS = (*HELPERS, "report.R")
_VERDICTS = {"better": 1.0, "not significant": 0.0, "worse": -1.0}
_SETTINGS = ("decreasing", "test", "correct", "alpha", "rho", "r_compat")


def _analysis_inputs(arguments: Arguments) -> Arguments:
    found: Analysis = arguments["found"]
    names, control = list(found.scores), found.settings.control
    settings = {name: getattr(found.settings, name) for name in _SETTINGS}
    draws = None
    if found.max_t is not None:
        # An exact test used fewer patterns than it was allowed, and another score may need more.
        settings["nsim"] = max(found.max_t.nsim, DEFAULT_NSIM if found.max_t.exact else 0)
        draws = {"nsim": settings["nsim"], "with_positions": "rank_lower" in found.summary}
    return {
        "m": found.scores.to_numpy(dtype=float),
        "order": [names.index(name) + 1 for name in found.summary.index],
        "control": None if control is None else names.index(control) + 1,
        "settings": settings,
        "one_problem": found.one_problem,
        "mixed_metrics": found.mixed_metrics,
        "draws": draws,
        **_runs_of(found),
    }


def _runs_of(found: Analysis) -> dict[str, Any]:
    """The runs on the problems that were ranked, with the number of each one's problem."""
    if found.runs is None:
        return {"runs": None}
    problem = found.scores.index.get_indexer(found.runs.index.get_level_values(0))
    return {
        "runs": found.runs.to_numpy(dtype=float)[problem >= 0],
        "problem": problem[problem >= 0],
    }


def _reported(found: Analysis, arguments: Arguments) -> dict[str, Any]:
    pairs = _columns(found.pairs)
    for name in pairs.keys() & {"verdict", "verdict_max_t"}:
        pairs[name] = found.pairs[name].map(_VERDICTS).to_numpy(dtype=float)
    place = {name: j for j, name in enumerate(found.scores, 1)}
    for name in ("first", "second"):
        pairs[name] = found.pairs[name].map(place).to_numpy(dtype=int)
    viewed: dict[str, Any] = {
        "omnibus": found.omnibus.p_value,
        "summary": _columns(found.summary) | {"best_first": True},
        "pairs": pairs,
        "kendall.w": found.kendall_w,
        "means.of.runs": found.scores.to_numpy(dtype=float),
    }
    if found.max_t is not None:
        viewed["max.t"] = {"statistic": found.max_t.statistic, "p_value": found.max_t.p_value}
    return viewed


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    return {str(name): column.to_numpy() for name, column in table.items()}


def _tolerances(found: Analysis, arguments: Arguments) -> Tolerances:
    if not found.settings.r_compat:
        return {}
    noise = 4.5e-16 * len(found.pairs)
    return {"pairs/p_*": Tolerance(absolute=noise, reason="R's formula subtracts from 1.")}


def _as_compare(arguments: Arguments) -> tuple[str, Arguments]:
    found: Analysis = arguments["found"]
    chosen = {name: getattr(found.settings, name) for name in ("control", *_SETTINGS)}
    given = {name: value for name, value in chosen.items() if value is not None}
    return "scmamp.compare", {"data": found.scores, **given}


def _gap_inputs(arguments: Arguments) -> Arguments:
    means: Means = arguments["self"]
    given = {"means": means.table.to_numpy(dtype=float), "counts": means.counts}
    if (runs := arguments.get("runs")) is not None:
        problem = means.table.index.get_indexer(runs.index.get_level_values(0))
        given |= {"runs": runs.to_numpy(dtype=float), "problem": problem + 1}
    return given | {"decreasing": arguments["decreasing"]}


def _of_gaps(function: Any, source: str) -> Twin:
    return Twin(
        function,
        "the rule that a failure ranks last",
        source,
        inputs=_gap_inputs,
        view=lambda table, _: table.to_numpy(dtype=float),
        helpers=_HELPERS,
        when=lambda arguments: bool(np.ptp(arguments["self"].counts)),
        shown_as=lambda arguments: (
            "scmamp.readTable",
            {"data": arguments.get("runs", arguments["self"].table), "missing": "worst"},
        ),
    )


CHECKS = [
    Twin(
        finished,
        "the definitions of the tests, the effect sizes and the intervals",
        """found <- comparison(m, order, control, settings, one.problem, mixed.metrics, draws)
        c(found, if (!is.null(runs)) list(means.of.runs = run.means(runs, problem)))""",
        inputs=_analysis_inputs,
        view=_reported,
        tolerances=_tolerances,
        helpers=_HELPERS,
        shown_as=_as_compare,
    ),
    _of_gaps(Means.with_worst, "worst(means, failures(means, counts), decreasing[row(means)])"),
    _of_gaps(
        Means.runs_with_worst,
        """failed <- failures(means, counts)[problem, , drop = FALSE] & is.na(runs)
        worst(runs, failed, decreasing[problem][row(runs)])""",
    ),
]
