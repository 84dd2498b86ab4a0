"""The options that several plots take."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import pandas as pd

from scmamp._core.arguments import as_positive, choose
from scmamp._core.columns import column_position

Side: TypeAlias = Literal["left", "right"]


def as_highlight(highlight: object, names: Sequence[Any] | pd.Index) -> int | None:
    """The position of the algorithm that is to stand out, if any."""
    return None if highlight is None else column_position(pd.Index(names), highlight, "highlight")


def is_right(best: object) -> bool:
    """Whether the best algorithm goes on the right."""
    return choose(best, ("left", "right"), "best") == "right"


def as_pen(linewidth: object) -> float:
    """The factor for the width of lines."""
    return as_positive(linewidth, "linewidth")


def as_metric(metric: object) -> str | None:
    """The name of what was measured, if it is given."""
    if metric is not None and not isinstance(metric, str):
        raise TypeError(f"metric is a name to print, such as 'Accuracy', not {metric!r}.")
    return metric or None
