"""Cases for `scmamp.pmcmrplus`."""

import warnings

import numpy as np
import pandas as pd

from r_reference.cases import Both, Case
from r_reference.cases._designs import (
    ALTERNATIVES,
    NAN,
    VERBATIM,
    by_group,
    label,
    long_frame,
    printed_by,
    runs,
    stacked,
    table,
    takes,
    vectors,
)
from r_reference.cases._standard import (
    BALANCED,
    LONG,
    RUNS,
    SAMPLES,
    TIED,
    TIED_RUNS,
    Y,
    standard_cases,
)
from scmamp import pmcmrplus as pm
from scmamp import rstats
from scmamp._differences import pmcmrplus as differences
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp.bridge._mirrors.pmcmrplus import DECLARED

BLOCKED = [declared.function for declared in DECLARED if declared.design.is_blocked]
INDEPENDENT = [declared.function for declared in DECLARED if declared.design.is_independent]
TESTS = BLOCKED + INDEPENDENT
SINGLE_STEP_CONTROL = [
    pm.frdManyOneNemenyiTest,
    pm.kwManyOneDunnTest,
    pm.kwManyOneConoverTest,
    pm.kwManyOneNdwTest,
    pm.manyOneUTest,
    pm.vanWaerdenManyOneTest,
    pm.dunnettTest,
    pm.normalScoresManyOneTest,
]
#: On the standard input, R prints these with digits that it has only roughly, with a number that
#: depends on the order of the rows, or with another name for the data.
PRINTED_APART = [
    pm.adKSampleTest,
    pm.adAllPairsTest,
    pm.adManyOneTest,
    pm.bwsKSampleTest,
    pm.bwsAllPairsTest,
    pm.dunnettT3Test,
    pm.goreTest,
    pm.chenJanTest,
]
#: R's many-to-one p-values are random, but repeatable.
SEEDED = {"r_template": "{ set.seed(1); {call} }"}
PRINTED = printed_by("PMCMRplus")

CONSTANT = pd.DataFrame(np.ones((3, 3)), columns=list("ABC"))
GAP = Y.mask(Y == 9)
LIST = list(SAMPLES.values())
SEPARATED = stacked([1, 1, 1], [2, 2, 2], [3, 3, 3])
EQUAL = stacked([1, 1], [1, 1], [1, 1])
TWO_EQUAL = stacked([0, 0, 0], [0, 0, 0], [1, 2, 4], [3, 5, 9])


_CELLS = np.random.RandomState(5).permutation(np.repeat(np.arange(9), [3, 2, 5, 4, 3, 2, 2, 5, 4]))
REPEATED = {
    "y": (np.random.RandomState(6).normal(size=30) + _CELLS % 3 / 2).round(),
    "groups": pd.Categorical.from_codes(_CELLS % 3, ["ga", "de", "cma"]),
    "blocks": _CELLS // 3,
}


def case(test, name, arguments, differs=None, mirror_with=SEEDED, **options):
    return Case(test, label(name, **options), arguments | options, differs, mirror_with)


def declared_cases():
    expected = {(test, "two groups"): differences.TWO_GROUPS for test in SINGLE_STEP_CONTROL}
    expected[pm.frdAllPairsConoverTest, "perfect agreement"] = differences.NO_VARIANCE
    expected[pm.frdHouseTest, "ties"] = differences.HOUSE_FAILS
    expected[pm.medianAllPairsTest, "ties"] = differences.NO_VARIANCE
    for unequal_sizes in ("ties", "text", "formula", "two groups"):
        expected[pm.bwsKSampleTest, unequal_sizes] = differences.BWS_ROW_ORDER
    without = [(test, "printed") for test in PRINTED_APART]
    return standard_cases(DECLARED, expected, without=without, mirror_with=SEEDED, printed=PRINTED)


