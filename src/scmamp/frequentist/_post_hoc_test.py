"""A whole post-hoc analysis: summary, raw p-values and corrected p-values."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from scmamp._alerts import quote, warn
from scmamp._core import printing
from scmamp._core.arguments import as_flag, choose, declared, ignore
from scmamp._core.columns import as_list, column_position
from scmamp._core.inputs import Table
from scmamp._core.results import Result, result
from scmamp._core.types import Alternative, Column, Columns, Floats, TableLike
from scmamp._differences import frequentist as differences
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._kernels.blocked import Scheme
from scmamp._kernels.ranks import rank
from scmamp._kernels.row_means import row_means
from scmamp.frequentist import _pair_tests
from scmamp.frequentist._corrections import ALL_PAIRS_ONLY, Correction
from scmamp.frequentist._corrector import Corrector
from scmamp.frequentist._groups import Selection
from scmamp.frequentist._post_hoc import p_frame
from scmamp.frequentist._ranking import best_first, rankable

TestName: TypeAlias = Literal["friedman", "aligned ranks", "quade", "tukey", "wilcoxon", "t-test"]
_Test: TypeAlias = TestName | Callable[..., Any]
_SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
_EXTREMES = {"max": np.argmax, "min": np.argmin}


@result
class PostHocResult(Result):
    """The result of `postHocTest`, which describes the shapes of the fields.

    Attributes
    ----------
    summary : DataFrame
        The summary of each algorithm's values or ranks.
    raw_pval, corrected_pval : DataFrame
        The p-values before and after the correction for multiple comparisons.
    """

    summary: pd.DataFrame
    raw_pval: pd.DataFrame
    corrected_pval: pd.DataFrame

    def __repr__(self) -> str:
        parts = self._r_fields().items()
        return "\n".join(f"${name}\n{printing.format_result_frame(f)}\n" for name, f in parts)

    def _repr_html_(self) -> str:
        parts = self._r_fields().items()
        return "".join(f"<p><b>{name}</b></p>{f.to_html(na_rep='NA')}" for name, f in parts)


def postHocTest(
    data: TableLike,
    algorithms: Columns | None = None,
    group_by: Columns | None = None,
    test: _Test = "friedman",
    control: Column | None = None,
    use_rank: bool = False,
    sum_fun: Callable[..., Any] = np.mean,
    correct: Correction = "finner",
    alpha: float = 0.05,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    alternative: Alternative | None = None,
    **options: Any,
) -> PostHocResult:
    """Compare all pairs of algorithms, or each with a control, and correct the p-values.

    Parameters
    ----------
    data : table
        Problems in rows; algorithms, and any columns that describe the problems, in columns.
    algorithms : names or 1-based positions, optional
        By default, all columns outside `group_by`. If there are exactly two and no `control`, the
        second becomes the control.
    group_by : names or 1-based positions, optional
        Columns, or named index levels, whose values split the rows. Each group is tested on its
        own, and all p-values are corrected as one family.
    test : {"friedman", "aligned ranks", "quade", "tukey", "wilcoxon", "t-test"} or callable
        A function is used as in `customPost`.
    control : str or int, optional
        A name, a 1-based position in `data`, or "max" or "min" for the algorithm with the largest
        or smallest summary in each group. With `use_rank`, "min" is the best.
    use_rank : bool
        Whether to summarise ranks rather than values. The tests do not depend on it.
    sum_fun : callable
        Summarises one algorithm's values, given as a Series without missing values.
    correct : str or callable
        "shaffer" or "bergmann" (all pairs without groups), "holland", "finner", "rom", "li",
        "holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr" or "none"; or a function
        from an array of p-values to the corrected ones.
    alpha : float
        The level for Rom's correction.
    decreasing : bool
        Whether higher is better, for `use_rank`.
    r_compat : bool
        Whether to give R's numbers even where they are wrong, with a warning.
    alternative : {"two.sided", "greater", "less"}, optional
        Of the earlier column or the control against the other, for "t-test" and "wilcoxon".
    **options
        Passed to `test` if it is a function, as `alternative` is.

    Returns
    -------
    PostHocResult
        `summary` has one row; `raw_pval` and `corrected_pval` have the shapes of `friedmanPost`.
        With groups, `summary` and the p-values against a control have the group columns and a row
        for each group, and the p-values of all pairs have the row index (groups..., algorithm).

    References
    ----------
    Calvo, B. and Santafe, G. (2016). scmamp: Statistical comparison of multiple algorithms in
    multiple problems. The R Journal, 8(1), 248-256.

    Garcia, S. and Herrera, F. (2008). An extension on "Statistical comparisons of classifiers over
    multiple data sets" for all pairwise comparisons. Journal of Machine Learning Research, 9,
    2677-2694.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> postHocTest(data, correct="bergmann", use_rank=True).corrected_pval.round(4)
            A       B       C
    A     NaN  0.1489  0.0117
    B  0.1489     NaN  0.1489
    C  0.0117  0.1489     NaN
    """
    test = test if callable(test) else choose(test, get_args(TestName), "test")
    if alternative is not None:
        options["alternative"] = alternative
    selection = Selection.of(data, algorithms, group_by)
    given = selection.table()
    k = len(given.columns)
    chosen = _control(selection, control, algorithms, options)
    one_family_of_pairs = (chosen is None or k == 2) and not selection.group_by
    corrector = Corrector.of(correct, alpha, r_compat, k if one_family_of_pairs else None)
    table = _usable_rows(given, test, as_flag(use_rank, "use_rank"), r_compat)
    pair_test = _pair_test(test, k, sum_fun, options, decreasing, r_compat)

    groups = selection.groups(None if table is given else ~given.incomplete)
    ordered = best_first(table.values, decreasing)
    summarised = rank(ordered) if use_rank else table.values
    summaries = np.array([_summary(summarised[rows], sum_fun, table) for rows in groups.rows])
    if isinstance(chosen, str):
        if use_rank and not decreasing:
            differences.CONTROL_DIRECTION.note()
        if np.isnan(summarised).any():
            differences.CONTROL_MISSING.note()
    families = [
        _pair_tests.family(k, int(_EXTREMES[chosen](row)) if isinstance(chosen, str) else chosen)
        for row in summaries
    ]
    each = zip(groups.rows, families, strict=True)
    raw = np.array([pair_test(table.values[rows], pairs) for rows, pairs in each])
    raw, corrected = _correct(raw, test, corrector, has_control=chosen is not None)

    def labelled(p: Floats) -> pd.DataFrame:
        if not selection.group_by:
            return p_frame(table, families[0], p[0])
        matrices = np.array([pairs.matrix(row) for pairs, row in zip(families, p, strict=True)])
        if chosen is None:
            return groups.stacked(matrices, table.columns)
        return groups.beside(matrices[:, 0], table.columns)

    summary = (
        groups.beside(summaries, table.columns) if selection.group_by else table.row(summaries)
    )
    return PostHocResult(
        summary=summary, raw_pval=labelled(raw), corrected_pval=labelled(corrected)
    )


def _control(
    selection: Selection, control: object, algorithms: object, options: Mapping[str, Any]
) -> int | str | None:
    """The control's place among the algorithms, or "max" or "min"."""
    columns = selection.frame.columns
    if control is None:
        if algorithms is None or len(selection.algorithms) != 2:
            return None
        control = as_list(algorithms)[1]
        differences.TWO_ALGORITHMS.note()
        if options.get("alternative") in ("greater", "less"):
            warn(
                f"The second of two algorithms, {quote(control)}, is the control, so the "
                "alternative is about it against the first. Give control= to say which you mean."
            )
    elif isinstance(control, str) and control in _EXTREMES:
        if control in columns:
            raise ValueError(f"control={control!r} is ambiguous. Give that column's position.")
        if not selection.group_by:
            differences.CONTROL_FAILS.note()
        return control
    position = column_position(columns, control, "control")
    if position not in selection.algorithms:
        raise ValueError(
            f"control is column {quote(columns[position])}, which is not one of the algorithms. "
            "A number counts all columns of data."
        )
    return selection.algorithms.index(position)


