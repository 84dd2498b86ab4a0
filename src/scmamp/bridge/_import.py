"""R's values as the Python objects that our functions take, with nothing lost."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.results import HTest, Result, to_plain
from scmamp._designs.families import Family
from scmamp.bayes._results import PairResult
from scmamp.bridge._convert import AXIS_NAMES, decode, encode
from scmamp.bridge._session import evaluate
from scmamp.bridge._values import FromR, RValue
from scmamp.pmcmrplus._result import PMCMR

#: Classes whose bare numbers mean something else.
_CODED = {"Date", "POSIXct", "POSIXlt", "difftime", "integer64"}
_DATA = ("logical", "integer", "double", "character", "list", "NULL")


class RFunction(FromR):
    """A function of R's, such as a posterior density, that takes and gives Python values."""

    def __init__(self, value: RValue) -> None:
        self.value = value

    def __call__(self, *args: Any) -> Any:
        arguments = RValue("list", [encode(arg, matrix=None, exact=True) for arg in args])
        values = {"f": self.value, "arguments": arguments}
        outcome = evaluate("do.call(f, arguments)", values, whole=True)
        if outcome.error is not None:
            raise RuntimeError(f"R failed: {outcome.error}")
        return to_python(outcome.value)

    def __repr__(self) -> str:
        return "<R function>"

    def _r_value(self) -> RValue:
        return self.value


class RResult(Result, FromR):
    """A result of R's, whose fields are reached as those of ours are."""

    def __init__(self, value: RValue, fields: dict[str, Any]) -> None:
        vars(self).update(_value=value, _fields=fields)

    def keys(self) -> list[str]:
        return [name.replace(".", "_") for name in self._fields]

    def __getattr__(self, name: str) -> Any:
        for key, value in vars(self).get("_fields", {}).items():
            if key.replace(".", "_") == name:
                return value
        raise AttributeError(f"R's result has no field {name!r}.")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A result cannot be changed.")

    def __iter__(self) -> Iterator[Any]:
        yield from self._fields.values()

    def __len__(self) -> int:
        return len(self._fields)

    def to_dict(self) -> dict[str, Any]:
        return dict(to_plain(dict(zip(self.keys(), self, strict=True))))

    def _r_fields(self) -> dict[str, Any]:
        return dict(self._fields)

    def _r_value(self) -> RValue:
        return self._value  # type: ignore[no-any-return]


class _RTest(RResult):
    """An ``htest``, which R itself prints."""

    _r_class = HTest._r_class

    def __repr__(self) -> str:
        return "\n".join(evaluate("print(x)", {"x": self._value}).printed)


class _RPosterior(RResult, PairResult):
    """The result of a Bayesian test of two algorithms, whose names R does not keep."""

    names = ("x", "y")


def to_python(value: RValue, *, strict: bool = True, where: str = "The value") -> Any:
    """An R value in Python. What has no faithful form is an error, or without `strict` None."""
    if problem := _problem(value):
        if strict:
            raise TypeError(f"{where} {problem}")
        return None
    if value.type == "closure":
        return RFunction(value) if value.handle is not None else None
    if "data.frame" in value.attribute("class"):
        return _frame(value, strict, where)
    if value.type == "list":
        return _list(value, strict, where)
    if len(value.attribute("dim")) > 1:
        return _array(value)
    return decode(value)


def _problem(value: RValue) -> str | None:
    if coded := _CODED.intersection(value.attribute("class")):
        return f"is of R's class {min(coded)}. Convert it in R, with format() or as.numeric()."
    if value.type not in (*_DATA, "closure"):
        return "is not a vector, list or function of R's, or is complex or raw. Leave it out."
    if len(value.attribute("dim")) > 3 and value.attribute("dimnames"):
        return "has names on more than three dimensions. Convert it with as.data.frame.table()."
    if value.type == "list" and value.attribute("dim"):
        return "is a matrix of lists. Convert it to a plain list or a data frame."
    if None in value.attribute("levels"):
        return "is a factor with NA as a level. Give that level a name."
    return None


