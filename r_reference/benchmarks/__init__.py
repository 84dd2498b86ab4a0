"""Side-by-side benchmarks: ``python -m r_reference.benchmarks``.

Each module of this package yields the rows of one area from ``rows()``. A row is timed only
after every peer's answer has been checked against ours.
"""

import importlib.util
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from r_reference.cases import Both, Case
from scmamp.bridge._session import Outcome, evaluate, version

#: Each side repeats its call for this many seconds, and its best time counts.
BUDGET = 0.5


class Absent(Exception):
    """A peer is not installed."""


@dataclass(frozen=True)
class Timed:
    """A result with a time of its own, for a call that must not be timed whole."""

    result: Any
    seconds: float


@dataclass(frozen=True)
class Peer:
    name: str
    call: Callable[[], Any]
    #: Whether our result and the peer's give the same answer.
    agrees: Callable[[Any, Any], bool]
    #: The least acceptable ratio of the peer's time to ours.
    target: float = 1.0
    #: A Python module that must be installed.
    module: str | None = None

    def run(self) -> Timed:
        if self.module:
            if importlib.util.find_spec(self.module) is None:
                raise Absent
            importlib.import_module(self.module)  # So that its import is not timed.
        return best_time(self.call)


@dataclass(frozen=True)
class Row:
    name: str
    ours: Callable[[], Any]
    peers: Sequence[Peer] = field(default_factory=tuple)
    #: The most memory that our call may take, in bytes.
    memory_limit: float | None = None
    #: Our call at ten times the rows, to show growth.
    tenfold: Callable[[], Any] | None = None
    #: Takes minutes, so it runs only with ``--slow``.
    slow: bool = False


def best_time(call: Callable[[], Any]) -> Timed:
    times, deadline = [], time.perf_counter() + BUDGET
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        while not times or time.perf_counter() < deadline or too_few(times):
            start = time.perf_counter()
            result = call()
            elapsed = time.perf_counter() - start
            timed = result if isinstance(result, Timed) else Timed(result, elapsed)
            times.append(timed.seconds)
    return Timed(timed.result, min(times))


def too_few(times: list[float]) -> bool:
    """A run or two may be spent loading code, or be disturbed. Only long ones stand alone."""
    return len(times) < 7 and sum(times) < 5


def r_peer(case: Case, target: float = 1.0, name: str | None = None) -> Peer:
    """R's side of a case. It is timed inside R, so that conversions do not count."""

    def call() -> Timed:
        if any(version(package) is None for package in case.packages):
            raise Absent
        r_call = case.r_call()
        outcome = evaluate(
            f""".run <- function() {{ {r_call.source} }}
            .best <- Inf; .deadline <- as.numeric(Sys.time()) + {BUDGET}
            repeat {{
              .start <- as.numeric(Sys.time()); .value <- .run(); .end <- as.numeric(Sys.time())
              .best <- min(.best, .end - .start)
              if (.end > .deadline) break
            }}
            list(.value, .best)""",
            r_call.values,
        )
        if outcome.error:
            raise RuntimeError(f"{case.name} failed in R: {outcome.error}")
        value, seconds = outcome.value.values
        return Timed(Outcome(value), seconds.values[0])

    label = name or f"R {case.mirror.package}"
    return Peer(label, call, lambda ours, theirs: not case.problems(theirs), target)


def case_row(name: str, case: Case, *peers: Peer, target: float = 1.0, **options: Any) -> Row:
    """A row that runs a case here, in R and in any further peers."""
    arguments = {k: v.python if isinstance(v, Both) else v for k, v in case.arguments.items()}
    return Row(name, lambda: case.function(**arguments), [r_peer(case, target), *peers], **options)
