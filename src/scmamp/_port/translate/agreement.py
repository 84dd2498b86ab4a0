"""Whether a value of the script's is R's, and R's numbers in the form of one of our results."""

import copy
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.results import Result
from scmamp.bridge._values import RValue
from scmamp.rbase._values import Vector, from_r, has_names, is_text, labels_of, numbers_of, vector

#: Functions such as log may differ in their last bits between the two languages.
_RELATIVE, _OF_LARGEST = 1e-12, 1e-14


def disagreement(ours: Any, theirs: RValue) -> str | None:
    """How our value differs from R's, if it does."""
    if {"opaque", "unmade"} & set(theirs.attribute("class")):
        return None
    if theirs.type == "NULL":
        has_data = isinstance(ours, pd.Series | pd.DataFrame | list | dict) and len(ours) > 0
        return "it gives a value, and R gives NULL" if has_data else None
    return _differs(ours, from_r(theirs))


def _differs(ours: Any, theirs: Any) -> str | None:
    # A result is judged where its call is made. None stands for what is not data.
    if theirs is None or isinstance(ours, Result) or isinstance(theirs, np.ndarray):
        return None
    if isinstance(theirs, pd.DataFrame):
        return _tables_differ(ours, theirs)
    if isinstance(theirs, Mapping | list):
        return _lists_differ(ours, theirs)
    if isinstance(ours, Mapping | pd.DataFrame) or callable(ours):
        return "it is not a vector, as R's value is"
    mine, its = vector(list(ours) if isinstance(ours, range | tuple) else ours), vector(theirs)
    if len(mine) != len(its):
        return f"it has {len(mine)} values, and R's has {len(its)}"
    both_named = has_names(mine.index) and has_names(its.index)
    return (both_named and _labels_differ(mine.index, its.index)) or _cells_differ(mine, its)


def _lists_differ(ours: Any, theirs: Any) -> str | None:
    if not isinstance(ours, Mapping | list) or len(ours) != len(theirs):
        return "it is not a list of the length of R's"
    if isinstance(theirs, Mapping) and list(ours) != list(theirs):
        return "its items have other names than R's"
    if isinstance(theirs, Mapping):  # R quotes the study's variables there.
        theirs = {name: None if name == "data.name" else item for name, item in theirs.items()}
    mine, its = (list(one.values()) if isinstance(one, Mapping) else one for one in (ours, theirs))
    return next(filter(None, map(_differs, mine, its)), None)


def _tables_differ(ours: Any, theirs: pd.DataFrame) -> str | None:
    if not isinstance(ours, pd.DataFrame):
        return "it is not a table, as R's value is"
    if ours.shape != theirs.shape:
        return f"it has the shape {ours.shape}, and R's has {theirs.shape}"
    for mine, its in zip(ours.axes, theirs.axes, strict=True):
        # A table that R has numbered by its own history is just numbered here.
        is_numbered = not has_names(mine) and all(n.isdigit() or not n for n in labels_of(its))
        if has_names(its) and not is_numbered and (problem := _labels_differ(mine, its)):
            return problem
    pairs = ((ours.iloc[:, j], theirs.iloc[:, j]) for j in range(ours.shape[1]))
    return next(filter(None, (_cells_differ(*pair) for pair in pairs)), None)


def _labels_differ(ours: pd.Index, theirs: pd.Index) -> str | None:
    for mine, its in zip(labels_of(ours), labels_of(theirs), strict=True):
        # R adds the name that a single value has, such as that of a test's statistic.
        # It names the columns of a first row after its values, with an L after a whole number.
        if (
            not re.sub(r"(?<=^X\d)L|(?<=^X\d\d)L", "", f"{its}.").startswith(f"{mine}.")
            and its != mine
            and not _are_same_path(mine, its)
        ):
            return f"it has the name {mine!r} where R has {its!r}"
    return None


