"""The scatter plot of a pair."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scmamp

DATA = pd.DataFrame({"A": [9, 8, 0.1 + 0.2, 9.5, 2], "B": [7, 9, 0.3, 5, 1.5], "C": [1] * 5})


def entries(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(("decreasing", "wins"), [(True, [0, 3, 4]), (False, [1])])
def test_points_and_counts(decreasing, wins):
    ax = scmamp.plotScatter(DATA, "A", "B", decreasing=decreasing, metric="Error", p_value=0.05004)
    assert ax.lines[1].get_xydata().tolist() == DATA.loc[wins, ["B", "A"]].to_numpy().tolist()
    counts = [f"A better on {len(wins)}", "Tied on 1", f"B better on {4 - len(wins)}"]
    assert entries(ax) == [*counts, "p = 0.05004"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("B (Error)", "A (Error)")
    assert ax.get_xlim() == ax.get_ylim()


def test_the_default_p_value_is_two_sided():
    data = np.random.RandomState(1).normal([0, 0.5], size=(20, 2))
    expected = stats.wilcoxon(*data.T).pvalue
    assert entries(scmamp.plotScatter(data))[-1] == f"Wilcoxon p = {expected:.3f}"


def test_a_wide_range_is_logarithmic_unless_it_holds_zero(assert_legible):
    errors = pd.DataFrame({"A": [1e-12, 1e-3, 40], "B": [1e-9, 1e-4, 300]})
    ax = scmamp.plotScatter(errors)
    assert ax.get_xscale() == ax.get_yscale() == "log"
    assert_legible(ax)
    assert scmamp.plotScatter(errors.round(2)).get_xscale() == "linear"
    with pytest.raises(ValueError, match="log=True needs positive values"):
        scmamp.plotScatter(errors.round(2), log=True)


def test_a_timeout_is_counted():
    with pytest.warns(scmamp.InputWarning, match="Counted, but not drawn"):
        ax = scmamp.plotScatter({"A": [1, 2, 3], "B": [2, np.inf, 1]}, decreasing=False)
    assert entries(ax)[0] == "A better on 2"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "needs first and second"),
        ({"first": 1, "second": "A"}, ValueError, "differ"),
    ],
)
def test_the_pair_must_be_clear(arguments, error, message):
    with pytest.raises(error, match=message):
        scmamp.plotScatter(DATA, **arguments)
