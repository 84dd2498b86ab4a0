"""Draws of probabilities as points in a triangle or a polygon."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from scmamp._alerts import quote
from scmamp._core.arguments import as_flag, as_positive
from scmamp._core.columns import as_list
from scmamp._core.inputs import as_table
from scmamp._core.types import Floats, TableLike
from scmamp._differences.plots import WEIGHTS_NOT_NORMALISED
from scmamp.bayes._regions import largest_region
from scmamp.plots._density import highest_density_regions
from scmamp.plots._figure import as_axes
from scmamp.plots._inputs import as_posterior
from scmamp.plots._numbers import format_chance
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import (
    BLUE,
    FONT_SIZE,
    GREY,
    PALETTE,
    VERMILION,
    as_colour,
    as_opacity,
    ink,
)
from scmamp.plots._text import measure, measure_all

#: The corners of the first algorithm, the rope and the second algorithm, in R's coordinates.
_CORNERS = np.array([[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]])
#: Points in one unit of those coordinates, which make the triangle equilateral.
_UNIT = (100, 100 * 3**0.5)
#: Beyond this many, points go into a PDF or SVG file as one image.
_MOST_VECTOR_POINTS = 20_000


def plotSimplex(
    results: Any,
    A: str | None = None,
    B: str | None = None,
    plot_density: bool = True,
    plot_points: bool = True,
    palette: Sequence[Any] = (BLUE, GREY, VERMILION),
    point_size: float = 1,
    font_size: float = 5,
    alpha: float | None = None,
    posterior_label: bool = True,
    *,
    decreasing: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a sampled posterior in a triangle: A is better, practically equivalent, B is better.

    Parameters
    ----------
    results : result of `bSignedRankTest` or `bHierarchicalTest`
    A, B : str, optional
        The names of the test's `x` and `y`. By default the result's, else "Alg. A" and "Alg. B".
    plot_density : bool
        Outline the densest regions that hold 50%, 80% and 95% of the draws.
    plot_points : bool
        Draw a point for each draw, in the colour of its nearest corner.
    palette : three colours
        For A, the rope and B.
    point_size : float
        The size of the points, relative to the default.
    font_size : float
        The size of the text: 5 is 9 points.
    alpha : float, optional
        The opacity of the points. By default it falls with their number.
    posterior_label : bool
        Write each corner's posterior probability at it.
    decreasing : bool
        True if larger is better, so that A's corner is the result's ``Right``. Pass False if
        lower is better, and it is ``Left``.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Benavoli, A., Corani, G., Demsar, J. and Zaffalon, M. (2017). Time for a change: a tutorial for
    comparing multiple classifiers through Bayesian analysis. Journal of Machine Learning Research,
    18(77), 1-36.

    Examples
    --------
    >>> from scmamp import bSignedRankTest
    >>> result = bSignedRankTest([0.9, 0.8, 0.85, 0.7], [0.6, 0.7, 0.65, 0.5], seed=1)
    >>> [text.get_text() for text in plotSimplex(result, "New", "Old").texts[:2]]
    ['New', 'P(better) = 0.9...']
    """
    posterior = as_posterior(results)
    if not isinstance(posterior.posterior, pd.DataFrame):
        raise ValueError("plotSimplex needs a sampled posterior. Draw this one with plotPosterior.")
    size = FONT_SIZE / 5 * as_positive(font_size, "font_size")
    colours = [as_colour(colour, "palette") for colour in as_list(palette)]
    if len(colours) != 3:
        raise ValueError(f"palette needs three colours, for A, the rope and B, not {len(colours)}.")
    regions = ["Right", "Rope", "Left"][:: 1 if as_flag(decreasing, "decreasing") else -1]
    masses = posterior.posterior[regions].to_numpy()
    first, second = ("Alg. A", "Alg. B") if posterior.names == ("x", "y") else posterior.names
    names = [first if A is None else A, "Rope", second if B is None else B]
    chances = posterior.posterior_probabilities[regions]
    events = zip(("better", "equivalent", "better"), chances, strict=True)
    notes = [format_chance(event, chance) for event, chance in events]
    dot, opacity = 2.2 * as_positive(point_size, "point_size"), as_opacity(alpha, len(masses))
    with_points = as_flag(plot_points, "plot_points")
    with_density = as_flag(plot_density, "plot_density")
    with_notes = as_flag(posterior_label, "posterior_label")

    sketch = Sketch(as_axes(ax), size, _UNIT)
    points = masses @ _CORNERS
    for colour, nearest in zip(colours, largest_region(masses).T, strict=True):
        if with_points:
            _draw_points(sketch, points[nearest], dot, colour, opacity, len(points))
    if with_density:
        _draw_contours(sketch, points, filled=not with_points)
    _draw_triangle(sketch)
    _label_corners(sketch, names, notes if with_notes else None, colours)
    return sketch.finish()


