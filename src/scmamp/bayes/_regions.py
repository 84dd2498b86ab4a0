"""The three regions of a difference x - y: left of the rope, in it, and right of it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

from scmamp._core.types import Bools, Floats
from scmamp._differences.bayes import ROUNDED_OUT_OF_ROPE

REGIONS = ("Left", "Rope", "Right")
_INDEX = pd.Index(REGIONS)
#: A share of a limit. It covers the rounding of scores up to 1e8 times that limit.
_SLACK = 1e-7
#: A smaller share of the posterior mass, misplaced by rounding, is not worth a warning.
_NOTICEABLE = 0.01


def region_labels() -> pd.Index:
    """The regions' names as an index of its own, which is quicker than building one."""
    return _INDEX.view()


def by_region(values: Floats) -> "pd.Series[float]":
    """Three values under the regions' names."""
    return pd.Series(values, index=region_labels(), copy=False)


def student_masses(
    df: Floats | float, location: Floats | float, scale: Floats | float, rope: tuple[float, float]
) -> Floats:
    """The mass of Student distributions in each region, along a new last axis."""
    low, high = ((limit - location) / scale for limit in rope)
    left, right = special.stdtr(df, low), special.stdtr(df, -high)
    # Subtracting within the nearer tail keeps the digits of a small mass.
    inside = np.where(low > 0, special.stdtr(df, -low) - right, special.stdtr(df, high) - left)
    masses = np.empty((*inside.shape, 3))
    masses[..., 0], masses[..., 1], masses[..., 2] = left, inside, right
    return masses


def region_of(values: Floats, rope: tuple[float, float]) -> Bools:
    """Which region each value is in, along a new last axis. The rope is closed."""
    left, right = values < rope[0], values > rope[1]
    return np.stack([left, ~left & ~right, right], axis=-1)


def working_rope(
    rope: tuple[float, float], mass_within: Callable[[tuple[float, float]], float], r_compat: bool
) -> tuple[float, float]:
    """R's limits, or limits just wide enough to hold what rounding has pushed beyond them."""
    low, high = rope
    wider = low - _SLACK * abs(low), high + _SLACK * abs(high)
    misplaced = mass_within(wider) - mass_within(rope)
    if misplaced > (_NOTICEABLE if r_compat else 0) and not ROUNDED_OUT_OF_ROPE.follow_r(r_compat):
        return wider
    return rope


def largest_region(masses: Floats) -> Bools:
    """Which region has the largest mass, along the last axis. A tie goes to the rope."""
    left, inside, right = np.moveaxis(masses, -1, 0)
    left_wins, right_wins = left > np.maximum(inside, right), right > np.maximum(inside, left)
    return np.stack([left_wins, ~left_wins & ~right_wins, right_wins], axis=-1)
