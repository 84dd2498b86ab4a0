"""Python source for values and names. No text of the study's reaches the script unquoted."""

import builtins
import keyword
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

_WIDTH = 88
#: The names that the script's opening lines define.
_OWN = "HERE INPUTS OUTPUT Path np pd plt pmcmrplus read rstats runpy save scmamp statistics"


class CannotPort(Exception):
    """A call has no faithful form in Python. The message says why."""


class Names:
    """Distinct names for variables, which also serve for files on any system."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        reserved = (*_OWN.split(), *dir(builtins), *keyword.kwlist, "con", "nul", "aux", "prn")
        self._taken = {name.lower() for name in (*reserved, *taken)}

    def new(self, wish: str, fallback: str = "value") -> str:
        letters = unicodedata.normalize("NFKD", wish).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall("[A-Za-z0-9]+", letters))[:40].rstrip("_") or fallback
        name = stem = f"{fallback}_{stem}" if stem[0].isdigit() else stem
        number = 1
        while name.lower() in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name.lower())
        return name


def literal(value: Any) -> str:
    """Source that gives exactly `value`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or value is pd.NA:
        return "None"
    if isinstance(value, str):
        plain = "'" not in value and '"' not in value
        return f'"{repr(value)[1:-1]}"' if plain else repr(value)
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return _container(value)


def _container(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        columns = ", ".join(f"{j}: {_cells(c)}" for j, (_, c) in enumerate(value.items()))
        frame = f"pd.DataFrame({{{columns}}}, index={_index(value.index)})"
        return f"{frame}.set_axis({_index(value.columns)}, axis=1)"
    if isinstance(value, pd.Series):
        return f"pd.Series({_cells(value)}, index={_index(value.index)})"
    if isinstance(value, np.ndarray):
        kind = ", dtype=object" if value.dtype == object else ""
        return f"np.array({literal(value.tolist())}{kind})"
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return _cells(pd.Series(value))
    raise CannotPort("holds an object of R's that cannot be written as Python")


def dtype_literal(dtype: Any) -> str | None:
    """Source for a type that cannot be told from the cells."""
    if isinstance(dtype, pd.CategoricalDtype):
        ordered = ", ordered=True" if dtype.ordered else ""
        return f"pd.CategoricalDtype({literal(list(dtype.categories))}{ordered})"
    return literal(str(dtype)) if str(dtype) in ("Int64", "boolean") else None


def _cells(series: "pd.Series[Any]") -> str:
    cells, kind = literal(series.tolist()), dtype_literal(series.dtype)
    return f"pd.array({cells}, dtype={kind})" if kind else cells


def _index(index: pd.Index) -> str:
    if isinstance(index, pd.RangeIndex):
        return f"range({index.start}, {index.stop})"
    if index.nlevels > 1:
        return (
            f"pd.MultiIndex.from_tuples({literal(list(index))}, names={literal(list(index.names))})"
        )
    return literal(list(index))


def call_source(opening: str, positional: Iterable[str], named: Mapping[str, str]) -> str:
    """A call, on one line if it fits. `opening` is all that precedes the parenthesis."""
    parts = [*positional]
    for name, source in named.items():
        is_plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        parts.append(f"{name}={source}" if is_plain else f"**{{{literal(name)}: {source}}}")
    for layout in ("{}({})", "{}(\n    {}\n)"):
        text = layout.format(opening, ", ".join(parts))
        if max(map(len, text.split("\n"))) <= _WIDTH:
            return text
    return "".join([f"{opening}(\n", *(f"    {_wrapped(part)},\n" for part in parts), ")"])


def _wrapped(source: str) -> str:
    """A long argument, broken after its commas. Those all stand inside brackets."""
    lines = [""]
    for piece in re.findall(r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^,"'])+,?""", source):
        if lines[-1] and len(lines[-1] + piece) > _WIDTH - 9:
            lines.append("")
        lines[-1] += piece if lines[-1] else piece.lstrip()
    return "\n        ".join(lines)
