"""Sorting, ranking, searching and grouping vectors."""

from dataclasses import replace

from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    marked,
    method,
    py,
    scalar,
    series,
    vector,
    without_stray_names,
)
from scmamp._port.translate.rules.operators import comparable
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.rules.vectors import flat


@rule("sort")
def sort(site: Site, x: Code, decreasing: Code | None = None) -> Code:
    x = without_stray_names(flat(x))
    tree = call("r.sort", x, decreasing=decreasing, collate=site.context.collation(x))
    return Code(tree, replace(x.shape, kind="vector", size=(None, None), gaps=False))


@rule("order")
def order(site: Site, dots: Dots, decreasing: Code | None = None) -> Code:
    if any(label for label, _ in dots):
        raise NoRule("there is no rule for one of its options")
    keys = [flat(key) for key in site.values(dots)]
    return vector(
        call("r.order", *keys, decreasing=decreasing, collate=site.context.collation(*keys)),
        "integer",
    )


@rule("rank")
def rank(site: Site, x: Code, na_last: Code | None = None, ties_method: Code | None = None) -> Code:
    if na_last is not None and na_last.constant is not True:
        raise NoRule("it treats missing values in its own way")
    if x.kind == "frame" and x.shape.size[0] == 1:
        x = vector(py("{}.iloc[0]", x), named=True)
    x = without_stray_names(flat(x))
    tree = call("r.rank", x, ties=ties_method)
    is_random = (
        ties_method is not None and ties_method.is_constant and ties_method.constant == "random"
    )
    if is_random and any(node.is_call("set.seed") for node in site.context.run.nodes.values()):
        raise NoRule("it breaks ties with R's random numbers")
    return Code(
        marked(tree, is_free=is_random), replace(x.shape, kind="vector", type="double"), rows=x.rows
    )


@rule("which")
def which(site: Site, x: Code) -> Code:
    x = without_stray_names(flat(x))
    return vector(call("r.which", x), "integer", named=x.shape.named)


@rule("which.max", "which.min")
def extreme(site: Site, x: Code) -> Code:
    if x.kind == "frame" and x.shape.size[0] == 1:
        x = vector(py("{}.iloc[0]", x), named=True)
    x = as_series(flat(x))
    position = method(x, "argmax" if site.name == "which.max" else "argmin")
    with_name = py("pd.Series({0} + 1, [{1}.index[{0}]])", position, x) if x.shape.named else None
    return Code(py("{} + 1", position), Shape("scalar", "integer"), with_name=with_name)


@rule("match")
def match(site: Site, x: Code, table: Code) -> Code:
    x, table = comparable(x, table)
    return Code(call("r.match", x, table), Shape(x.kind, "integer"))


@rule("factor", "as.factor", "ordered", "as.ordered")
def factor(
    site: Site,
    x: Code,
    levels: Code | None = None,
    labels: Code | None = None,
    ordered: Code | None = None,
) -> Code:
    if site.name == "as.factor" and x.shape.type == "factor":
        return x
    collate = None if levels else site.context.collation(x)
    is_ordered = True if site.name.endswith("ordered") else ordered
    tree = call(
        "r.factor",
        x.expect("scalar", "vector"),
        levels=levels,
        labels=labels,
        ordered=is_ordered,
        collate=collate,
    )
    return x.having(tree, kind="vector", type="factor")


@rule("structure")
def factor_of_codes(site: Site, data: Code, dots: Dots) -> Code:
    """A factor as ``dput`` writes it."""
    given = {label.replace(".Label", "levels"): site.value(node) for label, node in dots}
    if set(given) != {"levels", "class"} or site.seen.type != "factor":
        raise NoRule("there is no rule for structure, except to make a factor")
    codes = py("range(1, len({}) + 1)", given["levels"].expect("vector"))
    is_ordered = "ordered" in site.seen.classes or None
    tree = call("r.factor", data, levels=codes, labels=given["levels"], ordered=is_ordered)
    return vector(tree, "factor")


@rule("levels", "nlevels")
def levels(site: Site, x: Code) -> Code:
    if x.shape.type != "factor":
        raise NoRule("its argument is not a factor")
    if site.name == "nlevels":
        return scalar(py("len({}.cat.categories)", x), "integer")
    return vector(py("list({}.cat.categories)", x), "character", plain=True)


@rule("droplevels")
def without_unused_levels(site: Site, x: Code) -> Code:
    if x.kind == "vector":
        return x.having(py("{}.cat.remove_unused_categories()", x))
    template = (
        "{}.apply(lambda c: c.cat.remove_unused_categories() if c.dtype == 'category' else c)"
    )
    return x.having(py(template, x.expect("frame")))


@rule("table")
def counts(site: Site, x: Code, y: Code | None = None) -> Code:
    given = [code.expect("vector") for code in (x, y) if code is not None]
    tree = call("r.table", *given, collate=site.context.collation(*given))
    return Code(
        tree,
        Shape(
            "vector" if y is None else "matrix",
            "integer",
            named=True,
            has_column_names=y is not None,
        ),
    )


@rule("split")
def split(site: Site, x: Code, f: Code) -> Code:
    x = without_stray_names(series(x.expect("vector", "frame")))
    tree = call("r.split", x, f.expect("vector"), collate=site.context.collation(f))
    return Code(tree, Shape("list", named=True, fields={"": replace(x.shape, size=(None, None))}))


@rule("combn")
def combinations(
    site: Site, x: Code, m: Code, FUN: Node | None = None, simplify: Code | None = None
) -> Code:
    if FUN is not None:
        raise NoRule("it applies a function to each combination")
    tree = call("r.combn", x, m)
    if simplify is None or simplify.constant:
        return Code(tree, Shape("matrix", x.shape.type))
    item = Shape("vector", x.shape.type)
    return Code(py("[column for _, column in {}.items()]", tree), Shape("list", fields={"": item}))
