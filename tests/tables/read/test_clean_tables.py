"""Ordinary tables that resemble messy ones are read as they stand."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

from scmamp import InputWarning, readComparisonFile, readTable
from scmamp.tables.read._results import Misread, read_results
from tests.tables.read.test_doubts import COUNTS, LONG, ROLES, TRUE, UNKNOWN, WIDE

NETWORKS = ["resnet50", "bert-base", "gpt2", "vgg16", "lstm", "llama-7b"]
SIZES = TRUE.mul(COUNTS, axis=0).round()


def named(table, *columns):
    return table.set_axis(columns, axis=1)


def on_networks(table, title):
    return table[:6].set_axis(pd.Index(NETWORKS, name=title))


CLEAN = {
    "compilers on networks": on_networks(named(TRUE, "TVM", "XLA", "Eager", "Mine"), "model"),
    "optimisers on networks": on_networks(named(TRUE, "AdamW", "Lion", "Muon", "SGD"), "network"),
    "unknown tools on networks": on_networks(UNKNOWN, "benchmark"),
    "losses as variants": named(TRUE, "hinge_loss_acc", "CNN_max_acc", "Ours_acc", "dice_loss_acc"),
    "initials of metrics": named(SIZES, "GD", "CE", "PSO", "DE").add_suffix("_fitness")
    * [9, 1, 1, 1],
    "a rate in time": SIZES.add_suffix("_ops_per_sec"),
    "a length as the result": SIZES.add_suffix("_episode_length"),
    "an index as the result": TRUE.add_suffix("_c_index"),
    "only initials of metrics": named(SIZES, "GD", "CE", "EP", "DE").add_suffix("_fitness"),
    "a letter": named(SIZES, "Control", "N", "NP", "NPK"),
    "neural networks and Nelder-Mead": named(SIZES, "NN", "NM", "PSO", "DE"),
    "imputation by the mean": named(TRUE, "MICE", "GAIN", "kNN", "Mean"),
    "numbers of folds in names": named(TRUE, "SVM-CV5", "SVM-CV10", "BM25_run1", "BM25_run2"),
    "two words for runs": named(TRUE, "Split-2", "Rep2", "Split-1", "Ours"),
    "budgets as problems": TRUE.set_axis(pd.Index([f"{n}s" for n in COUNTS], name="limit")),
}


@pytest.mark.parametrize("table", CLEAN.values(), ids=CLEAN)
def test_a_clean_table_raises_no_doubt(write, table):
    (found,) = read_results(write(table.to_csv()), stop=True)
    pd.testing.assert_frame_equal(found.scores, table, check_names=False)
    assert found.reading.doubts == ()


DOUBTFUL = {
    "networks": (on_networks(UNKNOWN, "workload"), {}, "in the rows"),
    "networks as named": (on_networks(UNKNOWN, "model"), {"problem": "model"}, "in the rows"),
    "two runs": (named(TRUE, "a_run1", "a_run2", "b_run1", "b_run2"), {}, "the runs behind"),
    "a longer metric": (SIZES.add_suffix("_survival_time"), {}, "Lower is usually better"),
}


@pytest.mark.parametrize(("table", "options", "message"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_table_that_may_be_right_is_only_warned_of(table, options, message):
    with pytest.warns(InputWarning, match=message):
        (found,) = read_results(table, stop=True, **options)
    np.testing.assert_array_equal(found.scores, table)


def test_everyday_words_in_a_files_name_do_not_stop_the_command(write):
    assert read_results(write(SIZES.to_csv(), "dev_set.csv"), stop=True)[0].reading.doubts == ()
    skewed = SIZES * [1.2, 1, 1, 1]
    with pytest.warns(InputWarning, match="name suggests"):
        read_results(write(skewed.to_csv(), "time_limit_60.csv"), stop=True)


@pytest.mark.parametrize("gap", ["", "NA"])
@pytest.mark.parametrize("rows", [1, 2, 3, 5])
@pytest.mark.parametrize("extra", [{}, {"seed": 1}, {"seconds": LONG.auc * 9}])
def test_first_rows_without_results_are_no_header(write, gap, rows, extra):
    table = LONG.assign(**extra)[["dataset", "model", *extra, "auc"]]
    table.loc[: rows - 1, table.columns.intersection(["auc", "seconds"])] = np.nan
    expected = TRUE.copy()
    expected.iloc[:rows, 0] = np.nan
    found = readTable(write(table.to_csv(index=False, na_rep=gap)), **ROLES)
    pd.testing.assert_frame_equal(found, expected)


def test_the_largest_float_causes_no_warning_of_numpy():
    table = SIZES.assign(NB=sys.float_info.max)
    np.testing.assert_array_equal(read_results(table, decreasing=False)[0].scores, table)


def beside_a_gap(**columns):
    return WIDE.assign(**{"": None}, **columns).to_csv(index=False)


def test_algorithms_beyond_a_column_of_notes_are_kept(write):
    table = WIDE.assign(a=None, note=["x", *[None] * 11], b=None)
    table = table[["dataset", "SVM", "RF", "a", "note", "b", "kNN", "NB"]]
    path = write(table.rename(columns={"a": "", "b": ""}).to_csv(index=False))
    pd.testing.assert_frame_equal(readTable(path, exclude="note"), TRUE)


def test_a_number_above_the_header_hides_no_algorithm(write):
    table = WIDE.assign(**{"": None})[["dataset", "SVM", "RF", "", "kNN", "NB"]]
    path = write("Results\nSeed,42\n" + table.to_csv(index=False))
    pd.testing.assert_frame_equal(readTable(path), TRUE)


def test_an_algorithm_whose_results_start_late_is_kept(write):
    lines = [f"p{i},0.{i}1,0.{i}3,,{f'0.{i}2' if i >= 300 else ''}\n" for i in range(900)]
    assert readTable(write("x,A,B,,C\n" + "".join(lines))).C.count() == 600


def test_a_sparse_column_is_kept_if_it_is_asked_for(write):
    path = write(beside_a_gap(new=[0.5, *[None] * 11]))
    with pytest.warns(InputWarning, match=r"empty column 6 \('new'\)"):
        assert "new" not in readTable(path)
    assert readTable(path, algorithms=["SVM", "new"]).new.iloc[0] == 0.5
    pd.testing.assert_frame_equal(readTable(path, exclude="new"), TRUE)
    assert readComparisonFile(path, list(TRUE)).new[0] == 0.5


def test_a_table_that_goes_on_to_the_right_loses_no_problems(write):
    with pytest.raises(Misread, match="Several columns are called"):
        readTable(write("x,A,B,,x,A,B\np,1,2,,r,5,6\nq,3,4,,s,7,8\n"))


def test_whole_numbers_with_a_unit(write):
    text = SIZES.map("{:.0f} ms".format).to_csv()
    pd.testing.assert_frame_equal(readTable(write(text)), SIZES)
    with pytest.raises(Misread, match="There is text"):  # A is no column of labels.
        readTable(write("A,B,C\n1s,2s,3s\n4s,5s,7s\n"))


@pytest.mark.parametrize("limit", ["1h", "0.5h"])
def test_a_condition_quotes_a_label_with_a_unit(write, limit):
    table = pd.concat([WIDE.assign(limit=limit), WIDE.assign(limit="2.5h")])
    path = write(table.to_csv(index=False))
    found = readTable(path, where=f"limit == '{limit}'", exclude="limit")
    pd.testing.assert_frame_equal(found, TRUE)


def test_many_gaps_with_spreads_are_no_text(write):
    lines = [f"p{i},0.{i}1,{f'nan ± 0.{i}' if i < 9 else '0.4 ± 0.1'}\n" for i in range(12)]
    assert readTable(write("x,A,B\n" + "".join(lines))).B.count() == 3


def test_the_first_of_several_whole_numbers(write):
    found = readTable(write("x,A,B\np,3/10,+4/10\nq,.5/10,7/10\n"), first_number=True)
    assert found.to_numpy().tolist() == [[3, 4], [0.5, 7]]


@pytest.mark.parametrize("word", ["timeout", "NA", "inf"])
def test_words_among_the_results_do_not_turn_json_round(write, word):
    columns = {name: {**TRUE[name][:3], "zoo": word} for name in TRUE}
    columns["NB"] |= {"zoo": 0.5, "iris": word}
    assert list(readTable(write(json.dumps(columns)), na="timeout")) == list(TRUE)


def test_json_lists_of_the_same_records_are_refused(write):
    records = WIDE.to_dict("records")
    with pytest.raises(Misread, match="several lists of the same records: 'a', 'b'"):
        readTable(write(json.dumps({"version": 1, "a": records[:7], "b": records[7:]})))
