"""Tables in the shapes that studies and leaderboards publish, read as the advice says."""

import json

import numpy as np
import pandas as pd
import pytest

from scmamp import InputWarning, readTable
from scmamp.tables.read._results import read_results
from tests.tables.read.test_doubts import (
    COUNTS,
    LONG,
    PROBLEMS,
    TRUE,
    UNKNOWN,
    WIDE,
    followed,
    repeated,
)

NOISE = np.random.RandomState(2).uniform(size=TRUE.shape)


def run_columns(pattern):
    """Three runs of each algorithm, whose mean is the true result."""
    runs = {
        pattern.format(name=name, run=run): TRUE[name] + shift
        for name in TRUE
        for run, shift in enumerate((-0.125, 0, 0.125), 1)
    }
    return pd.DataFrame(runs)


BESIDE = {
    "training results": TRUE.add_suffix("_test").join((TRUE + NOISE / 9).add_suffix("_train")),
    "the best runs": TRUE.add_suffix("_mean").join((TRUE + 0.01).add_suffix("_best")),
    "spreads as large as the means": TRUE.add_suffix("_mean").join(
        (TRUE * (0.5 + NOISE)).add_suffix("_std")
    ),
    "a metric of unknown name": TRUE.add_suffix(" acc").join((TRUE * 70).add_suffix(" Zyklen")),
    "times, where the results have no suffix": TRUE.join((TRUE * 9).add_suffix("_time")),
    "a difference among the metrics": TRUE.add_prefix("acc_")
    .assign(**{"acc_kNN - acc_RF": TRUE.kNN - TRUE.RF})
    .join((TRUE * 9).add_prefix("time_")),
    "the best of each row": TRUE.assign(MAX=TRUE.max(axis=1)),
    "details of the folds": TRUE.add_prefix("auc_").assign(n_test=COUNTS, coverage=NOISE[:, 0] / 9),
    "features": (TRUE * NOISE / 9).add_prefix("feature_").join(TRUE.add_prefix("algo_")),
    "memory": TRUE.assign(max_rss_kb=COUNTS / 7),
}


@pytest.mark.parametrize("table", BESIDE.values(), ids=BESIDE)
def test_only_the_results_are_kept(table):
    np.testing.assert_array_equal(followed(table, "algorithm").scores, TRUE)


@pytest.mark.parametrize(
    "names",
    [
        ["RF_entropy", "DT_entropy", "RF_gini", "DT_gini"],
        ["RF_entropy", "DT_entropy", "RF", "DT"],
        ["CNN_mean", "CNN_max", "RNN_mean", "RNN_max"],
        ["SVM cpu", "RF cpu", "SVM gpu", "RF gpu"],
        ["MOEA/D", "MOEA/D-DE", "DE/rand/1", "DE/best/1"],
        ["one vs rest", "one vs one", "Max-Min", "All-kNN"],
        ["Euclidean distance", "Manhattan distance", "Cosine distance", "Edit distance"],
        ["SVM_acc", "RF_acc", "kNN_acc", "XGB"],
        ["GAIN", "MAP", "DICE", "ERT"],
        ["Model_A", "Model_B", "Baseline", "Ours"],
    ],
)
def test_algorithms_may_have_such_names(names):
    table = (TRUE + NOISE / 4).clip(upper=1).set_axis(names, axis=1)
    assert read_results(table)[0].reading.doubts == ()


def test_a_column_that_ignores_the_problems_is_doubted():
    errors = TRUE.mul(np.logspace(-2, 3, 12), axis=0)
    with pytest.warns(InputWarning, match="'crises' stays near 3.5"):
        read_results(errors.assign(crises=[3.4, 3.6] * 6), decreasing=False, stop=True)
    always_timed_out = errors.assign(other=3600.5)
    assert read_results(always_timed_out, decreasing=False)[0].reading.doubts == ()
    # One that wins everywhere without following the others gets the doubt about units alone.
    with pytest.warns(InputWarning, match="'other' has values near 0.001") as caught:
        read_results(errors.assign(other=1e-3), decreasing=False, stop=True)
    assert len(caught) == 1


