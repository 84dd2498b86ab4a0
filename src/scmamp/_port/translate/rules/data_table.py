"""data.table's ``DT[i, j, by]``, and its functions that change a table in place."""

import ast
from dataclasses import replace

from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import Code, NoRule, call, literal, method, py, shifted, whole
from scmamp._port.translate.rules.masking import (
    chosen_columns,
    computed,
    condition,
    of_table,
    row_filter,
    table_variable,
)
from scmamp._port.translate.rules.table import Dots, Effect, Site, match_arguments, rule
from scmamp._port.translate.rules.verbs import assigned, renumbered, sorted_rows, summarised

_PARAMETERS = ("i", "j", "by", "keyby", "with_", "on", "SDcols")


def _parts(dots: Dots) -> dict[str, Node]:
    matched, _ = match_arguments([(label.lstrip("."), node) for label, node in dots], _PARAMETERS)
    return {name: node for name, node in matched.items() if node.kind != "empty"}


def _groups(site: Site, x: Code, node: Node | None) -> list[str]:
    if node is None:
        return []
    parts = node.children if node.is_call(".", "list") else [node]
    if all(p.kind == "name" and p.name in x.shape.fields for p in parts) and not any(
        label for label, _ in node.arguments
    ):
        return [part.name for part in parts]
    given = site.value(node).constant
    return given.split(",") if isinstance(given, str) else list(given)


def query(site: Site, x: Code, dots: Dots) -> Code:
    parts = _parts(dots)
    if "j" in parts and parts["j"].is_call(":="):
        return updated(site, x, parts)
    if "on" in parts:
        x = _joined(site, x, site.value(parts["i"]).expect("frame"), _groups(site, x, parts["on"]))
    elif "i" in parts:
        x = _rows(site, x, parts["i"])
    if "j" not in parts:
        return x
    j, groups = parts["j"], _groups(site, x, parts.get("by") or parts.get("keyby"))
    is_sorted = "keyby" in parts
    if j.is_call(".", "list"):
        if not groups and all(
            not label and node.name in x.shape.fields for label, node in j.arguments
        ):
            return chosen_columns(site, x, j.arguments)
        columns = [
            (
                label or node.name.replace(".N", "N") if label or node.kind == "name" else f"V{n}",
                node,
            )
            for n, (label, node) in enumerate(j.arguments, 1)
        ]
        return _ungrouped(summarised(site, x, columns, groups, is_sorted))
    if any(node.name == ".SD" for node in j.walk()):
        return _on_subsets(site, x, j, groups, is_sorted, parts.get("SDcols"))
    if groups:
        name = "N" if j.name == ".N" else j.name if j.kind == "name" else "V1"
        return _ungrouped(summarised(site, x, [(name, j)], groups, is_sorted))
    if "with_" in parts or j.name.startswith("..") or not any(n.kind == "name" for n in j.walk()):
        return chosen_columns(site, x, [("", j)])
    d = x if isinstance(x.tree, ast.Name) else table_variable(site, x)
    with site.context.masked(d):
        code = site.value(j)
    return code if d is x else Code(method(x, "pipe", of_table(site, code)), code.shape, code.plain)


def _ungrouped(x: Code) -> Code:
    return x.having(x.tree, groups=())


def _rows(site: Site, x: Code, i: Node) -> Code:
    if i.is_call("order"):
        return sorted_rows(site, x, i.children)
    with site.context.masked(x):
        code = site.value(i)
    if code.shape.type == "logical":
        return renumbered(row_filter(site, x, [i]))
    if code.shape.is_text or code.shape.negative or not isinstance(x.tree, ast.Name):
        raise NoRule("there is no rule for this choice of rows")
    positions = (
        literal([shifted(whole(code), -1)])
        if code.kind == "scalar"
        else py("np.array({}) - 1", code)
    )
    return renumbered(x.having(py("{}.iloc[{}]", x, positions)))


