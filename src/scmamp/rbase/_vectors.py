"""Making, ordering and grouping vectors."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from scmamp._rlang.text import locale_key
from scmamp.rbase._values import (
    Vector,
    has_names,
    is_scalar,
    is_text,
    items_of,
    joined,
    labels_of,
    numbers_of,
    recycled,
    shaped_like,
    text_of,
    texts_of,
    vector,
)


def c(*parts: Any) -> Vector:
    """R's ``c`` and ``unlist``: everything in one vector. A dict gives its parts their names."""
    pieces = [piece for part in parts for piece in _pieces(part, "") if len(piece)]
    if not any(has_names(piece.index) for piece in pieces):
        return joined(pieces).reset_index(drop=True)
    return joined([p if has_names(p.index) else p.set_axis([""] * len(p)) for p in pieces])


def _pieces(value: Any, name: str) -> list[Vector]:
    if isinstance(value, Mapping):
        names = {key: f"{name}.{key}" if name else key for key in value}
        return [piece for key in value for piece in _pieces(value[key], names[key])]
    values = c(*value) if isinstance(value, list | tuple) else vector(value)
    if not name:
        return [values]
    if has_names(values.index):
        return [values.set_axis([f"{name}.{label}" for label in values.index])]
    numbered = [f"{name}{number}" for number in range(1, len(values) + 1)]
    return [values.set_axis([name] if len(values) == 1 else numbered)]


def seq(start: float, end: float, by: float | None = None) -> Vector:
    """From `start` to `end`, both included. As R's ``:`` does, it counts down if it must."""
    by = by or (1 if end >= start else -1)
    steps = math.floor((end - start) / by + 1e-10)
    if steps < 0:
        raise ValueError(f"Steps of {by} do not lead from {start} to {end}.")
    if float(start).is_integer() and float(by).is_integer():
        return pd.Series(int(start) + int(by) * np.arange(steps + 1))
    values = start + by * np.arange(steps + 1)
    return pd.Series(np.minimum(values, end) if by > 0 else np.maximum(values, end))


def rep(x: Any, times: Any = 1, each: int = 1, length: int | None = None) -> Vector:
    """`x` repeated: `each` value in place, and then the whole or each value so many `times`."""
    values = vector(x)
    positions = np.repeat(np.arange(len(values)), int(each))
    if length is not None:
        positions = np.resize(positions, int(length))
    elif np.size(times) == 1:
        positions = np.tile(positions, int(np.ravel(times)[0]))
    else:
        positions = np.repeat(positions, np.asarray(times, dtype=int))
    repeated = values.iloc[positions]
    return repeated if has_names(values.index) else repeated.reset_index(drop=True)


def recycle(x: Any, like: Any) -> Any:
    """`x` repeated to the size of `like`, which it fills column by column."""
    return shaped_like(like, recycled(x, np.size(like)))


def which(condition: Any) -> Vector:
    """The positions, from 1, at which the condition is true."""
    truths = vector(condition)
    found = np.flatnonzero(truths.to_numpy(dtype=bool, na_value=False))
    return pd.Series(found + 1, index=truths.index[found] if has_names(truths.index) else None)


def match(x: Any, table: Any) -> Any:
    """The first position, from 1, of each value in `table`."""
    places = {cell: place for place, cell in reversed(list(enumerate(vector(table), 1)))}
    found = [places.get(cell, np.nan) for cell in vector(x)]
    return found[0] if is_scalar(x) else vector(found)


def with_gaps(condition: Any, *compared: Any) -> Any:
    """The result of a comparison, missing wherever one of the compared values is."""
    missing = np.logical_or.reduce(np.broadcast_arrays(*(pd.isna(one) for one in compared)))
    if is_scalar(condition):
        return np.nan if missing else condition
    return condition.astype("boolean").mask(np.broadcast_to(missing, condition.shape))


def ifelse(condition: Any, yes: Any, no: Any) -> Any:
    """`yes` where the condition holds, `no` where it does not, and missing where it is missing."""
    truths = vector(condition)
    size, holds = len(truths), truths.to_numpy(dtype=bool, na_value=False)
    known = truths.notna().to_numpy()
    parts = [recycled(yes, size)[holds], recycled(no, size)[known & ~holds]]
    return shaped_like(condition, joined(parts).reindex(range(size)))


def _keys(values: Any, collate: bool) -> Any:
    """Numbers that are in the order of the values."""
    values = vector(values)
    if not is_text(values):
        return numbers_of(values).to_numpy()
    codes = factor(values, collate=collate).cat.codes.to_numpy()
    return np.where(codes < 0, np.nan, codes)


