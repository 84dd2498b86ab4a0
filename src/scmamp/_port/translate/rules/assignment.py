"""Assigning to a part of a variable: ``x$a <-``, ``x[i, j] <-``, ``names(x) <-``."""

import ast
from dataclasses import replace

from scmamp._port.trace.shapes import UNKNOWN, Shape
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
    statement,
    usual_form,
    whole,
)
from scmamp._port.translate.rules.subscripts import (
    Subscript,
    as_argument,
    everything,
    indexed,
    indexer_for,
    subscript,
)
from scmamp._port.translate.rules.table import Effect, Site

_AXES = {"rownames": "index", "row.names": "index", "colnames": "columns"}


def assign_part(site: Site, target: Node, value: Code) -> Effect:
    """The statements for ``target <- value``. `site` is the whole assignment."""
    context = site.context
    if target.kind == "name":
        return context.assign(target, value, site.node)
    owner = context.value(target[0])
    if owner.kind == "null" and target[0].kind == "name":  # The variable starts empty.
        owner = Code(owner.tree, replace(site.seen, nullable=True, size=(0, None)))
    if target.name == "class" and owner.kind in ("list", "result") and owner.shape.named:
        return _replace(site, target, owner, call("r.Fields", owner))
    if owner.kind == "result" and target.is_call("$", "[["):
        return _replace(
            site,
            target,
            owner,
            call("r.Fields", owner, {single(site.value(target[1])).constant: usual_form(value)}),
        )
    if target.name in ("names", "dimnames", "levels", *_AXES):
        return _relabel(site, target, owner, value)
    if target.name == "diag" and owner.kind == "matrix":
        return _replace(
            site,
            target,
            owner,
            py("{0}.mask(np.eye(len({0}), dtype=bool), {1})", owner, single(value)),
        )
    if not target.is_call("$", "[[", "["):
        raise NoRule(f"there is no rule for assigning to {target.name}()")
    subscripts = target.children[1:]
    if owner.kind == "list" and target.name != "[":
        return _set_item(site, target, owner, value)
    if owner.kind == "frame" and len(subscripts) == 1 and not _is_table(site, subscripts[0]):
        return _set_columns(site, target, owner, subscript(site, subscripts[0], owner, 1), value)
    if owner.shape.is_table and len(subscripts) == 1:
        return _set_cells(site, target, owner, site.value(subscripts[0]), value)
    owner = owner.having(owner.tree, kind="vector") if owner.kind == "scalar" else owner
    owner.expect(*(("matrix", "frame") if len(subscripts) == 2 else ("vector",)))
    chosen = [subscript(site, node, owner, axis) for axis, node in enumerate(subscripts)]
    if owner.kind == "frame" and chosen[0].by == "all":
        return _set_columns(site, target, owner, chosen[1], value)
    return _set_part(site, target, owner, chosen, value)


def _is_table(site: Site, node: Node) -> bool:
    return node.kind != "empty" and site.value(node).shape.is_table


def _replace(site: Site, target: Node, owner: Code, tree: ast.expr) -> Effect:
    """Give what `target` is a part of a new value."""
    shape = site.seen if target[0].kind == "name" and site.seen is not UNKNOWN else owner.shape
    return assign_part(
        site, target[0], Code(tree, replace(shape, kind="vector") if shape.is_atomic else shape)
    )


def _relabel(site: Site, target: Node, owner: Code, value: Code) -> Effect:
    def labels(code: Code, size: str) -> ast.expr:
        if code.kind == "null":
            return py(f"range({size})", owner)
        code = code.expect("scalar", "vector")
        tree = code.tree if code.shape.type == "character" else call("r.as_character", code)
        is_series = code.kind == "vector" and (not code.plain or tree is not code.tree)
        return (
            literal([tree])
            if code.kind == "scalar"
            else py("list({})", tree)
            if is_series
            else tree
        )

    if target.name == "levels":
        new = call("r.factor", owner, py("{}.cat.categories", owner), value)
        return _replace(site, target, owner, new)
    if target.name == "dimnames":
        if not isinstance(value.tree, ast.List):
            raise NoRule("the names are not given as a list")
        rows, columns = value.tree.elts
        shaped = call("r.matrix", owner, py("len({})", owner), rows=rows, columns=columns)
        return _replace(site, target, owner, shaped)
    if owner.kind == "list":
        items = py("{}.values()", owner) if owner.shape.named else owner
        return _replace(
            site, target, owner, py("dict(zip({}, {}, strict=True))", labels(value, ""), items)
        )
    if owner.expect("vector", "matrix", "frame").kind == "vector":
        return _replace(
            site, target, owner, py("{}.set_axis({})", series(owner), labels(value, "len({})"))
        )
    axis = _AXES.get(target.name, "columns")
    size = "len({})" if axis == "index" else "{}.shape[1]"
    return [statement(f"{{}}.{axis} = {{}}", owner, labels(value, size))]


