"""The most within-block pairs of any partition of a graph into cliques that joins u and v.

Both searches rest on convexity: moving a vertex into a block at least as large adds pairs.
"""

import functools
from collections.abc import Iterator

import numpy as np

from scmamp._kernels.arrays import Ints
from scmamp._kernels.cliques import maximal_cliques

_CHUNK = 512


def best_on_a_line(closeness: Ints, u: Ints, v: Ints) -> Iterator[Ints]:
    """For each pair (u, v), in the graph of the pairs at least as close as it.

    `closeness` must not rise away from the diagonal. Two blocks that overlap can then hand the
    overlap to the larger, so the vertices other than u and v fall into consecutive blocks.
    """
    for start in range(0, len(u), _CHUNK):
        a, b = u[start : start + _CHUNK], v[start : start + _CHUNK]
        yield _cut_line(closeness, np.minimum(a, b), np.maximum(a, b))


def best_in_any_graph(k: int, u: Ints, v: Ints) -> Iterator[Ints]:
    """For each pair (u, v) in turn, in the graph of that pair and the later ones."""
    everyone = (1 << k) - 1
    neighbours = [everyone ^ (1 << vertex) for vertex in range(k)]
    for a, b in zip(u.tolist(), v.tolist(), strict=True):
        neighbours[a] ^= 1 << b
        neighbours[b] ^= 1 << a
        # Vertex a stands for both: it counts twice, and keeps only their common neighbours.
        merged = [
            near if neighbours[b] >> i & 1 else near & ~(1 << a)
            for i, near in enumerate(neighbours)
        ]
        merged[a] = neighbours[a] & neighbours[b]
        yield np.array([_best_partition(merged, everyone ^ (1 << b), doubled=a)])


def _cut_line(closeness: Ints, u: Ints, v: Ints) -> Ints:
    """Dynamic programming over the cuts, for all pairs at once. Arrays are vertices by pairs."""
    others = np.arange(len(closeness) - 2)[:, None]
    others = others + (others >= u)
    others += others >= v
    threshold, each = closeness[u, v], np.arange(len(u))
    # `reach` is each vertex's leftmost neighbour, and `first` is its position among `others`.
    reach = np.array([row[: i + 1].searchsorted(threshold) for i, row in enumerate(closeness)])
    first = reach - (reach > u) - (reach > v)
    # Row i has the best count for the first i of `others`, without u and v and with them placed.
    apart = np.zeros((len(others) + 1, len(u)), dtype=np.int32)
    placed = np.ones_like(apart)
    for end, last in enumerate(others, 1):
        starts = np.arange(first[last, each].min(), end, dtype=np.int32)
        sizes = end - starts[:, None]
        pairs = sizes * (sizes - 1) // 2
        is_clique = starts[:, None] >= first[last, each]
        rightmost = np.maximum(last, v)
        takes_both = (starts[:, None] >= first[rightmost, each]) & (reach[rightmost, each] <= u)
        alone = apart[starts] + pairs
        apart[end] = (alone * is_clique).max(axis=0)
        placed[end] = np.maximum(
            (placed[starts] + pairs) * is_clique, (alone + 2 * sizes + 1) * takes_both
        ).max(axis=0)
    return np.asarray(placed[-1], dtype=np.intp)


def _best_partition(neighbours: list[int], vertices: int, doubled: int) -> int:
    """Branch on the largest block, which is a maximal clique. Sets of vertices are bit masks."""

    def size(subset: int) -> int:
        return subset.bit_count() + (subset >> doubled & 1)

    @functools.cache
    def best(subset: int) -> int:
        most = 0
        for clique in sorted(maximal_cliques(neighbours, subset), key=size, reverse=True):
            block = size(clique)
            if size(subset) * (block - 1) <= 2 * most:
                break
            most = max(most, block * (block - 1) // 2 + best(subset ^ clique))
        return most

    return best(vertices)
