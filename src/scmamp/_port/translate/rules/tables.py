"""Base R's matrices and data frames."""

import ast
from dataclasses import replace
from typing import Any

from scmamp._port.trace.shapes import FRAME, NULL, Shape, wider_type
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    cells,
    literal,
    method,
    py,
    scalar,
    vector,
    whole,
    without_stray_names,
)
from scmamp._port.translate.rules.masking import (
    chosen_columns,
    computed,
    row_filter,
    table_variable,
)
from scmamp._port.translate.rules.table import Dots, Effect, Site, rule, rule_for
from scmamp._port.translate.rules.vectors import statistic_name
from scmamp._rlang.text import r_name


@rule("nrow", "NROW", "ncol", "NCOL")
def extent(site: Site, x: Code) -> Code:
    if site.name == "NROW":
        x = x if x.shape.is_table else as_series(x)
    else:
        x.expect("matrix", "frame")
    return scalar(py("len({})" if site.name.lower() == "nrow" else "{}.shape[1]", x), "integer")


@rule("dim")
def dimensions(site: Site, x: Code) -> Code:
    return vector(py("list({}.shape)", x.expect("matrix", "frame")), "integer", plain=True)


@rule("colnames", "rownames", "row.names")
def labels(site: Site, x: Code) -> Code:
    is_rows = site.name != "colnames"
    if x.expect("matrix", "frame").kind == "frame" and is_rows and not x.shape.named:
        return vector(py("list(({}.index + 1).astype(str))", x), "character", plain=True)
    if not (x.shape.named if is_rows else x.shape.has_column_names):
        raise NoRule("the table has no such names")
    return vector(
        py("list({}.index)" if is_rows else "list({}.columns)", x), "character", plain=True
    )


@rule("t")
def transposed(site: Site, x: Code) -> Code:
    if x.shape.is_atomic:
        tree = py("{}.to_frame(0).T", without_stray_names(as_series(x)))
        return Code(
            tree, Shape("matrix", x.shape.type, size=(1, None), has_column_names=x.shape.named)
        )
    x = as_matrix(site, x)
    return x.having(
        py("{}.T", x),
        size=x.shape.size[::-1],
        named=x.shape.has_column_names,
        has_column_names=x.shape.named,
    )


@rule("as.matrix", "data.matrix")
def as_matrix(site: Site, x: Code) -> Code:
    if x.shape.is_atomic:
        return Code(
            call("r.cbind", without_stray_names(x)),
            Shape("matrix", x.shape.type, named=x.shape.named),
        )
    if x.expect("matrix", "frame").kind == "matrix":
        return x
    columns, tree = x.shape.fields.values(), x.tree
    if any(column.is_text for column in columns) and site.name == "data.matrix":
        tree = py(
            "{}.apply(lambda c: c if c.dtype.kind in 'fiub' else r.as_numeric(r.factor(c)))", x
        )
    elif any(column.is_text for column in columns):
        tree = py(
            "{}.apply(lambda c: r.format(c) if c.dtype.kind in 'fiu' else r.as_character(c))", x
        )
    gaps = any(column.gaps for column in columns)
    return x.having(tree, kind="matrix", type=x.shape.cell_type, fields={}, classes=(), gaps=gaps)


@rule("matrix")
def matrix(
    site: Site,
    data: Code | None = None,
    nrow: Code | None = None,
    ncol: Code | None = None,
    byrow: Code | None = None,
    dimnames: Node | None = None,
) -> Code:
    rows = columns = None
    if dimnames is not None:
        if not dimnames.is_call("list") or len(dimnames.arguments) != 2:
            raise NoRule("its names are not given as a list")
        rows, columns = (None if c.kind == "null" else c for c in site.values(dimnames.arguments))
    given = [] if data is None else [data.expect("scalar", "vector", "matrix")]
    sizes = {name: whole(size) for name, size in (("nrow", nrow), ("ncol", ncol)) if size}
    tree = call("r.matrix", *given, **sizes, byrow=byrow, rows=rows, columns=columns)
    type = data.shape.type if data else "double"
    return Code(
        tree, Shape("matrix", type, named=rows is not None, has_column_names=columns is not None)
    )


def _parts(site: Site, dots: Dots, name_calls: bool) -> list[tuple[str, Code]]:
    """The arguments, each under the name that R gives a vector which has none."""
    parts = []
    for label, node in dots:
        code = without_stray_names(site.value(node))
        if not label and code.shape.is_atomic and (node.kind == "name" or name_calls):
            label = node.text if node.kind != "constant" else str(code.constant)
        if statistic_name(node, code):
            code = Code(
                call("pd.Series", {code.shape.label: code}), replace(code.shape, kind="vector")
            )
        parts.append((label, code.expect("null", "scalar", "vector", "matrix", "frame", "list")))
    return parts


