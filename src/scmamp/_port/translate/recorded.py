"""A call that the script cannot reach by itself, made on the arguments that R gave it."""

import ast
import inspect
from dataclasses import replace
from typing import Any

from scmamp._port.trace.calls import Argument, Captured
from scmamp._port.trace.shapes import Shape
from scmamp._port.translate.code import NoRule, call, literal, marked, py
from scmamp._port.translate.freezing import Freeze
from scmamp._port.translate.rules.statistics import DATA, with_r_labels
from scmamp._port.translate.same_numbers import options_like_r
from scmamp.bridge._mirrors import SUMMARIES, by_r_name, python_name
from scmamp.bridge._values import RValue
from scmamp.rbase._values import from_r, vector

#: A setting with up to this many values is written into the call.
_FEW = 20


def recorded_call(made: Captured, number: int) -> ast.expr:
    """The call as an expression of frozen values. `number` is its number in the report."""
    mirror = by_r_name()[made.name]
    if made.arguments is None:
        raise NoRule("R did not get as far as its arguments")
    parameters = inspect.signature(mirror.function).parameters
    trees: dict[str, ast.expr] = {}
    for argument in made.arguments:
        name = argument.name.replace(".", "_")
        name = next(iter(parameters)) if name == "formula" else name
        if name in ("stan_output_file", "file") and not made.name.startswith("scmamp::read"):
            continue
        if mirror.is_plot and name not in parameters:
            continue
        if not name or name in ("file", "directory"):
            raise NoRule("it is inside a frozen line, and reads a file or has an unnamed argument")
        trees[name] = _tree(made, number, name, argument)
    trees |= {name: literal(v) for name, v in options_like_r(mirror, [made], trees).items()}
    for table in (a.value for a in made.arguments if a.name == "table"):
        rows, columns = [axis.values for axis in table.attribute("dimnames")] or ([], [])
        is_named = bool(rows) or any(isinstance(row, str) for row in table.attribute("row.names"))
        kind = "matrix" if table.attribute("dim") else "frame"
        trees |= with_r_labels(Shape(kind, named=is_named, has_column_names=bool(columns)), trees)
    first = [trees.pop(name) for name in list(parameters)[:1] if name in trees]
    return marked(call(python_name(mirror.function), *first, **trees), is_statistic=True)


def _tree(made: Captured, number: int, name: str, argument: Argument) -> ast.expr:
    value = argument.value
    if "r.function" in value.attribute("class"):
        known = value.values[0]
        if known is None:
            raise NoRule(f"{argument.name} is an R function that could not be translated")
        return py(
            SUMMARIES[known][0] if known in SUMMARIES else python_name(by_r_name()[known].function)
        )
    if value.type == "NULL":
        return py("None")
    if value.type == "list" and (
        value.attribute("class") and "data.frame" not in value.attribute("class")
    ):
        raise NoRule(f"{argument.name} is the result of a call inside a frozen line")
    is_short = value.type != "list" and len(value.values) <= _FEW and not value.attributes
    if is_short and (name not in DATA or len(value.values) == 1):
        cells: list[Any] = vector(from_r(value)).tolist()
        return literal(cells[0] if len(cells) == 1 else cells)
    if name in ("bold", "italic", "mark") and value.attribute("dim"):
        value = replace(value, attributes={"dim": value.attributes["dim"]})
    freeze = Freeze(f"call {number}: {name}", None, argument.code, "", [_data(value)], is_data=True)
    tree = marked(call("frozen.value", freeze.key), freeze=freeze)
    return py("{}.to_numpy()", tree) if name in ("bold", "italic", "mark") else tree


def _data(value: RValue) -> RValue:
    """The value without the attributes that only R can hold."""
    kept = ("names", "dim", "dimnames", "levels", "class", "row.names")
    values = [_data(item) for item in value.values] if value.type == "list" else value.values
    return RValue(value.type, values, {n: a for n, a in value.attributes.items() if n in kept})
