"""Each run of ``runs_in_columns=True`` and ``repeated="keep"`` meets its partner."""

import pandas as pd
import pytest

from scmamp import InputWarning, readTable

RUNS = {("p", 1): [1, 3], ("q", 1): [5, 7], ("p", 2): [2, 4], ("q", 2): [6, 8]}
SAME = {
    "padded numbers": ("x,A_run01,A_run02,B_run1,B_run2\np,1,2,3,4\nq,5,6,7,8\n", {}),
    "another order": ("x,A_run1,A_run2,B_run2,B_run1\np,1,2,4,3\nq,5,6,8,7\n", {}),
    "row numbers": (",x,A_run1,A_run2,B_run1,B_run2\n0,p,1,2,3,4\n1,q,5,6,7,8\n", {}),
    "a run left out": (
        "x,A_1,A_2,A_3,B_1,B_2\np,1,2,9,3,4\nq,5,6,9,7,8\n",
        {"exclude": "A_3"},
    ),
    "spreads": (
        ",A_run1,,A_run2,,B_run1,,B_run2,\nx" + ",mean,std" * 4 + "\n"
        "p,1,0.1,2,0.1,3,0.1,4,0.1\nq,5,0.1,6,0.1,7,0.1,8,0.1\n",
        {},
    ),
}


def rows(table):
    return dict(zip(table.index, table.to_numpy().tolist(), strict=True))


@pytest.mark.parametrize(("text", "options"), SAME.values(), ids=SAME)
def test_runs_are_paired_by_their_numbers(write, text, options):
    table = readTable(write(text), runs_in_columns=True, **options)
    assert (list(table), rows(table)) == (["A", "B"], RUNS)


def test_one_run_in_two_columns(write):
    with pytest.raises(ValueError, match="'A_run01' and 'A_run1' both hold run 1"):
        readTable(write("x,A_run01,A_run1,B_run1,B_run2\np,1,2,3,4\n"), runs_in_columns=True)


def test_a_lone_run_is_not_copied(write):
    with pytest.warns(InputWarning, match="'B' has 1 of 2"):
        table = readTable(write("x,A_run1,A_run2,B_run1\np,1,2,3\nq,4,5,6\n"), runs_in_columns=True)
    assert table.count().to_dict() == {"A": 4, "B": 2}


def test_repetitions_and_folds_in_one_name():
    names = [f"{name}_rep{i}_fold{j}" for name in "AB" for i in (1, 2) for j in (1, 2)]
    table = readTable(pd.DataFrame([[1, 5, 2, 9, 3, 8, 6, 4]], ["p"], names), runs_in_columns=True)
    assert (list(table), rows(table)["p", "2 / 1"]) == (["A", "B"], [2, 6])


def test_repetitions_in_rows_and_folds_in_columns(write):
    path = write("x,run,A_fold1,A_fold2,B_fold1,B_fold2\np,1,1,2,3,4\np,2,5,6,7,8\n")
    assert rows(readTable(path, runs_in_columns=True, fold="run"))["p", "2 / 1"] == [5, 7]


def test_unlabelled_rows_are_numbered():
    frame = pd.DataFrame([[1, 2, 3, 4], [5, 6, 7, 8]], columns=["A_1", "A_2", "B_1", "B_2"])
    assert rows(readTable(frame, runs_in_columns=True))[2, 1] == [5, 7]


def test_the_limit_holds_for_the_stacked_table():
    names = [f"a{i // 2}x_seed{i}" for i in range(2000)]
    with pytest.raises(ValueError, match="2,000 runs, the table exceeds the limit"):
        readTable(pd.DataFrame(1.0, range(11), names), runs_in_columns=True)


def test_runs_kept_in_another_order_than_their_seeds(write):
    path = write("m,seed,v\nA,1,1\nA,2,2\nB,2,4\nB,1,5\n")
    with pytest.warns(InputWarning, match="pairs them otherwise.*fold='seed'"):
        readTable(path, algorithm="m", value="v", repeated="keep")
    assert readTable(path, algorithm="m", value="v", fold="seed").B.tolist() == [5, 4]
