"""What a report holds, in order. The terminal, HTML and LaTeX all set this one outline."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scmamp._alerts import listing
from scmamp.report.analysis._record import Analysis
from scmamp.report.render import _overview
from scmamp.report.render._figures import gallery, panel
from scmamp.report.render._findings import findings
from scmamp.report.render._gallery import Figure, Gallery
from scmamp.report.render._look import Look
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._parts import Part, each_metric, parts
from scmamp.report.render._references import Prose
from scmamp.report.render._tables import Table, tables
from scmamp.report.render._words import direction, extent
from scmamp.tables.runs._result import RunsTable

#: The sections of a chapter in order, each named after its table.
_SECTIONS = {
    "ranks": "Ranking",
    "tests": "Pairwise tests",
    "effects": "Effect sizes",
    "differences": "Differences",
    "bayes": "Bayesian tests",
    "problems": "Results by problem",
    "iqm": "Interquartile means",
}


@dataclass(frozen=True)
class Section:
    title: str
    figures: Sequence[Figure]
    table: Table | None
    runs: RunsTable | None = None


@dataclass(frozen=True)
class Chapter:
    """One part of the comparison, or the overview of all."""

    title: str
    #: The start of the names of its files.
    key: str
    findings: list[str]
    notes: list[str]
    sections: list[Section]
    is_group: bool = False
    #: What its captions start with, so that each can stand alone in a paper.
    preface: str = ""
    #: A sentence on each figure that could not be made legible.
    left_out: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    title: str
    #: How the table was read, as headings with their text.
    reading: list[tuple[str, str]]
    doubts: list[str]
    chapters: list[Chapter]
    methods: Prose


def outline(found: Analysis, look: Look | None) -> Outline:
    """The whole report. Without a `look` it has no figures, and matplotlib is not loaded."""
    every = parts(found)
    doubts = [doubt for whole in each_metric(found) for doubt in _doubts(whole)]
    chapters: list[Chapter] = []
    said = set(doubts)
    for part in every:
        chapters.append(_chapter(part, look, said))
        said |= set() if part.is_group else set(part.found.notes)
    if len(every) > 1:
        chapters.insert(0, _overview_chapter(found, every, look))
    return Outline(
        title=f"Comparison of {len(found.summary)} algorithms on {extent(found)}",
        reading=_reading(found),
        doubts=list(dict.fromkeys(doubts)),
        chapters=chapters,
        methods=methods_paragraph(found),
    )


def _chapter(part: Part, look: Look | None, said: set[str]) -> Chapter:
    drawn = Gallery() if look is None else gallery(part, look)
    by_name = {table.name: table for table in tables(part.found)}
    sections = [
        Section(
            title,
            [figure for figure in drawn.figures if figure.section == name],
            by_name.get(name),
            part.found.runs_table if name == "problems" else None,
        )
        for name, title in _SECTIONS.items()
    ]
    return Chapter(
        part.title,
        part.key,
        findings(part.found),
        [note for note in part.found.notes if note not in said],
        [s for s in sections if s.figures or s.table is not None or s.runs is not None],
        part.is_group,
        f"Results for {part.subject}. " if part.title else "",
        drawn.left_out,
    )


def _overview_chapter(found: Analysis, every: list[Part], look: Look | None) -> Chapter:
    drawn = Gallery() if look is None else panel(every, look)
    section = Section("", drawn.figures, _overview.table(found, every))
    said = _overview.findings(found, every)
    return Chapter("Overview", "overview-", said, [], [section], left_out=drawn.left_out)


def _doubts(found: Analysis) -> Sequence[str]:
    return () if found.reading is None else found.reading.doubts


def _reading(found: Analysis) -> list[tuple[str, str]]:
    """The reader's own account, with the direction. What differs by metric is given for each."""
    accounts = {whole.metric: _account(whole) for whole in each_metric(found)}
    lines = []
    for heading in dict.fromkeys(heading for account in accounts.values() for heading in account):
        texts = {name: account.get(heading) for name, account in accounts.items()}
        if len(set(texts.values())) == 1:
            lines.append((heading, str(texts[found.metric])))
        else:
            lines += [
                (heading, text if heading == "Metric" else f"{name}: {text}")
                for name, text in texts.items()
                if text is not None
            ]
    return sorted(lines, key=lambda line: line[0] in ("Left out", "Missing"))


def _account(found: Analysis) -> dict[str, str]:
    if found.reading is None:
        names = listing(found.scores.columns, spell=str)
        lines = {"Algorithms": f"{len(found.summary)}: {names}", "Problems": extent(found)}
    else:
        lines = dict(found.reading.lines())
    read = lines.get("Metric")
    if found.metric is not None and found.metric not in (read or ""):
        read = found.metric if read is None else f"{found.metric}, {read}"
    lines["Metric"] = "; ".join(filter(None, [read, direction(found)]))
    if found.reading is not None and found.reading.direction_assumed:
        lines["Metric"] += " (assumed, since the table does not say)"
    if found.groups:
        labels = listing(found.groups, spell=str)
        lines["Groups"] = f"{len(found.groups)}, by {found.group_by}: {labels}"
    return lines
