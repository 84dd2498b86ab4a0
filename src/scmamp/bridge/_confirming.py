"""A known difference predicts what each side gives, and here both predictions are tested.

R's value must be the one that our R-compatible computation gives. Our value must be the one that
an independent check gives. A field that differs and has no such check is reported as not checked.
"""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

import numpy as np

from scmamp._alerts import collecting
from scmamp._differences import Difference, Kind
from scmamp.bridge._asking import CannotAsk, ask, for_r
from scmamp.bridge._checking import OurCall, sorted_by_key
from scmamp.bridge._compare import FieldCheck, Verdict, compare_given, leaves_of, touching
from scmamp.bridge._findings import ECHOES
from scmamp.bridge._mirrors import Arguments, Mirror, RCall, mirrors
from scmamp.bridge._session import Outcome
from scmamp.bridge._twins import Repair, Twin, repairs_of, twins_of, why_no_twin
from scmamp.bridge._versions import options_for

#: The kinds of difference where an option of ours gives R's value.
_BY_CHOICE = (Kind.WRONG, Kind.CONVENTION, Kind.VERSION)
#: The options of scmamp's functions that can depart from R, with the values that do not.
_AS_IN_SCMAMP = {"r_compat": True, "tie_correction": None, "exact": None}
#: Arguments that say where output goes. A call that is only repeated must not write there.
_OUTPUTS = ("ax", "progress", "stan_output_file")


def with_r_side_checked(
    ours: OurCall, outcome: Outcome, fields: list[FieldCheck]
) -> list[FieldCheck]:
    """Demand that we can reproduce R's value, wherever we depart from it by choice."""
    chosen = any(d.kind in _BY_CHOICE for check in fields for d in check.differences)
    function = ours.mirror.function
    options = options_for(function, ours.arguments)
    departing = _AS_IN_SCMAMP if ours.mirror.package == "scmamp" else {"r_compat": True}
    options |= {
        name: value for name, value in departing.items() if ours.arguments.get(name, value) != value
    }
    if outcome.error is not None or not chosen:
        return fields
    if not options:
        can_follow_r = "r_compat" in inspect.signature(function).parameters
        return [_unasked(check) for check in fields] if can_follow_r else fields
    arguments = {name: value for name, value in ours.arguments.items() if name not in _OUTPUTS}
    if function.__name__.startswith("write"):
        arguments["file"] = False
    with collecting():
        as_r = OurCall.make(ours.mirror, arguments | options)
    settings = ", ".join(f"{name}={value!r}" for name, value in options.items())
    wrong = {
        check.field: replace(check, detail=f"With {settings}: {check.detail}")
        for check in as_r.compare_with(outcome, keep_figure=False)
        if check.verdict is Verdict.MISMATCH
    }
    return [wrong.pop(check.field, check) for check in fields] + list(wrong.values())


def _unasked(check: FieldCheck) -> FieldCheck:
    """A call that was to follow R may not depart from it by choice."""
    if not any(d.kind in _BY_CHOICE for d in check.differences):
        return check
    detail = f"With r_compat=True: {check.detail}"
    return replace(check, verdict=Verdict.MISMATCH, detail=detail, differences=())


def with_our_side_checked(ours: OurCall, fields: list[FieldCheck]) -> list[FieldCheck]:
    """Put the verdicts of the independent checks in the place of those that R's value left open."""
    evidence = _Evidence(ours, answered=not _is_blank(fields))
    evidence.gather()
    if not evidence.answered:
        return evidence.in_place_of(fields[0])
    settled = [evidence.settle(check) for check in fields]
    further = [c for path, c in evidence.checks.items() if path not in evidence.values]
    return settled + further


def _as_known(check: FieldCheck, failure: FieldCheck) -> FieldCheck:
    """A value that passed its independent check, where R has a known `failure` in its place."""
    if check.verdict not in (Verdict.AGREES, Verdict.MONTE_CARLO):
        return check
    known, causes = Verdict.KNOWN_DIFFERENCE, failure.differences
    return replace(check, verdict=known, detail=failure.detail, differences=causes, theirs=None)


def _is_blank(fields: list[FieldCheck]) -> bool:
    """Whether there is only the verdict on a call that R did not answer."""
    return [(check.field, check.verdict) for check in fields] == [("", Verdict.NOT_CHECKED)]


