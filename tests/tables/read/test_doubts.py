"""Each doubt is raised by name, its advice leads to the true table, and clean tables raise none."""

import numpy as np
import pandas as pd
import pytest

from scmamp import InputWarning, readTable
from scmamp.tables.read._results import Misread, read_results

PROBLEMS = "iris wine glass sonar ecoli yeast heart pima adult car zoo vote".split()  # noqa: SIM905
RANDOM = np.random.RandomState(0)
TRUE = pd.DataFrame(
    (RANDOM.uniform(0.6, 0.9, (12, 1)) - RANDOM.uniform(0, 0.05, (12, 4)) - [0, 0.05, 0.1, 0.15]),
    pd.Index(PROBLEMS, name="dataset"),
    ["SVM", "RF", "kNN", "NB"],
).round(3)
WIDE = TRUE.reset_index()
LONG = WIDE.melt("dataset", var_name="model", value_name="auc")
COUNTS = RANDOM.randint(50, 5000, 12)
#: The same table under names that nobody knows.
UNKNOWN = TRUE.set_axis([f"{name[::-1]}x" for name in PROBLEMS]).set_axis(
    ["alder", "birch", "cedar", "elm"], axis=1
)
ROLES = {"problem": "dataset", "algorithm": "model", "value": "auc"}


def followed(table, message, **options):
    """The first metric's results, under the options that a strong doubt suggests."""
    with pytest.raises(Misread, match=message) as caught:
        read_results(table, stop=True, **options)
    assert caught.value.remedy
    return read_results(table, stop=True, **options | caught.value.remedy)[0]


def repeated(table, **columns):
    """The rows once for each of the values of a new column."""
    ((name, values),) = columns.items()
    return pd.concat([table.assign(**{name: value}) for value in values], ignore_index=True)


def with_row(table, label, values):
    return pd.concat([table, pd.DataFrame([values], [label], table.columns)])


