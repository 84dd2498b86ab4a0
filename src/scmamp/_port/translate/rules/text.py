"""Making and searching text."""

import ast

from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    literal,
    method,
    py,
    scalar,
    series,
    shifted,
    single,
    vector,
    whole,
    without_stray_names,
)
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.rules.vectors import flat
from scmamp._rlang.numbers import as_character

_METHODS = {"toupper": "upper", "tolower": "lower", "trimws": "strip"}


def _text(tree: ast.expr, *parts: Code) -> Code:
    kind = "scalar" if all(part.kind == "scalar" for part in parts) else "vector"
    return Code(tree, Shape(kind, "character"))


def _like(x: Code, tree: ast.expr, type: str = "character") -> Code:
    """A value for each of `x`, without its names."""
    kind = x.expect("scalar", "vector", "matrix").kind
    stray = kind == "vector" and (x.stray or x.shape.named)
    return Code(tree, Shape(kind, type, size=x.shape.size), rows=x.rows, stray=stray)


def _formatted(parts: list[Code], separator: str) -> ast.expr | None:
    """An f-string, if the parts are simple enough to read well in one and come out as in R."""
    pieces: list[ast.expr] = []
    for number, part in enumerate(parts):
        text = separator if number else ""
        if part.is_constant and part.shape.type == "character":
            text, value = text + part.constant, None
        elif (
            isinstance(part.tree, ast.Name)
            and part.shape.type == "character"
            and not part.shape.gaps
        ):
            value = ast.FormattedValue(part.tree, -1)
        else:
            return None
        if pieces and isinstance(pieces[-1], ast.Constant):
            text = f"{pieces.pop().value}{text}"  # type: ignore[attr-defined]
        pieces += [*([ast.Constant(text)] if text else []), *([value] if value else [])]
    is_constant = all(isinstance(piece, ast.Constant) for piece in pieces)
    return (pieces[0] if pieces else literal("")) if is_constant else ast.JoinedStr(pieces)


@rule("paste", "paste0", "file.path", "stringr::str_c")
def paste(site: Site, dots: Dots, sep: Code | None = None, collapse: Code | None = None) -> Code:
    parts = [code if code.kind == "null" else flat(code) for code in site.values(dots)]
    # R writes the number 100000 as 1e+05, where Python's whole number has all its digits.
    parts = [
        scalar(as_character(p.constant), "character")
        if p.kind == "scalar" and p.is_constant and p.shape.type == "double"
        else p
        for p in parts
    ]
    default = {"paste": " ", "file.path": "/"}.get(site.name, "")
    if sep is not None and site.name == "paste0":
        parts, sep = [*parts, sep], None
    separator = sep or scalar(default, "character")
    is_single = separator.is_constant and all(part.kind == "scalar" for part in parts)
    if is_single and (plain := _formatted(parts, separator.constant)) is not None:
        return scalar(plain, "character")
    is_default = separator.is_constant and separator.constant == " "
    collapse = None if collapse is None or collapse.kind == "null" else collapse
    tree = call("r.paste", *parts, sep=None if is_default else separator, collapse=collapse)
    return scalar(tree, "character") if collapse else _text(tree, *parts)


@rule("toString")
def listed(site: Site, x: Code) -> Code:
    return scalar(call("r.paste", flat(x), collapse=", "), "character")


@rule("sprintf")
def sprintf(site: Site, fmt: Code, dots: Dots) -> Code:
    parts = [fmt, *map(flat, site.values(dots))]
    return _text(call("r.sprintf", *parts), *parts)


@rule("format")
def formatted(
    site: Site,
    x: Code,
    trim: Code | None = None,
    digits: Code | None = None,
    nsmall: Code | None = None,
    scientific: Code | None = None,
) -> Code:
    x = series(x.expect("scalar", "vector", "matrix"))
    return x.having(
        call("r.format", x, digits=digits, nsmall=nsmall, scientific=scientific, trim=trim),
        type="character",
    )


