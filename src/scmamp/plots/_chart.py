"""What the plots with ordinary x and y axes share."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import ScaledTranslation

from scmamp.plots._figure import POINTS_PER_INCH, resize
from scmamp.plots._fitting import Space
from scmamp.plots._numbers import format_short
from scmamp.plots._style import FONT_SIZE, minor
from scmamp.plots._text import literal, measure_all, wrap

#: The size of a chart without its legend, in points: one column of a paper.
_WIDTH, _HEIGHT = 250, 180
#: The room for the ticks and the label beside each axis, in points.
_AXIS_ROOM = 45
_LEGEND_ROWS = 20
SMALL = minor(FONT_SIZE)
#: The width of a legend's handle and gaps, for each of its columns.
_HANDLE = 3.4 * SMALL


def finish_chart(
    space: Space,
    ax: Axes,
    labels: tuple[str, str],
    handles: Sequence[Artist] = (),
    names: Sequence[str] = (),
    *,
    above: bool = False,
    height: float = _HEIGHT,
) -> Axes:
    """Label the axes, add a legend if there are names, and size the figure if it is ours.

    The legend lies beside our own Axes, or under them in a narrow figure. It lies inside the
    caller's Axes: with `above`, over the curves.
    """
    _style_axes(ax)
    is_fixed = space.is_ours and space.is_limited
    width = space.width if is_fixed else max(_WIDTH, measure_all(labels[:1], FONT_SIZE)[0] + 50)
    x_label = wrap(labels[0], FONT_SIZE, min(width, space.width) - _AXIS_ROOM)
    y_label = wrap(labels[1], FONT_SIZE, min(height, space.height) - _AXIS_ROOM / 2)
    ax.xaxis.label.set(size=FONT_SIZE, **literal(x_label))
    ax.yaxis.label.set(size=FONT_SIZE, **literal(y_label))
    if names:
        columns = math.ceil(len(names) / _LEGEND_ROWS)
        across, down = _legend_size(names, columns)
        if not space.is_ours:
            _add_legend(ax, handles, names, columns, loc="upper right" if above else "best")
            if above:
                ax.set_ylim(top=ax.get_ylim()[1] / max(0.4, 1 - (down + SMALL) / space.height))
        elif not is_fixed or width - across >= 0.8 * _WIDTH:
            _add_legend(ax, handles, names, columns, loc="upper left", bbox_to_anchor=(1, 1))
            width, height = width if is_fixed else width + across, max(height, down + _AXIS_ROOM)
        else:
            height += _add_legend_below(ax, handles, names, width, x_label)
    resize(ax, width, height, margins=True)
    return ax


def set_log_scale(ax: Axes, which: Literal["x", "y"], base: int = 10) -> None:
    """A logarithmic axis with plain labels, since matplotlib's need its parser of mathematics."""
    (ax.set_xscale if which == "x" else ax.set_yscale)("log", base=base)
    axis = ax.xaxis if which == "x" else ax.yaxis
    low, high = sorted(axis.get_view_interval())
    few_powers = base == 10 and high < 100 * low
    axis.set_major_locator(LogLocator(base, (1, 2, 5) if few_powers else (1,), numticks=7))
    if high < 4 * low:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: format_short(value)))
    axis.set_minor_formatter(NullFormatter())


def _style_axes(ax: Axes) -> None:
    """Keep the left and bottom edges, with a few small ticks."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=SMALL, length=3, pad=2)
    if isinstance(ax.xaxis.get_major_locator(), AutoLocator):
        ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_offset_text().set_fontsize(SMALL)


def _legend_size(names: Sequence[str], columns: int) -> tuple[float, float]:
    name_width, name_height = measure_all(names, SMALL)
    rows = math.ceil(len(names) / columns)
    return columns * (name_width + _HANDLE), rows * (name_height + 0.3 * SMALL)


def _add_legend_below(
    ax: Axes, handles: Sequence[Artist], names: Sequence[str], width: float, x_label: str
) -> float:
    """Add the legend under the label of the x axis, flush right. Returns its height."""
    names = [wrap(name, SMALL, width - 1.5 * _HANDLE) for name in names]
    columns = max(1, int((width - SMALL) // _legend_size(names, 1)[0]))
    drop = 2 * SMALL + measure_all([x_label], FONT_SIZE)[1]
    down = ScaledTranslation(0, -drop / POINTS_PER_INCH, ax.figure.dpi_scale_trans)
    place = {"loc": "upper right", "bbox_to_anchor": (1, 0), "bbox_transform": ax.transAxes + down}
    _add_legend(ax, handles, names, columns, borderaxespad=0, **place)
    return _legend_size(names, columns)[1] + SMALL


def _add_legend(
    ax: Axes, handles: Sequence[Artist], names: Sequence[str], columns: int, **place: Any
) -> None:
    # The names go in afterwards, since a legend drops those that start with an underscore.
    blanks = [" "] * len(names)
    place.update(handlelength=1.7, handletextpad=0.5, columnspacing=1, labelspacing=0.4)
    legend = ax.legend(handles, blanks, ncols=columns, edgecolor="none", fontsize=SMALL, **place)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(**literal(name))