def _usable_rows(table: Table, test: _Test, use_rank: bool, r_compat: bool) -> Table:
    if not table.incomplete.any():
        return table
    if test == "tukey":
        return table.complete()
    if test in _SCHEMES or use_rank:
        table = rankable(table, r_compat)
    if test == "wilcoxon" or callable(test):
        INCOMPLETE_DROPPED.note()
    return table if test in _SCHEMES else _pair_tests.pairable(table, r_compat)


def _pair_test(
    test: _Test,
    k: int,
    sum_fun: object,
    given: Mapping[str, Any],
    decreasing: bool,
    r_compat: bool,
) -> _pair_tests.PairTest:
    # R needs na.rm for the summary, which here always skips missing values.
    options = {name: value for name, value in given.items() if name != "na_rm"}
    if (options or not decreasing) and sum_fun is not np.mean:
        differences.EXTRA_ARGUMENTS_IN_SUMMARY.note()
    if callable(test):
        settings = declared(test, decreasing=decreasing, r_compat=r_compat)
        return _pair_tests.custom_pairs(test, settings | options)
    paired = test in ("wilcoxon", "t-test")
    alternative = options.pop("alternative", "two.sided") if paired else None
    ignore("postHocTest", options, ("alternative", "paired", "exact"))
    if test == "wilcoxon":
        return _pair_tests.wilcoxon_pairs(alternative, r_compat)
    if test == "t-test":
        return _pair_tests.t_pairs(alternative)
    if test == "tukey":
        return _pair_tests.tukey_pairs
    return _pair_tests.RankPairs.set_up(test, k, r_compat)


