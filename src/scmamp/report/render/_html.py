"""The report as HTML that needs no other file and runs no script."""

import base64
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from scmamp.report.analysis._record import Analysis
from scmamp.report.render._gallery import Figure
from scmamp.report.render._json import versions
from scmamp.report.render._look import Look
from scmamp.report.render._numbers import EXPONENT, FORMULA
from scmamp.report.render._outline import Outline, outline
from scmamp.report.render._references import cited, plain

if TYPE_CHECKING:
    from jinja2 import Environment


def page(report: Outline, verification: str | None) -> str:
    """A whole page."""
    template = _templates().get_template("page.html")
    return template.render(report=report, verification=verification, versions=versions())


def fragment(found: Analysis) -> str:
    """The report as one element, whose styles touch nothing else in a notebook."""
    template = _templates().get_template("report.html")
    return template.render(report=outline(found, Look()), verification=None)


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
    filters: dict[str, Callable[..., Any]] = {
        "address": _address,
        "cited": cited,
        "number": _number,
        "plain": plain,
        "unbroken": _unbroken,
    }
    templates.filters.update(filters)
    return templates


def _address(figure: Figure) -> str:
    """The image itself, as a ``data:`` address."""
    content = figure.content("svg" if figure.is_diagram else "png")
    medium = "svg+xml" if figure.is_diagram else "png"
    return f"data:image/{medium};base64,{base64.b64encode(content).decode()}"


def _unbroken(text: str) -> str:
    """`text` with true minus signs in its formulas, and no line break inside them."""
    signs = str.maketrans(" -", "\N{NO-BREAK SPACE}\N{MINUS SIGN}")
    return FORMULA.sub(lambda match: match[0].translate(signs), text)


def _number(text: str) -> str:
    """A number or an interval with true minus signs and raised powers of ten."""
    from markupsafe import Markup, escape

    raised = EXPONENT.sub(r"&times;10<sup>\1\2</sup>", str(escape(text)))
    return Markup(raised.replace("-", "&minus;").replace("inf", "&infin;"))
