"""What Demsar (2006) and Derrac et al. (2011) prescribe beyond scmamp, against their figures."""

import json

import numpy as np
import pandas as pd
import pytest
import scipy
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal
from pytest import approx  # noqa: PT013
from scipy import stats

import scmamp as s
from r_reference.cases._frequentist_inputs import SMALL, TIED, drawn
from scmamp._kernels.blocked import Ranking, f_test

RANK_TESTS = {
    "friedman": s.friedmanTest,
    "aligned ranks": s.friedmanAlignedRanksTest,
    "quade": s.quadeTest,
}


@pytest.fixture
def derrac(outside_data):
    return json.loads((outside_data / "derrac2011_published.json").read_text())


@pytest.fixture
def derrac_ranks(derrac):
    """A table of ranks, found by swapping, whose means are the published ones."""
    goal = np.array(derrac["table11"]["friedman_ranks"]) * derrac["n_problems"]
    random = np.random.default_rng(0)
    table = random.permuted(np.tile(np.arange(1.0, 10), (25, 1)), axis=1)
    halves = np.flatnonzero(np.round(2 * goal) % 2)
    table[0, halves], table[0, np.delete(np.arange(9), halves)] = 1.5, np.arange(3, 10)
    while np.abs(error := table.sum(axis=0) - goal).max() > 1e-9:
        row, (a, b) = table[random.integers(1, 25)], random.choice(9, 2, replace=False)
        if (row[b] - row[a]) * (row[b] - row[a] + error[a] - error[b]) <= 1e-9:
            row[[a, b]] = row[[b, a]]
    return pd.DataFrame(table, columns=derrac["algorithms"])


def test_derracs_omnibus_statistics(derrac, derrac_ranks):
    published = derrac["table11"]
    friedman = s.friedmanTest(derrac_ranks, decreasing=False)
    assert_allclose(friedman.mean_ranks, published["friedman_ranks"])
    assert friedman.statistic == approx(published["friedman_chi2"], abs=5e-6)
    assert s.imanDavenportTest(derrac_ranks).statistic == approx(
        published["iman_davenport"], abs=5e-7
    )
    # Quade's mean ranks are printed to 4 decimals, but the weighted sums are whole halves.
    means = np.round(np.array(published["quade_ranks"]) * 650) / 650
    quade = Ranking("quade", np.tile(means, (25, 1)), np.arange(1.0, 26))
    assert f_test(quade, tie_correction=False)[0] == approx(published["quade_F"], abs=5e-6)


def test_derracs_toy_ranks(derrac):
    toy = derrac["table7_toy"]
    keys = ["friedman_ranks_corrected", "aligned_ranks", "quade_ranks"]
    for test, key in zip(RANK_TESTS.values(), keys, strict=True):
        assert_allclose(test(toy["errors"], decreasing=False).mean_ranks, toy[key])


def test_derracs_control_table(derrac, derrac_ranks):
    found = s.postHocTable(derrac_ranks, control="best", decreasing=False)
    assert found.control == "DE-Exp"
    assert found.table["worse"].tolist()[:2] == ["PSO", "CHC"]
    for name, values in derrac["table16_control_DE-Exp"].items():
        assert_allclose(found.table["p_value" if name == "raw" else name], values, atol=5e-7)


def test_derracs_all_pairs_table(derrac, derrac_ranks):
    found = s.postHocTable(derrac_ranks, decreasing=False).table
    published = pd.DataFrame(derrac["table20_sorted_by_raw_p"])
    published.loc[12, "holm"] = 24 * found["p_value"].iloc[12]  # Misprinted as 1.
    assert published.loc[12, "holm"] < 1
    assert_allclose(found[published.columns].iloc[:14], published.iloc[:14], atol=5e-7)
    # Rows 15 and 16 tie, so the order of the columns decides Bergmann-Hommel's row 15.
    assert found["p_value"].iloc[14] == approx(found["p_value"].iloc[15], rel=1e-13)
    published.loc[14, "bergmann"] = published.loc[15, "bergmann"]
    shared = s.adjustBergmannHommel(s.friedmanPost(derrac_ranks), r_compat=False)
    in_order = [shared[a][b] for a, b in zip(found.better, found.worse, strict=True)]
    assert_allclose(found.assign(bergmann=in_order)[published.columns], published, atol=5e-7)


