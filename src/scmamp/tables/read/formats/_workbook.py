"""The workbooks of Excel and LibreOffice."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from scmamp._alerts import listing
from scmamp._core.arguments import suggestion
from scmamp._options import option
from scmamp.tables.read._names import higher_is_better, without_metric
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import MAX_CELLS, Format, RawTable, Unreadable, number_text
from scmamp.tables.read.formats._body import to_raw_table
from scmamp.tables.read.formats._decode import tidy
from scmamp.tables.read.formats._header import SAMPLE_ROWS, Row, find_header


def read_workbook(data: bytes, form: Format) -> RawTable:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = book.get_sheet_by_name(_choose(book, form))
        grid = _grid(sheet, form)
        for row, column, error in _error_cells(data, sheet.name):
            if row < len(grid) and column < len(grid[row]):
                grid[row][column] = error
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise Unreadable(f"It is corrupt, has a password, or is no workbook ({error}).") from None
    # A cell that is merged down a column labels each of its rows, as pandas writes folds.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1] if left == right else ():
            cells[left : left + 1] = grid[top][left : left + 1]
    rows: list[Row] = [
        row for row in enumerate(grid, 1) if any(row[1]) and row[0] > (form.skip or 0)
    ]
    raw = to_raw_table(rows, find_header(rows[:SAMPLE_ROWS], form), unit="row")
    is_metric = higher_is_better(sheet.name) is not None and not without_metric(sheet.name)
    return replace(raw, metric=raw.metric or sheet.name) if is_metric else raw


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
    tables = [
        t for t in visible if len(visible) > 1 and _has_numbers(book.get_sheet_by_name(t), form)
    ]
    if len(tables) > 1:
        raise Unreadable(
            f"It has several tables: {listing(tables)}. Choose one with {option('sheet')}."
        )
    return (tables or visible or titles)[0]


def _has_numbers(sheet: CalamineSheet, form: Format) -> bool:
    rows = [cells for cells in _grid(sheet, form, SAMPLE_ROWS)[form.skip or 0 :] if any(cells)]
    return any(is_number(cell) for cells in rows[1:] for cell in cells)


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


def _error_cells(data: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and text of each error, such as ``#DIV/0!``, in a sheet of an .xlsx file.

    calamine gives them as empty cells, which would pass for missing results. So it does with
    formulas that were never calculated, which are refused here.
    """
    markup = _sheet_markup(data, title)
    if not re.search(rb't="e"|<(\w+:)?f[ >]', markup):
        return
    for cell in ElementTree.fromstring(markup).iterfind(".//{*}c[@r]"):
        letters, number = re.findall(r"[A-Z]+|\d+", cell.attrib["r"])
        formula, stored = cell.findtext("{*}f"), cell.findtext("{*}v")
        if formula and not stored and '""' not in formula:
            raise Unreadable(
                f"The formula {'=' + formula!r} in row {number} has no stored result. "
                "Open the workbook in a spreadsheet program and save it again."
            )
        if cell.get("t") == "e":
            column = sum(26**i * (ord(c) - ord("A") + 1) for i, c in enumerate(letters[::-1]))
            yield int(number) - 1, column - 1, stored or ""


def _sheet_markup(data: bytes, title: str) -> bytes:
    """The XML of a sheet in an .xlsx file, or nothing for another kind of workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
            return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (zipfile.BadZipFile, KeyError):
        return b""
