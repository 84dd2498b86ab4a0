"""Choosing the arrangement of a plot that fits a width, and saying so when none does."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text

from scmamp._alerts import warn
from scmamp._core.widths import as_inches
from scmamp.plots._figure import MARGIN, POINTS_PER_INCH, as_axes, callers_room, resize
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import SMALLEST

#: Hinting widens small text more, so text shrinks by this power of what its room shrinks.
_TEXT_SHRINKS = 1.12


@dataclass(frozen=True)
class Space:
    """Where a plot goes, and how many points it may take. No limit is infinity."""

    #: None until the plot is known to be valid, so that an error leaves no empty figure behind.
    ax: Axes | None
    width: float
    height: float
    #: Whether the figure is ours, to make as large as the plot needs.
    is_ours: bool

    @classmethod
    def of(cls, ax: object, width: object = None) -> "Space":
        """From a plot's arguments ``ax=`` and ``width=``."""
        inches = as_inches(width)
        asked = math.inf if inches is None else inches * POINTS_PER_INCH - 2 * MARGIN
        axes = None if ax is None else as_axes(ax)
        if axes is None or (given := callers_room(axes)) is None:
            return cls(axes, asked, math.inf, is_ours=True)
        return cls(axes, min(asked, given[0]), given[1], is_ours=False)

    @property
    def is_limited(self) -> bool:
        return math.isfinite(self.width)

    def sizes(self, size: float) -> list[float]:
        """The sizes of text to try, from the one asked for down to the smallest legible one."""
        if size <= SMALLEST or not self.is_limited:
            return [size]
        return [float(step) for step in np.linspace(size, SMALLEST, 3)]

    def show(self, sketches: Iterable[Sketch]) -> Axes:
        """Draw the first sketch that fits, or else the one whose text shrinks the least."""
        tried = []
        for sketch in sketches:
            tried.append(sketch)
            if self._scale(sketch) == 1:
                break
        else:
            sketch = max(tried, key=lambda other: other.small * self._scale(other))
        ax, scale = as_axes(self.ax), self._scale(sketch)
        fills_width = self.is_ours and self.is_limited
        view = self.width / scale if fills_width else sketch.width
        artists = sketch.put_on(ax, view)
        for artist in artists:
            artist.set_in_layout(False)
        resize(ax, view * scale, sketch.height * scale)
        shrinker = Shrinker(artists, view, sketch.small)
        ax.add_artist(shrinker)
        if self.is_ours:  # The size of the caller's Axes is settled only when they are drawn.
            shrinker.shrink(scale)
        return ax

    def _scale(self, sketch: Sketch) -> float:
        scale = min(self.width / sketch.width, self.height / sketch.height)
        return 1 if scale > 1 - 1e-6 else scale


def stretched(
    draw: Callable[[float], Sketch], width: float, lengths: tuple[float, float, float]
) -> Sketch:
    """The sketch whose axis, of a (shortest, usual, longest) length, best fills the width."""
    shortest, length, longest = lengths
    sketch = draw(length)
    # What lies beside the axis depends a little on its length, so this takes a few rounds.
    for _ in range(4 if math.isfinite(width) else 0):
        fitted = min(max(length + width - sketch.width - 0.5, shortest), longest)
        if abs(fitted - length) < 0.5:
            break
        length, sketch = fitted, draw(fitted)
    return sketch


class Shrinker(Artist):
    """Drawn first, to scale text and lines down when the Axes are narrower than `width` points."""

    zorder = -np.inf

    def __init__(self, artists: list[Artist], width: float, smallest: float) -> None:
        super().__init__()
        self.artists, self._width, self._smallest = artists, width, smallest
        self._scale, self._has_warned = 1.0, False
        self.set_in_layout(False)

    @property
    def points(self) -> float:
        """The width that the sizes of text and lines are now meant for."""
        return self._width * self._scale

    @property
    def is_legible(self) -> bool:
        """False if shrinking took some text below the smallest size for print."""
        return round(self._size, 1) >= round(min(SMALLEST, self._smallest), 1)

    @property
    def _size(self) -> float:
        return float(self._smallest * self._scale**_TEXT_SHRINKS)

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes is not None
        available = self.axes.bbox.width * POINTS_PER_INCH / self.axes.figure.dpi
        self.shrink(min(1.0, available / self._width))

    def shrink(self, scale: float) -> None:
        if abs(scale / self._scale - 1) < 1e-3:
            return
        for artist in self.artists:
            _rescale(artist, scale / self._scale)
        self._scale = scale
        if not self.is_legible and not self._has_warned:
            self._has_warned = True
            warn(
                f"To fit its room, the figure has text of only {self._size:.1f} points. For "
                f"{SMALLEST:g} points, give it more room or show fewer or shorter names."
            )


def shrinkers(ax: Axes) -> list[Shrinker]:
    """One for each sketch that was shown on these Axes."""
    return [artist for artist in ax.artists if isinstance(artist, Shrinker)]


def _rescale(artist: Artist, factor: float) -> None:
    if isinstance(artist, Text):
        artist.set_fontsize(float(artist.get_fontsize()) * factor**_TEXT_SHRINKS)
    elif isinstance(artist, Line2D):
        artist.set_linewidth(artist.get_linewidth() * factor)
        artist.set_markersize(artist.get_markersize() * factor)
    elif isinstance(artist, Axes):
        for line in artist.lines:
            _rescale(line, factor)
