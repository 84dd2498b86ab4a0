"""Rank diagrams: from the critical difference, or from any p-values."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special

from scmamp._core.arguments import as_alpha, as_flag, as_positive
from scmamp._core.columns import column_position
from scmamp._core.inputs import as_table
from scmamp._core.types import Bools, Column, Floats, TableLike, VectorLike
from scmamp._core.widths import Width
from scmamp._differences import plots as differences
from scmamp.frequentist._critical import NemenyiResult, nemenyiCriticalValue, nemenyiTest
from scmamp.plots._diagram import Diagram
from scmamp.plots._fitting import Space
from scmamp.plots._groups import all_pairs_groups, control_groups
from scmamp.plots._inputs import Side, as_highlight, as_metric, as_pen, is_right
from scmamp.plots._pvalue_inputs import as_pvalues, as_summary

#: The size of text at ``cex=1``, in points, as in R.
_CEX = 12


def plotCD(
    results_matrix: TableLike | None = None,
    alpha: float = 0.05,
    cex: float = 0.75,
    *,
    decreasing: bool = True,
    control: Column | None = None,
    mean_ranks: VectorLike | None = None,
    cd: float | None = None,
    r_compat: bool = True,
    width: Width | None = None,
    metric: str | None = None,
    highlight: Column | None = None,
    best: Side = "left",
    linewidth: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw the critical difference diagram of Demsar (2006).

    The best mean rank is on the left. A bar joins algorithms that Nemenyi's test does not tell
    apart.

    Parameters
    ----------
    results_matrix : table
        Rows are problems and columns are algorithms.
    alpha : float
        The significance level.
    cex : float
        The size of the names: 1 is 12 points.
    decreasing : bool
        True gives rank 1 to the largest value. Pass False if lower is better.
    control : str or int, optional
        Compare only with this algorithm (a name or 1-based position), by the Bonferroni-Dunn test.
    mean_ranks : Series, dict or array_like, optional
        Mean ranks to draw in place of `results_matrix`, with `cd`.
    cd : float, optional
        The critical difference for `mean_ranks`.
    r_compat : bool
        As in `nemenyiTest`: True gives R's critical difference. False gives the textbook's,
        narrowed where the table has ties.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many. The names are rearranged to fit.
    metric : str, optional
        What was measured, such as "Accuracy". It is written above the axis.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position.
    best : {"left", "right"}
        The end of the axis for the best algorithm.
    linewidth : float
        A factor for the width of all lines.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the diagram needs.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> errors = {"A": [1, 2, 3, 1, 4, 2], "B": [3, 1, 6, 5, 5, 7], "C": [6, 8, 5, 9, 7, 8]}
    >>> ax = plotCD(errors, decreasing=False)
    >>> [text.get_text() for text in ax.texts if text.get_text().startswith("CD")]
    ['CD = 1.50 (α = 0.05)']
    """  # noqa: RUF002
    size, level = _CEX * as_positive(cex, "cex"), as_alpha(alpha)
    given = [argument is not None for argument in (results_matrix, mean_ranks, cd)]
    if given not in ([True, False, False], [False, True, True]):
        raise TypeError("plotCD needs either results_matrix, or both mean_ranks= and cd=.")
    test = None
    if results_matrix is not None:
        table = as_table(results_matrix, "results_matrix", infinite=True)
        test = nemenyiTest(
            table.frame(table.values), level, decreasing=decreasing, r_compat=r_compat
        )
        mean_ranks = test.mean_ranks.rename(str)
        cd = test.statistic if control is None else _bonferroni_dunn(test, level, r_compat)
    names, ranks = as_summary(mean_ranks, "mean_ranks")
    if ranks.min() < 1:
        raise ValueError(f"mean_ranks count from 1, but one is {ranks.min():g}.")
    columns = pd.Index(names) if test is None else test.mean_ranks.index
    at = None if control is None else column_position(columns, control, "control")
    # Where every problem is one tie, the critical difference that allows for ties is 0.
    cd = as_positive(cd, "cd") if test is None else float(cd or 0)
    if test is not None and control is None:
        members = np.array([columns.isin(clique) for clique in test.cliques], dtype=bool)
        members = members.reshape(-1, len(names))
        alike = members.T @ members
    else:
        alike = np.abs(ranks[:, None] - ranks).round(12) <= cd
    shown: dict[str, Any] = {"cd": cd or None, "alpha": None if test is None else level}
    diagram = _diagram(names, ranks, alike, at, as_highlight(highlight, columns), **shown)
    if any(np.ptp(diagram.values[list(group)]) == 0 for group in diagram.groups):
        differences.TIES_NOT_JOINED.note()
    return styled(diagram, as_metric(metric), best, linewidth).draw(Space.of(ax, width), size)


