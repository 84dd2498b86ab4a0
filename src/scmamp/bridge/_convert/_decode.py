"""R's values as NumPy and pandas hold them."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp.bridge._values import NULL, R_NAN_BITS, RValue


def decode(value: RValue) -> Any:
    """An R value as a scalar, array, Series, DataFrame, dict or list."""
    names, shape = value.attribute("names"), value.attribute("dim")
    if "data.frame" in value.attribute("class"):
        rows = _row_labels(value.attribute("row.names"))
        frame = pd.DataFrame(dict(enumerate(_cells(column) for column in value.values)))
        return frame.set_axis(names, axis=1).reindex(range(len(rows))).set_axis(rows)
    if value.type == "list":
        items = [decode(item) for item in value.values]
        return dict(zip(names, items, strict=True)) if len(set(names)) == len(items) > 0 else items
    if value.type not in ("logical", "integer", "double", "character"):
        return None if value.type == "NULL" else value
    cells = _cells(value)
    if len(shape) > 1:
        return _array(np.asarray(cells).reshape(shape, order="F"), value.attribute("dimnames"))
    if shape and value.attribute("dimnames"):
        names = value.attribute("dimnames")[0].values
    if names:
        return pd.Series(cells, index=names)
    if len(cells) == 1 and "levels" not in value.attributes:
        return np.nan if value.values[0] is None else cells.tolist()[0]
    return cells


def _row_labels(stored: list[Any]) -> pd.Index:
    """R stores the labels 1 to n as c(NA, n), or as c(NA, -n) if they are automatic."""
    if len(stored) == 2 and stored[0] is None:
        return pd.RangeIndex(-stored[1]) if stored[1] < 0 else pd.RangeIndex(1, stored[1] + 1)
    return pd.Index(stored) if stored else pd.RangeIndex(0)


def _cells(vector: RValue) -> Any:
    values = vector.values
    if "levels" in vector.attributes:
        codes = [-1 if code is None else code - 1 for code in values]
        ordered = "ordered" in vector.attribute("class")
        return pd.Categorical.from_codes(codes, pd.Index(vector.attribute("levels")), ordered)
    if vector.type == "list":
        return pd.Series([decode(item) for item in values], dtype=object).to_numpy()
    if vector.type in ("logical", "integer") and None in values:
        return pd.array(values, dtype="boolean" if vector.type == "logical" else "Int64")
    dtypes = {"logical": bool, "integer": np.int64, "double": np.float64}
    cells = np.array(values, dtype=dtypes.get(vector.type, object))
    if vector.type == "double":
        not_numbers = [i for i in np.flatnonzero(np.isnan(cells)) if values[i] is not None]
        cells.view(np.uint64)[not_numbers] = R_NAN_BITS
    return cells


def _array(values: Any, dimnames: list[RValue]) -> Any:
    if values.ndim > 3:
        return values
    given = dimnames or [NULL] * values.ndim
    rows, columns, *slices = (
        pd.Index(names.values) if names.values else pd.RangeIndex(size)
        for names, size in zip(given, values.shape, strict=True)
    )
    if slices:
        rows = pd.MultiIndex.from_product([slices[0], rows])
        values = values.transpose(2, 0, 1).reshape(-1, len(columns))
    return pd.DataFrame(values, index=rows, columns=columns)
