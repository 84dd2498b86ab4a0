"""Rank tests of all independent samples at once."""

from typing import Any, Literal, Unpack

from scmamp._core.arguments import choose
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._kernels.independent import normal_scores, rank_scores, wallace_p
from scmamp.pmcmrplus._contrasts import replicated
from scmamp.pmcmrplus._plans import Call, note_list_options


def kruskalTest(
    x: Any = None,
    g: VectorLike | None = None,
    dist: Literal["Chisquare", "KruskalWallis", "FDist"] = "Chisquare",
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """The Kruskal-Wallis test, corrected for ties.

    Parameters
    ----------
    x : vector, table, dict, list or str
        The values that `g` labels; or the samples, as the columns of a table or the items of a
        dict or list; or a formula, ``"y ~ g"``; or a one-way fit of `scmamp.rstats.aov`.
        Missing values are dropped, with a warning.
    g : vector, optional
        One label for each value. Labels are sorted, unless they are categorical.
    dist : {"Chisquare", "KruskalWallis", "FDist"}
        The approximation: chi-squared, Wallace's beta, or Conover's F.
    data : table, optional
        The columns that the formula names.
    **options
        With a formula: ``subset``, True or False for each row of `data`, and ``na_action``, where
        "na.fail" makes a missing value an error. Arguments that scripts pass and R ignores, such as
        ``alpha``, give a warning.

    Returns
    -------
    HTestResult

    References
    ----------
    Kruskal, W. H. and Wallis, W. A. (1952). Use of ranks in one-criterion variance analysis.
    Journal of the American Statistical Association 47, 583-621.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(kruskalTest(x).p_value, 4)
    0.0691
    """
    dist = choose(dist, ("Chisquare", "KruskalWallis", "FDist"), "dist", partial=True)
    samples = Call("kruskalTest", data, options).samples(x, g)
    note_list_options(samples, as_r_assumes=dist == "Chisquare")
    ranks, k = rank_scores(samples.values, samples.groups.codes), len(samples.levels)
    name, test = "chi-squared", ranks.chi_squared_test()
    parameter: dict[str, float] = {"df": k - 1}
    if dist == "KruskalWallis":
        name, test = "H", (test[0], wallace_p(test[0], replicated(ranks).sizes))
        parameter = {"k": k, "U": (1 / ranks.sizes).sum(), "N": ranks.count}
    elif dist == "FDist":
        name, test = "Conover's F", replicated(ranks).pooled().f_test()
        parameter = {"num df": k - 1, "denom df": ranks.df}
    if not ranks.score_variance or (dist != "Chisquare" and not ranks.squares.any()):
        NO_VARIANCE.note()
    order = ("method", "data_name", "p_value", "statistic", "parameter")
    return omnibus_result("Kruskal-Wallis test", samples.data_name, name, test, parameter, order)


def vanWaerdenTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Van der Waerden's test, which replaces the ranks with normal quantiles.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    HTestResult

    References
    ----------
    Conover, W. J. (1999). Practical Nonparametric Statistics, 3rd edition. Wiley.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(vanWaerdenTest(x).p_value, 4)
    0.0658
    """
    return van_der_waerden(Call("vanWaerdenTest", data, options).samples(x, g))


def van_der_waerden(samples: Samples) -> HTestResult:
    scores = normal_scores(samples.values, samples.groups.codes)
    if not scores.score_variance:
        NO_VARIANCE.note()
    return omnibus_result(
        "Van der Waerden normal scores test",
        samples.data_name,
        "Van der Waerden chi-squared",
        scores.chi_squared_test(),
        {"df": len(samples.levels) - 1},
    )
