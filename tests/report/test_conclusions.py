"""Tables that were read correctly, and from which version 0.1.0 still drew a wrong conclusion."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scmamp
from scmamp.report.analysis import _second_opinion, _settings
from scmamp.report.analysis._request import TESTS

WESTFALL_YOUNG = [("friedman", "westfall-young"), ("wilcoxon", "westfall-young")]
METHODS = [*((test, None) for test in TESTS), *WESTFALL_YOUNG]


@pytest.mark.parametrize(("test", "correct"), METHODS)
def test_percent_and_fractions_give_one_p_value(case, test, correct):
    fraction, percent = (
        scmamp.compare(case(f"unit_{unit}"), test=test, correct=correct).pairs
        for unit in ("fraction", "percent")
    )
    same = ["p_value", "p_adjusted", "p_max_t", "rank_biserial", "paired_delta", "verdict"]
    pd.testing.assert_frame_equal(fraction[same], percent[same], rtol=1e-9)


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
@pytest.mark.parametrize(("test", "correct"), METHODS)
def test_binary_rounding_is_no_difference(case, test, correct):
    found = scmamp.compare(case("rounding_noise"), test=test, correct=correct)
    (pair,) = found.pairs.itertuples()
    assert (pair.p_value, pair.p_max_t, pair.wins, pair.losses) == (1, 1, 0, 0)
    assert found.best == ("A", "A_again")
    assert found.summary["times_best"].tolist() == [len(found.scores)] * 2


def test_tiny_numbers_still_differ(ladder):
    data = ladder(step=2)
    assert scmamp.compare(data * 1e-300).pairs["verdict"].tolist() == ["better"] * 3


@pytest.mark.parametrize("test", [None, "sign"])
def test_ties_do_not_hide_a_clear_lead(case, test, words):
    found = scmamp.compare(case("many_ties"), test=test)
    (pair,) = found.pairs.itertuples()
    assert (pair.wins, pair.ties, pair.losses, pair.verdict) == (8, 60, 0, "better")
    assert pair.p_value == pytest.approx(2 / 256, rel=1e-12)
    assert "is significantly better than" in words(found)


@pytest.mark.parametrize("name", ["right_or_wrong", "right_or_wrong_sorted"])
@pytest.mark.parametrize("test", [None, "wilcoxon", "sign"])
def test_right_or_wrong_scores(case, name, test):
    found = scmamp.compare(case(name), test=test)
    own = found.pairs.query("first == 'A'")
    assert own[["wins", "losses", "verdict", "verdict_max_t"]].to_numpy().tolist() == [
        [20, 0, "better", "better"],
        [30, 0, "better", "better"],
    ]
    assert found.notes == ()


def test_a_tiny_table_gets_its_exact_p_value(case, words):
    found = scmamp.compare(case("agreeing"))
    assert found.omnibus.p_value == pytest.approx(1 / 6)
    assert "exact p = 0.167" in words(found)
    assert "exact p-value" in found.methods
    assert found.to_dict()["omnibus"]["p_method"] == "exact"
    assert set(found.pairs["verdict"]) == {"not significant"}


@pytest.mark.usefixtures("few_figures")
def test_a_large_mean_difference_is_never_called_equivalent(case, words, figures):
    with pytest.warns(scmamp.InputWarning, match="mean difference is 0.2, far outside the rope"):
        found = scmamp.compare(case("false_equivalence"), rope=0.01, seed=1, nsim=500)
    (pair,) = found.bayes.pairs.itertuples()
    assert pair.p_equivalent > 0.95
    assert (pair.verdict, pair.equivalence_withheld) == ("undecided", True)
    assert "practically equivalent" not in words(found)
    assert "not declared equivalent" in words(found)
    assert "far outside the rope" in figures(found)["simplex-1"].caption


def test_thirty_narrow_wins_are_a_large_effect(words):
    base = np.linspace(0.5, 0.95, 30)
    found = scmamp.compare({"A": base + 0.001, "B": base})
    (pair,) = found.pairs.itertuples()
    assert abs(pair.cliffs_delta) < 0.147
    assert (pair.wins, pair.paired_delta, pair.magnitude) == (30, 1, "large")
    assert 0.5 < pair.paired_delta_lower < 1
    assert "a large effect" in words(found)


@pytest.fixture
def steady_lead(ladder):
    """J always beats I, but by one rank of ten, which the z test of mean ranks cannot see."""
    return ladder("ABCDEFGHIJ", n=30, step=2)


def test_a_conclusion_that_depends_on_the_method_is_named(steady_lead, words):
    found = scmamp.compare(steady_lead)
    first = found.disagreements.iloc[0]
    assert first[["first", "second", "verdict", "verdict_max_t"]].tolist() == [
        *("J", "I"),
        *("not significant", "better"),
    ]
    assert f"depends on the method for {len(found.disagreements)} of the 45 pairs" in words(found)
    assert "finds that J is better than I (p < 0.001)" in words(found)
    record = found.to_dict()
    assert len(record["max_t"]["disagreements"]) == len(found.disagreements)
    assert record == scmamp.compare(steady_lead).to_dict()


def test_a_verdict_that_max_t_cannot_confirm_is_named(ladder, words):
    text = words(scmamp.compare(ladder(n=5, step=2)))
    assert "does not confirm that C is better than A (p = 0.062)" in text
    assert "With 5 problems, it could not confirm any difference" in text


def test_the_check_does_not_change_with_the_bayesian_seed(ladder):
    first, second = (scmamp.compare(ladder(step=0.1), rope=0.1, nsim=500, seed=s) for s in (1, 2))
    assert first.pairs.equals(second.pairs)


def test_max_t_is_the_enumeration_of_all_sign_flips(ladder):
    data = ladder("ABCD", n=10, step=0.2)
    found, ranks = scmamp.compare(data), data.rank(axis=1)
    scores = np.array([ranks[p.first] - ranks[p.second] for p in found.pairs.itertuples()]).T
    scores /= np.sqrt((scores**2).sum(axis=0))
    flipped = np.abs(np.array(list(itertools.product([1, -1], repeat=10))) @ scores)
    order = np.argsort(-flipped[0])
    steps = [
        np.mean(flipped[:, order[i:]].max(axis=1) >= flipped[0, pair] - 1e-12)
        for i, pair in enumerate(order)
    ]
    assert found.pairs["p_max_t"][order].tolist() == pytest.approx(np.maximum.accumulate(steps))


@pytest.mark.parametrize("options", [{}, {"control": "B"}, {"test": "wilcoxon"}])
def test_the_intervals_are_those_of_rank_intervals(ladder, options, words):
    data = ladder("ABCDE", step=0.25)
    found = scmamp.compare(data, alpha=0.1, **options)
    expected = scmamp.rankIntervals(data, 0.9, seed=found.max_t.seed).loc[found.summary.index]
    assert found.summary["rank_lower"].tolist() == expected["lower"].tolist()
    assert found.summary["rank_upper"].tolist() == expected["upper"].tolist()
    assert 0 < len(found.could_be_best) < 5
    assert found.could_be_best == tuple(expected.index[expected["lower"] == 1])
    assert "With 90% confidence" in words(found)
    assert found.kendall_w == pytest.approx(stats.friedmanchisquare(*data.T.values)[0] / (20 * 4))


@pytest.mark.parametrize("test", ["friedman", "wilcoxon", "sign", "t-test"])
@pytest.mark.parametrize("control", [None, "B"])
def test_westfall_young_is_the_omnibus_test_too(ladder, test, control, words):
    data, options = ladder("ABCD", step=0.15), {"test": test, "control": control, "nsim": 999}
    found = scmamp.compare(data, correct="westfall-young", **options)
    expected = scmamp.postHocTest(
        data, correct="westfall-young", seed=found.settings.seed, r_compat=False, **options
    )
    assert found.corrected_pval.equals(expected.corrected_pval)
    assert found.omnibus.p_value == found.pairs["p_adjusted"].min()
    assert found.pairs["p_max_t"].tolist() == found.pairs["p_adjusted"].tolist()
    assert "The max-T test finds" in words(found)
    assert f"999 random sign flips of the problems (seed {found.settings.seed})" in found.methods


def test_the_sign_and_t_tests_agree_with_scipy(ladder):
    data = ladder(step=0.2).round(1)
    signs, means = (scmamp.compare(data, test=test).pairs for test in ("sign", "t-test"))
    for sign, mean in zip(signs.itertuples(), means.itertuples(), strict=True):
        expected = stats.binomtest(sign.wins, sign.wins + sign.losses).pvalue
        assert sign.p_value == pytest.approx(expected)
        expected = stats.ttest_rel(data[mean.first], data[mean.second]).pvalue
        assert mean.p_value == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
def test_a_timeout_ranks_last(case, words):
    found = scmamp.compare(case("timeouts"), decreasing=False, rope=0.1, seed=1, nsim=500)
    assert found.mean_ranks.round(2).to_dict() == {"GA": 1.67, "SA": 2.0, "Exact": 2.33}
    assert found.summary["failures"].tolist() == [0, 0, 16]
    assert "leave out the 16 of 24 problems" in words(found)
    assert found.bayes.pairs.query("second == 'Exact'")["verdict"].tolist() == ["better"] * 2
    assert found.to_dict()["data"]["scores"][-1][0] == "Inf"
    with pytest.raises(ValueError, match="needs finite results"):
        scmamp.compare(case("timeouts"), test="t-test")


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
@pytest.mark.parametrize("decreasing", [True, False])
def test_missing_results_can_rank_last(ladder, decreasing):
    data = ladder(step=2) * (1 if decreasing else -1)
    data.loc[:14, "C"] = np.nan
    assert scmamp.compare(data, decreasing=decreasing).best == ("C",)
    found = scmamp.compare(data, decreasing=decreasing, missing="worst")
    assert found.mean_ranks.to_dict() == {"B": 1.25, "A": 2.25, "C": 2.5}
    assert "Missing results (15) were ranked last" in found.methods


def test_a_size_past_the_limits_is_refused_at_once(ladder, monkeypatch):
    with pytest.raises(ValueError, match="at most 50,000 pairs"):
        scmamp.compare(ladder(list(map(str, range(400))), n=3, step=0), rope=0.1)
    monkeypatch.setattr(_settings, "MOST_ALGORITHMS", 2)
    with pytest.raises(ValueError, match="at most 2 algorithms"):
        scmamp.compare(ladder())
    assert len(scmamp.compare(ladder(), control="A").pairs) == 2


def test_a_check_that_would_take_too_long_is_left_out_with_a_note(ladder, monkeypatch, words):
    monkeypatch.setattr(_second_opinion, "max_t_fits", lambda *size: False)
    found = scmamp.compare(ladder())
    assert (found.max_t, found.could_be_best, len(found.disagreements)) == (None, (), 0)
    assert "check by max-T and the intervals of the positions would take too long" in words(found)
