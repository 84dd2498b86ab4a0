"""Rank tests of independent samples against a control."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from scmamp._core.arguments import as_flag
from scmamp._core.types import Alternative, Column, Floats, Ints, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.families import Family
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import (
    U_TEST_SIGN,
)
from scmamp._kernels.independent import (
    Groups,
    normal_scores,
    rank_scores,
)
from scmamp.pmcmrplus._contrasts import pooled_t, rank_sum_gaps, rank_z
from scmamp.pmcmrplus._inputs import (
    SingleStepMethod,
    adjustment,
    direction,
    note_list_options,
    samples_for,
)
from scmamp.pmcmrplus._p_values import control_p
from scmamp.pmcmrplus._result import PMCMR, report


def kwManyOneDunnTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """Dunn's z test of each mean joint rank against the control's, corrected for ties.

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

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwManyOneDunnTest(x).p_value.loc["C", "A"], 4))
    0.0429
    """
    plan = _Plan.of("kwManyOneDunnTest", x, g, alternative, p_adjust_method, data, control, options)
    z = rank_z(plan.scores(rank_scores), plan.family, tie_correction=True)
    return plan.report(
        "Dunn's many-to-one test",
        z,
        alternative=plan.alternative,
        dist="z",
        model=plan.samples.model,
    )


def kwManyOneNdwTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """The Nemenyi-Damico-Wolfe test: `kwManyOneDunnTest` without the correction for ties.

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

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwManyOneNdwTest(x).p_value.loc["C", "A"], 4))
    0.0429
    """
    plan = _Plan.of("kwManyOneNdwTest", x, g, alternative, p_adjust_method, data, control, options)
    z = rank_z(plan.scores(rank_scores), plan.family, tie_correction=False)
    return plan.report(
        "Nemenyi-Damico-Wolfe many-to-one test",
        z,
        dist="z",
        model=plan.samples.model,
        alternative=plan.alternative,
    )


def kwManyOneConoverTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """Conover's test of each mean joint rank against the control's, with the pooled variance.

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

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(kwManyOneConoverTest(x).p_value.loc["C", "A"], 4))
    0.0347
    """
    plan = _Plan.of(
        "kwManyOneConoverTest", x, g, alternative, p_adjust_method, data, control, options
    )
    ranks = plan.scores(rank_scores)
    count = {"k": len(plan.family.pairs)} if plan.method == "single-step" else {}
    return plan.report(
        "Conover's many-to-one test",
        pooled_t(ranks, plan.family),
        ranks.df,
        dist="t",
        model=plan.samples.model,
        alternative=plan.alternative,
        parameter={**count, "df": ranks.df},
    )


def vanWaerdenManyOneTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """The test of each mean normal score against the control's that follows `vanWaerdenTest`.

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

    Returns
    -------
    PMCMR
        The statistic is t, group minus control.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(vanWaerdenManyOneTest(x).p_value.loc["C", "A"], 4))
    0.0318
    """
    plan = _Plan.of(
        "vanWaerdenManyOneTest", x, g, alternative, p_adjust_method, data, control, options
    )
    scores = plan.scores(normal_scores, method_for_lists="holm")
    title = "van der Waerden normal scores test\n\t\tfor multiple comparisons with one control"
    return plan.report(
        title,
        pooled_t(scores, plan.family),
        scores.df,
        dist="t",
        model=plan.samples.model,
        alternative=plan.alternative,
    )


def manyOneUTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: SingleStepMethod = "single-step",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Any,
) -> PMCMR:
    """Mann-Whitney tests against the control, corrected for ties but not for continuity.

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
    r_compat : bool
        If True, z has R's sign, which can be wrong for unequal sizes. A warning says when it is.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(manyOneUTest(x).p_value.loc["C", "A"], 4))
    0.0784
    """
    plan = _Plan.of("manyOneUTest", x, g, alternative, p_adjust_method, data, control, options)
    r_compat = as_flag(r_compat, "r_compat")
    gaps, variances = rank_sum_gaps(plan.samples, plan.family)
    z, sizes = studentize(gaps, variances), plan.samples.sizes
    rank_sum_excess = 2 * gaps + (sizes[1:] - sizes[0]) * (sizes[1:] + sizes[0] + 1) / 2
    as_in_r = np.where(rank_sum_excess > 0, np.abs(z), -np.abs(z))
    if (as_in_r * z < 0).any() and U_TEST_SIGN.follow_r(r_compat):
        z = as_in_r
    title = "Wilcoxon, Mann, Whittney U-test\n\tfor multiple comparisons with one control"
    return plan.report(title, z, model=plan.samples.model, dist="z", alternative=plan.alternative)


@dataclass(frozen=True, eq=False)
class _Plan:
    """The checked arguments of a test against a control."""

    samples: Samples
    family: Family
    alternative: str
    method: str

    @classmethod
    def of(
        cls,
        function: str,
        x: Any,
        g: Any,
        alternative: str,
        method: str,
        data: TableLike | None,
        control: Column | None,
        options: dict[str, Any],
    ) -> "_Plan":
        alternative, method = direction(alternative), adjustment(method, options, single_step=True)
        samples = samples_for(function, x, g, data, options).with_control_first(control)
        return cls(samples, Family.many_to_one(samples.levels), alternative, method)

    def scores(
        self, scoring: Callable[[Floats, Ints], Groups], method_for_lists: str = "single-step"
    ) -> Groups:
        settings = self.alternative, self.method
        note_list_options(self.samples, as_r_assumes=settings == ("two.sided", method_for_lists))
        return scoring(self.samples.values, self.samples.groups.codes)

    def report(self, title: str, t: Floats, df: float = math.inf, /, **further: Any) -> PMCMR:
        p = control_p(t, self.samples.sizes, self.method, self.alternative, df)
        return report(
            title, self.samples, self.family, t, p, p_adjust_method=self.method, **further
        )
