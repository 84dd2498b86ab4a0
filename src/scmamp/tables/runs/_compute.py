"""From repeated runs to their table."""

import math
from typing import Literal

import numpy as np
import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_alpha, as_count, as_flag, choose
from scmamp._core.columns import column_position
from scmamp._core.runs import Runs, as_runs
from scmamp._core.types import Column, Floats, Ints, TableLike
from scmamp._kernels.adjust import p_adjust
from scmamp._kernels.ranks import rank
from scmamp._kernels.rounding import join_ties, subtract
from scmamp._kernels.two_sample import rank_sum_tests, signed_rank_tests
from scmamp.tables.runs._result import MARKS, RunsTable


def runsTable(
    data: TableLike,
    control: Column | None = None,
    decreasing: bool = True,
    *,
    summary: Literal["mean", "median"] = "mean",
    paired: bool = False,
    correct: Literal["holm", "none"] | None = None,
    alpha: float = 0.05,
    digits: int = 3,
    metric: str | None = None,
) -> RunsTable:
    """Summarise the runs on each problem, and test each algorithm's against a control's.

    This is the main table of a paper on stochastic optimisers. An algorithm gets "+" on a problem
    where it is significantly better than the control, "-" where it is worse, and otherwise "=".

    Parameters
    ----------
    data : table
        A row for each run, with a (problem, run) index, and a column for each algorithm. Several
        levels may describe the problem; the last one is the run. Missing runs are left out, with a
        warning.
    control : str or int, optional
        The algorithm to test against, by name or 1-based position. By default it is the one with
        the best mean rank over the problems.
    decreasing : bool
        Whether larger is better. Pass False for errors and times.
    summary : {"mean", "median"}
        The mean with the standard deviation, or the median with the interquartile range.
    paired : bool
        False uses the tie-corrected rank-sum test, as `rankSumTest` does. True uses Wilcoxon's
        signed-rank test, for runs in one row that share a seed or a fold. Both are two-sided.
    correct : {"holm", "none"}, optional
        "holm" adjusts the p-values of each problem's row. By default they are not adjusted.
    alpha : float
        The significance level.
    digits : int
        The significant digits that are printed.
    metric : str, optional
        What was measured, such as "error". The caption names it.

    Returns
    -------
    RunsTable

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin, 1, 80-83.

    Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal
    of Statistics, 6, 65-70.

    Examples
    --------
    >>> index = pd.MultiIndex.from_product([["f1", "f2"], range(5)], names=["problem", "run"])
    >>> errors = {"GA": [5, 6, 7, 8, 9, 2, 4, 3, 5, 1], "DE": [1, 2, 1, 3, 2, 3, 2, 4, 1, 2]}
    >>> table = runsTable(pd.DataFrame(errors, index), decreasing=False)
    >>> table.control, table.marks["GA"].tolist()
    ('DE', ['-', '='])
    >>> print(table.to_markdown())
    | problem | GA | DE |
    |:--|--:|--:|
    | f1 | 7.00 (1.58) - | **1.80** (0.84) |
    | f2 | 3.00 (1.58) = | **2.40** (1.14) |
    | +/=/- | 0/1/1 | control |
    ...
    """
    runs, level = as_runs(data), as_alpha(alpha)
    sign = 1 if as_flag(decreasing, "decreasing") else -1
    summary, paired = choose(summary, ("mean", "median"), "summary"), as_flag(paired, "paired")
    holm = choose("none" if correct is None else correct, ("holm", "none"), "correct") == "holm"
    digits = as_count(digits, "digits")
    _check_runs(runs)

    center, spread = _mean_and_sd(runs) if summary == "mean" else _median_and_iqr(runs)
    merit = join_ties(np.where(np.isnan(center), -np.inf, sign * center))
    is_best = (merit == merit.max(axis=1, keepdims=True)) & ~np.isnan(center)
    mean_ranks = rank(-merit).mean(axis=0)
    at = int(mean_ranks.argmin())
    if control is not None:
        at = column_position(runs.columns, control, "control")
    others = [j for j in range(len(runs.columns)) if j != at]

    _warn_of_few_runs(runs, at, others, paired, level / len(others) if holm else level)
    z, p = _tests(runs, at, others, paired)
    if holm:
        p = np.array([p_adjust(row, "holm") for row in p])
    better, same, worse = MARKS
    marks = np.select([np.isnan(p), p > level, sign * z > 0], ["", same, better], worse)

    def frame(values: np.ndarray, columns: pd.Index = runs.columns) -> pd.DataFrame:
        return pd.DataFrame(values, runs.problems, columns)

    tested = runs.columns[others]
    return RunsTable(
        center=frame(center),
        spread=frame(spread),
        best=frame(is_best),
        marks=frame(marks, tested),
        p_values=frame(p, tested),
        tally=pd.DataFrame([(marks == mark).sum(axis=0) for mark in MARKS], list(MARKS), tested),
        runs=frame(runs.counts),
        mean_ranks=pd.Series(mean_ranks, runs.columns),
        control=runs.columns[at],
        control_is_best=control is None,
        summary=summary,
        paired=paired,
        correct="holm" if holm else "none",
        alpha=level,
        decreasing=sign > 0,
        digits=digits,
        metric=None if metric is None else str(metric),
    )


