"""A graph whose edges join the algorithms that do not differ."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyBboxPatch

from scmamp._alerts import warn
from scmamp._core.arguments import as_alpha, as_count, as_number, as_positive, choose
from scmamp._core.types import Bools
from scmamp._core.widths import Width
from scmamp._differences.plots import GRAPH_RELABELLED
from scmamp.plots._fitting import Space
from scmamp.plots._numbers import format_each
from scmamp.plots._pvalue_inputs import as_pvalues, as_summary
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, FONT_SIZE, GREY, SMALLEST, as_colour
from scmamp.plots._text import measure_all, wrap

_GRAPHVIZ_LAYOUTS = ("dot", "neato", "twopi", "circo", "fdp")


def drawAlgorithmGraph(
    pvalue_matrix: Any,
    mean_value: Any,
    *layout: str | float,
    alpha: float = 0.05,
    font_size: float = 15,
    highlight: Literal["min", "max", "none"] = "min",
    highlight_color: Any = BLUE,
    node_color: Any = "gray30",
    font_color: Any = "white",
    digits: int = 2,
    node_width: float = 5,
    node_height: float = 2,
    width: Width | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the algorithms in order of their means, with an arc wherever two do not differ.

    Parameters
    ----------
    pvalue_matrix : table or post-hoc result
        Adjusted p-values: k x k for all pairs, or 1 x k with NaN at the control.
    mean_value : Series, dict, one-row table or array_like
        Each algorithm's mean rank, or another summary. It is matched by name if it has names.
    *layout
        R passes further positional arguments, such as "fdp", on to Graphviz. They have no effect
        here, where the nodes always stand in order.
    alpha : float
        An arc joins two algorithms whose p-value is above this.
    font_size : float
        The size of the text: 15 is 9 points. It is never below 7 points.
    highlight : {"min", "max", "none"}
        Which mean is the best. It is coloured, and at the top.
    highlight_color, node_color, font_color : colour
        matplotlib's colours, or R's such as ``"gray30"``.
    digits : int
        The decimals of the means. If these would round one to 0, each gets three digits instead.
    node_width, node_height : float
        The least size of a node, in units of the font's size. A node grows to hold its text.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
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
    p = as_pvalues(pvalue_matrix, "pvalue_matrix", mean_value)
    names, values = as_summary(mean_value, "mean_value", p)
    alike = p.alike(as_alpha(alpha), names, values)
    _check_layout(layout, alpha)
    if order_of(mean_value, names) != names:
        GRAPH_RELABELLED.note()
    highlight = choose(highlight, ("min", "max", "none"), "highlight")
    best, plain = as_colour(highlight_color, "highlight_color"), as_colour(node_color, "node_color")
    size = max(SMALLEST, FONT_SIZE / 15 * as_positive(font_size, "font_size"))
    means = format_each(values, [f"{value:.{as_count(digits, 'digits', 0)}f}" for value in values])
    order = np.argsort(-values if highlight == "max" else values, kind="stable")
    is_best = (values == values[order[0]]) & (highlight != "none")
    graph = _Graph(
        names=[names[j] for j in order],
        means=[means[j] for j in order],
        fills=[best if is_best[j] else plain for j in order],
        lettering=as_colour(font_color, "font_color"),
        alike=alike[np.ix_(order, order)],
        least=(as_positive(node_width, "node_width"), as_positive(node_height, "node_height")),
        note=None
        if p.control is None
        else f"Only pairs with {names[p.control]} were tested.\nAn arc: {p.claim}",
    )
    space = Space.of(ax, width)
    return space.show(graph.sketch(smaller, space.width) for smaller in space.sizes(size))


def order_of(mean_value: Any, names: list[str]) -> list[str]:
    """The algorithms in the order that `mean_value` has them in, if it has their names."""
    labels = [str(label) for label in getattr(mean_value, "keys", list)()]
    if not set(names) <= set(labels) and hasattr(mean_value, "columns"):
        labels = [str(label) for label in mean_value.index]
    return [label for label in labels if label in names] if set(names) <= set(labels) else names


def _check_layout(layout: tuple[str | float, ...], alpha: float) -> None:
    for given in layout:
        if isinstance(given, str):
            choose(given, _GRAPHVIZ_LAYOUTS, "layout")
        elif as_number(given, "A positional argument after mean_value") != alpha:
            warn(
                f"The positional {given} has no effect on drawAlgorithmGraph(), here or in R. "
                f"The level is {alpha:g}; set another with alpha=."
            )


@dataclass(frozen=True)
class _Graph:
    """The nodes from the top down. x and y are in points, and the nodes end at x = 0."""

    names: list[str]
    means: list[str]
    fills: list[str]
    lettering: str
    alike: Bools
    #: The least width and height of a node, in font sizes.
    least: tuple[float, float]
    note: str | None

    def sketch(self, size: float, room: float) -> Sketch:
        names = [wrap(name, size, 0.55 * room) for name in self.names]
        name_width, name_height = measure_all(names, size)
        needed = name_width + measure_all(self.means, size)[0] + 2.4 * size
        width = max(size * self.least[0], needed)
        height = max(size * self.least[1], name_height + 0.3 * size)
        step = height + 0.6 * size
        sketch = Sketch(size, (1, -1))
        for row, (name, mean) in enumerate(zip(names, self.means, strict=True)):
            y = row * step
            _draw_node(sketch, y, width, height, self.fills[row])
            sketch.text(0.7 * size - width, y, name, "name", ha="left", color=self.lettering)
            sketch.text(-0.7 * size, y, mean, "value", ha="right", color=self.lettering)
        self._draw_arcs(sketch, step, max(room - sketch.width, 3 * size))
        if self.note:
            sketch.note(self.note, room)
        return sketch

    def _draw_arcs(self, sketch: Sketch, step: float, room: float) -> None:
        """Half circles, which are flattened where the widest would not fit."""
        top, bottom = step * np.argwhere(np.triu(self.alike, 1)).T[:, :, None]
        radius, turn = (bottom - top) / 2, np.linspace(0, np.pi, 61)
        flattening = min(1.0, room / radius.max(initial=1.0))
        x, y = flattening * radius * np.sin(turn), top + radius * (1 - np.cos(turn))
        arcs = list(np.stack([x, y], axis=2))
        style: dict[str, Any] = {"color": GREY, "linewidth": 1 if len(self.names) <= 12 else 0.6}
        style.update(label="_edges", zorder=0.5, clip_on=False)
        sketch.paint(lambda ax: ax.add_artist(LineCollection(arcs, **style)))
        sketch.cover(x, y)


def _draw_node(sketch: Sketch, y: float, width: float, height: float, colour: str) -> None:
    shape = f"round,pad=0,rounding_size={sketch.size / 3}"
    edge = GREY if min(to_rgb(colour)) > 0.8 else "none"  # A white node needs an outline.
    corner = (-width, y - height / 2)
    style: dict[str, Any] = {"fc": colour, "ec": edge, "linewidth": 0.7}
    sketch.paint(lambda ax: ax.add_artist(FancyBboxPatch(corner, width, height, shape, **style)))
    sketch.cover([-width, 0], [y - height / 2, y + height / 2])
