"""Long tables, groups, metrics, runs, and the folds of one problem."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scmamp
from scmamp._alerts import collecting

LONG = {"problem": ["function", "dimension"], "algorithm": "solver", "fold": "run"}


def test_a_long_frame_gives_what_its_file_gives(experiment, tmp_path):
    experiment.to_csv(tmp_path / "long.csv", index=False)
    found = scmamp.compare(experiment, value="speed", **LONG)
    expected = scmamp.compare(scmamp.readTable(tmp_path / "long.csv", value="speed", **LONG))
    assert found.scores.equals(expected.scores)
    assert (found.best, found.metric, expected.metric) == (("C",), "speed", "speed")
    assert "higher values of speed are better" in found.methods
    assert "is the mean of 5 runs" in found.methods
    assert "No result was missing" in found.methods


@pytest.mark.usefixtures("few_figures")
def test_the_reading_comes_first_and_doubts_before_the_findings(ladder):
    data = ladder()
    data.iloc[0, 0] = np.nan
    with pytest.warns(scmamp.InputWarning):
        found = scmamp.compare(data, metric_name="accuracy")
    text, page = str(found), found._repr_html_().partition("</style>")[2]
    assert text.startswith("Algorithms:")
    for shown, check in ((text, "Check:"), (page, "Check how")):
        places = [shown.index(part) for part in ("accuracy; higher is better", check, "C has the")]
        assert places == sorted(places)
    assert "Note:" not in text


def test_each_group_is_analysed_as_its_rows_alone_would_be(experiment, words):
    options = {"value": "error", "decreasing": False, **LONG}
    found = scmamp.compare(experiment, group_by="dimension", **options)
    assert found.pairs.equals(scmamp.compare(experiment, **options).pairs)
    assert {label: group.best for label, group in found.groups.items()} == {
        "10": ("A",),
        "30": ("C",),
    }
    alone = scmamp.compare(experiment.query("dimension == 30"), **options)
    assert found.groups["30"].pairs.equals(alone.pairs)
    assert found.groups["30"].runs.shape == (40, 3)
    assert "C ranks first for dimension 30" in words(found)
    assert "on 8 problems of dimension 30" in words(found.groups["30"])
    assert "The correction covers the pairs within one analysis" in found.methods
    assert [(g["group"], g["best"]) for g in found.to_dict()["groups"]] == [
        ("10", ["A"]),
        ("30", ["C"]),
    ]


def test_groups_of_one_problem(ladder):
    data = ladder().assign(suite=["lone"] + ["rest"] * 19, name=[f"p{i}" for i in range(20)])
    with pytest.warns(scmamp.InputWarning, match="Groups of one problem .*'lone'"):
        found = scmamp.compare(data, problem="name", group_by="suite")
    assert (list(found.groups), len(found.scores)) == (["rest"], 20)
    with pytest.raises(ValueError, match="one problem in each group"):
        scmamp.compare(data.drop(columns="suite"), problem="name", group_by="name")


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
def test_a_fault_in_the_options_of_several_metrics(experiment, words):
    found = scmamp.compare(experiment, value=["speed", "error"], metric_name="x", **LONG)
    assert "Note: metric_name= has no effect" in words(found)
    stacked = experiment.melt(list(experiment)[:4], ["speed", "error"], "measure", "result")
    stacked = stacked.query("solver != 'A' or measure == 'speed'")
    with pytest.raises(ValueError, match="'A' has no results in 'error'"):
        scmamp.compare(stacked, value="result", metric="measure", control="A", **LONG)


def test_each_metric_has_its_own_analysis_and_direction(experiment, words):
    options = {"minimize": "error", **LONG}
    found = scmamp.compare(experiment, value=["speed", "error"], **options)
    assert {name: part.best for name, part in found.metrics.items()} == {
        "speed": ("C",),
        "error": ("A",),
    }
    with pytest.warns(scmamp.InputWarning, match="describes only 'speed'"):
        assert (found.metric, found.best) == ("speed", ("C",))
    assert "by speed (higher is better) and error (lower is better)" in found.methods
    assert "C ranks first for speed. A ranks first for error." in words(found)
    assert [part["metric"] for part in found.to_dict()["metrics"]] == ["speed", "error"]
    stacked = experiment.melt(list(experiment)[:4], ["speed", "error"], "measure", "result")
    by_column = scmamp.compare(stacked, value="result", metric="measure", **options)
    for name, part in found.metrics.items():
        assert by_column.metrics[name].pairs.equals(part.pairs)


def test_a_conclusion_of_the_first_metric_does_not_pass_for_all(experiment, tmp_path):
    found = scmamp.compare(experiment, value=["speed", "error"], minimize="error", **LONG)
    for name in ("summary", "pairs", "mean_ranks", "significant", "could_be_best"):
        with pytest.warns(scmamp.InputWarning, match=r"\.metrics\['speed'\]"):
            getattr(found, name)
    with collecting() as warned:
        assert pickle.loads(pickle.dumps(found))._repr_html_() == found._repr_html_()
        found.save(tmp_path, figures=["panel"])
    assert not warned


def test_one_rope_for_several_metrics(experiment):
    options = {"problem": LONG["problem"], "algorithm": "solver", "minimize": "error", "nsim": 500}
    first_run = experiment.query("run == 0").drop(columns="run")
    with pytest.warns(scmamp.InputWarning, match="rope=0.2 is applied to every metric"):
        scmamp.compare(first_run, value=["speed", "error"], rope=0.2, **options)


def test_the_methods_describe_each_metric_that_was_treated_differently(experiment):
    stacked = experiment.melt(list(experiment)[:4], ["speed", "error"], "measure", "result")
    stacked = stacked.query("measure == 'speed' or (solver != 'A' and run < 3)")
    found = scmamp.compare(stacked, value="result", metric="measure", minimize="error", **LONG)
    assert "We compared 2 to 3 algorithms" in found.methods
    assert "For error, an algorithm's result on a problem is the mean of 3 runs" in found.methods
    general, special = found.methods.split("For error, the tests were as follows.")
    assert "Iman-Davenport" in general
    assert special.startswith(" We tested the difference at the 0.05 level with Wilcoxon's")


def test_the_methods_tell_missing_results_from_infinite_ones(experiment):
    experiment.loc[:2, "speed"] = np.nan
    options = {"value": "speed", "missing": "worst", **LONG}
    methods = scmamp.compare(experiment, **options).methods
    assert "Results with a missing run (1) were ranked last. " in methods
    experiment.loc[7, "speed"] = -np.inf
    assert "and an infinite result counts" in scmamp.compare(experiment, **options).methods


def test_the_overview_agrees_with_its_table_and_the_tests(words):
    """A wins more often, by a little. B wins by more, which Wilcoxon's test favours."""
    half = pd.DataFrame({"A": [1] * 12 + [0] * 10, "B": [0.99] * 12 + [*range(1, 11)]})
    data = pd.concat([half.assign(suite="x"), half.assign(suite="y")])
    text = words(scmamp.compare(data.set_axis([f"p{i}" for i in range(44)]), group_by="suite"))
    assert "B leads for every group" in text
    assert "No comparison is significant for suite x and suite y." in text
    assert "may not have the best rank" in text
    with pytest.raises(ValueError, match=r"also taken as the problems' labels.*repeated='keep'"):
        scmamp.compare(data.reset_index(drop=True), group_by="suite")


