"""Summaries of a table's columns, and masks of its cells."""

import operator
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd

from scmamp._core.alerts import listing, quote, warn
from scmamp._core.arguments import as_flag, as_number, choose
from scmamp._core.columns import column_positions
from scmamp._core.differences import tables as differences
from scmamp._core.inputs import as_frame
from scmamp._core.types import Bools, Columns, Floats, Ints, TableLike
from scmamp._kernels.exact_means import exact_means
from scmamp.tables._keys import combined, first_rows
from scmamp.tables._labels import is_vector


def _mean(values: Floats, trim: float = 0) -> float:
    cut = min(int(len(values) * trim), (len(values) - 1) // 2)
    if cut > 0 and not np.isnan(values).any():
        values = np.sort(values)[cut:-cut]
    return float(exact_means(values, np.zeros(len(values), dtype=np.intp), 1)[0])


def _variance(values: Floats) -> float:
    return float(np.var(values, ddof=1)) if len(values) > 1 else np.nan


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "mean": _mean,
    "median": np.median,
    "sd": lambda values: _variance(values) ** 0.5,
    "var": _variance,
    "min": np.min,
    "max": np.max,
    "sum": np.sum,
}
_THRESHOLDS = {
    "eq": operator.eq,
    "ge": operator.ge,
    "le": operator.le,
    "gt": operator.gt,
    "lw": operator.lt,
}


def summarizeData(
    data: TableLike,
    fun: str | Callable[..., Any] = "mean",
    group_by: Columns | None = None,
    ignore: Columns | None = None,
    *,
    na_rm: bool = False,
    **arguments: Any,
) -> "pd.Series[float] | pd.DataFrame":
    """Summarise each numeric column, over all rows or by group.

    Parameters
    ----------
    data : table
    fun : str or callable
        ``"mean"``, ``"median"``, ``"sd"``, ``"var"``, ``"min"``, ``"max"``, ``"sum"``, or a
        function of a 1-D array that returns one number or several.
    group_by, ignore : column or list of columns, optional
        The columns that form the groups, and those to leave out, by name or 1-based position.
    na_rm : bool
        Whether missing values are left out before `fun` sees them.
    **arguments
        Passed to `fun`.

    Returns
    -------
    Series or DataFrame
        Without groups, a Series by column, or a DataFrame if `fun` returns several numbers. With
        groups, a DataFrame of the group columns and the summaries, in order of first appearance.

    Examples
    --------
    >>> data = {"size": [10, 10, 20, 20], "GA": [1, 3, 5, 9], "DE": [2, 2, 8, 7]}
    >>> summarizeData(data, group_by="size")
       size   GA   DE
    0    10  2.0  2.0
    1    20  7.0  7.5
    """
    frame = as_frame(data)
    function = fun if callable(fun) else _FUNCTIONS[choose(fun, _FUNCTIONS, "fun")]
    keys, numeric = _split_columns(frame, group_by, ignore)
    parts = [pd.factorize(column, use_na_sentinel=False)[0] for _, column in keys.items()]
    groups = combined(parts) if parts else np.zeros(len(frame), dtype=np.intp)
    na_rm = as_flag(na_rm, "na_rm")
    summaries = pd.DataFrame(
        {
            name: _summarise(column, groups, function, arguments, na_rm)
            for name, column in numeric.items()
        }
    )
    if not parts:
        if numeric.shape[1] == 1 < frame.shape[1]:
            differences.SUMMARY_FAILS.note()
        return summaries.iloc[0].rename(None) if len(summaries) == 1 else summaries
    rows = first_rows(groups)
    each = len(summaries) // len(rows)
    if each > 1 or keys.isna().any(axis=None):
        differences.SUMMARY_GROUPS.note()
    if 1 in (keys.shape[1], numeric.shape[1]):
        differences.NAMES_KEPT.note()
    return pd.concat([keys.iloc[np.repeat(rows, each)].reset_index(drop=True), summaries], axis=1)