def _correct(
    raw: Floats, test: _Test, corrector: Corrector, *, has_control: bool
) -> tuple[Floats, Floats]:
    """The raw and corrected p-values, each with a row for each group."""
    if test == "tukey" and not _corrects_tukey(corrector, has_control=has_control):
        if corrector.method != "finner":
            warn("correct= has no effect here: Tukey's p-values are adjusted already.")
        return raw, np.minimum(raw * len(raw), 1.0)
    if test != "t-test" or not np.isnan(raw).any():
        return raw, corrector.of_pairs(raw)
    # Identical columns get p = 1. As in R, they are left out of the family if the method allows.
    filled = np.nan_to_num(raw, nan=1.0)
    family = filled if corrector.method in ALL_PAIRS_ONLY else raw
    return filled, np.nan_to_num(corrector.of_pairs(family), nan=1.0)


def _corrects_tukey(corrector: Corrector, *, has_control: bool) -> bool:
    """Whether to hand Tukey's p-values, which are adjusted already, to the correction."""
    if has_control:
        differences.CONTROL_FAILS.note()
    if corrector.method == "none":
        return True
    return not has_control and differences.TUKEY_ADJUSTED_TWICE.follow_r(corrector.r_compat)


def _summary(values: Floats, sum_fun: Callable[..., Any], table: Table) -> Floats:
    missing = np.isnan(values)
    if missing.any():
        differences.SUMMARY_SKIPS_MISSING.note()
    elif sum_fun is np.mean:
        return row_means(values.T)  # Rounded as in R, where ties decide "max" and "min".
    if not callable(sum_fun):
        raise TypeError(f"sum_fun must be a function such as numpy.median, not {sum_fun!r}.")
    summary = []
    for label, column, gaps in zip(table.columns, values.T, missing.T, strict=True):
        if gaps.all():
            raise ValueError(f"Column {quote(label)} has no values to summarise.")
        summary.append(sum_fun(pd.Series(column[~gaps])))
        if not isinstance(summary[-1], Real) or np.isnan(float(summary[-1])):
            raise TypeError(f"sum_fun must return one number, but returned {summary[-1]!r}.")
    return np.array(summary, dtype=float)
