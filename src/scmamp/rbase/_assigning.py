"""Assigning to a part of a vector or table that has to grow, or change its type."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from scmamp.rbase._values import Vector, has_names, is_text, joined, labels_of, recycled, vector

_ALL = slice(None)


def put(x: Any, value: Any, rows: Any = _ALL, columns: Any = _ALL) -> Any:
    """R's ``x[rows, columns] <- value``, on a copy that grows and changes its type as it must.

    A subscript holds names, truth values or positions from 0. A list takes one position.
    """
    if isinstance(x, list):
        items = x + [None] * (int(rows) + 1 - len(x))
        items[int(rows)] = value
        return items
    if not isinstance(x, pd.DataFrame):
        places, index = _located(vector(x).index, rows)
        return _replaced(vector(x), len(index), places, value).set_axis(index)
    places, index = _located(x.index, rows)
    chosen, names = _located(x.columns, columns)
    size = len(places)
    if isinstance(value, pd.DataFrame | Mapping):
        value = [column for _, column in value.items()]
    if not isinstance(value, list):
        cells = recycled(value, size * len(chosen))
        value = [cells.iloc[j * size : (j + 1) * size] for j in range(len(chosen))]
    made = {j: x.iloc[:, j].reset_index(drop=True) for j in range(x.shape[1])}
    for number, j in enumerate(chosen):
        made[j] = _replaced(
            made.get(j, vector(None)), len(index), places, value[number % len(value)]
        )
    frame = pd.DataFrame(made, index=range(len(index)), columns=range(len(names)))
    return frame.set_axis(index).set_axis(names, axis=1)


def _located(axis: pd.Index, subscript: Any) -> tuple[Any, pd.Index]:
    """The positions that a subscript means, and the axis grown to hold them."""
    if isinstance(subscript, slice):
        return np.arange(max(len(axis), subscript.stop or 0))[subscript], _grown(
            axis, subscript.stop
        )
    wanted = vector(subscript)
    if wanted.dtype.kind == "b":
        return np.flatnonzero(recycled(wanted.fillna(False), len(axis))), axis
    if not is_text(wanted):
        return wanted.to_numpy(dtype=int), _grown(axis, int(wanted.max()) + 1 if len(wanted) else 0)
    labels = labels_of(axis)
    labels += [name for name in dict.fromkeys(wanted) if name not in labels]
    return np.array([labels.index(name) for name in wanted], dtype=int), pd.Index(labels)


def _grown(axis: pd.Index, size: int | None) -> pd.Index:
    if size is None or size <= len(axis):
        return axis
    if has_names(axis):
        return pd.Index([*axis, *(str(number + 1) for number in range(len(axis), size))])
    return pd.RangeIndex(size)


def _replaced(old: Vector, size: int, places: Any, value: Any) -> Vector:
    if not len(places):
        return old.reset_index(drop=True).reindex(range(size))
    new = recycled(value, len(places)).set_axis(places)
    if old.dtype == "category":
        new = new.astype(object).where(new.isin(old.cat.categories)).astype(old.dtype)
    kept = old.reset_index(drop=True).drop(places, errors="ignore")
    return joined([kept, new[~new.index.duplicated(keep="last")]]).reindex(range(size))
