"""Family-wise error rates, and the coverage of `rankIntervals`, in pools of ten algorithms.

Real pools are not ten exchangeable algorithms. In each pool here, algorithms of one level have the
same mean rank, mean and median, so a rejection between two of them is false under every test.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

import scmamp
from r_reference.calibration import ALPHA
from scmamp._kernels.adjust import p_adjust
from scmamp._kernels.pairs import pairs_of
from scmamp._kernels.ranks import rank
from scmamp._kernels.sign_flips import step_down
from scmamp._kernels.two_sample import signed_rank_tests
from scmamp.frequentist._max_t import MAX_T_TESTS, max_t
from scmamp.frequentist._rank_intervals import position_bounds

K, SIZES = 10, (10, 30, 100)
#: Fewer draws than the default. That costs a little power, and leaves the level as it is.
NSIM = 199
PAIRS = pairs_of(K)


class Pool(NamedTuple):
    #: From a generator and a number of problems to a table.
    draw: Callable[[np.random.Generator, int], np.ndarray]
    #: A higher level is truly better.
    levels: np.ndarray = np.zeros(K)


def normal(random, n):
    return random.normal(size=(n, K))


def near_copies(random, n, family):
    """Algorithms of one family share nearly all their luck on a problem."""
    return normal(random, n)[:, family] + 0.1 * normal(random, n)


def right_or_wrong(random, n):
    return (random.random((n, K)) < random.beta(2, 0.5, size=(n, 1))).astype(float)


LEADS = np.array([0, 0, 0, 0, 0, 0, 1, 2, 3, 4.0])
STEPS = 0.02 * np.arange(K)
POOLS = {
    "all alike": Pool(normal),
    "two with ten times the spread": Pool(lambda r, n: normal(r, n) * ([10] * 2 + [1] * 8)),
    "two families of near-copies": Pool(lambda r, n: near_copies(r, n, [0] * 5 + [1] * 5)),
    "skewed": Pool(lambda r, n: np.exp(1.5 * normal(r, n))),
    "right or wrong": Pool(right_or_wrong),
    "six alike in two families, four better": Pool(
        lambda r, n: near_copies(r, n, [0, 0, 0, 1, 1, 1, 2, 3, 4, 5]) + LEADS, LEADS
    ),
    "all a little apart": Pool(lambda r, n: normal(r, n) + STEPS, STEPS),
}


def verdicts(values: np.ndarray, levels: np.ndarray, seed: int) -> dict[str, bool]:
    """Whether each method rejects a true hypothesis, and whether a rank interval misses."""
    alike = PAIRS.gaps(levels) == 0

    def errs(adjusted):
        return bool((adjusted[alike] <= ALPHA).any())

    omnibus = scmamp.imanDavenportTest(values, r_compat=False).p_value <= ALPHA
    found = {"Iman-Davenport": omnibus and alike.all(), "default": False}
    if omnibus and alike.any():  # As in compare(), no pair differs unless the omnibus test rejects.
        adjusted = scmamp.postHocTest(values, correct="bergmann", r_compat=False).corrected_pval
        found["default"] = errs(adjusted.to_numpy()[PAIRS.first, PAIRS.second])
    _, p = signed_rank_tests(values.T[PAIRS.first], values.T[PAIRS.second])
    found["Wilcoxon, Holm"] = errs(p_adjust(p, "holm"))
    flips = {t: max_t(values, PAIRS, t, seed=seed, nsim=NSIM, progress=False) for t in MAX_T_TESTS}
    found |= {f"max-T, {test}": errs(flip.adjusted) for test, flip in flips.items()}
    # Algorithms of one level share their positions, and each interval must hold all of those.
    lower, upper = position_bounds(flips["friedman"], PAIRS, ALPHA, decreasing=True)
    first = 1 + (levels > levels[:, None]).sum(axis=1)
    last = (levels >= levels[:, None]).sum(axis=1)
    return found | {"a rank interval misses": bool(((lower > first) | (upper < last)).any())}


def rates(pool: str, problems: int, count: int) -> pd.Series:
    draw, levels = POOLS[pool]
    random = np.random.default_rng([problems, list(POOLS).index(pool)])
    each = [verdicts(draw(random, problems), levels, seed) for seed in range(count)]
    return pd.DataFrame(each).mean()


def tables(count: int) -> dict[str, pd.DataFrame]:
    return {
        f"Errors on {n} problems": pd.DataFrame({pool: rates(pool, n, count) for pool in POOLS}).T
        for n in SIZES
    }


def level_tables(count: int) -> dict[str, pd.DataFrame]:
    """Max-T on rank differences alone, which is quick enough for many more tables."""
    found = {}
    for seed, pool in enumerate(["two with ten times the spread", "two families of near-copies"]):
        random, rejections = np.random.default_rng([seed, 1, 1]), 0
        for draw in range(count):
            scores = next(PAIRS.differences(rank(POOLS[pool].draw(random, 30))))
            rejections += step_down(scores, NSIM, draw).adjusted.min() <= ALPHA
        found[pool] = rejections / count
    return {"Errors on 30 problems": pd.Series(found).to_frame("max-T, friedman")}
