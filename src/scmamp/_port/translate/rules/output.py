"""Printing, writing files, and the files that plots go to."""

import ast
from typing import Any

from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    literal,
    marked,
    py,
    scalar,
    single,
    statement,
    without_stray_names,
)
from scmamp._port.translate.rules.reading import path_of
from scmamp._port.translate.rules.table import Dots, Effect, Site, match_arguments, rule

#: These set up R or its session, and leave nothing to translate.
_HOUSEKEEPING = """library suppressPackageStartupMessages rm remove gc options par layout setwd
    dir.create Sys.setlocale Sys.setenv Sys.sleep flush.console flush detach unlink warnings setEPS
    close
    ggplot2::theme_set pacman::p_load"""
_WRITERS: dict[str, dict[str, Any]] = {
    "write.csv": {},
    "write.csv2": {"sep": ";", "dec": ","},
    "write.table": {"sep": " ", "corner": False},
    "readr::write_csv": {"row_names": False, "quote": py("None")},
    "readr::write_tsv": {"sep": "\t", "row_names": False, "quote": py("None")},
    "data.table::fwrite": {"row_names": False, "quote": py("None"), "na": ""},
}
_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


def output(tree: ast.expr, role: str = "output") -> Effect:
    return [marked(ast.Expr(tree), role=role)]


def shown(site: Site, code: Code, **options: Any) -> Effect:
    """What R's ``print`` does with a value."""
    if code.kind == "null" or "drawn" in code.shape.classes:
        return [] if isinstance(code.tree, ast.Name | ast.Constant) else [ast.Expr(code.tree)]
    if "xtable" in code.shape.classes:
        raise NoRule("its xtable is changed or kept before it is printed")
    if code.shape.classes == ("lm",):
        raise NoRule("a fit of lm prints otherwise than one of aov")
    if code.kind == "plot":
        site.context.last_plot = Code(py("figures.last"), code.shape)
        return output(call("figures.add", code), "figure")
    is_ours = code.kind == "result" and not site.context.makes_results
    if is_ours or (code.kind == "scalar" and code.shape.type == "character"):
        return output(call("print", code))
    code.expect("result", "scalar", "vector", "matrix", "frame", "list", "array")
    tree = code.with_name or without_stray_names(code).tree
    return output(call("r.show", py("pd.Series({})", tree) if code.plain else tree, **options))


@rule(*_HOUSEKEEPING.split(), watch="none")
def housekeeping(site: Site, dots: Dots) -> Effect:
    return []


@rule("print", "show", "knitr::kable")
def printed(site: Site, x: Node, dots: Dots) -> Effect:
    if x.is_call("xtable"):
        return latex(site, x, dots)
    if x.is_call("kable"):
        x = x[0]
    earlier = site.context.scope.assignments.get(x.name, []) if x.kind == "name" else []
    if (
        len(earlier) == 1
        and earlier[0][1].is_call("xtable")
        and _is_unchanged(site, earlier[0][1][0])
    ):
        return latex(site, earlier[0][1], dots)
    given = {label: site.value(node) for label, node in dots if label in ("digits", "row.names")}
    value = site.value(x)
    options = {label.replace(".", "_"): code for label, code in given.items()}
    return shown(site, value, **(options if site.name == "print" else {}))


def _is_unchanged(site: Site, table: Node) -> bool:
    names = {node.name for node in table.walk() if node.kind == "name"}
    later = (a for name in names for a in site.context.scope.assignments.get(name, []))
    return not any(table.id < assignment.id < site.node.id for assignment in later)


@rule("xtable::xtable")
def table_alone(site: Site, dots: Dots) -> Effect:
    return latex(site, site.node, ())


def latex(site: Site, table: Node, printing: Dots) -> Effect:
    given, _ = match_arguments(
        table.arguments, ("x", "caption", "label", "align", "digits", "dots")
    )
    options = {name: site.value(node) for name, node in given.items() if name != "x"}
    known = {"include.rownames": "row_names", "booktabs": "booktabs"}
    for label, node in printing:
        if label == "file":
            options[label] = Code(path_of(site, node, "OUTPUT"))
        elif label in known:
            options[known[label]] = site.value(node)
        elif label != "comment" and not (label == "type" and node.value == "latex"):
            raise NoRule(f"there is no rule for its argument {label}")
    return output(
        call("r.xtable", _as_table(site.value(given["x"])).expect("matrix", "frame"), **options)
    )


def _as_table(x: Code) -> Code:
    """Levene's test is a data frame in R, and here a result that holds its columns."""
    if x.kind != "frame" or "anova" not in x.shape.classes:
        return x
    return x.having(call("pd.DataFrame", {name: py("{}[{}]", x, name) for name in x.shape.fields}))


def _file(site: Site, file: Node | None) -> ast.expr | None:
    if file is None or file.value == "" or file.is_call("stdout", "stderr"):
        return None
    return path_of(site, file, "OUTPUT")


@rule("cat")
def cat(
    site: Site,
    dots: Dots,
    file: Node | None = None,
    sep: Code | None = None,
    append: Code | None = None,
) -> Effect:
    parts = site.values(dots)
    text = parts[0].constant if len(parts) == 1 and parts[0].is_constant else None
    if isinstance(text, str) and text.endswith("\n") and not (file or sep):
        return output(call("print", *filter(None, [text[:-1]])))
    parts = [p.having(py("r.as_numeric({})", p)) if p.shape.type == "factor" else p for p in parts]
    return output(call("r.cat", *parts, sep=sep, file=_file(site, file), append=append))


