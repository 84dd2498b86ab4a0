"""The one list of cases behind the live run, the recorder and the replay.

Each module of this package lists the cases of one area in ``CASES``. Inputs must be the same on
every machine: write them out, or draw them from ``numpy.random.RandomState``, which is frozen.
"""

import importlib
import pkgutil
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from scmamp._differences import Difference, Kind
from scmamp.bridge._checking import OurCall
from scmamp.bridge._compare import FieldCheck, Verdict
from scmamp.bridge._mirrors import Mirror, RCall, mirrors
from scmamp.bridge._session import Outcome
from scmamp.bridge._values import RCode
from scmamp.bridge._versions import MIRRORED, is_version, version_differences


@dataclass(frozen=True)
class Both:
    """An argument that each language spells in its own way, such as a function."""

    python: Any
    r: str


@dataclass(frozen=True)
class Case:
    """A call of one of our functions, to be compared with R."""

    function: Callable[..., Any]
    label: str
    arguments: dict[str, Any]
    #: The registry entry that must show as a difference. Without one, every field must agree.
    differs: Difference | None = None
    #: Fields of the function's `Mirror` to replace, say to compare with a twin in base R.
    mirror_with: dict[str, Any] = field(default_factory=dict)
    #: Too slow in R for every run: replayed only, and run live by the recorder.
    slow: bool = False
    #: The R that must make the call, such as ``"4.6"``, if not the one that is mirrored.
    r_version: str | None = None
    #: The same for the version of the mirror's package.
    package_version: str | None = None

    @property
    def mirror(self) -> Mirror:
        return replace(mirrors().get(self.function) or Mirror(self.function), **self.mirror_with)

    @property
    def name(self) -> str:
        return f"{self.mirror.package}::{self.function.__name__}[{self.label}]"

    @property
    def packages(self) -> tuple[str, ...]:
        return (self.mirror.package, *self.mirror.needs)

    @property
    def python_arguments(self) -> dict[str, Any]:
        return {k: v.python if isinstance(v, Both) else v for k, v in self.arguments.items()}

    @property
    def versions(self) -> dict[str, str]:
        """The versions of R and of its packages that this case's record must come from."""
        wanted = {name: MIRRORED[name] for name in ("base", *self.packages) if name in MIRRORED}
        if self.package_version:
            wanted[self.mirror.package] = self.package_version
        return wanted | ({"base": self.r_version} if self.r_version else {})

    def suits_r(self) -> bool:
        """Whether the R that runs should do what this case expects."""
        if self.r_version or self.package_version:
            named = "base" if self.r_version else self.mirror.package
            return is_version(named, self.versions[named])
        return not version_differences(self.function, self.python_arguments)

    def r_call(self) -> RCall:
        given = self.arguments.items()
        return self.mirror.r_call({k: RCode(v.r) if isinstance(v, Both) else v for k, v in given})

    def check(self, outcome: Outcome) -> list[FieldCheck]:
        """Make our call, and compare its result with R's."""
        arguments = self.python_arguments
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            ours = OurCall.make(self.mirror, arguments)
        if self.differs and self.differs.kind is Kind.VERSION:  # Our call cannot know of it.
            ours.trace.departed.add(self.differs)
        return ours.compare_with(outcome, only=[self.differs], keep_figure=False)

    def problems(self, outcome: Outcome) -> list[str]:
        """All that is not as this case expects."""
        if self.differs and self.differs.kind is Kind.REFUSED:
            return self._problems_of_refusal(outcome)
        checks = self.check(outcome)
        found = [f"{c.field}: {c.detail}" for c in checks if c.verdict is Verdict.MISMATCH]
        shown = any(check.differences for check in checks)
        if self.differs and not shown:
            found.append(f"the difference {self.differs.key} did not show")
        if not shown and all(check.verdict is Verdict.NOT_CHECKED for check in checks):
            found.append(f"nothing was compared: {' '.join(check.detail for check in checks)}")
        return found

    def _problems_of_refusal(self, outcome: Outcome) -> list[str]:
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                self.function(**self.python_arguments)
        except (TypeError, ValueError):
            return [] if outcome.error is None else [f"R refuses it too: {outcome.error}"]
        return ["the input was not refused"]


def areas() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]


def cases_of(area: str) -> list[Case]:
    return importlib.import_module(f"{__name__}.{area}").CASES
