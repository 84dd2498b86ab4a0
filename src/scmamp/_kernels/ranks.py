"""Mean ranks, with ties decided by exact equality as in R."""

import numpy as np

from scmamp._core.types import Floats


def rank(values: Floats) -> Floats:
    """Ascending mean ranks along the last axis. NaNs rank last, in order of position."""
    return rank_with_ties(values)[0]


def rank_with_ties(values: Floats) -> tuple[Floats, Floats]:
    """The ranks of `rank`, and for each row the sum of t^3 - t over its groups of t ties."""
    size = values.shape[-1]
    rows = values.reshape(-1, size)
    order = np.argsort(rows, axis=1, kind="stable" if np.isnan(rows).any() else None)
    order += size * np.arange(len(rows))[:, None]
    ordered = rows.ravel()[order]
    starts_run = np.ones(rows.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=starts_run[:, 1:])
    ranks = np.empty(rows.size)
    if starts_run.all():
        ranks[order] = np.arange(1.0, size + 1)
        return ranks.reshape(values.shape), np.zeros(values.shape[:-1])
    starts = np.flatnonzero(starts_run)
    lengths = np.append(starts[1:], rows.size) - starts
    row, offset = np.divmod(starts, size)
    ranks[order.ravel()] = np.repeat(offset + (lengths + 1) / 2, lengths)
    ties = np.bincount(row, lengths * (lengths * lengths.astype(float) - 1), len(rows))
    return ranks.reshape(values.shape), ties.astype(float).reshape(values.shape[:-1])
