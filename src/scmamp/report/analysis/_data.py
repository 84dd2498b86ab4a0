"""The table that is analysed: one complete row for each problem, all in one direction."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp.tables.read._results import Results


@dataclass(frozen=True, eq=False)
class Data:
    """The results of one metric, or of one metric for each problem."""

    #: Problems by algorithms, or the folds of a single problem. A failure may be infinite.
    scores: pd.DataFrame
    decreasing: bool
    #: The (problem, run) rows whose means are `scores`, if there were several.
    runs: pd.DataFrame | None
    #: Whether the runs were named as folds, so that the algorithms share each of them.
    has_folds: bool
    #: Whether the rows of `scores` are the folds of one problem.
    one_problem: bool = False
    #: Whether the problems have different metrics, so that only their ranks can be pooled.
    mixed_metrics: bool = False
    #: The problems whose results were negated, since lower is better on them alone.
    negated: tuple[str, ...] = ()

    @cached_property
    def finite(self) -> pd.DataFrame:
        """The problems that means and differences can be taken over."""
        usable = np.isfinite(self.scores.to_numpy()).all(axis=1)
        return self.scores[usable & (not self.mixed_metrics)]


def as_data(results: Results, rows_are_folds: bool) -> Data:
    """`results` in one direction. Of a single problem, the rows are its folds."""
    scores, runs, higher = results.scores, results.runs, results.decreasing
    mixed = results.metrics is not None and results.metrics.nunique() > 1
    data = Data(scores, bool(higher.any()), runs, results.paired, mixed_metrics=mixed)
    if higher.nunique() > 1:
        turned = scores.to_numpy() * np.where(higher, 1, -1)[:, None]
        return replace(
            data,
            scores=pd.DataFrame(turned, scores.index, scores.columns),
            runs=None,
            mixed_metrics=True,
            negated=tuple(map(str, scores.index[~higher])),
        )
    if len(scores) == 1 and runs is not None:
        return _as_one_problem(replace(data, scores=runs.droplevel(0)))
    return _as_one_problem(data) if rows_are_folds else data


def _as_one_problem(data: Data) -> Data:
    """Take the rows as the folds of one problem, and keep those that every algorithm finished."""
    folds = data.finite
    if len(folds) < 2:
        raise ValueError(
            "A comparison needs at least 2 problems, or 2 folds of one problem in which every "
            "algorithm has a finite result."
        )
    if len(folds) < len(data.scores):
        warn(
            f"Left out {len(data.scores) - len(folds)} of the {len(data.scores)} folds, in which "
            "an algorithm has no finite result."
        )
    return replace(data, scores=folds, runs=None, has_folds=True, one_problem=True)
