"""Small tables in the shapes that researchers keep, through the command."""

from pathlib import Path

import numpy as np
import pytest

from scmamp import InputWarning, readTable

CASES = Path(__file__).with_name("cases")
TREES = ["Alder", "Birch", "Cedar"]
SOLVERS = ("--algorithm", "Solver", "--value", "Value")


def ranking(result):
    return [row["algorithm"] for row in result["summary"]]


def mean_ranks(result):
    return [round(row["mean_rank"], 2) for row in result["summary"]]


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("models_in_rows.csv", "--transpose"),
        ("descriptors_last.csv", "'series_len', 'n_events'"),
        ("mixed_direction.csv", "--minimize logloss"),
        ("sparse.csv", "'Dogwood' (9), 'Elm' (9). Rank them last with --missing worst"),
        ("summary_rows.csv", "'Mean rank', 'Wins'"),
        ("tally_row.xlsx", "--lower-is-better"),
    ],
)
def test_the_suggested_command_finds_the_true_ranking(command, name, named):
    message, result = command.follow(CASES / name)
    assert named in message
    assert (ranking(result), mean_ranks(result)) == (TREES, [1, 2, 3])
    assert len(result["data"]["problems"]) == 10


def test_years_are_labels(command):
    _, result = command.follow(CASES / "years.csv")
    assert result["data"]["algorithms"] == ["SVM", "RF", "kNN"]
    assert result["data"]["problems"] == [str(year) for year in range(1990, 2026, 5)]


def test_the_metrics_of_one_algorithm_get_no_command(command):
    message = command.error(CASES / "metrics_as_columns.csv")
    assert "The columns hold different metrics" in message
    assert "scmamp compare" not in message


def test_metrics_in_the_columns_names(command):
    message, result = command.follow(CASES / "metric_suffixes.csv")
    assert "The columns hold different metrics" in message
    assert result["data"]["algorithms"] == ["SVM_acc", "RF_acc", "kNN_acc"]


def test_a_column_in_percent_is_named_before_the_findings(command):
    status, out, _ = command.run(CASES / "one_column_in_percent.csv")
    text = " ".join(out.split())
    assert status == 0
    assert text.index("Column 'Ours' has values near 74.1") < text.index("mean rank")


@pytest.mark.parametrize(
    "given",
    [
        (),
        ("--problem", "Case", *SOLVERS),
        ("--problem", "Case", "Measure", *SOLVERS),
        ("--problem", "Case", "--fold", "Run", *SOLVERS),
        ("--problem", "Case", "--fold", "Run", "Measure", *SOLVERS),
        ("--problem", "Case", "--repeated", "mean", *SOLVERS),
        ("--problem", "Case", "--repeated", "keep", *SOLVERS),
        ("--problem", "Case", "--exclude", "Measure", *SOLVERS),
        ("--problem", "Case", "--as-is", *SOLVERS),
    ],
)
def test_metrics_are_never_pooled(command, given):
    message, result = command.follow(CASES / "several_metrics.csv", *given)
    assert "several metrics in column 'Measure'" in message
    assert (ranking(result), mean_ranks(result)) == (TREES, [1, 2, 3])
    assert len(result["data"]["problems"]) == 6


def test_read_table_offers_one_metric():
    options = {"problem": "Case", "algorithm": "Solver", "value": "Value"}
    with pytest.raises(ValueError, match="where='Measure == \"Error\"'") as caught:
        readTable(CASES / "several_metrics.csv", **options)
    table = readTable(CASES / "several_metrics.csv", **options, **caught.value.remedy)
    assert table.loc["task1", "Alder"] == pytest.approx(0.2815)


def test_leaving_out_the_metrics_column_does_not_hide_it(command):
    _, result = command.follow(CASES / "mixed_direction.csv", "--exclude", "metric")
    assert mean_ranks(result) == [1, 2, 3]


@pytest.mark.parametrize("given", [(), ("--algorithm", "Algorithm", "--value", "Result")])
def test_a_dimension_is_not_averaged_away(command, given):
    message, result = command.follow(
        CASES / "dimension_averaged.csv", "--problem", "Function", *given
    )
    assert "differ in column 'Dimension'" in message
    assert len(result["data"]["problems"]) == 30


def test_infinity_ranks_last(command):
    result = command.result(CASES / "timeouts.csv", "--lower-is-better")
    assert (ranking(result), mean_ranks(result)) == (["GA", "SA", "Exact"], [1.67, 2, 2.33])


def test_a_timeout_in_words_ranks_last_too(command, write):
    path = write((CASES / "timeouts.csv").read_text("utf-8").replace("inf", "timeout"))
    _, result = command.follow(path, "--lower-is-better")
    assert (ranking(result), mean_ranks(result)) == (["GA", "SA", "Exact"], [1.67, 2, 2.33])
    dropping = command.result(path, "--lower-is-better", "--na", "timeout")
    assert "it is 'Exact' without them, but 'GA' with --missing worst" in dropping["warnings"]


@pytest.mark.parametrize(
    ("name", "algorithms", "first_row"),
    [
        ("two_header_rows.xlsx", TREES, [0.718, 0.665, 0.641]),
        ("pandas_multiindex.csv", ["RF", "SVM", "kNN"], [0.877, 0.716, 0.707]),
        ("experiment.arff", ["-H 4", "-H 8", "-H 4,4"], [86.7, 82.1, 79.2]),
        (
            "weka_marks.csv",
            ["(1) rules.ZeroR", "(2) rules.OneR", "(3) trees.J48"],
            [33.33, 92.53, 94.73],
        ),
        ("plus_spread.csv", TREES[:2], [0.73, 0.74]),
        ("missing_with_spread.csv", TREES, [0.719, 0.676, 0.638]),
        ("dotted_dates.csv", ["SVM", "RF", "kNN"], [0.779, 0.933, 0.65]),
    ],
)
def test_read_with_no_option(command, name, algorithms, first_row):
    data = command.result(CASES / name)["data"]
    assert data["algorithms"] == algorithms
    assert data["scores"][0] == pytest.approx(first_row)


def test_wekas_options_name_the_algorithms(command):
    result = command.result(CASES / "experiment.arff")
    assert (ranking(result)[0], len(result["data"]["problems"])) == ("-H 4", 6)


def test_a_gap_with_a_spread_is_a_gap():
    with pytest.warns(InputWarning, match="No algorithm has a result in row 'task11'"):
        table = readTable(CASES / "missing_with_spread.csv")
    assert np.isnan(table.loc["task11"]).all()


def test_a_dotted_date_is_a_label():
    assert readTable(CASES / "dotted_dates.csv").index[0] == "01.01.2024"


def test_as_is_turns_a_stop_into_a_warning(command):
    result = command.result(CASES / "descriptors_last.csv", "--as-is")
    assert len(ranking(result)) == 5
    assert "--exclude series_len n_events" in result["warnings"]


def test_the_suggested_command_keeps_the_other_flags(command):
    _, result = command.follow(CASES / "models_in_rows.csv", "--alpha", "0.1", "--lower-is-better")
    assert (result["settings"]["alpha"], ranking(result)) == (0.1, TREES[::-1])


def test_runs_are_not_problems(command, outside_data):
    given = ("--problem", "Size", "Radius", "--repeated", "keep")
    message, result = command.follow(outside_data / "blum2015.csv", *given)
    assert "The 900 rows have only 30 distinct labels" in message
    assert len(result["data"]["problems"]) == 30
