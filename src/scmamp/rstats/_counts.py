"""R's tests of counts: ``binom.test`` and ``mcnemar.test``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from scmamp._alerts import warn
from scmamp._core.arguments import as_alpha, as_count, as_flag, as_number, choose
from scmamp._core.inputs import as_table, is_numbered, is_table
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, TableLike, VectorLike
from scmamp._designs.factors import Factor, as_factor
from scmamp._differences.rstats import MCNEMAR_EMPTY, MCNEMAR_LABELS, MCNEMAR_UNSEEN
from scmamp._kernels.binomial import binomial_p, clopper_pearson

_MOST_OUTCOMES = 1000
_TRUTH_VALUES = pd.Index([False, True])


def binom_test(
    x: int | VectorLike,
    n: int | None = None,
    p: float = 0.5,
    alternative: Alternative = "two.sided",
    conf_level: float = 0.95,
) -> HTestResult:
    """The exact test of a chance of success, such as of a win: R's ``binom.test``.

    Parameters
    ----------
    x : int or (int, int)
        The number of successes, or the numbers of successes and of failures.
    n : int, optional
        The number of trials, if `x` is one number.
    p : float
        The chance of success under the null hypothesis.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the chance exceeds `p`.
    conf_level : float
        The level of the confidence interval.

    Returns
    -------
    HTestResult

    References
    ----------
    Clopper, C. J. and Pearson, E. S. (1934). The use of confidence or fiducial limits illustrated
    in the case of the binomial. Biometrika 26, 404-413.

    Examples
    --------
    >>> round(binom_test(11, 14).p_value, 4)
    0.0574
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative", partial=True)
    p, conf_level = as_number(p, "p"), as_alpha(conf_level, "conf_level")
    if not 0 <= p <= 1:
        raise ValueError(f"p must lie between 0 and 1, not {p}.")
    successes, trials, data_name = _trials(x, n)
    tail = (1 - conf_level) / (2 if alternative == "two.sided" else 1)
    low, high = clopper_pearson(successes, trials, tail)
    return HTestResult._of(
        statistic=float(successes),
        parameter={"number of trials": trials},
        p_value=binomial_p(successes, trials, p, alternative),
        conf_int=(0.0 if alternative == "less" else low, 1.0 if alternative == "greater" else high),
        estimate={"probability of success": successes / trials},
        null_value={"probability of success": p},
        alternative=alternative,
        method="Exact binomial test",
        data_name=data_name,
        conf_level=conf_level,
        statistic_name="number of successes",
    )


def _trials(x: Any, n: int | None) -> tuple[int, int, str]:
    """The successes, the trials, and R's name for the data."""
    given = list(x) if isinstance(x, Iterable) and not isinstance(x, str) else [x]
    if len(given) not in (1, 2) or (len(given) == 1 and n is None):
        raise ValueError(
            "Pass the number of successes as x and the number of trials as n, or "
            "[successes, failures] as x."
        )
    counts = [as_count(count, "x", minimum=0) for count in given]
    if len(counts) == 1:
        return counts[0], as_count(n, "n", minimum=max(1, counts[0])), "x and n"
    if not any(counts):
        raise ValueError("x holds no successes and no failures, so there is nothing to test.")
    if n is not None and n != sum(counts):
        warn(f"n={n} has no effect, here or in R: x gives {sum(counts)} trials.")
    return counts[0], sum(counts), "x"


def mcnemar_test(
    x: TableLike | VectorLike,
    y: VectorLike | None = None,
    correct: bool = True,
    *,
    r_compat: bool = True,
) -> HTestResult:
    """McNemar's test of paired outcomes, such as two classifiers' hits: R's ``mcnemar.test``.

    Parameters
    ----------
    x : table or vector
        A square table of counts; or, with `y`, the first outcome of each case.
    y : vector, optional
        The second outcome of each case. Cases with a missing one are dropped, with a warning.
    correct : bool
        Correct a 2 x 2 table for continuity.
    r_compat : bool
        If True, rows are matched with columns by position as in R, with a warning if their labels
        say otherwise.

    Returns
    -------
    HTestResult
        With more than two outcomes, this is Bowker's test of symmetry.

    References
    ----------
    McNemar, Q. (1947). Note on the sampling error of the difference between correlated proportions
    or percentages. Psychometrika 12, 153-157.

    Bowker, A. H. (1948). A test for symmetry in contingency tables. Journal of the American
    Statistical Association 43, 572-574.

    Examples
    --------
    >>> round(mcnemar_test([[80, 12], [3, 5]]).p_value, 4)
    0.0389
    """
    correct, r_compat = as_flag(correct, "correct"), as_flag(r_compat, "r_compat")
    counts = _square(*(_given_table(x) if y is None else _cross_table(x, y)), r_compat)
    above = ~np.tri(len(counts), dtype=bool)
    gaps, totals = np.abs(counts - counts.T)[above], (counts + counts.T)[above]
    corrected = correct and len(counts) == 2 and bool(gaps.any())
    seen = totals > 0
    if not seen.all():
        MCNEMAR_EMPTY.note()
    statistic = float(((gaps[seen] - corrected) ** 2 / totals[seen]).sum())
    df = max(1, int(np.count_nonzero(seen)))
    return omnibus_result(
        "McNemar's Chi-squared test" + " with continuity correction" * corrected,
        "x" if y is None else "x and y",
        "McNemar's chi-squared",
        (statistic, float(special.chdtrc(df, statistic))),
        {"df": df},
    )


