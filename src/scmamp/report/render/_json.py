"""The content of results.json. This is a stored format: keys may be added, but never changed."""

import platform
from importlib import metadata
from typing import Any

import pandas as pd

import scmamp
from scmamp._core.results import to_plain
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._record import Analysis
from scmamp.report.render._findings import findings, omnibus_df
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._text import with_references

FORMAT_VERSION = 1
_OMNIBUS = {"friedman": "iman-davenport", "wilcoxon": "iman-davenport"}


def record(found: Analysis) -> dict[str, Any]:
    """Plain values that are strict JSON. A user's names are values, never keys."""
    settings, bayes, omnibus = found.settings.to_dict(), found.bayes, found.omnibus
    test = _OMNIBUS.get(found.settings.test, found.settings.test)
    content = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        "input": None,
        "settings": {"higher_is_better": settings.pop("decreasing"), **settings},
        "data": {
            "algorithms": list(found.scores.columns),
            "problems": list(map(str, found.scores.index)),
            "scores": found.scores.to_numpy(),
            "n_folds": found.n_folds,
            "dropped": found.dropped,
        },
        "best": found.best,
        "summary": _rows(found.summary.reset_index()),
        "omnibus": {
            "test": "wilcoxon" if isinstance(omnibus, WilcoxonResult) else test,
            "statistic": omnibus.statistic,
            "df": omnibus_df(found),
            "p_value": omnibus.p_value,
            "significant": found.significant,
        },
        "pairs": _rows(found.pairs),
        "bayes": None
        if bayes is None
        else {name: bayes[name] for name in ("test", "engine", "draws")}
        | {"pairs": _rows(bayes.pairs)},
        "findings": findings(found),
        "methods": with_references(methods_paragraph(found)),
        "notes": found.notes,
        "verification": None,
    }
    return dict(to_plain(content))


def versions() -> dict[str, str]:
    """The versions of the software that the numbers and figures depend on."""
    packages = ("numpy", "scipy", "pandas", "matplotlib")
    own = {"pyscmamp": scmamp.__version__, "python": platform.python_version()}
    return own | {name: metadata.version(name) for name in packages}


def _rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.to_dict("records")
