"""Data frames, and whatever else holds typed columns, as raw tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.inputs import as_frame, is_numbered
from scmamp.tables.read._names import names_problems, names_property
from scmamp.tables.read._raw import (
    MAX_CELLS,
    Cells,
    RawTable,
    Unreadable,
    holds_floats,
    number_text,
)
from scmamp.tables.read.formats._stacked import joined_names


def from_table(table: Any) -> RawTable:
    """A table in memory. The levels of its index come last, so that positions stay as they are."""
    if isinstance(table, Mapping) and "params" in table:  # scikit-learn's cv_results_.
        table = {name: list(cells) for name, cells in table.items() if name[:6] != "param_"}
        table["params"] = list(map(str, table["params"]))
    frame = as_frame(table)
    check_cells(frame.size)
    if frame.empty:
        raise Unreadable("The table is empty.")
    columns = [cells_of(frame.iloc[:, j]) for j in range(frame.shape[1])]
    raw = RawTable(list(map(str, frame.columns)), columns, range(1, len(frame) + 1), "row")
    if frame.columns.nlevels > 1:
        levels = [list(map(str, level)) for level in zip(*frame.columns, strict=True)]
        names, aside, metric = joined_names(levels)
        raw = replace(raw, names=names, aside=aside, metric=metric)
    index = frame.index
    only_numbers_rows = index.name is None and index.dtype.kind in "iu"
    if only_numbers_rows and (is_numbered(index) or not all(map(holds_floats, columns))):
        return raw
    return _with_index(raw, index)


def _with_index(raw: RawTable, index: pd.Index) -> RawTable:
    names, columns, places = list(raw.names), list(raw.columns), []
    originals = {}
    for level in map(index.get_level_values, range(index.nlevels)):
        name = "" if level.name is None else str(level.name)
        if name and name in raw.names:
            places.append(raw.names.index(name))
            continue
        codes, labels = level.factorize(use_na_sentinel=False)
        texts = [str(label) or " " for label in labels]
        originals[len(names)] = dict(zip(texts, labels, strict=True))
        places.append(len(names))
        names.append(name)
        columns.append(_categories(codes, texts))
    # After the problem come the folds, but of more levels some may be named as part of the problem.
    folds = places[1:]
    if len(folds) > 1:
        folds = [j for j in folds if not (names_problems(names[j]) or names_property(names[j]))]
    return replace(
        raw,
        names=names,
        columns=columns,
        roles={"problem": [j for j in places if j not in folds], "fold": folds},
        aside=(*raw.aside, *places),
        originals=originals,
    )


def cells_of(column: "pd.Series[Any]") -> Cells:
    """A typed column as floats, or else as text in which a missing value is empty."""
    if column.dtype.kind == "O":
        column = column.infer_objects()
    if column.dtype.kind in "fiub":
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
        if column.dtype.kind == "f" or not (np.abs(values) >= 2**53).any():
            return np.where(np.isnan(values), np.nan, values)  # R's NA is a NaN that signals.
    try:
        codes, labels = pd.factorize(column)
    except TypeError:  # Lists and dicts have no hash.
        codes, labels = pd.factorize(column.map(str))
    return _categories(codes, [*map(_text, labels), ""])


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(float(cell))
    return str(cell).strip().removesuffix(" 00:00:00")


def _categories(codes: Any, texts: list[str]) -> Cells:
    merged, labels = pd.factorize(np.array(texts, dtype=object))
    cells = pd.Categorical.from_codes(merged[codes], pd.Index(labels, dtype=object))
    return cells.remove_unused_categories()


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"It has {count:,} cells, more than the limit of {MAX_CELLS:,} cells.")
