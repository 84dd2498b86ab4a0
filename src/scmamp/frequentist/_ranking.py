"""Ranks within problems, and what the rank tests do about missing values."""

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_flag, ignore
from scmamp._core.inputs import Table, as_results
from scmamp._core.types import Floats, TableLike
from scmamp._differences import frequentist as differences
from scmamp._kernels.blocked import Ranking, Scheme, rank_blocks


def rankMatrix(
    data: TableLike, decreasing: bool = True, *, r_compat: bool = True, **ignored: object
) -> pd.DataFrame:
    """Rank the algorithms within each problem. Ties get their mean rank.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns.
    decreasing : bool
        Whether the largest value gets rank 1, that is, whether higher is better.
    r_compat : bool
        If False, drop a row with a missing value rather than rank that value last, and let values
        tie that differ only by binary rounding.

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> rankMatrix({"A": [0.9, 0.8], "B": [0.7, 0.8], "C": [0.4, 0.9]})
         A    B    C
    0  1.0  2.0  3.0
    1  2.5  2.5  1.0
    """
    ignore("rankMatrix", ignored, ("alpha",))
    table = rankable(as_results(data, min_rows=1, infinite=True), r_compat, min_rows=1)
    return table.frame(ranked(best_first(table.values, decreasing), "friedman", r_compat).ranks)


def rankable(table: Table, r_compat: bool, min_rows: int = 2) -> Table:
    """The rows that get ranked: all of them if R is followed, else the complete ones."""
    as_flag(r_compat, "r_compat")
    incomplete = table.incomplete
    if not incomplete.any():
        return table
    if differences.MISSING_RANKED_LAST.follow_r(r_compat, table.rows[incomplete]):
        return table
    return table.complete(min_rows)


def ranked(values: Floats, scheme: Scheme, r_compat: bool, long_double: bool = True) -> Ranking:
    """Ranks with ties by exact equality if R is followed, else with those that rounding broke."""
    if scheme != "friedman" and np.isinf(values).any():
        differences.INFINITE_VALUES.note()
    as_r = rank_blocks(values, scheme, long_double=as_flag(long_double, "long_double"))
    if r_compat:
        return as_r
    mended = rank_blocks(values, scheme, mend_ties=True)
    if (mended.ranks != as_r.ranks).any() or (mended.weights != as_r.weights).any():
        differences.BINARY_ROUNDING.note()
    return mended


def standard_error(ranking: Ranking, published: bool) -> float:
    """Of a difference of two mean ranks: the published one, or the true one given the ties."""
    if not published and ranking.within(True) != ranking.within(False):
        differences.PAIRS_NO_TIE_CORRECTION.note()
    return ranking.standard_error(published, tie_correction=True)


def best_first(values: Floats, decreasing: bool) -> Floats:
    """The values with the sign that makes the best the smallest."""
    return -values if as_flag(decreasing, "decreasing") else values
