"""A drawing laid out in points, with its text measured, before any of it is put on Axes.

A sketch is cheap, so a plot can try several and show the one that fits. Text that is apart on a
sketch is apart, and inside the Axes, at any size of figure: what is too large shrinks as a whole.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from numpy.typing import ArrayLike

from scmamp._core.types import Floats
from scmamp.plots._style import GREY, MARKER, ink, minor
from scmamp.plots._text import Label, measure, wrap

#: Where a text's box starts, in its own width or height from the anchor.
_START = {"left": 0.0, "bottom": 0.0, "center": -0.5, "right": -1.0, "top": -1.0}


@dataclass(frozen=True, slots=True)
class _Mark:
    """An artist that is yet to be made: the function that makes it, from points and a style."""

    make: Callable[..., Artist]
    points: Floats
    style: dict[str, Any]


class Sketch:
    """Collects marks in data coordinates, and tracks how much room they take.

    `unit` is the number of points in one unit of x and of y. A negative one reverses that axis.
    A `role` becomes the artist's label, behind an underscore so that legends pass over it.
    """

    def __init__(self, size: float, unit: tuple[float, float] = (1, 1), pen: float = 1) -> None:
        #: The size of names, and that of ticks and notes, in points.
        self.size, self.small = size, minor(size)
        self.unit = (float(unit[0]), float(unit[1]))
        #: A factor for the width of every line.
        self.pen = pen
        #: The edges of all that is drawn, in points, with y upwards.
        self.left = self.bottom = math.inf
        self.right = self.top = -math.inf
        self._marks: list[_Mark] = []
        self._painters: list[Callable[[Axes], object]] = []

    @property
    def padding(self) -> float:
        """The blank edge on each side, which holds the caps of lines and the markers."""
        return self.size / 3

    @property
    def width(self) -> float:
        return self.right - self.left + 2 * self.padding

    @property
    def height(self) -> float:
        return self.top - self.bottom + 2 * self.padding

    def cover(self, x: ArrayLike, y: ArrayLike) -> None:
        """Keep these points in view."""
        across, up = np.multiply(x, self.unit[0]), np.multiply(y, self.unit[1])
        if across.size:
            self._grow(across.min(), across.max(), up.min(), up.max())

    def line(self, x: ArrayLike, y: ArrayLike, role: str = "line", **style: Any) -> None:
        """Draw a line, or markers."""
        style = {"color": ink(), "linewidth": 0.7, "linestyle": "-", "marker": ""} | style
        style.update(label=f"_{role}", linewidth=style["linewidth"] * self.pen)
        points = np.column_stack(np.broadcast_arrays(np.atleast_1d(x), y)).astype(float)
        self._marks.append(_Mark(_line, points, style))
        self.cover(*points.T)

    def dots(self, x: ArrayLike, y: ArrayLike, size: float, role: str, **style: Any) -> None:
        """Draw round markers."""
        shape = {"linestyle": "", "marker": "o", "markersize": size, "markeredgewidth": 0}
        self.line(x, y, role, **(shape | style))

    def box(self, x: ArrayLike, y: ArrayLike, fill: Any, role: str, **style: Any) -> None:
        """Fill the rectangle between two values of x and two of y."""
        style = {"facecolor": fill, "edgecolor": "none", "linewidth": 0.7 * self.pen} | style
        points = np.array([x, y], dtype=float).T
        self._marks.append(_Mark(_rectangle, points, style | {"label": f"_{role}"}))
        self.cover(x, y)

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
        highlighted: bool = False,
        **style: Any,
    ) -> None:
        """Write a label as it is, `shift` points right of and above (x, y)."""
        size = size or self.size
        if highlighted:
            weight = "bold"
            style["bbox"] = {"boxstyle": "square,pad=0.12", "fc": MARKER, "ec": "none"}
            style["color"] = "black"
        style.update(source=label, label=f"_{role}", size=size, weight=weight, ha=ha, va=va)
        style["rotation"] = rotation
        x, y = x + shift[0] / self.unit[0], y + shift[1] / self.unit[1]
        self._marks.append(_Mark(_label, np.array([[x, y]]), style))

        width, height = measure(label, size, weight)
        cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
        along = (_START[ha] * width, (_START[ha] + 1) * width)
        above = (_START[va] * height, (_START[va] + 1) * height)
        across = [x * self.unit[0] + a * cos - b * sin for a in along for b in above]
        up = [y * self.unit[1] + a * sin + b * cos for a in along for b in above]
        self._grow(min(across), max(across), min(up), max(up))

    def stamps(self, x: ArrayLike, y: ArrayLike, text: str, role: str, colour: str) -> None:
        """Write one small number at many points, as an outline that a file holds only once."""
        outline = TextPath((0, 0), text, size=self.small, usetex=False)
        vertices = np.asarray(outline.vertices)
        middle = (vertices[:, 0].max() / 2, 0.36 * self.small)  # Half a digit's height.
        marker = Path(vertices - middle, outline.codes)
        size = 2 * np.abs(marker.vertices).max()
        self.dots(x, y, size, f"{role} {text}", marker=marker, color=colour)

    def note(self, text: str, room: float = math.inf) -> None:
        """Write a grey remark under all else. It is wrapped to about the width of the drawing."""
        widest = min(max(self.right - self.left, 26 * self.size), room - 2 * self.padding)
        x, y = (self.left + self.right) / 2, self.bottom - 0.3 * self.size
        remark = wrap(text, self.small, widest)
        self.text(x / self.unit[0], y / self.unit[1], remark, va="top", size=self.small, color=GREY)

    def paint(self, painter: Callable[[Axes], object]) -> None:
        """Have a function draw what is none of the above. The caller must `cover` its area."""
        self._painters.append(painter)

    def place(self, part: "Sketch", right: float, up: float) -> None:
        """Add the marks of another sketch, with its origin so many points from ours."""
        for mark in part._marks:
            points = (mark.points * part.unit + (right, up)) / self.unit
            self._marks.append(replace(mark, points=points))
        self._grow(part.left + right, part.right + right, part.bottom + up, part.top + up)

    def put_on(self, ax: Axes, width: float) -> list[Artist]:
        """Make the artists, centred in a view that is `width` points wide."""
        earlier = set(ax.get_children())
        for painter in self._painters:
            painter(ax)
        for mark in self._marks:
            ax.add_artist(mark.make(mark.points, clip_on=False, **mark.style))
        middle = (self.left + self.right) / 2
        ax.set_xlim((middle - width / 2) / self.unit[0], (middle + width / 2) / self.unit[0])
        bottom, top = self.bottom - self.padding, self.top + self.padding
        ax.set_ylim(bottom / self.unit[1], top / self.unit[1])
        ax.set(xticks=[], yticks=[], frame_on=False, aspect=abs(self.unit[1] / self.unit[0]))
        return [artist for artist in ax.get_children() if artist not in earlier]

    def _grow(self, left: float, right: float, bottom: float, top: float) -> None:
        self.left, self.right = min(self.left, float(left)), max(self.right, float(right))
        self.bottom, self.top = min(self.bottom, float(bottom)), max(self.top, float(top))


def _line(points: Floats, **style: Any) -> Line2D:
    return Line2D(points[:, 0], points[:, 1], **style)


def _rectangle(corners: Floats, **style: Any) -> Rectangle:
    (left, bottom), (right, top) = corners
    return Rectangle((left, bottom), right - left, top - bottom, **style)


def _label(points: Floats, **style: Any) -> Label:
    return Label(points[0, 0], points[0, 1], **style)
