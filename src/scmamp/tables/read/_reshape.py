"""Rows of results to a table of problems by algorithms."""

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.grouping import combined, first_rows, occurrence
from scmamp._core.types import Floats, Ints
from scmamp._kernels.exact_means import cell_means
from scmamp._options import option
from scmamp.tables.read._keys import Key
from scmamp.tables.read._raw import MAX_CELLS, RawTable, Unreadable


def from_wide(
    raw: RawTable, keys: list[Key], values: dict[str, Floats], repeated: str | None
) -> pd.DataFrame:
    """One row for each problem, or for each problem and fold. `keys` holds their labels."""
    if not keys:
        return pd.DataFrame(values)
    rows = combined([key.codes for key in keys])
    count = int(rows.max()) + 1
    if count < len(rows) and repeated is None:
        raise Unreadable(_repeat(raw, keys, rows))
    if count == len(rows) or repeated == "keep":
        return pd.DataFrame(values, index=_index(keys, np.arange(len(rows))))
    index = _index(keys, first_rows(rows))
    k = len(values)
    cells = rows * k + np.arange(k)[:, None]
    means, runs = _means(np.concatenate([*values.values()]), cells.ravel(), count, k)
    table = pd.DataFrame(means, index=index, columns=list(values))
    _check_runs(table, runs)
    return table


def from_long(
    raw: RawTable, keys: list[Key], algorithms: Key, values: Floats, repeated: str | None
) -> pd.DataFrame:
    """The same from a table with one result a row."""
    rows = combined([key.codes for key in keys])
    k = len(algorithms.labels)
    if repeated == "keep":
        runs = occurrence(rows * k + algorithms.codes)
        rows = combined([rows, runs])
        if len(keys) == 1:
            keys = [*keys, Key(runs, pd.RangeIndex(1, int(runs.max()) + 2, name="run"))]
    n = int(rows.max()) + 1
    if n * k > MAX_CELLS:
        raise Unreadable(
            f"{n:,} problems by {k:,} algorithms exceed the limit of {MAX_CELLS:,} cells. "
            f"Check that {option('problem')} and {option('algorithm')} name the right columns."
        )
    cells = rows * k + algorithms.codes
    if repeated is None and np.bincount(cells).max() > 1:
        raise Unreadable(_repeat(raw, [*keys, algorithms], cells))
    means, runs = _means(values, cells, n, k)
    names = [str(label) for label in algorithms.labels]
    table = pd.DataFrame(means, index=_index(keys, first_rows(rows)), columns=names)
    _check_runs(table, runs)
    return table.iloc[np.argsort(keys[0].codes[first_rows(rows)], kind="stable")]


def _index(keys: list[Key], rows: Ints) -> pd.Index:
    levels = [key.labels[key.codes[rows]] for key in keys]
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)


def _means(values: Floats, cells: Ints, n: int, k: int) -> tuple[Floats, Ints]:
    """The mean of the results that each cell has, and their number."""
    present = ~np.isnan(values)
    cells = cells[present]
    runs = np.bincount(cells, minlength=n * k).reshape(n, k)
    return cell_means(values[present], cells, (n, k)), runs


def _check_runs(table: pd.DataFrame, runs: Ints) -> None:
    uneven = (runs > 0) & (runs < runs.max(axis=1, keepdims=True))
    if uneven.any():
        i, j = np.argwhere(uneven)[0]
        warn(
            f"{uneven.sum()} mean(s) rest on fewer runs than others of the same problem: "
            f"{quote(table.columns[j])} has {runs[i, j]} of {runs[i].max()} on "
            f"{quote(table.index[i])}."
        )


def _repeat(raw: RawTable, keys: list[Key], codes: Ints) -> str:
    second = int(np.argmax(occurrence(codes) > 0))
    first = int(np.argmax(codes == codes[second]))
    labels = listing(key.labels[key.codes[second]] for key in keys)
    return (
        f"{labels} is repeated, in {raw.place(first)} and {raw.place(second)}. If the rows are "
        f"runs, average them with {option('repeated', 'mean')} or name their column with "
        f"{option('fold')}. If they are different problems, pass {option('repeated', 'keep')} or "
        f"list more columns in {option('problem')}. For a table with one result a row, pass "
        f"{option('problem')}, {option('algorithm')} and {option('value')}."
    )
