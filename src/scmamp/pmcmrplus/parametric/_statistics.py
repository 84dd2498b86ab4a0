"""Differences of means over their standard errors."""

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._core.types import Bools, Floats
from scmamp._designs.designs import Samples
from scmamp._designs.studentizing import note_scale, over_standard_errors
from scmamp._differences.pmcmrplus import GROUP_OF_ONE
from scmamp._kernels.independent import means_and_norms, welch_df
from scmamp.pmcmrplus._contrasts import pooled_df
from scmamp.pmcmrplus._plans import Plan

#: The last fields of R's results.
FIELDS = "model dist alternative"


def pooled(plan: Plan[Samples]) -> tuple[Floats, int]:
    """t statistics from the variance of all groups, and its degrees of freedom."""
    samples, family = plan.design.finite(), plan.family
    sizes, (means, norms) = samples.sizes, means_and_norms(samples.values, samples.groups.codes)
    if (sizes == 1).any():
        GROUP_OF_ONE.note()
    df = pooled_df(sizes)
    errors = np.hypot.reduce(norms) * np.sqrt(family.sums(1 / sizes) / df)
    note_scale([errors.min(), errors.max()], welch=False)
    return over_standard_errors(family.differences(means), errors), df


def unpooled(plan: Plan[Samples], *, welch: bool = True) -> tuple[Floats, Floats]:
    """t statistics from each pair's own variances, and their degrees of freedom."""
    samples, family = plan.design.finite(), plan.family
    sizes, (means, norms) = samples.sizes, means_and_norms(samples.values, samples.groups.codes)
    if (sizes == 1).any():
        raise ValueError(
            "This test estimates each group's variance, but there is only one value in "
            f"{listing(samples.levels[sizes == 1])}. Add runs, or use tukeyTest."
        )
    i, j, dfs = family.pairs.first, family.pairs.second, sizes - 1
    errors = norms / np.sqrt(dfs * sizes)
    joint = np.hypot(errors[i], errors[j])
    note_scale(joint.tolist(), welch=welch)
    t = over_standard_errors(family.differences(means), joint)
    if np.isinf(t[joint == 0]).any():
        warn(
            f"The groups {listing(samples.levels[errors == 0])} are constant, "
            "so any difference between two of them has p = 0."
        )
    if welch:
        return t, welch_df(errors[i], errors[j], dfs[i], dfs[j])
    if not _nearly_balanced(sizes[[i, j]], errors[[i, j]]):
        warn("The sizes or standard errors are too unequal for welch=False. Use welch=True.")
    return t, family.sums(dfs)


def _nearly_balanced(sizes: Floats, errors: Floats) -> bool:
    """Whether each pair (a column) meets one of Tamhane's (1979) conditions for T2'."""

    def within(pairs: Floats, ratio: float) -> Bools:
        return np.asarray(pairs.max(axis=0) <= ratio * pairs.min(axis=0))

    either = within(sizes, 10 / 9) | within(errors, (10 / 9) ** 0.5)
    both = (within(sizes, 5 / 4) & within(errors, 2**0.5)) | (
        within(sizes, 3 / 2) & within(errors, (4 / 3) ** 0.5)
    )
    return bool((either | both).all())
