"""Making vectors and lists, and asking about their length, names and gaps."""

import ast
from dataclasses import replace
from typing import Any

from scmamp._port.trace.shapes import Shape, merged, wider_type
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    cells,
    literal,
    nothing,
    py,
    scalar,
    series,
    single,
    usual_form,
    vector,
    whole,
    without_stray_names,
)
from scmamp._port.translate.rules.operators import comparable, counting, has_gaps
from scmamp._port.translate.rules.table import Dots, Site, rule

_EMPTY: dict[str, Any] = {
    "numeric": 0.0,
    "double": 0.0,
    "integer": 0,
    "character": "",
    "logical": False,
}


def flat(code: Code) -> Code:
    """Any data as one vector, column by column."""
    if code.shape.is_atomic:
        return code
    code.expect("matrix", "frame", "list")
    type = code.shape.type or code.shape.item.type
    return vector(
        call("r.c", code), type, gaps=has_gaps(code), named=code.kind == "list" and code.shape.named
    )


@rule("c")
def combine(site: Site, dots: Dots) -> Code:
    parts = [(label, site.value(node)) for label, node in dots]
    codes = [code for _, code in parts]
    if not codes:
        return nothing()
    if any(code.kind in ("list", "frame", "result") for code in codes):
        return _joined_lists(parts)
    type = wider_type(*(code.shape.type for code in codes))
    types = {
        "double" if c.shape.type == "integer" else c.shape.type for c in codes if not c.shape.gaps
    }
    has_statistic = any(
        statistic_name(node, code) for (_, node), code in zip(dots, codes, strict=True)
    )
    is_simple = (
        len(types) == 1
        and not has_statistic
        and all(c.kind == "scalar" and not c.with_name for c in codes)
    )
    labels = [label for label, _ in parts]
    gaps = any(code.shape.gaps for code in codes)
    if is_simple and not any(labels) and not (gaps and type == "logical"):
        if len(codes) == 1:
            return codes[0]
        return vector(codes, type, plain=True, size=(len(codes), None), gaps=gaps)
    if is_simple and all(labels) and len(set(labels)) == len(labels):
        return vector(call("pd.Series", dict(parts)), type, named=True, gaps=gaps)
    pieces = [
        {label: code} if label else _with_own_name(node, code)
        for (label, code), (_, node) in zip(parts, dots, strict=True)
    ]
    named = any(labels) or any(code.shape.named for code in codes)
    return vector(call("r.c", *pieces), type, named=named, gaps=gaps)


def statistic_name(node: Node, code: Code) -> str | None:
    """A test's statistic has a name in R, and that does not depend on the data."""
    while node.is_call("round", "signif", "("):
        node = node[0]
    is_statistic = node.is_call("$") and node[1].value in ("statistic", "parameter")
    return code.shape.label if is_statistic and code.kind == "scalar" else None


def _with_own_name(node: Node, code: Code) -> Any:
    name = statistic_name(node, code)
    return {name: code} if name else code.with_name or without_stray_names(code)


def _joined_lists(parts: list[tuple[str, Code]]) -> Code:
    if all(label or code.kind == "frame" or code.shape.named for label, code in parts):
        keys = [literal(label) if label else None for label, _ in parts]
        values = [usual_form(code).tree for _, code in parts]
        if len(parts) > 1 and all(code.kind == "frame" for _, code in parts):
            raise NoRule("it joins columns that may have the same names")
        return Code(ast.Dict(keys, values), Shape("list", named=True))
    if any(label or code.shape.named or code.kind == "result" for label, code in parts):
        raise NoRule("it makes a list in which only some items have names")
    items = [
        code.tree
        if code.kind == "scalar"
        else ast.Starred(py("{} or []", code) if code.shape.nullable else code.tree)
        for _, code in parts
    ]
    return Code(literal(items), Shape("list"))


@rule("list")
def make_list(site: Site, dots: Dots) -> Code:
    parts = [(label, usual_form(site.context.value(node))) for label, node in dots]
    labels = [label for label, _ in parts]
    if not any(labels):
        item = merged(code.shape for _, code in parts)
        return Code(
            literal([code for _, code in parts]), Shape("list", fields={"": item} if item else {})
        )
    if not all(labels) or len(set(labels)) < len(labels):
        raise NoRule("it makes a list in which only some items have names of their own")
    fields = {label: code.shape for label, code in parts}
    return Code(literal(dict(parts)), Shape("list", named=True, fields=fields))


