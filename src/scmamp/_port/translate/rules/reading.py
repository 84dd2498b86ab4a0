"""Reading files and data sets, and what a study asks about its surroundings."""

import ast
from collections.abc import Callable
from typing import Any

from scmamp._port.trace.shapes import FRAME, UNKNOWN
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    marked,
    method,
    py,
    scalar,
    shifted,
    single,
    vector,
    whole,
)
from scmamp._port.translate.context import Mask
from scmamp._port.translate.rules.table import Dots, Effect, Site, rule

SCMAMP_DATA = ("data.gh.2008", "data.gh.2010", "data.blum.2015", "data.kcv.example")

#: How each of R's readers departs from read.csv.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "read.csv": {},
    "read.csv2": {"sep": ";", "dec": ","},
    "read.delim": {"sep": "\t"},
    "read.delim2": {"sep": "\t", "dec": ","},
    "read.table": {"sep": py("None"), "header": py("None"), "comment": "#"},
}
_TIDY_DEFAULTS: dict[str, dict[str, Any]] = {
    "read_csv": {},
    "read_csv2": {"sep": ";", "dec": ","},
    "read_tsv": {"sep": "\t"},
    "read_delim": {},
}
#: R's options, by the names that `rbase.read_csv` has for them.
_OPTIONS = {
    **{name: name for name in ("dec", "skip")},
    **{name: name.replace(".", "_") for name in ("row.names", "col.names", "check.names")},
    "na.strings": "na",
    "comment.char": "comment",
    "strip.white": "strip",
    "stringsAsFactors": "factors",
}
#: These change nothing in what is read, or only what the check against R would notice.
_WITHOUT_EFFECT = "fill quote encoding as.is show_col_types progress data.table escape_double"


def path_of(site: Site, file: Node, root: str = "INPUTS") -> ast.expr:
    """The place in the port of a file that the study names."""
    files = site.context.files
    is_fixed = files.is_fixed(site.node) and not _depends_on_data(site, file, set())
    given = None if is_fixed else site.value(file)
    if given is not None and given.shape.type != "character":
        raise NoRule("it uses a connection rather than a file")
    return files.path(site.node, given, root)


def _depends_on_data(site: Site, node: Node, seen: set[str]) -> bool:
    """Whether a file's name comes from a listing, a table or a result, and so can change."""
    context = site.context
    reads = {use.node for use in context.run.files if use.role in ("read", "list")}
    for part in node.walk():
        if part.id in reads or context.calls[part.id]:
            return True
        owner = context.scope.owner(part.name)
        if owner is not None and part.name not in seen:
            seen.add(part.name)
            assignments = owner.assignments[part.name]
            is_conditional = any(one.parent is not None for one in assignments) or not assignments
            if is_conditional or any(_depends_on_data(site, one, seen) for one in assignments):
                return True
    return False


def _options(
    site: Site,
    dots: Dots,
    known: dict[str, str],
    special: Callable[[str, Node], dict[str, Any] | None],
) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for label, node in dots:
        full = [name for name in known if label and name.startswith(label)]
        if len(full) == 1:
            value = site.value(node)
            options |= {} if value.kind == "null" else {known[full[0]]: value}
        elif (found := special(label, node)) is not None:
            options |= found
        elif label not in _WITHOUT_EFFECT.split():
            raise NoRule(f"there is no rule for its argument {label}")
    return options


def _encoding(site: Site) -> str | None:
    """R reads bytes that are not UTF-8 without complaint, and then they are mostly Latin-1."""
    for use in site.context.run.files:
        if use.node == site.node.id and use.copy is not None:
            try:
                use.copy.read_bytes().decode()
            except UnicodeDecodeError:
                return "latin-1"
    return None


def _text_columns(site: Site, label: str, node: Node) -> dict[str, Any] | None:
    if label == "fileEncoding":
        return {
            "encoding": str(site.value(node).constant).upper().replace("UTF-8-BOM", "utf-8-sig")
        }
    if label not in ("colClasses", "col_types"):
        return None
    return {
        "text_columns": [
            name for name, shape in site.seen.fields.items() if shape.type == "character"
        ]
    }


@rule(*_DEFAULTS)
def table(
    site: Site,
    file: Node | None = None,
    header: Code | None = None,
    sep: Code | None = None,
    dots: Dots = (),
    text: Code | None = None,
) -> Code:
    if file is not None and file.is_call("textConnection"):
        text, file = site.value(file[0]), None
    options = _DEFAULTS[site.name] | {"encoding": _encoding(site), "text": text and single(text)}
    if header is not None:
        options["header"] = None if header.is_constant and header.constant is True else header
    if sep is not None:
        options["sep"] = (
            {"": py("None"), ",": None}.get(sep.constant, sep) if sep.is_constant else sep
        )
    options |= _options(site, dots, _OPTIONS, lambda label, node: _text_columns(site, label, node))
    return _read(site, file, options)


def _read(site: Site, file: Node | None, options: dict[str, Any]) -> Code:
    is_complete = site.node.shape is not None and not any(c.gaps for c in site.seen.fields.values())
    tree = marked(
        call("r.read_csv", *([path_of(site, file)] if file else []), **options),
        read_complete=is_complete,
    )
    return Code(tree, FRAME)


@rule(*(f"readr::{name}" for name in _TIDY_DEFAULTS))
def tidy_table(site: Site, file: Node, dots: Dots) -> Code:
    if site.name == "read_delim" and dots and not dots[0][0]:
        dots = [("delim", dots[0][1]), *dots[1:]]
    options = {"check_names": False, "na": ["", "NA"], "strip": True, "blank_name": "..."}
    known = {"delim": "sep", "na": "na", "skip": "skip", "trim_ws": "strip", "comment": "comment"}
    options |= _TIDY_DEFAULTS[site.name] | _options(
        site, dots, known, lambda label, node: _text_columns(site, label, node)
    )
    return _read(site, file, options)


