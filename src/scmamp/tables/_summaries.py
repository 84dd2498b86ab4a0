"""Summaries of a table's columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.columns import column_positions
from scmamp._core.grouping import first_rows, group_codes
from scmamp._core.inputs import as_frame
from scmamp._core.types import Columns, Floats, Ints, TableLike
from scmamp._differences import tables as differences
from scmamp._kernels.exact_means import exact_means
from scmamp.tables._labels import text_columns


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


def summarizeData(
    data: TableLike,
    fun: str | Callable[..., Any] = "mean",
    group_by: Columns | None = None,
    ignore: Columns | None = None,
    *,
    na_rm: bool = False,
    **arguments: object,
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
    labels = {name: frame[name] for name in frame.columns[keys]}
    groups = group_codes(list(labels.values()), len(frame))
    table = frame.take(numeric, axis=1)
    summaries = _summarise(table, groups, function, arguments, as_flag(na_rm, "na_rm"))
    if not keys:
        if len(numeric) == 1 < frame.shape[1]:
            differences.SUMMARY_FAILS.note()
        if len(summaries) == 1:
            return pd.Series(summaries[0], index=table.columns)
        return pd.DataFrame(summaries, columns=table.columns)
    rows = first_rows(groups)
    each = len(summaries) // len(rows)
    if each > 1 or any(pd.isna(column.array).any() for column in labels.values()):
        differences.SUMMARY_GROUPS.note()
    if 1 in (len(keys), len(numeric)):
        differences.NAMES_KEPT.note()
    columns = {name: column.array.take(np.repeat(rows, each)) for name, column in labels.items()}
    return pd.DataFrame(columns | dict(zip(table.columns, summaries.T, strict=True)))


def _split_columns(
    frame: pd.DataFrame, group_by: Columns | None, ignore: Columns | None
) -> tuple[list[int], list[int]]:
    """The positions of the columns that form the groups, and of those to summarise."""
    keys = [] if group_by is None else column_positions(frame.columns, group_by, "group_by")
    ignored = [] if ignore is None else column_positions(frame.columns, ignore, "ignore")
    if both := sorted({*keys} & {*ignored}):
        raise ValueError(f"group_by and ignore both name {listing(frame.columns[both])}.")
    rest = set(range(frame.shape[1])).difference(keys, ignored)
    text = rest.intersection(text_columns(frame))
    if text == rest or frame.empty:
        raise ValueError("data has no numbers to summarise, apart from group_by and ignore.")
    if text:
        names = listing(frame.columns[sorted(text)])
        warn(f"Left out {names}: only numbers are summarised. See group_by and ignore.")
    return keys, sorted(rest - text)


def _summarise(
    table: pd.DataFrame,
    groups: Ints,
    function: Callable[..., Any],
    arguments: dict[str, Any],
    na_rm: bool,
) -> Floats:
    """For each column, the results of `function` on one group after another."""
    k, size = table.shape[1], int(groups.max()) + 1
    values = table.to_numpy(dtype=np.float64, na_value=np.nan).T.ravel()
    cells = (size * np.arange(k)[:, None] + groups).ravel()
    if na_rm:
        values, cells = values[~np.isnan(values)], cells[~np.isnan(values)]
    if function is _mean and not arguments:
        return exact_means(values, cells, size * k).reshape(k, -1).T
    ends = np.cumsum(np.bincount(cells, minlength=size * k))
    pieces = np.split(values[np.argsort(cells, kind="stable")], ends[:-1])
    results = [np.ravel(function(piece, **arguments) if len(piece) else np.nan) for piece in pieces]
    for cell, result in enumerate(results):
        if len(result) != len(results[0]):
            name = quote(table.columns[cell // size])
            raise ValueError(f"fun must return as many numbers each time, but differs on {name}.")
    return np.concatenate(results).reshape(k, -1).T
