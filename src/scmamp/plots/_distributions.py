"""Plots of each algorithm's results, to judge whether they are Gaussian."""

import math
from functools import partial
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_flag
from scmamp._core.inputs import as_table, is_vector
from scmamp._core.types import Floats
from scmamp._core.vectors import as_vector
from scmamp._core.widths import Width
from scmamp._differences import plots as differences
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp.plots._chart import SMALL, finish_chart
from scmamp.plots._density import bandwidth, density_curve, standard_deviation
from scmamp.plots._figure import as_axes
from scmamp.plots._fitting import Space
from scmamp.plots._numbers import format_values, round_ticks
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, FONT_SIZE, GREY, LineStyle, line_properties, line_style
from scmamp.plots._text import measure_all, wrap

_QQ_LABELS = ("Empirical quantile", "Gaussian quantile")
#: The side of one algorithm's panel, in points: usually, and where room is short.
_PANEL_SIDES = (95, 75, 55)


def plotDensities(
    data: Any,
    *,
    bw: float | Literal["nrd0", "nrd"] = "nrd0",
    adjust: float = 1,
    n: int = 512,
    width: Width | None = None,
    ax: Axes | None = None,
    **style: Unpack[LineStyle],
) -> Axes:
    """Draw a Gaussian kernel density estimate of each algorithm's results.

    Parameters
    ----------
    data : table or array_like
        A column for each algorithm, or one sample. Missing values are left out, with a warning.
    bw : float or {"nrd0", "nrd"}
        The kernel's standard deviation, or Silverman's or Scott's rule for it.
    adjust : float
        A factor for the bandwidth.
    n : int
        The number of points on each curve. More are added if outliers would hide its peaks.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.
    **style
        Properties of the curves: matplotlib's, or ggplot2's `size`, `col` and `linetype`.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Silverman, B. W. (1986). Density Estimation for Statistics and Data Analysis. Chapman and Hall.

    Examples
    --------
    >>> ax = plotDensities({"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3]})
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['A', 'B']
    """
    samples, properties = _samples(data), line_properties(style)
    curves = [density_curve(x, bandwidth(x, bw, adjust), n) for x in samples.values()]
    if constant := [name or "data" for name, x in samples.items() if not np.ptp(x)]:
        warn(
            f"All values of {listing(constant)} are equal: the curve's width is the kernel's alone."
        )
    if is_vector(data) and (bw, adjust, n) != ("nrd0", 1, 512):
        differences.VECTOR_BANDWIDTH_IGNORED.note()
    space, ax = Space.of(ax, width), as_axes(ax)
    lines = [ax.plot(x, y, **(line_style(j) | properties))[0] for j, (x, y) in enumerate(curves)]
    ax.update_datalim([(curves[0][0][0], 0)])
    for line in lines:
        line.sticky_edges.y.append(0)
    if len(samples) == 1:
        return finish_chart(space, ax, (next(iter(samples)) or "Value", "Density"))
    return finish_chart(space, ax, ("Value", "Density"), lines, list(samples))


def qqplotGaussian(
    data: Any,
    *,
    r_compat: bool = True,
    width: Width | None = None,
    ax: Axes | None = None,
    **style: Unpack[LineStyle],
) -> Axes:
    """Draw each algorithm's sorted results against the quantiles of the Gaussian that fits them.

    Parameters
    ----------
    data : table or array_like
        A column for each algorithm, which gets its own panel, or one sample. Missing values are
        left out, with a warning.
    r_compat : bool
        True draws the i-th of N values against the quantile i / N, as R does, and the largest,
        which R leaves out, against (N - 1/2) / N. False uses the symmetric quantiles of ``qqnorm``.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.
    **style
        Properties of the points: matplotlib's, or ggplot2's `size` and `col`.

    Returns
    -------
    matplotlib.axes.Axes
        For several algorithms, the panels are its `child_axes`.

    Examples
    --------
    >>> qqplotGaussian([1, 2, 3, 100]).lines[0].get_xdata().tolist()
    [1.0, 2.0, 3.0, 100.0]
    """
    samples = _samples(data)
    marks = {"linestyle": "", "marker": "o", "markersize": 3, "markeredgewidth": 0, "color": BLUE}
    properties = marks | line_properties(style, size="markersize")
    as_r = differences.QQ_POSITIONS.follow_r(as_flag(r_compat, "r_compat"))
    differences.QQ_LARGEST_DROPPED.note()
    points = {name: (np.sort(x), _gaussian_quantiles(x, as_r)) for name, x in samples.items()}
    space = Space.of(ax, width)
    if len(points) > 1:
        usual = math.ceil(len(points) ** 0.5) if len(points) > 3 else len(points)
        counts = [*range(usual, 0, -1), *range(usual + 1, len(points) + 1)]
        grids = ((columns, side) for columns in counts for side in _PANEL_SIDES)
        return space.show(_panels(points, properties, *grid, space.width) for grid in grids)
    ax = as_axes(ax)
    [(name, (x, y))] = points.items()
    _draw_quantiles(ax, x, y, properties)
    return finish_chart(
        space, ax, (f"{_QQ_LABELS[0]} of {name}" if name else _QQ_LABELS[0], _QQ_LABELS[1])
    )


