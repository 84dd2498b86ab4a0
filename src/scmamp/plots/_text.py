"""A user's text in a figure: the fonts that can show it, and the room that it takes."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from scmamp._alerts import warn

#: The height of a line of text, in font sizes.
_LEADING = 1.3
#: Hinting for a screen widens text by up to this factor, at the usual sizes.
_HINTING = 1.06
#: Where a line may break: after a space, at punctuation, before a capital, and then anywhere.
_BREAKS = (r"(?<=\s)", r"(?<=[_/,+-])|(?=\()", r"(?<=[a-z])(?=[A-Z])", "")
NO_FONT = (
    "No font that matplotlib knows has some characters of the names, so the figure shows their "
    "codes, such as <U+68EE>. Install a font for their script (the Noto fonts cover all), then "
    "delete the file fontlist-*.json in matplotlib.get_cachedir() so that matplotlib finds it."
)


class Wrapped(str):
    """Text with line breaks added, which remembers what it was."""

    whole: str


class Label(Text):
    """A Text that shows a label as it is, and turns about its anchor."""

    def __init__(self, x: float, y: float, source: object, weight: str, **style: Any) -> None:
        super().__init__(x, y, rotation_mode="anchor", **literal(source, weight), **style)
        #: The label's lines, with the characters that no font has.
        self.lines = str(source).split("\n")
        #: The label before it was wrapped.
        self.whole = source.whole if isinstance(source, Wrapped) else str(source)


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
    # A setting can change what a family such as "serif" means, so that is a key of the cache too.
    settings: Any = mpl.rcParams
    meanings = tuple(tuple(settings.get(f"font.{family}", ())) for family in families)
    lines = text.split("\n")
    width = max(_line_width(line, families, weight, meanings) for line in lines)
    return size * width * _HINTING, size * len(lines) * _LEADING


def measure_all(labels: Iterable[Any], size: float, weight: str = "normal") -> tuple[float, float]:
    """The width and height that are enough for any one of the labels."""
    widths, heights = zip(*(measure(label, size, weight) for label in labels), strict=True)
    return max(widths), max(heights)


def wrap(label: object, size: float, width: float, weight: str = "normal") -> str:
    """A label in lines of at most `width` points, broken between words where it has any."""
    text = str(label)
    if math.isinf(width) or measure(text, size, weight)[0] <= width:
        return text

    def length(line: str) -> float:
        return measure(line.rstrip(), size, weight)[0]

    def filled(paragraph: str) -> list[str]:
        pieces = list(_pieces(paragraph, lambda piece: length(piece) <= width))
        lines = _fill(pieces, length, width)
        # Lines of about one length look better than a last one with a single word.
        for share in (0.6, 0.7, 0.8, 0.9):
            if len(even := _fill(pieces, length, share * width)) == len(lines):
                return even
        return lines

    wrapped = Wrapped("\n".join(line.strip() for part in text.split("\n") for line in filled(part)))
    wrapped.whole = text
    return wrapped


def _pieces(text: str, fits: Callable[[str], bool], level: int = 0) -> Iterator[str]:
    """Split the text at the best kind of break, and any piece that is too long at the next best."""
    for piece in re.split(_BREAKS[level], text):
        if fits(piece) or level == len(_BREAKS) - 1:
            yield piece
        else:
            yield from _pieces(piece, fits, level + 1)


def _fill(pieces: list[str], length: Callable[[str], float], width: float) -> list[str]:
    lines = [""]
    for piece in pieces:
        if lines[-1] and piece.strip() and length(lines[-1] + piece) > width:
            lines.append("")
        lines[-1] += piece
    return lines


def _families() -> tuple[str, ...]:
    return tuple(mpl.rcParams["font.family"])


@lru_cache(4096)
def _line_width(line: str, families: tuple[str, ...], weight: str, meanings: object) -> float:
    """In font sizes."""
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