def _cells_differ(ours: Vector, theirs: Vector) -> str | None:
    if theirs.dtype == "category" and len(theirs) > 1:
        levels = list(ours.cat.categories) if ours.dtype == "category" else None
        if levels is None or [*map(str, levels)] != list(theirs.cat.categories):
            return "it is not a factor with R's levels"
    gaps = theirs.isna().to_numpy()
    wrong = ours.isna().to_numpy() != gaps
    if not wrong.any() and (is_text(ours) or is_text(theirs)):
        pairs = zip(ours, theirs, strict=True)
        wrong = ~gaps & [a != b and not _are_same_path(a, b) for a, b in pairs]
    elif not wrong.any():
        mine, its = numbers_of(ours).to_numpy(), numbers_of(theirs).to_numpy()
        floor = _OF_LARGEST * np.abs(its[np.isfinite(its)]).max(initial=0)
        wrong = ~np.isclose(mine, its, rtol=_RELATIVE, atol=floor, equal_nan=True)
    if not wrong.any():
        return None
    first = int(np.argmax(wrong))
    return f"it gives {ours.tolist()[first]!r} where R gives {theirs.tolist()[first]!r}"


def _are_same_path(ours: Any, theirs: Any) -> bool:
    """The script writes a full stop for a folder of the computer, and goes by what follows."""
    if not isinstance(ours, str) or not isinstance(theirs, str) or not ours.startswith("."):
        return False
    ending = re.sub(r"^[./]+", "", ours)
    return bool(re.match(r"[/~]|[A-Za-z]:", theirs)) and theirs.endswith(ending)


def with_r_numbers(ours: Any, theirs: RValue | None) -> Any:
    """A copy of our result, with R's numbers in each part that has the shape of R's.

    The lines after a call can then be checked exactly, also where the call itself is sampled or
    differs for a known reason.
    """
    if isinstance(ours, Result) and theirs is not None and theirs.type == "list":
        result = copy.copy(ours)
        fields = dict(zip(theirs.attribute("names"), theirs.values, strict=False))
        fields = {name.replace(".", "_"): value for name, value in fields.items()} | fields
        for name in (name for name in vars(ours) if name in ours):
            own = getattr(ours, name)
            if isinstance(own, dict) and name not in fields:  # R has its items as fields.
                own = {key: with_r_numbers(item, fields.get(key)) for key, item in own.items()}
            vars(result)[name] = with_r_numbers(own, fields.get(name))
        return result
    if not isinstance(ours, float | pd.Series | pd.DataFrame):
        return ours
    its = None if theirs is None else from_r(theirs)
    if isinstance(ours, float):
        return its if isinstance(its, float) else ours
    made = ours.copy()
    if isinstance(its, np.ndarray) and its.ndim == 3:
        its = pd.DataFrame(its.transpose(2, 0, 1).reshape(-1, its.shape[1]))
    if isinstance(made, pd.Series):
        is_alike = isinstance(its, pd.Series) and len(its) == len(made)
        if its is not None and is_alike and its.dtype.kind == made.dtype.kind == "f":
            return pd.Series(its.to_numpy(), made.index, name=made.name)
        return made
    if isinstance(its, pd.DataFrame) and its.shape == made.shape and _are_in_one_order(made, its):
        for j in range(made.shape[1]):
            if made.dtypes.iloc[j].kind == its.dtypes.iloc[j].kind == "f":
                made.isetitem(j, its.iloc[:, j].to_numpy())
    return made


def _are_in_one_order(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    """A folder's table can have its rows and columns in another order than R's."""
    texts = [j for j in range(ours.shape[1]) if is_text(ours.iloc[:, j])]
    has_other_rows = any(
        [*map(str, ours.iloc[:, j])] != [*map(str, theirs.iloc[:, j])] for j in texts
    )
    is_permuted = set(ours.columns) == set(theirs.columns) and list(ours.columns) != list(
        theirs.columns
    )
    return not has_other_rows and not is_permuted