def design_cases():
    for test in SINGLE_STEP_CONTROL:
        if takes(test, "p_adjust_method"):
            yield case(test, "two groups", runs([6, 4], 5), p_adjust_method="none")
    yield case(pm.skillingsMackTest, "unbalanced", {"y": TIED.mask(TIED == 1)})
    yield case(pm.pageTest, "missing value", {"y": Y.mask(Y == 4)})
    yield case(pm.pageTest, "falling", {"y": Y.iloc[:, ::-1]})
    yield case(
        pm.manyOneUTest,
        "large control",
        stacked(range(1, 7), [7, 8], [9, 10]),
        alternative="greater",
    )
    yield case(pm.manyOneUTest, "equal rank sums", stacked([1, 2, 4, 7], [3, 5, 6], [8, 9]))
    yield case(pm.frdAllPairsSiegelTest, "short names", {"y": Y}, p_adjust="bonf")
    yield case(pm.frdAllPairsNemenyiTest, "far tail", {"y": table(60, 3, 6, step=9)})
    yield case(pm.frdAllPairsExactTest, "far tail", {"y": table(21, 3, 6, step=9)})
    yield case(pm.kwAllPairsDunnTest, "list", {"x": LIST}, mirror_with=VERBATIM)
    for test in (pm.tukeyTest, pm.lsdTest, pm.gamesHowellTest, pm.tamhaneT2Test):
        yield case(test, "far from zero", {"x": table(8, 4, 7) + 1e9})
    yield case(pm.tukeyTest, "data frame", {"x": Y})
    yield case(
        pm.tukeyTest, "subset", {"x": "best value ~ method", "data": RUNS, "subset": RUNS.index > 1}
    )
    by_formula = {"x": "best value ~ method", "data": RUNS}
    yield case(pm.jonckheereTest, "formula", by_formula, na_action="na.fail")
    # R's own reading of a formula, which also checks data.name.
    formula = Both("score ~ method | problem", "score ~ method | problem")
    yield case(
        pm.frdAllPairsNemenyiTest,
        "R's formula",
        {"formula": formula, "data": LONG},
        mirror_with=VERBATIM,
    )
    formula = Both("`best value` ~ factor(method)", "`best value` ~ factor(method)")
    yield case(
        pm.kruskalTest, "R's formula", {"formula": formula, "data": RUNS}, mirror_with=VERBATIM
    )


def difference_cases():
    d, right = differences, {"r_compat": False}
    yield case(pm.quadeAllPairsTest, "Y", {"y": Y}, d.QUADE_NORMAL, dist="Normal", **right)
    yield case(
        pm.manyOneUTest,
        "large control",
        stacked(range(1, 7), [7, 8], [9, 10]),
        d.U_TEST_SIGN,
        **right,
    )
    yield case(pm.frdAllPairsConoverTest, "Y", {"y": Y}, d.CONOVER_DF, **right)
    yield case(pm.pageTest, "falling", {"y": Y.iloc[:, ::-1]}, d.PAGE_CONTINUITY, **right)
    yield case(pm.pageTest, "missing value", {"y": GAP}, d.PAGE_MISSING, **right)
    yield case(
        pm.dunnettTest,
        "small",
        stacked([1, 2, 3], [2, 3, 4], [1, 3, 5]),
        d.DUNNETT_DOUBLED,
        **right,
    )
    # Where R's fault does not touch the call, r_compat changes nothing.
    yield case(pm.pageTest, "rising", {"y": Y}, **right)
    yield case(pm.dunnettTest, "ties", TIED_RUNS, alternative="less", **right)
    yield case(pm.frdAllPairsConoverTest, "Y", {"y": Y}, p_adjust_method="holm", **right)
    for test in (
        pm.friedmanTest,
        pm.frdAllPairsConoverTest,
        pm.quadeAllPairsTest,
        pm.durbinTest,
        pm.durbinAllPairsTest,
    ):
        yield case(test, "all equal", {"y": CONSTANT}, d.NO_VARIANCE)
    for test in (pm.kruskalTest, pm.vanWaerdenTest, pm.kwAllPairsDunnTest, pm.tukeyTest):
        yield case(test, "all equal", EQUAL, d.NO_VARIANCE)
    for test in (pm.dscfAllPairsTest, pm.gamesHowellTest, pm.tamhaneT2Test):
        yield case(test, "two equal groups", TWO_EQUAL, d.NO_VARIANCE)
    for test in (pm.tukeyTest, pm.gamesHowellTest):
        yield case(test, "tiny values", {"x": Y * 1e-200}, d.EXTREME_SCALE)
    yield case(pm.tamhaneT2Test, "small values", {"x": Y * 1e-100}, d.EXTREME_SCALE)
    yield case(pm.kwAllPairsConoverTest, "constant groups", SEPARATED, d.NO_VARIANCE)
    for test in (pm.durbinTest, pm.durbinAllPairsTest):
        yield case(test, "NA in vectors", vectors(long_frame(BALANCED)), d.DURBIN_MISSING)
    apart = [[1, 2, NAN, NAN], [NAN, NAN, 1, 2]] * 2
    yield case(pm.skillingsMackTest, "unlinked", {"y": apart}, d.SKILLINGS_MACK_DF)
    yield case(pm.skillingsMackTest, "empty block", {"y": Y.reindex(range(6))}, d.EMPTY_BLOCK)
    yield case(pm.frdAllPairsNemenyiTest, "missing value", {"y": GAP}, INCOMPLETE_DROPPED)
    yield case(pm.gamesHowellTest, "1 df", stacked([1, 1.1, 1.2], [3, 6]), d.FEW_DF)
    for test in (pm.tukeyTest, pm.lsdTest, pm.scheffeTest, pm.dunnettTest):
        yield case(test, "group of one", stacked([1, 2, 4], [3], [5, 6, 9]), d.GROUP_OF_ONE)
    yield case(
        pm.kwAllPairsDunnTest, "list", {"x": LIST}, d.LIST_OPTIONS, VERBATIM, p_adjust_method="none"
    )
    yield case(pm.vanWaerdenAllPairsTest, "list", {"x": LIST}, d.LIST_OPTIONS, VERBATIM)


