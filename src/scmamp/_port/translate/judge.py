"""A ported call, compared with what the study's own call gave."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import scmamp
from scmamp._differences import Difference
from scmamp._differences.frequentist import SMALL_P_VALUES, TIBBLE_WILCOXON
from scmamp._port.trace.capture import Captured
from scmamp._port.translate.arguments import Translation
from scmamp.bridge._checking import OurCall, sorted_by_key
from scmamp.bridge._compare import FieldCheck, Tolerance, Verdict, compare
from scmamp.bridge._convert import encode
from scmamp.bridge._import import to_python
from scmamp.bridge._mirrors import Mirror, RCall
from scmamp.bridge._record import Verification
from scmamp.bridge._session import Outcome
from scmamp.bridge._values import NULL, strings
from scmamp.bridge._verify import ask_r, r_call, run_contained, verify_call

#: What these print is their result, so R prints it again from the study's own arguments.
PRINTERS = ("scmamp::writeTabular", "base::summary", "PMCMRplus::summaryGroup")
_PRINT_AGAIN = """local({{
  given <- Filter(function(a) a$name != "file", readRDS(.file)$arguments)
  do.call({name}, stats::setNames(lapply(given, `[[`, "value"), sapply(given, `[[`, "name")))
}})"""
#: The rows of a model are named after the study's variables, where they have names.
_STUDY_VALUE = """local({
  value <- readRDS(.file)$value
  if (inherits(value, "PMCMR") && is.data.frame(value$model)) row.names(value$model) <- NULL
  value
})"""
_CARRIED_NOISE = Tolerance(absolute=1e-6, reason="It is the noise of R's earlier result.")
#: Below this, R's p-values lose digits that a table shows.
_TINY = 1e-9


def make(mirror: Mirror, arguments: Mapping[str, Any]) -> OurCall:
    return OurCall.make(mirror, arguments)


def judge(
    call: Captured, translation: Translation, made: OurCall, earlier: Sequence[Verification]
) -> Verification:
    """The verdict on a call, which can refer to the results of the `earlier` ones."""
    found = _against_study(call, made)
    references = [reference for reference, _ in translation.references.values()]
    used = [(earlier[n - 1], reference.field) for reference in references for n in reference.calls]
    if used and made.mirror.is_plot:  # R drew our input, which need not be the study's.
        found = replace(found, fields=(_inherited(used), *found.fields))
    elif used and found.verdict is Verdict.MISMATCH:
        found = _on_r_input(call, translation, made, found, used)
    faults = {*found.r_faults, *(fault for one in used for fault in _faults_in(*one))}
    notes = [*found.notes, *translation.notes]
    if found.verdict is Verdict.MISMATCH and _has_tibble(call):
        notes.append("R was given a tibble, from which R's scmamp can get wrong numbers.")
    return replace(found, r_faults=sorted_by_key(faults), notes=tuple(notes))


def _against_study(call: Captured, made: OurCall) -> Verification:
    found = verify_call(made, call.source, partial(_study_outcome, call))
    if not found and _is_wilcoxon_on_tibble(call, made) and verify_call(made, call.source):
        made.trace.departed.add(TIBBLE_WILCOXON)  # R agrees once it has a plain data frame.
        found = verify_call(made, call.source, partial(_study_outcome, call))
    # R quotes the study's variables there.
    return replace(found, fields=tuple(f for f in found.fields if f.field != "data.name"))


def _study_outcome(call: Captured, made: OurCall) -> Outcome:
    """What the study's call gave, in the form in which the mirror compares it."""
    if call.error is not None:
        return Outcome(NULL, call.error)
    if made.mirror.is_plot:  # A drawing leaves no value, so R draws it again.
        return ask_r(made)
    prints = call.name in PRINTERS
    value = _PRINT_AGAIN.format(name=call.name) if prints else _STUDY_VALUE
    template = made.mirror.r_template.replace("{call}", value)
    again = r_call(replace(made.mirror, r_template=template), made)
    file = strings([call.call_file if prints else call.value_file])
    return run_contained(RCall(again.source, again.values | {".file": file}))


def _on_r_input(
    call: Captured,
    translation: Translation,
    made: OurCall,
    found: Verification,
    used: list[tuple[Verification, str]],
) -> Verification:
    """A call that agrees on R's own input differs only as the earlier results that it uses do."""
    try:
        exact = {name: to_python(value) for name, (_, value) in translation.references.items()}
        again = _against_study(call, make(made.mirror, {**made.arguments, **exact}))
    except (TypeError, ValueError):
        return found
    if not again:
        return found
    inherited = _inherited(used)
    note = f"{inherited.detail} That is not R's to the last digit."
    if inherited.verdict is Verdict.AGREES:
        if not _differ_by_noise(call, made.result, again.ours):
            return replace(found, notes=(f"{note} On R's own input, the call agrees.",))
        if call.name in PRINTERS and any(_has_tiny_p(made.arguments[name]) for name in exact):
            known = Verdict.KNOWN_DIFFERENCE
            inherited = replace(inherited, verdict=known, differences=(SMALL_P_VALUES,))
    notes = (f"{note} The values shown are those on R's own input.",)
    return replace(again, ours=made.result, fields=(inherited, *again.fields), notes=notes)


def _inherited(used: list[tuple[Verification, str]]) -> FieldCheck:
    """The verdict on a call's input: that on the fields of earlier results which it uses."""
    checks = [field for one in used for field in _checks_of(*one)]
    verdict = max((one.verdict for one in checks), key=list(Verdict).index)
    causes = sorted_by_key({difference for one in checks for difference in one.differences})
    sources = ", ".join(dict.fromkeys(one.source for one, _ in used))
    return FieldCheck("(input)", verdict, f"The input is our result of {sources}.", causes)


def _checks_of(verification: Verification, field: str) -> Sequence[FieldCheck]:
    """The checks of one field of a result, or of all but those that repeat its input."""
    own = [c for c in verification.fields if c.field.partition("/")[0] in (field, "(input)")]
    return own if field and own else [c for c in verification.fields if c.field != "model"]


def _faults_in(verification: Verification, field: str) -> Iterator[Difference]:
    for fault in verification.r_faults:
        if not field or any(fnmatchcase(field, pattern) for pattern in fault.fields):
            yield fault


def _differ_by_noise(call: Captured, first: Any, second: Any) -> bool:
    """Whether two results of ours are the same but for their last digits."""
    if call.name in PRINTERS:
        first, second = (re.sub(r"e[-+]\d+|[\d\s.<]", "", str(one)) for one in (first, second))
        return bool(first == second)
    checks = compare(first, encode(second, matrix=True), {"*": _CARRIED_NOISE})
    return all(field.verdict is Verdict.AGREES for field in checks)


def _has_tiny_p(value: Any) -> bool:
    cells = pd.DataFrame(getattr(value, "p_value", value)).select_dtypes("float").to_numpy()
    return bool(np.any((cells > 0) & (cells < _TINY)))


def _is_wilcoxon_on_tibble(call: Captured, made: OurCall) -> bool:
    test = made.arguments.get("test")
    return test in ("wilcoxon", scmamp.wilcoxonSignedTest) and _has_tibble(call)


def _has_tibble(call: Captured) -> bool:
    return any("tbl_df" in argument.value.attribute("class") for argument in call.arguments)