@rule("message", "warning")
def message(site: Site, dots: Dots) -> Effect:
    parts = site.values([pair for pair in dots if not pair[0]])
    is_text = len(parts) == 1 and parts[0].kind == "scalar" and parts[0].shape.is_text
    return output(
        call("print", parts[0] if is_text else call("r.paste", *parts, sep="", collapse=""))
    )


@rule("writeLines", "write")
def lines(
    site: Site,
    text: Code,
    con: Node | None = None,
    file: Node | None = None,
    append: Code | None = None,
) -> Effect:
    if not text.shape.is_text and text.kind != "scalar":
        raise NoRule("it writes numbers in columns")
    return output(call("r.cat", text, sep="\n", file=_file(site, con or file), append=append))


@rule(*_WRITERS)
def write_table(site: Site, x: Code, file: Node | None = None, dots: Dots = ()) -> Effect:
    options = dict(next(given for name, given in _WRITERS.items() if name.endswith(site.name)))
    for label, node in dots:
        if label in ("sep", "dec", "col.names", "append") and site.name.startswith("write.csv"):
            continue  # R ignores these there.
        if label == "col.names" and node.kind == "constant" and node.value is None:
            options["corner"] = None
        elif label in ("sep", "dec", "na", "append", "quote", "row.names", "col.names"):
            options[label.replace(".", "_")] = site.value(node).expect("scalar")
        else:
            raise NoRule(f"there is no rule for its argument {label}")
    value = without_stray_names(_as_table(x).expect("scalar", "vector", "matrix", "frame", "list"))
    return output(call("r.write_csv", value, *filter(None, [_file(site, file)]), **options))


@rule("sink")
def sink(
    site: Site, file: Node | None = None, append: Code | None = None, dots: Dots = ()
) -> Effect:
    path = None if file is None or file.type == "NULL" else path_of(site, file, "OUTPUT")
    return output(call("console.sink", *filter(None, [path]), append=append), "setting")


@rule("capture.output")
def captured(
    site: Site, dots: Dots, file: Node | None = None, append: Code | None = None
) -> Effect:
    if file is None:
        raise NoRule("it keeps what R prints")
    nodes = [node[0] if node.is_call("print") else node for _, node in dots]
    printing = [one for node in nodes for one in shown(site, site.value(node))]
    return [*sink(site, file, append), *printing, *sink(site)]


@rule("pdf", "cairo_pdf", "svg", "postscript", "cairo_ps")
def drawing(
    site: Site,
    file: Node | None = None,
    dots: Dots = (),
    filename: Node | None = None,
    width: Code | None = None,
    height: Code | None = None,
) -> Effect:
    sizes = (
        [site.value(node) for label, node in dots if not label] if site.name != "postscript" else []
    )
    width, height = (
        width or (sizes.pop(0) if sizes else None),
        height or (sizes.pop(0) if sizes else None),
    )
    named = file or filename
    path = py("OUTPUT / 'Rplots.pdf'") if named is None else path_of(site, named, "OUTPUT")
    return output(call("figures.open", path, width=width or 7, height=height or 7), "device")


@rule("png", "jpeg", "tiff")
def picture(
    site: Site,
    filename: Node,
    width: Code | None = None,
    height: Code | None = None,
    units: Code | None = None,
    dots: Dots = (),
    res: Code | None = None,
) -> Effect:
    dpi = res or scalar(72)
    sizes = _inches(
        units.constant if units else "px", dpi, width or scalar(480), height or scalar(480)
    )
    return output(
        call("figures.open", path_of(site, filename, "OUTPUT"), **sizes, dpi=dpi), "device"
    )


def _inches(units: str, dpi: Code, width: Code, height: Code) -> dict[str, ast.expr]:
    per_inch = dpi.tree if units == "px" else literal(_INCH[units])
    sizes = {"width": single(width), "height": single(height)}
    return {
        name: size.tree if units == "in" else py("{} / {}", size, per_inch)
        for name, size in sizes.items()
    }


@rule("dev.off", "graphics.off")
def close(site: Site, dots: Dots) -> Effect:
    return output(
        call("figures.close" if site.name == "dev.off" else "figures.close_all"), "device"
    )


@rule("ggplot2::ggsave")
def save_plot(
    site: Site,
    filename: Node,
    plot: Code | None = None,
    dots: Dots = (),
    width: Code | None = None,
    height: Code | None = None,
    units: Code | None = None,
    dpi: Code | None = None,
) -> Effect:
    plot = plot or site.context.last_plot
    if plot is None or plot.kind == "foreign":
        return []  # The plot itself is named where it is made.
    sizes = _inches(
        units.constant if units else "in",
        dpi or scalar(300),
        width or scalar(7),
        height or scalar(7),
    )
    path = path_of(site, filename, "OUTPUT")
    return output(call("figures.save", plot.expect("plot"), path, **sizes, dpi=dpi), "figure")


@rule("stop")
def stop(site: Site, dots: Dots) -> Effect:
    parts = site.values([pair for pair in dots if not pair[0]])
    text = (
        parts[0].tree
        if len(parts) == 1 and parts[0].kind == "scalar"
        else call("r.paste", *parts, sep="", collapse="")
    )
    return [marked(statement("raise RuntimeError({})", text), role="output")]


@rule("stopifnot")
def demand(site: Site, dots: Dots) -> Effect:
    return [
        marked(statement("assert np.all({})", code), role="output") for code in site.values(dots)
    ]


@rule("quit", "q")
def leave(site: Site, dots: Dots) -> Effect:
    if site.node.parent is None:  # R ran nothing after it.
        return []
    status = [site.value(node) for label, node in dots if label == "status"]
    return [marked(statement("raise SystemExit({})", status[0] if status else 0), role="exit")]
