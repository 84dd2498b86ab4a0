"""What tables and samples both ask of their values."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.types import Bools, Floats
from scmamp._differences.common import INCOMPLETE_DROPPED

INFINITE_REMEDY = "Replace it with a finite value, or with NaN if it is missing."


class NotNumbers(Exception):
    """A column holds something other than numbers. The caller adds the remedy."""


def numbers_of(column: "pd.Series[Any]", name: str, label: str = "") -> Floats:
    where = f"Column {label} of {name}" if label else name
    if isinstance(column.dtype, pd.CategoricalDtype):
        raise NotNumbers(f"{where} holds categories, not numbers.")
    if column.dtype.kind in "fiub":
        return np.array(column.to_numpy(dtype=np.float64, na_value=np.nan))
    for row, cell in column.dropna().items():
        if not isinstance(cell, Real | Decimal | np.bool_):
            kind = "text" if isinstance(cell, str) else f"a {type(cell).__name__}"
            raise NotNumbers(f"{where} holds {kind}, not a number: {cell!r} in row {quote(row)}.")
    return np.array([np.nan if pd.isna(cell) else float(cell) for cell in column])


def report_dropped(labels: pd.Index, dropped: Bools, minimum: int, unit: str) -> None:
    count, total = int(dropped.sum()), len(dropped)
    if total - count < minimum:
        raise ValueError(
            f"Only {total - count} of {total} {unit} have no missing value, and at least "
            f"{minimum} are needed. Incomplete: {listing(labels[dropped])}."
        )
    INCOMPLETE_DROPPED.note()
    warn(f"Dropped {count} of {total} {unit} with missing values: {listing(labels[dropped])}.")


def check_p_values(p: Floats, name: str) -> Floats:
    """`p`, if every value that is present is a probability."""
    outside = (p < 0) | (p > 1)
    if outside.any():
        raise ValueError(f"{name} must hold p-values, between 0 and 1, but holds {p[outside][0]}.")
    return p
