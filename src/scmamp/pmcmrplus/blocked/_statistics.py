"""The statistics of blocked designs that PMCMRplus and PMCMR share."""

import math

import numpy as np
from scipy import special

from scmamp._alerts import listing, warn
from scmamp._core.types import Floats
from scmamp._designs.designs import Blocks
from scmamp._designs.families import Family
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import DURBIN_MISSING, NO_VARIANCE, QUADE_NORMAL
from scmamp._kernels import incomplete
from scmamp._kernels.blocked import Ranking
from scmamp.pmcmrplus._plans import Plan


def conover_t(ranking: Ranking, family: Family) -> tuple[Floats, float]:
    """Differences of rank sums over their estimated standard error (Conover 1999), and the df."""
    n, k = ranking.ranks.shape
    df = (n - 1) * (k - 1)
    residual = max(n * ranking.within(tie_correction=True) - ranking.between, 0.0)
    return studentize(family.differences(ranking.sums), 2 * residual / df), df


def quade_t(ranking: Ranking, family: Family, dist: str, r_compat: bool) -> tuple[Floats, float]:
    """Quade's absolute t or z for each pair, and its degrees of freedom."""
    if dist == "TDist":
        t, df = conover_t(ranking, family)
        return np.abs(t), df
    return np.abs(family.differences(ranking.means)) / _quade_error(ranking, r_compat), math.inf


def durbin_chi_squared(design: Blocks) -> tuple[float, float]:
    """Durbin's statistic and its p-value."""
    ranks = incomplete.durbin(design.values)
    if not ranks.within:
        NO_VARIANCE.note()
    return ranks.statistic, float(special.chdtrc(len(design.levels) - 1, ranks.statistic))


def durbin_t(plan: Plan[Blocks]) -> tuple[Floats, float]:
    """The absolute t of each pair of rank sums, and its degrees of freedom."""
    ranks = incomplete.durbin(plan.design.values)
    return np.abs(studentize(plan.family.differences(ranks.sums), ranks.variance)), ranks.df


def balanced(design: Blocks) -> Blocks:
    """The design, if Durbin's tests can take it."""
    present = ~np.isnan(design.values)
    for counts, labels, rule in (
        (present.sum(axis=1), design.blocks, "every block holds the same number of groups"),
        (present.sum(axis=0), design.levels, "every group is in the same number of blocks"),
    ):
        usual = np.bincount(counts).argmax()
        if (counts != usual).any():
            raise ValueError(
                f"Durbin's test needs a balanced design, in which {rule}. That number is {usual}, "
                f"except for {listing(labels[counts != usual])}. Use skillingsMackTest."
            )
    if present[0].sum() < 2:
        raise ValueError("Durbin's test needs at least 2 values in each block.")
    if np.ptp(incomplete.concurrences(design.values)[np.triu_indices(len(design.levels), 1)]):
        warn(
            "Some pairs of groups share more blocks than others, but Durbin's test assumes that "
            "all share equally many. skillingsMackTest does not."
        )
    if design.form != "table" and (~present).sum() > len(design.absent):
        DURBIN_MISSING.note()
    return design


def _quade_error(ranking: Ranking, r_compat: bool) -> float:
    if not QUADE_NORMAL.follow_r(r_compat):
        return ranking.standard_error(published=False)
    k, cells = ranking.ranks.shape[1], ranking.ranks.size
    return math.sqrt(k * (k + 1) * (2 * cells + 1) * (k - 1) / (18 * cells * (cells + 1)))
