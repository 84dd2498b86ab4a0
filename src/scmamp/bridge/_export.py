"""Python's values as the R objects that R's functions take, with nothing lost."""

from collections.abc import Mapping
from numbers import Integral
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.inputs import as_frame, is_numbered
from scmamp._core.results import Result
from scmamp.bayes._results import BayesianCorrelatedTtestResult
from scmamp.bridge._convert import (
    R_INTEGER_LIMIT,
    R_NAN_BITS,
    array,
    factor,
    is_stack,
    unstacked,
    with_attributes,
)
from scmamp.bridge._import import AXIS_NAMES, RFunction, RResult
from scmamp.bridge._values import NULL, RCode, RValue, strings

#: Up to here, a double holds every whole number.
_EXACT_INTEGERS = 2**53
#: R's types, by what pandas infers.
_TYPES = {
    **dict.fromkeys(["boolean", "empty"], "logical"),
    **dict.fromkeys(["floating", "mixed-integer-float"], "double"),
    "integer": "integer",
    "string": "character",
}
#: Fields of results that R holds as a matrix, whatever their labels.
_MATRICES = ("p.value", "statistic", "diff.matrix", "posterior.weights")


def to_r(value: Any, matrix: bool | None = None, where: str = "The value") -> RValue:
    """`value` as R holds it. What R cannot hold is an error."""
    if value is None:
        return NULL
    if isinstance(value, RFunction):
        return value.value
    if isinstance(value, RResult):
        return value._value  # type: ignore[no-any-return]
    if isinstance(value, Result):
        return _result(value, where)
    if isinstance(value, Mapping):
        return _list(
            pd.Index(list(value), tupleize_cols=False), list(value.values()), matrix, where
        )
    if hasattr(value, "columns"):
        frame = value if isinstance(value, pd.DataFrame) else as_frame(value)
        as_matrix = _is_matrix(frame) if matrix is None else matrix
        return _matrix(frame, where) if as_matrix else _data_frame(frame, where)
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return array(value, lambda cells: _vector(cells, where))
    return _sequence(value, matrix, where)


def _sequence(value: Any, matrix: bool | None, where: str) -> RValue:
    if isinstance(value, np.ndarray):
        value = value.reshape(-1)
    elif isinstance(value, PathLike):
        value = [fspath(value)]
    elif pd.api.types.is_scalar(value):
        value = [value]
    elif isinstance(value, set | frozenset) or not pd.api.types.is_list_like(value):
        raise TypeError(f"{where} is a {type(value).__name__}, which R has no counterpart of.")
    typed = isinstance(value, pd.Series | pd.Index | np.ndarray | pd.api.extensions.ExtensionArray)
    series = pd.Series(value) if typed else pd.Series(list(value), dtype=object)
    if series.dtype == object and not all(map(pd.api.types.is_scalar, series)):
        return _list(series.index, list(series), matrix, where)
    names = _labels(series.index, where)
    return with_attributes(_vector(series, where), {} if names is NULL else {"names": names})


def _list(names: pd.Index, items: list[Any], matrix: bool | None, where: str) -> RValue:
    values = [to_r(v, matrix, f"{where}[{quote(k)}]") for k, v in zip(names, items, strict=True)]
    labels = _labels(names, where)
    return RValue("list", values, {} if labels is NULL else {"names": labels})


def _result(result: Result, where: str) -> RValue:
    fields = result._r_fields()
    functions = (
        _posterior_functions(result) if isinstance(result, BayesianCorrelatedTtestResult) else {}
    )
    parts = {
        name: functions.get(name) or to_r(item, name in _MATRICES or None, f"{where}.{name}")
        for name, item in fields.items()
    }
    if (level := getattr(result, "conf_level", None)) is not None and "conf.int" in parts:
        parts["conf.int"] = with_attributes(parts["conf.int"], {"conf.level": to_r(level)})
    classes = {"class": strings(result._r_class)} if result._r_class else {}
    return RValue("list", list(parts.values()), {"names": strings(parts)} | classes)


def _posterior_functions(result: BayesianCorrelatedTtestResult) -> dict[str, Any]:
    """The Student posterior's three functions, written in R."""
    details = result.additional
    numbers = details._r_fields()
    df, mean, scale = (float(numbers[f"posterior.{n}"]).hex() for n in ("df", "mean", "sd"))
    density = f"stats::dt((mu - {mean}) / {scale}, {df})"
    if getattr(result.posterior, "__name__", "") != "r_density":
        density += f" / {scale}"
    functions = {
        "pposterior": RCode(f"function(mu) stats::pt((mu - {mean}) / {scale}, {df})"),
        "qposterior": RCode(f"function(q) stats::qt(q, {df}) * {scale} + {mean}"),
    }
    items = [functions.get(name) or to_r(number) for name, number in numbers.items()]
    return {
        "posterior": RCode(f"function(mu) {density}"),
        "additional": RValue("list", items, {"names": strings(numbers)}),
    }