def _gathered(parts: list[tuple[str, Code]]) -> list[Any]:
    """The parts as the helpers take them, with neighbours that have names in one dict."""
    gathered: list[Any] = []
    for label, code in parts:
        if not label:
            gathered.append(code)
        elif gathered and isinstance(gathered[-1], dict) and label not in gathered[-1]:
            gathered[-1][label] = code
        else:
            gathered.append({label: code})
    return gathered


def _frame_of(parts: list[tuple[str, Code]], check_names: Any) -> Code:
    fields = {label: replace(code.shape, kind="vector") for label, code in parts if label}
    for _, code in parts:
        fields |= code.shape.fields if code.kind == "frame" else {}
    shape = replace(FRAME, fields=fields)
    gathered = _gathered(parts)
    sizes = {code.shape.size[0] for _, code in parts if code.kind != "scalar"}
    is_plain = all(
        code.shape.is_atomic and not (code.kind == "vector" and code.shape.named)
        for _, code in parts
    )
    keeps_names = check_names is False or all(r_name(label) == label for label, _ in parts)
    if (
        is_plain
        and keeps_names
        and len(gathered) == 1
        and isinstance(gathered[0], dict)
        and len(sizes) == 1
    ):
        return Code(call("pd.DataFrame", {label: cells(code) for label, code in parts}), shape)
    return Code(call("r.data_frame", *gathered, check_names=check_names), shape)


@rule("data.frame")
def data_frame(
    site: Site,
    dots: Dots,
    row_names: Code | None = None,
    check_names: Code | None = None,
    stringsAsFactors: Code | None = None,
) -> Code:
    parts = [(label, code) for label, code in _parts(site, dots, True) if code.kind != "null"]
    if stringsAsFactors is not None and stringsAsFactors.constant:
        for place, (label, code) in enumerate(parts):
            if code.shape.is_atomic and code.shape.type == "character":
                tree = call("r.factor", code, collate=site.context.collation(code))
                parts[place] = label, code.having(tree, kind="vector", type="factor")
    if not parts:
        empty = [label for label, _ in dots]
        return Code(call("pd.DataFrame", columns=empty or None), FRAME)
    frame = _frame_of(parts, None if check_names is None else check_names.constant)
    if row_names is None:
        return frame
    if row_names.kind == "null":
        return frame.having(py("{}.reset_index(drop=True)", frame))
    return frame.having(
        py("{}.set_axis(list(r.as_character({})))", frame, row_names.expect("vector")), named=True
    )


@rule("tibble::tibble", "dplyr::tibble", "data.table::data.table")
def tidy_frame(site: Site, dots: Dots) -> Code:
    frame = _frame_of(_parts(site, dots, True), False)
    is_named = any(site.value(node).shape.named for _, node in dots)
    tree = py("{}.reset_index(drop=True)", frame) if is_named else frame.tree
    return frame.having(tree, classes=("data.table" if site.name == "data.table" else "tbl_df",))


@rule("as.data.frame")
def as_frame(site: Site, x: Node, dots: Dots) -> Code:
    value = site.value(x)
    if value.kind == "frame":
        return value.having(value.tree, classes=(), groups=())
    if value.kind == "matrix" and "table" not in value.shape.classes:
        tree = (
            value.tree
            if value.shape.has_column_names
            else py("{}.rename(columns=lambda j: f'V{{j + 1}}')", value)
        )
        return Code(tree, replace(FRAME, named=value.shape.named))
    if "table" in value.shape.classes:
        raise NoRule("it lists the cells of a table of counts")
    return _frame_of(_parts(site, [("", x)], True), None if value.kind == "list" else False)


@rule("tibble::as_tibble", "data.table::as.data.table")
def as_tidy(site: Site, x: Node) -> Code:
    frame = as_frame(site, x, ())
    kind = "data.table" if site.name == "as.data.table" else "tbl_df"
    return frame.having(py("{}.reset_index(drop=True)", frame), classes=(kind,), named=False)


@rule("as.list")
def as_list(site: Site, x: Code) -> Code:
    if x.kind == "list":
        return x
    named = x.expect("vector", "frame").kind == "frame" or x.shape.named
    tree = py("dict({}.items())" if named else "list({})", x)
    return Code(tree, Shape("list", named=named, fields=x.shape.fields or {"": x.shape.item}))


