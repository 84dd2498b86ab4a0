"""`scmamp.rstats` beside base R and SciPy."""

from functools import partial

import numpy as np

from r_reference.benchmarks._peers import close, in_r, same_p, scipy
from r_reference.benchmarks._rows import LARGE, at_sizes
from r_reference.benchmarks._standard import samples, with_standard_rows
from r_reference.benchmarks.pmcmrplus import friedman, kruskal
from r_reference.cases._designs import long_frame, table
from r_reference.cases._standard import columns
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


def long_table(n, k):
    """With categories, since R is handed factors."""
    long = long_frame(table(n, k, 1, step=1 / k))
    return long.astype({"method": "category", "problem": "category"})


def called(values, groups):
    """Independent samples, for a function that calls them otherwise than x and g."""
    return lambda n, k: dict(zip((values, groups), samples()(n, k).values(), strict=True))


def hits(n, k):
    return dict(zip("xy", table(n, 2, 1, step=1 / k).to_numpy().T > 0, strict=True))


def model_rows():
    """R's side of a table fits the model first, and so does ours."""
    large = partial(at_sizes, sizes=[LARGE], r=partial(in_r, timed="{call}"))
    for name, formula in {
        "one-way": "score ~ method",
        "blocked": "score ~ method + problem",
        "`Error()`": "score ~ method + Error(problem)",
    }.items():

        def given(n, k, formula=formula):
            return {"formula": formula, "data": long_table(n, k)}

        yield from large(rstats.aov, given, label=f", {name}")
    for function, name in {
        rstats.summary: "object",
        rstats.anova: "object",
        rstats.TukeyHSD: "x",
    }.items():

        def fitted(n, k, name=name):
            return {name: rstats.aov("score ~ method + problem", long_table(n, k))}

        def refitted(function=function, **arguments):
            (fit,) = arguments.values()
            return function(rstats.aov(fit.formula, fit.data))

        yield from large(function, fitted, label=" with `aov`, blocked", run=refitted)


def special_rows():
    yield from model_rows()
    large = partial(at_sizes, sizes=[LARGE], r=partial(in_r, timed="{call}"))
    yield from large(rstats.leveneTest, called("y", "group"))
    yield from large(rstats.kruskalmc, called("resp", "categ"))
    yield from large(rstats.binom_test, lambda n, k: {"x": n // 2 + 9, "n": n}, unit="{} trials")
    yield from large(rstats.mcnemar_test, hits, unit="{} pairs")
    for function, label, options in [
        (rstats.cor_test, "", {}),
        (rstats.cor_test, ", Kendall", {"method": "kendall"}),
        (rstats.cor_test, ", Spearman", {"method": "spearman"}),
        (rstats.ks_test, "", {}),
        (rstats.ks_test, ", exact", {"exact": True}),
        (rstats.ks_test, ", simulated", {"simulate_p_value": True, "seed": 1}),
    ]:

        def given(n, k, options=options):
            return dict(zip("xy", columns(table(n, 2, 1, step=1 / k)), strict=True)) | options

        yield from large(function, given, label=label, unit="{} pairs")

    def tied(n, k):
        return dict(
            zip("xy", columns(table(n, 2, 1, decimals=2, step=1 / k)), strict=True), exact=True
        )

    yield from large(rstats.ks_test, tied, label=", exact with ties", unit="{} pairs")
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
