"""Doubts and errors, each with options that have been tried and found to settle it."""

from dataclasses import replace

from scmamp._alerts import collecting, warn
from scmamp._options import command_line, is_flag, option, options
from scmamp.tables.read._attempt import Outcome, attempt
from scmamp.tables.read._raw import Remedy, Unreadable
from scmamp.tables.read._record import Reading
from scmamp.tables.read._request import Request
from scmamp.tables.read._source import Source
from scmamp.tables.read.judge._directions import untold_direction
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
    settled = _settle(strong, source, request, earlier) if strong else None
    if settled and stop:
        escape = f" To go on regardless, add {option('as_is', True)}." if is_flag("as_is") else ""
        raise _error(source, replace(settled, message=settled.message + escape))
    judged = []
    for outcome in outcomes:
        said = outcome.reading.doubts
        doubts = [settled if settled and doubt == strong else doubt for doubt in outcome.doubts]
        doubts = [replace(doubt, remedy=request.changes(doubt.remedy)) for doubt in doubts]
        messages = [text for text in dict.fromkeys(map(_advised, doubts)) if text not in said]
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
    doubts: list[Doubt] = [first]
    remedy: Remedy = {}
    while remedy | doubts[-1].remedy != remedy and len(doubts) <= _STEPS:
        remedy |= doubts[-1].remedy
        try:
            with collecting():
                outcomes = attempt(source, request.with_options(remedy), earlier)
        except Unreadable as error:
            doubts.append(Doubt(str(error), error.remedy))
            continue
        if doubt := _first_strong(outcomes) or _best_guess(outcomes):
            doubts.append(doubt)
            continue
        caveat = untold_direction([outcome.part for outcome in outcomes])
        caveat += _untold_correlation(outcomes[0])
        return Doubt(_joined(doubts) + caveat, request.changes(remedy), strong=True)
    return Doubt(_joined(doubts), strong=True)


def _best_guess(outcomes: list[Outcome]) -> Doubt | None:
    """A doubt too weak to stop for may still be the better side of a choice that must be made."""
    doubts = (doubt for outcome in outcomes for doubt in outcome.doubts)
    return next((d for d in doubts if "decreasing" in d.remedy or "transpose" in d.remedy), None)


def _untold_correlation(outcome: Outcome) -> str:
    """The folds of one problem need rho, which no table shows: 10 folds may be 5 times 2."""
    runs = outcome.reading.runs[1]
    if outcome.reading.n_problems > 1 or not is_flag("rho") or " --rho " in str(command_line()):
        return ""
    return (
        " The runs of one problem also need their correlation: add "
        f"{option('rho', f'{1 / runs:.3g}')} if they are one {runs}-fold cross-validation, or "
        f"{option('rho', 0)} if they are independent."
    )


def _joined(doubts: list[Doubt]) -> str:
    return " ".join(dict.fromkeys(doubt.message for doubt in doubts))


def _error(source: Source, doubt: Doubt) -> ValueError:
    message = f"{source.name}: {doubt.message}" if source.name else doubt.message
    if doubt.remedy and (line := command_line(**doubt.remedy)):
        message += f" This command reads the table as it seems to be meant:\n\n    {line}"
        return Misread(message, doubt.remedy)
    return Misread(_advised(replace(doubt, message=message)), doubt.remedy)


def _advised(doubt: Doubt) -> str:
    if not doubt.remedy:
        return doubt.message
    added = {name: value for name, value in doubt.remedy.items() if value is not None}
    steps = [f"pass {options(**added)}"] if added else []
    steps += [f"leave out {option(name)}" for name in doubt.remedy if name not in added]
    purpose = "To read the table as it seems to be meant" if doubt.strong else "To change that"
    return f"{doubt.message} {purpose}, {' and '.join(steps)}."
