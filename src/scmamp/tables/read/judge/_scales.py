"""The sizes of a wide table's columns, and columns that seem to be in another unit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.types import Bools, Floats
from scmamp.tables.read._names import words
from scmamp.tables.read.judge._doubt import Doubt


@dataclass(frozen=True, eq=False)
class Scales:
    """The results of a wide table, with NaN for all that are not finite."""

    names: list[str]
    values: Floats

    @classmethod
    def of(cls, names: list[str], values: Floats) -> "Scales":
        return cls(names, np.where(np.isfinite(values), values, np.nan))

    @cached_property
    def whole(self) -> Bools:
        return np.asarray(((self.values == np.rint(self.values)) | np.isnan(self.values)).all(0))

    @cached_property
    def typical(self) -> Floats:
        """The median size of each column's values."""
        sizes = np.sort(np.abs(self.values), axis=0)
        middle = (~np.isnan(sizes)).sum(axis=0) // 2
        return np.asarray(sizes[np.minimum(middle, len(sizes) - 1), np.arange(len(self.names))])

    @cached_property
    def bounded(self) -> Bools:
        """The columns that could be proportions."""
        return np.asarray(~((self.values < 0) | (self.values > 1)).any(axis=0))

    def follows(self, column: int, others: list[int], *, loosely: bool = False) -> bool:
        """Whether a column rises and falls with others, as on hard and easy problems."""
        ranks = pd.DataFrame(self.values[:, [column, *others]]).rank(pct=True)
        own, theirs = ranks[0].to_numpy(), ranks.iloc[:, 1:].mean(axis=1).to_numpy()
        both = ~np.isnan(own + theirs)
        return correlation(own[both], theirs[both]) > (0.3 if loosely else 0.7)


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's correlation, or 0 where there is none to compute."""
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return 0
    return float(np.corrcoef(x, y)[0, 1])


def doubt_units(columns: Scales, rest: list[int], higher_is_better: bool) -> Iterator[Doubt]:
    """A few columns on another scale. A slow algorithm looks the same, so this only warns."""
    small = [j for j in rest if columns.bounded[j] and not columns.whole[j]]
    large = [j for j in rest if columns.typical[j] > 1.5]
    if small and large and len(small) + len(large) > 0.8 * len(rest):
        proportions = columns.values[:, small]
        low, high = np.nanquantile(proportions, [0.25, 0.75])
        ratio = np.median(columns.typical[large]) / max(np.median(columns.typical[small]), 1e-9)
        in_percent = 30 < ratio < 300 and np.nanmax(columns.values[:, large]) <= 100
        odd, usual = (large, small) if len(large) <= len(small) else (small, large)
        wins = (odd is large) == higher_is_better
        # Times and errors range over powers of ten, and proportions seldom do.
        narrow = high < 4 * low
        is_far = ratio > (3 if narrow and odd is large else 10)
        are_counts = ratio > 30 and columns.whole[large].all()
        matters = wins or are_counts
        unrelated = len(usual) > 1 and is_far and matters and not columns.follows(odd[0], usual)
        if (in_percent and narrow) or (unrelated and (narrow or odd is large or are_counts)):
            yield _other_scale(columns, odd, usual)
    elif higher_is_better and len(rest) > 2:
        top = max(rest, key=lambda j: columns.typical[j])
        usual = [j for j in rest if j != top]
        far = columns.typical[top] > 20 * columns.typical[usual].max() > 0
        if far and columns.follows(usual[0], usual[1:]) and not columns.follows(top, usual):
            yield _other_scale(columns, [top], usual)


def _other_scale(columns: Scales, odd: list[int], usual: list[int]) -> Doubt:
    return Doubt(
        f"Column {listing(columns.names[j] for j in odd)} has values near "
        f"{np.median(columns.typical[odd]):.3g}, and the others near "
        f"{np.median(columns.typical[usual]):.3g}. If it is in another unit, such as percent, "
        "convert it. If it is no algorithm, leave it out."
    )


def doubt_unmoved(columns: Scales, rest: list[int]) -> Iterator[Doubt]:
    """A column of one size on all problems, amid results that range over powers of ten.

    A fast algorithm, or one that always times out, is as steady, but lies at one end.
    """
    values = columns.values[:, rest]
    values = values[~np.isnan(values).any(axis=1)]
    if len(rest) < 3 or len(values) < 5 or values.min() <= 0:
        return
    ranges = values.max(axis=0) / values.min(axis=0)
    j = int(ranges.argmin())
    own, others = values[:, j], np.delete(values, j, axis=1)
    below_all, above_all = own < others.min(axis=1), own > others.max(axis=1)
    is_amid = below_all.mean() >= 0.25 and above_all.any()
    if ranges[j] < 3 and np.delete(ranges, j).min() > 100 and is_amid:
        yield Doubt(
            f"Column {quote(columns.names[rest[j]])} stays near {np.median(own):.3g}, while the "
            "others range over powers of ten. If it is no algorithm, leave it out."
        )


def doubt_suffixes(columns: Scales, rest: list[int]) -> Iterator[Doubt]:
    """Each algorithm twice, under two endings that go with very different sizes."""
    by_ending: dict[str, dict[tuple[str, ...], int]] = {}
    for j in rest:
        if len(parts := words(columns.names[j])) > 1:
            by_ending.setdefault(parts[-1], {})[parts[:-1]] = j
    families = [family for family in by_ending.values() if len(family) > 1]
    for first, second in combinations(families[:10], 2):
        if first.keys() != second.keys():
            continue
        usual, odd = list(first.values()), [second[stem] for stem in first]
        a, b = columns.typical[usual], columns.typical[odd]
        if (a > 10 * b).all() or (b > 10 * a).all():
            yield _other_scale(columns, odd, usual)
            return
