"""The numbers that the tests of means take: the t-tests, the analysis of variance and Tukey's."""

import numpy as np

from scmamp._core.arguments import as_flag
from scmamp._core.types import Floats
from scmamp._differences.frequentist import BINARY_ROUNDING, EXTREME_SCALE
from scmamp._kernels.rounding import join_ties, tied_differences

#: R squares its numbers, and a float cannot hold the square of one much beyond this.
_SQUARE_LIMIT = 1e140


def one_way_values(values: Floats, r_compat: bool) -> Floats:
    """The table. Unless R is followed, values that only rounding keeps apart are equal."""
    _note_scale(values)
    if as_flag(r_compat, "r_compat"):
        return values
    return _noted(join_ties(values.ravel()).reshape(values.shape), values)


def t_differences(x: Floats, y: Floats, r_compat: bool) -> Floats:
    """x - y by rows. Unless R is followed, rounding gives it neither a mean nor a spread."""
    gaps = x - y
    _note_scale(gaps)
    return gaps if as_flag(r_compat, "r_compat") else _noted(tied_differences(x, y), gaps)


def _noted(mended: Floats, as_r: Floats) -> Floats:
    if (mended != as_r).any():
        BINARY_ROUNDING.note()
    return mended


def _note_scale(values: Floats) -> None:
    largest = np.abs(values).max(axis=-1)
    if largest.max() > _SQUARE_LIMIT or largest[largest < 1 / _SQUARE_LIMIT].any():
        EXTREME_SCALE.note()
