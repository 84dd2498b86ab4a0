"""The statistical calls that a study made in R."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scmamp.bridge._session import evaluate
from scmamp.bridge._values import NULL, RValue, strings


@dataclass(frozen=True)
class Argument:
    """An argument under R's name, empty if it has none, with the code that gave its value."""

    name: str
    value: RValue
    code: str


@dataclass(frozen=True, eq=False)
class Captured:
    """One call that the study made."""

    #: Qualified, as in ``"stats::t.test"``.
    name: str
    file: str
    line: int
    #: That line of the study.
    code: str
    #: The innermost expression that the tracer watched, and the top-level statement.
    node: int = 0
    statement: int = 0
    #: The seed that gives the random numbers which the call drew, if there is one.
    seed: int | None = None
    #: The function that the study called, where that is a wrapper around this one.
    through: str | None = None
    #: The tracer's files for the call start with this. None for a call that was not traced.
    stem: Path | None = None

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def call_file(self) -> Path:
        return Path(f"{self.stem}-call.rds")

    @property
    def value_file(self) -> Path:
        return Path(f"{self.stem}-value.rds")

    @cached_property
    def arguments(self) -> list[Argument] | None:
        """None if R did not get as far as to evaluate them."""
        call = _load(self.call_file)
        if "arguments" not in call:
            return None
        parts = map(_parts, call["arguments"].values)
        return [Argument(a["name"].values[0], a["value"], a["code"].values[0]) for a in parts]

    @cached_property
    def _end(self) -> dict[str, RValue]:
        return _load(self.value_file) or {"error": strings(["R ended during the call."])}

    @property
    def value(self) -> RValue:
        return self._end.get("value", NULL)

    @property
    def drew(self) -> bool:
        """Whether it drew random numbers."""
        return self._end.get("drew", NULL).values == [True]

    @property
    def error(self) -> str | None:
        return next(iter(self._end["error"].values), None)


def _load(path: Path) -> dict[str, RValue]:
    if not path.exists():
        return {}
    return _parts(evaluate("readRDS(path)", {"path": strings([path])}, whole=True).value)


def _parts(value: RValue) -> dict[str, RValue]:
    return dict(zip(value.attribute("names"), value.values, strict=True))
