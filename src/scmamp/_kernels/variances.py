"""Tests of whether groups differ in spread, and of their means if they may."""

import math

import numpy as np
from scipy import special

from scmamp._kernels.arrays import Floats
from scmamp._kernels.ranks import rank


def bartlett(norms: Floats, sizes: Floats) -> tuple[float, float]:
    """Bartlett's K squared and its p-value, from each group's root sum of squared deviations."""
    if not norms.all():
        return (math.inf, 0.0) if norms.any() else (0.0, 1.0)
    dfs, k = sizes - 1, len(sizes)
    df = dfs.sum()
    log_ratios = 2 * np.log(norms / np.hypot.reduce(norms)) - np.log(dfs / df)
    correction = 1 + ((1 / dfs).sum() - 1 / df) / (3 * (k - 1))
    statistic = max(0.0, float(-(dfs @ log_ratios) / correction))
    return statistic, float(special.chdtrc(k - 1, statistic))


def half_normal_scores(deviations: Floats) -> Floats:
    """Fligner and Killeen's scores of absolute deviations, centred. Equal ones give exactly 0."""
    scores = special.ndtri((1 + rank(deviations) / (len(deviations) + 1)) / 2)
    scores -= scores[0]
    return np.asarray(scores - scores.mean())


def welch_anova(means: Floats, norms: Floats, sizes: Floats) -> tuple[float, float, float]:
    """Welch's (1951) F, its denominator's degrees of freedom, and its p-value.

    A group without spread has an infinite weight, and the result is the limit for that.
    """
    k = len(sizes)
    errors = norms / np.sqrt(sizes * (sizes - 1))
    varies = errors > 0
    weights = (errors.min() / errors) ** 2 if varies.all() else np.where(varies, 0.0, sizes)
    shares = weights / weights.sum()
    shifted = means - means[shares.argmax()]
    centred = shifted - shares @ shifted
    imbalance = float(((1 - shares) ** 2 / (sizes - 1)).sum()) / (k * k - 1)
    with np.errstate(over="ignore"):
        between = float(np.square(centred[varies] / errors[varies]).sum())
    if centred[~varies].any():
        between = math.inf
    statistic, df = between / ((k - 1) * (1 + 2 * (k - 2) * imbalance)), 1 / (3 * imbalance)
    return statistic, df, float(special.fdtrc(k - 1, df, statistic))
