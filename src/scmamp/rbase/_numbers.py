"""Arithmetic to R's last bit, which can decide a tie. A missing value makes the result missing."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._kernels.decimals import round_as_r
from scmamp._kernels.row_means import row_means as kernel_row_means
from scmamp._rlang.numbers import is_numeral
from scmamp.rbase._values import Vector, cellwise, numbers_of, shaped_like, vector


def _floats(x: Any, na_rm: bool = False) -> Any:
    values = numbers_of(vector(x)).to_numpy()
    return values[~np.isnan(values)] if na_rm else values


def _total(values: Any) -> Any:
    """R adds from left to right, in the widest floats that the processor has."""
    return np.add.accumulate(np.append(0, values), dtype=np.longdouble)[-1]


def sum(x: Any, na_rm: bool = False) -> Any:
    """The sum. That of integers or truth values is an integer."""
    total = float(_total(_floats(x, na_rm)))
    return int(total) if vector(x).dtype.kind in "iub" and np.isfinite(total) else total


def mean(x: Any, na_rm: bool = False) -> float:
    """The mean, corrected in a second pass as R's is."""
    values = _floats(x, na_rm)
    if not len(values):
        return np.nan
    first = _total(values) / len(values)
    is_refined = np.isfinite(first) and vector(x).dtype.kind == "f"
    return float(first + _total(values - first) / len(values) if is_refined else first)


def var(x: Any, na_rm: bool = False) -> float:
    """The variance, which divides by n - 1."""
    values = _floats(x, na_rm)
    if len(values) < 2:
        return np.nan
    deviations = values.astype(np.longdouble) - mean(values)
    return float(_total(deviations * deviations) / (len(values) - 1))


def sd(x: Any, na_rm: bool = False) -> float:
    """The standard deviation, which divides by n - 1."""
    return float(np.sqrt(var(x, na_rm)))


def row_means(x: pd.DataFrame, na_rm: bool = False) -> Vector:
    """The mean of each row."""
    values = x.to_numpy(dtype=float, na_value=np.nan)
    if np.isfinite(values).all():
        return pd.Series(kernel_row_means(values), index=x.index)
    rows = [_floats(row, na_rm) for row in values]
    return pd.Series(
        [float(_total(row) / len(row)) if len(row) else np.nan for row in rows], x.index
    )


def col_means(x: pd.DataFrame, na_rm: bool = False) -> Vector:
    """The mean of each column."""
    return row_means(x.T, na_rm)


def round(x: Any, digits: int = 0) -> Any:
    """To the nearer of the two neighbours with so many decimals, or else to the even one."""
    if isinstance(x, pd.DataFrame):
        return x.apply(round, digits=digits)
    return shaped_like(x, round_as_r(_floats(x), int(digits)))


def signif(x: Any, digits: int = 6) -> Any:
    """To so many significant digits."""

    def rounded(value: float) -> float:
        if value == 0 or not np.isfinite(value):
            return value
        places = int(digits) - 1 - int(np.floor(np.log10(abs(value))))
        if abs(places) > 22:  # A larger power of ten is not exact.
            return float(f"{value:.{int(digits) - 1}e}")
        scale = 10.0 ** abs(places)
        return float(
            np.rint(value * scale) / scale if places > 0 else np.rint(value / scale) * scale
        )

    return cellwise(rounded, x)


def parsed(text: str) -> float:
    """A numeral as R reads it: first to the widest float, and then to a double."""
    return float(np.longdouble(text.strip())) if is_numeral(text) else np.nan


def as_numeric(x: Any) -> Any:
    """Numbers from text or truth values. A factor gives its codes, from 1."""
    if isinstance(x, pd.Series) and x.dtype == "category":
        return (x.cat.codes + 1).where(x.notna())
    return cellwise(
        lambda v: parsed(v) if isinstance(v, str) else np.nan if pd.isna(v) else 1.0 * v, x
    )
