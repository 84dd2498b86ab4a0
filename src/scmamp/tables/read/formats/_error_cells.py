"""Cells such as ``#DIV/0!``, which calamine gives as empty, as if they were missing results."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import TypeAlias
from xml.etree import ElementTree

from scmamp.tables.read._raw import Unreadable

#: The row and the column, counted from 0, and the text.
ErrorCell: TypeAlias = tuple[int, int, str]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+")


def error_cells(data: bytes, title: str) -> Iterator[ErrorCell]:
    """The errors in one sheet of an .xlsx or .ods file."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            yield from _in_ods(archive.read("content.xml"), title)
        elif "xl/workbook.xml" in archive.namelist():
            yield from _in_xlsx(archive.read(_xlsx_member(archive, title)))


def _in_ods(markup: bytes, title: str) -> Iterator[ErrorCell]:
    """An error is a formula that shows its text, whatever value is stored beside that."""
    if b"formula=" not in markup:
        return
    sheets = ElementTree.fromstring(markup).iter(f"{_TABLE}table")
    sheet = next(sheet for sheet in sheets if sheet.get(f"{_TABLE}name") == title)
    row = 0
    for cells in sheet.iter(f"{_TABLE}table-row"):
        column = 0
        for cell in cells:
            text = cell.findtext("{*}p", "")
            if cell.get(f"{_TABLE}formula") and _ODS_ERROR.fullmatch(text):
                yield row, column, text
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        row += int(cells.get(f"{_TABLE}number-rows-repeated", 1))


def _in_xlsx(markup: bytes) -> Iterator[ErrorCell]:
    """Formulas that were never calculated would pass for missing results too, and are refused."""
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


def _xlsx_member(archive: zipfile.ZipFile, title: str) -> str:
    """The path of a sheet's XML in the archive."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"
