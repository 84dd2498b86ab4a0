"""Porting the calls one by one: each is written as Python, run, and judged against R's value."""

import contextlib
import inspect
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from scmamp._alerts import collecting
from scmamp._core.columns import as_list
from scmamp._port.trace.capture import Captured
from scmamp._port.translate.arguments import DATA, Translation, Translator
from scmamp._port.translate.inputs import Inputs
from scmamp._port.translate.judge import PRINTERS, judge, make
from scmamp._port.translate.literals import CannotPort, Names, call_source, literal
from scmamp._port.translate.order import row_order
from scmamp._port.translate.references import Results
from scmamp._port.translate.script import OPENING, Step
from scmamp.bridge._checking import OurCall, not_checked
from scmamp.bridge._convert import decode
from scmamp.bridge._mirrors import Mirror, by_r_name, python_name
from scmamp.bridge._record import Verification
from scmamp.plots._figure import release


def port_calls(calls: Iterable[Captured], folder: Path, taken: Iterable[str]) -> list[Step]:
    """The script's steps. Their inputs are written under `folder`, never with a `taken` name."""
    porter = _Porter(folder, Names(taken))
    with collecting(), contextlib.redirect_stdout(io.StringIO()):
        for call in calls:
            porter.add(call)
    return porter.steps


class _Porter:
    """Runs the script as it writes it, so that the report is about that very code."""

    def __init__(self, folder: Path, names: Names) -> None:
        self.steps: list[Step] = []
        self._names, self._results = names, Results()
        self._namespace: dict[str, Any] = {"__file__": str(folder / "study.py")}
        exec(OPENING, self._namespace)
        inputs = Inputs(folder / "inputs", names, self._namespace)
        self._translate = Translator(inputs, self._results, Names())

    def add(self, call: Captured) -> None:
        try:
            self.steps.append(self._ported(call))
        except CannotPort as reason:
            self.steps.append(_left_out(call, f"{str(reason).rstrip('.')}."))

    def _ported(self, call: Captured) -> Step:
        if (mirror := by_r_name().get(call.name)) is None:
            raise CannotPort(f"pyscmamp does not mirror {call.name}")
        translation, made = self._make(call, mirror)
        if call.read is not None and call.read.is_dir() and call.error is None:
            made = self._in_r_order(call, translation, made)
        verification = judge(call, translation, made, [step.verification for step in self.steps])
        variable = self._names.new(_result_name(call), "result")
        self._namespace[variable] = made.result
        if mirror.is_plot:
            release(made.result)
        elif call.name not in PRINTERS:
            self._results.add(len(self.steps) + 1, call, variable, made.result)
        statement = _statement(variable, mirror, translation.sources) + translation.then
        ending = "save" if mirror.is_plot else "" if isinstance(made.result, str) else "print"
        inputs, notes = tuple(translation.inputs), tuple(translation.notes)
        return Step(call, verification, statement, variable, ending, inputs, notes)

    def _make(self, call: Captured, mirror: Mirror) -> tuple[Translation, OurCall]:
        """The most faithful form of the call that works here."""
        styles = (True, False) if mirror.is_plot else (True,)
        failures: list[str] = []
        for refer, styled in ((refer, styled) for refer in (True, False) for styled in styles):
            try:
                translation = self._translate(call, mirror, refer=refer, styled=styled)
                sources = translation.sources.items()
                made = make(mirror, {name: eval(s, self._namespace) for name, s in sources})
            except CannotPort as reason:
                failures.append(str(reason))
            except Exception as error:
                failures.append(f"here it fails with {type(error).__name__}: {error}")
            else:
                if not refer:
                    translation.notes.append(f"It has R's own input, since with ours {failures[0]}")
                return translation, made
        raise CannotPort(failures[len(styles) - 1])

    def _in_r_order(self, call: Captured, translation: Translation, made: OurCall) -> OurCall:
        """A folder's table, with its rows and columns where the study found them."""
        theirs = decode(call.value)
        rows = row_order(made.result, theirs, list(map(str, as_list(made.arguments["names"]))))
        if rows is None:
            return made
        if (np.diff(rows) < 0).any():
            order = self._translate.inputs.of_value(rows, "row order")
            translation.inputs.append(order)
            translation.then += f".iloc[{order.variable}].reset_index(drop=True)"
        if list(made.result.columns) != list(theirs.columns):
            translation.then += f"[{literal(list(theirs.columns))}]"
        if translation.then:
            translation.notes.append("The table is put in the order of R's locale, as R read it.")
        scope = self._namespace | {"_table": made.result}
        return replace(made, result=eval(f"_table{translation.then}", scope))


def _left_out(call: Captured, reason: str) -> Step:
    verification = Verification(
        call=f"{call.name}(...)",
        r_function=call.name,
        source=call.source,
        data_sha256=None,
        ours=None,
        theirs=None,
        fields=(not_checked(f"It is not ported: {reason}"),),
    )
    return Step(call, verification, left_out=reason)


def _result_name(call: Captured) -> str:
    """The variable that the study assigns the result to, or else a name after the function."""
    function = call.name.partition("::")[2]
    assignment = rf"\s*([\w.]+)\s*(<<?-|=)\s*(\w+:::?)?{re.escape(function)}\s*\("
    if assigned := re.match(assignment, call.code[0]):
        return assigned[1]
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", function).lower()


def _statement(variable: str, mirror: Mirror, sources: Mapping[str, str]) -> str:
    """The assignment. The first argument goes by position, and so do the data right after it."""
    named, positional = dict(sources), list[str]()
    for name in inspect.signature(mirror.function).parameters:
        if name not in named or (positional and name not in DATA - {"data"}):
            break
        positional.append(named.pop(name))
    return call_source(f"{variable} = {python_name(mirror.function)}", positional, named)
