"""Text, written and searched as R does it."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from scmamp._rlang.numbers import format_numbers, format_p_values
from scmamp._rlang.text import r_name, r_pattern
from scmamp.rbase._values import (
    Vector,
    cellwise,
    is_logical,
    is_scalar,
    is_text,
    recycled,
    shaped_like,
    text_of,
    vector,
)

_FIELD = re.compile(r"%%|%([-+ 0#]*)(\d*)(\.\d+)?([a-zA-Z])")
_RESERVED = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA".split()  # noqa: SIM905


def as_character(x: Any) -> Any:
    """Values as text, with numbers to 15 significant digits."""
    return cellwise(lambda cell: np.nan if pd.isna(cell) else text_of(cell), x)


def _rows(parts: Iterable[Any]) -> list[tuple[Any, ...]]:
    """The parts side by side, with the shorter ones repeated."""
    columns = [vector(part) for part in parts]
    size = max(map(len, columns), default=0)
    return list(zip(*(recycled(c, size) if len(c) else [""] * size for c in columns), strict=True))


def paste(*parts: Any, sep: str = " ", collapse: str | None = None) -> Any:
    """The parts joined value by value. Single values, or `collapse`, give one text."""
    if all(map(is_scalar, parts)):
        return sep.join(map(text_of, parts))
    texts = [sep.join(map(text_of, row)) for row in _rows(parts)]
    return pd.Series(texts, dtype=object) if collapse is None else collapse.join(texts)


def sprintf(template: Any, *parts: Any) -> Any:
    """C's formats, value by value."""
    texts = [_filled(first, rest) for first, *rest in _rows((template, *parts))]
    return texts[0] if all(map(is_scalar, (template, *parts))) else pd.Series(texts, dtype=object)


def _filled(template: str, values: list[Any]) -> str:
    waiting = iter(values)

    def field(found: re.Match[str]) -> str:
        if found[0] == "%%":
            return "%"
        value = next(waiting)
        if found[4] == "s":
            return found[0] % text_of(value)
        if pd.isna(value) or np.isinf(value):
            return f"%{'-' * ('-' in found[1])}{found[2]}s" % text_of(value)
        return str(found[0] % value)

    return _FIELD.sub(field, template)


def formatted(values: Vector, digits: int = 7) -> list[str]:
    """The cells of a vector as R prints them, not yet padded."""
    if is_text(values) or is_logical(values) or values.dtype.kind in "iu":
        return [text_of(cell) for cell in values]
    return format_numbers(values.to_numpy(dtype=float, na_value=np.nan), digits)


def format(
    x: Any, digits: int = 7, nsmall: int = 0, scientific: bool | None = None, trim: bool = False
) -> Any:
    """Values as text of one width, with enough decimals to show each to `digits` digits."""
    values = vector(x)
    texts = formatted(values, int(digits))
    if values.dtype.kind == "f":
        shown = [
            f"{value:.{int(digits) - 1}e}".split("e") for value in values if np.isfinite(value)
        ]
        needed = [(len(m.strip("-").rstrip("0").replace(".", "")) - 1, int(e)) for m, e in shown]
        if scientific or (scientific is None and any("e" in text for text in texts)):
            template = f"%.{max([0] + [places for places, _ in needed])}e"
        else:
            template = f"%.{max([int(nsmall)] + [places - power for places, power in needed])}f"
        texts = [_filled(template, [value]) for value in values]
    width = 0 if trim else max(map(len, texts), default=0)
    return shaped_like(x, [t.ljust(width) if is_text(values) else t.rjust(width) for t in texts])


def format_pval(p: Any, digits: int = 5) -> Any:
    """P-values as text, with a bound for those that are too small to tell from zero."""
    texts = format_p_values(vector(p), int(digits))
    return shaped_like(p, ["NA" if text == "-" else text for text in texts])


def _compiled(pattern: str, fixed: bool, ignore_case: bool = False) -> re.Pattern[str]:
    source = re.escape(pattern) if fixed else r_pattern(pattern, "The pattern").pattern
    return re.compile(source, re.IGNORECASE if ignore_case else 0)


def gsub(
    pattern: str,
    replacement: str,
    x: Any,
    fixed: bool = False,
    ignore_case: bool = False,
    count: int = 0,
) -> Any:
    """The text with each match replaced, or only the first `count`."""
    compiled = _compiled(pattern, fixed, ignore_case)

    def replaced(found: re.Match[str]) -> str:
        def escape(mark: re.Match[str]) -> str:
            return (found[int(mark[1])] or "") if mark[1].isdigit() else mark[1]

        return replacement if fixed else re.sub(r"\\(.)", escape, replacement)

    return cellwise(lambda v: v if pd.isna(v) else compiled.sub(replaced, text_of(v), count), x)


def grepl(pattern: str, x: Any, fixed: bool = False, ignore_case: bool = False) -> Any:
    """Whether each text holds the pattern."""
    compiled = _compiled(pattern, fixed, ignore_case)
    found = cellwise(lambda cell: not pd.isna(cell) and bool(compiled.search(text_of(cell))), x)
    return found if is_scalar(x) else found.astype(bool)


def strsplit(x: Any, pattern: str, fixed: bool = False) -> list[Vector]:
    """The pieces of each text. An empty last piece is dropped."""
    compiled = _compiled(pattern, fixed)

    def pieces(text: str) -> list[str]:
        found = compiled.split(text)[:: compiled.groups + 1] if pattern else [*text]
        return found[:-1] if found and not found[-1] else found

    return [pd.Series(pieces(text), dtype=object) for text in vector(x)]


def basename(path: Any) -> Any:
    """The last part of a path, with either kind of slash."""
    return cellwise(lambda text: re.split(r"[/\\]", str(text).rstrip("/\\"))[-1], path)


def make_unique(names: Iterable[str], sep: str = ".", first: Iterable[int] = ()) -> list[str]:
    """Repeated names get a number. Those at the positions `first` are the first to keep theirs."""
    result = list(names)
    taken, seen = set(result), set()
    for place in dict.fromkeys([*first, *range(len(result))]):
        name, number = result[place], 1
        if name in seen:
            while f"{name}{sep}{number}" in taken:
                number += 1
            result[place] = f"{name}{sep}{number}"
            taken.add(result[place])
        seen.add(name)
    return result


def make_names(names: Iterable[str], unique: bool = False) -> list[str]:
    """Names as R's readers rewrite them: ``k-NN`` as ``k.NN``, and an empty one as ``X``."""
    given = list(names)
    valid = [f"{name}." if name in _RESERVED else r_name(name) for name in given]
    unchanged = [place for place, name in enumerate(given) if name == valid[place]]
    return make_unique(valid, first=unchanged) if unique else valid
