"""Colours, and the style arguments that R users write."""

import re
from collections.abc import Mapping
from typing import Any, TypedDict

import matplotlib as mpl
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import is_color_like, to_hex, to_rgb
from matplotlib.lines import Line2D

from scmamp._core.arguments import as_number, as_positive

#: The palette of Okabe and Ito, which stays distinct under the common forms of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#000000")
BLUE, VERMILION = PALETTE[:2]
GREY, PALE = "#6B6B6B", "#E8E8E8"
LIGHT_BLUE, LIGHT_GREY, GRID, STRIPE = "#94C4E4", "#C4C4C4", "#DEDEDE", "#F5F5F5"
#: The ground of a highlighted name.
MARKER = "#FFE9A3"
#: The size of text, in points, at every plot's default settings.
FONT_SIZE = 9.0
#: Most publishers take no smaller text in a figure.
SMALLEST = 7.0

_DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
_R_DASHES = {"dotdash": "-.", "longdash": _DASHES[5], 1: "-", 2: "--", 3: ":", 4: "-."}
#: The brightness of the numbered X11 colours, such as ``"chartreuse3"``.
_SHADES = {"1": 1.0, "2": 0.932, "3": 0.804, "4": 0.548}


class CurveStyle(TypedDict, total=False):
    """The usual properties of a curve. Any other property of matplotlib's Line2D works too."""

    size: float
    col: Any
    colour: Any
    color: Any
    linetype: str | int
    linestyle: Any
    linewidth: float
    marker: Any
    markersize: float


class LineStyle(CurveStyle, total=False):
    """The same, for a plot that has no `alpha` of its own."""

    alpha: float


def minor(size: float) -> float:
    """The size of ticks, legends and notes beside names of `size` points."""
    return max(0.89 * size, min(size, SMALLEST))


def ink() -> Any:
    """The colour of text under the caller's matplotlib style."""
    return mpl.rcParams["text.color"]


def line_style(position: int) -> dict[str, Any]:
    """A colour and dashes that set a curve apart from 41 others."""
    turn, colour = divmod(position, len(PALETTE))
    return {"color": PALETTE[colour], "linewidth": 1.3, "linestyle": _DASHES[turn % len(_DASHES)]}


def as_colour(value: Any, name: str) -> str:
    """A colour of matplotlib's, or one of R's such as ``"gray30"`` or ``"chartreuse3"``."""
    if is_color_like(value):
        return to_hex(value, keep_alpha=True)
    if grey := re.fullmatch(r"gr[ae]y(\d\d?|100)", str(value)):
        return to_hex(str(int(grey[1]) / 100))
    if (shade := re.fullmatch(r"([a-z]{3,})([1-4])", str(value))) and is_color_like(shade[1]):
        base = to_rgb(shade[1])
        red, green, blue = (part * _SHADES[shade[2]] / (max(base) or 1) for part in base)
        return to_hex((red, green, blue))
    raise ValueError(f"{name}={value!r} is not a colour. Give a name, or a code such as '#0072B2'.")


def as_opacity(alpha: object, points: int) -> float:
    """The opacity asked for, or one at which a cloud of so many points shows its density."""
    if alpha is None:
        return min(0.6, max(0.03, 12 / points**0.5))
    opacity = as_number(alpha, "alpha")
    if not 0 <= opacity <= 1:
        raise ValueError(f"alpha is the opacity of the points, from 0 to 1, not {alpha}.")
    return opacity


def line_properties(style: Mapping[str, Any], size: str = "linewidth") -> dict[str, Any]:
    """Properties of a Line2D from ggplot2's names or matplotlib's. `size` is what R's size sets."""
    properties = dict(style)
    for name in ("col", "colour", "color"):
        if name in properties:
            properties["color"] = as_colour(properties.pop(name), name)
    if "size" in properties:
        properties[size] = 2 * as_positive(properties.pop("size"), "size")
    if "linetype" in properties:
        dashes = properties.pop("linetype")
        properties["linestyle"] = _R_DASHES.get(dashes, dashes)
    properties = normalize_kwargs(properties, Line2D)
    for name in properties:
        if not hasattr(Line2D, f"set_{name}"):
            raise TypeError(f"{name}= is not an argument of this plot, nor a property of a line.")
    return properties
