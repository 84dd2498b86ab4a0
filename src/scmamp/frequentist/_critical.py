"""Tests that give a critical difference: Nemenyi's for mean ranks, Tukey's for means."""

import math
from collections.abc import Hashable

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_alpha, as_count, as_flag, ignore
from scmamp._core.inputs import Table, as_results
from scmamp._core.results import HTest, NamedVector, extra, result
from scmamp._core.types import Floats, TableLike
from scmamp._differences.frequentist import NEMENYI_DF, TUKEY_QUANTILE, TUKEY_QUANTILE_NOT_FOUND
from scmamp._kernels.parametric import one_way, standardise, unit
from scmamp._kernels.studentized_range import upper_quantile, upper_tail
from scmamp.frequentist._means import one_way_values
from scmamp.frequentist._pair_tests import family
from scmamp.frequentist._ranking import best_first, rankable, ranked, standard_error


@result
class CriticalDifferenceResult(HTest):
    """A critical difference, as `statistic`, and the differences to hold against it.

    Attributes
    ----------
    statistic : float
        The critical difference.
    parameter : Series
        The number of algorithms and the degrees of freedom.
    diff_matrix : DataFrame
        The symmetric matrix of differences. Tukey's are absolute. Nemenyi's are signed, as in R:
        the earlier column's mean rank minus the later one's.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic, as R prints them.
    """

    statistic: float
    parameter: NamedVector["pd.Series[float]"] = NamedVector()
    method: str
    data_name: str
    diff_matrix: pd.DataFrame
    statistic_name: str = extra()


@result
class NemenyiResult(CriticalDifferenceResult):
    """Nemenyi's critical difference, with the verdict on each pair.

    Attributes
    ----------
    statistic, parameter, diff_matrix, method, data_name, statistic_name
        As in `CriticalDifferenceResult`. `statistic` is the critical difference.
    q : float
        The critical difference in standard errors.
    mean_ranks : Series
        The best algorithm has the smallest.
    pairs : DataFrame
        A row for each pair, with the columns first, second, rank_difference, statistic (on the
        scale of `q`), p_value and significant.
    cliques : tuple of tuples
        The longest runs of two or more algorithms, best first, whose ends do not differ
        significantly. These are the bars of the diagram.
    n_used, n_dropped : int
        The numbers of problems that were ranked, and that were left out as incomplete.
    """

    q: float = extra()
    mean_ranks: "pd.Series[float]" = extra()
    pairs: pd.DataFrame = extra()
    cliques: tuple[tuple[Hashable, ...], ...] = extra()
    n_used: int = extra()
    n_dropped: int = extra()


