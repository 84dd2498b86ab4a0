"""Settings, and variants of an algorithm, that are averaged as if they were runs."""

from collections.abc import Iterator

from scmamp._alerts import listing
from scmamp._core.grouping import combined
from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._layout import Layout
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import (
    RawTable,
    Remedy,
    codes_of,
    count_combinations,
    count_distinct,
    distinct,
)
from scmamp.tables.read.judge import _design as design
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._metrics import separating


def doubt_means(part: Part, averaged: list[int]) -> Iterator[Doubt]:
    """Every doubt that the rows of a mean are runs. `averaged` is from `averaged_columns`."""
    if stages := list(_doubt_stages(part)):
        yield from stages
        return
    yield from _doubt_folds(part)
    yield from _doubt_averaged(part, averaged) if averaged else _doubt_uneven(part)


def _doubt_averaged(part: Part, averaged: list[int]) -> Iterator[Doubt]:
    layout, raw = part.layout, part.layout.raw
    for j in averaged:
        codes, labels = distinct(raw.columns[j])
        name, text = raw.names[j], is_text(raw.columns[j], part.request.form)
        is_variant = layout.is_long and (
            names.names_variants(name)
            or names.names_algorithms(name)
            or not (
                names.names_problems(name) or design.is_shared(part, codes, part.problems.codes)
            )
        )
        named = names.names_property(name) or names.names_problems(name)
        strong = is_variant or named or design.changes_results(part, codes)
        # No run has a number with decimals, and a table that numbers its runs has said so.
        if strong or text or any("." in label for label in labels) or design.named_runs(part):
            remedy = _adding(layout, "algorithm" if is_variant else "problem", j)
            is_few_words = text and len(labels) <= 8 and not (is_variant or named)
            has_metric = metric_names.higher_is_better(part.metric or "") is not None
            # A few words that go with very different sizes are metrics, by names unknown to us.
            if is_few_words and not has_metric and design.changes_scale(part, codes):
                remedy = separating(raw, j, part.request)
            yield Doubt(_averaged_as_runs(raw, j), remedy, strong, likely=True)


def _doubt_uneven(part: Part) -> Iterator[Doubt]:
    """A column of text that tells apart the rows of a mean, though not in an even design.

    Two suites may each have a problem F1, each algorithm may have its own settings, and one
    setting may have ten runs and another one. It may also be a remark, so this only warns.
    """
    layout, raw, rows = part.layout, part.layout.raw, len(part.cells)
    unused = [j for j in layout.unused if not names.names_runs(raw.names[j])]
    text = [j for j in unused if is_text(raw.columns[j], part.request.form)]
    if not text or part.counts.max() < 2 or layout.fold:
        return
    known = combined([part.cells, *(codes_of(raw.columns[j]) for j in design.named_runs(part))])
    means, named_rows = count_combinations(part.cells), count_combinations(known)
    for j in text:
        codes, is_variant = codes_of(raw.columns[j]), names.names_variants(raw.names[j])
        labels = count_distinct(codes)
        in_all_means = 1 < labels <= 4 and count_combinations(part.cells, codes) == means * labels
        explains_repeats = named_rows < rows == count_combinations(known, codes)
        repeats_are_few = rows < 1.5 * named_rows and labels <= rows / 2
        recurs = layout.is_long and design.recurs_on_each_problem(part, codes)
        if in_all_means or recurs or (explains_repeats and (is_variant or repeats_are_few)):
            is_variant |= recurs and not design.is_shared(part, codes, part.problems.codes)
            role = "algorithm" if is_variant and layout.is_long else "problem"
            yield Doubt(_averaged_as_runs(raw, j), _adding(layout, role, j), likely=True)
            return


def _averaged_as_runs(raw: RawTable, column: int) -> str:
    labels = listing(distinct(raw.columns[column])[1], 3)
    return f"Rows that differ in {raw.title(column)} ({labels}) are averaged as if they were runs."


def _adding(layout: Layout, role: str, column: int) -> Remedy:
    return {role: layout.raw.as_option([*getattr(layout, role), column])}


def _doubt_stages(part: Part) -> Iterator[Doubt]:
    """Rows of one mean of which only one is the result: that on the test data, or at the end."""
    layout, raw = part.layout, part.layout.raw
    if count_combinations(part.cells) == len(part.cells):
        return
    for j in [*layout.unused, *layout.fold]:
        if not (names.names_steps(raw.names[j]) or is_text(raw.columns[j], part.request.form)):
            continue
        codes = codes_of(raw.columns[j])
        if count_distinct(codes) > len(codes) / 2 or not design.splits_means(part, codes):
            continue
        labels = distinct(raw.columns[j])[1]
        if names.are_parts_of_data(raw.names[j], labels):
            kind = "parts of the data"
            kept: object = next((text for text in labels if "test" in text.lower()), labels[0])
        elif names.names_steps(raw.names[j]) and (last := design.last_step(part, codes, labels)):
            kind, kept = "the steps of a run, along which the results move steadily", last
        else:
            continue
        remedy = raw.keeping(j, "{name} == {label}", kept)
        if remedy and j in layout.fold:
            remedy["fold"] = raw.as_option([i for i in layout.fold if i != j])
        yield Doubt(
            f"The labels in {raw.title(j)} ({listing(labels, 3)}) look like {kind}, but are "
            f"averaged as if they were runs. Compare at one of them, such as {kept!r}.",
            remedy,
            strong=True,
        )


def _doubt_folds(part: Part) -> Iterator[Doubt]:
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
        matters, assumed = named or design.changes_results(part, codes), part.request.fold is None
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
