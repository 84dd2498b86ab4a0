"""A table of runs as plain text, Markdown, HTML and a workbook. A name is text in each of them."""

import io
import math
import re
import textwrap
from typing import Any

import pandas as pd

from scmamp.tables.runs._cells import Cell, Grid

_HTML = """\
<table class="runs">
<caption>{{ grid.caption }}</caption>
<thead><tr><th scope="col">{{ grid.corner }}</th>
{%- for name in grid.algorithms %}<th scope="col">{{ name }}</th>{% endfor %}</tr></thead>
<tbody>
{%- for row in grid.cells %}
<tr><th scope="row">{{ grid.problems[loop.index0] }}</th>
{%- for cell in row %}<td style="text-align: right; white-space: nowrap">
{%- if cell.is_best %}<b>{{ cell.center }}</b>{% else %}{{ cell.center }}{% endif %}
{%- for part in (cell.spread, cell.mark | replace("-", "\N{MINUS SIGN}")) if part %} {{ part }}
{%- endfor %}</td>{% endfor %}</tr>
{%- endfor %}
</tbody>
<tfoot><tr><th scope="row">{{ grid.footer[0] | replace("-", "\N{MINUS SIGN}") }}</th>
{%- for text in grid.footer[1:] %}<td style="text-align: right">{{ text }}</td>{% endfor -%}
</tr></tfoot>
</table>
"""
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f]")


def plain_table(grid: Grid) -> str:
    """For a terminal, where a star stands for bold."""

    def text(cell: Cell) -> str:
        return f"{'*' * cell.is_best}{cell.center} {cell.spread} {cell.mark or ' '}"

    body = [
        [problem, *map(text, row)] for problem, row in zip(grid.problems, grid.cells, strict=True)
    ]
    # The other rows end in two spaces, so that they line up with the spreads and not the marks.
    head, foot = (
        [first, *(f"{entry}  " for entry in rest)]
        for first, *rest in ([grid.corner, *grid.algorithms], grid.footer)
    )
    rows = [list(map(_one_line, row)) for row in (head, *body, foot)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]
    caption = grid.caption.replace(" in bold. ", " starred. ").replace("\N{MINUS SIGN} is", "- is")
    return "\n".join([*lines, "", *textwrap.wrap(caption, 88)])


def markdown_table(grid: Grid) -> str:
    def text(cell: Cell) -> str:
        center = f"**{cell.center}**" if cell.is_best else cell.center
        return " ".join(filter(None, (center, cell.spread, cell.mark)))

    problems = map(_markdown, grid.problems)
    body = [[problem, *map(text, row)] for problem, row in zip(problems, grid.cells, strict=True)]
    head = list(map(_markdown, [grid.corner, *grid.algorithms]))
    lines = [f"| {' | '.join(row)} |" for row in (head, *body, grid.footer)]
    lines.insert(1, "|:--|" + "--:|" * len(grid.algorithms))
    return "\n".join([*lines, "", _markdown(grid.caption), ""])


def html_table(grid: Grid) -> str:
    import jinja2

    return jinja2.Environment(autoescape=True).from_string(_HTML).render(grid=grid) + "\n"


def workbook(grid: Grid, numbers: dict[str, pd.DataFrame]) -> bytes:
    """The printed table on the first sheet, and a sheet for each frame of `numbers`."""
    import openpyxl
    from openpyxl.styles import Font

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    body = [
        [problem, *map(str, row)] for problem, row in zip(grid.problems, grid.cells, strict=True)
    ]
    sheet = _add_sheet(book, "Table", [[grid.corner, *grid.algorithms], *body, grid.footer])
    for i, row in enumerate(grid.cells, 2):
        for j, cell in enumerate(row, 2):
            if cell.is_best:
                sheet.cell(i, j).font = Font(bold=True)
    _put(sheet.cell(len(body) + 4, 1), grid.caption)
    for title, frame in numbers.items():
        values = zip(grid.problems, frame.to_numpy().tolist(), strict=True)
        rows = [[problem, *row] for problem, row in values]
        _add_sheet(book, title, [[grid.corner, *map(str, frame.columns)], *rows])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _add_sheet(book: Any, title: str, rows: list[list[Any]]) -> Any:
    sheet = book.create_sheet(title)
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            _put(sheet.cell(i, j), value)
    for column in sheet.columns:
        longest = max(len(cell.value) if isinstance(cell.value, str) else 10 for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(longest + 2, 60)
    sheet.freeze_panes = "B2"
    return sheet


def _put(cell: Any, value: str | float) -> None:
    """Store a number, or text that a spreadsheet will never take for a formula."""
    if isinstance(value, str) or math.isinf(value):
        cell.value = _one_line(str(value))
        cell.data_type, cell.quotePrefix = "s", True
    elif not math.isnan(value):
        cell.value = value


def _one_line(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", _one_line(text))
