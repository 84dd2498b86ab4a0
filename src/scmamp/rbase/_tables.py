"""Making, joining and reshaping tables."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scmamp.rbase._text import make_names, make_unique
from scmamp.rbase._values import (
    Vector,
    has_names,
    is_text,
    joined,
    labels_of,
    numbers_of,
    recycled,
    shaped_like,
    text_of,
    vector,
)
from scmamp.rbase._vectors import factor, order


def matrix(
    x: Any = np.nan,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    rows: Any = None,
    columns: Any = None,
) -> pd.DataFrame:
    """A matrix filled column by column, or `byrow`. `rows` and `columns` name them."""
    values = vector(x)
    if values.dtype.kind in "iu":  # A fraction that is assigned later must fit.
        values = numbers_of(values)
    height = math.ceil(len(values) / (ncol or 1)) if nrow is None else int(nrow)
    width = math.ceil(len(values) / height) if ncol is None else int(ncol)
    cells = recycled(values, height * width).to_numpy()
    grid = cells.reshape((height, width), order="C" if byrow else "F").copy()
    labels = [None if x is None else [*map(text_of, vector(x))] for x in (rows, columns)]
    return pd.DataFrame(grid, index=labels[0], columns=labels[1])


def _named(parts: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    for part in parts:
        yield from part.items() if isinstance(part, Mapping) else [("", part)]


def _columns(parts: Sequence[Any], is_frame: bool) -> Iterator[tuple[str, Vector]]:
    for name, part in _named(parts):
        if isinstance(part, Mapping):
            part = data_frame(part)
        if not isinstance(part, pd.DataFrame):
            if part is not None:
                yield name, vector(part)
            continue
        labels = labels_of(part.columns)
        if not has_names(part.columns) and not (is_frame and name):
            labels = [f"X{label}" if is_frame else "" for label in labels]
        if is_frame and name and (len(labels) > 1 or not has_names(part.columns)):
            labels = [f"{name}.{label}" for label in labels] if len(labels) > 1 else [name]
        yield from zip(labels, (column for _, column in part.items()), strict=True)


def _side_by_side(columns: list[tuple[str, Vector]], is_frame: bool) -> pd.DataFrame:
    height = max((len(column) for _, column in columns), default=0)
    if is_frame and any(len(c) != height and (not len(c) or height % len(c)) for _, c in columns):
        raise ValueError("The columns of a table have different numbers of rows.")
    frame = pd.DataFrame({j: recycled(column, height) for j, (_, column) in enumerate(columns)})
    axes = [column.index for _, column in columns if len(column) == height]
    rows = next((a for a in axes if has_names(a) and (a.is_unique or not is_frame)), frame.index)
    names = [name for name, _ in columns]
    return frame.set_axis(rows).set_axis(names if any(names) else frame.columns, axis=1)


def data_frame(*parts: Any, check_names: bool = True) -> pd.DataFrame:
    """A table of other tables, and of dicts of columns. Short columns are repeated."""
    frame = _side_by_side(list(_columns(parts, True)), True)
    return frame.set_axis(make_names(frame.columns, unique=True), axis=1) if check_names else frame


def cbind(*parts: Any) -> pd.DataFrame:
    """A matrix of vectors and matrices side by side. A dict gives vectors their names."""
    columns = [
        (name, column.cat.codes + 1 if column.dtype == "category" else column)
        for name, column in _columns(parts, False)
        if len(column)
    ]
    frame = _side_by_side(columns, False)
    in_one_type: pd.DataFrame = shaped_like(frame, vector(frame))
    return in_one_type


def rbind(*parts: Any) -> pd.DataFrame:
    """A matrix of vectors and matrices, one under another."""
    return cbind(*({n: p.T if isinstance(p, pd.DataFrame) else p} for n, p in _named(parts))).T


def bind_rows(*parts: Any, names: Any = None) -> pd.DataFrame:
    """Tables one under another, matched by column name. A vector or list is one row.

    With `names` for the tables, the rows are named after them as R's ``rbind`` names them.
    """
    if names is not None:
        labels = (
            [name] if len(part) == 1 else [f"{name}.{row}" for row in labels_of(part.index)]
            for name, part in zip(names, parts, strict=True)
        )
        return bind_rows(*parts).set_axis([label for listed in labels for label in listed])
    present = [part for part in parts if part is not None and not _is_empty(part)]
    tables = [part for part in present if isinstance(part, pd.DataFrame) and len(part)]
    tables = tables or [part for part in present if isinstance(part, pd.DataFrame)]
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    if not names and present:
        names = make_names(map(text_of, present[0]), unique=True)
        names = list(present[0]) if isinstance(present[0], Mapping) else names
    blocks = [_block(part, names) for part in present]
    frame = pd.DataFrame({j: _stacked([block[n] for block in blocks]) for j, n in enumerate(names)})
    if any(has_names(block.index) for block in blocks):
        rows: list[str] = []
        for block in blocks:
            numbers = map(str, range(len(rows) + 1, len(rows) + len(block) + 1))
            rows += labels_of(block.index) if has_names(block.index) else numbers
        frame = frame.set_axis(make_unique(rows, ""))
    return frame.set_axis(names, axis=1)


def _is_empty(part: Any) -> bool:
    return part.shape[1] == 0 if isinstance(part, pd.DataFrame) else not len(vector(part))


def _block(part: Any, names: list[str]) -> pd.DataFrame:
    if isinstance(part, Mapping):
        part = data_frame(part, check_names=False)
    if isinstance(part, pd.DataFrame):
        return part.reindex(columns=names)
    cells = part if isinstance(part, list) else recycled(part, len(names))
    return pd.DataFrame({name: vector(cell) for name, cell in zip(names, cells, strict=True)})


def _stacked(columns: list[Vector]) -> Vector:
    return joined(columns).reset_index(drop=True)


def merge(x: pd.DataFrame, y: pd.DataFrame, on: Any = None, how: Any = "inner") -> pd.DataFrame:
    """R's ``merge``: the key columns come first, and the rows are sorted by them."""
    keys = [name for name in x if name in y] if on is None else vector(on).tolist()
    both = x.merge(y, how=how, on=keys, suffixes=(".x", ".y"))
    both = both[[*keys, *both.columns.drop(keys)]]
    texts = ["\r".join(map(text_of, row)) for row in both[keys].to_numpy(dtype=object)]
    rows = order(both[keys[0]] if len(keys) == 1 else texts) - 1
    return both.iloc[rows].reset_index(drop=True)