MISREAD = {
    "an unnamed count": (TRUE.assign(zeilen=COUNTS), "'zeilen' looks like a description"),
    "a count among the algorithms": (
        TRUE.assign(classes=COUNTS % 7 + 2)[["SVM", "classes", "RF", "kNN", "NB"]],
        "'classes' looks like a description",
    ),
    "a ratio between counts": (
        TRUE.assign(a=COUNTS, imbalance=COUNTS / 5001, b=COUNTS[::-1] * 10),
        "'a', 'imbalance', 'b' each look like a description",
    ),
    "a block of descriptions": (
        TRUE.assign(a=COUNTS, ratio=COUNTS / 5001, avg_len=COUNTS / 70, ts_len=COUNTS[::-1]),
        "'a', 'ratio', 'avg_len', 'ts_len' each look like a description",
    ),
    "a percentage beside a count": (
        TRUE.assign(n_rows=COUNTS, fremd=COUNTS[::-1] / 301),
        "'n_rows', 'fremd' each look like a description",
    ),
    "a mean of the columns before it": (
        TRUE[["SVM", "RF"]].assign(Mean_perf=lambda t: t.mean(axis=1)).join(TRUE[["kNN", "NB"]]),
        "'Mean_perf' looks like a summary",
    ),
    "a long table with a mean and a spread": (
        LONG.set_axis(["env", "algo", "mean_reward"], axis=1).assign(
            std_reward=LONG.auc / 9, episodes=COUNTS.repeat(4), steps=COUNTS.repeat(4) * 7
        ),
        "results in column 'mean_reward'",
    ),
    "a long table with unnamed labels and some known metrics": (
        LONG.set_axis([*"xy", "auc"], axis=1).assign(
            **dict.fromkeys(("recall", "nmi", "ami", "ari"), LONG.auc / 2)
        ),
        "algorithms in column 'y'",
    ),
    "training and test results": (
        pd.concat([LONG.assign(split="train", auc=1.0), LONG.assign(split="test")]),
        "look like parts of the data",
    ),
    "training and test results, side by side": (
        pd.concat([WIDE.assign(split="train", SVM=1.0), WIDE.assign(split="test")]),
        "look like parts of the data",
    ),
    "learning curves": (
        pd.concat([LONG.assign(iter=i, auc=LONG.auc * (i / 10)) for i in range(1, 11)]),
        "look like the steps of a run",
    ),
    "a setting in blocks": (TRUE.assign(noise=np.repeat([0.1, 0.2], 6)), "'noise' looks like"),
    "the best known": (TRUE.assign(BKS=TRUE.max(axis=1)), "'BKS' looks like the optimum"),
    "an unnamed mean": (TRUE.assign(x=TRUE.mean(axis=1).round(3)), "'x' looks like a summary"),
    "a difference": (TRUE.assign(x=(TRUE.SVM - TRUE.NB).round(3)), "'x' looks like the difference"),
    "a ratio": (TRUE.assign(x=TRUE.SVM / TRUE.NB), "'x' looks like the difference or ratio"),
    "a long table with a result and a time": (
        LONG.rename(columns={"model": "y"}).assign(
            jobs=np.tile(COUNTS, 4), z=LONG.auc, time=COUNTS.repeat(4) / 7
        )[["dataset", "jobs", "y", "z", "time"]],
        "results in column 'z'",
    ),
    "a total": (TRUE.assign(Total=TRUE.sum(axis=1)), "'Total' looks like a summary"),
    "spreads": (TRUE.join(TRUE.add_suffix("_std") / 50), "each look like a spread"),
    "a time": (TRUE.assign(runtime=COUNTS / 7), "'runtime' looks like another metric"),
    "times beside the results": (TRUE.join(TRUE.add_suffix("_time") * 9), "different metrics"),
    "remarks": (WIDE.assign(source="UCI"), "text, such as 'UCI'"),
    "an unnamed mean row": (with_row(TRUE, "alle", TRUE.mean().round(3)), "'alle' looks like"),
    "a row of ranks": (with_row(TRUE, "R", [1.1, 1.9, 3, 4]), "'R' looks like an average"),
    "a mean on top": (with_row(TRUE[::-1], "Average", TRUE.mean())[::-1], "'Average' looks like"),
    "a footer with text": (with_row(TRUE, "p-value", ["<0.01"] * 4), "'p-value' looks like"),
    "a footer with no label": (
        with_row(TRUE, None, TRUE.mean()).reset_index(names="dataset"),
        "empty",
    ),
    "models in rows": (TRUE.T.rename_axis("Method"), "named in column 'Method'"),
    "a leaderboard": (
        TRUE.T.assign(**{"Params (M)": [7.1, 70.2, 13.5, 30.0], "Average": TRUE.mean()}),
        "'Params .M.' describes a model",
    ),
    "models in rows, with a footer": (
        with_row(TRUE.T, "Mean", TRUE.T.mean()).rename_axis("model"),
        "'Mean' looks like an average",
    ),
    "models and seeds in rows": (
        repeated(TRUE.T.reset_index(names="model"), seed=[1, 2, 3]),
        "algorithms seem to be named in column 'model'",
    ),
    "a long table": (LONG, "one result a row"),
    "a long table with no known name": (
        LONG.set_axis([*"xyz"], axis=1),
        "algorithms in column 'y'",
    ),
    "a long table with other columns": (
        repeated(LONG.assign(train_auc=1.0, seconds=LONG.auc * 3, host="a"), seed=[7, 42]),
        "results in column 'auc'",
    ),
    "a long table with a count of errors": (
        LONG.rename(columns={"auc": "harrell"}).assign(errors=LONG.index // 40),
        "results in column 'harrell'",
    ),
    "variances": (TRUE.join(TRUE.add_suffix("_var") / 50), "each look like a spread"),
    "a long table in the index": (LONG.set_index(["dataset", "model"]), "one result a row"),
    "folds in a column": (repeated(WIDE, fold=[1, 2, 3]), "'iris' is repeated"),
    "runs that repeat the index": (pd.concat([TRUE] * 3), "36 rows have only 12 distinct labels"),
}


@pytest.mark.parametrize(("table", "message"), MISREAD.values(), ids=MISREAD)
def test_the_advice_leads_to_the_true_table(table, message):
    scores = followed(table, message).scores
    assert (list(scores.index), list(scores.columns)) == (PROBLEMS, list(TRUE))
    np.testing.assert_array_equal(scores, TRUE)


def test_without_stopping_a_strong_doubt_is_a_warning_with_its_advice():
    with pytest.warns(InputWarning, match=r"pass exclude=\['zeilen'\]"):
        assert readTable(TRUE.assign(zeilen=COUNTS)).shape == (12, 5)


def test_naming_the_algorithms_confirms_them():
    assert readTable(TRUE.assign(zeilen=COUNTS), algorithms=["SVM", "zeilen"]).shape == (12, 2)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(12, name="fold"),
        pd.Index([f"split{i}_test_score" for i in range(12)]),
        pd.Index([f"Fold {i}" for i in range(12)], name="x"),
    ],
)
def test_folds_are_not_problems(index):
    found = followed(TRUE.set_axis(index), "look like folds or runs")
    assert (found.scores.shape, found.runs.shape, found.paired) == ((1, 4), (12, 4), True)


