"""Tests of whether any of the algorithms differ."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import pandas as pd

from scmamp._core.arguments import as_flag, ignore
from scmamp._core.inputs import as_results
from scmamp._core.results import HTest, NamedVector, extra, result
from scmamp._core.types import TableLike
from scmamp._differences.frequentist import (
    NO_SPREAD,
    NO_TIE_CORRECTION,
    PERFECT_AGREEMENT,
    SMALL_TABLES,
)
from scmamp._kernels import rearrangements
from scmamp._kernels.blocked import Ranking, Scheme, chi_squared_test, f_test
from scmamp._kernels.parametric import one_way, unit_scaled
from scmamp.frequentist._means import one_way_values
from scmamp.frequentist._ranking import rankable, ranked

#: What scripts pass to an omnibus test, and R swallows.
_IGNORED = ("alpha", "control", "correct", "use_rank", "na_rm")
_MOST_REARRANGED = 10_000

PMethod: TypeAlias = Literal["asymptotic", "exact", "monte carlo"]


@result
class RankTestResult(HTest):
    """A rank-based omnibus test.

    Attributes
    ----------
    statistic, p_value : float
        The test statistic and its p-value.
    parameter : Series
        The degrees of freedom.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic, as R prints them.
    mean_ranks : Series
        Under the test's own scheme of ranks. The best algorithm has the smallest.
    ranks : DataFrame
        The ranks in each problem. Quade's test weights them by the rank of the problem's range.
    standard_error : float
        Of a difference of two mean ranks, as the matching post-hoc test uses it.
    n_used, n_dropped : int
        The numbers of problems that were ranked, and that were left out as incomplete.
    p_method : {"asymptotic", "exact", "monte carlo"}
        Whether the p-value is from the large-sample distribution, from all arrangements of the
        rows, or from a sample of them.
    """

    statistic: float
    parameter: NamedVector["pd.Series[float]"] = NamedVector()
    p_value: float
    method: str
    data_name: str
    statistic_name: str = extra()
    mean_ranks: "pd.Series[float]" = extra()
    ranks: pd.DataFrame = extra()
    standard_error: float = extra()
    n_used: int = extra()
    n_dropped: int = extra()
    p_method: PMethod = extra(default="asymptotic")

    def _details(self) -> list[str]:
        if self.p_method == "monte carlo":
            return [f"The p-value is from {rearrangements.DRAWS} random arrangements of the rows."]
        return ["The p-value is exact."] if self.p_method == "exact" else []


@result
class AnovaResult(HTest):
    """A one-way analysis of variance.

    Attributes
    ----------
    statistic, p_value : float
        The test statistic and its p-value.
    parameters : Series
        The degrees of freedom between and within the algorithms.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic, as R prints them.
    """

    statistic: float
    p_value: float
    parameters: NamedVector["pd.Series[float]"] = NamedVector()
    method: str
    data_name: str
    statistic_name: str = extra()


def friedmanTest(
    data: TableLike,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    exact: bool | None = None,
    **ignored: object,
) -> RankTestResult:
    """Friedman's test on the ranks within problems.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns.
    decreasing : bool
        Whether higher is better. It orients the reported ranks, and leaves the test as it is.
    r_compat : bool
        If False, correct for ties, let numbers tie that differ only by binary rounding, drop
        incomplete rows rather than rank NaN last, and give small tables a permutation p-value.
    exact : bool, optional
        Whether the p-value comes from rearranging each row rather than from the large-sample
        distribution. By default it does with ``r_compat=False``, if the rows have at most 2^50
        arrangements: 50 problems for 2 algorithms, 19 for 3, 10 for 4, 7 for 5, and more with
        ties. Where the exact distribution would take too long, 99,999 random arrangements stand
        in for it, the same ones in every call. True takes at most 10,000 values.

    References
    ----------
    Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the
    analysis of variance. Journal of the American Statistical Association, 32, 675-701.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(friedmanTest(data).p_value, 4)
    0.0155
    """
    ignore("friedmanTest", ignored, _IGNORED)
    names = "Friedman's rank sum test", "Friedman's chi-squared"
    return _rank_test(data, "friedman", chi_squared_test, names, decreasing, r_compat, exact)


def imanDavenportTest(
    data: TableLike,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    exact: bool | None = None,
    **ignored: object,
) -> RankTestResult:
    """Iman and Davenport's F version of Friedman's test, which is less conservative.

    The arguments are those of `friedmanTest`.

    References
    ----------
    Iman, R. L. and Davenport, J. M. (1980). Approximations of the critical region of the Friedman
    statistic. Communications in Statistics: Theory and Methods, 9, 571-595.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(imanDavenportTest(data).statistic, 3)
    11.364
    """
    ignore("imanDavenportTest", ignored, _IGNORED)
    method = "Iman Davenport's correction of Friedman's rank sum test"
    names = method, "Corrected Friedman's chi-squared"
    test = _rank_test(data, "friedman", f_test, names, decreasing, r_compat, exact)
    if test.statistic == math.inf:
        PERFECT_AGREEMENT.note()
    return test


def friedmanAlignedRanksTest(
    data: TableLike,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    exact: bool | None = None,
    long_double: bool = True,
    **ignored: object,
) -> RankTestResult:
    """Hodges and Lehmann's test, which ranks all values together after centring each problem.

    The arguments are those of `friedmanTest`. In R, the rounding of the row means decides which
    values tie. ``long_double=False`` rounds them as R does where it has no long doubles, as on ARM
    Macs. With ``r_compat=False`` that rounding has no effect.

    References
    ----------
    Hodges, J. L. and Lehmann, E. L. (1962). Rank methods for combination of independent experiments
    in analysis of variance. Annals of Mathematical Statistics, 33, 482-497.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(friedmanAlignedRanksTest(data).p_value, 4)
    0.0108
    """
    ignore("friedmanAlignedRanksTest", ignored, _IGNORED)
    names = "Friedman's Aligned Rank Test for Multiple Comparisons", "T"
    return _rank_test(
        data, "aligned ranks", chi_squared_test, names, decreasing, r_compat, exact, long_double
    )


def quadeTest(
    data: TableLike,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    exact: bool | None = None,
    **ignored: object,
) -> RankTestResult:
    """Quade's test, which gives more weight to problems with a wider range.

    The arguments are those of `friedmanTest`. The statistic is an F on k - 1 and (k - 1)(N - 1)
    degrees of freedom; as in R, `parameter` holds only the first.

    References
    ----------
    Quade, D. (1979). Using weighted rankings in the analysis of complete blocks with additive block
    effects. Journal of the American Statistical Association, 74, 680-683.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(quadeTest(data).p_value, 5)
    0.01105
    """
    ignore("quadeTest", ignored, _IGNORED)
    names = "Quade for Multiple Comparisons", "T"
    return _rank_test(data, "quade", f_test, names, decreasing, r_compat, exact)


def anovaTest(data: TableLike, *, r_compat: bool = True, **ignored: object) -> AnovaResult:
    """One-way analysis of variance. As in R, it ignores that the rows pair the values.

    Parameters
    ----------
    data : table
        One column for each algorithm. Incomplete rows are dropped with a warning.
    r_compat : bool
        If False, values that differ only by binary rounding are equal.

    References
    ----------
    Fisher, R. A. (1925). Statistical Methods for Research Workers. Oliver and Boyd.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(anovaTest(data).statistic, 3)
    13.684
    """
    ignore("anovaTest", ignored, (*_IGNORED, "decreasing"))
    layout = one_way(unit_scaled(one_way_values(as_results(data).complete().values, r_compat)))
    if not layout.variance:
        NO_SPREAD.note()
    statistic, p_value = layout.f_test()
    return AnovaResult(
        statistic=statistic,
        p_value=p_value,
        parameters={"df1": len(layout.means) - 1, "df2": layout.df},
        method="F-test for K population means (Analysis of Variance)",
        data_name="data",
        statistic_name="F statistic",
    )


def _rank_test(
    data: TableLike,
    scheme: Scheme,
    test: Callable[[Ranking, bool], tuple[float, float]],
    names: tuple[str, str],
    decreasing: bool,
    r_compat: bool,
    exact: bool | None,
    long_double: bool = True,
) -> RankTestResult:
    given = as_results(data, infinite=True)
    table = rankable(given, r_compat)
    n, k = table.values.shape
    # R always ranks downwards here, which shows only where it ranks a missing value last.
    ranking = ranked(-table.values, scheme, r_compat, long_double)
    statistic, p_value = test(ranking, not r_compat)
    if not r_compat and ranking.within(True) != ranking.within(False):
        NO_TIE_CORRECTION.note()
    p_value, p_method = _permutation_p_value(ranking, exact, r_compat) or (p_value, "asymptotic")
    if not as_flag(decreasing, "decreasing"):
        ranking = ranking.reversed()
    both_df = test is f_test and scheme == "friedman"
    return RankTestResult(
        statistic=statistic,
        parameter={"df1": k - 1, "df2": (k - 1) * (n - 1)} if both_df else {"df": k - 1},
        p_value=p_value,
        method=names[0],
        data_name="data",
        statistic_name=names[1],
        mean_ranks=pd.Series(ranking.means, index=table.columns),
        ranks=table.frame(ranking.ranks),
        standard_error=ranking.standard_error(published=r_compat, tie_correction=True),
        n_used=n,
        n_dropped=len(given.rows) - n,
        p_method=p_method,
    )


def _permutation_p_value(
    ranking: Ranking, exact: bool | None, r_compat: bool
) -> tuple[float, PMethod] | None:
    """The p-value over the arrangements of each row, if that is asked for or the table is small."""
    scores = ranking.weights[:, None] * ranking.ranks
    if exact is None:
        if r_compat or not rearrangements.is_small(scores):
            return None
    elif not as_flag(exact, "exact"):
        return None
    elif (size := rearrangements.varying_rows(scores).size) > _MOST_REARRANGED:
        raise ValueError(
            f"exact=True takes at most {_MOST_REARRANGED:,} values in rows that are not wholly "
            f"tied, but there are {size:,}. Leave it out: the approximation is good at this size."
        )
    SMALL_TABLES.note()
    p_value, is_exact = rearrangements.permutation_p_value(scores)
    return p_value, "exact" if is_exact else "monte carlo"
