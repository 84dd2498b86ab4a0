"""The drawing of a rank diagram (Demsar 2006, figure 1).

x is the rank. y runs down from the axis, in points.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from scmamp._core.types import Floats
from scmamp.plots._fitting import Space, stretched
from scmamp.plots._groups import Group, is_run, levels, spread
from scmamp.plots._numbers import format_each, format_values, round_ticks
from scmamp.plots._pvalue_inputs import NO_DIFFERENCE
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import BLUE, GREY, VERMILION, ink
from scmamp.plots._text import measure, measure_all, wrap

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
class Arrangement:
    """One way to set a diagram's names."""

    size: float
    #: All names in one list, best first, which takes about half the width.
    one_side: bool = False
    #: Longer names are wrapped to this many points.
    name_room: float = math.inf

    def lengths(self, k: int) -> tuple[float, float, float]:
        """The shortest, usual and longest axis for so many algorithms, in points."""
        usual = self.size * (14 + 0.75 * k)
        shortest = self.size * (max(9, 0.75 * k) if self.one_side else max(11, 1.3 * k))
        return min(shortest, usual), usual, 1.6 * usual


def arrangements(sizes: list[float], width: float) -> Iterator[Arrangement]:
    """From the familiar one to the narrowest."""
    for one_side in (False, True):
        yield from (Arrangement(smaller, one_side) for smaller in sizes)
    for share in (0.45, 0.3):
        yield Arrangement(sizes[-1], one_side=True, name_room=share * width)


