"""The draws of a sampled posterior as points in a triangle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from scmamp._core.arguments import as_flag, as_positive
from scmamp._core.columns import as_list
from scmamp._core.types import Floats
from scmamp._core.widths import Width
from scmamp.bayes._regions import largest_region
from scmamp.plots._clouds import draw_outline, draw_points
from scmamp.plots._density import highest_density_regions
from scmamp.plots._fitting import Space
from scmamp.plots._numbers import format_chance
from scmamp.plots._posterior import as_posterior
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import (
    BLUE,
    FONT_SIZE,
    GREY,
    VERMILION,
    as_colour,
    as_opacity,
    ink,
)
from scmamp.plots._text import measure, measure_all, wrap

#: The corners of the first algorithm, the rope and the second algorithm, in R's coordinates.
_CORNERS = np.array([[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]])
#: Points in one unit of x: usually, and where room is short.
_UNITS = (100, 85, 70)
#: A draw is on an edge if its smallest probability is below this: about the radius of its dot.
_ON_EDGE = 0.005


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
    width: Width | None = None,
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
        Write each corner's posterior probability at it, and say why if most points lie on an edge.
    decreasing : bool
        True if larger is better, so that A's corner is the result's ``Right``. Pass False if
        lower is better, and it is ``Left``.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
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

    space, points = Space.of(ax, width), masses @ _CORNERS
    edge_note = _edge_note(masses, names)

    def arranged(size: float, unit: float) -> Sketch:
        sketch = Sketch(size, (unit, unit * 3**0.5))  # The triangle is then equilateral.
        for colour, nearest in zip(colours, largest_region(masses).T, strict=True):
            if with_points:
                draw_points(sketch, points[nearest], dot, colour, opacity, len(points))
        if with_density:
            sketch.paint(lambda ax: _draw_contours(ax, points, filled=not with_points))
        _draw_triangle(sketch)
        wrapped = [wrap(name, size, 0.42 * space.width, "bold") for name in names]
        _label_corners(sketch, wrapped, notes if with_notes else None, colours)
        if edge_note and with_notes:
            sketch.note(edge_note, space.width)
        return sketch

    return space.show(arranged(each, unit) for each in space.sizes(size) for unit in _UNITS)


def _edge_note(masses: Floats, names: list[str]) -> str | None:
    """Why the cloud is a line or a spot, if most draws give an outcome next to no probability."""
    outcomes = [f"a win for {names[0]}", "a tie within the rope", f"a win for {names[2]}"]
    is_absent = (masses < _ON_EDGE).mean(axis=0) > 0.5
    if not is_absent.any():
        return None
    absent = " or ".join(np.array(outcomes)[is_absent])
    where = "on an edge" if is_absent.sum() == 1 else "in a corner"
    return f"Most points lie {where} because their draws give almost no probability to {absent}."


def _draw_contours(ax: Axes, points: Floats, filled: bool) -> None:
    x, y, density, levels = highest_density_regions(points, (0.95, 0.8, 0.5))
    triangle = Polygon(_CORNERS, transform=ax.transData)
    lines = ax.contour(x, y, density, levels, colors=[ink()], linewidths=0.5, alpha=0.7)
    lines.set(clip_path=triangle, zorder=3)
    if filled:
        areas = ax.contourf(x, y, density, [*levels, np.inf], colors=["0.9", "0.78", "0.62"])
        areas.set_clip_path(triangle)


def _draw_triangle(sketch: Sketch) -> None:
    draw_outline(sketch, _CORNERS)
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
        across = (1 - x) * min(0.2 * sketch.unit[0], sketch.unit[0] - size - width / 2)
        if y:
            va, name_at, note_at = "bottom", (1.8 if notes else 0.5) * size, 0.5 * size
        else:
            va, name_at, note_at = "top", -0.6 * size, -below
        sketch.text(x, y, name, "name", shift=(across, name_at), va=va, weight="bold", color=colour)
        if notes:
            sketch.text(x, y, notes[i], "chance", shift=(across, note_at), va=va)
