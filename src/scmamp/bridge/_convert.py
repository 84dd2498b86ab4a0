"""Python values to R's and back. Nothing here needs R."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.inputs import as_frame
from scmamp._core.printing import slice_name
from scmamp._core.results import Result
from scmamp.bridge._values import NULL, RValue, strings

_R_INTEGER_LIMIT = 2**31


def encode(value: Any, *, matrix: bool = False) -> RValue:
    """`value` as R holds it. With `matrix`, an all-numeric DataFrame becomes a matrix."""
    if value is None:
        return NULL
    if isinstance(value, RValue):
        return value
    if isinstance(value, Result):
        parts = _list(value._r_fields(), matrix=True)
        return _with(parts, {"class": strings(value._r_class)}) if value._r_class else parts
    if isinstance(value, Mapping):
        return _list(value, matrix=matrix)
    if isinstance(value, pd.Series):
        unnamed = value.index.equals(pd.RangeIndex(len(value)))
        return _with(_vector(value), {} if unnamed else {"names": strings(value.index)})
    if hasattr(value, "columns"):
        frame = value if isinstance(value, pd.DataFrame) else as_frame(value)
        numeric = all(dtype.kind in "fiub" for dtype in frame.dtypes)
        return _matrix(frame) if matrix and numeric else _data_frame(frame)
    if callable(value):
        return RValue("closure")
    if isinstance(value, PathLike):
        return strings([fspath(value)])
    if isinstance(value, np.ndarray) and value.ndim > 1:
        cells = _vector(pd.Series(value.ravel(order="F")))
        return _with(cells, {"dim": RValue("integer", list(value.shape))})
    if isinstance(value, list | tuple) and not all(v is None or np.isscalar(v) for v in value):
        return RValue("list", [encode(item, matrix=matrix) for item in value])
    return _vector(pd.Series([value] if np.isscalar(value) else value))


def decode(value: RValue) -> Any:
    """An R value as a scalar, array, Series, DataFrame, dict or list."""
    names, shape = value.attribute("names"), value.attribute("dim")
    if "data.frame" in value.attribute("class"):
        frame = pd.DataFrame(dict(enumerate(_cells(column) for column in value.values)))
        return (
            frame.set_axis(names, axis=1)
            .reindex(range(len(value.attribute("row.names"))))
            .set_axis(value.attribute("row.names"))
        )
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
        return np.nan if value.values[0] is None else value.values[0]
    return cells


def _with(value: RValue, attributes: dict[str, RValue]) -> RValue:
    return RValue(value.type, value.values, value.attributes | attributes)


def _list(items: Mapping[Any, Any], *, matrix: bool) -> RValue:
    values = [encode(item, matrix=matrix) for item in items.values()]
    return RValue("list", values, {"names": strings(items)})


def _vector(series: "pd.Series[Any]") -> RValue:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = [None if code < 0 else code + 1 for code in series.cat.codes.tolist()]
        kind = ["ordered", "factor"] if series.cat.ordered else ["factor"]
        return RValue(
            "integer", codes, {"levels": strings(series.cat.categories), "class": strings(kind)}
        )
    cells = [
        None if gap else cell for cell, gap in zip(series.tolist(), series.isna(), strict=True)
    ]
    present = [cell for cell in cells if cell is not None]
    inferred = pd.api.types.infer_dtype(present) if present else "floating"
    if inferred == "boolean":
        return RValue("logical", [None if cell is None else bool(cell) for cell in cells])
    if inferred == "integer" and max(map(abs, present)) < _R_INTEGER_LIMIT:
        return RValue("integer", [None if cell is None else int(cell) for cell in cells])
    if inferred in ("integer", "floating", "mixed-integer-float", "decimal"):
        return RValue("double", [None if cell is None else float(cell) for cell in cells])
    return RValue("character", [None if cell is None else str(cell) for cell in cells])


def _data_frame(frame: pd.DataFrame) -> RValue:
    rows = (
        _vector(pd.Series(frame.index)) if frame.index.dtype.kind == "i" else strings(frame.index)
    )
    attributes = {
        "names": strings(frame.columns),
        "class": strings(["data.frame"]),
        "row.names": rows,
    }
    return RValue("list", [_vector(column) for _, column in frame.items()], attributes)


def _matrix(frame: pd.DataFrame) -> RValue:
    """A matrix, or R's k x k x groups array for a frame indexed by (groups..., algorithm)."""
    k = frame.shape[1]
    values: Any = frame.to_numpy()
    labels = [_axis_names(frame.index), _axis_names(frame.columns)]
    if frame.index.nlevels > 1 and list(frame.index.get_level_values(-1)[:k]) == list(
        frame.columns
    ):
        values = values.reshape(-1, k, k).transpose(1, 2, 0)
        slices = [slice_name(frame.index.names, row) for row in frame.index[::k]]
        labels = [labels[1], labels[1], strings(slices)]
    return _with(encode(values), {"dimnames": RValue("list", labels)})


def _axis_names(index: pd.Index) -> RValue:
    return NULL if index.equals(pd.RangeIndex(len(index))) else strings(index)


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
    return np.array(values, dtype=dtypes.get(vector.type, object))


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
