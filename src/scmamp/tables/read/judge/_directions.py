"""Whether higher is better in each metric, and whether the table agrees."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._core.types import Bools
from scmamp._options import is_flag, option
from scmamp.tables.read._metric_names import (
    higher_is_better,
    metric_in,
    names_only_a_metric,
    without_metric,
)
from scmamp.tables.read._names import common_ending
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Remedy, Unreadable
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge._direction_signs import (
    are_like_accuracies,
    sign_of_bound,
    sign_of_direction,
)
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
        in_full = [_in_full(name, parts[0]) for name in wrong]
        strong = any(not without_metric(name) or names_only_a_metric(name) for name in in_full)
        yield Doubt(message, remedy, strong, likely=True)
    if wrong := [name for name in usual if usual[name] and not _is_maximised(name, request)]:
        yield Doubt(
            f"Higher is usually better in {listing(wrong)}, but the lowest is ranked first."
        )
    if len(usual) > 1 or any(told is not None for told in usual.values()):
        return
    sign = sign_of_direction(parts[0], file) if request.decreasing else None
    if sign and not sign.higher_is_better and not request.minimize:
        message = f"{sign.reason} that lower is better, but the highest is ranked first."
        yield Doubt(message, lower, sign.strong, likely=True)


def is_direction_shown(part: Part, file: str) -> bool:
    """Whether the table shows which results are better, by a metric's name or otherwise."""
    usual = _usual_directions([part])
    return (bool(usual) and None not in usual.values()) or sign_of_direction(part, file) is not None


def untold_direction(parts: list[Part], file: str) -> str:
    """A reminder to go with a suggested command, if nothing shows the direction."""
    request, usual = parts[0].request, _usual_directions(parts)
    untold = [name for name in usual if usual[name] is None and _is_maximised(name, request)]
    if not is_flag("decreasing") or not request.decreasing:
        return ""
    if len(usual) > 1 and untold:
        return f"If lower is better in {listing(untold)}, name that in {option('minimize')} too."
    if (untold or not usual) and not is_direction_shown(parts[0], file):
        return f"If lower is better, add {option('decreasing', False)} too."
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
    usual = {
        name: _direction_by_name(_in_full(name, parts[0]), table) for name, table in tables.items()
    }
    usual = {name: of_value if told is None else told for name, told in usual.items()}
    # A "cost" whose best known value is the highest is maximised, whatever it is called.
    bound = sign_of_bound(parts[0]) if len(usual) == 1 else None
    if bound and bound.higher_is_better:
        return dict.fromkeys(usual, True)
    return usual | dict.fromkeys(negated)


def _in_full(metric: str, part: Part) -> str:
    """A metric with the words around it in a wide table's headers, as in ``A_ops_per_sec``."""
    ending = "" if part.layout.is_long else common_ending(part.layout.names(part.layout.value))
    return ending if metric_in(ending, loosely=True) == metric else metric


def _direction_by_name(name: str, table: pd.DataFrame) -> bool | None:
    """A word that only may be the metric yields to values that look like accuracies.

    It may be an algorithm's, as in "Euclidean distance", or the name of a sheet on which
    accuracies stand beside their ranks. SP is both a spacing and a score.
    """
    higher = higher_is_better(name)
    if higher is False and metric_in(name) in (None, "rank", "ranks", "sp"):
        values = table.to_numpy()
        values = values[np.isfinite(values)]
        may_be_ranks = metric_in(name) in ("rank", "ranks") and (values >= 1).all()
        return None if are_like_accuracies(values) and not may_be_ranks else False
    return higher
