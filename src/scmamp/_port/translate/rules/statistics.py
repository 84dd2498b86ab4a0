"""The calls of mirrored functions, whichever those are."""

import ast
import inspect

from scmamp._port.trace.shapes import ARRAY, Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    cells,
    literal,
    marked,
    py,
    single,
    source_of,
    without_stray_names,
)
from scmamp._port.translate.context import Context, Remark
from scmamp._port.translate.rules.formulas import formula_of, model
from scmamp._port.translate.rules.models import fit_arguments
from scmamp._port.translate.rules.reading import path_of
from scmamp._port.translate.rules.table import Dots, Site, match_arguments
from scmamp._port.translate.same_numbers import options_like_r
from scmamp.bridge._mirrors import Mirror, by_r_name, python_name

#: The parameters that hold data rather than settings, and are given by position.
DATA = {
    "x",
    "y",
    "g",
    "groups",
    "blocks",
    "p",
    "pvalues",
    "summary",
    "mean_value",
    "group",
    "categ",
}
#: R's function that each of rstatix's calls.
WRAPPERS = {
    "friedman_test": "friedman.test",
    "kruskal_test": "kruskal.test",
    "shapiro_test": "shapiro.test",
    "wilcox_test": "wilcox.test",
    "pairwise_wilcox_test": "wilcox.test",
    "levene_test": "leveneTest",
    "adjust_pvalue": "p.adjust",
}
#: These give a ggplot, which is drawn where it is printed. The other plots draw at once.
_DRAWN_LATER = (
    """plotPvalues plotDensities qqplotGaussian plotPosterior plotSimplex plotBarycentric"""
)
#: The class of their argument decides whether these are ours.
_GENERIC = ("summary", "plot", "anova")
_GROUPS = ("g", "groups", "blocks", "group", "categ")
_MASKS = ("bold", "italic", "mark")


def mirror_of(context: Context, node: Node) -> Mirror | None:
    """The mirror of the function that a call makes, or that a name stands for."""
    mirrors = by_r_name()
    if node.is_call("::", ":::"):
        return mirrors.get(f"{node[0].value}::{node[1].value}")
    if node.kind == "call" and node.name in _GENERIC:
        made = (
            c.name
            for c in context.calls[node.id]
            if c.name.partition("::")[2].startswith(node.name)
        )
        return mirrors.get(next(made, ""))
    if node.package:
        return mirrors.get(f"{node.package}::{node.name}")
    is_own = context.scope.owner(node.name) is not None or node.name in _GENERIC
    return None if is_own else next((m for m in mirrors.values() if m.r_name == node.name), None)


def mirrored(site: Site, mirror: Mirror) -> Code:
    signature = inspect.signature(mirror.function).parameters
    passed_on = [ast.Starred(py("args"))] * any(n.name == "..." for n in site.node.children)
    given = _matched(site, mirror, [pair for pair in site.node.arguments if pair[1].name != "..."])
    trees = _arguments(site, mirror, given)
    made = site.context.calls[site.node.id]
    trees |= {k: literal(v) for k, v in options_like_r(mirror, made, trees).items()}
    if site.name.startswith("read"):  # Later code knows the columns by the names that R gave them.
        trees.setdefault("check_names", literal(True))
    if site.name == "writeTabular" and "table" in given:
        trees |= with_r_labels(site.value(given["table"]).shape, trees)
    is_drawn = mirror.is_plot and mirror.r_name not in _DRAWN_LATER.split()
    has_axes = mirror.package != "scmamp"  # Such a plot lays out its own margins.
    if is_drawn and not has_axes:
        trees["ax"] = py("figures.page()")
    where = [trees[name] for name in ("directory", "fname_pattern", "names") if name in trees]
    extra = [trees.pop(name) for name in list(trees) if name.isdigit()]
    positional: list[ast.expr] = []
    for name, parameter in signature.items():
        is_data = not positional or name in DATA or extra or passed_on
        if name not in trees or not is_data or parameter.kind is parameter.KEYWORD_ONLY:
            break
        positional.append(trees.pop(name))
    tree = call(python_name(mirror.function), *positional, *extra, *passed_on, **trees)
    tree.keywords += [ast.keyword(None, py("kwargs"))] * len(passed_on)
    if mirror.is_plot:
        plot = marked(tree, is_statistic=True)
        plot = call("figures.add", plot) if is_drawn and has_axes else plot
        return Code(plot, Shape("plot", classes=("drawn",) * is_drawn))
    shape = _result_shape(mirror)
    if site.name in ("readComparisonDir", "readExperimentDir") and site.context.run.collates:
        sorted_like_r = call("r.in_file_order", marked(tree, is_statistic=True), *where)
        return Code(sorted_like_r, Shape("frame", has_column_names=True))
    if mirror.r_name == "p.adjust":  # It gives an array for anything but a Series or a table.
        p = site.value(given["p"])
        return Code(marked(tree, is_statistic=True), p.shape, p.plain)
    return Code(marked(tree, is_statistic=True), shape)


def _result_shape(mirror: Mirror) -> Shape:
    gives = str(inspect.signature(mirror.function).return_annotation)
    if gives in ("<class 'str'>", "str", "None") or mirror.r_name in (
        "writeTabular",
        "summaryGroup",
        "summary",
    ):
        return Shape("null", classes=("printed",))
    if "DataFrame" in gives:
        return Shape("matrix", "double", named=True, has_column_names=True, gaps=True)
    return Shape("result", classes=("PMCMR",) * ("PMCMR" in gives))


