import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from scmamp import InputWarning, RCompatWarning, rstats
from scmamp._differences.rstats import ADJUST_SHAPE, FORMULA_MISSING
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate

X, Y = [1.1, 2.3, 4.5, 7.2, 3.3, 9.9], [0.2, 2.9, 1.4, 3.0, -1, 5.1]
LONG = pd.DataFrame({"v": X + Y, "g": ["u"] * 6 + ["w"] * 6, "b": [*range(6)] * 2})


@pytest.mark.parametrize("test", [rstats.wilcox_test, rstats.t_test])
def test_forms_agree(test):
    assert test("v ~ g", LONG).p_value == test(X, Y).p_value
    assert test("v ~ 1", data=LONG, subset=LONG.g == "u").p_value == test(X).p_value
    assert test("Pair(a, b) ~ 1", {"a": X, "b": Y}).p_value == test(X, Y, paired=True).p_value


@pytest.mark.parametrize(
    "result",
    [
        rstats.t_test(X, alternative="less"),
        rstats.wilcox_test(X, conf_int=True),
        rstats.pairwise_wilcox_test([X, Y]),
    ],
)
def test_results_are_plain_data(result):
    assert list(json.loads(json.dumps(result.to_dict(), allow_nan=False))) == result.keys()
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_warnings():
    with pytest.warns(InputWarning, match="cannot be exact with ties and zeroes"):
        rstats.wilcox_test([0, 1, 1, 2])
    with pytest.warns(InputWarning, match="1 of 3 p-values cannot be exact"):
        rstats.pairwise_wilcox_test([[1, 2], [2, 3], [4, 5]])
    with pytest.warns(InputWarning, match="the level is 0.75"):
        rstats.wilcox_test([1, 2, 3], conf_int=True)
    with pytest.warns(InputWarning, match="Dropped 1 of 6 pairs as missing, at 2"):
        rstats.t_test(X, [0, None, 1, 1, 2, 2], paired=True)
    with pytest.warns(InputWarning, match="decides the sign"):
        rstats.t_test("v ~ g", LONG.replace({"w": "W"}))


def test_no_difference_is_no_evidence():
    assert rstats.wilcox_test(X, X, paired=True, exact=False).p_value == 1
    assert rstats.t_test(X, X, paired=True).p_value == 1
    assert rstats.quade_test(np.ones((3, 3))).p_value == 1
    p = rstats.pairwise_wilcox_test([X, X, Y], None, "bonferroni", paired=True, exact=False).p_value
    alone = rstats.wilcox_test(X, Y, paired=True, exact=False).p_value
    assert p[1].tolist() == [1, 2 * alone]


def test_quade_counts_only_complete_blocks():
    y = pd.DataFrame({"a": X, "b": Y, "c": [None, 1, 5, 9, 2, 4]})
    with pytest.warns(InputWarning, match="Dropped 1 of 6"):
        assert rstats.quade_test(y, r_compat=False).p_value == rstats.quade_test(y[1:]).p_value
    with pytest.warns(InputWarning), pytest.warns(RCompatWarning, match="still counts"):
        assert rstats.quade_test(y).parameter["denom df"] == 10


@pytest.mark.r("stats")
@pytest.mark.parametrize("difference", [FORMULA_MISSING], ids=lambda d: d.key)
def test_missing_value_in_a_formula(difference):
    gap = LONG.assign(v=[None, *X[1:], *Y])
    assert "complete block" in evaluate("friedman.test(v ~ g | b, d)", {"d": encode(gap)}).error
    for test in (rstats.friedman_test, rstats.quade_test):
        with pytest.warns(InputWarning, match="Dropped 1 of 6 blocks"):
            assert test("v ~ g | b", gap).p_value == test({"u": X[1:], "w": Y[1:]}).p_value


@pytest.mark.r("stats")
@pytest.mark.parametrize("difference", [ADJUST_SHAPE], ids=lambda d: d.key)
def test_adjusted_matrix(difference):
    theirs = evaluate("p.adjust(matrix(1:4 / 100, 2))").value
    ours = rstats.p_adjust(pd.DataFrame({"a": [0.01, 0.02], "b": [0.03, 0.04]}))
    assert theirs.attribute("dim") == []
    assert [*ours["a"], *ours["b"]] == theirs.values


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rstats.wilcox_test(X, Y[1:], paired=True), "same length"),
        (lambda: rstats.wilcox_test(X, paired=True), "needs the second sample"),
        (lambda: rstats.wilcox_test("v ~ g", LONG, paired=True), r"Pair\(x, y\) ~ 1"),
        (lambda: rstats.wilcox_test("v ~ b", LONG), "exactly 2 groups"),
        (lambda: rstats.wilcox_test([None, None]), "no values of x"),
        (lambda: rstats.wilcox_test(np.arange(1, 2000), exact=True), "up to 1000 differences"),
        (lambda: rstats.wilcox_test(X, tol_root=0), "must be positive"),
        (lambda: rstats.t_test([1]), "at least 2 values"),
        (lambda: rstats.t_test([1, 1, 1]), "essentially constant"),
        (lambda: rstats.t_test(X, conf_level=95), "between 0 and 1"),
        (lambda: rstats.pairwise_wilcox_test([X, Y[1:]], paired=True), "groups of one size"),
        (lambda: rstats.p_adjust([0.1, 1.2]), "holds 1.2"),
        (lambda: rstats.p_adjust([0.1, 0.2], n=1), "at least 2"),
        (lambda: rstats.p_adjust([0.1], "finner"), "not known"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("unit", [1e-300, 1e-100, 1e200])
@pytest.mark.parametrize("var_equal", [False, True])
def test_t_does_not_depend_on_the_unit(unit, var_equal):
    x, y = np.array([1, 2, 4, 7]), np.array([3, 6, 8, 9, 12])
    expected = stats.ttest_ind(x, y, equal_var=var_equal).pvalue
    result = rstats.t_test(x * unit, y * unit, var_equal=var_equal)
    assert result.p_value == pytest.approx(expected, rel=1e-12)
