"""Comparisons of all pairs of groups in a complete block design."""

import math
from typing import Any, Literal

import numpy as np
from scipy import special

from scmamp._core.arguments import as_flag, choose
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.designs import Blocks
from scmamp._designs.families import Family
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import (
    CONOVER_DF,
    QUADE_NORMAL,
)
from scmamp._kernels.adjust import PAdjustMethod
from scmamp._kernels.blocked import Ranking, rank_blocks
from scmamp.pmcmrplus._contrasts import exact_friedman, friedman_z
from scmamp.pmcmrplus._inputs import (
    SingleStepMethod,
    adjustment,
    blocks_for,
)
from scmamp.pmcmrplus._p_values import adjusted_p, all_pairs_test, range_test
from scmamp.pmcmrplus._result import PMCMR, report

_DESIGN = " balanced complete block design"


def frdAllPairsNemenyiTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """Nemenyi's test of all pairs of mean Friedman ranks, without a correction for ties.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.

    Returns
    -------
    PMCMR
        The statistic is the absolute studentized range q.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> frdAllPairsNemenyiTest(y)
    <BLANKLINE>
        Pairwise comparisons using Nemenyi-Wilcoxon-Wilcox all-pairs test for a two-way ...
    <BLANKLINE>
    data: y
    <BLANKLINE>
      A     B
    B 0.415 -
    C 0.031 0.415
    <BLANKLINE>
    P value adjustment method: single-step
    """
    return _nemenyi(*_all_pairs("frdAllPairsNemenyiTest", y, groups, blocks, data, options))


def posthoc_friedman_nemenyi_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """`frdAllPairsNemenyiTest` under its name in PMCMR, the forerunner of PMCMRplus.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.

    Returns
    -------
    PMCMR

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(posthoc_friedman_nemenyi_test(y).p_value.loc["C", "A"], 4))
    0.0307
    """
    return _nemenyi(*_all_pairs("posthoc_friedman_nemenyi_test", y, groups, blocks, data, options))


def frdAllPairsConoverTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Any,
) -> PMCMR:
    """Conover's test of all pairs of Friedman rank sums, with their variance estimated.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    p_adjust_method : str
        "single-step" for the studentized range, or a method of `scmamp.rstats.p_adjust`.
    r_compat : bool
        If True, the single-step test takes infinite degrees of freedom as R does, with a warning.

    Returns
    -------
    PMCMR
        The statistic is q or t. As in R, and unlike in other tests, it is column minus row.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsConoverTest(y, r_compat=False).p_value.loc["C", "A"], 4))
    0.0134
    """
    method = adjustment(p_adjust_method, options, single_step=True)
    r_compat = as_flag(r_compat, "r_compat")
    design, family = _all_pairs("frdAllPairsConoverTest", y, groups, blocks, data, options)
    t, df = _conover_t(rank_blocks(design.values, "friedman"), family)
    if method == "single-step" and CONOVER_DF.follow_r(r_compat):
        df = math.inf
    statistic, p, dist, parameter = all_pairs_test(-t, len(design.levels), df, method)
    title = ("Conover's all-pairs test for a two-way", _DESIGN)
    return report(
        title,
        design,
        family,
        statistic,
        p,
        p_adjust_method=method,
        model=design.model,
        dist=dist,
        parameter=parameter,
    )


def frdAllPairsSiegelTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """Siegel and Castellan's z test of all pairs of mean Friedman ranks, without tie correction.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the absolute z.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsSiegelTest(y).p_value.loc["C", "A"], 4))
    0.0342
    """
    method = adjustment(p_adjust_method, options)
    design, family = _all_pairs("frdAllPairsSiegelTest", y, groups, blocks, data, options)
    z = np.abs(friedman_z(design, family))
    title = ("Siegel-Castellan all-pairs test for a two-way", _DESIGN)
    return report(
        title,
        design,
        family,
        z,
        adjusted_p(z, method),
        p_adjust_method=method,
        dist="z",
        model=design.model,
    )


def frdAllPairsMillerTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """Miller's test of all pairs of mean Friedman ranks, the counterpart of Scheffe's.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.

    Returns
    -------
    PMCMR
        The statistic is z squared, referred to chi-squared on k - 1 degrees of freedom.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsMillerTest(y).p_value.loc["C", "A"], 4))
    0.0408
    """
    design, family = _all_pairs("frdAllPairsMillerTest", y, groups, blocks, data, options)
    squared, df = friedman_z(design, family) ** 2, len(design.levels) - 1
    title = ("Miller, Bortz et al. and Wike all-pairs test", " for a two-way", _DESIGN)
    return report(
        title,
        design,
        family,
        squared,
        special.chdtrc(df, squared),
        p_adjust_method="none",
        dist="X",
        model=design.model,
        parameter={"df": df},
    )


def frdAllPairsExactTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """The exact test of all pairs of Friedman rank sums (Eisinga et al. 2017).

    The null distribution is that without ties. As in R, a difference of 4.5 counts as 5.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the difference of rank sums, row minus column.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsExactTest(y).p_value.loc["C", "A"], 4))
    0.0394
    """
    method = adjustment(p_adjust_method, options)
    design, family = _all_pairs("frdAllPairsExactTest", y, groups, blocks, data, options)
    differences, p = exact_friedman(design, family, method)
    authors = "Eisinga, Heskes, Pelzer & Te Grotenhuis"
    title = (f"{authors} all-pairs test", " with exact p-values for a two-way", _DESIGN)
    return report(
        title,
        design,
        family,
        differences,
        p,
        p_adjust_method=method,
        dist="D",
        model=design.model,
    )


def quadeAllPairsTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    dist: Literal["TDist", "Normal"] = "TDist",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Any,
) -> PMCMR:
    """Quade's test of all pairs, which weighs each block by the rank of its range.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    dist : {"TDist", "Normal"}
        Estimate the variance from the ranks, or take its value under the null hypothesis.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    r_compat : bool
        If True, "Normal" uses R's standard error, which is far too small, with a warning.

    Returns
    -------
    PMCMR
        The statistic is the absolute t or z.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(quadeAllPairsTest(y).p_value.loc["C", "A"], 4))
    0.0255
    """
    dist = choose(dist, ("TDist", "Normal"), "dist", partial=True)
    method, r_compat = adjustment(p_adjust_method, options), as_flag(r_compat, "r_compat")
    design, family = _all_pairs("quadeAllPairsTest", y, groups, blocks, data, options)
    ranking = rank_blocks(design.values, "quade")
    if dist == "TDist":
        title, letter = "Quade's test with TDist approximation", "t"
        t, df = _conover_t(ranking, family)
    else:
        title, letter = "Quade's test\twith standard-normal approximation", "z"
        t, df = family.differences(ranking.means) / _quade_error(ranking, r_compat), math.inf
    leading = ("statistic", "p_value", "method", "p_adjust_method", "data_name")
    return report(
        title,
        design,
        family,
        np.abs(t),
        adjusted_p(t, method, df),
        leading=leading,
        p_adjust_method=method,
        model=design.model,
        dist=letter,
    )


def _all_pairs(
    function: str, y: Any, groups: Any, blocks: Any, data: TableLike | None, options: dict[str, Any]
) -> tuple[Blocks, Family]:
    design = blocks_for(function, y, groups, blocks, data, options).complete()
    return design, design.all_pairs()


def _nemenyi(design: Blocks, family: Family) -> PMCMR:
    q, p = range_test(np.abs(friedman_z(design, family)), len(design.levels))
    title = ("Nemenyi-Wilcoxon-Wilcox all-pairs test for a two-way", _DESIGN)
    return report(
        title, design, family, q, p, p_adjust_method="single-step", dist="q", model=design.model
    )


def _conover_t(ranking: Ranking, family: Family) -> tuple[Floats, float]:
    """Differences of rank sums over their estimated standard error (Conover 1999), and the df."""
    n, k = ranking.ranks.shape
    df = (n - 1) * (k - 1)
    residual = max(n * ranking.within(tie_correction=True) - ranking.between, 0.0)
    return studentize(family.differences(ranking.sums), 2 * residual / df), df


def _quade_error(ranking: Ranking, r_compat: bool) -> float:
    if not QUADE_NORMAL.follow_r(r_compat):
        return ranking.standard_error(published=False)
    k, cells = ranking.ranks.shape[1], ranking.ranks.size
    return math.sqrt(k * (k + 1) * (2 * cells + 1) * (k - 1) / (18 * cells * (cells + 1)))