def _joined(site: Site, x: Code, y: Code, keys: list[str]) -> Code:
    """``x[y, on = keys]`` has the rows of `y`, in their order."""
    clashes = {
        name: f"i.{name}" for name in y.shape.fields if name in x.shape.fields and name not in keys
    }
    right = method(y, "rename", columns=clashes) if clashes else y.tree
    tree = method(x, "merge", right, how="right", on=keys)
    return x.having(tree, fields={**y.shape.fields, **x.shape.fields})


def _on_subsets(
    site: Site, x: Code, j: Node, groups: list[str], is_sorted: bool, columns: Node | None
) -> Code:
    d = table_variable(site, x)
    subset = (
        d.having(py("{}.drop(columns={})", d, groups))
        if columns is None
        else chosen_columns(site, d, [("", columns)])
    )
    with site.context.masked(d) as mask:
        mask.made[".SD"] = subset
        code = site.value(j).expect("frame", "list")
    tree = method(
        x, "pipe", py("r.by_group"), groups, of_table(site, code), sort=None if is_sorted else False
    )
    return Code(tree, replace(x.shape, size=(None, None)))


def updated(site: Site, x: Code, parts: dict[str, Node]) -> Code:
    """The table after ``:=``."""
    j = parts["j"]
    columns: Dots = j.arguments
    if not any(label for label, _ in columns):
        if j[0].kind == "call":
            raise NoRule("it assigns to columns whose names are computed")
        columns = [(j[0].name or j[0].value, j[1])]
    if len(columns) == 1 and columns[0][1].type == "NULL":
        return x.having(method(x, "drop", columns=columns[0][0]))
    if "i" not in parts:
        return assigned(site, x, columns, _groups(site, x, parts.get("by")))
    if "by" in parts or len(columns) > 1 or not isinstance(x.tree, ast.Name):
        raise NoRule("it assigns to some rows of several columns or groups")
    rows = condition(site, x, [parts["i"]])
    name, node = columns[0]
    value = computed(site, x.having(py("{}[{}]", x, rows)), node)
    return x.having(call("r.put", x, value, rows, name))


def update(site: Site) -> Effect | None:
    """The statement for ``DT[, a := b]``, if the call is of that form."""
    node = site.node
    if not node.is_call("[") or not any(part.is_call(":=") for part in node.children):
        return None
    if node[0].kind != "name":
        raise NoRule("it changes a table that is not a variable")
    table = updated(site, site.value(node[0]), _parts(node.arguments[1:]))
    return site.context.assign(node[0], table, node)


def _in_place(site: Site, x: Node, new: Code) -> Effect:
    if x.kind != "name":
        raise NoRule("it changes a table that is not a variable")
    return site.context.assign(x, new, site.node)


@rule("data.table::setnames", watch="none")
def set_names(site: Site, x: Node, old: Code, new: Code | None = None) -> Effect:
    table = site.value(x)
    if new is None:
        return _in_place(site, x, table.having(py("{}.set_axis(list({}), axis=1)", table, old)))
    if old.shape.type != "character":
        raise NoRule("the columns are not given by name")
    pairs = (
        literal({old.constant: new})
        if old.kind == "scalar"
        else py("dict(zip({}, {}, strict=True))", old, new)
    )
    return _in_place(site, x, table.having(method(table, "rename", columns=pairs)))


@rule("data.table::setDT", "data.table::setDF", watch="none")
def set_class(site: Site, x: Node) -> Effect:
    table = site.value(x).expect("frame")
    classes = ("data.table",) if site.name == "setDT" else ()
    return _in_place(
        site, x, table.having(py("{}.reset_index(drop=True)", table), classes=classes, named=False)
    )


@rule("data.table::setorder", "data.table::setkey", watch="none")
def set_order(site: Site, x: Node, dots: Dots) -> Effect:
    return _in_place(site, x, sorted_rows(site, site.value(x), [node for _, node in dots]))


@rule("data.table::copy")
def copy(site: Site, x: Code) -> Code:
    return x.having(py("{}.copy()", x.expect("frame")))
