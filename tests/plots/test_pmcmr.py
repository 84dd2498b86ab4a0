"""PMCMRplus' plots. Their numbers are compared with R's among the recorded cases."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

import scmamp
from scmamp import pmcmrplus
from scmamp.bridge import verify
from scmamp.plots import _drawn as drawn
from scmamp.plots._pmcmr import barPlot, plot

GROUPS = {"_a $x$": [1, 2, 3, 4], "k-NN": [2, 3, 4, 6], "A long name for C": [17, 18, 19, 22]}
TUKEY = pmcmrplus.tukeyTest(GROUPS)


def marks(ax):
    return [text.get_text() for text in ax.texts]


def test_whiskers_are_rs_aloud_or_the_confidence_interval():
    error = np.std([1, 2, 3, 4], ddof=1) / 2
    with pytest.warns(scmamp.RCompatWarning, match="3.29"):
        as_r = barPlot(TUKEY)
    for ax, z in [(as_r, 3.289707), (barPlot(TUKEY, r_compat=False), 1.959964)]:
        assert drawn.pieces(ax, "whisker")[0][:, 1] == pytest.approx(
            [2.5 - z * error, 2.5 + z * error]
        )
        assert ax.get_ylabel() == f"Mean \N{PLUS-MINUS SIGN} {z:.2f} standard errors"


def test_decoration_and_names(assert_legible):
    ax = plot(TUKEY, col=["red", "gray50"], main="50% $", xlab="Spray", ylab="n", width="column")
    assert marks(ax) == ["a", "a", "b"]
    assert [text.get_text() for text in ax.get_xticklabels()] == list(GROUPS)
    assert [to_hex(box.get_facecolor()) for box in ax.patches] == ["#ff0000", "#808080", "#ff0000"]
    assert (ax.get_title(), ax.get_ylabel()) == ("50% $", "n")
    assert_legible(ax)
    with pytest.warns(scmamp.InputWarning, match="las= has no effect"):
        plot(TUKEY, las=2)
    with pytest.raises(TypeError, match="'colr'"):
        plot(TUKEY, colr="red")


def test_a_many_to_one_test_claims_nothing_of_other_pairs():
    ax = plot(pmcmrplus.dunnettTest(GROUPS, alternative="greater"))
    assert marks(ax) == ["control", "", "*"]
    assert "one-sided" in ax.get_xlabel()


def test_a_mark_stays_in_view_where_ylim_cuts_its_group_off(assert_legible):
    ax = plot(pmcmrplus.dunnettTest(GROUPS, alternative="greater"), ylim=(5, 10))
    assert_legible(ax)
    for mark in ax.texts[::2]:
        assert ax.bbox.contains(*mark.get_window_extent().min)
        assert ax.bbox.contains(*mark.get_window_extent().max)
        assert mark.get_bbox_patch() is not None


@pytest.mark.r("PMCMRplus")
def test_verify_confirms_the_star_of_a_single_treatment():
    verify(plot, pmcmrplus.welchManyOneTTest([[1, 2, 3], [7, 8, 10]])).assert_agrees()


def test_results_that_cannot_be_drawn():
    with pytest.raises(TypeError, match="all-pairs or many-to-one"):
        plot(pmcmrplus.kruskalTest(GROUPS))
    with pytest.raises(ValueError, match="does not hold the data"):
        plot(pmcmrplus.frdManyOneDemsarTest(GROUPS))
