"""What the plots with ordinary x and y axes share."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from scmamp.plots._figure import resize, room
from scmamp.plots._style import FONT_SIZE, MINOR
from scmamp.plots._text import literal, measure_all

#: The size of a chart without its legend, in points: one column of a paper.
_WIDTH, _HEIGHT = 250, 180
_LEGEND_ROWS = 20
SMALL = MINOR * FONT_SIZE


def _style_axes(ax: Axes) -> None:
    """Keep the left and bottom edges, with a few small ticks."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=SMALL, length=3, pad=2)
    if ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_offset_text().set_fontsize(SMALL)


def finish_chart(
    ax: Axes,
    labels: tuple[str, str],
    handles: Sequence[Artist] = (),
    names: Sequence[str] = (),
    *,
    above: bool = False,
) -> Axes:
    """Label the axes, add a legend if there are names, and size the figure if it is ours.

    The legend lies beside our own Axes and inside the caller's: with `above`, over the curves.
    """
    _style_axes(ax)
    ax.xaxis.label.set(size=FONT_SIZE, **literal(labels[0]))
    ax.yaxis.label.set(size=FONT_SIZE, **literal(labels[1]))
    width, height = max(_WIDTH, measure_all(labels, FONT_SIZE)[0] + 50), float(_HEIGHT)
    if names:
        columns = math.ceil(len(names) / _LEGEND_ROWS)
        name_width, name_height = measure_all(names, SMALL)
        needed = math.ceil(len(names) / columns) * (name_height + 0.4 * SMALL)
        width, height = width + columns * (name_width + 4.5 * SMALL), max(height, needed + 45)
        place: dict[str, Any] = {}
        if (given := room(ax)) is None:
            place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        elif above:
            place = {"loc": "upper right"}
            ax.set_ylim(top=ax.get_ylim()[1] / max(0.4, 1 - (needed + SMALL) / given[1]))
        # The names go in afterwards, since a legend drops those that start with an underscore.
        blanks = [" "] * len(names)
        legend = ax.legend(
            handles, blanks, ncols=columns, edgecolor="none", fontsize=SMALL, **place
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(**literal(name))
    resize(ax, width, height, margins=True)
    return ax
