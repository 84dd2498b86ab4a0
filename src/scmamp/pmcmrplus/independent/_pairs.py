"""Rank tests of all pairs of independent samples."""

from typing import Any, Literal

import numpy as np
from scipy import special

from scmamp._core.arguments import choose
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.families import Family
from scmamp._designs.studentizing import studentize
from scmamp._kernels.adjust import PAdjustMethod
from scmamp._kernels.independent import (
    normal_scores,
    rank_scores,
)
from scmamp.pmcmrplus._contrasts import pooled_t, rank_sum_gaps, rank_z
from scmamp.pmcmrplus._inputs import (
    SingleStepMethod,
    adjustment,
    note_list_options,
    samples_for,
)
from scmamp.pmcmrplus._p_values import adjusted_p, all_pairs_test, range_test
from scmamp.pmcmrplus._result import PMCMR, report


def kwAllPairsNemenyiTest(
    x: Any = None,
    g: VectorLike | None = None,
    dist: Literal["Tukey", "Chisquare"] = "Tukey",
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """Nemenyi's test of all pairs of mean joint ranks.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    dist : {"Tukey", "Chisquare"}
        The studentized range, or chi-squared. Only the second corrects for ties.

    Returns
    -------
    PMCMR
        The statistic is the absolute q, or z squared.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwAllPairsNemenyiTest(x).p_value.loc["C", "A"], 4))
    0.0601
    """
    dist = choose(dist, ("Tukey", "Chisquare"), "dist", partial=True)
    samples = samples_for("kwAllPairsNemenyiTest", x, g, data, options)
    note_list_options(samples, as_r_assumes=dist == "Tukey")
    family, k = samples.all_pairs(), len(samples.levels)
    ranks = rank_scores(samples.values, samples.groups.codes)
    z = np.abs(rank_z(ranks, family, tie_correction=dist == "Chisquare"))
    if dist == "Tukey":
        title, letter = "Tukey-Kramer-Nemenyi all-pairs test with Tukey-Dist approximation", "q"
        statistic, p = range_test(z, k)
    else:
        title, letter = "Nemenyi's all-pairs test with chi-square approximation", "X^2"
        statistic, p = z**2, special.chdtrc(k - 1, z**2)
    return report(
        title,
        samples,
        family,
        statistic,
        p,
        p_adjust_method="single-step",
        model=samples.model,
        dist=letter,
        alternative="two.sided",
    )


def kwAllPairsDunnTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """Dunn's z test of all pairs of mean joint ranks, corrected for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the absolute z.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwAllPairsDunnTest(x).p_value.loc["C", "A"], 4))
    0.0697
    """
    method = adjustment(p_adjust_method, options)
    samples = samples_for("kwAllPairsDunnTest", x, g, data, options)
    note_list_options(samples, as_r_assumes=method == "holm")
    family, ranks = samples.all_pairs(), rank_scores(samples.values, samples.groups.codes)
    z = np.abs(rank_z(ranks, family, tie_correction=True))
    return report(
        "Dunn's all-pairs test",
        samples,
        family,
        z,
        adjusted_p(z, method),
        p_adjust_method=method,
        model=samples.model,
        dist="z",
        alternative="two.sided",
    )


def kwAllPairsConoverTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """Conover and Iman's test of all pairs of mean joint ranks, with the ranks' pooled variance.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        "single-step" for the studentized range, or a method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is q or t, row minus column.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwAllPairsConoverTest(x).p_value.loc["C", "A"], 4))
    0.0468
    """
    method = adjustment(p_adjust_method, options, single_step=True)
    samples = samples_for("kwAllPairsConoverTest", x, g, data, options)
    family, ranks = samples.all_pairs(), rank_scores(samples.values, samples.groups.codes)
    t = pooled_t(ranks, family)
    return _report_t("Conover's all-pairs test", samples, family, t, ranks.df, method)


def vanWaerdenAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    **options: Any,
) -> PMCMR:
    """The test of all pairs of mean normal scores that follows `vanWaerdenTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        "single-step" for the studentized range, or a method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is the absolute q or t.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(vanWaerdenAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.0431
    """
    method = adjustment(p_adjust_method, options, single_step=True)
    samples = samples_for("vanWaerdenAllPairsTest", x, g, data, options)
    note_list_options(samples, as_r_assumes=method == "holm")
    family, scores = samples.all_pairs(), normal_scores(samples.values, samples.groups.codes)
    title = (
        "van der Waerden normal scores test for\t\n"
        "               multiple comparisons of independent samples"
    )
    return _report_t(title, samples, family, np.abs(pooled_t(scores, family)), scores.df, method)


def dscfAllPairsTest(
    x: Any = None, g: VectorLike | None = None, *, data: TableLike | None = None, **options: Any
) -> PMCMR:
    """The Dwass-Steel-Critchlow-Fligner test, which ranks each pair alone and corrects for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    PMCMR
        The statistic is q. As in R, it is never positive.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(dscfAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.1072
    """
    samples = samples_for("dscfAllPairsTest", x, g, data, options)
    family = samples.all_pairs()
    q, p = range_test(-np.abs(studentize(*rank_sum_gaps(samples, family))), len(samples.levels))
    title = "Dwass-Steele-Critchlow-Fligner all-pairs test"
    return report(
        title, samples, family, q, p, p_adjust_method="single-step", model=samples.model, dist="q"
    )


def _report_t(
    title: str, samples: Samples, family: Family, t: Floats, df: int, method: str
) -> PMCMR:
    statistic, p, dist, parameter = all_pairs_test(t, len(samples.levels), df, method)
    return report(
        title,
        samples,
        family,
        statistic,
        p,
        p_adjust_method=method,
        dist=dist,
        model=samples.model,
        parameter=parameter,
    )
