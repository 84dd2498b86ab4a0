"""Which of a file's rows is the header, under any title."""

import re
from dataclasses import dataclass
from statistics import multimode
from typing import TypeAlias

from scmamp._alerts import listing
from scmamp._core.inputs import default_names
from scmamp._options import option
from scmamp.tables.read._names import names_ids, names_problems
from scmamp.tables.read._numbers import is_number, resembles_number
from scmamp.tables.read._raw import MISSING, Format, Unreadable
from scmamp.tables.read.formats._stacked import filled_rightwards, joined_names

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
    #: In a header of several rows: the columns beside each mean, and the title above all.
    aside: tuple[int, ...] = ()
    metric: str | None = None

    def fits(self, cells: list[str]) -> bool:
        """Whether a row has a field for every name, and nothing beyond."""
        return len(cells) >= len(self.names) and not any(cells[len(self.names) :])


def find_header(rows: list[Row], form: Format) -> Header:
    """The first row that is as wide as the data. What lies above it is a title."""
    if not rows:
        raise Unreadable("It holds no table: it is empty.")
    data = [cells for _, cells in rows if any(map(is_number, reversed(cells)))] or [rows[-1][1]]
    length = _usual(list(map(len, data)))
    # Weka's marks of significance stand in columns that have no name.
    filled = _usual([count_filled(cells) - cells.count("v") - cells.count("*") for cells in data])
    usual = [cells for cells in data if len(cells) == length]
    used = length if usual[0][-1] else max(map(count_used, usual))
    if not form.header:
        return Header(default_names(used), [], 0)
    if stacked := _stacked_header(rows, used):
        return stacked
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


def _stacked_header(rows: list[Row], width: int) -> Header | None:
    """The two rows above the results, if it takes both to name the columns."""
    second = rows[1][1] if len(rows) > 2 else []
    # Numbers above a row of names are settings, such as 10, 30 and 50.
    start = int(count_filled(second) > width / 2 and not any(map(is_number, second[1:])))
    numbers = (sum(map(is_number, cells[1:])) for _, cells in rows[start:])
    body = next((i for i, count in enumerate(numbers, start) if count > min(1, width - 3)), 0)
    results = rows[body][1]
    margin = next(j for j, cell in enumerate(results) if cell)
    above = [[*cells, *[""] * width][margin:width] for _, cells in rows[max(body - 3, 0) : body]]
    if len(above) < 2 or not above[0]:
        return None
    # Under such a header, pandas gives the names of the index a row of their own.
    has_index_row = len(above) == 3 and _is_index_row(above[2], results[margin:])
    index_names = above.pop() if has_index_row else []
    upper, lower = above[-2:]
    # The first rows of a long table may lack their results, and then have no names above those.
    pairs = zip(lower[1:], results[margin + 1 :], strict=False)
    names_results = any(_is_name(name) and is_number(cell) for name, cell in pairs)
    if not (names_results and _belong_together(upper, lower, has_index_row)):
        return None
    labels = count_used(index_names) or 1
    spans = zip(filled_rightwards(upper[labels:]), upper[labels:], lower[labels:], strict=True)
    over = [spanning if under else own for spanning, own, under in spans]
    names, aside, metric = joined_names([over, lower[labels:]])
    first = [""] * margin + (index_names[:labels] or [lower[0] or upper[0]])
    shifted = tuple(j + len(first) for j in aside)
    return Header([*first, *names], lower, body, aside=shifted, metric=metric)


def _is_name(cell: str) -> bool:
    return cell.lower() not in MISSING and not resembles_number(cell)


def _is_index_row(cells: list[str], results: list[str]) -> bool:
    """Whether a row names only the first columns, after which the results begin."""
    used = count_used(cells)
    rest = results[used:]
    return used < len(cells) and all(cells[:used]) and sum(map(_is_name, rest)) <= 0.1 * len(rest)


def _belong_together(upper: list[str], lower: list[str], has_index_row: bool) -> bool:
    """Whether two rows are one header, and not a title above a header."""
    over, under = [name for name in upper[1:] if name], [name for name in lower[1:] if name]
    if is_rule(upper) or is_rule(lower) or not (over and (lower[-1] or has_index_row)):
        return False
    spans_repeats = len(set(under)) < len(under) and 1 < len(set(over)) < len(under)
    one_title = len(set(over)) == 1 and len(over) == len(upper) - 1 > 1
    return has_index_row or spans_repeats or one_title


def short_header(fields: int) -> Unreadable:
    return Unreadable(
        f"The header has {fields} fields, but the rows have {fields + 1}. Name every column, put "
        f"quotes around values that hold the separator, or pass {option('sep')}."
    )


def _usual(counts: list[int]) -> int:
    """The most frequent count, and the largest of those."""
    return max(multimode(counts))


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
    """Whether a row lies above the header. Data rows have `length` cells, `filled` not empty."""
    number, cells = rows[at]
    if is_rule(cells):
        return True
    if count_filled(cells) < filled - 1:
        return not (at + 1 < len(rows) and _names_the_numbers(cells, rows[at + 1][1]))
    if at + 1 == len(rows):
        return False
    next_number, below = rows[at + 1]
    too_wide = count_used(cells) > length
    below_is_ragged = is_rule(below) or count_used(below) > length
    below_has_results = any(map(is_number, below)) and not names_problems(below[0])
    if below_is_ragged or (count_filled(below) < filled - 1 and not below_has_results):
        # The next row is no header either, so only this row's own shape can tell.
        return too_wide or count_filled(cells) == 1 < filled
    below_has_names = any(map(_is_name, below[1:]))
    set_apart = next_number > number + 1 or cells[0].startswith("#")
    # A header may leave its first cell empty, above the problems' names.
    names_fewer = count_filled(cells) + (not cells[0]) < count_filled(below)
    return below_has_names and not below_has_results and (set_apart or too_wide or names_fewer)


def _names_the_numbers(cells: list[str], below: list[str]) -> bool:
    """Whether a row has a name above each number, and none above the labels, as pandas has it."""
    pairs = list(zip(cells, below, strict=False))
    fits = len(cells) == len(below) and count_filled(cells) > 1
    return fits and all(bool(name) == is_number(cell) for name, cell in pairs if cell)


def _check_is_header(rows: list[Row], at: int, length: int) -> None:
    """Refuse to take a row of results for the header."""
    number, cells = rows[at]
    first = cells[0]
    numbers = [cell for cell in cells if is_number(cell)]
    all_whole = all(map(str.isdigit, numbers))
    starts_as_header = names_problems(first) or names_ids(first) or (at == 0 and not first)
    # Algorithms may be numbered, in a header that has no name for the problems' column.
    numbered = all_whole and (not first or len(cells) == length - 1)
    numbers_below = sum(map(is_number, rows[at + 1][1])) if at + 1 < len(rows) else 0
    gaps = sum(cell.lower() in MISSING for cell in cells[1:])
    like_results = bool(numbers) and len(numbers) + gaps > numbers_below / 2
    if like_results and not starts_as_header and not numbered:
        raise Unreadable(
            f"Line {number} should name the columns, but holds numbers ({listing(cells, 4)}). If "
            f"it is the header, pass {option('skip', number - 1)}. If there is none, pass "
            f"{option('header', False)}. If the fields are split wrongly, pass {option('sep')}.",
            None if all_whole else {"header": False},
        )
