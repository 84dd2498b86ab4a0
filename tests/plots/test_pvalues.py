"""The p-value map and the graph."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import scmamp
from scmamp.plots import _drawn as drawn
from scmamp.plots._style import BLUE, PALE, as_colour

P = pd.DataFrame([[1, 0.3, 0.001], [0.3, 1, 0.02], [0.001, 0.02, 1]], list("ABC"), list("ABC"))


@pytest.mark.parametrize("alpha", [1e-4, 0.001, 0.01, 0.05, 0.2])
def test_colours_break_at_alpha(alpha):
    p = [0, alpha / 2, alpha, np.nextafter(alpha, 1), 1]
    ax = scmamp.plotPvalues([*p, np.nan], alpha=alpha)
    mesh = ax.collections[0]
    assert [to_hex(fill) == PALE.lower() for fill in mesh.to_rgba(np.array(p))] == [0, 0, 0, 1, 1]
    assert drawn.texts(ax, "key")[-1] == f"p > {alpha:g}"


def test_written_values_are_never_zero_nor_across_alpha():
    ax = scmamp.plotPvalues([np.nan, 0, 0.00099, 0.001, 0.05, 0.05004, 1])
    assert drawn.texts(ax, "p") == ["<0.001", "<0.001", "0.001", "0.050", "0.05004", "1.000"]


def test_order_and_subset():
    ax = scmamp.plotPvalues(P, ["C", 2])
    assert drawn.texts(ax, "row") == drawn.texts(ax, "column") == ["C", "B"]
    assert drawn.texts(ax, "p") == ["0.020", "0.020"]
    with pytest.raises(ValueError, match="each once"):
        scmamp.plotPvalues(P, ["A", 1])


def test_the_triangle_of_pmcmrplus_keeps_its_labels():
    triangle = P.where(np.tri(3, k=-1, dtype=bool)).iloc[1:, :-1]
    ax = scmamp.plotPvalues(triangle)
    assert drawn.texts(ax, "row") == list("ABC")
    assert drawn.texts(ax, "p") == drawn.texts(scmamp.plotPvalues(P), "p")


def test_many_long_names(assert_legible):
    names = [f"A rather long name, number {j}" for j in range(15)]
    p = pd.DataFrame(np.full((15, 15), 0.2), names, names)
    assert_legible(scmamp.plotPvalues(p))
    assert_legible(scmamp.plotPvalues(p, show_pvalue=False))
    assert_legible(scmamp.drawAlgorithmGraph(p, np.arange(15), node_height=0.1))


@pytest.mark.parametrize(
    ("highlight", "order", "coloured"),
    [("min", "BCA", [1, 1, 0]), ("max", "ABC", [1, 0, 0]), ("none", "BCA", [0, 0, 0])],
)
def test_graph(highlight, order, coloured):
    ax = scmamp.drawAlgorithmGraph(P, {"C": 1.5, "A": 3, "B": 1.5}, highlight=highlight, digits=1)
    assert drawn.texts(ax, "name") == list(order)
    assert sorted(drawn.texts(ax, "value")) == ["1.5", "1.5", "3.0"]
    assert [sorted(edge) for edge in drawn.edges(ax)] == [["A", "B"]]
    assert [to_hex(node.get_facecolor()) == BLUE.lower() for node in ax.patches] == coloured


def test_colours_of_r():
    assert as_colour("gray50", "colour") == "#808080"
    assert as_colour("chartreuse3", "colour") == "#66cd00"
    with pytest.raises(ValueError, match="node_color='blu' is not a colour"):
        scmamp.drawAlgorithmGraph(P, [1, 2, 3], node_color="blu")


@pytest.mark.parametrize("test", [scmamp.nemenyiTest, scmamp.tukeyTest])
def test_differences_are_not_shown_as_p_values(test, assert_legible):
    data = pd.DataFrame(np.random.RandomState(1).normal(size=(9, 4)) * 3, columns=list("ABCD"))
    differences = test(data, r_compat=False).diff_matrix
    for matrix in (differences, differences.abs() / 10):  # The second could pass for p-values.
        ax = scmamp.plotPvalues(matrix)
        written = [float(text.replace("\N{MINUS SIGN}", "-")) for text in drawn.texts(ax, "p")]
        assert written == pytest.approx(matrix.to_numpy()[~np.eye(4, dtype=bool)], abs=0.005)
        mesh = ax.collections[0]
        np.testing.assert_array_equal(drawn.cells(ax)[1], matrix.mask(np.eye(4, dtype=bool)))
        sizes = np.linspace(0, matrix.abs().max().max(), 20)
        np.testing.assert_array_equal(mesh.to_rgba(-sizes), mesh.to_rgba(sizes))
        assert "not p-values" in drawn.texts(ax, "note")[0]
        assert not any("p" in key for key in drawn.texts(ax, "key"))
        assert_legible(ax)


def test_other_numbers_are_still_no_p_values():
    with pytest.raises(ValueError, match="between 0 and 1"):
        scmamp.plotPvalues(P * 4 * (1 - np.eye(3)))
    assert drawn.texts(scmamp.plotPvalues(P * (1 - np.eye(3))), "note") == []


def test_the_graph_of_the_vignette(assert_legible):
    style = {"node_width": 3, "font_size": 10, "node_color": "white", "font_color": "black"}
    ax = scmamp.drawAlgorithmGraph(P, [1.3, 1.8, 2.9], 0.05, "fdp", **style)
    assert drawn.edges(ax) == [["A", "B"]]
    assert min(text.get_fontsize() for text in ax.texts) >= 7
    assert ax.patches[1].get_edgecolor()[3] == 1  # A white node has an outline.
    assert_legible(ax)


def test_a_positional_level_is_ignored_aloud():
    with pytest.warns(scmamp.InputWarning, match="set another with alpha="):
        ax = scmamp.drawAlgorithmGraph(P, [1.3, 1.8, 2.9], 0.01)
    assert drawn.edges(ax) == [["A", "B"]]
    with pytest.raises(ValueError, match="layout='max'"):
        scmamp.drawAlgorithmGraph(P, [1.3, 1.8, 2.9], "max")


def test_a_large_map_writes_each_value_in_its_cell():
    p = np.full((22, 22), 0.5)
    p[3, 17] = 0.002
    ax = scmamp.plotPvalues(p)
    assert [line.tolist() for line in drawn.lines(ax, "p 0.002")] == [[[17, 3]]]
    assert [len(line) for line in drawn.lines(ax, "p 0.500")] == [22 * 21 - 1]
