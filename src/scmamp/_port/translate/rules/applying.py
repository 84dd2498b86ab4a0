"""Calling a function on each part of something."""

import ast
from dataclasses import replace

from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    py,
    sequence,
    series,
    without_stray_names,
)
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.rules.tables import stacked


def _going_through(x: Code) -> Code:
    """What is gone through, in a form that Python can loop over."""
    if x.kind == "scalar":
        return Code(py("[{}]", x), replace(x.shape, kind="vector"), plain=True)
    if x.kind == "matrix":
        return Code(call("r.c", x), Shape("vector", x.shape.type))
    return without_stray_names(x.expect("vector", "list", "frame"))


def items(x: Code) -> ast.expr:
    """The items of a value, for a loop."""
    x = _going_through(x) if not x.stray else x
    if x.kind == "frame":
        return py("dict({}.items()).values()", x)
    return py("{}.values()", x) if x.kind == "list" and x.shape.named else sequence(x)


@rule("lapply", "purrr::map", "mlr3misc::map")
def listed(site: Site, X: Code, FUN: Node | None = None, f: Node | None = None) -> Code:
    function_node = FUN or f
    if function_node is None:
        raise NoRule("it lacks a function")
    x = _going_through(X)
    function, result = site.context.function(function_node, x.shape.item)
    is_literal = isinstance(function, ast.Lambda) and len(function.args.args) == 1
    variable = function.args.args[0].arg if is_literal else site.context.names.spare("item")  # type: ignore[attr-defined]
    body = function.body if is_literal else call(function, py(variable))  # type: ignore[attr-defined]
    shape = Shape("list", named=x.kind == "frame" or x.shape.named, fields={"": result})
    if not shape.named:
        return Code(py(f"[{{}} for {variable} in {{}}]", body, x), shape)
    key = site.context.names.spare("name")
    return Code(py(f"{{{{{key}: {{}} for {key}, {variable} in {{}}.items()}}}}", body, x), shape)


@rule("purrr::map_dfr", "purrr::map_df")
def stacked_results(site: Site, x: Code, f: Node) -> Code:
    return stacked(site, listed(site, x, f))


@rule("sapply", "vapply")
def simplified(
    site: Site,
    X: Code,
    FUN: Node,
    FUN_VALUE: Node | None = None,
    simplify: Code | None = None,
    USE_NAMES: Code | None = None,
) -> Code:
    x = _going_through(X)
    if simplify is not None and not simplify.constant:
        if x.shape.type == "character" and not x.shape.named:
            x = Code(py("pd.Series(list({0}), list({0}))", x), replace(x.shape, named=True))
        return listed(site, x, FUN)
    function, result = site.context.function(FUN, x.shape.item)
    tree = call("r.sapply", x, function, use_names=USE_NAMES)
    return Code(tree, _simple(result, x.kind == "frame" or x.shape.named or x.shape.is_text))


@rule(
    *(
        f"{package}::map_{type}"
        for package in ("purrr", "mlr3misc")
        for type in ("dbl", "chr", "lgl")
    )
)
def typed(site: Site, x: Code, f: Node) -> Code:
    is_named = x.kind == "frame" or x.shape.named
    return simplified(site, x, f, USE_NAMES=None if is_named else Code(py("False")))


def _simple(result: Shape, named: bool) -> Shape:
    if result.kind == "scalar":
        return Shape("vector", result.type, named=named)
    return Shape("unknown")


@rule("apply")
def applied(site: Site, X: Code, MARGIN: Code, FUN: Node) -> Code:
    x = X.expect("matrix", "frame")
    if x.kind == "frame" and len({column.is_text for column in x.shape.fields.values()}) > 1:
        x = x.having(py("{}.apply(lambda c: r.format(c) if c.dtype.kind in 'fiu' else c)", x))
    is_by_row = MARGIN.is_constant and MARGIN.constant == 1
    part = Shape(
        "vector", x.shape.cell_type, named=x.shape.has_column_names if is_by_row else x.shape.named
    )
    function, result = site.context.function(FUN, part if MARGIN.kind == "scalar" else part.item)
    named = x.shape.named if is_by_row else x.shape.has_column_names
    return Code(call("r.apply", x, MARGIN, function), _simple(result, named))


@rule("tapply")
def by_group(site: Site, X: Code, INDEX: Code, FUN: Node) -> Code:
    x = without_stray_names(series(X.expect("vector")))
    function, result = site.context.function(FUN, replace(x.shape, size=(None, None)))
    if INDEX.kind == "vector":
        parts = call("r.split", x, INDEX, collate=site.context.collation(INDEX))
        return Code(call("r.sapply", parts, function), _simple(result, True))
    if not isinstance(INDEX.tree, ast.List) or len(INDEX.tree.elts) != 2:
        raise NoRule("there is no rule for its groups")
    long = call(
        "r.data_frame", dict(zip(("row", "column", "value"), (*INDEX.tree.elts, x), strict=True))
    )
    wide = call(
        "r.spread",
        long,
        "column",
        "value",
        function=function,
        collate=site.context.collation(INDEX),
    )
    tree = py("{}.set_index('row').rename(index=r.as_character).rename_axis(None)", wide)
    return Code(tree, Shape("matrix", result.type, named=True, has_column_names=True))


@rule("mapply", "Map")
def side_by_side(site: Site, FUN: Node, dots: Dots) -> Code:
    if any(label for label, _ in dots):
        raise NoRule("there is no rule for its arguments by name")
    lists = [_going_through(code) for code in site.values(dots)]
    function, result = site.context.function(FUN, *(code.shape.item for code in lists))
    results = py("list({})", call("map", function, *map(items, lists)))
    first = lists[0]
    if first.kind == "frame" or first.shape.named or first.shape.type == "character":
        names = py("{}.keys()", first) if first.kind == "frame" or first.shape.named else first
        results = py("dict(zip({}, {}, strict=True))", names, results)
        named = True
    else:
        named = False
    if site.name == "Map":
        return Code(results, Shape("list", named=named, fields={"": result}))
    return Code(call("r.sapply", results, py("lambda result: result")), _simple(result, named))


@rule("Reduce")
def reduced(site: Site, f: Node, x: Code) -> Code:
    if (f.value or f.name) != "rbind" or x.expect("list").shape.item.kind != "frame":
        raise NoRule("there is no rule for its function")
    return stacked(site, x)