def _frame(value: RValue, strict: bool, where: str) -> Any:
    for name, column in zip(value.attribute("names"), value.values, strict=True):
        nested = len(column.attribute("dim")) > 1 or "data.frame" in column.attribute("class")
        problem = "is itself a table. Give each of its columns a column." if nested else None
        if problem := problem or _problem(column):
            if strict:
                raise TypeError(f"{where} has a column {name!r} that {problem}")
            return None
    frame = decode(value)
    frame.index.name, frame.columns.name = value.attribute(AXIS_NAMES) or (None, None)
    return frame


def _array(value: RValue) -> Any:
    array = decode(value)
    if not isinstance(array, pd.DataFrame):
        return array
    if not any(labels.values for labels in value.attribute("dimnames")):
        cells = decode(RValue(value.type, value.values * 2))[: len(value.values)]
        return np.asarray(cells).reshape(value.attribute("dim"), order="F")
    axes = [name or None for name in value.attributes["dimnames"].attribute("names")] or [None] * 3
    if array.index.nlevels > 1:
        array.index = _group_index(array.index, axes[0], axes[2])
    else:
        array.index.name = axes[0]
    array.columns.name = axes[1]
    return array


def _group_index(index: pd.Index, rows: str | None, slices: str | None) -> pd.Index:
    """Slices named like ``h: 2; g: u`` become the levels h and g, as in our grouped results."""
    parts = [[part.partition(": ") for part in str(name).split("; ")] for name, _ in index]
    keys = {tuple(key if mark else None for key, mark, _ in row) for row in parts}
    if len(keys) != 1 or None in (names := keys.pop()):
        return index.set_names([slices, rows])
    labels = [(*(p[2] for p in row), last) for row, (_, last) in zip(parts, index, strict=True)]
    return pd.MultiIndex.from_tuples(labels, names=[*names, rows])


def _list(value: RValue, strict: bool, where: str, *, of_result: bool = False) -> Any:
    names, kind = value.attribute("names"), _result_class(value)
    items = []
    for label, item in zip(names or range(1, len(value.values) + 1), value.values, strict=True):
        place = f"{where}[[{label!r}]]"
        if (kind or of_result) and item.type == "list" and not item.attribute("class"):
            items.append(_list(item, strict, place, of_result=True))
        else:
            items.append(to_python(item, strict=strict, where=place))
    if not names:
        return items
    if len(set(names)) < len(names):
        return pd.Series(items, index=names, dtype=object)
    fields = dict(zip(names, items, strict=True))
    if "PMCMR" in value.attribute("class") and (revived := _pmcmr(fields)) is not None:
        return revived
    if kind is _RTest:  # Our statistics and p-values are plain numbers.
        single = (n for n in ("statistic", "p.value") if np.size(fields.get(n, ())) == 1)
        fields |= {name: np.ravel(fields[name]).tolist()[0] for name in single}
    kind = kind or (RResult if of_result else None)
    return kind(value, fields) if kind else fields


def _result_class(value: RValue) -> type[RResult] | None:
    names = value.attribute("names")
    if "htest" in value.attribute("class"):
        return _RTest
    if "posterior.probabilities" in names and "parameters" in names:
        return _RPosterior
    known = "corrected.pval" in names or "posterior.weights" in names
    return RResult if known or value.attribute("class") else None


def _pmcmr(fields: dict[str, Any]) -> PMCMR | None:
    """R's pairwise comparisons as ours, so that `summary` and the plots take them."""
    given = {name.replace(".", "_"): item for name, item in fields.items()}
    p = given.get("p_value")
    if not isinstance(p, pd.DataFrame) or not set(given) <= set(PMCMR.__dataclass_fields__):
        return None
    levels = pd.Index([p.columns[0], *p.index])
    family = Family.many_to_one(levels) if p.shape[1] < len(p) else Family.all_pairs(levels)
    square = family.square(p.to_numpy()[family.pairs.second - 1, family.pairs.first])
    given["method"] = tuple(np.atleast_1d(given["method"]).tolist())
    return PMCMR._of(**given, p_matrix=square)
