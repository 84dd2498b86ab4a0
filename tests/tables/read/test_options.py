"""Choosing rows, transposing, missing results, metrics and groups, and the record of it all."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from scmamp import InputWarning, compare, readTable
from scmamp.tables.read._results import read_results

WIDE = "dataset,size,A,B\nx,10,0.5,0.4\ny,20,0.7,0.6\nz,20,0.2,0.3\n"
RUNS = pd.DataFrame(
    [
        (p, a, r, 10 * i + j + r / 10)
        for i, p in enumerate("xyz")
        for j, a in enumerate("AB")
        for r in (1, 2)
    ],
    columns=["dataset", "method", "run", "score"],
)
LONG = {"problem": "dataset", "algorithm": "method", "value": "score"}


def read(text, **options):
    return readTable(io.StringIO(text), **options)


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"where": "size == 20"}, ["y", "z"]),
        ({"where": "dataset != 'y' & A > 0.3"}, ["x"]),
        ({"where": lambda table: table["size"] < 20}, ["x"]),
        ({"exclude": ["size", "y"]}, ["x", "z"]),
    ],
)
def test_rows_are_chosen(options, rows):
    table = read(WIDE, **{"exclude": "size"} | options)
    assert (list(table.index), list(table.columns)) == (rows, ["A", "B"])


def test_a_condition_reads_numbers_as_the_table_does():
    assert list(read("p;A;B\nx;0,5;1\ny;0,7 ± 0,1;2\n", where="A > 0.6").index) == ["y"]


def test_exclude_names_algorithms_and_joined_labels():
    assert readTable(RUNS, **LONG, exclude=["B", "x"]).round(9).to_dict() == {
        "A": {"y": 10.15, "z": 20.15}
    }
    table = read(WIDE, problem=["dataset", "size"], exclude="y / 20")
    assert list(table.index) == ["x / 10", "z / 20"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "size > 99"}, "No row meets where='size > 99'"),
        ({"where": "Size > 1"}, "Did you mean 'size'"),
        ({"exclude": "Size"}, "neither a column nor the label of a row. Did you mean 'size'"),
        ({"exclude": [*"xyz"]}, "leaves no row"),
        ({"missing": "last"}, "missing"),
        ({"missing": "worst"}, "decreasing=True if higher"),
        ({"transpose": True, "problem": "dataset"}, "named by algorithm="),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        read(WIDE, **options)


def test_an_ambiguous_name_is_not_excluded():
    with pytest.raises(ValueError, match="'f' and column 'dim' both hold it"):
        read("f,dim,A\n10,30,1\n1,10,2\n", problem=["f", "dim"], exclude="10")


def test_a_misspelt_keyword():
    with pytest.raises(TypeError, match="'transpos'. Did you mean 'transpose'"):  # noqa: RUF043
        compare(RUNS, transpos=True)


def test_transposing():
    table = read(
        "model,x,y,note\nA,1,2,ok\nB,3,4,ok\nC,5,6,ok\n",
        transpose=True,
        exclude="note",
        algorithms=["C", "A"],
    )
    assert list(table.columns) == ["C", "A"]
    assert table.to_dict("index") == {"x": {"C": 5, "A": 1}, "y": {"C": 6, "A": 2}}


@pytest.mark.parametrize(("decreasing", "worst"), [(True, -np.inf), (False, np.inf)])
def test_missing_results(decreasing, worst):
    text = "p,A,B,C\nx,1,,\ny,3,4,5\nz,1,2,3\n"
    assert read(text, missing="worst", decreasing=decreasing).loc["x"].tolist() == [1, worst, worst]
    with pytest.warns(InputWarning, match=r"Dropped 1 of 3.*missing for 'B' \(1\), 'C' \(1\)"):
        assert list(read(text, missing="drop").index) == ["y", "z"]


@pytest.mark.parametrize("fold", [None, "run"])
@pytest.mark.parametrize(
    "failed", [RUNS.drop(3), RUNS.assign(score=RUNS.score.mask(RUNS.index == 3))]
)
def test_a_failed_run(failed, fold):
    with pytest.warns(InputWarning, match="'B' has 1 of 2 on 'x'"):
        (kept,) = read_results(failed, **LONG, fold=fold)
    assert (kept.scores.loc["x", "B"], kept.dropped) == (1.1, ())
    (worst,) = read_results(failed, **LONG, fold=fold, missing="worst")
    assert worst.scores.loc["x"].tolist() == pytest.approx([0.15, -np.inf])
    assert worst.runs.loc["x", "B"].tolist() == [1.1, -np.inf]
    assert worst.reading.n_missing == 1


def test_an_algorithm_that_is_run_once_has_not_failed():
    once = RUNS[(RUNS.method == "A") | (RUNS.run == 1)]
    with pytest.warns(InputWarning, match="fewer runs"):
        (found,) = read_results(once, **LONG, missing="worst")
    assert np.isfinite(found.scores).all(axis=None)


def test_the_largest_complete_part_is_suggested():
    table = pd.DataFrame(np.random.RandomState(0).uniform(size=(10, 4)), columns=[*"ABCE"])
    table.loc[3:, "E"] = table.loc[0, "B"] = np.nan
    with pytest.warns(InputWarning, match=r"larger complete table.*exclude=\['E'\]"):
        read_results(table)
    with pytest.warns(InputWarning, match="Dropped 1 of 10"):
        assert read_results(table, exclude="E")[0].scores.shape == (9, 3)


def test_each_value_is_a_metric_with_its_own_direction():
    table = RUNS.assign(time=RUNS.score * 2)
    score, time = read_results(table, **LONG | {"value": ["score", "time"]}, minimize="time")
    assert (score.reading.metric, score.decreasing.all()) == ("score", True)
    assert (time.reading.metric, time.decreasing.any()) == ("time", False)
    assert_frame_equal(time.scores, score.scores * 2)
    with pytest.raises(ValueError, match="Did you mean 'score'"):
        read_results(table, **LONG, minimize="Score")


def test_missing_results_are_worst_in_each_problems_own_metric():
    table = pd.DataFrame({"metric": ["auc", "loss"], "A": [0.9, 0.1], "B": np.nan}, ["x", "y"])
    (found,) = read_results(table, metric="metric", minimize="loss", missing="worst")
    assert found.scores["B"].tolist() == [-np.inf, np.inf]
    assert found.metrics.to_dict() == {"x": "auc", "y": "loss"}


def test_a_group_joins_the_label_only_if_it_splits_problems():
    (suites,) = read_results(RUNS.assign(suite=RUNS.dataset == "x"), **LONG, group_by="suite")
    assert suites.groups.to_dict() == {"x": "1", "y": "0", "z": "0"}
    both = pd.concat([RUNS.assign(dim=10), RUNS.assign(dim=30)])
    (found,) = read_results(both, **LONG, group_by="dim")
    part = found.subset(found.groups == "30")
    assert list(part.scores.index) == ["x / 30", "y / 30", "z / 30"]
    assert (len(part.runs), part.reading.n_problems) == (6, 3)


def test_the_record_says_what_was_taken_as_what():
    (found,) = read_results(RUNS.assign(time=1.5), **LONG, where="dataset != 'z'")
    assert dict(found.reading.lines()) == {
        "Algorithms": "2, from column 'method': A, B",
        "Problems": "2, from column 'dataset': x, y",
        "Runs": "2 on each problem, from column 'run'",
        "Metric": "score",
        "Averaged": "each algorithm's runs on a problem",
        "Left out": "column 'time'; 4 row(s) that do not meet where=\"dataset != 'z'\"",
    }
    assert json.loads(json.dumps(found.reading.to_dict())) == found.reading.to_dict()


def test_the_record_follows_a_table_until_it_is_changed():
    table = readTable(RUNS, **LONG)
    assert read_results(pickle.loads(pickle.dumps(table)))[0].reading.runs == (2, 2)
    for changed in (table * 2, table[:2], table.rename(columns=str.lower)):
        assert read_results(changed)[0].reading.runs == (1, 1)


def test_a_doubt_is_voiced_once_and_kept():
    with pytest.warns(InputWarning, match="'size' looks like"):
        table = read(WIDE)
    assert "'size' looks like" in read_results(table)[0].reading.doubts[0]


def test_compare_takes_a_long_frame_with_the_same_means():
    assert_frame_equal(compare(RUNS, **LONG).scores, readTable(RUNS, **LONG), check_exact=True)
