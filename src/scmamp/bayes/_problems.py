"""A table of algorithms whose rows are problems, or the folds of problems."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.columns import as_list, column_position, column_positions
from scmamp._core.inputs import as_frame, as_results, as_table
from scmamp._core.types import Columns, Floats, Ints, TableLike
from scmamp._kernels.exact_means import cell_means


@dataclass(frozen=True)
class Scores:
    """Checked scores. If the rows are folds, `problems` has each row's problem."""

    table: pd.DataFrame
    problems: pd.Index | None

    @classmethod
    def of_folds(cls, frame: pd.DataFrame, keys: list[pd.Index]) -> "Scores":
        """Rows of folds, whose problem the `keys` name together."""
        if any(key.hasnans for key in keys):
            raise ValueError("Some rows have no problem name. Fill it in, or leave those rows out.")
        table = as_table(frame)
        problems = keys[0] if len(keys) == 1 else pd.MultiIndex.from_arrays(keys)
        return cls(table.frame(table.values), problems)

    def by_problem(self) -> dict[Hashable, pd.DataFrame]:
        """Each problem's folds, in order of first appearance."""
        codes, names = self._numbered()
        return {name: self.table[codes == code] for code, name in enumerate(names)}

    def means(self) -> pd.DataFrame:
        """Each problem's mean scores. A missing fold makes the mean missing."""
        codes, names = self._numbered()
        k = self.table.shape[1]
        cells = codes[:, None] * k + np.arange(k)
        means = cell_means(self.table.to_numpy().ravel(), cells.ravel(), (len(names), k))
        return pd.DataFrame(means, index=names, columns=self.table.columns)

    def fold_matrices(self) -> dict[Hashable, pd.DataFrame]:
        """For each algorithm, its table of problems by folds."""
        groups = self.by_problem()
        examples = {len(folds): name for name, folds in groups.items()}
        if len(examples) > 1:
            sizes = ", ".join(f"{quote(name)} has {size}" for size, name in examples.items())
            raise ValueError(f"Every problem must have the same number of folds, but {sizes}.")
        cube = np.stack([folds.to_numpy() for folds in groups.values()])
        labels = pd.Index(list(groups))
        return {
            name: pd.DataFrame(cube[..., j], labels) for j, name in enumerate(self.table.columns)
        }

    def _numbered(self) -> tuple[Ints, pd.Index]:
        if self.problems is None:
            raise ValueError(
                "This test needs a row for each fold of each problem. Pass problem= to name the "
                'column of problems, or use test="signed-rank" for one score a problem.'
            )
        codes, names = self.problems.factorize()
        return codes, cast(pd.Index, names).set_names(self.problems.names)


def as_scores(
    data: TableLike, problem: Columns | None, fold: Columns | None, algorithms: Columns | None
) -> Scores:
    """Part the labels of the problems from the algorithms' scores."""
    frame = as_frame(data)
    keys = _key_columns(frame, problem, "problem")
    labels = [key.name for key in keys + _key_columns(frame, fold, "fold")]
    if problem is None and frame.index.nlevels > 1:
        if frame.index.nlevels > 2:
            raise ValueError(
                f"The row index has the levels {listing(frame.index.names)}. Pass problem= to "
                "say which of them name the problem; the others then number its folds."
            )
        keys = [frame.index.get_level_values(0)]
    if algorithms is None:
        chosen = frame.loc[:, ~frame.columns.isin(labels)]
    else:
        chosen = frame.iloc[:, column_positions(frame.columns, algorithms, "algorithms")]
    if not keys:
        table = as_results(chosen)
        return Scores(table.frame(table.values), None)
    scores = Scores.of_folds(chosen, keys)
    if algorithms is None:
        _refuse_numbering(scores)
    return scores


def _key_columns(frame: pd.DataFrame, wanted: Columns | None, name: str) -> list[pd.Index]:
    """The columns, or else the index levels, that an argument names."""
    return [
        frame.index.get_level_values(item)
        if isinstance(item, str) and item in frame.index.names and item not in frame.columns
        else pd.Index(frame.iloc[:, column_position(frame.columns, item, name)])
        for item in ([] if wanted is None else as_list(wanted))
    ]


def _refuse_numbering(scores: Scores) -> None:
    """A column that numbers the folds of every problem, or the problems, is no algorithm."""
    groups = list(scores.by_problem().values())
    for name in scores.table.columns:
        first, *others = values = [np.unique(folds[name]) for folds in groups]
        if _counts(first) and all(np.array_equal(first, other) for other in others):
            raise ValueError(
                f"Column {quote(name)} looks like the number of the fold. Pass fold={quote(name)} "
                "to leave it out, or list the algorithms in algorithms=."
            )
        if max(map(len, values)) == 1 and _counts(np.sort(np.concatenate(values))):
            raise ValueError(
                f"Column {quote(name)} looks like the number of the problem. Leave it out, or "
                "list the algorithms in algorithms=."
            )


def _counts(values: Floats) -> bool:
    """Whether sorted values run from 0 or 1 to at least 2, in steps of 1."""
    return bool(values[0] in (0, 1) and values[-1] > 1 and (np.diff(values) == 1).all())