def test_a_count_beside_measured_results_is_doubted():
    table = repeated(WIDE, seed=range(3))
    table[list(TRUE)] = table[list(TRUE)] * 9 + np.random.RandomState(0).normal(0, 0.1, (36, 4))
    table["restarts"] = np.arange(36) % 5
    with pytest.warns(InputWarning, match="'restarts' looks like a count"):
        read_results(table, stop=True, problem="dataset", fold="seed")


@pytest.mark.parametrize("pattern", ["{name}-cv{run}", "{name} run {run}", "Fold{run}_{name}"])
def test_runs_in_columns(pattern):
    found = followed(run_columns(pattern), "look like the runs behind one result")
    assert list(found.scores) == list(TRUE)
    np.testing.assert_allclose(found.scores, TRUE, rtol=1e-14)
    assert found.runs.shape == (36, 4)


def test_runs_in_columns_of_a_long_table():
    table = LONG.assign(run1=LONG.auc - 0.125, run2=LONG.auc + 0.125).drop(columns="auc")
    np.testing.assert_allclose(followed(table, "'run1', 'run2'").scores, TRUE, rtol=1e-14)


def test_the_option_takes_bare_numbers_and_missing_runs():
    with pytest.warns(InputWarning, match="'RF' has 2 of 3"):
        table = readTable(run_columns("{name}_{run}").drop(columns="RF_2"), runs_in_columns=True)
    assert table.index.names == ["dataset", "run"]
    assert table.loc["wine", "RF"].isna().tolist() == [False, True, False]
    assert table.loc[("wine", 3), "NB"] == TRUE.NB["wine"] + 0.125
    with pytest.raises(ValueError, match="needs columns whose names differ only"):
        readTable(TRUE, runs_in_columns=True)


@pytest.mark.parametrize("table", [WIDE, LONG], ids=["wide", "long"])
def test_statistics_in_rows(table):
    numbers = table.select_dtypes("number")
    shifts = {"Best": 0.05, "Mean": 0, "Std": -0.3}
    stacked = pd.concat(table.assign(of=name, **(numbers + by)) for name, by in shifts.items())
    found = followed(stacked.reset_index(drop=True), "statistics of the same runs")
    np.testing.assert_array_equal(found.scores, TRUE)


def test_a_column_of_folds_beside_several_metrics():
    table = TRUE.add_suffix("_acc").join(TRUE.add_suffix("_mcc") / 2).reset_index(drop=True)
    found = followed(table.assign(fold=range(1, 13)), "different metrics")
    assert found.scores.shape == (1, 4)
    np.testing.assert_array_equal(found.runs, TRUE)


def test_a_setting_in_decimals_completes_the_labels():
    table = repeated(WIDE, share=[0.1, 0.2, 0.5, 0.9]).assign(day=["Mon", "Tue"] * 24)
    table[list(TRUE)] += np.random.RandomState(0).uniform(0, 0.01, (48, 4))
    found = followed(table.iloc[:-1], "named in column 'dataset' and column 'share'")
    assert found.scores.shape == (47, 4)


MODELS = pd.Index([f"{name}-7B" for name in "abcdefghijkl"], name="Model/adapter")
BOARD = TRUE.set_axis(MODELS).set_axis(["t-one", "t-two", "t-three", "t-four"], axis=1)


@pytest.mark.parametrize(
    "extra",
    [
        {"Model Size (B)": COUNTS / 700, "FLOPs (1E21)": COUNTS / 7},
        {"evaluation_time": COUNTS / 7},
        {"Score": BOARD.mean(axis=1)},
        {"Meta-Ave": BOARD.mean(axis=1)},
        {"prompted": COUNTS % 2},
        {"RTFx": COUNTS / 7},
    ],
    ids=lambda extra: next(iter(extra)),
)
def test_a_leaderboard_loses_its_descriptions(extra):
    np.testing.assert_array_equal(followed(BOARD.assign(**extra), "in the rows").scores, BOARD.T)


def test_a_leaderboard_keeps_problems_of_any_size():
    table = BOARD * [1, 30, 1000, 1e6]
    np.testing.assert_array_equal(followed(table, "in the rows").scores, table.T)


