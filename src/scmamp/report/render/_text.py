"""The report as plain text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

from scmamp.report.analysis._record import Analysis
from scmamp.report.render._numbers import FORMULA
from scmamp.report.render._outline import Chapter, outline
from scmamp.report.render._tables import Column, Table

_WIDTH = 80
#: All pairs of 20 algorithms.
_MOST_ROWS = 190
#: The others would push the findings off the screen, and are left to the saved report.
_MAIN_TABLES = ("ranks", "tests", "effects", "bayes")


def summary(found: Analysis) -> str:
    """How the table was read and any doubts about that, and only then the findings and tables."""
    report = outline(found, None)
    margin = max(len(heading) for heading, _ in report.reading) + 2
    reading = "\n".join(_wrap(text, f"{head}:".ljust(margin)) for head, text in report.reading)
    doubts = [_wrap(doubt, "Check: ") for doubt in report.doubts]
    chapters = [block for chapter in report.chapters for block in _chapter(chapter)]
    return "\n\n".join([reading, *doubts, *chapters])


def _chapter(chapter: Chapter) -> Iterator[str]:
    """The tables of a group are left to the saved report, and to the group's own summary."""
    if title := printable(chapter.title):
        yield f"{title}\n{'-' * _width(title)}"
    yield from map(_wrap, chapter.findings)
    yield from (_wrap(note, "Note: ") for note in chapter.notes)
    if not chapter.is_group:
        tables = (section.table for section in chapter.sections if section.table is not None)
        yield from (_table(table) for table in tables if table.name in _MAIN_TABLES)


def printable(text: str) -> str:
    """`text` without the control characters that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _wrap(text: str, label: str = "") -> str:
    """`text` in lines that hang from `label`. An indented line is a command, and stays whole."""
    prose, *commands = text.split("\n\n    ")
    # NUL stands in for the spaces inside a formula, where a line should not break.
    glued = FORMULA.sub(lambda match: match[0].replace(" ", "\0"), printable(prose))
    indent = " " * len(label)
    lines = textwrap.wrap(
        glued,
        _WIDTH,
        initial_indent=label,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    lines += [f"{indent}  {printable(command)}" for command in commands]
    return "\n".join(lines).replace("\0", " ")


def _table(table: Table) -> str:
    rows = ["  ".join(row).rstrip() for row in zip(*map(_column, table.columns), strict=True)]
    if len(table) > _MOST_ROWS:
        rows.append(f"... and {len(table) - _MOST_ROWS} more rows in the JSON and the full report")
    return "\n".join([_wrap(table.caption), "", *(f"  {row}" for row in rows)])


def _column(column: Column) -> list[str]:
    texts = [printable(text) for text in [column.head, *column.cells[:_MOST_ROWS]]]
    width = max(map(_width, texts))
    padded = ((text, " " * (width - _width(text))) for text in texts)
    return [gap + text if column.numeric else text + gap for text, gap in padded]


def _width(text: str) -> int:
    """The cells that `text` takes in a terminal."""
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)
