"""The interquartile mean of each algorithm's runs, with a stratified bootstrap interval."""

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_count, as_seed
from scmamp._core.progress import as_progress, progress_bar
from scmamp._core.runs import Runs, as_runs
from scmamp._core.types import Floats, TableLike
from scmamp._kernels.bootstrap import interquartile_mean, stratified_resamples
from scmamp._options import named
from scmamp.frequentist._effects import as_coverage

#: The most values times draws, which take a few minutes.
_MOST_WORK = 2 * 10**10


def interquartileMeans(
    data: TableLike,
    *,
    coverage: float = 0.95,
    nsim: int = 9999,
    seed: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """The mean of the middle half of each algorithm's runs on all problems, with an interval.

    The scores of all problems are pooled, so they must be on one scale: normalise them first. The
    interval is a percentile bootstrap that resamples the runs within each problem. It shows how
    much the figure depends on the luck of the runs on these problems, and not how it would change
    on other problems. It is too narrow with fewer than about 10 runs.

    Parameters
    ----------
    data : table
        Algorithms in columns, and a row for each run, with the row index (problem, run). Missing
        runs are left out.
    coverage : float
        The confidence level of each interval.
    nsim : int
        The number of bootstrap samples.
    seed : int, optional
        By default a fresh one.
    progress : bool, optional
        Whether to show a progress bar. By default only for long work on a terminal.

    Returns
    -------
    DataFrame
        A row for each algorithm, with `iqm`, `lower` and `upper`. Its ``attrs`` hold `coverage`
        and `seed`.

    References
    ----------
    Agarwal, R., Schwarzer, M., Castro, P. S., Courville, A. and Bellemare, M. G. (2021). Deep
    reinforcement learning at the edge of the statistical precipice. Advances in Neural Information
    Processing Systems, 34.

    Examples
    --------
    >>> import pandas as pd
    >>> index = pd.MultiIndex.from_product([["maze", "pong"], range(4)])
    >>> runs = pd.DataFrame({"A": [1, 2, 3, 9, 4, 5, 5, 6], "B": [2, 2, 3, 3, 1, 2, 4, 4]}, index)
    >>> interquartileMeans(runs, seed=1)["iqm"].to_dict()
    {'A': 4.25, 'B': 2.5}
    """
    coverage, nsim, seed = as_coverage(coverage), as_count(nsim, "nsim"), as_seed(seed)
    runs = as_runs(data, min_columns=1)
    _check_runs(runs)
    if (size := int(runs.counts.sum())) * nsim > _MOST_WORK:
        raise ValueError(
            f"With {size:,} values, {named('nsim')} can be at most {_MOST_WORK // size:,}, "
            f"not {nsim:,}."
        )
    rows = []
    with progress_bar("Bootstrap", nsim * len(runs.columns), as_progress(progress)) as bar:
        for by_problem in runs.values.transpose(2, 0, 1):
            present = ~np.isnan(by_problem)
            values = by_problem[present]
            means: list[Floats] = []
            # Each algorithm starts from the seed, so that the other columns do not affect it.
            for samples in stratified_resamples(values, present.sum(axis=1), nsim, seed):
                means.append(interquartile_mean(samples))
                bar.update(len(samples))
            limits = np.quantile(np.concatenate(means), [(1 - coverage) / 2, (1 + coverage) / 2])
            rows.append([float(interquartile_mean(values)), *limits])
    found = pd.DataFrame(rows, runs.columns.rename("algorithm"), ["iqm", "lower", "upper"])
    found.attrs = {"coverage": coverage, "seed": seed}
    return found


def _check_runs(runs: Runs) -> None:
    """Every algorithm needs finite runs on every problem, and more than one somewhere."""
    counts, names = runs.counts, runs.columns
    if (infinite := np.isinf(runs.values).any(axis=(0, 1))).any():
        raise ValueError(
            f"data has an infinite value for {listing(names[infinite])}, which has no mean. "
            "Replace it with the worst finite score."
        )
    if not counts.all():
        column = int(counts.all(axis=0).argmin())
        raise ValueError(
            f"Column {quote(names[column])} of data has no run on "
            f"{listing(runs.problems[counts[:, column] == 0])}, so its mean would cover other "
            "problems than the rest. Leave out the algorithm or those problems."
        )
    if (single := counts.max(axis=0) == 1).any():
        raise ValueError(
            f"The interval resamples runs, but data has only one run on each problem for "
            f"{listing(names[single])}. It needs a row for each run, with the row index "
            "(problem, run)."
        )
    if (uneven := counts.min(axis=0) < counts.max(axis=0)).any():
        warn(
            f"The number of runs differs between problems for {listing(names[uneven])}. "
            "Problems with more runs weigh more in the interquartile mean."
        )
