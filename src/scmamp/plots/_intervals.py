"""Each algorithm's position, or interquartile mean, with its interval."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from scmamp._alerts import quote
from scmamp._core.arguments import as_flag
from scmamp._core.inputs import as_frame, as_table
from scmamp._core.types import Column, Floats, TableLike
from scmamp._core.widths import Width
from scmamp.frequentist._rank_intervals import rankIntervals
from scmamp.plots._fitting import Space, stretched
from scmamp.plots._inputs import Side, as_highlight, as_metric, as_pen, is_right
from scmamp.plots._numbers import format_each, format_values
from scmamp.plots._scale import Scale, draw_stripes
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, FONT_SIZE, GREY, GRID, LIGHT_BLUE, LIGHT_GREY, ink
from scmamp.plots._text import measure, measure_all, wrap

#: A bar reaches this far beyond its first and last position, so that a single one has a length.
_OVERHANG = 0.35


def plotRankIntervals(
    intervals: TableLike,
    *,
    decreasing: bool = True,
    width: Width | None = None,
    metric: str | None = None,
    highlight: Column | None = None,
    best: Side = "left",
    linewidth: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw the positions that each algorithm could have, best first.

    A dot is the position observed, and a bar is its confidence interval. The algorithms that could
    be the best are blue.

    Parameters
    ----------
    intervals : DataFrame
        The result of `rankIntervals`. That of `interquartileMeans` is drawn in the same way. A
        table of results is first passed to `rankIntervals`, with a fixed seed.
    decreasing : bool
        For a table of results or for interquartile means, whether larger is better.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    metric : str, optional
        What was measured, such as "Accuracy". It is written under the axis.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position.
    best : {"left", "right"}
        The end of the axis for the first position. Interquartile means always rise to the right.
    linewidth : float
        A factor for the width of the bars and lines.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the plot needs.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> columns = {"mean_rank": [2.9, 1.3, 1.8], "lower": [3, 1, 1], "upper": [3, 2, 2]}
    >>> ax = plotRankIntervals(pd.DataFrame(columns, index=["A", "B", "C"]))
    >>> [text.get_text() for text in ax.texts if text.get_label() == "_name"]
    ['B', 'C', 'A']
    """
    frame, larger_is_better = as_frame(intervals, "intervals"), as_flag(decreasing, "decreasing")
    if not {"lower", "upper"} <= set(frame.columns):
        frame = rankIntervals(frame, decreasing=larger_is_better, seed=0)
    values = _checked(frame)
    of_ranks = "mean_rank" in frame.columns
    marked = as_highlight(highlight, frame.index)
    order = np.argsort(
        values[:, 0] * (-1 if larger_is_better and not of_ranks else 1), kind="stable"
    )
    rows = _Rows(
        names=[str(name) for name in frame.index[order]],
        estimates=values[order, 0],
        bounds=values[order, 1:],
        of_ranks=of_ranks,
        coverage=frame.attrs.get("coverage"),
        metric=as_metric(metric),
        highlight=None if marked is None else order.tolist().index(marked),
        is_reversed=is_right(best) and of_ranks,
        pen=as_pen(linewidth),
    )
    space = Space.of(ax, width)
    sizes = space.sizes(FONT_SIZE)
    tries = [*((size, np.inf) for size in sizes), (sizes[-1], 0.42 * space.width)]
    return space.show(rows.filling(space.width, *each) for each in tries)


def _checked(frame: pd.DataFrame) -> Floats:
    """Each algorithm's estimate, lower bound and upper bound."""
    estimate = next((name for name in ("mean_rank", "iqm") if name in frame.columns), None)
    if estimate is None:
        raise ValueError("intervals needs a column mean_rank or iqm, besides lower and upper.")
    values = as_table(frame[[estimate, "lower", "upper"]], "intervals", min_rows=1).values
    lower, upper = values[:, 1], values[:, 2]
    faults = {
        "a missing value": np.isnan(values).any(axis=1),
        "lower above upper": lower > upper,
        "a position below 1": (lower < 1) & (estimate == "mean_rank"),
    }
    for fault, where in faults.items():
        if where.any():
            raise ValueError(
                f"intervals has {fault} for {quote(frame.index[int(where.argmax())])}."
            )
    return values


