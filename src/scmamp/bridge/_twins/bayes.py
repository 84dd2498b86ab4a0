"""Checks of our side of the differences in the Bayesian tests."""

from typing import Any

import numpy as np

import scmamp
from scmamp._core.inputs import as_frame
from scmamp._core.vectors import as_vector
from scmamp._differences import bayes as d
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._twins import NoTwin, Repair, Twin

#: More than binary rounding moves a difference, and less than a comparison of the rope can see.
_WIDENING = 9e-10


def complete_pairs(arguments: Arguments) -> Arguments:
    given = {n: as_vector(arguments[n], n) for n in ("x", "y") if arguments.get(n) is not None}
    present = ~np.isnan(sum(given.values()))
    return {**arguments, **{name: values[present] for name, values in given.items()}}


def _complete_rows(arguments: Arguments) -> Arguments:
    return {**arguments, "x_matrix": as_frame(arguments["x_matrix"]).dropna()}


def _wider_rope(arguments: Arguments) -> dict[str, Any]:
    low, high = arguments.get("rope", (-0.01, 0.01))
    return {**arguments, "rope": [low - _WIDENING * abs(low), high + _WIDENING * abs(high)]}


CHECKS = [
    Repair(
        INCOMPLETE_DROPPED,
        "R's function on the complete pairs",
        complete_pairs,
        functions=(scmamp.bCorrelatedTtest, scmamp.bSignedRankTest),
    ),
    Repair(d.MISSING_PLACED_LAST, "R's function on the complete rows", _complete_rows),
    Repair(d.ROUNDED_OUT_OF_ROPE, "R's function with a rope wider by a hair", _wider_rope),
    Repair(d.MATRIX_INPUT, "R's function on a data frame"),
    Twin(
        scmamp.bCorrelatedTtest,
        "R's density over its scale",
        "r <- {call}; list(posterior = r$posterior / r$additional$posterior.sd)",
        covers=(d.DENSITY_NOT_SCALED,),
    ),
    NoTwin(
        d.ROUNDING_AS_VARIANCE,
        "Each language adds its own random noise to a data set without variance.",
    ),
]
