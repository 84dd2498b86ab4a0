"""The layout that a table seems to have, where it does not fit the one that it was given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.grouping import combined
from scmamp._core.types import Ints
from scmamp._options import option
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_counter, is_text
from scmamp.tables.read._layout import free_columns, given_roles
from scmamp.tables.read._numbers import resembles_number
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import RawTable, Remedy, codes_of, count_distinct, texts_of
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge._columns import are_metric_columns, metric_families
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._settings import holds_metrics, separating


@dataclass(frozen=True, eq=False)
class _Survey:
    """The columns of a table by what they hold, whatever roles they were given."""

    raw: RawTable
    request: Request

    @cached_property
    def given(self) -> dict[str, list[int]]:
        return given_roles(self.raw, self.request)

    @cached_property
    def usable(self) -> list[int]:
        fixed = {role: self.given[role] for role in ("metric", "group_by")}
        labels = [j for columns in self.raw.roles.values() for j in columns]
        found = dict.fromkeys([*labels, *free_columns(self.raw, fixed, self.request)])
        return [
            j for j in found if self.raw.names[j] or not is_counter(self.raw.columns[j], gaps=True)
        ]

    @cached_property
    def codes(self) -> dict[int, Ints]:
        return {j: codes_of(cells) for j, cells in enumerate(self.raw.columns)}

    @cached_property
    def text(self) -> list[int]:
        return [j for j in self.usable if is_text(self.raw.columns[j], self.request.form)]

    @cached_property
    def metrics(self) -> list[int]:
        return [j for j in self.text if holds_metrics(self.raw, j, self.request)][:1]

    @cached_property
    def runs(self) -> list[int]:
        return [j for j in self.usable if names.names_runs(self.raw.names[j]) and self.count(j) > 1]

    @cached_property
    def labels(self) -> list[int]:
        """The columns that could name problems or algorithms, the likeliest first."""
        signs = (names.names_problems, names.names_algorithms)
        named = [j for j in self.usable if any(sign(self.raw.names[j]) for sign in signs)]
        found = [
            j for j in dict.fromkeys([*named, *self.text]) if j not in self.metrics + self.runs
        ]
        filled = [j for j in found if "" not in texts_of(self.raw.columns[j][:1000]) or j in named]
        return sorted(filled, key=lambda j: (j not in named, j not in self.text))

    @cached_property
    def descriptions(self) -> list[int]:
        """The numeric columns that are named as settings or ids."""
        signs = (names.names_property, names.names_ids)
        taken = self.text + self.labels + self.runs
        return [
            j for j in self.usable if j not in taken and any(s(self.raw.names[j]) for s in signs)
        ]

    @cached_property
    def results(self) -> list[int]:
        taken = self.text + self.labels + self.runs + self.descriptions
        return [j for j in self.usable if j not in taken and self.filled(j) > 0]

    def count(self, *columns: int) -> int:
        """The number of distinct combinations of the labels in some columns."""
        return count_distinct(combined([self.codes[j] for j in columns])) if columns else 1

    def filled(self, column: int) -> float:
        """The share of a column's cells that hold numbers."""
        cells = self.raw.columns[column]
        return float(np.mean([*map(resembles_number, texts_of(cells[:: len(cells) // 500 + 1]))]))

    def crossed(self, first: int, second: int) -> bool:
        """Whether most labels of one column come with most labels of the other."""
        a, b = self.count(first), self.count(second)
        return min(a, b) > 1 and self.count(first, second) > max(a * b / 2, a, b)


def propose(raw: RawTable, request: Request) -> Doubt | None:
    """The options under which the columns would fit, and what they take the table for."""
    survey = _Survey(raw, request)
    return _as_long(survey) or _as_wide(survey)


def _as_long(survey: _Survey) -> Doubt | None:
    raw, request, given = survey.raw, survey.request, survey.given
    headers = [raw.names[j] for j in survey.results]
    if request.transpose or not (headers or given["value"]):
        return None
    asked = bool(given["algorithm"] or given["value"])
    named = [j for j in survey.labels if names.names_algorithms(raw.names[j])]
    measures = len(headers) == 1 or are_metric_columns(headers) or not request.form.header
    has_problems = any(names.names_problems(raw.names[j]) for j in survey.labels)
    if not asked and (metric_families(headers) or not (measures or (named and has_problems))):
        return None
    algorithm = given["algorithm"] or [j for j in named if survey.count(j) > 1][:1]
    others = [j for j in survey.labels if j not in algorithm + named]
    if not algorithm:
        # Experiments have more problems than algorithms, unless the names say otherwise.
        pairs = [
            sorted(p, key=survey.count) for p in combinations(others[:6], 2) if survey.crossed(*p)
        ]
        unnamed = (j for pair in pairs for j in pair if not names.names_problems(raw.names[j]))
        algorithm = [j for j in unnamed if j not in given["problem"]][:1]
    if not algorithm or (not asked and survey.count(*algorithm) == len(raw.places)):
        return None
    others = [j for j in others if j not in algorithm]
    shared = [
        j
        for j in others
        if survey.count(j, *algorithm) > max(survey.count(j), survey.count(*algorithm))
    ]
    problem = [j for j in given["problem"] if j not in algorithm and request.problem is not None]
    problem = (
        problem
        or shared[:1]
        or [j for j in survey.descriptions if survey.crossed(j, algorithm[0])][:1]
    )
    fold = [j for j in given["fold"] if j not in algorithm + problem] if problem else survey.runs
    if not (problem or fold):
        return None
    value = given["value"] or [min(survey.results, key=lambda j: _rank_as_value(survey, j))]
    roles = {"problem": problem, "algorithm": algorithm, "value": value, "fold": fold}
    if asked and all(given[role] == columns for role, columns in roles.items()):
        return _without_repeats(survey)
    remedy: Remedy = {role: raw.as_option(columns) for role, columns in roles.items()}
    rest = [raw.names[j] for j in survey.results if j not in value]
    further = (
        f" {option('value')} could also be {listing(rest, 6)}."
        if rest and not given["value"]
        else ""
    )
    return Doubt(
        f"The table seems to hold one result a row.{further}", remedy | {"repeated": None}, True
    )


def _rank_as_value(survey: _Survey, column: int) -> tuple[bool, bool, float]:
    name = survey.raw.names[column]
    word = names.metric_in(name)
    # A column with an unknown name is likelier to be the result than a time is.
    place = names.METRICS.index(word) if word else names.METRICS.index("time") - 0.5
    is_aside = names.names_spread(name) or (word != "time" and "train" in names.words(name))
    return survey.filled(column) < 0.7 or survey.count(column) == 1, is_aside, place


def _without_repeats(survey: _Survey) -> Doubt | None:
    """For a long table whose folds repeat: the column that tells them apart."""
    raw, given = survey.raw, survey.given
    known = [*given["problem"], *given["algorithm"], *given["fold"]]
    for j in [*survey.runs, *survey.labels, *survey.descriptions]:
        if (
            survey.count(*known, j) >= 1.5 * survey.count(*known)
            and survey.count(j) < len(raw.places) / 2
        ):
            is_variant = names.names_variants(raw.names[j]) or names.names_algorithms(raw.names[j])
            role = "fold" if j in survey.runs else "algorithm" if is_variant else "problem"
            return Doubt(
                f"They differ in {raw.title(j)}.", {role: raw.as_option([*given[role], j])}, True
            )
    return None


def _as_wide(survey: _Survey) -> Doubt | None:
    raw, request, given = survey.raw, survey.request, survey.given
    if not request.transpose and (given["algorithm"] or given["value"]):
        return None
    chosen = given["algorithm"] if request.transpose else given["problem"]
    first = max(
        survey.labels, default=None, key=lambda j: (_is_named(raw.names[j]), survey.count(j))
    )
    labels = list(chosen) or ([] if first is None else [first])
    if not labels or len(survey.results) < 2:
        return None
    has_problems = any(names.names_problems(raw.names[j]) for j in survey.labels)
    transpose = request.transpose or (
        names.names_algorithms(raw.names[labels[0]]) and not has_problems
    )
    fixed = [*given["metric"], *given["group_by"], *survey.metrics]
    fold = list(given["fold"])
    rows = len(raw.places)
    for j in [*survey.runs, *survey.labels, *survey.descriptions]:
        is_row_id = j not in survey.labels and survey.count(j) == rows
        if not is_row_id and survey.count(*labels, *fold, *fixed, j) > survey.count(
            *labels, *fold, *fixed
        ):
            (fold if j in survey.runs else labels).append(j)
    remedy: Remedy = {"algorithm" if transpose else "problem": raw.as_option(labels)}
    remedy |= {"fold": raw.as_option(fold)}
    if transpose:
        remedy |= {"transpose": True, "problem": None}
    remarks = [j for j in survey.text if j not in labels + fold + survey.metrics]
    if survey.metrics:
        remedy |= separating(raw, survey.metrics[0], request)
        remarks += [] if request.for_analysis else survey.metrics
    if any(survey.filled(j) > 0.1 or not raw.names[j] for j in remarks if j not in raw.aside):
        return Doubt(f"If the text marks missing values, pass {option('na')}.")
    if remarks:
        remedy |= request.excluding([raw.names[j] for j in remarks if raw.names[j]])
    found = survey.count(*labels, *fold, *fixed)
    if found < rows and request.repeated is None:
        remedy["repeated"] = "mean" if rows >= 1.5 * found or transpose else "keep"
    kind = "algorithms" if transpose else "problems"
    message = f"The {kind} seem to be named in {' and '.join(map(raw.title, labels))}."
    if remedy.get("repeated") == "keep":
        message += " So few names repeat that each row is taken for a problem."
    return Doubt(message, remedy, strong=True)


def _is_named(name: str) -> bool:
    return names.names_problems(name) or names.names_algorithms(name)


def doubt_orientation(part: Part) -> Iterator[Doubt]:
    """A wide table whose rows seem to be the algorithms, or whose columns seem to be runs."""
    layout, raw, request = part.layout, part.layout.raw, part.request
    headers, labels = list(part.values), part.problems.labels
    if not layout.problem or request.algorithms is not None:
        return
    named = [j for j in layout.problem + layout.fold if names.names_algorithms(raw.names[j])]
    if named and (long := _as_long(_Survey(raw, request))):
        yield long
        return
    as_problems = [n for n in layout.names(layout.problem) if names.names_problems(n)]
    rows_are_problems = any(names.words(name) != ("name",) for name in as_problems)
    if are_metric_columns(headers) or metric_families(headers):
        return
    numbered = headers == list(map(str, range(len(headers)))) and len(headers) >= 10
    if rows_are_problems or names.are_problems(labels[:50].tolist()):
        if names.are_runs(headers) or (numbered and rows_are_problems):
            message = f"The columns ({listing(headers, 3)}) look like the runs of one algorithm."
            yield Doubt(f"{message} A comparison needs several algorithms.", strong=not numbered)
        return
    remedy: Remedy = {"transpose": True, "problem": None}
    if request.problem is not None:
        remedy["algorithm"] = raw.as_option(layout.problem)
    found = f"The algorithms seem to be in the rows ({listing(labels[:4], 3)})"
    if named and named[0] in layout.problem:
        yield Doubt(f"{found}, since they are named in {raw.title(named[0])}.", remedy, True)
    elif labels.dtype.kind != "O" or _share_a_stem(labels[:50].tolist()):
        return
    elif len(headers) > 2 and (names.are_problems(headers) or names.are_runs(headers)):
        yield Doubt(
            f"{found}, since the columns have names like {quote(headers[0])}.", remedy, True
        )
    elif len(headers) >= 8 and not _share_a_stem(headers) and _columns_differ_more(part.table):
        yield Doubt(
            f"{found}, since the columns differ more than the rows, as problems do.", remedy
        )


def _share_a_stem(labels: Sequence[object]) -> bool:
    """Whether labels differ only in a number, which says nothing of what they name."""
    return len({str(label).rstrip("0123456789") for label in labels}) == 1


def _columns_differ_more(table: pd.DataFrame) -> bool:
    """Whether the columns explain most of the variation, and clearly more than the rows do."""
    ranks = pd.Series(table.to_numpy().ravel()).rank().to_numpy().reshape(table.shape)
    frame = pd.DataFrame(ranks)
    return bool(frame.mean(axis=0).var() > 2 * frame.mean(axis=1).var())
