"""The registry of differences from R.

Each module of this package declares the entries of one area. The warnings, the bridge's
explanations and the manual's page of differences all come from these entries.
"""

import importlib
import pkgutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum

from scmamp._alerts import RCompatWarning, listing, warn
from scmamp._options import is_flag


class Kind(Enum):
    """How a difference is handled. The values head the sections of the manual's page."""

    WRONG = "R's number is wrong"
    CONVENTION = "R follows another convention"
    ACCIDENT = "R's answer is impossible or an accident"
    FAILS = "R fails on usable input"
    REFUSED = "R accepts bad input"
    VERSION = "Another version of R or of its packages gives another number"


@dataclass(frozen=True)
class Difference:
    """One way in which R's result and ours can part."""

    key: str
    kind: Kind
    functions: tuple[str, ...]
    #: What R does, in full sentences.
    in_r: str
    #: What we do instead: with ``r_compat=False`` for WRONG and CONVENTION, otherwise always.
    here: str
    #: Patterns for the result fields that it can change, by R's names; none if R only fails.
    fields: tuple[str, ...] = ("*",)
    #: In those fields, it can change only the cells where R has no value or ours is infinite,
    #: and those that belong to such a statistic.
    gaps_only: bool = False

    def follow_r(self, r_compat: bool, rows: Collection[object] = ()) -> bool:
        """Apply the ``r_compat`` rule, and say whether to compute R's number.

        A warning names the `rows`, if the difference touches only some.
        """
        if not r_compat:
            self.note()
        elif self.kind is Kind.WRONG:
            for trace in _traces.get():
                trace.repeated.add(self)
            where = f" in rows {listing(rows)}" if len(rows) else ""
            how = "Without --r-compat" if is_flag("r_compat") else "With r_compat=False"
            remedy = f"{how}: {self.here}"
            warn(f"{self.in_r} This result repeats that{where}. {remedy}", RCompatWarning)
        return r_compat

    def note(self) -> None:
        """Record that the running call departs from R in this way."""
        for trace in _traces.get():
            trace.departed.add(self)


@dataclass
class Trace:
    """The differences that the calls inside `tracing` met."""

    #: Those where our result departs from R's.
    departed: set[Difference] = field(default_factory=set)
    #: Faults of R that our result repeats.
    repeated: set[Difference] = field(default_factory=set)


_traces: ContextVar[tuple[Trace, ...]] = ContextVar("traces", default=())


@contextmanager
def tracing() -> Iterator[Trace]:
    """Collect the differences met inside the block, so that only they can explain a mismatch."""
    trace = Trace()
    token = _traces.set((*_traces.get(), trace))
    try:
        yield trace
    finally:
        _traces.reset(token)


def registry() -> list[Difference]:
    """Every entry of every area."""
    areas = [
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    ]
    found = (item for area in areas for item in vars(area).values())
    return list(dict.fromkeys(item for item in found if isinstance(item, Difference)))
