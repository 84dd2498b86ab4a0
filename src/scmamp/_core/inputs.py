"""Tables and vectors as users pass them, turned into checked arrays with labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.alerts import listing, quote, warn
from scmamp._core.differences.common import INCOMPLETE_DROPPED
from scmamp._core.types import Bools, Floats, TableLike, VectorLike

_INFINITE_REMEDY = "Replace it with a finite value, or with NaN if it is missing."


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers with labels: rows are problems, columns are algorithms. NaN is a missing value."""

    values: Floats
    rows: pd.Index
    columns: pd.Index

    @property
    def incomplete(self) -> Bools:
        """Which rows have a missing value."""
        return np.asarray(np.isnan(self.values).any(axis=1))

    def complete(self, min_rows: int = 2) -> "Table":
        """The table without its incomplete rows, which a warning names."""
        dropped = self.incomplete
        if not dropped.any():
            return self
        _report_dropped(self.rows, dropped, min_rows, "rows")
        return Table(self.values[~dropped], self.rows[~dropped], self.columns)

    def frame(self, values: Floats) -> pd.DataFrame:
        """`values` under this table's labels."""
        return pd.DataFrame(values, index=self.rows, columns=self.columns)

    def row(self, values: Floats) -> pd.DataFrame:
        """A 1 x k matrix."""
        return pd.DataFrame(values, columns=self.columns)

    def square(self, values: Floats) -> pd.DataFrame:
        """A k x k matrix with the algorithms on both axes."""
        return pd.DataFrame(values, index=self.columns, columns=self.columns)


def as_frame(data: TableLike, name: str = "data") -> pd.DataFrame:
    """Any table as a DataFrame with distinct column names. Unnamed columns become V1, V2, ..."""
    frame = data if isinstance(data, pd.DataFrame) else _to_frame(data, name)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(
            f"{name} has duplicate column names: {listing(repeated)}. Give each its own name."
        )
    return frame


def as_table(
    data: TableLike, name: str = "data", *, min_rows: int = 2, min_columns: int = 2
) -> Table:
    """A table of finite or missing numbers. Its values are a copy."""
    frame = as_frame(data, name)
    try:
        values = frame.to_numpy()
        if values.dtype.kind not in "fiub" or _has_categories(frame):
            values = np.column_stack(
                [_numbers(frame.iloc[:, j], name, quote(c)) for j, c in enumerate(frame.columns)]
            )
    except _NotNumbers as error:
        raise ValueError(
            f"{error} If the column labels the problems, make it the index (set_index); "
            "otherwise correct it or leave it out."
        ) from None
    values = np.array(values, dtype=np.float64, order="C")
    if np.isinf(values).any():
        i, j = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"{name} has an infinite value in column {quote(frame.columns[j])}, "
            f"row {quote(frame.index[i])}. {_INFINITE_REMEDY}"
        )
    n, k = values.shape
    if k < min_columns:
        raise ValueError(f"{name} needs at least {min_columns} columns, but has {k}.")
    if n < min_rows:
        raise ValueError(
            f"{name} needs at least {min_rows} rows (one for each problem), but has {n}."
        )
    return Table(values, frame.index, frame.columns)


def as_results(data: TableLike, name: str = "data", *, min_rows: int = 2) -> Table:
    """A table of problems by algorithms, with a warning if its first column counts the rows."""
    table = as_table(data, name, min_rows=min_rows)
    if table.columns.nlevels > 1:
        raise ValueError(
            f"The columns of {name} have {table.columns.nlevels} levels of names. "
            "Give each algorithm one name, for example with droplevel(0, axis=1)."
        )
    if (empty := np.isnan(table.values).all(axis=0)).any():
        label = quote(table.columns[int(empty.argmax())])
        raise ValueError(f"Column {label} of {name} has no values. Leave it out.")
    first = table.values[:, 0]
    if len(first) >= 5 and first[0] in (0, 1) and (first[1:] - first[:-1] == 1).all():
        warn(
            f"Column {quote(table.columns[0])} looks like a row number, but is compared as an "
            "algorithm. If it is one, make it the index or leave it out."
        )
    return table


def as_vector(x: VectorLike, name: str) -> Floats:
    """One sample of finite or missing numbers, as a new array."""
    plain = x.values if isinstance(x, pd.Series) else x
    if type(plain) is np.ndarray and plain.ndim == 1 and plain.dtype.kind in "fiub":
        values = plain.astype(np.float64)
    else:
        try:
            values = _numbers(_to_series(x, name), name)
        except _NotNumbers as error:
            raise ValueError(str(error)) from None
    if np.count_nonzero(infinite := np.isinf(values)):
        raise ValueError(
            f"{name} has an infinite value at position {infinite.argmax() + 1}. {_INFINITE_REMEDY}"
        )
    return values


def as_sample(x: VectorLike, name: str, min_size: int = 1) -> Floats:
    """One sample without its missing values, which a warning names."""
    values = as_vector(x, name)
    if len(values) < min_size:
        raise ValueError(f"{name} needs at least {min_size} values, but has {len(values)}.")
    dropped = np.isnan(values)
    if dropped.any():
        _report_dropped(_labels(x, len(values)), dropped, min_size, f"entries of {name}")
    return values[~dropped]


