"""Every function that takes a formula takes R's ``na.action``."""

import numpy as np
import pandas as pd
import pytest

from scmamp import pmcmrplus, rstats
from scmamp.bridge import verify

DATA = pd.DataFrame(
    {
        "y": [1, 5, 2.5, 3, 4, 7, 9.5, np.nan],
        "x": [2, 3, 1, 8, 6, 5, 7, 4],
        "g": [*"aaaabbbb"],
        "b": [*"pqrs"] * 2,
        "unused": np.nan,
    }
)
CALLS = [
    (rstats.t_test, "y ~ g"),
    (rstats.t_test, "log(y) ~ 1"),
    (rstats.wilcox_test, "Pair(x, y) ~ 1"),
    (rstats.ks_test, "y ~ g"),
    (rstats.cor_test, "~ x + y"),
    (rstats.oneway_test, "y ~ g"),
    (rstats.leveneTest, "y ~ g"),
    (rstats.kruskal_test, "y ~ g"),
    (rstats.aov, "y ~ g + b"),
    (pmcmrplus.jonckheereTest, "y ~ g"),
    (pmcmrplus.skillingsMackTest, "y ~ g | b"),
]
pytestmark = [
    pytest.mark.parametrize(("function", "formula"), CALLS),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]


def test_only_na_fail_makes_a_difference(function, formula):
    expected = str(function(formula, data=DATA))
    assert str(function(formula, data=DATA, na_action="na.omit")) == expected
    with pytest.raises(ValueError, match=r'"na\.fail", and values .*missing'):
        function(formula, data=DATA, na_action="na.fail")
    with pytest.raises(ValueError, match="na_action"):
        function(formula, data=DATA, na_action="drop")


@pytest.mark.r("PMCMRplus", "car")
def test_complete_rows_pass_and_agree_with_r(function, formula):
    options = {"subset": DATA["b"] != "s", "na_action": "na.fail"}
    verify(function, formula, data=DATA, **options).assert_agrees()
