"""Prove that `verify` cannot be fooled: ``python -m r_reference.mutate [--match TEXT]``.

Each mutant spoils one thing: what a kernel returns, a result that departs from R, or the choice
that ``r_compat`` makes. Calls that reach it are then verified, and one must be a mismatch.
"""

import argparse
import functools
import importlib
import inspect
import itertools
import pkgutil
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any

from matplotlib import pyplot

import scmamp
from r_reference._probes import Probe, all_probes
from r_reference._spoiling import GROSS, SLIGHT, spoiled, spoiled_result
from scmamp import _kernels
from scmamp._differences import Difference, Kind, registry, tracing
from scmamp.bridge import verifying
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
    #: Each makes the fault while a probe runs. A later one is tried if the earlier have no effect.
    faults: list[Callable[[Probe], AbstractContextManager[None]]]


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
def _spoiling(function: Callable[..., Any], factor: float, probe: Probe) -> Iterator[None]:
    """The function's results are spoiled, under whichever name it is called."""
    _forget_cached_results()
    try:
        with watching([function], lambda _, call, a, kw: spoiled(call(*a, **kw), factor)):
            yield
    finally:
        _forget_cached_results()


@contextmanager
def _spoiling_after(difference: Difference, probe: Probe) -> Iterator[None]:
    """The probe's result is spoiled, but only in a call that departs from R in this way."""

    def call_and_spoil(_: Any, call: Any, args: Any, kwargs: Any) -> Any:
        with tracing() as trace:
            result = call(*args, **kwargs)
        return spoiled_result(result) if difference in trace.departed else result

    with watching([probe.function], call_and_spoil):
        yield


@contextmanager
def _ignoring_r_compat(always: bool, probe: Probe) -> Iterator[None]:
    """The function meets its differences as usual, but returns what ``r_compat=always`` gives."""

    def call_both(_: Any, call: Any, args: Any, kwargs: Any) -> Any:
        call(*args, **kwargs)
        return call(*args, **kwargs | {"r_compat": always})

    with watching([probe.function], call_both):
        yield


def all_mutants() -> list[Mutant]:
    mutants = [
        Mutant(f"kernel {name}", f, [partial(_spoiling, f, by) for by in (SLIGHT, GROSS)])
        for name, f in kernels().items()
    ]
    for difference in registry():
        key = difference.key
        if difference.kind not in (Kind.REFUSED, Kind.VERSION):
            mutants.append(
                Mutant(f"result after {key}", difference, [partial(_spoiling_after, difference)])
            )
        if difference.kind in (Kind.WRONG, Kind.CONVENTION):
            for name, always in (("never", True), ("always", False)):
                fault = partial(_ignoring_r_compat, always)
                mutants.append(
                    Mutant(f"{name} correcting {key}", (difference, not always), [fault])
                )
    return mutants


def reach(probes: Iterable[Probe], watched: Iterable[Any] = ()) -> dict[Any, list[Probe]]:
    """The probes for each kernel, each difference, and each (difference, r_compat)."""
    reached, met = defaultdict(list), set()

    def notice(function: Any, call: Any, args: Any, kwargs: Any) -> Any:
        met.add(function)
        return call(*args, **kwargs)

    with watching(watched or kernels().values(), notice):
        for probe in probes:
            met.clear()
            _forget_cached_results()
            with tracing() as trace:
                _outcome(probe)
            for kernel in met:
                reached[kernel].append(probe)
            # What compare returns has been checked already, so it is too late to spoil that.
            for difference in trace.departed if probe.function is not scmamp.compare else ():
                reached[difference].append(probe)
                if probe.arguments.get("r_compat") is False:
                    reached[difference, False].append(probe)
                    as_r = replace(probe, arguments=probe.arguments | {"r_compat": True})
                    reached[difference, True].append(as_r)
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
    """What becomes of a mutant, and the calls that it changed and that passed all the same."""
    passed: list[str] = []
    fate = Fate.HARMLESS if probes else Fate.UNREACHED
    for fault, probe in itertools.product(mutant.faults, _varied(probes)[:_MOST_TRIED]):
        usual = _outcome(probe)
        with fault(probe):
            changed = _outcome(probe)
            if changed is None and fate is Fate.HARMLESS:
                fate = Fate.BREAKS
            if changed is None or changed == usual:
                continue
            with verifying() as log:
                probe.call()
        pyplot.close("all")
        if log.mismatches:
            return Fate.CAUGHT, passed
        fate = Fate.ESCAPED
        passed += [probe.name] if all(log.calls) else []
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
