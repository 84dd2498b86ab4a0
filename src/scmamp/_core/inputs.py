"""Tables as users pass them, turned into checked arrays with labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.cells import INFINITE_REMEDY, NotNumbers, numbers_of, report_dropped
from scmamp._core.types import Bools, Floats, TableLike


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
        report_dropped(self.rows, dropped, min_rows, "rows")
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
    data: TableLike,
    name: str = "data",
    *,
    min_rows: int = 2,
    min_columns: int = 2,
    infinite: bool = False,
) -> Table:
    """A copy of a table of numbers, which may be missing and, with `infinite`, infinite."""
    frame = as_frame(data, name)
    try:
        values = frame.to_numpy()
        if values.dtype.kind not in "fiub" or _has_categories(frame):
            values = np.column_stack(
                [numbers_of(frame.iloc[:, j], name, quote(c)) for j, c in enumerate(frame.columns)]
            )
    except NotNumbers as error:
        raise ValueError(
            f"{error} If the column labels the problems, make it the index (set_index); "
            "otherwise correct it or leave it out."
        ) from None
    values = np.array(values, dtype=np.float64, order="C")
    if not infinite and np.isinf(values).any():
        i, j = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"{name} has an infinite value in column {quote(frame.columns[j])}, "
            f"row {quote(frame.index[i])}. {INFINITE_REMEDY}"
        )
    n, k = values.shape
    if k < min_columns:
        raise ValueError(f"{name} needs at least {min_columns} columns, but has {k}.")
    if n < min_rows:
        raise ValueError(
            f"{name} needs at least {min_rows} rows (one for each problem), but has {n}."
        )
    return Table(values, frame.index, frame.columns)


def as_results(
    data: TableLike, name: str = "data", *, min_rows: int = 2, infinite: bool = False
) -> Table:
    """A table of problems by algorithms, with a warning if its first column counts the rows."""
    table = as_table(data, name, min_rows=min_rows, infinite=infinite)
    if table.columns.nlevels > 1:
        raise ValueError(
            f"The columns of {name} have {table.columns.nlevels} levels of names. "
            "Give each algorithm one name, for example with droplevel(0, axis=1)."
        )
    if (empty := np.isnan(table.values).all(axis=0)).any():
        label = quote(table.columns[int(empty.argmax())])
        raise ValueError(f"Column {label} of {name} has no values. Leave it out.")
    first = table.values[:, 0]
    if len(first) >= 5 and first[0] in (0, 1) and (first[1:] == first[:-1] + 1).all():
        warn(
            f"Column {quote(table.columns[0])} looks like a row number, but is compared as an "
            "algorithm. If it is one, make it the index or leave it out."
        )
    return table


def is_table(data: Any) -> bool:
    """Whether `data` has rows and columns, for an argument that can also be one sequence."""
    if hasattr(data, "shape"):
        return len(data.shape) > 1
    items = data.values() if isinstance(data, Mapping) else data
    return isinstance(data, Mapping | list | tuple) and np.ndim(next(iter(items), 0)) > 0


def is_vector(data: Any) -> bool:
    """Whether `data` is one sequence of values, and neither a table nor a dict."""
    if isinstance(data, list | tuple):
        return not any(map(np.ndim, data))
    return len(data.shape) == 1 if hasattr(data, "shape") else np.ndim(data) == 1


def is_numbered(index: pd.Index) -> bool:
    """Whether an axis has only pandas' own numbers from 0."""
    return isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))


def default_names(count: int) -> list[str]:
    """R's names for columns that have none."""
    return [f"V{j + 1}" for j in range(count)]


def _to_frame(data: Any, name: str) -> pd.DataFrame:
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
        frame.columns = pd.Index(default_names(frame.shape[1]))
    return frame


def _has_categories(frame: pd.DataFrame) -> bool:
    return any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes.to_numpy())
