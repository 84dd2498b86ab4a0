"""The rows under a header as a raw table, without the comments, rules and notes among them."""

import re
from collections.abc import Sequence

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._options import option
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import MISSING, Cells, RawTable, Unreadable, distinct
from scmamp.tables.read.formats._header import Header, Row, count_filled, count_used, is_rule

#: What Weka and others put in a column beside a result that differs significantly.
_VERDICTS = {"", "v", "*", "+", "-", "=", "≈"}
#: Wins, ties and losses, as in ``10/0/2``.
_TALLY = re.compile(r"\(?\d+ ?/ ?\d+ ?/ ?\d+\)?")


def to_raw_table(
    rows: list[Row],
    header: Header,
    *,
    unit: str = "line",
    sep: str | None = None,
    ends_cleanly: bool = True,
    fill: bool = False,
) -> RawTable:
    """The rows under the header as columns, without comments, rules and repeated headers."""
    body = [row for row in rows[header.body :] if not _is_decoration(row[1], header)]
    if not body:
        raise Unreadable(
            f"It has no rows under its header. If it has no header, pass {option('header', False)}."
        )
    width = len(header.names)
    body = _without_notes(body, width, unit, ends_cleanly)
    if fill:
        body = [(number, cells + [""] * (width - len(cells))) for number, cells in body]
    misfits = [row for row in body if len(row[1]) != width and not header.fits(row[1])]
    if misfits:
        number, cells = misfits[0]
        # One short row may have lost any of its fields, unless it has no results to misplace.
        # Several show how the file was written.
        is_clear = len(misfits) > 1 or not any(cells[1:])
        is_ragged = is_clear and all(1 < len(row) < width for _, row in misfits)
        raise Unreadable(
            _misfit(f"{unit} {number}", cells, header, number == body[-1][0]),
            {"fill": True} if is_ragged and sep in (",", ";", "\t") else None,
        )
    grid = np.array([cells[:width] for _, cells in body], dtype=object)
    return named_columns(header, list(grid.T), [number for number, _ in body], unit, sep)


def named_columns(
    header: Header, columns: list[Cells], places: Sequence[int], unit: str, sep: str | None
) -> RawTable:
    """A raw table of the columns that have a name, or any content but marks of significance."""
    kept = [
        j for j, name in enumerate(header.names) if name or {*distinct(columns[j])[1]} - _VERDICTS
    ]
    return RawTable(
        [header.names[j] for j in kept],
        [columns[j] for j in kept],
        places,
        unit,
        header.short,
        sep,
        aside=tuple(kept.index(j) for j in header.aside if j in kept),
        metric=header.metric,
    )


def _is_decoration(cells: list[str], header: Header) -> bool:
    if cells[0].startswith("#"):
        results = (is_number(cell) or cell.lower() in MISSING for cell in cells[1:] if cell)
        return not (header.fits(cells) and any(results))
    return cells == header.cells or (cells[0][:1] in "-=:+_`" and is_rule(cells))


def _without_notes(body: list[Row], width: int, unit: str, ends_cleanly: bool) -> list[Row]:
    """Leave out the text under the table: tallies, lone fields, and anything after a blank line."""
    end = len(body)
    while end > 1 and width > 1 and not any(map(is_number, body[end - 1][1][1:])):
        end -= 1
    for at in range(end, len(body)):
        number, cells = body[at]
        is_tally = any(map(_TALLY.fullmatch, cells[1:]))
        apart = number > body[at - 1][0] + 1 and count_filled(cells) < width
        lone = len(cells) == 1 and ends_cleanly and not re.search(r"[,;\t]\s*\d", cells[0])
        if is_tally or ((apart or lone) and all(count_filled(c) < width for _, c in body[at:])):
            notes = [" ".join(filter(None, rest)) for _, rest in body[at:]]
            warn(f"Left out the text under the table, from {unit} {number}: {listing(notes, 3)}.")
            return body[:at]
    return body


def _misfit(place: str, cells: list[str], header: Header, last: bool) -> str:
    width = len(header.names)
    if len(cells) > width:
        count, remedy = count_used(cells), "Put quotes around values that hold the separator"
    elif last:
        count, remedy = len(cells), "The file may be truncated. Write NA for a missing value"
    else:
        count = len(cells)
        remedy = (
            f"If it is the last fields that are missing, pass {option('fill', True)}. Otherwise "
            "write NA for a missing value"
        )
    return (
        f"{place.capitalize()} has {count} field(s) ({listing(cells, 4)}), but the header has "
        f"{width} ({listing(header.names, 4)}). {remedy}, or pass {option('sep')} or "
        f"{option('skip')} if the separator or the header is not the right one."
    )
