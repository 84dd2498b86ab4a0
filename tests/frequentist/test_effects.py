import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from pytest import approx  # noqa: PT013
from scipy import stats

import scmamp as s
from r_reference.cases._frequentist_inputs import CONSTANT, SMALL, SMOOTH, TIED, TWO_DECIMALS


def limits(pair, name):
    return [pair[f"{name}_lower"], pair[f"{name}_upper"]]


def walsh_mean(differences):
    return np.sign(np.add.outer(differences, differences))[np.triu_indices(len(differences))].mean()


@pytest.mark.parametrize("decreasing", [True, False])
def test_each_pair_agrees_with_the_functions_of_two(decreasing):
    for _, pair in s.pairedEffectSizes(TIED, decreasing=decreasing).iterrows():
        x, y = TIED[pair["first"]], TIED[pair["second"]]
        test = s.wilcoxonSignedTest(x, y, decreasing=decreasing, r_compat=False)
        assert (pair.wins, pair.ties, pair.losses) == (test.wins, test.ties, test.losses)
        assert pair.paired_delta == (test.wins - test.losses) / 20
        assert pair.rank_biserial == approx((test.r_plus - test.r_minus) / 210)
        assert pair.cliffs_delta == approx(s.cliffsDelta(x, y, decreasing=decreasing).delta)
        assert pair.median_difference == approx((x - y).median())
        assert pair.mean_difference == approx((x - y).mean())


def test_the_intervals_against_scipy():
    for _, pair in s.pairedEffectSizes(SMOOTH, "a2", coverage=0.9).iterrows():
        gaps = SMOOTH.a2 - SMOOTH[pair["second"]]
        student = stats.ttest_1samp(gaps, 0).confidence_interval(0.9)
        assert_allclose(limits(pair, "mean_difference"), student)
        order = stats.quantile_test(gaps).confidence_interval(0.9)
        assert_allclose(limits(pair, "median_difference"), order)
        # Without ties, Tango's interval is Wilson's for the share of wins.
        wilson = stats.binomtest(pair.wins, 30).proportion_ci(0.9, "wilson")
        assert_allclose(limits(pair, "paired_delta"), 2 * np.array(wilson) - 1)


def test_the_interval_of_the_paired_delta_meets_zero_where_mcnemars_test_does():
    data = pd.DataFrame([[1, 0]] * 9 + [[0, 1]] * 2 + [[1, 1]] * 40)
    coverage = stats.chi2.cdf((9 - 2) ** 2 / (9 + 2), 1)
    found = s.pairedEffectSizes(data, coverage=coverage)
    assert found.paired_delta_lower[0] == approx(0, abs=1e-12)


def test_the_interval_of_the_rank_biserial_is_the_jackknife():
    whole = (10 * TIED[["a3", "a1"]]).round()
    gaps = np.append(whole.a3 - whole.a1, [1e9, -1e9])
    left_out = [walsh_mean(np.delete(gaps, i)) for i in range(22)]
    reach = stats.norm.ppf(0.975) * (21 * np.var(left_out)) ** 0.5
    found = limits(s.pairedEffectSizes(whole).iloc[0], "rank_biserial")
    assert_allclose(found, walsh_mean(gaps) + np.array([-reach, reach]))


def test_thirty_wins_of_thirty_are_large_and_not_certain():
    pair = s.pairedEffectSizes(SMOOTH[["a1"]].eval("a2 = a1 - 0.0001")).iloc[0]
    assert (pair.paired_delta, pair.rank_biserial, pair.magnitude) == (1, 1, "large")
    assert pair.cliffs_delta < 0.147
    for name in ("paired_delta", "rank_biserial"):
        assert 0.5 < pair[f"{name}_lower"] < pair[f"{name}_upper"] == 1


@pytest.mark.parametrize("unit", [100, 1e-300, 1e290])
def test_units(unit):
    found = s.pairedEffectSizes(TWO_DECIMALS * unit)
    found[list(found.filter(like="difference"))] /= unit
    assert_frame_equal(found, s.pairedEffectSizes(TWO_DECIMALS), rtol=1e-9, atol=1e-12)


def test_infinite_values_and_few_problems():
    pair = s.pairedEffectSizes({"A": [np.inf, np.inf, 3, 5, 2], "B": [1, np.inf, 1, 4, 3]}).iloc[0]
    assert (pair.wins, pair.ties, pair.losses, pair.median_difference) == (3, 1, 1, 1)
    assert limits(pair, "median_difference") == [-np.inf, np.inf]
    assert np.isnan(pair.mean_difference)


def test_kendalls_w():
    whole = (10 * TIED).round().to_numpy()
    assert s.kendallW(TIED) == approx(stats.friedmanchisquare(*whole.T).statistic / (20 * 5))
    assert s.kendallW(np.tile([1, 2, 2, 5], (7, 1))) == 1
    assert s.kendallW(CONSTANT) == s.kendallW(pd.concat([SMALL, -SMALL])) == 0
