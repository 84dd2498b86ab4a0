"""The simplex, the barycentric plot and the posterior density."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.path import Path
from scipy.integrate import trapezoid

import scmamp
from scmamp.plots import _drawn as drawn

OLD = pd.Series(np.linspace(0.5, 0.8, 12), name="Old")
NEW = (OLD + np.linspace(-0.02, 0.09, 12)).rename("New")
SAMPLED = scmamp.bSignedRankTest(NEW, OLD, seed=1, r_compat=False)
EXACT = scmamp.bCorrelatedTtest(NEW, OLD, r_compat=False)


@pytest.mark.parametrize("pair", [(NEW, OLD), (OLD, NEW)])
@pytest.mark.parametrize(("decreasing", "winner"), [(True, "New"), (False, "Old")])
def test_the_winner_has_the_points_and_the_probability(pair, decreasing, winner):
    result = scmamp.bSignedRankTest(*pair, seed=1, r_compat=False)
    ax = scmamp.plotSimplex(result, decreasing=decreasing)
    centre = np.concatenate(drawn.lines(ax, "draws")).mean(axis=0)

    def nearest(role):
        texts = [text for text in ax.texts if text.get_label() == role]
        return min(texts, key=lambda text: np.hypot(*(text.get_position() - centre))).get_text()

    assert nearest("_name") == winner
    assert float(nearest("_chance")[-5:]) == pytest.approx(
        result.posterior_probabilities.max(), abs=0.0011
    )
    assert len(drawn.texts(ax, "chance")) == 3


def test_contours_hold_their_share_of_the_draws():
    ax = scmamp.plotSimplex(SAMPLED)
    points = np.concatenate(drawn.lines(ax, "draws"))
    shares = [
        np.mean(sum(Path(ring).contains_points(points) for ring in path.to_polygons()) % 2)
        for path in ax.collections[0].get_paths()
    ]
    assert shares == pytest.approx([0.95, 0.8, 0.5], abs=0.03)


def test_a_certain_posterior(assert_legible):
    with pytest.warns(scmamp.InputWarning, match="identical"):
        results = scmamp.bSignedRankTest(OLD, OLD, seed=1), scmamp.bCorrelatedTtest(OLD, OLD)
    ax = scmamp.plotSimplex(results[0], "A long name " * 5, plot_points=False)
    assert drawn.texts(ax, "chance")[:2] == ["P(better) < 0.001", "P(equivalent) > 0.999"]
    assert_legible(ax)
    for result in results:
        assert scmamp.plotPosterior(result).lines[0].get_xdata().tolist() == [0, 0]


def test_the_exact_curve_holds_its_mass():
    x, y = scmamp.plotPosterior(EXACT).lines[0].get_data()
    assert trapezoid(y, x) == pytest.approx(0.999, abs=1e-6)


def test_the_legend_clears_the_curve_in_the_callers_axes():
    ax = scmamp.plotPosterior(EXACT, ax=pyplot.figure(figsize=(3.3, 2.4)).add_subplot())
    ax.figure.draw_without_rendering()
    assert ax.get_legend().get_window_extent().y0 > ax.lines[0].get_window_extent().y1


def test_the_curve_of_r_warns_once():
    with pytest.warns(scmamp.RCompatWarning) as caught:
        scmamp.plotPosterior(scmamp.bCorrelatedTtest(NEW, OLD))
    assert len(caught) == 1


def test_a_sampled_region_by_name():
    ax = scmamp.plotPosterior(SAMPLED, "Right")
    assert ax.get_xlabel() == "P(New larger)"
    assert drawn.lines(ax, "draws")[0][:, 0].tolist() == SAMPLED.posterior["Right"].tolist()


@pytest.mark.parametrize("k", [3, 7, 12, 13, 40])
def test_barycentric_corners(k, assert_legible):
    names = [f"Algorithm with a long name {j}" for j in range(k)]
    ax = scmamp.plotBarycentric(pd.DataFrame(np.eye(k) * 5, columns=names))
    assert drawn.texts(ax, "name") == names
    np.testing.assert_allclose(drawn.lines(ax, "draws"), drawn.lines(ax, "corner"), atol=1e-15)
    assert_legible(ax)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: scmamp.plotSimplex(EXACT), ValueError, "sampled posterior"),
        (lambda: scmamp.plotSimplex(OLD), TypeError, "bSignedRankTest"),
        (lambda: scmamp.plotSimplex(SAMPLED, palette="red"), ValueError, "three colours"),
        (lambda: scmamp.plotSimplex(SAMPLED, alpha=2), ValueError, "opacity"),
        (lambda: scmamp.plotPosterior(SAMPLED, 0), ValueError, "count from 1"),
        (lambda: scmamp.plotBarycentric([[1, -1, 1]]), ValueError, "at least 0"),
        (lambda: scmamp.plotBarycentric([[1, 1]]), ValueError, "at least 3 columns"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.filterwarnings("ignore:rope=")
@pytest.mark.parametrize(
    ("shift", "rope", "note"),
    [
        (0, (-0.003, 0.003), "on an edge because their draws give almost no probability to a tie"),
        (9, (-0.1, 0.1), "in a corner because their draws give almost no probability to a tie"),
        (0, (-0.4, 0.4), None),
    ],
)
def test_the_simplex_explains_points_on_an_edge(shift, rope, note, assert_legible):
    x = np.random.RandomState(0).normal(shift, size=300)
    result = scmamp.bSignedRankTest(x, np.zeros(300), rope=rope, nsim=200, seed=1, r_compat=False)
    ax = scmamp.plotSimplex(result)
    notes = drawn.texts(ax, "note")
    assert [note in text for text in notes] == [True] if note else notes == []
    assert_legible(ax)
