"""Differences in the Bayesian tests."""

from scmamp._core.differences import Difference, Kind

DENSITY_NOT_SCALED = Difference(
    "density-not-scaled",
    Kind.WRONG,
    ("bCorrelatedTtest",),
    in_r="R's posterior density is not divided by its scale, so it does not integrate to 1. "
    "The three probabilities do not depend on it.",
    here="The density integrates to 1.",
    fields=("posterior",),
)
