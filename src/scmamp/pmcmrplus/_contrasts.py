"""The statistics that all-pairs and many-to-one tests share: row minus column."""

import math

import numpy as np

from scmamp._alerts import warn
from scmamp._core.types import Floats, Ints
from scmamp._designs.designs import Blocks, Samples
from scmamp._designs.families import Family
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import INFINITE_VALUES, NO_VARIANCE
from scmamp._kernels import friedman_exact
from scmamp._kernels.adjust import p_adjust
from scmamp._kernels.blocked import rank_blocks
from scmamp._kernels.independent import Groups
from scmamp._kernels.pair_counts import steps_of, tally
from scmamp._kernels.wilcoxon import rank_sum_statistic
from scmamp.pmcmrplus._plans import Plan


def friedman_z(plan: Plan[Blocks]) -> Floats:
    """Differences of mean Friedman ranks over their standard error without ties."""
    ranking = rank_blocks(plan.design.values, "friedman")
    return plan.family.differences(ranking.sums) / len(ranking.ranks) / ranking.standard_error(True)


def exact_friedman(plan: Plan[Blocks]) -> tuple[Floats, Floats]:
    """Differences of Friedman rank sums, and their exact two-sided p-values, adjusted."""
    n, k = plan.design.values.shape
    differences = plan.family.differences(rank_blocks(plan.design.values, "friedman").sums)
    return differences, p_adjust(friedman_exact.two_sided_p(differences, k, n), plan.method)


def rank_z(ranks: Groups, family: Family, *, tie_correction: bool) -> Floats:
    """Differences of mean joint ranks over their standard errors under the null hypothesis."""
    variance, untied = ranks.score_variance, ranks.count * (ranks.count + 1) / 12
    if not tie_correction:
        if not math.isclose(variance, untied, rel_tol=1e-14):
            warn("Ties are present, and this test does not correct for them. Dunn's test does.")
        variance = untied
    return studentize(family.differences(ranks.means), variance * family.sums(1 / ranks.sizes))


def pooled_t(groups: Groups, family: Family) -> Floats:
    """Differences of means over their standard errors from the pooled variance."""
    variance = replicated(groups).pooled().variance
    return studentize(family.differences(groups.means), variance * family.sums(1 / groups.sizes))


def rank_sum_gaps(plan: Plan[Samples]) -> tuple[Floats, Floats]:
    """Mann-Whitney counts less their null means, and their variances. Each pair is ranked alone."""
    tests = [rank_sum_statistic(*pair) for pair in plan.family.samples(plan.design.split())]
    return np.array([t.value - t.mean for t in tests]), np.array([t.variance for t in tests])


def tallied(values: Floats, codes: Ints) -> Floats:
    """How often each distinct value, from the smallest up, occurs in each group."""
    if np.isinf(values).any():
        INFINITE_VALUES.note()
    return tally(steps_of(values), codes, int(codes.max()) + 1)


def z_of(gap: float, variance: float) -> float:
    """A statistic's distance from its null mean, in standard units. 0 if it cannot vary."""
    if variance <= 0:
        NO_VARIANCE.note()
        return 0.0
    return gap / math.sqrt(variance)


def replicated(groups: Groups) -> Groups:
    """The groups, if they can give an estimate of the variance within them."""
    pooled_df(groups.sizes)
    return groups


def pooled_df(sizes: Floats) -> int:
    """The degrees of freedom of the variance within groups, which must have some."""
    df = int(sizes.sum()) - len(sizes)
    if df == 0:
        raise ValueError(
            "This test estimates the variance within groups, but every group has only one value. "
            "Pass repeated runs."
        )
    return df
