import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from r_reference.cases.rstats_models import ADDITIVE, BALANCED, EMPTY_CELL, experiment
from scmamp import InputWarning, RCompatWarning
from scmamp.bridge import verify
from scmamp.rstats import TukeyHSD, anova, aov, bartlett_test, leveneTest, summary

WORKINGS = ("effects", "qr", "weights", "na_action", "call", "terms", "model")


def test_one_way_is_scipy_s():
    groups = [group.to_numpy() for _, group in BALANCED[2:].groupby("a")["y"]]
    fit = aov("y ~ a", BALANCED[2:])
    assert summary(fit)[0]["Pr(>F)"]["a"] == pytest.approx(stats.f_oneway(*groups).pvalue)
    expected = stats.tukey_hsd(*groups).pvalue[[1, 2, 2], [0, 0, 1]]
    assert TukeyHSD(fit)["a"]["p adj"].tolist() == pytest.approx(expected)


def test_blocks_as_a_term_and_as_a_stratum_give_one_test():
    within = summary(aov("y ~ a + Error(s)", BALANCED))["Error: Within"].table
    plain = summary(aov("y ~ a + s", BALANCED)).table
    pd.testing.assert_frame_equal(within, plain.drop("s"))


def test_residuals_keep_the_labels_of_the_complete_rows():
    data = BALANCED.set_axis([f"run {i}" for i in range(24)])
    data.loc["run 3", "y"] = np.nan
    with pytest.warns(InputWarning, match="Dropped 1 of 24 rows with missing values: 'run 3'"):
        fit = aov("y ~ a + s", data)
    total = fit.residuals + fit["fitted.values"]
    pd.testing.assert_series_equal(total, data["y"].dropna(), check_names=False)


def test_a_fit_does_not_follow_later_changes_of_its_data():
    data = BALANCED.copy()
    fit = aov("y ~ a + c", data)
    data.loc[0, ["y", "c"]] = 99
    assert fit.data.loc[0, ["y", "c"]].tolist() == BALANCED.loc[0, ["y", "c"]].tolist()


def test_many_runs_need_no_large_design():
    summary_table = summary(aov("y ~ a * b * s", experiment(1, runs=4000))).table
    assert summary_table["Df"].sum() == 24 * 4000 - 1


def test_an_algorithm_that_skipped_the_easy_problem_is_not_blamed():
    data = pd.DataFrame({"a": [*"AAAABBB"], "s": [*"pqrtqrt"], "y": [0, 9, 10, 11, 9.5, 10, 10.5]})
    fit = aov("y ~ a + s", data)
    with pytest.warns(RCompatWarning, match="harder problems"):
        assert TukeyHSD(fit, "a")["a"].loc["B-A", "diff"] == pytest.approx(2.5)
    assert TukeyHSD(fit, "a", r_compat=False)["a"].loc["B-A", "diff"] == pytest.approx(0)


def test_a_perfect_fit_has_no_noise_in_its_tests():
    table = summary(aov("y ~ a + s + b", ADDITIVE)).table
    assert table["F value"].tolist()[:3] == [np.inf, np.inf, 0]
    assert TukeyHSD(aov("y ~ a + s", ADDITIVE), "a")["a"]["p adj"].tolist() == [0, 0, 1]


def test_means_weighted_by_their_runs_give_the_effects_of_the_runs():
    runs = experiment(3, runs=3).drop([0, 1, 7, 30])
    means = runs.groupby(["a", "s"], as_index=False)["y"].agg(["mean", "size"])
    weighted = aov("mean ~ a + s", means, weights="size")
    pd.testing.assert_series_equal(weighted.coefficients, aov("y ~ a + s", runs).coefficients)
    assert weighted.weights.tolist() == means["size"].tolist()


def test_a_row_of_weight_zero_does_not_count():
    data = BALANCED.assign(y=BALANCED["y"].mask(BALANCED.index == 0, 1e200), n=range(24))
    fit, without = aov("y ~ a + s", data, weights="n"), aov("y ~ a + s", data[1:], weights="n")
    pd.testing.assert_frame_equal(anova(fit).table, anova(without).table)
    pd.testing.assert_frame_equal(TukeyHSD(fit)["a"], TukeyHSD(without, r_compat=False)["a"])