@dataclass(frozen=True)
class _Rows:
    """The algorithms from the best down. x and y are in points, and y runs down."""

    names: list[str]
    estimates: Floats
    bounds: Floats
    #: Whether these are mean ranks with intervals of positions, and not interquartile means.
    of_ranks: bool
    coverage: float | None
    metric: str | None
    highlight: int | None
    is_reversed: bool
    pen: float

    def filling(self, width: float, size: float, name_room: float) -> Sketch:
        draw = partial(self._sketch, size, name_room)
        sketch = stretched(draw, width, (10 * size, 18 * size, 32 * size))
        sketch.note(self._note(), width)
        return sketch

    def _note(self) -> str:
        level = "" if self.coverage is None else f"{100 * self.coverage:g}% "
        if not self.of_ranks:
            return f"Bars: {level}bootstrap intervals, each for its own algorithm"
        return f"Dots: observed. Bars: simultaneous {level}intervals. Blue could be the best."

    def _sketch(self, size: float, name_room: float, length: float) -> Sketch:
        sketch = Sketch(size, (1, -1), self.pen)
        names = [wrap(name, size, name_room) for name in self.names]
        heights = np.array([measure(name, size)[1] + 0.15 * size for name in names])
        rows, bottom = heights.cumsum() - heights / 2, heights.sum() + 0.2 * size
        draw_stripes(sketch, length, np.append(0, heights.cumsum()))
        if self.of_ranks:
            scale = self._draw_positions(sketch, length, bottom)
            dots = scale.at(pd.Series(self.estimates).rank().to_numpy())
            bars = scale.at(self.bounds + np.array([-_OVERHANG, _OVERHANG]))
        else:
            scale = Scale.covering(np.append(self.bounds, self.estimates), length)
            scale.draw(sketch, 0, bottom)
            dots, bars = scale.at(self.estimates), scale.at(self.bounds)
        title = "Position" if self.of_ranks else "Interquartile mean"
        title = wrap(f"{title} ({self.metric})" if self.metric else title, size, 1.1 * length)
        sketch.text(length / 2, -sketch.bottom, title, "title", va="top")

        labels = self._labels()
        column = measure_all(labels, size)[0] + 1.1 * size
        half = min(0.27 * self.pen, 0.6) * size
        for i, y in enumerate(rows):
            is_blue = not self.of_ranks or self.bounds[i, 0] == 1
            sketch.box(bars[i], [y - half, y + half], LIGHT_BLUE if is_blue else LIGHT_GREY, "bar")
            sketch.dots(dots[i], y, 0.42 * size, "mark", color=BLUE if is_blue else ink(), zorder=3)
            sketch.text(-0.5 * size, y, labels[i], "value", ha="right", color=GREY)
            sketch.text(-column, y, names[i], "name", ha="right", highlighted=i == self.highlight)
        if self.of_ranks:
            head = "Mean rank"
            sketch.text(
                -0.5 * size, 0, head, "head", ha="right", va="bottom", size=sketch.small, color=GREY
            )
        return sketch

    def _labels(self) -> list[str]:
        if self.of_ranks:
            return format_values(self.estimates, 0.01)
        span = float(np.ptp(self.bounds)) or float(np.abs(self.estimates).max()) or 1
        return format_each(self.estimates, format_values(self.estimates, span / 100))

    def _draw_positions(self, sketch: Sketch, length: float, bottom: float) -> Scale:
        last = int(max(len(self.names), self.bounds.max()))
        ends = (last + 0.5, 0.5) if self.is_reversed else (0.5, last + 0.5)
        scale = Scale(*ends, length)
        needed = measure(last, sketch.small)[0] + 0.3 * sketch.size
        every = next((n for n in (1, 2, 5, 10, 20, 50) if n * length / last >= needed), 100)
        shown = range(1, last + 1, every) if every <= 2 else [1, *range(every, last + 1, every)]
        sketch.line([0, length], bottom, "axis")
        for position, x in zip(shown, scale.at(shown), strict=True):
            sketch.line(x, [0, bottom], "grid", color=GRID, linewidth=0.5, zorder=0.5)
            sketch.text(x, bottom + 3, position, "tick", va="top", size=sketch.small)
        return scale
