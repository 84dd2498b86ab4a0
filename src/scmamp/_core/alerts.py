"""The package's warnings, always attributed to the caller's own line."""

import inspect
import warnings
from collections.abc import Iterable


class RCompatWarning(UserWarning):
    """The result repeats a number that R gets wrong. ``r_compat=False`` gives the right one."""


class InputWarning(UserWarning):
    """Part of the input was left out, has no effect, or looks like a mistake."""


def warn(message: str, category: type[Warning] = InputWarning) -> None:
    """Warn at the first frame outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("scmamp."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def quote(label: object) -> str:
    """A label as a message shows it: text in quotes, a number bare."""
    return repr(str(label)) if isinstance(label, str) else str(label)


def listing(labels: Iterable[object], most: int = 10) -> str:
    """Labels for a message, cut short after `most`."""
    labels = list(labels)
    shown = ", ".join(quote(label) for label in labels[:most])
    return shown if len(labels) <= most else f"{shown} and {len(labels) - most} more"