@dataclass
class _Evidence:
    """What the independent checks say about one call."""

    call: OurCall
    #: Whether R's own function gave a value.
    answered: bool
    #: By path: the values that the mirror compares, and the verdicts of the independent checks.
    values: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, FieldCheck] = field(default_factory=dict)
    #: Why checks could not be made.
    obstacles: list[str] = field(default_factory=list)
    #: The corrections that the call was asked for, and found no need to make.
    skipped: set[Difference] = field(default_factory=set)

    @property
    def mirror(self) -> Mirror:
        return self.call.mirror

    @property
    def met(self) -> set[Difference]:
        return self.call.trace.departed

    def gather(self) -> None:
        """Run the checks in turn, as long as they can tell something new."""
        twins = twins_of(self.mirror.function)
        is_corrected = not self.call.arguments.get("r_compat", True)
        if self.answered and not self.met and not is_corrected:
            return
        if self.mirror.function in mirrors():
            self.values = leaves_of(self.call.viewed())
        repairs = [r for r in repairs_of(self.mirror.function) if r.difference in self.met]
        for twin in twins:
            if not twin.covers:
                self._consult(twin, [], self.met)
        repaired = {repair.difference for repair in repairs}
        for twin in twins:
            covered = repaired | set(twin.covers)
            if self.met.intersection(twin.covers) and self._can_tell(covered):
                self._consult(twin, repairs, covered)
        if repairs and self._can_tell(repaired):
            self._consult(Twin((), "", "{call}", covers=tuple(repaired)), repairs, repaired)
        # A call that wrongly skips a correction agrees with R, so agreeing is not proof enough.
        given = _with_defaults(self.mirror, self.call.arguments)
        for twin in twins if is_corrected else ():
            self.skipped = {d for d in twin.covers if d.kind in _BY_CHOICE} - self.met
            covered = repaired | set(twin.covers)
            if self.skipped and twin.suits(given) and self._can_tell(covered):
                self._consult(twin, repairs, covered)

    def settle(self, check: FieldCheck) -> FieldCheck:
        """The verdict on a field that was compared with R's."""
        if check.verdict in (Verdict.MISMATCH, Verdict.NOT_CHECKED):
            return check
        paths = [path for path in self.values if _is_within(path, check.field)]
        found = [self.checks[path] for path in paths if path in self.checks]
        for one in found:
            if one.verdict is Verdict.MISMATCH:
                return replace(check, verdict=one.verdict, detail=one.detail, differences=())
        checked = [one for one in found if one.verdict is not Verdict.NOT_CHECKED]
        if checked and len(checked) == len(paths):
            return replace(check, checked_against=checked[0].checked_against)
        if check.verdict is Verdict.KNOWN_DIFFERENCE:
            reasons = [one.detail for one in found if one.verdict is Verdict.NOT_CHECKED]
            reasons += ["It only repeats the input."] if _is_echo(check.field) else []
            detail = f"It differs from R's. {self._why_unchecked(check.differences, reasons)}"
            return replace(check, verdict=Verdict.NOT_CHECKED, detail=detail)
        return check

    def in_place_of(self, blank: FieldCheck) -> list[FieldCheck]:
        """The verdicts on a call that R's function did not answer, for the reason in `blank`."""
        found = list(self.checks.values())
        is_expected = bool(blank.differences) or self.mirror.function not in mirrors()
        if not found:
            has_reason = blank.differences or (is_expected and self.obstacles)
            why = f" {self._why_unchecked(blank.differences)}" if has_reason else ""
            return [replace(blank, detail=f"{blank.detail}{why}")]
        if not is_expected:
            return [blank, *found]
        if blank.differences:
            found = [_as_known(check, blank) for check in found]
        why = f"{blank.detail} {self._why_unchecked(blank.differences)}"
        return found + [
            FieldCheck(path, Verdict.NOT_CHECKED, why, blank.differences, value)
            for path, value in self.values.items()
            if path not in self.checks and not _is_echo(path) and not _is_text(value)
        ]

    def _can_tell(self, covered: set[Difference]) -> bool:
        return any(self._is_open(path, covered) for path in self.values.keys() - self.checks.keys())

    def _is_open(self, path: str, covered: set[Difference]) -> bool:
        """Whether a field needs a check, and one that puts `covered` right can make it."""
        causes = set(touching(path, self.met | self.skipped))
        return not _is_echo(path) and causes <= covered and (bool(causes) or not self.answered)

    def _consult(self, twin: Twin, repairs: list[Repair], covered: set[Difference]) -> None:
        basis = ", and ".join(filter(None, [twin.basis, *(repair.basis for repair in repairs)]))
        try:
            with collecting():
                checks = _compared(self.call, twin, repairs)
        except CannotAsk as obstacle:
            self.obstacles.append(str(obstacle))
            return
        except Exception as error:  # The comparison with R's own function must still count.
            self.obstacles.append(f"The check failed: {type(error).__name__}: {error}")
            return
        for check in checks:
            is_further = check.field not in self.values
            if not twin.covers or is_further or self._is_open(check.field, covered):
                wrong = check.verdict is Verdict.MISMATCH
                detail = f"Against {basis}: {check.detail}" if wrong else check.detail
                found = replace(check, detail=detail, checked_against=basis)
                self.checks.setdefault(check.field, found)

    def _why_unchecked(
        self, differences: tuple[Difference, ...], reasons: Iterable[str] = ()
    ) -> str:
        declared = filter(None, map(why_no_twin, sorted_by_key(self.met | set(differences))))
        known = " ".join(dict.fromkeys([*reasons, *declared] or self.obstacles))
        keys = " together with ".join(difference.key for difference in differences)
        return f"Our value has no independent check. {known or f'None covers {keys}.'}"


