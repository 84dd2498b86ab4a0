"""`scmamp.rstats` beside base R and SciPy."""

from functools import partial

import numpy as np

from r_reference.benchmarks._peers import close, same_p, scipy
from r_reference.benchmarks._rows import at_sizes
from r_reference.benchmarks._standard import samples, with_standard_rows
from r_reference.benchmarks.pmcmrplus import friedman, kruskal
from r_reference.cases._designs import table
from scmamp import rstats
from scmamp.bridge._mirrors.rstats import DECLARED

TITLE = "Base R"


def blocks(n, k):
    return {"y": table(n, k, 1, decimals=9, step=1 / k)}


def pair(n, k):
    x, y = blocks(n, k)["y"].to_numpy().T[:2].copy()
    return {"x": x, "y": y, "paired": True}


def family(n, k):
    return {"p": np.random.RandomState(1).uniform(size=n) ** 3, "method": "BH"}


def wilcoxon(x, y, paired):
    method = "exact" if len(x) < 50 else "approx"
    return [scipy(lambda stats: stats.wilcoxon(x, y, correction=True, method=method), same_p)]


def student(x, y, paired):
    return [scipy(lambda stats: stats.ttest_rel(x, y), same_p)]


def discoveries(p, method):
    return [scipy(lambda stats: stats.false_discovery_control(p), close)]


def special_rows():
    yield from at_sizes(rstats.friedman_test, blocks, friedman)
    yield from at_sizes(rstats.quade_test, blocks)
    yield from at_sizes(rstats.kruskal_test, samples(), kruskal)
    yield from at_sizes(rstats.pairwise_wilcox_test, samples())
    two = partial(at_sizes, unit="{} pairs")
    yield from two(rstats.wilcox_test, pair, wilcoxon)
    yield from two(rstats.t_test, pair, student)
    yield from at_sizes(rstats.p_adjust, family, discoveries, unit="{} p-values")


def rows():
    return with_standard_rows(DECLARED, special_rows())