@rule("cbind", "rbind")
def bind(site: Site, dots: Dots, stringsAsFactors: Node | None = None) -> Code:
    has_frame = site.seen.kind == "frame" or any(site.value(n).kind == "frame" for _, n in dots)
    parts = _parts(site, dots, has_frame and site.name == "cbind")
    if has_frame and site.name == "cbind":
        return Code(call("r.data_frame", *_gathered(parts), check_names=False), FRAME)
    if has_frame:
        model = next((code.shape for _, code in parts if code.kind == "frame"), FRAME)
        return Code(
            call("r.bind_rows", *(code for _, code in parts)), replace(model, size=(None, None))
        )
    if any(code.kind == "list" for _, code in parts):
        raise NoRule("it makes a matrix of lists")
    type = wider_type(*(code.shape.type for _, code in parts))
    return Code(call(f"r.{site.name}", *_gathered(parts)), Shape("matrix", type))


@rule("do.call")
def call_with(site: Site, what: Node, args: Code) -> Code:
    name = what.value if what.kind == "constant" else what.name
    if name not in ("rbind", "cbind", "c", "data.frame", "bind_rows") or args.kind != "list":
        raise NoRule(f"there is no rule for do.call with {name}")
    has_frames = args.shape.item.kind == "frame"
    if has_frames and name in ("rbind", "bind_rows"):
        return stacked(site, args)
    given = args.tree if args.shape.named else ast.Starred(args.tree)
    if name == "c":
        return vector(call("r.c", args), args.shape.item.type)
    if has_frames or name == "data.frame":
        return Code(
            call("r.data_frame", given, check_names=None if name == "data.frame" else False), FRAME
        )
    return Code(call(f"r.{name}", given), Shape("matrix", args.shape.item.type))


def stacked(site: Site, tables: Code) -> Code:
    """A list of tables, one under another."""
    shape = replace(tables.shape.item, size=(None, None))
    if not tables.shape.named:
        return Code(call("r.bind_rows", ast.Starred(tables.tree)), shape)
    if site.name == "do.call" and site.seen.named and not tables.shape.item.named:
        return Code(
            call(
                "r.bind_rows", ast.Starred(py("{}.values()", tables)), names=py("list({})", tables)
            ),
            shape,
        )
    return Code(call("r.bind_rows", ast.Starred(py("{}.values()", tables))), shape)


@rule("merge")
def merge(
    site: Site,
    x: Code,
    y: Code,
    by: Code | None = None,
    all: Code | None = None,
    all_x: Code | None = None,
    all_y: Code | None = None,
) -> Code:
    left, right = (bool(flag and flag.constant) for flag in (all or all_x, all or all_y))
    how = {(True, True): "outer", (True, False): "left", (False, True): "right"}.get((left, right))
    tree = call("r.merge", x.expect("frame"), y.expect("frame"), on=by, how=how)
    return Code(
        tree, replace(x.shape, size=(None, None), fields={**x.shape.fields, **y.shape.fields})
    )


@rule("subset", watch="first")
def subset(site: Site, x: Code, subset: Node | None = None, select: Node | None = None) -> Code:
    x.expect("frame")
    x = x if subset is None else row_filter(site, x, [subset])
    return x if select is None else chosen_columns(site, x, [("", select)])


@rule("with", watch="first")
def within_table(site: Site, data: Code, expr: Node) -> Code | Effect:
    if not isinstance(data.expect("frame").tree, ast.Name):
        raise NoRule("its table is not a variable")
    with site.context.masked(data):
        printing = rule_for(expr) if expr.is_call("print", "cat") else None
        return printing(Site(site.context, expr)) if printing else site.value(expr)


@rule("transform", watch="first")
def transform(site: Site, _data: Code, dots: Dots) -> Code:
    d = table_variable(site, _data.expect("frame"))
    columns = {label: computed(site, d, node) for label, node in dots}
    fields = {**_data.shape.fields, **{label: code.shape for label, code in columns.items()}}
    assigned = {
        label: py(f"lambda {site.context.table_name}: {{}}", code)
        for label, code in columns.items()
    }
    return _data.having(method(_data, "assign", **assigned), fields=fields)


