"""postHocTest with the Westfall-Young correction, and its other options that R lacks."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats

import scmamp as s
from r_reference.cases._frequentist_inputs import SMALL, SMOOTH, drawn, with_gaps

TESTS = ["friedman", "wilcoxon", "sign", "t-test"]
WHOLE = (10 * drawn(9, 4, seed=3, decimals=1, spread=0.2)).round()
G = SMALL.assign(g=list("uuuvvv"))


def max_t(data, **options):
    return s.postHocTest(data, correct="westfall-young", **options)


def scores(data, test, a, b):
    gaps = data[a] - data[b]
    return {
        "friedman": data.rank(axis=1)[a] - data.rank(axis=1)[b],
        "wilcoxon": np.sign(gaps) * gaps.abs().rank(),
        "sign": np.sign(gaps),
        "t-test": gaps,
    }[test]


def by_definition(columns, alternative):
    """Adjusted p-values from each hypothesis' scores, over all patterns of signs."""
    matrix = np.column_stack(columns) / np.linalg.norm(columns, axis=1)
    signs = 1 - 2 * (np.arange(2 ** len(matrix))[:, None] >> np.arange(len(matrix)) & 1)
    side = {"two.sided": np.abs, "greater": np.positive, "less": np.negative}[alternative]
    flipped = side(signs @ matrix).round(9)
    observed = flipped[0]
    alone = np.array([(flipped[:, observed <= t].max(axis=1) >= t).mean() for t in observed])
    return [alone[observed >= t].max() for t in observed]


@pytest.mark.parametrize("alternative", ["two.sided", "greater", "less"])
@pytest.mark.parametrize("control", [None, "a3"])
@pytest.mark.parametrize("test", TESTS)
def test_against_full_enumeration(test, control, alternative):
    found = max_t(WHOLE, test=test, control=control, alternative=alternative)
    pairs = [(a, b) for a in WHOLE for b in WHOLE if (a == control != b if control else a < b)]
    expected = by_definition([scores(WHOLE, test, *pair) for pair in pairs], alternative)
    assert [found.corrected_pval[b][0 if control else a] for a, b in pairs] == expected
    assert (found.omnibus.p_value, found.omnibus.exact) == (min(expected), True)


def test_groups_are_one_family():
    group = pd.Series(list("uvuvuvuvv"))
    found = max_t(WHOLE.assign(g=group), group_by="g", control="a1", test="wilcoxon")
    columns = [
        scores(WHOLE[group == g], "wilcoxon", "a1", other).reindex(WHOLE.index, fill_value=0)
        for g in "uv"
        for other in WHOLE.columns[1:]
    ]
    expected = by_definition(columns, "two.sided")
    assert found.corrected_pval.iloc[:, 2:].to_numpy().ravel().tolist() == expected


@pytest.mark.parametrize("test", ["wilcoxon", "sign"])
def test_the_raw_p_values_are_those_of_the_exact_tests(test):
    exact = s.postHocTest(WHOLE, test=test, r_compat=False).raw_pval
    assert_frame_equal(max_t(WHOLE, test=test).raw_pval, exact, rtol=1e-12)


def test_the_seed_repeats_the_draws_in_any_order_of_columns():
    found = max_t(SMOOTH, nsim=499)
    assert (found.nsim, found.omnibus.exact) == (499, False)
    again = max_t(SMOOTH.iloc[:, ::-1], nsim=499, seed=found.seed).corrected_pval
    assert_frame_equal(again.iloc[::-1, ::-1], found.corrected_pval, check_exact=True)
    one, other = (max_t(SMOOTH, nsim=499, seed=seed).corrected_pval for seed in (1, 2))
    assert not one.equals(other)


def test_a_steady_lead_is_found_whatever_the_pool():
    data = drawn(30, 10, seed=1, spread=0).eval("better = a1 + 1e-6")
    assert s.postHocTest(data, correct="holm", r_compat=False).corrected_pval.a1["better"] == 1
    assert max_t(data, seed=1).corrected_pval.a1["better"] == 1e-4


