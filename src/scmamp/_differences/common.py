"""Differences that come from how all functions treat their input."""

from scmamp._differences import Difference, Kind

INCOMPLETE_DROPPED = Difference(
    "incomplete-dropped",
    Kind.FAILS,
    ("any test of paired or blocked data",),
    in_r="A missing value makes most tests fail or give NA.",
    here="Incomplete rows are dropped, with a warning that names them.",
)
BAD_INPUT = Difference(
    "bad-input",
    Kind.REFUSED,
    ("all",),
    in_r="Infinite values in a test of means, a single row, samples of unequal length, "
    "p-values outside [0, 1], rho = 1, a fractional control and misspelt arguments can all give a "
    "number.",
    here="Each is an error that names the cause.",
)
