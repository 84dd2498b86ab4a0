"""The files of a saved report."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from scmamp._core.files import as_path
from scmamp.report._folder import check_free, replace_files
from scmamp.report.analysis._record import Analysis
from scmamp.report.render import _html
from scmamp.report.render._figures import figures
from scmamp.report.render._latex import latex_files


class Verification(Protocol):
    """The bridge's log of calls that were checked against R."""

    def to_markdown(self) -> str: ...


def check_folder(folder: Path) -> None:
    """Refuse, before a long analysis, a folder that could take no report."""
    check_free(folder, ("report.html", "results.json", "report.tex", "methods.tex", "findings.tex"))


def save_report(
    found: Analysis,
    folder: str | PathLike[str],
    record: Mapping[str, Any],
    verification: Verification | None = None,
) -> None:
    """Make every file in memory first, so that a failure leaves the folder alone."""
    drawn = list(figures(found))
    texts = latex_files(found, drawn) | {
        "report.html": _html.page(
            found, drawn, None if verification is None else str(verification)
        ),
        "results.json": dumps(record) + "\n",
    }
    if verification is not None:
        texts["verification.md"] = verification.to_markdown()
    files = {name: text.encode() for name, text in texts.items()}
    for figure in drawn:
        files[f"figure-{figure.name}.pdf"] = figure.picture.render("pdf")
        files[f"figure-{figure.name}.png"] = figure.picture.render("png")
    replace_files(as_path(folder, "folder"), files)


def dumps(record: Mapping[str, Any]) -> str:
    """Strict JSON in ASCII, which survives any terminal's encoding."""
    return json.dumps(record, indent=2, allow_nan=False)
