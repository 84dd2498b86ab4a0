"""A call's arguments, from R's values to Python source."""

import inspect
import re
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from scmamp._core.results import Result
from scmamp._port.trace.capture import Argument, Captured
from scmamp._port.translate.inputs import Input, Inputs
from scmamp._port.translate.literals import CannotPort, Names, literal
from scmamp._port.translate.references import Reference, Results
from scmamp.bridge._import import to_python
from scmamp.bridge._mirrors import SUMMARIES, Mirror, by_r_name, python_name
from scmamp.bridge._values import RValue

#: The arguments that hold data rather than settings.
DATA = {"x", "y", "g", "groups", "blocks", "p", "pvalues", "data", "table", "summary", "mean_value"}
_MASKS = ("bold", "italic", "mark")
#: A setting with up to this many values is written into the call.
_FEW = 20


@dataclass
class Translation:
    """A call's arguments as source, by our names, and what that source depends on."""

    sources: dict[str, str] = field(default_factory=dict)
    inputs: list[Input] = field(default_factory=list)
    #: For each argument that refers to earlier calls, the reference and R's own value.
    references: dict[str, tuple[Reference, RValue]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: Source that follows the call.
    then: str = ""


@dataclass(frozen=True)
class Translator:
    inputs: Inputs
    results: Results
    #: The names of the files that the script writes.
    outputs: Names

    def __call__(self, call: Captured, mirror: Mirror, *, refer: bool, styled: bool) -> Translation:
        """With `refer`, earlier results are used. Without `styled`, a plot loses R's ``...``."""
        parameters = inspect.signature(mirror.function).parameters
        done = Translation()
        for argument in call.arguments:
            name = argument.name.replace(".", "_")
            name = next(iter(parameters)) if name == "formula" else name
            if name == "stan_output_file" or (not styled and name not in parameters):
                done.notes.append(f"Left out: {argument.name or 'an unnamed argument'}.")
            elif not name:
                raise CannotPort("an argument has no name, so what it is for is unknown")
            else:
                try:
                    done.sources[name] = self._source(call, argument, name, done, refer)
                except CannotPort as reason:
                    raise CannotPort(f"{argument.name} {reason}") from None
        if "seed" in parameters:
            done.sources.setdefault("seed", "1")
        if call.read is not None:  # Later calls know the columns by the names that R gave them.
            done.sources.setdefault("check_names", "True")
        if _prints_bare_matrix(call):
            done.sources["print_row_names"] = "False"
        return done

    def _source(
        self, call: Captured, argument: Argument, name: str, done: Translation, refer: bool
    ) -> str:
        value = argument.value
        if "r.function" in value.attribute("class"):
            return _function(value.values[0])
        if name in ("file", "directory") and value.type != "NULL":
            return self._path(call, value, done)
        if refer and (found := self.results.find(argument)):
            done.references[name] = found, value
            return found.source
        if (setting := _setting(name, value)) is not None:
            return setting
        if name in _MASKS and value.attribute("dim"):  # R goes by position, and we by any labels.
            value = replace(value, attributes={"dim": value.attributes["dim"]})
        try:
            data = to_python(value, where="it")
        except TypeError as error:
            raise CannotPort(f"cannot be carried over: {error}") from None
        if isinstance(data, Result):
            raise CannotPort("comes from a call that is not ported")
        data = np.array([data]) if np.isscalar(data) else data
        done.inputs.append(self.inputs.of_value(data, _input_name(argument.code) or name))
        return done.inputs[-1].variable

    def _path(self, call: Captured, value: RValue, done: Translation) -> str:
        if call.name == "scmamp::writeTabular":
            if value.type != "character" or not value.values[0]:
                return "None"
            stem = self.outputs.new(PureWindowsPath(value.values[0]).stem, "table")
            return f"OUTPUT / {literal(f'{stem}.tex')}"
        if call.read is None:
            raise CannotPort("is not a file or folder on this computer")
        done.inputs.append(self.inputs.of_path(call.read))
        return done.inputs[-1].variable


def _function(name: str | None) -> str:
    if name is None:
        raise CannotPort("is an R function that has no counterpart in Python")
    return SUMMARIES[name][0] if name in SUMMARIES else python_name(by_r_name()[name].function)


def _setting(name: str, value: RValue) -> str | None:
    """The source for a value that is short enough to stand in the call."""
    if value.type == "NULL":
        return "None"
    is_vector = value.type in ("logical", "integer", "double", "character")
    is_formula = value.type == "character" and len(value.values) == 1
    if not is_vector or len(value.attribute("dim")) > 1 or len(value.values) > _FEW:
        return None
    if name in DATA and not is_formula:
        return None
    cells = [_whole(c) for c in np.atleast_1d(to_python(replace(value, attributes=_factor(value))))]
    if name == "seed":
        cells = [int(cell) for cell in cells]  # As set.seed does.
    return literal(cells[0] if len(cells) == 1 else cells)


def _factor(value: RValue) -> dict[str, RValue]:
    return {name: item for name, item in value.attributes.items() if name == "levels"}


def _whole(cell: Any) -> Any:
    """R writes 3 for the double 3.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _input_name(code: str) -> str:
    """From R code such as ``log(results$SVM)`` or ``d[d$size > 9, ]``, the words that name data."""
    if re.match(r"(X|dots|\.x?|\.\.\d+)(\[|$)", code):  # What lapply and pipes call any value.
        return ""
    column = re.search(r', "([^"]*)"\]$', code)
    code = re.sub(r"[\w.:]+\(|\w+ = |\b(TRUE|FALSE|NULL|NA)\b", " ", code.replace("[[", "$"))
    words = re.findall(r"[^\W\d][\w.]*", code.partition("[")[0])[:2]
    return " ".join([*words, column[1]] if column else words)


def _prints_bare_matrix(call: Captured) -> bool:
    """R prints no row names for a matrix without any, where a DataFrame would be numbered."""
    table = next((a.value for a in call.arguments if a.name == "table"), None)
    if table is None or len(table.attribute("dim")) != 2:
        return False
    return not any(labels.values for labels in table.attribute("dimnames")[:1])
