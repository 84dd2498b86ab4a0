"""A horizontal axis of numbers on a sketch."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scmamp._core.arguments import as_flag
from scmamp._core.types import Floats
from scmamp.plots._numbers import format_short, format_values, round_ticks
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import GRID, STRIPE
from scmamp.plots._text import measure_all

#: Positive values get a logarithmic axis if the largest is so many times the smallest. The second
#: factor is enough if a linear axis would crowd half of them into its first tenth.
_WIDE_RANGE, _CROWDED_RANGE = 1000, 50
#: The blank part at each end of an axis, as a share of the values' range.
_MARGIN = 0.05


def is_logarithmic(values: Floats, log: object) -> bool:
    """Whether finite values get a logarithmic axis: as `log` says, or by their range if None."""
    if log is None:
        factor = _CROWDED_RANGE if np.median(values) < values.max() / 10 else _WIDE_RANGE
        return bool(0 < values.min() < values.max() / factor)
    if as_flag(log, "log") and values.min() <= 0:
        raise ValueError(f"log=True needs positive values, but one is {values.min():g}.")
    return bool(log)


def draw_stripes(sketch: Sketch, length: float, edges: Floats) -> None:
    """Tint every second row between the `edges`, to lead the eye from a name to its marks."""
    for top, bottom in zip(edges[:-1:2], edges[1::2], strict=True):
        sketch.box([0, length], [top, bottom], STRIPE, "stripe", zorder=0.2)


@dataclass(frozen=True)
class Scale:
    """Maps values to the points from 0 to `length`."""

    #: The two ends, as logarithms on a logarithmic scale.
    low: float
    high: float
    length: float
    log: bool = False

    @classmethod
    def covering(cls, values: Floats, length: float, *, log: bool = False) -> "Scale":
        on_axis = np.log10(values) if log else values
        low, high = float(on_axis.min()), float(on_axis.max())
        is_point = high - low <= 1e-12 * abs(high)
        margin = (abs(high) / 10 or 1) if is_point else _MARGIN * (high - low)
        return cls(low - margin, high + margin, length, log)

    @property
    def ends(self) -> tuple[float, float]:
        """The values at the two ends."""
        return (10**self.low, 10**self.high) if self.log else (self.low, self.high)

    def at(self, values: ArrayLike) -> Floats:
        on_axis = np.log10(values) if self.log else np.asarray(values, dtype=float)
        return (on_axis - self.low) / (self.high - self.low) * self.length

    def draw(self, sketch: Sketch, top: float, bottom: float) -> None:
        """Draw the axis at `bottom`, with a pale line up to `top` from each tick. y runs down."""
        ticks, labels = self._ticks()
        places = self.at(ticks)
        needed = measure_all(labels, sketch.small)[0] + 0.6 * sketch.size
        every = math.ceil(needed / np.abs(np.diff(places)).min()) if len(places) > 1 else 1
        sketch.line([0, self.length], bottom, "axis")
        for x, label in list(zip(places, labels, strict=True))[::every]:
            sketch.line(x, [top, bottom], "grid", color=GRID, linewidth=0.5, zorder=0.5)
            sketch.line(x, [bottom, bottom + 2.5], "tick")
            sketch.text(x, bottom + 4, label, "tick", va="top", size=sketch.small)

    def _ticks(self) -> tuple[Floats, list[str]]:
        low, high = sorted((self.low, self.high))
        powers = np.arange(math.ceil(low), math.floor(high) + 1.0) if self.log else np.empty(0)
        if len(powers) > 1:
            return 10**powers, [format_short(value) for value in 10**powers]
        ends = np.sort(self.ends)
        ticks = round_ticks(ends)
        inside = ticks[(ends[0] <= ticks) & (ticks <= ends[1])]
        return inside, format_values(inside, ticks[1] - ticks[0])