def test_tukey_s_test_of_two_weighted_means_is_the_f_test():
    fit = aov("y ~ b", BALANCED, weights=range(1, 25))
    expected = pytest.approx(anova(fit)["Pr(>F)"]["b"])
    assert TukeyHSD(fit, r_compat=False)["b"]["p adj"].item() == expected
    with pytest.warns(RCompatWarning, match="unweighted"):
        assert TukeyHSD(fit)["b"]["p adj"].item() != expected


def test_the_parts_of_a_term_add_up_to_it():
    split = {"a": {"ga": 1, "pso": 2}, "size": {"linear": 1, "rest": [2, 3]}}
    table = summary(aov("y ~ a * size", BALANCED), split=split).table[["Df", "Sum Sq"]]
    parts = table[table.index.str.startswith("  a:size: ")]
    assert parts["Df"].tolist() == [1, 1, 2, 2]
    assert parts.sum().tolist() == pytest.approx(table.loc["a:size"].tolist())


@pytest.mark.parametrize("formula", ["y ~ a - 1", "y ~ 0 + a", "y ~ -1 + a", "y ~ a + 0"])
def test_a_test_of_groups_needs_no_intercept(formula):
    expected = bartlett_test("y ~ a", BALANCED).p_value
    assert bartlett_test(formula, BALANCED).p_value == expected
    assert bartlett_test(aov(formula, BALANCED)).p_value == expected


def test_the_workings_are_fields_too(monkeypatch):
    fit = pickle.loads(pickle.dumps(aov("y ~ a + s", BALANCED)))
    assert (fit["terms"], fit[2], fit["na.action"]) == (["a", "s"], fit.rank, None)
    assert (fit["effects"][["aga", "apso"]] ** 2).sum() == pytest.approx(fit.table["Sum Sq"]["a"])
    assert "qr" not in json.loads(json.dumps(fit.to_dict()))
    monkeypatch.setattr("scmamp.rstats._anova._workings.MOST_ENTRIES", 100)
    with pytest.warns(InputWarning, match="qr and effects are None"):
        assert aov("y ~ a + s", BALANCED).qr is None


def test_warnings():
    with pytest.warns(InputWarning, match="row of 'a' tests whether all its means are 0"):
        anova(aov("y ~ a - 1", BALANCED))
    with pytest.warns(InputWarning, match="has weights.*ignores them"):
        leveneTest(aov("y ~ a", BALANCED, weights="n"))
    with pytest.warns(InputWarning, match=r"one straight line.*factor\(id\)"):
        aov("y ~ a + id", BALANCED.assign(id=2 * BALANCED["n"]))
    with pytest.warns(InputWarning, match="means of 'a', 'b' cannot be adjusted"):
        TukeyHSD(aov("y ~ a * b", EMPTY_CELL))


@pytest.mark.parametrize(
    "make",
    [
        lambda: aov("y ~ a * b", BALANCED, contrasts={"b": [1, -1]}, weights="n"),
        lambda: anova(aov("y ~ a * b", BALANCED)),
        lambda: aov("y ~ a + Error(s/a)", BALANCED),
        lambda: aov("y ~ a + Error(s)", BALANCED)["(Intercept)"],
        lambda: summary(aov("y ~ a", BALANCED)),
        lambda: summary(aov("y ~ a + Error(s)", BALANCED)),
        lambda: TukeyHSD(aov("y ~ a + s", BALANCED)),
        lambda: leveneTest("y ~ a", BALANCED),
    ],
)
def test_results_are_plain_data(make):
    copy, result = pickle.loads(pickle.dumps(make())), make()
    stored = list(json.loads(json.dumps(result.to_dict(), allow_nan=False)))
    assert stored == [name for name in result.keys() if name not in WORKINGS]  # noqa: SIM118
    assert (str(copy), copy.to_dict()) == (str(result), result.to_dict())
    assert len(result) == len(list(result)) == len(result.keys())


def test_a_term_is_found_under_its_own_name():
    found = TukeyHSD(aov("y ~ C4.5", BALANCED.rename(columns={"a": "C4.5"})))
    assert "C4.5" in found
    assert found["C4.5"] is found[0]
    with pytest.raises(KeyError, match=r"which has 'C4\.5'"):
        found["a"]


