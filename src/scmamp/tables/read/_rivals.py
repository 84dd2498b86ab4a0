"""The ways in which a table could be meant, from the most plausible to the least."""

from scmamp.tables.read._attempt import prepared
from scmamp.tables.read._raw import SeveralTables, Unreadable
from scmamp.tables.read._record import Reading
from scmamp.tables.read._request import Request
from scmamp.tables.read._settling import Advice, settle
from scmamp.tables.read._source import Source
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._plausibility import plausibility
from scmamp.tables.read.judge._proposals import other_starts
from scmamp.tables.read.judge._survey import Survey

#: The most tables of one file that are tried.
_TABLES = 5
#: Each rival is read several times, so a table with more cells or columns than this gets none.
_CELLS, _COLUMNS = 500_000, 1000
#: The points by which the first doubt's own remedy leads, and by which a rival may trail.
_HEAD_START, _MARGIN = 2.0, 3.5
#: The points that a rival needs where that remedy leads nowhere, as the table may be no comparison.
_ALONE = 2.5
#: The options that say how a table is written, whichever columns are the algorithms.
_COMMON = ("sheet", "header", "fill", "first_number", "na", "missing", "runs_in_columns", "where")
_LAYOUT = ("problem", "algorithm", "value", "algorithms", "transpose")


def advise(
    first: Doubt, source: Source, request: Request, earlier: Reading | None = None
) -> list[Advice]:
    """The best advice for a doubt, and then up to two others that are nearly as plausible."""
    own = settle(first, source, request, earlier)
    is_no_comparison = first.strong and not first.remedy
    if earlier or is_no_comparison or any(getattr(request, name) for name in _LAYOUT):
        return [own]
    points = [] if own.outcome is None else [(plausibility(own.outcome.part) + _HEAD_START, own)]
    seen = _origin(own)
    for start in _starts(own, source, request):
        rival = settle(start, source, request)
        if rival.outcome and rival.remedy and seen.isdisjoint(_origin(rival)):
            seen |= _origin(rival)
            points.append((plausibility(rival.outcome.part), rival))
    points.sort(key=lambda entry: -entry[0])
    least = _ALONE if own.outcome is None else max(points[0][0] - _MARGIN, 0)
    return [advice for score, advice in points if advice is own or score >= least][:3] or [own]


def advise_table(error: SeveralTables, source: Source, request: Request) -> list[Advice]:
    """Advice for the likeliest of a file's tables that can be read at all."""
    for name in error.names[:_TABLES]:
        found = advise(Doubt(str(error), {"sheet": name}), source, request)
        if found[0].remedy:
            return found
    return [Advice((str(error),), {})]


def _starts(own: Advice, source: Source, request: Request) -> list[Doubt]:
    common = {name: own.tried[name] for name in _COMMON if name in own.tried}
    request = request.with_options(common)
    try:
        raw, _ = prepared(source, request)
        if len(raw.places) * len(raw.names) > _CELLS or len(raw.names) > _COLUMNS:
            return []
        starts = list(other_starts(Survey(raw, request)))
    except Unreadable:
        return []
    # The first reason tells of the sheets or the header, which a rival needs no less.
    reason = f"{own.reasons[0]} " if common.keys() & {"sheet", "header"} else ""
    return [Doubt(reason + start.message, common | start.remedy) for start in starts]


def _origin(advice: Advice) -> set[tuple[str | None, bool]]:
    """Each column that names a reading's algorithms, and whether the table is then transposed.

    None stands for the header.
    """
    if advice.outcome is None:
        return set()
    reading = advice.outcome.reading
    return {(column, reading.transposed) for column in reading.algorithm_columns or [None]}
