"""Arithmetic, comparisons and logic, which R applies value by value."""

import ast
from dataclasses import replace

from scmamp._port.trace.shapes import Shape, wider_type
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    cells,
    literal,
    marked,
    py,
    scalar,
    series,
    shifted,
    single,
    vector,
    whole,
)
from scmamp._port.translate.context import Remark
from scmamp._port.translate.rules.table import Site, rule

_ARITHMETIC = {"+": "+", "-": "-", "*": "*", "/": "/", "^": "**", "%%": "%", "%/%": "//"}
_DATA = ("scalar", "vector", "matrix", "frame")


def paired(x: Code, y: Code) -> tuple[ast.expr, ast.expr, Code]:
    """Two operands that pandas pairs by position, and the one whose labels the result has."""
    x.expect(*_DATA), y.expect(*_DATA)
    x, y = (single(v) if v.kind == "vector" and v.shape.size[0] == 1 else v for v in (x, y))
    if "scalar" in (x.kind, y.kind):
        x, y = series(x), series(y)
        return x.tree, y.tree, y if x.kind == "scalar" else x
    if x.rows and x.rows == y.rows:
        return x.tree, y.tree, x
    lengths = x.shape.size[0], y.shape.size[0]
    if x.kind == y.kind == "vector":
        differ = None not in lengths and lengths[0] != lengths[1]
        leads = lengths[0] > lengths[1] if differ else x.shape.named or not y.shape.named  # type: ignore[operator]
    else:
        differ, leads = x.shape.is_table != y.shape.is_table, x.shape.is_table
    model, other = (series(x), y) if leads else (series(y), x)
    fitted = call("r.recycle", other, model) if differ else cells(other)
    return (model.tree, fitted, model) if leads else (fitted, model.tree, model)


def _retyped(model: Code, tree: ast.expr, type: str, *operands: Code) -> Code:
    gaps = any(has_gaps(one) for one in operands)
    fields = {n: replace(s, type=type) for n, s in model.shape.fields.items()}
    return model.having(tree, type=type, gaps=gaps, fields=fields, negative=False, classes=())


def has_gaps(code: Code) -> bool:
    return code.shape.gaps or any(column.gaps for column in code.shape.fields.values())


def _counted(code: Code) -> Code:
    """pandas adds truth values with "or", where R counts them."""
    if code.shape.cell_type != "logical" or code.kind == "scalar":
        return code
    return code.having(py("{}.astype(float)", series(code)), type="double")


@rule(*_ARITHMETIC)
def arithmetic(site: Site, x: Node, y: Node | None = None) -> Code:
    left = site.value(x)
    if left.kind == "plot" and y is not None:
        site.context.remarks.append(Remark(site.node.place, f"{y.text}, added to a plot"))
        return left
    left = _counted(left)
    if y is None:
        tree = py(f"{site.name}{{}}", series(left.expect(*_DATA)))
        return left.having(tree, negative=site.name == "-")
    right = _counted(site.value(y))
    if left.shape.is_text or right.shape.is_text:
        raise NoRule("it computes with text")
    first, second, model = paired(left, right)
    type = wider_type("double" if site.name in "/^" else "", left.shape.type, right.shape.type)
    return _retyped(
        model, py(f"{{}} {_ARITHMETIC[site.name]} {{}}", first, second), type, left, right
    )


def comparable(x: Code, y: Code) -> tuple[Code, Code]:
    """R compares a number with text as text."""

    def as_text(code: Code) -> Code:
        if code.shape.cell_type in ("character", "factor", ""):
            return code
        return Code(call("r.as_character", code), replace(code.shape, type="character"))

    return (as_text(x), as_text(y)) if x.shape.is_text or y.shape.is_text else (x, y)


@rule("==", "!=", "<", ">", "<=", ">=")
def comparison(site: Site, x: Code, y: Code) -> Code:
    if site.name in ("==", "!=") and y.is_constant and isinstance(y.constant, bool):
        if x.shape.type == "logical":
            return x if y.constant == (site.name == "==") else negation(site, x)
        y = scalar(int(y.constant))
    if (
        x.kind == y.kind == "scalar"
        and x.is_constant
        and y.is_constant
        and site.name in ("==", "!=")
    ):
        return scalar((x.constant == y.constant) == (site.name == "=="), "logical")
    texts = {column.type for column in x.shape.fields.values() if column.is_text}
    if x.kind == "frame" and y.kind == "scalar" and texts and not y.shape.is_text:
        # R compares a column of text as text, and gives NA for the order of a factor.
        as_text = f"r.as_character(c) {site.name} r.as_character({{1}})"
        other = (
            "r.with_gaps(c.isna(), np.nan)"
            if texts == {"factor"} and site.name not in ("==", "!=")
            else as_text
        )
        as_number = f"r.with_gaps(c {site.name} {{1}}, c)"
        template = f"{{0}}.apply(lambda c: {as_number} if c.dtype.kind in 'fiub' else {other})"
        return x.having(py(template, x, y), kind="matrix", type="logical", gaps=True, fields={})
    x, y = comparable(x, y)
    if x.shape.type == y.shape.type == "factor":
        x, y = (v.having(call("r.as_character", v), type="character") for v in (x, y))
    first, second, model = paired(x, y)
    tree = py(f"{{}} {site.name} {{}}", first, second)
    with_gaps = [side for side, code in ((first, x), (second, y)) if has_gaps(code)]
    if with_gaps:
        tree = call("r.with_gaps", tree, *with_gaps)
    elif model.kind != "scalar":
        marked(tree, assumes_no_gaps=True)
    compared = _retyped(model, tree, "logical", x, y)
    return (
        replace(compared, shape=replace(compared.shape, kind="matrix"))
        if model.kind == "frame"
        else compared
    )


