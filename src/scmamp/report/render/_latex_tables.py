"""The report's tables as LaTeX floats that fit a page of one column or of two."""

import math
import re
from collections.abc import Iterator

from scmamp._core.latex_escape import escape_latex
from scmamp.report.render._look import Look
from scmamp.report.render._numbers import EXPONENT
from scmamp.report.render._tables import Column, Table

#: The lines of a table that fit a page, below its caption.
_MOST_LINES = 48
#: In inches and in 9-point type: a generous width of a character, and the gap between columns.
_CHARACTER, _GAP = 0.066, 0.112
#: In a table that is too wide, longer names are wrapped to this many characters.
_LONGEST_NAME = 22
#: A table may be this much too wide. It is then scaled down, to type of more than 7 points.
_SLACK = 1.2


def latex_table(table: Table, caption: str, label: str, look: Look) -> str:
    """One float, or several with one number if the table is too long or too wide for a page.

    A longtable would be simpler, but LaTeX cannot set one in two columns.
    """
    wrap = _inches(table.columns, wrap=False) > look.page
    floats: list[str] = []
    for columns in _blocks(table.columns, wrap, look.page):
        kind = "table*" if _inches(columns, wrap) > _SLACK * look.column else "table"
        for rows in _pages(columns, wrap):
            heading = rf"\caption{{{caption}}}\label{{{label}}}"
            if floats:
                heading = r"\addtocounter{table}{-1}\caption[]{Continued.}"
            lines = [
                rf"\begin{{{kind}}}[htbp]",
                r"\centering",
                heading,
                r"\smallskip\small\setlength{\tabcolsep}{4pt}",
                # The width is only an estimate, and the page may be narrower than was asked for.
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                *_tabular(columns, rows, wrap),
                rf"}}\end{{{kind}}}",
            ]
            floats.append("\n".join(lines) + "\n")
    return "".join(floats)


def number(text: str) -> str:
    """A number, an interval or a short formula, set as mathematics."""
    power = EXPONENT.sub(r"\\times10^{\1\2}", text).replace("inf", r"\infty")
    tight = re.sub("^([<>])", r"{\1}", power)
    return text if "/" in text else f"${tight}$"


def _blocks(columns: list[Column], wrap: bool, width: float) -> Iterator[list[Column]]:
    """The columns in blocks that fit `width`, each of which starts with the rows' names."""
    first_number = next(i for i, column in enumerate(columns) if column.numeric)
    labels, block = columns[:first_number], list[Column]()
    for column in columns[first_number:]:
        if block and _inches([*labels, *block, column], wrap) > _SLACK * width:
            yield labels + block
            block = []
        block.append(column)
    yield labels + block


def _pages(columns: list[Column], wrap: bool) -> list[range]:
    """The rows in equal runs that each fit a page."""
    rows = len(columns[0].cells)
    longest = max(_longest(column) for column in columns if not column.numeric)
    height = math.ceil(1.2 * longest / _LONGEST_NAME) if wrap and longest > _LONGEST_NAME else 1
    pages = math.ceil(rows / max(1, _MOST_LINES // height))
    return [range(rows * page // pages, rows * (page + 1) // pages) for page in range(pages)]


def _tabular(columns: list[Column], rows: range, wrap: bool) -> Iterator[str]:
    paragraph = f"p{{{_LONGEST_NAME * _CHARACTER:.2f}in}}"
    alignments = (paragraph if _wraps(c, wrap) else "r" if c.numeric else "l" for c in columns)
    yield rf"\begin{{tabular}}{{@{{}}{''.join(alignments)}@{{}}}}"
    yield r"\toprule"
    yield " & ".join(escape_latex(column.head) for column in columns) + r" \\"
    yield r"\midrule"
    for row in rows:
        yield " & ".join(_cell(column, row, wrap) for column in columns) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def _cell(column: Column, row: int, wrap: bool) -> str:
    text, bold = column.cells[row], column.is_bold(row)
    if column.numeric:
        return rf"{{\boldmath{number(text)}}}" if bold else number(text)
    text = rf"\textbf{{{escape_latex(text)}}}" if bold else escape_latex(text)
    return rf"\raggedright {text}" if _wraps(column, wrap) else text


def _wraps(column: Column, wrap: bool) -> bool:
    return wrap and not column.numeric and _longest(column) > _LONGEST_NAME


def _longest(column: Column) -> int:
    # A power of ten is set wider than it is written.
    powers = (cell.count("e") if column.numeric else 0 for cell in column.cells)
    return max(len(column.head), *map(sum, zip(map(len, column.cells), powers, strict=True)))


def _inches(columns: list[Column], wrap: bool) -> float:
    characters = sum(_LONGEST_NAME if _wraps(c, wrap) else _longest(c) for c in columns)
    return characters * _CHARACTER + (len(columns) - 1) * _GAP