def _stored(value: Code) -> ast.expr:
    """A value that is kept in a list, where a later change of its source must not reach it."""
    is_shared = isinstance(value.tree, ast.Name) and value.kind in (
        "vector",
        "matrix",
        "frame",
        "list",
    )
    value = usual_form(value)
    return py("{}.copy()", value) if is_shared and value.kind != "scalar" else value.tree


def _set_item(site: Site, target: Node, owner: Code, value: Code) -> Effect:
    key = single(site.value(target[1]))
    if key.shape.is_text:
        if value.kind == "null":
            return [statement("{}.pop({}, None)", owner, key)]
        # An empty list under a name is most likely filled by name as well.
        is_empty = isinstance(value.tree, ast.List) and not value.tree.elts
        is_by_name = is_empty and site.node.id not in site.context.lessons.general
        return [statement("{}[{}] = {}", owner, key, {} if is_by_name else _stored(value))]
    position = shifted(whole(key), -1)
    if owner.shape.named:
        return [statement("{0}[list({0})[{1}]] = {2}", owner, position, _stored(value))]
    if source_of(position) == source_of(py("len({})", owner)):
        return [statement("{}.append({})", owner, _stored(value))]
    return _replace(site, target, owner, call("r.put", owner, _stored(value), position))


def _set_columns(site: Site, target: Node, owner: Code, chosen: Subscript, value: Code) -> Effect:
    if value.kind == "null":
        names = (
            chosen.tree if chosen.by == "label" else indexed(py("{}.columns", owner), "", chosen)
        )
        return _replace(
            site, target, owner, py("{}.drop(columns={}, errors='ignore')", owner, names)
        )
    sizes = value.shape.size[0], owner.shape.size[0]
    fits = value.kind == "scalar" or (
        value.kind == "vector" and (None in sizes or sizes[0] == sizes[1])
    )
    if chosen.by == "label" and chosen.is_single and fits and _is_in_place(site, target):
        is_aligned = value.rows == source_of(owner)
        return [
            statement("{}[{}] = {}", owner, chosen.tree, value.tree if is_aligned else cells(value))
        ]
    return _put(site, target, owner, [everything(), chosen], value)


def _set_cells(site: Site, target: Node, owner: Code, mask: Code, value: Code) -> Effect:
    if mask.shape.is_table and mask.shape.cell_type == "logical" and value.kind == "scalar":
        is_own = isinstance(mask.tree, ast.Call) and source_of(mask) == f"{source_of(owner)}.isna()"
        if site.node.id not in site.context.lessons.general:
            template = (
                "{0}.fillna({2})"
                if is_own
                else "{0}.mask({1}.to_numpy(dtype=bool, na_value=False), {2})"
            )
            return _replace(site, target, owner, py(template, owner, mask, value))
    if mask.shape.cell_type != "logical":
        raise NoRule("it assigns to a table by the positions of its cells")
    flat = call("r.put", call("r.c", owner), value, call("r.c", mask))
    return _replace(site, target, owner, call("r.recycle", flat, owner))


def _is_in_place(site: Site, target: Node) -> bool:
    """Whether pandas can change the part where it is. A column of a table is only a copy."""
    owner = target[0]
    if owner.kind != "name":
        return owner.is_call("$", "[[") and site.context.value(owner[0]).kind in ("list", "result")
    return site.node.id not in site.context.lessons.general


def _set_part(
    site: Site, target: Node, owner: Code, chosen: list[Subscript], value: Code
) -> Effect:
    before, after = owner.shape, site.seen if target[0].kind == "name" else owner.shape
    is_by_name = before.kind == "vector" and chosen[0].by == "label" and chosen[0].is_single
    keeps_size = None not in before.size[: len(chosen)] and before.size == after.size
    holds = value.kind == "scalar" and _holds(before, after, value.shape)
    if holds and (keeps_size or is_by_name) and _is_in_place(site, target):
        try:
            return [statement("{} = {}", indexed(owner, indexer_for(*chosen), *chosen), value)]
        except NoRule:
            pass
    return _put(site, target, owner, chosen, value)


def _holds(before: Shape, after: Shape, value: Shape) -> bool:
    """Whether the value fits the type that the variable has, also if the data change."""
    if before.kind == "frame":
        return [c.type for c in before.fields.values()] == [c.type for c in after.fields.values()]
    if before.type == "logical" and before.gaps and not before.nullable:
        return False
    return before.type == value.type or (before.type, value.type) == ("double", "integer")


def _put(site: Site, target: Node, owner: Code, chosen: list[Subscript], value: Code) -> Effect:
    rows, columns = (*map(as_argument, chosen), None)[:2]
    value = series(value.expect("scalar", "vector", "matrix", "frame", "list"))
    tree = call("r.put", series(owner), value, *([] if rows is None else [rows]), columns=columns)
    return _replace(site, target, owner, tree)
