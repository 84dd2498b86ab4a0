"""Sums, notes and scraps that stand to the right of a table, beyond an empty column."""

from collections.abc import Sequence

from scmamp._alerts import warn
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read.formats._header import SAMPLE_ROWS, Row, count_used


def find_side_notes(rows: Sequence[Row]) -> int | None:
    """The first empty column beyond which no column has both a new name and many cells."""
    grid = [cells for _, cells in rows[:SAMPLE_ROWS]]
    width = max(map(count_used, grid), default=0)
    columns = [[cells[j] if j < len(cells) else "" for cells in grid] for j in range(width)]
    gaps = [j for j, column in enumerate(columns) if not any(column)]
    for gap, end in zip(gaps, [*gaps[1:], width], strict=False):
        body = [i for i, cells in enumerate(grid) if any(map(is_number, cells[:gap]))]
        beyond = columns[gap + 1 : end]
        if not (body and body[0] > 0 and beyond):
            continue
        named = [column for column in beyond if any(column[: body[0]])]
        are_sparse = all(sum(bool(column[i]) for i in body) < len(body) / 4 for column in named)
        # The same names again head another table, such as the ranks.
        titles = [tuple(column[: body[0]]) for column in named]
        if are_sparse or {*titles} <= {tuple(column[: body[0]]) for column in columns[:gap]}:
            return gap
    return None


def without_side_notes(rows: Sequence[Row], start: int | None) -> list[Row]:
    if start is None:
        return list(rows)
    warn(f"Left out the cells to the right of the table, beyond the empty column {start + 1}.")
    return [(number, cells[:start]) for number, cells in rows if any(cells[:start])]
