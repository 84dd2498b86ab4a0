"""Whether higher is better in each metric, and whether the table agrees."""

from collections.abc import Iterator
from pathlib import PurePath

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._core.types import Bools
from scmamp._options import is_flag, option
from scmamp.tables.read._names import higher_is_better, without_metric
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Remedy, Unreadable, holds_floats, texts_of
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge._doubt import Doubt


def directions(part: Part, problems: pd.Index) -> Bools:
    """For each problem, whether the options say that higher is better."""
    if part.metrics is None:
        return np.full(len(problems), _is_maximised(part.metric, part.request))
    return np.array([_is_maximised(name, part.request) for name in part.metrics.reindex(problems)])


def doubt_directions(parts: list[Part], request: Request, file: str) -> Iterator[Doubt]:
    usual = _usual_directions(parts)
    for name in request.names("minimize"):
        if name not in usual:
            known = f"The metrics are {listing(usual)}." if usual else "The table names none."
            raise Unreadable(
                f"{option('minimize')} names {quote(name)}, which is not a metric. {known}"
                + suggestion(name, list(usual))
            )
    lower: Remedy = {"decreasing": False}
    if wrong := [name for name in usual if usual[name] is False and _is_maximised(name, request)]:
        remedy = {"minimize": [*request.names("minimize"), *wrong]} if len(usual) > 1 else lower
        message = f"Lower is usually better in {listing(wrong)}, but the highest is ranked first."
        # Another word can turn a name round, as in "survival time" or "error reduction".
        yield Doubt(message, remedy, strong=any(not without_metric(name) for name in wrong))
    if wrong := [name for name in usual if usual[name] and not _is_maximised(name, request)]:
        yield Doubt(
            f"Higher is usually better in {listing(wrong)}, but the lowest is ranked first."
        )
    if len(usual) > 1 or any(told is not None for told in usual.values()):
        return
    if request.decreasing and not request.minimize:
        ranked = "that lower is better, but the highest is ranked first."
        marks = _direction_of_marks(parts[0])
        if marks is False:
            yield Doubt(f"The marks + and - say {ranked}", lower, strong=True)
        elif marks is None and higher_is_better(PurePath(file).stem) is False:
            yield Doubt(f"The file's name suggests {ranked}", lower)


def untold_direction(parts: list[Part]) -> str:
    """A reminder to go with a suggested command, if nothing shows the direction."""
    request, usual = parts[0].request, _usual_directions(parts)
    untold = [name for name in usual if usual[name] is None and _is_maximised(name, request)]
    if not is_flag("decreasing") or not request.decreasing or _direction_of_marks(parts[0]):
        return ""
    if len(usual) > 1 and untold:
        return f" If lower is better in {listing(untold)}, name that in {option('minimize')} too."
    if untold or not usual:
        return f" If lower is better, add {option('decreasing', False)} too."
    return ""


def _is_maximised(metric: str | None, request: Request) -> bool:
    return request.decreasing and metric not in request.names("minimize")


def _usual_directions(parts: list[Part]) -> dict[str, bool | None]:
    """Whether higher is better in each metric, by its name. A loss may have been negated."""
    tables = {part.metric: part.table for part in parts if part.metric}
    for part in parts:
        for name in () if part.metrics is None else part.metrics.unique():
            problems = part.problems.labels[np.asarray(part.metrics == name)]
            tables[name] = part.table[part.table.index.get_level_values(0).isin(problems)]
    signs = {name: np.sign(table.to_numpy()) for name, table in tables.items()}
    negated = [name for name, sign in signs.items() if -1 in sign and 1 not in sign]
    # Beside a column of metrics, the name of the results' own column may still tell.
    layout = parts[0].layout
    of_value = (
        higher_is_better(layout.names(layout.value)[0])
        if layout.is_long and layout.metric
        else None
    )
    usual = {name: higher_is_better(name) for name in tables}
    usual = {name: of_value if told is None else told for name, told in usual.items()}
    return usual | dict.fromkeys(negated)


def _direction_of_marks(part: Part) -> bool | None:
    """Whether higher is better, by the + with which PlatEMO marks what beats the last column."""
    raw, columns = part.layout.raw, part.layout.value
    if part.layout.is_long or "Problem" not in raw.names or {"M", "D"}.isdisjoint(raw.names):
        return None
    if any(holds_floats(raw.columns[j]) for j in columns):
        return None
    values = np.column_stack([*part.values.values()])
    signs = {" +": 1, " -": -1}
    marks = np.array(
        [[signs.get(text[-2:], 0) for text in texts_of(raw.columns[j])] for j in columns]
    ).T
    above = (values > values[:, -1:]).astype(int) - (values < values[:, -1:])
    agreement = (marks * above).sum()
    if marks[:, -1].any() or abs(agreement) <= 0.8 * np.abs(marks).sum():
        return None
    return bool(agreement > 0)