def printing_cases():
    yield case(
        pm.frdAllPairsSiegelTest,
        "printed wide",
        {"y": table(40, 14, 9, step=1)},
        mirror_with=PRINTED,
    )


def replicated_cases():
    for test in (pm.goreTest, pm.chenJanTest):
        yield case(test, "repeated runs", REPEATED)
        yield case(test, "repeated runs, printed", REPEATED, mirror_with=PRINTED)
        yield case(
            test, "formula of runs", {"y": "y ~ groups | blocks", "data": pd.DataFrame(REPEATED)}
        )
        missing = REPEATED | {"y": np.where(np.arange(30) == 3, NAN, REPEATED["y"])}
        yield case(test, "missing run", missing, differences.MISSING_RUNS)
    yield case(pm.chenJanTest, "repeated runs", REPEATED, differences.CHEN_JAN_TIES, r_compat=False)
    yield case(pm.chenJanTest, "no ties", {"y": table(8, 5, 1)}, r_compat=False)
    for seed, alternative in enumerate(("greater", "less")):
        options = {"alternative": alternative, "p_adjust_method": "SD1"}
        yield case(pm.chenJanTest, "no trend", {"y": table(8, 7, seed, step=0)}, **options)
        yield case(pm.chenTest, "no trend", runs([5] * 7, seed, step=0), **options)


def house_cases():
    test, d, some_ties = pm.frdHouseTest, differences, table(8, 5, 1)
    some_ties.iloc[0, :2] = some_ties.iloc[1, 2:] = 0.5
    for alternative in ("greater", "less"):
        yield case(test, "some ties", {"y": some_ties}, alternative=alternative)
        yield case(
            test,
            "some ties",
            {"y": some_ties},
            d.HOUSE_RANKS,
            alternative=alternative,
            r_compat=False,
        )
    yield case(test, "10 doses", {"y": table(6, 11, 4, step=0.1)})
    yield case(test, "11 doses", {"y": table(6, 12, 4, step=0.1)}, d.HOUSE_FAILS)


