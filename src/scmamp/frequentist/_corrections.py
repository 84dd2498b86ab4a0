"""Corrections for multiple comparisons by name, with R's departures from their definitions."""

from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from scmamp._alerts import warn
from scmamp._core.types import Floats
from scmamp._differences.frequentist import (
    BERGMANN_TIES,
    LI_DEPENDENT,
    MANY_ALGORITHMS,
    ROM_SIZE,
    ROM_STEP_DOWN,
    SMALL_P_VALUES,
)
from scmamp._kernels import adjust, bergmann_hommel
from scmamp._options import option

CorrectionName: TypeAlias = (
    Literal["shaffer", "bergmann", "holland", "finner", "rom", "li"] | adjust.PAdjustMethod
)
CORRECTIONS: tuple[str, ...] = tuple(n for part in get_args(CorrectionName) for n in get_args(part))
#: These use the logic of all pairs among k algorithms, so they fit no other family.
ALL_PAIRS_ONLY = ("shaffer", "bergmann")
Correction: TypeAlias = CorrectionName | Callable[[Floats], object]

SHAFFER_LIMIT = 1000
#: R's Rom procedure works for families of these sizes, and its Bergmann-Hommel up to this k.
_R_ROM_SIZES, _R_BERGMANN_LIMIT = range(3, 1030), 9


def correct_family(p: Floats, name: str, alpha: float, r_compat: bool) -> Floats:
    """Correct any family of p-values. NaNs are no part of it."""
    if name == "rom":
        return _rom(p, alpha, r_compat)
    if name == "li":
        _check_li(p)
    return adjust.adjust(p, adjust.PROCEDURES[name])


def correct_all_pairs(p: Floats, k: int, name: str, r_compat: bool) -> Floats:
    """Shaffer's or Bergmann and Hommel's correction of all pairs, given in R's order."""
    if np.isnan(p).any():
        raise ValueError(
            f"The {name} correction needs the p-value of every pair, but {np.isnan(p).sum()} of "
            f"{len(p)} are missing. Holm's correction works without them."
        )
    if name == "shaffer":
        check_shaffer_size(k)
        return adjust.adjust(p, lambda ascending: adjust.shaffer(ascending, k))
    try:
        adjusted = bergmann_hommel.bergmann_hommel(p, k, share_ties=not r_compat)
    except bergmann_hommel.TooLarge:
        raise ValueError(
            f"The Bergmann-Hommel correction takes at most {bergmann_hommel.LIMIT_LINE} algorithms "
            f"after a rank test or Tukey's, and {bergmann_hommel.LIMIT_ANY} for other p-values, "
            f"but there are {k}. Use Shaffer's correction, {option('correct', 'shaffer')}."
        ) from None
    if k > _R_BERGMANN_LIMIT:
        MANY_ALGORITHMS.note()
    if not r_compat and len(np.unique(p.astype(np.float32))) < len(p):
        BERGMANN_TIES.note()
    return adjusted


def hold_li_level(adjusted: Floats, p: Floats, r_compat: bool) -> Floats:
    """Li's `adjusted` values for pairs that share algorithms, and so are not independent."""
    if LI_DEPENDENT.follow_r(r_compat):
        return adjusted
    return np.maximum(adjusted, adjust.p_adjust(p, "hommel"))


def check_shaffer_size(k: int) -> None:
    if k > SHAFFER_LIMIT:
        raise ValueError(
            f"Shaffer's correction takes at most {SHAFFER_LIMIT} algorithms, but there are {k}. "
            "Use Holm's."
        )


def rom(p: Floats, alpha: float, *, stepping_down: bool = False) -> Floats:
    return adjust.adjust(p, lambda q: adjust.rom(q, alpha, stepping_down=stepping_down))


def _rom(p: Floats, alpha: float, r_compat: bool) -> Floats:
    right = rom(p, alpha)
    if np.count_nonzero(~np.isnan(p)) not in _R_ROM_SIZES:
        ROM_SIZE.note()
        return right
    as_r = rom(p, alpha, stepping_down=True)
    return as_r if (as_r > right).any() and ROM_STEP_DOWN.follow_r(r_compat) else right


def _check_li(p: Floats) -> None:
    if (p > 0.5).any():
        warn(
            f"The largest p-value is {np.nanmax(p):.3g}. Above 0.5, Li's correction is very "
            "conservative: consider another."
        )
        if (p == 1).any() and (p < 1e-15).any():
            SMALL_P_VALUES.note()
