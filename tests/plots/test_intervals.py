"""Intervals of positions and of interquartile means."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import scmamp
from scmamp.plots import _drawn as drawn
from scmamp.plots._style import LIGHT_BLUE

COLUMNS = {"mean_rank": [3.9, 1.4, 2.6, 2.1], "lower": [4, 1, 2, 1], "upper": [4, 2, 3, 3]}
INTERVALS = pd.DataFrame(COLUMNS, [*"ABCD"])


def bars(ax):
    """The ends of each bar, as a reader takes them from the ticks, and whether it is blue."""
    ticks = [text for text in ax.texts if text.get_label() == "_tick"]
    line = np.polyfit([t.get_position()[0] for t in ticks], [float(t.get_text()) for t in ticks], 1)
    found = [bar for bar in ax.patches if bar.get_label() == "_bar"]
    ends = np.array([np.polyval(line, bar.get_bbox().intervalx) for bar in found])
    return ends, [to_hex(bar.get_facecolor()) == LIGHT_BLUE.lower() for bar in found]


@pytest.mark.parametrize("best", ["left", "right"])
def test_positions(best, assert_legible):
    ax = scmamp.plotRankIntervals(INTERVALS, best=best)
    ends, is_blue = bars(ax)
    assert drawn.texts(ax, "name") == [*"BDCA"]
    assert drawn.texts(ax, "value") == ["1.40", "2.10", "2.60", "3.90"]
    assert ends.round().tolist() == [[1, 2], [1, 3], [2, 3], [4, 4]]
    assert is_blue == [True, True, False, False]
    first, *_, last = (dot[0, 0] for dot in drawn.lines(ax, "mark"))
    assert (first < last) == (best == "left")
    assert_legible(ax)


def test_a_table_of_results_gets_its_intervals():
    data = pd.DataFrame(
        np.random.RandomState(0).normal([0, 9, 0.1], size=(20, 3)), columns=[*"ABC"]
    )
    ax = scmamp.plotRankIntervals(data, decreasing=False)
    assert drawn.texts(ax, "name")[-1] == "B"
    assert bars(ax)[0].round().tolist() == [[1, 2], [1, 2], [3, 3]]
    assert "simultaneous 95% intervals" in drawn.texts(ax, "note")[0]


def test_interquartile_means(assert_legible):
    values = np.random.RandomState(0).normal([5, 9, 7], size=(20, 3))
    runs = pd.DataFrame(values, pd.MultiIndex.from_product([range(4), range(5)]), [*"ABC"])
    found = scmamp.interquartileMeans(runs, coverage=0.9, nsim=200, seed=1)
    ax = scmamp.plotRankIntervals(found)
    assert drawn.texts(ax, "name") == [*"BCA"]
    assert bars(ax)[0] == pytest.approx(found.loc[[*"BCA"], ["lower", "upper"]].to_numpy())
    assert "90% bootstrap" in drawn.texts(ax, "note")[0]
    assert_legible(ax)


@pytest.mark.parametrize(
    ("intervals", "message"),
    [
        (INTERVALS.drop(columns="mean_rank"), "needs a column mean_rank or iqm"),
        (INTERVALS.assign(upper=3), "lower above upper for 'A'"),
        (INTERVALS - 1, "a position below 1 for 'B'"),
        (INTERVALS.replace(2.6, np.nan), "a missing value for 'C'"),
    ],
)
def test_bad_intervals(intervals, message):
    with pytest.raises(ValueError, match=message):
        scmamp.plotRankIntervals(intervals)
