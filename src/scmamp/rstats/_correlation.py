"""R's ``cor.test``."""

import math
from statistics import NormalDist
from typing import Any, Literal, Unpack, get_args

import numpy as np
from scipy import special

from scmamp._alerts import warn
from scmamp._core.arguments import as_alpha, as_flag, choose, ignore
from scmamp._core.reports import HTestResult
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, TableLike, VectorLike
from scmamp._core.vectors import complete_pairs
from scmamp._designs.formulas import FormulaOptions, read_formula
from scmamp._differences.rstats import KENDALL_OVERFLOW
from scmamp._kernels.correlation import concordant_cdf, kendall, pearson, spearman_upper_tail
from scmamp._kernels.parametric import t_p_value
from scmamp._kernels.ranks import rank_with_ties
from scmamp._kernels.wilcoxon import p_of_tails

Method = Literal["pearson", "kendall", "spearman"]
_KENDALL_EXACT_BELOW, _MOST_KENDALL = 50, 1000
#: R divides by n!, which is infinite from here on.
_FACTORIAL_OVERFLOWS = 171
#: Up to here R uses AS 89 for Spearman's p-value, and beyond it Student's t.
_MOST_SPEARMAN = 1290


def cor_test(
    x: Any = None,
    y: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    method: Method = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Test whether two variables are correlated: R's ``cor.test``.

    Parameters
    ----------
    x, y : vector
        The paired values; or as `x` a formula ``"~ a + b"``. Incomplete pairs are dropped, with a
        warning.
    alternative : {"two.sided", "greater", "less"}
        "greater" means a positive correlation.
    method : {"pearson", "kendall", "spearman"}
    exact : bool, optional
        Ask for an exact p-value of a rank correlation, or for none. Ties prevent it, with a
        warning. By default Kendall's is exact below 50 pairs. Spearman's is exact up to 9 pairs,
        and then an Edgeworth series, which has an absolute error of up to 0.0004.
    conf_level : float
        The level of the interval, which Pearson's correlation of 4 or more pairs has.
    continuity : bool
        Correct the approximate p-value of a rank correlation for continuity.
    data : table, optional
        The columns that the formula names.
    **options
        ``subset``, True or False for each row of `data`.

    Returns
    -------
    HTestResult
        If a variable is constant, the numbers are NaN, with a warning.

    References
    ----------
    Kendall, M. G. (1938). A new measure of rank correlation. Biometrika 30, 81-93.

    Best, D. J. and Roberts, D. E. (1975). Algorithm AS 89: the upper tail probabilities of
    Spearman's rho. Applied Statistics 24, 377-379.

    Examples
    --------
    >>> found = cor_test([1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 7, 9], method="kendall")
    >>> found.estimate.round(3).to_dict(), round(found.p_value, 4)
    ({'tau': 0.733}, 0.0556)
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative", partial=True)
    method = choose(method, get_args(Method), "method", partial=True)
    exact = None if exact is None else as_flag(exact, "exact")
    conf_level, continuity = as_alpha(conf_level, "conf_level"), as_flag(continuity, "continuity")
    rest = dict(options)
    x, y, data_name = read_variables(x, y, data, rest)
    ignore("cor_test", rest, ("alpha", "paired", "use"))
    is_ranked = method != "pearson"
    fewest = 2 if is_ranked and exact is not False else 3
    first, second = complete_pairs(x, y, min_pairs=fewest, infinite=is_ranked)
    if method == "pearson":
        fields = _pearson(first, second, alternative, conf_level)
    else:
        test = _kendall if method == "kendall" else _spearman
        fields = test(first, second, alternative, exact, continuity)
    if math.isnan(fields["statistic"]):
        warn("One of the two variables is constant, so they have no correlation to test.")
    last: dict[str, Any] = {
        name: fields.pop(name) for name in ("conf_int", "conf_level") if name in fields
    }
    last["statistic_name"], title = fields.pop("statistic_name"), fields.pop("method")
    return HTestResult._of(
        **fields, alternative=alternative, method=title, data_name=data_name, **last
    )


def read_variables(
    x: Any, y: Any, data: TableLike | None, options: dict[str, Any]
) -> tuple[Any, Any, str]:
    """The two variables, and R's name for them. Takes its keys from `options`."""
    if x is None and "formula" in options:
        x = options.pop("formula")
    if isinstance(x, str):
        if y is not None and data is not None:
            raise TypeError("A formula names the variables itself: leave out y.")
        formula = read_formula(x, y if data is None else data, options, "~ a + b")
        first, second = map(formula.column, formula.terms)
        return first, second, " and ".join(formula.names)
    if y is None or data is not None:
        raise TypeError('Pass the two variables as x and y, or a formula "~ a + b" with data=.')
    return x, y, "x and y"


def _pearson(x: Floats, y: Floats, alternative: str, level: float) -> dict[str, Any]:
    (r, unexplained), df = pearson(x, y), len(x) - 2
    t = _student(r, unexplained, df)
    fields: dict[str, Any] = {
        "statistic": t,
        "parameter": {"df": df},
        "p_value": float(t_p_value(t, df, alternative)),
        "estimate": {"cor": r},
        "null_value": {"correlation": 0},
        "method": "Pearson's product-moment correlation",
        "statistic_name": "t",
    }
    if len(x) > 3:
        tail = (1 - level) / (2 if alternative == "two.sided" else 1)
        margin = -NormalDist().inv_cdf(tail) / math.sqrt(len(x) - 3)
        fisher_z = math.asinh(t / math.sqrt(df))
        low = -1.0 if alternative == "less" else math.tanh(fisher_z - margin)
        high = 1.0 if alternative == "greater" else math.tanh(fisher_z + margin)
        fields |= {"conf_int": (low, high), "conf_level": level}
    return fields


def _kendall(
    x: Floats, y: Floats, alternative: str, exact: bool | None, continuity: bool
) -> dict[str, Any]:
    found, n = kendall(x, y), len(x)
    if math.isnan(found.tau):
        name, statistic, p = "T", math.nan, math.nan
    elif _can_be_exact(n < _KENDALL_EXACT_BELOW if exact is None else exact, found.tied):
        if n > _MOST_KENDALL:
            raise ValueError(
                f"exact=True takes up to {_MOST_KENDALL} pairs for Kendall's tau, but got {n}. "
                "At this size exact=False is as good."
            )
        if n >= _FACTORIAL_OVERFLOWS:
            KENDALL_OVERFLOW.note()
        concordant, cdf = round(found.score / 2 + n * (n - 1) / 4), concordant_cdf(n)
        name, statistic = "T", float(concordant)
        p = p_of_tails(cdf[concordant], cdf[-1 - concordant], alternative)
    else:
        score = found.score - continuity * np.sign(found.score)
        name, statistic = "z", float(score / math.sqrt(found.variance))
        p = p_of_tails(special.ndtr(statistic), special.ndtr(-statistic), alternative)
    return _rank_fields("Kendall's", "tau", found.tau, name, statistic, p)


def _spearman(
    x: Floats, y: Floats, alternative: str, exact: bool | None, continuity: bool
) -> dict[str, Any]:
    (ranks, ties), n = rank_with_ties(np.array([x, y])), len(x)
    tied, gaps, mean = bool(ties.any()), ranks[0] - ranks[1], n * (n * n - 1) / 6
    s = mean * (1 - pearson(*ranks)[0]) if tied else float(gaps @ gaps)
    rho = 1 - s / mean
    if math.isnan(rho):
        p = math.nan
    elif _can_be_exact(exact is not False, tied) and n <= _MOST_SPEARMAN:
        lower, upper = (spearman_upper_tail(round(value), n) for value in (s, 2 * mean - s))
        p = p_of_tails(lower, upper, alternative)
    else:
        shortfall = s / (mean + continuity)
        t = _student(1 - shortfall, math.sqrt(shortfall * (2 - shortfall)), n - 2)
        p = float(t_p_value(t, n - 2, alternative))
    return _rank_fields("Spearman's", "rho", rho, "S", s, p)


def _can_be_exact(wanted: bool, tied: bool) -> bool:
    if wanted and tied:
        warn("The p-value cannot be exact with ties. exact=False accepts that.")
    return wanted and not tied


def _student(r: float, unexplained: float, df: int) -> float:
    return math.sqrt(df) * r / unexplained if unexplained else math.copysign(math.inf, r)


def _rank_fields(
    author: str, symbol: str, estimate: float, name: str, statistic: float, p: float
) -> dict[str, Any]:
    return {
        "statistic": statistic,
        "parameter": None,
        "p_value": p,
        "estimate": {symbol: estimate},
        "null_value": {symbol: 0},
        "method": f"{author} rank correlation {symbol}",
        "statistic_name": name,
    }
