"""The warnings, seeds and corrected values of the rank, trend and range tests. These need no R."""

import numpy as np
import pytest
from scipy import stats

from r_reference.cases._designs import runs, table
from scmamp import InputWarning, RCompatWarning
from scmamp import pmcmrplus as pm
from scmamp.bridge import Verdict, verify

APART = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
TIED = [[1, 2, 2, 4], [2, 3, 4, 5], [4, 5, 5, 7]]
AT_THE_TOP = [[0.7] * 20, [1] * 20, [1] * 20]
CLUSTERS = [[0, 1, 2], [0, 1, 2.03], [2, 3, 4], [2, 3, 4.03]]


@pytest.mark.parametrize(
    ("test", "data", "options", "fault"),
    [
        (pm.flignerWolfeTest, APART, {}, "leaves out the observed"),
        (pm.mackWolfeTest, APART, {"seed": 1}, "can be 0"),
        (pm.bwsKSampleTest, APART, {"seed": 1}, "can be 0"),
        (pm.bwsAllPairsTest, APART, {"method": "Murakami"}, "about half"),
        (pm.mackWolfeTest, TIED, {"p": 3}, "against the umbrella"),
        (pm.steelsKSampleTest, APART[::-1], {}, "always lowers the counts"),
        (pm.cuzickTest, [[1, 4], [2, 3]], {"continuity": True}, "past its null mean"),
        (pm.snkTest, CLUSTERS, {}, "wider range"),
        (pm.duncanTest, CLUSTERS, {}, "wider range"),
        (pm.tamhaneDunnettTest, [[1, 2, 3], [2, 9, 20]], {}, "pooled variance"),
    ],
)
def test_a_fault_of_r_is_announced_and_can_be_left(test, data, options, fault):
    with pytest.warns(RCompatWarning, match=fault):
        as_in_r = test(data, **options)
    assert not np.allclose(
        as_in_r.p_value, test(data, **options, r_compat=False).p_value, equal_nan=True
    )


def test_samples_that_do_not_overlap_have_the_chance_of_their_order():
    right = {"r_compat": False}
    assert pm.flignerWolfeTest(APART, **right).p_value == pytest.approx(1 / 84)
    greater = pm.bwsManyOneTest([[1, 2], [3, 4, 5]], alternative="greater", **right)
    assert greater.p_value.iloc[0, 0] == pytest.approx(1 / 10)
    assert pm.mackWolfeTest([range(9), range(9, 18)], nperm=99, seed=1, **right).p_value == 0.01


def test_a_corrected_test_of_two_groups_is_the_usual_one():
    a, b, right = [1.0, 2, 3, 8], [2.5, 9, 20, 11, 14], {"r_compat": False}
    for test in (pm.tamhaneDunnettTest, pm.dunnettT3Test):
        welch = stats.ttest_ind(a, b, equal_var=False).pvalue
        assert test([a, b], **right).p_value.iloc[0, 0] == pytest.approx(welch)
    mann_whitney = stats.mannwhitneyu(a, b, method="asymptotic").pvalue
    for samples in ([a, b], [b, a]):
        assert pm.steelsKSampleTest(samples, **right).p_value == pytest.approx(mann_whitney)


def test_cuzicks_correction_does_not_depend_on_the_unit_of_small_doses():
    in_grams = {"scores": [0.001, 0.002, 0.003], "continuity": True}
    with pytest.warns(RCompatWarning, match="rising trend into a strong falling one"):
        assert pm.cuzickTest(APART, **in_grams).statistic < -70
    right = pm.cuzickTest(APART, **in_grams, r_compat=False)
    assert right.statistic == pytest.approx(17.5 / 45**0.5)
    assert right.statistic == pytest.approx(pm.cuzickTest(APART, continuity=True).statistic)


def test_houses_first_step_is_the_sign_test(y):
    with pytest.warns(RCompatWarning, match="ranks among all groups"):
        assert pm.frdHouseTest(y).statistic.iloc[0, 0] == pytest.approx(4 / 5**0.5)
    right = pm.frdHouseTest(y, r_compat=False)
    assert right.statistic.iloc[0, 0] == pytest.approx((4 - 1) / 5**0.5)
    assert str(pm.summary(right)) == str(right)


