"""One call, made here and judged against R's. `verify`, `port` and the test suite share this."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from scmamp._alerts import collecting
from scmamp._differences import Difference, Kind, Trace, tracing
from scmamp.bridge._compare import FieldCheck, Verdict, compare
from scmamp.bridge._mirrors import Arguments, Mirror
from scmamp.bridge._session import Outcome


@dataclass(frozen=True, eq=False)
class Made:
    """A call of one of our functions, with its result and the differences from R that it met."""

    mirror: Mirror
    arguments: Arguments
    result: Any
    trace: Trace

    @classmethod
    def by(cls, mirror: Mirror, arguments: Arguments, call: Callable[[], Any]) -> "Made":
        with tracing() as trace:
            return cls(mirror, arguments, call(), trace)

    def against(
        self,
        outcome: Outcome,
        *,
        only: Collection[Difference | None] | None = None,
        keep_figure: bool = True,
    ) -> list[FieldCheck]:
        """Compare with what R did.

        Only a difference that this call met can explain anything, and of those `only` these.
        """
        if outcome.error is not None:
            met = self._met(only)
            # Where R is known to fail, the other differences say nothing about why it did.
            causes = in_order({d for d in met if d.kind is Kind.FAILS} or met)
            return [FieldCheck("", Verdict.NOT_CHECKED, f"R failed: {outcome.error}", causes)]
        arguments = dict(self.arguments)
        if keep_figure and self.mirror.is_plot:
            arguments["ax"] = self.result  # A view closes the figures that nobody owns.
        with collecting():
            with tracing() as viewed:  # A result can hold functions, which the view calls.
                ours = self.mirror.view(self.result, arguments)
            tolerances = self.mirror.tolerances_for(self.result, self.arguments)
        self.trace.departed |= viewed.departed
        self.trace.repeated |= viewed.repeated
        return compare(ours, outcome.value, tolerances, self._met(only))

    def _met(self, only: Collection[Difference | None] | None) -> set[Difference]:
        return {d for d in self.trace.departed if only is None or d in only}


def unchecked(reason: str) -> FieldCheck:
    """The verdict on a call that was not put to R."""
    return FieldCheck("", Verdict.NOT_CHECKED, reason)


def in_order(differences: set[Difference]) -> tuple[Difference, ...]:
    return tuple(sorted(differences, key=lambda difference: difference.key))
