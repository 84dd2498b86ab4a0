"""House's test of ordered doses against a control, in complete blocks."""

import math
from typing import Any, Unpack

import numpy as np

from scmamp._core.arguments import as_flag
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import HOUSE_FAILS, HOUSE_RANKS
from scmamp._kernels import williams
from scmamp._kernels.blocked import rank_blocks
from scmamp.pmcmrplus._osrt import ALPHA, OSRT
from scmamp.pmcmrplus._plans import ONE_SIDED, Call, OneSided

_MOST_GROUPS_IN_R = 11


def frdHouseTest(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alternative: OneSided = "greater",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> OSRT:
    """House's test: Williams' test of rising doses on Friedman ranks. The control is first.

    Read it from the highest dose down, and stop at the first that is accepted.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedmanTest`.
    alternative : {"greater", "less"}
        "greater" means that the values rise with the dose.
    r_compat : bool
        If True, every step uses the ranks among all groups, and pools the ties of all blocks, as in
        R. A warning says when that changes a statistic.

    Returns
    -------
    OSRT
        The critical values are Williams' at 0.05, to 3 decimals. There are no p-values.

    References
    ----------
    House, D. E. (1986). A nonparametric version of Williams' test for a randomized block design.
    Biometrics 42, 187-190.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> frdHouseTest(y, r_compat=False).summary().table.decision.tolist()
    ['accept', 'reject']
    """
    call = Call("frdHouseTest", data, options, alternative=alternative, alternatives=ONE_SIDED)
    r_compat = as_flag(r_compat, "r_compat")
    plan = call.doses(call.blocks(y, groups, blocks).complete())
    values = plan.design.values if plan.alternative == "greater" else -plan.design.values
    t, as_in_r = _statistics(values), _statistics_as_in_r(values)
    if as_in_r is None:
        HOUSE_FAILS.note()
    elif not np.allclose(t, as_in_r, rtol=1e-12, atol=1e-12) and HOUSE_RANKS.follow_r(r_compat):
        t = as_in_r
    critical = np.round([williams.critical_value(ALPHA, j) for j in range(1, plan.k)], 3)
    crit_value, statistic = plan.family.numbered("ctr").triangles(critical, t)
    return OSRT._of(
        method="House (Williams) test on Friedman-Ranks",
        data_name=plan.design.data_name,
        crit_value=crit_value,
        statistic=statistic,
        parameter={"df": math.inf},
        alternative=plan.alternative,
        dist="t'",
        model=plan.design.model().set_axis(["y", "groups", "blocks"], axis=1),
    )


def _statistics(values: Floats) -> Floats:
    """For each dose, from the ranks among the groups up to it. 0 if they are all tied."""
    t = np.zeros(values.shape[1] - 1)
    for dose in range(1, values.shape[1]):
        ranking = rank_blocks(values[:, : dose + 1], "friedman")
        variance = 2 * ranking.within(tie_correction=True) / (dose * len(values) ** 2)
        if variance:
            lead = williams.rising_fit(ranking.means)[-1] - ranking.means[0]
            t[dose - 1] = lead / math.sqrt(variance)
    return t


def _statistics_as_in_r(values: Floats) -> Floats | None:
    """None where R has no result."""
    n, k = values.shape
    means, doses = rank_blocks(values, "friedman").means, np.arange(1, k)
    ordered = np.sort(values)
    repeats = float((ordered[:, 1:] == ordered[:, :-1]).sum())
    variances = (doses + 1) * (doses + 2) / 12 - (repeats**3 - repeats) / (12 * doses * n)
    if k > _MOST_GROUPS_IN_R or variances.min() <= 0:
        return None
    return np.asarray((williams.rising_fit(means)[1:] - means[0]) / np.sqrt(2 * variances / n))