def test_the_groups_of_a_metric_can_be_told_apart_in_a_list(experiment, words):
    options = {"minimize": "error", "group_by": "dimension", "control": "C", **LONG}
    text = words(scmamp.compare(experiment, value=["speed", "error"], **options))
    assert "first for speed, speed (dimension 10), speed (dimension 30) and error (" in text
    assert "both comparisons with C are significant" in text


def test_problems_with_different_metrics_are_ranked_each_in_its_direction(case, words):
    table = pd.read_csv(case("mixed_direction"))
    (loss,) = set(table["metric"]) - {"auc"}
    options = {"problem": "dataset", "metric": "metric", "minimize": loss}
    found = scmamp.compare(table, **options)
    assert found.mean_ranks.to_dict() == {"Alder": 1, "Birch": 2, "Cedar": 3}
    assert len(found.negated) == (table["metric"] == loss).sum()
    assert found.summary["mean"].isna().all()
    assert found.pairs["mean_difference"].isna().all()
    assert "in the direction of its own metric" in words(found)
    assert scmamp.compare(table.drop(columns="Cedar"), **options).settings.test == "sign"
    with pytest.raises(ValueError, match="metrics differ"):
        scmamp.compare(table, rope=0.01, **options)
    grouped = scmamp.compare(table, group_by="metric", **options).groups[loss]
    assert (grouped.best, grouped.settings.decreasing) == (("Alder",), False)
    assert grouped.summary["mean"].gt(0).all()


