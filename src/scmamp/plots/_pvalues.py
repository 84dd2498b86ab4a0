"""A map of p-values, coloured by significance."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from scmamp._core.arguments import as_alpha, as_flag, as_positive
from scmamp._core.columns import as_list, column_position
from scmamp._core.inputs import as_frame
from scmamp._core.types import Column
from scmamp._core.widths import Width
from scmamp._differences.plots import ORDER_BY_NAME
from scmamp.plots._fitting import Space
from scmamp.plots._inputs import as_highlight
from scmamp.plots._keys import BLUES, NEUTRAL, Shades
from scmamp.plots._map import Map, Texts
from scmamp.plots._numbers import format_p, format_values
from scmamp.plots._pvalue_inputs import ONE_SIDED, as_pvalues
from scmamp.plots._style import FONT_SIZE

DIFFERENCES = "differences"
_NOT_P_VALUES = "These are differences between the algorithms, not p-values"


def plotPvalues(
    pvalue_matrix: Any,
    alg_order: Sequence[Column] | None = None,
    show_pvalue: bool = True,
    font_size: float = 5,
    *,
    alpha: float = 0.05,
    width: Width | None = None,
    highlight: Column | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw p-values as a map: blue up to `alpha`, and grey above it.

    Parameters
    ----------
    pvalue_matrix : table or post-hoc result
        k x k for all pairs, or 1 x k with NaN at the control. The result of `postHocTest` or of a
        `pmcmrplus` post-hoc test will do. As in R, the ``diff_matrix`` of `nemenyiTest` or
        `tukeyTest` can be drawn too; it is shaded by size, and not by significance.
    alg_order : sequence of str or int, optional
        The algorithms to show, in order, by name or 1-based position.
    show_pvalue : bool
        Write each p-value in its cell. One below 0.001 is written ``<0.001``.
    font_size : float
        The size of the text: 5 is 9 points.
    alpha : float
        The significance level.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many. A map that is too wide shows
        each pair once, and then numbers in place of the names.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position among those shown.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the map needs.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plotPvalues({"A": [1, 0.3, 1e-9], "B": [0.3, 1, 0.02], "C": [1e-9, 0.02, 1]})
    >>> [text.get_text() for text in ax.texts[:2]]
    ['0.300', '<0.001']
    """
    size, alpha = FONT_SIZE / 5 * as_positive(font_size, "font_size"), as_alpha(alpha)
    cells, side = cells_of(pvalue_matrix)
    order = _order(cells.columns, alg_order)
    cells = cells.iloc[order, order] if len(cells) > 1 else cells.iloc[:, order]
    shown = _of_differences(cells) if side == DIFFERENCES else _of_pvalues(cells, alpha, side)
    if not as_flag(show_pvalue, "show_pvalue"):
        shown = replace(shown, texts={}, short_texts={}, short_note=None)
    shown = replace(shown, highlight=as_highlight(highlight, cells.columns))
    return shown.draw(Space.of(ax, width), size)


def cells_of(pvalue_matrix: Any) -> tuple[pd.DataFrame, str | None]:
    """The labelled cells, and their kind: None, the side of a one-sided test, or `DIFFERENCES`."""
    if _holds_differences(pvalue_matrix):
        names = [str(name) for name in as_frame(pvalue_matrix).columns]
        values = np.where(np.eye(len(names)), np.nan, np.asarray(pvalue_matrix, dtype=float))
        return pd.DataFrame(values, names, names), DIFFERENCES
    p = as_pvalues(pvalue_matrix, "pvalue_matrix")
    controls = [p.names[j] for j in np.flatnonzero(np.isnan(p.values[0]))]
    rows = p.names if len(p.values) > 1 else controls if len(controls) == 1 else ["p-value"]
    return pd.DataFrame(p.values, rows, p.names), p.side


def _holds_differences(matrix: Any) -> bool:
    """Whether this is a ``diff_matrix``: one that says so, or gaps between points on a line.

    Gaps between 0 and 1 could be p-values that add up by chance. They count as gaps only with the
    zero diagonal that a matrix of p-values does not have.
    """
    is_marked = isinstance(matrix, pd.DataFrame) and matrix.attrs.get("differences")
    if is_marked and matrix.index.equals(matrix.columns):
        return True
    if not isinstance(matrix, pd.DataFrame | np.ndarray):
        return False
    values = np.asarray(matrix)
    if values.dtype.kind != "f" or values.ndim != 2 or not 1 < len(values) == values.shape[1]:
        return False
    gaps = np.where(np.eye(len(values)), 0, np.abs(values))
    if not np.isfinite(gaps).all():
        return False
    positions = gaps[gaps.max(axis=1).argmax()]  # The distances from one end of the line.
    on_a_line = np.allclose(np.abs(positions[:, None] - positions), gaps, 0, 1e-9 * gaps.max())
    could_be_p = np.nanmin(values) >= 0 and gaps.max() <= 1
    is_clear = not values.diagonal().any() and len(np.unique(positions)) > 2
    return bool(on_a_line and (is_marked or is_clear or not could_be_p))


def _order(names: pd.Index, alg_order: object) -> list[int]:
    wanted = list(names) if alg_order is None else as_list(alg_order)
    order = [column_position(names, item, "alg_order") for item in wanted]
    if len(set(order)) < max(2, len(order)):
        raise ValueError(f"alg_order must give two or more algorithms, each once, not {wanted}.")
    if alg_order is not None and any(isinstance(item, str) for item in wanted):
        ORDER_BY_NAME.note()
    return order


def _of_pvalues(cells: pd.DataFrame, alpha: float, side: str | None) -> Map:
    p = cells.to_numpy()
    texts = {(i, j): format_p(p[i, j], alpha) for i, j in np.argwhere(~np.isnan(p)).tolist()}
    short = {cell: _shortened(text, p[cell], alpha) for cell, text in texts.items()}
    note = "*** is p < 0.001" if "***" in short.values() else None
    notes = [ONE_SIDED.format(side)] if side else []
    rows, columns, shades = list(cells.index), list(cells.columns), Shades.of_significance(alpha)
    return Map(p, rows, columns, shades, texts, short, note, notes=notes)


def _shortened(text: str, p: float, alpha: float) -> str:
    """A p-value in four characters, rounded away from `alpha` if it is close to it."""
    if p < 0.001:
        return "***"
    if len(text) > len("0.000"):
        text = f"{(math.ceil if p > alpha else math.floor)(p * 1000) / 1000:.3f}"
    return "1" if text == "1.000" else text.removeprefix("0")


def _of_differences(cells: pd.DataFrame) -> Map:
    values = cells.to_numpy()
    filled = np.argwhere(~np.isnan(values)).tolist()
    largest = float(np.nanmax(np.abs(values))) or 1.0
    step = min(0.01, largest / 100) if largest < 100 else largest / 100
    written = format_values(np.array([values[i, j] for i, j in filled]), step)
    texts: Texts = {(i, j): text for (i, j), text in zip(filled, written, strict=True)}
    limits = [float(f"{largest * share:.2g}") for share in (0.25, 0.5, 0.75)]
    labels = [f"|d| \N{LESS-THAN OR EQUAL TO} {limit:g}" for limit in limits]
    shades = Shades(limits, [NEUTRAL, *BLUES[::-1]], [*labels, f"|d| > {limits[-1]:g}"])
    names = list(cells.columns)
    return Map(values, names, names, shades, texts, texts, notes=[_NOT_P_VALUES])
