"""The numbers and marks of the table of runs."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scmamp
from scmamp import InputWarning, runsTable
from scmamp.bridge import verify
from scmamp.tables.runs import _compute

PROBLEMS = ["f2", "f10", "f1", "f3"]
INDEX = pd.MultiIndex.from_product([PROBLEMS, range(12)], names=["problem", "run"])
VALUES = np.random.RandomState(0).normal([0, 0.8, 2, 1], size=(48, 4))
RUNS = pd.DataFrame(VALUES, INDEX, [*"ABCD"])


def marks_from(p, is_better, alpha=0.05):
    return np.where(p > alpha, "=", np.where(is_better, "+", "-")).tolist()


@pytest.mark.parametrize("decreasing", [True, False])
@pytest.mark.parametrize("correct", [None, "holm"])
def test_marks_are_scipys_tie_corrected_tests(decreasing, correct):
    runs = RUNS.round()
    table = runsTable(runs.sample(frac=1, random_state=1), "D", decreasing, correct=correct)
    assert list(table.marks) == [*"ABC"]
    for problem in PROBLEMS:
        x = runs.loc[problem]
        test = stats.mannwhitneyu(x[[*"ABC"]], x[["D"]], use_continuity=False, method="asymptotic")
        p = np.asarray(scmamp.rstats.p_adjust(test.pvalue, correct or "none"))
        assert table.p_values.loc[problem].tolist() == pytest.approx(p, rel=1e-12)
        assert table.marks.loc[problem].tolist() == marks_from(
            p, (test.statistic > 72) == decreasing
        )
    assert set(table.marks.to_numpy().ravel()) == {"+", "=", "-"}
    for mark in "+=-":
        assert table.tally.loc[mark].tolist() == (table.marks == mark).sum().tolist()


def test_paired_runs():
    runs = RUNS.add(100 * np.arange(48.0) ** 2, axis=0)  # Only the pairing shows the differences.
    table = runsTable(runs, "A", paired=True)
    expected = [stats.wilcoxon(runs.loc[f, "C"], runs.loc[f, "A"]).pvalue for f in PROBLEMS]
    assert table.p_values["C"].tolist() == pytest.approx(expected, rel=1e-12)
    assert table.marks["C"].tolist() == ["+"] * 4
    assert runsTable(runs, "A").marks["C"].tolist() == ["="] * 4


def test_summaries_are_pandas_and_the_control_has_the_best_mean_rank():
    groups = RUNS.groupby("problem", sort=False)
    means, medians = runsTable(RUNS), runsTable(RUNS, decreasing=False, summary="median")
    pd.testing.assert_frame_equal(means.center, groups.mean())
    pd.testing.assert_frame_equal(means.spread, groups.std())
    pd.testing.assert_frame_equal(medians.center, groups.median())
    pd.testing.assert_frame_equal(medians.spread, groups.quantile(0.75) - groups.quantile(0.25))
    assert (means.control, medians.control) == ("C", "A")
    assert means.best.idxmax(axis=1).equals(groups.mean().idxmax(axis=1))
    assert "C, which has the best mean rank" in means.caption
    assert "best mean rank" not in runsTable(RUNS, "C").caption


def test_the_unit_changes_nothing():
    usual, tiny = runsTable(RUNS), runsTable(RUNS * 1e-300)
    assert tiny.marks.equals(usual.marks)
    assert tiny.spread.to_numpy() * 1e300 == pytest.approx(usual.spread.to_numpy())


def test_runs_that_all_solve_the_problem_tie():
    table = runsTable(pd.DataFrame({"A": [0.1 + 0.2] * 7, "B": [0.3] * 7}, ["f"] * 7))
    assert table.best.to_numpy().all()
    assert table.spread.to_numpy().tolist() == [[0, 0]]
    assert table.marks.to_numpy().tolist() == [["="]]


def test_a_few_failures_among_many_ties_are_significant():
    runs = pd.DataFrame({"A": [0] * 30, "B": [0] * 23 + [1, 2, 3, 4, 5, 6, 7]}, ["f"] * 30)
    assert runsTable(runs, "A", decreasing=False).marks["B"].tolist() == ["-"]


def test_missing_and_infinite_runs():
    runs = RUNS.copy()
    runs.loc["f2", "B"], runs.iloc[12:15, 0], runs.iloc[24:32, 3] = np.nan, np.nan, np.inf
    with pytest.warns(InputWarning, match="Some runs of 'A', 'B' are missing"):
        table = runsTable(runs, "C", decreasing=False, summary="median")
    assert table.marks.loc["f2", "B"] == ""
    assert not table.best.loc["f2", "B"]
    assert table.tally["B"].sum() == 3
    assert table.center.loc["f10", "A"] == runs.loc["f10", "A"].median()
    assert table.center.loc["f1", "D"] == np.inf
    assert "over 9 to 12 runs" in table.caption
    assert "n/a" in str(table)
    assert json.loads(json.dumps(table.to_dict(), allow_nan=False))["control"] == "C"
    assert str(pickle.loads(pickle.dumps(table))) == str(table)


def test_several_levels_can_describe_a_problem():
    index = pd.MultiIndex.from_product([["f", "g"], [10, 30], range(12)], names=["F", "D", "run"])
    with_runs = RUNS.set_axis(index)
    for runs in (with_runs, with_runs.droplevel("run")):
        table = runsTable(runs)
        assert list(table.marks.index) == [("f", 10), ("f", 30), ("g", 10), ("g", 30)]
        assert table.center.to_numpy() == pytest.approx(runsTable(RUNS).center.to_numpy())


@pytest.mark.parametrize(("count", "paired", "p"), [(3, False, "0.1"), (5, True, "0.0625")])
def test_too_few_runs_are_told(count, paired, p):
    with pytest.warns(InputWarning, match=f"With {count} runs the exact p-value .* below {p},"):
        runsTable(RUNS.groupby("problem").head(count), paired=paired)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (RUNS.reset_index(drop=True), {}, "needs several runs of each problem"),
        (RUNS.reset_index(), {}, "Column 'problem' of data is not numeric"),
        (RUNS.assign(B=np.nan), {}, "no values of 'B'"),
        (RUNS, {"control": "E"}, "control='E' is not a column"),
        (RUNS, {"correct": "finner"}, "correct='finner'"),
        (RUNS, {"summary": "sd"}, "summary='sd'"),
        (RUNS, {"digits": 0}, "digits must be"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        runsTable(data, **options)


@pytest.mark.r
@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("summary", ["mean", "median"])
def test_r_confirms_every_field(paired, summary):
    awkward = RUNS.round(1).mask(RUNS > 3.5, np.inf).mask(RUNS < -1.5)
    awkward.loc["f3", "B"] = np.nan
    for runs, options in [
        (RUNS, {}),
        (RUNS[["A", "B"]] * 1e-200, {"control": 1}),
        (awkward, {"control": "D", "decreasing": False, "correct": "holm", "alpha": 0.1}),
    ]:
        checked = verify(runsTable, runs, paired=paired, summary=summary, **options)
        checked.assert_agrees()
        assert len([field for field in checked.fields if field.checked_against]) == 8


@pytest.mark.r
def test_r_catches_a_wrong_direction(monkeypatch):
    right = _compute.rank_sum_tests
    monkeypatch.setattr(_compute, "rank_sum_tests", lambda x, y: right(y, x))
    with pytest.raises(AssertionError, match="marks"):
        verify(runsTable, RUNS).assert_agrees()
