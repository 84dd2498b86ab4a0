"""Comparisons of the means of independent, normal samples."""

from typing import Any, Unpack

import numpy as np
from scipy import special

from scmamp._core.arguments import as_flag
from scmamp._core.types import Alternative, Column, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import DUNNETT_DOUBLED
from scmamp._kernels.parametric import t_p_value
from scmamp.pmcmrplus._p_values import control_p, range_test
from scmamp.pmcmrplus._plans import Call, note_list_options
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus.parametric._statistics import FIELDS, pooled, unpooled


def tukeyTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Tukey's test of all pairs of means, in Kramer's form for unequal sizes.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    PMCMR
        The statistic is q, row minus column.

    References
    ----------
    Kramer, C. Y. (1956). Extension of multiple range tests to group means with unequal numbers of
    replications. Biometrics 12, 307-310.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(tukeyTest(x).p_value.loc["C", "A"], 4))
    0.0461
    """
    plan = Call("tukeyTest", data, options).sample_pairs(x, g)
    t, df = pooled(plan)
    q, p = range_test(t, plan.k, df)
    return plan.report("Tukey's test", q, p, FIELDS, p_adjust_method="single-step", dist="q")


def lsdTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Fisher's least significant difference: t tests with the pooled variance, not adjusted.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    PMCMR
        The statistic is t, row minus column.

    References
    ----------
    Fisher, R. A. (1935). The Design of Experiments. Oliver and Boyd.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(lsdTest(x).p_value.loc["C", "A"], 4))
    0.0191
    """
    plan = Call("lsdTest", data, options).sample_pairs(x, g)
    t, df = pooled(plan)
    p = t_p_value(t, df, "two.sided")
    return plan.report("Least Significant Difference Test", t, p, FIELDS, dist="t")


def scheffeTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Scheffe's test of all pairs of means.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    PMCMR
        The statistic is F.

    References
    ----------
    Scheffe, H. (1953). A method for judging all contrasts in the analysis of variance. Biometrika
    40, 87-104.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(scheffeTest(x).p_value.loc["C", "A"], 4))
    0.0561
    """
    plan = Call("scheffeTest", data, options).sample_pairs(x, g)
    contrasts = plan.k - 1
    t, df = pooled(plan)
    with np.errstate(over="ignore"):
        f = t**2 / contrasts
    p = special.fdtrc(contrasts, df, f)
    return plan.report("Scheffe's test", f, p, FIELDS, dist="F")


def gamesHowellTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """The Games-Howell test of all pairs of means, for unequal variances.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.

    Returns
    -------
    PMCMR
        The statistic is q, row minus column.

    References
    ----------
    Games, P. A. and Howell, J. F. (1976). Pairwise multiple comparison procedures with unequal n's
    and/or variances: a Monte Carlo study. Journal of Educational Statistics 1, 113-125.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(gamesHowellTest(x).p_value.loc["C", "A"], 4))
    0.0843
    """
    plan = Call("gamesHowellTest", data, options).sample_pairs(x, g)
    t, df = unpooled(plan)
    q, p = range_test(t, plan.k, df)
    return plan.report("Games-Howell test", q, p, FIELDS, dist="q")


def tamhaneT2Test(
    x: Any = None,
    g: VectorLike | None = None,
    welch: bool = True,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Tamhane's T2: t tests of all pairs for unequal variances, with Sidak's adjustment.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    welch : bool
        Use Welch's degrees of freedom. If False, those of the two-sample t test (T2'), with a
        warning if a pair's sizes or standard errors are too unequal for that.

    Returns
    -------
    PMCMR
        The statistic is t, row minus column.

    References
    ----------
    Tamhane, A. C. (1979). A comparison of procedures for multiple comparisons of means with unequal
    variances. Journal of the American Statistical Association 74, 471-480.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(tamhaneT2Test(x).p_value.loc["C", "A"], 4))
    0.112
    """
    welch = as_flag(welch, "welch")
    plan = Call("tamhaneT2Test", data, options).sample_pairs(x, g)
    t, df = unpooled(plan, welch=welch)
    p = -np.expm1(special.xlog1py(len(t), -t_p_value(t, df, "two.sided")))
    name = "T2" if welch else "T2'"
    title = f"Tamhane's {name}-test for unequal variances"
    return plan.report(title, t, p, FIELDS, p_adjust_method=f"{name} (Sidak)", dist="t")


def dunnettTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Dunnett's test of each mean against the control's.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    r_compat : bool
        If True, a two-sided p-value is twice the one-sided one as in R, with a warning.

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    References
    ----------
    Dunnett, C. W. (1955). A multiple comparison procedure for comparing several treatments with a
    control. Journal of the American Statistical Association 50, 1096-1121.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(dunnettTest(x, r_compat=False).p_value.loc["C", "A"], 4))
    0.0341
    """
    call = Call("dunnettTest", data, options, alternative=alternative)
    r_compat, plan = as_flag(r_compat, "r_compat"), call.sample_control(x, g, control)
    note_list_options(plan.design, as_r_assumes=plan.alternative == "two.sided")
    (t, df), sizes = pooled(plan), plan.design.sizes
    if plan.alternative == "two.sided" and len(t) > 1 and DUNNETT_DOUBLED.follow_r(r_compat):
        p = np.minimum(2 * control_p(np.abs(t), sizes, "single-step", "greater", df), 1.0)
    else:
        p = control_p(t, sizes, "single-step", plan.alternative, df)
    return plan.report(
        f"Dunnett's-test for multiple\t\n{' ' * 25}comparisons with one control",
        t,
        p,
        "alternative parameter model dist",
        p_adjust_method="single-step",
        parameter={"k": len(t), "df": df},
        dist="t",
    )