def nemenyiTest(
    data: TableLike,
    alpha: float = 0.05,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    tie_correction: bool | None = None,
    **ignored: object,
) -> NemenyiResult:
    """Nemenyi's test: how far apart two mean ranks must be to differ significantly.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns.
    alpha : float
        The family-wise significance level.
    decreasing : bool
        Whether higher is better.
    r_compat : bool
        If False, use infinite degrees of freedom as Demsar (2006) does, let values tie that differ
        only by binary rounding, and drop incomplete rows.
    tie_correction : bool, optional
        Whether ties within problems shrink the critical difference, as they shrink the spread of
        the ranks. By default they do with ``r_compat=False``. Pass False for Demsar's formula.

    References
    ----------
    Nemenyi, P. B. (1963). Distribution-free Multiple Comparisons. PhD thesis, Princeton University.

    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> test = nemenyiTest(data)
    >>> round(test.statistic, 4), test.cliques
    (1.4997, (('A', 'B'), ('B', 'C')))
    """
    ignore("nemenyiTest", ignored, ("p_adjust", "p_adjust_method", "correct"))
    alpha, given = as_alpha(alpha), as_results(data, infinite=True)
    table = rankable(given, r_compat)
    n, k = table.values.shape
    df = k * (n - 1) if NEMENYI_DF.follow_r(r_compat) else math.inf
    ranking = ranked(best_first(table.values, decreasing), "friedman", r_compat)
    published = (
        r_compat if tie_correction is None else not as_flag(tie_correction, "tie_correction")
    )
    q, error = upper_quantile(alpha, k, df) / math.sqrt(2), standard_error(ranking, published)
    pairs, means, labels = family(k), ranking.means, table.columns.to_numpy()
    gaps = pairs.gaps(means)
    statistics = standardise(np.abs(pairs.gaps(ranking.sums)), n * error)
    verdicts = {
        "first": labels[pairs.first],
        "second": labels[pairs.second],
        "rank_difference": gaps,
        "statistic": statistics,
        "p_value": upper_tail(math.sqrt(2) * statistics, k, df),
        "significant": statistics > q,
    }
    return NemenyiResult(
        statistic=q * error,
        parameter={"k": k, "df": df},
        method="Nemenyi test",
        data_name="data",
        diff_matrix=_differences(table, pairs.matrix(gaps, fill=0.0)),
        statistic_name="Critical difference",
        q=q,
        mean_ranks=pd.Series(means, index=table.columns),
        pairs=pd.DataFrame(verdicts, copy=False),
        cliques=tuple(tuple(labels[run].tolist()) for run in _cliques(means, q * error)),
        n_used=n,
        n_dropped=len(given.rows) - n,
    )


def nemenyiCriticalValue(k: int, alpha: float = 0.05) -> float:
    """The q of Demsar (2006): the studentized range quantile at infinite df, over sqrt(2).

    The critical difference for N problems without ties is ``q * sqrt(k * (k + 1) / (6 * N))``.

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> round(nemenyiCriticalValue(4), 3)
    2.569
    """
    return upper_quantile(as_alpha(alpha), as_count(k, "k", 2), math.inf) / math.sqrt(2)


def tukeyTest(
    data: TableLike, alpha: float = 0.05, *, r_compat: bool = True
) -> CriticalDifferenceResult:
    """Tukey's test: how far apart two means must be to differ significantly.

    As in R, it ignores that the rows pair the values.

    Parameters
    ----------
    data : table
        One column for each algorithm. Incomplete rows are dropped with a warning.
    alpha : float
        The family-wise significance level.
    r_compat : bool
        R's critical difference is far too small. Pass False for the right one.

    References
    ----------
    Tukey, J. W. (1949). Comparing individual means in the analysis of variance. Biometrics, 5,
    99-114.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(tukeyTest(data, r_compat=False).statistic, 4)
    2.4844
    """
    alpha, table = as_alpha(alpha), as_results(data).complete()
    (n, k), scale = table.values.shape, unit(table.values).item()
    layout = one_way(one_way_values(table.values, r_compat) / scale)
    tail = 1 - alpha if TUKEY_QUANTILE.follow_r(as_flag(r_compat, "r_compat")) else alpha
    if r_compat:
        TUKEY_QUANTILE_NOT_FOUND.note()
    pairs = family(k)
    return CriticalDifferenceResult(
        statistic=upper_quantile(tail, k, layout.df) * math.sqrt(layout.variance / n) * scale,
        parameter={"K": k, "df2": layout.df},
        method="Tukey test",
        data_name="data",
        diff_matrix=_differences(table, pairs.matrix(np.abs(pairs.gaps(layout.means)) * scale)),
        statistic_name="Critical difference",
    )


def _differences(table: Table, matrix: Floats) -> pd.DataFrame:
    """The labelled matrix, marked so that the plots do not take it for p-values."""
    frame = table.square(matrix)
    frame.attrs["differences"] = True
    return frame


def _cliques(means: Floats, critical_difference: float) -> list[list[int]]:
    order = means.argsort(kind="stable")
    ends = means[order].searchsorted(means[order] + critical_difference, side="right")
    return [
        order[start:end].tolist()
        for start, end in enumerate(ends)
        if end > start + 1 and (start == 0 or end > ends[start - 1])
    ]
