"""The workbooks of Excel and LibreOffice."""

import io
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from scmamp._alerts import listing, warn
from scmamp._core.arguments import suggestion
from scmamp._options import option
from scmamp.tables.read._metric_names import higher_is_better, without_metric
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import (
    MAX_CELLS,
    Format,
    RawTable,
    SeveralTables,
    Unreadable,
    number_text,
    texts_of,
)
from scmamp.tables.read.formats._body import to_raw_table
from scmamp.tables.read.formats._decode import tidy
from scmamp.tables.read.formats._error_cells import error_cells
from scmamp.tables.read.formats._header import SAMPLE_ROWS, Row, find_header
from scmamp.tables.read.formats._side_notes import find_side_notes, without_side_notes

XLS = b"\xd0\xcf\x11\xe0"


def read_workbook(data: bytes, form: Format) -> RawTable:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = book.get_sheet_by_name(_choose(book, form))
        grid = _grid(sheet, form)
        for row, column, error in () if data.startswith(XLS) else error_cells(data, sheet.name):
            if row < len(grid) and column < len(grid[row]):
                grid[row][column] = error
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise Unreadable(f"It is corrupt, has a password, or is no workbook ({error}).") from None
    # A cell that is merged down a column labels each of its rows, as pandas writes folds.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1] if left == right else ():
            cells[left : left + 1] = grid[top][left : left + 1]
    rows: list[Row] = [
        row for row in enumerate(grid, 1) if any(row[1]) and row[0] > (form.skip or 0)
    ]
    if notes := find_side_notes(rows, form):
        raw = without_side_notes(rows, notes, form, "row")
    else:
        raw = to_raw_table(rows, find_header(rows[:SAMPLE_ROWS], form), unit="row")
    if data.startswith(XLS):
        _warn_of_hidden_errors(raw)
    is_metric = higher_is_better(sheet.name) is not None and not without_metric(sheet.name)
    return replace(raw, metric=raw.metric or sheet.name) if is_metric else raw


def _warn_of_hidden_errors(raw: RawTable) -> None:
    for j, cells in enumerate(raw.columns):
        texts = texts_of(cells)
        if "" in texts and any(map(is_number, texts)):
            warn(
                f"The cell in {raw.place(texts.index(''))}, {raw.title(j)} is read as missing. In "
                "an .xls file, an error such as #DIV/0! cannot be told from an empty cell. Save "
                "the workbook as .xlsx to have that checked."
            )
            return


def _choose(book: CalamineWorkbook, form: Format) -> str:
    """The sheet that is asked for, or else the only visible one with a table of numbers."""
    titles = book.sheet_names
    if form.sheet is not None:
        if form.sheet not in titles:
            raise Unreadable(
                f"{option('sheet', form.sheet)} is not there. The sheets are {listing(titles)}."
                + suggestion(form.sheet, titles)
            )
        return form.sheet
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if len(visible) < 2:
        return (visible or titles)[0]
    numbers = {title: _count_numbers(book.get_sheet_by_name(title), form) for title in visible}
    tables = [title for title in visible if numbers[title]]
    if len(tables) > 1:
        raise SeveralTables(tables, [numbers[title] for title in tables])
    return (tables or visible)[0]


def _count_numbers(sheet: CalamineSheet, form: Format) -> int:
    rows = [cells for cells in _grid(sheet, form, SAMPLE_ROWS)[form.skip or 0 :] if any(cells)]
    return sum(is_number(cell) for cells in rows[1:] for cell in cells)


def _grid(sheet: CalamineSheet, form: Format, rows: int | None = None) -> list[list[str]]:
    """The text of every cell, from A1 on."""
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        raise Unreadable(f"The sheet spans more than the limit of {MAX_CELLS:,} cells.")
    values = sheet.to_python(skip_empty_area=False, nrows=rows)
    return [[_text(value, form.decimal or ".") for value in cells] for cells in values]


def _text(value: object, mark: str) -> str:
    if isinstance(value, float):
        return number_text(value).replace(".", mark)
    return " ".join(tidy(str(value)).strip().splitlines())
