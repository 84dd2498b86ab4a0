"""Ties, units, rounding noise, infinite values and small tables, under every test."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from pytest import approx  # noqa: PT013

import scmamp as s
from r_reference.cases._frequentist_inputs import NOISY, SMALL, TIED, TWO_DECIMALS, drawn

RANK_TESTS = [s.friedmanTest, s.imanDavenportTest, s.friedmanAlignedRanksTest, s.quadeTest]
SCHEMES = ["friedman", "aligned ranks", "quade"]
PAIRED = ["wilcoxon", "sign", "t-test"]
#: A beats B on 20 items and C on 30, and never loses. All three tie on the other 270.
RIGHT_OR_WRONG = pd.DataFrame(
    [[1, 0, 0]] * 20 + [[1, 1, 0]] * 10 + [[1, 1, 1]] * 170 + [[0, 0, 0]] * 100, columns=list("ABC")
)


def rank_p_values(data):
    """The p-values of every test of ranks or signs, by name."""
    x, y, right = data.iloc[:, 0], data.iloc[:, 1], {"r_compat": False}
    found = {test.__name__: test(data, **right).p_value for test in RANK_TESTS}
    for test in [*SCHEMES, "wilcoxon", "sign"]:
        found[test] = s.postHocTest(data, test=test, use_rank=True, **right).raw_pval.iloc[0, 1]
    for test in ["friedman", "wilcoxon", "sign"]:
        flips = s.postHocTest(data, test=test, correct="westfall-young", seed=1, nsim=499)
        found[f"max-T, {test}"] = flips.corrected_pval.iloc[0, 1]
    return found | {
        "nemenyi": s.nemenyiTest(data, **right).pairs.p_value[0],
        "table": s.postHocTable(data, "quade", **right).table.p_value.max(),
        "wilcox": s.wilcoxonSignedTest(x, y, zero_method="wilcox", **right).p_value,
        "signTest": s.signTest(x, y, ties="split").p_value,
        "rankSumTest": s.rankSumTest(x, y).p_value,
    }


def p_values(data):
    x, y, right = data.iloc[:, 0], data.iloc[:, 1], {"r_compat": False}
    flips = s.postHocTest(data, test="t-test", correct="westfall-young", seed=1, nsim=499)
    return rank_p_values(data) | {
        "anova": s.anovaTest(data, **right).p_value,
        "tukey": s.postHocTest(data, test="tukey", **right).raw_pval.iloc[0, 1],
        "t-test": s.postHocTest(data, test="t-test", **right).raw_pval.iloc[0, 1],
        "correlatedTtest": s.correlatedTtest(x, y, 0.1, **right).p_value,
        "max-T, t-test": flips.corrected_pval.iloc[0, 1],
    }


@pytest.mark.parametrize(
    "data",
    [TWO_DECIMALS, TIED, drawn(7, 3, 1, decimals=1), TWO_DECIMALS[["a1"]].eval("a2 = a1 + 0.01")],
    ids=["two decimals", "tied", "small", "a constant lead"],
)
def test_the_unit_changes_no_p_value(data):
    expected = approx(p_values((100 * data).round()), rel=1e-9, abs=0)
    for unit in (1, 100 / 3, 1e-300, 1e290):
        assert p_values(data * unit) == expected


def test_rounding_noise_is_no_difference():
    twins = NOISY[["A", "B"]]
    assert (twins.A > twins.B).sum() == 4
    assert set(p_values(twins).values()) == {1}
    assert (s.rankMatrix(twins, r_compat=False) == 1.5).all(axis=None)
    assert s.cliffsDelta(twins.A, twins.B).delta == 0


def test_tiny_differences_count_beside_large_values():
    tiny = pd.DataFrame({"A": 1e-300 * np.arange(2, 11), "B": 1e-300})
    data = pd.concat([tiny, pd.DataFrame({"A": [0.1 + 0.2, 7], "B": [0.3, 7]})], ignore_index=True)
    test = s.wilcoxonSignedTest(data.A, data.B, r_compat=False)
    assert (test.wins, test.ties, test.p_value) == (9, 2, 2 / 2**9)
    for omnibus in RANK_TESTS:
        assert omnibus(data, r_compat=False).p_value == approx(2 / 2**9)


def test_ties_do_not_hide_a_lead_from_wilcoxons_test():
    x, y = [0.0] * 60 + list(range(1, 9)), [0.0] * 68
    p = {
        method: s.wilcoxonSignedTest(x, y, zero_method=method, r_compat=False)
        for method in ("pratt", "wilcox", "zsplit")
    }
    assert (p["pratt"].p_value, p["pratt"].p_method) == (2 / 256, "exact")
    assert (p["pratt"].r_plus, p["pratt"].r_minus) == (915 + 516, 915)
    assert (p["wilcox"].p_value, p["wilcox"].r_plus, p["wilcox"].statistic) == (2 / 256, 36, 0)
    assert (round(p["zsplit"].p_value, 3), p["zsplit"].p_method) == (0.084, "asymptotic")
    for method, test in p.items():
        pair = s.postHocTest({"x": x, "y": y}, test="wilcoxon", zero_method=method, r_compat=False)
        assert pair.raw_pval.x["y"] == test.p_value


@pytest.mark.parametrize("test", SCHEMES + PAIRED)
def test_ties_do_not_hide_a_lead_from_the_pairwise_tests(test):
    found = s.postHocTest(RIGHT_OR_WRONG, test=test, correct="holm", r_compat=False)
    assert (found.corrected_pval.A[["B", "C"]] < 1e-3).all()


def test_ties_shrink_the_critical_difference():
    assert s.nemenyiTest(RIGHT_OR_WRONG, r_compat=False).cliques == (("B", "C"),)
    demsar = s.nemenyiTest(RIGHT_OR_WRONG, r_compat=False, tie_correction=False)
    assert demsar.statistic == approx(s.nemenyiCriticalValue(3) * (3 * 4 / 6 / 300) ** 0.5)


@pytest.mark.parametrize("test", [s.friedmanTest, s.friedmanAlignedRanksTest, s.quadeTest])
def test_the_standard_error_is_that_of_the_rearrangements(test):
    data = SMALL.assign(E=[1, 5, 2, 8, 4, 6])
    found = test(data, r_compat=False, exact=False)
    weights = np.ptp(data, axis=1).rank() if test is s.quadeTest else np.ones(6)
    gaps = [[a - b for a, b in itertools.permutations(row, 2)] for row in found.ranks.to_numpy()]
    variance = (weights**2 * np.var(gaps, axis=1)).sum() / weights.sum() ** 2
    assert found.standard_error == approx(variance**0.5)


def test_the_rank_sum_test_allows_for_ties():
    x, y = [0] * 30, [0] * 23 + [1, 2, 3, 4, 5, 6, 7]
    assert round(s.rankSumTest(x, y).p_value, 3) == 0.005
    assert round(s.rankSumTest(x, y, tie_correction=False).p_value, 3) == 0.121
    assert s.rankSumTest(x, x).p_value == 1


def test_the_sign_test_says_when_split_ties_hide_a_lead():
    x, y = RIGHT_OR_WRONG.A, RIGHT_OR_WRONG.B
    with pytest.warns(s.InputWarning, match="20 wins and 0 losses.*ties='drop'.* 1.9e-06"):
        assert s.signTest(x, y).p_value == s.signTest(x, y, ties="split").p_value > 0.2
    assert s.signTest(x, y, ties="drop").p_value == approx(2 / 2**20)
    assert s.postHocTest(RIGHT_OR_WRONG, test="sign").raw_pval.A["B"] == approx(2 / 2**20)


@pytest.mark.parametrize("test", RANK_TESTS)
def test_two_problems_that_agree(test):
    found = test([[0.9, 0.8, 0.7], [0.7, 0.6, 0.5]], r_compat=False)
    assert (found.p_value, found.p_method) == (approx(1 / 6), "exact")
    assert "The p-value is exact." in str(found)


def test_which_p_value_a_table_gets():
    small, large = drawn(4, 7, seed=1), drawn(20, 3, seed=1)
    assert s.friedmanTest(small).p_method == "asymptotic"
    assert s.friedmanTest(small, r_compat=False, exact=False).p_method == "asymptotic"
    assert s.friedmanTest(large, r_compat=False).p_method == "asymptotic"
    assert s.friedmanTest(large, exact=True).p_method == "exact"
    sampled = s.friedmanTest(small, r_compat=False)
    assert "99999 random arrangements" in str(sampled)
    assert s.imanDavenportTest(-small.iloc[::-1, ::-1], r_compat=False).p_value == sampled.p_value


def test_an_infinite_value_is_the_largest():
    data = SMALL.astype(float)
    data.iloc[0, 2] = data.iloc[3, 0] = data.iloc[3, 1] = np.inf
    data.iloc[4, 1], data.iloc[5] = -np.inf, np.inf
    assert s.rankMatrix(data).iloc[3:].to_numpy().tolist() == [[1.5, 1.5, 3], [1, 3, 2], [2, 2, 2]]
    found, finite = rank_p_values(data), rank_p_values(data.clip(-1e6, 1e6))
    assert all(0 < p <= 1 for p in found.values())
    for test in ("friedmanTest", "friedman", "sign", "wilcoxon", "max-T, wilcoxon", "rankSumTest"):
        assert found[test] == finite[test]
    # Each row is centred on its finite values, and the tied last row lands in the middle.
    ranks = s.friedmanAlignedRanksTest(data, r_compat=False).ranks
    assert_allclose(ranks.iloc[3:], [[2, 2, 10.5], [7, 18, 16], [10.5] * 3])


@pytest.mark.parametrize(
    "call",
    [
        s.anovaTest,
        s.tukeyPost,
        s.contrastEstimationMatrix,
        lambda data: s.postHocTest(data, test="t-test"),
        lambda data: s.multipleComparisonTest(data, test="anova"),
    ],
)
def test_tests_of_means_refuse_an_infinite_value(call):
    with pytest.raises(ValueError, match="infinite value in column 'C', row 2"):
        call(SMALL.replace(5, np.inf))


def test_row_means_without_long_double():
    data = TWO_DECIMALS
    centred = data.sub(sum(column for _, column in data.items()) / data.shape[1], axis=0)
    found = s.friedmanAlignedRanksTest(data, long_double=False)
    assert_frame_equal(found.ranks, centred.stack().rank(ascending=False).unstack())
    assert found.p_value != s.friedmanAlignedRanksTest(data).p_value
    assert s.multipleComparisonTest(data, long_double=False).p_value == found.p_value
    with pytest.warns(s.RCompatWarning):
        usual, short = (s.friedmanAlignedRanksPost(data, long_double=b) for b in (True, False))
    with pytest.warns(s.RCompatWarning):
        assert short.equals(s.postHocTest(data, test="aligned ranks", long_double=False).raw_pval)
    assert not short.equals(usual)
