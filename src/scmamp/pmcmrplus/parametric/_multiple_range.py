"""Step-down tests of all pairs of means. Neither holds the family-wise error rate."""

import math
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from scmamp._core.arguments import as_flag
from scmamp._core.types import Floats, Ints, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import FEW_DF, STEP_DOWN
from scmamp._kernels import multiple_range
from scmamp._kernels.exact_means import exact_means
from scmamp.pmcmrplus._plans import Call, Plan
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus.parametric._statistics import FIELDS, pooled


def snkTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """The Student-Newman-Keuls test: Tukey's, with the range of only the means that a pair spans.

    With more than three groups, it can make false claims more often than its level says.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    r_compat : bool
        If True, a pair can have a smaller p-value than a wider range that holds it, as in R. A
        warning says when it has.

    Returns
    -------
    PMCMR
        The statistic is q, row minus column.

    References
    ----------
    Keuls, M. (1952). The use of the studentized range in connection with an analysis of variance.
    Euphytica 1, 112-122.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(snkTest(x).p_value.loc["C", "A"], 4))
    0.0461
    """
    r_compat = as_flag(r_compat, "r_compat")
    plan = Call("snkTest", data, options).sample_pairs(x, g)
    t, df = pooled(plan)
    q = math.sqrt(2) * t
    p = _step_down(plan, multiple_range.newman_keuls_p, np.abs(q), df, r_compat)
    return plan.report("SNK test", q, p, FIELDS, p_adjust_method="step down", dist="q")


def duncanTest(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> PMCMR:
    """Duncan's multiple range test: `snkTest` at a level that grows with the range.

    It makes false claims far more often than its level says. `tukeyTest` does not.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    r_compat : bool
        If True, a pair can have a smaller p-value than a wider range that holds it, as in R. A
        warning says when it has.

    Returns
    -------
    PMCMR
        The statistic is the absolute q, with the harmonic mean of all groups' sizes.

    References
    ----------
    Duncan, D. B. (1955). Multiple range and multiple F tests. Biometrics 11, 1-42.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(duncanTest(x).p_value.loc["C", "A"], 4))
    0.0198
    """
    r_compat = as_flag(r_compat, "r_compat")
    plan = Call("duncanTest", data, options).sample_pairs(x, g)
    t, df = pooled(plan)
    reciprocals = 1 / plan.design.sizes
    q = np.abs(t) * np.sqrt(plan.family.sums(reciprocals) / reciprocals.mean())
    p = _step_down(plan, multiple_range.duncan_p, q, df, r_compat)
    title = "Duncan's multiple range test"
    return plan.report(title, q, p, FIELDS, p_adjust_method="duncan", dist="q")


def _step_down(
    plan: Plan[Samples],
    p_of: Callable[[Floats, Ints, float], Floats],
    q: Floats,
    df: int,
    r_compat: bool,
) -> Floats:
    if df < 2:
        FEW_DF.note()
    places = multiple_range.places(
        exact_means(plan.design.values, plan.design.groups.codes, plan.k)
    )
    first, second = places[plan.family.pairs.first], places[plan.family.pairs.second]
    p = p_of(q, np.abs(first - second) + 1, df)
    stopped = multiple_range.within_wider_ranges(p, first, second)
    if (stopped > p * (1 + 1e-12)).any() and not STEP_DOWN.follow_r(r_compat):
        return stopped
    return p
