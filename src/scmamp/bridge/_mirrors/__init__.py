"""For each of our functions that R has too: how to call R's, and how closely they agree.

Each public module of this package lists the mirrors of one area in ``MIRRORS``.
"""

import functools
import importlib
import inspect
import pkgutil
import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scmamp._core.inputs import as_frame
from scmamp._differences import Difference
from scmamp._rlang.text import backquoted
from scmamp.bridge._compare import Tolerances
from scmamp.bridge._convert import encode
from scmamp.bridge._values import RCode, RValue

Arguments = Mapping[str, Any]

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


@dataclass(frozen=True)
class RCall:
    """R source, and the values of the variables in it."""

    source: str
    values: dict[str, RValue | RCode]


@dataclass(frozen=True)
class Mirror:
    """One of our functions and its original in R."""

    function: Callable[..., Any]
    package: str = "scmamp"
    #: Tolerances, or a function that derives them from our result and the arguments.
    tolerances: Tolerances | Callable[[Any, Arguments], Tolerances] = field(default_factory=dict)
    #: Arguments that R wants as a data frame, and as a matrix.
    frames: tuple[str, ...] = ("data",)
    matrices: tuple[str, ...] = ()
    #: Arguments that R lacks.
    ours_only: tuple[str, ...] = ("r_compat", "r_version")
    #: R source around ``{call}``, for a result that must be captured or unpacked.
    r_template: str = "{call}"
    #: Turns our result and the arguments into the counterpart of what `r_template` gives.
    view: Callable[[Any, Arguments], Any] = lambda result, arguments: result
    #: R packages that the call needs besides `package`.
    needs: tuple[str, ...] = ()
    #: From the arguments to the further ones that make our call draw R's own random numbers.
    with_r_stream: Callable[[Arguments], Arguments] = lambda arguments: {}

    @property
    def r_name(self) -> str:
        return self.function.__name__.replace("_", ".")

    @property
    def qualified_name(self) -> str:
        return f"{self.package}::{self.r_name}"

    @property
    def is_plot(self) -> bool:
        return "ax" in inspect.signature(self.function).parameters

    @property
    def sidesteps(self) -> frozenset[Difference]:
        """The differences that `r_call` avoids, and that therefore cannot explain a mismatch."""
        return frozenset()

    def bind(self, /, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """The arguments of a call, all by name."""
        signature = inspect.signature(self.function)
        arguments = dict(signature.bind(*args, **kwargs).arguments)
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                arguments |= arguments.pop(name, {})
        return arguments

    def r_call(self, arguments: Arguments) -> RCall:
        """The same call in R. Each value is in a variable with its argument's R name."""
        values = {
            name.replace("_", "."): self.encode_argument(name, value)
            for name, value in arguments.items()
            if name not in self.ours_only
        }
        listed = ", ".join(f"{backquoted(name)} = {backquoted(name)}" for name in values)
        call = f"{self.qualified_name}({listed})"
        return RCall(self.r_template.replace("{call}", call), values)

    def tolerances_for(self, result: Any, arguments: Arguments) -> Tolerances:
        return self.tolerances(result, arguments) if callable(self.tolerances) else self.tolerances

    def encode_argument(self, name: str, value: Any) -> RValue | RCode:
        if isinstance(value, RCode | RValue):
            return value
        if value is not None and name in self.frames:
            return encode(as_frame(value, name))
        return encode(value, matrix=name in self.matrices)


@functools.cache
def mirrors() -> dict[Callable[..., Any], Mirror]:
    """Every mirror, by our function."""
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    areas = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return {mirror.function: mirror for area in areas for mirror in area.MIRRORS}


def r_function(function: object) -> str | None:
    """The qualified name of R's counterpart of a function, if it has one."""
    for name, (_, counterparts) in SUMMARIES.items():
        if any(function is counterpart for counterpart in counterparts):
            return name
    return next((m.qualified_name for m in mirrors().values() if m.function is function), None)


def python_name(function: Callable[..., Any]) -> str:
    """One of our functions as a script calls it, after ``from scmamp import pmcmrplus, rstats``."""
    if function.__module__ == "scmamp.plots._pmcmr":  # Only the plots may import matplotlib.
        return f"pmcmrplus.{function.__name__}"
    family = function.__module__.split(".")[1:2]
    owner = family[0] if family in (["pmcmrplus"], ["rstats"]) else "scmamp"
    return f"{owner}.{function.__name__}"


@functools.cache
def by_r_name() -> dict[str, Mirror]:
    """The mirrors by R's qualified name. An alias of ours yields to the function itself."""
    aliases_first = sorted(
        mirrors().values(), key=lambda m: m.function.__name__ == m.r_name.replace(".", "_")
    )
    return {mirror.qualified_name: mirror for mirror in aliases_first}
