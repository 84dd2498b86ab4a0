"""Rank diagrams: the bars tell the truth, and the text is legible."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import scmamp
from scmamp.plots import _drawn as drawn
from scmamp.plots._figure import blank_axes
from scmamp.plots._groups import all_pairs_groups, levels, spread

P = pd.DataFrame([[1, 0.3, 0.001], [0.3, 1, 0.02], [0.001, 0.02, 1]], list("ABC"), list("ABC"))
RANKS = pd.Series([1.3, 1.8, 2.9], list("ABC"))


def random_problem(seed, k):
    """Mean ranks with ties, and p-values that follow them only loosely."""
    rng = np.random.RandomState(seed)
    names = [f"{j} " + "Wide name (k=1) "[: rng.randint(16)] * rng.randint(1, 4) for j in range(k)]
    values = rng.normal(size=(rng.choice([2, 4, 30]), k)) + rng.uniform(0, rng.choice([0.1, 4]), k)
    ranks = pd.DataFrame(values, columns=names).rank(axis=1).mean()
    noise = np.triu(rng.normal(size=(k, k)) * rng.choice([0, 0.3, 3]), 1)
    gaps = np.abs(np.subtract.outer(ranks.to_numpy(), ranks.to_numpy())) / k**0.5
    return pd.DataFrame(np.exp(-3 * np.abs(gaps + noise + noise.T)), names, names), ranks


def joined(ax):
    return {frozenset(pair) for group in drawn.groups(ax) for pair in combinations(group, 2)}


def test_groups_hold_exactly_the_alike_pairs():
    rng = np.random.RandomState(0)
    for _ in range(300):
        k = rng.randint(2, 16)
        upper = np.triu(rng.uniform(size=(k, k)) < rng.uniform(), 1)
        found = {pair for g in all_pairs_groups(upper | upper.T) for pair in combinations(g, 2)}
        assert found == set(map(tuple, np.argwhere(upper).tolist()))


def test_groups_stay_few_where_maximal_cliques_are_a_million():
    partner = np.arange(40) // 2
    assert len(all_pairs_groups(partner[:, None] != partner)) < 60


def test_levels_are_reused_only_with_clearance():
    assert levels([(0, 2), (2, 4), (2.5, 3), (5, 6)], clearance=1) == [0, 1, 2, 0]


def test_spread_moves_only_what_is_crowded():
    assert spread(np.array([0.0, 5, 5, 5, 10]), 1).tolist() == [0, 4, 5, 6, 10]


@pytest.mark.parametrize(("seed", "k"), list(enumerate([2, 2, 3, *range(3, 14), 17, 25, 40, 40])))
def test_joins_match_the_p_values_and_text_is_legible(seed, k, assert_legible):
    p, ranks = random_problem(seed, k)
    alpha = [0.01, 0.05, 0.3][seed % 3]
    ax = scmamp.plotRanking(p, ranks, alpha, decreasing=seed % 4 == 0, ax=blank_axes())
    assert joined(ax) == {frozenset(pair) for pair in combinations(p, 2) if p.at[pair] > alpha}
    assert not drawn.joins_overlap(ax)
    shown = k + 1 - ranks if seed % 4 == 0 else ranks
    assert drawn.positions(ax).to_dict() == shown.to_dict()
    assert drawn.texts(ax, "value") == [f"{shown[name]:.2f}" for name in drawn.texts(ax, "name")]
    assert_legible(ax)


@pytest.mark.parametrize(("seed", "k"), list(enumerate([2, 3, 6, 9, 20, 40])))
def test_joins_with_a_control(seed, k, assert_legible):
    p, ranks = random_problem(seed, k)
    control = p.columns[seed % k]
    row = p.loc[control].mask(p.columns == control)
    ax = scmamp.plotRanking(row, ranks, ax=blank_axes())
    groups = drawn.groups(ax)
    assert all(control in group for group in groups)
    assert {name for group in groups for name in group} - {control} == set(row.index[row > 0.05])
    assert [text.get_text() for text in ax.texts if text.get_weight() == "bold"] == [control]
    assert_legible(ax)


@pytest.mark.parametrize(("seed", "k"), list(enumerate([2, 3, 5, 8, 15, 40])))
def test_bars_are_nemenyis_cliques(seed, k, assert_legible):
    data = np.random.RandomState(seed).normal(size=(12, k)).round() + np.linspace(0, 3, k).round()
    test = scmamp.nemenyiTest(data, 0.1, decreasing=False)
    ax = scmamp.plotCD(data, 0.1, decreasing=False, ax=blank_axes())
    assert list(map(set, drawn.groups(ax))) == list(map(set, test.cliques))
    assert np.ptp(drawn.lines(ax, "ruler")[0][:, 0]) == pytest.approx(test.statistic)
    assert drawn.texts(ax, "cd")[0].startswith(f"CD = {test.statistic:.2f} (")
    assert_legible(ax)


@pytest.mark.filterwarnings("ignore:To fit its room")
@pytest.mark.parametrize("size", [(3.3, 1.5), (2, 5), (12, 2)])
@pytest.mark.parametrize("k", [3, 20])
def test_fits_the_callers_axes(size, k, assert_legible):
    figure = Figure(size, dpi=200)
    ax = figure.add_subplot()
    scmamp.plotCD(mean_ranks=random_problem(1, k)[1], cd=k / 4, ax=ax)
    assert_legible(ax, ax.bbox)
    assert tuple(figure.get_size_inches()) == size


def test_survives_a_title_and_a_smaller_figure(assert_legible):
    ax = scmamp.plotRanking(*random_problem(2, 9))
    ax.set_title("Accuracy")
    assert_legible(ax)
    assert max(text.get_fontsize() for text in ax.texts) == pytest.approx(9, abs=0.1)
    ax.figure.set(size_inches=ax.figure.get_size_inches() / 2, dpi=200)
    with pytest.warns(scmamp.InputWarning, match=r"text of only \d\.\d points"):
        assert_legible(ax)


@pytest.mark.parametrize(("cd", "count"), [(0.01, 0), (1e3, 1)])
def test_extreme_critical_differences(cd, count, assert_legible):
    ax = scmamp.plotCD(mean_ranks=RANKS, cd=cd)
    assert len(drawn.groups(ax)) == count
    assert_legible(ax)


def test_forty_tied(assert_legible):
    ax = scmamp.plotCD(np.ones((5, 40)))
    assert [len(group) for group in drawn.groups(ax)] == [40]
    assert_legible(ax)


def test_a_gap_equal_to_the_critical_difference_is_joined():
    assert drawn.groups(scmamp.plotCD(mean_ranks={"A": 1.1, "B": 1.8}, cd=0.7)) == [["A", "B"]]


def test_a_control_uses_bonferroni_dunn_and_keeps_its_sides_apart():
    data = pd.DataFrame([[3, 2, 1]] * 6, columns=list("ABC"))
    ax = scmamp.plotCD(data, control="B")
    assert np.ptp(drawn.lines(ax, "ruler")[0][:, 0]) / 2 == pytest.approx(2.2414027 * 3**-0.5)
    assert drawn.groups(ax) == [["A", "B"], ["B", "C"]]


@pytest.mark.parametrize(
    "values",
    [
        [0.9, 0.8, 0.7],
        [9e12, 8e9, -4],
        [3e-9, 2e-9, 1e-9],
        [5, 5, 5],
        [0, 0, 0],
        [1e6 + 2e-3, 1e6 + 1e-3, 1e6],
    ],
)
def test_other_summaries_keep_their_values(values, assert_legible):
    ax = scmamp.plotRanking(P, values, decreasing=True)
    assert drawn.positions(ax).to_dict() == dict(zip("ABC", values, strict=True))
    assert ax.xaxis_inverted()
    assert len(set(drawn.texts(ax, "value"))) == len(set(values))
    assert_legible(ax)


@pytest.mark.parametrize(
    ("p", "summary"),
    [
        (P, RANKS[::-1]),
        (P.iloc[::-1], RANKS.to_frame().T),
        (P.to_numpy(), RANKS.to_dict()),
        (P, RANKS.to_numpy()[None]),
        (P.where(np.tri(3, k=-1, dtype=bool)), RANKS.to_frame()),
    ],
)
def test_forms_of_input(p, summary):
    ax = scmamp.plotRanking(p, summary)
    assert drawn.groups(ax) == [["A", "B"]]
    assert drawn.positions(ax).to_dict() == RANKS.to_dict()


def test_numbered_columns_are_matched_by_label():
    ax = scmamp.plotRanking(
        pd.DataFrame(P.to_numpy()), RANKS.reset_index(drop=True).iloc[[2, 0, 1]]
    )
    assert drawn.groups(ax) == [["0", "1"]]
    assert drawn.positions(ax)["2"] == 2.9


def test_results_of_post_hoc_tests():
    data = pd.DataFrame([[3, 2, 1], [2, 3, 1]] * 9 + [[3, 2, 1]], columns=list("ABC"))
    ranks = scmamp.rankMatrix(data).mean()
    for result in (
        scmamp.postHocTest(data),
        scmamp.postHocTest(data, control="A"),
        scmamp.pmcmrplus.frdAllPairsNemenyiTest(data),
        scmamp.pmcmrplus.frdManyOneDemsarTest(data),
        scmamp.pmcmrplus.frdAllPairsNemenyiTest(data).p_value,
        scmamp.pmcmrplus.frdManyOneDemsarTest(data).p_value,
    ):
        assert drawn.groups(scmamp.plotRanking(result, ranks)) == [["A", "B"]]
        assert "<0.001" in drawn.texts(scmamp.plotPvalues(result), "p")


@pytest.mark.parametrize(
    ("p", "summary", "message"),
    [
        (P * 4, RANKS, "between 0 and 1"),
        (P.iloc[:2], RANKS, "k x k for all pairs"),
        (P.replace(0.02, np.nan), RANKS, "no p-value for 'B' and 'C'"),
        (P * np.tri(3), RANKS, "disagree on significance for 'A' and 'B'"),
        (P.iloc[:1], RANKS, "NaN at the control"),
        (P, RANKS.rename({"C": "D"}), "must name 'A', 'B', 'C'"),
        (P, [1, 2], "needs 3 values"),
        (P, [1, 2, np.nan], "no value for 'C'"),
        (P, P, "one row"),
    ],
)
def test_bad_p_values_or_summary(p, summary, message):
    with pytest.raises(ValueError, match=message):
        scmamp.plotRanking(p, summary)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "either results_matrix"),
        ({"mean_ranks": RANKS}, TypeError, "either results_matrix"),
        ({"results_matrix": P, "cd": 1}, TypeError, "either results_matrix"),
        ({"mean_ranks": RANKS - 1, "cd": 1}, ValueError, "count from 1"),
        ({"mean_ranks": RANKS, "cd": 0}, ValueError, "cd must be positive"),
        ({"results_matrix": P, "control": "D"}, ValueError, "not a column"),
        ({"results_matrix": P, "alpha": 5}, ValueError, "alpha"),
        ({"results_matrix": P, "ax": Figure}, TypeError, "one matplotlib Axes"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        scmamp.plotCD(**arguments)


#: C is far above A, which a test of "less" does not see.
APART = {"A": np.arange(8.0), "B": np.arange(8) + 0.5, "C": np.arange(8) + 20.0}


@pytest.mark.parametrize("plot", [scmamp.plotRanking, scmamp.drawAlgorithmGraph])
def test_one_sided_results_do_not_claim_likeness(plot, assert_legible):
    with pytest.raises(ValueError, match="one direction only"):
        plot(scmamp.rstats.pairwise_wilcox_test(APART, alternative="less"), RANKS)
    ax = plot(scmamp.pmcmrplus.dunnettTest(APART, alternative="less"), RANKS)
    assert "not significantly smaller (one-sided test)" in drawn.texts(ax, "note")[0]
    assert_legible(ax)


def test_a_graph_tells_of_pairs_that_were_not_tested():
    ax = scmamp.drawAlgorithmGraph([0.5, np.nan, 0.5], RANKS)
    assert drawn.texts(ax, "note")[0].startswith("Only pairs with B were tested.")
    assert drawn.texts(scmamp.drawAlgorithmGraph(P, RANKS), "note") == []


@pytest.mark.parametrize("plot", [scmamp.plotRanking, scmamp.drawAlgorithmGraph])
def test_a_small_value_is_not_written_as_zero(plot, assert_legible):
    ax = plot(P, {"A": 0, "B": 3.21e-7, "C": 45678})
    assert drawn.texts(ax, "value") == ["0", "3.21e\N{MINUS SIGN}7", "4.57e4"]
    assert_legible(ax)


def test_joint_ranks_get_round_ticks(assert_legible):
    ax = scmamp.plotCD(mean_ranks={"A": 1045.5, "B": 1080.2, "C": 1420}, cd=130)
    assert drawn.texts(ax, "tick") == ["1000", "1100", "1200", "1300", "1400", "1500"]
    assert_legible(ax)


def test_an_omnibus_result_is_refused():
    with pytest.raises(TypeError, match="a p-value for each comparison"):
        scmamp.plotRanking(scmamp.pmcmrplus.kruskalTest(APART), RANKS)


def test_the_best_on_the_right_mirrors_the_diagram(assert_legible):
    p, ranks = random_problem(5, 7)
    left, right = (scmamp.plotRanking(p, ranks, best=side) for side in ("left", "right"))
    assert right.xaxis_inverted()
    assert not left.xaxis_inverted()
    assert joined(right) == joined(left)
    assert drawn.positions(right).equals(drawn.positions(left))
    assert_legible(right)
    best = next(text for text in right.texts if text.get_text() == ranks.idxmin())
    assert best.get_window_extent().x0 > right.bbox.x0 + right.bbox.width / 2


def test_metric_highlight_and_line_width(assert_legible):
    row = [np.nan, 0.3, 0.01]
    plain = scmamp.plotRanking(row, RANKS)
    ax = scmamp.plotRanking(row, RANKS, metric="Top-1 $ accuracy", highlight="C", linewidth=2)
    assert drawn.texts(ax, "title") == ["Top-1 $ accuracy"]
    assert [text.get_text() for text in ax.texts if text.get_bbox_patch()] == ["C"]
    assert drawn.texts(ax, "note")[0].startswith("Joined to the control (A)")
    [thin], [thick] = ([a for a in each.lines if a.get_label() == "_bar"] for each in (plain, ax))
    assert thick.get_linewidth() == 2 * thin.get_linewidth()
    assert_legible(ax)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"highlight": "D"}, ValueError, "highlight='D' is not a column"),
        ({"best": "top"}, ValueError, "best='top'"),
        ({"linewidth": 0}, ValueError, "linewidth must be positive"),
        ({"metric": 1}, TypeError, "metric is a name"),
        ({"width": "half"}, ValueError, "'column', 'page'"),
        ({"width": 240}, ValueError, "in inches"),
    ],
)
def test_bad_options_leave_no_figure(options, error, message):
    with pytest.raises(error, match=message):
        scmamp.plotRanking(P, RANKS, **options)
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize("control", [None, "A"])
def test_a_wholly_tied_table_is_one_group_without_a_critical_difference(control):
    tied = pd.DataFrame(1.0, range(5), list("ABC"))
    ax = scmamp.plotCD(tied, control=control, r_compat=False)
    assert [sorted(group) for group in drawn.groups(ax)] == [list("ABC")]
    assert drawn.texts(ax, "cd") == []


def test_an_infinite_result_ranks_as_the_largest():
    ax = scmamp.plotCD({"A": [1, 2, 1], "B": [np.inf, 3, 2]}, decreasing=False)
    assert drawn.positions(ax).to_dict() == {"A": 1, "B": 2}


def test_the_critical_difference_against_a_control_allows_for_ties():
    # Six problems are one tie, so the variance is that of the other two: 2 * 2 / 8^2.
    table = pd.DataFrame([[1, 2, 3]] * 2 + [[1, 1, 1]] * 6, columns=list("ABC"))
    ax = scmamp.plotCD(table, control="A", r_compat=False)
    assert drawn.texts(ax, "cd")[0].startswith(f"± CD = {2.2414 * 0.25:.2f}")
