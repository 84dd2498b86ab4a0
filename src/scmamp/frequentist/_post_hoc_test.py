"""A whole post-hoc analysis: summary, raw p-values and corrected p-values."""

from collections.abc import Callable
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._core import printing
from scmamp._core.arguments import as_flag, choose
from scmamp._core.inputs import Table
from scmamp._core.results import Result, extra, result
from scmamp._core.types import Alternative, Column, Columns, Floats, TableLike
from scmamp._differences import frequentist as differences
from scmamp._kernels.pairs import Pairs, count_pairs
from scmamp.frequentist import _test_choice
from scmamp.frequentist._corrections import ALL_PAIRS_ONLY, CORRECTIONS, Correction
from scmamp.frequentist._corrector import Corrector
from scmamp.frequentist._groups import Groups, Selection
from scmamp.frequentist._max_t import (
    WESTFALL_YOUNG,
    MaxTResult,
    check_max_t_size,
    check_max_t_test,
)
from scmamp.frequentist._pair_tests import ZeroMethod
from scmamp.frequentist._post_hoc import p_frame, with_side
from scmamp.frequentist._ranking import best_first, ranked
from scmamp.frequentist._summary import (
    ScmampVersion,
    families_of,
    find_control,
    ranks_downwards,
    summarise,
)
from scmamp.frequentist._test_choice import Test, TestName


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


@result
class MaxTPostHocResult(PostHocResult):
    """The result of `postHocTest` with ``correct="westfall-young"``.

    Attributes
    ----------
    summary : DataFrame
        The summary of each algorithm's values or ranks.
    raw_pval, corrected_pval : DataFrame
        The p-values before and after the correction, both from the same sign flips.
    omnibus : MaxTResult
        The test of whether any pair differs. It takes the place of Friedman's.
    seed : int
        The seed that repeats the draws.
    nsim : int
        How many patterns of signs were used besides the observed one.
    """

    omnibus: MaxTResult = extra()
    seed: int = extra()
    nsim: int = extra()

    def __repr__(self) -> str:
        return f"{super().__repr__()}{self.omnibus}"

    def _repr_html_(self) -> str:
        return super()._repr_html_() + self.omnibus._repr_html_()


