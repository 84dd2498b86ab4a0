"""Every form of input gives the same answer, and bad input a clear error."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from r_reference.cases.pmcmrplus import BLOCKED, INDEPENDENT
from scmamp import InputWarning, rstats
from scmamp import pmcmrplus as pm

lenient = pytest.mark.filterwarnings("ignore::UserWarning")


def assert_same_p(first, *others):
    for other in others:
        np.testing.assert_allclose(other.p_value, first.p_value, rtol=1e-12)


def assert_same_test(first, *others):
    """Random permutations depend on the order of the rows, and House's test has no p-value."""
    has_fixed_p = "p_value" in first and getattr(first, "seed", None) is None
    field = "p_value" if has_fixed_p else "statistic"
    for other in others:
        np.testing.assert_allclose(other[field], first[field], rtol=1e-12)


@lenient
@pytest.mark.parametrize("test", BLOCKED)
def test_blocked_forms(test, y, long):
    shuffled, before = long.sample(frac=1, random_state=1), y.copy()
    assert_same_test(
        test(y),
        test(y.to_numpy()),
        test(y.to_numpy().tolist()),
        test(y.to_dict("list")),
        test(shuffled.v, shuffled.method, shuffled.problem),
        test("v ~ method | problem", data=shuffled),
        test("v~factor(method)|`problem`", shuffled),
        test(formula="v ~ method | problem", data=shuffled.to_dict("list")),
    )
    assert_frame_equal(y, before)


@lenient
@pytest.mark.parametrize("test", INDEPENDENT)
def test_independent_forms(test, y, long):
    if test.__name__.startswith("normalScores"):  # These break ties at random.
        y = y + np.arange(15).reshape(3, 5).T / 100
        long = long.assign(v=y.unstack().to_numpy())
    shuffled = long.sample(frac=1, random_state=1)
    assert_same_test(
        test(y),
        test(y.to_numpy()),
        test(y.T.to_numpy().tolist()),
        test(y.to_dict("list")),
        test(long.groupby("method").v.apply(list)),
        test(shuffled.v, shuffled.method),
        test("v ~ method", shuffled),
    )


@pytest.mark.parametrize("formula", ["v ~ method", "v ~ factor(method)"])
def test_a_fit_of_one_factor(formula, y, long):
    assert_same_p(pm.tukeyTest(y), pm.tukeyTest(rstats.aov(formula, long)))


@pytest.mark.parametrize("further", ["+ problem", "+ Error(problem)"])
def test_a_fit_with_further_terms(further, long):
    with pytest.raises(ValueError, match=r"groups of one factor.*TukeyHSD"):
        pm.tukeyTest(rstats.aov(f"v ~ method {further}", long))


def test_polars(y, long):
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame(long.to_dict("list"))
    assert_same_p(
        pm.tukeyTest(y),
        pm.tukeyTest(pl.DataFrame(y.to_dict("list"))),
        pm.tukeyTest("v ~ method", frame),
    )
    ordered = frame["method"].cast(pl.Enum(["C", "A", "B"]))
    assert list(pm.tukeyTest(frame["v"], ordered).p_matrix) == ["C", "A", "B"]


def test_a_categorical_gives_the_order_and_unused_levels_go(long):
    groups = pd.Categorical(long.method, ["C", "unused", "A", "B"])
    for result in (
        pm.frdManyOneDemsarTest(long.v, groups, long.problem),
        pm.kwManyOneDunnTest(long.v, groups),
    ):
        assert (list(result.p_value), list(result.p_value.index)) == (["C"], ["A", "B"])


def test_numbers_sort_as_numbers(long):
    sizes = long.method.map({"A": 10.0, "B": 2.0, "C": 30.0})
    assert list(map(str, pm.tukeyTest(long.v, sizes).p_matrix)) == ["2", "10", "30"]


def test_repeated_row_names(y):
    assert_same_p(
        pm.frdAllPairsNemenyiTest(y), pm.frdAllPairsNemenyiTest(y.set_axis(list("aabbc")))
    )


def test_subset(y, long):
    chosen = pm.friedmanTest("v ~ method | problem", long, subset=long.method != "B")
    assert_same_p(pm.friedmanTest(y[["A", "C"]]), chosen)


@pytest.mark.parametrize("control", ["C", 3])
def test_control(y, control):
    for test in (pm.frdManyOneDemsarTest, pm.kwManyOneConoverTest):
        assert_frame_equal(test(y, control=control).p_value, test(y[["C", "A", "B"]]).p_value)


def test_a_control_that_depends_on_the_locale(long):
    groups = long.method.map({"A": "base", "B": "Zeta", "C": "alg"})
    for test, blocks in ((pm.frdManyOneDemsarTest, [long.problem]), (pm.kwManyOneDunnTest, [])):
        with pytest.warns(InputWarning, match="control is 'Zeta'.*would choose 'alg'.*control="):
            assert list(test(long.v, groups, *blocks).p_value) == ["Zeta"]
        assert list(test(long.v, groups, *blocks, control="alg").p_value) == ["alg"]
    with pytest.warns(InputWarning, match="decides the direction of the trend"):
        pm.pageTest(long.v, groups, long.problem, r_compat=False)


def test_missing_values_are_named(y):
    y.loc["p2", "B"] = np.nan
    with pytest.warns(InputWarning, match="Dropped 1 of 5 blocks with missing values: 'p2'"):
        assert_same_p(pm.friedmanTest(y.dropna()), pm.friedmanTest(y))
    with pytest.warns(InputWarning, match="Dropped 1 of 15 values as missing, in groups 'B'"):
        assert len(pm.tukeyTest(y).model) == 14


