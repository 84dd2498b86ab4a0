"""R's ``wilcox.test``."""

import math
from typing import Any, Unpack

from scmamp._alerts import warn
from scmamp._core.arguments import as_alpha, as_flag, as_positive, ignore
from scmamp._core.reports import HTestResult
from scmamp._core.types import Alternative, TableLike, VectorLike
from scmamp._designs.formulas import FormulaOptions
from scmamp.rstats._rank_rules import Rules
from scmamp.rstats._samples import read_one_or_two
from scmamp.rstats._shift import estimate_shift


def wilcox_test(
    x: Any = None,
    y: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool | int = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    *,
    data: TableLike | None = None,
    r_version: str = "4.4",
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Wilcoxon's signed-rank or rank-sum test: R's ``wilcox.test``.

    The p-value is exact for samples of fewer than 50 values. Otherwise, and before R 4.6 also with
    ties or zeros, it is the normal approximation, which drops zeros and is corrected for ties.

    Parameters
    ----------
    x : vector or str
        A sample; or a formula: ``"y ~ g"`` for two groups, ``"y ~ 1"`` or ``"Pair(x, y) ~ 1"``.
        Missing values are dropped, with a warning. As in R, the cells of a matrix are one sample.
    y : vector, optional
        A second sample.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that x lies above y by more than `mu`.
    mu : float
        The location, or the shift, under the null hypothesis.
    paired : bool
        Test the differences x - y.
    exact : bool, optional
        Ask for an exact p-value at any size, or at none. Before R 4.6, ties and zeros prevent it,
        with a warning.
    correct : bool or int
        Correct the normal approximation for continuity. From R 4.6 on, 0 to 3 do that too and,
        without ties or zeros, add so many terms of Edgeworth's series.
    conf_int : bool
        Add the Hodges-Lehmann estimate, and a confidence interval of the level `conf_level`.
    conf_level : float
    tol_root : float
        How precisely the estimate and interval are found when the test is not exact.
    digits_rank : int
        Round to this many significant digits before ranking, so that near ties are ties.
    data : table, optional
        The columns that the formula names.
    r_version : str
        The R whose rules hold. From "4.6" on, the exact test is conditional on the ties, and ranks
        the zeros. An exact interval then reports the level that it reaches, and may be infinite.
    r_compat : bool
        If True, R 4.6's exact interval with ties is given even where it is wrong, with a warning.
    **options
        ``subset``, True or False for each row of `data`.

    Returns
    -------
    HTestResult

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1, 80-83.

    Bauer, D. F. (1972). Constructing confidence sets using rank statistics. Journal of the American
    Statistical Association 67, 687-690.

    Pratt, J. W. (1959). Remarks on zeros and ties in the Wilcoxon signed rank procedures. Journal
    of the American Statistical Association 54, 655-667.

    Examples
    --------
    >>> wilcox_test([1.1, 2.3, 4.5, 7.2, 3.3, 9.9], [0.2, 2.9, 1.4, 3.0, -1, 5.1], paired=True)
    <BLANKLINE>
        Wilcoxon signed rank exact test
    <BLANKLINE>
    data:  x and y
    V = 20, p-value = 0.0625
    alternative hypothesis: true location shift is not equal to 0
    <BLANKLINE>
    """
    rules = Rules.checked(alternative, mu, exact, correct, digits_rank, r_version)
    r_compat = as_flag(r_compat, "r_compat")
    conf_level, tol_root = as_alpha(conf_level, "conf_level"), as_positive(tol_root, "tol_root")
    conf_int, rest = as_flag(conf_int, "conf_int"), dict(options)
    samples = read_one_or_two(x, y, paired, data, rest, infinite=not conf_int)
    ignore("wilcox_test", rest, ("alpha", "p_adjust_method", "var_equal"))
    first, second = samples.observed()
    outcome = rules.test(first, second)
    if outcome.obstacle:
        warn(f"The p-value cannot be exact with {outcome.obstacle}. exact=False accepts that.")
    further = {}
    if conf_int:
        shift = estimate_shift(first, second, rules, outcome, conf_level, tol_root, r_compat)
        estimate = {shift.name: shift.estimate}
        further = {"conf_int": shift.interval, "estimate": estimate, "conf_level": shift.level}
    return HTestResult._of(
        statistic=outcome.value,
        parameter=None,
        p_value=1.0 if math.isnan(outcome.p_value) else outcome.p_value,
        null_value={"location" if samples.y is None else "location shift": rules.mu},
        alternative=rules.alternative,
        method=outcome.method,
        data_name=samples.data_name,
        **further,
        statistic_name="V" if second is None else "W",
        _level_digits=3 if rules.exact_with_ties else None,
    )
