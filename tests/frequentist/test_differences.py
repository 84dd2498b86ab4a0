"""The right value wherever R's is wrong or missing, and the warnings of the r_compat rule."""

import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from pytest import approx  # noqa: PT013
from scipy import stats

import scmamp as s
from r_reference.cases._frequentist_inputs import CONSTANT, PAIR, SMALL, drawn, p_matrix, with_gaps
from scmamp._differences import frequentist as d
from scmamp._differences import tracing

G = SMALL.assign(g=list("uuuvvv"))
FOUR = SMALL.assign(E=[1, 5, 2, 8, 4, 6])
GAP = with_gaps(SMALL, (0, 0))
M = pd.DataFrame([[np.nan, 0.01, 0.02], [0.01, np.nan, 0.04], [0.02, 0.04, np.nan]])
TIES = {"A": [2, 2, 2, 3], "B": [2, 2, 1, 2], "C": [1, 1, 1, 1]}

#: The entry, a figure as a function of r_compat, R's value and the right one.
WRONG = [
    (
        d.WILCOXON_HALVED,
        lambda **o: s.wilcoxonSignedTest(SMALL.A, SMALL.B, **o).p_value,
        0.029586,
        0.09375,
    ),
    (d.WILCOXON_HALVED, lambda **o: s.wilcoxonSignedTest(SMALL.A, SMALL.A, **o).p_value, 0.5, 1),
    (d.TUKEY_QUANTILE, lambda **o: s.tukeyTest(SMALL, **o).statistic, 0.29227, 2.4844),
    (d.ROM_STEP_DOWN, lambda **o: s.adjustRom([0.03, 0.04, 0.045], **o)[0], 0.088889, 0.045),
    (d.QUADE_STANDARD_ERROR, lambda **o: s.quadePost(FOUR, **o).A["E"], 0.082814, 0.033148),
    (
        d.ALIGNED_STANDARD_ERROR,
        lambda **o: s.friedmanAlignedRanksPost(SMALL, **o).A["C"],
        0.00035852,
        0.0026137,
    ),
    (d.PAIRS_COUNTED_TWICE, lambda **o: s.adjustHolland(M, **o).iloc[0, 1], 0.05852, 0.029701),
    (d.PAIRS_COUNTED_TWICE, lambda **o: s.adjustFinner(M, **o).iloc[0, 1], 0.05852, 0.029701),
    (
        d.TUKEY_ADJUSTED_TWICE,
        lambda **o: s.postHocTest(SMALL, test="tukey", **o).corrected_pval.B["C"],
        0.051653,
        0.034739,
    ),
]
CONVENTIONS = [
    (lambda **o: s.friedmanTest(TIES, exact=False, **o).p_value, 0.068051, 0.036601),
    (lambda **o: s.quadeTest(TIES, exact=False, **o).p_value, 0.060083, 0.019683),
    (lambda **o: s.nemenyiTest(SMALL, **o).statistic, 1.4997, 1.3531),
    # Li's 0.0038924 / (0.0038924 + 1 - 0.14891), and Hommel's twice 0.0038924.
    (
        lambda **o: s.postHocTest(SMALL, control=1, correct="li", **o).corrected_pval.C[0],
        0.0045526,
        0.0077848,
    ),
    (lambda **o: s.postHocTable(SMALL, control=1, **o).table["li"].iloc[0], 0.0045526, 0.0077848),
]


def near(value):
    return approx(value, rel=5e-5, abs=0)


@pytest.mark.parametrize(("difference", "figure", "in_r", "right"), WRONG)
def test_wrong_numbers_warn_by_default_and_can_be_put_right(difference, figure, in_r, right):
    with pytest.warns(s.RCompatWarning, match="r_compat=False") as caught, tracing() as trace:
        assert figure() == near(in_r)
    assert trace.repeated == {difference}
    assert [warning.filename for warning in caught] == [__file__]
    assert figure(r_compat=False) == near(right)


@pytest.mark.parametrize(("figure", "in_r", "better"), CONVENTIONS)
def test_conventions_change_without_a_warning(figure, in_r, better):
    assert figure() == near(in_r)
    assert figure(r_compat=False) == near(better)


@pytest.mark.parametrize(
    ("test", "in_r", "dropped"),
    [(s.friedmanTest, 0.1146, 0.04076), (s.imanDavenportTest, 0.1064, 0.0168)],
)
def test_missing_values_in_rank_tests(test, in_r, dropped):
    with pytest.warns(s.RCompatWarning, match="ranks a missing value last.* rows 0"):
        assert test(GAP).p_value == approx(in_r, abs=5e-5)
    with pytest.warns(s.InputWarning, match="Dropped 1 of 6 rows with missing values: 0"):
        found = test(GAP, r_compat=False, exact=False)
    assert (found.p_value, found.n_used, found.n_dropped) == (approx(dropped, abs=5e-5), 5, 1)


