"""The drawing of a matrix as coloured cells. x counts the columns, and y the rows downwards."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap

from scmamp._core.types import Floats
from scmamp.plots._fitting import Space
from scmamp.plots._keys import Shades, draw_numbered_names
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import GREY, minor
from scmamp.plots._text import measure, measure_all, wrap

#: The text of each cell, by row and column.
Texts = dict[tuple[int, int], str]
#: Beyond this many, the cells' texts are drawn as outlines, since each real text takes a
#: millisecond to save.
_MOST_SEPARATE_TEXTS = 210


@dataclass(frozen=True)
class Map:
    """A square matrix, or the single row of a control."""

    #: What decides each cell's colour. NaN leaves it blank.
    values: Floats
    rows: list[str]
    columns: list[str]
    shades: Shades
    texts: Texts
    #: Shorter texts for narrow cells, with the remark that they need.
    short_texts: Texts
    short_note: str | None = None
    highlight: int | None = None
    notes: list[str] = field(default_factory=list)

    def draw(self, space: Space, size: float) -> Axes:
        return space.show(self._arrangements(space.sizes(size), space.width))

    def _arrangements(self, sizes: list[float], room: float) -> Iterator[Sketch]:
        """From the familiar one to the narrowest."""
        yield from (self._finished(self._grid(size), room) for size in sizes)
        if len(self.rows) == 1:
            yield from (self._finished(self._list(size, room), room) for size in sizes)
            return
        notes = [*self.notes, self.short_note] if self.short_note else self.notes
        short = replace(self, texts=self.short_texts, notes=notes)
        if np.array_equal(self.values, self.values.T, equal_nan=True):
            for version in (self, short):
                yield from (version._finished(version._triangle(size), room) for size in sizes)
        for version in (self, short):
            yield version._numbered(sizes[-1], room)
        if self.texts:
            notes = [*self.notes, "The values are left out for lack of room"]
            yield replace(self, texts={}, notes=notes)._numbered(sizes[-1], room)

    def _finished(self, sketch: Sketch, room: float) -> Sketch:
        self.shades.draw_key(sketch, room)
        for note in self.notes:
            sketch.note(note, room)
        return sketch

    def _cell_width(self, size: float, padding: float) -> float:
        """Enough for any cell's text, with `padding` font sizes to spare."""
        return measure_all({"", *self.texts.values()}, minor(size))[0] + padding * size

    def _grid(self, size: float) -> Sketch:
        """Every cell, with names on the left and on top."""
        name_width, name_height = measure_all(self.columns, size, self._heaviest)
        height = 1.45 * name_height
        width = max(height, self._cell_width(size, 0.6))
        upright = name_width + 0.5 * size < (1.6 * width if self.texts else width)
        width = max(width, name_width + 0.5 * size) if upright else width
        sketch = Sketch(size, (width, -height))
        self._draw_cells(sketch, self.values, self.texts)
        marked = None if self.highlight is None else self.columns[self.highlight]
        for i, name in enumerate(self.rows):
            left = (-0.5 * size, 0)
            sketch.text(-0.5, i, name, "row", shift=left, ha="right", highlighted=name == marked)
        lift = (0, 0.3 * size if upright else 0.2 * size + 0.4 * name_height)
        ha, va, angle = ("center", "bottom", 0) if upright else ("left", "center", 45)
        for j, name in enumerate(self.columns):
            sketch.text(
                j, -0.5, name, "column", shift=lift, ha=ha, va=va, rotation=angle,
                highlighted=name == marked,
            )  # fmt: skip
        return sketch

    def _list(self, size: float, room: float) -> Sketch:
        """A control's row, turned into a column beside the names."""
        width = max(4.4 * size, self._cell_width(size, 1.2))
        names = [wrap(name, size, 0.6 * room) for name in self.columns]
        sketch = Sketch(size, (width, -1.2 * measure_all(names, size)[1]))
        texts = {(j, 0): text for (_, j), text in self.texts.items()}
        self._draw_cells(sketch, self.values.T, texts)
        for j, name in enumerate(names):
            left, marked = (-0.5 * size, 0), j == self.highlight
            sketch.text(-0.5, j, name, "name", shift=left, ha="right", highlighted=marked)
        if self.rows[0] in self.columns:
            control = self.columns.index(self.rows[0])
            sketch.text(0, control, "control", "row", size=sketch.small, color=GREY)
        return sketch

    def _triangle(self, size: float) -> Sketch:
        """Each pair once. A name on the diagonal heads its row and its column."""
        height = 1.2 * measure_all(self.columns, size)[1]
        sketch = Sketch(size, (max(height, self._cell_width(size, 0.4)), -height))
        self._draw_lower_cells(sketch)
        for j, name in enumerate(self.columns):
            inset, marked = (0.35 * size, 0), j == self.highlight
            sketch.text(j - 0.5, j, name, "name", shift=inset, ha="left", highlighted=marked)
        return sketch

    def _numbered(self, size: float, room: float) -> Sketch:
        """Numbers on the diagonal, and a list of the names that they stand for."""
        k = len(self.columns)
        number = measure(k, size, self._heaviest)[0] + 0.3 * size
        is_symmetric = np.array_equal(self.values, self.values.T, equal_nan=True)
        # In a triangle, a number can reach into the empty half. In a square it has only its cell.
        width = max(self._cell_width(size, 0.2), 0.6 * size if is_symmetric else number)
        spare = room - 2 * size / 3 - (number if is_symmetric else 0)
        width = max(width, min(spare / (k - is_symmetric), width + 1.2 * size))
        sketch = Sketch(size, (width, -1.6 * size if self.texts else -1.3 * size))
        if is_symmetric:
            self._draw_lower_cells(sketch)
        else:
            self._draw_cells(sketch, self.values, self.texts)
        for j in range(k):
            inset, marked = (0.25 * size, 0), j == self.highlight
            sketch.text(j - 0.5, j, j + 1, "number", shift=inset, ha="left", highlighted=marked)
        draw_numbered_names(sketch, self.columns, self.highlight, room)
        return self._finished(sketch, room)

    @property
    def _heaviest(self) -> str:
        return "normal" if self.highlight is None else "bold"

    def _draw_lower_cells(self, sketch: Sketch) -> None:
        lower = np.where(np.tri(len(self.values), k=-1, dtype=bool), self.values, np.nan)
        texts = {(i, j): text for (i, j), text in self.texts.items() if i > j}
        self._draw_cells(sketch, lower[:, :-1], texts)

    def _draw_cells(self, sketch: Sketch, values: Floats, texts: Texts) -> None:
        y, x = (np.arange(count + 1) - 0.5 for count in values.shape)
        # The cells keep their signs, so the classes are laid out on both sides of 0.
        colours = [fill for fill, _ in self.shades.colours]
        fills = ListedColormap([*colours[:0:-1], *colours])
        limits = np.nextafter([*self.shades.limits, 2 * max(1, *self.shades.limits)], np.inf)
        norm = BoundaryNorm([*-limits[::-1], *limits], fills.N)
        sketch.paint(
            lambda ax: ax.pcolormesh(
                x, y, values, cmap=fills, norm=norm, edgecolors="white", linewidth=0.8
            )
        )
        sketch.cover(x[[0, -1]], y[[0, -1]])
        inks = {cell: self.shades.of(values[cell])[1] for cell in texts}
        if len(texts) <= _MOST_SEPARATE_TEXTS:
            for (i, j), text in texts.items():
                sketch.text(j, i, text, "p", size=sketch.small, color=inks[i, j])
            return
        alike: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for cell, text in texts.items():
            alike.setdefault((text, inks[cell]), []).append(cell)
        for (text, colour), cells in alike.items():
            rows, columns = np.transpose(cells)
            sketch.stamps(columns, rows, text, "p", colour)