def test_folds_in_the_columns():
    table = TRUE.T.set_axis([f"fold{i}" for i in range(12)], axis=1)
    assert followed(table, "names like 'fold0'").runs.shape == (12, 4)


def test_a_fold_is_no_part_of_a_problem():
    found = followed(repeated(WIDE, fold=[1, 2]), "folds or runs", problem=["dataset", "fold"])
    assert (len(found.scores), len(found.runs)) == (12, 24)


@pytest.mark.parametrize("names", [["function", "dimension"], None])
def test_a_setting_in_the_index_is_no_fold(names):
    table = (
        pd.concat({10: TRUE, 30: TRUE * 2, 50: TRUE * 3})
        .swaplevel()
        .rename_axis(names or [None] * 2)
    )
    assert len(followed(table, "look like a setting").scores) == 36


def test_round_numbers_in_the_index_are_doubted_as_folds():
    with pytest.warns(InputWarning, match="'10', '30', '50'. look like a setting"):
        read_results(pd.concat(dict.fromkeys([10, 30, 50], TRUE)).swaplevel(), stop=True)


def test_the_levels_after_the_first_are_folds_unless_named_as_settings():
    table = pd.concat({(i, j): TRUE for i in (1, 2) for j in (1, 2, 3)}).reorder_levels([2, 0, 1])
    assert len(read_results(table)[0].scores) == 12
    assert len(read_results(table.rename_axis(["f", "dim", "run"]))[0].scores) == 24


def test_a_setting_is_known_by_its_effect():
    table = repeated(LONG, rauschen=[5, 20, 50])
    table["auc"] -= table["rauschen"] / 200
    assert len(followed(table, "differ in column 'rauschen'", **ROLES).scores) == 36
    seeds = repeated(LONG, zufall=[5, 20, 50])
    seeds["auc"] += RANDOM.normal(0, 0.01, len(seeds))
    assert read_results(seeds, **ROLES)[0].reading.averaged == ("zufall",)


def test_variants_of_an_algorithm_are_not_its_runs():
    table = repeated(LONG, x=["a", "b"]).assign(x=lambda t: t.model + t.x)
    assert followed(table, "differ in column 'x'", **ROLES).scores.shape == (12, 8)


def test_a_balanced_column_of_numbers_is_a_setting():
    table = repeated(LONG.set_axis([*"xyz"], axis=1), reused=[0, 1, 2])
    assert list(followed(table, "results in column 'z'").scores) == list(TRUE)


def test_the_metric_that_was_tuned_for_is_a_setting():
    table = repeated(LONG.assign(recall=LONG.auc / 2), tuning_metric=["auc", "recall"])
    table["validation_score"] = table.auc + 0.01
    table["auc"] -= (table.tuning_metric == "recall") / 100
    assert followed(table, "differ in column 'tuning_metric'", **ROLES).scores.size == 96


def test_runs_that_are_called_iterations_are_averaged():
    table = repeated(LONG, iteration=range(10))
    table["auc"] += np.random.RandomState(1).normal(0, 0.01, len(table))
    assert read_results(table, **ROLES)[0].reading.doubts == ()


def test_two_suites_may_share_a_problems_name():
    table = pd.concat([LONG.assign(suite="a"), LONG[LONG.dataset == "iris"].assign(suite="b")])
    with pytest.warns(InputWarning, match=r"pass problem=\['dataset', 'suite'\]"):
        read_results(table, stop=True, **ROLES)
    assert len(read_results(table, **ROLES | {"problem": ["dataset", "suite"]})[0].scores) == 13


def test_a_setting_may_have_fewer_runs_than_another():
    table = repeated(LONG, seed=range(4))
    table["start"] = np.where(table.seed == 0, "greedy", "random")
    with pytest.warns(InputWarning, match="differ in column 'start'"):
        read_results(table, stop=True, **ROLES)