def test_the_problems_names_give_a_leaderboards_metric():
    found = followed(BOARD.add_suffix(" WER").assign(speed=COUNTS / 7), "in the rows")
    assert (found.reading.metric, found.decreasing.any()) == ("wer", False)
    np.testing.assert_array_equal(found.scores, BOARD.T)


@pytest.mark.parametrize(
    "table", [UNKNOWN.set_axis(list(TRUE), axis=1).T, UNKNOWN.set_axis(PROBLEMS).T]
)
def test_famous_names_show_which_way_round_a_table_is(table):
    np.testing.assert_array_equal(followed(table, "well-known").scores, TRUE)


LONG_TABLES = {
    "numbered problems": LONG.assign(dataset=np.tile(range(12), 4), time=LONG.auc * 99).set_axis(
        ["sudoku", "name", "auc", "time"], axis=1
    ),
    "a Portuguese header": LONG.set_axis(["Instância", "Técnica", "Acurácia"], axis=1),
    "a count after the result": LONG.rename(columns={"auc": "x"}).assign(
        time=LONG.auc * 9, steps=COUNTS.repeat(4)
    ),
    "a result for the validation data first": LONG.assign(
        test_auc=LONG.auc, auc=LONG.auc / 2
    ).rename(columns={"auc": "val_auc"}),
    "an accuracy that belongs to the problem": LONG.assign(accuracy=np.tile(TRUE.SVM, 4)),
}


@pytest.mark.parametrize("table", LONG_TABLES.values(), ids=LONG_TABLES)
def test_long_tables(table):
    np.testing.assert_array_equal(followed(table, "one result a row").scores, TRUE)


def test_numbered_algorithms():
    table = LONG.assign(dataset=np.tile(range(12), 4), model=np.repeat(range(4), 12))
    np.testing.assert_array_equal(followed(table, "one result a row").scores, TRUE)


def test_exact_solvers_are_compared_by_their_times():
    objective = np.tile(COUNTS, 4) * (1 + NOISE.ravel() / 1e9)
    table = LONG.rename(columns={"auc": "solve_time"}).assign(objective=objective)
    found = followed(table, "results in column 'solve_time'")
    assert not found.decreasing.any()


def test_a_setting_that_may_be_averaged_joins_a_command_that_is_suggested_anyway():
    table = repeated(LONG, start=["a", "b"])
    assert len(followed(table, "differ in column 'start'").scores) == 24


def test_the_command_says_what_each_of_its_suggestions_compares(command, write):
    table = repeated(
        LONG.assign(model=LONG.model.map(dict(zip(TRUE, UNKNOWN, strict=True)))), way=[*"pq"]
    )
    path = write(table.rename(columns={"model": "kind"}).to_csv(index=False))
    message, first = command.follow(path)
    assert "Or else, this one compares 2 algorithms ('p', 'q') on 48 problems" in message
    assert "This command compares 4 algorithms ('alder', 'birch', 'cedar' and 1" in message
    assert first["data"]["algorithms"] == list(UNKNOWN)
    assert command.follow(path, choice=1)[1]["data"]["algorithms"] == ["p", "q"]


def test_a_plain_long_table_gets_one_suggestion(command, write):
    assert command.error(write(LONG.to_csv(index=False))).count("scmamp compare") == 1


def test_a_grid_of_labels_may_be_a_long_table():
    table = LONG.set_axis(["Dataset", "Aligner", "SP"], axis=1).assign(TC=LONG.auc / 2)
    np.testing.assert_array_equal(followed(table, "column 'Aligner'").scores, TRUE)


def test_unlabelled_runs_of_one_problem(command, write):
    path = write(LONG[["model", "auc"]].assign(f1=LONG.auc / 2).to_csv(index=False))
    message, result = command.follow(path, "--rho", "0")
    assert "taken for the runs of one" in message
    assert result["reading"]["runs"] == [12, 12]


def test_the_suggested_correlation_follows_from_the_folds(command, write):
    table = TRUE.assign(run=np.repeat([1, 2, 3], 4), fold=[1, 2, 3, 4] * 3)
    message, result = command.follow(write(table.to_csv(index=False)))
    assert "4-fold cross-validation" in message
    assert result["settings"]["rho"] == 0.25
    seeds = write(TRUE[:5].assign(seed=range(5)).to_csv(index=False))
    assert "scmamp compare" not in command.error(seeds, "--fold", "seed")


