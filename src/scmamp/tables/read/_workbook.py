"""Excel workbooks."""

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from scmamp._alerts import listing
from scmamp._core.arguments import suggestion
from scmamp.tables.read._body import to_sheet
from scmamp.tables.read._decode import tidy
from scmamp.tables.read._header import SAMPLE_ROWS, Row, find_header
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._sheet import MAX_CELLS, Format, Sheet, Unreadable, number_text


def read_workbook(data: bytes, form: Format) -> Sheet:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which hold no data.
            rows = _chosen_rows(data, form)
    except Unreadable:
        raise
    except Exception as error:  # A damaged workbook fails anywhere inside openpyxl.
        raise Unreadable(f"It is corrupt, or not an Excel workbook ({error!r}).") from error
    width = max((len(cells) for _, cells in rows), default=0)
    _check_size(width * len(rows))
    rows = [(number, cells + [""] * (width - len(cells))) for number, cells in rows]
    return to_sheet(rows, find_header(rows[:SAMPLE_ROWS], form), unit="row")


def _chosen_rows(data: bytes, form: Format) -> list[Row]:
    import openpyxl

    def opened(data_only: bool) -> Any:
        return closing(
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
        )

    with opened(data_only=True) as book:
        title = _choose(book, form)
        rows = list(_rows(book[title], form))
        with book[title]._get_source() as source:  # Read-only sheets show merges in no other way.
            markup = source.read()
    if re.search(rb"<(\w+:)?f[ >]", markup):
        with opened(data_only=False) as book:
            _check_formulas(dict(rows), _rows(book[title], form))
    _fill_merged(rows, markup)
    return rows


def _fill_merged(rows: list[Row], markup: bytes) -> None:
    """Repeat a cell that is merged down one column, as pandas merges a problem's folds."""
    from openpyxl.utils import column_index_from_string

    numbers = [number for number, _ in rows]
    for letters, first, last in re.findall(rb'mergeCell ref="([A-Z]+)(\d+):\1(\d+)"', markup):
        j = column_index_from_string(letters.decode()) - 1
        spanned = rows[bisect_left(numbers, int(first)) : bisect_right(numbers, int(last))]
        top = spanned[0][1][j : j + 1] if spanned else []
        for _, cells in spanned[1:] if top else ():
            if j < len(cells):
                cells[j] = top[0]


def _choose(book: Any, form: Format) -> str:
    """The sheet that is asked for, or else the only visible one with a table of numbers."""
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    if form.sheet is not None:
        if form.sheet not in titles:
            raise Unreadable(
                f"sheet={form.sheet!r} is not there. The sheets are {listing(titles)}."
                + suggestion(form.sheet, titles)
            )
        return form.sheet
    visible = [title for title in titles if book[title].sheet_state == "visible"]
    tables = [title for title in visible if len(visible) > 1 and _has_numbers(book[title], form)]
    if len(tables) > 1:
        raise Unreadable(f"It has several tables: {listing(tables)}. Choose one with sheet=.")
    return (tables or visible or titles)[0]


def _has_numbers(sheet: Any, form: Format) -> bool:
    return any(
        any(map(is_number, cells)) for _, cells in islice(_rows(sheet, form), 1, SAMPLE_ROWS)
    )


def _rows(sheet: Any, form: Format) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs store wrong ones.
    count = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        count += len(values) + 1
        _check_size(count)
        cells = [_text(value, form.decimal or ".") for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells and number > (form.skip or 0):
            yield number, cells


def _text(value: object, mark: str) -> str:
    if isinstance(value, float):
        return number_text(value).replace(".", mark)
    return "" if value is None else " ".join(tidy(str(value)).strip().splitlines())


def _check_formulas(values: dict[int, list[str]], formulas: Iterator[Row]) -> None:
    """A formula that was never calculated would pass for an empty cell."""
    for number, cells in formulas:
        stored = values.get(number, [])
        for j, cell in enumerate(cells):
            if cell.startswith("=") and '""' not in cell and not any(stored[j : j + 1]):
                raise Unreadable(
                    f"The formula {cell!r} in row {number} has no stored result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(f"The sheet spans more than the limit of {MAX_CELLS:,} cells.")
