"""The report as HTML that needs no other file and runs no script."""

import base64
from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources
from typing import TYPE_CHECKING

from scmamp.report.render._figures import Figure, figures
from scmamp.report.render._findings import findings
from scmamp.report.render._json import versions
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._numbers import EXPONENT, FORMULA
from scmamp.report.render._references import cited, plain
from scmamp.report.render._tables import Column, Table, tables

if TYPE_CHECKING:
    from scmamp.report._result import Comparison

#: A table with more rows starts folded.
_MOST_OPEN_ROWS = 45
#: CSS pixels for each inch of a figure, which makes its text as large as that of the tables.
_SCALE = 110

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
</head>
<body class="scmamp-page">
<main>
<h1>{title}</h1>
{body}
<footer>{footer}</footer>
</main>
</body>
</html>
"""


def page(found: "Comparison", drawn: Sequence[Figure], verification: str | None) -> str:
    """A whole page."""
    n, k = found.scores.shape
    return _PAGE.format(
        title=f"Comparison of {k} algorithms on {n} problems",
        body=fragment(found, drawn, verification),
        footer=escape(", ".join(f"{name} {version}" for name, version in versions().items())),
    )


def fragment(
    found: "Comparison", drawn: Sequence[Figure] | None = None, verification: str | None = None
) -> str:
    """The report as one element, whose styles touch nothing else in a notebook."""
    drawn = list(figures(found)) if drawn is None else drawn
    style = resources.files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    parts = [f"<style>\n{style}</style>", *_sections(found, drawn)]
    if verification is not None:
        parts += ["<h2>Verification against R</h2>", _element("pre", verification)]
    # The last two classes keep a notebook from reading dollar signs as mathematics.
    return "\n".join(['<div class="scmamp tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _sections(found: "Comparison", drawn: Sequence[Figure]) -> Iterator[str]:
    lead, *rest = findings(found)
    yield f'<p class="lead">{escape(lead)}</p>'
    for text in rest:
        yield _element("p", FORMULA.sub(lambda match: match[0].replace(" ", "\xa0"), text))
    if found.notes:
        yield f'<ul class="notes">{"".join(_element("li", note) for note in found.notes)}</ul>'
    for table in tables(found):
        yield _element("h2", table.title)
        if shown := [_figure(figure) for figure in drawn if figure.table == table.name]:
            yield f'<div class="figures">{"".join(shown)}</div>'
        yield f'<p class="caption">{escape(table.caption)}</p>'
        yield _table(table)
    methods = methods_paragraph(found)
    yield "<h2>Methods</h2>"
    yield _element("p", plain(methods))
    yield f'<ul class="references">{"".join(_element("li", str(w)) for w in cited(methods))}</ul>'


def _figure(figure: Figure) -> str:
    # Thousands of points are smaller as pixels.
    dots = figure.table == "bayes"
    kind, image = ("png", figure.render("png", 200)) if dots else ("svg+xml", figure.render("svg"))
    source = f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
    return (
        f'<figure class="{figure.table}"><img src="{source}" alt="{escape(figure.caption)}" '
        f'width="{figure.inches * _SCALE:.0f}">{_element("figcaption", figure.caption)}</figure>'
    )


def _table(table: Table) -> str:
    head = "".join(f"<th{_kind(c)}>{escape(c.head)}</th>" for c in table.columns)
    rows = "\n".join(
        f"<tr>{''.join(_cell(column, row) for column in table.columns)}</tr>"
        for row in range(len(table))
    )
    text = (
        '<div class="scroll"><table>\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}\n</tbody>\n</table></div>"
    )
    if len(table) <= _MOST_OPEN_ROWS:
        return text
    return f"<details><summary>Show its {len(table)} rows</summary>\n{text}</details>"


def _cell(column: Column, row: int) -> str:
    text = escape(column.cells[row])
    if column.numeric:
        text = EXPONENT.sub(r"&times;10<sup>\1\2</sup>", text)
        text = text.replace("-", "&minus;")
    return f"<td{_kind(column)}>{f'<strong>{text}</strong>' if column.is_bold(row) else text}</td>"


def _kind(column: Column) -> str:
    return ' class="number"' if column.numeric else ""


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
