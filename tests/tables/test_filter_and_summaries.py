"""Our values where R's are wrong, bad input, and random conditions against R."""

import random

import numpy as np
import pandas as pd
import pytest

from r_reference.cases import Case
from r_reference.cases.tables import NUMBERS
from r_reference.record import run_in_r
from scmamp import InputWarning, booleanMatrix, filterData, summarizeData
from scmamp._differences.tables import IGNORED_REQUEST
from scmamp.bridge._session import evaluate

DATA = pd.DataFrame(
    {"v": [5, 20, 100], "i": [4, 5, 6], "k-NN": [0.1, np.nan, 0.9], "g": ["u", None, "u"]}
).assign(size=pd.Categorical(["1000", "100", "5000"]))


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("v > 10", [1, 2]),
        ("v == 5", [0]),
        ("v * 2 > 10 & g == 'u'", [2]),
        ("size > 500", [0, 2]),
        ("size %in% c(100, 5e3)", [1, 2]),
        ("size %in% 100:1000", [0, 1]),
        ("i > 4", [1, 2]),
        ("k.NN < 0.5 | is.na(`k-NN`)", [0, 1]),
        ("g != 'u'", []),
        ("!(g %in% 'u')", [1]),
        (lambda table: table["k-NN"].astype("Float64") > 0.5, [2]),
    ],
)
def test_filter(condition, rows):
    assert filterData(DATA, condition).index.tolist() == rows


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("v = 5", "'=' at character 3.*Compare with =="),
        ("v<-5", "leave a space"),
        ("v > 1 and i > 2", "'and'.*Write &"),
        ("1 < v < 9", "Join two comparisons"),
        ("v %like% 2", "'%like%'"),
        ("(v > 1", "ends too early"),
        ("", "ends too early"),
        ("g == 'u", "quote is left open"),
        (r"grepl('\d', g)", r"unknown escape \\d"),
        ("grepl('[[:odd:]]', g)", "not supported"),
        ("g == u", "names 'u', which is not a column"),
        ("k-NN > 0", "backquotes"),
        ("v == c(5, 20)", "only follow %in%"),
        ("v > mean(v)", "one row at a time"),
        ("v - 5", "true or false"),
        ("g > 5", "text, such as 'u', as a number"),
        ("v %in% 1:1e12", "range"),
        ("print('x')", r"print\(\).*not supported"),
        ("__import__('os')", "Cannot understand '_'"),
        pytest.param("(" * 5000 + "v", "nested too deeply", id="deep"),
        (lambda table: table.v, "True or False"),
        (lambda table: True, "True or False"),
        (lambda table: table.v[::-1] > 5, "order of the rows"),
    ],
)
def test_what_a_condition_gets_wrong_is_named(condition, message):
    with pytest.raises(ValueError, match=message):
        filterData(DATA, condition)


def test_dates_compare_as_r_writes_them():
    data = {"day": pd.to_datetime(["2024-01-01 00:00", "2024-01-01 09:30", "2023-05-06 00:00"])}
    assert filterData(data, "day == '2024-01-01'").index.tolist() == [0]
    assert filterData(data, "day <= '2024-01-01'").index.tolist() == [0, 2]


def test_an_order_that_depends_on_the_locale_is_named():
    with pytest.warns(InputWarning, match="ordered by code point"):
        assert filterData({"g": ["a", "C"]}, "g < 'b'").index.tolist() == [0, 1]


def test_the_input_is_never_changed():
    data = DATA.copy()
    kept = filterData(data, lambda table: table.pop("v") > 0)
    kept.iloc[0, 0] = -1
    pd.testing.assert_frame_equal(data, DATA)
    floats = pd.DataFrame({"v": [1.5, 2.5]})
    summarizeData(floats, lambda values: values.fill(0) or 0)
    assert floats["v"].tolist() == [1.5, 2.5]


