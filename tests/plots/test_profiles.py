"""Performance profiles and score distributions, against their definitions."""

import numpy as np
import pandas as pd
import pytest

import scmamp

INDEX = pd.MultiIndex.from_product([range(9), range(4)])
RUNS = pd.DataFrame(np.random.RandomState(0).lognormal([1, 0, 2], size=(36, 3)), INDEX, [*"ABC"])


def height(line, x):
    return line.get_ydata()[np.searchsorted(line.get_xdata(), x, "right") - 1]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("decreasing", [True, False])
def test_performance(decreasing):
    ax = scmamp.plotProfiles(RUNS, decreasing=decreasing)
    costs = RUNS.groupby(level=0).mean() ** (-1 if decreasing else 1)
    for factor in (1, 1.3, 2, 5, 11):
        expected = costs.le(factor * costs.min(axis=1), axis=0).mean()
        assert [height(line, factor) for line in ax.lines] == pytest.approx(expected.tolist())
    assert legend(ax) == ([*"CAB"] if decreasing else [*"BAC"])


@pytest.mark.parametrize("decreasing", [True, False])
def test_scores_weigh_each_problem_alike(decreasing):
    runs = RUNS.iloc[3:]  # The first problem has one run.
    ax = scmamp.plotProfiles(runs, "scores", decreasing=decreasing, highlight="B")
    for score in (0.5, runs.iloc[0, 0], 8):
        expected = (runs > score if decreasing else runs <= score).groupby(level=0).mean().mean()
        assert [height(line, score) for line in ax.lines] == pytest.approx(expected.tolist())
    assert legend(ax)[0] == ("C" if decreasing else "B")
    assert ax.lines[1].get_linewidth() == 2 * ax.lines[0].get_linewidth()


def test_a_failure_is_within_no_factor():
    times = {"A": [1, np.inf, 4, np.inf], "B": [2, 3, np.nan, np.inf], "C": [1, 6, 4, np.inf]}
    with pytest.warns(scmamp.InputWarning, match="Missing results of 'B' count as failures"):
        ax = scmamp.plotProfiles(times, decreasing=False)
    assert [line.get_ydata()[-1] for line in ax.lines] == [0.5, 0.5, 0.75]


@pytest.mark.parametrize("kind", ["performance", "scores"])
def test_all_equal(kind, assert_legible):
    assert_legible(scmamp.plotProfiles(np.ones((3, 2)), kind))


@pytest.mark.parametrize("value", [0, -1])
def test_ratios_need_positive_values(value):
    with pytest.raises(ValueError, match=f"'B' has {value} on '1'. Use kind='scores'"):
        scmamp.plotProfiles({"A": [1, 2], "B": [3, value]}, decreasing=False)