def _grouped(frame: pd.DataFrame, by: Any, sort: bool) -> list[Any]:
    """The positions of each group's rows. Text sorts by character code, as it does in dplyr."""
    keys = vector(by).tolist()
    if not keys:
        return [np.arange(len(frame))]
    codes = frame.groupby(keys, sort=False, dropna=False, observed=True).ngroup().to_numpy()
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    if not sort:
        return sorted(groups, key=lambda rows: rows[0])
    firsts = frame.iloc[[rows[0] for rows in groups]]
    return [groups[i - 1] for i in order(*(firsts[key] for key in keys), collate=False)]


def by_group(
    frame: pd.DataFrame, by: Any, function: Callable[[pd.DataFrame], Any], sort: bool = True
) -> pd.DataFrame:
    """The function's table or dict of columns for each group of rows, under the group's keys."""
    keys, blocks, sources = vector(by).tolist(), [], []
    for rows in _grouped(frame, keys, sort):
        made = function(frame.iloc[rows].reset_index(drop=True))
        blocks.append(data_frame(made, check_names=False).drop(columns=keys, errors="ignore"))
        sources += list(rows[:1]) * len(blocks[-1])
    results = bind_rows(*blocks).reset_index(drop=True)
    return pd.concat([frame[keys].iloc[sources].reset_index(drop=True), results], axis=1)


