"""scmamp's frequentist functions."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import scmamp as s
from r_reference.cases import Both, Case
from r_reference.cases._frequentist_inputs import (
    CONSTANT,
    GAPS,
    GROUPED,
    GROUPED_BY_KIND,
    NOISY,
    ONE_GAP,
    P_VECTORS,
    PAIR,
    SMALL,
    SMOOTH,
    TABLES,
    TIED,
    TWO_DECIMALS,
    drawn,
    p_matrix,
    with_gaps,
)
from r_reference.cases._standard import standard_cases
from scmamp._differences import common
from scmamp._differences import frequentist as d
from scmamp.bridge._mirrors.frequentist import DECLARED
from scmamp.frequentist._corrections import ALL_PAIRS_ONLY, CORRECTIONS

RANK_TESTS = [s.friedmanTest, s.imanDavenportTest, s.friedmanAlignedRanksTest, s.quadeTest]
RANK_POSTS = [s.friedmanPost, s.friedmanAlignedRanksPost, s.quadePost]
ADJUSTMENTS = [s.adjustHolland, s.adjustFinner, s.adjustRom, s.adjustLi]
OF_A_TABLE = [s.anovaTest, s.nemenyiTest, s.tukeyTest, s.tukeyPost, s.contrastEstimationMatrix]
FAIL_ON_TWO = [*RANK_POSTS, *OF_A_TABLE[1:], s.postHocTest, s.multipleComparisonTest]
ANY_FAMILY = [name for name in CORRECTIONS if name not in ALL_PAIRS_ONLY]
POST_HOC_TESTS = ["friedman", "aligned ranks", "quade", "tukey", "wilcoxon", "t-test"]
PAIRED_T = Both(stats.ttest_rel, "function(x, y, ...) t.test(x, y, paired = TRUE, ...)")
MEDIAN = Both(np.median, "median")
PRINTED = {
    "r_template": "utils::capture.output(print({call}))",
    "view": lambda result, _: f"{result}".split("\n"),
}


def case(function, label, differs=None, mirror_with=None, **arguments):
    return Case(function, label, arguments, differs, mirror_with or {})


post_hoc = partial(case, s.postHocTest)
multiple = partial(case, s.multipleComparisonTest)


def single_functions():
    for label, data in TABLES.items():
        for function in [*RANK_TESTS, *RANK_POSTS, *OF_A_TABLE, s.rankMatrix]:
            yield case(function, label, data=data)
        x, y = data.iloc[:, 0], data.iloc[:, 1]
        yield case(s.wilcoxonSignedTest, label, x=x, y=y)
        yield case(s.correlatedTtest, label, x=x, y=y, rho=0.1)
        yield case(s.customPost, label, data=data, test=PAIRED_T)
    for function in [*RANK_TESTS, *RANK_POSTS, s.nemenyiTest, s.rankMatrix]:
        yield case(function, "missing values", data=GAPS)
        yield case(function, "all tied", data=CONSTANT)
    for function in [s.friedmanTest, s.quadeTest, s.friedmanPost, s.rankMatrix]:
        yield case(function, "infinite values", data=SMALL.replace({9: np.inf, 2: -np.inf}))
    for function in [*RANK_TESTS, s.rankMatrix]:
        yield case(function, "lower is better", data=GAPS, decreasing=False)
        yield case(function, "array", data=TIED.to_numpy())
    for function in RANK_POSTS:
        yield case(function, "named control", data=TIED, control="a3")
        yield case(function, "two algorithms, control", data=PAIR, control=2)
    yield case(s.wilcoxonSignedTest, "identical", x=SMALL.A, y=SMALL.A)
    yield case(s.wilcoxonSignedTest, "alternative", x=SMALL.A, y=SMALL.B, alternative="less")
    yield case(s.nemenyiTest, "lower is better", data=SMOOTH, decreasing=False)
    yield case(s.nemenyiTest, "alpha", data=SMOOTH, alpha=0.1)
    yield case(s.tukeyTest, "alpha", data=SMOOTH, alpha=0.95)
    yield case(s.tukeyPost, "control", data=SMOOTH, control=2)
    yield case(s.rankMatrix, "one row", data=SMALL.iloc[:1])
    yield case(s.customPost, "options", data=SMOOTH, control=3, test=PAIRED_T, alternative="less")
    for function in [*RANK_TESTS, *OF_A_TABLE[:3], s.postHocTest, s.multipleComparisonTest]:
        for label in ("small", "far apart")[: 1 if function is s.postHocTest else 2]:
            yield case(function, f"printed, {label}", mirror_with=PRINTED, data=TABLES[label])


def adjustments():
    for function in ADJUSTMENTS:
        for label, p in P_VECTORS.items():
            yield case(function, label, pvalues=p)
        yield case(function, "symmetric matrix", pvalues=p_matrix(4, seed=1))
        yield case(function, "one row", pvalues=p_matrix(5, seed=2).iloc[:1])
    yield case(s.adjustRom, "alpha", pvalues=P_VECTORS["many"], alpha=0.3)
    yield case(s.adjustRom, "500", pvalues=np.arange(1, 501) / 2**20)
    for function in (s.adjustShaffer, s.adjustBergmannHommel):
        for k in range(3, 8):
            yield case(function, f"k = {k}", raw_matrix=p_matrix(k, seed=k))
            yield case(function, f"k = {k}, ties", raw_matrix=p_matrix(k, seed=k, decimals=2))
        upper = p_matrix(4, seed=9).where(np.triu(np.ones((4, 4), dtype=bool)))
        yield case(function, "upper triangle", raw_matrix=upper)
        yield case(function, "filled diagonal", raw_matrix=p_matrix(4, seed=9).fillna(1))
    yield Case(s.adjustBergmannHommel, "k = 9", {"raw_matrix": p_matrix(9, seed=9)}, slow=True)
    yield case(s.adjustShaffer, "k = 12", raw_matrix=p_matrix(12, seed=12))
    for elements in ([3, 1], ["b", "a", "c"], [1, 2, 3, 4], [1, 2, 3, 4, 5, 6]):
        yield case(s.exhaustiveSets, f"{len(elements)} elements", set=elements)


def whole_analyses():
    for correct in CORRECTIONS:
        yield post_hoc(correct, data=TWO_DECIMALS, correct=correct)
    for correct in ANY_FAMILY:
        yield post_hoc(f"{correct}, control", data=SMOOTH, control="a5", correct=correct)
        yield post_hoc(f"{correct}, groups", data=GROUPED_BY_KIND, group_by="kind", correct=correct)
        yield multiple(correct, data=GROUPED, group_by=[1, 2], correct=correct)
    for test in POST_HOC_TESTS:
        yield post_hoc(test, data=TIED, test=test, correct="bergmann", use_rank=True)
        yield post_hoc(f"{test}, far apart", data=TABLES["far apart"], test=test)
        yield post_hoc(f"{test}, groups", data=GROUPED, group_by=["kind", "size"], test=test)
        if test != "tukey":
            yield post_hoc(f"{test}, control", data=TIED, test=test, control=2)
    for seed in range(12):  # The rounding of tied p-values decides these.
        data = drawn(8, 6, seed=100 + seed, spread=0.25)
        yield post_hoc(f"tied pairs {seed}", data=data, correct="bergmann")
    for control in ("max", "min", "a2", 4):
        for use_rank in (False, True):
            options = {"group_by": [2, 1], "control": control, "use_rank": use_rank}
            yield post_hoc(f"groups, control {control}, ranks {use_rank}", data=GROUPED, **options)
    for algorithms in (["a4", "a1", "a2"], [6, 3, 4], ["a3", "a1"], [5, 3]):
        yield post_hoc(f"algorithms {algorithms}", data=GROUPED, algorithms=algorithms)
        yield post_hoc(f"groups, {algorithms}", data=GROUPED, algorithms=algorithms, group_by=2)
        if len(algorithms) > 2:
            yield multiple(f"algorithms {algorithms}", data=GROUPED, algorithms=algorithms)
    factors = GROUPED_BY_KIND.astype({"kind": "category"})
    yield post_hoc("factor groups, control", data=factors, group_by="kind", control="a1")
    yield post_hoc("index groups", data=GROUPED.set_index(["size", "kind"]), group_by="kind")
    yield post_hoc("control counts all columns", data=GROUPED, algorithms=[6, 3, 4], control=3)
    yield post_hoc("median", data=TIED, sum_fun=MEDIAN)
    yield post_hoc("median groups", data=GROUPED, group_by=[1, 2], sum_fun=MEDIAN, control="max")
    yield post_hoc("lower is better", data=TIED, use_rank=True, decreasing=False)
    yield post_hoc("function", data=SMOOTH, test=PAIRED_T, alternative="greater")
    yield post_hoc("rom alpha", data=SMOOTH, correct="rom", alpha=0.2)
    yield post_hoc("missing, ranks", data=GAPS, use_rank=True)
    yield post_hoc("missing, t-test", data=GAPS, test="t-test", na_rm=True)
    yield post_hoc("odd names", data=TABLES["odd names"], control="k-NN(k=1)")
    whole_groups = {"data": GROUPED_BY_KIND, "group_by": "kind", "mirror_with": PRINTED}
    yield post_hoc("printed, groups, control", control="a1", **whole_groups)
    for test in ("friedman", "iman", "aligned ranks", "quade", "anova"):
        yield multiple(test, data=TWO_DECIMALS, test=test)
        yield multiple(f"{test}, groups", data=GROUPED, group_by=["size", "kind"], test=test)
    yield multiple("function", data=TIED, test=Both(s.quadeTest, "scmamp::quadeTest"))
    yield multiple("rom alpha", data=GROUPED, group_by=[1, 2], correct="rom", alpha=0.3)


def differences():
    """Each shows R's value beside ours."""
    right = {"r_compat": False}
    pair = {"x": SMALL.A, "y": SMALL.B}
    nine_ranks = pd.DataFrame(np.tile(np.arange(9, 0, -1), (31, 1))).add_prefix("a")
    by_kind = {"data": GROUPED_BY_KIND, "group_by": "kind"}
    halves = with_gaps(SMALL, (0, 0)).assign(g=list("uuuvvv"))
    best_has_gap = {"data": halves, "group_by": "g", "control": "max"}
    one_sided = {"test": "t-test", "alternative": "greater"}
    largest = {"sum_fun": Both(np.max, "max"), "use_rank": False}
    lowest_rank = {"control": "min", "use_rank": True, "decreasing": False}
    finner = Both(s.adjustFinner, "scmamp::adjustFinner")
    shown = [
        (d.WILCOXON_HALVED, s.wilcoxonSignedTest, pair | right),
        (d.WILCOXON_HALVED, s.postHocTest, {"data": SMALL, "test": "wilcoxon"} | right),
        (d.TUKEY_QUANTILE, s.tukeyTest, {"data": SMALL} | right),
        (d.TUKEY_QUANTILE_NOT_FOUND, s.tukeyTest, {"data": drawn(11, 20, seed=1)}),
        (d.TUKEY_ADJUSTED_TWICE, s.postHocTest, {"data": SMALL, "test": "tukey"} | right),
        (d.ROM_STEP_DOWN, s.adjustRom, {"pvalues": [0.03, 0.04, 0.045]} | right),
        (d.QUADE_STANDARD_ERROR, s.quadePost, {"data": SMOOTH} | right),
        (d.ALIGNED_STANDARD_ERROR, s.friedmanAlignedRanksPost, {"data": SMALL} | right),
        (d.PAIRS_COUNTED_TWICE, s.adjustHolland, {"pvalues": p_matrix(3, seed=1)} | right),
        (d.MISSING_RANKED_LAST, s.friedmanTest, {"data": GAPS} | right),
        *((d.NO_TIE_CORRECTION, test, {"data": TIED} | right) for test in RANK_TESTS),
        (d.PAIRS_NO_TIE_CORRECTION, s.friedmanPost, {"data": TIED} | right),
        (d.PAIRS_NO_TIE_CORRECTION, s.postHocTest, {"data": TIED, "correct": "holm"} | right),
        (d.PAIRS_NO_TIE_CORRECTION, s.nemenyiTest, {"data": TIED, "tie_correction": True}),
        (d.BINARY_ROUNDING, s.rankMatrix, {"data": NOISY} | right),
        (d.BINARY_ROUNDING, s.quadeTest, {"data": TWO_DECIMALS} | right),
        (d.BINARY_ROUNDING, s.friedmanAlignedRanksTest, {"data": TWO_DECIMALS} | right),
        (d.BINARY_ROUNDING, s.correlatedTtest, {"x": NOISY.A, "y": NOISY.B, "rho": 0} | right),
        *((d.SMALL_TABLES, test, {"data": drawn(5, 3, seed=12)} | right) for test in RANK_TESTS),
        (d.NEMENYI_DF, s.nemenyiTest, {"data": SMALL} | right),
        (d.BERGMANN_TIES, s.adjustBergmannHommel, {"raw_matrix": p_matrix(5, 6, 2)} | right),
        (d.LI_DEPENDENT, s.postHocTest, {"data": SMALL, "control": 1, "correct": "li"} | right),
        (d.ROM_SIZE, s.adjustRom, {"pvalues": [0.01, 0.04]}),
        (d.ROM_SIZE, s.postHocTest, {"data": SMALL, "control": 1, "correct": "rom"}),
        (d.PERFECT_AGREEMENT, s.imanDavenportTest, {"data": nine_ranks}),
        (d.SMALL_P_VALUES, s.adjustLi, {"pvalues": [0.0, 1.0]}),
        (d.CONTROL_DIRECTION, s.postHocTest, by_kind | lowest_rank),
        (d.EXTRA_ARGUMENTS_IN_SUMMARY, s.postHocTest, {"data": -SMALL, "paired": True} | largest),
        (d.ALTERNATIVE_IGNORED, s.postHocTest, {"data": SMALL} | one_sided),
        (d.TWO_ALGORITHMS, s.adjustShaffer, {"raw_matrix": p_matrix(2, seed=1)}),
        (d.RHO_IGNORED, s.postHocTest, {"data": SMALL, "test": "t-test", "rho": 0.1}),
        (d.INFINITE_VALUES, s.friedmanAlignedRanksTest, {"data": SMALL.replace(9, np.inf)}),
        (d.EXTREME_SCALE, s.tukeyTest, {"data": SMALL * 2.0**-600}),
        (d.EXTREME_SCALE, s.correlatedTtest, {"x": SMALL.A * 2.0**-600, "y": [0] * 6, "rho": 0}),
        (d.MANY_ALGORITHMS, s.adjustBergmannHommel, {"raw_matrix": p_matrix(10, seed=1)}),
        (d.CONTROL_FAILS, s.tukeyPost, {"data": SMALL, "control": "A"}),
        (d.CONTROL_FAILS, s.postHocTest, {"data": SMALL, "control": "max"}),
        (d.CORRECTION_FUNCTION, s.postHocTest, {"data": SMALL, "correct": finner}),
        (d.EXTRA_ARGUMENTS_FAIL, s.multipleComparisonTest, by_kind | {"decreasing": False}),
        (d.DIFFERENCES_ONLY, s.correlatedTtest, {"x": SMALL.A - SMALL.B, "rho": 0.1}),
        (d.NO_SPREAD, s.anovaTest, {"data": CONSTANT}),
        (d.NO_SPREAD, s.postHocTest, {"data": SMALL.assign(C=SMALL.A + 1), "test": "t-test"}),
        (d.SUMMARY_SKIPS_MISSING, s.postHocTest, {"data": ONE_GAP}),
        *((common.INCOMPLETE_DROPPED, f, {"data": ONE_GAP}) for f in (s.anovaTest, s.tukeyPost)),
    ]
    for difference, function, arguments in shown:
        yield case(function, difference.key, difference, **arguments)
    yield post_hoc("sign", d.METHODS_BEYOND_R, data=TIED, test="sign")
    yield post_hoc("max-T", d.METHODS_BEYOND_R, data=SMALL, correct="westfall-young", seed=1)
    p_only = {"r_template": "{call}$raw.pval", "view": lambda result, _: result.raw_pval}
    yield case(s.postHocTest, "best has a gap", d.CONTROL_MISSING, p_only, **best_has_gap)
    as_listed = {"r_template": "length({call})", "view": lambda result, _: len(result)}
    yield case(s.exhaustiveSets, "repeats", d.REPEATED_SETS, as_listed, set=[1, 2, 3, 4, 5])


STANDARD = standard_cases(
    DECLARED,
    {(function, "two groups"): d.TWO_ALGORITHMS for function in FAIL_ON_TWO},
    # `whole_analyses` tries each option of these two, without the hundreds of combinations.
    without=[(s.postHocTest, "ties"), (s.multipleComparisonTest, "ties")],
)
CASES = [*STANDARD, *single_functions(), *adjustments(), *whole_analyses(), *differences()]
