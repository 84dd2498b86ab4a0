"""A user's text in a figure: the fonts that can show it, and the room that it takes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

from scmamp._alerts import warn

#: The height of a line of text, in font sizes.
_LEADING = 1.3
#: Hinting for a screen widens text by up to this factor, at the usual sizes.
_HINTING = 1.06
NO_FONT = (
    "No font that matplotlib knows has some characters of the names, so the figure shows their "
    "codes, such as <U+68EE>. Install a font for their script (the Noto fonts cover all), then "
    "delete the file fontlist-*.json in matplotlib.get_cachedir() so that matplotlib finds it."
)


def literal(label: object, weight: str = "normal") -> dict[str, Any]:
    """The properties of a Text that shows a label as it is, and never as mathematics or LaTeX."""
    text, families, complete = _typeset(str(label), _families(), weight)
    if not complete:
        warn(NO_FONT)
    fallback = {} if families == _families() else {"family": list(families)}
    return {"text": text, "weight": weight, "parse_math": False, "usetex": False} | fallback


def measure(label: object, size: float, weight: str = "normal") -> tuple[float, float]:
    """The width and height that a label needs, in points."""
    text, families, _ = _typeset(str(label), _families(), weight)
    font_file = findfont(FontProperties(family=list(families), weight=weight))
    lines = text.split("\n")
    width = max(_line_width(line, families, weight, font_file) for line in lines)
    return size * width * _HINTING, size * len(lines) * _LEADING


def measure_all(labels: Iterable[Any], size: float, weight: str = "normal") -> tuple[float, float]:
    """The width and height that are enough for any one of the labels."""
    widths, heights = zip(*(measure(label, size, weight) for label in labels), strict=True)
    return max(widths), max(heights)


def _families() -> tuple[str, ...]:
    return tuple(mpl.rcParams["font.family"])


@lru_cache(4096)
def _line_width(line: str, families: tuple[str, ...], weight: str, font_file: str) -> float:
    """In font sizes. `font_file` keys the cache, as a setting can change what "serif" means."""
    font = FontProperties(family=list(families), weight=weight, size=1)
    return float(text_to_path.get_text_width_height_descent(line, font, False)[0])


def _typeset(
    label: str, families: tuple[str, ...], weight: str
) -> tuple[str, tuple[str, ...], bool]:
    """The text to draw, the families that it needs, and whether they have all its characters."""
    text, complete = re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", label), True
    for character in dict.fromkeys(re.findall(r"[^\x00-\x7f]", text)):
        if any(_has(_file_of(family, weight), character) for family in families):
            continue
        if family := _family_with(character):
            families += (family,)
        else:
            text, complete = text.replace(character, f"<U+{ord(character):04X}>"), False
    return text, families, complete


def _file_of(family: str, weight: str) -> str:
    return findfont(FontProperties(family=[family], weight=weight))


def _has(font_file: str, character: str) -> bool:
    return bool(get_font(font_file).get_char_index(ord(character)))


@cache
def _family_with(character: str) -> str | None:
    """An installed family that has the character. "Last Resort" has only a box for each script."""
    upright = [font for font in fontManager.ttflist if font.style == "normal"]
    for font in sorted(upright, key=lambda font: ("Sans" not in font.name, font.name)):
        if "LastResort" in font.name.replace(" ", ""):
            continue
        with suppress(OSError, RuntimeError):  # The font may be gone, or FreeType may refuse it.
            if _has(font.fname, character) and _has(_file_of(font.name, "normal"), character):
                return str(font.name)
    return None