def postHocTest(
    data: TableLike,
    algorithms: Columns | None = None,
    group_by: Columns | None = None,
    test: Test = "friedman",
    control: Column | None = None,
    use_rank: bool = False,
    sum_fun: Callable[..., Any] = np.mean,
    correct: Correction | Literal["westfall-young"] = "finner",
    alpha: float = 0.05,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    alternative: Alternative | None = None,
    zero_method: ZeroMethod | None = None,
    rho: float | None = None,
    seed: int | None = None,
    nsim: int | None = None,
    progress: bool | None = None,
    long_double: bool | None = None,
    scmamp_version: ScmampVersion = "0.3.2",
    **options: object,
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
    test : {"friedman", "aligned ranks", "quade", "tukey", "wilcoxon", "t-test", "sign"} or callable
        "sign" is the exact sign test on the problems that are not tied. A function is used as in
        `customPost`.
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
        from an array of p-values to the corrected ones. "westfall-young" is step-down max-T by
        sign flips, for "friedman", "wilcoxon", "sign" and "t-test". It holds the family-wise error
        rate even where algorithms differ in spread or are alike in groups, brings its own omnibus
        test, and implies ``r_compat=False``. It takes at most 10^8 problems times pairs.
    alpha : float
        The level for Rom's correction.
    decreasing : bool
        Whether higher is better, for `use_rank`.
    r_compat : bool
        Whether to give R's numbers even where they are wrong, with a warning.
    alternative : {"two.sided", "greater", "less"}, optional
        Of the earlier column or the control against the other, for "t-test", "wilcoxon" and "sign",
        and for any test with "westfall-young".
    zero_method : {"pratt", "wilcox", "zsplit"}, optional
        For "wilcoxon", as in `wilcoxonSignedTest`.
    rho : float, optional
        For "t-test", where the rows are the cross-validation folds of one data set: their
        correlation, 1/k for k folds. Each pair then gets the test of `correlatedTtest`.
    seed, nsim : int, optional
        For "westfall-young": the seed, by default a fresh one, and the number of sign flips, by
        default 9999. If there are no more patterns of signs than that, all are used.
    progress : bool, optional
        Whether to show a progress bar for "westfall-young", and for a large family under
        "wilcoxon", "sign" or "t-test". By default only for long work on a terminal.
    long_double : bool, optional
        For "aligned ranks", as in `friedmanAlignedRanksTest`.
    scmamp_version : {"0.3.2", "0.2.55"}
        The version of R's scmamp to follow. With groups and `use_rank`, 0.2.55 ignores
        ``decreasing=False``, so its summary gives rank 1 to the worst algorithm.
    **options
        Passed to `test` if it is a function, as are those from `alternative` to `long_double`.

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

    Westfall, P. H. and Young, S. S. (1993). Resampling-Based Multiple Testing. Wiley.

    Romano, J. P. and Wolf, M. (2005). Exact and approximate stepdown methods for multiple
    hypothesis testing. Journal of the American Statistical Association, 100, 94-108.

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
    keywords = {
        "alternative": alternative, "zero_method": zero_method, "rho": rho, "seed": seed,
        "nsim": nsim, "progress": progress, "long_double": long_double,
    }  # fmt: skip
    options |= {name: value for name, value in keywords.items() if value is not None}
    options.pop("na_rm", None)  # R needs it for the summary, which here skips missing values.
    selection = Selection.of(data, algorithms, group_by)
    given = selection.table(infinite=test in _test_choice.TAKE_INFINITY)
    k = len(given.columns)
    chosen = find_control(selection, control, algorithms, options)
    corrector = None
    if correct == WESTFALL_YOUNG:
        check_max_t_test(test)
        check_max_t_size(len(given.rows), count_pairs(k, chosen is not None), 1)
        r_compat = False  # R lacks this correction, so there is no number of R's to keep.
    else:
        one_family_of_pairs = (chosen is None or k == 2) and not selection.group_by
        if not callable(correct):
            choose(correct, (*CORRECTIONS, WESTFALL_YOUNG), "correct")
        corrector = Corrector.of(correct, alpha, r_compat, k if one_family_of_pairs else None)
    table = _test_choice.usable_rows(given, test, as_flag(use_rank, "use_rank"), r_compat)
    groups = selection.groups(None if table is given else ~given.incomplete)

    if (options or not decreasing) and sum_fun is not np.mean:
        differences.EXTRA_ARGUMENTS_IN_SUMMARY.note()
    downwards = ranks_downwards(decreasing, scmamp_version, use_rank and bool(selection.group_by))
    summarised = table.values
    if use_rank:
        summarised = ranked(best_first(table.values, downwards), "friedman", r_compat).ranks
        if isinstance(chosen, str) and not downwards:
            differences.CONTROL_DIRECTION.note()
    summaries = np.array([summarise(summarised[rows], sum_fun, table) for rows in groups.rows])
    families = families_of(k, chosen, summaries, summarised)
    each = list(zip(groups.rows, families, strict=True))

    flips = None
    if corrector is None:
        flips = _test_choice.flip_signs(table, each, test, options)
        raw, corrected = np.reshape([flips.raw, flips.adjusted], (2, len(each), -1))
        side = options.get("alternative", "two.sided")
    else:
        pair_test = _test_choice.pair_test(test, k, options, decreasing, r_compat)
        raw = np.array([pair_test(table.values[rows], pairs) for rows, pairs in each])
        raw, corrected = _correct(raw, test, corrector, has_control=chosen is not None)
        side = _test_choice.applied_alternative(test, options, r_compat)

    summary = (
        groups.beside(summaries, table.columns) if selection.group_by else table.row(summaries)
    )
    frames = {
        "summary": summary,
        "raw_pval": with_side(_labelled(raw, table, groups, families), side),
        "corrected_pval": with_side(_labelled(corrected, table, groups, families), side),
    }
    if flips is None:
        return PostHocResult(**frames)
    found = flips.omnibus
    return MaxTPostHocResult(**frames, omnibus=found, seed=found.seed, nsim=found.nsim)


def _labelled(p: Floats, table: Table, groups: Groups, families: list[Pairs]) -> pd.DataFrame:
    """P-values with a row for each group, in R's shape."""
    if groups.labels.columns.empty:
        return p_frame(table, families[0], p[0])
    matrices = np.array([pairs.matrix(row) for pairs, row in zip(families, p, strict=True)])
    if families[0].control is None:
        return groups.stacked(matrices, table.columns)
    return groups.beside(matrices[:, 0], table.columns)


def _correct(
    raw: Floats, test: Test, corrector: Corrector, *, has_control: bool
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
