"""A raw table as a data frame with R's column types, and a long one spread by algorithm."""

import re
import string
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmamp._alerts import listing, quote
from scmamp._core.grouping import first_rows, group_codes, occurrence
from scmamp._core.types import Floats
from scmamp._differences.tables import FORMAT_FOUND, READER_FAILS
from scmamp.tables.read._numbers import is_number, plain_numbers, read_numbers
from scmamp.tables.read._raw import Format, RawTable, Unreadable, distinct, holds_floats, texts_of

_LOGICAL = {"TRUE": True, "True": True, "true": True, "T": True} | {
    "FALSE": False, "False": False, "false": False, "F": False,
}  # fmt: skip
_WHOLE = re.compile(r"[-+\d\n]+")
#: What R reads in a number, besides its decimal mark.
_IN_R = f"-+\n{string.digits}{string.ascii_letters}".encode()


def to_columns(raw: RawTable, results: list[int], form: Format) -> dict[str, NDArray[Any]]:
    """The descriptors, as text, truth values or numbers, and then the `results` columns."""
    given = form
    found = plain_numbers(raw, results, form)
    if found is None:
        advice = "If the column holds no results, it must not be named as one that does."
        found = read_numbers(raw, results, form, advice)
        written = "".join(text for j in results for text in distinct(raw.columns[j])[1])
        if form.decimal is None and "," in written and "." not in written:
            form = replace(form, decimal=",")
    numbers = dict(zip(results, found, strict=True))
    columns = {
        name: _descriptor(raw, j, form) for j, name in enumerate(raw.names) if j not in numbers
    }
    return columns | {raw.names[j]: _typed(raw, j, numbers[j], given) for j in results}


def spread(frame: pd.DataFrame, algorithm: str, value: str) -> pd.DataFrame:
    """One column for each algorithm. Repeated runs are paired in order of appearance."""
    descriptors = frame.drop(columns=[algorithm, value])
    if descriptors.shape[1] < 2 or descriptors.isna().any(axis=None):
        READER_FAILS.note()
    groups = group_codes([column for _, column in descriptors.items()], len(frame))
    methods, found = pd.factorize(frame[algorithm])
    names, k = [str(name) for name in found], len(found)
    if clash := [name for name in names if name in descriptors]:
        raise Unreadable(f"{listing(clash)} names both an algorithm and a column. Rename one.")
    runs = np.bincount(groups) // k
    position = occurrence(groups * k + methods)
    uneven = position >= runs[groups]
    if uneven.any():
        row = int(np.argmax(uneven))
        counts = np.bincount(methods[groups == groups[row]], minlength=k)
        where = ", ".join(f"{name}={quote(cells.iloc[row])}" for name, cells in descriptors.items())
        raise Unreadable(
            f"Runs are paired in order, so every algorithm needs as many as the others. But "
            f"{quote(names[counts.argmax()])} has {counts.max()} and "
            f"{quote(names[counts.argmin()])} has {counts.min()} for {where[:300] or 'the table'}. "
            "Every other column counts as a descriptor; readTable() leaves such columns out, and "
            "allows gaps."
        )
    values = np.empty((runs.sum(), k), dtype=frame[value].to_numpy().dtype)
    values[(np.cumsum(runs) - runs)[groups] + position, methods] = frame[value]
    labels = descriptors.iloc[np.repeat(first_rows(groups), runs)].reset_index(drop=True)
    return pd.concat([labels, pd.DataFrame(values, columns=names)], axis=1)


def _descriptor(raw: RawTable, column: int, form: Format) -> Any:
    codes, texts = distinct(raw.columns[column])
    present = [text for text in texts if text not in ("", "NA")]
    if all(is_number(text) and "%" not in text for text in present):
        try:
            return _typed(raw, column, read_numbers(raw, [column], form, "")[0], form)
        except Unreadable:  # Labels such as 1.2.3 are text.
            pass
    if all(text in _LOGICAL for text in texts):
        return np.array([_LOGICAL[text] for text in texts])[codes]
    gaps = {"NA", *form.extra_missing}
    return np.array([None if text in gaps else text for text in texts], dtype=object)[codes]


def _typed(raw: RawTable, column: int, numbers: Floats, form: Format) -> Any:
    """Integers where every number is written as one."""
    cells = raw.columns[column]
    if holds_floats(cells):
        return numbers
    written = "\n".join(texts_of(cells))
    if _WHOLE.fullmatch(written) and np.abs(numbers).max() < 2**53:
        return numbers.astype(np.int64)
    gaps = np.isnan(numbers)
    odd_gaps = False
    if gaps.any():
        odd_gaps = not {*cells[gaps]} <= {"", "NA", "NaN", *form.extra_missing}
        written = "".join(texts_of(cells[~gaps]))
    if odd_gaps or written.encode().translate(None, _IN_R + (form.decimal or ".").encode()):
        FORMAT_FOUND.note()
    return numbers
