"""Group labels as R's factors: codes, and levels whose order matters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.columns import column_position
from scmamp._core.types import Bools, Column, Ints, VectorLike
from scmamp._differences.pmcmrplus import LEVEL_ORDER
from scmamp._rlang.text import locale_key


@dataclass(frozen=True, eq=False)
class Factor:
    """For each observation its level's position, or -1 if its label is missing."""

    codes: Ints
    levels: pd.Index
    #: The levels as R's usual locales order them, if they are text that was sorted here.
    in_locale: tuple[str, ...] = ()

    def __getitem__(self, keep: Bools) -> "Factor":
        """The chosen observations, without the levels that none of them has."""
        codes = self.codes[keep]
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        chosen = Factor(codes, self.levels, self.in_locale)
        return chosen if len(used) == len(self.levels) else chosen._with_levels(used)

    def categorical(self) -> "pd.Categorical[Any]":
        return pd.Categorical.from_codes(self.codes, self.levels, validate=False)

    def with_control_first(self, control: Column | None) -> "Factor":
        """With the control as first level. By default that is the level that is first already."""
        if control is None:
            if self._reordered_by_locale() and self.in_locale[0] != self.levels[0]:
                warn(
                    f"The control is {quote(self.levels[0])}, the first label in Python's sort, "
                    f"but R's usual locales would choose {quote(self.in_locale[0])}. "
                    "Name the one you mean with control=."
                )
            return self
        first = column_position(self.levels, control, "control")
        others = np.delete(np.arange(len(self.levels)), first)
        return self._with_levels(np.append(first, others))

    def check_order(self, decides: str = "") -> None:
        """Record that R would order the levels otherwise, and warn if that `decides` something."""
        if self._reordered_by_locale() and decides:
            warn(
                f"The order of the groups decides {decides}. It is {listing(self.levels)} here, "
                f"but {listing(self.in_locale)} in R's usual locales. "
                "Pass the groups as a pandas Categorical to settle it."
            )

    def _reordered_by_locale(self) -> bool:
        differs = bool(self.in_locale) and list(self.in_locale) != self.levels.tolist()
        if differs:
            LEVEL_ORDER.note()
        return differs

    def _with_levels(self, positions: Ints) -> "Factor":
        recode = np.full(len(self.levels) + 1, -1)
        recode[positions] = np.arange(len(positions))
        levels = self.levels[positions]
        kept = set(levels) if self.in_locale else ()
        return Factor(recode[self.codes], levels, tuple(x for x in self.in_locale if x in kept))


def as_factor(labels: VectorLike, name: str) -> Factor:
    """Labels as a factor. A categorical keeps its order; anything else is sorted."""
    if isinstance(labels, pd.DataFrame) and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]
    if isinstance(labels, str | bytes | set | Mapping) or not isinstance(labels, Iterable):
        raise TypeError(f"{name} must hold one label for each value, not {labels!r}.")
    if len(getattr(labels, "shape", (0,))) != 1:
        raise ValueError(f"{name} must have one dimension, but has shape {labels.shape}.")  # type: ignore[attr-defined]
    if type(getattr(labels, "dtype", None)).__name__ == "Enum":  # Polars' ordered categories.
        labels = pd.Categorical(list(labels), list(labels.dtype.categories))  # type: ignore[attr-defined]
    if isinstance(getattr(labels, "dtype", None), pd.CategoricalDtype):
        categorical: Any = getattr(labels, "array", labels)
        return Factor(categorical.codes.astype(np.intp), categorical.categories)
    series = pd.Series(
        labels if isinstance(labels, pd.Series | pd.Index | np.ndarray) else list(labels)
    )
    codes, found = pd.factorize(series, sort=True)
    levels = pd.Index(found.tolist(), tupleize_cols=False)
    if levels.dtype.kind == "f" and all(x.is_integer() and abs(x) < 2**53 for x in levels):
        levels = levels.astype(np.int64)
    is_text = levels.inferred_type == "string"
    in_locale = tuple(sorted(levels.tolist(), key=locale_key)) if is_text else ()
    return Factor(codes, levels, in_locale)
