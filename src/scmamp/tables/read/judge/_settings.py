"""Settings, and variants of an algorithm, that are averaged as if they were runs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.grouping import combined
from scmamp._core.types import Ints
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import (
    codes_of,
    count_combinations,
    count_distinct,
    distinct,
)
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._metrics import separating


def run_columns(part: Part) -> list[int]:
    """The columns that name the runs, whether these are kept or averaged."""
    layout = part.layout
    if layout.fold or part.counts.max() < 2:
        return layout.fold
    named = _named_runs(part)
    return [j for j in named if len(named) == 1 or codes_of(layout.raw.columns[j]).any()]


def averaged_columns(part: Part) -> list[int]:
    """The other columns that the experiment varied within a mean, as opposed to its outcomes."""
    layout, raw = part.layout, part.layout.raw
    if part.counts.max() < 2 and not layout.is_long:
        return []
    candidates = [j for j in layout.unused if not names.names_runs(raw.names[j])]
    if not candidates:
        return []
    most = np.bincount(part.cells).max()
    runs = [codes_of(raw.columns[j]) for j in layout.fold or _named_runs(part)]
    # A seed that is new in every row would tell all rows apart, and so hide any setting.
    known = combined([part.cells, *(codes for codes in runs if count_distinct(codes) <= most)])
    if count_combinations(known) == len(known):
        return []
    return [j for j in candidates if _is_designed(part, codes_of(raw.columns[j]), known)]


def _named_runs(part: Part) -> list[int]:
    return [j for j in part.layout.unused if names.names_runs(part.layout.raw.names[j])]


def doubt_averaged(part: Part, averaged: list[int]) -> Iterator[Doubt]:
    layout, raw = part.layout, part.layout.raw
    for j in averaged:
        codes, labels = distinct(raw.columns[j])
        name, text = raw.names[j], is_text(raw.columns[j], part.request.form)
        is_variant = layout.is_long and (
            names.names_variants(name)
            or names.names_algorithms(name)
            or not _is_shared(part, codes, part.problems.codes)
        )
        named = names.names_property(name) or names.names_problems(name)
        strong = is_variant or named or _changes_results(part, codes)
        if strong or text:
            role = "algorithm" if is_variant else "problem"
            remedy = {role: raw.as_option([*getattr(layout, role), j])}
            is_few_words = text and len(labels) <= 8 and not (is_variant or named)
            has_metric = names.higher_is_better(part.metric or "") is not None
            # A few words that go with very different sizes are metrics, by names unknown to us.
            if is_few_words and not has_metric and _changes_scale(part, codes):
                remedy = separating(raw, j, part.request)
            yield Doubt(
                f"Rows that differ in {raw.title(j)} ({listing(labels, 3)}) are averaged as if "
                "they were runs.",
                remedy,
                strong,
            )


def doubt_folds(part: Part) -> Iterator[Doubt]:
    """A setting, such as the dimension, that is taken for the folds."""
    layout, raw = part.layout, part.layout.raw
    for j in layout.fold:
        if names.names_ids(raw.names[j]) or part.request.transpose:
            continue
        codes, labels = distinct(raw.columns[j])
        counted = {*labels} in ({str(i + first) for i in range(len(labels))} for first in (0, 1))
        named = names.names_property(raw.names[j]) or names.names_problems(raw.names[j])
        if not named and (counted or names.are_runs(labels)):
            continue
        matters, assumed = named or _changes_results(part, codes), part.request.fold is None
        round_numbers = all(label.isdigit() and int(label) % 5 == 0 for label in labels)
        if matters or (assumed and round_numbers):
            yield Doubt(
                f"The labels in {raw.title(j)} ({listing(labels, 3)}) look like a setting, but are "
                "read as folds, and averaged.",
                {
                    "problem": raw.as_option([*layout.problem, j]),
                    "fold": raw.as_option([i for i in layout.fold if i != j]),
                },
                strong=named or (matters and assumed),
            )


def _is_designed(part: Part, codes: Ints, known: Ints) -> bool:
    """Whether a column splits the rows that `known` leaves together, evenly and everywhere."""
    if count_distinct(codes) > len(codes) / 2:
        return False
    sizes = np.bincount(combined([known, codes]))
    if len(sizes) < 1.5 * count_combinations(known) or np.bincount(sizes).max() < 0.7 * len(sizes):
        return False
    problems = part.problems.codes
    if not part.layout.is_long:
        return bool(count_distinct(codes) <= np.bincount(problems).max() or sizes.min() > 1)
    return _is_shared(part, codes, problems) or _is_shared(part, codes, part.algorithms.codes)


def _is_shared(part: Part, codes: Ints, owners: Ints) -> bool:
    """Whether the labels of each problem come again for nearly all of its algorithms.

    `owners` has the rows' problems, or their algorithms to ask the same the other way round.
    """
    cells_of_each = count_combinations(part.cells) / count_distinct(owners)
    if_all_shared = cells_of_each * count_combinations(owners, codes)
    return count_combinations(part.cells, codes) >= 0.8 * if_all_shared


def _row_results(part: Part) -> "pd.Series[float]":
    return pd.DataFrame(part.values).replace([np.inf, -np.inf], np.nan).mean(axis=1)


def _changes_results(part: Part, codes: Ints) -> bool:
    """Whether some labels give the higher results in most means, as no run's number does."""
    ranks = _row_results(part).groupby(part.cells).rank()
    ranks -= ranks.groupby(part.cells).transform("mean")
    explained, total = (ranks.groupby(codes).transform("mean") ** 2).sum(), (ranks**2).sum()
    # Ten times the share that chance would explain. One problem's folds may differ in difficulty.
    by_chance = (count_distinct(codes) - 1) / max(len(codes) - count_combinations(part.cells), 1)
    return len(part.problems.labels) > 3 and explained > max(0.4, min(10 * by_chance, 0.9)) * total


def _changes_scale(part: Part, codes: Ints) -> bool:
    sizes = _row_results(part).abs().groupby(codes).median()
    return bool(sizes.max() > 10 * sizes.min())
