"""Families of pairs among k columns, and the matrices that hold their values."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scmamp._kernels.arrays import Floats, Ints

_CHUNK_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Pairs:
    """All pairs in R's order (1-2, 1-3, ..., 2-3, ...), or those with a control."""

    k: int
    control: int | None
    first: Ints
    second: Ints

    def __len__(self) -> int:
        return len(self.first)

    def parts(self, size: int) -> Iterator["Pairs"]:
        """The family in order, `size` pairs at a time."""
        for start in range(0, len(self), size):
            part = slice(start, start + size)
            yield Pairs(self.k, self.control, self.first[part], self.second[part])

    def gaps(self, scores: Floats) -> Floats:
        """Each pair's first score minus its second."""
        return scores[self.first] - scores[self.second]

    def differences(self, values: Floats) -> Iterator[Floats]:
        """Each pair's differences as one row, in the chunks of `columns`."""
        return (x - y for x, y in self.columns(values))

    def columns(self, values: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Each pair's first and second column as rows, in chunks that fit the processor's cache."""
        columns = np.ascontiguousarray(values.T)
        for part in self.parts(max(1, _CHUNK_CELLS // len(values))):
            yield columns[part.first], columns[part.second]

    def matrix(self, values: Floats, fill: float = np.nan) -> Floats:
        """One value for each pair as a symmetric k x k matrix, or as 1 x k with a control."""
        if self.control is not None:
            matrix = np.full((1, self.k), fill)
            matrix[0, self.second] = values
        else:
            matrix = np.full((self.k, self.k), fill)
            matrix[self.first, self.second] = matrix[self.second, self.first] = values
        return matrix


def count_pairs(k: int, has_control: bool = False) -> int:
    """The size of a family, without listing it."""
    return k - 1 if has_control else k * (k - 1) // 2


@functools.lru_cache(maxsize=16)
def pairs_of(k: int, control: int | None = None) -> Pairs:
    if control is None:
        first, second = np.triu_indices(k, 1)
        return Pairs(k, None, first, second)
    return Pairs(k, control, np.full(k - 1, control), np.delete(np.arange(k), control))
