"""Putting one of our calls to R."""

import tempfile
from collections.abc import Iterable, Mapping
from typing import Any

from scmamp._alerts import collecting
from scmamp._core.advice import advice
from scmamp.bridge._checking import OurCall
from scmamp.bridge._fingerprint import paths_read
from scmamp.bridge._mirrors import Arguments, Mirror, RCall, mirrors, r_function
from scmamp.bridge._session import Outcome, evaluate, version
from scmamp.bridge._values import RCode, RValue


class CannotAsk(Exception):
    """There is no way to put a call to R. The message says why, in whole sentences."""


def ask_r(ours: OurCall) -> Outcome:
    """Make the same call in R."""
    mirror = ours.mirror
    if mirror.function not in mirrors():
        raise CannotAsk(
            "R has no such function. To verify the calls that it makes, use `with verifying()`."
        )
    return ask(r_call(mirror, ours), (mirror.package, *mirror.needs))


def r_call(mirror: Mirror, ours: OurCall) -> RCall:
    """R's form of our call."""
    with collecting():  # Our own call has given the warnings.
        return mirror.r_call(for_r(mirror, ours.arguments))


def for_r(mirror: Mirror, arguments: Arguments) -> dict[str, Any]:
    """The arguments with R's functions for ours, and with paths that hold in any folder."""
    changed: dict[str, Any] = {
        name: RCode(counterpart)
        for name, value in arguments.items()
        if callable(value) and (counterpart := r_function(value))
    }
    paths = {name: path.resolve() for name, path in paths_read(mirror.function, arguments).items()}
    return {**arguments, **changed, **paths}


def ask(call: RCall, packages: Iterable[str], definitions: str = "") -> Outcome:
    """Evaluate a call, if R has the `packages` and can take its values."""
    for package in (*packages, *_packages_named(call.values)):
        if version(package) is None:
            raise CannotAsk(f"R lacks the package {package}. {advice(package)}")
    return run_contained(call, definitions)


def run_contained(call: RCall, definitions: str = "") -> Outcome:
    """Evaluate a call so that it leaves nothing behind."""
    if not any(name in call.source for name in ("bHierarchicalTest", "bPlackettLuceModel")):
        return evaluate(call.source, call.values, folder=".", definitions=definitions)
    # R's two Stan tests write files. Only they get a folder of their own, because the working
    # folder belongs to the whole process, and so to every other thread too.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return evaluate(call.source, call.values, folder=folder, definitions=definitions)


def _packages_named(values: Mapping[str, RValue | RCode]) -> list[str]:
    """The packages of the functions among the values."""
    for name, value in values.items():
        if isinstance(value, RValue) and value.type == "closure":
            raise CannotAsk(f"{name} is a Python function that R has no counterpart of.")
    sources = (value.source for value in values.values() if isinstance(value, RCode))
    return [source.partition("::")[0] for source in sources if "::" in source]
