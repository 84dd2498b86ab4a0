"""The value of a parsed condition in every row of a table, with R's rules for NA."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmamp._alerts import listing, warn
from scmamp._core.arguments import suggestion
from scmamp._core.types import Bools, Floats
from scmamp._differences.tables import FILTER_AS_TEXT, FILTER_NAMES
from scmamp._rlang.numbers import as_character
from scmamp._rlang.syntax import Call, Name, Node, parse
from scmamp._rlang.text import locale_key, r_name, r_pattern

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
#: Functions of numbers, by name and number of arguments.
_ARITHMETIC: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 1): np.positive,
    ("-", 1): np.negative,
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("**", 2): np.power,
    ("%%", 2): np.mod,
    ("%/%", 2): np.floor_divide,
    ("abs", 1): np.abs,
    ("sqrt", 1): np.sqrt,
    ("exp", 1): np.exp,
    ("log", 1): np.log,
    ("log2", 1): np.log2,
    ("log10", 1): np.log10,
    ("floor", 1): np.floor,
    ("ceiling", 1): np.ceil,
    ("round", 1): np.rint,
    ("as.numeric", 1): np.positive,
    ("as.integer", 1): lambda x: np.where(np.abs(x) < 2**31, np.trunc(x), np.nan),
}
_ACROSS = {"max": np.maximum, "pmax": np.maximum, "min": np.minimum, "pmin": np.minimum}
_pattern = lru_cache(partial(r_pattern, role="The pattern of grepl()"))
_TEXT_TESTS: dict[str, Callable[[str, str], object]] = {
    "grepl": lambda pattern, text: _pattern(pattern).search(text),
    "startsWith": str.startswith,
    "endsWith": str.endswith,
}
_FUNCTIONS = [
    *(name for name, _ in _ARITHMETIC if name[0].isalpha()),
    *_ACROSS,
    *_TEXT_TESTS,
    *("is.na", "is.finite", "xor", "as.character"),
]
_LONGEST_RANGE = 1_000_000


@dataclass(frozen=True, eq=False)
class _Value:
    """One entry, or one for each row: text with None for NA, or floats with NaN."""

    cells: NDArray[Any]
    logical: bool = False

    @property
    def is_text(self) -> bool:
        return self.cells.dtype.kind == "O"

    @property
    def gaps(self) -> Bools:
        return pd.isna(self.cells)

    def numbers(self) -> Floats:
        if not self.is_text:
            return self.cells
        try:
            return np.where(self.gaps, np.nan, self.cells).astype(float)
        except ValueError as error:
            word = str(error).rpartition(": ")[2]
            raise ValueError(f"The condition uses text, such as {word}, as a number.") from None

    def texts(self) -> NDArray[np.object_]:
        if self.is_text:
            return np.where(self.gaps, "", self.cells)
        words = {1.0: "TRUE", 0.0: "FALSE"} if self.logical else {}
        codes, numbers = pd.factorize(self.cells, use_na_sentinel=False)
        texts = [words.get(x) or as_character(x) for x in numbers.tolist()]
        return np.array(texts, dtype=object)[codes]

    def truth(self) -> Floats:
        if self.is_text:
            raise ValueError("The condition uses text as a truth value. Compare it with ==.")
        return np.abs(np.sign(self.cells))


def rows_where(frame: pd.DataFrame, condition: str) -> Bools:
    """The rows in which `condition` is true. Those where it is NA are left out."""
    try:
        with np.errstate(all="ignore"):
            value = _evaluate(parse(condition), frame)
    except RecursionError:
        raise ValueError("The condition is nested too deeply. Use %in% or a function.") from None
    if not value.logical:
        raise ValueError(f"The condition {condition!r} must be true or false for each row.")
    if {"i", "row", "condition"} & set(frame.columns.tolist()):
        FILTER_NAMES.note()
    return np.broadcast_to(value.cells == 1, len(frame))


def _evaluate(node: Node, frame: pd.DataFrame) -> _Value:
    if isinstance(node, Name):
        return _column(node.text, frame)
    if isinstance(node, str):
        return _Value(np.array([node], dtype=object))
    if not isinstance(node, Call):
        return _Value(np.array([float(node)]), isinstance(node, bool) or node != node)
    if node.function == "%in%":
        return _member(_evaluate(node.arguments[0], frame), _items(node.arguments[1], frame))
    return _apply(node.function, [_evaluate(argument, frame) for argument in node.arguments])


def _column(name: str, frame: pd.DataFrame) -> _Value:
    labels = [str(label) for label in frame.columns.tolist()]
    if name not in labels:
        rewritten = [label for label in labels if r_name(label) == name]
        if name in ("T", "F", "True", "False"):
            return _evaluate(name[0] == "T", frame)
        if len(rewritten) != 1:
            raise ValueError(
                f"The condition names {name!r}, which is not a column. The columns are "
                f"{listing(labels, 30)}. Put text in quotes, and a name with other characters "
                f"than letters, digits, dots and underscores in `backquotes`."
                + suggestion(name, labels)
            )
        FILTER_NAMES.note()
        name = rewritten[0]
    column = frame.iloc[:, labels.index(name)]
    value = _numbers(column) if column.dtype.kind in "fiu" else _objects(column)
    if value.logical or not (value.is_text or all(dtype.kind in "fiub" for dtype in frame.dtypes)):
        FILTER_AS_TEXT.note()
    return value


def _numbers(column: "pd.Series[Any]") -> _Value:
    if column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) < 8:
        # Widened as it is, the 0.1 of a narrow float would not equal the condition's 0.1.
        narrow = column.to_numpy(getattr(column.dtype, "numpy_dtype", None), na_value=np.nan)
        return _Value(narrow.astype(str).astype(float))
    return _Value(column.to_numpy(dtype=float, na_value=np.nan))


def _objects(column: "pd.Series[Any]") -> _Value:
    cells = np.where(column.notna().to_numpy(), column.astype(object).to_numpy(), np.array(None))
    kind = pd.api.types.infer_dtype(cells)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "boolean"):
        return _Value(_Value(cells).numbers(), logical=kind == "boolean")
    midnight = " 00:00:00" if kind == "datetime" else ""  # R writes such a time as a date.
    texts = [None if cell is None else str(cell).removesuffix(midnight) for cell in cells]
    return _Value(np.array(texts, dtype=object))


def _items(node: Node, frame: pd.DataFrame) -> list[_Value]:
    """The values right of ``%in%``."""
    if isinstance(node, Call) and node.function == "c":
        return [item for argument in node.arguments for item in _items(argument, frame)]
    if isinstance(node, Call) and node.function == ":":
        first, last = (_evaluate(end, frame).numbers() for end in node.arguments)
        if first.size != 1 or last.size != 1 or not abs(last[0] - first[0]) < _LONGEST_RANGE:
            raise ValueError(f"A range a:b needs two numbers less than {_LONGEST_RANGE:,} apart.")
        steps = np.arange(int(abs(last[0] - first[0])) + 1) * np.sign(last - first)
        return [_Value((first + steps)[:, None])]  # A column of constants, not one for each row.
    return [_evaluate(node, frame)]


def _member(value: _Value, items: list[_Value]) -> _Value:
    found = np.zeros(1, dtype=bool)
    for item in items:
        if item.cells.ndim == 2:
            cells, members = _comparable(value, _Value(item.cells.ravel()))
            found = found | pd.Index(cells).isin(members)
        else:
            found = found | (_compare("==", value, item).cells == 1) | (value.gaps & item.gaps)
    return _logical(found)


def _apply(function: str, values: list[_Value]) -> _Value:
    if (function, len(values)) in _ARITHMETIC:
        return _Value(_ARITHMETIC[function, len(values)](*(value.numbers() for value in values)))
    match function, values:
        case _, [left, right] if function in _COMPARISONS:
            return _compare(function, left, right)
        case "&" | "&&", [left, right]:
            a, b = left.truth(), right.truth()
            return _logical(np.where((a == 0) | (b == 0), 0, a * b))
        case "|" | "||", [left, right]:
            a, b = left.truth(), right.truth()
            return _logical(np.where((a == 1) | (b == 1), 1, a + b))
        case "xor", [left, right]:
            return _logical(np.abs(left.truth() - right.truth()))
        case "!", [value]:
            return _logical(1 - value.truth())
        case "is.na", [value]:
            return _logical(value.gaps)
        case "is.finite", [value]:
            return _logical(np.isfinite(value.numbers()))
        case "as.character", [value]:
            return _Value(np.where(value.gaps, np.array(None), value.texts()))
        case _, [_, _, *_] if function in _ACROSS:
            return _Value(reduce(_ACROSS[function], (value.numbers() for value in values)))
        case _, [left, right] if function in _TEXT_TESTS:
            return _test_text(function, left, right)
    raise ValueError(_unknown(function, len(values)))


def _logical(cells: NDArray[Any], gaps: Bools | bool = False) -> _Value:
    return _Value(np.where(gaps, np.nan, cells.astype(float)), logical=True)


def _compare(symbol: str, left: _Value, right: _Value) -> _Value:
    if symbol not in ("==", "!=") and left.is_text != right.is_text:
        left.numbers(), right.numbers()  # Words have no order among numbers.
    gaps = left.gaps | right.gaps
    holds = _COMPARISONS[symbol](*_comparable(left, right))
    if symbol not in ("==", "!=") and left.is_text and right.is_text:
        folded = (np.frompyfunc(locale_key, 1, 1)(side.texts()) for side in (left, right))
        if ((_COMPARISONS[symbol](*folded) != holds) & ~gaps).any():
            warn(
                "Text is ordered by code point, so that 'B' < 'a'. In most locales R ignores "
                f"case, and {symbol} keeps other rows."
            )
    return _logical(holds, gaps)


def _comparable(left: _Value, right: _Value) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both as text if both are text, or if one holds words. Otherwise both as numbers."""
    if not (left.is_text and right.is_text):
        try:
            pair = left.numbers(), right.numbers()
        except ValueError:
            pass
        else:
            if left.is_text or right.is_text:
                FILTER_AS_TEXT.note()
            return pair
    return left.texts(), right.texts()


def _test_text(function: str, left: _Value, right: _Value) -> _Value:
    found = np.frompyfunc(_TEXT_TESTS[function], 2, 1)(left.texts(), right.texts())
    gaps = left.gaps | right.gaps
    return _logical(np.asarray(found, dtype=bool) & ~gaps, gaps & (function != "grepl"))


def _unknown(function: str, count: int) -> str:
    if function in ("c", ":"):
        return "In a condition, c(...) and a:b may only follow %in%."
    if function in ("mean", "median", "sum", "sd", "quantile", "min", "max") and count == 1:
        return (
            f"A condition sees one row at a time, so {function}() cannot summarise a column. "
            "Pass a function of the table, such as lambda table: table.A > table.A.mean()."
        )
    return (
        f"The condition calls {function}() with {count} argument(s), which is not supported. "
        f"It knows {', '.join(_FUNCTIONS)}. For anything else, pass a function of the table."
    )
