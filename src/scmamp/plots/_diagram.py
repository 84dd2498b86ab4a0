"""The drawing of a rank diagram (Demsar 2006, figure 1).

x is the rank. y runs down from the axis, in points.
"""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from scmamp._core.types import Floats
from scmamp.plots._figure import room
from scmamp.plots._groups import Group, is_run, levels, spread
from scmamp.plots._inputs import NO_DIFFERENCE
from scmamp.plots._numbers import format_each, format_values, round_ticks
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, GREY, MINOR, VERMILION, ink
from scmamp.plots._text import measure, measure_all

# Lengths, in font sizes.
_STEM_GAP = 0.6
_BAR_STEP = 0.62
_BAR_CLEARANCE = 1.0
_ELBOW = 1.0
_PAD = 0.45
#: With no more algorithms than this, the axis shows every possible rank.
_FULL_AXIS = 10
#: Beyond this rank, as for the joint ranks of independent runs, only round values get a tick.
_MOST_TICKS = 50


@dataclass(frozen=True)
class Diagram:
    """What a rank diagram shows, with the algorithms from left to right."""

    names: list[str]
    values: Floats
    groups: list[Group]
    #: Whether the values are mean ranks, and not some other summary.
    ranks: bool = True
    descending: bool = False
    control: int | None = None
    #: What a join to the control says.
    claim: str = NO_DIFFERENCE
    cd: float | None = None
    alpha: float | None = None

    def draw(self, ax: Axes, size: float) -> Axes:
        """Draw with names of `size` points."""
        sketch = Sketch(ax, size, (self._unit(room(ax), size), -1))
        unit = sketch.unit[0]
        # Stems fan out from close or tied ranks, so that a bar can end between any two of them.
        stems = spread(self.values * unit, _STEM_GAP * size) / unit
        fan = 0.6 * size + 0.2 * np.abs((stems - self.values) * unit).max()
        self._draw_axis(sketch)
        self._draw_ruler(sketch)
        depth = self._draw_groups(sketch, stems, fan)
        depth = self._draw_names(sketch, stems, fan, depth)
        middle = sum(self._limits()) / 2
        for note in self._notes():
            depth += 0.3 * size
            sketch.text(middle, depth, note, va="top", size=MINOR * size, color=GREY)
            depth += measure(note, MINOR * size)[1]
        return sketch.finish()

    @property
    def _counts_ranks(self) -> bool:
        """Whether the axis has a tick at each whole rank."""
        return self.ranks and bool(self.values.max() <= max(len(self.values), _MOST_TICKS))

    def _limits(self) -> tuple[float, float]:
        """The left and right ends of the axis."""
        low, high, k = float(self.values.min()), float(self.values.max()), len(self.values)
        if not self._counts_ranks:
            low, high = round_ticks(self.values)[[0, -1]]
        elif k <= _FULL_AXIS or low == high:
            low, high = 1, max(k, math.ceil(high))
        else:
            low, high = math.floor(low), math.ceil(high)
        return (high, low) if self.descending else (low, high)

    def _labels(self) -> list[str]:
        """The values as text: ranks to two decimals, others to a hundredth of the axis or finer."""
        if self.ranks:
            return format_values(self.values, 0.01)
        labels = format_values(self.values, float(np.ptp(self._limits())) / 100)
        return format_each(self.values, labels)

    def _unit(self, given: tuple[float, float] | None, size: float) -> float:
        """The points in one rank: what suits so many algorithms, or what fills the given width."""
        k = len(self.names)
        length = size * (14 + 0.75 * k)
        if given:
            names = sum(measure_all(self.names[side], size)[0] for side in self._sides())
            values = measure_all(self._labels(), size)[0]
            free = given[0] - names - 2 * (values + (_ELBOW + 2 * _PAD + 0.5) * size)
            length = min(max(free, size * max(10, 1.3 * k)), 2 * length)
        left, right = self._limits()
        reach = (self.cd or 0) * (1 if self.control is None else 2)
        return math.copysign(length / max(abs(right - left), reach / 1.5), right - left)

    def _sides(self) -> tuple[slice, slice]:
        half = (len(self.names) + 1) // 2
        return slice(half), slice(half, None)

    def _draw_axis(self, sketch: Sketch) -> None:
        size, (low, high) = sketch.size, sorted(self._limits())
        ticks = np.arange(low, high + 1.0) if self._counts_ranks else round_ticks(self.values)
        labels = format_values(ticks, ticks[1] - ticks[0])
        needed = measure_all(labels, MINOR * size)[0] + 0.6 * size
        apart = abs((ticks[1] - ticks[0]) * sketch.unit[0])
        every = next((n for n in (1, 2, 5, 10, 20) if n * apart >= needed), len(ticks))
        counts = ticks if self._counts_ranks and every > 2 else np.arange(len(ticks))
        sketch.line([low, high], 0, "axis", linewidth=0.9, solid_capstyle="projecting")
        for tick, label, count in zip(ticks, labels, counts, strict=True):
            major = count % every == 0
            sketch.line(tick, [0, -size * (0.45 if major else 0.25)], "tick", linewidth=0.8)
            if major:
                sketch.text(tick, -0.6 * size, label, "tick", va="bottom", size=MINOR * size)

    def _draw_ruler(self, sketch: Sketch) -> None:
        if self.cd is None:
            return
        size, y = sketch.size, -2.45 * sketch.size
        label = f"CD = {self.cd:.2f}" if self.cd >= 0.1 else f"CD = {self.cd:.2g}"
        if self.control is None:
            marks = self._limits()[0] + np.array([0, self.cd])
        else:
            marks = self.values[self.control] + np.array([-self.cd, 0, self.cd])
            label = f"\N{PLUS-MINUS SIGN} {label}"
        if self.alpha is not None:
            label += f" (\N{GREEK SMALL LETTER ALPHA} = {self.alpha:g})"
        sketch.line(marks[[0, -1]], y, "ruler", linewidth=1.1, solid_capstyle="butt")
        for mark in marks:
            sketch.line(mark, [y - 0.22 * size, y + 0.22 * size], "tick", linewidth=0.9)
        sketch.text(marks.mean(), y - 0.4 * size, label, "cd", va="bottom", size=MINOR * size)

    def _draw_groups(self, sketch: Sketch, stems: Floats, top: float) -> float:
        """Draw the bars, then the dotted links below them. Returns the depth reached."""
        size = sketch.size
        for solid in (True, False):
            groups = [list(group) for group in self.groups if is_run(group) == solid]
            spans = [(stems[g[0]] * sketch.unit[0], stems[g[-1]] * sketch.unit[0]) for g in groups]
            depths = [
                top + (n + 1) * _BAR_STEP * size for n in levels(spans, _BAR_CLEARANCE * size)
            ]
            for group, y in zip(groups, depths, strict=True):
                if solid:
                    bar = {"color": BLUE, "linewidth": size / 3, "solid_capstyle": "round"}
                    sketch.line(stems[group], y, "bar", zorder=3, **bar)
                else:
                    link = {"color": VERMILION, "linewidth": size / 10, "linestyle": (0, (1, 1.2))}
                    sketch.dots(stems[group], y, 0.46 * size, "link", zorder=3, **link)
            top = max(depths, default=top)
        return top

    def _draw_names(self, sketch: Sketch, stems: Floats, fan: float, top: float) -> float:
        """Lead each algorithm's stem from its rank to its name. Returns the depth reached."""
        size, unit, labels = sketch.size, sketch.unit[0], self._labels()
        column = measure_all(labels, size)[0] + 2.3 * _PAD * size
        step = measure_all(self.names, size)[1] + 0.1 * size
        reach = np.append(stems, self._limits()) * unit
        left = self._sides()[0]
        for i, name in enumerate(self.names):
            on_left = i < left.stop
            outward, ha = (-1, "right") if on_left else (1, "left")
            edge = ((reach.min() if on_left else reach.max()) + outward * _ELBOW * size) / unit
            y = top + 0.35 * size + step * (0.5 + (i if on_left else len(stems) - 1 - i))
            x = [self.values[i], stems[i], stems[i], edge]
            is_control = i == self.control
            stem = {"linewidth": 1.2} if is_control else {"linewidth": 0.65, "color": GREY}
            sketch.line(x, [0, fan, y, y], "stem", **stem)
            near, far = (outward * _PAD * size, 0), (outward * column, 0)
            sketch.text(edge, y, labels[i], "value", shift=near, ha=ha, color=GREY)
            weight = "bold" if is_control else "normal"
            sketch.text(edge, y, name, "name", shift=far, ha=ha, weight=weight)
        sketch.dots(self.values, 0, 0.33 * size, "mark", color=ink(), zorder=3)
        return top + 0.35 * size + step * int(left.stop)

    def _notes(self) -> list[str]:
        notes = []
        if self.control is not None:
            notes.append(f"Joined to the control (bold): {self.claim}")
        if not all(map(is_run, self.groups)):
            notes.append("A dotted line joins only the algorithms marked on it")
        return notes