def _check_runs(runs: Runs) -> None:
    counts = runs.counts
    if counts.max() < 2:
        raise ValueError(
            "runsTable needs several runs of each problem, but data has one row for each. Give it "
            "a (problem, run) index, as with set_index([problem, run])."
        )
    if (is_empty := ~counts.any(axis=0)).any():
        raise ValueError(
            f"data has no values of {listing(runs.columns[is_empty])}. Leave that out."
        )
    if (is_short := (counts < counts.max(axis=1, keepdims=True)).any(axis=0)).any():
        warn(f"Some runs of {listing(runs.columns[is_short])} are missing, and were left out.")


def _mean_and_sd(runs: Runs) -> tuple[Floats, Floats]:
    """The deviation is exactly 0 for equal runs, and right for values too small to square."""
    means, counts = runs.means(), runs.counts
    with np.errstate(invalid="ignore", divide="ignore"):
        span = np.fmax.reduce(runs.values, axis=1) - np.fmin.reduce(runs.values, axis=1)
        scaled = (runs.values - means[:, None]) / span[:, None]
        sd = span * np.sqrt(np.nansum(scaled**2, axis=1) / (counts - 1))
    sd = np.where(span == 0, 0, sd)
    return means, np.where((counts > 1) & np.isfinite(means), sd, np.nan)


def _median_and_iqr(runs: Runs) -> tuple[Floats, Floats]:
    ordered, counts = np.sort(runs.values, axis=1), runs.counts
    first, median, third = (_quantile(ordered, counts, share) for share in (0.25, 0.5, 0.75))
    return median, np.where(counts > 1, subtract(third, first), np.nan)


def _quantile(ordered: Floats, counts: Ints, share: float) -> Floats:
    """R's and NumPy's default quantile. NumPy's own is NaN next to an infinite value."""
    position = share * np.maximum(counts - 1, 0)
    below, above = (
        np.take_along_axis(ordered, rounded(position).astype(int)[:, None], axis=1)[:, 0]
        for rounded in (np.floor, np.ceil)
    )
    weight = position % 1
    with np.errstate(invalid="ignore"):
        return np.where(below == above, below, (1 - weight) * below + weight * above)


def _tests(runs: Runs, control: int, others: list[int], paired: bool) -> tuple[Floats, Floats]:
    """z and p by problem and algorithm. z is positive where the control's values are smaller."""
    test = signed_rank_tests if paired else rank_sum_tests
    z, p = zip(
        *(test(runs.values[:, :, j], runs.values[:, :, control]) for j in others), strict=True
    )
    return np.column_stack(z), np.column_stack(p)


def _warn_of_few_runs(runs: Runs, at: int, others: list[int], paired: bool, level: float) -> None:
    """Warn if even the most extreme runs would not be significant by an exact test."""
    n, m = int(runs.counts[:, at].max()), int(runs.counts[:, others].max())
    smallest_p = 2 / (2 ** min(n, m) if paired else math.comb(n + m, n))
    if smallest_p <= level:
        return
    consequence = (
        "Every mark is therefore '='." if paired else "Any '+' or '-' rests on an approximation."
    )
    warn(
        f"With {min(n, m)} runs the exact p-value cannot be below {smallest_p:.3g}, which is not "
        f"significant here. {consequence} More runs are needed."
    )
