"""Recover an order on a line from a matrix of similarities."""

import numpy as np

from scmamp._kernels.arrays import Ints

#: Distances on a line need three or four sweeps. Giving up early keeps a refusal quick.
_SWEEPS = 10


def line_order(similarity: Ints) -> Ints | None:
    """An order in which similarity never rises away from the diagonal, if one is found.

    This is the multisweep similarity-first search of Laurent and Seminaroti (2017).
    """
    order = np.arange(len(similarity))
    for _ in range(_SWEEPS):
        order = _sweep(similarity, order[::-1])
        steps = np.diff(similarity[np.ix_(order, order)], axis=1)
        if (np.triu(steps) <= 0).all() and (np.tril(steps, -1) >= 0).all():
            return order
    return None


def _sweep(similarity: Ints, start: Ints) -> Ints:
    """Order by similarity to the first item, break ties by similarity to the second, and so on."""
    order = start.copy()
    cells = np.zeros(len(order), dtype=np.intp)  # Items that are still tied share a cell.
    span = similarity.max() + 1
    for i in range(1, len(order)):
        keys = cells[i:] * span - similarity[order[i - 1], order[i:]]
        by_key = keys.argsort(kind="stable")
        order[i:], keys = order[i:][by_key], keys[by_key]
        cells[i:] = keys.searchsorted(keys)
    return order
