"""Cases for the rank tests, t test and adjustments of `scmamp.rstats`."""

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
from r_reference.cases._rstats import as_r_reads, case, declared
from r_reference.cases._standard import LONG, TIED, standard_cases
from scmamp import rstats
from scmamp._differences.pmcmrplus import LEVEL_ORDER, NO_VARIANCE
from scmamp._differences.rstats import KRUSKAL_FACTOR, QUADE_MISSING
from scmamp.bridge._compare import Tolerance

GAP = LONG.assign(score=LONG["score"].mask(LONG.index == 2))
TWO = pd.DataFrame(runs([7, 5], 1)).astype({"g": str})
UNNAMED = {"data.name": Tolerance(unchecked=True, reason="The formulas are spelt differently.")}
PAIRS = table(9, 2, 4).set_axis(["x", "y"], axis=1)


def two_samples(n, decimals):
    wide = table(n, 2, n, decimals)
    return {"x": wide.iloc[:, 1].to_numpy(), "y": wide.iloc[:, 0].to_numpy()}


def omnibus_cases():
    for test in (rstats.friedman_test, rstats.quade_test):
        yield case(test, "missing values", {"y": TIED.mask(TIED == 3)})
        yield case(test, "vectors", vectors(LONG), mirror_with=VERBATIM)
        yield case(test, "missing value in vectors", vectors(GAP))
        yield case(
            test, "R's formula", as_r_reads("score ~ method | problem", LONG), mirror_with=VERBATIM
        )
        yield case(test, "all equal", {"y": np.ones((3, 3))}, NO_VARIANCE)
    yield case(
        rstats.friedman_test, "formula with NA", {"y": "score ~ method | problem", "data": GAP}
    )
    yield case(rstats.quade_test, "missing value", vectors(GAP), QUADE_MISSING, r_compat=False)
    yield case(rstats.quade_test, "identical rows", {"y": [[1, 2, 3]] * 3}, NO_VARIANCE)
    test = rstats.kruskal_test
    yield case(test, "sample of one", runs([4, 6, 1, 5], 2, decimals=0))
    yield case(test, "list", {"x": [[1, 2, NAN], [2, 5, 7, 9]]}, mirror_with=VERBATIM)
    yield case(test, "table", {"x": TIED})
    yield case(test, "R's formula", as_r_reads("x ~ g", TWO), mirror_with=VERBATIM)
    yield case(test, "a function of a column", {"x": "abs(x) ~ g", "data": TWO})
    with_factor = TWO.astype({"g": "category"})
    for name, frame in (("one", with_factor), ("two", with_factor.assign(z=TWO["x"] + 1))):
        yield case(test, f"factor beside {name}", {"x": frame})
        yield case(test, f"factor beside {name}", {"x": frame}, KRUSKAL_FACTOR, r_compat=False)
    yield case(test, "all equal", stacked([1, 1], [1, 1]), NO_VARIANCE)


def location_cases():
    """What ``wilcox.test`` and ``t.test`` have in common."""
    small = two_samples(9, 6)
    kinds = {
        "one": {"x": small["x"]},
        "paired": small | {"paired": True},
        "two": small | {"y": small["y"][:6]},
    }
    for test, more in ((rstats.wilcox_test, {"conf_int": True}), (rstats.t_test, {})):
        for (kind, arguments), alternative in itertools.product(kinds.items(), ALTERNATIVES):
            yield case(test, kind, arguments | more, alternative=alternative)
            options = {"alternative": alternative, "mu": 0.25, "conf_level": 0.9}
            yield case(test, kind, arguments | more, **options)
            yield case(test, f"{kind}, printed", arguments | more, mirror_with=PRINTED, **options)
        for paired in (False, True):
            yield case(
                test, "missing", {"x": [1, NAN, 4.5, 7, 9], "y": [2, 3, NAN, 1.5, 5]}, paired=paired
            )
        for formula, data in (("x ~ g", TWO), ("x ~ 1", TWO), ("Pair(x, y) ~ 1", PAIRS)):
            yield case(test, formula, {"x": formula, "data": data})
            yield case(test, f"R's {formula}", as_r_reads(formula, data), mirror_with=VERBATIM)
        yield case(test, "matrix", {"x": PAIRS.to_numpy()}, mirror_with=VERBATIM)
        yield case(test, "data frame", {"x": PAIRS})
        yield case(test, "identical", {"x": [1, 2, 3], "y": [1, 2, 3]}, NO_VARIANCE, paired=True)
    yield case(rstats.t_test, "pooled", kinds["two"], var_equal=True)
    yield case(rstats.t_test, "pooled, printed", kinds["two"], mirror_with=PRINTED, var_equal=True)
    yield case(rstats.t_test, "sample of one", {"x": [1], "y": [2, 4]}, var_equal=True)
    yield case(rstats.t_test, "far tail", {"x": np.arange(40) + 1000.0})
    ordered = 'score ~ factor(method, c("alpha", "Zeta"))'  # The order of R's usual locales.
    mixed = pd.DataFrame({"score": TWO["x"], "method": TWO["g"].map({"ga": "Zeta", "de": "alpha"})})
    arguments = {"formula": Both("score ~ method", ordered), "data": mixed}
    yield case(
        rstats.wilcox_test, "capitals", arguments, LEVEL_ORDER, VERBATIM | {"tolerances": UNNAMED}
    )


