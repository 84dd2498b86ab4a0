"""What a finished plot shows, read back from its artists, so that it can be checked."""

from itertools import combinations
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from scmamp._core.types import Floats
from scmamp.plots._text import Label


def texts(ax: Axes, role: str) -> list[str]:
    """The texts of one role, in the order drawn, as they were before any wrapping."""
    return [text.whole for text in _labels(ax, role)]


def _labels(ax: Axes, role: str) -> list[Label]:
    return [text for text in ax.texts if isinstance(text, Label) and text.get_label() == f"_{role}"]


def lines(ax: Axes, *roles: str) -> list[Floats]:
    """The (x, y) points of each line of these roles, in the order drawn."""
    labels = {f"_{role}" for role in roles}
    return [np.asarray(line.get_xydata()) for line in ax.lines if line.get_label() in labels]


def pieces(ax: Axes, role: str) -> Floats:
    """The two (x, y) ends of each piece of the one line that has this role."""
    [points] = lines(ax, role)
    return points.reshape(-1, 3, 2)[:, :2]


def positions(ax: Axes) -> "pd.Series[float]":
    """Where each algorithm's stem meets the axis of a rank diagram."""
    return pd.Series([stem[0, 0] for stem in lines(ax, "stem")], index=texts(ax, "name"))


def groups(ax: Axes) -> list[list[str]]:
    """The algorithms whose stems each bar crosses, then those that each dotted line marks."""
    stems = pd.Series([stem[1, 0] for stem in lines(ax, "stem")], index=texts(ax, "name"))
    crossed = [stems.between(bar[:, 0].min(), bar[:, 0].max()) for bar in lines(ax, "bar")]
    marked = [stems.isin(link[:, 0]) for link in lines(ax, "link")]
    return [list(stems.index[members]) for members in crossed + marked]


def joins_overlap(ax: Axes) -> bool:
    """Whether two bars or dotted lines on one level touch."""
    return any(
        a[0, 1] == b[0, 1]
        and max(a[:, 0].min(), b[:, 0].min()) <= min(a[:, 0].max(), b[:, 0].max())
        for a, b in combinations(lines(ax, "bar", "link"), 2)
    )


def edges(ax: Axes) -> list[list[str]]:
    """The two nodes at the ends of each arc of a graph."""
    nodes = _labels(ax, "name")
    heights = np.array([node.get_position()[1] for node in nodes])
    [arcs] = (each for each in ax.collections if isinstance(each, LineCollection))
    ends = (np.abs(arc[[0, -1], 1:] - heights).argmin(axis=1) for arc in arcs.get_segments())
    return [[nodes[i].whole for i in pair] for pair in ends]


def cells(ax: Axes) -> tuple[list[str], Floats]:
    """The columns' names and the values behind the colours of a map, in any of its arrangements."""
    values = np.ma.filled(cast(Any, ax.collections[0].get_array()), np.nan)
    names = texts(ax, "column") or texts(ax, "name")
    if values.shape[1] == len(names):
        return names, values
    if values.shape[1] == 1 and (len(names) > 2 or texts(ax, "row")):
        return names, values.T  # A control's row, which was turned into a column.
    lower = np.column_stack([values, np.full(len(names), np.nan)])
    return names, np.where(np.isnan(lower), lower.T, lower)
