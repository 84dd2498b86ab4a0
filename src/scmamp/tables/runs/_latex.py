"""A table of runs as LaTeX floats that fit a page.

LaTeX cannot rearrange a table that turns out too wide, so its width is estimated here, from the
widths of Computer Modern, which is wider than the fonts of most journals.
"""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from scmamp._core.latex_escape import escape_latex, escape_prose
from scmamp._core.widths import INCHES, Width, as_inches
from scmamp.tables.runs._cells import Cell, Grid

#: Points in an inch of room. Less than 72, so that "page" also fits 6.5 inches of text.
_POINTS_PER_INCH = 69.5
#: The height of a float's rows, in points, which leaves room for its caption on a small page.
_TALLEST = 440
#: The most space on each side of a column, in points.
_WIDEST_SEP = 6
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


@dataclass(frozen=True)
class _Style:
    size: int
    #: The least space on each side of a column, in points.
    column_sep: int
    #: Whether the spread is under the centre, and not beside it.
    stacked: bool = False
    #: Whether a problem's name has a line of its own above its results, and no column.
    headings: bool = False

    @property
    def row_height(self) -> float:
        return (1 + self.stacked + self.headings) * _LEADING * self.size + 2 * self.stacked


#: From the roomiest to the narrowest.
_STYLES = (
    _Style(8, 4),
    _Style(7, 3),
    _Style(8, 3, stacked=True),
    _Style(7, 2, stacked=True),
    _Style(7, 2, stacked=True, headings=True),
)


def latex_tables(grid: Grid, caption: str | None, label: str | None, width: Width) -> str:
    """One float, or several that share a number."""
    inches = as_inches(width) or INCHES["page"]
    layout, blocks, column_sep = _arrange(grid, inches * _POINTS_PER_INCH)
    size, problems = layout.style.size, range(len(grid.problems))
    pages = math.ceil(len(problems) * layout.style.row_height / _TALLEST)
    # Up to this width a table takes one column of a two-column page, and beyond it both.
    kind = "table" if inches <= 1.1 * INCHES["column"] else "table*"
    text = escape_latex(grid.caption) if caption is None else escape_prose(caption)
    head = rf"\caption{{{text}}}" + ("" if label is None else rf"\label{{{label}}}")
    lines = []
    for block, rows in product(blocks, _split(problems, pages)):
        lines += [
            rf"\begin{{{kind}}}[tp]",
            r"\centering",
            head,
            rf"\fontsize{{{size}}}{{{_LEADING * size:.1f}}}\selectfont",
            rf"\setlength{{\tabcolsep}}{{{column_sep}pt}}\medskip",
            r"\sbox0{%",
            *layout.tabular(block, rows),
            r"}" + _FIT + r"\usebox0",
            rf"\end{{{kind}}}",
        ]
        head = r"\addtocounter{table}{-1}\caption[]{(continued)}"
    return "\n".join([*lines, ""])


def _split(positions: range, count: int) -> list[list[int]]:
    return [part.tolist() for part in np.array_split(positions, count)]


def _arrange(grid: Grid, room: float) -> tuple["_Layout", list[list[int]], int]:
    """The first layout that fits, the columns of each float, and the space beside a column."""
    layouts, columns = [_Layout(grid, style) for style in _STYLES], range(len(grid.algorithms))
    for count, layout in product(range(1, len(columns) + 1), layouts):
        blocks = _split(columns, count)
        spare = room - max(map(layout.width, blocks))
        if spare >= 0:
            break
    wider = layout.style.column_sep + int(max(spare, 0) / (2 * len(blocks[0])))
    return layout, blocks, min(wider, _WIDEST_SEP)


class _Layout:
    """A table in one style, with its columns measured in font sizes."""

    def __init__(self, grid: Grid, style: _Style) -> None:
        self.grid, self.style = grid, style
        self._heads: list[list[str]] = []
        self._widths: list[float] = []
        for j, name in enumerate(grid.algorithms):
            cells = max(self._cell_width(row[j], j) for row in grid.cells)
            cells = max(cells, _width(grid.footer[j + 1]))
            self._heads.append(_lines(name, 1.15 * cells))
            self._widths.append(max(cells, *map(_width, self._heads[-1])))
        self._first_width = max(map(_width, [grid.corner, grid.footer[0], *grid.problems]))

    def width(self, block: list[int]) -> float:
        """The estimated width of these algorithms' columns with the problems', in points."""
        widths = [self._widths[j] for j in block]
        if not self.style.headings:
            widths.append(self._first_width)
        return self.style.size * sum(widths) + 2 * self.style.column_sep * (len(widths) - 1)

    def tabular(self, block: list[int], rows: list[int]) -> list[str]:
        """Some columns of some rows. The footer follows the last row of the table."""
        grid, types = self.grid, ("" if self.style.headings else "l") + "r" * len(block)
        heads = [r"\\".join(map(escape_latex, self._heads[j])) for j in block]
        heads = [rf"\shortstack[r]{{{head}}}" if r"\\" in head else head for head in heads]
        lines = [rf"\begin{{tabular}}{{@{{}}{types}@{{}}}}", r"\toprule"]
        lines += [self._line(escape_latex(grid.corner), heads), r"\midrule"]
        for i in rows:
            lines += self._problem(i, block)
        if rows[-1] == len(grid.problems) - 1:
            counts = [grid.footer[j + 1] for j in block]
            lines += [r"\midrule", *self._labelled(r"${+}/{=}/{-}$", counts)]
        return [*lines, r"\bottomrule", r"\end{tabular}%"]

    def _problem(self, i: int, block: list[int]) -> list[str]:
        name, row = escape_latex(self.grid.problems[i]), self.grid.cells[i]
        marks = {j: _mark(row[j].mark) if self._has_marks(j) else "" for j in block}
        if not self.style.stacked:
            cells = [f"{_center(row[j])} {row[j].spread}".rstrip() + marks[j] for j in block]
            return self._labelled(name, cells)
        centers = self._labelled(name, [_center(row[j]) + marks[j] for j in block])
        return [*centers, self._line("", [row[j].spread for j in block]) + "[2pt]"]

    def _labelled(self, label: str, cells: list[str]) -> list[str]:
        """A line of cells, with its label before it or above it."""
        line = self._line(label, cells)
        if not self.style.headings:
            return [line]
        return [rf"\multicolumn{{{len(cells)}}}{{@{{}}l@{{}}}}{{\itshape {label}}} \\", line]

    def _line(self, first: str, cells: list[str]) -> str:
        return " & ".join(cells if self.style.headings else [first, *cells]) + r" \\"

    def _has_marks(self, j: int) -> bool:
        return j < len(self.grid.algorithms) - 1

    def _cell_width(self, cell: Cell, j: int) -> float:
        center = _width(cell.center) * (_BOLD if cell.is_best else 1) + _MARK * self._has_marks(j)
        spread = _width(cell.spread)
        return max(center, spread) if self.style.stacked else center + _WIDTHS[" "] + spread


def _lines(name: str, room: float) -> list[str]:
    """A name in lines of about `room` font sizes, broken at spaces, punctuation and capitals."""
    lines = [""]
    for piece in re.split(r"(?<=[\s_/,+-])|(?=\()|(?<=[a-z]{3})(?=[A-Z])", name):
        if lines[-1] and _width((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


@lru_cache(4096)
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
    text = rf"\kern.1em${mark}$" if mark else ""
    return rf"\makebox[{_MARK:g}em][l]{{{text}}}"
