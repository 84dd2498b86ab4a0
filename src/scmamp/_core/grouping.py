"""Rows numbered by their labels, in order of first appearance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.types import Ints


def combined(parts: Sequence[Ints]) -> Ints:
    """Codes for the distinct combinations of several codes, in order of appearance."""
    codes = parts[0]
    for part in parts[1:]:
        codes = pd.factorize(codes * (part.max(initial=0) + 1) + part)[0]
    return codes


def group_codes(columns: Sequence[Any], rows: int) -> Ints:
    """The same for any columns. A missing label is a label, and no columns make one group."""
    parts = [pd.factorize(column, use_na_sentinel=False)[0] for column in columns]
    return combined(parts) if parts else np.zeros(rows, dtype=np.intp)


def first_rows(codes: Ints) -> Ints:
    """The row in which each code first appears, given that they appear in order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def occurrence(codes: Ints) -> Ints:
    """For each row, how many earlier rows have its code."""
    return np.asarray(pd.Series(codes).groupby(codes).cumcount(), dtype=np.intp)
