"""What the comparison of one call found. `Verification` documents the fields."""

from dataclasses import dataclass, field
from typing import Any

from scmamp._differences import Difference
from scmamp.bridge._compare import FieldCheck, Verdict

#: Fields that only repeat the input. A call can agree although these could not be compared.
ECHOES = ("data.name", "model")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings:
    call: str
    r_function: str | None
    source: str
    data_sha256: str | None
    ours: Any
    theirs: Any
    fields: tuple[FieldCheck, ...]
    r_faults: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()
    r_warnings: tuple[str, ...] = ()
    r_versions: dict[str, str] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        """The worst verdict of any field."""
        return max(self._verdicts, key=list(Verdict).index)

    @property
    def differences(self) -> tuple[Difference, ...]:
        """The known differences from R that explain any of the fields."""
        return tuple(dict.fromkeys(d for check in self.fields for d in check.differences))

    @property
    def _verdicts(self) -> set[Verdict]:
        return {
            check.verdict
            for check in self.fields
            if check.verdict is not Verdict.NOT_CHECKED or check.field not in ECHOES
        } or {Verdict.NOT_CHECKED}