def _samples(data: Any) -> dict[str, Floats]:
    """Each algorithm's values, without the missing ones. A lone sample's name may be empty."""
    if is_vector(data):
        name = data.name if isinstance(data, pd.Series) else None
        samples = {"" if name is None else str(name): as_vector(data, "data")}
    else:
        table = as_table(data, min_columns=1)
        samples = dict(zip(map(str, table.columns), table.values.T, strict=True))
    present = {name: x[~np.isnan(x)] for name, x in samples.items()}
    for name, x in present.items():
        if len(x) < 2:
            where = f"Column {quote(name)} of data" if name else "data"
            raise ValueError(f"{where} needs at least 2 values, but has {len(x)}.")
    if missing := sum(map(len, samples.values())) - sum(map(len, present.values())):
        INCOMPLETE_DROPPED.note()
        warn(f"Left out {missing} missing value(s) of data.")
    return present


def _gaussian_quantiles(sample: Floats, as_r: bool) -> Floats:
    n = len(sample)
    i = np.arange(1, n + 1)
    offset = 3 / 8 if n <= 10 else 1 / 2  # Blom's positions for few values, else Hazen's.
    shares = np.minimum(i, n - 0.5) / n if as_r else (i - offset) / (n + 1 - 2 * offset)
    return np.asarray(sample.mean() + standard_deviation(sample) * special.ndtri(shares))


def _draw_quantiles(ax: Axes, x: Floats, y: Floats, style: dict[str, Any]) -> None:
    ends = [min(x[0], y[0]), max(x[-1], y[-1])]
    ax.plot(x, y, **style)
    ax.plot(ends, ends, color=GREY, linewidth=0.8, zorder=1)


def _panels(
    points: dict[str, tuple[Floats, Floats]],
    style: dict[str, Any],
    columns: int,
    side: float,
    room: float,
) -> Sketch:
    """A grid of square panels. Their ticks are on the sketch, so that they shrink along with it."""
    ticks = {name: _ticks(np.concatenate(pair)) for name, pair in points.items()}
    tick_width = measure_all([text for marks in ticks.values() for text in marks], SMALL)[0]
    names = {name: wrap(name, FONT_SIZE, max(side, room / columns - 30)) for name in points}
    name_width, name_height = measure_all(names.values(), FONT_SIZE)
    # Ticks are at least a fifth of the range apart. A small panel may have room for only half.
    every = 1 if side >= 5.5 * (tick_width + 2) else 2
    side = max(side, 5.5 * (tick_width + 2) / every)
    step_x, step_y = max(side + tick_width + 14, name_width + 8), side + name_height + 24
    sketch = Sketch(FONT_SIZE)
    for i, (name, (x, y)) in enumerate(points.items()):
        left, bottom = step_x * (i % columns), -step_y * (i // columns)
        low, high = _limits(np.concatenate([x, y]))
        sketch.paint(partial(_add_panel, (left, bottom, side, side), (low, high), x, y, style))
        sketch.line([left, left, left + side], [bottom + side, bottom, bottom], "axis")
        sketch.text(left + side / 2, bottom + side + 3, names[name], "name", va="bottom")
        for text, tick in list(ticks[name].items())[::every]:
            at = side * (tick - low) / (high - low)
            sketch.line(left + at, [bottom, bottom - 3], "tick")
            sketch.line([left, left - 3], bottom + at, "tick")
            sketch.text(left + at, bottom - 5, text, "tick", va="top", size=SMALL)
            sketch.text(left - 5, bottom + at, text, "tick", ha="right", size=SMALL)
    sketch.text((step_x * (columns - 1) + side) / 2, bottom - 19, _QQ_LABELS[0], va="top")
    sketch.text(-tick_width - 9, (bottom + side) / 2, _QQ_LABELS[1], va="bottom", rotation=90)
    return sketch


def _limits(values: Floats) -> tuple[float, float]:
    margin = 0.05 * (np.ptp(values) or abs(values[0]) or 1)
    return values.min() - margin, values.max() + margin


def _add_panel(
    bounds: tuple[float, float, float, float],
    limits: tuple[float, float],
    x: Floats,
    y: Floats,
    style: dict[str, Any],
    ax: Axes,
) -> None:
    panel = ax.inset_axes(bounds, transform=ax.transData)
    _draw_quantiles(panel, x, y, style)
    panel.set_axis_off()
    panel.set(xlim=limits, ylim=limits)


def _ticks(values: Floats) -> dict[str, float]:
    """A few round values within the range of `values`, by their labels."""
    ticks = round_ticks(values)
    inside = ticks[(values.min() <= ticks) & (ticks <= values.max())]
    inside = inside if len(inside) else values[:1]
    return dict(zip(format_values(inside, ticks[1] - ticks[0]), inside.tolist(), strict=True))
