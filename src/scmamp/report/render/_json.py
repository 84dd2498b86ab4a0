"""The content of results.json. This is a stored format: keys may be added, but never changed."""

import json
import platform
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd

import scmamp
from scmamp._core.results import to_plain
from scmamp.frequentist._max_t import MaxTResult
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._record import Analysis
from scmamp.report.analysis._tests import AnyPairResult
from scmamp.report.render._findings import findings, omnibus_df
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._references import with_references

FORMAT_VERSION = 1
#: With more pairs the file is for programs alone, and laying it out would take most of the time.
_MOST_INDENTED_PAIRS = 2000


def record(found: Analysis) -> dict[str, Any]:
    """Plain values that are strict JSON. A user's names are values, never keys."""
    head = {"format_version": FORMAT_VERSION, "versions": versions(), "input": None}
    metrics = None if not found.metrics else list(map(_metric, found.metrics.values()))
    return head | _metric(found) | {"metrics": metrics, "verification": None}


def dumps(content: Mapping[str, Any]) -> str:
    """Strict JSON in ASCII, which survives any terminal's encoding."""
    if len(content["pairs"]) > _MOST_INDENTED_PAIRS:
        return json.dumps(content, separators=(",", ":"), allow_nan=False)
    return json.dumps(content, indent=2, allow_nan=False)


@cache
def _installed(package: str) -> str:
    return metadata.version(package)


def versions() -> dict[str, str]:
    """The versions of the software that the numbers and figures depend on."""
    packages = ("numpy", "scipy", "pandas", "matplotlib")
    own = {"pyscmamp": scmamp.__version__, "python": platform.python_version()}
    return own | {name: _installed(name) for name in packages}


def _metric(found: Analysis) -> dict[str, Any]:
    groups = [{"group": label} | _analysis(group) for label, group in (found.groups or {}).items()]
    return _analysis(found) | {
        "reading": None if found.reading is None else to_plain(found.reading.to_dict()),
        "group_by": found.group_by,
        "groups": groups or None,
    }


def _analysis(found: Analysis) -> dict[str, Any]:
    settings, bayes, means = found.settings.to_dict(), found.bayes, found.interquartile_means
    data = {
        "algorithms": list(found.scores.columns),
        "problems": list(map(str, found.scores.index)),
        "scores": _values(found.scores.to_numpy()),
        "n_folds": found.n_folds,
        "dropped": list(found.dropped),
        "one_problem": found.one_problem,
        "mixed_metrics": found.mixed_metrics,
        "negated": list(found.negated),
    }
    return {
        "settings": {"higher_is_better": settings.pop("decreasing"), **settings},
        "data": data,
        "best": list(found.best),
        "summary": _rows(found.summary.reset_index()),
        "omnibus": to_plain(_omnibus(found)),
        "pairs": _rows(found.pairs),
        "bayes": None
        if bayes is None
        else {name: bayes[name] for name in ("test", "engine", "draws")}
        | {"pairs": _rows(bayes.pairs)},
        "findings": findings(found),
        "methods": with_references(methods_paragraph(found)),
        "notes": list(found.notes),
        "metric": found.metric,
        "could_be_best": list(found.could_be_best),
        "kendall_w": to_plain(found.kendall_w),
        "max_t": None if found.max_t is None else _max_t(found, found.max_t),
        "runs_table": None if found.runs_table is None else found.runs_table.to_dict(),
        "interquartile_means": None
        if means is None
        else _rows(means.rename_axis("algorithm").reset_index()),
    }


def _omnibus(found: Analysis) -> dict[str, Any]:
    omnibus, test = found.omnibus, found.settings.test
    names = {WilcoxonResult: "wilcoxon", MaxTResult: "max-t", AnyPairResult: "any pair"}
    of_ranks = test if test in ("aligned ranks", "quade") else "iman-davenport"
    return {
        "test": names.get(type(omnibus), of_ranks),
        "statistic": omnibus.statistic,
        "df": omnibus_df(found),
        "p_value": omnibus.p_value,
        "significant": found.significant,
        "p_method": getattr(omnibus, "p_method", None),
    }


def _max_t(found: Analysis, test: MaxTResult) -> dict[str, Any]:
    disputed = found.disagreements[["first", "second", "verdict", "verdict_max_t"]]
    figures = {name: to_plain(test[name]) for name in ("p_value", "nsim", "seed", "exact")}
    return figures | {"disagreements": _rows(disputed)}


def _rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """A dict for each row. Whole columns are converted, as there may be millions of cells."""
    columns = [_values(column.to_numpy()) for _, column in table.items()]
    keys = table.columns.tolist()
    return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]


def _values(values: np.ndarray[Any, Any]) -> Any:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        return to_plain(values)
    return values.tolist()