@rule("data.table::fread")
def fast_table(
    site: Site, input: Node | None = None, dots: Dots = (), file: Node | None = None
) -> Code:
    path = input or file
    copy = next((u.copy for u in site.context.run.files if u.node == site.node.id and u.copy), None)
    if path is None or copy is None:
        raise NoRule("it reads no file")
    first = copy.read_bytes().partition(b"\n")[0].decode("latin-1")
    separator = max(",\t;|", key=first.count)
    options = {
        "sep": None if separator == "," else separator,
        "check_names": False,
        "strip": True,
        "blank_name": "V",
    }
    known = {"sep": "sep", "header": "header", **_OPTIONS}
    options |= _options(site, dots, known, lambda label, node: _text_columns(site, label, node))
    return _read(site, path, options)


@rule("readLines")
def lines(site: Site, con: Node, warn: Node | None = None) -> Code:
    content = method(path_of(site, con), "read_text", encoding=_encoding(site) or "utf-8")
    return vector(py("{}.splitlines()", content), "character", plain=True)


@rule("readRDS", "readr::read_rds")
def stored(site: Site, file: Node) -> Code:
    return Code(call("r.read_rds", path_of(site, file)), UNKNOWN)


def _changes(site: Site) -> dict[str, Node]:
    for listed in site.context.run.statements.values():
        for statement in listed:
            if statement.node is site.node:
                return statement.changes
    raise NoRule("it makes variables inside a function or loop")


@rule("load")
def load(site: Site, file: Node) -> Effect:
    made = []
    for name, node in _changes(site).items():
        value = Code(call("r.read_rds", path_of(site, file), name), node.shape or UNKNOWN)
        made += [
            marked(part, node=node.id, checks=site.context.names[name])
            for part in site.context.assign(node, value, node)
        ]
    return made


@rule("data", watch="none")
def data_sets(site: Site, dots: Dots) -> Effect:
    made = []
    for node in _changes(site).values():
        made += site.context.assign(node, site.context.data_set(node), node)
    return made


@rule("attach")
def attach(site: Site, what: Code) -> Effect:
    if not isinstance(what.expect("frame").tree, ast.Name):
        raise NoRule("its table is not a variable")
    copy = py(site.context.names.new(f"attached_{what.tree.id}"))  # type: ignore[attr-defined]
    site.context.attached.append(Mask(what.having(copy), dict(what.shape.fields)))
    return [ast.Assign([copy], py("{}.copy()", what))]


@rule("list.files", "dir")
def listing(
    site: Site,
    path: Node | None = None,
    pattern: Code | None = None,
    all_files: Node | None = None,
    full_names: Code | None = None,
    recursive: Code | None = None,
) -> Code:
    folder = (
        site.context.files.path(site.node, None, "INPUTS") if path is None else path_of(site, path)
    )
    prefix = None
    if full_names is not None and full_names.constant:
        prefix = scalar(".", "character") if path is None else site.value(path)
    collate = None if site.context.run.collates else False
    return vector(
        call(
            "r.list_files",
            folder,
            pattern=pattern,
            prefix=prefix,
            recursive=recursive,
            collate=collate,
        ),
        "character",
    )


@rule("file.exists", "dir.exists")
def exists(site: Site, paths: Node) -> Code:
    return scalar(py("{}.exists()", path_of(site, paths)), "logical")


@rule("getwd", "here::here", "system.file", "dirname", "normalizePath", "path.expand")
def location(site: Site, dots: Dots) -> Code:
    """The script finds a file by the end of its path, so a folder of the computer can be any."""
    parts = site.values([pair for pair in dots if not pair[0]] if site.name != "dirname" else [])
    if site.name in ("normalizePath", "path.expand"):
        return parts[0]
    return scalar(call("r.paste", ".", *parts, sep="/") if parts else ".", "character")


@rule("commandArgs")
def arguments(site: Site, trailingOnly: Code | None = None) -> Code:
    if trailingOnly is None or not trailingOnly.constant:
        raise NoRule("it asks how R was started")
    given = list(site.context.arguments)
    return vector(given, "character", plain=True, size=(len(given), None))


@rule("require", "requireNamespace", watch="none")
def available(site: Site, dots: Dots) -> Code:
    return scalar(
        site.node.kept == 0 or site.context.run.values(site.node)[0].values == [True], "logical"
    )


@rule("interactive")
def interactive(site: Site) -> Code:
    return scalar(False, "logical")


@rule("sys.nframe")
def depth(site: Site) -> Code:
    return scalar(site.context.run.values(site.node)[0].values[0], "integer")


@rule("readxl::read_excel", "readxl::read_xlsx", "readxl::read_xls", "openxlsx::read.xlsx")
def workbook(site: Site, path: Node, sheet: Code | None = None, skip: Code | None = None) -> Code:
    chosen = (
        None if sheet is None else sheet.tree if sheet.shape.is_text else shifted(whole(sheet), -1)
    )
    tree = call(
        "pd.read_excel", path_of(site, path), sheet_name=chosen, skiprows=skip, engine="calamine"
    )
    if site.name == "read.xlsx":
        return Code(py("{}.rename(columns=lambda name: str(name).replace(' ', '.'))", tree), FRAME)
    return Code(py("{}.rename(columns=str)", tree), FRAME)
