"""How a message names an option: as a keyword in Python, and as a flag while a command runs."""

import os
import shlex
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

#: The switches whose flag is not the option's own name.
_SWITCHES = {("decreasing", False): "--lower-is-better", ("header", False): "--no-header"}
_NO_VALUE = object()


@dataclass(frozen=True)
class Command:
    """A command that is running."""

    #: What stands before the options, such as ``["scmamp", "compare", "results.csv"]``.
    start: Sequence[str]
    #: The keywords that it has a flag for.
    flags: Collection[str]
    #: The options that the user gave, by keyword.
    given: Mapping[str, object]


_running: ContextVar[Command | None] = ContextVar("running", default=None)


@contextmanager
def running(command: Command) -> Iterator[None]:
    """Make the messages of this block, in this thread, name the flags of `command`."""
    token = _running.set(command)
    try:
        yield
    finally:
        _running.reset(token)


def is_flag(name: str) -> bool:
    """Whether a command is running that has a flag for the keyword `name`."""
    command = _running.get()
    return command is not None and name in command.flags


def is_given(name: str) -> bool:
    """Whether a command is running that was given the flag for the keyword `name`."""
    command = _running.get()
    return command is not None and name in command.given


def named(name: str) -> str:
    """An option as the subject of a sentence: ``alpha``, or ``--alpha``."""
    return f"--{name.replace('_', '-')}" if is_flag(name) else name


def option(name: str, value: object = _NO_VALUE) -> str:
    """An option as the user types it: ``fold=`` and ``sep=';'``, or ``--fold`` and ``--sep ';'``.

    A switch that is off has no flag, so ``option("r_compat", False)`` is ``no --r-compat``.
    """
    if not is_flag(name):
        return f"{name}=" if value is _NO_VALUE else f"{name}={value!r}"
    if value is _NO_VALUE:
        return named(name)
    return _for_shell(_words(name, value)) or f"no {named(name)}"


def options(**values: object) -> str:
    """Several options: ``problem='a', value='b'``, or ``--problem a --value b``."""
    separator = ", " if _running.get() is None else " "
    return separator.join(option(name, value) for name, value in values.items())


def command_line(**changes: object) -> str | None:
    """The running command with `changes` to its options, where None takes one away.

    Outside a command there is no such line, and the result is None.
    """
    command = _running.get()
    if command is None:
        return None
    wanted = {**command.given, **changes}
    flags = [word for name, value in wanted.items() for word in _words(name, value)]
    return _for_shell([*command.start, *flags])


def _words(name: str, value: object) -> list[str]:
    """The arguments that give an option this value."""
    flag = f"--{name.replace('_', '-')}"
    if value is None or (name, value) == ("decreasing", True):
        return []
    if isinstance(value, bool):
        switch = _SWITCHES.get((name, value), flag if value else None)
        return [switch] if switch else []
    texts = list(map(str, value if isinstance(value, list | tuple) else [value]))
    if any(text.startswith("-") for text in texts):  # argparse would take it for a flag.
        return [f"{flag}={text}" for text in texts]
    return [flag, *texts] if texts else []


def _for_shell(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
