"""Cases for the tests of assumptions, counts and correlation in `scmamp.rstats`, and pgirmess'."""

import itertools

import numpy as np
import pandas as pd

from r_reference.cases import Both
from r_reference.cases._designs import (
    ADJUSTMENTS,
    ALTERNATIVES,
    NAN,
    PRINTED,
    VERBATIM,
    runs,
    stacked,
    table,
    vectors,
)
from r_reference.cases._rstats import as_r_reads, case, declared, renamed
from r_reference.cases._standard import LONG, TIED, TIED_RUNS, standard_cases
from r_reference.cases.rstats import PAIRS, TWO, two_samples
from scmamp import rstats
from scmamp._differences import rstats as differences
from scmamp._differences.pmcmrplus import EXTREME_SCALE, NO_VARIANCE

CROSSED = pd.DataFrame(runs([8, 8, 8], 3, decimals=2)).assign(h=["u", "v", "v", "u"] * 6)
SKEWED = (np.random.RandomState(1).exponential(size=5000) ** 1.1).round(4)
TINY = runs([4, 5, 6], 1) | {"x": runs([4, 5, 6], 1)["x"] * 2.0**-600}


def shapiro_cases():
    test = rstats.shapiro_test
    for n in (3, 4, 5, 6, 11, 12, 5000):
        yield case(test, f"{n} values", {"x": SKEWED[:n]})
    yield case(test, "evenly spaced", {"x": [1, 2, 3]})
    yield case(test, "an outlier", {"x": [1, 1, 1, 100]})
    yield case(test, "missing values", {"x": [1, NAN, 4, 9, 2]}, mirror_with=VERBATIM)
    yield case(test, "matrix", {"x": PAIRS.to_numpy()}, mirror_with=VERBATIM)
    yield case(test, "tiny unit", {"x": SKEWED[:20] * 2.0**-600})


def variance_cases():
    for test in (rstats.bartlett_test, rstats.fligner_test):
        yield case(test, "R's formula", as_r_reads("x ~ g", TWO), mirror_with=VERBATIM)
        crossed = as_r_reads("x ~ interaction(g, h)", CROSSED)
        yield case(test, "interaction", crossed, mirror_with=VERBATIM)
        yield case(test, "a constant group", stacked([1, 1, 1], [2, 4, 9]))
        yield case(test, "constant groups", stacked([1, 1, 1], [2, 2]), NO_VARIANCE)
    yield case(rstats.bartlett_test, "tiny unit", TINY, EXTREME_SCALE)
    yield case(rstats.fligner_test, "sample of one", stacked([1, 3, 8], [2, 4, 9], [5]))


def levene_cases():
    test, given = rstats.leveneTest, {"y": CROSSED["x"], "group": CROSSED["g"]}
    yield from renamed(standard_cases(declared("leveneTest")), x="y", g="group")
    for center in (np.median, np.mean, np.max):
        yield case(test, f"{center.__name__}, printed", given | {"center": center}, None, PRINTED)
    yield case(test, "trimmed", given | {"center": np.mean}, None, PRINTED, trim=0.2)
    yield case(
        test, "stars", given | {"y": CROSSED["x"] * 9.0 ** CROSSED["g"].cat.codes}, None, PRINTED
    )
    yield case(
        test, "R's formula", {"y": Both("x ~ g * h", "x ~ g * h"), "data": CROSSED}, None, VERBATIM
    )
    yield case(test, "a fit", {"y": rstats.aov("x ~ g * h", CROSSED)})
    equal_spread = {"y": [[0.1, 0.1, 0.3, 0.3], [0.2, 0.2, 0.8, 0.8]]}
    yield case(test, "constant deviations", equal_spread, differences.PERFECT_FIT)


def mean_cases():
    test = rstats.oneway_test
    yield case(test, "pooled", TIED_RUNS, var_equal=True)
    yield case(test, "pooled, printed", TIED_RUNS, mirror_with=PRINTED, var_equal=True)
    for formula in ("x ~ g", "x ~ g * h", "log(abs(x)) ~ g + h"):
        yield case(test, f"R's {formula}", as_r_reads(formula, CROSSED), mirror_with=VERBATIM)
    single = stacked([1, 3, 8], [2, 4, 9], [5])
    yield case(test, "sample of one", single, differences.ONEWAY_SINGLE, var_equal=True)
    constant = stacked([1, 1, 1], [2, 4, 9], [5, 7, 7, 8])
    yield case(test, "a constant group", constant, differences.WELCH_CONSTANT)
    yield case(test, "constant groups", stacked([1, 1], [2, 2], [3, 5]), differences.WELCH_CONSTANT)
    yield case(test, "all equal", stacked([1, 1], [1, 1]), NO_VARIANCE, var_equal=True)
    yield case(test, "tiny unit", TINY, EXTREME_SCALE)
    test = rstats.pairwise_t_test
    for method in ADJUSTMENTS:
        yield case(test, "unequal", TIED_RUNS, p_adjust_method=method)
    kinds = [{}, {"pool_sd": False}, {"pool_sd": False, "var_equal": True, "mu": 0.5}]
    for options, alternative in itertools.product(kinds, ALTERNATIVES):
        yield case(test, "unequal", TIED_RUNS, alternative=alternative, **options)
        yield case(test, "printed", TIED_RUNS, None, PRINTED, alternative=alternative, **options)
    for alternative in ALTERNATIVES:
        gaps = {"x": TIED.mask(TIED == 3)}
        yield case(test, "missing values", gaps, paired=True, mu=0.25, alternative=alternative)
    yield case(test, "printed", runs([5, 5, 5], 1), mirror_with=PRINTED, paired=True)
    yield case(test, "sample of one", single)
    flat = stacked([1, 1, 1], [1, 1, 1], [2, 2, 2], [3, 5, 9])
    for options in ({"pool_sd": False}, {"paired": True}):
        yield case(test, "constant pairs", flat, differences.PAIRWISE_CONSTANT, **options)
    yield case(test, "constant groups", stacked([1, 1], [1, 1], [2, 2]), NO_VARIANCE)
    yield case(test, "tiny unit", TINY, EXTREME_SCALE)


