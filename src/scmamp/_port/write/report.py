"""The parity report, as Markdown and as a record."""

from collections.abc import Iterator, Sequence
from typing import Any

from scmamp._differences import Difference, Kind
from scmamp._port.translate.script import SCOPE, Step
from scmamp.bridge._render import escape, explanation, markdown

_PLOTS = (
    "R's values are those of the study's own run. A plot leaves none, so R draws it again from "
    "our arguments, and the positions, groups and curves are compared."
)


def report(record: dict[str, Any], steps: Sequence[Step]) -> str:
    port = record["port"]
    preface = [escape(f"The study's SHA-256 is {port['study_sha256']}."), SCOPE, _PLOTS]
    if port["stopped"]:
        preface.insert(0, f"**Incomplete.** {escape(port['stopped'])}")
    preface += ["## Numbers that rest on a known fault of R", _bullets(_faults(steps))]
    preface += ["## Not carried over", _bullets(_left_out(steps)), "## All calls"]
    calls = [step.verification for step in steps]
    return markdown(record, calls, f"Parity of study.py with {port['study']}", preface)


def faults_of(step: Step) -> dict[Difference, bool]:
    """The faults of R behind the study's result, and for each whether ours repeats it."""
    found = step.verification
    shown = [d for d in found.differences if d.kind in (Kind.WRONG, Kind.ACCIDENT)]
    avoided = dict.fromkeys(shown if step.call.error is None else (), False)
    return avoided | dict.fromkeys(found.r_faults, True)


def _faults(steps: Sequence[Step]) -> Iterator[str]:
    places: dict[tuple[Difference, bool], list[str]] = {}
    for number, step in enumerate(steps, 1):
        for fault in faults_of(step).items():
            places.setdefault(fault, []).append(f"{number} ({step.call.source})")
    for (difference, repeated), calls in places.items():
        ours = "study.py repeats it" if repeated else "study.py does not repeat it"
        which = f"Call{'s' * (len(calls) > 1)} {', '.join(calls)}"
        yield f"{which}; {ours}. {explanation(difference)}"


def _left_out(steps: Sequence[Step]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        parts = [note for note in step.notes if note.startswith("Left out")]
        for reason in [step.left_out] if step.left_out else parts:
            yield f"Call {number} ({step.call.source}), {step.call.name}: {reason}"


def _bullets(items: Iterator[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items) or "None."