def sampled_cases():
    """With the same seed, the permutations and the simulated tables are R's own."""
    d, tied, flat = differences, by_group(TIED_RUNS), runs([6, 4, 7, 5], 3, step=0)
    for seed in (2, 2**31 - 1):
        yield case(pm.bwsKSampleTest, "sorted", tied, nperm=300, seed=seed)
        yield case(pm.mackWolfeTest, "no trend", flat, nperm=300, seed=seed)
        yield case(
            pm.medianTest,
            "large",
            runs([40, 9, 25, 61], 3, step=0.1),
            simulate_p_value=True,
            B=500,
            seed=seed,
        )
        yield case(pm.normalScoresTest, "ties", TIED_RUNS, seed=seed)
    yield case(pm.bwsKSampleTest, "sorted, printed", tied, mirror_with=PRINTED, seed=1)
    yield case(pm.normalScoresTest, "no ties, no seed", runs([30, 12, 9], 3))
    right = {"seed": 1, "nperm": 100, "r_compat": False}
    yield case(pm.bwsKSampleTest, "sorted", tied, d.PERMUTATION_TAIL, **right)
    yield case(pm.mackWolfeTest, "no trend", flat, d.PERMUTATION_TAIL, **right)
    yield case(pm.mackWolfeTest, "two peaks", stacked([5, 6], [1, 2], [5.5, 5.7]), seed=1)


def rank_cases():
    d, right, untied = differences, {"r_compat": False}, runs([4, 6, 3, 5], 2)
    for peak in (1, 2, "cma", 4):
        yield case(pm.mackWolfeTest, "ties", TIED_RUNS, p=peak)
    yield case(pm.mackWolfeTest, "printed", untied, mirror_with=PRINTED, p=2)
    yield case(pm.mackWolfeTest, "ties", TIED_RUNS, d.MACK_WOLFE_TIES, p=3, **right)
    yield case(pm.cuzickTest, "doses", untied, scores=[0, 1.5, 10, 4], continuity=True)
    small_doses = untied | {"scores": [0, 0.001, 0.002, 0.004]}
    for name, given in {"small doses": small_doses, "no trend": stacked([1, 4], [2, 3])}.items():
        yield case(pm.cuzickTest, name, given, continuity=True)
        yield case(pm.cuzickTest, name, given, d.CUZICK_CONTINUITY, continuity=True, **right)
    for alternative in ("greater", "less"):
        yield case(pm.flignerWolfeTest, "no ties", untied, alternative=alternative)
    yield case(pm.flignerWolfeTest, "no ties", untied, d.FLIGNER_WOLFE_TAIL, **right)
    falling = untied | {"x": -untied["x"]}
    for alternative in ALTERNATIVES:
        yield case(pm.steelsKSampleTest, "falling", falling, alternative=alternative)
        options = {"alternative": alternative, "method": "Murakami", "p_adjust_method": "none"}
        yield case(pm.bwsManyOneTest, "large", runs([7, 30, 13], 3), **options)
        yield case(pm.bwsManyOneTest, "no ties", untied, **options)
        yield case(pm.bwsManyOneTest, "no ties", untied, d.BWS_TAIL, **options, **right)
    yield case(pm.steelsKSampleTest, "falling", falling, d.STEEL_CONTINUITY, **right)
    yield case(pm.bwsAllPairsTest, "no ties", untied, d.BWS_TAIL, method="Murakami", **right)
    yield case(pm.chenTest, "two equal groups", TWO_EQUAL, d.NO_VARIANCE)
    yield case(pm.bwsAllPairsTest, "group of one", stacked([1], [2, 3]), d.BWS_SINGLE)
    yield case(pm.steelsKSampleTest, "large", runs([32] * 10, 3, step=0.1), d.STEEL_OVERFLOW)
    yield case(pm.steelsKSampleTest, "nearly as large", runs([31] * 10, 3, step=0.1))
    for test in (pm.jonckheereTest, pm.cuzickTest, pm.chenTest, pm.bwsManyOneTest, pm.medianTest):
        yield case(test, "far tail", runs([40] * 4, 3, step=1.5))
    for test in (pm.adKSampleTest, pm.adManyOneTest, pm.adAllPairsTest):
        yield case(test, "far tail", runs([40] * 6, 3, step=0.3), d.AD_TABLE)
    for test in (
        pm.adKSampleTest,
        pm.steelsKSampleTest,
        pm.jonckheereTest,
        pm.medianTest,
        pm.chenTest,
    ):
        yield case(test, "all equal", EQUAL, d.NO_VARIANCE)
    equal = stacked([1] * 4, [1] * 5, [1] * 6)
    yield case(pm.jonckheereTest, "all equal", equal, d.EQUAL_VALUES_TREND, alternative="greater")
    timeouts = stacked([1, 2, np.inf, 4], [3, np.inf, 7, 5], [6, np.inf, np.inf, 8])
    for test in (pm.adKSampleTest, pm.jonckheereTest, pm.chenTest):
        yield case(test, "timeouts", timeouts, d.INFINITE_VALUES)
    # Here R's rough p-values print as the exact ones do.
    for test in (pm.adAllPairsTest, pm.adManyOneTest, pm.bwsAllPairsTest, pm.dunnettT3Test):
        yield case(test, "close, printed", runs([7, 5, 6], 8, step=0.6), mirror_with=PRINTED)
    yield case(pm.adKSampleTest, "far, printed", runs([60] * 3, 8, 0, step=9), mirror_with=PRINTED)


