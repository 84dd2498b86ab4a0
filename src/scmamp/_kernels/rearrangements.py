"""The permutation distribution of the omnibus rank statistics.

Under the null hypothesis every arrangement of a row's weighted ranks is equally likely. No
arrangement changes the variance within rows, so Friedman's statistic, its F form, Quade's and the
aligned one all rise with the sum of the squared column sums. That sum is what is computed here.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from scmamp._kernels.arrays import Floats, Ints

#: A table is small if its rows have at most this many arrangements. Without ties that is 50 x 2,
#: 19 x 3, 10 x 4, 7 x 5, 5 x 6, 4 x 7, 3 x 8 and 2 x 10.
SMALL = 2**50
#: The draws that stand in for the exact distribution where that takes too long. They are always
#: the same ones, so a table always gets the same p-value.
DRAWS, _SEED = 99_999, 0
#: The most cells that the exact distribution may take, and how many are drawn at a time.
_EXACT_CELLS, _CHUNK_CELLS = 1 << 23, 1 << 18

_Rows: TypeAlias = tuple[tuple[int, ...], ...]


def varying_rows(scores: Floats) -> Floats:
    """The rows that are not wholly tied. The others have only one arrangement."""
    return np.asarray(scores[(scores != scores[:, :1]).any(axis=1)])


def is_small(scores: Floats) -> bool:
    """Whether the rows have at most `SMALL` arrangements."""
    count = 1
    for row in varying_rows(scores):
        count *= _count_arrangements(row.tolist())
        if count > SMALL:
            return False
    return True


def permutation_p_value(scores: Floats) -> tuple[float, bool]:
    """The p-value of a table of weighted ranks, and whether it is exact rather than sampled."""
    whole = np.rint(4 * varying_rows(scores)).astype(np.intp)  # Ranks and weights are halves.
    if not len(whole):
        return 1.0, True
    # Sorting makes the draws independent of the table's order, and of which end is the better.
    upwards = _in_lowest_terms(whole - whole.min(axis=1, keepdims=True))
    downwards = _in_lowest_terms(whole.max(axis=1, keepdims=True) - whole)
    whole = min(upwards, downwards, key=_sorted_rows)
    observed, rows = _statistics(whole.sum(axis=0)), _sorted_rows(whole)
    if (distribution := _exact_distribution(rows)) is not None:
        statistics, chances = distribution
        return min(float(chances[statistics >= observed].sum()), 1.0), True
    return (1 + int(np.count_nonzero(_sample(rows) >= observed))) / (1 + DRAWS), False


def _in_lowest_terms(whole: Ints) -> Ints:
    return np.asarray(whole // np.gcd.reduce(whole, axis=None))


def _sorted_rows(whole: Ints) -> _Rows:
    return tuple(sorted(map(tuple, np.sort(whole).tolist())))


def _statistics(sums: Ints) -> Floats:
    """Sums of squares along the last axis. They are about a whole number, and so are exact."""
    excess = (sums - sums.sum(axis=-1, keepdims=True) // sums.shape[-1]).astype(float)
    return np.asarray(np.square(excess).sum(axis=-1))


@functools.lru_cache(maxsize=16)
def _exact_distribution(rows: _Rows) -> tuple[Floats, Floats] | None:
    """Each value of the statistic and its chance, or None if finding them takes too long.

    The rows are added one at a time. The statistic does not depend on the order of the columns, so
    sums that are the same once sorted are merged, and the first row needs only one arrangement.
    """
    first, *others = sorted(rows, key=_count_arrangements, reverse=True)
    narrow = np.min_scalar_type(sum(map(max, rows)))  # Small integers sort much faster.
    sums, chances, cells = np.array([first], dtype=narrow), np.ones(1), 0
    for done, row in enumerate(others):
        step = sums.size * _count_arrangements(row)
        if cells + step * (len(others) - done) > _EXACT_CELLS:
            return None
        cells += step
        arrangements = _arrangements(row).astype(narrow)
        sums = np.sort((sums[:, None] + arrangements).reshape(-1, len(row)))
        order = np.lexsort(sums.T)
        sums, chances = sums[order], chances[order // len(arrangements)] / len(arrangements)
        starts = np.flatnonzero(np.append(True, (sums[1:] != sums[:-1]).any(axis=1)))
        sums, chances = sums[starts], np.add.reduceat(chances, starts)
    return _statistics(sums.astype(np.intp)), chances


@functools.lru_cache(maxsize=16)
def _sample(rows: _Rows) -> Floats:
    """The statistic of `DRAWS` random arrangements."""
    table, random = np.array(rows), np.random.default_rng(_SEED)
    step = max(_CHUNK_CELLS // table.size, 1)
    parts = []
    for start in range(0, DRAWS, step):
        copies = np.tile(table, (min(step, DRAWS - start), 1, 1))
        parts.append(_statistics(random.permuted(copies, axis=2, out=copies).sum(axis=1)))
    return np.concatenate(parts)


def _count_arrangements(row: Sequence[float]) -> int:
    repeats = Counter(row).values()
    return math.factorial(len(row)) // math.prod(map(math.factorial, repeats))


def _arrangements(row: Sequence[int]) -> Ints:
    """Each distinct order of the values, as a row."""
    found = np.zeros((1, 0), dtype=np.intp)
    for value, repeats in Counter(row).most_common():
        width = found.shape[1] + repeats
        places = list(itertools.combinations(range(width), repeats))
        wider = np.full((len(places), len(found), width), value)
        for part, taken in zip(wider, places, strict=True):
            part[:, np.delete(np.arange(width), taken)] = found
        found = wider.reshape(-1, width)
    return found
