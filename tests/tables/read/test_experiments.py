"""scmamp's readers, where R has no answer to compare with."""

import numpy as np
import pytest

from scmamp import (
    InputWarning,
    readComparisonDir,
    readComparisonFile,
    readExperimentDir,
    readExperimentFile,
)
from scmamp._differences.tables import TEXT_RESULTS
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate

PATTERN = r"n(\d+)\.csv"


def test_the_format_and_the_names_are_the_files_own(write):
    path = write("Results\np;r;k-NN;None\nNone;0,5;1,5 ± 0,1;-\nb;1,250;2;3\n")
    table = readComparisonFile(path, ["k-NN", "None"])
    assert table.fillna(-1).to_dict("list") == {
        "p": ["None", "b"], "r": [0.5, 1.25], "k-NN": [1.5, 2], "None": [-1, 3],
    }  # fmt: skip


def test_rs_row_names_are_the_index(write):
    table = readComparisonFile(write('"n" "A"\n"x" 1 0.5\n"y" 2 0.7\n'), 2)
    assert table.to_dict("index") == {"x": {"n": 1, "A": 0.5}, "y": {"n": 2, "A": 0.7}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,v\nNA,1\n007,2\nNA,3\n007,4\n", {"NA": [1, 3], "007": [2, 4]}),
        ("p,a,v\nNA,A,1\nx,A,2\nNA,B,3\nx,B,4\n", {"p": ["?", "x"], "A": [1, 2], "B": [3, 4]}),
    ],
)
def test_few_or_missing_descriptors(write, text, expected):
    assert readExperimentFile(write(text), "a", "v").fillna("?").to_dict("list") == expected


def test_runs_that_cannot_be_paired(write):
    with pytest.raises(ValueError, match="'A' has 2 and 'B' has 1 for p='y'"):
        readExperimentFile(write("p,a,v\nx,A,1\nx,B,1\ny,A,1\ny,A,2\ny,B,3\n"), "a", "v")


@pytest.mark.r("scmamp")
def test_a_word_among_the_results(write, compared):
    path = write("p,q,A,B\nx,1,oom,2\ny,1,3,4\n")
    outcome = evaluate("scmamp::readComparisonFile(path, 3:4)$A", {"path": encode(path)})
    assert outcome.value.values == ["oom", "3"], TEXT_RESULTS.in_r
    with pytest.raises(ValueError, match=r"results.csv: 'oom' .line 2, column 'A'.*na_strings="):
        readComparisonFile(path, [3, 4])
    compared("scmamp")


def test_files_are_matched_by_column_name_and_strays_left_out(write):
    write("A,B\n1,2\n", "d/n1.csv")
    write("B;A\n4;3,5\n", "d/n2.csv")
    write("\0", "d/.DS_Store")
    folder = write("A,B\n0,0\n", "d/old.csv").parent
    with pytest.warns(InputWarning, match="does not match fname_pattern.*'old.csv'"):
        table = readComparisonDir(folder, ["A", "B"], "n", PATTERN)
    assert table.to_dict("list") == {"n": ["1", "2"], "A": [1, 3.5], "B": [2, 4]}


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        ("A,C\n1,2\n", {}, "n2.csv has the columns 'A', 'C', but n1.csv has 'A', 'B'"),
        ("A,B\n1,2\n3", {}, "n2.csv: Line 3.*truncated"),
        ("", {}, "n2.csv: .*empty"),
        ("A,B\n1,x\n", {}, "'x' .line 2 of n2.csv, column 'B'"),
        ("1,2\n", {}, "n2.csv: .*col_names="),
        ("A,B\n1,2\n", {"fname_pattern": "(z)"}, "No file matches"),
        ("A,B\n1,2\n", {"fname_pattern": "n"}, "Each name needs a group"),
        ("A,B\n1,2\n", {"fname_pattern": "*.csv"}, "not a regular expression"),
        ("A,B\n1,2\n", {"names": "A"}, "'A', which is taken"),
        ("A,B\n1,2\n", {"col_names": ["A"]}, "col_names has 1 names"),
    ],
)
def test_bad_folders(write, second, options, message):
    write("A,B\n1,2\n", "d/n1.csv")
    folder = write(second, "d/n2.csv").parent
    with pytest.raises(ValueError, match=message):
        readComparisonDir(folder, [1, 2], **{"names": "n", "fname_pattern": PATTERN} | options)


def test_unknown_options(write):
    with pytest.raises(TypeError, match="col_names="):
        readComparisonFile(write("A\n1\n"), 1, header=False)
    with pytest.raises(TypeError, match="unexpected keyword argument 'seps'"):
        readComparisonFile(write("A\n1\n"), 1, seps=";")


@pytest.mark.parametrize(("count", "shown"), [(10, False), (1000, True)])
def test_many_files_show_progress(write, capsys, count, shown):
    for i in range(count):
        folder = write(f"v\n{i}\n", f"d/{i // 2:03}_{i % 2}.csv").parent
    table = readExperimentDir(folder, ["p", "a"], r"(\d+)_(\d)\.csv", "a", "v")
    np.testing.assert_array_equal(table[["0", "1"]], np.arange(count).reshape(-1, 2))
    assert (f"{count}/{count}" in capsys.readouterr().err) == shown