@rule("formatC")
def c_format(
    site: Site,
    x: Code,
    width: Code | None = None,
    digits: Code | None = None,
    format: Code | None = None,
    flag: Code | None = None,
) -> Code:
    letter = format.constant if format else "d" if x.shape.type == "integer" else "g"
    if letter not in "dfeEgGs":
        raise NoRule("there is no rule for its format")
    precision = f".{digits.constant}" if digits and letter != "d" else ""
    template = (
        f"%{flag.constant if flag else ''}{width.constant if width else ''}{precision}{letter}"
    )
    tree = call("r.sprintf", template, x.expect("scalar", "vector", "matrix"))
    return x.having(
        tree if x.kind == "scalar" else call("r.recycle", tree, series(x)), type="character"
    )


@rule("gsub", "sub")
def replaced(
    site: Site,
    pattern: Code,
    replacement: Code,
    x: Code,
    ignore_case: Code | None = None,
    perl: Node | None = None,
    fixed: Code | None = None,
) -> Code:
    count = 1 if site.name in ("sub", "str_replace", "str_remove") else None
    tree = call(
        "r.gsub",
        single(pattern),
        single(replacement),
        x,
        fixed=fixed,
        ignore_case=ignore_case,
        count=count,
    )
    return _like(x, tree)


@rule(*(f"stringr::str_{name}" for name in ("replace", "replace_all", "remove", "remove_all")))
def replaced_tidily(
    site: Site, string: Code, pattern: Code, replacement: Code | None = None
) -> Code:
    return replaced(site, pattern, replacement or scalar("", "character"), string)


@rule("grepl")
def holds(
    site: Site,
    pattern: Code,
    x: Code,
    ignore_case: Code | None = None,
    perl: Node | None = None,
    fixed: Code | None = None,
) -> Code:
    return _like(
        x, call("r.grepl", single(pattern), x, fixed=fixed, ignore_case=ignore_case), "logical"
    )


@rule("stringr::str_detect")
def holds_tidily(site: Site, string: Code, pattern: Code) -> Code:
    return holds(site, pattern, string)


@rule("grep")
def matching(
    site: Site,
    pattern: Code,
    x: Code,
    ignore_case: Code | None = None,
    perl: Node | None = None,
    value: Code | None = None,
    fixed: Code | None = None,
) -> Code:
    x = as_series(x)
    found = without_stray_names(holds(site, pattern, x, ignore_case, None, fixed))
    if value is not None and value.constant:
        return Code(py("{}[{}.to_numpy()]", x, found), Shape("vector", "character"), stray=x.stray)
    return vector(call("r.which", found), "integer")


@rule("strsplit")
def pieces(
    site: Site, x: Code, split: Code, fixed: Code | None = None, perl: Node | None = None
) -> Code:
    tree = call("r.strsplit", x.expect("scalar", "vector"), single(split), fixed=fixed)
    return Code(tree, Shape("list", fields={"": Shape("vector", "character")}))


def _strings(x: Code) -> ast.expr:
    return x.tree if x.expect("scalar", "vector").kind == "scalar" else py("{}.str", series(x))


@rule(*_METHODS)
def changed(site: Site, x: Code) -> Code:
    return x.having(method(_strings(x), _METHODS[site.name]), type="character")


@rule("startsWith", "endsWith")
def has_end(site: Site, x: Code, prefix: Code) -> Code:
    return _like(x, method(_strings(x), site.name.lower(), single(prefix)), "logical")


@rule("nchar")
def width(site: Site, x: Code) -> Code:
    return x.having(
        py("len({})", x) if x.kind == "scalar" else method(_strings(x), "len"), type="integer"
    )


@rule("substr", "substring")
def substring(site: Site, x: Code, start: Code, stop: Code | None = None) -> Code:
    part = ast.Slice(shifted(whole(start), -1), whole(stop) if stop else None)
    return x.having(ast.Subscript(_strings(x), part, ast.Load()), type="character")


@rule("basename")
def basename(site: Site, path: Code) -> Code:
    return _like(path, call("r.basename", path))


@rule("file_path_sans_ext")
def without_extension(site: Site, x: Code) -> Code:
    return _like(x, call("r.gsub", "[.][[:alnum:]]+$", "", x))


@rule("make.names")
def valid_names(site: Site, names: Code, unique: Code | None = None) -> Code:
    return vector(call("r.make_names", as_series(names), unique=unique), "character", plain=True)


@rule("format.pval")
def p_values(site: Site, pv: Code, digits: Code | None = None) -> Code:
    return _like(pv, call("r.format_pval", pv, digits=digits))
