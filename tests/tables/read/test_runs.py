"""Long tables, folds, means, and real tables."""

import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from scmamp import InputWarning, readTable
from scmamp._kernels.exact_means import exact_means

LONG = {"problem": "p", "algorithm": "alg", "value": "v"}
RUNS = "p,alg,run,v\ny,NA,1,1\nx,NA,1,5\ny,None,1,2\nx,None,1,6\ny,None,2,4\ny,NA,2,3\n"


@pytest.mark.parametrize("span", [0, 3, 300])
def test_means_are_rounded_once(span):
    random = np.random.default_rng(span)
    values = random.normal(size=3000) * 10.0 ** random.integers(-span, span + 1, 3000)
    values[:4] = 5e-324, 0, 1.7e308 if span else 1, 1.7e308 if span else 1
    groups = random.integers(0, 200, 3000)
    expected = [statistics.mean(values[groups == g].tolist()) for g in range(200)]
    assert exact_means(values, groups, 200).tolist() == expected


def test_means_of_nothing_and_of_infinities():
    values, groups = [np.inf, 1, np.inf, -np.inf, np.nan, 1, 0, 0], [0, 0, 1, 1, 2, 2, 4, 4]
    means = exact_means(np.array(values), np.array(groups), 5)
    np.testing.assert_array_equal(means, [np.inf, np.nan, np.nan, np.nan, 0])


def test_the_order_of_runs_breaks_no_tie(write):
    text = "p,alg,v\nx,A,.1\nx,A,.2\nx,A,.3\nx,B,.3\nx,B,.2\nx,B,.1\n"
    assert readTable(write(text), **LONG).iloc[0].tolist() == [0.2, 0.2]


def test_rounding_breaks_no_tie_of_means(write):
    long = "p,alg,v\nx,A,.8\nx,A,.9\nx,B,.85\nx,B,.85\nx,C,.85\nx,C,.8500000000001\n"
    wide = "p,A,B,C\nx,.8,.85,.85\nx,.9,.85,.8500000000001\n"
    for table in readTable(write(long), **LONG), readTable(write(wide), repeated="mean"):
        a, b, c = table.iloc[0]
        assert a == b == 0.85 < c


def test_runs_are_averaged(write):
    expected = pd.DataFrame({"NA": [2.0, 5], "None": [3.0, 6]}, pd.Index(["y", "x"], name="p"))
    assert_frame_equal(readTable(write(RUNS), **LONG), expected)
    assert_frame_equal(readTable(write(RUNS), **LONG, algorithms=["None"]), expected[["None"]])


@pytest.mark.parametrize("options", [{"fold": "run"}, {"repeated": "keep"}])
def test_runs_are_kept(write, options):
    index = pd.MultiIndex.from_tuples([("y", 1), ("y", 2), ("x", 1)], names=["p", "run"])
    expected = pd.DataFrame({"NA": [1.0, 3, 5], "None": [2.0, 4, 6]}, index)
    assert_frame_equal(readTable(write(RUNS), **LONG, **options), expected)


def test_several_columns_make_one_label(write):
    text = "n,kind,rep,fold,A,B\n5,a,1,1,.1,.2\n5,a,1,2,.3,.4\n5,b,1,1,.5,.6\n"
    table = readTable(write(text), problem=["n", "kind"], fold=["rep", "fold"])
    assert table.index.tolist() == [("5 / a", "1 / 1"), ("5 / a", "1 / 2"), ("5 / b", "1 / 1")]
    assert table.columns.tolist() == ["A", "B"]


def test_named_problems_are_averaged_aloud(write):
    with pytest.warns(InputWarning, match="Averaged 3 rows into 2 problems"):
        table = readTable(write("p,A\nx,1\ny,5\nx,2\n"), problem="p")
    assert table["A"].tolist() == [1.5, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RUNS + "x,NA,2,7\nx,None,2,\n", "'None' has 1 of 2 on 'x'"),
        (RUNS + "x,none,1,7\n", "'None', 'none' are read as two names"),
        ("p,alg,host,v\nx,A,a,1\nx,A,b,2\nx,B,a,3\nx,B,b,4\n", "differ in column 'host'"),
    ],
)
def test_doubtful_means_are_named(write, text, message):
    with pytest.warns(InputWarning, match=message):
        readTable(write(text), **LONG)


def test_a_fold_cannot_repeat(write):
    with pytest.raises(ValueError, match="'x', 1, 'NA' is repeated, in line 3 and line 8"):
        readTable(write(RUNS + "x,NA,1,7\n"), **LONG, fold="run")


def test_an_outsize_pivot_is_refused(write):
    text = "p,alg,v\n" + "".join(f"p{i},a{i},1\n" for i in range(5000))
    with pytest.raises(ValueError, match="5,000 problems by 5,000 algorithms"):
        readTable(write(text), **LONG)


@pytest.mark.parametrize(
    ("name", "options", "labels"),
    [
        ("aml_study.csv", {}, 1),
        ("gh2008.csv", {}, 1),
        ("gh2010.csv", {}, 1),
        ("miht_accuracy.csv", {}, 1),
        ("roses_semicolons.csv", {}, 1),
        ("blum2015.csv", {"problem": ["Size", "Radius"], "repeated": "keep"}, 2),
        ("kcv_example.csv", {"problem": "DB", "fold": ["Rep", "Fold"]}, 3),
        ("benavoli54.csv", {"problem": ["dataset_id", "dataset"], "fold": "split"}, 3),
    ],
)
def test_real_wide_tables(outside_data, name, options, labels):
    cells = pd.read_csv(
        outside_data / name, sep="[;,]" if "semi" in name else ",", dtype=str, engine="python"
    )
    table = readTable(outside_data / name, **options)
    assert table.columns.tolist() == cells.columns[labels:].tolist()
    np.testing.assert_array_equal(table, cells.iloc[:, labels:].map(float))
    if labels == 1:
        assert table.index.tolist() == cells.iloc[:, 0].tolist()


def test_real_long_table(outside_data):
    path = outside_data / "ucr128_long.csv"
    table = readTable(path, problem="dataset_name", algorithm="classifier_name", value="accuracy")
    runs = pd.read_csv(path, converters={"accuracy": float})
    cells = runs.groupby(["dataset_name", "classifier_name"])["accuracy"]
    # Each accuracy is a count over the size of a test set, so the true means are fractions.
    true = cells.agg(
        lambda v: float(statistics.mean(Fraction(a).limit_denominator(10**5) for a in v))
    )
    true = true.unstack().loc[table.index, table.columns]
    assert table.shape == (128, 8)
    exact = cells.agg(statistics.mean).unstack().loc[table.index, table.columns]
    assert table.equals(
        exact.T.apply(lambda row: row.groupby(true.loc[row.name]).transform("min")).T
    )
    np.testing.assert_array_equal(table.rank(axis=1), true.rank(axis=1))


@pytest.mark.parametrize(
    ("saved", "text", "options"),
    [
        ("data_gh_2008.RData", "gh2008.csv", {}),
        ("data_blum_2015.RData", "blum2015.csv", {"problem": [1, 2], "repeated": "keep"}),
    ],
)
def test_scmamps_own_data_sets(outside_data, saved, text, options):
    tables = [readTable(outside_data / name, **options) for name in (saved, text)]
    assert_frame_equal(*tables, check_exact=True)
