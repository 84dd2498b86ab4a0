import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from r_reference.cases.rstats_models import ADDITIVE, BALANCED, EMPTY_CELL, experiment
from scmamp import InputWarning, RCompatWarning
from scmamp.bridge import verify
from scmamp.rstats import TukeyHSD, aov, leveneTest, summary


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


def test_warnings():
    with pytest.warns(InputWarning, match=r"one straight line.*factor\(id\)"):
        aov("y ~ a + id", BALANCED.assign(id=2 * BALANCED["n"]))
    with pytest.warns(InputWarning, match="means of 'a', 'b' cannot be adjusted"):
        TukeyHSD(aov("y ~ a * b", EMPTY_CELL))


@pytest.mark.parametrize(
    "make",
    [
        lambda: aov("y ~ a * b", BALANCED),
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
    assert list(json.loads(json.dumps(result.to_dict(), allow_nan=False))) == result.keys()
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
        (lambda d: aov("y ~ a - 1", d), "grand mean"),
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
