"""Tables that count each group's values above the median, and the rest."""

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats, Ints


def pearson(above: Floats | Ints, sizes: Floats) -> Floats:
    """Pearson's statistic, with the groups on the last axis. NaN if no value is above."""
    share = above.sum(axis=-1, keepdims=True) / sizes.sum(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore"):
        terms = (above - sizes * share) ** 2 / (sizes * share * (1 - share))
    return np.asarray(terms.sum(axis=-1))


def random_counts(sizes: Ints, above: int, uniforms: Floats) -> Ints:
    """A row of counts for each row of k - 1 uniform numbers, by Patefield's (1981) method.

    A count is found by inversion, trying first the nearest to its mean, and then those further
    above and below in turn.
    """
    counts = np.empty((len(uniforms), len(sizes)), dtype=np.intp)
    left, total = np.full(len(uniforms), above), int(sizes.sum())
    for group, size in enumerate(sizes[:-1].tolist()):
        distinct, which = np.unique(left, return_inverse=True)
        turn, marked = np.arange(2 * size + 1), distinct[:, None]
        tried = (size * (marked / total) + 0.5).astype(np.intp)
        tried = tried + (turn + 1) // 2 * np.where(turn % 2, 1, -1)
        chances = special.softmax(
            -sum(
                special.gammaln(np.maximum(cell + 1, 0))
                for cell in (tried, size - tried, marked - tried, total - marked - size + tried)
            ),
            axis=1,
        )
        # Each row is lifted above the one before it, so that one search serves them all.
        lifted = chances.cumsum(axis=1) + np.arange(len(distinct))[:, None]
        counts[:, group] = tried.ravel()[lifted.ravel().searchsorted(uniforms[:, group] + which)]
        left, total = left - counts[:, group], total - size
    counts[:, -1] = left
    return counts