@rule("unlist")
def unlist(
    site: Site, x: Code, recursive: Code | None = None, use_names: Code | None = None
) -> Code:
    if recursive is not None and not recursive.constant:
        raise NoRule("it joins only the first level of a list")
    if x.kind == "frame" and site.seen.named:
        return vector(call("r.c", py("{}.to_dict('list')", x)), x.shape.cell_type, named=True)
    joined = flat(x)
    return unname(site, joined) if use_names is not None and not use_names.constant else joined


@rule("vector", *_EMPTY)
def empty(site: Site, mode: Code | None = None, length: Code | None = None) -> Code:
    if site.name != "vector":
        mode, length = scalar(site.name, "character"), length or mode
    kind = "logical" if mode is None else mode.constant
    size = literal(0) if length is None else whole(length)
    if kind == "list":
        return Code(py("[None] * {}", size), Shape("list"))
    filler = ast.Constant(_EMPTY[kind])
    if length is None or (length.is_constant and not length.constant):
        dtype = "object" if kind == "character" else type(_EMPTY[kind]).__name__
        return vector(py(f"pd.Series(dtype={dtype})"), kind.replace("numeric", "double"))
    return vector(py("pd.Series([{}] * {})", filler, size), kind.replace("numeric", "double"))


@rule("seq_len")
def counting_to(site: Site, length_out: Code) -> Code:
    return counting(scalar(1), single(length_out))


@rule("seq_along")
def positions(site: Site, along_with: Code) -> Code:
    return counting(scalar(1), length(site, along_with))


@rule("seq", "seq.int")
def sequence(
    site: Site,
    from_: Code,
    to: Code | None = None,
    by: Code | None = None,
    length_out: Code | None = None,
) -> Code:
    if length_out is not None and to is not None:
        return vector(call("np.linspace", single(from_), single(to), whole(length_out)), plain=True)
    if length_out is not None:
        return vector(
            py("{} + {} * np.arange({})", single(from_), by or 1, whole(length_out)), plain=True
        )
    if to is None:
        return counting_to(site, from_) if from_.kind == "scalar" else positions(site, from_)
    return vector(call("r.seq", single(from_), single(to), by=by))


@rule("rep")
def repeated(
    site: Site,
    x: Code,
    times: Code | None = None,
    length_out: Code | None = None,
    each: Code | None = None,
) -> Code:
    x.expect("scalar", "vector")
    if (
        x.kind == "scalar"
        and times is not None
        and times.kind == "scalar"
        and not (each or length_out)
    ):
        return vector(py("[{}] * {}", x, whole(times)), x.shape.type, plain=True, gaps=x.shape.gaps)
    tree = call(
        "r.rep", without_stray_names(x), *filter(None, [times]), each=each, length=length_out
    )
    return vector(tree, x.shape.type, named=x.shape.named, gaps=x.shape.gaps)


@rule("gl")
def levels_in_turn(
    site: Site, n: Code, k: Code, length: Code | None = None, labels: Code | None = None
) -> Code:
    codes = call("r.rep", counting(scalar(1), single(n)), each=k, length=length)
    return vector(call("r.factor", codes, labels=labels), "factor")


@rule("length")
def length(site: Site, x: Code) -> Code:
    if x.shape.nullable or x.kind in ("scalar", "null"):
        is_list = x.kind == "list"
        return scalar(py("len({} or [])" if is_list else "len(r.c({}))", x), "integer")
    templates = {"frame": "{}.shape[1]", "matrix": "{}.size"}
    x.expect("vector", "list", "frame", "matrix")
    return scalar(py(templates.get(x.kind, "len({})"), x), "integer")


@rule("names")
def names(site: Site, x: Code) -> Code:
    if x.with_name is not None:
        return scalar(py("{}.index[0]", x.with_name), "character")
    if x.kind == "list" and x.shape.named:
        return vector(py("list({})", x), "character", plain=True)
    if x.kind == "frame" or (x.kind == "vector" and x.shape.named):
        return vector(
            py("list({}.columns)" if x.kind == "frame" else "list({}.index)", x),
            "character",
            plain=True,
        )
    raise NoRule("the value has no names in Python")


@rule("unname", "as.vector")
def unname(site: Site, x: Code) -> Code:
    if x.kind == "scalar":
        return Code(x.tree, replace(x.shape, named=False))
    if x.kind == "list" and site.name == "unname":
        return x.having(py("list({}.values())", x), named=False) if x.shape.named else x
    if x.kind == "matrix" and site.name == "unname":
        return x.having(py("pd.DataFrame({}.to_numpy())", x), named=False, has_column_names=False)
    x = flat(x.expect("vector", "matrix"))
    if x.shape.type == "factor" and site.name == "as.vector":
        x = x.having(call("r.as_character", x), type="character")
    if not x.shape.named:
        return x
    return Code(py("{}.reset_index(drop=True)", x), replace(x.shape, named=False))


