"""Taking a part of a value: ``x$a``, ``x[[i]]``, ``x[i]`` and ``x[i, j]``."""

import ast
from dataclasses import replace

from scmamp._port.trace.shapes import UNKNOWN, Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    is_name,
    literal,
    marked,
    method,
    nothing,
    py,
    sequence,
    series,
    shifted,
    single,
    source_of,
    whole,
)
from scmamp._port.translate.rules import data_table
from scmamp._port.translate.rules.subscripts import (
    Subscript,
    everything,
    indexed,
    subscript,
)
from scmamp._port.translate.rules.table import Dots, Site, rule

#: What the fields of a result are like, where R did not make the call.
_NUMBER, _GRID = Shape("scalar", "double"), Shape("matrix", "double", has_column_names=True)
_USUAL_FIELDS = {
    **dict.fromkeys(["p.value", "statistic"], _NUMBER),
    **dict.fromkeys(["corrected.pval", "raw.pval", "summary", "diff.matrix"], _GRID),
    "method": Shape("scalar", "character"),
}


def column_of(table: Code, tree: ast.expr, shape: Shape) -> Code:
    """A column, which in R does not have the names of the rows."""
    return Code(tree, shape, rows=source_of(table), stray=table.shape.named)


@rule("$")
def field(site: Site, x: Code, name: Node) -> Code:
    fields, wanted = x.shape.fields, str(name.value)
    starting = [known for known in fields if known.startswith(wanted)]
    if wanted not in fields and len(starting) == 1 and "tbl_df" not in x.shape.classes:
        wanted = starting[0]
    return _named_part(site, x, wanted)


def _named_part(site: Site, x: Code, name: str) -> Code:
    shape = x.shape.fields.get(name, UNKNOWN)
    if x.expect("frame", "list", "result").kind == "frame":
        if shape is UNKNOWN and site.seen.kind == "null":
            return nothing(method(x, "get", name))
        return column_of(x, py("{}[{}]", x, name), replace(shape, kind="vector"))
    if x.kind == "list":
        may_lack = site.seen.nullable or site.seen.kind == "null"
        return Code(method(x, "get", name) if may_lack else py("{}[{}]", x, name), shape)
    if not x.shape.fields:
        shape = _GRID if "PMCMR" in x.shape.classes else _USUAL_FIELDS.get(name, UNKNOWN)
    attribute = name.replace(".", "_")
    is_attribute = (
        is_name(attribute) and not attribute.startswith("_") and "TukeyHSD" not in x.shape.classes
    )
    tree = ast.Attribute(x.tree, attribute, ast.Load()) if is_attribute else py("{}[{}]", x, name)
    if name == "data.name":
        return Code(marked(tree, is_free=True), shape)
    if name in ("parameter", "estimate", "null.value") and shape.kind == "scalar":
        return Code(py("r.c({}).item()", tree), shape)
    return Code(tree, shape, plain=name == "conf.int")


@rule("[[")
def item(site: Site, x: Code, i: Code, exact: Node | None = None) -> Code:
    i = single(i)
    if i.shape.is_text and i.is_constant and not x.shape.is_atomic:
        return _named_part(site, x, i.constant)
    if x.kind == "scalar":
        return x.having(x.tree, named=False)
    is_general = site.node.id in site.context.lessons.general
    key = i.tree if i.shape.is_text else shifted(py("int({})", i) if is_general else whole(i), -1)
    shape = x.shape.item
    if not i.shape.is_text and i.is_constant and x.shape.named and x.kind != "vector":
        shape = [*x.shape.fields.values(), *[shape] * i.constant][i.constant - 1]
    if x.expect("vector", "frame", "list", "result").kind == "frame":
        tree = py("{}[{}]" if i.shape.is_text else "{}.iloc[:, {}]", x, key)
        return column_of(x, tree, replace(shape, kind="vector"))
    if x.kind == "vector" and not x.plain and not i.shape.is_text:
        return Code(py("{}.iloc[{}]", x, key), shape)
    if x.kind == "list" and x.shape.named and not i.shape.is_text:
        return Code(py("list({}.values())[{}]", x, key), shape)
    return Code(py("{}[{}]", x, key), shape)


