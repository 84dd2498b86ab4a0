"""Columns of a transposed table that are read as problems, but look like something else."""

from collections.abc import Iterator

import numpy as np

from scmamp._alerts import listing
from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read import _names as names
from scmamp.tables.read._parts import Part
from scmamp.tables.read.judge._doubt import Doubt, read_as
from scmamp.tables.read.judge._families import other_metrics
from scmamp.tables.read.judge._metrics import are_metric_columns
from scmamp.tables.read.judge._scales import Scales


def doubt_problem_columns(part: Part) -> Iterator[Doubt]:
    table = part.table.groupby(level=0, sort=False).median().T
    headers = list(map(str, table.columns))
    columns = Scales.of(headers, table.to_numpy())
    named = [name for name in headers if _names_no_problem(name)]
    found = [headers[j] for j in _descriptions(columns)]
    if runs := list(filter(names.names_runs, headers)):
        remedy = {"fold": [*part.request.names("fold"), *runs]}
        yield Doubt(read_as("Column", runs, "the label of a run", "problem"), remedy, strong=True)
    elif others := other_metrics(headers, columns):
        message = read_as("Column", others, "another metric", "problem")
        yield Doubt(message, part.request.excluding(others), strong=True)
    elif are_metric_columns(headers):
        message = (
            f"The columns hold different metrics ({listing(headers, 6)}), but are read as problems."
        )
        yield Doubt(message, strong=True)
    elif named and (len(headers) - len(named) < 2 or len(named) > 0.75 * len(headers)):
        message = (
            f"Most columns ({listing(named, 6)}) describe the algorithms or sum up their results. "
            "A comparison needs their results on each of several problems."
        )
        yield Doubt(message, strong=True)
    elif found:
        likeness = "a summary or a description of the algorithms"
        message = read_as("Column", found, likeness, "problem")
        yield Doubt(message, part.request.excluding(found), strong=True)
    elif odd := [headers[j] for j in _out_of_range(columns)]:
        message = read_as("Column", odd, "something else than the other results", "problem")
        yield Doubt(message, part.request.excluding(odd), likely=True)


def _names_no_problem(name: str) -> bool:
    signs = (names.names_summary_row, names.names_property, names.names_spread, names.names_ids)
    return any(sign(name) for sign in signs)


def _descriptions(columns: Scales) -> list[int]:
    """The columns that are no problems by their names, where the numbers bear that out."""
    headers = columns.names
    metrics = [metric_names.metric_in(name, loosely=True) for name in headers]
    # A metric that only some columns name is another than that of the rest.
    is_other = [word is not None and metrics.count(word) < len(headers) / 2 for word in metrics]
    named = [j for j, name in enumerate(headers) if is_other[j] or _names_no_problem(name)]
    rest = [j for j in range(len(headers)) if j not in named] or named
    usual, beyond = np.median(columns.typical[rest]), _beyond_range(columns, rest)

    def is_borne_out(j: int) -> bool:
        if not usual / 3 <= columns.typical[j] <= usual * 3 or j in beyond:
            return True
        if names.names_summary_row(headers[j]):
            return True
        if is_other[j]:  # "Score" sums up the rest, but "SQuAD F1" is one of them.
            return not metric_names.without_metric(headers[j])
        return not columns.follows(j, rest)

    return sorted({*filter(is_borne_out, named), *_flags(columns), *_averages(columns)})


def _flags(columns: Scales) -> list[int]:
    """The columns of only 0 and 1, among measured results."""
    are_measured = np.mean([len(np.unique(column)) > 4 for column in columns.values.T]) > 0.5
    return np.flatnonzero(columns.whole & columns.bounded & are_measured).tolist()


def _averages(columns: Scales) -> list[int]:
    """Such as ``Meta-Ave``, which is joined like a name but rises and falls with the rest."""
    everyone = range(len(columns.names))
    named = [
        j for j in everyone if names.names_summary_row(" ".join(names.words(columns.names[j])))
    ]
    return [j for j in named if columns.follows(j, [i for i in everyone if i != j])]


def _beyond_range(columns: Scales, usual: list[int]) -> list[int]:
    """The columns that go beyond 1 or 100, if most of the `usual` ones keep within it."""
    tops = np.fmax.reduce(columns.values, axis=0)
    for limit in (1, 100):
        if (tops[usual] <= limit).mean() >= 0.6 and np.median(tops[usual]) > limit / 3:
            return [j for j in range(len(tops)) if tops[j] > limit]
    return []


def _out_of_range(columns: Scales) -> list[int]:
    """The few columns that lie far above results of one size, and go their own way."""
    everyone, sizes = list(range(len(columns.names))), columns.typical
    beyond = _beyond_range(columns, everyone)
    odd = beyond or [j for j in everyone if sizes[j] > 10 * np.median(sizes)]
    rest = [j for j in everyone if j not in odd]
    # Results without a common limit, such as the scores of games, may have any size.
    if len(rest) < 3 * len(odd) or (not beyond and sizes[rest].max() > 10 * sizes[rest].min()):
        return []
    return [j for j in odd if sizes[j] > 3 * sizes[rest].max() and not columns.follows(j, rest)]