@pytest.mark.parametrize("paired", [False, True])
def test_runs_give_their_table_and_interquartile_means(experiment, paired):
    found = scmamp.compare(experiment, value="speed", paired_runs=paired, **LONG)
    with collecting():
        expected = scmamp.runsTable(found.runs, "C", paired=paired)
    assert found.runs_table.marks.equals(expected.marks)
    assert found.runs_table.p_values.equals(expected.p_values)
    assert ("Wilcoxon rank-sum tests" in found.methods) != paired
    assert any("In the table of runs: With 5 runs" in note for note in found.notes) == paired
    means = stats.trim_mean(found.runs, 0.25)
    assert found.interquartile_means["iqm"][found.runs.columns].tolist() == pytest.approx(means)


def test_runs_on_different_scales_are_not_pooled(experiment):
    experiment["speed"] *= experiment["dimension"] ** 4
    found = scmamp.compare(experiment, value="speed", **LONG)
    assert found.interquartile_means is None


@pytest.fixture
def one_problem(ladder):
    return pd.concat({"iris": ladder(n=30, step=0.3)}, names=["problem", "fold"])


@pytest.mark.parametrize("decreasing", [True, False])
def test_the_folds_of_one_problem_get_the_corrected_t_test(one_problem, decreasing, words):
    found = scmamp.compare(one_problem, rho=0.1, rope=0.05, decreasing=decreasing)
    assert found.best == (("C",) if decreasing else ("A",))
    for pair, bayes in zip(found.pairs.itertuples(), found.bayes.pairs.itertuples(), strict=True):
        gaps = one_problem[pair.first] - one_problem[pair.second]
        student = stats.t(29, gaps.mean(), gaps.std() * np.sqrt(1 / 30 + 1 / 9))
        assert pair.p_value == pytest.approx(2 * min(student.cdf(0), student.sf(0)))
        limits = pair.mean_difference_lower, pair.mean_difference_upper
        assert limits == pytest.approx(student.interval(0.95))
        better = student.sf(0.05) if decreasing else student.cdf(-0.05)
        assert bayes.p_better == pytest.approx(better)
    assert "better" in set(found.pairs["verdict"])
    assert (found.max_t, found.could_be_best, found.bayes.test) == (None, (), "correlated")
    assert "30 folds of one problem" in words(found)
    assert "corrected resampled t-tests (Nadeau and Bengio, 2003)" in found.methods


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
def test_a_failed_fold_is_left_out_and_the_report_says_so(one_problem, words):
    one_problem.iloc[0, 0] = np.nan
    found = scmamp.compare(one_problem, rho=0.1)
    assert found.pairs.equals(scmamp.compare(one_problem.iloc[1:], rho=0.1).pairs)
    assert "Left out 1 of the 30 folds" in words(found)
    assert "The folds with a missing or infinite result were left out" in found.methods


def test_plain_rows_are_folds_with_the_t_test_and_rho(one_problem):
    found = scmamp.compare(one_problem.reset_index(drop=True), test="t-test", rho=0.1)
    assert found.pairs.equals(scmamp.compare(one_problem, rho=0.1).pairs)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"test": "friedman"}, "at least 2 problems"), ({"correct": "westfall-young"}, "independent")],
)
def test_folds_are_never_taken_as_independent(one_problem, options, message):
    with pytest.raises(ValueError, match=message):
        scmamp.compare(one_problem, rho=0.1, **options)


def test_dimensions_in_the_index_are_not_taken_for_folds(experiment):
    table = experiment.pivot_table("error", ["function", "dimension"], "solver")
    with pytest.warns(scmamp.InputWarning, match="dimension"):
        found = scmamp.compare(table)
    assert any("dimension" in doubt for doubt in found.reading.doubts)


@pytest.mark.parametrize("slow_from", [3, 4])
def test_a_slow_correction_says_what_it_is_doing(ladder, monkeypatch, capsys, slow_from):
    monkeypatch.setattr("scmamp.report.analysis._tests._SLOW_BERGMANN", slow_from)
    scmamp.compare(ladder(), progress=True)
    assert ("Adjusting the p-values" in capsys.readouterr().err) == (slow_from == 3)
