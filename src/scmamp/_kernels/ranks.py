"""Mean ranks, with ties decided by exact equality as in R."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scmamp._kernels.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Runs:
    """The runs of equal values in the rows of a sorted table, by position in the flat table."""

    starts: Ints
    lengths: Ints
    rows: Ints
    ranks: Floats

    @classmethod
    def of(cls, starts_run: Bools) -> "Runs":
        starts = np.flatnonzero(starts_run)
        lengths = np.concatenate([starts[1:], [starts_run.size]]) - starts
        rows, offsets = np.divmod(starts, starts_run.shape[1])
        return cls(starts, lengths, rows, offsets + (lengths + 1) / 2)

    def by_row(self, values: Floats) -> Floats:
        """Sum a value for each run within rows."""
        return np.asarray(np.bincount(self.rows, values), dtype=float)

    def ties(self) -> Floats:
        lengths = self.lengths.astype(float)
        return self.by_row(lengths * (lengths * lengths - 1))


def rank(values: Floats) -> Floats:
    """Ascending mean ranks along the last axis. NaNs rank last, in order of position."""
    return _rank(values)[0]


def rank_with_ties(values: Floats) -> tuple[Floats, Floats]:
    """The ranks of `rank`, and for each row the sum of t^3 - t over its groups of t ties."""
    ranks, runs = _rank(values)
    return ranks, runs.ties().reshape(values.shape[:-1]) if runs else np.zeros(values.shape[:-1])


def run_starts(ordered: NDArray[np.float64 | np.uint64]) -> Bools:
    """Which cells of a table with sorted rows differ from their left neighbour."""
    starts = np.ones(ordered.shape, dtype=bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    return starts


def _rank(values: Floats) -> tuple[Floats, Runs | None]:
    size = values.shape[-1]
    rows = values.reshape(-1, size)
    order = rows.argsort(axis=1, kind="stable" if np.isnan(rows).any() else None)
    order += np.arange(0, rows.size, size)[:, None]
    starts = run_starts(rows.ravel()[order])
    ranks = np.empty(rows.size)
    if starts.all():
        ranks[order] = np.arange(1.0, size + 1)
        return ranks.reshape(values.shape), None
    runs = Runs.of(starts)
    ranks[order.ravel()] = runs.ranks.repeat(runs.lengths)
    return ranks.reshape(values.shape), runs