@dataclass(frozen=True)
class Diagram:
    """What a rank diagram shows, with the best algorithm first."""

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
    title: str | None = None
    highlight: int | None = None
    best_on_right: bool = False
    pen: float = 1
    #: Values that the axis must reach as well, so that the diagrams of a panel share theirs.
    also_covers: tuple[float, ...] = ()

    def draw(self, space: Space, size: float) -> Axes:
        """Draw with names of `size` points, or smaller where that keeps a better arrangement."""
        tries = arrangements(space.sizes(size), space.width)
        return space.show(self._filling(space.width, arrangement) for arrangement in tries)

    def _filling(self, width: float, arrangement: Arrangement) -> Sketch:
        lengths = arrangement.lengths(len(self.names))
        sketch = stretched(partial(self.sketch, arrangement), width, lengths)
        for note in self.notes():
            sketch.note(note, width)
        return sketch

    def sketch(self, arrangement: Arrangement, length: float) -> Sketch:
        """The diagram without its notes, on an axis of `length` points."""
        size, (best, worst) = arrangement.size, self.limits()
        reach = (self.cd or 0) * (1 if self.control is None else 2)
        # Points in one rank, counted from the best end towards the worst.
        unit = math.copysign(length / max(abs(worst - best), reach / 1.5), worst - best)
        sketch = Sketch(size, (-unit if self.best_on_right else unit, -1), self.pen)
        # Stems fan out from close or tied ranks, so that a bar can end between any two of them.
        stems = spread(self.values * unit, _STEM_GAP * size) / unit
        fan = 0.6 * size + 0.2 * np.abs((stems - self.values) * unit).max()
        self._draw_axis(sketch)
        self._draw_ruler(sketch)
        depth = self._draw_groups(sketch, stems, stems * unit, fan)
        self._draw_names(sketch, arrangement, stems, fan, depth)
        if self.title is not None:
            title = wrap(self.title, size, max(length, 0.8 * sketch.width))
            sketch.text((best + worst) / 2, -sketch.top - 0.1 * size, title, "title", va="bottom")
        return sketch

    def notes(self) -> list[str]:
        """What a reader must know beyond the usual meaning of a bar."""
        notes = []
        if self.control is not None:
            is_only_bold = self.highlight in (None, self.control)
            which = "bold" if is_only_bold else self.names[self.control]
            notes.append(f"Joined to the control ({which}): {self.claim}")
        if not all(map(is_run, self.groups)):
            notes.append("A dotted line joins only the algorithms marked on it")
        return notes

    @property
    def _covered(self) -> Floats:
        return np.append(self.values, self.also_covers)

    @property
    def _counts_ranks(self) -> bool:
        """Whether the axis has a tick at each whole rank."""
        return self.ranks and bool(self._covered.max() <= max(len(self.values), _MOST_TICKS))

    def limits(self) -> tuple[float, float]:
        """The best and the worst end of the axis."""
        low, high, k = float(self._covered.min()), float(self._covered.max()), len(self.values)
        if not self._counts_ranks:
            low, high = round_ticks(self._covered)[[0, -1]]
        elif k <= _FULL_AXIS or low == high:
            low, high = 1, max(k, math.ceil(high))
        else:
            low, high = math.floor(low), math.ceil(high)
        return (high, low) if self.descending else (low, high)

    def _labels(self) -> list[str]:
        """The values as text: ranks to two decimals, others to a hundredth of the axis or finer."""
        if self.ranks:
            return format_values(self.values, 0.01)
        labels = format_values(self.values, float(np.ptp(self.limits())) / 100)
        return format_each(self.values, labels)

    def _draw_axis(self, sketch: Sketch) -> None:
        size, (low, high) = sketch.size, sorted(self.limits())
        ticks = np.arange(low, high + 1.0) if self._counts_ranks else round_ticks(self._covered)
        labels = format_values(ticks, ticks[1] - ticks[0])
        needed = measure_all(labels, sketch.small)[0] + 0.6 * size
        apart = abs((ticks[1] - ticks[0]) * sketch.unit[0])
        every = next((n for n in (1, 2, 5, 10, 20) if n * apart >= needed), len(ticks))
        counts = ticks if self._counts_ranks and every > 2 else np.arange(len(ticks))
        sketch.line([low, high], 0, "axis", linewidth=0.9, solid_capstyle="projecting")
        for tick, label, count in zip(ticks, labels, counts, strict=True):
            major = count % every == 0
            sketch.line(tick, [0, -size * (0.45 if major else 0.25)], "tick", linewidth=0.8)
            if major:
                sketch.text(tick, -0.6 * size, label, "tick", va="bottom", size=sketch.small)

    def _draw_ruler(self, sketch: Sketch) -> None:
        if self.cd is None:
            return
        size, y = sketch.size, -2.45 * sketch.size
        label = f"CD = {self.cd:.2f}" if self.cd >= 0.1 else f"CD = {self.cd:.2g}"
        if self.control is None:
            marks = self.limits()[0] + np.array([0, self.cd])
        else:
            marks = self.values[self.control] + np.array([-self.cd, 0, self.cd])
            label = f"\N{PLUS-MINUS SIGN} {label}"
        if self.alpha is not None:
            label += f" (\N{GREEK SMALL LETTER ALPHA} = {self.alpha:g})"
        sketch.line(marks[[0, -1]], y, "ruler", linewidth=1.1, solid_capstyle="butt")
        for mark in marks:
            sketch.line(mark, [y - 0.22 * size, y + 0.22 * size], "tick", linewidth=0.9)
        sketch.text(marks.mean(), y - 0.4 * size, label, "cd", va="bottom", size=sketch.small)

    def _draw_groups(self, sketch: Sketch, stems: Floats, along: Floats, top: float) -> float:
        """Draw the bars, then the dotted links below them. Returns the depth reached.

        `along` holds the stems' distances from the best end, in points.
        """
        size = sketch.size
        step = _BAR_STEP * size + max(self.pen - 1, 0) * size / 3
        for solid in (True, False):
            groups = [list(group) for group in self.groups if is_run(group) == solid]
            spans = [(along[group[0]], along[group[-1]]) for group in groups]
            clearance = _BAR_CLEARANCE * size * max(self.pen, 1)
            depths = [top + (level + 1) * step for level in levels(spans, clearance)]
            for group, y in zip(groups, depths, strict=True):
                if solid:
                    bar = {"color": BLUE, "linewidth": size / 3, "solid_capstyle": "round"}
                    sketch.line(stems[group], y, "bar", zorder=3, **bar)
                else:
                    link = {"color": VERMILION, "linewidth": size / 10, "linestyle": ":"}
                    sketch.dots(stems[group], y, 0.46 * size, "link", zorder=3, **link)
            top = max(depths, default=top)
        return top

    def _draw_names(
        self, sketch: Sketch, arrangement: Arrangement, stems: Floats, fan: float, top: float
    ) -> None:
        """Lead each algorithm's stem from its rank to its name."""
        size, unit, labels, k = sketch.size, sketch.unit[0], self._labels(), len(stems)
        column = measure_all(labels, size)[0] + 2.3 * _PAD * size
        names = [wrap(name, size, arrangement.name_room) for name in self.names]
        heights = np.array([measure(name, size)[1] + 0.1 * size for name in names])
        # On each side the outermost stem is the shortest, so that no two stems cross.
        better = k if arrangement.one_side else (k + 1) // 2
        below = np.append(heights[:better].cumsum(), heights[better:][::-1].cumsum()[::-1])
        rows = top + 0.35 * size + below - heights / 2
        reach = np.append(stems, self.limits()) * unit
        for i, (name, y) in enumerate(zip(names, rows, strict=True)):
            on_left = (i < better) != self.best_on_right
            outward, ha = (-1, "right") if on_left else (1, "left")
            edge = ((reach.min() if on_left else reach.max()) + outward * _ELBOW * size) / unit
            stands_out = i in (self.control, self.highlight)
            stem = {"linewidth": 1.2} if stands_out else {"linewidth": 0.65, "color": GREY}
            sketch.line([self.values[i], stems[i], stems[i], edge], [0, fan, y, y], "stem", **stem)
            near, far = (outward * _PAD * size, 0), (outward * column, 0)
            sketch.text(edge, y, labels[i], "value", shift=near, ha=ha, color=GREY)
            weight, highlighted = "bold" if stands_out else "normal", i == self.highlight
            sketch.text(
                edge, y, name, "name", shift=far, ha=ha, weight=weight, highlighted=highlighted
            )
        sketch.dots(self.values, 0, 0.33 * size, "mark", color=ink(), zorder=3)
