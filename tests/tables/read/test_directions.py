"""Whether higher is better, in tables that name no known metric."""

import numpy as np
import pandas as pd
import pytest

from scmamp import InputWarning, compare
from scmamp.tables.read._results import read_results
from tests.tables.read.test_doubts import COUNTS, LONG, ROLES, TRUE, followed

COSTS = (2 - TRUE).mul(COUNTS, axis=0)


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (TRUE, "cv_rmse_comparison.csv"),
        (TRUE, "Mean-IGD+.csv"),
        (COSTS, "elapsed.csv"),
        (COSTS, "errors_results.csv"),
        (COSTS, "a_vs_b_runtimes.csv"),
    ],
)
def test_a_files_name_that_leaves_no_doubt(write, table, name):
    assert not followed(write(table.to_csv(), name), "name suggests").decreasing.any()


@pytest.mark.parametrize("name", ["InceptionTime.csv", "error_analysis.csv", "hinge_loss_svm.csv"])
def test_an_everyday_word_in_a_files_name_yields_to_accuracies(write, name):
    assert read_results(write(TRUE.to_csv(), name))[0].reading.doubts == ()


@pytest.mark.parametrize("name", ["Qloss", "timetrain", "relERT", "avg_deviation"])
def test_metrics_with_compound_names(name):
    table = LONG.assign(auc=LONG.auc * 500).rename(columns={"auc": name})
    assert not followed(table, "one result a row").decreasing.any()


@pytest.mark.parametrize("name", ["SP", "avg rank", "Euclidean distance"])
def test_a_doubtful_name_yields_to_accuracies(name):
    found = read_results(LONG.rename(columns={"auc": name}), **ROLES | {"value": name})[0]
    assert (found.reading.doubts, found.reading.direction_assumed) == ((), True)


def test_the_best_run_lies_below_the_mean():
    table = LONG.assign(mean_fitness=LONG.auc * 500, best_fitness=LONG.auc * 300).drop(
        columns="auc"
    )
    assert not followed(table, "values in column 'best_fitness' suggest").decreasing.any()


def test_test_functions_are_minimised():
    names = ["Ackley", "Sphere", "Rastrigin", "Levy"]
    with pytest.warns(InputWarning, match="usually minimised.*decreasing=False"):
        read_results(COSTS[:4].set_axis(names), stop=True)
    assert read_results(TRUE[:4].set_axis(names))[0].reading.doubts == ()


def test_ranks():
    assert not followed(TRUE.rank(axis=1), "are ranks").decreasing.any()


def test_the_best_known_value_lies_below():
    found = followed(COSTS.assign(BKS=COSTS.min(axis=1)), "values in column 'BKS' suggest")
    assert not found.decreasing.any()


def test_a_cost_whose_best_known_value_lies_above_is_maximised():
    table = COSTS.add_suffix(" cost").assign(**{"Best known": COSTS.max(axis=1)})
    assert followed(table, "'Best known'").decreasing.all()


@pytest.mark.parametrize(("winner", "higher"), [(COSTS.idxmin, False), (COSTS.idxmax, True)])
def test_a_column_that_names_the_winners(winner, higher):
    found = followed(COSTS.assign(Best=winner(axis=1)), "text, such as")
    assert (found.decreasing.all(), found.reading.direction_assumed) == (higher, False)


def test_results_that_fail_upwards():
    failures = np.random.RandomState(0).lognormal(0, 4, (20, 8))
    table = pd.DataFrame(100 + failures, [f"p{i}" for i in range(20)], [*"qrstuvwx"])
    with pytest.warns(InputWarning, match="lie far above the rest.*decreasing=False"):
        read_results(table, stop=True)


def test_one_algorithm_may_be_far_ahead():
    table = pd.concat([COSTS, COSTS + 1]).reset_index(drop=True).assign(SVM=lambda t: t.SVM * 2)
    assert read_results(table)[0].reading.doubts == ()


def test_the_summary_says_when_the_direction_is_assumed():
    assert "higher is better (assumed, since the table does not say)" in str(compare(TRUE))
    assert "assumed" not in str(compare(TRUE, decreasing=False))
    assert "assumed" not in str(compare(LONG, **ROLES))


def test_the_summary_says_that_unlabelled_rows_are_taken_for_problems():
    assert "assumed not to be the folds" in str(compare(TRUE.reset_index(drop=True)))
    assert "folds" not in str(compare(TRUE))
