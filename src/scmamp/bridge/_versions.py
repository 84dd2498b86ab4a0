"""What follows when the R that runs, or one of its packages, is not the one that we mirror."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from scmamp._differences import Difference
from scmamp._differences import versions as known
from scmamp.bridge._mirrors import Arguments, Mirror, python_name
from scmamp.bridge._session import has_long_double, version

#: The versions whose numbers we give by default. Of R, any 4.4 will do.
MIRRORED = {"base": "4.4", "scmamp": "0.3.2", "PMCMRplus": "1.9.12", "PMCMR": "4.3"}
#: The options that follow R itself. Those of old packages bring back their faults.
OPTIONS_OF_R = ("r_version", "long_double")


@dataclass(frozen=True)
class _Switch:
    """An option of ours that gives another version's numbers."""

    difference: Difference
    option: str
    #: The option's value for the R that runs, or None if that lacks the package.
    running: Callable[[], Any]
    #: Whether a value of the option gives other numbers than the default does.
    is_other: Callable[[Any], bool]
    #: Whether the option can change a call of the function with this name.
    matters: Callable[[str, Arguments], bool] = lambda name, arguments: True


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))


def _scmamp_version() -> str | None:
    """That of the two versions known to us which R's scmamp behaves like."""
    found = version("scmamp")
    return found and ("0.2.55" if _numbers(found) < (0, 3) else "0.3.2")


def _aligns(name: str, arguments: Arguments) -> bool:
    usual = "friedman" if name == "postHocTest" else "aligned ranks"
    return bool(arguments.get("test", usual) == "aligned ranks")


def _ranks_groups_upwards(name: str, arguments: Arguments) -> bool:
    ranks_groups = arguments.get("use_rank") and arguments.get("group_by") is not None
    return bool(ranks_groups and not arguments.get("decreasing", True))


_SWITCHES = (
    _Switch(
        known.EXACT_WITH_TIES,
        "r_version",
        lambda: ".".join(str(version("base")).split(".")[:2]),
        lambda chosen: _numbers(chosen) >= (4, 6),
    ),
    _Switch(
        known.OLD_GROUP_SUMMARY,
        "scmamp_version",
        _scmamp_version,
        lambda chosen: chosen == "0.2.55",
        _ranks_groups_upwards,
    ),
    _Switch(
        known.OLD_CONOVER,
        "pmcmrplus_version",
        lambda: version("PMCMRplus"),
        lambda chosen: _numbers(chosen) < (1, 9, 10),
    ),
    _Switch(
        known.NO_LONG_DOUBLE, "long_double", lambda: has_long_double(), lambda has: not has, _aligns
    ),
)

#: What else old versions do otherwise, for which we have no option: the package, the version that
#: changed it, a pattern of R's functions, and the old behaviour.
_CHANGES = (
    ("scmamp", "0.3", "plot[CR]*", "plotCD and plotRanking draw other bars, and can fail"),
    ("scmamp", "0.3", "postHocTest", "postHocTest can fail on groups that are text"),
    ("scmamp", "0.3", "b[A-Z]*", "there are no Bayesian tests"),
    ("PMCMRplus", "1.9.11", "ad[A-Z]*", "the Anderson-Darling tests give other results"),
    ("PMCMRplus", "1.9.9", "skillingsMackTest", "skillingsMackTest misreads absent cells"),
    ("PMCMRplus", "1.5.1", "kwManyOneNdwTest", "one-sided kwManyOneNdwTest is wrong"),
    ("PMCMRplus", "1.4.2", "frd*", "the frd tests depend on the order of the rows in long form"),
    ("PMCMRplus", "1.4.2", "quadeAllPairsTest", "quadeAllPairsTest depends on the rows' order"),
    ("PMCMRplus", "1.3.0", "tamhaneT2Test", "tamhaneT2Test has other p-values"),
)


def options_for(function: Callable[..., Any], arguments: Arguments) -> dict[str, Any]:
    """The keyword arguments that make a call of ours follow the R and the packages that run."""
    return {switch.option: switch.running() for switch in _set_otherwise(function, arguments)}


def version_differences(function: Callable[..., Any], arguments: Arguments) -> set[Difference]:
    """The differences between the versions that a call follows and those that run."""
    return {switch.difference for switch in _set_otherwise(function, arguments)}


def _set_otherwise(function: Callable[..., Any], arguments: Arguments) -> Iterator[_Switch]:
    name = python_name(function).removeprefix("scmamp.")
    for switch in _SWITCHES:
        if name in switch.difference.functions and switch.matters(name, arguments):
            running, chosen = switch.running(), arguments.get(switch.option)
            follows_other = chosen is not None and switch.is_other(chosen)
            if running is not None and switch.is_other(running) != follows_other:
                yield switch


def is_version(package: str, wanted: str) -> bool:
    """Whether R has that version of the package. "4.4" stands for any 4.4.x."""
    return f"{version(package)}.".startswith(f"{wanted}.")


def possible_causes(mirror: Mirror) -> list[str]:
    """For a call that R does not confirm, how the versions that ran may explain that."""
    causes = []
    for package in MIRRORED.keys() & {"base", mirror.package, *mirror.needs}:
        found = version(package)
        if found and not is_version(package, MIRRORED[package]):
            changes = _old_behaviour(package, found, mirror.r_name)
            likelihood = "is the likely cause" if changes else "may be the cause"
            causes.append(f"{_contrast(package, found)}, which {likelihood}.{changes}")
    if not has_long_double():
        causes.append("This R has no long double, so its sums round and tie in another way.")
    return sorted(causes)


def remarks_on(package: str, found: str) -> list[str]:
    """What a user should know about the version of R or of a package that was found."""
    if package not in MIRRORED or f"{found}.".startswith(f"{MIRRORED[package]}."):
        return []
    switched = {
        known.EXACT_WITH_TIES: package == "base" and _numbers(found) >= (4, 6),
        known.OLD_GROUP_SUMMARY: package == "scmamp" and _numbers(found) < (0, 3),
        known.OLD_CONOVER: package == "PMCMRplus" and _numbers(found) < (1, 9, 10),
    }
    differences = [f"{d.in_r} {d.here}" for d, applies in switched.items() if applies]
    return [f"{_contrast(package, found)}.{_old_behaviour(package, found)}", *differences]


def _contrast(package: str, found: str) -> str:
    name = "R" if package == "base" else package
    return f"This is {name} {found}, while pyscmamp mirrors {MIRRORED[package]}"


def _old_behaviour(package: str, found: str, r_function: str | None = None) -> str:
    changes = [
        behaviour
        for name, changed_in, pattern, behaviour in _CHANGES
        if name == package and _numbers(found) < _numbers(changed_in)
        if r_function is None or fnmatchcase(r_function, pattern)
    ]
    return f" In that version, {'; '.join(changes)}." if changes else ""
