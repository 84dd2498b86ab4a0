import pandas as pd
import pytest

from scmamp import rstats
from scmamp._rlang.syntax import Call, Name, deparse, parse, parse_formula
from scmamp._rlang.text import backquoted, r_name
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate

FORMULAS = [
    "y~g|b",
    "y ~ a*b + Error(s/(a*b))",
    "y ~ (a+b)^2 - a:b",
    "Pair( `k-NN`,svm )~1",
    "-y ~ factor(g)",
]


@pytest.mark.r
@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas_are_shown_as_in_r(formula):
    assert [deparse(parse_formula(formula))] == evaluate(f"deparse({formula})").value.values


@pytest.mark.parametrize("name", ["k-NN", "acc (%)", "it's", "NA", "0.50", "a+b", "run time"])
def test_a_column_needs_no_backquotes_in_a_formula(name):
    assert parse_formula(f"{name}~g", ["a", "g", name]) == Call("~", (Name(name), Name("g")))
    data = pd.DataFrame({name: [1, 2, 4, 8], "g": list("aabb")})
    assert rstats.kruskal_test(f"{name} ~ g", data).data_name == f"{name} by g"
    assert rstats.t_test(f"Pair({name}, h) ~ 1", data.assign(h=1)).estimate.iloc[0] == 2.75


def test_errors_say_what_was_being_read():
    with pytest.raises(ValueError, match="'~' at character 3 of the condition"):
        parse("a ~ b")
    with pytest.raises(ValueError, match=r"'time' .* of the formula .* `backquotes`"):
        parse_formula("run time ~ g")


@pytest.mark.r
@pytest.mark.parametrize("name", ["p.value", "a`b", "a\\", "x`; stop('ran'); `"])
def test_r_reads_a_backquoted_name_back(name):
    same = evaluate(f"names(list({backquoted(name)} = 1)) == name", {"name": encode(name)})
    assert same.value.values == [True]


@pytest.mark.r
def test_names_are_rewritten_as_in_r():
    names = ["k-NN", "1R", ".5", "_a", "a_b", "NA", "if", "TRUE", "Inf", "T", ""]
    assert list(map(r_name, names)) == evaluate("make.names(x)", {"x": encode(names)}).value.values
