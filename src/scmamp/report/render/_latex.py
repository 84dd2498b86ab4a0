"""The report as LaTeX: pieces to put in a paper, and a document that holds them all."""

import re
from collections.abc import Sequence

import pandas as pd

import scmamp
from scmamp.report.analysis._record import Analysis
from scmamp.report.render._figures import Figure
from scmamp.report.render._findings import findings
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._numbers import EXPONENT, FORMULA
from scmamp.report.render._references import Prose, Work, cited
from scmamp.report.render._tables import Column, Table, tables
from scmamp.tables.latex._escape import escape_latex

#: A table with more rows needs more than one page.
_MOST_FLOAT_ROWS = 45
#: In such a table, longer names are wrapped.
_LONGEST_NAME = 18

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{booktabs, graphicx, longtable}
\setlength{\belowcaptionskip}{6pt}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\emergencystretch}{3em}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\renewcommand{\topfraction}{0.9}
\renewcommand{\floatpagefraction}{0.8}
"""


def latex_files(found: Analysis, drawn: Sequence[Figure]) -> dict[str, str]:
    """Each file's content, by name."""
    methods = methods_paragraph(found)
    floats: dict[str, str] = {}
    for table in tables(found):
        floats |= {f"figure-{f.name}.tex": _figure(f) for f in drawn if f.table == table.name}
        floats[f"table-{table.name}.tex"] = _table(table)
    return floats | {
        "findings.tex": "\n\n".join(map(_paragraph, findings(found))) + "\n",
        "methods.tex": _prose(methods) + "\n",
        "references.bib": "\n".join(map(_bibtex, cited(methods))),
        "report.tex": _document(found, floats, cited(methods)),
    }


def _document(found: Analysis, floats: dict[str, str], works: list[Work]) -> str:
    n, k = found.scores.shape
    inputs = (
        # Earlier floats would otherwise be held back until after a long table.
        r"\clearpage" * (r"\begin{longtable}" in text) + rf"\input{{{name.removesuffix('.tex')}}}"
        for name, text in floats.items()
    )
    lines = [
        _PREAMBLE,
        r"\begin{document}",
        rf"\begin{{center}}\LARGE Comparison of {k} algorithms on {n} problems\end{{center}}",
        r"\section*{Findings}",
        r"\input{findings}",
        *(rf"\par\emph{{Note:}} {escape_latex(note)}" for note in found.notes),
        r"\section*{Methods}",
        r"\input{methods}",
        "",
        *inputs,
        r"\clearpage",
        r"\begin{thebibliography}{99}",
        *(rf"\bibitem{{{work.key}}} {escape_latex(str(work))}" for work in works),
        r"\end{thebibliography}",
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _figure(figure: Figure) -> str:
    # No wider than the line, no taller than the page, and never enlarged.
    natural = f"{figure.picture.inches[0]:.2f}in"
    size = rf"width=\ifdim{natural}>\linewidth\linewidth\else{natural}\fi, height=0.8\textheight"
    graphic = rf"\includegraphics[{size}, keepaspectratio]{{figure-{figure.name}}}"
    return _float("figure", [graphic, _caption(figure.caption, f"fig:{figure.name}")])


def _table(table: Table) -> str:
    long, caption = len(table) > _MOST_FLOAT_ROWS, _caption(table.caption, f"tab:{table.name}")
    tabular = scmamp.writeTabular(
        pd.DataFrame({escape_latex(column.head): _cells(column, long) for column in table.columns}),
        file=False,
        align=[_alignment(column, long) for column in table.columns],
        print_row_names=False,
        booktabs=True,
        escape=False,
        r_compat=False,
    )
    if not long:
        fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        return _float("table", [caption, r"\small", fit, tabular.rstrip() + "}"])
    begin, top, head, middle, *rows, bottom, _ = tabular.splitlines()
    lines = [
        r"\begingroup\small\setlength{\tabcolsep}{4pt}",
        begin.replace("tabular", "longtable"),
        *(rf"{caption} \\", top, head, middle, r"\endfirsthead"),
        *(top, head, middle, r"\endhead", bottom, r"\endfoot"),
        *rows,
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _alignment(column: Column, long: bool) -> str:
    return "r" if column.numeric else r"p{0.22\linewidth}" if _wraps(column, long) else "l"


def _wraps(column: Column, long: bool) -> bool:
    return long and not column.numeric and max(map(len, column.cells)) > _LONGEST_NAME


def _cells(column: Column, long: bool) -> list[str]:
    cells = [_number(cell) if column.numeric else escape_latex(cell) for cell in column.cells]
    if _wraps(column, long):
        return [rf"\raggedright {cell}" for cell in cells]
    bold = r"{{\boldmath{}}}" if column.numeric else r"\textbf{{{}}}"
    return [bold.format(cell) if column.is_bold(i) else cell for i, cell in enumerate(cells)]


def _number(text: str) -> str:
    power = EXPONENT.sub(r"\\times10^{\1\2}", text)
    tight = re.sub("^([<>])", r"{\1}", power)
    return text if "/" in text else f"${tight}$"


def _paragraph(text: str) -> str:
    parts = enumerate(FORMULA.split(text))
    return "".join(_number(part) if i % 2 else escape_latex(part) for i, part in parts)


def _prose(prose: Prose) -> str:
    return "".join(
        escape_latex(part, starts_row=False).replace("\N{PLUS-MINUS SIGN}", r"$\pm$")
        if isinstance(part, str)
        else rf"~\cite{{{','.join(work.key for work in part)}}}"
        for part in prose
    )


def _caption(text: str, label: str) -> str:
    return rf"\caption{{{escape_latex(text)}}}\label{{{label}}}"


def _float(kind: str, lines: list[str]) -> str:
    return "\n".join([rf"\begin{{{kind}}}[htbp]", r"\centering", *lines, rf"\end{{{kind}}}", ""])


def _bibtex(work: Work) -> str:
    place = {"journal": work.venue, "volume": work.volume}
    fields = {
        "author": work.authors,
        "title": f"{{{work.title}}}",
        **(place if work.volume else {"booktitle": work.venue}),
        "pages": work.pages.replace("-", "--"),
        "year": work.year,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{'article' if work.volume else 'inproceedings'}{{{work.key},\n{lines}}}\n"
