"""Which columns of a raw table play which part, once the options are applied."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.columns import as_list
from scmamp._options import option
from scmamp.tables.read._choice import (
    check_distinct,
    default_labels,
    is_counter,
    is_text,
    positions,
)
from scmamp.tables.read._metric_names import shared_metric
from scmamp.tables.read._names import are_runs
from scmamp.tables.read._numbers import are_numbers, read_numbers
from scmamp.tables.read._raw import Cells, RawTable, Unclear, Unreadable, texts_of
from scmamp.tables.read._request import Request
from scmamp.tables.read._select import rows_of_algorithms, rows_without

_ROLES = ("problem", "fold", "algorithm", "value", "metric")


@dataclass(frozen=True, eq=False)
class Layout:
    """The rows that are kept, and the positions of the columns in each role."""

    raw: RawTable
    problem: list[int]
    fold: list[int]
    #: Empty for a wide table, in which `value` has a column for each algorithm.
    algorithm: list[int]
    value: list[int]
    metric: list[int]
    group: list[int]

    @property
    def is_long(self) -> bool:
        return bool(self.algorithm)

    @property
    def unused(self) -> list[int]:
        used = {*self.problem, *self.fold, *self.algorithm, *self.value, *self.metric, *self.group}
        return [j for j in range(len(self.raw.names)) if j not in used]

    def names(self, columns: list[int]) -> tuple[str, ...]:
        return tuple(self.raw.names[j] for j in columns)


def given_roles(raw: RawTable, request: Request) -> dict[str, list[int]]:
    """The columns that the options name, and else those that the table's own format names."""
    roles = {role: positions(raw.names, getattr(request, role), role) for role in _ROLES}
    owners: dict[int, str] = {}
    for role, columns in roles.items():
        for j in columns:
            if owners.setdefault(j, role) != role:
                raise Unreadable(
                    f"{option(owners[j])} and {option(role)} both name {raw.title(j)}."
                )
    roles["group_by"] = positions(raw.names, request.group_by, "group_by")
    for role, columns in raw.roles.items():
        # A frame's index labels its rows, which are the algorithms if it is transposed.
        role = "algorithm" if request.transpose and role == "problem" else role
        taken = [*owners, *(roles["group_by"] if role == "fold" else [])]
        free = [j for j in columns if j not in taken]
        # The runs that stood in columns are told apart within any folds that an option names.
        joins = role == "fold" and request.runs_in_columns
        roles[role] = [*roles[role], *free] if joins else roles[role] or free
    return roles


def free_columns(raw: RawTable, roles: dict[str, list[int]], request: Request) -> list[int]:
    """The columns that have no role and are not left out."""
    taken = {j for columns in roles.values() for j in columns}.union(raw.aside)
    excluded = request.names("exclude")
    return [j for j in range(len(raw.names)) if j not in taken and raw.handle(j) not in excluded]


def lay_out(raw: RawTable, request: Request) -> Layout:
    roles = given_roles(raw, request)
    if request.transpose and (request.problem is not None or request.value is not None):
        raise Unreadable(
            f"With {option('transpose', True)}, the columns are the problems and the rows are "
            f"named by {option('algorithm')}. Leave out {option('problem')} and {option('value')}."
        )
    is_wide = request.transpose or not (roles["algorithm"] or roles["value"])
    has_rows = roles["problem"] or roles["fold"] or request.repeated == "keep"
    if is_wide:
        _choose_wide_columns(raw, roles, request)
    elif not (roles["algorithm"] and roles["value"] and has_rows):
        raise Unclear(
            f"A long table needs all of {option('problem')}, {option('algorithm')} and "
            f"{option('value')}. To pick columns of a wide table, use {option('algorithms')}."
        )
    elif len(roles["value"]) > 1 and (roles["metric"] or not request.for_analysis):
        if request.value is not None:
            raise ValueError(f"{option('value')} must name one column.")
        roles["value"] = roles["value"][:1]
    if request.exclude is not None:
        labels = [roles[role] for role in ("problem", "algorithm", "metric", "group_by")]
        raw = rows_without(raw, request.names("exclude"), labels)
    layout = Layout(raw, **{role: roles[role] for role in _ROLES}, group=roles["group_by"])
    if is_wide:
        _check_result_columns(layout, request)
    if request.transpose:
        layout = _melted(layout, request)
    if layout.is_long and request.algorithms is not None:
        wanted = [str(name) for name in as_list(request.algorithms)]
        layout = replace(layout, raw=rows_of_algorithms(layout.raw, layout.algorithm, wanted))
    return layout