@pytest.mark.r("stats")
def test_a_column_s_name_stays_a_name_in_r():
    odd = BALANCED.rename(columns={"a": 'stop("ran")', "s": "back\\slash"})
    verify(aov, 'y ~ stop("ran") + back\\slash', odd).assert_agrees()
    for formula in ('y ~ stop( "ran")', 'y ~ b - stop("other")', 'y ~ b^stop("other")'):
        with pytest.raises(ValueError, match=r"not a (column|term)"):
            aov(formula, odd)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: aov(d), "takes a formula.*melt"),
        (lambda d: aov("y ~ a"), "needs data="),
        (lambda d: aov("y ~ a | s", d), "not a formula of the form 'y ~ a'"),
        (lambda d: aov("y ~ sise", d), "Did you mean 'size'"),
        (lambda d: aov("a ~ s", d), "'de'"),
        (lambda d: aov("y ~ y + a", d), "on both sides"),
        (lambda d: aov("y ~ a + Error(s - 1)", d), "outside Error"),
        (lambda d: aov("y ~ a + Error(s)", d, weights="n"), "takes no weights"),
        (lambda d: aov("y ~ a", d, weights="c"), "must be 0, or positive"),
        (lambda d: aov("y ~ a", d, weights="runs"), "Did you mean 'run'"),
        (lambda d: aov("y ~ a", d, weights=[1, 2]), "2 values, but data has 24 rows"),
        (lambda d: aov("y ~ a", d, weights=[0] * 24), "weights are above 0"),
        (lambda d: aov("y ~ a", d, contrasts={"a": [1, -1]}), "a row of numbers for each level"),
        (lambda d: aov("y ~ b", d, contrasts={"b": pd.Series({"v": 1, "u": 0})}), "in the order"),
        (lambda d: aov("y ~ b", d, contrasts={"b": len}), "or a matrix"),
        (lambda d: summary(aov("y ~ a", d), split=["a"]), "must be a dict"),
        (lambda d: summary(aov("y ~ a", d), split={"s": [1]}), "Choose one of 'a'"),
        (lambda d: summary(aov("y ~ a", d), split={"a": [3]}), "from 1 to 2"),
        (lambda d: summary(aov("y ~ a", d), split={"a": [0]}), "at least 1"),
        (lambda d: anova(d), "must be a result of aov"),
        (lambda d: anova(aov("y ~ a + Error(s)", d)), "Use summary"),
        (lambda d: aov("y ~ a + 2", d), "2 is not a term"),
        (lambda d: aov("y ~ a + Error(s) + Error(b)", d), "only one Error"),
        (lambda d: aov("y ~ a + s", d[d.a == "de"]), "only the level 'de'"),
        (lambda d: aov("y ~ a", d[:1]), "at least 2 complete rows"),
        (lambda d: aov("log(c) ~ a", d), r"log\(c\) has no value in row"),
        (lambda d: aov("y ~ a", d.assign(y=d.y * 1e-200)), "Multiply it by a constant"),
        (lambda d: aov("y ~ a", d.assign(y=np.inf)), "infinite"),
        (lambda d: aov("y ~ factor(y2)", {"y": range(9000), "y2": range(9000)}), "too large"),
        (lambda d: aov("y ~ a", d, contrasts={"a": "sum"}), "contr.sum"),
        (lambda d: aov("y ~ a", d, contrasts={"s": "contr.sum"}), "Choose one of 'a'"),
        (lambda d: summary(d), "must be a result of aov"),
        (lambda d: TukeyHSD(summary(aov("y ~ a", d))), "must be a result of aov"),
        (lambda d: TukeyHSD(aov("y ~ a + Error(s)", d)), "same F test"),
        (lambda d: TukeyHSD(aov("y ~ a * b * s", d)), "no residuals"),
        (lambda d: TukeyHSD(aov("y ~ c", d)), r"factor\(\)"),
        (lambda d: TukeyHSD(aov("y ~ a", d), "s"), "Choose one of 'a'"),
        (lambda d: TukeyHSD(aov("y ~ a", d), 2), "Choose one of 'a'"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(BALANCED)
