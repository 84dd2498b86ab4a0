"""Python's values as R holds them.

An exact conversion refuses what R cannot hold. The other kind serves comparisons, and takes
anything, if need be as text. The hashes in stored records rest on its output, so that must not
change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.inputs import as_frame, is_numbered
from scmamp._core.printing import slice_name
from scmamp._core.results import Result
from scmamp.bayes._results import BayesianCorrelatedTtestResult
from scmamp.bridge._values import NULL, R_NAN_BITS, FromR, RCode, RValue, strings

#: The attribute of a data frame that holds the names of pandas' two axes.
AXIS_NAMES = "axis.names"
_R_INTEGER_LIMIT = 2**31
#: Up to here, a double holds every whole number.
_EXACT_INTEGERS = 2**53
#: R's types, by what pandas infers.
_TYPES = {
    **dict.fromkeys(["boolean", "empty"], "logical"),
    **dict.fromkeys(["floating", "mixed-integer-float"], "double"),
    "integer": "integer",
    "string": "character",
}
_CASTS = {"logical": bool, "integer": int, "double": float, "character": str}
#: Fields of results that R holds as a matrix, whatever their labels.
_MATRICES = ("p.value", "statistic", "diff.matrix", "posterior.weights")


def encode(value: Any, *, matrix: bool | None = False, exact: bool = False) -> RValue:
    """`value` as R holds it.

    With `matrix`, a DataFrame becomes a matrix; with None, only if it has the shape of our
    p-values. With `exact`, what R cannot hold is an error, and the value can come back unchanged.
    """
    return _Encoder(matrix, exact).encode(value)


def unlabelled(axis: pd.Index) -> bool:
    """Whether an axis is just numbered from 0. To pandas, False and True equal 0 and 1."""
    return axis.inferred_type != "boolean" and axis.equals(pd.RangeIndex(len(axis)))


@dataclass(frozen=True)
class _Encoder:
    matrix: bool | None
    exact: bool
    #: What an error calls the value.
    where: str = "The value"

    def encode(self, value: Any) -> RValue:
        if value is None:
            return NULL
        if isinstance(value, RValue):
            return value
        if isinstance(value, FromR) and self.exact:
            return value._r_value()
        if isinstance(value, Result):
            return self._result(value)
        if isinstance(value, Mapping):
            names = pd.Index(list(value), tupleize_cols=False)
            return self._list(value, self._names(names) if self.exact else strings(value))
        if hasattr(value, "columns"):
            frame = value if isinstance(value, pd.DataFrame) else as_frame(value)
            return self._matrix(frame) if self._is_matrix(frame) else self._data_frame(frame)
        if isinstance(value, np.ndarray) and value.ndim > 1:
            cells = self._vector(pd.Series(value.ravel(order="F")))
            return cells.with_attributes({"dim": RValue("integer", list(value.shape))})
        if callable(value) and not self.exact:
            return RValue("closure")
        return self._sequence(value)

    def _sequence(self, value: Any) -> RValue:
        """A vector, or a list if an item is not a single value."""
        if isinstance(value, np.ndarray):
            value = value.reshape(-1)
        elif isinstance(value, PathLike):
            value = [fspath(value)]
        elif isinstance(value, set | frozenset) or not pd.api.types.is_list_like(value):
            if self.exact and not pd.api.types.is_scalar(value):
                kind = type(value).__name__
                raise TypeError(f"{self.where} is a {kind}, which R has no counterpart of.")
            value = [value]
        if isinstance(value, pd.Series | pd.Index | np.ndarray | pd.api.extensions.ExtensionArray):
            series, may_nest = pd.Series(value), self.exact
        else:
            series, may_nest = pd.Series(list(value), dtype=object), True
        names = self._names(series.index)
        if may_nest and series.dtype == object and not all(map(pd.api.types.is_scalar, series)):
            return self._list(series, names)
        if not self.exact and not isinstance(value, pd.Series):
            series = pd.Series(value)  # Here pandas makes floats of whole numbers beside a None.
        return self._vector(series).with_attributes({"names": names})

    def _list(self, items: "Mapping[Any, Any] | pd.Series[Any]", names: RValue) -> RValue:
        values = [self._at(f"{self.where}[{quote(k)}]").encode(item) for k, item in items.items()]
        return RValue("list", values).with_attributes({"names": names})

    def _result(self, result: Result) -> RValue:
        has_functions = self.exact and isinstance(result, BayesianCorrelatedTtestResult)
        functions = _posterior_functions(result) if has_functions else {}
        parts = {}
        for name, item in result._r_fields().items():
            matrix = True if name in _MATRICES or not self.exact else None
            encoder = _Encoder(matrix, self.exact, f"{self.where}.{name}")
            parts[name] = functions.get(name) or encoder.encode(item)
        level = getattr(result, "conf_level", None)
        if self.exact and level is not None and "conf.int" in parts:
            parts["conf.int"] = parts["conf.int"].with_attributes({"conf.level": encode(level)})
        classes = strings(result._r_class) if result._r_class else NULL
        attributes = {"names": strings(parts), "class": classes}
        return RValue("list", list(parts.values())).with_attributes(attributes)

    def _vector(self, series: "pd.Series[Any]") -> RValue:
        if isinstance(series.dtype, pd.CategoricalDtype):
            codes = [None if code < 0 else code + 1 for code in series.cat.codes.tolist()]
            kind = ["ordered", "factor"] if series.cat.ordered else ["factor"]
            levels = self._texts(series.cat.categories)
            return RValue("integer", codes, {"levels": levels, "class": strings(kind)})
        gaps = series.isna().to_numpy()
        cells = [None if gap else cell for cell, gap in zip(series.tolist(), gaps, strict=True)]
        r_type = self._type(series, [cell for cell in cells if cell is not None])
        if r_type == "character" and self.exact:
            return self._texts(pd.Index(cells, dtype=object))
        values = [None if cell is None else _CASTS[r_type](cell) for cell in cells]
        for position in np.flatnonzero(gaps) if self.exact else ():
            cell = series.iloc[position]
            if isinstance(cell, float) and np.float64(cell).view(np.uint64) == R_NAN_BITS:
                r_type, values[position] = "double", np.nan
        return RValue(r_type, values)

    def _type(self, series: "pd.Series[Any]", present: list[Any]) -> str:
        """R's type for a vector, whose cells that are not missing are `present`."""
        by_dtype = self.exact and series.dtype != object
        inferred = pd.api.types.infer_dtype(series if by_dtype else present)
        if self.exact and series.dtype.kind == "f" and getattr(series.dtype, "itemsize", 8) > 8:
            inferred = "long double"
        if self.exact and inferred not in _TYPES:
            raise TypeError(
                f"{self.where} holds {inferred} values, which R cannot take exactly. "
                "Convert them to numbers, or to text with astype(str)."
            )
        if not self.exact and inferred in ("empty", "decimal"):
            return "double"
        r_type = _TYPES.get(inferred, "character")
        if inferred not in ("integer", "mixed-integer-float"):
            return r_type
        largest = max((abs(int(cell)) for cell in present if isinstance(cell, Integral)), default=0)
        if self.exact and largest > _EXACT_INTEGERS:
            raise ValueError(
                f"{self.where} holds {largest}, which R would round. Convert it to text."
            )
        return "double" if largest >= _R_INTEGER_LIMIT else r_type

    def _texts(self, labels: pd.Index) -> RValue:
        """Labels as text, which is all that R has for them."""
        if not self.exact:
            return strings(labels)
        if labels.nlevels > 1:
            raise ValueError(
                f"{self.where} has labels of several levels, and R has one. Move the levels into "
                "columns with reset_index(), or join them into one text."
            )
        texts = [None if gap else str(x) for x, gap in zip(labels, labels.isna(), strict=True)]
        if any("\0" in text for text in texts if text):
            raise ValueError(
                f"{self.where} holds a NUL character, which R's text cannot. Remove it."
            )
        if len(set(texts) - {None}) < labels.nunique():
            raise ValueError(
                f"{self.where} has labels that differ only in type, such as 1 and '1'."
            )
        return RValue("character", texts)

    def _names(self, index: pd.Index) -> RValue:
        """The labels of an axis, or NULL if it has only pandas' own numbers."""
        numbered = is_numbered(index) if self.exact else unlabelled(index)
        return NULL if numbered else self._texts(index)

    def _data_frame(self, frame: pd.DataFrame) -> RValue:
        attributes = {
            "names": self._texts(frame.columns),
            "class": strings(["data.frame"]),
            "row.names": self._row_names(frame.index),
        }
        if self.exact and (axes := [frame.index.name, frame.columns.name]) != [None, None]:
            attributes[AXIS_NAMES] = RValue("character", [a if a is None else str(a) for a in axes])
        return RValue("list", self._columns(frame), attributes)

    def _columns(self, frame: pd.DataFrame) -> list[RValue]:
        return [self._at(f"Column {quote(name)}")._vector(cells) for name, cells in frame.items()]

    def _row_names(self, rows: pd.Index) -> RValue:
        if not self.exact:
            return self._vector(pd.Series(rows)) if rows.dtype.kind == "i" else strings(rows)
        if is_numbered(rows):  # This is R's short form of automatic row names.
            return RValue("integer", [None, -len(rows)] if len(rows) else [])
        whole = rows.dtype.kind in "iu" and not rows.hasnans
        fits = whole and np.abs(rows).max() < _R_INTEGER_LIMIT
        labels = RValue("integer", rows.tolist()) if fits else self._texts(rows)
        if not rows.is_unique or rows.hasnans:
            raise ValueError(
                f"{self.where} has repeated or missing row labels, which a data frame of R's "
                f"cannot: {listing(rows[rows.duplicated() | rows.isna()].unique())}. "
                "Move them into a column with reset_index(), or pass matrix=True."
            )
        return labels

    def _is_matrix(self, frame: pd.DataFrame) -> bool:
        kinds = {dtype.kind for dtype in frame.dtypes}
        if self.matrix is not None:
            return self.matrix and (self.exact or kinds <= set("fiu") or kinds == {"b"})
        if frame.empty or kinds != {"f"}:
            return False
        one_row = len(frame) == 1 and is_numbered(frame.index)
        return one_row or _is_stack(frame) or list(frame.index) == list(frame.columns)

    def _matrix(self, frame: pd.DataFrame) -> RValue:
        """A matrix, or R's k x k x groups array for a frame indexed by (groups..., algorithm)."""
        if self.exact:
            self._require_one_type(frame)
        cells: Any = frame.to_numpy()
        columns = self._names(frame.columns)
        if _is_stack(frame):
            k = frame.shape[1]
            cells = cells.reshape(-1, k, k).transpose(1, 2, 0)
            slices = strings(slice_name(frame.index.names, row) for row in frame.index[::k])
            labels = [columns, columns, slices]
            axes = [frame.index.names[-1], frame.columns.name, None]
        else:
            labels = [self._names(frame.index), columns]
            axes = [frame.index.name, frame.columns.name]
        named = self.exact and any(axis is not None for axis in axes)
        titles = {"names": strings("" if axis is None else axis for axis in axes)} if named else {}
        return self.encode(cells).with_attributes({"dimnames": RValue("list", labels, titles)})

    def _require_one_type(self, frame: pd.DataFrame) -> None:
        types = {column.type for column in self._columns(frame)}
        has_factor = any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes)
        if has_factor or (len(types) > 1 and types != {"integer", "double"}):
            raise TypeError(
                f"{self.where} has factors or columns of several types, which a matrix of R's "
                "cannot hold. Select the columns of one type, or pass matrix=False."
            )

    def _at(self, where: str) -> "_Encoder":
        return replace(self, where=where)


def _is_stack(frame: pd.DataFrame) -> bool:
    """Whether the frame holds a k x k matrix for each group, by (groups..., algorithm)."""
    index, k = frame.index, frame.shape[1]
    if index.nlevels == 1 or not k or len(frame) % k:
        return False
    return list(index) == [(*row[:-1], name) for row in index[::k] for name in frame.columns]


def _posterior_functions(result: Any) -> dict[str, Any]:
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
    items = [functions.get(name) or encode(number, exact=True) for name, number in numbers.items()]
    return {
        "posterior": RCode(f"function(mu) {density}"),
        "additional": RValue("list", items, {"names": strings(numbers)}),
    }