@pytest.mark.parametrize(
    "call",
    [
        s.anovaTest,
        s.tukeyPost,
        s.contrastEstimationMatrix,
        s.postHocTable,
        lambda data: s.tukeyTest(data, r_compat=False),
        lambda data: s.postHocTest(data, test="wilcoxon", r_compat=False),
        lambda data: s.postHocTest(data, use_rank=True, r_compat=False),
        lambda data: s.signTest(data.A, data.B),
        lambda data: s.correlatedTtest(data.A, data.B, 0.1),
        lambda data: s.cliffsDelta(data.A, SMALL.B),
    ],
)
def test_incomplete_rows_are_dropped_with_a_count(call):
    with pytest.warns(s.InputWarning, match="Dropped 1 of 6"):
        found = call(GAP)
    assert str(found) == str(call(SMALL.iloc[1:]))


def test_groups_keep_their_rows_when_some_are_dropped():
    with pytest.warns(s.InputWarning, match="Dropped 1"):
        found = s.postHocTest(GAP.assign(g=G.g), group_by="g", r_compat=False)
    assert str(found) == str(s.postHocTest(G.iloc[1:], group_by="g", r_compat=False))


def test_rom_for_the_sizes_that_r_gets_wrong():
    assert_allclose(s.adjustRom([0.01, 0.04]), [0.02, 0.04])
    assert_allclose(s.adjustRom([0.01]), [0.01])
    assert s.postHocTest(SMALL, control=1, correct="rom").corrected_pval.C[0] == near(0.0077848)
    many = s.adjustRom([1e-6] + [0.9] * 1999)
    assert many[0] == approx(1e-6 * 2000 * 0.05 / -math.log(0.95), rel=1e-4)  # Rom's limit.


def test_perfect_agreement():
    table = np.tile(np.arange(9, 0, -1), (31, 1))
    assert (s.imanDavenportTest(table).statistic, s.imanDavenportTest(table).p_value) == (np.inf, 0)
    quade = s.quadeTest(table[:4, :3], r_compat=False)
    assert (quade.statistic, quade.p_value) == (np.inf, approx((1 / 6) ** 3))


def test_small_p_values_keep_their_digits():
    table = np.tile([3, 2, 1], (40, 1))
    assert s.friedmanTest(table).p_value == near(4.2484e-18)
    assert s.friedmanPost(table).iloc[0, 2] == near(3.7441e-19)
    assert s.adjustHolland([1e-20, 0.5])[0] == near(2e-20)
    assert s.adjustFinner([1e-20, 0.5])[0] == near(2e-20)
    with pytest.warns(s.InputWarning, match="Li's correction"):
        assert s.adjustLi([0, 1]).tolist() == [0, 1]


def test_control_follows_the_summary():
    found = s.postHocTest(G, group_by="g", control="min", use_rank=True, decreasing=False)
    assert found.raw_pval.C.isna().all()
    assert_frame_equal(s.postHocTest(SMALL, control="max")[2], s.postHocTest(SMALL, control="A")[2])


def test_extra_arguments_reach_the_test_alone():
    found = s.postHocTest(-SMALL, sum_fun=max, test=stats.ttest_rel, alternative="less")
    assert found.summary.iloc[0].tolist() == [-6, -3, -1]
    assert found.raw_pval.A["B"] == near(0.022830)
    assert s.postHocTest(SMALL, test="t-test", alternative="greater").raw_pval.A["B"] == near(
        0.02283
    )


def test_r_compat_reaches_a_test_given_as_a_function():
    found = s.postHocTest(SMALL, test=s.wilcoxonSignedTest, r_compat=False)
    assert found.raw_pval.A["B"] == 0.09375


def test_two_algorithms():
    assert s.friedmanPost(PAIR).A["B"] == near(0.10247)
    for correct in ("bergmann", "shaffer"):
        assert s.postHocTest(PAIR, correct=correct).corrected_pval.A["B"] == near(0.10247)
    assert s.tukeyPost(PAIR).A["B"] == approx(stats.ttest_ind(PAIR.A, PAIR.B).pvalue)
    assert s.contrastEstimationMatrix(PAIR).loc["A", "B"] == 2.5
    assert s.multipleComparisonTest(PAIR, test="friedman").p_value == near(0.10247)
    assert s.nemenyiTest(PAIR, r_compat=False).pairs.p_value[0] == near(0.10247)


def test_controls_that_r_fails_on():
    assert_allclose(s.tukeyPost(SMALL, "A"), [[np.nan, 0.067171, 0.00028391]], rtol=5e-5)
    found = s.postHocTest(SMALL, test="tukey", control="A")
    assert_frame_equal(found.corrected_pval, s.tukeyPost(SMALL, 1))


