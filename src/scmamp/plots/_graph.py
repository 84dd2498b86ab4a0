"""A graph whose edges join the algorithms that do not differ."""

from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from scmamp._core.arguments import as_alpha, as_count, as_positive, choose
from scmamp._differences.plots import GRAPH_RELABELLED
from scmamp.plots._figure import as_axes
from scmamp.plots._inputs import as_pvalues, as_summary
from scmamp.plots._numbers import format_each
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, FONT_SIZE, GREY, MINOR, as_colour
from scmamp.plots._text import measure_all


def drawAlgorithmGraph(
    pvalue_matrix: Any,
    mean_value: Any,
    *,
    alpha: float = 0.05,
    font_size: float = 15,
    highlight: Literal["min", "max", "none"] = "min",
    highlight_color: Any = BLUE,
    node_color: Any = "gray30",
    font_color: Any = "white",
    digits: int = 2,
    node_width: float = 5,
    node_height: float = 2,
    ax: Axes | None = None,
) -> Axes:
    """Draw the algorithms in order of their means, with an arc wherever two do not differ.

    Parameters
    ----------
    pvalue_matrix : table or post-hoc result
        Adjusted p-values: k x k for all pairs, or 1 x k with NaN at the control.
    mean_value : Series, dict, one-row table or array_like
        Each algorithm's mean rank, or another summary. It is matched by name if it has names.
    alpha : float
        An arc joins two algorithms whose p-value is above this.
    font_size : float
        The size of the text: 15 is 9 points.
    highlight : {"min", "max", "none"}
        Which mean is the best. It is coloured, and at the top.
    highlight_color, node_color, font_color : colour
        matplotlib's colours, or R's such as ``"gray30"``.
    digits : int
        The decimals of the means. If these would round one to 0, each gets three digits instead.
    node_width, node_height : float
        The least size of a node, in units of the font's size. A node grows to hold its text.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the graph needs.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> p = [[1, 0.3, 0.001], [0.3, 1, 0.02], [0.001, 0.02, 1]]
    >>> ax = drawAlgorithmGraph(p, {"A": 1.8, "B": 1.3, "C": 2.9})
    >>> [text.get_text() for text in ax.texts]
    ['B', '1.30', 'A', '1.80', 'C', '2.90']
    """
    p = as_pvalues(pvalue_matrix, "pvalue_matrix")
    names, values = as_summary(mean_value, "mean_value", p)
    alike = p.alike(as_alpha(alpha), names)
    own = as_summary(mean_value, "mean_value")[0]
    if own != names and set(own) == set(names):
        GRAPH_RELABELLED.note()
    highlight = choose(highlight, ("min", "max", "none"), "highlight")
    best, plain = as_colour(highlight_color, "highlight_color"), as_colour(node_color, "node_color")
    lettering = as_colour(font_color, "font_color")
    size = FONT_SIZE / 15 * as_positive(font_size, "font_size")
    means = format_each(values, [f"{value:.{as_count(digits, 'digits', 0)}f}" for value in values])
    name_width, name_height = measure_all(names, size)
    needed = name_width + measure_all(means, size)[0] + 2.4 * size
    width = max(size * as_positive(node_width, "node_width"), needed)
    height = max(size * as_positive(node_height, "node_height"), name_height + 0.3 * size)
    step = height + 0.6 * size

    order = np.argsort(-values if highlight == "max" else values, kind="stable")
    sketch = Sketch(as_axes(ax), size, (1, -1))
    for row, j in enumerate(order):
        is_best = highlight != "none" and values[j] == values[order[0]]
        _draw_node(sketch, row * step, width, height, best if is_best else plain)
        sketch.text(0.7 * size - width, row * step, names[j], "name", ha="left", color=lettering)
        sketch.text(-0.7 * size, row * step, means[j], "value", ha="right", color=lettering)
    turn = np.linspace(0, np.pi, 61)
    for top, bottom in step * np.argwhere(np.triu(alike[np.ix_(order, order)], 1)):
        radius = (bottom - top) / 2
        x, y = radius * np.sin(turn), top + radius * (1 - np.cos(turn))
        sketch.line(x, y, "edge", color=GREY, linewidth=1 if len(names) <= 12 else 0.6, zorder=0.5)
    if p.control is not None:
        note = f"Only pairs with {names[p.control]} were tested.\nAn arc: {p.claim}"
        below = (len(names) - 1) * step + height / 2 + 0.6 * size
        sketch.text(-width, below, note, ha="left", va="top", size=MINOR * size, color=GREY)
    return sketch.finish()


def _draw_node(sketch: Sketch, y: float, width: float, height: float, colour: str) -> None:
    shape = f"round,pad=0,rounding_size={sketch.size / 3}"
    corner = (-width, y - height / 2)
    sketch.ax.add_artist(FancyBboxPatch(corner, width, height, shape, fc=colour, ec="none"))
    sketch.cover([-width, 0], [y - height / 2, y + height / 2])
