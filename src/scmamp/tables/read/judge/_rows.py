"""Rows that are read as problems, but look like summaries, runs or slips of the pen."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scmamp._alerts import listing, quote
from scmamp._core.grouping import combined, occurrence
from scmamp._core.types import Floats
from scmamp._options import option
from scmamp.tables.read._keys import Key
from scmamp.tables.read._names import (
    are_runs,
    names_problems,
    names_runs,
    names_summary,
    names_summary_row,
)
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import FOOT, RawTable, codes_of, count_combinations
from scmamp.tables.read.judge._design import named_runs
from scmamp.tables.read.judge._doubt import Doubt, read_as


def doubt_rows(part: Part) -> Iterator[Doubt]:
    table, request = part.table, part.request
    labels = table.index.get_level_values(0).to_numpy()
    for doubt in doubt_last_rows(labels, table.to_numpy()):
        if part.layout.is_long and doubt.remedy and not doubt.strong:
            continue  # A long table has no foot, so a name amid its problems means nothing.
        can_be_named = doubt.remedy and part.layout.problem
        yield replace(
            doubt, remedy=request.excluding(doubt.remedy["exclude"]) if can_be_named else {}
        )
    yield from _doubt_labels(part.problems, guessed=request.problem is None)
    if part.layout.is_long:
        yield from _doubt_pairing(part)
        yield from _doubt_last_algorithm(part)
        yield from _doubt_spellings(part.problems)
        yield from _doubt_spellings(part.algorithms)
    elif part.repeated == "mean" and request.repeated is None and len(table) < len(part.cells):
        yield Doubt(
            f"Averaged {len(part.cells)} rows into {len(table)} problems, since their names "
            f"repeat. Confirm this with {option('repeated', 'mean')}, or name the column of the "
            f"runs with {option('fold')}."
        )


def doubt_last_rows(labels: NDArray[Any], values: Floats) -> Iterator[Doubt]:
    """Problems at the end that look like averages, and problems that have no results."""
    foot = list(dict.fromkeys(labels[-FOOT:]))
    suspects = [label for label in foot if names_summary_row(str(label))]
    # Real problems may have such names too, but then they seldom close the table.
    strong = bool(suspects) and suspects == summaries_at_foot(foot) and len(suspects) < len(foot)
    if not suspects and (chance := _chance_of_summary(values)) < 0.01:
        suspects, strong = [labels[-1]], chance < 1e-4
    if len(labels) > FOOT and names_summary(str(labels[0])):
        suspects, strong = [labels[0], *suspects], True
    if suspects:
        yield Doubt(
            read_as("Row", suspects, "an average or total of the others", "problem"),
            {"exclude": suspects},
            strong,
        )
    empty = np.isnan(values).all(axis=1)
    if empty.any():
        yield Doubt(f"No algorithm has a result in row {listing(dict.fromkeys(labels[empty]))}.")


def summaries_at_foot(labels: list[Any]) -> list[Any]:
    """The last labels, as far up as they name summaries."""
    return list(takewhile(lambda label: names_summary_row(str(label)), labels[::-1]))[::-1]


def doubt_runs_as_problems(part: Part) -> Iterator[Doubt]:
    """Runs are not independent problems, and counting them so makes any difference significant."""
    layout, index = part.layout, part.table.index
    if part.request.transpose:
        return
    if not layout.problem:
        runs = [] if layout.fold else [j for j in layout.unused if names_runs(layout.raw.names[j])]
        if runs:
            remedy = {"fold": layout.raw.as_option(runs)}
            yield Doubt(_counted_as_problems(layout.raw, runs[0]), remedy, strong=True)
        return
    runs = [j for j in layout.problem if names_runs(layout.raw.names[j])]
    if not runs and not layout.fold and are_runs(part.problems.labels[:50].tolist()):
        runs = layout.problem
    if runs:
        problem = layout.raw.as_option([j for j in layout.problem if j not in runs])
        yield Doubt(
            _counted_as_problems(layout.raw, runs[0]),
            {"problem": problem, "fold": layout.raw.as_option([*runs, *layout.fold])},
            strong=True,
        )
    elif index.nlevels == 1 and len(index) >= 2 * len(part.problems.labels):
        yield Doubt(
            f"The {len(index)} rows have only {len(part.problems.labels)} distinct labels, but "
            "each row is counted as a problem. If they are runs, that overstates the evidence.",
            {"repeated": "mean"},
            strong=True,
        )


def _counted_as_problems(raw: RawTable, column: int) -> str:
    return (
        f"The labels in {raw.title(column)} look like folds or runs, but each is counted as a "
        "problem, which overstates the evidence."
    )


def _doubt_pairing(part: Part) -> Iterator[Doubt]:
    """Runs that are paired in their order, although a column pairs them otherwise."""
    layout, raw = part.layout, part.layout.raw
    if part.repeated != "keep" or layout.fold or not (runs := named_runs(part)):
        return
    labels = combined([part.problems.codes, *(codes_of(raw.columns[j]) for j in runs)])
    are_distinct = count_combinations(part.cells, labels) == len(labels)
    are_shared = count_combinations(labels) == len(part.table)
    are_in_order = count_combinations(labels, occurrence(part.cells)) == len(part.table)
    if are_distinct and are_shared and not are_in_order:
        yield Doubt(
            f"The runs are paired in their order, but {raw.title(runs[0])} pairs them otherwise.",
            {"fold": raw.as_option(runs), "repeated": None},
            likely=True,
        )


def _doubt_last_algorithm(part: Part) -> Iterator[Doubt]:
    """The footer of a transposed table. An algorithm may be called Mean too, but seldom is last."""
    footer = summaries_at_foot(list(part.table.columns))
    if any(map(names_summary, footer)) and part.request.algorithms is None:
        message = read_as("Row", footer, "an average or total of the others", "algorithm")
        strong = part.request.transpose and len(footer) < part.table.shape[1]
        yield Doubt(message, part.request.excluding(footer), strong)


def _doubt_labels(key: Key, *, guessed: bool) -> Iterator[Doubt]:
    """Rows that are commented out, and results that were taken for labels."""
    labels = key.labels.tolist() if key.labels.dtype.kind == "O" else []
    texts = [label for label in labels if isinstance(label, str)]
    hashed = [text for text in texts if text.startswith("#")]
    if 0 < len(hashed) < len(texts):
        yield Doubt(f"Row {listing(hashed)} looks commented out, but is read. If it is, delete it.")
    name = str(key.labels.name or "")
    if guessed and name and not names_problems(name):
        numbers = [text for text in texts if not text.isdigit() and is_number(text)]
        if numbers:
            yield Doubt(
                f"Column {quote(name)} is read as the problems' names, but holds numbers "
                f"({listing(numbers, 3)}). Confirm this with {option('problem')}, or pass "
                f"{option('na')} for its words."
            )


def _doubt_spellings(key: Key) -> Iterator[Doubt]:
    """Labels that differ only in case, spacing or a final dot."""
    seen: dict[str, object] = {}
    for label in key.labels.tolist() if key.labels.dtype.kind == "O" else ():
        plain = unicodedata.normalize("NFKC", str(label)).casefold().replace(" ", "").rstrip(".")
        if seen.setdefault(plain, label) != label:
            pair = listing([seen[plain], label])
            yield Doubt(f"{pair} are read as two names. Are they the same one?")
            return


def _chance_of_summary(values: Floats) -> float:
    """How likely a problem would be as near to the others' mean, sum or mean rank as the last row.

    It is 1 unless the row is one of these, up to its own rounding.
    """
    if len(values) < 4 or values.shape[1] < 2 or not np.isfinite(values[-1]).all():
        return 1
    above, last = values[:-1], values[-1]
    present = np.isfinite(above)
    with np.errstate(all="ignore"):
        sums = above.sum(axis=0, where=present)
        means = sums / present.sum(axis=0)
        decimals = next((d for d in range(12) if (last.round(d) == last).all()), 12)
        slack = 0.51 * 10.0**-decimals + 1e-12 * np.abs(last)
        k = len(last)
        like_ranks = last.min() >= 1 and abs(last.sum() - k * (k + 1) / 2) <= slack.sum()
        if like_ranks and k > 2 and np.abs(above).max(where=present, initial=0) <= 1:
            return 0
        if not any((np.abs(last - summary) <= slack).all() for summary in (means, sums)):
            return 1
        spread = np.sqrt(((above - means) ** 2).sum(axis=0, where=present) / present.sum(axis=0))
        return float(np.prod(slack / np.maximum(spread, slack)))
