"""Prove that `verify` cannot be fooled: ``python -m r_reference.mutate [--match TEXT]``.

Each mutant spoils one thing: what a kernel returns, a result that departs from R, or the choice
that ``r_compat`` makes. Calls that reach it are then verified, and one must be a mismatch.
"""

import argparse
import dataclasses
import functools
import importlib
import inspect
import pkgutil
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot

from r_reference._probes import Probe, all_probes
from scmamp import _kernels
from scmamp._differences import Difference, Kind, registry, tracing
from scmamp.bridge import Verdict, verifying
from scmamp.bridge._session import version
from scmamp.bridge._watch import watching

#: How many calls may change under a mutant and still pass, before it counts as having escaped.
_MOST_VERIFIED = 4
#: How many calls are tried for one that changes.
_MOST_TRIED = 25


class Fate(Enum):
    CAUGHT = "caught by verify"
    BREAKS = "makes every call fail"
    HARMLESS = "changes no result"
    UNREACHED = "is reached by no call"
    ESCAPED = "ESCAPED"


@dataclass(frozen=True)
class Mutant:
    name: str
    #: The kernel or the difference that a probe must reach.
    target: Any
    #: Spoils the target while a probe runs.
    active: Callable[[Probe], Any]


def spoiled(value: Any) -> Any:
    """A value of the same type whose numbers are a little off, and not all by the same factor."""
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, float):
        return value * 0.8 if value else 0.1
    if isinstance(value, int | np.integer):
        return value + 1
    if isinstance(value, np.ndarray):
        return _spoiled_array(value)
    if isinstance(value, pd.Series):
        cells = _spoiled_array(value.to_numpy()) if value.dtype.kind in "fb" else value
        return pd.Series(cells, value.index, name=value.name)
    if isinstance(value, pd.DataFrame):
        return pd.concat([spoiled(column) for _, column in value.items()], axis=1)
    if inspect.isfunction(value):
        return lambda *args, **kwargs: spoiled(value(*args, **kwargs))
    if isinstance(value, Iterator):
        return map(spoiled, value)
    if isinstance(value, tuple | list):
        items = _spoiled_parts(list(value))
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        parts = _spoiled_parts([getattr(value, name) for name in names])
        return dataclasses.replace(value, **dict(zip(names, parts, strict=True)))
    return value


def _spoiled_array(cells: np.ndarray) -> np.ndarray:
    if cells.dtype.kind == "b":
        return ~cells
    if cells.dtype.kind != "f":
        shifted = np.roll(cells, 1)
        return cells + 1 if cells.dtype.kind in "iu" and (shifted == cells).all() else shifted
    factors = (0.8 + 0.05 * (np.arange(cells.size) % 3)).reshape(cells.shape)
    return np.asarray(np.where(cells == 0, 0.0 if cells.any() else 0.1, cells * factors))


def _spoiled_parts(parts: list[Any]) -> list[Any]:
    """Counts and indices stay as they are beside other numbers, or the call would only crash."""

    def is_measured(part: Any) -> bool:
        is_float_array = isinstance(part, np.ndarray | pd.Series) and part.dtype.kind == "f"
        return is_float_array or isinstance(part, float | pd.DataFrame)

    if not any(map(is_measured, parts)):
        return [spoiled(part) for part in parts]
    return [spoiled(part) if is_measured(part) else part for part in parts]


@functools.cache
def _kernel_modules() -> list[Any]:
    found = pkgutil.iter_modules(_kernels.__path__, f"{_kernels.__name__}.")
    return [importlib.import_module(module.name) for module in found]


@functools.cache
def kernels() -> dict[str, Callable[..., Any]]:
    """Every function and method that a module of kernels offers, by name."""
    found = {}
    for module in _kernel_modules():
        owners = [module, *(c for c in vars(module).values() if inspect.isclass(c))]
        for name, member in (item for owner in owners for item in vars(owner).items()):
            inner = (getattr(member, a, None) for a in ("fget", "func", "__func__", "__wrapped__"))
            function = next(filter(None, inner), member)
            is_own = inspect.isfunction(function) and function.__module__ == module.__name__
            if is_own and "_" not in (name[0], function.__qualname__[0]):
                found[f"{module.__name__.split('.')[-1]}.{function.__qualname__}"] = function
    return found


def _forget_cached_results() -> None:
    for module in _kernel_modules():
        for member in vars(module).values():
            getattr(member, "cache_clear", lambda: None)()


@contextmanager
def _spoiling(function: Callable[..., Any]) -> Iterator[None]:
    """The function's results are spoiled, under whichever name it is called."""
    _forget_cached_results()
    try:
        with watching([function], lambda _, call, args, kwargs: spoiled(call(*args, **kwargs))):
            yield
    finally:
        _forget_cached_results()


@contextmanager
def _spoiling_after(difference: Difference, probe: Probe) -> Iterator[None]:
    """The probe's result is spoiled, but only in a call that departs from R in this way."""

    def call_and_spoil(_: Any, call: Any, args: Any, kwargs: Any) -> Any:
        with tracing() as trace:
            result = call(*args, **kwargs)
        return _spoiled_result(result) if difference in trace.departed else result

    with watching([probe.function], call_and_spoil):
        yield


