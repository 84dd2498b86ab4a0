"""The package's warnings, always attributed to the caller's own line."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

#: The category of each message, in the order of their first appearance.
Notes: TypeAlias = dict[str, type[Warning]]

# warnings.catch_warnings would change the whole process, and does not undo that across threads.
_collected: ContextVar[Notes | None] = ContextVar("collected", default=None)


class RCompatWarning(UserWarning):
    """The result repeats a number that R gets wrong. ``r_compat=False`` gives the right one."""


class InputWarning(UserWarning):
    """Part of the input was left out, has no effect, or looks like a mistake."""


def warn(message: str, category: type[Warning] = InputWarning) -> None:
    """Warn at the first frame outside this package, or add a note if `collecting` is running."""
    notes = _collected.get()
    if notes is not None:
        notes[message] = category
        return
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("scmamp."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def quote(label: object) -> str:
    """A label as a message shows it: text in quotes, a number bare."""
    return repr(str(label)) if isinstance(label, str) else str(label)


def listing(labels: Iterable[Any], most: int = 10, spell: Callable[[Any], str] = quote) -> str:
    """Labels for a message, cut short after `most`."""
    labels = list(labels)
    shown = ", ".join(map(spell, labels[:most]))
    return shown if len(labels) <= most else f"{shown} and {len(labels) - most} more"


@contextmanager
def collecting() -> Iterator[Notes]:
    """Hold back the warnings that `warn` gives in the block, and collect each distinct message.

    This touches only the running thread or task. The warnings of other libraries pass through.
    """
    notes: Notes = {}
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)
