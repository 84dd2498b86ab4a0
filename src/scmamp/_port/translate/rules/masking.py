"""Expressions in which a table's columns stand as variables, and ways of choosing columns."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    cells,
    lambda_,
    literal,
    method,
    py,
    source_of,
)
from scmamp._port.translate.rules.table import Dots, Site

_MATCHERS = {"starts_with": "startswith", "ends_with": "endswith", "contains": "__contains__"}


def table_variable(site: Site, table: Code) -> Code:
    """The table as a lambda's parameter."""
    return Code(py(site.context.table_name), replace(table.shape, named=False))


def computed(site: Site, table: Code, node: Node) -> Code:
    """An expression of the table's columns, which pandas will not align by other labels."""
    with site.context.masked(table):
        code = site.value(node).expect("scalar", "vector")
    return code if code.rows == source_of(table) else replace(code, tree=cells(code), plain=True)


def of_table(site: Site, body: Any) -> ast.expr:
    return lambda_([site.context.table_name], body)


def condition(site: Site, table: Code, nodes: Sequence[Node]) -> ast.expr:
    """The rows that meet all the conditions. One that is missing counts as not met."""
    tree = None
    for node in nodes:
        code = computed(site, table, node)
        part = (
            py("pd.array({}, dtype='boolean').fillna(False)", code)
            if code.shape.gaps and code.plain
            else code.tree
        )
        tree = part if tree is None else py("{} & {}", tree, part)
    if tree is None:
        raise NoRule("it has no condition")
    return tree


def row_filter(site: Site, x: Code, nodes: Sequence[Node]) -> Code:
    if x.shape.groups:
        test = of_table(site, condition(site, table_variable(site, x), nodes))
        groups = list(x.shape.groups)
        tree = py(
            "{}.loc[{}]",
            x,
            of_table(site, call("r.within_groups", table_variable(site, x), groups, test)),
        )
    elif isinstance(x.tree, ast.Name):
        tree = py("{}[{}]", x, condition(site, x, nodes))
    else:
        tree = py("{}.loc[{}]", x, of_table(site, condition(site, table_variable(site, x), nodes)))
    return x.having(tree, size=(None, x.shape.size[1]))


def column_names(site: Site, x: Code, dots: Dots) -> tuple[ast.expr, bool]:
    """The columns that a selection names, and whether it leaves those out.

    A choice that depends on which columns there are is computed from the table ``d``.
    """
    nodes = [node for _, node in dots]
    while len(nodes) == 1 and nodes[0].is_call("c", "("):
        nodes = nodes[0].children
    is_negative = [node.is_call("-", "!") and len(node.arguments) == 1 for node in nodes]
    if any(is_negative) != all(is_negative) or any(label for label, _ in dots) or not nodes:
        raise NoRule("it chooses columns in a way that has no rule")
    parts = [p for node in nodes for p in _named_by(site, x, node[0] if is_negative[0] else node)]
    only = parts[0] if len(parts) == 1 and isinstance(parts[0], ast.Starred) else None
    if only is not None:
        return only.value, is_negative[0]
    if any(isinstance(part, ast.Starred) for part in parts):
        return py("list(dict.fromkeys({}))", parts), is_negative[0]
    return literal(parts), is_negative[0]


def _named_by(site: Site, x: Code, node: Node) -> list[ast.expr]:
    columns = py("{}.columns", table_variable(site, x))
    if node.kind == "name" and node.name in x.shape.fields:
        return [literal(node.name)]
    if node.is_call("c", "(", "all_of", "one_of"):
        return [part for child in node.children for part in _named_by(site, x, child)]
    if node.is_call("everything"):
        return [ast.Starred(py("list({})", columns))]
    if node.is_call(":") and all(end.name in x.shape.fields for end in node.children):
        ends = node[0].name, node[1].name
        return [ast.Starred(py("list({}.loc[:, {}:{}])", table_variable(site, x), *ends))]
    if node.is_call(*_MATCHERS) and len(node.arguments) == 1:
        test = (
            "{1}.lower() in name.lower()"
            if node.name == "contains"
            else f"name.lower().{_MATCHERS[node.name]}({{1}}.lower())"
        )
        return [
            ast.Starred(py(f"[name for name in {{0}} if {test}]", columns, site.value(node[0])))
        ]
    if node.is_call("where") and node[0].name == "is.numeric":
        return [ast.Starred(py("list({}.select_dtypes('number'))", table_variable(site, x)))]
    code = site.value(node).expect("scalar", "vector")
    if code.shape.type == "character":
        if isinstance(code.tree, ast.List):
            return list(code.tree.elts)
        return [code.tree] if code.kind == "scalar" else [ast.Starred(py("list({})", code))]
    if code.kind == "scalar":
        return [py("{}[{} - 1]", columns, code)]
    return [ast.Starred(py("[{}[j - 1] for j in {}]", columns, code))]


def with_table(site: Site, x: Code, tree: ast.expr) -> ast.expr:
    """An expression of the table ``d``, for the table `x`."""
    name = site.context.table_name
    uses = [part for part in ast.walk(tree) if isinstance(part, ast.Name) and part.id == name]
    if len(uses) > 1 and not isinstance(x.tree, ast.Name):
        return method(x, "pipe", of_table(site, tree))
    return _Substituted(name, x.tree).visit(tree)  # type: ignore[no-any-return]


class _Substituted(ast.NodeTransformer):
    def __init__(self, name: str, tree: ast.expr) -> None:
        self.name, self.tree = name, tree

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.tree if node.id == self.name else node

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        return node


def chosen_columns(site: Site, x: Code, dots: Dots) -> Code:
    names, is_negative = column_names(site, x, dots)
    if x.shape.groups and not is_negative and isinstance(names, ast.List):
        given = ast.literal_eval(names)
        names = literal([*(name for name in x.shape.groups if name not in given), *given])
    template = "{}.drop(columns={})" if is_negative else "{}[{}]"
    return x.having(
        with_table(site, x, py(template, table_variable(site, x), names)), size=(None, None)
    )
