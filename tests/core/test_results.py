import dataclasses
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import scmamp as s
from r_reference.cases._frequentist_inputs import GROUPED, SMALL
from scmamp._core.files import write_whole
from scmamp._rlang.numbers import format_numbers
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate

HOSTILE = SMALL.set_axis(["<b>A", "50%_$x^$", "=1+1"], axis=1)
RESULTS = [
    s.friedmanTest(HOSTILE),
    s.imanDavenportTest([[1, 2], [1, 2]]),
    s.anovaTest(HOSTILE),
    s.nemenyiTest(HOSTILE, r_compat=False),
    s.signTest(SMALL.A, SMALL.B),
    s.cliffsDelta(SMALL.A, SMALL.B),
    s.postHocTest(HOSTILE),
    s.postHocTest(GROUPED, group_by=[1, 2]),
    s.postHocTable(HOSTILE, control=1),
]


@pytest.mark.parametrize("result", RESULTS, ids=lambda result: type(result).__name__)
def test_every_result_keeps_the_contract(result):
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert list(plain) == result.keys()
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert "<b>A" not in result._repr_html_()
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, result.keys()[0], None)


def test_fields_by_r_name_and_by_position():
    test = s.friedmanTest(SMALL)
    assert test["p.value"] == test["p_value"] == test[2] == test.p_value
    assert s.anovaTest(SMALL)[1] == s.anovaTest(SMALL).p_value
    with pytest.raises(KeyError, match="The fields are 'statistic'"):
        test["pvalue"]


def test_results_share_nothing():
    parameter = s.friedmanTest(SMALL).parameter
    parameter["df"] = 99
    parameter.index.name = "changed"
    again = s.friedmanTest(SMALL).parameter
    assert (again["df"], again.index.name) == (2, None)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype("Int64"),
        lambda frame: frame.astype(np.uint8),
        lambda frame: frame.astype(np.float32),
        lambda frame: pytest.importorskip("polars").DataFrame(frame.to_dict("list")),
    ],
)
def test_kinds_of_table(convert):
    assert_frame_equal(s.rankMatrix(convert(SMALL)), s.rankMatrix(SMALL))


@pytest.mark.parametrize("data", [SMALL.to_numpy(), SMALL.to_numpy().tolist()])
def test_unnamed_columns_are_called_as_in_r(data):
    assert_frame_equal(s.rankMatrix(data), s.rankMatrix(SMALL).set_axis(["V1", "V2", "V3"], axis=1))


def test_inputs_are_not_changed():
    data = SMALL.astype(float)
    s.postHocTest(data, test=lambda x, y: x.sort() or 0.5, sum_fun=lambda x: x.values.max())
    assert_frame_equal(data, SMALL.astype(float))


@pytest.mark.r
@pytest.mark.parametrize("digits", [4, 7])
def test_numbers_print_as_in_r(digits, compared):
    random = np.random.default_rng(digits)
    for _ in range(200):
        x = random.normal(size=3).round(random.integers(9)) * 10.0 ** random.integers(-9, 9)
        in_r = evaluate(f"format(x, digits = {digits}, trim = TRUE)", {"x": encode(x)})
        assert format_numbers(x, digits) == in_r.value.values
    compared("base")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.txt"
    write_whole(path, "old")
    with pytest.raises(UnicodeError):
        write_whole(path, "new \ud800")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.txt", "old")]


def test_a_frame_of_dates_in_the_index_is_plain_json():
    data = SMALL.set_axis(pd.date_range("2020-01-01", periods=6))
    assert s.friedmanTest(data).to_dict()["ranks"]["index"][0] == "2020-01-01 00:00:00"