def binomial_cases():
    test = rstats.binom_test
    for (x, n), p, alternative in itertools.product(
        [(0, 5), (11, 14), (14, 14), (233, 700)], (0.5, 1 / 3), ALTERNATIVES
    ):
        yield case(test, "counts", {}, x=x, n=n, p=p, alternative=alternative)
    for x, p in itertools.product((0, 2, 5), (0, 0.4, 1)):
        yield case(test, "edge", {}, x=x, n=5, p=p)
    yield case(test, "large", {}, x=502_000, n=1_000_000)
    yield case(test, "printed", {}, mirror_with=PRINTED, x=11, n=14, conf_level=0.9)
    yield case(test, "printed", {}, mirror_with=PRINTED, x=[11, 3], alternative="g")


def mcnemar_cases():
    test = rstats.mcnemar_test
    hits = pd.DataFrame(table(40, 2, 3, step=1) > 0).set_axis(["x", "y"], axis=1)
    for correct in (True, False):
        yield case(test, "2 x 2", {"x": [[80, 12], [3, 5]]}, None, PRINTED, correct=correct)
        yield case(test, "hits", dict(hits.items()), None, VERBATIM, correct=correct)
    yield case(test, "as many changes each way", {"x": np.array([[3, 5], [5, 1]])})
    yield case(test, "3 x 3", {"x": np.arange(9).reshape(3, 3)})
    yield case(test, "crosstab", {"x": pd.crosstab(hits["x"], hits["y"])})
    yield case(test, "missing", {"x": [*"abbab", None], "y": [*"aabaac"]}, mirror_with=VERBATIM)
    yield case(test, "no change", {"x": [[3, 0], [0, 4]]}, differences.MCNEMAR_EMPTY)
    sparse = {"x": [[1, 0, 3], [0, 5, 6], [7, 1, 9]]}
    yield case(test, "an empty pair", sparse, differences.MCNEMAR_EMPTY)
    perfect = {"x": hits["x"], "y": [True] * 40}
    yield case(test, "always right", perfect, differences.MCNEMAR_UNSEEN)
    for name, given in {
        "reversed table": {"x": pd.crosstab(hits["x"], hits["y"]).iloc[::-1]},
        "other outcomes": {"x": [*"abbbbab"], "y": [*"cbccccb"]},
    }.items():
        yield case(test, name, given)
        yield case(test, name, given, differences.MCNEMAR_LABELS, r_compat=False)


def correlation_cases():
    test = rstats.cor_test
    for method in ("pearson", "kendall", "spearman"):
        for n in (3, 4, 10, 49, 50):
            yield case(test, f"{n} pairs", two_samples(n, 6), method=method)
        yield case(
            test, "missing", {"x": [1, NAN, 4, 7, 9, 3], "y": [2, 3, NAN, 1, 5, 0]}, method=method
        )
        yield case(test, "constant", {"x": [1, 2, 3, 4], "y": [1, 1, 1, 1]}, method=method)
        yield case(test, "perfect", {"x": np.arange(20), "y": -np.arange(20)}, method=method)
        for continuity in (False, True):
            options = {"method": method, "exact": False, "continuity": continuity}
            yield case(test, "approximate", two_samples(12, 6), conf_level=0.8, **options)
    many = {"x": np.arange(1291), "y": np.arange(1291) * 37 % 1291}
    yield case(test, "1291 pairs", many, method="spearman")
    yield case(test, "1291 pairs", many, method="kendall")
    yield case(test, "60 pairs", two_samples(60, 6), method="kendall", exact=True)
    overflow = differences.KENDALL_OVERFLOW
    yield case(test, "180 pairs", two_samples(180, 6), overflow, method="kendall", exact=True)
    yield case(test, "formula", {"x": "~ x + y", "data": PAIRS})
    yield case(test, "R's formula", as_r_reads("~ y + exp(x)", PAIRS), mirror_with=VERBATIM)