def parametric_cases():
    d, right, many = differences, {"r_compat": False}, runs([4, 9, 5, 3, 7, 6, 4], 3, step=0.3)
    clusters = stacked([0, 1, 2], [0, 1, 2.03], [2, 3, 4], [2, 3, 4.03])
    for test in (pm.snkTest, pm.duncanTest):
        yield case(test, "seven groups", many)
        yield case(test, "two clusters", clusters, d.STEP_DOWN, **right)
        yield case(test, "equal means", stacked([1, 3], [0, 2, 4], [5, 6, 9], [1, 2, 3]))
        yield case(test, "group of one", stacked([1, 2, 4], [3], [5, 6, 9]), d.GROUP_OF_ONE)
    constant = stacked([0, 0, 0], [1, 1, 1], [1, 2, 4], [3, 5, 9])
    for test in (pm.uryWigginsHochbergTest, pm.welchManyOneTTest):
        yield case(test, "two constant groups", constant, d.CONSTANT_PAIR, p_adjust_method="BH")
    for test in (pm.dunnettT3Test, pm.tamhaneDunnettTest):
        yield case(test, "two equal groups", TWO_EQUAL, d.NO_VARIANCE)
    far = stacked([0] * 4, [6, 3.3, 8.1, 7.9, 1.6, 1.9], [60, 59.8, 60], [1.8, 4.3, 3.5, 2.8])
    yield case(pm.tamhaneDunnettTest, "far above", far, d.TAIL_NEAR_ONE, alternative="less")
    yield case(pm.snkTest, "fit", {"x": rstats.aov("`best value` ~ method", RUNS)})
    yield case(pm.duncanTest, "twenty alike", runs([6] * 20, 3, step=0))
    yield case(pm.dunnettT3Test, "ties", TIED_RUNS, d.T3_DF, **right)
    for alternative in ALTERNATIVES:
        yield case(
            pm.tamhaneDunnettTest,
            "seven groups",
            many,
            d.TAMHANE_DUNNETT_DF,
            alternative=alternative,
            **right,
        )


def in_both(test, y, **options):
    """A test's result on a table, as each language computes it."""
    cells = ", ".join(map(repr, y.to_numpy().ravel(order="F").tolist()))
    names = ", ".join(f'"{name}"' for name in y)
    setup = f"y <- matrix(c({cells}), {len(y)}, dimnames = list(1:{len(y)}, c({names})))"
    if test in BLOCKED:
        arguments, listed = {"y": y}, "y"
    else:
        setup += "; x <- c(y); g <- factor(colnames(y)[col(y)], colnames(y))"
        groups = pd.Categorical(y.columns.repeat(len(y)), y.columns)
        arguments, listed = {"x": y.to_numpy().ravel(order="F"), "g": groups}, "x, g"
    listed += "".join(f', {name.replace("_", ".")} = "{value}"' for name, value in options.items())
    with warnings.catch_warnings(action="ignore"):
        ours = test(**arguments, **options)
    return Both(
        ours, f"local({{ {setup}; suppressWarnings(PMCMRplus::{test.__name__}({listed})) }})"
    )