def random_condition(draw, depth):
    def number(depth):
        if depth == 0:
            return draw.choice(["Size", "Rand1", "Rand2", "`k-NN`", "2", "4", "-1", "0.5"])
        return f"{number(depth - 1)} {draw.choice('+-*/')} {number(draw.randrange(depth))}"

    if depth == 0:
        symbol = draw.choice(["<", "<=", "==", "!=", ">", ">="])
        return f"{number(draw.randrange(3))} {symbol} {number(draw.randrange(2))}"
    form = draw.choice(
        ["{} & {}", "{} | {}", "!{} & {}", "!({} | {})", "{} & ({})", "is.na({}) | {}"]
    )
    return form.format(*(random_condition(draw, depth - 1) for _ in range(2)))


@pytest.mark.r("scmamp")
def test_random_conditions_agree_with_r(compared):
    draw = random.Random(1)
    for _ in range(150):
        condition = random_condition(draw, draw.randrange(3))
        case = Case(filterData, condition, {"data": NUMBERS, "condition": condition})
        assert case.problems(run_in_r(case)) == [], condition
        # Beside text, a known difference would excuse any rows. They must be the same ones.
        beside_text = filterData(NUMBERS.assign(kind="u"), condition)
        assert beside_text.index.equals(filterData(NUMBERS, condition).index), condition
    compared("scmamp")


@pytest.mark.r("scmamp")
def test_requests_that_r_ignores(compared):
    calls = "scmamp::filterData(x, remove.cols = 'Z')$A, scmamp::booleanMatrix(x, 'lt')"
    outcome = evaluate(f"x <- data.frame(A = 1:2, B = 3:4); c({calls})")
    assert outcome.value.values == [1, 2], IGNORED_REQUEST.in_r
    with pytest.raises(ValueError, match="remove_cols='Z' is not a column"):
        filterData(DATA, remove_cols="Z")
    with pytest.raises(ValueError, match=r"find='lt' is not known.*'lw'"):
        booleanMatrix(DATA, "lt")
    compared("scmamp")


def test_every_summary_has_its_own_groups_label():
    summary = summarizeData(DATA[["g", "v"]], lambda x: (x.min(), x.max()), group_by="g")
    assert summary.fillna("?").to_dict("list") == {"g": [*"uu??"], "v": [5, 100, 20, 20]}


def test_one_column_is_summarised_and_text_left_out():
    with pytest.warns(InputWarning, match="Left out 'g', 'size'"):
        assert summarizeData(DATA, ignore=["v", "k-NN"]).to_dict() == {"i": 5}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group_by": "g", "ignore": "g"}, "both name 'g'"),
        ({"ignore": [1, 2, 3]}, "no numbers"),
        ({"fun": "average"}, "fun='average'"),
        ({"fun": np.unique, "group_by": "g", "ignore": "size"}, "as many numbers"),
    ],
)
def test_bad_summaries(options, message):
    with pytest.raises(ValueError, match=message):
        summarizeData(DATA, **options)


@pytest.mark.parametrize(
    ("by", "expected"),
    [("row", [[0, 1], [1, 0]]), ("col", [[0, 1], [1, 0]]), ("mat", [[0, 0], [1, 0]])],
)
def test_the_best_is_found_beside_a_gap(by, expected):
    assert booleanMatrix([[np.nan, 2], [9, 1]], by=by).to_numpy().tolist() == expected


def test_a_mask_needs_numbers():
    with pytest.raises(ValueError, match="needs numbers, but column 'g'"):
        booleanMatrix(DATA)


@pytest.mark.parametrize("dtype", ["float16", "float32", "Float32", "float64", "Float64"])
def test_a_narrow_float_equals_the_decimal_that_it_shows(dtype):
    table = pd.DataFrame({"rate": [0.1, 0.3, np.nan]}).astype(dtype)
    assert filterData(table, "rate == 0.1").index.tolist() == [0]
    assert filterData(table, "rate <= 0.3").index.tolist() == [0, 1]