def with_cells(cell):
    return TRUE.map(cell.format).to_csv()


@pytest.mark.parametrize("cell", ["{}s", "{} ms", "{} MB"])
def test_a_unit_that_every_number_has(write, cell):
    pd.testing.assert_frame_equal(readTable(write(with_cells(cell))), TRUE)


def test_units_that_differ_are_refused(write):
    path = write("x,A,B\np,1.5 s,2.5 min\nq,2.5 s,3.5 min\n")
    for options in ({}, {"first_number": True}):
        with pytest.raises(ValueError, match="is not a number"):
            readTable(path, **options)


@pytest.mark.parametrize("cell", ["{}/0.5", "{} ± 0.1 / 0.2 ± 0.3", "{} (3/10)"])
def test_several_numbers_in_a_cell(write, cell):
    np.testing.assert_array_equal(
        followed(write(with_cells(cell)), "its first number").scores, TRUE
    )


def test_a_mark_for_a_missing_result(write):
    with pytest.warns(InputWarning, match="Dropped 1 of 13"):
        found = followed(write(TRUE.to_csv() + "new,0.5,X,0.5,0.5\n"), "pass na='X'")
    np.testing.assert_array_equal(found.scores, TRUE)


def test_remarks_without_a_header(write):
    text = WIDE.assign(x="see below").to_csv(index=False).replace(",x\n", ",\n", 1)
    np.testing.assert_array_equal(followed(write(text), "column 6").scores, TRUE)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    "side",
    [
        pd.DataFrame({"Total": [12], "Wins": [3]}),
        pd.DataFrame(NOISE[:, :2], columns=["", ""]),
        TRUE.rank(axis=1).reset_index(drop=True),
    ],
    ids=["sums", "scraps", "ranks"],
)
def test_cells_to_the_right_of_the_table(tmp_path, suffix, side):
    table, path = pd.concat([WIDE.assign(**{"": None}), side], axis=1), tmp_path / f"a{suffix}"
    (table.to_csv if suffix == ".csv" else table.to_excel)(path, index=False)
    with pytest.warns(InputWarning, match="to the right of the table, beyond the empty column 6"):
        pd.testing.assert_frame_equal(readTable(path), TRUE)


def test_an_empty_column_may_part_the_algorithms(write):
    table = WIDE.assign(**{"": None})[["dataset", "SVM", "RF", "", "kNN", "NB"]]
    pd.testing.assert_frame_equal(readTable(write(table.to_csv(index=False))), TRUE)


def test_two_header_rows_with_empty_columns_and_a_footer(write):
    lines = ["," + ",,,".join(TRUE) + ",", "Instance," + ",,".join(["Profit,CPU"] * 4)]
    for name, row in TRUE.iterrows():
        lines.append(f"{name}," + ",,".join(f"{value},{value * 50:.1f}" for value in row))
    lines += ["," + ",,".join(["0.5,20"] * 4), "# BEST," + ",,".join(["3,4"] * 4)]
    np.testing.assert_array_equal(followed(write("\n".join(lines) + "\n"), "empty").scores, TRUE)


def test_numbers_in_the_upper_header_row(write):
    table = pd.concat({10: TRUE, 30: TRUE}, axis=1).rename_axis(columns=["size", "method"])
    assert list(readTable(write(table.to_csv())))[3:5] == ["10 NB", "30 SVM"]


def test_json_records_under_their_names(write):
    records = {name: {"kind": "x", **row} for name, row in TRUE.iterrows()}
    np.testing.assert_array_equal(followed(write(json.dumps(records)), "'kind'").scores, TRUE)


def test_json_records_beside_a_summary(write):
    content = {"version": 1, "summary": [{"n": 4}], "results": WIDE.to_dict("records")}
    with pytest.warns(InputWarning, match="longest list of records, 'results'"):
        pd.testing.assert_frame_equal(readTable(write(json.dumps(content))), TRUE)
