"""The functions that both languages have, and that can therefore be arguments."""

import functools
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from scmamp.bridge._mirrors import Mirror, mirrors

#: R's summaries, each with the source of the first of its counterparts.
SUMMARIES: dict[str, tuple[str, tuple[Callable[..., Any], ...]]] = {
    "base::mean": ("np.mean", (np.mean, statistics.mean, statistics.fmean)),
    "stats::median": ("np.median", (np.median, statistics.median)),
    "base::min": ("np.min", (np.min, np.amin, min)),
    "base::max": ("np.max", (np.max, np.amax, max)),
    "base::sum": ("np.sum", (np.sum, sum)),
    "stats::sd": ("statistics.stdev", (statistics.stdev,)),
    "stats::var": ("statistics.variance", (statistics.variance,)),
}


def r_function(function: object) -> str | None:
    """The qualified name of R's counterpart of a function, if it has one."""
    for name, (_, counterparts) in SUMMARIES.items():
        if any(function is counterpart for counterpart in counterparts):
            return name
    return next((r_name(m) for m in mirrors().values() if m.function is function), None)


def r_name(mirror: Mirror) -> str:
    return f"{mirror.package}::{mirror.r_name}"


def python_name(function: Callable[..., Any]) -> str:
    """One of our functions as a script calls it, after ``from scmamp import pmcmrplus, rstats``."""
    family = function.__module__.split(".")[1:2]
    owner = family[0] if family in (["pmcmrplus"], ["rstats"]) else "scmamp"
    return f"{owner}.{function.__name__}"


@functools.cache
def by_r_name() -> dict[str, Mirror]:
    """The mirrors by R's qualified name. Of two for one function, that of the same name."""
    aliases_first = sorted(
        mirrors().values(), key=lambda m: m.function.__name__ == m.r_name.replace(".", "_")
    )
    return {r_name(mirror): mirror for mirror in aliases_first}