def test_the_result_prints_and_travels():
    found = max_t(SMOOTH, seed=7)
    assert "9999 random sign flips, with seed 7" in str(found)
    assert "max T" in found._repr_html_()
    assert json.loads(json.dumps(found.to_dict()))["omnibus"]["seed"] == 7
    assert str(pickle.loads(pickle.dumps(found))) == str(found)


def test_incomplete_rows_are_dropped_rather_than_ranked():
    with pytest.warns(s.InputWarning, match="Dropped 1 of 6"):
        found = max_t(with_gaps(SMALL, (0, 0)), seed=1)
    assert str(found) == str(max_t(SMALL.iloc[1:], seed=1))


def test_progress(capsys):
    max_t(SMOOTH, progress=True)
    assert "Sign flips" in capsys.readouterr().err
    data = drawn(300, 90, seed=1)
    p = s.postHocTest(data, test="sign", progress=True).raw_pval
    assert "Pairs" in capsys.readouterr().err
    assert p.a89["a90"] == s.signTest(data.a89, data.a90).p_value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": "quade"}, "needs test to be one of 'friedman', .* not 'quade'"),
        ({"test": stats.ttest_rel}, "not a function"),
        ({"test": "t-test", "rho": 0.1}, "needs independent rows"),
        ({"test": "wilcoxon", "zero_method": "wilcox"}, "only zero_method='pratt'"),
        ({"nsim": 0}, "nsim must be a whole number"),
        ({"nsim": 10**12}, "nsim can be at most"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"nsims": 99}, "unexpected keyword argument 'nsims'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        max_t(SMOOTH, **options)


@pytest.mark.parametrize("call", [max_t, s.rankIntervals])
def test_a_table_past_the_limit_is_refused(call):
    with pytest.raises(ValueError, match="at most 100,000,000 problems times pairs"):
        call(np.ones((3, 20_000)))


def test_options_without_a_use_warn():
    with pytest.warns(s.InputWarning, match="seed= has no effect"):
        s.postHocTest(SMALL, seed=1)
    with pytest.raises(ValueError, match="Did you mean 'westfall-young'"):
        s.postHocTest(SMALL, correct="westfall_young")


def test_named_options_still_reach_a_function():
    found = s.postHocTest(SMALL, test=lambda x, y, seed, nsim: seed / nsim, seed=1, nsim=4)
    assert found.raw_pval.A["B"] == 0.25


def test_the_t_test_of_correlated_folds():
    found = s.postHocTest(SMOOTH, test="t-test", rho=0.1).raw_pval
    assert_frame_equal(found, s.postHocTest(SMOOTH, test=s.correlatedTtest, rho=0.1).raw_pval)
    assert found.a1["a5"] > s.postHocTest(SMOOTH, test="t-test").raw_pval.a1["a5"]


def test_one_sided_and_grouped_p_values_are_marked():
    raw = s.postHocTest(SMALL, test="sign", alternative="less").raw_pval
    custom = s.customPost(SMALL, test=stats.ttest_rel, alternative="less")
    for p in (raw, custom, s.adjustShaffer(raw), s.adjustHolland(raw, r_compat=False)):
        assert p.attrs == {"alternative": "less"}
    assert s.postHocTest(SMALL, test="sign").corrected_pval.attrs == {}
    assert [part.attrs for part in s.postHocTest(G, group_by="g")] == [{"group_by": ["g"]}] * 3


def test_the_grouped_summary_of_the_last_cran_release():
    options = {"group_by": "g", "use_rank": True, "decreasing": False}
    with pytest.warns(s.RCompatWarning, match="0.2.55 ignores decreasing=False"):
        old = s.postHocTest(G, **options, scmamp_version="0.2.55")
    assert_allclose(old.summary.iloc[0, 1:].tolist(), [4 / 3, 2, 8 / 3])
    assert_allclose(s.postHocTest(G, **options).summary.iloc[0, 1:].tolist(), [8 / 3, 2, 4 / 3])
