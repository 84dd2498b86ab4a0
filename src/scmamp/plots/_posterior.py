"""The posterior density of a Bayesian test."""

from itertools import pairwise
from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from scmamp._core.arguments import as_count, as_flag
from scmamp._core.columns import column_position
from scmamp._core.types import Column, Floats
from scmamp._core.widths import Width
from scmamp._differences.plots import SAMPLED_POSTERIOR_ROPE
from scmamp.bayes._results import PairResult
from scmamp.plots._chart import finish_chart
from scmamp.plots._density import bandwidth, density_curve
from scmamp.plots._figure import as_axes
from scmamp.plots._fitting import Space
from scmamp.plots._numbers import format_chance
from scmamp.plots._style import (
    BLUE,
    GREY,
    VERMILION,
    CurveStyle,
    as_opacity,
    ink,
    line_properties,
)

#: The colours of Left, Rope and Right, which are those of the simplex.
_COLOURS = (VERMILION, GREY, BLUE)
_FILL_OPACITY = 0.35
#: The posterior mass that an exact curve leaves out on each side.
_TAIL = 0.0005


def plotPosterior(
    results: Any,
    parameter: Column = 1,
    num_points: int = 1000,
    plot_rope: bool = True,
    plot_samples: bool = True,
    alpha: float | None = None,
    *,
    width: Width | None = None,
    ax: Axes | None = None,
    **style: Unpack[CurveStyle],
) -> Axes:
    """Draw the posterior density of the mean difference, or of one region's sampled probability.

    Parameters
    ----------
    results : result of `bCorrelatedTtest`, `bSignedRankTest` or `bHierarchicalTest`
        The curve of `bCorrelatedTtest` is its field `posterior`, so it follows that call's
        `r_compat`.
    parameter : {1, 2, 3, "Left", "Rope", "Right"}
        For a sampled posterior, the region whose probability is drawn.
    num_points : int
        For an exact posterior, the number of points on the curve.
    plot_rope : bool
        For an exact posterior, mark the rope and shade the three regions, with their probabilities.
    plot_samples : bool
        For a sampled posterior, mark each draw along the axis.
    alpha : float, optional
        The opacity of those marks. By default it falls with their number.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.
    **style
        Properties of the curve: matplotlib's, or ggplot2's `size`, `col` and `linetype`.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Benavoli, A., Corani, G., Demsar, J. and Zaffalon, M. (2017). Time for a change: a tutorial for
    comparing multiple classifiers through Bayesian analysis. Journal of Machine Learning Research,
    18(77), 1-36.

    Examples
    --------
    >>> from scmamp import bCorrelatedTtest
    >>> x, y = [0.09, 0.08, 0.07, 0.09, 0.06, 0.08], [0.07, 0.09, 0.04, 0.05, 0.05, 0.03]
    >>> ax = plotPosterior(bCorrelatedTtest(x, y, rho=0.1, r_compat=False))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['P(y larger) = 0.016', 'P(equivalent) = 0.131', 'P(x larger) = 0.853']
    """
    results = as_posterior(results)
    curve = {"color": ink(), "linewidth": 1.2} | line_properties(style)
    count = as_count(num_points, "num_points", 2)
    with_rope, with_draws = as_flag(plot_rope, "plot_rope"), as_flag(plot_samples, "plot_samples")
    space, (first, second) = Space.of(ax, width), results.names
    events = [f"{second} larger", "equivalent", f"{first} larger"]

    if isinstance(results.posterior, pd.DataFrame):
        if with_rope or isinstance(parameter, str):
            SAMPLED_POSTERIOR_ROPE.note()
        region = column_position(results.posterior.columns, parameter, "parameter")
        draws = results.posterior.iloc[:, region].to_numpy()
        opacity, ax = as_opacity(alpha, len(draws)), as_axes(ax)
        _draw_sampled(ax, draws, _COLOURS[region], opacity if with_draws else None, curve)
        return finish_chart(space, ax, (f"P({events[region]})", "Posterior density"))

    low, high = results.additional.qposterior([_TAIL, 1 - _TAIL])
    x = np.linspace(low, high, count)
    y = results.posterior(x) if np.ptp(x) else None
    ax = as_axes(ax)
    _draw_curve(ax, x, y, curve)
    labels = (f"Mean difference, {first} \N{MINUS SIGN} {second}", "Posterior density")
    if not with_rope:
        return finish_chart(space, ax, labels)
    _draw_regions(ax, x, y, results.parameters.rope)
    keys = [Patch(color=colour, alpha=_FILL_OPACITY, linewidth=0) for colour in _COLOURS]
    chances = list(map(format_chance, events, results.posterior_probabilities))
    return finish_chart(space, ax, labels, keys, chances, above=True)


def as_posterior(results: object) -> Any:
    """The result of a Bayesian test of two algorithms."""
    if not isinstance(results, PairResult):
        raise TypeError(
            "results must come from bCorrelatedTtest, bSignedRankTest or bHierarchicalTest, "
            f"not be a {type(results).__name__}. Plackett-Luce weights go to plotBarycentric."
        )
    return results


def _draw_curve(ax: Axes, x: Floats, y: Floats | None, style: dict[str, Any]) -> None:
    """The density, or a spike if there is none because the posterior is a single point."""
    if y is None:
        x, y = x[[0, 0]], np.array([0.0, 1.0])
        ax.set_yticks([])
    [line] = ax.plot(x, y, **style)
    line.sticky_edges.y.append(0)
    ax.update_datalim([(x[0], 0)])


def _draw_sampled(
    ax: Axes, draws: Floats, colour: str, opacity: float | None, style: dict[str, Any]
) -> None:
    x, y = density_curve(draws, bandwidth(draws)) if np.ptp(draws) else (draws, None)
    _draw_curve(ax, x, y, style)
    if y is not None:
        ax.fill_between(x, y, color=colour, alpha=_FILL_OPACITY, linewidth=0)
    if opacity is not None:
        rug: dict[str, Any] = {
            "linestyle": "",
            "marker": 2,
            "markersize": 6,
            "markeredgewidth": 0.5,
        }
        ax.plot(draws, np.zeros_like(draws), color=colour, alpha=opacity, label="_draws", **rug)
    left, right = ax.get_xlim()
    ax.set_xlim(max(left, -0.01 * right), min(right, 1 + 0.01 * (1 - left)))


def _draw_regions(ax: Axes, x: Floats, y: Floats | None, rope: tuple[float, float]) -> None:
    for limit in rope:
        ax.axvline(limit, color=GREY, linewidth=0.8, linestyle="--", label="_rope")
    if y is None:
        return
    borders = np.clip([x[0], *rope, x[-1]], x[0], x[-1])
    for colour, (start, end) in zip(_COLOURS, pairwise(borders), strict=True):
        part = np.array([start, *x[(start < x) & (x < end)], end])
        ax.fill_between(part, np.interp(part, x, y), color=colour, alpha=_FILL_OPACITY, linewidth=0)
