"""Box plots of the runs on each problem."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag
from scmamp._core.columns import as_list
from scmamp._core.runs import Runs, as_runs
from scmamp._core.types import Column, Floats, TableLike
from scmamp._core.widths import Width
from scmamp._kernels.rounding import join_ties
from scmamp.plots._fitting import Space, stretched
from scmamp.plots._inputs import as_highlight, as_metric, as_pen
from scmamp.plots._scale import Scale, draw_stripes, is_logarithmic
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, FONT_SIZE, GREY, LIGHT_BLUE, ink
from scmamp.plots._text import measure_all, wrap

_MOST_PANELS = 40
#: The least and the usual length of a panel's axis, in font sizes.
_SHORTEST, _USUAL = 10, 14


def plotBoxes(
    data: TableLike,
    *,
    problems: Sequence[Any] | None = None,
    decreasing: bool = True,
    log: bool | None = None,
    width: Width | None = None,
    metric: str | None = None,
    highlight: Column | None = None,
    linewidth: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw a panel for each problem, with a box for the runs of each algorithm.

    A box spans the quartiles, and its line is the median. The whiskers reach the furthest runs
    within 1.5 times the box's length, and the runs beyond are dots. The best median is blue.

    Parameters
    ----------
    data : table
        A row for each run, with a (problem, run) index. A table with one row for each problem gets
        a single panel, across the problems.
    problems : sequence, optional
        The labels of the problems to draw, in order. There can be up to 40 panels.
    decreasing : bool
        Whether larger is better.
    log : bool, optional
        Whether the axes are logarithmic. By default those of panels whose values are positive and
        span several powers of ten are.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    metric : str, optional
        What was measured, such as "Error". It is written under the panels.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position.
    linewidth : float
        A factor for the width of all lines.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the panels need.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> index = pd.MultiIndex.from_product([["f1", "f2"], [1, 2, 3]])
    >>> runs = pd.DataFrame({"A": [1, 2, 4, 7, 8, 9], "B": [3, 5, 6, 2, 4, 5]}, index)
    >>> [text.get_text() for text in plotBoxes(runs).texts if text.get_label() == "_title"]
    ['f1', 'f2']
    """
    runs = as_runs(data, min_columns=1)
    sign = -1 if as_flag(decreasing, "decreasing") else 1
    panels = [_Panel.of(title, samples, sign, log) for title, samples in _samples(runs, problems)]
    if not any(len(sample) for panel in panels for sample in panel.samples):
        raise ValueError("data has no finite value to draw.")
    names = [str(name) for name in runs.columns]
    marked = as_highlight(highlight, runs.columns)
    grid = _Grid(panels, names, as_metric(metric), marked, as_pen(linewidth))
    space = Space.of(ax, width)
    return space.show(grid.arrangements(space))


def _samples(runs: Runs, problems: object) -> list[tuple[str, Floats]]:
    """Each panel's title, and its values by run and algorithm."""
    labels, chosen = runs.labels, list(range(len(runs.problems)))
    if problems is not None:
        chosen = [runs.position(problem, "problems") for problem in as_list(problems)]
    if infinite := [labels[i] for i in chosen if np.isinf(runs.values[i]).any()]:
        warn(f"The boxes leave out the infinite values of {listing(infinite)}.")
    if runs.values.shape[1] == 1:
        return [("", runs.values[chosen, 0])]
    if not 1 <= len(chosen) <= _MOST_PANELS:
        raise ValueError(
            f"A figure holds the boxes of 1 to {_MOST_PANELS} problems, not {len(chosen)}. "
            "Choose some with problems=."
        )
    return [(labels[i], runs.values[i]) for i in chosen]


@dataclass(frozen=True)
class _Panel:
    title: str
    samples: list[Floats]
    is_best: list[bool]
    log: bool

    @classmethod
    def of(cls, title: str, values: Floats, sign: int, log: object) -> "_Panel":
        samples = [column[np.isfinite(column)] for column in values.T]
        # A run that was left out for being infinite still counts against its algorithm.
        present = [sign * column[~np.isnan(column)] for column in values.T]
        with np.errstate(invalid="ignore"):
            medians = np.array([np.median(runs) if len(runs) else np.inf for runs in present])
        medians = join_ties(np.where(np.isnan(medians), np.inf, medians))
        finite = np.concatenate(samples)
        is_log = len(finite) > 0 and is_logarithmic(finite, log)
        return cls(title, samples, (medians == medians.min()).tolist(), is_log)

    def sketch(self, size: float, pen: float, length: float, step: float) -> Sketch:
        """The panel from (0, 0), with a row every `step` points downwards."""
        sketch, values = Sketch(size, (1, -1), pen), np.concatenate(self.samples)
        scale = Scale.covering(values if len(values) else np.zeros(1), length, log=self.log)
        scale.draw(sketch, 0, step * len(self.samples) + 0.2 * size)
        draw_stripes(sketch, length, step * np.arange(len(self.samples) + 1.0))
        for j, (sample, is_best) in enumerate(zip(self.samples, self.is_best, strict=True)):
            if len(sample):
                _draw_box(sketch, scale, sample, (j + 0.5) * step, is_best)
        if self.title:
            title = wrap(self.title, size, length)
            sketch.text(length / 2, -0.15 * size, title, "title", va="bottom")
        return sketch


