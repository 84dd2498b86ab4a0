"""The common verbs of dplyr and tibble.

Python holds a grouped table as a plain one. Its shape tells the later verbs its groups.
"""

import ast
from dataclasses import replace

from scmamp._port.trace.shapes import FRAME, UNKNOWN, Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    method,
    py,
    scalar,
    vector,
    whole,
)
from scmamp._port.translate.rules.masking import (
    chosen_columns,
    column_names,
    computed,
    of_table,
    row_filter,
    table_variable,
    with_table,
)
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.rules.tables import stacked


def renumbered(x: Code) -> Code:
    """dplyr numbers the rows anew, unless they have names."""
    return x if x.shape.named else x.having(py("{}.reset_index(drop=True)", x))


def given_name(node: Node) -> str:
    if node.kind != "name" and not (node.kind == "constant" and node.type == "character"):
        raise NoRule("a column is not given by its name")
    return node.name or str(node.value)


def one_column(site: Site, x: Code, node: Node) -> Code:
    """The name of one column, which is given bare, as text, or in a variable."""
    if node.kind == "name" and node.name in x.shape.fields:
        return scalar(node.name, "character")
    code = site.value(node[0] if node.is_call("all_of") else node)
    if code.shape.type != "character":
        raise NoRule("a column is not given by its name")
    return code


@rule("dplyr::filter", watch="first")
def filtered(site: Site, data: Code, dots: Dots) -> Code:
    return renumbered(row_filter(site, data.expect("frame"), [node for _, node in dots]))


@rule("dplyr::select", watch="first")
def select(site: Site, data: Code, dots: Dots) -> Code:
    chosen = chosen_columns(site, data.expect("frame"), [("", node) for _, node in dots])
    return rename(site, chosen, [pair for pair in dots if pair[0]])


@rule("dplyr::rename", watch="first")
def rename(site: Site, data: Code, dots: Dots) -> Code:
    if not dots:
        return data
    return data.having(
        method(data, "rename", columns={given_name(node): label for label, node in dots})
    )


@rule("dplyr::pull", watch="first")
def pull(site: Site, data: Code, var: Node | None = None) -> Code:
    tree = (
        py("{}.iloc[:, -1]", data)
        if var is None
        else py("{}[{}]", data, one_column(site, data, var))
    )
    shape = data.shape.fields.get(var.name if var else "", Shape("vector"))
    return Code(tree, shape, stray=data.shape.named)


@rule("dplyr::group_by", watch="first")
def group_by(site: Site, data: Code, dots: Dots) -> Code:
    if any(label for label, _ in dots):
        raise NoRule("it groups by a computed column")
    tree = py("{}.reset_index(drop=True)", data) if data.shape.named else data.tree
    return data.expect("frame").having(
        tree, groups=tuple(given_name(node) for _, node in dots), classes=("tbl_df",)
    )


@rule("dplyr::ungroup")
def ungroup(site: Site, x: Code) -> Code:
    return x.having(x.tree, groups=())


def assigned(site: Site, data: Code, dots: Dots, groups: list[str]) -> Code:
    """The table with further columns, each of which can use those before it."""
    fields = dict(data.expect("frame").shape.fields)
    columns: dict[str, ast.expr] = {}
    for place, (label, node) in enumerate(dots):
        if not label or label.startswith("."):
            raise NoRule("there is no rule for one of its arguments")
        if label in columns:  # One call of assign cannot name a column twice.
            so_far = data.having(method(data, "assign", **columns), fields=fields)
            return assigned(site, so_far, dots[place:], groups)
        d = table_variable(site, data.having(data.tree, fields=dict(fields)))
        code = computed(site, d, node)
        tree = call("r.within_groups", d, groups, of_table(site, code)) if groups else code.tree
        columns[label] = tree if code.is_constant and not groups else of_table(site, tree)
        fields[label] = replace(code.shape, kind="vector")
    return data.having(method(data, "assign", **columns), fields=fields)


def _each_changed(site: Site, data: Code, across: Node) -> Code:
    names, is_negative = column_names(site, data, across.arguments[:1])
    d, values = table_variable(site, data), vector(py("values"))
    if len(across.arguments) != 2 or site.name != "mutate":
        raise NoRule("there is no rule for this use of across")
    if across[1].is_call("~"):
        with site.context.masked(d) as mask:
            mask.made |= {".x": values, ".": values}
            changed = site.value(across[1][0]).tree
    else:
        changed = call(site.context.function(across[1], values.shape)[0], values)
    chosen = py("{}.drop(columns={})" if is_negative else "{}[{}]", d, names)
    tree = py("{}.assign(**{{key: {} for key, values in {}.items()}})", d, changed, chosen)
    return data.having(method(data, "pipe", of_table(site, tree)))


@rule("dplyr::mutate", "dplyr::transmute", watch="first")
def mutate(site: Site, data: Code, dots: Dots) -> Code:
    if len(dots) == 1 and dots[0][1].is_call("across") and not data.shape.groups:
        return _each_changed(site, data, dots[0][1])
    made = assigned(site, data, dots, list(data.shape.groups))
    if site.name == "mutate":
        return made
    return made.having(py("{}[{}]", made, [*data.shape.groups, *(label for label, _ in dots)]))


