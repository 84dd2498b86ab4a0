"""A table of runs as LaTeX floats that fit a page.

LaTeX cannot rearrange a table that turns out too wide, so its width is estimated here, from the
widths of Computer Modern, which is wider than the fonts of most journals.
"""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from scmamp._core.latex_escape import escape_latex, escape_prose
from scmamp._core.widths import INCHES, Width, as_inches
from scmamp.tables.runs._cells import Cell, Grid

#: Points in an inch of room. Less than 72, so that "page" also fits 6.5 inches of text.
_POINTS_PER_INCH = 69.5
#: The height of a float's rows, in points, which leaves room for its caption on a small page.
_TALLEST = 440
#: The least and the most space on each side of a column, in points.
_COLUMN_SEP, _WIDEST_SEP = 2, 6
#: The distance between lines, in font sizes.
_LEADING = 1.2
#: Widths in font sizes: of some characters, of any other, and of a mark with its space.
_WIDTHS = {".": 0.33, ",": 0.33, " ": 0.38, "-": 0.39, "(": 0.45, ")": 0.45, "+": 0.88, "e": 0.51}
_LOWER_CASE, _CAPITAL, _MARK, _BOLD = 0.57, 0.82, 1.0, 1.14
#: The document may be narrower than was asked for. If it has graphicx, the table then shrinks.
_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}"
    r"\typeout{Warning: a table of runs was shrunk to fit. Give to_latex a smaller width.}\fi\fi"
)


def latex_tables(grid: Grid, caption: str | None, label: str | None, width: Width) -> str:
    """One float, or several that share a number."""
    inches = as_inches(width) or INCHES["page"]
    layout, blocks = _arrange(grid, inches * _POINTS_PER_INCH)
    pages = math.ceil(len(grid.problems) * layout.row_height / _TALLEST)
    chunks = np.array_split(np.arange(len(grid.problems)), pages)
    tabulars = [
        layout.tabular(grid, block, rows.tolist(), is_last=rows is chunks[-1])
        for block in blocks
        for rows in chunks
    ]
    text = escape_latex(grid.caption) if caption is None else escape_prose(caption)
    heads = [rf"\caption{{{text}}}" + ("" if label is None else rf"\label{{{label}}}")]
    heads += [r"\addtocounter{table}{-1}\caption[]{(continued)}"] * (len(tabulars) - 1)
    # Up to this width a table takes one column of a two-column page, and beyond it both.
    kind = "table" if inches <= 1.1 * INCHES["column"] else "table*"
    return "".join(
        "\n".join(
            [
                rf"\begin{{{kind}}}[tp]",
                r"\centering",
                head,
                rf"\fontsize{{{layout.size}}}{{{_LEADING * layout.size:.1f}}}\selectfont",
                rf"\setlength{{\tabcolsep}}{{{layout.column_sep}pt}}\medskip",
                r"\sbox0{%",
                *tabular,
                r"}" + _FIT + r"\usebox0",
                rf"\end{{{kind}}}",
                "",
            ]
        )
        for head, tabular in zip(heads, tabulars, strict=True)
    )


def _arrange(grid: Grid, room: float) -> tuple["_Layout", list[list[int]]]:
    """The first layout that fits, and the columns of each float."""
    columns = list(range(len(grid.algorithms)))
    for count in range(1, len(columns) + 1):
        blocks = [block.tolist() for block in np.array_split(columns, count)]
        for layout in _LAYOUTS:
            spare = room - max(layout.width(grid, block) for block in blocks)
            if spare >= 0:
                wider = layout.column_sep + int(spare / (2 * len(blocks[0])))
                return replace(layout, column_sep=min(wider, _WIDEST_SEP)), blocks
    return _LAYOUTS[-1], blocks