def _vector(series: "pd.Series[Any]", where: str) -> RValue:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return factor(series, _texts(series.cat.categories, where))
    gaps = series.isna().to_numpy()
    cells = [None if gap else cell for cell, gap in zip(series.tolist(), gaps, strict=True)]
    present = [cell for cell in cells if cell is not None]
    inferred = pd.api.types.infer_dtype(present if series.dtype == object else series)
    too_wide = series.dtype.kind == "f" and getattr(series.dtype, "itemsize", 8) > 8
    if inferred not in _TYPES or too_wide:
        raise TypeError(
            f"{where} holds {'long double' if too_wide else inferred} values, which R cannot take "
            "exactly. Convert them to numbers, or to text with astype(str)."
        )
    r_type = _TYPES[inferred]
    if r_type == "character":
        return _texts(pd.Index(cells, dtype=object), where)
    largest = max((abs(int(cell)) for cell in present if isinstance(cell, Integral)), default=0)
    if largest > _EXACT_INTEGERS:
        raise ValueError(f"{where} holds {largest}, which R would round. Convert it to text.")
    r_type = "double" if largest >= R_INTEGER_LIMIT else r_type
    cast = {"logical": bool, "integer": int, "double": float}[r_type]
    values = [None if cell is None else cast(cell) for cell in cells]
    for position in np.flatnonzero(gaps):
        cell = series.iloc[position]
        if isinstance(cell, float) and np.float64(cell).view(np.uint64) == R_NAN_BITS:
            r_type, values[position] = "double", np.nan
    return RValue(r_type, values)


def _texts(labels: pd.Index, where: str) -> RValue:
    """Labels as text, which is all that R has for them."""
    if labels.nlevels > 1:
        raise ValueError(
            f"{where} has labels of several levels, and R has one. Move the levels into columns "
            "with reset_index(), or join them into one text."
        )
    texts = [None if gap else str(x) for x, gap in zip(labels, labels.isna(), strict=True)]
    if any("\0" in text for text in texts if text):
        raise ValueError(f"{where} holds a NUL character, which R's text cannot. Remove it.")
    if len(set(texts) - {None}) < labels.nunique():
        raise ValueError(f"{where} has labels that differ only in type, such as 1 and '1'.")
    return RValue("character", texts)


def _labels(index: pd.Index, where: str) -> RValue:
    return NULL if is_numbered(index) else _texts(index, where)


def _data_frame(frame: pd.DataFrame, where: str) -> RValue:
    rows, n = frame.index, len(frame)
    if is_numbered(rows):
        labels = RValue("integer", [None, -n] if n else [])
    elif rows.dtype.kind in "iu" and not rows.hasnans and np.abs(rows).max() < R_INTEGER_LIMIT:
        labels = RValue("integer", rows.tolist())
    else:
        labels = _texts(rows, where)
    if not rows.is_unique or rows.hasnans:
        raise ValueError(
            f"{where} has repeated or missing row labels, which a data frame of R's cannot: "
            f"{listing(rows[rows.duplicated() | rows.isna()].unique())}. "
            "Move them into a column with reset_index(), or pass matrix=True."
        )
    attributes = {
        "names": _texts(frame.columns, where),
        "class": strings(["data.frame"]),
        "row.names": labels,
    }
    if (axes := [rows.name, frame.columns.name]) != [None, None]:
        attributes[AXIS_NAMES] = RValue("character", [a if a is None else str(a) for a in axes])
    columns = [_vector(column, f"Column {quote(name)}") for name, column in frame.items()]
    return RValue("list", columns, attributes)


def _is_matrix(frame: pd.DataFrame) -> bool:
    """Whether the frame has the shape of a matrix of p-values, or of a 1 x k summary."""
    if frame.empty or not all(dtype.kind == "f" for dtype in frame.dtypes):
        return False
    one_row = len(frame) == 1 and is_numbered(frame.index)
    return one_row or is_stack(frame) or list(frame.index) == list(frame.columns)


def _matrix(frame: pd.DataFrame, where: str) -> RValue:
    types = {_vector(column, f"Column {quote(name)}").type for name, column in frame.items()}
    has_factor = any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes)
    if has_factor or (len(types) > 1 and types != {"integer", "double"}):
        raise TypeError(
            f"{where} has factors or columns of several types, which a matrix of R's cannot hold. "
            "Select the columns of one type, or pass matrix=False."
        )
    cells: Any = frame.to_numpy()
    columns = _labels(frame.columns, where)
    if is_stack(frame):
        cells, slices = unstacked(frame)
        labels = [columns, columns, slices]
        axes = [frame.index.names[-1], frame.columns.name, None]
    else:
        labels = [_labels(frame.index, where), columns]
        axes = [frame.index.name, frame.columns.name]
    named = any(axis is not None for axis in axes)
    titles = {"names": strings("" if axis is None else axis for axis in axes)} if named else {}
    return with_attributes(to_r(cells, where=where), {"dimnames": RValue("list", labels, titles)})
