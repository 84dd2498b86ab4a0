"""Random and real tables through every frequentist function, against R."""

import numpy as np
import pandas as pd
import pytest

import scmamp as s
from r_reference.cases import Case
from r_reference.cases._frequentist_inputs import drawn
from r_reference.cases.frequentist import OF_A_TABLE, POST_HOC_TESTS, RANK_POSTS, RANK_TESTS
from r_reference.record import run_in_r

NAMES = ["k-NN(k=1)", "a b", "1st", "é", "x_y%", "NA", "TRUE", "α", "`q`", "a.b", "'", "\\"]  # noqa: RUF001


def calls(data):
    complete = not data.isna().to_numpy().any()
    for function in [*RANK_TESTS, *RANK_POSTS, s.rankMatrix, *(OF_A_TABLE if complete else [])]:
        yield function, {}
    correct = "bergmann" if data.shape[1] <= 6 else "shaffer" if data.shape[1] <= 12 else "holm"
    for test in POST_HOC_TESTS if complete else POST_HOC_TESTS[:3]:
        yield s.postHocTest, {"test": test, "correct": correct, "use_rank": True}
    yield s.postHocTest, {"control": data.columns[1], "correct": "hommel", "use_rank": True}


def check(data, calls, compared):
    for function, options in calls:
        case = Case(function, str(options), {"data": data, **options})
        assert (case.name, case.problems(run_in_r(case))) == (case.name, [])
        compared("scmamp")


@pytest.mark.recorded("scmamp")
@pytest.mark.parametrize("seed", range(40))
def test_random_tables(seed, compared):
    random = np.random.RandomState(seed)
    n, k = random.choice([3, 5, 12, 30]), random.randint(3, 7)
    decimals = [2, 3, 2, None][seed % 4] if n < 12 else [1, 2, 3, None][seed % 4]
    data = drawn(n, k, seed, decimals, spread=random.choice([0, 0.1, 0.3]))
    data.columns = random.choice(NAMES, k, replace=False)
    if seed % 5 == 0:
        data.iloc[random.randint(n), random.randint(k)] = np.nan
    check(data, calls(data), compared)


@pytest.mark.r("scmamp")  # R's answers would repeat data that are not ours.
@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("gh2008.csv", 1), ("gh2010.csv", 1), ("aml_study.csv", 1), ("miht_accuracy.csv", 1),
        ("roses_semicolons.csv", 1), ("blum2015.csv", 2), ("kcv_example.csv", 3),
        ("benavoli54.csv", 3),
    ],
)  # fmt: skip
def test_real_tables(name, labels, outside_data, compared):
    separator = ";" if "semicolons" in name else ","
    frame = pd.read_csv(outside_data / name, sep=separator)
    data = frame.iloc[:, labels:]
    check(data, calls(data), compared)
    if labels > 1:
        grouping = {"algorithms": list(data), "group_by": list(frame)[: 4 - labels]}
        grouped = [
            (s.multipleComparisonTest, grouping),
            (s.postHocTest, grouping | {"control": "max"}),
        ]
        check(frame, grouped, compared)


def test_an_authors_published_r_output(outside_data):
    data = pd.read_csv(outside_data / "aml_study.csv", index_col=0)
    assert "chi-squared = 6.6749, df1 = 7, df2 = 63, p-value = 6.469e-06" in " ".join(
        str(s.imanDavenportTest(data)).split()
    )
    assert "Critical difference = 3.4198" in str(s.nemenyiTest(data))
