"""Warnings about rows and columns that read as results but look like something else."""

import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scmamp._alerts import listing, quote, warn
from scmamp._core.grouping import combined
from scmamp._core.types import Floats
from scmamp._options import option
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._keys import Key
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import Format, RawTable, distinct
from scmamp.tables.read._roles import (
    names_ids,
    names_problems,
    names_property,
    names_spread,
    names_summary,
    names_summary_row,
)


def check_columns(values: dict[str, Floats]) -> None:
    """Warn about algorithms that look like row numbers, ids, settings or averages."""
    leading = True
    for name, column in values.items():
        is_id = names_ids(name) or names_problems(name) or _counts(column)
        leading = leading and (is_id or names_property(name) or _is_setting(column))
        if is_id:
            kind = "a row number or id"
        elif leading:
            kind = "a description of the problems"
        elif names_summary(name) or names_spread(name):
            kind = "a summary"
        else:
            continue
        warn(
            f"Column {quote(name)} looks like {kind}, but is read as an algorithm. Name it in "
            f"{option('problem')} or {option('fold')}, or choose the algorithms with "
            f"{option('algorithms')}."
        )


def check_labels(key: Key, *, guessed: bool) -> None:
    """Warn about rows that are commented out, and about results that were taken for labels."""
    texts = key.labels.tolist() if key.labels.dtype.kind == "O" else []
    hashed = [text for text in texts if text.startswith("#")]
    if 0 < len(hashed) < len(texts):
        warn(f"Row {listing(hashed)} looks commented out, but is read. If it is, delete it.")
    name = str(key.labels.name or "")
    if guessed and name and not names_problems(name):
        numbers = [text for text in texts if not text.isdigit() and is_number(text)]
        if numbers:
            warn(
                f"Column {quote(name)} is read as the problems' names, but holds numbers "
                f"({listing(numbers, 3)}). Confirm this with {option('problem')}, or pass "
                f"{option('na')} for its words."
            )


def check_rows(labels: NDArray[Any], values: Floats) -> None:
    """Warn about problems at the end that look like averages, or that have no results."""
    suspects = [label for label in dict.fromkeys(labels[-5:]) if names_summary_row(str(label))]
    if not suspects and _last_is_summary(values):
        suspects = [labels[-1]]
    if suspects:
        warn(
            f"Row {listing(suspects)} looks like an average or total of the others, but is read "
            "as a problem. If it is one, delete it."
        )
    empty = np.isnan(values).all(axis=1)
    if empty.any():
        warn(f"No algorithm has a result in row {listing(dict.fromkeys(labels[empty]))}.")


def check_spellings(key: Key) -> None:
    """Warn about labels that differ only in case, spacing or a final dot."""
    seen: dict[str, object] = {}
    for label in key.labels if key.labels.dtype.kind == "O" else ():
        plain = unicodedata.normalize("NFKC", label).casefold().replace(" ", "").rstrip(".")
        if seen.setdefault(plain, label) != label:
            warn(f"{listing([seen[plain], label])} are read as two names. Are they the same one?")
            return


def check_averaged(raw: RawTable, unused: list[int], keys: list[Key], form: Format) -> None:
    """Warn if the rows of one mean differ in a word, such as the name of a metric."""
    for j in unused:
        if names_ids(raw.names[j]) or not is_text(raw.columns[j], form):
            continue
        codes, texts = distinct(raw.columns[j])
        cells = combined([key.codes for key in keys])
        one_of = np.zeros(cells.max() + 1, dtype=np.intp)
        one_of[cells] = codes
        if len(texts) <= len(codes) / 2 and (one_of[cells] != codes).any():
            warn(
                f"Rows that differ in {raw.title(j)} ({listing(texts, 3)}) are averaged as runs. "
                f"If they are not runs, add the column to {option('problem')} or "
                f"{option('algorithm')}."
            )


def _counts(column: Floats) -> bool:
    return len(column) > 3 and bool((np.diff(column) == 1).all())


def _is_setting(column: Floats) -> bool:
    """Whether the column stays the same over blocks of rows."""
    changes = np.flatnonzero(np.diff(column) != 0) + 1
    return len(changes) > 0 and bool(np.diff([0, *changes, len(column)]).min() >= 4)


def _last_is_summary(values: Floats) -> bool:
    """Whether the last row is the mean or sum of the others, up to its own rounding."""
    if len(values) < 4 or values.shape[1] < 2 or not np.isfinite(values[-1]).all():
        return False
    above, last = values[:-1], values[-1]
    present = np.isfinite(above)
    with np.errstate(all="ignore"):
        sums = above.sum(axis=0, where=present)
        means = sums / present.sum(axis=0)
        decimals = next((d for d in range(12) if (last.round(d) == last).all()), 12)
        slack = 0.51 * 10.0**-decimals + 1e-12 * np.abs(last)
        if not any((np.abs(last - summary) <= slack).all() for summary in (means, sums)):
            return False
        chance = np.prod(slack / np.maximum(above.std(axis=0, where=present), slack))
    return bool(chance < 0.01)
