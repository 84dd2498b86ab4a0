"""Following a doubt's remedy, and those of the doubts after it, until a table reads cleanly."""

from dataclasses import dataclass, replace

from scmamp._alerts import collecting
from scmamp.tables.read._attempt import Outcome, attempt
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Remedy, Unreadable
from scmamp.tables.read._record import Reading
from scmamp.tables.read._request import Request
from scmamp.tables.read._source import Source
from scmamp.tables.read.judge._correlation import doubt_correlation
from scmamp.tables.read.judge._directions import untold_direction
from scmamp.tables.read.judge._doubt import Doubt

#: The most remedies that are applied, one after another, to find the right options.
_STEPS = 10


@dataclass(frozen=True)
class Advice:
    """Where some remedies lead."""

    #: The message of each doubt on the way.
    reasons: tuple[str, ...]
    #: The sum of their remedies.
    tried: Remedy
    #: The first metric as it is then read, or None if they lead to no clean reading.
    outcome: Outcome | None = None
    #: The options to suggest. There are none without a clean reading, since advice must never
    #: merely silence a doubt.
    remedy: Remedy | None = None


def settle(
    first: Doubt, source: Source, request: Request, earlier: Reading | None = None
) -> Advice:
    """Follow the strong doubts, and then each weak one that leads to a reading as clean."""
    advice, outcomes = _follow(Advice((), {}), first, source, request, earlier)
    considered: set[str] = set()
    while guess := _best_guess(outcomes, considered):
        considered.add(guess.message)
        further, then = _follow(advice, guess, source, request, earlier)
        if then:
            advice, outcomes = further, then
    return _concluded(advice, outcomes, source, request) if outcomes else advice


def _follow(
    start: Advice, first: Doubt, source: Source, request: Request, earlier: Reading | None
) -> tuple[Advice, list[Outcome]]:
    """The advice after a doubt and the strong ones that follow it, with any clean reading."""
    reasons, tried, doubt = [*start.reasons], start.tried, first
    outcomes: list[Outcome] = []
    for _ in range(_STEPS):
        reasons.append(doubt.message)
        if tried | doubt.remedy == tried:
            break
        tried = tried | doubt.remedy
        try:
            with collecting():
                found = attempt(source, request.with_options(tried), earlier)
        except Unreadable as error:
            doubt = Doubt(str(error), error.remedy)
            continue
        if (strong := first_strong(found)) is None:
            outcomes = found
            break
        doubt = strong
    return Advice(tuple(dict.fromkeys(reasons)), tried), outcomes


def first_strong(outcomes: list[Outcome]) -> Doubt | None:
    return next((doubt for outcome in outcomes for doubt in outcome.doubts if doubt.strong), None)


def _best_guess(outcomes: list[Outcome], considered: set[str]) -> Doubt | None:
    """A doubt too weak to stop for may still be the better side of a choice that must be made."""
    doubts = (doubt for outcome in outcomes for doubt in outcome.doubts if doubt.likely)
    fresh = (doubt for doubt in doubts if doubt.remedy and doubt.message not in considered)
    return next(fresh, None) if len(considered) < _STEPS else None


def _concluded(advice: Advice, outcomes: list[Outcome], source: Source, request: Request) -> Advice:
    """Advice that reads cleanly, with what the analysis will need besides."""
    first = outcomes[0]
    remedy = request.changes(_shortened(advice.tried, first.part, request))
    reasons = [*advice.reasons, untold_direction([each.part for each in outcomes], source.name)]
    if rho := doubt_correlation(first.part, first.reading):
        remedy |= rho.remedy
        reasons.append(rho.message)
    return replace(advice, reasons=tuple(filter(None, reasons)), outcome=first, remedy=remedy)


def _shortened(remedy: Remedy, part: Part, request: Request) -> Remedy:
    """A remedy that names the columns to keep, where they are fewer than those to leave out."""
    raw, kept = part.layout.raw, list(part.table.columns)
    numbers = [j for j in part.layout.unused if not is_text(raw.columns[j], request.form)]
    needless = {raw.names[j] for j in numbers}.difference(request.names("exclude"))
    excluded = remedy.get("exclude", [])
    rest = [name for name in excluded if name not in needless]
    if part.layout.is_long or len(excluded) - len(rest) < len(kept):
        return remedy
    return remedy | {"algorithms": kept, "exclude": rest or None}
