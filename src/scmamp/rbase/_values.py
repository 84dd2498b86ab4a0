"""How R's values are held in Python.

A vector is a Series, a matrix or data frame a DataFrame, and a list a list or dict. Labels that
are integers count from 0 and stand for no names. A missing value is NaN, or pandas' NA among
truth values.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from scmamp._core.results import Result
from scmamp._rlang.numbers import as_character
from scmamp.bridge._values import RValue

Vector: TypeAlias = "pd.Series[Any]"


class Fields(dict[str, Any]):
    """A result that a study made or added to. Its fields are reached as a result's are."""

    def __init__(self, fields: Any = (), more: Any = ()) -> None:
        super().__init__(fields._r_fields() if isinstance(fields, Result) else fields)
        if isinstance(fields, Result):  # The plain number, rather than R's named vector.
            self.update((name, fields[name]) for name in list(self))
        self.update(more)

    def __getattr__(self, name: str) -> Any:
        for key, value in self.items():
            if key.replace(".", "_") == name:
                return value
        raise AttributeError(name)


def is_scalar(value: Any) -> bool:
    return value is not None and pd.api.types.is_scalar(value)


def has_names(axis: pd.Index) -> bool:
    return len(axis) > 0 and axis.dtype.kind not in "iu"


def labels_of(axis: pd.Index) -> list[str]:
    """The names along an axis, or R's numbers from 1 where it has none."""
    return [text_of(label) for label in (axis if has_names(axis) else axis.astype(int) + 1)]


def vector(value: Any) -> Vector:
    """Any value as a vector. A table is read column by column."""
    if isinstance(value, pd.Series):
        return value
    if isinstance(value, pd.DataFrame):
        columns = [column for _, column in value.items()]
        return joined(columns).reset_index(drop=True)
    if isinstance(value, np.ndarray):
        return pd.Series(value.ravel(order="F"))
    if value is None or (not is_scalar(value) and len(value) == 0):
        return pd.Series([], dtype=float)
    return pd.Series([value] if is_scalar(value) else value)


def joined(parts: list[Vector]) -> Vector:
    """Vectors end to end, in the one type that R would give them."""
    parts = [part for part in parts if len(part)]
    if not parts:
        return vector(None)
    known = [part for part in parts if part.notna().any()]
    if known and all(isinstance(part.dtype, pd.CategoricalDtype) for part in known):
        levels = list(dict.fromkeys(level for part in known for level in part.cat.categories))
        parts = [part.astype(object).astype(pd.CategoricalDtype(levels)) for part in parts]
    elif any(is_text(part) for part in known):
        parts = [texts_of(part) for part in parts]
    elif known and all(is_logical(part) for part in known):
        parts = parts if len(known) == len(parts) else [part.astype("boolean") for part in parts]
    elif any(part.dtype.kind not in "iu" for part in parts):
        parts = [numbers_of(part) for part in parts]
    return pd.concat(parts).rename(None)


def is_text(values: Vector) -> bool:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return True
    return values.dtype.kind not in "fiub" and any(isinstance(cell, str) for cell in values)


def is_logical(values: Vector) -> bool:
    return pd.api.types.infer_dtype(values) == "boolean"


def numbers_of(values: Vector) -> Vector:
    return pd.Series(values.to_numpy(dtype=float, na_value=np.nan), index=values.index)


def text_of(cell: Any) -> str:
    """One value as ``paste`` writes it."""
    if isinstance(cell, str):
        return cell
    if pd.isna(cell):
        return "NA"
    if isinstance(cell, bool | np.bool_):
        return str(cell).upper()
    return as_character(float(cell)) if isinstance(cell, float | np.floating) else str(cell)


def texts_of(values: Vector) -> Vector:
    cells = [np.nan if pd.isna(cell) else text_of(cell) for cell in values]
    return pd.Series(cells, index=values.index, dtype=object)


def shaped_like(model: Any, cells: Any) -> Any:
    """Cells in R's order, in the form of `model` and with its labels."""
    flat = vector(cells)
    if isinstance(model, pd.DataFrame):
        grid = flat.to_numpy().reshape(model.shape, order="F")
        table = pd.DataFrame(grid, index=model.index, columns=model.columns)
        return table.astype("boolean") if flat.dtype == "boolean" else table
    if is_scalar(model):
        return flat.tolist()[0]
    return flat.set_axis(vector(model).index)


def cellwise(function: Callable[[Any], Any], value: Any) -> Any:
    remembering = functools.lru_cache(maxsize=None, typed=True)(function)  # Labels repeat.
    return shaped_like(value, [remembering(cell) for cell in vector(value).tolist()])


def recycled(value: Any, length: int) -> Vector:
    values = vector(value)
    return values.iloc[np.arange(length) % len(values)].reset_index(drop=True)


def items_of(value: Any) -> tuple[list[Any], list[str] | None]:
    """What ``lapply`` goes through, and its names."""
    if isinstance(value, pd.DataFrame):
        columns = [column.reset_index(drop=True) for _, column in value.items()]
        return columns, labels_of(value.columns)
    if isinstance(value, Mapping):
        return list(value.values()), list(value)
    if isinstance(value, list):
        return value, None
    values = vector(value)
    return values.tolist(), labels_of(values.index) if has_names(values.index) else None


def from_r(value: RValue) -> Any:
    """An R value in the form that a ported script holds it in."""
    names, classes = value.attribute("names"), value.attribute("class")
    if "data.frame" in classes:
        return _frame(value)
    if value.type == "list":
        items = [from_r(item) for item in value.values]
        if not names or len(set(names)) < len(names):
            return items
        return Fields(zip(names, items, strict=True))
    if value.type not in ("logical", "integer", "double", "character") or "opaque" in classes:
        return None
    cells, size = _cells(value), value.attribute("dim")
    axes = [axis.values or None for axis in value.attribute("dimnames")] or [None] * len(size)
    if len(size) == 2:
        model = pd.DataFrame(index=axes[0] or range(size[0]), columns=axes[1] or range(size[1]))
        return shaped_like(model, cells)
    if len(size) > 2:
        return cells.to_numpy().reshape(size, order="F")
    if len(cells) == 1:
        return np.nan if value.values[0] is None else cells.tolist()[0]
    labels = axes[0] if size else names
    return cells.set_axis(labels) if labels else cells


def _frame(value: RValue) -> pd.DataFrame:
    rows = value.attribute("row.names")
    if len(rows) == 2 and rows[0] is None:  # R's short form of 1 to n.
        rows = list(range(1, abs(rows[1]) + 1))
    labels = [row if isinstance(row, str) else row - 1 for row in rows]
    columns = {j: _cells(column) for j, column in enumerate(value.values)}
    frame = pd.DataFrame(columns, index=range(len(rows)))
    is_numbered = labels == list(range(len(labels)))
    frame = frame if is_numbered else frame.set_axis(labels)
    return frame.set_axis(value.attribute("names"), axis=1)


def _cells(value: RValue) -> Vector:
    cells = value.values
    if "levels" in value.attributes:
        codes = [-1 if code is None else code - 1 for code in cells]
        ordered = "ordered" in value.attribute("class")
        levels = pd.Index(value.attribute("levels"))
        return pd.Series(pd.Categorical.from_codes(codes, levels, ordered))
    if value.type == "list":
        return pd.Series([from_r(item) for item in cells], dtype=object)
    if value.type == "character":
        return pd.Series([np.nan if cell is None else cell for cell in cells], dtype=object)
    if value.type == "logical":
        return pd.Series(cells, dtype="boolean" if None in cells else bool)
    return pd.Series(cells, dtype=int if value.type == "integer" and None not in cells else float)
