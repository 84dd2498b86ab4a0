"""Simultaneous confidence intervals for the algorithms' positions in the ranking."""

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag
from scmamp._core.inputs import as_results
from scmamp._core.types import Ints, TableLike
from scmamp._kernels.pairs import Pairs, count_pairs, pairs_of
from scmamp._kernels.ranks import rank
from scmamp._kernels.rounding import join_ties
from scmamp._options import named
from scmamp.frequentist._effects import as_coverage
from scmamp.frequentist._max_t import DEFAULT_NSIM, MaxT, check_max_t_size, max_t
from scmamp.frequentist._ranking import best_first


def rankIntervals(
    data: TableLike,
    coverage: float = 0.95,
    decreasing: bool = True,
    seed: int | None = None,
    *,
    nsim: int = DEFAULT_NSIM,
    progress: bool | None = None,
) -> pd.DataFrame:
    """The positions that each algorithm could have, if there were endless problems like these.

    An algorithm's position is its place in the order of mean ranks, where 1 is the best. Its
    interval runs from 1 plus the number of algorithms that are significantly better, to k minus
    the number that are significantly worse, by the Westfall-Young test on rank differences. So
    the algorithms whose `lower` is 1 are those that could be the best. It takes at most 10^8
    problems times pairs.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns. Incomplete rows are dropped with a warning.
    coverage : float
        The chance that all the intervals hold their algorithms' true positions at once.
    decreasing : bool
        Whether higher is better.
    seed : int, optional
        For the random sign flips. By default a fresh one.
    nsim : int
        The number of sign flips. If there are no more patterns than that, all are used.
    progress : bool, optional
        Whether to show a progress bar. By default only for long work on a terminal.

    Returns
    -------
    DataFrame
        A row for each algorithm, with `mean_rank`, `lower` and `upper`. Its ``attrs`` hold
        `coverage` and `seed`.

    References
    ----------
    Mogstad, M., Romano, J. P., Shaikh, A. M. and Wilhelm, D. (2024). Inference for ranks with
    applications to mobility across neighbourhoods and academic achievement across countries. Review
    of Economic Studies, 91, 476-518.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8, 9, 7], "B": [7, 9, 4, 5, 8, 3, 8, 9],
    ...         "C": [4, 2, 3, 1, 3, 2, 5, 1]}
    >>> rankIntervals(data).reset_index()
      algorithm  mean_rank  lower  upper
    0         A      1.375      1      2
    1         B      1.625      1      2
    2         C      3.000      3      3
    """
    coverage, decreasing = as_coverage(coverage), as_flag(decreasing, "decreasing")
    table = as_results(data, infinite=True).complete()
    (n, k), alpha = table.values.shape, round(1 - coverage, 15)
    check_max_t_size(n, count_pairs(k), 1)  # Before the pairs themselves are listed.
    pairs = pairs_of(k)
    found = max_t(table.values, pairs, "friedman", seed=seed, nsim=nsim, progress=progress)
    if not found.omnibus.exact and (nsim + 1) * alpha < 1:
        warn(
            f"{nsim} draws are too few to tell any two algorithms apart at a coverage of "
            f"{coverage}. Raise {named('nsim')}."
        )
    lower, upper = position_bounds(found, pairs, alpha, decreasing)
    means = rank(best_first(join_ties(table.values), decreasing)).mean(axis=0)
    intervals = pd.DataFrame(
        {"mean_rank": means, "lower": lower, "upper": upper}, table.columns.rename("algorithm")
    )
    intervals.attrs = {"coverage": coverage, "seed": found.omnibus.seed}
    return intervals


def position_bounds(found: MaxT, pairs: Pairs, alpha: float, decreasing: bool) -> tuple[Ints, Ints]:
    """The best and the worst position of each column, given max-T on all pairs."""
    first_leads, differs = (found.statistics > 0) == decreasing, found.adjusted <= alpha
    winners = np.where(first_leads, pairs.first, pairs.second)[differs]
    losers = np.where(first_leads, pairs.second, pairs.first)[differs]
    k = pairs.k
    return 1 + np.bincount(losers, minlength=k), k - np.bincount(winners, minlength=k)