@rule("[")
def part(site: Site, x: Code, dots: Dots, drop: Code | None = None) -> Code:
    if "data.table" in x.shape.classes:
        return data_table.query(site, x, dots)
    nodes = [node for _, node in dots]
    if x.kind == "array" and [node.kind for node in nodes[:2]] == ["empty"] * 2:
        position = shifted(whole(site.value(nodes[2])), -1)
        return Code(call("r.layer", x, position), replace(_GRID, named=True, gaps=True))
    if len(nodes) == 2:
        x.expect("matrix", "frame")
        rows, columns = (subscript(site, node, x, axis) for axis, node in enumerate(nodes))
        return of_table(site, x, rows, columns, None if drop is None else bool(drop.constant))
    if len(nodes) != 1:
        raise NoRule("there is no rule for so many subscripts")
    if x.kind == "frame" and (nodes[0].shape or UNKNOWN).kind != "matrix":
        return of_table(site, x, everything(), subscript(site, nodes[0], x, 1), False)
    if x.kind == "list":
        return _of_list(site, x, nodes[0])
    if x.shape.is_table:
        x = Code(call("r.c", x), Shape("vector", x.shape.cell_type, gaps=x.shape.gaps))
        if (mask := site.value(nodes[0])).shape.is_table:
            return x.having(py("{}[r.c({}).to_numpy(dtype=bool, na_value=False)]", x, mask))
    if x.kind == "scalar" and nodes[0].kind == "constant" and nodes[0].value == 1:
        return x
    return of_vector(x, subscript(site, nodes[0], x if x.kind == "vector" else as_series(x), 0))


def of_vector(x: Code, chosen: Subscript) -> Code:
    if x.plain and chosen.by == "position" and chosen.is_single:
        return Code(indexed(sequence(x), "", chosen), x.shape.item)
    x = as_series(x)
    indexer = {"position": "iloc", "label": "loc"}.get(chosen.by, "")
    if chosen.is_single:
        with_name = indexed(x, indexer, chosen.listed()) if x.shape.named else None
        return Code(indexed(x, indexer, chosen), x.shape.item, with_name=with_name)
    shape = replace(x.shape, size=(None, None))
    return Code(indexed(x, indexer, chosen), shape, stray=x.stray)


def _of_list(site: Site, x: Code, node: Node) -> Code:
    chosen = subscript(site, node, x, 0).listed()
    if not x.shape.named and isinstance(chosen.tree, ast.Slice):
        return x.having(indexed(x, "", chosen))
    indexer = "iloc" if chosen.by == "position" else "loc"
    items = indexed(call("pd.Series", x, dtype=py("object")), indexer, chosen)
    return x.having(method(items, "to_dict" if x.shape.named else "tolist"))


def of_table(site: Site, x: Code, rows: Subscript, columns: Subscript, drop: bool | None) -> Code:
    """``x[rows, columns]``. R drops an axis of which one is chosen, as far as `drop` allows."""
    seen, is_frame = site.seen, x.kind == "frame"
    drops = not x.shape.is_tidy if drop is None else drop
    if seen.is_atomic and seen.size[0] != x.shape.size[1] and not columns.is_single and is_frame:
        # Only one column was left, which R drops although several might have been.
        table = of_table(
            Site(site.context, replace(site.node, shape=None)), x, rows, columns, False
        )
        return column_of(table, py("{}.squeeze(axis=1)", table), seen)
    columns = columns if drops else columns.listed()
    rows = rows if drops and (columns.is_single or not is_frame) else rows.listed()
    tree = _chosen(x, rows, columns)
    chosen = x.shape.item if is_frame else x.shape
    if is_frame and columns.by == "label" and isinstance(columns.tree, ast.Constant):
        chosen = x.shape.fields.get(str(columns.tree.value), chosen)
    if rows.is_single and columns.is_single:
        return Code(tree, chosen.item)
    if rows.is_single or columns.is_single:
        named = not is_frame and (x.shape.named if columns.is_single else x.shape.has_column_names)
        shape = Shape("vector", chosen.type, named=named, gaps=chosen.gaps)
        origin = source_of(x) if rows.by == "all" else ""
        return Code(tree, shape, rows=origin, stray=is_frame and x.shape.named)
    if seen.is_atomic:
        return Code(py("{}.squeeze()", tree), seen)
    if rows.by != "all" and (x.shape.is_tidy or not (is_frame or x.shape.named)):
        tree = py("{}.reset_index(drop=True)", tree)
    return Code(tree, replace(x.shape, size=(None, None)))


def _chosen(x: Code, rows: Subscript, columns: Subscript) -> ast.expr:
    def indexer(chosen: Subscript) -> str:
        return "iloc" if chosen.by == "position" else "loc"

    if columns.by == "all":
        return (
            x.tree
            if rows.by == "all"
            else indexed(x, "" if rows.by == "mask" else indexer(rows), rows)
        )
    if rows.by == "all":
        return (
            indexed(x, "", columns)
            if columns.by == "label"
            else indexed(x, indexer(columns), rows, columns)
        )
    if indexer(rows) == indexer(columns):
        return indexed(x, indexer(rows), rows, columns)
    return indexed(_chosen(x, everything(), columns), indexer(rows), rows)


@rule("head", "tail")
def ends(site: Site, x: Code, n: Code | None = None) -> Code:
    x = series(x.expect("vector", "matrix", "frame"))
    tree = method(x, site.name, literal(6) if n is None else whole(n))
    return Code(tree, replace(x.shape, size=(None, None)), stray=x.stray)