def booleanMatrix(
    data: TableLike,
    find: Literal["max", "min", "eq", "ge", "le", "gt", "lw"] = "max",
    th: float | str = 0,
    by: Literal["row", "col", "mat"] = "row",
) -> "pd.DataFrame | pd.Series[bool]":
    """Mark the best values of a table, or those beyond a threshold, say for `writeTabular`.

    Parameters
    ----------
    data : table or vector
    find : {"max", "min", "eq", "ge", "le", "gt", "lw"}
        The largest or smallest values, or those ``==``, ``>=``, ``<=``, ``>`` or ``<`` `th`.
    th : float
        The threshold. With ``find="eq"`` it may be text, and so may the table.
    by : {"row", "col", "mat"}
        Where the largest or smallest is sought: in each row, each column or the whole table.

    Returns
    -------
    DataFrame or Series
        Truth values under the labels of `data`. A missing value gives False.

    Examples
    --------
    >>> booleanMatrix({"GA": [1, 5], "DE": [2, 5]}, "max")
          GA    DE
    0  False  True
    1   True  True
    """
    choose(find, ("max", "min", *_THRESHOLDS), "find")
    axis = {"row": 1, "col": 0, "mat": None}[choose(by, ("row", "col", "mat"), "by")]
    if is_vector(data):
        vector = pd.Series(data)
        return pd.Series(_mask(vector.to_frame(), find, th, None)[:, 0], index=vector.index)
    frame = as_frame(data)
    if (find, by) == ("max", "mat") or (by == "row" and frame.shape[1] == 1):
        differences.MASK_SHAPE.note()
    return pd.DataFrame(_mask(frame, find, th, axis), index=frame.index, columns=frame.columns)


def _holds_numbers(column: "pd.Series[Any]") -> bool:
    return column.infer_objects().dtype.kind in "fiu"


def _split_columns(
    frame: pd.DataFrame, group_by: Columns | None, ignore: Columns | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns that form the groups, and those to summarise."""
    keys = [] if group_by is None else column_positions(frame.columns, group_by, "group_by")
    ignored = [] if ignore is None else column_positions(frame.columns, ignore, "ignore")
    if both := sorted({*keys} & {*ignored}):
        raise ValueError(f"group_by and ignore both name {listing(frame.columns[both])}.")
    rest = frame.drop(columns=frame.columns[keys + ignored])
    text = [name for name, column in rest.items() if not _holds_numbers(column)]
    if len(text) == rest.shape[1] or frame.empty:
        raise ValueError("data has no numbers to summarise, apart from group_by and ignore.")
    if text:
        warn(f"Left out {listing(text)}: only numbers are summarised. See group_by and ignore.")
    return frame.iloc[:, keys], rest.drop(columns=text) if text else rest


def _summarise(
    column: "pd.Series[Any]",
    groups: Ints,
    function: Callable[..., Any],
    arguments: dict[str, Any],
    na_rm: bool,
) -> Floats:
    """The results of `function` for each group, one group after another."""
    values, size = column.to_numpy(dtype=np.float64, na_value=np.nan), int(groups.max()) + 1
    if na_rm:
        values, groups = values[~np.isnan(values)], groups[~np.isnan(values)]
    if function is _mean and not arguments:
        return exact_means(values, groups, size)
    ends = np.cumsum(np.bincount(groups, minlength=size))
    pieces = np.split(values[np.argsort(groups, kind="stable")], ends[:-1])
    results = [np.ravel(function(piece, **arguments) if len(piece) else np.nan) for piece in pieces]
    if len({len(result) for result in results}) > 1:
        raise ValueError(
            f"fun must return as many numbers for each group, but differs on {quote(column.name)}."
        )
    return np.concatenate(results)


def _mask(frame: pd.DataFrame, find: str, th: object, axis: int | None) -> Bools:
    gaps = frame.isna().to_numpy()
    if gaps.any():
        differences.MASK_GAPS.note()
    text = [name for name, column in frame.items() if not _holds_numbers(column)]
    if find == "eq" and text:
        return np.asarray(np.where(gaps, np.array(None), frame.to_numpy(dtype=object)) == th)
    if text:
        raise ValueError(
            f"find={find!r} needs numbers, but column {listing(text)} holds none. Leave it out: "
            "writeTabular takes a mask for only some of its columns."
        )
    values = frame.to_numpy(dtype=np.float64, na_value=np.nan)
    if find in _THRESHOLDS:
        return np.asarray(_THRESHOLDS[find](values, as_number(th, "th")))
    best = (np.fmax if find == "max" else np.fmin).reduce(
        values, axis, keepdims=True, initial=np.nan
    )
    return np.asarray(values == best)