def summarised(site: Site, data: Code, dots: Dots, groups: list[str], sort: bool = True) -> Code:
    """A row for each group. A summary that names an earlier one gets that one's expression."""
    d, columns = table_variable(site, data.expect("frame")), {}
    with site.context.masked(d) as mask:
        for label, node in dots:
            if not label and node.kind != "name":
                raise NoRule("one of its summaries has no name")
            columns[label or node.name] = site.value(node).expect("scalar", "vector")
            if "data.table" not in data.shape.classes:
                mask.made[label] = columns[label]
    fields = {name: data.shape.fields.get(name, UNKNOWN) for name in groups}
    fields |= {name: replace(code.shape, kind="vector") for name, code in columns.items()}
    tree = method(
        data,
        "pipe",
        py("r.by_group"),
        groups,
        of_table(site, columns),
        sort=None if sort else False,
    )
    return Code(
        tree,
        replace(
            data.shape, size=(None, None), fields=fields, groups=tuple(groups[:-1]), named=False
        ),
    )


@rule("dplyr::summarise", "dplyr::summarize", watch="first")
def summarise(site: Site, data: Code, dots: Dots) -> Code:
    summaries = [pair for pair in dots if pair[0] != ".groups"]
    if len(summaries) == 1 and (across := summaries[0][1]).is_call("across"):
        names, is_negative = column_names(site, data, across.arguments[:1])
        d = table_variable(site, data)
        columns = py("{}.drop(columns={}).items()" if is_negative else "{}[{}].items()", d, names)
        return _each_summarised(site, data, columns, across[1], across.arguments[2:])
    return summarised(site, data, summaries, list(data.shape.groups))


@rule("dplyr::summarise_all", "dplyr::summarize_all", watch="first")
def summarise_each(site: Site, tbl: Code, funs: Node, dots: Dots) -> Code:
    return _each_summarised(site, tbl, py("{}.items()", table_variable(site, tbl)), funs, dots)


@rule("dplyr::summarise_if", "dplyr::summarize_if", watch="first")
def summarise_numbers(site: Site, tbl: Code, predicate: Node, funs: Node, dots: Dots) -> Code:
    if predicate.name != "is.numeric":
        raise NoRule("there is no rule for its condition")
    columns = py("{}.select_dtypes('number').items()", table_variable(site, tbl))
    return _each_summarised(site, tbl, columns, funs, dots)


def _each_summarised(site: Site, data: Code, columns: ast.expr, function: Node, dots: Dots) -> Code:
    options = {label.replace(".", "_"): site.value(node) for label, node in dots}
    summary = call(
        site.context.function(function, Shape("vector", "double"))[0], py("values"), **options
    )
    groups = list(data.expect("frame").shape.groups)
    row = py("{{key: {} for key, values in {} if key not in {}}}", summary, columns, groups)
    return Code(method(data, "pipe", py("r.by_group"), groups, of_table(site, row)), FRAME)


@rule("dplyr::count", watch="first")
def count(site: Site, x: Code, dots: Dots) -> Code:
    if any(label for label, _ in dots):
        raise NoRule("there is no rule for one of its options")
    groups = [*x.shape.groups, *(given_name(node) for _, node in dots)]
    sizes = of_table(site, {"n": py("len({})", table_variable(site, x))})
    return Code(method(x, "pipe", py("r.by_group"), groups, sizes), FRAME)


def _current_table(site: Site) -> Code:
    if not site.context.masks:
        raise NoRule("it is used outside a verb")
    return site.context.masks[-1].table


@rule("dplyr::n")
def group_size(site: Site) -> Code:
    return scalar(py("len({})", _current_table(site)), "integer")


@rule("dplyr::row_number")
def row_number(site: Site, x: Code | None = None) -> Code:
    if x is not None:
        return x.having(call("r.rank", x, ties="first"), type="integer")
    return vector(py("np.arange(1, len({}) + 1)", _current_table(site)), "integer", plain=True)


@rule("dplyr::min_rank", "dplyr::dense_rank")
def ranks(site: Site, x: Code) -> Code:
    return x.having(
        method(as_series(x), "rank", method=site.name.removesuffix("_rank")), type="integer"
    )


@rule("dplyr::n_distinct", "data.table::uniqueN")
def distinct_count(site: Site, x: Code) -> Code:
    return scalar(py("{}.nunique(dropna=False)", as_series(x)), "integer")


@rule("dplyr::first", "dplyr::last", "data.table::first", "data.table::last")
def end(site: Site, x: Code) -> Code:
    return Code(py("{}.iloc[{}]", as_series(x), 0 if site.name == "first" else -1), x.shape.item)


@rule("dplyr::desc")
def descending(site: Site, x: Code) -> Code:
    if x.shape.is_text:
        return x.having(py("-r.as_numeric(r.factor({}, collate=False))", x), type="double")
    return x.having(py("-{}", as_series(x)))


