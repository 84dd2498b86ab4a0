"""Differences in the Bayesian tests."""

from scmamp._differences import Difference, Kind

DENSITY_NOT_SCALED = Difference(
    "density-not-scaled",
    Kind.WRONG,
    ("bCorrelatedTtest",),
    in_r="R's posterior density is not divided by its scale, so it does not integrate to 1. "
    "The three probabilities do not depend on it.",
    here="The density integrates to 1.",
    fields=("posterior",),
)
ROUNDED_OUT_OF_ROPE = Difference(
    "rounded-out-of-rope",
    Kind.WRONG,
    ("bSignedRankTest", "bCorrelatedTtest"),
    in_r="Binary rounding puts differences that lie on a limit of the rope outside it: "
    "0.81 - 0.80 counts as more than 0.01, although 81 - 80 does not count as more than 1.",
    here="They are inside the rope.",
    fields=("posterior*",),
)
MATRIX_INPUT = Difference(
    "bayes-matrix-input",
    Kind.FAILS,
    ("bHierarchicalTest", "bPlackettLuceModel"),
    in_r="A matrix is an error since R 4.2: only a data frame works.",
    here="An array works too.",
    fields=("",),
)
SETTINGS_RESCALED = Difference(
    "settings-rescaled",
    Kind.ACCIDENT,
    ("bHierarchicalTest",),
    in_r="The rope and the bounds of delta0 in the field parameters are divided by the mean "
    "standard deviation of the data sets, so they are not those that were given.",
    here="They are in the units of the data. The field scale holds the divisor.",
    fields=("parameters/rope", "parameters/d0.*"),
)
SCRATCH_VARIABLES = Difference(
    "stan-scratch-variables",
    Kind.ACCIDENT,
    ("bHierarchicalTest", "bPlackettLuceModel"),
    in_r="The draws include two values that depend on how R's Stan programs are written: lp__ of "
    "the hierarchical model, and rest of the Plackett-Luce model.",
    here="Those two are left out.",
    fields=("additional", "additional/stan.results"),
)
ROUNDING_AS_VARIANCE = Difference(
    "rounding-as-variance",
    Kind.ACCIDENT,
    ("bHierarchicalTest",),
    in_r="A data set whose differences are equal but for binary rounding, such as 0.3 - 0.1 and "
    "0.5 - 0.3, is taken to have a real standard deviation near 1e-17.",
    here="It has zero variance, and gets noise from the rope like any such data set.",
    fields=("posterior*", "additional/*"),
)
MISSING_PLACED_LAST = Difference(
    "missing-placed-last",
    Kind.WRONG,
    ("bPlackettLuceModel",),
    in_r="R places a missing value last in its row, as if it were the worst result.",
    here="Incomplete rows are dropped, with a warning that names them.",
)
