"""Python expressions, built as syntax trees. A study's text enters them only as a constant."""

import ast
import functools
import keyword
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from scmamp._port.trace.shapes import NULL, UNKNOWN, Shape

_Tree = TypeVar("_Tree", bound=ast.AST)


class NoRule(Exception):
    """An expression cannot be translated. The message says why, to follow "since"."""


@contextmanager
def unforeseen_as_no_rule() -> Iterator[None]:
    """R code takes more forms than the rules foresee. One of those is frozen, and ends no port."""
    try:
        yield
    except (LookupError, AttributeError, TypeError, ValueError, SyntaxError) as error:
        raise NoRule(f"its form is not one that the rule foresees ({error!r})") from error


@dataclass(frozen=True)
class Code:
    """A Python expression for an R value, in the form that `scmamp.rbase` describes."""

    tree: ast.expr
    shape: Shape = UNKNOWN
    #: The vector is a list, range, Index or array, where it would otherwise be a Series.
    plain: bool = False
    #: The source of the table whose index the Series has. R's vector has no such names.
    rows: str = ""
    #: That index is text, and would be taken for names.
    stray: bool = False
    #: The ends of a sequence that counts up by one.
    span: tuple["Code", "Code"] | None = None
    #: For a single value that has a name in R, a Series that holds both.
    with_name: ast.expr | None = None

    @property
    def kind(self) -> str:
        return self.shape.kind

    @property
    def is_constant(self) -> bool:
        try:
            ast.literal_eval(self.tree)
        except ValueError:
            return False
        return True

    @property
    def constant(self) -> Any:
        if not self.is_constant:
            raise NoRule("a setting is computed where only a constant can be translated")
        return ast.literal_eval(self.tree)

    def having(self, tree: ast.expr, **changes: Any) -> "Code":
        """Another expression with the same shape and labels, but for the `changes`."""
        return Code(tree, replace(self.shape, **changes), rows=self.rows, stray=self.stray)

    def expect(self, *kinds: str) -> "Code":
        if self.kind not in kinds:
            what = {"unknown": "a value that R did not compute", "other": "an object of R's own"}
            raise NoRule(f"there is no rule for {what.get(self.kind, f'a {self.kind}')} there")
        return self


def literal(value: Any) -> ast.expr:
    """The tree for a constant, a list or dict of anything that this takes, or other code."""
    if isinstance(value, Code):
        return value.tree
    if isinstance(value, ast.expr):
        return value
    if isinstance(value, list | tuple):
        kind = ast.List if isinstance(value, list) else ast.Tuple
        return kind([literal(item) for item in value], ast.Load())
    if isinstance(value, dict):
        return ast.Dict([literal(key) for key in value], [literal(v) for v in value.values()])
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, int | float) and value < 0:
        return ast.UnaryOp(ast.USub(), literal(-value))
    if isinstance(value, float) and not math.isfinite(value):
        return py("np.nan" if math.isnan(value) else "np.inf")
    is_whole = isinstance(value, float) and value.is_integer() and value < 1e15
    return ast.Constant(int(value) if is_whole else value)


def rebuilt(tree: Any, change: Callable[[Any, Any], Any]) -> Any:
    """A copy of a tree, in which `change` makes each node from the old one and its copy."""
    if isinstance(tree, list):
        return [rebuilt(item, change) for item in tree]
    if not isinstance(tree, ast.AST):
        return tree
    parts = {name: rebuilt(value, change) for name, value in ast.iter_fields(tree)}
    return change(tree, type(tree)(**parts))


@functools.cache
def _parsed(template: str, count: int) -> ast.stmt:
    return ast.parse(template.format(*(f"_{n}_" for n in range(count)))).body[0]


def statement(template: str, *parts: Any) -> Any:
    """The statement in `template`, with each pair of braces standing for one of the parts."""
    holes = {f"_{n}_": literal(part) for n, part in enumerate(parts)}

    def filled(old: ast.AST, new: ast.AST) -> ast.AST:
        return holes.get(old.id, new) if isinstance(old, ast.Name) else new

    return rebuilt(_parsed(template, len(parts)), filled)


def py(template: str, *parts: Any) -> ast.expr:
    """The expression in `template`, as for `statement`."""
    tree: ast.expr = statement(template, *parts).value
    return tree


def call(function: str | ast.expr, /, *positional: Any, **named: Any) -> ast.Call:
    """A call. An argument by name is left out if it is None."""
    given = {name: literal(value) for name, value in named.items() if value is not None}
    keywords = [
        ast.keyword(name, value) if is_name(name) else ast.keyword(None, literal({name: value}))
        for name, value in given.items()
    ]
    called = py(function) if isinstance(function, str) else function
    return ast.Call(called, [literal(value) for value in positional], keywords)