def test_advice_keeps_the_condition_that_was_given():
    table = with_row(TRUE, None, TRUE.max()).reset_index(names="dataset")
    found = followed(table, "empty", where=f"SVM > {TRUE.SVM.min()}")
    assert len(found.scores) == 11


def test_advice_for_one_problem_names_the_correlation(command, write):
    path = write(TRUE.set_axis([f"fold{i}" for i in range(12)]).rename_axis("x").to_csv())
    assert "needs --rho, their correlation" in command.error(path)
    message, result = command.follow(path, "--rho", "0.0833")
    assert "correlation" not in message
    assert result["data"]["algorithms"] == list(TRUE)


def test_metrics_are_known_by_their_scales():
    table = pd.concat([LONG.assign(was="Güte"), LONG.assign(was="Dauer", auc=LONG.auc * 500)])
    found = followed(table.rename(columns={"auc": "wert"}), "'was'", **ROLES | {"value": "wert"})
    np.testing.assert_array_equal(found.scores, TRUE)


def test_a_result_that_mixes_two_metrics():
    binary = LONG.dataset.isin(PROBLEMS[:6])
    table = LONG.assign(auc=LONG.auc.where(binary), logloss=(1 - LONG.auc).where(~binary))
    table["result"] = table.auc.fillna(table.logloss)
    with pytest.warns(InputWarning):
        found = followed(table, "'auc', 'logloss' by turns", **ROLES | {"value": "result"})
    np.testing.assert_array_equal(found.scores, TRUE[:6])


def test_opposite_rankings_betray_a_loss():
    table = pd.concat([TRUE[:6].assign(kind="binary"), (2 - TRUE[6:]).assign(kind="multiclass")])
    found = followed(table, "the reverse of that on 'multiclass'")
    assert found.decreasing.tolist() == [True] * 6 + [False] * 6


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (LONG.rename(columns={"auc": "RMSE"}), ROLES | {"value": "RMSE"}),
        (TRUE.add_suffix("_error"), {}),
    ],
)
def test_a_metrics_name_gives_its_direction(table, options):
    assert not followed(table, "Lower is usually better", **options).decreasing.any()


def test_the_results_name_gives_the_direction_of_every_metric():
    table = repeated(LONG.rename(columns={"auc": "time"}), phase=["fit", "predict"])
    options = ROLES | {"value": "time", "metric": "phase"}
    assert not followed(table, "Lower is usually better", **options).decreasing.any()


def test_a_negated_loss_is_maximised():
    table = LONG.assign(rmse=-LONG.auc)
    assert read_results(table, **ROLES | {"value": "rmse"})[0].decreasing.all()


def test_the_direction_is_doubted_after_read_table_too():
    table = readTable(LONG.rename(columns={"auc": "error"}), **ROLES | {"value": "error"})
    assert not followed(table, "Lower is usually better in 'error'").decreasing.any()


def test_a_files_name_hints_at_the_direction(write):
    with pytest.warns(InputWarning, match="name suggests.*decreasing=False"):
        read_results(write(TRUE.to_csv(), "test_errors.csv"), stop=True)
    assert read_results(write(TRUE.to_csv(), "time_series.csv"))[0].reading.doubts == ()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TRUE.assign(RF=TRUE.RF * 100), "'RF' has values near"),
        (TRUE.assign(RF=(TRUE.RF * 100).round()), "'RF' has values near"),
        ((TRUE * 100).assign(RF=TRUE.RF), "'RF' has values near 0"),
        (TRUE.add_suffix("_mittel").join(TRUE.add_suffix("_streu") / 50), "'SVM_streu'.* near"),
        (TRUE.assign(x=COUNTS / 701), "'x' has values near"),
        (TRUE.assign(Best=TRUE.RF + 0.001), "'Best' looks like the optimum"),
        (UNKNOWN.T, "the columns differ more than the rows"),
        (UNKNOWN.rename(columns={"alder": "PPO"}).T, "fewer than the columns"),
        (TRUE.T.rename_axis("benchmark"), "names of well-known algorithms"),
    ],
)
def test_weak_evidence_only_warns(table, message):
    if message.startswith("the columns"):
        table = table + np.linspace(0, 2, 12)
        table = table.add([0.6, 0.4, 0.2, 0], axis=0)
    with pytest.warns(InputWarning, match=message):
        read_results(table, stop=True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TRUE.set_axis([f"run{i}" for i in range(4)], axis=1), "the runs of one algorithm"),
        (TRUE[:3].set_axis(["accuracy", "f1", "recall"]), "several metrics.*read as problems"),
        (TRUE.T.iloc[:, :3].set_axis(["accuracy", "f1", "time"], axis=1), "different metrics"),
        (
            pd.DataFrame(
                {"image_size": [224, 256], "width": [768, 896], "gmacs": [7.4, 12.4], "x": [9, 8]},
                pd.Index(["small", "large"], name="model"),
            ),
            "describe the algorithms",
        ),
        (LONG[LONG.model == "RF"].pipe(repeated, run=[1, 2]), "only 'RF'"),
        (
            repeated(WIDE, run=[1, 2]).assign(dataset=lambda t: t.dataset.mask(t.index % 2 == 1)),
            "empty",
        ),
    ],
)
def test_no_advice_where_none_would_be_right(table, message):
    with pytest.raises(Misread, match=message) as caught:
        read_results(table, stop=True)
    assert caught.value.remedy == {}


