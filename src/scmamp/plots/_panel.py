"""Several rank diagrams in one figure, for groups of problems or for metrics."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from scmamp._alerts import quote
from scmamp._core.arguments import as_alpha
from scmamp._core.types import Column
from scmamp._core.widths import Width
from scmamp.plots._diagram import Arrangement, Diagram, arrangements
from scmamp.plots._fitting import Space, stretched
from scmamp.plots._inputs import Side
from scmamp.plots._ranking import ranking_diagram, styled
from scmamp.plots._sketch import Sketch
from scmamp.plots._style import FONT_SIZE

_MOST_DIAGRAMS = 40


def plotRankingPanel(
    results: Any,
    alpha: float = 0.05,
    *,
    decreasing: bool = False,
    width: Width | None = None,
    highlight: Column | None = None,
    best: Side = "left",
    linewidth: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw a rank diagram for each group of problems or each metric.

    Diagrams of mean ranks share one scale, so that they can be compared by eye.

    Parameters
    ----------
    results : result of `postHocTest` with `group_by`, or dict
        A dict maps each diagram's title to a result of `postHocTest`, or to a pair of p-values
        and summary as `plotRanking` takes them. There can be up to 40 diagrams.
    alpha : float
        The significance level.
    decreasing : bool
        Take the largest summary as the best, as in `plotRanking`.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many. Where there is room, the diagrams
        stand in two columns.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position.
    best : {"left", "right"}
        The end of the axis for the best algorithm.
    linewidth : float
        A factor for the width of all lines.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the panel needs.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> p = [[1, 0.3, 0.001], [0.3, 1, 0.02], [0.001, 0.02, 1]]
    >>> ax = plotRankingPanel({"Accuracy": (p, [1.3, 1.8, 2.9]), "Time": (p, [2.7, 2.2, 1.1])})
    >>> [text.get_text() for text in ax.texts if text.get_label() == "_title"]
    ['Accuracy', 'Time']
    """
    level, diagrams = as_alpha(alpha), []
    for title, (pvalues, summary) in _parts(results):
        try:
            diagram = ranking_diagram(pvalues, summary, level, decreasing, highlight)
        except ValueError as error:
            raise ValueError(f"In the diagram {quote(title)}: {error}") from None
        diagrams.append(styled(diagram, title, best, linewidth))
    if all(diagram.ranks for diagram in diagrams):
        ends = tuple(end for diagram in diagrams for end in diagram.limits())
        diagrams = [replace(diagram, also_covers=ends) for diagram in diagrams]

    space = Space.of(ax, width)
    tries = [(each, 1) for each in arrangements(space.sizes(FONT_SIZE), space.width)]
    if space.is_limited and len(diagrams) > 1:
        unwrapped = [each for each, _ in tries if math.isinf(each.name_room)]
        tries = [(each, 2) for each in unwrapped] + tries
    return space.show(_filling(diagrams, each, columns, space.width) for each, columns in tries)


def _parts(results: Any) -> list[tuple[str, tuple[Any, Any]]]:
    """Each diagram's title, with its p-values and summary."""
    summary = getattr(results, "summary", None)
    if isinstance(results, Mapping):
        parts = [(str(title), _pair(title, part)) for title, part in results.items()]
    elif isinstance(summary, pd.DataFrame) and (group_by := summary.attrs.get("group_by")):
        rows = [summary.astype(object).iloc[i] for i in range(len(summary))]
        titles = [", ".join(f"{key} = {row[key]}" for key in group_by) for row in rows]
        parts = [(title, (results, row)) for title, row in zip(titles, rows, strict=True)]
    else:
        raise TypeError(
            "results must come from postHocTest with group_by=, or be a dict of titles and "
            "results. For one diagram, use plotRanking."
        )
    if not 1 <= len(parts) <= _MOST_DIAGRAMS:
        raise ValueError(f"A panel holds 1 to {_MOST_DIAGRAMS} diagrams, not {len(parts)}.")
    return parts


def _pair(title: object, part: Any) -> tuple[Any, Any]:
    if isinstance(part, tuple | list) and len(part) == 2:
        return part[0], part[1]
    if isinstance(getattr(part, "summary", None), pd.DataFrame):
        return part, part.summary
    raise TypeError(
        f"results[{quote(title)}] must be a result of postHocTest, or a pair of p-values and "
        f"summary, not {type(part).__name__}."
    )


def _filling(
    diagrams: list[Diagram], arrangement: Arrangement, columns: int, width: float
) -> Sketch:
    shortest, usual, longest = arrangement.lengths(max(len(each.names) for each in diagrams))
    lengths = (columns * shortest, columns * usual, columns * longest)
    sketch = stretched(partial(_grid, diagrams, arrangement, columns), width, lengths)
    for note in dict.fromkeys(note for diagram in diagrams for note in diagram.notes()):
        sketch.note(note, width)
    return sketch


def _grid(diagrams: list[Diagram], arrangement: Arrangement, columns: int, length: float) -> Sketch:
    """The diagrams in rows, with their axes aligned. `length` is that of a row's axes together."""
    parts = [diagram.sketch(arrangement, length / columns) for diagram in diagrams]
    middles = [
        float(np.mean(diagram.limits())) * part.unit[0]
        for diagram, part in zip(diagrams, parts, strict=True)
    ]
    left = max(middle - part.left for middle, part in zip(middles, parts, strict=True))
    right = max(part.right - middle for middle, part in zip(middles, parts, strict=True))
    gap, sketch, top = 1.2 * arrangement.size, Sketch(arrangement.size), 0.0
    for start in range(0, len(parts), columns):
        row = range(start, min(start + columns, len(parts)))
        axis = top - max(parts[i].top for i in row)
        for i in row:
            sketch.place(parts[i], (i - start) * (left + right + gap) - middles[i], axis)
        top = sketch.bottom - gap
    return sketch
