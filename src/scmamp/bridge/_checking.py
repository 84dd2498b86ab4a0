"""One call, made here and compared with R's. `verify`, `port` and the test suite share this."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from scmamp._alerts import collecting
from scmamp._differences import Difference, Kind, Trace, tracing
from scmamp.bridge._compare import FieldCheck, Verdict, compare
from scmamp.bridge._mirrors import Arguments, Mirror
from scmamp.bridge._session import Outcome


@dataclass(frozen=True, eq=False)
class OurCall:
    """A call of one of our functions, with its result and the differences from R that it met."""

    mirror: Mirror
    arguments: Arguments
    result: Any
    trace: Trace

    @classmethod
    def make(
        cls, mirror: Mirror, arguments: Arguments, call: Callable[[], Any] | None = None
    ) -> "OurCall":
        """Call the mirror's function with the arguments, or let `call` do so."""
        with tracing() as trace:
            return cls(mirror, arguments, call() if call else mirror.function(**arguments), trace)

    def compare_with(
        self,
        outcome: Outcome,
        *,
        only: Collection[Difference | None] | None = None,
        keep_figure: bool = True,
    ) -> list[FieldCheck]:
        """Compare with what R did.

        A mismatch can be put down only to a difference that this call met. `only` narrows those
        further, so that a test can demand one difference in particular.
        """
        if outcome.error is not None:
            met = self._met(only)
            # A known failure explains it best, an accident may, and a convention cannot.
            failures = {d for d in met if d.kind is Kind.FAILS}
            causes = sorted_by_key(failures or {d for d in met if d.kind is Kind.ACCIDENT})
            said = f"R failed: {outcome.error.strip().rstrip('.')}."
            return [FieldCheck("", Verdict.NOT_CHECKED, said, causes)]
        ours = self.viewed(keep_figure=keep_figure)
        with collecting():
            tolerances = self.mirror.tolerances_for(self.result, self.arguments)
        return compare(ours, outcome.value, tolerances, self._met(only))

    def viewed(self, *, keep_figure: bool = True) -> Any:
        """Our result in the form in which the mirror compares it."""
        arguments = dict(self.arguments)
        if keep_figure and self.mirror.is_plot:
            arguments["ax"] = self.result  # A view closes the figures that nobody owns.
        # A result can hold functions, which meet their differences only when the view calls them.
        with collecting(), tracing() as trace:
            viewed = self.mirror.view(self.result, arguments)
        self.trace.departed |= trace.departed
        self.trace.repeated |= trace.repeated
        return viewed

    def _met(self, only: Collection[Difference | None] | None) -> set[Difference]:
        return {d for d in self.trace.departed if only is None or d in only}


def not_checked(reason: str) -> FieldCheck:
    """The verdict on a call that was not put to R."""
    return FieldCheck("", Verdict.NOT_CHECKED, reason)


def sorted_by_key(differences: set[Difference]) -> tuple[Difference, ...]:
    return tuple(sorted(differences, key=lambda difference: difference.key))