def test_a_corner_cell_may_name_the_header():
    table = TRUE.rename_axis("Estimators:").rename(columns={"NB": "k-AVG"})
    assert read_results(table)[0].reading.doubts == ()
    assert read_results(TRUE.rename_axis("Method"))[0].reading.doubts == ()
    table = UNKNOWN[["alder"]].assign(birch=UNKNOWN.birch + 0.05).rename_axis("Method")
    with pytest.warns(InputWarning, match="named in column 'Method'"):
        read_results(table, stop=True)


def test_models_in_rows_with_two_metrics_for_each_problem():
    table = TRUE.T.add_suffix("_acc").join(TRUE.T.add_suffix("_time") * 9).rename_axis("model")
    np.testing.assert_array_equal(followed(table, "another metric").scores, TRUE)


def test_an_algorithm_like_another_is_no_difference_from_a_perfect_one():
    table = pd.DataFrame({"Exact": 0.0, "A": TRUE.SVM, "B": TRUE.SVM + COUNTS / 1e7})
    assert read_results(table, decreasing=False)[0].reading.doubts == ()


def test_an_algorithm_midway_between_two_others_is_no_mean():
    table = pd.DataFrame({"A": TRUE.SVM, "C": TRUE.SVM + 0.02, "B": TRUE.SVM + 0.01})
    assert read_results(table)[0].reading.doubts == ()


#: Real algorithms, whose names hold the words that also name other things.
TRICKY = [
    *("N-BEATS", "Time-CNN", "InceptionTime", "GD", "CE", "MO-SD", "Mean shift", "k-Means"),
    *("No pruning", "Policy Iteration", "Our method", "Best-first", "LambdaRank", "n-gram"),
]


@pytest.mark.parametrize("seed", range(12))
def test_clean_tables_raise_no_doubt(seed):
    random = np.random.RandomState(seed)
    k = [2, 3, 5, 7][seed % 4]
    levels = random.normal(size=(12, 1)) + random.normal(0, 0.3, (12, k)) + random.normal(0, 0.3, k)
    hundred_times_slower = np.exp(levels) * [100, *[1] * (k - 1)]
    higher = [1 / (1 + np.exp(-levels)), random.poisson(np.exp(3 + levels)), np.sort(levels > 0, 0)]
    lower = [
        hundred_times_slower,
        random.uniform(1, 3, (12, k)) * [100, *[1] * (k - 1)],
        np.sort(np.minimum(np.exp(7 + 2 * levels), 3600), axis=0),
        np.where(levels < -0.5, 0, 10 ** (3 * levels)),
    ]
    for decreasing, tables in ((True, higher), (False, lower)):
        for values in tables:
            table = pd.DataFrame(values, PROBLEMS, random.choice(TRICKY, k, replace=False))
            assert read_results(table, decreasing=decreasing)[0].reading.doubts == ()


def test_a_metric_whose_longer_name_may_mean_higher_is_better_only_warns(command, tmp_path):
    path = tmp_path / "results.csv"
    LONG.rename(columns={"auc": "survival_time"}).to_csv(path, index=False)
    roles = "--problem", "dataset", "--algorithm", "model", "--value", "survival_time"
    result = command.result(path, *roles)
    assert result["best"] == ["SVM"]
    assert "Lower is usually better in 'survival_time'" in str(result["reading"]["doubts"])
