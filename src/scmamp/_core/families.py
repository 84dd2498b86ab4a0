"""Families of comparisons, laid out as R's pairwise tests lay them out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.arguments import choose
from scmamp._core.differences.pmcmrplus import EXTREME_SCALE, NO_VARIANCE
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

    def triangle(self, values: Floats) -> pd.DataFrame:
        """R's matrix: the levels from the second on, by those that they are compared with."""
        width = self.pairs.first[-1] + 1
        cells = np.full((len(self.levels) - 1, width), np.nan)
        cells[self.pairs.second - 1, self.pairs.first] = values
        return pd.DataFrame(cells, index=self.levels[1:], columns=self.levels[:width])

    def square(self, values: Floats) -> pd.DataFrame:
        """The symmetric matrix, or only the control's row of it."""
        cells = self.pairs.matrix(values)
        return pd.DataFrame(cells, index=self.levels[: len(cells)], columns=self.levels)


def studentize(differences: Floats, variances: Floats | float) -> Floats:
    """Differences over the roots of their variances: see `in_errors`."""
    return in_errors(differences, np.sqrt(variances))


def in_errors(differences: Floats, errors: Floats | float) -> Floats:
    """Differences over their standard errors: NaN where there is neither difference nor spread."""
    if not np.all(errors):
        NO_VARIANCE.note()
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.asarray(differences / errors)


def note_scale(errors: Iterable[float], *, welch: bool) -> None:
    """R squares standard errors, and again for Welch's df, which floats may not hold."""
    limit = 1e75 if welch else 1e150
    if any(0 < error < 1 / limit or error > limit for error in errors):
        EXTREME_SCALE.note()


def choose_adjustment(value: str, methods: tuple[str, ...], options: dict[str, Any]) -> str:
    """The adjustment, whose default is `methods[0]`. R lets its name and its value be cut short."""
    for name in ("p_adjust", "p_adj"):
        if name in options:
            if value != methods[0]:
                raise TypeError(f"{name} is short for p_adjust_method: give only one of them.")
            value = options.pop(name)
    return choose(value, methods, "p_adjust_method", partial=True)
