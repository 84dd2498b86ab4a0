"""Box plots of runs."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import cbook
from matplotlib.colors import to_hex

import scmamp
from scmamp.plots import _drawn as drawn
from scmamp.plots._style import LIGHT_BLUE

INDEX = pd.MultiIndex.from_product([["f1", "f2", "f3"], range(15)])
RUNS = pd.DataFrame(np.random.RandomState(2).standard_t(2, (45, 3)) + np.array([0, 4, 8]), INDEX)


def boxes(ax):
    return [box for box in ax.patches if box.get_label() == "_box"]


@pytest.mark.parametrize("log", [False, True])
def test_the_boxes_read_off_the_axis_are_matplotlibs(log):
    runs = np.exp(RUNS.clip(-5, 12)) if log else RUNS
    ax = scmamp.plotBoxes(runs, problems="f2", log=log)
    ticks = [text for text in ax.texts if text.get_label() == "_tick"]
    values = [float(text.get_text().replace("\N{MINUS SIGN}", "-")) for text in ticks]
    places = [text.get_position()[0] for text in ticks]
    line = np.polyfit(places, np.log(values) if log else values, 1)

    def read(x):
        return np.exp(np.polyval(line, x)) if log else np.polyval(line, x)

    expected = cbook.boxplot_stats(runs.loc["f2"].to_numpy())
    parts = zip(
        expected, boxes(ax), *(drawn.lines(ax, r) for r in ("median", "whisker")), strict=True
    )
    for wanted, box, median, whisker in parts:
        assert read(box.get_bbox().intervalx) == pytest.approx([wanted["q1"], wanted["q3"]])
        assert read(median[0, 0]) == pytest.approx(wanted["med"])
        assert read(whisker[:, 0]) == pytest.approx([wanted["whislo"], wanted["whishi"]])
    outliers = np.concatenate(drawn.lines(ax, "outlier"))[:, 0]
    fliers = np.concatenate([wanted["fliers"] for wanted in expected])
    assert np.sort(read(outliers)) == pytest.approx(np.sort(fliers))


@pytest.mark.parametrize(("decreasing", "best"), [(True, [0, 0, 1]), (False, [1, 0, 0])])
def test_the_best_median_is_blue(decreasing, best, assert_legible):
    ax = scmamp.plotBoxes(RUNS, decreasing=decreasing, metric="Error", width="column")
    assert [to_hex(box.get_facecolor()) == LIGHT_BLUE.lower() for box in boxes(ax)] == 3 * best
    assert drawn.texts(ax, "title") == ["f1", "f2", "f3"]
    assert_legible(ax)


def test_timeouts_count_against_an_algorithm():
    runs = pd.DataFrame({"A": [1, np.inf, np.inf], "B": [5, 6, 7]}, ["f"] * 3)
    with pytest.warns(scmamp.InputWarning, match="leave out the infinite values of 'f'"):
        ax = scmamp.plotBoxes(runs, decreasing=False)
    assert [to_hex(box.get_facecolor()) == LIGHT_BLUE.lower() for box in boxes(ax)] == [0, 1]


def test_constant_tiny_and_missing_runs(assert_legible):
    runs = RUNS.mul(np.repeat([0, 1e-300, np.nan], 15), axis=0)
    ax = scmamp.plotBoxes(runs)
    assert len(boxes(ax)) == 6
    assert any(tick.endswith("e\N{MINUS SIGN}299") for tick in drawn.texts(ax, "tick"))
    assert_legible(ax)


def test_the_problems_must_exist_and_be_few():
    with pytest.raises(ValueError, match="Did you mean 'f1'"):
        scmamp.plotBoxes(RUNS, problems=["F1"])
    with pytest.raises(ValueError, match="not 41. Choose some with problems="):  # noqa: RUF043
        scmamp.plotBoxes(pd.DataFrame(np.ones((82, 2)), np.arange(82) // 2))
