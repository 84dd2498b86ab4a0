"""The plots that are not ours to draw: those of ggplot2 and of base R. Their data is saved."""

import ast
import re

from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import NoRule, call, marked, py, without_stray_names
from scmamp._port.translate.context import Context, Remark
from scmamp._port.translate.rules.statistics import mirror_of

_PACKAGES = ("graphics", "ggplot2", "lattice", "ggpubr", "gridExtra", "cowplot", "corrplot", "grid")
_FUNCTIONS = ("plot", "qqnorm", "qqline", "qqplot", "heatmap", "interaction.plot", "ggplot")
#: These add to a plot that is named already.
_ADDITIONS = """abline axis box grid legend lines mtext points polygon qqline rect segments
    text title arrows par layout ggsave theme_set"""


def is_foreign_plot(context: Context, node: Node) -> bool:
    start = _start(node)
    if start.kind == "name":
        known = (context.scope.owner(start.name) or context.scope).known.get(start.name)
        return known is not None and known.kind == "foreign"
    if start.kind != "call" or start.name in ("par", "layout", "ggsave", "theme_set"):
        return False
    if mirror_of(context, start) is not None or context.scope.function(start.name):
        return False
    is_plot = (
        start.shape is not None and start.shape.kind == "plot" and not start.is_call("$", "[[")
    )
    return start.package in _PACKAGES or start.name in _FUNCTIONS or is_plot


def _start(node: Node) -> Node:
    """The call or variable that a sum of layers starts with."""
    while node.is_call("+", "print", "(") and node.arguments:
        node = node[0]
    return node


def without_plot(context: Context, node: Node) -> list[ast.stmt]:
    """A note that the plot is left out, and the statements that save its data."""
    start = _start(node)
    if start.kind != "call" or start.name in _ADDITIONS.split():
        return []
    stem = re.sub(r"\W", "_", f"{start.place.file.rpartition('.')[0]}_{start.place.first}")
    saved: list[ast.expr] = []
    for name in dict.fromkeys(_data_names(start)):
        try:
            data = without_stray_names(context.value(name).expect("vector", "matrix", "frame"))
        except NoRule:
            continue
        file = f"plot_data/{stem}_{len(saved) + 1}.csv" if saved else f"plot_data/{stem}.csv"
        saved.append(call("r.write_csv", data, py("OUTPUT / {}", file)))
    context.remarks.append(Remark(start.place, f"the plot {start.name}()"))
    remark = marked(ast.Pass(), role="note", remarks=[f"Not carried over: the plot {start.text}"])
    return [remark, *(marked(ast.Expr(tree), role="plot data") for tree in saved)]


def _data_names(plot: Node) -> list[Node]:
    given = [node for label, node in plot.arguments if label == "data"]
    if given or plot.name == "ggplot":
        return given or plot.children[:1]
    unnamed = [node for label, node in plot.arguments if label in ("", "x", "y")]
    is_formula = bool(unnamed) and unnamed[0].is_call("~")
    return (unnamed[1:] or unnamed[0].children) if is_formula else unnamed
