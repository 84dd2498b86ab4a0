"""Rows of weights as points in a polygon."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from scmamp._alerts import quote
from scmamp._core.inputs import as_table
from scmamp._core.types import Floats, TableLike
from scmamp._core.widths import Width
from scmamp._differences.plots import WEIGHTS_NOT_NORMALISED
from scmamp.plots._clouds import draw_outline, draw_points
from scmamp.plots._fitting import Space
from scmamp.plots._keys import draw_numbered_names
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import FONT_SIZE, PALETTE, as_opacity
from scmamp.plots._text import measure_all

#: The least radius in points: usually, and where room is short.
_RADII = (95, 70)


def plotBarycentric(
    data_matrix: TableLike, *, width: Width | None = None, ax: Axes | None = None
) -> Axes:
    """Draw rows of weights in a polygon with a corner for each algorithm.

    A row is the weighted mean of the corners, in the colour of its largest weight. The corners run
    clockwise from the top, by decreasing mean weight.

    Parameters
    ----------
    data_matrix : table or result of `bPlackettLuceModel`
        A column for each of three or more algorithms. Each row is divided by its sum.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plotBarycentric({"A": [0.2, 0.1], "B": [0.5, 0.6], "C": [0.3, 0.3]})
    >>> [text.get_text() for text in ax.texts]
    ['B', 'C', 'A']
    """
    names, weights = _weights(data_matrix)
    space = Space.of(ax, width)
    return space.show(_arrangements(names, weights, space))


def _arrangements(names: list[str], weights: Floats, space: Space) -> Iterator[Sketch]:
    """With the names at the corners, and then with numbers there and the names in a list."""
    sizes = space.sizes(FONT_SIZE)
    for size in sizes:
        yield from (_polygon(names, "name", weights, size, radius) for radius in _RADII)
    numbers = [str(j + 1) for j in range(len(names))]
    for radius in _RADII:
        sketch = _polygon(numbers, "number", weights, sizes[-1], radius)
        draw_numbered_names(sketch, names, None, space.width)
        yield sketch


def _polygon(names: list[str], role: str, weights: Floats, size: float, radius: float) -> Sketch:
    k = len(names)
    angles = 2 * np.pi * np.arange(k) / k
    corners = np.column_stack([np.sin(angles), np.cos(angles)])
    radius = max(radius, 0.2 * k * measure_all(names, size)[1])
    sketch = Sketch(size, (radius, radius))
    draw_outline(sketch, corners)
    points, largest = weights @ corners, weights.argmax(axis=1)
    for j, (name, (x, y)) in enumerate(zip(names, corners, strict=True)):
        colour = PALETTE[j % len(PALETTE)]
        sketch.line([0, x], [0, y], "spoke", color="#CCCCCC", linewidth=0.5, zorder=1)
        draw_points(
            sketch, points[largest == j], 2.6, colour, as_opacity(None, len(points)), len(points)
        )
        sketch.dots(x, y, 6, "corner", color=colour, zorder=3)
        place: dict[str, Any] = {"ha": "left" if x > 0 else "right"}
        if k > 12:  # Level names would meet near the top and the bottom.
            place["rotation"] = np.degrees(np.arctan2(y, x)) + (0 if x > 0 else 180)
        elif abs(x) < 1e-9:
            place = {"va": "bottom" if y > 0 else "top"}
        sketch.text(x, y, name, role, shift=(7 * x, 7 * y), **place)
    return sketch


def _weights(data_matrix: TableLike) -> tuple[list[str], Floats]:
    """The algorithms by decreasing mean weight, and rows that sum to 1."""
    if not isinstance(data_matrix, pd.DataFrame):
        data_matrix = getattr(data_matrix, "posterior_weights", data_matrix)
    table = as_table(data_matrix, "data_matrix", min_rows=1, min_columns=3).complete(1)
    totals = table.values.sum(axis=1, keepdims=True)
    unusable = (table.values < 0).any(axis=1) | (totals[:, 0] == 0)
    if unusable.any():
        raise ValueError(
            "data_matrix must hold weights that are at least 0 and not all 0, "
            f"but row {quote(table.rows[unusable.argmax()])} does not."
        )
    if not np.allclose(totals, 1, rtol=1e-10, atol=0):
        WEIGHTS_NOT_NORMALISED.note()
    weights = table.values / totals
    order = np.argsort(-weights.mean(axis=0), kind="stable")
    return [str(name) for name in table.columns[order]], weights[:, order]