def kolmogorov_cases():
    test, x = rstats.ks_test, SKEWED[:30]
    for alternative in ALTERNATIVES:
        for exact in (None, False):
            options = {"alternative": alternative, "exact": exact}
            yield case(test, "one, printed", {"x": x, "y": "pexp"}, None, PRINTED, **options)
            yield case(test, "one", {"x": x, "y": "pexp"}, rate=1.5, **options)
            yield case(test, "unequal", {"x": x.round(1), "y": SKEWED[30:41].round(1)}, **options)
        for decimals in (0, 6):
            options = {"alternative": alternative, "simulate_p_value": True, "B": 500, "seed": 3}
            yield case(test, f"{decimals} decimals", two_samples(14, decimals), **options)
    for name, parameters in {
        "pnorm": {"mean": 1, "sd": 2},
        "punif": {"min": -1, "max": 3},
        "pgamma": {"shape": 0.8, "rate": 0.5},
        "pbeta": {"shape1": 0.5, "shape2": 0.3},
        "pt": {"df": 3},
        "pchisq": {"df": 1},
        "pf": {"df1": 2, "df2": 9},
        "plnorm": {"meanlog": -1, "sdlog": 2},
        "pweibull": {"shape": 0.8, "scale": 2},
        "plogis": {"location": 1, "scale": 0.5},
        "pcauchy": {"location": 1, "scale": 0.5},
    }.items():
        yield case(test, name, {"x": x - 0.05, "y": name}, **parameters)
    yield case(test, "pgamma", {"x": x, "y": "pgamma"}, shape=0.8, scale=2)
    yield case(test, "a Python function", {"x": x, "y": lambda q: q / (1 + q)})
    yield case(test, "one, ties", {"x": x.round(1), "y": "pexp"})
    distinct = np.unique(SKEWED[:300])
    for n in (1, 99, 100):
        yield case(test, f"{n} values", {"x": distinct[::3][:n], "y": "pexp"})
    yield case(test, "300 values", {"x": distinct, "y": "pexp"}, exact=True)
    yield case(test, "100 and 100", two_samples(100, 6))
    yield case(test, "100 and 100", two_samples(100, 1), exact=True)
    yield case(test, "far tail", {"x": np.arange(45) + 100, "y": np.arange(40)})
    yield case(test, "infinite", {"x": [1, 4, np.inf, NAN], "y": [-np.inf, 2, 3]})
    yield case(test, "formula", {"x": "x ~ g", "data": TWO})
    yield case(test, "odd name", {"x": "k-NN ~ g", "data": TWO.rename(columns={"x": "k-NN"})})
    yield case(test, "R's x ~ g", as_r_reads("x ~ g", TWO), mirror_with=VERBATIM)
    yield case(test, "R's x ~ 1", as_r_reads("x ~ 1", TWO), mirror_with=VERBATIM, y="pnorm")


def pgirmess_cases():
    test, apart = rstats.friedmanmc, table(12, 4, 1, step=0.8)
    yield case(test, "apart", {"y": apart}, mirror_with=PRINTED, alpha=0.1)
    yield case(test, "apart", {"y": apart}, differences.FRIEDMANMC_P_VALUE, r_compat=False)
    yield case(test, "R's vectors", vectors(LONG), mirror_with=VERBATIM)
    yield case(test, "data frame", {"y": apart}, differences.FRIEDMANMC_NAMES, VERBATIM)
    as_matrix = VERBATIM | {"matrices": ("y",)}
    yield case(test, "named matrix", {"y": apart}, differences.FRIEDMANMC_NAMES, as_matrix)
    gaps = {"y": pd.DataFrame([[1, 2, 3], [3, 1, 2], [2, 3, 1], [NAN, 1, NAN]], columns=[*"ABC"])}
    yield case(test, "missing values", gaps)
    yield case(test, "missing values", gaps, differences.FRIEDMANMC_MISSING, r_compat=False)
    test = rstats.kruskalmc
    yield from renamed(standard_cases(declared("kruskalmc")), x="resp", g="categ")
    given = {"resp": TIED_RUNS["x"], "categ": TIED_RUNS["g"]}
    yield case(test, "all pairs", given, mirror_with=PRINTED, alpha=0.4)
    unused = given | {"categ": TIED_RUNS["g"].add_categories("unused")}
    yield case(test, "unused level", unused)
    yield case(test, "unused level, printed", unused, mirror_with=PRINTED)
    yield case(test, "unused level", unused, differences.KRUSKALMC_UNUSED, r_compat=False)


STANDARD = declared(
    *("shapiro_test", "bartlett_test", "fligner_test", "oneway_test", "pairwise_t_test"),
    *("cor_test", "ks_test", "friedmanmc"),
)
#: Pairing needs groups of one size, so `mean_cases` tries the options.
UNEQUAL = [(rstats.pairwise_t_test, name) for name in ("ties", "printed")]
CASES = [
    *standard_cases(STANDARD, without=UNEQUAL),
    *shapiro_cases(),
    *variance_cases(),
    *levene_cases(),
    *mean_cases(),
    *binomial_cases(),
    *mcnemar_cases(),
    *correlation_cases(),
    *kolmogorov_cases(),
    *pgirmess_cases(),
]
