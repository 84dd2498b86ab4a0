"""Ranks within problems, and what the rank tests do about missing values."""

import pandas as pd

from scmamp._core.arguments import as_flag, ignore
from scmamp._core.inputs import Table, as_results
from scmamp._core.types import Floats, TableLike
from scmamp._differences.frequentist import MISSING_RANKED_LAST
from scmamp._kernels.ranks import rank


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
        Whether to rank a missing value last, as R does, rather than drop its row.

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
    table = rankable(as_results(data, min_rows=1), r_compat, min_rows=1)
    return table.frame(rank(best_first(table.values, decreasing)))


def rankable(table: Table, r_compat: bool, min_rows: int = 2) -> Table:
    """The rows that get ranked: all of them if R is followed, else the complete ones."""
    as_flag(r_compat, "r_compat")
    incomplete = table.incomplete
    if not incomplete.any() or MISSING_RANKED_LAST.follow_r(r_compat, table.rows[incomplete]):
        return table
    return table.complete(min_rows)


def best_first(values: Floats, decreasing: bool) -> Floats:
    """The values with the sign that makes the best the smallest."""
    return -values if as_flag(decreasing, "decreasing") else values
