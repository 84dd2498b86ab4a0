"""Lu and Smith's tests, which replace the ranks with expected normal order statistics."""

from typing import Any, Unpack

import numpy as np

from scmamp._alerts import warn
from scmamp._core.arguments import as_seed
from scmamp._core.types import Alternative, Column, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._kernels.independent import Groups, describe
from scmamp._kernels.order_statistics import expected_normal, lu_smith_p
from scmamp._rlang.random import RStream
from scmamp.pmcmrplus._contrasts import pooled_df, pooled_t
from scmamp.pmcmrplus._htests import KSampleTestResult
from scmamp.pmcmrplus._p_values import report_t, sample_control_p
from scmamp.pmcmrplus._plans import (
    AdjustOptions,
    Call,
    SingleStepMethod,
    note_list_options,
    single_step_call,
)
from scmamp.pmcmrplus._result import PMCMR


def normalScoresTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    seed: int | None = None,
    **options: Unpack[FormulaOptions],
) -> KSampleTestResult:
    """The normal scores test of all groups, with a beta approximation of its p-value.

    As in R, ties are broken at random, with a warning. `vanWaerdenTest` averages them.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    seed : int, optional
        The seed of the random numbers that break ties, which are then R's after ``set.seed(seed)``.
        By default a fresh one, which the result records.

    Returns
    -------
    KSampleTestResult

    References
    ----------
    Lu, H. T. and Smith, P. J. (1979). Distribution of the normal scores statistic for nonparametric
    one-way analysis of variance. Journal of the American Statistical Association 74, 715-722.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(normalScoresTest(x).p_value, 4)
    0.0509
    """
    samples = Call("normalScoresTest", data, options).samples(x, g)
    sizes, n = samples.sizes, len(samples.values)
    pooled_df(sizes)
    if n < 4:
        raise ValueError(f"The normal scores test needs at least 4 values, but there are {n}.")
    scores, seed = _scores(samples, seed)
    statistic = scores.chi_squared_test()[0]
    return KSampleTestResult._of(
        method="Normal Scores test",
        data_name=samples.data_name,
        p_value=lu_smith_p(statistic, sizes),
        parameter={"k": len(sizes), "n": n, "U": (1 / sizes).sum()},
        statistic=statistic,
        statistic_name="Score",
        seed=seed,
    )


def normalScoresAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    seed: int | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The test of all pairs of mean scores that follows `normalScoresTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        "single-step" for the studentized range, or a method of `scmamp.rstats.p_adjust`.
    seed : int, optional
        The seed of the random numbers that break ties, which are then R's after ``set.seed(seed)``.
        By default a fresh one, which the result records.

    Returns
    -------
    PMCMR
        The statistic is the absolute q or t.

    References
    ----------
    Lu, H. T. and Smith, P. J. (1979). Distribution of the normal scores statistic for nonparametric
    one-way analysis of variance. Journal of the American Statistical Association 74, 715-722.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(normalScoresAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.0427
    """
    call = single_step_call("normalScoresAllPairsTest", data, options, p_adjust_method)
    plan = call.sample_pairs(x, g)
    note_list_options(plan.design, as_r_assumes=plan.method == "holm")
    scores, seed = _scores(plan.design, seed)
    title = (
        "Lu-Smith normal scores test for\t\n"
        "               multiple comparisons of independent samples"
    )
    return report_t(title, plan, np.abs(pooled_t(scores, plan.family)), scores.df, seed=seed)


def normalScoresManyOneTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    seed: int | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The test of each mean score against the control's that follows `normalScoresTest`.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        "single-step" for Dunnett's distribution, or a method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    seed : int, optional
        The seed of the random numbers that break ties, which are then R's after ``set.seed(seed)``.
        By default a fresh one, which the result records.

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    References
    ----------
    Lu, H. T. and Smith, P. J. (1979). Distribution of the normal scores statistic for nonparametric
    one-way analysis of variance. Journal of the American Statistical Association 74, 715-722.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(normalScoresManyOneTest(x).p_value.loc["C", "A"], 4))
    0.0316
    """
    call = single_step_call("normalScoresManyOneTest", data, options, p_adjust_method, alternative)
    plan = call.sample_control(x, g, control)
    settings = plan.alternative, plan.method
    note_list_options(plan.design, as_r_assumes=settings == ("two.sided", "holm"))
    scores, seed = _scores(plan.design, seed)
    t = pooled_t(scores, plan.family)
    p = sample_control_p(plan, t, scores.df)
    title = "Lu's normal scores test\n\t\tfor multiple comparisons with one control"
    return plan.report(title, t, p, "dist model alternative seed", dist="t", seed=seed)


def _scores(samples: Samples, seed: int | None) -> tuple[Groups, int | None]:
    """The groups of the scores, and the seed if the order of ties had to be drawn."""
    values, seed = samples.values, as_seed(seed)
    order = np.argsort(values)
    tied = bool((values[order[1:]] == values[order[:-1]]).any())
    if tied:
        warn(
            "Ties are present, and this test breaks them at random, so its result depends on the "
            "seed. The van der Waerden tests average them."
        )
        order = np.lexsort([RStream(seed).runif(len(values)), values])
    scores = describe(expected_normal(len(values)), samples.groups.codes[order])
    return scores, seed if tied else None
