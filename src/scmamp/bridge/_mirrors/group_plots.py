"""PMCMRplus' plots of a result. R's display list holds every box, whisker and letter."""

from typing import Any

import numpy as np

from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._plotting import R_RECORDING, given_of, plot_mirror
from scmamp.plots import _drawn as drawn
from scmamp.plots._pmcmr import barPlot, plot

_R_LETTERS = (
    'loadNamespace("PMCMRplus"); '
    + R_RECORDING
    + """  letters <- strsplit(unname(steps[kind == "C_text"][[1]][[3]]), "")
  apart <- Vectorize(function(a, b) !any(a %in% b))
  shown <- list(differ = outer(letters, letters, apart), claims.all.pairs = TRUE)
  segments <- steps[kind == "C_segments"]
"""
)
_R_BARS = (
    _R_LETTERS
    + """  c(shown, list(mean = as.vector(steps[kind == "C_rect"][[1]][[5]]),
                lower = as.vector(segments[[1]][[5]]), upper = as.vector(segments[[1]][[3]])))
})"""
)
#: Each box has three sets of segments: its median, its whiskers, and their ends.
_R_BOXES = (
    _R_LETTERS
    + """  five <- vapply(seq(1, length(segments), by = 3), function(i) {
    sort(unname(c(segments[[i]][[3]], segments[[i + 1]][[3]], segments[[i + 1]][[5]])))
  }, numeric(5))
  c(shown, list(five.numbers = t(five)))
})"""
)


def _for_r(arguments: Arguments) -> Arguments:
    return given_of(arguments, "x", "alpha")


def _verdicts(ax: Any) -> dict[str, Any]:
    """Which groups are shown to differ: those without a shared letter, or with a star."""
    marks = [text.get_text() for text in ax.texts]
    if "control" in marks:
        differ = np.outer(np.equal(marks, "control"), np.equal(marks, "*"))
        return {"differ": differ | differ.T, "claims.all.pairs": False}
    differ = np.array([[not set(a) & set(b) for b in marks] for a in marks])
    return {"differ": differ, "claims.all.pairs": True}


def _whiskers(ax: Any) -> Any:
    return drawn.pieces(ax, "whisker")[:, :, 1].T


def _bars(ax: Any, arguments: Arguments) -> dict[str, Any]:
    lower, upper = _whiskers(ax)
    means = [bar.get_height() for bar in ax.patches]
    return _verdicts(ax) | {"mean": means, "lower": lower, "upper": upper}


def _boxes(ax: Any, arguments: Arguments) -> dict[str, Any]:
    least, most = _whiskers(ax)
    lower, upper = np.array([box.get_bbox().intervaly for box in ax.patches]).T
    medians = drawn.pieces(ax, "median")[:, 0, 1]
    return _verdicts(ax) | {"five.numbers": np.column_stack([least, lower, medians, upper, most])}


def _tolerances(ax: Any, arguments: Arguments) -> Tolerances:
    error = Tolerance(
        absolute=1e-12 * np.abs(arguments["x"].model["x"]).max(),
        reason="A height near zero keeps the rounding error of the largest values.",
    )
    return dict.fromkeys(("mean", "lower", "upper", "five.numbers"), error)


MIRRORS = [
    plot_mirror(
        barPlot,
        _bars,
        package="PMCMRplus",
        for_r=_for_r,
        r_template=_R_BARS,
        tolerances=_tolerances,
    ),
    plot_mirror(
        plot,
        _boxes,
        package="base",
        needs=("PMCMRplus",),
        for_r=_for_r,
        r_template=_R_BOXES,
        tolerances=_tolerances,
    ),
]
