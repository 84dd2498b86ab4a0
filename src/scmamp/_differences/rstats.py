"""Where `scmamp.rstats` and base R 4.4 part. Those shared with PMCMRplus are declared there."""

from scmamp._differences import Difference, Kind

QUADE_MISSING = Difference(
    "rstats-quade-missing",
    Kind.WRONG,
    ("rstats.quade_test",),
    in_r="A block with a missing value is dropped, but still counts in the statistic and its "
    "degrees of freedom.",
    here="Only the complete blocks count.",
    fields=("statistic", "parameter", "p.value"),
)
FORMULA_MISSING = Difference(
    "rstats-formula-missing",
    Kind.FAILS,
    ("rstats.friedman_test", "rstats.quade_test"),
    in_r="With a formula, a missing value is an error.",
    here="Its block is dropped, with a warning that names it.",
    fields=(),
)
ADJUST_SHAPE = Difference(
    "rstats-adjust-shape",
    Kind.ACCIDENT,
    ("rstats.p_adjust",),
    in_r="A matrix of p-values comes back as a bare vector.",
    here="It keeps its shape and labels.",
    fields=(),
)
