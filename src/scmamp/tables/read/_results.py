"""Any source of results, as the complete tables that a comparison analyses."""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from scmamp._core.arguments import suggestion
from scmamp._core.types import Bools
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp.tables.read._advice import Misread, read_and_judge
from scmamp.tables.read._attempt import Outcome
from scmamp.tables.read._record import Reading, attached
from scmamp.tables.read._request import Request, ResultOptions
from scmamp.tables.read._source import Readable, Source

__all__ = ["Misread", "ResultOptions", "Results", "read_results"]


@dataclass(frozen=True, eq=False)
class Results:
    """The results in one metric, or in a metric of each problem's own."""

    #: Problems by algorithms: exact means, which are never missing but may be infinite.
    scores: pd.DataFrame
    #: The rows behind the means, by (problem, run). They may have gaps.
    runs: pd.DataFrame | None
    #: The table names its runs, so that those with one name belong together.
    paired: bool
    #: For each problem: whether higher is better, its metric if they differ, and its group.
    decreasing: "pd.Series[bool]"
    metrics: "pd.Series[str] | None"
    groups: "pd.Series[str] | None"
    #: The problems that were dropped for their gaps.
    dropped: tuple[str, ...]
    #: The algorithms' labels as they were given.
    labels: pd.Index
    reading: Reading

    def subset(self, keep: "Bools | pd.Series[bool]") -> "Results":
        """The same for some of the problems, given a truth value for each."""
        keep = np.asarray(keep)
        scores, runs = self.scores[keep], self.runs
        first = tuple(map(str, scores.index[:3])) if self.reading.first_problems else ()
        return replace(
            self,
            scores=scores,
            runs=None if runs is None else runs[runs.index.isin(scores.index, level=0)],
            decreasing=self.decreasing[keep],
            metrics=None if self.metrics is None else self.metrics[keep],
            groups=None if self.groups is None else self.groups[keep],
            reading=replace(self.reading, n_problems=len(scores), first_problems=first),
        )


def read_results(
    source: Readable,
    *,
    decreasing: bool = True,
    stop: bool = False,
    **options: Unpack[ResultOptions],
) -> list[Results]:
    """One `Results` for each metric.

    Doubts about the reading are warnings. With `stop`, the strong ones raise `Misread`.
    """
    known = list(ResultOptions.__annotations__)
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"compare() has no argument {unknown[0]!r}.{suggestion(unknown[0], known)}")
    plain = Request(missing="drop", decreasing=decreasing, for_analysis=True)
    given = plain.changes({name: value for name, value in options.items() if value is not None})
    # The record that readTable left with a table holds only while it is taken as it stands.
    earlier = attached(source) if given.keys() <= {"missing", "minimize"} else None
    request = plain.with_options(given)
    outcomes = read_and_judge(Source(source), request, stop=stop, earlier=earlier)
    return [_results(outcome, source) for outcome in outcomes]


def _results(outcome: Outcome, source: Readable) -> Results:
    part, means = outcome.part, outcome.means
    scores, runs = means.table, part.runs()
    ranks_last = part.request.missing == "worst"
    if ranks_last:
        scores = means.with_worst(outcome.decreasing)
        runs = None if runs is None else means.runs_with_worst(runs, outcome.decreasing)
    complete = ~np.isnan(scores.to_numpy()).any(axis=1)
    metrics, groups = part.metrics, part.groups
    given = source.columns if isinstance(source, pd.DataFrame) else scores.columns
    reading = replace(
        outcome.reading,
        n_missing=int((means.failed if ranks_last else means.absent).sum()),
        missing=str(part.request.missing),
    )
    if outcome.reading.missing == "worst":  # readTable has already ranked them last.
        reading = outcome.reading
    results = Results(
        scores=scores,
        runs=runs,
        paired=bool(part.layout.fold),
        decreasing=pd.Series(outcome.decreasing, scores.index),
        metrics=None if metrics is None else metrics.reindex(scores.index),
        groups=None if groups is None else groups.reindex(scores.index),
        dropped=tuple(map(str, scores.index[~complete])),
        labels=given if list(map(str, given)) == list(scores.columns) else scores.columns,
        reading=reading,
    )
    if complete.all():
        return results
    INCOMPLETE_DROPPED.note()
    return results.subset(complete)
