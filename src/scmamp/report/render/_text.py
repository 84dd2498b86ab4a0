"""The report as plain text."""

import re
import textwrap
import unicodedata

from scmamp.report.analysis._record import Analysis
from scmamp.report.render._findings import findings
from scmamp.report.render._numbers import FORMULA
from scmamp.report.render._references import Prose, cited, plain
from scmamp.report.render._tables import Column, Table, tables

_WIDTH = 80
#: All pairs of 20 algorithms.
_MOST_ROWS = 190


def summary(found: Analysis) -> str:
    """The findings, then the notes that qualify them, then the tables."""
    paragraphs = [*findings(found), *(f"Note: {note}" for note in found.notes)]
    return "\n\n".join([*map(_wrap, paragraphs), *map(_table, tables(found))])


def with_references(prose: Prose) -> str:
    return "\n".join([plain(prose), "", *map(str, cited(prose))])


def printable(text: str) -> str:
    """`text` without the control characters that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _wrap(text: str) -> str:
    # NUL stands in for the spaces inside a formula, where a line should not break.
    glued = FORMULA.sub(lambda match: match[0].replace(" ", "\0"), printable(text))
    lines = textwrap.fill(glued, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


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