@rule("setNames", "rlang::set_names")
def with_names(site: Site, object: Code, nm: Code) -> Code:
    labels = (
        py("list({})", call("r.as_character", as_series(nm)))
        if not nm.plain or not nm.shape.is_text
        else nm.tree
    )
    if object.kind == "list":
        items = py("{}.values()", object) if object.shape.named else object
        return object.having(py("dict(zip({}, {}, strict=True))", labels, items), named=True)
    if object.kind == "frame":
        return object.having(py("{}.set_axis({}, axis=1)", object, labels), fields={})
    return Code(
        py("{}.set_axis({})", as_series(object), labels),
        replace(object.shape, kind="vector", named=True),
    )


def _same_kind(x: Code, tree: Any) -> Code:
    return Code(tree, replace(x.shape, kind="vector", size=(None, None)), stray=x.stray)


@rule("rev")
def reversed_(site: Site, x: Code) -> Code:
    if x.kind == "frame":
        return x.having(py("{}.iloc[:, ::-1]", x))
    return _same_kind(x, py("{}.iloc[::-1]", as_series(x)))


@rule("unique")
def unique(site: Site, x: Code) -> Code:
    if x.shape.is_table:
        return x.having(py("{}.drop_duplicates()", x), size=(None, x.shape.size[1]))
    stray = x.stray or x.shape.named
    return Code(
        py("{}.drop_duplicates()", as_series(x)),
        Shape("vector", x.shape.type, gaps=x.shape.gaps),
        stray=stray,
    )


@rule("duplicated")
def duplicated(site: Site, x: Code) -> Code:
    return vector(py("{}.duplicated()", series(x.expect("vector", "frame"))), "logical")


@rule("setdiff", "intersect", "union")
def sets(site: Site, x: Code, y: Code) -> Code:
    x, y = comparable(as_series(x), y if y.kind == "vector" else as_series(y))
    if site.name == "union":
        return unique(
            site, vector(call("r.c", x, y), x.shape.type, named=x.shape.named or y.shape.named)
        )
    chosen = py(
        "{}.loc[lambda values: ~values.isin({})]"
        if site.name == "setdiff"
        else "{}.loc[lambda values: values.isin({})]",
        x,
        y,
    )
    return unique(site, x.having(chosen))


@rule("append")
def append(site: Site, x: Node, values: Node) -> Code:
    return combine(site, [("", x), ("", values)])


@rule("is.na", "is.nan")
def is_missing(site: Site, x: Code) -> Code:
    if x.kind == "scalar":
        return scalar(py("pd.isna({})", x), "logical")
    kind = "matrix" if x.expect("vector", "matrix", "frame").shape.is_table else "vector"
    return x.having(py("{}.isna()", series(x)), kind=kind, type="logical", gaps=False, fields={})


@rule("anyNA")
def any_missing(site: Site, x: Code) -> Code:
    return scalar(py("{}.isna().any()", as_series(flat(x))), "logical")


@rule("is.null")
def is_null(site: Site, x: Node) -> Code:
    return scalar(py("{} is None", site.context.value(x)), "logical")


@rule("is.numeric", "is.character", "is.factor")
def has_type(site: Site, x: Code) -> Code:
    values = as_series(x.expect("scalar", "vector"))
    templates = {
        "is.numeric": "{}.dtype.kind in 'fiu'",
        "is.character": "pd.api.types.infer_dtype({}) == 'string'",
        "is.factor": "{}.dtype == 'category'",
    }
    return scalar(py(templates[site.name], values), "logical")


@rule("na.omit")
def complete(site: Site, object: Code) -> Code:
    x = series(object.expect("vector", "matrix", "frame"))
    tree = py("{}.dropna(ignore_index=True)" if x.shape.is_tidy else "{}.dropna()", x)
    return Code(tree, replace(x.shape, size=(None, x.shape.size[1]), gaps=False), stray=x.stray)


@rule("complete.cases")
def is_complete(site: Site, x: Code) -> Code:
    tree = py("{}.notna().all(axis=1)" if x.shape.is_table else "{}.notna()", series(x))
    return Code(tree, Shape("vector", "logical"), stray=x.shape.named)


@rule("replace")
def replaced(site: Site, x: Code, list: Code, values: Code) -> Code:
    if list.shape.cell_type != "logical":
        return x.having(call("r.put", as_series(x), values, py("{} - 1", series(list))))
    if x.shape.is_table:
        return x.having(py("{}.mask({}, {})", x, cells(list), single(values)))
    return x.having(call("r.put", as_series(x), values, list))
