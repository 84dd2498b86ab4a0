"""Differences in standard errors, with a note of where R's arithmetic fails."""

from collections.abc import Iterable

import numpy as np

from scmamp._core.types import Floats
from scmamp._differences.pmcmrplus import EXTREME_SCALE, NO_VARIANCE


def studentize(differences: Floats, variances: Floats | float) -> Floats:
    """Differences over the roots of their variances: see `over_standard_errors`."""
    return over_standard_errors(differences, np.sqrt(variances))


def over_standard_errors(differences: Floats, errors: Floats | float) -> Floats:
    """Differences over their standard errors: NaN where there is neither difference nor spread."""
    if not np.all(errors):
        NO_VARIANCE.note()
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.asarray(differences / errors)


def note_scale(errors: Iterable[float], *, welch: bool) -> None:
    """R squares standard errors, and again for Welch's df, which floats may not hold."""
    limit = 1e75 if welch else 1e150
    if any(0 < error < 1 / limit or error > limit for error in errors):
        EXTREME_SCALE.note()
