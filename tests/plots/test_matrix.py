"""The comparison matrix."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from scipy import stats

import scmamp
from scmamp.plots import _drawn as drawn
from scmamp.plots._style import PALE

VALUES = np.random.RandomState(4).normal([0, 2, 0.3, 1, 0.6], size=(15, 5))
DATA = pd.DataFrame(VALUES, columns=[*"ABCDE"])


def cells(ax):
    """Each cell's three texts and whether it is blue, by the names beside and above it."""
    where = {
        role: [(*t.get_position(), t.get_text()) for t in ax.texts if t.get_label() == f"_{role}"]
        for role in ("row", "column", "counts")
    }
    boxes = [box for box in ax.patches if box.get_label() == "_cell"]
    texts = zip(*(drawn.texts(ax, role) for role in ("difference", "counts", "p")), strict=True)
    found = {}
    for (x, y, _), lines, box in zip(where["counts"], texts, boxes, strict=True):
        row = min(where["row"], key=lambda name: abs(name[1] - y))[2]
        above = [name for name in where["column"] if name[1] > y and abs(name[0] - x) < 1]
        column = min(above, key=lambda name: name[1])[2]
        assert (row, column) not in found
        found[row, column] = (*lines, to_hex(box.get_facecolor()) != PALE.lower())
    return found


@pytest.mark.parametrize(("decreasing", "width"), [(True, None), (False, None), (True, 1.9)])
def test_each_pair_once_with_scipys_numbers(decreasing, width, assert_legible):
    ax = scmamp.plotComparisonMatrix(DATA, decreasing=decreasing, width=width)
    pairs = list(combinations(DATA.mean().sort_values(ascending=not decreasing).index, 2))
    raw = [stats.wilcoxon(DATA[a], DATA[b]).pvalue for a, b in pairs]
    shown = cells(ax)
    assert set(shown) == set(pairs)
    for (a, b), p in zip(pairs, scmamp.rstats.p_adjust(raw, "holm"), strict=True):
        gaps = DATA[a] - DATA[b]
        wins = int((gaps > 0 if decreasing else gaps < 0).sum())
        mean = f"{gaps.mean():+.2f}".replace("-", "\N{MINUS SIGN}")
        written = "<0.001" if p < 0.001 else f"{p:.3f}"
        assert shown[a, b] == (mean, f"{wins}/0/{15 - wins}", written, p <= 0.05)
    assert_legible(ax)


def test_given_p_values_are_matched_by_name():
    p = scmamp.postHocTest(DATA[[*"EDCBA"]], correct="none").corrected_pval
    shown = cells(scmamp.plotComparisonMatrix(DATA, p, order=["C", 1, "E"]))
    assert {pair: cell[2] for pair, cell in shown.items()} == {
        pair: f"{p.at[pair]:.3f}" for pair in combinations("CAE", 2)
    }


def test_a_control_has_one_row():
    ax = scmamp.plotComparisonMatrix(DATA, scmamp.postHocTest(DATA, control="D"))
    assert set(cells(ax)) == {("D", other) for other in "ABCE"}


def test_rounding_is_a_tie_and_a_small_difference_is_not_zero():
    data = {"A": [0.1 + 0.2, 5, 7], "B": [0.3, 5, 7], "C": [0.3, 5, 7 - 3e-9], "D": [0, 0, 0]}
    shown = cells(scmamp.plotComparisonMatrix(data, order=[1, 2, 3, 4]))
    assert shown["A", "B"][:2] == ("0.00", "0/3/0")
    assert shown["A", "C"][:2] == ("+1e\N{MINUS SIGN}9", "1/2/0")


def test_a_timeout_is_a_loss():
    times = {"A": [1, 2, 3], "B": [2, np.inf, 1]}
    shown = cells(scmamp.plotComparisonMatrix(times, decreasing=False))
    assert shown["A", "B"][:2] == ("\N{MINUS SIGN}inf", "2/0/1")


def test_too_many_algorithms_are_refused():
    with pytest.raises(ValueError, match="at most 30 algorithms, not 31"):
        scmamp.plotComparisonMatrix(np.eye(31))
