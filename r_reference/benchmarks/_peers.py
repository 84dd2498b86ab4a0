"""Other implementations of a call, and how their answers are held against ours."""

import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from r_reference.benchmarks._timing import TURN, Timed
from r_reference.cases import Case
from scmamp.bridge._session import Outcome, evaluate, version

#: The best time of `.timed`, less that of reading R's clock, and the value of `.checked`. The clock
#: is timed three times, since one pause of the process would make the difference negative.
_R_TIMER = f"""
.best <- function(f, seconds) {{
  best <- Inf; deadline <- as.numeric(Sys.time()) + seconds
  repeat {{
    start <- as.numeric(Sys.time()); value <- f(); end <- as.numeric(Sys.time())
    best <- min(best, end - start)
    if (end > deadline) return(list(value, best))
  }}
}}
.run <- .best(if (is.null(.timed)) .checked else .timed, {TURN})
list(if (is.null(.timed)) .run[[1]] else .checked(),
     .run[[2]] - min(replicate(3, .best(function() NULL, 0.002)[[2]])))
"""


class Absent(Exception):
    """A peer is not installed."""


@dataclass(frozen=True)
class Peer:
    name: str
    call: Callable[[], Any]
    #: Whether our result and the peer's give the same answer.
    agrees: Callable[[Any, Any], bool]
    #: The least acceptable ratio of the peer's time to ours.
    target: float = 1.0


def in_r(case: Case, timed: str | None = None, needs: tuple[str, ...] = ()) -> Peer:
    """R's side of a case. It is timed inside R, so that conversions do not count.

    `timed` is the source around ``{call}`` to time, if the mirror's own does other work.
    """

    def call() -> Timed:
        if any(version(package) is None for package in (*case.packages, *needs)):
            raise Absent
        checked, work = case.r_call(), "NULL"
        if timed:
            bare = replace(case, mirror_with=case.mirror_with | {"r_template": timed})
            work = f"function() {{ {bare.r_call().source} }}"
        source = f".checked <- function() {{ {checked.source} }}; .timed <- {work}{_R_TIMER}"
        outcome = evaluate(source, checked.values)
        if outcome.error:
            raise RuntimeError(f"{case.name} failed in R: {outcome.error}")
        value, seconds = outcome.value.values
        return Timed(Outcome(value), seconds.values[0])

    return Peer("R", call, lambda ours, theirs: not case.problems(theirs))


def library(name: str, module: str) -> Callable[..., Peer]:
    """Makes the peers of a Python library. Their call gets the module, imported untimed."""

    def peer(call: Callable[[Any], Any], agrees: Callable[[Any, Any], bool]) -> Peer:
        def absent() -> None:
            raise Absent

        if importlib.util.find_spec(module) is None:
            return Peer(name, absent, agrees)
        loaded = importlib.import_module(module)
        return Peer(name, lambda: call(loaded), agrees)

    return peer


scipy = library("SciPy", "scipy.stats")
posthocs = library("scikit-posthocs", "scikit_posthocs")
baycomp = library("baycomp", "baycomp")


def close(ours: Any, theirs: Any, absolute: float = 0) -> bool:
    """Where we have a number: on the diagonal, the peers put a 1."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    known = ~np.isnan(ours)
    return np.allclose(ours[known], theirs[known], rtol=1e-8, atol=absolute)


def same_p(ours: Any, theirs: Any) -> bool:
    return close(ours.p_value, theirs.pvalue)


def same_matrix(ours: Any, theirs: Any) -> bool:
    """SciPy's studentized range, which the peers use, has an absolute error."""
    return close(ours.p_matrix, theirs, absolute=1e-8)