@rule("&", "|", "&&", "||")
def logic(site: Site, x: Code, y: Code) -> Code:
    x, y = truth(x), truth(y)
    if len(site.name) == 2 or x.kind == y.kind == "scalar":
        word = "and" if "&" in site.name else "or"
        return scalar(py(f"{{}} {word} {{}}", single(x), single(y)), "logical")
    first, second, model = paired(x, y)
    if has_gaps(x) or has_gaps(y):  # As an array of objects, NA would lose its logic.
        first, second = (_with_na(side) for side in (first, second))
    return _retyped(model, py(f"{{}} {site.name} {{}}", first, second), "logical", x, y)


def _with_na(tree: ast.expr) -> ast.expr:
    match tree:
        case ast.Call(ast.Attribute(owner, "to_numpy")):
            return py("{}.array", owner)
    return tree


def truth(code: Code) -> Code:
    if code.shape.cell_type == "logical":
        return code
    return code.having(py("{} != 0", series(code)), type="logical")


@rule("!")
def opposite(site: Site, x: Node) -> Code:
    if not (x.is_call("!") and site.context.masks):
        return negation(site, site.value(x))
    while x.is_call("!", "quo", "UQ"):  # In a verb, !! names a variable rather than a column.
        x = x[0]
    masks, site.context.masks = site.context.masks, []
    try:
        return site.value(x)
    finally:
        site.context.masks = masks


def negation(site: Site, x: Code) -> Code:
    x = series(truth(x.expect(*_DATA)))
    match x.tree:
        case ast.Compare(left, [ast.Is() | ast.In() as relation], [right]):
            return x.having(
                py("{} is not {}" if isinstance(relation, ast.Is) else "{} not in {}", left, right)
            )
        case ast.Call(ast.Attribute(owner, "isna"), []):
            return x.having(py("{}.notna()", owner))
        case ast.Constant(bool(value)):
            return x.having(literal(not value))
    return x.having(py("not {}" if x.kind == "scalar" else "~{}", x))


@rule("%in%", "is.element")
def membership(site: Site, x: Code, table: Code) -> Code:
    x, table = comparable(x.expect("scalar", "vector"), table.expect("scalar", "vector"))
    among = literal([table]) if table.kind == "scalar" else table.tree
    if x.kind == "scalar":
        is_series = table.kind == "vector" and not table.plain
        return scalar(py("{} in {}", x, py("list({})", among) if is_series else among), "logical")
    return replace(x.having(py("{}.isin({})", series(x), among), type="logical", gaps=False))


@rule(":")
def sequence(site: Site, start: Code, end: Code) -> Code:
    start, end = single(start), single(end)
    if start.is_constant and end.is_constant:
        counts_up = isinstance(start.constant, int) and start.constant <= end.constant
    else:
        # Up to the size of something, R counts down only if that is empty, and then goes wrong.
        counts_up = start.is_constant and start.constant in (1, 2) and _is_size(end.tree)
    if not counts_up:
        return vector(call("r.seq", start, end), "integer")
    return counting(start, end)


def counting(start: Code, end: Code) -> Code:
    """The whole numbers from `start` up to `end`."""
    size = end.constant - start.constant + 1 if start.is_constant and end.is_constant else None
    ends = [whole(start)] * (not start.is_constant or start.constant != 0) + [
        shifted(whole(end), 1)
    ]
    tree = call("range", *ends)
    return Code(tree, Shape("vector", "integer", size=(size, None)), plain=True, span=(start, end))


def _is_size(tree: ast.expr) -> bool:
    match tree:
        case ast.Call(ast.Name("len")) | ast.Subscript(ast.Attribute(attr="shape")):
            return True
    return False


@rule("(", "I", "invisible", "suppressWarnings", "suppressMessages", "identity", "force")
def unchanged(site: Site, x: Node) -> Code:
    return site.context.value(x)


@rule("isTRUE", "isFALSE")
def is_true(site: Site, x: Code) -> Code:
    return scalar(py("{} == {}", single(x), int(site.name == "isTRUE")), "logical")


@rule("ifelse", "dplyr::if_else", "data.table::fifelse")
def choice(site: Site, test: Code, yes: Code, no: Code) -> Code:
    type = wider_type(yes.shape.type, no.shape.type)
    if test.kind == yes.kind == no.kind == "scalar" and not test.shape.gaps:
        return scalar(py("{} if {} else {}", yes, test, no), type)
    yes, no = (
        v.having(call("r.as_numeric", v))
        if v.shape.type == "factor" and site.name == "ifelse"
        else v
        for v in (yes, no)
    )
    return _retyped(test, call("r.ifelse", series(test), yes, no), type, test, yes, no)
