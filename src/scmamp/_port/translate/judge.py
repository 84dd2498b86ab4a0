"""A ported call, compared with what the study's own call gave."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import scmamp
from scmamp._differences.frequentist import TIBBLE_WILCOXON
from scmamp._port.trace.calls import Captured
from scmamp.bridge._asking import ask_r, r_call, run_contained
from scmamp.bridge._checking import OurCall, not_checked, sorted_by_key
from scmamp.bridge._compare import Verdict
from scmamp.bridge._mirrors import RCall
from scmamp.bridge._record import Verification
from scmamp.bridge._session import Outcome
from scmamp.bridge._values import NULL, RValue, strings
from scmamp.bridge._verify import verify_call
from scmamp.rbase import in_file_order

#: What these print is their result, so R prints it again from the study's own arguments.
PRINTERS = ("scmamp::writeTabular", "base::summary", "PMCMRplus::summaryGroup")
FOLDER_READERS = ("scmamp::readComparisonDir", "scmamp::readExperimentDir")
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


@dataclass(frozen=True)
class Judgement:
    """The verdict on one of R's calls."""

    verification: Verification
    #: R's value in the form in which it was compared. None if R has none.
    theirs: RValue | None = None


def judge(call: Captured, ours: OurCall) -> Judgement:
    outcomes: list[Outcome] = []
    if "seed" in ours.arguments and call.seed is None and ours.mirror.package != "scmamp":
        # With a seed, these mirrors expect R's own draws, but the study set none.
        ours = replace(ours, arguments={**ours.arguments, "seed": None})

    def ask(made: OurCall) -> Outcome:
        outcomes.append(_study_outcome(call, made))
        return outcomes[-1]

    found = verify_call(ours, call.source, ask)
    if not found and call.name in FOLDER_READERS:  # The script puts the table in R's order.
        where = (ours.arguments[name] for name in ("directory", "fname_pattern", "names"))
        found = verify_call(
            replace(ours, result=in_file_order(ours.result, *where)), call.source, ask
        )
    if not found and _is_wilcoxon_on_tibble(call, ours) and verify_call(ours, call.source):
        ours.trace.departed.add(TIBBLE_WILCOXON)  # R agrees once it has a plain data frame.
        found = verify_call(ours, call.source, ask)
    notes = list(found.notes)
    if found.verdict is Verdict.MISMATCH and ours.mirror.package == "scmamp" and _has_tibble(call):
        notes.append("R was given a tibble, from which R's scmamp can get wrong numbers.")
    if call.drew and call.seed is None and found.verdict is Verdict.NOT_CHECKED:
        notes.append("To get R's random numbers here, call set.seed just before this in the study.")
    if call.through:
        notes.append(f"The study makes this call through {call.through}.")
    # R quotes the study's variables in data.name.
    fields = tuple(field for field in found.fields if field.field != "data.name")
    theirs = outcomes[-1].value if outcomes and outcomes[-1].error is None else None
    return Judgement(replace(found, fields=fields, notes=tuple(notes)), theirs)


def left_out(call: Captured, reason: str) -> Judgement:
    verification = Verification(
        call=f"{call.name}(...)",
        r_function=call.name,
        source=call.source,
        data_sha256=None,
        ours=None,
        theirs=None,
        fields=(not_checked(f"It is not ported: {reason}"),),
    )
    return Judgement(verification)


def resting_on(found: Verification, earlier: Iterable[Verification]) -> Verification:
    """A verdict with what it inherits from the calls whose results lead to it."""
    earlier = list(earlier)
    faults = {*found.r_faults, *(fault for one in earlier for fault in one.r_faults)}
    causes = sorted_by_key({difference for one in earlier for difference in one.differences})
    if causes and found.verdict is Verdict.MISMATCH and found.r_function in PRINTERS[1:]:
        why = "It prints a result that differs from R's for a known reason."
        found = replace(found, fields=(replace(not_checked(why), differences=causes),))
    inexact = (Verdict.MONTE_CARLO, Verdict.KNOWN_DIFFERENCE, Verdict.MISMATCH)
    sources = ", ".join(dict.fromkeys(one.source for one in earlier if one.verdict in inexact))
    note = (
        f"It was compared on R's own input. In the script, that comes from {sources}, "
        "whose result is not R's to the last digit."
    )
    return replace(
        found, r_faults=sorted_by_key(faults), notes=(*found.notes, *[note] * bool(sources))
    )


def _study_outcome(call: Captured, made: OurCall) -> Outcome:
    """What the study's call gave, in the form in which the mirror compares it."""
    if call.error is not None:
        return Outcome(NULL, call.error)
    if made.mirror.is_plot:  # A drawing leaves no value, so R draws it again.
        return ask_r(made)
    prints = call.name in PRINTERS
    value = _PRINT_AGAIN.format(name=call.name) if prints else _STUDY_VALUE
    if call.through and "wilcox" in call.through and not made.arguments.get("conf_int"):
        # rstatix asks for an interval, which its table does not show.
        value = f'`[<-`({value}, c("conf.int", "estimate"), NULL)'
    template = made.mirror.r_template.replace("{call}", value)
    again = r_call(replace(made.mirror, r_template=template), made)
    data = {n: v for n, v in again.values.items() if getattr(v, "type", None) != "closure"}
    file = strings([call.call_file if prints else call.value_file])
    return run_contained(RCall(again.source, data | {".file": file}))


def _is_wilcoxon_on_tibble(call: Captured, made: OurCall) -> bool:
    test = made.arguments.get("test")
    return test in ("wilcoxon", scmamp.wilcoxonSignedTest) and _has_tibble(call)


def _has_tibble(call: Captured) -> bool:
    return any("tbl_df" in argument.value.attribute("class") for argument in call.arguments or ())
