"""How often the 95% intervals of `pairedEffectSizes` hold the true effect size."""

import numpy as np
import pandas as pd

from r_reference.calibration import ALPHA
from scmamp._kernels import paired_effects

SIZES = 10, 30, 100
#: From standard normal values to the differences of two algorithms.
DIFFERENCES = {
    "no lead": lambda z: z,
    "a medium lead": lambda z: z + 0.5,
    "a nearly certain lead": lambda z: z + 2,
    "skewed": lambda z: np.exp(z) - 0.7,
    "mostly tied": lambda z: (z > 1) - 1.0 * (z < -1.7),
}
EFFECTS = [
    paired_effects.paired_delta,
    paired_effects.rank_biserial,
    paired_effects.median_difference,
    paired_effects.mean_difference,
]


def coverage(kind: str, problems: int, count: int) -> pd.Series:
    differences = DIFFERENCES[kind](np.random.default_rng(problems).normal(size=(count, problems)))
    shares = {}
    for effect in EFFECTS:
        value, lower, upper = effect(differences, 1 - ALPHA)
        # The other three estimates are unbiased, so their mean over all samples is the truth.
        is_median = effect is paired_effects.median_difference
        truth = np.median(differences) if is_median else value.mean()
        shares[effect.__name__] = ((lower <= truth) & (truth <= upper)).mean()
    return pd.Series(shares)


def tables(count: int) -> dict[str, pd.DataFrame]:
    return {
        f"Coverage on {n} problems": pd.DataFrame({d: coverage(d, n, count) for d in DIFFERENCES}).T
        for n in SIZES
    }
