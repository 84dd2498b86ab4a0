"""A field-by-field comparison: labels, shape and missing values first, then the numbers."""

import dataclasses
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd

from scmamp._differences import Difference
from scmamp.bridge._convert import decode, encode, unlabelled
from scmamp.bridge._values import RValue

_CLOSED_FORM = 1e-9


class Verdict(Enum):
    """How one field compares, from best to worst."""

    AGREES = "agrees"
    MONTE_CARLO = "agrees within Monte Carlo error"
    KNOWN_DIFFERENCE = "known difference"
    NOT_CHECKED = "not checked"
    MISMATCH = "mismatch"


@dataclass(frozen=True)
class Tolerance:
    """Values agree if they are at most ``absolute + relative * abs(R's)`` apart."""

    relative: float = _CLOSED_FORM
    #: A number, or an array of the field's shape.
    absolute: Any = 0.0
    reason: str = ""
    sampled: bool = False
    #: The field cannot be compared at all, for the given reason.
    unchecked: bool = False

    def __post_init__(self) -> None:
        looser = self.relative > _CLOSED_FORM or np.any(self.absolute) or self.unchecked
        if looser and not self.reason:
            raise ValueError("A tolerance looser than that of closed forms needs its reason.")


#: Tolerances by pattern of field path (``"additional/per.dataset"``). The first match counts.
Tolerances = Mapping[str, Tolerance]


@dataclass(frozen=True)
class FieldCheck:
    """The comparison of one field.

    Attributes
    ----------
    field : str
        Its path by R's names, such as ``"additional/per.dataset"``; empty for a bare value.
    verdict : Verdict
    detail : str
        What differs, why the field was not checked, or why its tolerance is loose.
    differences : tuple
        The known differences from R that explain the verdict.
    ours, theirs
        The two values that were compared.
    checked_against : str
        The independent check of our value, where R's own function does not give that value.
    """

    field: str
    verdict: Verdict
    detail: str = ""
    differences: tuple[Difference, ...] = ()
    ours: Any = dataclasses.field(default=None, compare=False, repr=False)
    theirs: Any = dataclasses.field(default=None, compare=False, repr=False)
    checked_against: str = ""


def compare(
    ours: object, theirs: RValue, tolerances: Tolerances, departed: Collection[Difference] = ()
) -> list[FieldCheck]:
    """Compare our result with R's. Only a difference in `departed` can explain a mismatch."""
    checks = list(_walk("", decode(encode(ours, matrix=True)), decode(theirs), tolerances))
    statistic = next((check for check in checks if check.field == "statistic"), None)
    return [_explained(check, departed, tolerances, statistic) for check in checks]


def compare_given(ours: object, given: RValue, tolerances: Tolerances) -> list[FieldCheck]:
    """Compare only the fields that are `given`, each within the allowance that it may carry."""
    mine, checks = leaves_of(ours), []
    for path, value in _r_leaves("", given):
        if path not in mine:
            checks.append(FieldCheck(path, Verdict.MISMATCH, "our result lacks this field"))
            continue
        own = tolerances
        if allowance := value.attribute("allowance"):
            error, reason, sampled = map(decode, allowance)
            cells = (
                np.reshape(error, value.attribute("dim") or -1, order="F")
                if np.ndim(error)
                else error
            )
            own = {"*": Tolerance(absolute=cells, reason=reason, sampled=sampled)}
        checks += _walk(path, mine[path], decode(value), own)
    return checks


def leaves_of(ours: object) -> dict[str, Any]:
    """The values in a result that are compared one by one, by their paths."""
    return {path: decode(value) for path, value in _r_leaves("", encode(ours, matrix=True))}


def touching(path: str, differences: Collection[Difference]) -> list[Difference]:
    """Those of the differences that can change a field."""
    return [d for d in differences if any(fnmatchcase(path, pattern) for pattern in d.fields)]


def _r_leaves(path: str, value: RValue) -> Iterator[tuple[str, RValue]]:
    if value.type != "list" or not value.values or "data.frame" in value.attribute("class"):
        yield path, value
        return
    names = value.attribute("names")
    labels = names if len(set(names)) == len(value.values) else range(1, len(value.values) + 1)
    for label, item in zip(labels, value.values, strict=True):
        yield from _r_leaves(f"{path}/{label}".lstrip("/"), item)


def _explained(
    check: FieldCheck,
    departed: Collection[Difference],
    tolerances: Tolerances,
    statistic: FieldCheck | None,
) -> FieldCheck:
    """Turn a mismatch into a known difference if the call met one that covers all of it."""
    causes = touching(check.field, departed)
    if check.verdict is not Verdict.MISMATCH or not causes:
        return check
    if all(cause.gaps_only for cause in causes):
        if check.ours is None or check.theirs is None:
            return check
        tolerance = _tolerance_of(check.field, tolerances)
        if problem := _first_problem(check.ours, check.theirs, tolerance, _gaps(check, statistic)):
            return replace(check, detail=problem)
    causes.sort(key=lambda difference: difference.key)
    return replace(check, verdict=Verdict.KNOWN_DIFFERENCE, differences=tuple(causes))


