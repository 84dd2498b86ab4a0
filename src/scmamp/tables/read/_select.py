"""The rows of a raw table that ``where=``, ``exclude=`` and ``algorithms=`` keep."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._options import option
from scmamp.tables._filter import filterData
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._keys import read_key
from scmamp.tables.read._numbers import has_unit, read_numbers
from scmamp.tables.read._raw import Format, RawTable, Unreadable, distinct
from scmamp.tables.read._request import Condition


def rows_meeting(raw: RawTable, condition: Condition, form: Format) -> RawTable:
    """The rows that meet a condition of `filterData`."""
    frame = pd.DataFrame({name: _typed(raw, j, form) for j, name in enumerate(raw.names)})
    rows = filterData(frame, condition).index.to_numpy()
    shown = option("where", condition) if isinstance(condition, str) else option("where")
    if not len(rows):
        raise Unreadable(f"No row meets {shown}.")
    dropped = len(frame) - len(rows)
    kept = raw.take(rows, f"{dropped} row(s) that do not meet {shown}" if dropped else None)
    return replace(kept, condition=condition)


def _typed(raw: RawTable, column: int, form: Format) -> Any:
    """A column as numbers, unless it has labels such as ``0.5h``, which a condition may quote."""
    if not (is_text(raw.columns[column], form) or any(map(has_unit, raw.sample(column, 20)))):
        with suppress(Unreadable):
            return read_numbers(raw, [column], form, "")[0]
    codes, texts = distinct(raw.columns[column])
    return np.array([text or None for text in texts], dtype=object)[codes]


def rows_without(raw: RawTable, names: list[str], labels: list[list[int]]) -> RawTable:
    """The rows that `names` do not label. `labels` has the columns of each kind of label."""
    alone = {j: distinct(raw.columns[j]) for columns in labels for j in columns}
    joined = cache(lambda: [read_key(raw, columns) for columns in labels if len(columns) > 1])
    handles = {raw.handle(j) for j in range(len(raw.names))}
    keep = np.ones(len(raw.places), dtype=bool)
    found = []
    for name in names:
        holders = [j for j, (_, texts) in alone.items() if name in texts]
        if len(holders) > 1:
            raise Unreadable(
                f"{option('exclude', name)} is ambiguous: {raw.title(holders[0])} and "
                f"{raw.title(holders[1])} both hold it. Use {option('where')}."
            )
        candidates = [alone[j] for j in holders]
        if not holders and " / " in name:
            candidates = [
                (key.codes, key.labels.tolist()) for key in joined() if name in key.labels
            ]
        for codes, texts in candidates:
            keep &= codes != texts.index(name)
        if candidates:
            found.append(name)
        elif name not in handles:
            known = [*raw.names, *(text for _, texts in alone.values() for text in texts[:1000])]
            raise Unreadable(
                f"{option('exclude')} names {quote(name)}, which is neither a column nor the "
                "label of a row." + suggestion(name, known)
            )
    if not keep.any():
        raise Unreadable(f"{option('exclude')} leaves no row.")
    return raw.take(np.flatnonzero(keep), f"the rows of {listing(found)}") if found else raw


def rows_of_algorithms(raw: RawTable, columns: list[int], wanted: list[str]) -> RawTable:
    """The rows of a long table that belong to the `wanted` algorithms."""
    key = read_key(raw, columns)
    names = [str(label) for label in key.labels]
    if not wanted or len(set(wanted)) < len(wanted):
        raise ValueError(
            f"{option('algorithms')} must name one or more distinct algorithms, not {wanted}."
        )
    for name in wanted:
        if name not in names:
            raise Unreadable(
                f"{option('algorithms')} names {name!r}, but the algorithms are "
                f"{listing(names, 30)}." + suggestion(name, names)
            )
    others = [name for name in names if name not in wanted]
    rows = np.flatnonzero(np.isin(key.codes, [names.index(name) for name in wanted]))
    return raw.take(rows, f"the rows of {listing(others)}" if others else None)