def plotRanking(
    pvalues: Any,
    summary: Any,
    alpha: float = 0.05,
    cex: float = 0.75,
    decreasing: bool = False,
    *,
    width: Width | None = None,
    metric: str | None = None,
    highlight: Column | None = None,
    best: Side = "left",
    linewidth: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw a rank diagram that joins the algorithms whose p-value is above `alpha`.

    A bar joins neighbours of which no two differ. Where such a group is not contiguous, a dotted
    line joins it, with a dot at each member.

    Parameters
    ----------
    pvalues : table or post-hoc result
        Adjusted p-values: k x k for all pairs, or 1 x k with NaN at the control. The result of
        `postHocTest` or of a `pmcmrplus` post-hoc test will do.
    summary : Series, dict, one-row table or array_like
        Each algorithm's mean rank, or another summary. It is matched by name if it has names. A
        row of a grouped result's summary picks that group's p-values.
    alpha : float
        The significance level.
    cex : float
        The size of the names: 1 is 12 points.
    decreasing : bool
        Put the largest summary on the left. Mean ranks are then counted from the other end.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many. The names are rearranged to fit.
    metric : str, optional
        What was measured, such as "Accuracy". It is written above the axis.
    highlight : str or int, optional
        An algorithm to mark, by name or 1-based position.
    best : {"left", "right"}
        The end of the axis for the best algorithm.
    linewidth : float
        A factor for the width of all lines.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure, of the size that the diagram needs.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> p = [[1, 0.3, 0.001], [0.3, 1, 0.02], [0.001, 0.02, 1]]
    >>> ax = plotRanking(p, {"A": 1.3, "B": 1.8, "C": 2.9})
    """
    size, level = _CEX * as_positive(cex, "cex"), as_alpha(alpha)
    diagram = ranking_diagram(pvalues, summary, level, decreasing, highlight)
    return styled(diagram, as_metric(metric), best, linewidth).draw(Space.of(ax, width), size)


def styled(diagram: Diagram, title: str | None, best: object, linewidth: object) -> Diagram:
    """A diagram with the options that change only its looks."""
    return replace(diagram, title=title, best_on_right=is_right(best), pen=as_pen(linewidth))


def ranking_diagram(
    pvalues: Any, summary: Any, alpha: float, decreasing: object, highlight: object
) -> Diagram:
    """What `plotRanking` shows."""
    p = as_pvalues(pvalues, "pvalues", summary)
    names, values = as_summary(summary, "summary", p)
    ranks, descending = _are_mean_ranks(values), as_flag(decreasing, "decreasing")
    if descending and ranks:
        values, descending = len(values) + 1 - values, False
    elif descending:
        differences.SUMMARY_READ_AS_RANKS.note()
    alike, marked = p.alike(alpha, names, values), as_highlight(highlight, names)
    shown: dict[str, Any] = {"ranks": ranks, "descending": descending, "claim": p.claim}
    diagram = _diagram(names, values, alike, p.control, marked, **shown)
    if len(diagram.groups) > 1:
        differences.BARS_SHARE_LEVEL.note()
    return diagram


def _bonferroni_dunn(test: NemenyiResult, alpha: float, r_compat: bool) -> float:
    """The critical difference against a control (Demsar 2006, section 3.2.2)."""
    n, k = test.n_used, len(test.mean_ranks)
    error = math.sqrt(k * (k + 1) / (6 * n))
    if not r_compat:  # The standard error in Nemenyi's own difference allows for ties.
        error = test.statistic / nemenyiCriticalValue(k, alpha)
    return -float(special.ndtri(alpha / (2 * (k - 1)))) * error


def _diagram(
    names: list[str],
    values: Floats,
    alike: Bools,
    control: int | None,
    highlight: int | None,
    **shown: Any,
) -> Diagram:
    """Put the algorithms in order, and group them."""
    keys = -values if shown.get("descending") else values
    # Among ties, those that are alike more of the algorithms on the left go left.
    lean = (alike * np.sign(keys - keys[:, None])).sum(axis=1)
    order = np.lexsort((lean, keys))
    alike = alike[np.ix_(order, order)]
    if control is None:
        groups = all_pairs_groups(alike)
    else:
        control = order.tolist().index(control)
        groups = control_groups(alike[control], control)
    if np.ptp(values) == 0 and values[0].is_integer():
        differences.ALL_RANKS_EQUAL.note()
    # By position alone, a bar would also cover whatever is tied with one of its ends.
    spans = (np.clip(values, *np.sort(values[order][[g[0], g[-1]]])) == values for g in groups)
    if any(span.sum() > len(group) for span, group in zip(spans, groups, strict=True)):
        differences.BARS_SPAN_DIFFERENCES.note()
    shown["highlight"] = None if highlight is None else order.tolist().index(highlight)
    return Diagram([names[i] for i in order], values[order], groups, control=control, **shown)


def _are_mean_ranks(values: Floats) -> bool:
    """Whether the values could be mean ranks, rounded to two decimals or not."""
    k = len(values)
    return bool(
        values.min() >= 1 and values.max() <= k and abs(values.mean() - (k + 1) / 2) < 0.006
    )