@pytest.mark.parametrize("test", BLOCKED)
def test_absent_and_repeated_cells_are_named(test, long):
    if test not in (pm.goreTest, pm.chenJanTest):
        with pytest.raises(ValueError, match="several for 'B' in block 'p2'"):
            test("v ~ method | problem", pd.concat([long, long.loc[[6]]]))
    if test is not pm.skillingsMackTest:
        with pytest.raises(ValueError, match=r"(no value for 'B' in block|except for) 'p2'"):
            test("v ~ method | problem", long.drop(6))


def test_arguments_without_effect(y):
    with pytest.warns(InputWarning, match="p_adjust= has no effect on frdAllPairsNemenyiTest"):
        pm.frdAllPairsNemenyiTest(y, p_adjust="holm")
    with pytest.warns(InputWarning, match="alternative= has no effect"):
        pm.frdManyOneExactTest(y, alternative="greater")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, d: pm.friedmanTest(y.head(1)), "at least 2 rows"),
        (lambda y, d: pm.tukeyTest(y.replace(9, np.inf)), "Sample 'C' has an infinite value"),
        (lambda y, d: pm.friedmanTest(y.replace([1, 2], np.nan)), "Only 1 of 5 blocks"),
        (lambda y, d: pm.friedmanTest(d), "'problem' of y holds text"),
        (lambda y, d: pm.friedmanTest(d.v, d.method, d.problem[1:]), "one length.*15, 15, 14"),
        (lambda y, d: pm.friedmanTest(d.v, d.method.mask(d.v == 9), d.problem), "position 13"),
        (lambda y, d: pm.friedmanTest("v ~ method", d), r"not a formula of the form 'y ~ g \| b'"),
        (lambda y, d: pm.friedmanTest("v ~ metod | problem", d), "Did you mean 'method'"),
        (lambda y, d: pm.friedmanTest(y, dist="t"), "dist='t' is not known"),
        (lambda y, d: pm.tukeyTest("v ~ method", d, subset=[1, 2]), "True or False for each row"),
        (lambda y, d: pm.tukeyTest("v ~ method", d, subset=d.method == "A"), "At least 2 groups"),
        (lambda y, d: pm.tukeyTest({"a": [1, 2], "b": []}), "Fill or leave out: 'b'"),
        (lambda y, d: pm.tukeyTest([[1], [2]]), "every group has only one value"),
        (lambda y, d: pm.gamesHowellTest({"a": [1, 2], "b": [3]}), "only one value in 'b'"),
        (lambda y, d: pm.dunnettTest(y, control=0), "positions count from 1"),
        (lambda y, d: pm.kwAllPairsDunnTest(y, p_adjust_method="single-step"), "not known"),
        (lambda y, d: pm.skillingsMackTest([[1, None], [None, 2]]), "nothing can be compared"),
        (lambda y, d: pm.durbinTest([[1, None], [None, 2]]), "at least 2 values in each block"),
        (lambda y, d: pm.adKSampleTest([[1, 2], [3]]), "at least 4 values.*has 3 in 2 samples"),
        (lambda y, d: pm.adAllPairsTest([[1, 2, 3], [4], [5, 6]]), "has 3 in 2 samples"),
        (lambda y, d: pm.bwsKSampleTest(y, nperm=0), "nperm must be a whole number"),
        (lambda y, d: pm.mackWolfeTest(y, nperm=1e9), "at most 10,000,000"),
        (lambda y, d: pm.mackWolfeTest(y, p=4, r_compat=False), "4"),
        (lambda y, d: pm.medianTest(y, simulate_p_value=True, seed=2**31), "R's seeds lie"),
        (lambda y, d: pm.cuzickTest(y, scores=[1, 2]), "each of the 3 groups"),
        (lambda y, d: pm.cuzickTest(y, scores=[2, 2, 2]), "not the same for all"),
        (lambda y, d: pm.chenTest(y, alternative="two.sided"), "'greater', 'less'"),
        (lambda y, d: pm.jonckheere_test(y, alternative="less"), "'monotonic'"),
        (lambda y, d: pm.normalScoresTest([[1, 2], [3]]), "at least 4 values"),
        (lambda y, d: pm.steelsKSampleTest([[1], [2]]), "at least 3 values"),
        (lambda y, d: pm.flignerWolfeTest([range(500)] * 3), 'too many.*dist="Normal"'),
        (lambda y, d: pm.frdAllPairsConoverTest(y, pmcmrplus_version=1.9), 'such as "1.9.6"'),
    ],
)
def test_bad_values(call, message, y, long):
    with pytest.raises(ValueError, match=message):
        call(y, long)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, d: pm.friedmanTest("v ~ method | problem"), "needs data="),
        (lambda y, d: pm.friedmanTest(data=y), "Pass the values as y"),
        (lambda y, d: pm.friedmanTest(d.v, d.method), "blocks must hold one label"),
        (lambda y, d: pm.frdAllPairsSiegelTest(y, "holm"), "y is a table, so leave out"),
        (lambda y, d: pm.frdAllPairsSiegelTest(y, p_adjust_metod="BH"), "unexpected keyword"),
        (lambda y, d: pm.frdAllPairsSiegelTest(y, p_adjust_method="BY", p_adj="BH"), "only one"),
        (lambda y, d: pm.kruskalTest(d.v), "with their groups g"),
        (lambda y, d: pm.pageTest(y, r_compat="FALSE"), "True or False"),
        (lambda y, d: pm.get_pvalues(pm.friedmanTest(y)), "pairwise test, not HTestResult"),
        (
            lambda y, d: pm.summaryGroup(pm.frdHouseTest(y, r_compat=False)),
            "critical values but no p",
        ),
    ],
)
def test_bad_types(call, message, y, long):
    with pytest.raises(TypeError, match=message):
        call(y, long)
