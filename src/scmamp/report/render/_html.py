"""The report as HTML that needs no other file and runs no script."""

import base64
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from scmamp.report.analysis._record import Analysis
from scmamp.report.render._figures import Figure, figures
from scmamp.report.render._findings import findings
from scmamp.report.render._json import versions
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._numbers import EXPONENT, FORMULA
from scmamp.report.render._references import cited, plain
from scmamp.report.render._tables import tables

if TYPE_CHECKING:
    from jinja2 import Environment


def page(found: Analysis, drawn: Sequence[Figure], verification: str | None) -> str:
    """A whole page."""
    return _fill("page.html", found, drawn, verification)


def fragment(found: Analysis) -> str:
    """The report as one element, whose styles touch nothing else in a notebook."""
    return _fill("report.html", found, list(figures(found)), None)


def _fill(template: str, found: Analysis, drawn: Sequence[Figure], verification: str | None) -> str:
    methods = methods_paragraph(found)
    content = {
        "found": found,
        "findings": findings(found),
        "tables": tables(found),
        "figures": drawn,
        "methods": plain(methods),
        "references": cited(methods),
        "verification": verification,
        "versions": versions(),
    }
    return _templates().get_template(template).render(content)


@cache
def _templates() -> "Environment":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(address=_address, unbroken=_unbroken, power=_power)
    return templates


def _address(figure: Figure) -> str:
    """The image itself, as a ``data:`` address. Thousands of points are smaller as pixels."""
    render, dots = figure.picture.render, figure.table == "bayes"
    kind, image = ("png", render("png", 200)) if dots else ("svg+xml", render("svg"))
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def _unbroken(text: str) -> str:
    """`text` with no line break inside a formula."""
    return FORMULA.sub(lambda match: match[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def _power(number: str) -> list[str]:
    """A number and its power of ten, which may be empty, with true minus signs."""
    base, _, exponent = EXPONENT.sub(r"^\1\2", number).partition("^")
    return [part.replace("-", "\N{MINUS SIGN}") for part in (base, exponent)]
