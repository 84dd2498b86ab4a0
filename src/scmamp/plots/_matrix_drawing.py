"""The drawing of a comparison matrix. x and y are in points, and y runs down."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from scmamp.plots._fitting import Space
from scmamp.plots._keys import Shades
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import FONT_SIZE, GREY
from scmamp.plots._text import measure, measure_all, wrap

#: The distance between a cell's lines, in font sizes, and the gap between cells, in points.
_LEADING, _GAP = 1.2, 1.0


@dataclass(frozen=True)
class Cell:
    row: int
    column: int
    p: float
    #: The mean difference, the counts and the p-value.
    lines: tuple[str, str, str]


@dataclass(frozen=True)
class Matrix:
    """The cells, and the labels by the table's columns."""

    names: list[str]
    means: list[str]
    cells: list[Cell]
    shades: Shades
    notes: list[str]
    highlight: int | None

    def arrangements(self, space: Space) -> Iterator[Sketch]:
        """From one block with whole names, to several with wrapped names."""
        columns = list(dict.fromkeys(cell.column for cell in self.cells))
        sizes, room = space.sizes(FONT_SIZE), space.width
        yield from (self._sketch([columns], size, math.inf, room) for size in sizes)
        for count in range(1, len(columns) + 1):
            # The first block has the fewest rows, so it takes any column that is left over.
            blocks = [block.tolist() for block in np.array_split(columns, count)]
            yield self._sketch(blocks, sizes[-1], min(0.3 * room, 10 * sizes[-1]), room)

    def _sketch(
        self, blocks: list[list[int]], size: float, name_room: float, room: float
    ) -> Sketch:
        names = [wrap(name, size, name_room) for name in self.names]
        sketch, top = Sketch(size), 0.0
        for block in blocks:
            part = self._block(block, names, size)
            sketch.place(part, 0, top - part.top)
            top = sketch.bottom - 1.8 * size
        self.shades.draw_key(sketch, room)
        for note in self.notes:
            sketch.note(note, room)
        return sketch

    def _block(self, columns: list[int], names: list[str], size: float) -> Sketch:
        """Some of the columns, with the rows that have a cell in them. They end at x = 0."""
        sketch = Sketch(size, (1, -1))
        texts = {line for cell in self.cells for line in cell.lines} | set(self.means)
        width = measure_all(texts, sketch.small)[0] + 0.5 * size
        weight = "normal" if self.highlight is None else "bold"
        name_width, name_height = measure_all([names[j] for j in columns], size, weight)
        upright = name_width + 0.4 * size < 1.25 * width
        width = max(width, name_width + 0.4 * size if upright else 1.45 * name_height)
        label_height = measure_all(names, size)[1] + 1.4 * sketch.small
        height = max(3 * _LEADING * sketch.small + 0.5 * size, label_height)

        middles = {j: (at + 0.5 - len(columns)) * width for at, j in enumerate(columns)}
        cells = [cell for cell in self.cells if cell.column in middles]
        for at, i in enumerate(dict.fromkeys(cell.row for cell in cells)):
            row, y = [cell for cell in cells if cell.row == i], (at + 0.5) * height
            for cell in row:
                self._draw_cell(sketch, cell, (middles[cell.column], y), (width, height))
            self._label_row(sketch, i, names[i], middles[row[0].column] - width / 2, y)
        for j, x in middles.items():
            self._label_column(sketch, j, names[j], x, upright)
        return sketch

    def _draw_cell(
        self, sketch: Sketch, cell: Cell, middle: tuple[float, float], extent: tuple[float, float]
    ) -> None:
        (x, y), (fill, colour) = middle, self.shades.of(cell.p)
        across, down = ((length - _GAP) / 2 for length in extent)
        sketch.box([x - across, x + across], [y - down, y + down], fill, "cell")
        for line, role in enumerate(("difference", "counts", "p")):
            line_y = y + (line - 1) * _LEADING * sketch.small
            sketch.text(x, line_y, cell.lines[line], role, size=sketch.small, color=colour)

    def _label_row(self, sketch: Sketch, i: int, name: str, edge: float, middle: float) -> None:
        """The name over its mean, left of the row's first cell."""
        size, small, marked = sketch.size, sketch.small, i == self.highlight
        x, y = edge - 0.4 * size, middle + (measure(name, size)[1] - 1.3 * small) / 2
        sketch.text(x, y - 0.1 * size, name, "row", ha="right", va="bottom", highlighted=marked)
        mean: dict[str, Any] = {"ha": "right", "va": "top", "size": small, "color": GREY}
        sketch.text(x, y + 0.1 * size, self.means[i], "mean", **mean)

    def _label_column(self, sketch: Sketch, j: int, name: str, x: float, upright: bool) -> None:
        size, small = sketch.size, sketch.small
        sketch.text(x, -0.15 * size, self.means[j], "mean", va="bottom", size=small, color=GREY)
        y = -1.3 * small - 0.25 * size - (0 if upright else 0.35 * measure(name, size)[1])
        # A slanted name leans left, over the rows' names, where there is room to spare.
        slant: dict[str, Any] = {"va": "bottom"} if upright else {"ha": "right", "rotation": -45}
        sketch.text(x, y, name, "column", highlighted=j == self.highlight, **slant)
