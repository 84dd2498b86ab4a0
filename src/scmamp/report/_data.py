"""The table that is analysed: one complete row for each problem."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmamp._core.alerts import listing
from scmamp._core.columns import column_position
from scmamp._core.inputs import Table, as_frame, as_results, as_table
from scmamp._core.types import TableLike
from scmamp._kernels.exact_means import exact_means


@dataclass(frozen=True, eq=False)
class Data:
    """Checked results, with the algorithms' names as text."""

    scores: pd.DataFrame
    #: For a per-fold table, the rows whose means are `scores`.
    folds: pd.DataFrame | None
    dropped: tuple[str, ...]
    #: The algorithms' labels as they were given.
    labels: pd.Index

    def name_of(self, control: object) -> str:
        """The algorithm that a name or a 1-based position asks for."""
        return str(self.labels[column_position(self.labels, control, "control")])


def as_data(data: TableLike) -> Data:
    """Average any folds, and drop the problems that have a missing value."""
    original = as_frame(data)
    frame = as_frame(original.rename(columns=str))
    if frame.columns.nlevels > 1:
        raise ValueError("data has several levels of column names. Give each algorithm one name.")
    folds = None if frame.index.nlevels == 1 else _as_folds(frame)
    given = as_results(frame) if folds is None else _problem_means(folds)
    table = given.complete()
    return Data(
        scores=table.frame(table.values),
        folds=None if folds is None else folds[folds.index.isin(table.rows, level=0)],
        dropped=tuple(map(str, given.rows[given.incomplete])),
        labels=original.columns,
    )


def _as_folds(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.index.nlevels > 2:
        raise ValueError(
            f"The row index has the levels {listing(frame.index.names)}. A per-fold table needs "
            "two, (problem, fold), as readTable() gives with fold=."
        )
    if frame.index.get_level_values(0).hasnans:
        raise ValueError("Some rows have no problem name. Fill it in, or leave those rows out.")
    table = as_table(frame)
    return table.frame(table.values)


def _problem_means(folds: pd.DataFrame) -> Table:
    """A missing fold makes the mean missing, since means over different folds are not paired."""
    codes, problems = folds.index.get_level_values(0).factorize()
    if len(problems) < 2:
        raise ValueError(
            f"A comparison needs at least 2 problems, but all folds are of {listing(problems)}. "
            "For one problem, use correlatedTtest() or bCorrelatedTtest()."
        )
    means = [exact_means(column, codes, len(problems)) for column in folds.to_numpy().T]
    return Table(
        np.column_stack(means), pd.Index(problems, name=folds.index.names[0]), folds.columns
    )
