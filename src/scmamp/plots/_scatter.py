"""Two algorithms against each other, with a point for each problem."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag, as_number
from scmamp._core.columns import column_position
from scmamp._core.inputs import as_frame, as_table
from scmamp._core.types import Column, Floats, TableLike
from scmamp._core.widths import Width
from scmamp._kernels.rounding import difference
from scmamp._kernels.two_sample import signed_rank_tests
from scmamp.plots._chart import finish_chart, set_log_scale
from scmamp.plots._figure import as_axes
from scmamp.plots._fitting import Space
from scmamp.plots._inputs import as_metric
from scmamp.plots._numbers import format_p
from scmamp.plots._scale import Scale, is_logarithmic
from scmamp.plots._style import BLUE, GREY, VERMILION

#: The colour and marker of a win of the first algorithm, of a tie, and of a loss.
_MARKS = {1: (BLUE, "o"), 0: (GREY, "s"), -1: (VERMILION, "^")}
#: The height of the figure without its legend, in points, for a square in one column.
_HEIGHT = 225


def plotScatter(
    data: TableLike,
    first: Column | None = None,
    second: Column | None = None,
    *,
    decreasing: bool = True,
    p_value: float | None = None,
    log: bool | None = None,
    width: Width | None = None,
    metric: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one algorithm's results against another's, and count who wins on how many problems.

    Parameters
    ----------
    data : table
        Rows are problems and columns are algorithms. A problem that lacks a result of either
        algorithm is left out, with a warning.
    first, second : str or int, optional
        The algorithms on the y and the x axis, by name or 1-based position. A table of two columns
        needs neither.
    decreasing : bool
        Whether larger is better.
    p_value : float, optional
        The p-value to write, such as the pair's adjusted one. By default it is that of Wilcoxon's
        two-sided signed-rank test, without adjustment.
    log : bool, optional
        Whether the axes are logarithmic. By default they are if the values are positive and span
        several powers of ten.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    metric : str, optional
        What was measured, such as "Accuracy". It is written on both axes.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plotScatter({"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 6, 3]})
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['A better on 4', 'Tied on 1', 'B better on 1', 'Wilcoxon p = 0.125']
    """
    frame = as_frame(data)
    pair = as_table(frame.iloc[:, _pair(frame.columns, first, second)], infinite=True).complete()
    names, (y, x) = [str(name) for name in pair.columns], pair.values.T
    outcomes = np.sign(difference(y, x)) * (1 if as_flag(decreasing, "decreasing") else -1)
    is_finite = np.isfinite(pair.values).all(axis=1)
    if not is_finite.any():
        raise ValueError(f"No problem has finite results of both {listing(names)}.")
    if not is_finite.all():
        warn(f"Counted, but not drawn, as a result is infinite: {listing(pair.rows[~is_finite])}.")
    drawn = pair.values[is_finite]
    is_log, name = is_logarithmic(drawn, log), as_metric(metric)
    verdict = _verdict(y, x, p_value)

    space, ax = Space.of(ax, width), as_axes(ax)
    _draw_frame(ax, drawn, is_log)
    handles, entries = [], []
    style: dict[str, Any] = {"linestyle": "", "markeredgewidth": 0}
    style["markersize"] = 4.5 if len(y) <= 200 else 3
    for outcome, (colour, marker) in _MARKS.items():
        shown = is_finite & (outcomes == outcome)
        handles += ax.plot(x[shown], y[shown], color=colour, marker=marker, alpha=0.8, **style)
        who = {1: f"{names[0]} better", 0: "Tied", -1: f"{names[1]} better"}[outcome]
        entries.append(f"{who} on {np.count_nonzero(outcomes == outcome)}")
    y_label, x_label = (f"{each} ({name})" if name else each for each in names)
    handles.append(Line2D([], [], linestyle=""))
    height = min(_HEIGHT, space.width - 10)
    return finish_chart(space, ax, (x_label, y_label), handles, [*entries, verdict], height=height)


def _pair(columns: pd.Index, first: object, second: object) -> list[int]:
    if first is None and second is None and len(columns) == 2:
        return [0, 1]
    if first is None or second is None:
        raise TypeError(f"plotScatter needs first and second: two of {listing(columns)}.")
    pair = [column_position(columns, first, "first"), column_position(columns, second, "second")]
    if pair[0] == pair[1]:
        raise ValueError("first and second must be different algorithms.")
    return pair


def _verdict(first: Floats, second: Floats, p_value: object) -> str:
    if p_value is None:
        name, p = "Wilcoxon p", float(signed_rank_tests(first[None], second[None])[1][0])
    else:
        name, p = "p", as_number(p_value, "p_value")
    if not 0 <= p <= 1:
        raise ValueError(f"p_value must lie between 0 and 1, not {p_value}.")
    return f"{name} < 0.001" if p < 0.001 else f"{name} = {format_p(p, 0.05)}"


def _draw_frame(ax: Axes, values: Floats, is_log: bool) -> None:
    """Equal axes with equal ticks, and the diagonal on which the two algorithms tie."""
    ends = Scale.covering(values, 1, log=is_log).ends
    ax.set(xlim=ends, ylim=ends, box_aspect=1)
    if is_log:
        set_log_scale(ax, "x")
        set_log_scale(ax, "y")
    else:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.plot(ends, ends, color=GREY, linewidth=0.8, zorder=1, label="_diagonal")
