"""Doubts and errors, each with options that have been tried and found to settle it."""

from dataclasses import replace

from scmamp._alerts import collecting, warn
from scmamp._options import command_line, is_flag, option, options
from scmamp.tables.read._attempt import Outcome, attempt
from scmamp.tables.read._raw import Remedy, Unreadable
from scmamp.tables.read._record import Reading
from scmamp.tables.read._request import Request
from scmamp.tables.read._source import Source
from scmamp.tables.read.judge._doubt import Doubt

#: The most remedies that are applied, one after another, to find the right options.
_STEPS = 8


class Misread(ValueError):
    """A table cannot be read as it was described. `remedy` has the options that would read it."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy or {}


def read_and_judge(
    source: Source, request: Request, *, stop: bool = False, earlier: Reading | None = None
) -> list[Outcome]:
    """Read a source, and warn of each doubt. With `stop`, a strong doubt is an error."""
    try:
        outcomes = attempt(source, request, earlier)
    except Unreadable as error:
        raise _error(source, _settle(Doubt(str(error), error.remedy), source, request)) from None
    strong = _first_strong(outcomes)
    settled = strong and _settle(strong, source, request, earlier)
    if settled and stop:
        escape = f" If it is read rightly, add {option('as_is', True)}." * is_flag("as_is")
        raise _error(source, replace(settled, message=settled.message + escape))
    judged = []
    for outcome in outcomes:
        said = outcome.reading.doubts
        doubts = [settled if settled and doubt == strong else doubt for doubt in outcome.doubts]
        messages = [
            message for message in dict.fromkeys(map(_warning, doubts)) if message not in said
        ]
        for message in messages:
            warn(message)
        judged.append(replace(outcome, reading=replace(outcome.reading, doubts=(*said, *messages))))
    return judged


def _first_strong(outcomes: list[Outcome]) -> Doubt | None:
    return next((doubt for outcome in outcomes for doubt in outcome.doubts if doubt.strong), None)


def _settle(
    first: Doubt, source: Source, request: Request, earlier: Reading | None = None
) -> Doubt:
    """Follow a remedy, and those of the doubts that come after it, until the table reads cleanly.

    The result has all their messages and the sum of their remedies. It has no remedy if they lead
    to no clean reading, since advice must never merely silence a doubt.
    """
    messages: list[str] = []
    remedy: Remedy = {}
    doubt: Doubt | None = first
    for _ in range(_STEPS):
        if doubt is None:
            changes = {k: v for k, v in remedy.items() if v != getattr(request, k, ...)}
            return Doubt(" ".join(messages), changes, strong=True)
        messages += [] if doubt.message in messages else [doubt.message]
        if remedy | doubt.remedy == remedy:
            break
        remedy |= doubt.remedy
        doubt = _next_doubt(source, request.with_options(remedy), earlier)
    return Doubt(" ".join(messages), strong=True)


def _next_doubt(source: Source, request: Request, earlier: Reading | None) -> Doubt | None:
    try:
        with collecting():
            outcomes = attempt(source, request, earlier)
    except Unreadable as error:
        return Doubt(str(error), error.remedy)
    # A doubt that is too weak to stop for is still the best guess, where one must be made.
    guesses = (d for o in outcomes for d in o.doubts if {"decreasing", "transpose"} & set(d.remedy))
    return _first_strong(outcomes) or next(guesses, None)


def _error(source: Source, doubt: Doubt) -> ValueError:
    message = f"{source.name}: {doubt.message}" if source.name else doubt.message
    if doubt.remedy and (line := command_line(**doubt.remedy)):
        message += f" This command reads the table as it seems to be meant:\n\n    {line}"
    elif doubt.remedy:
        message += f" Pass {options(**doubt.remedy)}."
    return Misread(message, doubt.remedy)


def _warning(doubt: Doubt) -> str:
    if not doubt.remedy:
        return doubt.message
    return f"{doubt.message} To change that, pass {options(**doubt.remedy)}."
