"""What R does with input that the cross-check cases adapt or that we refuse, and its exports."""

import re
from pathlib import Path

import numpy as np
import pytest

from scmamp import pmcmrplus as pm
from scmamp._differences import pmcmrplus as differences
from scmamp._kernels.decimals import round_as_r
from scmamp._rlang.text import locale_key
from scmamp.bridge._convert import decode, encode
from scmamp.bridge._session import evaluate

pytestmark = pytest.mark.r("PMCMRplus")


def in_r(source, **values):
    """R's value, or its error message."""
    outcome = evaluate(source, {name: encode(value) for name, value in values.items()})
    return outcome.error or decode(outcome.value)


def test_the_manual_lists_what_is_not_mirrored():
    page = (Path(__file__).parents[2] / "docs" / "pmcmrplus.md").read_text(encoding="utf-8")
    section = page.partition("## Not mirrored")[2].partition("\n## ")[0]
    exports = set(in_r('getNamespaceExports("PMCMRplus")'))
    assert sorted(re.findall(r"`([\w.]+)`", section)) == sorted(exports - set(pm.__all__))
    assert all(f"`{name}`" in page for name in pm.__all__)


@pytest.mark.parametrize("difference", [differences.INPUT_FORMS], ids=lambda d: d.key)
def test_input_forms(difference, y, long):
    assert "missing" in in_r("PMCMRplus::friedmanTest(y)", y=y)
    assert isinstance(in_r("PMCMRplus::tukeyTest(d$v, d$method)", d=long), str)
    assert pm.friedmanTest(y).statistic == 6.4
    assert pm.tukeyTest(long.v, long.method).p_matrix.shape == (3, 3)


@pytest.mark.parametrize("difference", [differences.LIST_NAMES], ids=lambda d: d.key)
def test_list_names(difference, y):
    assert list(in_r("PMCMRplus::tukeyTest(y)$p.value", y=y)) == ["1", "2"]
    assert list(pm.tukeyTest(y).p_value) == ["A", "B"]


@pytest.mark.parametrize("difference", [differences.UNBALANCED], ids=lambda d: d.key)
def test_unbalanced(difference, y):
    y.iloc[1, 1] = np.nan
    assert in_r("min(PMCMRplus::durbinTest(as.matrix(y))$statistic)", y=y) == pytest.approx(-38)
    with pytest.raises(ValueError, match="except for 'p2'"):
        pm.durbinTest(y)


@pytest.mark.parametrize("difference", [differences.FURTHER_TERMS], ids=lambda d: d.key)
def test_further_terms(difference, long):
    fit = "aov(v ~ factor(method) + factor(problem), d)"
    p = in_r(f"PMCMRplus::tukeyTest({fit})$p.value[1]", d=long)
    assert p == pytest.approx(pm.tukeyTest("v ~ method", long).p_value.iloc[0, 0], abs=1e-7)
    with pytest.raises(ValueError, match="A term is one column's name"):
        pm.tukeyTest("v ~ method + problem", long)


def test_quades_model_holds_the_same_values(y):
    theirs = in_r("PMCMRplus::quadeAllPairsTest(as.matrix(y))$model", y=y)
    assert list(theirs)[:3] == ["x.1", "x.2", "x.3"]
    assert pm.quadeAllPairsTest(y).model["x"].tolist() == theirs.iloc[:5, :3].unstack().tolist()


def test_the_locale_order():
    names = ["a_b", "ab", "a-b", "a b", "a.b", "a1", "a+", "aB", "Ab", "_z", "10", *"2AaBéf"]
    theirs = list(in_r("sort(x)", x=names))
    if theirs == sorted(names) or not in_r('unname(capabilities("ICU"))'):
        pytest.skip("needs R to collate with ICU")
    assert sorted(names, key=locale_key) == theirs


def test_halves_round_as_in_r():
    halves = np.append((np.arange(-4000, 9000, 7) * 10 + 5) / 10_000, [0, 1e20, np.inf])
    assert round_as_r(halves, 3).tolist() == list(in_r("round(x, 3)", x=halves))