def summary_cases():
    y = table(6, 4, 10, decimals=3, step=1).set_axis(["svm", "kNN", "C4.5", "Bayes"], axis=1)
    for test in (
        pm.frdAllPairsNemenyiTest,
        pm.frdAllPairsMillerTest,
        pm.frdAllPairsExactTest,
        pm.durbinAllPairsTest,
        pm.kwAllPairsDunnTest,
        pm.vanWaerdenAllPairsTest,
        pm.scheffeTest,
        pm.tamhaneT2Test,
    ):
        result, name = in_both(test, y), test.__name__
        yield Case(pm.summary, name, {"object": result})
        yield Case(pm.summaryGroup, name, {"x": result})
        if test not in (pm.frdAllPairsNemenyiTest, pm.vanWaerdenAllPairsTest):  # R's q is inexact.
            yield Case(pm.toTidy, name, {"mod": result})
    for test in (
        pm.snkTest,
        pm.duncanTest,
        pm.dunnettT3Test,
        pm.uryWigginsHochbergTest,
        pm.adAllPairsTest,
        pm.bwsAllPairsTest,
        pm.medianAllPairsTest,
        pm.normalScoresAllPairsTest,
    ):
        yield Case(pm.summaryGroup, test.__name__, {"x": in_both(test, y)})
    yield Case(pm.summary, "frdHouseTest", {"object": in_both(pm.frdHouseTest, y)})
    doses = table(6, 11, 4, step=0.1).set_axis(list("abcdefghijk"), axis=1)
    for alternative in ("greater", "less"):
        house = in_both(pm.frdHouseTest, doses, alternative=alternative)
        yield Case(pm.toTidy, f"frdHouseTest, {alternative}", {"mod": house})
    # Many of these means and quartiles lie halfway between two printed values.
    for test, rows in ((pm.lsdTest, 2), (pm.kwAllPairsDunnTest, 4)):
        halves = table(rows, 40, 3, decimals=3, step=0).set_axis(range(40), axis=1).add_prefix("a")
        given = {"x": in_both(test, halves), "alpha": 1e-9}
        yield Case(pm.summaryGroup, f"halfway, {test.__name__}", given)
    yield Case(pm.summary, "chenTest", {"object": in_both(pm.chenTest, y)})
    yield Case(pm.toTidy, "chenTest", {"mod": in_both(pm.chenTest, y)}, differences.TIDY_METHOD)
    for alternative in ("two.sided", "greater", "less"):
        result = in_both(pm.frdManyOneDemsarTest, y, alternative=alternative)
        yield Case(pm.summary, alternative, {"object": result})
        yield Case(pm.toTidy, alternative, {"mod": result})
    yield Case(pm.summaryGroup, "alpha", {"x": in_both(pm.lsdTest, y), "alpha": 0.3})
    hyphens = in_both(pm.lsdTest, y.rename(columns={"kNN": "k-NN"}))
    yield Case(pm.summaryGroup, "hyphen", {"x": hyphens}, differences.HYPHENS)
    yield Case(
        pm.summaryGroup, "Quade", {"x": in_both(pm.quadeAllPairsTest, y)}, differences.MODEL_LAYOUT
    )
    broken = in_both(pm.manyOneUTest, y, p_adjust_method="holm")
    yield Case(pm.toTidy, "line break", {"mod": broken}, differences.TIDY_METHOD)


CASES = [
    *declared_cases(),
    *design_cases(),
    *difference_cases(),
    *printing_cases(),
    *replicated_cases(),
    *house_cases(),
    *sampled_cases(),
    *rank_cases(),
    *parametric_cases(),
    *summary_cases(),
]
