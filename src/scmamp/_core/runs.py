"""Repeated runs of several algorithms on several problems."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._core.cells import report_dropped
from scmamp._core.inputs import as_frame, as_table
from scmamp._core.types import Floats, Ints, TableLike


@dataclass(frozen=True, eq=False)
class Runs:
    """Results by problem, run and algorithm. NaN stands where there is no such run."""

    values: Floats
    problems: pd.Index
    columns: pd.Index

    @property
    def labels(self) -> list[str]:
        """The problems as text."""
        return [problem_label(problem) for problem in self.problems]

    @property
    def counts(self) -> Ints:
        """The number of runs, by problem and algorithm."""
        return np.asarray((~np.isnan(self.values)).sum(axis=1))

    def means(self) -> Floats:
        """The mean over the runs, by problem and algorithm. It is NaN where there is none."""
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nansum(self.values, axis=1) / self.counts)

    def complete(self) -> "Runs":
        """Without the problems on which an algorithm has no run, which a warning names."""
        dropped = (self.counts == 0).any(axis=1)
        if not dropped.any():
            return self
        report_dropped(self.problems, dropped, 1, "problems")
        return Runs(self.values[~dropped], self.problems[~dropped], self.columns)

    def position(self, problem: object, name: str) -> int:
        """Where the problem is that the argument `name` asks for by its label."""
        labels, label = self.labels, problem_label(problem)
        if label not in labels:
            raise ValueError(
                f"{name} names {quote(label)}, but the problems are {listing(labels)}."
                + suggestion(label, labels)
            )
        return labels.index(label)


def problem_label(problem: object) -> str:
    """A problem that several levels of the index describe has them side by side."""
    return " ".join(map(str, problem)) if isinstance(problem, tuple) else str(problem)


def as_runs(data: TableLike, name: str = "data", *, min_columns: int = 2) -> Runs:
    """Group the rows by problem, in the order of first appearance.

    The last level of the row index is the run, and those before it name the problem. If the index
    has one level, or repeats its labels, the rows that share a label are the runs of a problem.
    """
    frame = as_frame(data, name)
    if text := [label for label, column in frame.items() if _is_text(column)]:
        raise ValueError(
            f"Column {text[0]!r} of {name} is not numeric. Make the columns that name the problem "
            "and the run the index: set_index([problem, run])."
        )
    table = as_table(frame, name, min_rows=1, min_columns=min_columns, infinite=True)
    numbers_runs = table.rows.nlevels > 1 and table.rows.is_unique
    rows = cast(pd.MultiIndex, table.rows).droplevel(-1) if numbers_runs else table.rows
    problem, problems = rows.factorize(use_na_sentinel=False)
    run = pd.Series(problem).groupby(problem).cumcount().to_numpy()
    values = np.full((len(problems), run.max() + 1, len(table.columns)), np.nan)
    values[problem, run] = table.values
    return Runs(values, cast(pd.Index, problems).set_names(rows.names), table.columns)


def _is_text(column: "pd.Series[float]") -> bool:
    """Whether a column has entries, and none of them is a number."""
    if column.dtype.kind in "fiub":
        return False
    return bool(column.notna().any() and pd.to_numeric(column, errors="coerce").isna().all())
