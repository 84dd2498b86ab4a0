"""Families of comparisons, laid out as R's pairwise tests lay them out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmamp._core.types import Floats
from scmamp._kernels.pairs import Pairs, pairs_of


@dataclass(frozen=True, eq=False)
class Family:
    """Comparisons of each pair's second level (R's row) with its first (R's column)."""

    levels: pd.Index
    pairs: Pairs

    @classmethod
    def all_pairs(cls, levels: pd.Index) -> "Family":
        return cls(levels, pairs_of(len(levels)))

    @classmethod
    def many_to_one(cls, levels: pd.Index) -> "Family":
        return cls(levels, pairs_of(len(levels), 0))

    def differences(self, values: Floats) -> Floats:
        return values[self.pairs.second] - values[self.pairs.first]

    def sums(self, values: Floats) -> Floats:
        return values[self.pairs.second] + values[self.pairs.first]

    def samples(self, groups: list[Floats]) -> Iterator[tuple[Floats, Floats]]:
        """The row's sample and the column's, for each comparison."""
        positions = zip(self.pairs.second.tolist(), self.pairs.first.tolist(), strict=True)
        return ((groups[row], groups[column]) for row, column in positions)

    def triangles(self, *series: Floats) -> Iterator[pd.DataFrame]:
        """R's matrices: the levels from the second on, by those that they are compared with."""
        rows, columns = self.levels[1:], self.levels[: self.pairs.first[-1] + 1]
        for values in series:
            cells = np.full((len(rows), len(columns)), np.nan)
            cells[self.pairs.second - 1, self.pairs.first] = values
            yield pd.DataFrame(cells, rows, columns, copy=False)

    def numbered(self, control: str) -> "Family":
        """With the labels that R gives to a control and its doses."""
        doses = (f"mu{i}" for i in range(1, len(self.levels)))
        return Family(pd.Index([control, *doses]), self.pairs)

    def square(self, values: Floats) -> pd.DataFrame:
        """The symmetric matrix, or only the control's row of it."""
        cells = self.pairs.matrix(values)
        rows = self.levels if self.pairs.control is None else self.levels[:1]
        return pd.DataFrame(cells, rows, self.levels, copy=False)
