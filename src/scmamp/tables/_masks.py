"""Masks of a table's cells."""

import operator
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.arguments import as_number, choose
from scmamp._core.inputs import as_frame, is_vector
from scmamp._core.types import Bools, TableLike
from scmamp._differences import tables as differences
from scmamp.tables._labels import text_columns

_THRESHOLDS = {
    "eq": operator.eq,
    "ge": operator.ge,
    "le": operator.le,
    "gt": operator.gt,
    "lw": operator.lt,
}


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
        vector = pd.Series(cast(Any, data))
        return pd.Series(_mask(vector.to_frame(), find, th, None)[:, 0], index=vector.index)
    frame = as_frame(data)
    if (find, by) == ("max", "mat") or (by == "row" and frame.shape[1] == 1):
        differences.MASK_SHAPE.note()
    return pd.DataFrame(_mask(frame, find, th, axis), index=frame.index, columns=frame.columns)


def _mask(frame: pd.DataFrame, find: str, th: object, axis: int | None) -> Bools:
    gaps = frame.isna().to_numpy()
    if gaps.any():
        differences.MASK_GAPS.note()
    text = frame.columns[text_columns(frame)].tolist()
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
