"""The shades of significance, and the keys that explain a figure's colours and numbers."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from scmamp.plots._sketch import Sketch
from scmamp.plots._style import LIGHT_BLUE, PALE
from scmamp.plots._text import measure, measure_all, wrap

#: Fills from the darkest up, each with the colour of the text on it.
BLUES = (("#08457E", "white"), ("#2A75B3", "white"), (LIGHT_BLUE, "black"))
NEUTRAL = (PALE, "#444444")


@dataclass(frozen=True)
class Shades:
    """Classes of absolute values. Each reaches up to its limit, and the last has none."""

    limits: list[float]
    #: The fill of each class, with the colour of the text on it.
    colours: list[tuple[str, str]]
    labels: list[str]

    @classmethod
    def of_significance(cls, alpha: float) -> "Shades":
        """Blue up to `alpha`, darker for smaller p-values, and grey above it."""
        limits = [*(limit for limit in (0.001, 0.01) if limit < alpha), alpha]
        labels = [f"p \N{LESS-THAN OR EQUAL TO} {limit:g}" for limit in limits]
        colours = [*BLUES[: len(limits) - 1], BLUES[-1], NEUTRAL]
        return cls(limits, colours, [*labels, f"p > {alpha:g}"])

    def of(self, value: float) -> tuple[str, str]:
        """The fill for a value, and the colour of text on it."""
        return self.colours[bisect.bisect_left(self.limits, abs(value))]

    def draw_key(self, sketch: Sketch, room: float) -> None:
        draw_key(sketch, [fill for fill, _ in self.colours], self.labels, room)


def draw_key(sketch: Sketch, fills: Sequence[str], labels: Sequence[str], room: float) -> None:
    """A swatch and a label for each colour, centred under all else, in as few rows as fit."""
    size, key = sketch.small, Sketch(sketch.size)
    x = y = 0.0
    for fill, label in zip(fills, labels, strict=True):
        length = 1.3 * size + measure(label, size)[0]
        if x and x + length > room - 2 * sketch.padding:
            x, y = 0, y - 1.5 * size
        key.box([x, x + size], [y - size / 2, y + size / 2], fill, "key")
        key.text(x + 1.3 * size, y, label, "key", ha="left", size=size)
        x += length + 0.7 * size
    put_below(sketch, key)


def draw_numbered_names(
    sketch: Sketch, names: Sequence[str], highlight: int | None, room: float
) -> None:
    """The name that each number from 1 stands for, under all else, in as many columns as fit."""
    size, key = sketch.size, Sketch(sketch.size)
    indent = measure(len(names), size)[0] + 0.5 * size
    room -= 2 * sketch.padding
    names = [wrap(name, size, (room - indent) / 1.15) for name in names]  # Bold is wider.
    weights = ["bold" if j == highlight else "normal" for j in range(len(names))]
    widest = max(
        measure(name, size, weight)[0] for name, weight in zip(names, weights, strict=True)
    )
    step, height = indent + widest + size, measure_all(names, size)[1]
    columns = int(min(max(1, (room + size) // step), 4))
    rows = -(-len(names) // columns)
    for j, name in enumerate(names):
        x, y = j // rows * step + indent, -(j % rows) * height
        key.text(x - 0.5 * size, y, j + 1, "number", ha="right")
        key.text(x, y, name, "name", ha="left", highlighted=j == highlight)
    put_below(sketch, key)


def put_below(sketch: Sketch, part: Sketch) -> None:
    """Centre a part under all that a sketch has so far."""
    across = (sketch.left + sketch.right - part.left - part.right) / 2
    sketch.place(part, across, sketch.bottom - 0.7 * sketch.size - part.top)