def _choose_wide_columns(raw: RawTable, roles: dict[str, list[int]], request: Request) -> None:
    """Fill in the roles of the column that labels the rows, and of those that hold results."""
    label = "algorithm" if request.transpose else "problem"
    chosen = [] if request.transpose else positions(raw.names, request.algorithms, "algorithms")
    for role, columns in roles.items():
        if both := [j for j in columns if j in chosen]:
            raise Unreadable(
                f"{option(role)} and {option('algorithms')} both name {raw.title(both[0])}."
            )
    free = [j for j in free_columns(raw, roles, request) if j not in chosen]
    if not roles[label]:
        roles[label], free = default_labels(raw, free, request.form)
    elif free[:1] == [0] and not raw.names[0] and is_counter(raw.columns[0], gaps=True):
        free = free[1:]  # The row numbers that pandas and R write.
    if request.transpose and not roles[label]:
        raise Unreadable(f"No column names the algorithms. Name it with {option('algorithm')}.")
    roles["value"] = [j for j in chosen if raw.names[j] not in request.names("exclude")] or free


def _check_result_columns(layout: Layout, request: Request) -> None:
    raw, names = layout.raw, list(layout.names(layout.value))
    if not names:
        raise Unreadable(
            f"It has no column of results, only {listing(raw.names)}. "
            f"If the fields are split wrongly, pass {option('sep')}."
        )
    text = [j for j in layout.value if is_text(raw.columns[j], request.form)]
    if text and not _are_results_even_so(layout, request):
        example = max(texts_of(raw.columns[text[0]][:50]), key=bool)[:60]
        raise Unclear(
            f"There is text, such as {example!r}, in {raw.title(text[0])}, so it holds no "
            "algorithm's results."
        )
    if "" in names:
        raise Unreadable(
            f"There is no name for {raw.title(layout.value[names.index('')])}. Give it one, or "
            f"choose the algorithms with {option('algorithms')}. If the header is another line, "
            f"pass {option('skip')}."
        )
    check_distinct(names, names)


def _are_results_even_so(layout: Layout, request: Request) -> bool:
    """Whether cells such as ``12 ms``, which could be labels, are all results of one kind.

    If the labels were guessed and are of that kind too, they may be an algorithm's results.
    """
    raw, form = layout.raw, request.form
    if not are_numbers(raw, layout.value, form):
        return False
    labels = layout.algorithm if request.transpose else layout.problem
    are_given = request.problem is not None or request.algorithm is not None
    guessed = [] if are_given else [j for j in labels if is_text(raw.columns[j], form)]
    return not (guessed and are_numbers(raw, [*guessed, *layout.value], form))


def _melted(layout: Layout, request: Request) -> Layout:
    """A table with a column for each problem, as a long table with two more columns."""
    raw, headers = layout.raw, layout.names(layout.value)
    advice = f"If the column is no problem, leave it out with {option('exclude')}."
    values = np.concatenate(read_numbers(raw, layout.value, request.form, advice))
    rows = len(raw.places)
    kept = [j for j in range(len(raw.names)) if j not in layout.value]
    long = raw.with_columns(kept).take(np.tile(np.arange(rows), len(headers)))
    codes = np.repeat(np.arange(len(headers)), rows)
    labels: Cells = pd.Categorical.from_codes(codes, pd.Index(headers, dtype=object))
    of_folds = are_runs(headers) and not layout.fold

    def moved(columns: list[int]) -> list[int]:
        return [kept.index(j) for j in columns]

    return Layout(
        replace(
            long,
            names=[*long.names, "fold" if of_folds else "problem", ""],
            columns=[*long.columns, labels, values],
            aside=(),
            metric=raw.metric or shared_metric(headers),
            originals={},
        ),
        problem=[] if of_folds else [len(kept)],
        fold=[len(kept)] if of_folds else moved(layout.fold),
        algorithm=moved(layout.algorithm),
        value=[len(kept) + 1],
        metric=moved(layout.metric),
        group=moved(layout.group),
    )
