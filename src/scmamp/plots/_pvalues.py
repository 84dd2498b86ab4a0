"""A map of p-values, coloured by significance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.patches import Rectangle

from scmamp._core.arguments import as_alpha, as_flag, as_positive
from scmamp._core.columns import as_list, column_position
from scmamp._core.types import Column
from scmamp._differences.plots import ORDER_BY_NAME
from scmamp.plots._figure import as_axes
from scmamp.plots._inputs import as_pvalues
from scmamp.plots._numbers import format_p
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import FONT_SIZE, MINOR, PALE
from scmamp.plots._text import measure, measure_all

#: The fills of significant cells, from the smallest p-values up, each with its text's colour.
_SIGNIFICANT = (("#08457E", "white"), ("#2A75B3", "white"), ("#94C4E4", "black"))
_NOT_SIGNIFICANT = (PALE, "#444444")


def plotPvalues(
    pvalue_matrix: Any,
    alg_order: Sequence[Column] | None = None,
    show_pvalue: bool = True,
    font_size: float = 5,
    *,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Draw p-values as a map: blue up to `alpha`, and grey above it.

    Parameters
    ----------
    pvalue_matrix : table or post-hoc result
        k x k for all pairs, or 1 x k with NaN at the control. The result of `postHocTest` or of a
        `pmcmrplus` post-hoc test will do.
    alg_order : sequence of str or int, optional
        The algorithms to show, in order, by name or 1-based position.
    show_pvalue : bool
        Write each p-value in its cell. One below 0.001 is written ``<0.001``.
    font_size : float
        The size of the text: 5 is 9 points.
    alpha : float
        The significance level.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the map needs.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plotPvalues({"A": [1, 0.3, 1e-9], "B": [0.3, 1, 0.02], "C": [1e-9, 0.02, 1]})
    >>> [text.get_text() for text in ax.texts[:2]]
    ['0.300', '<0.001']
    """
    size, alpha = FONT_SIZE / 5 * as_positive(font_size, "font_size"), as_alpha(alpha)
    show_pvalue = as_flag(show_pvalue, "show_pvalue")
    cells = _cells(pvalue_matrix, alg_order)
    p = cells.to_numpy()
    written = {(i, j): format_p(p[i, j], alpha) for i, j in np.argwhere(~np.isnan(p)).tolist()}
    breaks = [*(limit for limit in (0.001, 0.01) if limit < alpha), alpha]
    shades = [*_SIGNIFICANT[: len(breaks) - 1], _SIGNIFICANT[-1], _NOT_SIGNIFICANT]

    name_width, name_height = measure_all(cells.columns, size)
    width = height = 1.45 * name_height
    if show_pvalue:
        width = max(width, measure_all({"<0.001", *written.values()}, MINOR * size)[0] + 0.6 * size)
    upright = name_width + 0.5 * size < (1.6 * width if show_pvalue else width)
    width = max(width, name_width + 0.5 * size) if upright else width

    sketch = Sketch(as_axes(ax), size, (width, -height))
    _draw_cells(sketch, cells, breaks, [fill for fill, _ in shades])
    for (i, j), text in written.items() if show_pvalue else ():
        colour = shades[np.searchsorted(breaks, p[i, j])][1]
        sketch.text(j, i, text, "p", size=MINOR * size, color=colour)
    for i, name in enumerate(cells.index):
        sketch.text(-0.5, i, name, "row", shift=(-0.5 * size, 0), ha="right")
    slant: dict[str, Any] = {"va": "bottom"} if upright else {"ha": "left", "rotation": 45}
    lift = 0.3 * size if upright else 0.2 * size + 0.4 * name_height
    for j, name in enumerate(cells.columns):
        sketch.text(j, -0.5, name, "column", shift=(0, lift), **slant)
    _draw_key(sketch, p.shape, breaks, [fill for fill, _ in shades])
    return sketch.finish()


def _cells(pvalue_matrix: Any, alg_order: object) -> pd.DataFrame:
    p = as_pvalues(pvalue_matrix, "pvalue_matrix")
    names = pd.Index(p.names)
    wanted = list(names) if alg_order is None else as_list(alg_order)
    order = [column_position(names, item, "alg_order") for item in wanted]
    if len(set(order)) < max(2, len(order)):
        raise ValueError(f"alg_order must give two or more algorithms, each once, not {wanted}.")
    if alg_order is not None and any(isinstance(item, str) for item in wanted):
        ORDER_BY_NAME.note()
    if len(p.values) > 1:
        return pd.DataFrame(p.values, names, names).iloc[order, order]
    controls = names[np.isnan(p.values[0])]
    row = controls if len(controls) == 1 else pd.Index(["p-value"])
    return pd.DataFrame(p.values, row, names).iloc[:, order]


def _draw_cells(sketch: Sketch, cells: pd.DataFrame, breaks: list[float], fills: list[str]) -> None:
    y, x = (np.arange(count + 1) - 0.5 for count in cells.shape)
    norm = BoundaryNorm([0, *np.nextafter(breaks, 1), 2], len(fills))
    colours = ListedColormap(fills)
    sketch.ax.pcolormesh(x, y, cells, cmap=colours, norm=norm, edgecolors="white", linewidth=0.8)
    sketch.cover(x[[0, -1]], y[[0, -1]])


def _draw_key(
    sketch: Sketch, shape: tuple[int, ...], breaks: list[float], fills: list[str]
) -> None:
    size, (width, height) = MINOR * sketch.size, np.abs(sketch.unit)
    labels = [
        *(f"p \N{LESS-THAN OR EQUAL TO} {limit:g}" for limit in breaks),
        f"p > {breaks[-1]:g}",
    ]
    steps = [(measure(label, size)[0] + 2 * size) / width for label in labels]
    x, y = (shape[1] - 1 - sum(steps) + size / width) / 2, shape[0] - 0.5 + 1.4 * size / height
    for fill, label, step in zip(fills, labels, steps, strict=True):
        corner = (x, y - size / 2 / height)
        sketch.ax.add_artist(Rectangle(corner, size / width, size / height, fc=fill, ec="none"))
        sketch.text(x, y, label, "key", shift=(1.3 * size, 0), ha="left", size=size)
        sketch.cover(x, y)
        x += step