def _gaps(check: FieldCheck, statistic: FieldCheck | None) -> Any:
    """Which cells R lacks or we have as infinite, in the field itself or in the statistic."""
    gaps = np.zeros(np.size(check.ours), dtype=bool)
    for one in filter(None, (check, statistic)):
        mine, its = (np.asarray(value, dtype=object).ravel() for value in (one.ours, one.theirs))
        if mine.size == its.size and mine.size in (1, gaps.size):
            gaps |= pd.isna(its) & ~pd.isna(mine)
            gaps |= pd.Series(mine).isin([np.inf, -np.inf]).to_numpy()
    return gaps


def _tolerance_of(path: str, tolerances: Tolerances) -> Tolerance:
    return next((t for p, t in tolerances.items() if fnmatchcase(path, p)), Tolerance())


def _walk(path: str, ours: Any, theirs: Any, tolerances: Tolerances) -> Iterator[FieldCheck]:
    tolerance = _tolerance_of(path, tolerances)
    if tolerance.unchecked:
        our_data, r_data = (
            None if isinstance(v, dict | list | RValue) else v for v in (ours, theirs)
        )
        yield FieldCheck(path, Verdict.NOT_CHECKED, tolerance.reason, (), our_data, r_data)
    elif any(isinstance(value, dict | list) and value for value in (ours, theirs)):
        mine, its = _parts(ours), _parts(theirs)
        if list(mine) != list(its):
            yield FieldCheck(path, Verdict.MISMATCH, f"fields {list(mine)}, in R {list(its)}")
        for name in (name for name in its if name in mine):
            yield from _walk(f"{path}/{name}".lstrip("/"), mine[name], its[name], tolerances)
    elif problem := _first_problem(ours, theirs, tolerance):
        yield FieldCheck(path, Verdict.MISMATCH, problem, (), ours, theirs)
    else:
        verdict = Verdict.MONTE_CARLO if tolerance.sampled else Verdict.AGREES
        yield FieldCheck(path, verdict, tolerance.reason, (), ours, theirs)


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(position): item for position, item in enumerate(value, 1)}
    return value if isinstance(value, dict) else {}


def _first_problem(ours: Any, theirs: Any, tolerance: Tolerance, excused: Any = None) -> str | None:
    if isinstance(ours, RValue) or isinstance(theirs, RValue):
        return "not data, so it cannot be compared"
    mine, its = np.asarray(ours, dtype=object), np.asarray(theirs, dtype=object)
    if mine.shape != its.shape:
        # R drops the axis of a single row at will, and wraps single numbers in vectors.
        if mine.squeeze().shape != its.squeeze().shape:
            return f"shape {mine.shape}, in R {its.shape}"
        its = its.reshape(mine.shape)
    if problem := _label_problem(ours, theirs):
        return problem
    mine, its = np.atleast_1d(mine), np.atleast_1d(its)
    missing = pd.isna(mine) | pd.isna(its)
    close = _close(np.where(missing, 0, mine), np.where(missing, 0, its), tolerance)
    wrong = np.where(missing, pd.isna(mine) != pd.isna(its), ~close)
    if excused is not None:
        wrong &= ~excused.reshape(wrong.shape)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0])
    where = f" at {[int(i) + 1 for i in first]} ({wrong.sum()} of {wrong.size} differ)"
    return f"{mine[first]!r}, in R {its[first]!r}{where if wrong.size > 1 else ''}"


def _label_problem(ours: Any, theirs: Any) -> str | None:
    """Labels must match wherever R has any. Our single numbers carry none."""
    if np.ndim(ours) == 0:
        return None
    our_axes = getattr(ours, "axes", [pd.RangeIndex(size) for size in np.shape(ours)])
    for mine, its in zip(our_axes[::-1], getattr(theirs, "axes", [])[::-1], strict=False):
        labels = [*map(_spelled, its)]
        numbered = unlabelled(mine) and all(label.isdigit() for label in labels)
        if unlabelled(its) or numbered:
            continue
        if [*map(_spelled, mine)] != labels:
            return f"labels {list(mine)}, in R {list(its)}"
    return None


def _spelled(label: object) -> str:
    """A label, with truth values as R spells them."""
    return re.sub(r"\b(True|False)\b", lambda word: word[0].upper(), str(label))


def _close(mine: Any, its: Any, tolerance: Tolerance) -> Any:
    is_text = np.vectorize(lambda cell: isinstance(cell, str), otypes=[bool])
    text = is_text(mine) | is_text(its)
    a, b = (np.where(text, 0, cells).astype(float) for cells in (mine, its))
    absolute = np.asarray(tolerance.absolute, dtype=float)
    absolute = np.nan_to_num(absolute.reshape(a.shape) if absolute.size == a.size else absolute)
    near = np.isclose(a, b, rtol=tolerance.relative, atol=absolute)
    return np.where(text, mine == its, near).astype(bool)