def _draw_box(sketch: Sketch, scale: Scale, sample: Floats, y: float, is_best: bool) -> None:
    first, median, third = np.percentile(sample, [25, 50, 75])
    reach = 1.5 * (third - first)
    is_near = (first - reach <= sample) & (sample <= third + reach)
    ends = [sample[is_near].min(initial=first), sample[is_near].max(initial=third)]
    half, edge = 0.38 * sketch.size, BLUE if is_best else GREY
    sketch.line(scale.at(ends), y, "whisker", color=edge, zorder=0.8)
    fill = LIGHT_BLUE if is_best else "white"
    sketch.box(scale.at([first, third]), [y - half, y + half], fill, "box", edgecolor=edge)
    line = {"color": BLUE if is_best else ink(), "linewidth": 1.3, "solid_capstyle": "butt"}
    sketch.line(scale.at(median), [y - half, y + half], "median", **line)
    if not is_near.all():
        sketch.dots(scale.at(sample[~is_near]), y, 2.2, "outlier", color=edge)


@dataclass(frozen=True)
class _Grid:
    """The panels in rows, with the algorithms' names at the left of each row."""

    panels: list[_Panel]
    names: list[str]
    metric: str | None
    highlight: int | None
    pen: float

    def arrangements(self, space: Space) -> Iterator[Sketch]:
        """From large text to small, each with as many columns as there is room for."""
        sizes = space.sizes(FONT_SIZE)
        # Smaller text is worth it where it saves rows of panels.
        by_rows = sorted(sizes, key=lambda size: self._rows(size, space.width))
        for size in by_rows:
            yield self._filling(size, self.names, space.width)
        wrapped = [wrap(name, sizes[-1], 0.4 * space.width) for name in self.names]
        yield self._filling(sizes[-1], wrapped, space.width)

    def _rows(self, size: float, width: float) -> int:
        return math.ceil(len(self.panels) / self._columns(size, self.names, width))

    def _columns(self, size: float, names: list[str], width: float) -> int:
        most = min(4.0, len(self.panels))
        if math.isfinite(width):
            most = (width - measure_all(names, size)[0]) // ((_SHORTEST + 3) * size)
        rows = math.ceil(len(self.panels) / max(1, most))
        return math.ceil(len(self.panels) / rows)

    def _filling(self, size: float, names: list[str], width: float) -> Sketch:
        columns = self._columns(size, names, width)
        lengths = (columns * size * 0.8 * _SHORTEST, columns * size * _USUAL, columns * size * 40)
        sketch = stretched(
            lambda total: self._sketch(size, names, columns, total / columns), width, lengths
        )
        if len(names) > 1:
            sketch.note("Blue: the best median", width)
        return sketch

    def _sketch(self, size: float, names: list[str], columns: int, length: float) -> Sketch:
        step = measure_all(names, size)[1]
        parts = [panel.sketch(size, self.pen, length, step) for panel in self.panels]
        overhang = max(part.right - length for part in parts) - min(part.left for part in parts)
        pitch = length + max(overhang + 0.5 * size, 1.5 * size)
        sketch, top = Sketch(size), 0.0
        for start in range(0, len(parts), columns):
            row = parts[start : start + columns]
            origin = top - max(part.top for part in row)
            for column, part in enumerate(row):
                sketch.place(part, column * pitch, origin)
            for j, name in enumerate(names):
                y, marked = origin - (j + 0.5) * step, j == self.highlight
                sketch.text(-0.5 * size, y, name, "name", ha="right", highlighted=marked)
            top = sketch.bottom - 0.5 * size
        if self.metric:
            across = (columns - 1) * pitch + length
            label = wrap(self.metric, size, across)
            sketch.text(across / 2, sketch.bottom, label, "metric", va="top")
        return sketch
