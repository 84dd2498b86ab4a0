"""Rows of results to a table of problems by algorithms."""

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.grouping import combined, first_rows, occurrence
from scmamp._core.types import Floats, Ints
from scmamp._kernels.exact_means import cell_means
from scmamp._options import option
from scmamp.tables.read._keys import Key
from scmamp.tables.read._raw import MAX_CELLS, RawTable, Unclear, Unreadable


def from_wide(
    raw: RawTable, keys: list[Key], values: dict[str, Floats], repeated: str | None
) -> tuple[pd.DataFrame, Ints]:
    """One row for each problem, or for each problem and fold, and the results behind each cell.

    `keys` holds the labels of the problems, and then any of the folds.
    """
    rows = combined([key.codes for key in keys])
    count = int(rows.max()) + 1
    if count < len(rows) and repeated is None:
        raise _repeat(raw, keys, rows)
    results = np.column_stack([*values.values()])
    if count == len(rows) or repeated == "keep":
        table = pd.DataFrame(results, _index(keys, np.arange(len(rows))), list(values))
        return table, (~np.isnan(results)).astype(np.intp)
    means, counts = row_means(results, rows)
    return pd.DataFrame(means, _index(keys, first_rows(rows)), list(values)), counts


def from_long(
    raw: RawTable, keys: list[Key], algorithms: Key, values: Floats, repeated: str | None
) -> tuple[pd.DataFrame, Ints]:
    """The same from a table with one result a row."""
    rows = combined([key.codes for key in keys])
    k = len(algorithms.labels)
    if repeated == "keep":
        runs = numbered_runs(rows * k + algorithms.codes)
        rows = combined([rows, runs.codes])
        keys = keys if len(keys) > 1 else [*keys, runs]
    n = int(rows.max()) + 1
    if n * k > MAX_CELLS:
        raise Unreadable(
            f"{n:,} problems by {k:,} algorithms exceed the limit of {MAX_CELLS:,} cells. Check "
            f"that {option('problem')} and {option('algorithm')} name the right columns."
        )
    cells = rows * k + algorithms.codes
    if repeated is None and np.bincount(cells).max() > 1:
        raise _repeat(raw, [*keys, algorithms], cells)
    means, counts = _means(values, cells, n, k)
    order = np.argsort(keys[0].codes[first_rows(rows)], kind="stable")
    names = [str(label) for label in algorithms.labels]
    return pd.DataFrame(means[order], _index(keys, first_rows(rows)[order]), names), counts[order]


def numbered_runs(cells: Ints) -> Key:
    """Labels 1, 2, ... for the rows of each cell, in order of appearance."""
    runs = occurrence(cells)
    return Key(runs, pd.RangeIndex(1, int(runs.max()) + 2, name="run"))


def row_means(results: Floats, rows: Ints) -> tuple[Floats, Ints]:
    """The means of the rows that share a code, and the number of results in each."""
    k = results.shape[1]
    cells = rows[:, None] * k + np.arange(k)
    return _means(results.ravel(), cells.ravel(), int(rows.max()) + 1, k)


def _index(keys: list[Key], rows: Ints) -> pd.Index:
    levels = [key.labels[key.codes[rows]] for key in keys]
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)


def _means(values: Floats, cells: Ints, n: int, k: int) -> tuple[Floats, Ints]:
    present = ~np.isnan(values)
    cells = cells[present]
    counts = np.bincount(cells, minlength=n * k).reshape(n, k)
    return cell_means(values[present], cells, (n, k)), counts


def _repeat(raw: RawTable, keys: list[Key], codes: Ints) -> Unclear:
    second = int(np.argmax(occurrence(codes) > 0))
    first = int(np.argmax(codes == codes[second]))
    labels = listing(key.labels[key.codes[second]] for key in keys)
    return Unclear(f"{labels} is repeated, in {raw.place(first)} and {raw.place(second)}.")
