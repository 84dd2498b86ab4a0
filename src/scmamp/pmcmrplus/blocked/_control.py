"""Comparisons with a control in a complete block design."""

from typing import Any

import numpy as np

from scmamp._core.types import Alternative, Column, TableLike, VectorLike
from scmamp._designs.designs import Blocks
from scmamp._designs.families import Family
from scmamp._kernels.adjust import PAdjustMethod
from scmamp.pmcmrplus._contrasts import exact_friedman, friedman_z
from scmamp.pmcmrplus._inputs import (
    adjustment,
    blocks_for,
    direction,
)
from scmamp.pmcmrplus._p_values import adjusted_p, control_p
from scmamp.pmcmrplus._result import PMCMR, report


def frdManyOneDemsarTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """Demsar's (2006) z test of each mean Friedman rank against the control's.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> frdManyOneDemsarTest(y, control="C").p_value.round(4)
            C
    A  0.0228
    B  0.2059
    """
    alternative, method = direction(alternative), adjustment(p_adjust_method, options)
    design = blocks_for("frdManyOneDemsarTest", y, groups, blocks, data, options)
    design, family = _against(design, control)
    z = friedman_z(design, family)
    p = adjusted_p(z, method, alternative=alternative)
    title = ("Demsar's many-to-one test for a two-way", " balanced complete block design")
    return report(
        title,
        design,
        family,
        z,
        p,
        p_adjust_method=method,
        alternative=alternative,
        dist="z",
        model=None,
    )


def frdManyOneExactTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """The exact two-sided test of each Friedman rank sum against the control's.

    The null distribution is that of `frdAllPairsExactTest`.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is the difference of rank sums, group minus control.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdManyOneExactTest(y).p_value.loc["C", "A"], 4))
    0.0262
    """
    method = adjustment(p_adjust_method, options)
    design = blocks_for("frdManyOneExactTest", y, groups, blocks, data, options)
    design, family = _against(design, control)
    differences, p = exact_friedman(design, family, method)
    title = (
        "Eisinga-Heskes-Pelzer and Grotenhuis",
        " many-to-one test for a two-way",
        " balanced complete block design",
    )
    return report(
        title,
        design,
        family,
        differences,
        p,
        p_adjust_method=method,
        alternative="two.sided",
        dist="D",
        model=None,
    )


def frdManyOneNemenyiTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    **options: Any,
) -> PMCMR:
    """Nemenyi's single-step test of each mean Friedman rank against the control's.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.

    Returns
    -------
    PMCMR
        The statistic is z, group minus control.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> print(round(frdManyOneNemenyiTest(y).p_value.loc["C", "A"], 4))
    0.0216
    """
    alternative = direction(alternative)
    design = blocks_for("frdManyOneNemenyiTest", y, groups, blocks, data, options)
    design, family = _against(design, control)
    z = friedman_z(design, family)
    p = control_p(z, np.ones(len(design.levels)), "single-step", alternative)
    title = (
        "Nemenyi-Wilcoxon-Wilcox-Miller many-to-one test",
        " for a two-way balanced complete block design",
    )
    return report(
        title,
        design,
        family,
        z,
        p,
        p_adjust_method="single-step",
        alternative=alternative,
        dist="z",
        model=None,
    )


def _against(design: Blocks, control: Column | None) -> tuple[Blocks, Family]:
    design = design.complete().with_control_first(control)
    return design, Family.many_to_one(design.levels)
