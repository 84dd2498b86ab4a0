"""The parity report, and what the command says."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from scmamp._differences import Difference, Kind
from scmamp._port.trace.run import Run
from scmamp._port.translate.drafting import Draft, Step
from scmamp.bridge._compare import Verdict
from scmamp.bridge._render import escape, explanation, markdown, one_line, tally

_METHOD = (
    "R's values are those of the study's own run. A plot leaves none, so R draws it again from "
    "our arguments, and the positions, groups and curves are compared. A call is live if study.py "
    "computes all that leads to it from inputs/. The script stops at a frozen value if anything "
    "that the value was computed from has changed."
)
#: The command lists so many entries of each kind. The report has them all.
_MOST_SAID = 8


def port_record(run: Run, draft: Draft) -> dict[str, Any]:
    """The keys of ``port`` in parity.json that tell what was translated."""
    numbered = list(enumerate(draft.steps, 1))
    return {
        "not_ported": [number for number, step in numbered if step.left_out],
        "live": [number for number, step in numbered if step.is_live],
        "frozen": [
            {"source": freeze.key, "code": freeze.code, "reason": freeze.reason}
            for freeze in draft.frozen
            if freeze.values and not freeze.is_data
        ],
        "untranslated": [
            {"source": freeze.key, "code": freeze.code, "reason": freeze.reason}
            for freeze in draft.frozen
            if not freeze.values
        ],
        "not_carried_over": [{"source": str(place), "what": what} for place, what in draft.remarks],
        "skipped": [
            {"source": str(one.place), "what": one.what} for one in dict.fromkeys(run.skipped)
        ],
        "paths": [{"given": given, "used": used} for given, used in _moved(run)],
    }


def _moved(run: Run) -> Iterable[tuple[str, str]]:
    def shown(path: Path) -> str:
        if run.folder.resolve() in path.parents:
            return "a temporary folder"
        return (
            path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        ).as_posix()

    return dict.fromkeys((use.given, shown(use.found)) for use in run.files if use.moved)


def liveness(steps: Sequence[Step]) -> str:
    live = sum(step.is_live for step in steps)
    return f"Live: {live} of {len(steps)} call{'s' * (len(steps) != 1)}."


def _entries(port: dict[str, Any], steps: Sequence[Step]) -> dict[str, list[str]]:
    def values(key: str) -> list[str]:
        return [f"{one['source']}: {one['code']}, since {one['reason']}" for one in port[key]]

    left_out = [f"{step.call.source}: {step.left_out}" for step in steps if step.left_out]
    return {
        "frozen": values("frozen"),
        "not run": values("untranslated"),
        "not ported": list(dict.fromkeys(left_out)),
        "left out": [f"{one['source']}: {one['what']}" for one in port["not_carried_over"]],
        "skipped": [f"{one['source']}: {one['what']}" for one in port["skipped"]],
        "path": [f"{one['given']} was taken to be {one['used']}" for one in port["paths"]],
    }


def report(record: dict[str, Any], steps: Sequence[Step]) -> str:
    port = record["port"]
    entries = _entries(port, steps)
    preface = [liveness(steps), escape(f"The study's SHA-256 is {port['study_sha256']}."), _METHOD]
    if port["stopped"]:
        preface.insert(0, f"**Incomplete.** {escape(port['stopped'])}")
    sections = {
        "Numbers that rest on a known fault of R": list(_faults(steps)),
        "Frozen values": entries["frozen"],
        "Lines that R did not run and that have no translation": entries["not run"],
        "Not carried over": entries["not ported"] + entries["left out"],
        "Skipped when the study ran": entries["skipped"],
        "Paths that were not where the study says": entries["path"],
    }
    for title, items in sections.items():
        preface += [f"## {title}", "\n".join(f"- {escape(item)}" for item in items) or "None."]
    calls = [step.verification for step in steps]
    return markdown(
        record, calls, f"Parity of study.py with {port['study']}", [*preface, "## All calls"]
    )


def summary(port: dict[str, Any], steps: Sequence[Step], out: Path) -> str:
    calls = [step.verification for step in steps]
    lines = [tally(calls), liveness(steps)]
    lines += [
        " ".join([f"  MISMATCH    {c.source}: {c.r_function}", *c.notes])
        for c in calls
        if c.verdict is Verdict.MISMATCH
    ]
    for word, items in _entries(port, steps).items():
        lines += [f"  {word:<11} {item}" for item in items[:_MOST_SAID]]
        if len(items) > _MOST_SAID:
            lines.append(f"  {word:<11} and {len(items) - _MOST_SAID} more")
    if faulty := [faults for step in steps if (faults := _faults_of(step))]:
        keys = dict.fromkeys(difference.key for faults in faulty for difference in faults)
        lines.append(f"Calls that rest on a known fault of R: {len(faulty)} ({', '.join(keys)}).")
    lines.append(f"Wrote {out / 'study.py'} and {out / 'parity.md'}.")
    return "\n".join(map(one_line, lines))


def _faults_of(step: Step) -> dict[Difference, bool]:
    """The faults of R behind the study's result, and for each whether ours repeats it."""
    found = step.verification
    shown = [d for d in found.differences if d.kind in (Kind.WRONG, Kind.ACCIDENT)]
    avoided = dict.fromkeys(shown if shown and step.call.error is None else (), False)
    return avoided | dict.fromkeys(found.r_faults, True)


def _faults(steps: Sequence[Step]) -> Iterator[str]:
    places: dict[tuple[Difference, bool], list[str]] = {}
    for number, step in enumerate(steps, 1):
        for fault in _faults_of(step).items():
            places.setdefault(fault, []).append(f"{number} ({step.call.source})")
    for (difference, repeated), calls in places.items():
        ours = "study.py repeats it" if repeated else "study.py does not repeat it"
        which = f"Call{'s' * (len(calls) > 1)} {', '.join(calls)}"
        yield f"{which}; {ours}. {explanation(difference)}"
