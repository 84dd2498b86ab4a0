"""Every pair of algorithms once, with its mean difference, wins and p-value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from scmamp._alerts import listing
from scmamp._core.arguments import as_alpha, as_flag
from scmamp._core.columns import as_list, column_position
from scmamp._core.inputs import Table, as_results
from scmamp._core.types import Column, Floats, TableLike
from scmamp._core.widths import Width
from scmamp._kernels.rounding import difference
from scmamp.frequentist._post_hoc_test import postHocTest
from scmamp.plots._fitting import Space
from scmamp.plots._inputs import as_highlight, as_metric
from scmamp.plots._keys import Shades
from scmamp.plots._matrix_drawing import Cell, Matrix
from scmamp.plots._numbers import format_p, format_short, format_values
from scmamp.plots._pvalue_inputs import ONE_SIDED, as_pvalues

_MOST_ALGORITHMS = 30


def plotComparisonMatrix(
    data: TableLike,
    pvalues: Any = None,
    *,
    decreasing: bool = True,
    alpha: float = 0.05,
    order: Sequence[Column] | None = None,
    width: Width | None = None,
    metric: str | None = None,
    highlight: Column | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a cell for each pair: its mean difference, wins, ties and losses, and adjusted p-value.

    A cell compares its row's algorithm with its column's. It is blue if the two differ
    significantly.

    Parameters
    ----------
    data : table
        Rows are problems and columns are algorithms. Incomplete rows are dropped with a warning.
    pvalues : table or post-hoc result, optional
        Adjusted p-values, as `plotRanking` takes them. Those against a control give a single row.
        By default they come from Wilcoxon's two-sided test of all pairs, with Holm's correction.
    decreasing : bool
        Whether larger is better.
    alpha : float
        The significance level.
    order : sequence of str or int, optional
        The algorithms to show, in order, by name or 1-based position: at most 30. By default all,
        from the best mean down. The p-values stay those of the whole table.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many. Columns that do not fit go on in
        a block below.
    metric : str, optional
        What was measured, such as "Accuracy". It is written in the key.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the matrix needs.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Ismail-Fawaz, A. et al. (2023). An approach to multiple comparison benchmark evaluations that
    is stable under manipulation of the comparate set. arXiv:2305.11921.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> [text.get_text() for text in plotComparisonMatrix(data).texts[:3]]  # A against B
    ['+2.33', '5/0/1', '0.188']
    """
    table, level = as_results(data, infinite=True).complete(), as_alpha(alpha)
    sign = 1 if as_flag(decreasing, "decreasing") else -1
    with np.errstate(invalid="ignore"):
        means = table.values.mean(axis=0)
    shown = _order(table, order, sign * means)
    p, control, note = _pvalues(table, pvalues, level)
    if control is None:
        pairs = [(i, j) for at, i in enumerate(shown) for j in shown[at + 1 :]]
    else:
        pairs = [(control, j) for j in shown if j != control]
    step = _step(means[shown])
    matrix = Matrix(
        names=[str(name) for name in table.columns],
        means=_written(means, step),
        cells=_cells(table.values, pairs, p, step, sign, level),
        shades=Shades.of_significance(level),
        notes=[_legend(as_metric(metric), sign), *note],
        highlight=as_highlight(highlight, table.columns),
    )
    space = Space.of(ax, width)
    return space.show(matrix.arrangements(space))


def _order(table: Table, order: object, merits: Floats) -> list[int]:
    if order is None:
        shown: list[int] = np.argsort(-merits, kind="stable").tolist()
    else:
        shown = [column_position(table.columns, item, "order") for item in as_list(order)]
    if len(set(shown)) < max(2, len(shown)):
        raise ValueError(f"order must give two or more algorithms, each once, not {order}.")
    if len(shown) > _MOST_ALGORITHMS:
        raise ValueError(
            f"A comparison matrix shows at most {_MOST_ALGORITHMS} algorithms, not {len(shown)}. "
            "Choose some with order=."
        )
    return shown


def _pvalues(table: Table, pvalues: Any, alpha: float) -> tuple[Floats, int | None, list[str]]:
    """A k x k matrix in the table's order, the control if there is one, and any notes."""
    names, notes = [str(name) for name in table.columns], []
    if pvalues is None:
        frame = table.frame(table.values)
        pvalues = postHocTest(frame, test="wilcoxon", correct="holm", use_rank=True, r_compat=False)
        notes = ["p: Wilcoxon's test" + (", adjusted by Holm's method" if len(names) > 2 else "")]
    p = as_pvalues(pvalues, "pvalues")
    if len(p.names) != len(names) or (p.labelled and set(p.names) != set(names)):
        raise ValueError(f"pvalues must name {listing(names)}, but names {listing(p.names)}.")
    at = [p.names.index(name) for name in names] if p.labelled else list(range(len(names)))
    if p.control is None:
        return p.of_all_pairs(alpha, p.names)[np.ix_(at, at)], None, notes
    notes += [ONE_SIDED.format(p.side)] if p.side else []
    return np.tile(p.values[0, at], (len(names), 1)), at.index(p.control), notes


def _legend(metric: str | None, sign: int) -> str:
    measured = f" in {metric}" if metric else ""
    return (
        f"Row against column: mean difference{measured} ({'higher' if sign > 0 else 'lower'} is "
        "better), wins/ties/losses, and p-value. Under each name is its mean."
    )


def _step(means: Floats) -> float:
    """The last digit to write, which gives the largest difference three."""
    finite = means[np.isfinite(means)]
    span = (np.ptp(finite) or np.abs(finite).max()) if len(finite) else 0
    return float(span or 1) / 100


def _written(values: Floats, step: float) -> list[str]:
    """Numbers in one format, but for those that it would show as 0, and those that are none."""
    is_finite = np.isfinite(values)
    texts = format_values(np.where(is_finite, values, 0), step)
    for j, value in enumerate(values):
        if not is_finite[j]:
            texts[j] = "n/a" if np.isnan(value) else format_short(value)
        elif value and not float(texts[j].replace("\N{MINUS SIGN}", "-")):
            texts[j] = format_short(float(f"{value:.1g}"))
    return texts


def _cells(
    values: Floats, pairs: list[tuple[int, int]], p: Floats, step: float, sign: int, alpha: float
) -> list[Cell]:
    rows, columns = np.transpose(pairs)
    gaps = difference(values[:, rows], values[:, columns])
    counts = np.array([(np.sign(sign * gaps) == outcome).sum(axis=0) for outcome in (1, 0, -1)])
    with np.errstate(invalid="ignore"):
        means = gaps.mean(axis=0)
        # Gains and losses that cancel leave only their rounding errors.
        means[np.abs(means) < 1e-14 * np.abs(gaps).mean(axis=0)] = 0
    texts = [
        "+" * (mean > 0) + text
        for mean, text in zip(means.tolist(), _written(means, step), strict=True)
    ]
    return [
        Cell(i, j, p[i, j], (text, "/".join(map(str, tally)), format_p(p[i, j], alpha)))
        for (i, j), text, tally in zip(pairs, texts, counts.T, strict=True)
    ]
