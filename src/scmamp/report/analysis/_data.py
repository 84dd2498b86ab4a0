"""The table that is analysed: one complete row for each problem."""

from dataclasses import dataclass

import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.columns import column_position
from scmamp._core.inputs import as_frame, as_results
from scmamp._core.types import TableLike
from scmamp._options import option
from scmamp.bayes._problems import Scores


@dataclass(frozen=True, eq=False)
class Data:
    """Checked results, with the algorithms' names as text."""

    scores: pd.DataFrame
    #: For a per-fold table, the rows whose means are `scores`.
    folds: Scores | None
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
    folds = None if frame.index.nlevels == 1 else _as_folds(frame)
    given = as_results(frame if folds is None else folds.means())
    table = given.complete()
    if folds is not None and given.incomplete.any():
        folds = _as_folds(frame[frame.index.isin(table.rows, level=0)])
    return Data(
        scores=table.frame(table.values),
        folds=folds,
        dropped=tuple(map(str, given.rows[given.incomplete])),
        labels=original.columns,
    )


def _as_folds(frame: pd.DataFrame) -> Scores:
    if frame.index.nlevels > 2:
        raise ValueError(
            f"The row index has the levels {listing(frame.index.names)}. A per-fold table needs "
            f"two, (problem, fold), as readTable() gives with {option('fold')}."
        )
    problems = frame.index.get_level_values(0)
    folds = Scores.of_folds(frame, [problems])
    if problems.nunique() == 1:
        raise ValueError(
            f"A comparison needs at least 2 problems, but all folds are of {quote(problems[0])}. "
            "For one problem, use correlatedTtest() or bCorrelatedTtest()."
        )
    return folds