def within_groups(frame: pd.DataFrame, by: Any, function: Callable[[pd.DataFrame], Any]) -> Vector:
    """A value for each row, which the function computes from the rows of its group."""
    parts = [
        recycled(function(frame.iloc[rows].reset_index(drop=True)), len(rows)).set_axis(rows)
        for rows in _grouped(frame, by, False)
    ]
    return joined(parts).sort_index().set_axis(frame.index)


def aggregate(
    x: Any, by: Any, function: Callable[[Vector], Any], collate: bool = True
) -> pd.DataFrame:
    """The function of each column of `x` in each group. The first of `by` changes fastest."""
    values = data_frame(x, check_names=False).reset_index(drop=True)
    keys = data_frame(by, check_names=False).reset_index(drop=True).dropna()
    groups = [keys.index[rows] for rows in _grouped(keys, list(keys), False)]
    firsts = keys.loc[[rows[0] for rows in groups]].reset_index(drop=True)
    for name, column in values.items():
        firsts[name] = _stacked([vector(function(column.loc[rows])) for rows in groups])
    ordering = order(*(firsts[name] for name in keys.columns[::-1]), collate=collate)
    return firsts.iloc[ordering - 1].reset_index(drop=True)


def spread(
    frame: pd.DataFrame,
    names_from: Any,
    values_from: str,
    ids: Any = None,
    fill: Any = np.nan,
    function: Callable[[Vector], Any] | None = None,
    sort: bool = True,
    collate: bool = True,
) -> pd.DataFrame:
    """From long to wide: a row for each combination of `ids`, and a column for each name.

    Rows and columns are sorted, or else in the order of their first appearance. Several values for
    one cell are an error, unless a `function` makes one value of them.
    """
    keys = vector(names_from).tolist()
    ids = list(frame.columns.drop([*keys, values_from])) if ids is None else vector(ids).tolist()

    def groups(by: list[str]) -> list[Any]:
        found = _grouped(frame, by, False)
        if not sort or not by:
            return found
        firsts = frame.iloc[[rows[0] for rows in found]]
        return [found[i - 1] for i in order(*(firsts[key] for key in by), collate=collate)]

    rows = groups(ids)
    row_of = np.empty(len(frame), dtype=int)
    for number, members in enumerate(rows):
        row_of[members] = number
    wide: pd.DataFrame = frame[ids].iloc[[members[0] for members in rows]].reset_index(drop=True)
    for members in groups(keys):
        name = "_".join(text_of(frame[key].iloc[members[0]]) for key in keys)
        cells = frame[values_from].iloc[members].set_axis(row_of[members])
        if function is not None:
            cells = pd.Series({row: function(part) for row, part in cells.groupby(level=0)})
        if not cells.index.is_unique:
            raise ValueError(f"Some rows have several values for {name!r}.")
        wide[name] = cells.reindex(wide.index, fill_value=fill)
    return wide


def gather(
    frame: pd.DataFrame,
    columns: Any = None,
    names_to: str = "variable",
    values_to: str = "value",
    by_row: bool = False,
    as_factor: bool = False,
) -> pd.DataFrame:
    """From wide to long. By default the columns of numbers are stacked, one after another."""
    numeric = [name for name, column in frame.items() if not is_text(column)]
    chosen = numeric if columns is None else vector(columns).tolist()
    rows = np.tile(np.arange(len(frame)), len(chosen))
    long = frame.drop(columns=chosen).iloc[rows].reset_index(drop=True)
    names = pd.Series(np.repeat(np.array(chosen, dtype=object), len(frame)))
    long[names_to] = factor(names, chosen) if as_factor else names
    long[values_to] = vector(frame[chosen])
    return long.iloc[np.argsort(rows, kind="stable")].reset_index(drop=True) if by_row else long


def layer(array: pd.DataFrame, position: int) -> pd.DataFrame:
    """R's ``array[, , i]`` of a grouped result: one group's matrix, by its position from 0."""
    size = array.shape[1]
    return array.iloc[size * position : size * (position + 1)].set_axis(array.columns)
