"""Unadjusted p-values for all pairs of algorithms, or for each against a control."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from scmamp._core.arguments import ignore
from scmamp._core.columns import column_position
from scmamp._core.inputs import Table, as_results
from scmamp._core.types import Column, Floats, TableLike
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._differences.frequentist import CONTROL_FAILS
from scmamp._kernels.blocked import Scheme
from scmamp._kernels.pairs import Pairs
from scmamp.frequentist._pair_tests import (
    PairTest,
    RankPairs,
    custom_pairs,
    family,
    pairable,
    tukey_pairs,
)
from scmamp.frequentist._ranking import rankable

#: What scripts pass to a post-hoc test, and R swallows.
_IGNORED = ("alpha", "decreasing", "correct", "use_rank")


def friedmanPost(
    data: TableLike, control: Column | None = None, *, r_compat: bool = True, **ignored: object
) -> pd.DataFrame:
    """Two-sided, unadjusted p-values for the differences of mean Friedman ranks.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns.
    control : str or int, optional
        The name or 1-based position of the algorithm to compare the others with.
    r_compat : bool
        If False, correct for ties, let numbers tie that differ only by binary rounding, and drop
        incomplete rows rather than rank NaN last.

    Returns
    -------
    DataFrame
        Symmetric with a NaN diagonal; with a control, one row with NaN at the control.

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> friedmanPost(data, control="A").round(4)
        A       B       C
    0 NaN  0.1489  0.0039
    """
    ignore("friedmanPost", ignored, _IGNORED)
    return _rank_post(data, "friedman", control, r_compat)


def friedmanAlignedRanksPost(
    data: TableLike,
    control: Column | None = None,
    *,
    r_compat: bool = True,
    long_double: bool = True,
    **ignored: object,
) -> pd.DataFrame:
    """As `friedmanPost`, for aligned ranks.

    R's standard error is too small. Pass ``r_compat=False`` for a test that holds its level.
    `long_double` is as for `friedmanAlignedRanksTest`.

    References
    ----------
    Garcia, S., Fernandez, A., Luengo, J. and Herrera, F. (2010). Advanced nonparametric tests for
    multiple comparisons in the design of experiments in computational intelligence and data mining.
    Information Sciences, 180, 2044-2064.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> print(friedmanAlignedRanksPost(data, r_compat=False).loc["A", "C"].round(7))
    0.0026137
    """
    ignore("friedmanAlignedRanksPost", ignored, _IGNORED)
    return _rank_post(data, "aligned ranks", control, r_compat, long_double)


def quadePost(
    data: TableLike, control: Column | None = None, *, r_compat: bool = True, **ignored: object
) -> pd.DataFrame:
    """As `friedmanPost`, for Quade's weighted ranks.

    R's standard error is right only for three algorithms. Pass ``r_compat=False`` for a test that
    holds its level.

    References
    ----------
    Garcia, S., Fernandez, A., Luengo, J. and Herrera, F. (2010). Advanced nonparametric tests for
    multiple comparisons in the design of experiments in computational intelligence and data mining.
    Information Sciences, 180, 2044-2064.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> quadePost(data, control="B").round(4)
            A   B       C
    0  0.3542 NaN  0.0882
    """
    ignore("quadePost", ignored, _IGNORED)
    return _rank_post(data, "quade", control, r_compat)


def tukeyPost(data: TableLike, control: Column | None = None, **ignored: object) -> pd.DataFrame:
    """Tukey's p-values for the differences of means, in the shapes of `friedmanPost`.

    They are already adjusted for all pairs, even with a control. As in R, the test ignores that
    the rows pair the values.

    References
    ----------
    Tukey, J. W. (1949). Comparing individual means in the analysis of variance. Biometrics, 5,
    99-114.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> tukeyPost(data, control=1).round(5)
        A        B        C
    0 NaN  0.06717  0.00028
    """
    ignore("tukeyPost", ignored, _IGNORED)
    table = as_results(data).complete()
    if isinstance(control, str):
        CONTROL_FAILS.note()
    return _post(table, _family(table, control), tukey_pairs)


def customPost(
    data: TableLike,
    control: Column | None = None,
    test: Callable[..., Any] | None = None,
    **options: object,
) -> pd.DataFrame:
    """Unadjusted p-values from any test of two samples, in the shapes of `friedmanPost`.

    Parameters
    ----------
    data, control
        As for `friedmanPost`. A row with a missing value is dropped from the pairs it touches.
    test : callable
        Called as ``test(x, y, **options)`` once for each pair, where x is the earlier column or
        the control. It returns a p-value or a result that holds one, as SciPy's tests do.

    References
    ----------
    Calvo, B. and Santafe, G. (2016). scmamp: Statistical comparison of multiple algorithms in
    multiple problems. The R Journal, 8(1), 248-256.

    Examples
    --------
    >>> from scipy.stats import ttest_rel
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> customPost(data, "A", ttest_rel, alternative="greater").round(4)
        A       B       C
    0 NaN  0.0228  0.0013
    """
    if not callable(test):
        raise TypeError(f"test must be a function such as scipy.stats.ttest_rel, not {test!r}.")
    table = pairable(as_results(data), r_compat=True)
    if table.incomplete.any():
        INCOMPLETE_DROPPED.note()
    p = _post(table, _family(table, control), custom_pairs(test, options))
    return with_side(p, options.get("alternative"))


def p_frame(table: Table, pairs: Pairs, p: Floats) -> pd.DataFrame:
    """The p-values of a family in R's shape."""
    matrix = pairs.matrix(p)
    return table.square(matrix) if pairs.control is None else table.row(matrix)


def with_side(p: pd.DataFrame, alternative: object) -> pd.DataFrame:
    """Mark one-sided p-values. The plots would take a large one for "no difference"."""
    if alternative in ("greater", "less"):
        p.attrs["alternative"] = alternative
    return p


def _rank_post(
    data: TableLike, scheme: Scheme, control: object, r_compat: bool, long_double: bool = True
) -> pd.DataFrame:
    table = rankable(as_results(data, infinite=True), r_compat)
    pairs = _family(table, control)
    return _post(table, pairs, RankPairs.set_up(scheme, pairs.k, r_compat, long_double))


def _family(table: Table, control: object) -> Pairs:
    position = None if control is None else column_position(table.columns, control, "control")
    return family(len(table.columns), position)


def _post(table: Table, pairs: Pairs, test: PairTest) -> pd.DataFrame:
    return p_frame(table, pairs, test(table.values, pairs))