def _matched(site: Site, mirror: Mirror, arguments: Dots) -> dict[str, Node]:
    """The arguments by our names. Those that go to a ``*parameters`` are numbered."""
    signature = inspect.signature(mirror.function).parameters
    names = [
        n for n, p in signature.items() if p.kind in (p.POSITIONAL_OR_KEYWORD, p.POSITIONAL_ONLY)
    ]
    keywords = [n for n, p in signature.items() if p.kind is p.KEYWORD_ONLY]
    if arguments and arguments[0][1].is_call("lm") and mirror.r_name != "anova":
        # Only its formula and data are used.
        arguments = [*arguments[0][1].arguments, *arguments[1:]]
    formulas = [
        node
        for _, node in arguments
        if formula_of(site, node) or (node.shape and node.shape.kind == "formula")
    ]
    if formulas and names[0] != "formula":  # R's method for a formula takes its data second.
        arguments = [
            (names[0] if node is formulas[0] else label, node) for label, node in arguments
        ]
        names = [names[0], "data", *(name for name in names[1:] if name not in DATA | {"data"})]
    given, rest = match_arguments(
        arguments, [*names, "dots", *(k for k in keywords if k not in names)]
    )
    has_more = any(p.kind is p.VAR_POSITIONAL for p in signature.values())
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.values())
    for number, (label, node) in enumerate(rest):
        name = label.replace(".", "_")
        starts = [keyword for keyword in keywords if name and keyword.startswith(name)]
        is_style = mirror.is_plot and (
            not takes_any or site.node.id in site.context.lessons.general
        )
        if len(starts) == 1 and starts[0] not in mirror.ours_only:
            given[starts[0]] = node
        elif is_style or (mirror.is_plot and not label):
            site.context.remarks.append(
                Remark(
                    site.node.place,
                    f"the argument {label or node.text or node.value} of {site.name}",
                )
            )
        elif label or has_more:
            given[name or str(number)] = node
        else:
            raise NoRule("an argument has no name, so what it is for is unknown")
    if mirror.is_plot and "alpha" in given and given["alpha"].type == "character":
        slip = f"the argument {given.pop('alpha').value!r} of {site.name}, which R takes for alpha"
        site.context.remarks.append(Remark(site.node.place, slip))
    if "na_action" in given and given["na_action"].name == "na.omit":  # We always do that.
        del given["na_action"]
    given.pop("stan_output_file", None)
    return {name: node for name, node in given.items() if node.kind != "empty"}


def _arguments(site: Site, mirror: Mirror, given: dict[str, Node]) -> dict[str, ast.expr]:
    given = dict(given)
    trees = fit_arguments(site, given) if mirror.r_name == "aov" else {}
    for name, node in list(given.items()):
        if formula := formula_of(site, node):
            del given[name]
            data, subset = given.pop("data", None), given.pop("subset", None)
            trees[name], trees["data"] = model(
                site, formula, site.value(data) if data else None, subset
            )
    refits = mirror.package == "PMCMRplus" or mirror.r_name == "aov"
    for name, node in list(given.items())[:1] if refits else ():
        if node.shape is not None and "lm" in node.shape.classes:  # Ours take its formula and data.
            fit = site.value(given.pop(name))
            if not isinstance(fit.tree, ast.Name):
                variable = py(site.context.names.spare("fit"))
                site.context.prelude.append(ast.Assign([variable], fit.tree))
                fit = fit.having(variable)
            trees[name], trees["data"] = py("{}.formula", fit), py("{}.data", fit)
    codes = {}
    for name, node in given.items():
        if name in ("file", "directory") and node.type != "NULL" and node.value != "":
            trees[name] = path_of(
                site, node, "INPUTS" if site.name.startswith("read") else "OUTPUT"
            )
        elif node.is_call("function", "::") or (node.shape and node.shape.kind == "function"):
            trees[name] = site.context.function(node, ARRAY, ARRAY)[0]
        else:
            codes[name] = site.value(node)
    origins = {code.rows for name, code in codes.items() if code.kind == "vector" and name in DATA}
    is_paired = (
        sum(
            code.kind == "vector" and name in DATA - {"summary", "mean_value"}
            for name, code in codes.items()
        )
        > 1
    )
    by_position = is_paired and (len(origins) > 1 or "" in origins)
    return trees | {name: _argument(site, name, code, by_position) for name, code in codes.items()}


def _argument(site: Site, name: str, code: Code, by_position: bool) -> ast.expr:
    if code.kind == "formula" and code.shape.type != "character":
        raise NoRule("its formula is computed")
    if name in _MASKS and code.shape.is_table:  # R goes by position, and we by any labels.
        return py("{}.to_numpy(dtype=bool)", code)
    if name == "seed" and not code.is_constant:
        return py("int({})", single(code))
    if code.kind != "vector":
        return code.tree
    if name in _GROUPS and code.shape.locale_order:
        code = code.having(call("r.factor", code), type="factor")
    if code.plain:
        return py("list({})", code) if code.span else code.tree
    if name not in DATA | {"data"}:
        return code.tree if code.shape.named else py("{}.tolist()", code)
    if by_position and code.shape.type != "factor":
        return cells(code)
    return (
        py("{}.reset_index(drop=True)", code)
        if by_position
        else code.tree
        if name not in ("p", "pvalues")
        else without_stray_names(code).tree
    )


def with_r_labels(table: Shape, trees: dict[str, ast.expr]) -> dict[str, ast.expr]:
    """The arguments with which `writeTabular` labels a table that has no row names as R does."""
    if table.named or not table.is_table:
        return {}
    if table.kind == "matrix":
        bare = {} if table.has_column_names else {"table": py("{}.to_numpy()", trees["table"])}
        return bare | {"print_row_names": literal(False)}
    if "print_row_names" in trees and source_of(trees["print_row_names"]) == "False":
        return {}
    return {"table": py("{}.rename(index=lambda row: row + 1)", trees["table"])}