def _spoiled_result(result: Any) -> Any:
    if isinstance(result, str):
        return result.translate(str.maketrans("0123456789", "1234567890"))
    for line in getattr(result, "lines", ()):  # A plot.
        line.set_data(*(spoiled(np.asarray(cells, dtype=float)) for cells in line.get_data()))
    return spoiled(result)


@contextmanager
def _ignoring_r_compat(difference: Difference, always: bool) -> Iterator[None]:
    """The code takes one side of the difference, whichever was asked for."""

    def follow_r(_: Any, call: Any, args: Any, kwargs: Any) -> bool:
        chosen = call(*args, **kwargs)
        return always if args[0] is difference else chosen

    with watching([Difference.follow_r], follow_r):
        yield


def all_mutants() -> list[Mutant]:
    mutants = [
        Mutant(f"kernel {name}", function, lambda _, function=function: _spoiling(function))
        for name, function in kernels().items()
    ]
    for difference in registry():
        if difference.kind not in (Kind.REFUSED, Kind.VERSION):
            spoil = functools.partial(_spoiling_after, difference)
            mutants.append(Mutant(f"result after {difference.key}", difference, spoil))
        for always in (True, False) if difference.kind in (Kind.WRONG, Kind.CONVENTION) else ():
            name = f"{'never' if always else 'always'} correcting {difference.key}"
            ignore = functools.partial(_ignoring_r_compat, difference, always)
            mutants.append(Mutant(name, (difference, not always), lambda _, f=ignore: f()))
    return mutants


def reach(probes: Iterable[Probe], watched: Iterable[Any] | None = None) -> dict[Any, list[Probe]]:
    """For each kernel, difference, and choice made by ``r_compat``, the probes that meet it."""
    reached, met = defaultdict(list), set()

    def notice(function: Any, call: Any, args: Any, kwargs: Any) -> Any:
        result = call(*args, **kwargs)
        met.add((args[0], result) if function is Difference.follow_r else function)
        return result

    with watching(watched or [*kernels().values(), Difference.follow_r], notice):
        for probe in probes:
            met.clear()
            _forget_cached_results()
            with tracing() as trace:
                probe.call()
            pyplot.close("all")
            for target in met | trace.departed:
                reached[target].append(probe)
    return reached


def _outcome(probe: Probe) -> str | None:
    """The probe's result in a form that can be compared, or None if the call fails."""
    try:
        return probe.numbers()
    except Exception:
        return None
    finally:
        pyplot.close("all")


def fate_of(mutant: Mutant, probes: list[Probe]) -> tuple[Fate, list[str]]:
    """What becomes of a mutant, and the calls that it changed without a mismatch."""
    passed: list[str] = []
    fate = Fate.HARMLESS if probes else Fate.UNREACHED
    for probe in _varied(probes)[:_MOST_TRIED]:
        usual = _outcome(probe)
        with mutant.active(probe):
            changed = _outcome(probe)
            if changed is None and fate is Fate.HARMLESS:
                fate = Fate.BREAKS
            if changed is None or changed == usual:
                continue
            with verifying() as log:
                probe.call()
        pyplot.close("all")
        if any(call.verdict is Verdict.MISMATCH for call in log.calls):
            return Fate.CAUGHT, passed
        fate, passed = Fate.ESCAPED, [*passed, probe.name]
        if len(passed) == _MOST_VERIFIED:
            break
    return fate, passed


def _varied(probes: list[Probe]) -> list[Probe]:
    """The first probe of each function, then the second, and so on. Slow ones come last in turn."""
    seen: Counter[Any] = Counter()
    turns = {}
    for probe in probes:
        seen[probe.function] += 1
        turns[probe] = seen[probe.function], probe.is_slow
    return sorted(probes, key=turns.__getitem__)


def main() -> None:
    parser = argparse.ArgumentParser(description="Spoil each kernel and corrected path in turn.")
    parser.add_argument("--match", nargs="+", default=[""], help="parts of the mutants' names")
    parser.add_argument("--verbose", action="store_true", help="also list those that are caught")
    options = parser.parse_args()
    if version("base") is None:
        parser.exit(1, "This needs R and rpy2: see docs/parity.md.\n")
    warnings.simplefilter("ignore")
    mutants = [mutant for mutant in all_mutants() if any(m in mutant.name for m in options.match)]
    usual, others = all_probes()
    reached, counts = reach(usual), Counter[Fate]()
    if rare := [m.target for m in mutants if callable(m.target) and not reached[m.target]]:
        found = reach(others, rare)
        reached |= {kernel: found[kernel] for kernel in rare}
    for mutant in mutants:
        fate, passed = fate_of(mutant, reached[mutant.target])
        counts[fate] += 1
        if fate is not Fate.CAUGHT or options.verbose:
            print(
                f"{mutant.name}: {fate.value}", *(f"\n    passed: {p}" for p in passed), flush=True
            )
    print("; ".join(f"{fate.value}: {counts[fate]}" for fate in Fate))
    parser.exit(int(counts[Fate.ESCAPED] > 0))


if __name__ == "__main__":
    main()
