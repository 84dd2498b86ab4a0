"""Tables that need reshaping first: runs in columns, and statistics in rows."""

from scmamp._alerts import listing
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._raw import RawTable, Unreadable, distinct, holds_floats
from scmamp.tables.read._request import Request
from scmamp.tables.read._run_columns import find_runs
from scmamp.tables.read.judge._doubt import Doubt


def doubt_shape(raw: RawTable, request: Request) -> Doubt | None:
    return _doubt_run_columns(raw, request) or _doubt_statistics(raw, request)


def _doubt_run_columns(raw: RawTable, request: Request) -> Doubt | None:
    if request.runs_in_columns or request.algorithms is not None or request.value is not None:
        return None
    try:
        groups = [runs for runs in find_runs(raw, request).values() if len(runs) > 1]
    except Unreadable:
        return None  # Names such as "Split-2" and "Rep2" are no runs of one thing.
    if not groups or (len(groups) == 1 and not _has_problems_and_algorithms(raw, request)):
        return None  # One group is the folds of one problem, or the runs of one algorithm.
    # Two of a name may be two algorithms, as "BM25_run1" and "BM25_run2" are at a contest.
    strong = sum(len(runs) > 2 for runs in groups) > len(groups) / 2
    if not strong and any(runs.keys() != groups[0].keys() for runs in groups):
        return None
    first = [raw.names[j] for j in groups[0].values()]
    message = f"Columns such as {listing(first, 3)} look like the runs behind one result."
    return Doubt(message, {"runs_in_columns": True}, strong, likely=True)


def _has_problems_and_algorithms(raw: RawTable, request: Request) -> bool:
    """Whether it takes two columns of labels to tell the rows apart."""
    labels = [
        cells
        for name, cells in zip(raw.names, raw.columns, strict=True)
        if names.names_problems(name) or is_text(cells, request.form)
    ]
    return sum(1 < len(distinct(cells)[1]) < len(cells) for cells in labels) > 1


def _doubt_statistics(raw: RawTable, request: Request) -> Doubt | None:
    """A column whose labels are such as Best, Mean and Std, so that only some rows are results."""
    for j, cells in enumerate(raw.columns):
        name = raw.names[j]
        if holds_floats(cells) or not names.centre_among(distinct(cells[:50])[1]):
            continue
        labels = distinct(cells)[1]
        centre = names.centre_among(labels)
        has_role = any(name in request.names(role) for role in ("metric", "group_by", "algorithm"))
        # Mean, Min and Max may also be algorithms, such as ways to pool or to impute.
        may_be_algorithms = len(cells) < 2 * len(labels) or names.names_algorithms(name)
        if centre and not (has_role or may_be_algorithms):
            return Doubt(
                f"The labels in {raw.title(j)} ({listing(labels, 5)}) look like statistics of the "
                f"same runs. Compare one of them, such as {centre!r}.",
                raw.keeping(j, "{name} == {label}", centre),
                strong=True,
            )
    return None
