"""A formula as the text that our functions take, with a table that holds its terms."""

import ast
from collections.abc import Mapping

from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import Code, NoRule, call, cells, literal, method, py, single
from scmamp._port.translate.rules.masking import row_filter
from scmamp._port.translate.rules.table import Site, rule
from scmamp._rlang.text import backquoted, r_name

#: Their arguments are terms of the formula themselves.
_JOINING = ("+", "*", ":", "/", "-", "|", "^", "%in%")
_ENCLOSING = ("(", "Error", "Pair")


def formula_of(site: Site, node: Node) -> Node | None:
    """The formula that an argument is, or that its variable was given."""
    if node.is_call("~"):
        return node
    scope = site.context.scope.owner(node.name) if node.kind == "name" else None
    assignments = scope.assignments[node.name] if scope else []
    return assignments[0][1] if len(assignments) == 1 and assignments[0][1].is_call("~") else None


def model(
    site: Site,
    formula: Node,
    data: Code | None,
    subset: Node | None,
    others: Mapping[str, Node] | None = None,
) -> tuple[ast.expr, ast.expr]:
    """The text of the formula, and its table, which also gets the columns `others`."""
    terms: dict[str, Node] = {}
    sides = [_text(formula[0], terms, len(formula.arguments) == 1)]
    sides += [_text(side, terms, True) for side in formula.children[1:]]
    text = literal(" ~ ".join(sides) if len(sides) == 2 else f"~ {sides[0]}")
    terms |= others or {}
    if data is None:
        columns = {
            label: cells(_in_study_order(site.value(node).expect("vector")))
            for label, node in terms.items()
        }
        whole = call("pd.DataFrame", columns)
        if subset is None:
            return text, whole
        rows = site.value(subset).expect("vector")
        if rows.shape.type != "logical":
            raise NoRule("its subset is not a condition")
        return text, py("{}[pd.array({}, dtype='boolean').fillna(False)]", whole, rows)
    table = data.expect("frame").tree
    further = {}
    for label, node in terms.items():
        column = data.shape.fields.get(label)
        if column is None or column.locale_order:
            with site.context.masked(data):
                further[label] = cells(_in_study_order(site.value(node).expect("vector")))
    table = method(table, "assign", **further) if further else table
    if subset is not None:
        table = row_filter(site, data.having(table), [subset]).tree
    return text, table


def _in_study_order(code: Code) -> Code:
    """The order of the groups decides the control and a direction, and R's locale decides that."""
    return code.having(py("r.factor({})", code), type="factor") if code.shape.locale_order else code


def _text(node: Node, terms: dict[str, Node], is_model: bool) -> str:
    """One side of a formula. On the left, arithmetic means what it says."""
    if node.kind == "constant":
        return ast.unparse(literal(node.value))
    if node.kind == "name" and node.name == ".":
        return "."
    if is_model and node.is_call("-") and len(node.arguments) == 1:
        return f"-{_text(node[0], terms, True)}"
    if is_model and node.is_call(*_JOINING):
        return f" {node.name} ".join(_text(part, terms, True) for part in node.children)
    if node.is_call(*_ENCLOSING) and (is_model or node.name == "Pair"):
        inside = ", ".join(_text(part, terms, node.name != "Pair") for part in node.children)
        return f"{node.name.strip('(')}({inside})"
    label = node.name if node.kind == "name" else node.text.replace("`", "")
    terms[label] = node
    return label if r_name(label) == label else backquoted(label)


@rule("as.formula", "formula")
def from_text(site: Site, object: Code) -> Code:
    """Our functions take a formula as text, so one that is made from text stays that."""
    if object.shape.type != "character":
        raise NoRule("its formula is not made from text")
    return Code(single(object).tree, Shape("formula", "character"))