@dataclass(frozen=True)
class _Layout:
    size: int
    column_sep: int = _COLUMN_SEP
    #: Whether the spread is under the centre, and not beside it.
    stacked: bool = False
    #: Whether a problem's name has a line of its own above its results, and no column.
    headings: bool = False

    @property
    def row_height(self) -> float:
        return (1 + self.stacked + self.headings) * _LEADING * self.size + 2 * self.stacked

    def width(self, grid: Grid, block: list[int]) -> float:
        """The estimated width of these algorithms' columns with the problems', in points."""
        widths = [max(map(_width, self._head(grid, j))) for j in block]
        widths = [
            max(head, self._cell_width(grid, j)) for head, j in zip(widths, block, strict=True)
        ]
        if not self.headings:
            widths.append(max(map(_width, [grid.corner, grid.footer[0], *grid.problems])))
        return self.size * sum(widths) + 2 * self.column_sep * (len(widths) - 1)

    def tabular(self, grid: Grid, block: list[int], rows: list[int], *, is_last: bool) -> list[str]:
        def line(first: str, cells: list[str], end: str = "") -> str:
            return " & ".join(cells if self.headings else [first, *cells]) + r" \\" + end

        def heading(text: str) -> list[str]:
            return [rf"\multicolumn{{{len(block)}}}{{@{{}}l@{{}}}}{{{text}}} \\"] * self.headings

        heads = [r"\\".join(map(escape_latex, self._head(grid, j))) for j in block]
        heads = [rf"\shortstack[r]{{{head}}}" if r"\\" in head else head for head in heads]
        types = "l" * (not self.headings) + "r" * len(block)
        lines = [rf"\begin{{tabular}}{{@{{}}{types}@{{}}}}", r"\toprule"]
        lines += [line(escape_latex(grid.corner), heads), r"\midrule"]
        for i in rows:
            name, cells = escape_latex(grid.problems[i]), [grid.cells[i][j] for j in block]
            is_marked = [j < len(grid.algorithms) - 1 for j in block]
            tails = [
                _mark(cell.mark) * marked for cell, marked in zip(cells, is_marked, strict=True)
            ]
            centers, spreads = list(map(_center, cells)), [cell.spread for cell in cells]
            lines += heading(rf"\textit{{{name}}}")
            if self.stacked:
                lines.append(line(name, list(map("".join, zip(centers, tails, strict=True)))))
                lines.append(line("", spreads, "[2pt]"))
            else:
                parts = zip(centers, spreads, tails, strict=True)
                lines.append(line(name, [f"{a} {b}".rstrip() + tail for a, b, tail in parts]))
        if is_last:
            marks = r"${+}/{=}/{-}$"
            lines += [
                r"\midrule",
                *heading(marks),
                line(marks, [grid.footer[j + 1] for j in block]),
            ]
        return [*lines, r"\bottomrule", r"\end{tabular}%"]

    def _cell_width(self, grid: Grid, j: int) -> float:
        mark = _MARK * (j < len(grid.algorithms) - 1)
        widths = [_width(grid.footer[j + 1])]
        for row in grid.cells:
            center = _width(row[j].center) * (_BOLD if row[j].is_best else 1) + mark
            spread = _width(row[j].spread)
            widths.append(max(center, spread) if self.stacked else center + _WIDTHS[" "] + spread)
        return max(widths)

    def _head(self, grid: Grid, j: int) -> list[str]:
        """An algorithm's name, in lines that are about as wide as its cells."""
        room, lines = 1.15 * self._cell_width(grid, j), [""]
        for piece in re.split(r"(?<=[\s_/,+-])|(?=\()|(?<=[a-z]{3})(?=[A-Z])", grid.algorithms[j]):
            if lines[-1] and _width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]


_LAYOUTS = (
    _Layout(8, column_sep=4),
    _Layout(7, column_sep=3),
    _Layout(8, column_sep=3, stacked=True),
    _Layout(7, stacked=True),
    _Layout(7, stacked=True, headings=True),
)


def _width(text: str) -> float:
    """In font sizes."""
    usual = (
        _CAPITAL if letter.isupper() or not letter.isascii() else _LOWER_CASE for letter in text
    )
    return sum(map(_WIDTHS.get, text, usual))


def _center(cell: Cell) -> str:
    text = re.sub("^-", "$-$", cell.center).replace("inf", r"$\infty$")
    if not cell.is_best:
        return text
    return rf"\textbf{{\boldmath {text}}}" if "$" in text else rf"\textbf{{{text}}}"


def _mark(mark: str) -> str:
    """A box of one width for every mark, so that the numbers line up."""
    return (
        rf"\makebox[{_MARK:g}em][l]{{\kern.1em${mark}$}}" if mark else rf"\hspace*{{{_MARK:g}em}}"
    )
