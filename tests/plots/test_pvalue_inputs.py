"""P-values and summaries that would give a false picture, and those of grouped results."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scmamp
from scmamp import pmcmrplus, rstats
from scmamp.plots import _drawn as drawn

#: C is far above A, which a test of one direction does not see.
APART = pd.DataFrame(np.random.RandomState(0).normal([0, 0.1, 20], size=(10, 3)), columns=[*"ABC"])
RANKS = scmamp.rankMatrix(APART).mean()
JOINING = [scmamp.plotRanking, scmamp.drawAlgorithmGraph]
ONE_SIDED = {
    "postHocTest": lambda: scmamp.postHocTest(APART, test="t-test", alternative="greater"),
    "its matrix": lambda: ONE_SIDED["postHocTest"]().corrected_pval,
    "its raw matrix": lambda: ONE_SIDED["postHocTest"]().raw_pval,
    "customPost": lambda: scmamp.customPost(APART, None, stats.ttest_rel, alternative="greater"),
    "rstats": lambda: rstats.pairwise_wilcox_test(dict(APART), alternative="less").p_value,
}


@pytest.mark.parametrize("source", ONE_SIDED)
def test_one_sided_p_values_join_nothing(source):
    p = ONE_SIDED[source]()
    for plot in JOINING:
        with pytest.raises(ValueError, match="one direction only"):
            plot(p, RANKS)
    with pytest.raises(ValueError, match="one direction only"):
        scmamp.plotComparisonMatrix(APART, p)
    with pytest.raises(ValueError, match=r"In the diagram 'x'.*one direction only"):
        scmamp.plotRankingPanel({"x": (p, RANKS)})
    assert drawn.texts(scmamp.plotPvalues(p), "note")[0].startswith("One-sided p-values")


@pytest.mark.parametrize("plot", JOINING)
def test_one_sided_p_values_made_by_hand_give_themselves_away(plot):
    data = APART - [0, 0, 16]
    p = pd.DataFrame(np.nan, data.columns, data.columns)
    for x, y in permutations(data, 2):
        p.loc[x, y] = stats.ttest_rel(data[x], data[y], alternative="greater").pvalue
    with pytest.raises(ValueError, match="is one-sided: it has two p-values that add up to 1"):
        plot(p, RANKS)
    with pytest.warns(scmamp.InputWarning, match="looks one-sided"):
        plot(p.where(np.triu(p.notna())), RANKS)


def test_one_sided_p_values_against_a_control_say_so():
    for p in (
        scmamp.postHocTest(APART, test="t-test", control="A", alternative="greater").corrected_pval,
        pmcmrplus.frdManyOneDemsarTest(APART, alternative="less").p_value,
    ):
        assert "one-sided" in drawn.texts(scmamp.plotRanking(p, RANKS), "note")[0]


@pytest.mark.parametrize("plot", JOINING)
def test_names_are_never_matched_to_v1_v2_v3_by_position(plot):
    nameless, named = (scmamp.postHocTest(d, use_rank=True) for d in (APART.to_numpy(), APART))
    for p, summary in [(nameless, RANKS.sort_values()), (named, nameless.summary)]:
        with pytest.raises(ValueError, match=r"V1, V2, \.\.\. stand for the columns"):
            plot(p.corrected_pval, summary)
    with pytest.raises(ValueError, match="pvalues must name 'A', 'B', 'C'"):
        scmamp.plotComparisonMatrix(APART, nameless)


def test_rows_and_columns_must_be_the_same_algorithms():
    p = scmamp.postHocTest(APART).corrected_pval.set_axis([*"BAD"])
    with pytest.raises(ValueError, match="Give both the same algorithms"):
        scmamp.plotPvalues(p)


def grouped(keys, **options):
    """In the first group C stands apart, and in the second A."""
    second = APART.set_axis([*"CBA"], axis=1)
    data = pd.concat([APART, second], keys=keys, names=["Radius", None]).reset_index(0)
    return scmamp.postHocTest(data, group_by="Radius", test="t-test", correct="holm", **options)


@pytest.mark.parametrize("keys", [[0.049, 0.5], [100, 1000], ["small", "large"]])
@pytest.mark.parametrize("use_rank", [True, False])
def test_a_groups_row_of_the_summary(keys, use_rank):
    result = grouped(keys, use_rank=use_rank)
    for row, (key, alike) in enumerate(zip(keys, ["AB", "BC"], strict=True)):
        for p, summary in [
            (result.corrected_pval.loc[key], result.summary.iloc[row]),
            (result.corrected_pval.loc[key], result.summary.iloc[[row]]),
            (result, result.summary.iloc[row]),
        ]:
            [group] = drawn.groups(scmamp.plotRanking(p, summary))
            assert sorted(group) == [*alike]
        [edge] = drawn.edges(scmamp.drawAlgorithmGraph(result, result.summary.iloc[row]))
        assert sorted(edge) == [*alike]


def test_a_groups_key_is_no_p_value():
    result = grouped([0.049, 0.5], control="B", use_rank=True)
    row = result.corrected_pval.iloc[0]
    assert sorted(drawn.texts(scmamp.plotRanking(row, result.summary.iloc[0]), "name")) == [*"ABC"]
    assert drawn.texts(scmamp.plotPvalues(row), "column") == [*"ABC"]
    with pytest.raises(ValueError, match=r"no p-values for the group Radius = 0\.5"):
        scmamp.plotRanking(row, result.summary.iloc[1])


def test_a_panel_of_groups(assert_legible):
    ax = scmamp.plotRankingPanel(grouped([100, 1000], use_rank=True), highlight="B")
    assert drawn.texts(ax, "title") == ["Radius = 100", "Radius = 1000"]
    assert drawn.texts(ax, "name")[::3] == ["C", "A"]
    first, second = drawn.lines(ax, "axis")
    assert first[:, 0] == pytest.approx(second[:, 0])
    assert len(drawn.lines(ax, "bar")) == 2
    assert_legible(ax)


def test_a_panel_needs_several_results():
    with pytest.raises(TypeError, match="For one diagram, use plotRanking"):
        scmamp.plotRankingPanel(scmamp.postHocTest(APART))
    with pytest.raises(TypeError, match="a pair of p-values and summary"):
        scmamp.plotRankingPanel({"x": APART})
    with pytest.raises(ValueError, match="1 to 40 diagrams"):
        scmamp.plotRankingPanel({})
