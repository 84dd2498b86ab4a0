"""What stands between R's square brackets, as pandas takes it."""

import ast
from dataclasses import dataclass, replace
from typing import Literal

from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    cells,
    literal,
    py,
    series,
    shifted,
    single,
    source_of,
    whole,
)
from scmamp._port.translate.rules.table import Site


@dataclass(frozen=True)
class Subscript:
    """A choice along one axis. Positions count from 0."""

    by: Literal["all", "position", "label", "mask"]
    tree: ast.expr
    #: Whether it is one position or label, rather than a list of them.
    is_single: bool = False
    #: Whether R chose exactly one, in whichever way.
    chose_one: bool = False

    def listed(self) -> "Subscript":
        """The same choice, in the form that keeps the axis."""
        return replace(self, tree=literal([self.tree]), is_single=False) if self.is_single else self


def everything() -> Subscript:
    return Subscript("all", ast.Slice())


def subscript(site: Site, node: Node, owner: Code, axis: int) -> Subscript:
    """The choice that `node` makes along an axis of `owner`."""
    if node.kind == "empty":
        return everything()
    while node.is_call("("):
        node = node[0]
    if node.is_call("-") and len(node.arguments) == 1:
        return _without(site.value(node[0]), owner, axis)
    if node.is_call("which") and len(node.arguments) == 1:
        node = node[0]
    code = site.value(node)
    if code.shape.negative:
        return _without(code.having(py("-{}", series(code))), owner, axis)
    return subscript_of(site, code, owner, axis)


def subscript_of(site: Site, code: Code, owner: Code, axis: int) -> Subscript:
    if code.shape.is_table and code.shape.size[1] == 1:
        code = Code(
            py("{}.iloc[:, 0]", code), replace(code.shape, kind="vector", type=code.shape.cell_type)
        )
    code.expect("scalar", "vector")
    is_single, chose_one = code.kind == "scalar", code.shape.size[0] == 1
    if code.shape.type == "logical":
        return Subscript("mask", _mask(code, owner, axis))
    if code.shape.type == "character":
        return Subscript("label", code.tree, is_single, chose_one or is_single)
    if code.span is not None:
        start, end = shifted(whole(code.span[0]), -1), whole(code.span[1])
        is_to_end = source_of(end) == source_of(length_of(owner, axis))
        is_from_start = source_of(start) == "0"
        tree = ast.Slice(None if is_from_start else start, None if is_to_end else end)
        return Subscript("position", tree)
    is_general = site.node.id in site.context.lessons.general
    return Subscript("position", _positions(code, is_general), is_single, chose_one or is_single)


def _positions(code: Code, as_int: bool = False) -> ast.expr:
    if code.kind == "scalar":
        return shifted(py("int({})", code) if as_int else whole(code), -1)
    if code.is_constant:
        return literal([int(position) - 1 for position in code.constant])
    if code.shape.type == "factor":
        return py("{}.cat.codes", code)
    return shifted(py("{}.astype(int)", series(code)) if as_int else series(code).tree, -1)


def _mask(code: Code, owner: Code, axis: int) -> ast.expr:
    sizes = code.shape.size[0], owner.shape.size[axis]
    if code.kind == "scalar" or (None not in sizes and sizes[0] != sizes[1]):
        return py("np.resize({}, {})", code, length_of(owner, axis))
    if code.shape.gaps:
        return py("{}.to_numpy(dtype=bool, na_value=False)", series(code))
    is_aligned = axis == 0 and code.rows and code.rows in (source_of(owner), owner.rows)
    return code.tree if is_aligned else cells(code)


def _without(code: Code, owner: Code, axis: int) -> Subscript:
    """R's negative positions, which leave out."""
    code.expect("scalar", "vector")
    left_out = None
    if code.span and all(end.is_constant for end in code.span):
        left_out = list(range(code.span[0].constant, code.span[1].constant + 1))
    elif code.is_constant:
        left_out = sorted(code.constant) if code.kind == "vector" else [code.constant]
    if left_out and left_out == list(range(1, len(left_out) + 1)):
        return Subscript("position", ast.Slice(literal(len(left_out))))
    size = length_of(owner, axis)
    if code.kind == "scalar" and source_of(single(code)) == source_of(size):
        return Subscript("position", ast.Slice(None, literal(-1)))
    gone = literal([position - 1 for position in left_out]) if left_out else _positions(code)
    return Subscript("position", call("np.delete", py("range({})", size), gone))


def length_of(owner: Code, axis: int = 0) -> ast.expr:
    return py("{}.shape[1]" if axis else "len({})", owner)


def as_argument(chosen: Subscript) -> ast.expr | None:
    """The subscript outside square brackets, or None if it chooses everything."""
    if chosen.by == "all":
        return None
    if isinstance(chosen.tree, ast.Slice):
        return call("slice", chosen.tree.lower or literal(None), chosen.tree.upper or literal(None))
    return chosen.tree


def indexed(owner: Code | ast.expr, indexer: str, *chosen: Subscript) -> ast.expr:
    """``owner.iloc[...]``, ``owner.loc[...]`` or, with no `indexer`, ``owner[...]``."""
    target = ast.Attribute(literal(owner), indexer, ast.Load()) if indexer else literal(owner)
    inside = chosen[0].tree if len(chosen) == 1 else ast.Tuple([c.tree for c in chosen], ast.Load())
    return ast.Subscript(target, inside, ast.Load())


def indexer_for(*chosen: Subscript) -> str:
    """The one indexer that takes all of these subscripts."""
    kinds = {one.by for one in chosen}
    if "position" not in kinds:
        return "loc"
    if kinds <= {"position", "all"}:
        return "iloc"
    raise NoRule("it mixes positions and names")