def as_pair(x: VectorLike, y: VectorLike) -> tuple[Floats, Floats]:
    """Two samples paired by position. Missing values stay."""
    first, second = as_vector(x, "x"), as_vector(y, "y")
    if len(first) != len(second):
        raise ValueError(
            f"x and y must have the same length, one value for each problem, "
            f"but have {len(first)} and {len(second)}."
        )
    if (
        isinstance(x, pd.Series)
        and isinstance(y, pd.Series)
        and not x.index.equals(y.index)
        and x.index.isin(y.index).any()
    ):
        warn(
            "x and y have some of the same labels in another order, and are paired by position. "
            "To pair them by label, pass both through x.align(y, join='inner')."
        )
    return first, second


def complete_pairs(
    x: VectorLike, y: VectorLike | None, *, min_pairs: int = 2
) -> tuple[Floats, Floats]:
    """Paired samples without their incomplete pairs, which a warning names.

    Without `y`, `x` holds the differences, and zeros stand in for `y`.
    """
    if y is None:
        first = as_vector(x, "x")
        second = np.zeros_like(first)
    else:
        first, second = as_pair(x, y)
    if len(first) < min_pairs:
        raise ValueError(f"x needs at least {min_pairs} values, but has {len(first)}.")
    dropped = np.isnan(np.maximum(first, second))
    if not np.count_nonzero(dropped):
        return first, second
    _report_dropped(_labels(x, len(first)), dropped, min_pairs, "pairs")
    return first[~dropped], second[~dropped]


class _NotNumbers(Exception):
    """A column holds something other than numbers. The caller adds the remedy."""


def _to_frame(data: TableLike, name: str) -> pd.DataFrame:
    if type(data).__module__.partition(".")[0] == "polars" and hasattr(data, "columns"):
        return pd.DataFrame(data.to_dict(as_series=False))
    if isinstance(data, str | PathLike):
        raise TypeError(f"{name} must be a table, not a path. Read the file with readTable().")
    if isinstance(data, Mapping):
        lengths = {key: np.size(column) for key, column in data.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"The columns of {name} have unequal lengths: {lengths}.")
        if any(np.isscalar(column) for column in data.values()):
            raise TypeError(f"Each entry of {name} must be a column of values, not one value.")
        return pd.DataFrame(dict(data))
    if isinstance(data, list | tuple) and all(np.ndim(row) == 1 for row in data):
        widths = sorted({len(row) for row in data})
        if len(widths) > 1:
            raise ValueError(f"The rows of {name} have unequal lengths: {listing(widths)}.")
    elif np.ndim(data) != 2:
        raise TypeError(
            f"{name} must be a table with rows and columns (a DataFrame, 2-D array, nested list "
            f"or dict of columns), not {type(data).__name__} with {np.ndim(data)} dimension(s)."
        )
    frame = pd.DataFrame(data)
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = pd.Index([f"V{j + 1}" for j in range(frame.shape[1])])
    return frame


def _to_series(x: VectorLike, name: str) -> "pd.Series[Any]":
    if isinstance(x, pd.DataFrame) and x.shape[1] == 1:
        return x.iloc[:, 0]
    if isinstance(x, str | bytes | set | frozenset) or not isinstance(x, Iterable):
        raise TypeError(f"{name} must be a sequence of numbers, not {type(x).__name__}.")
    if len(shape := getattr(x, "shape", (0,))) != 1:
        raise ValueError(f"{name} must have one dimension, but has shape {shape}.")
    return pd.Series(x if isinstance(x, pd.Series | dict | np.ma.MaskedArray) else list(x))


def _has_categories(frame: pd.DataFrame) -> bool:
    return any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes.to_numpy())


def _numbers(column: "pd.Series[Any]", name: str, label: str = "") -> Floats:
    where = f"Column {label} of {name}" if label else name
    if isinstance(column.dtype, pd.CategoricalDtype):
        raise _NotNumbers(f"{where} holds categories, not numbers.")
    if column.dtype.kind in "fiub":
        return np.array(column.to_numpy(dtype=np.float64, na_value=np.nan))
    for row, cell in column.dropna().items():
        if not isinstance(cell, Real | Decimal | np.bool_):
            kind = "text" if isinstance(cell, str) else f"a {type(cell).__name__}"
            raise _NotNumbers(f"{where} holds {kind}, not a number: {cell!r} in row {quote(row)}.")
    return np.array([np.nan if pd.isna(cell) else float(cell) for cell in column])


def _labels(x: VectorLike, size: int) -> pd.Index:
    return x.index if isinstance(x, pd.Series) else pd.RangeIndex(1, size + 1)


def _report_dropped(labels: pd.Index, dropped: Bools, minimum: int, unit: str) -> None:
    count, total = int(dropped.sum()), len(dropped)
    if total - count < minimum:
        raise ValueError(
            f"Only {total - count} of {total} {unit} have no missing value, and at least "
            f"{minimum} are needed. Incomplete: {listing(labels[dropped])}."
        )
    INCOMPLETE_DROPPED.note()
    warn(f"Dropped {count} of {total} {unit} with missing values: {listing(labels[dropped])}.")
