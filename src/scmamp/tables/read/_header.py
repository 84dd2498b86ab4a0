"""Which of a file's rows is the header, under any title."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

from scmamp._alerts import listing
from scmamp._core.inputs import default_names
from scmamp.tables.read._numbers import is_number, resembles_number
from scmamp.tables.read._roles import names_ids, names_problems
from scmamp.tables.read._sheet import MISSING, Format, Unreadable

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
    length = _usual(list(map(len, data)))
    filled = _usual(list(map(count_filled, data)))
    usual = [cells for cells in data if len(cells) == length]
    used = length if usual[0][-1] else max(map(count_used, usual))
    if not form.header:
        return Header(default_names(used), [], 0)
    at = 0
    if form.skip is None:
        at = next((i for i in range(len(rows)) if not _is_title(rows, i, filled, length)), 0)
        _check_is_header(rows, at, length)
    cells = rows[at][1]
    names = cells[: count_used(cells)]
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


def _usual(counts: list[int]) -> int:
    if counts.count(counts[0]) == len(counts):
        return counts[0]
    return max(Counter(counts).items(), key=lambda item: item[::-1])[0]


def count_filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def count_used(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    used = len(cells)
    while used and not cells[used - 1]:
        used -= 1
    return used


def is_rule(cells: list[str]) -> bool:
    return _RULE.fullmatch(" ".join(cells)) is not None


def _is_title(rows: list[Row], at: int, filled: int, length: int) -> bool:
    number, cells = rows[at]
    if count_filled(cells) < filled - 1 or is_rule(cells):
        return True
    if at + 1 == len(rows):
        return False
    next_number, below = rows[at + 1]
    if is_rule(below) or count_used(below) > length:
        return count_used(cells) > length or count_filled(cells) == 1 < filled
    if any(map(is_number, below)) and not names_problems(below[0]):
        return False
    if count_filled(below) < filled - 1:
        return count_used(cells) > length or count_filled(cells) == 1 < filled
    if all(cell.lower() in MISSING or resembles_number(cell) for cell in below[1:]):
        return False
    apart = next_number > number + 1 or cells[0].startswith("#")
    return (
        apart
        or count_used(cells) > length
        or count_filled(cells) < count_filled(below) - (not cells[0])
    )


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
