"""Checks of our side of the differences in PMCMRplus' plots."""

import numpy as np

from scmamp._differences import plots as d
from scmamp._differences.pmcmrplus import HYPHENS, LETTER_NAMES, MODEL_LAYOUT
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._twins import Twin
from scmamp.plots._pmcmr import barPlot, plot

_COVERED = (d.CONTROL_LETTERS, HYPHENS, LETTER_NAMES, MODEL_LAYOUT)
_VERDICTS = """groups <- unname(split(x, g))
differ <- !is.na(p) & p < alpha
shown <- list(differ = differ | t(differ), claims.all.pairs = !has.control)
"""


def _samples_and_p_values(arguments: Arguments) -> Arguments:
    """The p-values are k x k, with NA for a pair that was not tested."""
    result = arguments["x"]
    p = result.p_matrix.to_numpy()
    has_control = len(p) == 1
    if has_control:
        p = np.where(np.isnan(p).T, p, np.nan)
        p = np.fmin(p, p.T)
    settings = {"alpha": arguments["alpha"], "r_compat": arguments.get("r_compat")}
    samples = {"x": result.model["x"], "g": result.model["g"]}
    return samples | {"p": p, "has_control": has_control} | settings


CHECKS = [
    Twin(
        plot,
        "R's fivenum, and the p-values behind the letters",
        _VERDICTS + "c(shown, list(five.numbers = unname(t(sapply(groups, fivenum)))))",
        covers=_COVERED,
        inputs=_samples_and_p_values,
    ),
    Twin(
        barPlot,
        "R's means and standard errors, and the p-values behind the letters",
        _VERDICTS
        + """means <- sapply(groups, mean)
        z <- if (r.compat) 2 * qnorm(1 - alpha) else qnorm(1 - alpha / 2)
        reach <- z * sapply(groups, sd) / sqrt(lengths(groups))
        c(shown, list(mean = means, lower = means - reach, upper = means + reach))""",
        covers=(*_COVERED, d.BAR_WHISKERS),
        inputs=_samples_and_p_values,
    ),
]
