"""Text tables: finding the separator, and doubting what it gives."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import Format, RawTable, Unreadable
from scmamp.tables.read.formats._body import to_raw_table
from scmamp.tables.read.formats._bulk import read_bulk
from scmamp.tables.read.formats._fields import BLANKS, PASTED, RUNS, split_lines, split_rows
from scmamp.tables.read.formats._header import SAMPLE_ROWS, Header, Row, find_header, short_header
from scmamp.tables.read.formats._side_notes import find_side_notes, without_side_notes

_SEPARATORS = ("\t", ";", ",", "|")
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t]*\n', re.IGNORECASE)
_MARKUP = re.compile(r"\s*(<[?!a-zA-Z]\w*[ >].*<|\\begin|.*&.*\\\\ *\n)", re.DOTALL)


def read_delimited(text: str, data: bytes, form: Format) -> RawTable:
    """The table in `text`, which was decoded from `data`."""
    sep = form.sep
    if declared := _DECLARED.match(text):  # Excel's own note of the separator.
        text, sep = text[declared.end() - 1 :], sep or declared[1]
    if _MARKUP.match(text[:200]):
        raise Unreadable("It looks like HTML or LaTeX. Save the table as CSV or .xlsx.")
    sep = sep or _find_separator(text, form)
    sample = list(islice(split_rows(text, sep, form), SAMPLE_ROWS))
    if find_side_notes(sample, form):  # Only all the rows can show that a column is nearly empty.
        rows = list(split_rows(text, sep, form))
        if notes := find_side_notes(rows, form):
            return without_side_notes(rows, notes, form, "line", sep)
    header = find_header(sample, form)
    if header.short and form.sep is None:
        _check_short_header(text, sep, header, sample)
    raw = None
    if len(sample) == SAMPLE_ROWS:
        raw = read_bulk(text, sep, sample, header)
    if raw is None:
        rows = sample if len(sample) < SAMPLE_ROWS else list(split_rows(text, sep, form))
        ends_cleanly = text.endswith("\n")
        raw = to_raw_table(rows, header, sep=sep, ends_cleanly=ends_cleanly, fill=form.fill)
    _check_last_line(text, sep, sample[header.body :])
    lines = (form.skip or 0) + form.header + len(raw.places)
    plain = lines == text.rstrip().count("\n") + 1 and data.startswith(text[:1].encode())
    return replace(raw, plain=plain and (data.isascii() or text.encode() == data))


def _find_separator(text: str, form: Format) -> str:
    start = text[:100_000]
    marks = [sep for sep in _SEPARATORS if sep in start]
    counts = {line.count(marks[0]) for line in islice(split_lines(text), 20)} if marks else {0}
    if len(marks) == len(counts) == 1 and 0 not in counts and form.header:
        return marks[0]
    scores = {sep: _fit(text, sep, form) for sep in marks}
    if not any(regular for regular, _ in scores.values()):
        scores |= {sep: _fit(text, sep, form) for sep in (RUNS, BLANKS)}
    if not any(regular for regular, _ in scores.values()) and _fit(text, PASTED, form)[0]:
        return PASTED
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][1] else next(iter(marks), ",")


def _fit(text: str, sep: str, form: Format) -> tuple[bool, int]:
    """Whether `sep` gives a regular table under a header, and how many numbers it sets free."""
    regular, numbers = False, 0
    with suppress(Unreadable):
        rows = list(islice(split_rows(text, sep, form), 40))
        numbers = sum(sum(map(is_number, cells[1:9])) for _, cells in rows)
        header = find_header(rows, form)
        end = -1 if sep in _SEPARATORS else None  # A last row that is cut short proves nothing.
        regular = len(header.names) > 1 and all(
            header.fits(cells) for _, cells in rows[header.body : end] if len(cells) > 1
        )
    return regular and numbers > 0, numbers


def _check_short_header(text: str, sep: str, header: Header, sample: list[Row]) -> None:
    """Rows also outgrow their header when a value is cut in two: ``0,5``, or a name ``f 1``."""
    if f'"{header.names[1]}"' in text[:100_000]:  # As R writes it.
        return
    rows = [cells for _, cells in sample[header.body :] if header.fits(cells)]
    columns = zip(*rows, strict=False)
    whole = [all(cell.lstrip("-").isdigit() for cell in column) for column in columns]
    halves = sep == "," and any(map(all, pairwise(whole)))
    numbered = sep == BLANKS and whole[:2] == [False, True] and not all(whole[1:])
    if halves or numbered:
        raise short_header(len(header.names) - 1)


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