def test_tukey_is_corrected_across_groups_only():
    found = s.postHocTest(G, group_by="g", test="tukey", r_compat=False)
    assert_frame_equal(found.corrected_pval, (2 * found.raw_pval).clip(upper=1))


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (s.adjustFinner, "finner"),
        (s.adjustBergmannHommel, "bergmann"),
        (lambda p: np.minimum(p * len(p), 1), "bonferroni"),
    ],
)
def test_a_function_as_the_correction(function, name):
    assert_frame_equal(
        s.postHocTest(FOUR, correct=function)[2], s.postHocTest(FOUR, correct=name)[2]
    )


def test_differences_alone():
    found = s.correlatedTtest(SMALL.A - SMALL.B, rho=0.1)
    assert (found.statistic, found.p_value) == (near(2.0494), near(0.095717))


def test_no_spread():
    found = s.postHocTest(SMALL.assign(B=SMALL.A, C=SMALL.A + 1), test="t-test")
    assert found.raw_pval.A[["B", "C"]].tolist() == [1, 0]
    twins = s.postHocTest(SMALL.assign(B=SMALL.A), test="t-test", correct="bonferroni")
    assert twins.corrected_pval.A[["B", "C"]].tolist() == [1, 2 * twins.raw_pval.A["C"]]
    assert s.anovaTest(CONSTANT * 0.1).p_value == 1
    assert s.anovaTest(CONSTANT * [0.1, 0.2, 0.1]).p_value == 0
    assert s.friedmanAlignedRanksPost(CONSTANT, r_compat=False).A["B"] == 1
    assert s.quadeTest(CONSTANT, r_compat=False).p_value == 1


def test_bergmann_hommel_ties_are_shared():
    for seed in range(10):
        data = drawn(8, 6, seed, spread=0.25)
        adjusted = s.postHocTest(data, correct="bergmann", r_compat=False).corrected_pval
        backwards = s.postHocTest(data.iloc[:, ::-1], correct="bergmann", r_compat=False)
        assert_frame_equal(backwards.corrected_pval.iloc[::-1, ::-1], adjusted, rtol=1e-12, atol=0)


@pytest.mark.parametrize("test", ["friedman", "aligned ranks", "quade", "tukey"])
@pytest.mark.filterwarnings("ignore::scmamp.RCompatWarning")
def test_bergmann_hommel_for_100_algorithms(test):
    found = s.postHocTest(drawn(40, 100, 1, decimals=2, spread=0.3), test=test, correct="bergmann")
    pairs = np.triu_indices(100, 1)
    raw, adjusted = found.raw_pval.to_numpy()[pairs], found.corrected_pval.to_numpy()[pairs]
    shaffer = s.adjustShaffer(found.raw_pval).to_numpy()[pairs]
    assert (raw <= adjusted).all()
    assert (adjusted <= shaffer * (1 + 1e-11)).all()
    assert test == "quade" or (adjusted < 0.9 * shaffer).any()


def test_sizes_beyond_r():
    for adjust, k in [(s.adjustShaffer, 200), (s.adjustBergmannHommel, 16)]:
        p = p_matrix(k, seed=1)
        assert np.nanmin(adjust(p)) == approx(np.nanmin(p) * k * (k - 1) / 2)
    with pytest.raises(ValueError, match=r"20 for other p-values, but there are 21.*Shaffer"):
        s.adjustBergmannHommel(p_matrix(21, seed=1))


def test_exhaustive_sets_are_distinct():
    assert [len(s.exhaustiveSets(range(k))) for k in range(8)] == [0, 0, 1, 4, 14, 51, 202, 876]


@pytest.mark.parametrize("test", [s.friedmanTest, s.friedmanAlignedRanksTest, s.quadeTest])
def test_reported_ranks_are_those_tested(test):
    with pytest.warns(s.RCompatWarning, match="the best where lower is better"):
        down, up = test(GAP), test(GAP, decreasing=False)
    assert len(np.unique(down.ranks + up.ranks)) == 1


def test_pairs_count_once_in_grouped_and_nearly_symmetric_matrices():
    grouped = s.postHocTest(G, group_by="g", correct="holland")
    assert_frame_equal(s.adjustHolland(grouped.raw_pval, r_compat=False), grouped.corrected_pval)
    assert s.adjustHolland(M + 1e-15 * np.tri(3), r_compat=False).iloc[0, 1] == near(0.029701)


@pytest.mark.parametrize("scale", [1e-170, 1e160])
def test_the_scale_of_the_data_has_no_effect(scale):
    data = SMALL * scale
    assert s.anovaTest(data).p_value == approx(s.anovaTest(SMALL).p_value)
    assert s.correlatedTtest(data.A, data.B, 0.1).p_value == near(0.095717)
    assert s.tukeyTest(data, r_compat=False).statistic == near(2.4844 * scale)
    assert_frame_equal(s.tukeyPost(data), s.tukeyPost(SMALL))
    assert_frame_equal(
        s.postHocTest(data, test="t-test")[2], s.postHocTest(SMALL, test="t-test")[2]
    )
