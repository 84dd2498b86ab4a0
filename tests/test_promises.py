"""A program written against a release keeps working: its names, arguments, fields and flags.

promises/surface.json lists what is promised. ``python tests/test_promises.py`` adds to it what is
newly public. It never changes or removes a promise.
"""

import argparse
import dataclasses
import inspect
import json
import pkgutil
from pathlib import Path

import pytest

import scmamp
from scmamp import cli

PROMISES = Path(__file__).with_name("promises") / "surface.json"
#: Marks a parameter that a caller may leave out.
OPTIONAL = ("=", "*args", "**options")


def parameters_of(function):
    """Each parameter as ``position:name=default``, with a star for the position of a keyword."""
    described = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_POSITIONAL:
            described.append("*args")
        elif parameter.kind is parameter.VAR_KEYWORD:
            described.append("**options")
        else:
            place = "*" if parameter.kind is parameter.KEYWORD_ONLY else position
            default = getattr(parameter.default, "__name__", repr(parameter.default))
            ending = "" if parameter.default is parameter.empty else f"={default}"
            described.append(f"{place}:{parameter.name}{ending}")
    return described


def members_of(cls):
    """A class's fields, with the positions that ``result[2]`` relies on, and its other members."""
    fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    inherited = dir(BaseException) if issubclass(cls, BaseException) else []
    others = [n for n in dir(cls) if not n.startswith("_") and n not in (*fields, *inherited)]
    return [f"field {position}:{name}" for position, name in enumerate(fields)] + others


def commands():
    """The parser of each command, by the words that start it."""
    (choice,) = (a for a in cli._parser()._actions if isinstance(a, argparse._SubParsersAction))
    return {f"scmamp {name}": parser for name, parser in choice.choices.items()}


def parts_of(name):
    """What a command, function or class has today. None if nothing has that name."""
    if " " in name:
        parser = commands().get(name)
        return parser and [flag for action in parser._actions for flag in action.option_strings]
    try:
        item = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return None
    if inspect.isclass(item):
        return members_of(item)
    return parameters_of(item) if inspect.isfunction(item) else []


def public_names():
    """The commands, the public names, and each result class under the name that a pickle holds."""
    names, modules = list(commands()), [scmamp]
    for module in modules:
        members = {name: getattr(module, name) for name in module.__all__}
        modules += [member for member in members.values() if inspect.ismodule(member)]
        names += [f"{module.__name__}.{name}" for name in members]
    classes = [getattr(scmamp.results, name) for name in scmamp.results.__all__]
    names += [f"{cls.__module__}.{cls.__qualname__}" for cls in classes]
    methods = [
        f"{name}.{member}"
        for name in names
        if " " not in name and inspect.isclass(cls := pkgutil.resolve_name(name))
        for member, value in vars(cls).items()
        if inspect.isfunction(value) and not member.startswith("_")
    ]
    return names + methods


def breaches(promised):
    """Each way in which a program that relies on these promises could fail today."""
    found = []
    for name, parts in promised.items():
        today = parts_of(name)
        if today is None:
            found.append(f"{name} is gone")
            continue
        found += [f"{name} lost {part}" for part in parts if part not in today]
        if " " not in name and inspect.isfunction(pkgutil.resolve_name(name)):
            added = [part for part in today if part not in parts]
            required = [part for part in added if not any(mark in part for mark in OPTIONAL)]
            found += [f"{name} now needs {part}" for part in required]
    return found


def extended(promised):
    """The promises, with all that is newly public added."""
    if broken := breaches(promised):
        raise SystemExit("Nothing is added while a promise is broken:\n" + "\n".join(broken))
    return {name: parts_of(name) for name in sorted({*promised, *public_names()})}


def read():
    return json.loads(PROMISES.read_text(encoding="utf-8"))


def test_no_promise_is_broken():
    assert breaches(read()) == []


def test_all_that_is_public_is_promised():
    assert extended(read()) == read(), "run python tests/test_promises.py"


@pytest.mark.parametrize(
    ("promised", "breach"),
    [
        ({"scmamp.removed": []}, "scmamp.removed is gone"),
        ({"scmamp.shafferCounts": ["0:renamed"]}, "lost 0:renamed"),
        ({"scmamp.shafferCounts": []}, "now needs 0:k"),
        ({"scmamp.bSignedRankTest": ["0:x", "2:s=0.6"]}, "lost 2:s=0.6"),
        ({"scmamp.Comparison": ["field 1:summary"]}, "lost field 1:summary"),
        ({"scmamp.Comparison.save": ["0:self", "1:path"]}, "lost 1:path"),
        ({"scmamp compare": ["--removed"]}, "lost --removed"),
    ],
)
def test_a_broken_promise_cannot_be_overwritten(promised, breach):
    with pytest.raises(SystemExit, match=breach):
        extended(promised)


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(parts)}" for name, parts in extended(read()).items()]
    PROMISES.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{len(lines)} names are promised.")
