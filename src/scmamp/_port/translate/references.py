"""Recognising an argument as an earlier result, or as a part of one."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.results import Result
from scmamp._port.trace.capture import Argument, Captured
from scmamp._port.translate.literals import literal
from scmamp.bridge._values import NULL, RValue

#: Fields that repeat a call's input, so that an equal argument need not come from them.
_ECHOES = {"parameters", "model", "alternative", "method", "p.adjust.method"}


@dataclass(frozen=True)
class Reference:
    """Source that refers to earlier results, and the numbers of the calls that gave them."""

    source: str
    calls: tuple[int, ...]
    #: R's names of the fields that lead to it.
    path: tuple[str, ...] = ()
    #: The field of the result that it lies in; empty for a whole result, or for a table.
    field: str = ""


class Results:
    """R's results so far, each with the source for our counterpart."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Reference]] = defaultdict(list)

    def add(self, number: int, call: Captured, variable: str, ours: Any) -> None:
        parts = list(_parts(call.value, ours, variable, ()))
        if call.name == "scmamp::rankMatrix":
            parts.append((_column_means(call.value), f"{variable}.mean()", ()))
        for value, source, path in parts:
            field = path[0] if path and isinstance(ours, Result) else ""
            self._parts[fingerprint(value)].append(Reference(source, (number,), path, field))

    def find(self, argument: Argument) -> Reference | None:
        """Of the earlier values that equal the argument, the latest that its code may mean."""
        value, words = argument.value, set(re.findall(r"[\w.]+", argument.code))
        equal = self._parts.get(fingerprint(value), [])[::-1]
        named = [found for found in equal if found.path and found.path[-1] in words]
        # One number or word can equal a field by chance.
        telling = len(value.values) > 1 or value.type == "list"
        others = [found for found in equal if telling and not _ECHOES.intersection(found.path)]
        return next(iter(named + others), None) or self._p_values(argument)

    def _p_values(self, argument: Argument) -> Reference | None:
        """A vector of the p-values of earlier tests, as it is collected for an adjustment."""
        value = argument.value
        if (
            argument.name not in ("p", "pvalues")
            or value.type != "double"
            or value.attribute("dim")
        ):
            return None
        chosen: list[Reference] = []
        for p in reversed(value.values):
            equal = self._parts.get(fingerprint(RValue("double", [p])), [])
            tests = [found for found in equal if found.path == ("p.value",)]
            if not tests:
                return None
            chosen.insert(0, ([found for found in tests if found not in chosen] or tests)[-1])
        source = f"[{', '.join(found.source for found in chosen)}]"
        if names := value.attribute("names"):
            source = f"pd.Series({source}, index={literal(names)})"
        calls = tuple(found.calls[0] for found in chosen)
        return Reference(source, calls, field="p.value") if chosen else None


def fingerprint(value: RValue) -> str:
    """Equal for values with the same cells, shape and labels."""
    return hashlib.sha256(json.dumps(_essence(value)).encode()).hexdigest()


def _essence(value: RValue) -> list[Any]:
    if value.type == "list":
        cells: list[Any] = [_essence(item) for item in value.values]
    else:
        cells = [None if cell != cell else cell for cell in value.values]
    kept = ("names", "dim", "dimnames", "levels", "row.names")
    labels = {
        name: _essence(value.attributes[name])[1] for name in kept if name in value.attributes
    }
    return [value.type, cells, labels, "ordered" in value.attribute("class")]


def _parts(
    value: RValue, ours: Any, source: str, path: tuple[str, ...]
) -> Iterator[tuple[RValue, str, tuple[str, ...]]]:
    """R's value and its parts, each with the source for the same part of ours."""
    if value.values:
        yield value, source, path
    names = value.attribute("names") if value.type == "list" else []
    for name, item in zip(names, value.values, strict=False):
        if isinstance(ours, Result) and name in ours:
            field = name.replace(".", "_")
            yield from _parts(item, ours[name], f"{source}.{field}", (*path, name))
        elif isinstance(ours, dict | pd.DataFrame) and name in ours:
            yield item, f"{source}[{literal(name)}]", (*path, name)
    if len(value.attribute("dim")) == 3 and isinstance(ours, pd.DataFrame):
        yield from ((item, source + pick, path) for item, pick in _slices(value, ours))


def _slices(array: RValue, ours: pd.DataFrame) -> Iterator[tuple[RValue, str]]:
    """Each group's matrix, ``[, , i]``."""
    k, levels = ours.shape[1], list(ours.index.names[:-1])
    labels = {
        "dim": RValue("integer", [k, k]),
        "dimnames": RValue("list", array.attribute("dimnames")[:2]),
    }
    for i, row in enumerate(ours.index[::k]):
        group = ", ".join(map(literal, row[:-1]))
        pick = f".loc[{group}]" if len(levels) == 1 else f".xs(({group}), level={literal(levels)})"
        yield RValue(array.type, array.values[i * k * k : (i + 1) * k * k], labels), pick


def _column_means(ranks: RValue) -> RValue:
    """``colMeans(rankMatrix(...))``. Sums of ranks are exact, and R divides them in long double."""
    rows, columns = ranks.attribute("dim") or (1, len(ranks.values))
    sums = np.array(ranks.values, dtype=np.longdouble).reshape(columns, rows).sum(axis=1)
    _, labels = ranks.attribute("dimnames") or (NULL, NULL)
    names = {"names": labels} if labels.values else {}
    return RValue("double", (sums / rows).astype(float).tolist(), names)