def _compared(ours: OurCall, twin: Twin, repairs: list[Repair]) -> list[FieldCheck]:
    """Our result beside what the twin makes of the repaired arguments."""
    mirror, arguments = ours.mirror, ours.arguments
    for repair in repairs:
        arguments = repair.change(arguments)
    outcome = _ask_twin(mirror, twin, arguments)
    if outcome.error is not None:
        reason = outcome.error.removeprefix("cannot: ")
        raise CannotAsk(reason if reason != outcome.error else f"It failed in R: {reason}")
    given = _with_defaults(mirror, ours.arguments)
    viewed = ours.viewed() if twin.view is None else twin.view(ours.result, given)
    if twin.tolerances is None:
        tolerances = mirror.tolerances_for(ours.result, ours.arguments)
    else:
        tolerances = replace(mirror, tolerances=twin.tolerances).tolerances_for(ours.result, given)
    return compare_given(viewed, outcome.value, tolerances)


def _ask_twin(mirror: Mirror, twin: Twin, arguments: Arguments) -> Outcome:
    calls_r = "{call}" in twin.source
    variables: Mapping[str, Any] = {}
    if twin.inputs is not None or not calls_r:
        given = (twin.inputs or dict)(_with_defaults(mirror, arguments))
        variables = dict(_variables(mirror, for_r(mirror, given)))
    call, packages = RCall(twin.source, dict(variables)), twin.needs
    if calls_r:
        own = mirror.r_call(for_r(mirror, arguments))
        source = twin.source.replace("{call}", f"local({{\n{own.source}\n}})")
        call = RCall(source, call.values | own.values)
        packages += (mirror.package, *mirror.needs)
    folder = files("scmamp.bridge._twins")
    definitions = (folder.joinpath(name).read_text("utf-8") for name in ("common.R", *twin.helpers))
    return ask(call, packages, "\n".join(definitions))


def _variables(mirror: Mirror, given: Arguments) -> Iterator[tuple[str, Any]]:
    for name, value in given.items():
        if name not in _OUTPUTS:
            yield name.replace("_", "."), mirror.encode_argument(name, value)


def _with_defaults(mirror: Mirror, arguments: Arguments) -> dict[str, Any]:
    parameters = inspect.signature(mirror.function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty} | dict(arguments)


def _is_within(path: str, whole: str) -> bool:
    return not whole or path == whole or path.startswith(f"{whole}/")


def _is_echo(path: str) -> bool:
    return path.partition("/")[0] in ECHOES


def _is_text(value: Any) -> bool:
    return all(cell is None or isinstance(cell, str) for cell in np.asarray(value, object).flat)
