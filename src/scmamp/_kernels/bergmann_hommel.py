"""Bergmann and Hommel's (1988) procedure, without listing the exhaustive sets.

An exhaustive set is the set of within-block pairs of a partition of the algorithms. Take the pairs
in order of p. The largest exhaustive set whose smallest p-value is that of the pair (u, v) comes
from a partition into cliques of the graph of pairs with no smaller p, with u and v in one block.
The adjusted values are the running maximum of p times the size of that set.
"""

from collections.abc import Iterator

import numpy as np

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.clique_partitions import best_in_any_graph, best_on_a_line
from scmamp._kernels.pairs import pairs_of
from scmamp._kernels.seriation import line_order

#: The most algorithms for any p-values, and for those that fall with distance on a line.
LIMIT_ANY, LIMIT_LINE = 20, 300
#: Up to here the general search is the faster one.
_SMALL = 7
#: P-values this close, relative to their size, differ only by rounding.
_ROUNDING = 1e-12


class TooLarge(Exception):
    """The exact values would take too long."""


def bergmann_hommel(p: Floats, k: int, *, share_ties: bool) -> Floats:
    """Adjust the p-values of all pairs among `k` algorithms, given in R's pair order.

    Tied pairs are taken in that order, unless they are to share the largest of their values.
    """
    if k > LIMIT_LINE:
        raise TooLarge
    order = p.argsort(kind="stable")
    ascending = p[order]
    # Tied p-values share a level, and the levels count up from 0.
    levels = np.concatenate([[0], np.cumsum(np.diff(ascending) > _ROUNDING * ascending[1:])])
    bounds = np.ones(len(p))
    start = 0
    for sizes in _set_sizes(k, order, levels):
        stop = start + len(sizes)
        bounds[start:stop] = ascending[start:stop] * sizes
        if bounds[start:stop].max() >= 1:  # Every later pair is then adjusted to 1.
            break
        start = stop
    running = np.minimum(np.maximum.accumulate(bounds), 1.0)
    adjusted = np.empty(len(p))
    adjusted[order] = running[levels.searchsorted(levels, "right") - 1] if share_ties else running
    return adjusted


def _set_sizes(k: int, order: Ints, levels: Ints) -> Iterator[Ints]:
    """The size of each pair's largest set, in order of p, a few pairs at a time."""
    pairs = pairs_of(k)
    u, v = pairs.first[order], pairs.second[order]
    closeness = np.full((k, k), levels[-1] + 1)
    closeness[u, v] = closeness[v, u] = levels
    line = line_order(closeness) if k > _SMALL else None
    if line is not None:
        place = line.argsort()
        return best_on_a_line(closeness[np.ix_(line, line)], place[u], place[v])
    if k > LIMIT_ANY:
        raise TooLarge
    return best_in_any_graph(k, u, v)