@rule("dplyr::case_when", watch="none")
def first_that_holds(site: Site, dots: Dots) -> Code:
    result = scalar(float("nan"), gaps=True)
    for label, node in reversed(dots):
        if label == ".default" or (node.is_call("~") and node[0].value is True):
            result = site.value(node if label else node[1])
        elif node.is_call("~"):
            test, value = as_series(site.value(node[0])), site.value(node[1])
            met = py("{}.fillna(False)", test) if test.shape.gaps else test.tree
            result = test.having(call("r.ifelse", met, value, result), type=value.shape.type)
        else:
            raise NoRule("one of its cases is not a formula")
    return result


def sorted_rows(site: Site, data: Code, nodes: list[Node]) -> Code:
    d = table_variable(site, data.expect("frame"))
    with site.context.masked(d):
        keys = [site.value(node).expect("vector") for node in nodes]
    collate = False if any(key.shape.type == "character" for key in keys) else None
    positions = of_table(site, py("{} - 1", call("r.order", *keys, collate=collate)))
    return renumbered(data.having(py("{}.iloc[{}]", data, positions)))


@rule("dplyr::arrange", watch="first")
def arrange(site: Site, data: Code, dots: Dots) -> Code:
    if any(label for label, _ in dots):
        raise NoRule("there is no rule for one of its options")
    return sorted_rows(site, data, [node for _, node in dots])


@rule("dplyr::distinct", watch="first")
def distinct(site: Site, data: Code, dots: Dots) -> Code:
    chosen = chosen_columns(site, data, dots) if dots else data
    return renumbered(chosen.having(py("{}.drop_duplicates()", chosen)))


@rule("dplyr::slice_max", "dplyr::slice_min", watch="first")
def extremes(
    site: Site,
    data: Code,
    order_by: Node,
    dots: Dots,
    n: Code | None = None,
    with_ties: Code | None = None,
) -> Code:
    d = table_variable(site, data.expect("frame"))
    keep = "all" if with_ties is None or with_ties.constant else "first"
    best = method(
        d,
        "nlargest" if site.name == "slice_max" else "nsmallest",
        whole(n) if n else 1,
        given_name(order_by),
        keep=keep,
    )
    rows = call("r.by_group", d, list(data.shape.groups), of_table(site, best))
    return data.having(with_table(site, data, py("{}[{}.columns]", rows, d)))


@rule("tidyr::drop_na", watch="first")
def complete(site: Site, data: Code, dots: Dots) -> Code:
    columns = [given_name(node) for _, node in dots] or None
    return renumbered(data.having(method(data.expect("frame"), "dropna", subset=columns)))


@rule(*(f"dplyr::{how}_join" for how in ("left", "inner", "full")))
def join(site: Site, x: Code, y: Code, by: Code | None = None) -> Code:
    if by is not None and by.shape.named:
        raise NoRule("its keys have other names in the two tables")
    how = site.name.removesuffix("_join").replace("full", "outer")
    tree = method(
        x.expect("frame"), "merge", y.expect("frame"), how=how, on=by, suffixes=(".x", ".y")
    )
    return x.having(tree, fields={**x.shape.fields, **y.shape.fields})


@rule("dplyr::bind_rows", "data.table::rbindlist", "purrr::list_rbind", "plyr::rbind.fill")
def bind_rows(site: Site, dots: Dots) -> Code:
    if any(label not in ("", "fill", "use.names") for label, _ in dots):
        raise NoRule("there is no rule for one of its options")
    parts = site.values([pair for pair in dots if not pair[0]])
    if len(parts) == 1 and parts[0].kind == "list":
        return stacked(site, parts[0])
    return Code(call("r.bind_rows", *parts), parts[-1].shape)


@rule("dplyr::bind_cols")
def bind_columns(site: Site, dots: Dots) -> Code:
    return Code(
        call("r.data_frame", *(c.expect("frame") for c in site.values(dots)), check_names=False),
        FRAME,
    )


@rule("tibble::column_to_rownames")
def to_row_names(site: Site, data: Code, var: Code | None = None) -> Code:
    tree = py(
        "{}.set_index({}).rename(index=r.as_character).rename_axis(None)",
        data.expect("frame"),
        var or "rowname",
    )
    return data.having(tree, named=True, classes=())


@rule("tibble::rownames_to_column")
def from_row_names(site: Site, data: Code, var: Code | None = None) -> Code:
    if not data.expect("frame").shape.named:
        raise NoRule("the rows have no names")
    return data.having(py("{}.rename_axis({}).reset_index()", data, var or "rowname"), named=False)


@rule("dplyr::slice", "dplyr::slice_head", watch="first")
def first_rows(site: Site, data: Code, n: Code) -> Code:
    count = n.span[1] if n.span and n.span[0].constant == 1 else n
    if count is n and (n.kind != "scalar" or (site.name == "slice" and n.constant != 1)):
        raise NoRule("it takes other rows than the first")
    d = table_variable(site, data.expect("frame"))
    rows = call(
        "r.by_group", d, list(data.shape.groups), of_table(site, method(d, "head", whole(count)))
    )
    return data.having(with_table(site, data, py("{}[{}.columns]", rows, d)))
