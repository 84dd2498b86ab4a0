"""Tables that need reshaping first: runs in columns, and statistics in rows."""

from scmamp._alerts import listing
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._raw import RawTable, distinct, texts_of
from scmamp.tables.read._request import Request
from scmamp.tables.read._run_columns import find_runs
from scmamp.tables.read.judge._doubt import Doubt


def doubt_shape(raw: RawTable, request: Request) -> Doubt | None:
    return _doubt_run_columns(raw, request) or _doubt_statistics(raw, request)


def _doubt_run_columns(raw: RawTable, request: Request) -> Doubt | None:
    if request.runs_in_columns or request.algorithms is not None or request.value is not None:
        return None
    excluded = request.names("exclude")
    groups = find_runs(["" if name in excluded else name for name in raw.names])
    if len(groups) == 1 and not _has_problems_and_algorithms(raw, request):
        return None  # These are the folds of one problem, or the runs of one algorithm.
    if not groups:
        return None
    first = [raw.names[j] for j in next(iter(groups.values())).values()]
    message = f"Columns such as {listing(first, 3)} look like the runs behind one result."
    return Doubt(message, {"runs_in_columns": True}, strong=True)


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
        if not names.centre_among(list(dict.fromkeys(texts_of(cells[:50])))):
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
