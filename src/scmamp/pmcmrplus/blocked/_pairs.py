"""Comparisons of all pairs of groups in a complete block design."""

import math
import re
from typing import Any, Literal, Unpack

import numpy as np
from scipy import special

from scmamp._alerts import RCompatWarning, warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.families import Family
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import CONOVER_DF
from scmamp._kernels.adjust import PAdjustMethod
from scmamp._kernels.blocked import Ranking, rank_blocks
from scmamp.pmcmrplus._contrasts import exact_friedman, friedman_z
from scmamp.pmcmrplus._p_values import adjusted_p, all_pairs_test, range_test
from scmamp.pmcmrplus._plans import AdjustOptions, Call, SingleStepMethod, single_step_call
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus.blocked._statistics import conover_t, quade_t

_DESIGN = " balanced complete block design"


def frdAllPairsNemenyiTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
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

    References
    ----------
    Nemenyi, P. (1963). Distribution-free Multiple Comparisons. PhD thesis, Princeton University.

    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research 7, 1-30.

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
    plan = Call("frdAllPairsNemenyiTest", data, options).block_pairs(y, groups, blocks)
    q, p = range_test(np.abs(friedman_z(plan)), plan.k)
    title = ("Nemenyi-Wilcoxon-Wilcox all-pairs test for a two-way", _DESIGN)
    return plan.report(title, q, p, "dist model", p_adjust_method="single-step", dist="q")


def frdAllPairsConoverTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    pmcmrplus_version: str = "1.9.12",
    **options: Unpack[AdjustOptions],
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
    pmcmrplus_version : str
        The version whose numbers `r_compat` repeats. Those before "1.9.10" (December 2023) had a
        wrong formula, whose p-values are too large.

    Returns
    -------
    PMCMR
        The statistic is q or t. As in R, and unlike in other tests, it is column minus row.

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsConoverTest(y, r_compat=False).p_value.loc["C", "A"], 4))
    0.0134
    """
    call = single_step_call("frdAllPairsConoverTest", data, options, p_adjust_method)
    r_compat, plan = as_flag(r_compat, "r_compat"), call.block_pairs(y, groups, blocks)
    ranking = rank_blocks(plan.design.values, "friedman")
    if _before_1_9_10(pmcmrplus_version) and r_compat:
        warn(
            "Before version 1.9.10, the standard error of this test rested on a wrong Friedman "
            "statistic. This result repeats that. With r_compat=False it is Conover's.",
            RCompatWarning,
        )
        t, df = _former_conover_t(ranking, plan.family)
    else:
        t, df = conover_t(ranking, plan.family)
    if plan.method == "single-step" and CONOVER_DF.follow_r(r_compat):
        df = math.inf
    statistic, p, dist, parameter = all_pairs_test(-t, plan.k, df, plan.method)
    title = ("Conover's all-pairs test for a two-way", _DESIGN)
    return plan.report(title, statistic, p, "model dist parameter", dist=dist, parameter=parameter)


def frdAllPairsSiegelTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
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

    References
    ----------
    Siegel, S. and Castellan, N. J. (1988). Nonparametric Statistics for the Behavioral Sciences,
    2nd edition. McGraw-Hill.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsSiegelTest(y).p_value.loc["C", "A"], 4))
    0.0342
    """
    call = Call("frdAllPairsSiegelTest", data, options, method=p_adjust_method)
    plan = call.block_pairs(y, groups, blocks)
    z = np.abs(friedman_z(plan))
    title = ("Siegel-Castellan all-pairs test for a two-way", _DESIGN)
    return plan.report(title, z, adjusted_p(z, plan.method), "dist model", dist="z")


def frdAllPairsMillerTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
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

    References
    ----------
    Miller, R. G. (1981). Simultaneous Statistical Inference, 2nd edition. Springer.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsMillerTest(y).p_value.loc["C", "A"], 4))
    0.0408
    """
    plan = Call("frdAllPairsMillerTest", data, options).block_pairs(y, groups, blocks)
    squared, df = friedman_z(plan) ** 2, plan.k - 1
    p = special.chdtrc(df, squared)
    title = ("Miller, Bortz et al. and Wike all-pairs test", " for a two-way", _DESIGN)
    return plan.report(title, squared, p, "dist model parameter", dist="X", parameter={"df": df})


def frdAllPairsExactTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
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

    References
    ----------
    Eisinga, R., Heskes, T., Pelzer, B. and Te Grotenhuis, M. (2017). Exact p-values for pairwise
    comparison of Friedman rank sums, with application to comparing classifiers. BMC Bioinformatics
    18, 68.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdAllPairsExactTest(y).p_value.loc["C", "A"], 4))
    0.0394
    """
    call = Call("frdAllPairsExactTest", data, options, method=p_adjust_method)
    plan = call.block_pairs(y, groups, blocks)
    authors = "Eisinga, Heskes, Pelzer & Te Grotenhuis"
    title = (f"{authors} all-pairs test", " with exact p-values for a two-way", _DESIGN)
    return plan.report(title, *exact_friedman(plan), "dist model", dist="D")


def quadeAllPairsTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    dist: Literal["TDist", "Normal"] = "TDist",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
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

    References
    ----------
    Quade, D. (1979). Using weighted rankings in the analysis of complete blocks with additive block
    effects. Journal of the American Statistical Association 74, 680-683.

    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(quadeAllPairsTest(y).p_value.loc["C", "A"], 4))
    0.0255
    """
    dist = choose(dist, ("TDist", "Normal"), "dist", partial=True)
    call = Call("quadeAllPairsTest", data, options, method=p_adjust_method)
    r_compat, plan = as_flag(r_compat, "r_compat"), call.block_pairs(y, groups, blocks)
    if dist == "TDist":
        title, letter = "Quade's test with TDist approximation", "t"
    else:
        title, letter = "Quade's test\twith standard-normal approximation", "z"
    t, df = quade_t(plan.design.quade_ranking(), plan.family, dist, r_compat)
    p = adjusted_p(t, plan.method, df)
    leading = "statistic p_value method p_adjust_method data_name"
    return plan.report(title, t, p, "model dist", leading=leading, dist=letter)


def _before_1_9_10(version: object) -> bool:
    if not isinstance(version, str) or not re.fullmatch(r"[0-9]+(\.[0-9]+)+", version):
        raise ValueError(f'pmcmrplus_version must be text such as "1.9.6", not {version!r}.')
    return tuple(map(int, version.split("."))) < (1, 9, 10)


def _former_conover_t(ranking: Ranking, family: Family) -> tuple[Floats, float]:
    """`conover_t` with a constant in place of the squares between groups, and the other sign."""
    n, k = ranking.ranks.shape
    df = (n - 1) * (k - 1)
    residual = n * ranking.within(tie_correction=True) - n * (k * k - 1) / 4
    return studentize(-family.differences(ranking.sums), 2 * max(residual, 0.0) / df), df