def method(owner: Any, name: str, /, *positional: Any, **named: Any) -> ast.Call:
    return call(ast.Attribute(literal(owner), name, ast.Load()), *positional, **named)


def lambda_(parameters: Iterable[str], body: Any) -> ast.expr:
    return py(f"lambda {', '.join(parameters)}: {{}}", body)


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text)


def source_of(tree: Any) -> str:
    return ast.unparse(ast.fix_missing_locations(literal(tree) if isinstance(tree, Code) else tree))


def marked(tree: _Tree, **marks: Any) -> _Tree:
    """Note on a tree what later stages need to know of it. `mark` reads that."""
    vars(tree).update(marks)
    return tree


def mark(tree: ast.AST, name: str, default: Any = None) -> Any:
    return vars(tree).get(name, default)


def scalar(tree: Any, type: str = "double", **details: Any) -> Code:
    return Code(literal(tree), Shape("scalar", type, size=(1, None), **details))


def vector(tree: Any, type: str = "double", *, plain: bool = False, **details: Any) -> Code:
    return Code(literal(tree), Shape("vector", type, **details), plain)


def nothing(tree: Any = None) -> Code:
    """R's NULL, or a call that is made for its effect."""
    return Code(literal(tree), NULL)


def series(code: Code) -> Code:
    """A vector as a Series. Anything else stays as it is."""
    if not code.plain:
        return code
    return replace(code, tree=py("pd.Series({})", code), plain=False)


def as_series(code: Code) -> Code:
    """A single value or a vector as a Series."""
    if code.kind == "scalar":
        return code.having(code.with_name or py("pd.Series([{}])", code), kind="vector")
    return series(code.expect("vector"))


def without_stray_names(code: Code) -> Code:
    return Code(py("{}.reset_index(drop=True)", code), code.shape) if code.stray else code


def cells(code: Code) -> ast.expr:
    """The values without their labels, so that pandas pairs them by position as R does."""
    if code.kind == "scalar" or code.plain:
        return code.tree
    return py("{}.array" if code.shape.type == "factor" else "{}.to_numpy()", code)


def sequence(code: Code) -> ast.expr:
    """A plain vector to take an item of, or to loop over, for which labels need not be a list."""
    match code.tree:
        case ast.Call(ast.Name("list"), [ast.Attribute() as labels]):
            return labels
    return code.tree


def single(code: Code) -> Code:
    """The one value that a vector holds. The script fails there if it ever holds more."""
    if code.kind == "scalar":
        return code
    if code.shape.is_table and code.shape.size == (1, 1):
        return scalar(py("{}.iloc[0, 0]", code), code.shape.cell_type)
    if code.expect("vector").shape.size[0] not in (1, None):
        raise NoRule("several values stand where one is expected")
    is_one_item = isinstance(code.tree, ast.List) and len(code.tree.elts) == 1
    tree = code.tree.elts[0] if is_one_item else py("{}.item()", series(code))  # type: ignore[attr-defined]
    return Code(tree, replace(code.shape, kind="scalar"))


def usual_form(code: Code) -> Code:
    """The form that a value has where only R's shape tells what it is, as in an argument."""
    if code.kind == "vector" and code.shape.size[0] == 1:
        return single(code)
    return without_stray_names(series(code))


def whole(code: Code) -> ast.expr:
    """A single number as an int, which Python needs for a position or a count."""
    tree = single(code).tree
    sure = (ast.Div, ast.Pow)
    is_inexact = any(isinstance(part, sure) or _is_fraction(part) for part in ast.walk(tree))
    return py("int({})", tree) if is_inexact else tree


def _is_fraction(tree: ast.AST) -> bool:
    if isinstance(tree, ast.Attribute):
        return tree.attr in ("floor", "ceil", "round", "sqrt", "trunc", "as_numeric")
    return isinstance(tree, ast.Constant) and isinstance(tree.value, float)


def shifted(tree: ast.expr, step: int) -> ast.expr:
    """``tree + step``, with constants added up."""
    match tree:
        case ast.Constant(value=int(number)):
            return literal(number + step)
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, ast.Constant(value=int(number))):
            return shifted(left, step + (number if isinstance(sign, ast.Add) else -number))
    if step == 0:
        return tree
    return py("{} + {}" if step > 0 else "{} - {}", tree, abs(step))