def order(*keys: Any, decreasing: Any = False, collate: bool = True) -> Vector:
    """The positions, from 1, that sort by the keys. Ties keep their order, and gaps come last.

    Text is in alphabetical order, or without `collate` in that of R's C locale.
    """
    signs = np.where(np.resize(decreasing, len(keys)), -1, 1)
    columns = [sign * _keys(key, collate) for sign, key in zip(signs, keys, strict=True)]
    return pd.Series(np.lexsort(columns[::-1]) + 1)


def sort(x: Any, decreasing: bool = False, collate: bool = True) -> Vector:
    """The values in order, without the missing ones."""
    values = vector(x).dropna()
    values = values.iloc[order(values, decreasing=decreasing, collate=collate) - 1]
    return values if has_names(values.index) else values.reset_index(drop=True)


def rank(x: Any, ties: str = "average") -> Vector:
    """Ranks from the smallest value. Missing values get the last ranks, in turn."""
    values = vector(x)
    keys = pd.Series(_keys(values, True))
    if ties == "last":
        keys = keys[::-1]
    elif ties == "random":
        keys = keys.sample(frac=1, random_state=np.random.default_rng())
    method: Any = "first" if ties in ("last", "random") else ties
    ranks = keys.rank(method=method).sort_index()
    ranks[ranks.isna()] = np.arange(ranks.count(), len(ranks)) + 1
    return ranks.set_axis(values.index)


def factor(
    x: Any, levels: Any = None, labels: Any = None, ordered: bool = False, collate: bool = True
) -> Vector:
    """A categorical vector, whose levels are text. By default they are the sorted values."""
    values = vector(x)
    if levels is None:
        levels = values.dropna().drop_duplicates()
        by_letters = collate and is_text(values) and values.dtype != "category"
        levels = sorted(levels, key=locale_key) if by_letters else levels.sort_values()
    levels = texts_of(vector(levels)).tolist()
    names = levels if labels is None else texts_of(vector(labels)).tolist()
    renamed = texts_of(values).map(dict(zip(levels, names, strict=True)))
    return renamed.astype(pd.CategoricalDtype(list(dict.fromkeys(names)), ordered))


def _groups(x: Any, collate: bool) -> Vector:
    values = vector(x)
    return values if values.dtype == "category" else factor(values, collate=collate)


def table(x: Any, y: Any = None, collate: bool = True) -> Any:
    """How often each value of `x` occurs, or each pair of `x` and `y`."""
    rows = _groups(x, collate)
    if y is None:
        return pd.Series({level: (rows == level).sum() for level in rows.cat.categories})
    return pd.DataFrame({name: table(part) for name, part in split(rows, y, collate).items()})


def split(x: Any, groups: Any, collate: bool = True) -> dict[str, Any]:
    """The values, or rows, of each group."""
    labels = recycled(_groups(groups, collate), len(x))
    return {level: x.loc[(labels == level).to_numpy()] for level in labels.cat.categories}


def combn(x: Any, m: int) -> pd.DataFrame:
    """A column for each choice of `m` values. A single number stands for 1 to that number."""
    values = range(1, int(x) + 1) if is_scalar(x) else vector(x)
    return pd.DataFrame(list(itertools.combinations(values, int(m)))).T


def sapply(x: Any, function: Callable[[Any], Any], use_names: bool = True) -> Any:
    """The function's value for each item or column: as a vector or matrix, if they make one."""
    items, names = items_of(x)
    if names is None and items and all(isinstance(item, str) for item in items):
        names = items
    return _simplified([function(item) for item in items], names if use_names else None)


def apply(x: pd.DataFrame, margin: Any, function: Callable[[Any], Any]) -> Any:
    """The function's value for each row (1), column (2) or cell. Vectors become columns."""
    cells = shaped_like(x, vector(x))
    if np.size(margin) == 2:
        return shaped_like(x, [function(cell) for cell in vector(cells)])
    cells = cells.T if margin == 1 else cells
    names = labels_of(cells.columns) if has_names(cells.columns) else None
    return _simplified([function(part) for _, part in cells.items()], names)


def _simplified(results: list[Any], names: list[str] | None) -> Any:
    if all(is_scalar(one) or isinstance(one, pd.Series | pd.DataFrame) for one in results):
        parts = [vector(one) for one in results]
        lengths = {len(part) for part in parts}
        if lengths == {1}:
            return c(*parts) if names is None else c(*parts).set_axis(names)
        if len(lengths) == 1 and lengths != {0}:
            rows = parts[0].index if has_names(parts[0].index) else range(len(parts[0]))
            return shaped_like(
                pd.DataFrame(index=rows, columns=names or range(len(parts))), c(*parts)
            )
    return results if names is None else dict(zip(map(text_of, names), results, strict=True))
