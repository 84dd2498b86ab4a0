"""Two tables of data sets by folds, as the differences that the hierarchical model takes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.inputs import Table, as_frame, as_table
from scmamp._core.types import Bools, Floats, TableLike
from scmamp._differences.bayes import MATRIX_INPUT, ROUNDING_AS_VARIANCE
from scmamp.bayes._inputs import ROUNDING, check_rope_scale, largest_score

#: Beside the largest difference, the square of a smaller spread would underflow.
_NEGLIGIBLE = 1e-100


class NoPosteriorError(ValueError):
    """The differences are valid numbers, but too regular for the model to have a posterior."""


@dataclass(frozen=True)
class FoldDifferences:
    """x - y for each data set and fold, with noise in the rows that had no variance."""

    values: Floats
    labels: pd.Index
    #: The rows' mean standard deviation and the largest absolute difference, before any noise.
    scale: float
    largest: float


def fold_differences(
    x_matrix: TableLike,
    y_matrix: TableLike | None,
    rope: tuple[float, float],
    names: tuple[str, str],
    rng: np.random.Generator,
) -> FoldDifferences:
    """Check the tables and subtract them. Data sets with a missing value are dropped."""
    x = _as_folds(x_matrix, "x_matrix")
    y = np.zeros_like(x.values) if y_matrix is None else _paired_with(x, y_matrix)
    table = Table(x.values - y, x.rows, x.columns)
    first, second = x.values[~table.incomplete], y[~table.incomplete]
    table = table.complete()
    check_rope_scale(rope, first, second, largest_score(first, second))

    values, largest = table.values, float(np.abs(table.values).max())
    rounding = ROUNDING * np.maximum(abs(first), abs(second)).max(axis=1)
    constant = np.ptp(values, axis=1) <= np.maximum(rounding, _NEGLIGIBLE * largest)
    if constant.all():
        how = "differ by a constant" if values.any() else "are identical"
        raise NoPosteriorError(
            f"{names[0]} and {names[1]} {how} on every data set, so the hierarchical model has no "
            "posterior. Check that the same results were not passed twice."
        )
    if np.ptp(values.mean(axis=1)) <= rounding.max():
        raise NoPosteriorError(
            "Every data set has the same mean difference, so the prior of their spread is empty. "
            "Check that one data set was not repeated; bCorrelatedTtest() compares on one."
        )
    return FoldDifferences(
        _with_noise(table, constant, rope, rng) if constant.any() else values,
        table.rows,
        scale=largest * float((values / largest).std(axis=1, ddof=1).mean()),
        largest=largest,
    )


def _as_folds(data: TableLike, name: str) -> Table:
    if isinstance(data, np.ndarray):
        MATRIX_INPUT.note()
    frame = as_frame(data, name)
    if frame.shape[0] < 2:
        raise ValueError(
            f"{name} needs a row for each of at least 2 data sets, but has {frame.shape[0]}. "
            "For one data set use bCorrelatedTtest()."
        )
    if frame.shape[1] < 2:
        raise ValueError(
            f"{name} needs a column for each of at least 2 folds, but has {frame.shape[1]}. "
            "For one score a data set use bSignedRankTest()."
        )
    return as_table(frame, name)


def _paired_with(x: Table, y_matrix: TableLike) -> Floats:
    y = _as_folds(y_matrix, "y_matrix")
    if x.values.shape != y.values.shape:
        raise ValueError(
            "x_matrix and y_matrix must have the same shape, data sets by folds, "
            f"but have {x.values.shape} and {y.values.shape}."
        )
    for axis, ours, theirs in ("row", x.rows, y.rows), ("column", x.columns, y.columns):
        if not ours.equals(theirs) and set(ours) == set(theirs):
            warn(
                f"x_matrix and y_matrix have the same {axis} labels in another order, and are "
                "paired by position. Pass y_matrix.reindex_like(x_matrix) to pair them by label."
            )
    labelled = not any(isinstance(table.rows, pd.RangeIndex) for table in (x, y))
    if labelled and 0 < len(unmatched := set(x.rows) - set(y.rows)) < x.rows.nunique():
        warn(
            f"y_matrix has only some of the rows of x_matrix: it lacks "
            f"{listing(row for row in x.rows if row in unmatched)}. Rows are paired by position, "
            "so check that both tables hold the same data sets."
        )
    return y.values


def _with_noise(
    table: Table, constant: Bools, rope: tuple[float, float], rng: np.random.Generator
) -> Floats:
    """Add noise from the rope to half of a constant row, and take it from the other half."""
    rows = f"{constant.sum()} of {len(constant)} data sets ({listing(table.rows[constant])})"
    if rope == (0, 0):
        raise NoPosteriorError(
            f"The differences have zero variance in {rows}. Such a data set needs noise from the "
            "rope, but the rope is empty. Widen the rope, or leave those data sets out."
        )
    if np.ptp(table.values[constant], axis=1).any():
        ROUNDING_AS_VARIANCE.note()
    warn(
        f"The differences have zero variance in {rows}. As in R, they get noise from the rope "
        "that keeps their means, so the result depends a little more on the seed."
    )
    half = len(table.columns) // 2
    noise = rng.uniform(*rope, (constant.sum(), half))
    values = table.values.copy()
    values[constant, : 2 * half] += np.hstack([noise, -noise])
    return values
