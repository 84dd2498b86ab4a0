"""Where the table lies among a file's rows: under its title and header, and above its notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from scmamp._core.alerts import listing, warn
from scmamp.tables._numbers import is_number, resembles_number
from scmamp.tables._roles import names_ids, names_problems
from scmamp.tables._sheet import MISSING, Cells, Format, Sheet, Unreadable, distinct

#: A row's number in the file, and its cells without their padding.
Row: TypeAlias = tuple[int, list[str]]

#: The header is looked for among this many rows.
SAMPLE_ROWS = 200

_RULE = re.compile(r"[-=:+_ ]*[-=_]{2}[-=:+_ ]*|```\w*")


@dataclass(frozen=True)
class Header:
    """The names of the columns, and the row that gave them."""

    names: list[str]
    cells: list[str]
    #: The position, among the rows, of the first that is under the header.
    body: int
    #: It is one field short, as R's ``write.table`` makes it.
    short: bool = False

    def fits(self, cells: list[str]) -> bool:
        """Whether a row has a field for every name, and nothing beyond."""
        return len(cells) >= len(self.names) and not any(cells[len(self.names) :])


def find_header(rows: list[Row], form: Format) -> Header:
    """The first row that is as wide as the data. What lies above it is a title."""
    if not rows:
        raise Unreadable("It holds no table: it is empty.")
    data = [cells for _, cells in rows if any(map(is_number, reversed(cells)))] or [rows[-1][1]]
    length = _usual([len(cells) for cells in data])
    filled = _usual([_filled(cells) for cells in data])
    used = max(_used(cells) for cells in data if len(cells) == length)
    if not form.header:
        return Header([f"V{j + 1}" for j in range(used)], [], 0)
    at = 0
    if form.skip is None:
        at = next((i for i in range(len(rows)) if not _is_title(rows, i, filled, length)), 0)
        _check_is_header(rows, at, length)
    cells = rows[at][1]
    names = cells[: _used(cells)]
    if len(names) == used - 1 and len(cells) < length:
        if names_problems(names[0]):
            raise short_header(len(names))
        if at + 1 < len(rows) and len(below := rows[at + 1][1]) == 1:  # As pandas prints a name.
            return Header([*below, *names], cells, at + 2)
        return Header(["", *names], cells, at + 1, short=True)
    if cells[0].startswith("#") and cells[0] != "#" and not cells[0][1:].isdigit():
        names[0] = names[0].removeprefix("#").strip()
    return Header(names + [""] * (min(used, len(cells)) - len(names)), cells, at + 1)


def short_header(fields: int) -> Unreadable:
    return Unreadable(
        f"The header has {fields} fields, but the rows have {fields + 1}. Name every column, put "
        "quotes around values that hold the separator, or pass sep=."
    )


def to_sheet(
    rows: list[Row],
    header: Header,
    *,
    unit: str = "line",
    sep: str | None = None,
    ends_cleanly: bool = True,
) -> Sheet:
    """The rows under the header as columns, without comments, rules and repeated headers."""
    body = [row for row in rows[header.body :] if not _is_decoration(row[1], header)]
    if not body:
        raise Unreadable("It has no rows under its header. If it has no header, pass header=False.")
    width = len(header.names)
    body = _without_notes(body, width, unit, ends_cleanly)
    for number, cells in body:
        if not header.fits(cells):
            raise Unreadable(_misfit(f"{unit} {number}", cells, header, number == body[-1][0]))
    grid = np.array([cells[:width] for _, cells in body], dtype=object)
    return named_columns(header, list(grid.T), [number for number, _ in body], unit, sep)


def named_columns(
    header: Header, columns: list[Cells], places: Sequence[int], unit: str, sep: str | None
) -> Sheet:
    """A sheet of the columns that have a name or any content."""
    kept = [j for j, name in enumerate(header.names) if name or any(distinct(columns[j])[1])]
    names = [header.names[j] for j in kept]
    return Sheet(names, [columns[j] for j in kept], places, unit, header.short, sep)


def _usual(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: item[::-1])[0]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _used(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1]), 0)


def _is_rule(cells: list[str]) -> bool:
    return _RULE.fullmatch(" ".join(cells)) is not None


def _is_title(rows: list[Row], at: int, filled: int, length: int) -> bool:
    number, cells = rows[at]
    if _filled(cells) < filled - 1 or _is_rule(cells):
        return True
    if at + 1 == len(rows):
        return False
    next_number, below = rows[at + 1]
    if _is_rule(below) or _used(below) > length:
        return _used(cells) > length or _filled(cells) == 1 < filled
    if any(map(is_number, below)) and not names_problems(below[0]):
        return False
    if _filled(below) < filled - 1:
        return _used(cells) > length or _filled(cells) == 1 < filled
    if all(cell.lower() in MISSING or resembles_number(cell) for cell in below[1:]):
        return False
    apart = next_number > number + 1 or cells[0].startswith("#")
    return apart or _used(cells) > length or _filled(cells) < _filled(below) - (not cells[0])


def _check_is_header(rows: list[Row], at: int, length: int) -> None:
    """Refuse to take a row of results for the header."""
    number, cells = rows[at]
    first = cells[0]
    if names_problems(first) or names_ids(first) or (at == 0 and not first):
        return
    numbers = [cell for cell in cells if is_number(cell)]
    if len(cells) == length - 1 and all(cell.isdigit() for cell in numbers):
        return
    below = sum(map(is_number, rows[at + 1][1])) if at + 1 < len(rows) else 0
    gaps = sum(cell.lower() in MISSING for cell in cells[1:])
    if (
        numbers
        and (first or not all(map(str.isdigit, numbers)))
        and len(numbers) + gaps > below / 2
    ):
        raise Unreadable(
            f"Line {number} should name the columns, but holds numbers ({listing(cells, 4)}). "
            f"If it is the header, pass skip={number - 1}. If there is none, pass header=False. "
            "If the fields are split wrongly, pass sep=."
        )


def _is_decoration(cells: list[str], header: Header) -> bool:
    if cells[0].startswith("#"):
        results = (is_number(cell) or cell.lower() in MISSING for cell in cells[1:] if cell)
        return not (header.fits(cells) and any(results))
    return cells == header.cells or (cells[0][:1] in "-=:+_`" and _is_rule(cells))


def _without_notes(body: list[Row], width: int, unit: str, ends_cleanly: bool) -> list[Row]:
    """Leave out the text under the table: lone fields, and anything after a blank line."""
    end = len(body)
    while end > 1 and width > 1 and not any(map(is_number, body[end - 1][1][1:])):
        end -= 1
    for at in range(end, len(body)):
        number, cells = body[at]
        apart = number > body[at - 1][0] + 1 and _filled(cells) < width
        lone = len(cells) == 1 and ends_cleanly and not re.search(r"[,;\t]\s*\d", cells[0])
        if (apart or lone) and all(_filled(rest) < width for _, rest in body[at:]):
            notes = [" ".join(rest).strip() for _, rest in body[at:]]
            warn(f"Left out the text under the table, from {unit} {number}: {listing(notes, 3)}.")
            return body[:at]
    return body


def _misfit(place: str, cells: list[str], header: Header, last: bool) -> str:
    width = len(header.names)
    if len(cells) > width:
        count, remedy = _used(cells), "Put quotes around values that hold the separator"
    elif last:
        count, remedy = len(cells), "The file may be truncated. Write NA for a missing value"
    else:
        count, remedy = len(cells), "Write NA for a missing value"
    return (
        f"{place.capitalize()} has {count} field(s) ({listing(cells, 4)}), but the header has "
        f"{width} ({listing(header.names, 4)}). {remedy}, or pass sep= or skip= if the "
        "separator or the header is not the right one."
    )