def _given_table(x: Any) -> tuple[Floats, list[Any], list[Any]]:
    if not is_table(x):
        raise TypeError("Pass a square table of counts as x, or two outcomes a case as x and y.")
    if isinstance(x, np.ndarray) and x.dtype.kind in "fiu":
        counts = x.astype(float)
    else:
        counts = as_table(x, "x", min_rows=1, min_columns=1).values
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise ValueError("x must hold counts, of which none is negative, infinite or missing.")
    if len(counts) > 2 and counts[-1].any() and _has_totals(counts) and _has_totals(counts.T):
        warn("The last row and column of x look like totals, but count as an outcome, as in R.")
    if isinstance(x, pd.DataFrame) and (x.index.name is not None or not is_numbered(x.index)):
        return counts, x.index.tolist(), x.columns.tolist()
    return counts, [], []


def _has_totals(counts: Floats) -> bool:
    return np.array_equal(counts[-1], counts[:-1].sum(axis=0))


def paired_outcomes(x: Any, y: Any) -> list[Factor]:
    """Both outcomes of the cases that have both."""
    first, second = _outcomes(x, "x"), _outcomes(y, "y")
    if len(first.codes) != len(second.codes):
        raise ValueError(
            "x and y must have the same length, one outcome for each case, "
            f"but have {len(first.codes)} and {len(second.codes)}."
        )
    complete = (first.codes >= 0) & (second.codes >= 0)
    if not complete.any():
        raise ValueError("No case has an outcome in both x and y.")
    if not complete.all():
        warn(f"Dropped {(~complete).sum()} of {len(complete)} cases with a missing outcome.")
    # As in R, a categorical keeps the outcomes that never occur.
    return [
        Factor(factor.codes[complete], factor.levels)
        if _is_categorical(given)
        else factor[complete]
        for factor, given in ((first, x), (second, y))
    ]


def _outcomes(labels: Any, name: str) -> Factor:
    plain = labels.values if isinstance(labels, pd.Series) else labels
    if type(plain) is np.ndarray and plain.dtype == bool and plain.ndim == 1:  # The usual case.
        return Factor(plain.astype(np.intp), _TRUTH_VALUES)
    return as_factor(labels, name)


def _cross_table(x: Any, y: Any) -> tuple[Floats, list[Any], list[Any]]:
    first, second = paired_outcomes(x, y)
    shape = len(first.levels), len(second.levels)
    if max(shape) > _MOST_OUTCOMES:
        raise ValueError(
            f"The test takes up to {_MOST_OUTCOMES} different outcomes, but got {max(shape)}. "
            "x and y must hold labels, such as whether each case was right, not scores."
        )
    counts = np.bincount(first.codes * shape[1] + second.codes, minlength=shape[0] * shape[1])
    return counts.reshape(shape).astype(float), first.levels.tolist(), second.levels.tolist()


def _is_categorical(labels: Any) -> bool:
    return isinstance(getattr(labels, "dtype", None), pd.CategoricalDtype)


def _square(counts: Floats, rows: list[Any], columns: list[Any], r_compat: bool) -> Floats:
    """The table with each outcome's row and column in one position."""
    r_takes_it = counts.shape[0] == counts.shape[1] > 1
    shared = set(rows) & set(columns)
    if r_takes_it and (rows == columns or not shared or MCNEMAR_LABELS.follow_r(r_compat)):
        return counts
    if not shared:
        raise ValueError(
            f"The table of counts must be square and at least 2 x 2, but is {len(counts)} x "
            f"{counts.shape[1]}, and its rows and columns have no label in common."
        )
    if not r_takes_it:
        MCNEMAR_UNSEEN.note()
    position = {label: i for i, label in enumerate(dict.fromkeys([*rows, *columns]))}
    square = np.zeros((max(2, len(position)),) * 2)
    np.add.at(square, np.ix_([position[r] for r in rows], [position[c] for c in columns]), counts)
    return square
