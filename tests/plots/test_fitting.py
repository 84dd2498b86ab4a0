"""Figures for a two-column page: another arrangement, and never silently smaller text."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text

import scmamp
from scmamp.plots import _drawn as drawn
from scmamp.plots._picture import draw

NAMES = [
    *("Gradient Boosting (tuned)", "Random Forest, 500 trees", "InceptionTime ensemble"),
    *("HIVE-COTE version 2.0", "Logistic Regression (L2)", "Support Vector Machine RBF"),
    *("k-Nearest Neighbours DTW", "MultiRocket-Hydra", "Naive Bayes (Gaussian)"),
    *("Multilayer Perceptron", "Extremely Randomized Trees", "Linear Discriminant Analysis"),
]
NOISE = np.random.RandomState(0).normal(size=(20, 12))
DATA = pd.DataFrame(10 + NOISE + np.linspace(0, 3, 12), columns=NAMES)
POST = scmamp.postHocTest(DATA, use_rank=True, correct="holm")
CONTROL = scmamp.postHocTest(DATA, use_rank=True, control=3)
PAIR = DATA[NAMES[5]], DATA[NAMES[6]]
CALLS = {
    "plotCD": (DATA,),
    "plotRanking": (POST, POST.summary),
    "plotRanking with a control": (CONTROL, CONTROL.summary),
    "plotRankingPanel": ({"First": POST, "Second": CONTROL},),
    "plotPvalues": (POST,),
    "plotPvalues with a control": (CONTROL,),
    "drawAlgorithmGraph": (POST, POST.summary),
    "plotComparisonMatrix": (DATA.iloc[:, :7],),
    "plotScatter": (DATA, 6, 7),
    "plotRankIntervals": (DATA,),
    "plotProfiles": (DATA,),
    "plotBoxes": (DATA,),
    "plotDensities": (DATA,),
    "qqplotGaussian": (DATA.iloc[:, :3],),
    "plotBarycentric": (DATA,),
    "plotPosterior": (scmamp.bCorrelatedTtest(*PAIR, r_compat=False),),
    "plotSimplex": (scmamp.bSignedRankTest(*PAIR, nsim=200, seed=1, r_compat=False),),
}


def smallest_text(ax):
    return min(text.get_fontsize() for text in ax.figure.findobj(Text) if text.get_text())


@pytest.mark.parametrize("call", CALLS)
def test_twelve_long_names_fit_a_column_at_seven_points(call, assert_legible):
    picture = draw(getattr(scmamp, call.split()[0]), *CALLS[call], width="column")
    assert_legible(picture.ax)
    assert picture.inches[0] == pytest.approx(3.3)
    assert picture.inches[1] < 8
    assert picture.is_legible
    assert smallest_text(picture.ax) >= 7


@pytest.mark.parametrize("width", [2.4, "column", 4.5, "page"])
@pytest.mark.parametrize("best", ["left", "right"])
def test_every_arrangement_joins_the_same_pairs(width, best, assert_legible):
    ax = scmamp.plotRanking(POST, POST.summary, width=width, best=best, highlight=NAMES[-1])
    joined = {frozenset(pair) for group in drawn.groups(ax) for pair in combinations(group, 2)}
    p = POST.corrected_pval
    assert joined == {frozenset(pair) for pair in combinations(NAMES, 2) if p.at[pair] > 0.05}
    assert not drawn.joins_overlap(ax)
    assert_legible(ax)


@pytest.mark.parametrize(("width", "k"), [(2, 12), (3.3, 12), (3.3, 4), (5, 12), (6.75, 12)])
@pytest.mark.parametrize("form", ["pairs", "control", "unequal halves"])
def test_every_arrangement_of_the_map_has_the_same_cells(width, k, form):
    p = POST.corrected_pval.iloc[:k, :k]
    p = {"pairs": p, "control": p.iloc[:1], "unequal halves": p * (1 - np.tri(k) / 2)}[form]
    names, cells = drawn.cells(scmamp.plotPvalues(p, width=width + 0.5 * (width == 2)))
    assert names == NAMES[:k]
    np.testing.assert_array_equal(cells, p)


def test_a_narrow_map_keeps_each_p_value_on_its_side_of_alpha():
    p = np.full((12, 12), 1.0)
    p[0, 1:5] = p[1:5, 0] = [0.05004, 0.04996, 1e-9, 0.0123]
    ax = scmamp.plotPvalues(pd.DataFrame(p, NAMES, NAMES), width="column")
    assert [text for text in drawn.texts(ax, "p") if text != "1"] == [".051", ".050", "***", ".012"]
    assert drawn.texts(ax, "note") == ["*** is p < 0.001"]


def test_what_cannot_fit_shrinks_aloud_and_once():
    ranks = dict(zip(map(str, range(80)), np.linspace(1, 80, 80), strict=True))
    with pytest.warns(scmamp.InputWarning, match=r"text of only \d\.\d points") as caught:
        picture = draw(scmamp.plotCD, mean_ranks=ranks, cd=9, width="column")
    picture.render("png", 20)
    assert f"{smallest_text(picture.ax):.1f} points" in str(caught.pop().message)
    assert not picture.is_legible
    assert picture.inches[0] == pytest.approx(3.3)


def test_a_title_makes_the_figure_taller_and_not_the_text_smaller(tmp_path):
    ax = scmamp.plotCD(DATA, width="column")
    height = ax.figure.get_figheight()
    ax.set_title("Accuracy")
    ax.figure.savefig(tmp_path / "a.png", dpi=100)
    rows, columns, _ = pyplot.imread(tmp_path / "a.png").shape
    assert rows > 100 * height + 10
    assert columns == pytest.approx(330, abs=1)
    assert smallest_text(ax) == pytest.approx(7, abs=0.05)


def test_the_callers_axes_get_another_arrangement_too(assert_legible):
    ax = Figure((3.3, 3), layout="constrained").add_subplot()
    assert_legible(scmamp.plotCD(DATA, ax=ax))
    assert smallest_text(ax) >= 7