@pytest.mark.parametrize(
    ("test", "data", "message"),
    [
        (pm.bwsAllPairsTest, TIED, "too small"),
        (pm.cuzickTest, TIED, "does not correct"),
        (pm.normalScoresTest, TIED, "at random"),
        (pm.medianTest, APART, "below 5"),
        (pm.medianAllPairsTest, [[1, 4, 9], [2, 5, 8]], "below 5"),
        (pm.medianTest, AT_THE_TOP, "also the largest value"),
        (pm.medianAllPairsTest, AT_THE_TOP, "also the largest value"),
        (pm.goreTest, APART, "Use friedmanTest"),
    ],
)
def test_input_that_does_not_suit_a_test_is_pointed_out(test, data, message):
    with pytest.warns(InputWarning, match=message):
        test(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("test", "options"),
    [
        (pm.bwsKSampleTest, {}),
        (pm.mackWolfeTest, {}),
        (pm.medianTest, {"simulate_p_value": True}),
        (pm.normalScoresTest, {}),
        (pm.normalScoresAllPairsTest, {}),
    ],
)
def test_the_recorded_seed_repeats_a_result(test, options):
    samples = runs([8, 9, 7], 1, decimals=0, step=0.2) | options
    first = test(**samples)
    assert test(**samples, seed=first.seed).to_dict() == first.to_dict()
    assert len({str(test(**samples, seed=seed)) for seed in range(4)}) > 1


def test_doses_keep_their_names_in_the_full_matrix(y):
    result = pm.chenJanTest(y)
    assert (list(result.p_value), list(result.p_value.index)) == (["crt"], ["mu1", "mu2"])
    assert result.p_matrix.loc["A", "C"] == result.p_value.loc["mu2", "crt"]
    assert list(pm.toTidy(result).group1) == ["mu1", "mu2"]


def test_conovers_test_as_it_was_before_1_9_10(y):
    """The numbers are those that version 1.9.9 gave."""
    with pytest.warns(RCompatWarning, match=r"Before version 1\.9\.10"):
        old = pm.frdAllPairsConoverTest(y, p_adjust_method="none", pmcmrplus_version="1.9.9")
    np.testing.assert_allclose(old.statistic.iloc[:, 0], [1.2649110641, 2.5298221281], rtol=1e-9)
    np.testing.assert_allclose(old.p_value.iloc[:, 0], [0.24150397191, 0.035265203475], rtol=1e-9)
    wide = table(6, 4, 1)
    for options in (
        {"pmcmrplus_version": "1.9.10"},
        {"pmcmrplus_version": "1.4", "r_compat": False},
    ):
        same = pm.frdAllPairsConoverTest(wide, p_adjust_method="holm", **options)
        assert same.p_value.equals(pm.frdAllPairsConoverTest(wide, p_adjust_method="holm").p_value)


def test_pmcmrs_conover_test_is_its_successors_once_corrected(y):
    with pytest.warns(RCompatWarning, match="swaps the numbers of blocks and groups"):
        old = pm.posthoc_friedman_conover_test(y)
    right = pm.posthoc_friedman_conover_test(y, r_compat=False).p_value
    assert right.equals(pm.frdAllPairsConoverTest(y, p_adjust_method="holm").p_value)
    assert old.p_value.loc["C", "A"] < right.loc["C", "A"] / 2


def test_a_result_of_pmcmr_serves_wherever_one_of_pmcmrplus_does(y):
    old, new = pm.posthoc_friedman_nemenyi_test(y), pm.frdAllPairsNemenyiTest(y)
    assert isinstance(old, pm.PMCMR)
    assert (old["dist"], old.model.equals(new.model)) == ("q", True)
    assert pm.summary(old).table.equals(pm.summary(new).table)
    assert pm.summaryGroup(old).table.equals(pm.summaryGroup(new).table)
    assert pm.get_pvalues(old).equals(pm.get_pvalues(new))


@pytest.mark.r("PMCMRplus")
@pytest.mark.parametrize("sizes", [(4, 5, 6), (3, 3, 3)])
def test_verify_sees_through_rs_noise_for_equal_values(sizes):
    groups = np.repeat([1, 2, 3], sizes)
    verify(pm.jonckheereTest, np.ones(len(groups)), groups, "greater").assert_agrees()


@pytest.mark.r("PMCMRplus")
def test_verify_confirms_a_p_value_near_1_for_which_r_has_nan():
    samples = [[0, 0, 0, 0], [6, 3.3, 8.1, 7.9, 1.6, 1.9], [60, 59.8, 60], [1.8, 4.3, 3.5, 2.8]]
    with pytest.warns(RCompatWarning):
        record = verify(pm.tamhaneDunnettTest, samples, alternative="less")
    assert record.verdict is Verdict.KNOWN_DIFFERENCE
    assert "pmcmrplus-tail-near-one" in str(record)
