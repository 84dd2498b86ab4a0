"""Values made wrong in a way that keeps their type and shape, for `r_reference.mutate`."""

import dataclasses
import functools
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

#: The usual factor. The gross one is for numbers of which only the sign or the order counts.
SLIGHT, GROSS = 0.8, -1e12


def spoiled(value: Any, factor: float = SLIGHT) -> Any:
    """The value with its numbers multiplied by about `factor`, and all else in it changed too."""
    spoil = functools.partial(spoiled, factor=factor)
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, float):
        return value * factor if value else 0.1
    if isinstance(value, int | np.integer):
        return value + 1
    if isinstance(value, str):
        return value.swapcase().translate(str.maketrans("0123456789", "1234567890"))
    if isinstance(value, np.ndarray):
        return _spoiled_array(value, factor)
    if isinstance(value, pd.Series):
        cells = spoil(value.to_numpy()) if value.dtype.kind in "fb" else value.array
        return pd.Series(cells, value.index, name=value.name)
    if isinstance(value, pd.DataFrame):
        return pd.concat([spoil(column) for _, column in value.items()], axis=1)
    if inspect.isfunction(value):
        return lambda *args, **kwargs: spoil(value(*args, **kwargs))
    if isinstance(value, Iterator):
        return map(spoil, value)
    if isinstance(value, dict):
        return dict(zip(value, _spoiled_parts(list(value.values()), factor), strict=True))
    if isinstance(value, tuple | list):
        items = _spoiled_parts(list(value), factor)
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        parts = _spoiled_parts([getattr(value, name) for name in names], factor)
        return dataclasses.replace(value, **dict(zip(names, parts, strict=True)))
    return value


def spoiled_result(result: Any) -> Any:
    """The same for what a public function returns, which may be a plot or a list of sets."""
    if not hasattr(result, "figure"):
        return result[:-1] if isinstance(result, list) else spoiled(result)
    for ax in (result, *result.child_axes):
        for line in ax.lines:
            line.set_data(*(spoiled(np.asarray(cells, dtype=float)) for cells in line.get_data()))
        for cells in (c for c in ax.collections if c.get_array() is not None):
            cells.set_array(cells.get_array() * SLIGHT)
    return result


def _spoiled_array(cells: np.ndarray, factor: float) -> np.ndarray:
    if cells.dtype.kind == "b":
        return ~cells
    if cells.dtype.kind != "f":
        shifted = np.roll(cells, 1)
        return cells + 1 if cells.dtype.kind in "iu" and (shifted == cells).all() else shifted
    # One factor for all cells would often cancel.
    factors = factor * (1 + np.arange(cells.size) % 3 / 16).reshape(cells.shape)
    return np.asarray(np.where(cells == 0, 0.0 if cells.any() else 0.1, cells * factors))


def _spoiled_parts(parts: list[Any], factor: float) -> list[Any]:
    """Counts and indices stay as they are beside other numbers, or the call would only crash."""

    def is_measured(part: Any) -> bool:
        is_float_array = isinstance(part, np.ndarray | pd.Series) and part.dtype.kind == "f"
        return is_float_array or isinstance(part, float | pd.DataFrame | dict)

    spares_others = any(map(is_measured, parts))
    return [p if spares_others and not is_measured(p) else spoiled(p, factor) for p in parts]
