"""A drawing laid out in points, with its text measured, that shrinks as a whole to fit its Axes.

Text that is apart on the sketch is therefore apart, and inside the Axes, at any size of figure.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from scmamp.plots._figure import POINTS_PER_INCH, resize
from scmamp.plots._style import ink
from scmamp.plots._text import literal, measure

_SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
#: Where a text's box starts, in its own width or height from the anchor.
_START = {"left": 0.0, "bottom": 0.0, "center": -0.5, "right": -1.0, "top": -1.0}


class Sketch:
    """Draws in data coordinates, and tracks how much room the drawing takes.

    `unit` is the number of points in one unit of x and of y. A negative one reverses that axis.
    A `role` becomes the artist's label, behind an underscore so that legends pass over it.
    """

    def __init__(self, ax: Axes, size: float, unit: tuple[float, float] = (1, 1)) -> None:
        self.ax, self.size, self.unit = ax, size, np.array(unit, dtype=float)
        self._corners: list[Any] = []
        self._earlier = set(ax.get_children())

    def cover(self, x: ArrayLike, y: ArrayLike) -> None:
        """Keep these points in view."""
        self._corners.append(np.column_stack(np.broadcast_arrays(x, y)) * self.unit)

    def line(self, x: ArrayLike, y: ArrayLike, role: str = "line", **style: Any) -> None:
        """Draw a line, or markers."""
        style = {"color": ink(), "linewidth": 0.7, "linestyle": "-", "marker": ""} | style
        x, y = np.broadcast_arrays(np.atleast_1d(x), y)
        self.ax.add_artist(Line2D(x, y, label=f"_{role}", clip_on=False, **style))
        self.cover(x, y)

    def dots(self, x: ArrayLike, y: ArrayLike, size: float, role: str, **style: Any) -> None:
        """Draw round markers."""
        shape = {"linestyle": "", "marker": "o", "markersize": size, "markeredgewidth": 0}
        self.line(x, y, role, **(shape | style))

    def text(
        self,
        x: float,
        y: float,
        label: object,
        role: str = "note",
        *,
        shift: tuple[float, float] = (0, 0),
        ha: str = "center",
        va: str = "center",
        size: float | None = None,
        weight: str = "normal",
        rotation: float = 0,
        **style: Any,
    ) -> None:
        """Write a label as it is, `shift` points right of and above (x, y)."""
        size = size or self.size
        anchor = np.array([x, y]) * self.unit + shift
        x, y = anchor / self.unit
        style.update(literal(label, weight), size=size, rotation=rotation, rotation_mode="anchor")
        self.ax.text(x, y, style.pop("text"), label=f"_{role}", ha=ha, va=va, **style)
        box = (_SQUARE + np.array([_START[ha], _START[va]])) * measure(label, size, weight)
        self._corners.append(anchor + Affine2D().rotate_deg(rotation).transform(box))

    def finish(self) -> Axes:
        """Fit the Axes, and the figure if it is ours, around all that was drawn."""
        corners = np.concatenate(self._corners)
        low, high = corners.min(axis=0) - self.size / 3, corners.max(axis=0) + self.size / 3
        (left, bottom), (right, top) = low / self.unit, high / self.unit
        ax = self.ax
        ax.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], frame_on=False)
        ax.set_aspect(abs(self.unit[1] / self.unit[0]))
        resize(ax, *(high - low))
        drawn = [artist for artist in ax.get_children() if artist not in self._earlier]
        for artist in drawn:
            artist.set_in_layout(False)
        ax.add_artist(_Shrinker(drawn, high[0] - low[0]))
        return ax


class _Shrinker(Artist):
    """Drawn first, to scale text and lines down when the Axes are narrower than `width` points."""

    zorder = -np.inf

    def __init__(self, artists: list[Artist], width: float) -> None:
        super().__init__()
        self._artists, self._width, self._scale = artists, width, 1.0
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes is not None
        available = self.axes.bbox.width * POINTS_PER_INCH / self.axes.figure.dpi
        scale = min(1.0, available / self._width)
        if abs(scale / self._scale - 1) > 1e-3:
            for artist in self._artists:
                _rescale(artist, scale / self._scale)
            self._scale = scale


def _rescale(artist: Artist, factor: float) -> None:
    if isinstance(artist, Text):
        # Hinting widens small text more, so text shrinks a little faster than its room.
        artist.set_fontsize(float(artist.get_fontsize()) * factor**1.12)
    elif isinstance(artist, Line2D):
        artist.set_linewidth(artist.get_linewidth() * factor)
        artist.set_markersize(artist.get_markersize() * factor)
    elif isinstance(artist, Axes):
        for line in artist.lines:
            _rescale(line, factor)
