"""Sums, notes and scraps that stand to the right of a table, beyond an empty column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from scmamp._alerts import listing, warn
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import Format, RawTable, Unreadable
from scmamp.tables.read.formats._body import to_raw_table
from scmamp.tables.read.formats._header import SAMPLE_ROWS, Row, count_used, find_header


@dataclass(frozen=True)
class SideNotes:
    #: The position of the empty column.
    gap: int
    #: The names beyond it that the table itself does not have.
    names: tuple[str, ...]


@dataclass(frozen=True)
class _Column:
    #: The cells in and above the header, and those under it.
    title: tuple[str, ...]
    body: tuple[str, ...]


def find_side_notes(rows: Sequence[Row], form: Format) -> SideNotes | None:
    """The first empty column beyond which no column has both a new name and many cells."""
    grid = [cells for _, cells in rows]
    gaps = _gaps_after_numbers(grid[:SAMPLE_ROWS])
    if not gaps or form.all_columns or not form.header:
        return None
    table = _left_of(rows, gaps[0])
    try:
        first = table[find_header(table[:SAMPLE_ROWS], form).body][0]
    except (Unreadable, IndexError):
        return None
    above = sum(number < first for number, _ in rows)
    columns = [_Column(cells[:above], cells[above:]) for cells in zip_longest(*grid, fillvalue="")]
    firsts = {column.title: column for column in reversed(columns)}
    needed = [j for j, column in enumerate(columns) if _is_of_table(column, firsts[column.title])]
    gap = next((j for j in gaps if j > max(needed, default=0)), None)
    if gap is None:
        return None
    own = (column for column in columns[gap:] if firsts[column.title] is column)
    return SideNotes(gap, tuple(name for column in own for name in column.title if name))


def without_side_notes(
    rows: Sequence[Row], notes: SideNotes, form: Format, unit: str, sep: str | None = None
) -> RawTable:
    named = f" ({listing(notes.names, 3)})" if notes.names else ""
    warn(
        f"Left out the cells to the right of the table, beyond the empty column {notes.gap + 1}"
        f"{named}."
    )
    rows = _left_of(rows, notes.gap)
    header = find_header(rows[:SAMPLE_ROWS], form)
    raw = to_raw_table(rows, header, unit=unit, sep=sep, fill=form.fill)
    return replace(raw, side_notes=notes.names)


def _gaps_after_numbers(grid: list[list[str]]) -> list[int]:
    """The empty columns that have numbers to their left, and anything to their right."""
    width = max(map(count_used, grid), default=0)
    columns = list(zip_longest(*grid, fillvalue=""))[:width]
    start = next((j for j, cells in enumerate(columns) if any(map(is_number, cells))), width)
    return [j for j in range(start, width) if not any(columns[j])]


def _left_of(rows: Sequence[Row], gap: int) -> list[Row]:
    return [(number, cells[:gap]) for number, cells in rows if any(cells[:gap])]


def _is_of_table(column: _Column, namesake: _Column) -> bool:
    """Whether a column must be kept. `namesake` is the first column with the same title."""
    filled = [cell for cell in column.body if cell]
    if not any(column.title) or len(filled) < len(column.body) / 4:
        return False
    if column is namesake:
        return True
    # The same names again head another table, such as the ranks. With other labels, the same
    # table goes on there.
    labels = {cell for cell in filled if cell[0].isalpha()}
    return len(labels) > len(filled) / 2 and labels.isdisjoint(namesake.body)
