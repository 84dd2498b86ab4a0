"""A formula as the text that our functions take, with a table that holds its terms."""

import ast

from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import Code, NoRule, call, cells, literal, method, py, single
from scmamp._port.translate.rules.masking import row_filter
from scmamp._port.translate.rules.table import Site, rule
from scmamp._rlang.text import backquoted, r_name

#: Their arguments are terms of the formula themselves.
_JOINING = ("+", "*", ":", "/", "-", "|")
_ENCLOSING = ("(", "Error", "Pair")


def model(
    site: Site, formula: Node, data: Code | None, subset: Node | None
) -> tuple[ast.expr, ast.expr]:
    """The text of the formula, and its table."""
    terms: dict[str, Node] = {}
    sides = [_text(formula[0], terms, len(formula.arguments) == 1)]
    sides += [_text(side, terms, True) for side in formula.children[1:]]
    text = literal(" ~ ".join(sides) if len(sides) == 2 else f"~ {sides[0]}")
    if data is None:
        if subset is not None:
            raise NoRule("it takes a subset of variables that are in no table")
        columns = {
            label: cells(_in_study_order(site.value(node).expect("vector")))
            for label, node in terms.items()
        }
        return text, call("pd.DataFrame", columns)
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
