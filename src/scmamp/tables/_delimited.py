"""Text tables: finding the separator and splitting the lines."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from scmamp.tables._bulk import read_bulk
from scmamp.tables._decode import decode
from scmamp.tables._layout import SAMPLE_ROWS, Row, find_header, to_sheet
from scmamp.tables._numbers import is_number
from scmamp.tables._sheet import Format, Sheet, Unreadable

_QUOTED = r'"(?:[^"\\]|\\.|"")*"(?!\S)'
_SPREAD = r"(?:\s*(?:±|\+/-)\s*\S+|\s+\([\d.,]+%?\)|\s+%(?!\S))*"
#: A field between runs of blanks, in a table whose names hold single ones; and between any blanks.
_BLANK_SEPARATED = {
    "  ": re.compile(rf"{_QUOTED}|\S+(?: \S+)*"),
    " ": re.compile(rf"{_QUOTED}|[^\s±]+?(?=[\s±]|$){_SPREAD}|\S+"),
}
_SEPARATORS = ("\t", ";", ",", "|")
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t]*\n', re.IGNORECASE)


def read_delimited(data: bytes, form: Format) -> Sheet:
    text, sep = decode(data, form.encoding), form.sep
    if declared := _DECLARED.match(text):  # Excel's own note of the separator.
        text, sep = text[declared.end() - 1 :], sep or declared[1]
    if re.match(r'\s*(\[\s*[\[{]|\{\s*"|<[?!a-zA-Z]\w*[ >].*<|\\begin)', text[:200], re.DOTALL):
        raise Unreadable("It looks like JSON, HTML or LaTeX. Save the table as CSV or .xlsx.")
    sep = sep or _find_separator(text, form)
    sample = _sample(text, sep, form)
    header = find_header(sample, form)
    sheet = None
    if len(sample) == SAMPLE_ROWS:
        sheet = read_bulk(text, sep, sample, header)
    if sheet is None:
        rows = sample if len(sample) < SAMPLE_ROWS else list(_rows(text, sep, form))
        sheet = to_sheet(rows, header, sep=sep, ends_cleanly=text.endswith("\n"))
    _check_last_line(text, sep, sample[header.body :])
    lines = (form.skip or 0) + form.header + len(sheet.places)
    plain = lines == text.rstrip().count("\n") + 1 and data.startswith(text[:1].encode())
    return replace(sheet, plain=plain and (data.isascii() or text.encode() == data))


def _find_separator(text: str, form: Format) -> str:
    start = text[:100_000]
    marks = [sep for sep in _SEPARATORS if sep in start]
    counts = {line.count(marks[0]) for line in islice(_lines(text), 20)} if marks else {0}
    if len(marks) == len(counts) == 1 and 0 not in counts and form.header:
        return marks[0]
    scores = {sep: _fit(text, sep, form) for sep in marks}
    if not any(regular for regular, *_ in scores.values()):
        scores |= {sep: _fit(text, sep, form) for sep in _BLANK_SEPARATED}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][1] else next(iter(marks), ",")


def _fit(text: str, sep: str, form: Format) -> tuple[bool, int]:
    """Whether `sep` gives a regular table under a header, and how many numbers it sets free."""
    regular, numbers = False, 0
    with suppress(Unreadable):
        rows = list(islice(_rows(text, sep, form), 40))
        numbers = sum(sum(map(is_number, cells[1:9])) for _, cells in rows)
        header = find_header(rows, form)
        regular = len(header.names) > 1 and all(
            header.fits(cells) for _, cells in rows[header.body : -1] if len(cells) > 1
        )
    return regular and numbers > 0, numbers


def _sample(text: str, sep: str, form: Format) -> list[Row]:
    return list(islice(_rows(text, sep, form), SAMPLE_ROWS))


def _rows(text: str, sep: str, form: Format) -> Iterator[Row]:
    """The rows that are not blank, below those that ``skip=`` leaves out."""
    skipped = form.skip or 0
    lines = islice(_lines(text), skipped, None)
    if sep in _BLANK_SEPARATED:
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


def _lines(text: str) -> Iterator[str]:
    """The lines, split piece by piece, so that a look at the first few costs little."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 20_000) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _split_at_blanks(line: str, sep: str) -> list[str]:
    if line.startswith("# "):  # NumPy's header, or a comment.
        line = "#" + line[2:].lstrip()
    return [
        re.sub(r'[\\"]"', '"', field[1:-1]).strip() if re.fullmatch(_QUOTED, field) else field
        for field in _BLANK_SEPARATED[sep].findall(line)
    ]


def _one_line(cell: str, sep: str, width: int, number: int) -> str:
    if "\n" in cell and cell.count(sep) >= max(width - 1, 1):
        raise Unreadable(f"Line {number} opens a quote that swallows the next line. Close it.")
    return re.sub(r"\s*\n\s*", " ", cell)


def _check_last_line(text: str, sep: str, sample: list[Row]) -> None:
    """A file that stops inside its last field has a full row, so only that field can show it."""
    last = text[text.rfind("\n") + 1 :]
    field = last.rpartition(sep)[2].strip()
    if not field:
        return
    decimals = {len(cells[-1].partition(".")[2]) for _, cells in sample[:-1]}
    padded = (
        len(sample) > 5 and len(decimals) == 1 and any(c[-1][-1:] == "0" for _, c in sample[:-1])
    )
    short = padded and is_number(field) and len(field.partition(".")[2]) < min(decimals)
    if short or (field.startswith('"') and field.count('"') == 1):
        raise Unreadable(
            f"It seems to be truncated: it stops at {field!r}, with no line end. "
            "If the file is complete, end its last line."
        )
