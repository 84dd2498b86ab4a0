"""Whether higher is better in each metric, and whether its name agrees."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._options import option
from scmamp.tables.read._names import higher_is_better
from scmamp.tables.read._raw import Remedy, Unreadable
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge._doubt import Doubt


def is_maximised(metric: str | None, request: Request) -> bool:
    return request.decreasing and metric not in request.names("minimize")


def doubt_directions(negative: Mapping[str, bool], request: Request, file: str) -> Iterator[Doubt]:
    """`negative` says of each metric whether its values are those of a negated loss."""
    metrics = list(negative)
    for name in request.names("minimize"):
        if name not in metrics:
            known = f"The metrics are {listing(metrics)}." if metrics else "The table names none."
            raise Unreadable(
                f"{option('minimize')} names {quote(name)}, which is not a metric. {known}"
                + suggestion(name, metrics)
            )
    usual = {name: None if negative[name] else higher_is_better(name) for name in metrics}
    wrong = [name for name in metrics if usual[name] is False and is_maximised(name, request)]
    if wrong:
        several = len(metrics) > 1
        remedy: Remedy = (
            {"minimize": [*request.names("minimize"), *wrong]} if several else {"decreasing": False}
        )
        message = f"Lower is usually better in {listing(wrong)}, but the highest is ranked first."
        yield Doubt(message, remedy, strong=True)
    if wrong := [name for name in metrics if usual[name] and not is_maximised(name, request)]:
        yield Doubt(
            f"Higher is usually better in {listing(wrong)}, but the lowest is ranked first."
        )
    untold = len(metrics) < 2 and set(usual.values()) <= {None} and not any(negative.values())
    highest_first = request.decreasing and not request.minimize
    if untold and highest_first and higher_is_better(PurePath(file).stem) is False:
        message = "The file's name suggests that lower is better, but the highest is ranked first."
        yield Doubt(message, {"decreasing": False})
