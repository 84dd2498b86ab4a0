"""The statistics that all-pairs and many-to-one tests share: row minus column."""

import math

import numpy as np

from scmamp._alerts import warn
from scmamp._core.types import Floats
from scmamp._designs.designs import Blocks, Samples
from scmamp._designs.families import Family
from scmamp._designs.studentizing import studentize
from scmamp._kernels import friedman_exact
from scmamp._kernels.adjust import p_adjust
from scmamp._kernels.blocked import rank_blocks
from scmamp._kernels.independent import Groups
from scmamp._kernels.wilcoxon import rank_sum_statistic
from scmamp.pmcmrplus._inputs import replicated


def friedman_z(design: Blocks, family: Family) -> Floats:
    """Differences of mean Friedman ranks over their standard error without ties."""
    ranking = rank_blocks(design.values, "friedman")
    return family.differences(ranking.sums) / len(design.values) / ranking.standard_error(True)


def exact_friedman(design: Blocks, family: Family, method: str) -> tuple[Floats, Floats]:
    """Differences of Friedman rank sums, and their exact two-sided p-values, adjusted."""
    n, k = design.values.shape
    differences = family.differences(rank_blocks(design.values, "friedman").sums)
    return differences, p_adjust(friedman_exact.two_sided_p(differences, k, n), method)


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


def rank_sum_gaps(samples: Samples, family: Family) -> tuple[Floats, Floats]:
    """Mann-Whitney counts less their null means, and their variances. Each pair is ranked alone."""
    tests = [rank_sum_statistic(*pair) for pair in family.samples(samples.split())]
    return np.array([t.value - t.mean for t in tests]), np.array([t.variance for t in tests])