@rule("aggregate")
def aggregate(
    site: Site,
    x: Node,
    dots: Dots,
    by: Node | None = None,
    FUN: Node | None = None,
    data: Node | None = None,
) -> Code:
    unnamed = [node for label, node in dots if not label]
    second = by or data or (unnamed.pop(0) if unnamed else None)
    function = FUN or (unnamed.pop(0) if unnamed else None)
    options = {label.replace(".", "_"): site.value(node) for label, node in dots if label}
    if second is None or function is None or unnamed:
        raise NoRule("there is no rule for these arguments")
    summary, _ = site.context.function(function, Shape("vector", "double"))
    if options:
        summary = py("lambda values: {}", call(summary, py("values"), **options))
    if x.is_call("~"):
        table = site.value(second).expect("frame")
        keys = summed_names(x[1])
        is_rest = x[0].kind == "name" and x[0].name == "."
        used = table.tree if is_rest else py("{}[{}]", table, [*summed_names(x[0]), *keys])
        complete = py("{}.dropna()", used)
        parts = py("{}.drop(columns={})", complete, keys), py("{}[{}]", complete, keys)
        return Code(
            call("r.aggregate", *parts, summary, collate=site.context.collation(table)), FRAME
        )
    values, groups = site.value(x), site.value(second)
    if groups.kind == "list" and not groups.shape.named:
        if not isinstance(groups.tree, ast.List):
            raise NoRule("its groups have no names")
        groups = Code(
            literal({f"Group.{n}": part for n, part in enumerate(groups.tree.elts, 1)}), NULL
        )
    table_or_column = {"x": values} if values.kind == "vector" else values
    return Code(
        call(
            "r.aggregate", table_or_column, groups, summary, collate=site.context.collation(groups)
        ),
        FRAME,
    )


def summed_names(node: Node) -> list[str]:
    """The variables on one side of a formula such as ``a + b`` or ``cbind(a, b)``."""
    if node.is_call("+", "cbind"):
        return [name for part in node.children for name in summed_names(part)]
    if node.kind != "name":
        raise NoRule("its formula holds more than names")
    return [node.name]


@rule("upper.tri", "lower.tri")
def triangle(site: Site, x: Code, diag: Code | None = None) -> Code:
    offset = int(not (diag and diag.constant))
    template = (
        f"np.triu({{}}, {offset})" if site.name == "upper.tri" else f"np.tril({{}}, {-offset})"
    )
    ones = py("np.ones({}.shape, dtype=bool)", x.expect("matrix", "frame"))
    return Code(call("pd.DataFrame", py(template, ones)), Shape("matrix", "logical"))


@rule("stack")
def stack(site: Site, x: Code) -> Code:
    long = call("r.gather", x.expect("frame"), names_to="ind", values_to="values", as_factor=True)
    return Code(py("{}[['values', 'ind']]", long), FRAME)


@rule("is.data.frame", "is.matrix")
def has_kind(site: Site, x: Code) -> Code:
    """Python holds both alike, so the answer is the one that R always gave."""
    answers = {bool(value.values[0]) for value in site.context.run.values(site.node)}
    if len(answers) != 1:
        raise NoRule("R gave no answer there, or both")
    return scalar(answers.pop(), "logical")


@rule("diag")
def diagonal(site: Site, x: Code) -> Code:
    return vector(call("np.diag", x.expect("matrix")), x.shape.type, plain=True)


@rule("expand.grid")
def combinations(site: Site, dots: Dots, stringsAsFactors: Code | None = None) -> Code:
    if not all(label for label, _ in dots) or stringsAsFactors is None or stringsAsFactors.constant:
        raise NoRule("its columns are factors or have no names")
    names = [label for label, _ in dots]
    grid = call("pd.MultiIndex.from_product", site.values(dots)[::-1], names=names[::-1])
    return Code(py("{}.to_frame(index=False)[{}]", grid, names), FRAME)


@rule("sweep")
def swept(site: Site, x: Code, MARGIN: Code, STATS: Code, FUN: Node | None = None) -> Code:
    operator = {"-": "sub", "+": "add", "*": "mul", "/": "div"}[
        "-" if FUN is None else FUN.value or FUN.name
    ]
    return x.having(
        method(x.expect("matrix", "frame"), operator, cells(STATS), axis=MARGIN.constant - 1)
    )


@rule("reshape")
def widened(
    site: Site, data: Code, dots: Dots, idvar: Code, timevar: Code, direction: Code
) -> Code:
    values = [n for n in data.shape.fields if n not in (timevar.constant, idvar.constant)]
    if dots or direction.constant != "wide" or len(values) != 1:
        raise NoRule("there is no rule for this way of reshaping")
    wide = call("r.spread", data, timevar, values[0], sort=False)
    template = "{0}.rename(columns=lambda name: name if name == {1} else {2} + name)"
    return Code(py(template, wide, idvar, f"{values[0]}."), FRAME)
