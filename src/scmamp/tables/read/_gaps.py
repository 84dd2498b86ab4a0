"""Missing results and failed runs: dropping their problems, or ranking them last."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.types import Bools, Ints
from scmamp._options import option
from scmamp.tables.read._raw import Remedy, Unreadable
from scmamp.tables.read._request import Request
from scmamp.tables.read._reshape import row_means
from scmamp.tables.read.judge._doubt import Doubt


@dataclass(frozen=True, eq=False)
class Means:
    """Each algorithm's mean on each problem, over the runs that it has a result for."""

    #: A row for each problem, or for each of its runs, and the results behind each cell.
    rows: pd.DataFrame
    row_counts: Ints

    @cached_property
    def _problem_of_row(self) -> tuple[Ints, pd.Index]:
        index = self.rows.index
        codes, problems = index.get_level_values(0).factorize(use_na_sentinel=False)
        return codes, pd.Index(problems, name=index.names[0])

    @property
    def problems(self) -> pd.Index:
        return self.rows.index if self.rows.index.nlevels == 1 else self._problem_of_row[1]

    @cached_property
    def counts(self) -> Ints:
        """The number of runs in each mean."""
        if self.rows.index.nlevels == 1:
            return self.row_counts
        return np.asarray(self.rows.notna().groupby(self._problem_of_row[0]).sum())

    @cached_property
    def table(self) -> pd.DataFrame:
        if self.rows.index.nlevels == 1:
            return self.rows
        means, _ = row_means(self.rows.to_numpy(), self._problem_of_row[0])
        return pd.DataFrame(means, self.problems, self.rows.columns)

    @cached_property
    def absent(self) -> Bools:
        return np.asarray(np.isnan(self.table.to_numpy()))

    @cached_property
    def fewer(self) -> Bools:
        """The means that rest on fewer runs than others of the same problem."""
        return np.asarray(
            (self.counts > 0) & (self.counts < self.counts.max(axis=1, keepdims=True))
        )

    @cached_property
    def failed(self) -> Bools:
        """The results that lack a run. An algorithm that always has fewer was run less often."""
        by_design = (self.counts == self.counts[0]).all(axis=0) & (len(self.counts) > 1)
        return np.asarray(self.absent | (self.fewer & ~by_design))

    def with_worst(self, decreasing: Bools) -> pd.DataFrame:
        """The means, with the worst of all values for each that failed."""
        return _replaced(self.table, self.failed, decreasing)

    def runs_with_worst(self, runs: pd.DataFrame, decreasing: Bools) -> pd.DataFrame:
        rows = self.table.index.get_indexer(runs.index.get_level_values(0))
        failed = self.failed[rows] & runs.isna().to_numpy()
        return _replaced(runs, failed, decreasing[rows])


def _replaced(table: pd.DataFrame, failed: Bools, decreasing: Bools) -> pd.DataFrame:
    worst = np.where(decreasing, -np.inf, np.inf)[:, None]
    return pd.DataFrame(np.where(failed, worst, table.to_numpy()), table.index, table.columns)


def doubt_fewer_runs(means: Means, request: Request) -> Iterator[Doubt]:
    fewer = means.fewer & ~means.failed if request.missing == "worst" else means.fewer
    if fewer.any():
        i, j = np.argwhere(fewer)[0]
        yield Doubt(
            f"{fewer.sum()} mean(s) rest on fewer runs than others of the same problem: "
            f"{quote(means.table.columns[j])} has {means.counts[i, j]} of {means.counts[i].max()} "
            f"on {quote(means.table.index[i])}."
        )


def doubt_dropping(means: Means, decreasing: Bools, request: Request) -> Iterator[Doubt]:
    """Say who caused the gaps, and whether dropping their problems decides the winner."""
    table, complete = means.table, ~means.absent.any(axis=1)
    if not means.failed.any():
        return
    sentences = []
    remedy = _largest_complete_part(means, request) if complete.mean() < 0.5 else {}
    if not complete.all():
        # A problem with no result at all is no algorithm's fault.
        gaps = means.absent[~means.absent.all(axis=1)].sum(axis=0)
        order = [j for j in np.argsort(-gaps, kind="stable") if gaps[j]]
        causes = listing((f"{quote(table.columns[j])} ({gaps[j]})" for j in order), 6, str)
        causes = causes or "every algorithm"
        if complete.sum() < min(2, len(table)):
            raise Unreadable(
                f"Only {complete.sum()} of {len(table)} problems have a result for every "
                f"algorithm. Results are missing for {causes}. Rank them last with "
                f"{option('missing', 'worst')}, or keep the largest complete part with "
                f"{option('exclude')}.",
                remedy,
            )
        sentences.append(
            f"Dropped {(~complete).sum()} of {len(table)} problems with missing values: "
            f"{listing(table.index[~complete])}. Results are missing for {causes}."
        )
    now = _winners(table[complete], decreasing[complete])
    otherwise = _winners(means.with_worst(decreasing), decreasing)
    if now != otherwise:
        sentences.append(
            f"The winner depends on the missing results: it is {listing(now)} without them, but "
            f"{listing(otherwise)} with {option('missing', 'worst')}, which ranks them last."
        )
    if remedy:
        sentences.append("Fewer algorithms would leave a larger complete table.")
    if sentences:
        yield Doubt(" ".join(sentences), remedy, likely=bool(complete.mean() < 0.25))


def _winners(scores: pd.DataFrame, decreasing: Bools) -> list[str]:
    # NumPy multiplies, since pandas' alignment changes the warning filters of the whole process.
    signs = np.where(decreasing, -1, 1)[:, None]
    ranks = pd.DataFrame(scores.to_numpy() * signs, columns=scores.columns).rank(axis=1).sum()
    return list(ranks.index[ranks == ranks.min()])


def _largest_complete_part(means: Means, request: Request) -> Remedy:
    """Leave out algorithms, the sparsest first, as far as that gives the most complete cells."""
    absent, names = means.absent, means.table.columns
    order = np.argsort(absent.sum(axis=0), kind="stable")
    problems = (~np.logical_or.accumulate(absent[:, order], axis=1)).sum(axis=0)
    sizes = np.arange(1, len(order) + 1)
    cells = np.where((sizes > 1) & (problems >= min(2, len(absent))), problems * sizes, 0)
    kept = len(order) - int(cells[::-1].argmax())
    if kept == len(order):
        return {}
    if kept < len(order) / 2 or request.algorithms is not None:
        return {"algorithms": list(names[np.sort(order[:kept])])}
    return request.excluding(list(names[np.sort(order[kept:])]))
