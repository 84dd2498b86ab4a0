"""The files of a saved report."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from scmamp._alerts import collecting, listing, warn
from scmamp._core.arguments import suggestion
from scmamp._core.progress import progress_bar
from scmamp._options import option
from scmamp.report._folder import check_free, replace_files
from scmamp.report.analysis._record import Analysis
from scmamp.report.render import _html
from scmamp.report.render._json import dumps
from scmamp.report.render._latex import latex_files
from scmamp.report.render._look import Look
from scmamp.report.render._outline import Chapter, outline


class Verification(Protocol):
    """The bridge's log of calls that were checked against R."""

    def to_markdown(self) -> str: ...


def check_folder(folder: Path, look: Look) -> None:
    """Refuse, before a long analysis, a folder that could take no report."""
    names = ("report.html", "results.json", "report.tex", "methods.tex")
    check_free(folder, [look.prefix + name for name in names], look.prefix)


def save_report(
    found: Analysis,
    folder: Path,
    look: Look,
    record: Mapping[str, Any],
    verification: Verification | None = None,
) -> None:
    """Make every file in memory first, so that a failure leaves the folder alone."""
    names = found.summary.index
    if look.highlight is not None and look.highlight not in names:
        raise ValueError(
            f"{option('highlight', look.highlight)} is not one of the algorithms, which are "
            f"{listing(names)}.{suggestion(look.highlight, names)}"
        )
    with collecting() as warned, progress_bar("Making the report", None, None):
        report = outline(found, look)
        files: dict[str, str | bytes] = {
            **latex_files(report, look),
            "report.html": _html.page(report, None if verification is None else str(verification)),
            "results.json": (dumps(record) + "\n").encode(),
        }
        for chapter in report.chapters:
            files |= {chapter.key + name: content for name, content in _attachments(chapter)}
    if verification is not None:
        files["verification.md"] = verification.to_markdown()
    encoded = {
        look.prefix + name: content.encode() if isinstance(content, str) else content
        for name, content in files.items()
    }
    replace_files(folder, encoded, look.prefix)
    for message, category in warned.items():
        warn(message, category)


def _attachments(chapter: Chapter) -> Iterator[tuple[str, str | bytes]]:
    """The figures' own files, and the table of runs in its other forms."""
    for section in chapter.sections:
        for figure in section.figures:
            stem = f"figure-{figure.name}"
            yield f"{stem}.pdf", figure.content("pdf")
            yield f"{stem}.png", figure.content("png")
            if figure.is_diagram:
                yield f"{stem}.svg", figure.content("svg")
                yield f"{stem}.tikz", figure.picture.tikz()
        if section.runs is not None:
            workbook = io.BytesIO()
            section.runs.to_excel(workbook)
            yield "table-runs.xlsx", workbook.getvalue()
            yield "table-runs.md", section.runs.to_markdown()