@pytest.mark.parametrize("scheme", RANK_TESTS)
@pytest.mark.parametrize("r_compat", [True, False])
@pytest.mark.filterwarnings("ignore::scmamp.RCompatWarning")
def test_table_agrees_with_the_other_functions(scheme, r_compat):
    found = s.postHocTable(TIED, scheme, decreasing=False, r_compat=r_compat)
    omnibus = RANK_TESTS[scheme](TIED, decreasing=False, r_compat=r_compat)
    rows, means = found.table, omnibus.mean_ranks
    assert_series_equal(found.mean_ranks, means)
    assert_allclose(rows.rank_difference, means[rows.worse].to_numpy() - means[rows.better])
    assert_allclose(rows.z, rows.rank_difference / omnibus.standard_error)
    assert rows.p_value.is_monotonic_increasing
    for name in ("holm", "shaffer", "bergmann"):
        p = s.postHocTest(TIED, test=scheme, correct=name, r_compat=r_compat).corrected_pval
        assert rows[name].tolist() == [
            p[a][b] for a, b in zip(rows.better, rows.worse, strict=True)
        ]


def test_rejections_by_rom_use_the_level_asked_for():
    data = drawn(20, 8, seed=3)
    found = s.postHocTable(data, control=1, alpha=0.001)
    for level in np.linspace(0.01, 0.9, 90):
        expected = s.postHocTable(data, control=1, alpha=level).table["rom"] <= level
        assert_series_equal(found.rejected("rom", level), expected)


@pytest.mark.parametrize("test", RANK_TESTS.values())
def test_direction_turns_the_ranks_and_leaves_the_test(test):
    down, up = test(SMALL), test(-SMALL, decreasing=False)
    assert down.mean_ranks.idxmin() == "A"
    assert_frame_equal(down.ranks, up.ranks)
    assert down.p_value == up.p_value


def test_nemenyi_details():
    assert [round(s.nemenyiCriticalValue(4, alpha), 3) for alpha in (0.05, 0.1)] == [2.569, 2.291]
    for seed in range(20):
        test = s.nemenyiTest(drawn(12, 7, seed, spread=0.2), r_compat=bool(seed % 2))
        pairs = test.pairs
        assert pairs.significant.equals(pairs.p_value < 0.05)
        assert pairs.significant.equals(pairs.rank_difference.abs() > test.statistic)
        for pair in pairs.itertuples():
            joined = any({pair.first, pair.second} <= set(run) for run in test.cliques)
            assert joined != pair.significant
        assert not any(set(a) < set(b) for a in test.cliques for b in test.cliques)


def test_sign_test_splits_ties_and_drops_an_odd_one():
    test = s.signTest([1] * 9 + [0] * 5 + [-1], [0] * 15, ties="split")
    assert (test.wins, test.losses, test.ties, test.statistic) == (9, 1, 5, 11)
    assert (round(test.p_one_sided, 3), round(test.p_value, 3)) == (0.029, 0.057)
    assert s.signTest([1, 1], [1, 1]).p_value == 1


@pytest.mark.parametrize(
    "test",
    [
        s.signTest,
        s.rankSumTest,
        s.cliffsDelta,
        lambda *a, **o: s.wilcoxonSignedTest(*a, **o, r_compat=False),
    ],
)
def test_lower_is_better_swaps_the_sides(test):
    x, y = TIED.a1, TIED.a6
    assert test(x, y, decreasing=False).to_dict() == approx(test(y, x).to_dict())
    assert test(x, y, decreasing=False).to_dict() != approx(test(x, y).to_dict())


@pytest.mark.skipif(
    tuple(map(int, scipy.__version__.split(".")[:2])) < (1, 15), reason="needs SciPy 1.15"
)
@pytest.mark.parametrize("n", [4, 8, 14, 50, 51])
@pytest.mark.parametrize("decimals", [1, 9])
@pytest.mark.parametrize("alternative", ["two.sided", "greater", "less"])
def test_wilcoxon_is_scipys_with_split_zeros(n, decimals, alternative):
    x, y = drawn(n, 2, seed=n, decimals=decimals, spread=0.02).to_numpy().T
    expected = stats.wilcoxon(x, y, "zsplit", alternative=alternative.replace(".", "-"))
    found = s.wilcoxonSignedTest(
        x, y, alternative=alternative, r_compat=False, zero_method="zsplit"
    )
    assert found.p_value == approx(expected.pvalue, rel=1e-12)
    assert expected.statistic == (found.statistic if alternative == "two.sided" else found.r_plus)
    assert found.wins + found.losses + found.ties == n


def test_rank_sum_without_the_tie_correction_is_scipys():
    x, y = TIED.a1, TIED.a5[3:]
    found = s.rankSumTest(x, y, tie_correction=False)
    assert (found.statistic, found.p_value) == approx(tuple(stats.ranksums(x, y)), rel=1e-12)


@pytest.mark.parametrize(
    ("wins", "magnitude"),
    [
        (146, "negligible"),
        (147, "small"),
        (329, "small"),
        (330, "medium"),
        (473, "medium"),
        (474, "large"),
    ],
)
def test_cliffs_magnitudes(wins, magnitude):
    size = s.cliffsDelta([0], [1] * wins + [0] * (1000 - wins))
    assert (size.delta, size.magnitude) == (-wins / 1000, magnitude)
