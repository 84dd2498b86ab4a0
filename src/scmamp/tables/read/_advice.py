"""Doubts and errors, each with options that have been tried and found to settle it."""

from dataclasses import replace

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._options import command_line, is_flag, option, options
from scmamp.tables.read._attempt import Outcome, attempt
from scmamp.tables.read._raw import Remedy, SeveralTables, Unreadable
from scmamp.tables.read._record import Reading
from scmamp.tables.read._request import Request
from scmamp.tables.read._rivals import advise, advise_table
from scmamp.tables.read._settling import Advice, first_strong
from scmamp.tables.read._source import Source
from scmamp.tables.read.judge._correlation import doubt_correlation
from scmamp.tables.read.judge._doubt import Doubt


class Misread(ValueError):
    """A table cannot be read as it was described. `remedy` has the options that would read it."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy or {}


def read_and_judge(
    source: Source, request: Request, *, stop: bool = False, earlier: Reading | None = None
) -> list[Outcome]:
    """Read a source, and warn of each doubt. With `stop`, a strong doubt is an error."""
    # Solvers write the largest float for "no solution", and the signs multiply such sizes.
    with np.errstate(over="ignore", invalid="ignore"):
        return _judged(source, request, stop, earlier)


def _judged(source: Source, request: Request, stop: bool, earlier: Reading | None) -> list[Outcome]:
    try:
        outcomes = attempt(source, request, earlier)
    except SeveralTables as error:
        raise _error(source, advise_table(error, source, request)) from None
    except Unreadable as error:
        raise _error(source, advise(Doubt(str(error), error.remedy), source, request)) from None
    strong = first_strong(outcomes)
    advice = advise(strong, source, request, earlier) if strong else []
    if advice and stop:
        escape = f"To go on regardless, add {option('as_is', True)}." if is_flag("as_is") else ""
        raise _error(source, advice, escape)
    if stop and (rho := doubt_correlation(outcomes[0].part, outcomes[0].reading)):
        raise _error(source, [Advice((rho.message,), {}, outcomes[0], rho.remedy)])
    judged = []
    for outcome in outcomes:
        said = outcome.reading.doubts
        texts = [
            _in_words(advice) if doubt == strong else _with_remedy(doubt, request)
            for doubt in outcome.doubts
        ]
        messages = [text for text in dict.fromkeys(texts) if text not in said]
        for message in messages:
            warn(message)
        judged.append(replace(outcome, reading=replace(outcome.reading, doubts=(*said, *messages))))
    return judged


def _error(source: Source, advice: list[Advice], escape: str = "") -> ValueError:
    best = advice[0]
    start = f"{source.name}: " if source.name else ""
    if not (best.remedy and command_line()):
        return Misread(f"{start}{_in_words(advice)} {escape}".rstrip(), best.remedy)
    reasons = " ".join(filter(None, [*best.reasons, escape]))
    paragraphs = []
    for each in advice:
        opening = f"{start}{reasons} This command" if each is best else "Or else, this one"
        line = command_line(**each.remedy or {})
        paragraphs.append(f"{opening} {_effect(each)}:\n\n    {line}")
    return Misread("\n\n".join(paragraphs), best.remedy)


def _effect(advice: Advice) -> str:
    """What some options lead to, so that a wrong guess shows before it is followed."""
    assert advice.outcome is not None
    reading = advice.outcome.reading
    algorithms = f"{len(reading.algorithms)} algorithms ({listing(reading.algorithms, 3)})"
    if reading.n_problems == 1:
        problems = f"the {reading.runs[1]} runs of one problem"
    else:
        examples = (
            f" ({listing(reading.first_problems[:2])}, ...)" if reading.first_problems else ""
        )
        problems = f"{reading.n_problems} problems{examples}"
    return f"compares {algorithms} on {problems}"


def _in_words(advice: list[Advice]) -> str:
    best, *rivals = advice
    sentences = list(best.reasons)
    if best.remedy:
        sentences.append(f"To read the table as it seems to be meant, {_steps(best.remedy)}.")
    for rival in rivals:
        sentences.append(f"Otherwise {_steps(rival.remedy or {})}, which {_effect(rival)}.")
    return " ".join(sentences)


def _with_remedy(doubt: Doubt, request: Request) -> str:
    if not (remedy := request.changes(doubt.remedy)):
        return doubt.message
    purpose = "To read the table as it seems to be meant" if doubt.strong else "To change that"
    return f"{doubt.message} {purpose}, {_steps(remedy)}."


def _steps(remedy: Remedy) -> str:
    added = {name: value for name, value in remedy.items() if value is not None}
    steps = [f"pass {options(**added)}"] if added else []
    steps += [f"leave out {option(name)}" for name in remedy if name not in added]
    return " and ".join(steps)
