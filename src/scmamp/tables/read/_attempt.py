"""One attempt to read a source under some options, with every doubt that it raises."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from scmamp._alerts import listing
from scmamp._core.types import Bools
from scmamp.tables.read._gaps import Means, doubt_dropping, doubt_fewer_runs
from scmamp.tables.read._layout import Layout, lay_out
from scmamp.tables.read._parts import Part, split_by_metric
from scmamp.tables.read._raw import FOOT, BadNumber, RawTable, Unclear, Unreadable, texts_of
from scmamp.tables.read._record import Reading
from scmamp.tables.read._request import Request
from scmamp.tables.read._run_columns import stack_runs
from scmamp.tables.read._select import rows_meeting
from scmamp.tables.read._source import Source
from scmamp.tables.read.formats._tools import with_known_roles
from scmamp.tables.read.judge import _design, _metrics, _rows, _settings
from scmamp.tables.read.judge._columns import doubt_columns
from scmamp.tables.read.judge._directions import directions, doubt_directions, is_direction_shown
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._leaderboards import doubt_problem_columns
from scmamp.tables.read.judge._orientation import doubt_orientation
from scmamp.tables.read.judge._proposals import other_layout, propose
from scmamp.tables.read.judge._shapes import doubt_shape
from scmamp.tables.read.judge._survey import Survey


@dataclass(frozen=True, eq=False)
class Outcome:
    """One metric's table as it was read, before anything is done about its gaps."""

    part: Part
    means: Means
    #: For each problem, whether higher is better.
    decreasing: Bools
    reading: Reading
    doubts: list[Doubt]


def prepared(source: Source, request: Request) -> tuple[RawTable, list[str]]:
    """The rows and columns to which roles are given, and the warnings that parsing gave."""
    raw, warnings = source.raw_table(request.form)
    if any(map(request.mentions, raw.side_notes)):
        raw, warnings = source.raw_table(replace(request.form, all_columns=True))
    raw = with_known_roles(raw, request)
    if request.runs_in_columns:
        raw = stack_runs(raw, request)
    if request.where is not None:
        raw = rows_meeting(raw, request.where, request.form)
    return raw, warnings


def attempt(source: Source, request: Request, earlier: Reading | None = None) -> list[Outcome]:
    """`earlier` is the record of a table that has been read and judged before."""
    raw, warnings = prepared(source, request)
    shape = None if earlier else doubt_shape(raw, request)
    try:
        layout = lay_out(raw, request)
        parts = list(split_by_metric(layout, request))
        if earlier is not None:
            parts = [replace(part, metric=earlier.metric) for part in parts]
        outcomes = [_outcome(part, layout, earlier) for part in parts]
    except Unreadable as error:
        if shape:
            raise Unreadable(shape.message, shape.remedy) from None
        raise _with_remedy(error, raw, request) from None
    shared = [*filter(None, [shape]), *map(Doubt, warnings)]
    if shape and shape.strong:  # Any other doubt may be no more than a consequence.
        return [replace(outcome, doubts=shared) for outcome in outcomes]
    if request.for_analysis:
        shared += doubt_directions(parts, request, source.name)
        outcomes = [_with_assumption(outcome, source.name) for outcome in outcomes]
    return [replace(outcome, doubts=[*outcome.doubts, *shared]) for outcome in outcomes]


def _with_assumption(outcome: Outcome, file: str) -> Outcome:
    assumed = bool(outcome.decreasing.all()) and not is_direction_shown(outcome.part, file)
    return replace(outcome, reading=replace(outcome.reading, direction_assumed=assumed))


def _with_remedy(error: Unreadable, raw: RawTable, request: Request) -> Unreadable:
    if isinstance(error, Unclear):
        proposal = propose(Survey(raw, request), error)
        error = Unreadable(proposal.message, proposal.remedy)
    elif isinstance(error, BadNumber) and (other := other_layout(Survey(raw, request))):
        # The cell may be in a column that holds no results at all.
        error = Unreadable(other.message, other.remedy)
    labels = raw.columns[next(iter(raw.roles.get("problem", [])), 0)]
    footer = _rows.summaries_at_foot(texts_of(labels[-FOOT:]))
    if not error.remedy and footer and not set(footer) <= set(request.names("exclude")):
        message = f"{error} Row {listing(footer)} looks like a summary of the others."
        return Unreadable(message, request.excluding(footer))
    return error


def _outcome(part: Part, whole: Layout, earlier: Reading | None) -> Outcome:
    request = part.request
    doubts = [] if earlier else list(_metrics.doubt_named_metrics(part))
    means = Means(part.table, part.counts)
    averaged = _design.averaged_columns(part)
    decreasing = directions(part, means.problems)
    if earlier is None:
        doubts += _doubt_reading(part, averaged)
        doubts += doubt_fewer_runs(means, request)
    if request.for_analysis:
        doubts += _rows.doubt_runs_as_problems(part)
        doubts += _metrics.doubt_reversal(part, means.table)
    misread = next((doubt for doubt in doubts if doubt.strong or "transpose" in doubt.remedy), None)
    try:
        if request.for_analysis:
            _check_size(means)
        if request.missing == "drop":
            doubts += doubt_dropping(means, decreasing, request)
    except Unreadable as error:
        # These mean little in a table that is misread, and must not hide that it is.
        raise (Unreadable(misread.message, misread.remedy) if misread else error) from None
    reading = earlier or _record(part, whole, means, averaged)
    return Outcome(part, means, decreasing, reading, doubts)


def _doubt_reading(part: Part, averaged: list[int]) -> Iterator[Doubt]:
    if part.layout.is_long:
        yield from _metrics.doubt_mixed_value(part)
    else:
        if orientation := doubt_orientation(part):
            yield orientation
            if orientation.strong:
                return
        yield from doubt_columns(part)
    yield from _settings.doubt_means(part, averaged)
    if part.request.transpose:
        yield from doubt_problem_columns(part)
    yield from _rows.doubt_rows(part)


def _check_size(means: Means) -> None:
    n, k = means.table.shape
    if k < 2:
        raise Unreadable(
            f"A comparison needs at least 2 algorithms, but there is only {listing(means.table)}."
        )
    if n < 2 and means.counts.max() < 2:
        raise Unreadable("A comparison needs at least 2 problems, or the folds of one.")


def _record(part: Part, whole: Layout, means: Means, averaged: list[int]) -> Reading:
    layout, counts = part.layout, means.counts[means.counts > 0]
    runs = _design.run_columns(part)
    unused = [
        name for name in whole.names([j for j in whole.unused if j not in runs + averaged]) if name
    ]
    columns = [f"column{'s' * (len(unused) > 1)} {listing(unused)}"] if unused else []
    return Reading(
        algorithms=tuple(part.table.columns),
        n_problems=len(means.problems),
        first_problems=tuple(map(str, means.problems[:3])) if layout.problem else (),
        algorithm_columns=layout.names(layout.algorithm),
        problem_columns=() if part.request.transpose else layout.names(layout.problem),
        run_columns=layout.names(runs),
        runs=(int(counts.min()), int(counts.max())) if len(counts) else (1, 1),
        metric=part.metric,
        mixed_metrics=() if part.metrics is None else tuple(part.metrics.unique()),
        averaged=layout.names(averaged),
        left_out=(*columns, *layout.raw.left_out),
        transposed=part.request.transpose,
    )
