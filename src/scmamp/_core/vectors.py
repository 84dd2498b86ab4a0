"""Samples as users pass them, turned into checked arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._core.cells import INFINITE_REMEDY, NotNumbers, numbers_of, report_dropped
from scmamp._core.types import Floats, VectorLike


def as_vector(x: VectorLike, name: str, *, infinite: bool = False) -> Floats:
    """A copy of one sample of numbers, which may be missing and, with `infinite`, infinite."""
    plain = x.values if isinstance(x, pd.Series) else x
    if type(plain) is np.ndarray and plain.ndim == 1 and plain.dtype.kind in "fiub":
        values = plain.astype(np.float64)
    else:
        try:
            values = numbers_of(_to_series(x, name), name)
        except NotNumbers as error:
            raise ValueError(str(error)) from None
    if not infinite and np.count_nonzero(found := np.isinf(values)):
        raise ValueError(
            f"{name} has an infinite value at position {found.argmax() + 1}. {INFINITE_REMEDY}"
        )
    return values


def as_sample(x: VectorLike, name: str, min_size: int = 1, *, infinite: bool = False) -> Floats:
    """One sample without its missing values, which a warning names."""
    values = as_vector(x, name, infinite=infinite)
    if len(values) < min_size:
        raise ValueError(f"{name} needs at least {min_size} values, but has {len(values)}.")
    dropped = np.isnan(values)
    if dropped.any():
        report_dropped(_labels(x, len(values)), dropped, min_size, f"entries of {name}")
    return values[~dropped]


def as_pair(x: VectorLike, y: VectorLike, *, infinite: bool = False) -> tuple[Floats, Floats]:
    """Two samples paired by position. Missing values stay."""
    first, second = as_vector(x, "x", infinite=infinite), as_vector(y, "y", infinite=infinite)
    if len(first) != len(second):
        raise ValueError(
            f"x and y must have the same length, one value for each problem, "
            f"but have {len(first)} and {len(second)}."
        )
    if (
        isinstance(x, pd.Series)
        and isinstance(y, pd.Series)
        and not x.index.equals(y.index)
        and x.index.isin(y.index).any()
    ):
        warn(
            "x and y have some of the same labels in another order, and are paired by position. "
            "To pair them by label, pass both through x.align(y, join='inner')."
        )
    return first, second


def complete_pairs(
    x: VectorLike, y: VectorLike | None, *, min_pairs: int = 2, infinite: bool = False
) -> tuple[Floats, Floats]:
    """Paired samples without their incomplete pairs, which a warning names.

    Without `y`, `x` holds the differences, and zeros stand in for `y`.
    """
    if y is None:
        first = as_vector(x, "x", infinite=infinite)
        second = np.zeros_like(first)
    else:
        first, second = as_pair(x, y, infinite=infinite)
    if len(first) < min_pairs:
        raise ValueError(f"x needs at least {min_pairs} values, but has {len(first)}.")
    dropped = np.isnan(np.maximum(first, second))
    if not np.count_nonzero(dropped):
        return first, second
    report_dropped(_labels(x, len(first)), dropped, min_pairs, "pairs")
    return first[~dropped], second[~dropped]


def _to_series(x: VectorLike, name: str) -> "pd.Series[Any]":
    if isinstance(x, pd.DataFrame) and x.shape[1] == 1:
        return x.iloc[:, 0]
    if isinstance(x, str | bytes | set | frozenset) or not isinstance(x, Iterable):
        raise TypeError(f"{name} must be a sequence of numbers, not {type(x).__name__}.")
    if len(shape := getattr(x, "shape", (0,))) != 1:
        raise ValueError(f"{name} must have one dimension, but has shape {shape}.")
    return pd.Series(x if isinstance(x, pd.Series | dict | np.ma.MaskedArray) else list(x))


def _labels(x: VectorLike, size: int) -> pd.Index:
    return x.index if isinstance(x, pd.Series) else pd.RangeIndex(1, size + 1)
