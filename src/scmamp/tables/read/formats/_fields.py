"""The lines of a text table, split into fields by a given separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from scmamp.tables.read._numbers import resembles_number
from scmamp.tables.read._raw import MISSING, Format, Unreadable
from scmamp.tables.read.formats._header import Row

#: Three ways to split at blanks: at runs of them, at each, and at each after a problem's name.
RUNS, BLANKS, PASTED = "  ", " ", "name "

_QUOTED = r'"(?:[^"\\]|\\.|"")*"(?!\S)'
_SPREAD = r"(?:\s*(?:±|\+/-)\s*\S+|\s+\([\d.,]+(?:[eE].?\d+)?%?\)\S?|\s+%(?!\S))*"
_WIDE_FIELD = re.compile(rf"{_QUOTED}|\S+(?: \S+)*")
_FIELD = re.compile(rf"{_QUOTED}|[^\s±]+?(?=[\s±]|$){_SPREAD}|\S+")


def split_rows(text: str, sep: str, form: Format) -> Iterator[Row]:
    """The rows that are not blank, below those that ``skip=`` leaves out."""
    skipped = form.skip or 0
    lines = islice(split_lines(text), skipped, None)
    if sep in (RUNS, BLANKS, PASTED):
        for number, line in enumerate(lines, skipped + 1):
            if cells := _split_at_blanks(line, sep):
                yield number, cells
        return
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    number = skipped + 1
    try:
        for fields in reader:
            cells = list(map(str.strip, fields))
            if skipped + reader.line_num > number:
                cells = [_one_line(cell, sep, len(cells), number) for cell in cells]
            if any(cells):
                yield number, cells
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"Line {number} is corrupt, or leaves a quote open ({error}).") from None


def split_lines(text: str) -> Iterator[str]:
    """The lines, split piece by piece, so that a look at the first few costs little."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 20_000) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _split_at_blanks(line: str, sep: str) -> list[str]:
    if line.startswith("# "):  # NumPy's header, or a comment.
        line = "#" + line[2:].lstrip()
    cells = [
        re.sub(r'[\\"]"', '"', field[1:-1]).strip() if re.fullmatch(_QUOTED, field) else field
        for field in (_WIDE_FIELD if sep == RUNS else _FIELD).findall(line)
    ]
    return _with_name_joined(cells) if sep == PASTED else cells


def _with_name_joined(cells: list[str]) -> list[str]:
    """The words before a row's results as one field, as in ``breast cancer 0.59 0.61``."""
    start = len(cells)
    while start > 1 and (resembles_number(cells[start - 1]) or cells[start - 1].lower() in MISSING):
        start -= 1
    return [" ".join(cells[:start]), *cells[start:]] if start < len(cells) else cells


def _one_line(cell: str, sep: str, width: int, number: int) -> str:
    if "\n" in cell and cell.count(sep) >= max(width - 1, 1):
        raise Unreadable(f"Line {number} opens a quote that swallows the next line. Close it.")
    return re.sub(r"\s*\n\s*", " ", cell)