def plotBarycentric(data_matrix: TableLike, *, ax: Axes | None = None) -> Axes:
    """Draw rows of weights in a polygon with a corner for each algorithm.

    A row is the weighted mean of the corners, in the colour of its largest weight. The corners run
    clockwise from the top, by decreasing mean weight.

    Parameters
    ----------
    data_matrix : table or result of `bPlackettLuceModel`
        A column for each of three or more algorithms. Each row is divided by its sum.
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
    k = len(names)
    angles = 2 * np.pi * np.arange(k) / k
    corners = np.column_stack([np.sin(angles), np.cos(angles)])
    radius = max(95, 0.2 * k * measure_all(names, FONT_SIZE)[1])
    sketch = Sketch(as_axes(ax), FONT_SIZE, (radius, radius))
    _draw_outline(sketch, corners)
    points, largest = weights @ corners, weights.argmax(axis=1)
    for j, (name, (x, y)) in enumerate(zip(names, corners, strict=True)):
        colour = PALETTE[j % len(PALETTE)]
        sketch.line([0, x], [0, y], "spoke", color="#CCCCCC", linewidth=0.5, zorder=1)
        _draw_points(
            sketch, points[largest == j], 2.6, colour, as_opacity(None, len(points)), len(points)
        )
        sketch.dots(x, y, 6, "corner", color=colour, zorder=3)
        place: dict[str, Any] = {"ha": "left" if x > 0 else "right"}
        if k > 12:  # Level names would meet near the top and the bottom.
            place["rotation"] = np.degrees(np.arctan2(y, x)) + (0 if x > 0 else 180)
        elif abs(x) < 1e-9:
            place = {"va": "bottom" if y > 0 else "top"}
        sketch.text(x, y, name, "name", shift=(7 * x, 7 * y), **place)
    return sketch.finish()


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


def _draw_points(
    sketch: Sketch, points: Floats, size: float, colour: str, opacity: float, total: int
) -> None:
    style = {"color": colour, "alpha": opacity, "rasterized": total > _MOST_VECTOR_POINTS}
    sketch.dots(points[:, 0], points[:, 1], size, "draws", zorder=2.5, **style)


def _draw_contours(sketch: Sketch, points: Floats, filled: bool) -> None:
    x, y, density, levels = highest_density_regions(points, (0.95, 0.8, 0.5))
    triangle = Polygon(_CORNERS, transform=sketch.ax.transData)
    lines = sketch.ax.contour(x, y, density, levels, colors=[ink()], linewidths=0.5, alpha=0.7)
    lines.set(clip_path=triangle, zorder=3)
    if filled:
        areas = sketch.ax.contourf(x, y, density, [*levels, np.inf], colors=["0.9", "0.78", "0.62"])
        areas.set_clip_path(triangle)


def _draw_outline(sketch: Sketch, corners: Floats) -> None:
    x, y = np.vstack([corners, corners[0]]).T
    sketch.line(x, y, "outline", linewidth=0.9)


def _draw_triangle(sketch: Sketch) -> None:
    _draw_outline(sketch, _CORNERS)
    for middle in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        x, y = np.transpose([middle, _CORNERS.mean(axis=0)])
        sketch.line(x, y, "border", color=GREY, linewidth=0.6, linestyle="--")


def _label_corners(
    sketch: Sketch, names: list[str], notes: list[str] | None, colours: list[str]
) -> None:
    size = sketch.size
    below = 0.5 * size + measure_all(names, size, "bold")[1]
    for i, ((x, y), name, colour) in enumerate(zip(_CORNERS, names, colours, strict=True)):
        # A label sits under its corner, and moves outwards rather than cross the middle.
        width = max(measure(name, size, "bold")[0], measure(notes[i], size)[0] if notes else 0)
        across = (1 - x) * min(0.2 * _UNIT[0], _UNIT[0] - size - width / 2)
        if y:
            va, name_at, note_at = "bottom", (1.8 if notes else 0.5) * size, 0.5 * size
        else:
            va, name_at, note_at = "top", -0.6 * size, -below
        sketch.text(x, y, name, "name", shift=(across, name_at), va=va, weight="bold", color=colour)
        if notes:
            sketch.text(x, y, notes[i], "chance", shift=(across, note_at), va=va)
