"""Performance profiles and score distributions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.runs import Runs, as_runs
from scmamp._core.types import Column, Floats, TableLike
from scmamp._core.widths import Width
from scmamp._kernels.rounding import join_ties
from scmamp.plots._chart import finish_chart, set_log_scale
from scmamp.plots._figure import as_axes
from scmamp.plots._fitting import Space
from scmamp.plots._inputs import as_highlight, as_metric, as_pen
from scmamp.plots._scale import Scale, is_logarithmic
from scmamp.plots._style import GRID, line_style

Kind: TypeAlias = Literal["performance", "scores"]
#: Ratios get a logarithmic axis if the largest is above this.
_LINEAR_RATIOS = 4


def plotProfiles(
    data: TableLike,
    kind: Kind = "performance",
    *,
    decreasing: bool = True,
    log: bool | None = None,
    width: Width | None = None,
    metric: str | None = None,
    highlight: Column | None = None,
    linewidth: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw for each algorithm how often it reaches each level. A higher curve is better.

    The legend lists the algorithms by the area under their curves, the largest first.

    Parameters
    ----------
    data : table
        A row for each problem, or a row for each run with a (problem, run) index.
    kind : {"performance", "scores"}
        "performance" is the profile of Dolan and More: the share of problems on which the
        algorithm's mean is within a factor of the best one. The values must be positive, and a
        missing or infinitely bad result is a failure, which is within no factor.
        "scores" is the score distribution of Agarwal et al.: the share of runs that are better
        than a score. Every problem weighs the same, so scores must be comparable across problems.
    decreasing : bool
        Whether larger is better. Pass False for times and errors.
    log : bool, optional
        Whether the x axis is logarithmic. By default it is where the range is wide.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    metric : str, optional
        What was measured, such as "Time". It is written under the axis.
    highlight : str or int, optional
        An algorithm whose curve is thicker and on top, by name or 1-based position.
    linewidth : float
        A factor for the width of the curves.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    References
    ----------
    Dolan, E. D. and More, J. J. (2002). Benchmarking optimization software with performance
    profiles. Mathematical Programming, 91, 201-213.

    Agarwal, R., Schwarzer, M., Castro, P. S., Courville, A. and Bellemare, M. G. (2021). Deep
    reinforcement learning at the edge of the statistical precipice. Advances in Neural
    Information Processing Systems, 34.

    Examples
    --------
    >>> ax = plotProfiles({"A": [1, 2, 8, 5], "B": [2, 6, 4, 5]}, decreasing=False)
    >>> ax.lines[0].get_xydata()[:2].tolist()  # A is best on 3 of 4, and always within a factor 2.
    [[1.0, 0.75], [2.0, 1.0]]
    """
    runs, higher = as_runs(data, min_columns=1), as_flag(decreasing, "decreasing")
    name, pen = as_metric(metric), as_pen(linewidth)
    marked = as_highlight(highlight, runs.columns)
    of_kind = _performance if choose(kind, get_args(Kind), "kind") == "performance" else _scores
    profiles = of_kind(runs, higher, log, name)

    space, ax = Space.of(ax, width), as_axes(ax)
    lines, areas = [], []
    for j, (x, y) in enumerate(profiles.curves()):
        style: dict[str, Any] = line_style(j) | {"linewidth": pen * (2.4 if j == marked else 1.2)}
        lines += ax.step(x, y, where="post", zorder=3 if j == marked else 2, **style)
        areas.append(np.diff(np.log(x) if profiles.is_log else x) @ y[:-1])
    ax.set(xlim=profiles.ends, ylim=(-0.02, 1.02), yticks=np.linspace(0, 1, 5), axisbelow=True)
    if profiles.is_log:
        set_log_scale(ax, "x")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(axis="y", color=GRID, linewidth=0.5)
    order = np.argsort(-np.array(areas), kind="stable")
    names = [str(label) for label in runs.columns[order]]
    return finish_chart(space, ax, profiles.labels, [lines[j] for j in order], names)


@dataclass(frozen=True)
class _Profiles:
    """Weighted values, in a column for each algorithm, and the axis to draw them on."""

    values: Floats
    weights: Floats
    #: Whether a curve is the weight at or below x, and not that above it.
    is_rising: bool
    ends: tuple[float, float]
    is_log: bool
    labels: tuple[str, str]

    def curves(self) -> Iterator[tuple[Floats, Floats]]:
        """Each algorithm's steps, from one end of the axis to the other."""
        for values, weights in zip(self.values.T, self.weights.T, strict=True):
            order = np.argsort(values)
            x = np.unique(np.append(values[np.isfinite(values)], self.ends))
            totals = np.append(0, weights[order].cumsum())
            below = totals[np.searchsorted(values[order], x, "right")]
            yield x, np.clip(below if self.is_rising else 1 - below, 0, 1)


def _performance(runs: Runs, higher: bool, log: object, metric: str | None) -> _Profiles:
    ratios = _ratios(runs, higher)
    largest = float(ratios[np.isfinite(ratios)].max(initial=1))
    is_log = largest > _LINEAR_RATIOS if log is None else as_flag(log, "log")
    end = Scale.covering(np.array([1, largest]), 1, log=is_log).ends[1]
    x_label = f"Factor from the best ({metric})" if metric else "Factor from the best"
    weights = np.full(ratios.shape, 1 / len(ratios))
    return _Profiles(
        ratios, weights, True, (1, end), is_log, (x_label, "Problems within the factor")
    )


def _scores(runs: Runs, higher: bool, log: object, metric: str | None) -> _Profiles:
    """All runs, with weights that give each problem the same share."""
    runs, k = runs.complete(), len(runs.columns)
    finite = runs.values[np.isfinite(runs.values)]
    if not len(finite):
        raise ValueError("data has no finite value to draw.")
    weights = ~np.isnan(runs.values) / runs.counts[:, None] / len(runs.problems)
    is_log = is_logarithmic(finite, log)
    ends = Scale.covering(finite, 1, log=is_log).ends
    counted = "Runs" if runs.values.shape[1] > 1 else "Problems"
    labels = (metric or "Score", f"{counted} {'above' if higher else 'at or below'} the score")
    return _Profiles(
        runs.values.reshape(-1, k), weights.reshape(-1, k), not higher, ends, is_log, labels
    )


def _ratios(runs: Runs, higher: bool) -> Floats:
    """For each problem and algorithm, how many times worse than the best its mean is."""
    means = runs.means()
    # Where larger is better, 0 is as bad as an infinite cost.
    is_unusable = (means < 0) | (means == (np.inf if higher else 0))
    if is_unusable.any():
        i, j = np.argwhere(is_unusable)[0]
        raise ValueError(
            f"A performance profile divides by the best result, so it needs positive numbers, but "
            f"{quote(runs.columns[j])} has {means[i, j]:g} on {quote(runs.labels[i])}. "
            "Use kind='scores', or add a small constant to all values."
        )
    if (is_missing := np.isnan(means).any(axis=0)).any():
        warn(f"Missing results of {listing(runs.columns[is_missing])} count as failures.")
    means = join_ties(np.where(np.isnan(means), 0 if higher else np.inf, means))
    best = means.max(axis=1, keepdims=True) if higher else means.min(axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        ratios = best / means if higher else means / best
    return np.where(np.isnan(ratios), np.inf, ratios)
