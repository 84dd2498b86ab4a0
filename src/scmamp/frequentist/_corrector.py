"""The ``correct`` argument of `postHocTest` and `multipleComparisonTest`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scmamp._core.arguments import as_alpha, as_flag, choose
from scmamp._core.types import Floats
from scmamp._differences.frequentist import CORRECTION_FUNCTION
from scmamp.frequentist import _adjust
from scmamp.frequentist._corrections import (
    ALL_PAIRS_ONLY,
    CORRECTIONS,
    Correction,
    correct_all_pairs,
    correct_family,
    hold_li_level,
)

_NAME_OF: dict[object, str] = {
    _adjust.adjustShaffer: "shaffer",
    _adjust.adjustBergmannHommel: "bergmann",
    _adjust.adjustHolland: "holland",
    _adjust.adjustFinner: "finner",
    _adjust.adjustRom: "rom",
    _adjust.adjustLi: "li",
}


@dataclass(frozen=True)
class Corrector:
    """A checked choice of correction. `k` is set if the family is all pairs of k algorithms."""

    method: str | Callable[[Floats], object]
    alpha: float
    r_compat: bool
    k: int | None

    @classmethod
    def of(cls, correct: Correction, alpha: float, r_compat: bool, k: int | None) -> "Corrector":
        if callable(correct):
            CORRECTION_FUNCTION.note()
            method = next((name for own, name in _NAME_OF.items() if own is correct), correct)
        else:
            method = choose(correct, CORRECTIONS, "correct")
        if method in ALL_PAIRS_ONLY and k is None:
            raise ValueError(
                f"correct={method!r} needs all pairs of one table, so it works with neither "
                "control nor group_by. Use 'holm'."
            )
        return cls(method, as_alpha(alpha), as_flag(r_compat, "r_compat"), k)

    def of_pairs(self, p: Floats) -> Floats:
        """Correct the p-values of pairs of algorithms, which depend on each other."""
        return hold_li_level(self(p), p, self.r_compat) if self.method == "li" else self(p)

    def __call__(self, p: Floats) -> Floats:
        """Correct the p-values, of any shape, as one family."""
        if callable(self.method):
            return _apply(self.method, p)
        if self.k and self.method in ALL_PAIRS_ONLY:
            return correct_all_pairs(p.ravel(), self.k, self.method, self.r_compat).reshape(p.shape)
        return correct_family(p, self.method, self.alpha, self.r_compat)


def _apply(function: Callable[[Floats], object], p: Floats) -> Floats:
    present, corrected = ~np.isnan(p), p.copy()
    values = np.asarray(function(p[present]))
    if values.shape != p[present].shape or values.dtype.kind not in "fi":
        raise ValueError(f"correct must return {present.sum()} numbers, one for each p-value.")
    if not ((values >= 0) & (values <= 1)).all():
        raise ValueError("correct must return p-values between 0 and 1.")
    corrected[present] = values
    return corrected