def wilcoxon_cases():
    test = rstats.wilcox_test
    for paired, correct in itertools.product((False, True), (False, True)):
        yield case(
            test, "approximate", two_samples(9, 6), paired=paired, exact=False, correct=correct
        )
    for paired, alternative in itertools.product((False, True), ALTERNATIVES):
        options = {"paired": paired, "alternative": alternative, "conf_int": True}
        yield case(test, "ties and zeros", two_samples(14, 0), **options)
        yield case(test, "ties", two_samples(14, 1), correct=False, **options)
        yield case(test, "tiny", two_samples(3, 6), mirror_with=PRINTED, **options)
        yield case(test, "tiny", two_samples(3, 6), exact=False, mirror_with=PRINTED, **options)
    for paired in (False, True):
        yield case(test, "49", two_samples(49, 6), paired=paired)
        yield case(test, "50", two_samples(50, 6), paired=paired)
        yield case(test, "55", two_samples(55, 6), paired=paired, exact=True)
        yield case(test, "rounded", two_samples(14, 6), paired=paired, digits_rank=1)
        yield case(test, "coarse", two_samples(14, 1), paired=paired, conf_int=True, tol_root=0.01)
    yield case(test, "far tail", {"x": np.arange(45) + 100, "y": np.arange(40)})
    yield case(test, "constant", {"x": [1, 1, 1]}, mirror_with=PRINTED, conf_int=True)
    yield case(test, "all tied", {"x": [1, 1], "y": [1, 1]}, NO_VARIANCE, conf_int=True)


def pairwise_cases():
    test = rstats.pairwise_wilcox_test
    for method in ADJUSTMENTS:
        yield case(test, "unequal", runs([4, 6, 3, 5], 2, decimals=1), p_adjust_method=method)
    for paired, alternative in itertools.product((False, True), ALTERNATIVES):
        yield case(test, "table", {"x": TIED}, paired=paired, alternative=alternative)
    yield case(
        test, "options", runs([6, 6, 6], 3), exact=False, correct=False, mu=0.5, digits_rank=2
    )
    yield case(test, "missing values", {"x": TIED.mask(TIED == 3)}, paired=True)
    yield case(test, "R's text", {"x": TWO["x"], "g": TWO["g"]}, mirror_with=VERBATIM, p_adj="bonf")
    yield case(test, "equal groups", stacked([0, 0], [0, 0], [1, 2]), NO_VARIANCE)
    yield case(
        test, "small p-values, printed", runs([30, 60, 70, 40], 2, step=1.5), mirror_with=PRINTED
    )


def adjustment_cases():
    p = [0.04, 0.001, 0.3, 0.04, NAN, 0.012, 1, 0]
    for method in ADJUSTMENTS:
        yield case(rstats.p_adjust, "vector", {"p": p}, method=method)
        yield case(rstats.p_adjust, "vector", {"p": p[:6]}, method=method, n=11)
        yield case(rstats.p_adjust, "one", {"p": 0.01}, method=method, n=2)
    yield case(rstats.p_adjust, "named", {"p": {"a": 0.01, "b": 0.03}})
    yield case(rstats.p_adjust, "matrix", {"p": pd.DataFrame(np.reshape(p, (2, 4)))})


#: The functions whose cases are here. The others' are in the modules named rstats_*.
HERE = ("friedman_test", "quade_test", "kruskal_test", "wilcox_test", "t_test", "p_adjust")
#: Pairing needs groups of one size, so `pairwise_cases` tries the options on a table.
UNEQUAL = [(rstats.pairwise_wilcox_test, name) for name in ("ties", "printed")]
CASES = [
    *standard_cases(declared(*HERE, "pairwise_wilcox_test"), without=UNEQUAL),
    *omnibus_cases(),
    *location_cases(),
    *wilcoxon_cases(),
    *pairwise_cases(),
    *adjustment_cases(),
]
