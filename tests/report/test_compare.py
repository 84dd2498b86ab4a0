import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scmamp
from scmamp.frequentist import _corrections
from scmamp.plots._figure import blank_axes
from scmamp.report.analysis._request import TESTS
from scmamp.report.analysis._settings import choose_correction
from scmamp.report.render import _numbers
from scmamp.report.render._procedures import CORRECTIONS


def test_the_default_analysis_agrees_with_scipy(optimisers):
    found = scmamp.compare(optimisers, decreasing=False)
    (n, k), ranks = optimisers.shape, optimisers.rank(axis=1).mean()
    chi = stats.friedmanchisquare(*optimisers.to_numpy().T).statistic
    assert found.omnibus.statistic == pytest.approx((n - 1) * chi / (n * (k - 1) - chi))
    assert found.mean_ranks.to_dict() == pytest.approx(ranks.to_dict())
    assert found.mean_ranks.is_monotonic_increasing
    adjusted = scmamp.postHocTest(optimisers, correct="bergmann", r_compat=False).corrected_pval
    contrasts = scmamp.contrastEstimationMatrix(optimisers)
    assert len(found.pairs) == 10
    for pair in found.pairs.itertuples():
        x, y = optimisers[pair.first], optimisers[pair.second]
        lead = ranks[pair.second] - ranks[pair.first]
        z = lead / np.sqrt(2 * optimisers.rank(axis=1).var(axis=1).mean() / n)
        signed = stats.rankdata((y - x).abs()) @ np.sign(y - x)
        assert (pair.rank_difference, pair.p_value) == pytest.approx((lead, 2 * stats.norm.sf(z)))
        assert pair.p_adjusted == adjusted.loc[pair.first, pair.second]
        assert pair.contrast == contrasts.loc[pair.first, pair.second]
        assert (pair.wins, pair.ties, pair.losses) == (sum(x < y), sum(x == y), sum(x > y))
        assert pair.rank_biserial == pytest.approx(signed / (n * (n + 1) / 2))
        assert pair.cliffs_delta == pytest.approx(np.sign(np.subtract.outer([*y], [*x])).mean())
    assert found.to_dict()["findings"][0].startswith(
        "Powell has the best mean rank (2.29) of the 5 algorithms on 24 problems, where lower "
        "values are better."
    )


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("control", [None, "B"])
def test_the_direction_is_that_of_the_negated_table(ladder, test, control):
    data = ladder("ABCD")
    lower = scmamp.compare(data, decreasing=False, test=test, control=control)
    higher = scmamp.compare(-data, test=test, control=control)
    assert lower.best == ("A",)
    in_units = lower.pairs.columns.str.startswith(("contrast", "mean_diff", "median_diff"))
    pd.testing.assert_frame_equal(lower.pairs.loc[:, ~in_units], higher.pairs.loc[:, ~in_units])
    assert lower.pairs["contrast"].tolist() == (-higher.pairs["contrast"]).tolist()
    assert lower.summary["rank_upper"].equals(higher.summary["rank_upper"])


@pytest.mark.parametrize(
    ("test", "k", "has_control", "expected"),
    [
        ("friedman", 300, False, "bergmann"),
        ("friedman", 301, False, "shaffer"),
        ("friedman", 1001, False, "holm"),
        ("quade", 5, True, "hommel"),
        ("wilcoxon", 5, False, "holm"),
        ("wilcoxon", 5, True, "holm"),
        ("wilcoxon", 2, False, "none"),
    ],
)
def test_the_default_correction(test, k, has_control, expected):
    assert choose_correction(None, test, k, has_control) == expected


def test_a_control_is_judged_against_each_other_algorithm(ladder, words):
    data = ladder(["min", "max", "top"], step=1)
    found = scmamp.compare(data, control="max")
    assert found.pairs[["first", "second", "verdict"]].to_numpy().tolist() == [
        ["max", "top", "worse"],
        ["max", "min", "better"],
    ]
    assert "max is significantly better than min. It is significantly worse than top" in words(
        found
    )
    assert scmamp.compare(data, control=2).to_dict() == found.to_dict()


def test_two_algorithms_get_wilcoxons_test(ladder, words):
    data = ladder("AB", step=0.5)
    found = scmamp.compare(data)
    assert found.pairs["p_adjusted"].item() == pytest.approx(stats.wilcoxon(data.A, data.B).pvalue)
    assert "B is significantly better than A" in words(found)
    assert "Iman" not in found.methods


@pytest.fixture
def lopsided():
    """A wins 26 of 50 problems narrowly, and loses the rest by far."""
    gaps = np.r_[np.linspace(0.01, 0.02, 26), -np.linspace(1, 2, 24)]
    return pd.DataFrame({"A": gaps, "B": 0.0})


@pytest.mark.usefixtures("few_figures")
def test_of_two_the_best_is_the_one_that_wilcoxons_test_favours(lopsided, words, figures):
    found = scmamp.compare(lopsided)
    assert found.mean_ranks.index[0] == "A"
    assert (found.best, found.pairs["verdict"][0]) == (("B",), "worse")
    assert "B is significantly better than A" in words(found)
    assert "ranking" not in figures(found)


@pytest.mark.usefixtures("few_figures")
def test_a_verdict_against_the_order_of_ranks_is_pointed_out(lopsided, words, figures):
    found = scmamp.compare(lopsided.assign(C=-9.0), test="wilcoxon")
    sentence = "Against the order of the ranks, it finds that A is worse than B."
    assert sentence in words(found)
    assert sentence in figures(found)["ranking"].caption


@pytest.mark.usefixtures("few_figures")
def test_the_caption_explains_a_dotted_line(figures):
    """A always beats B narrowly, while C is too erratic to differ from either."""
    data = pd.DataFrame({"A": 0.1, "B": 0.0, "C": np.repeat([9.0, -5.0], [9, 21])})
    assert "dotted" not in figures(scmamp.compare(data))["ranking"].caption
    assert "dotted" in figures(scmamp.compare(data, test="wilcoxon"))["ranking"].caption


def test_no_pair_differs_unless_the_omnibus_test_is_significant(ladder, words, figures):
    found = scmamp.compare(ladder("ABCDE", step=0.05, seed=0), correct="none")
    assert not found.significant
    assert (found.pairs["p_adjusted"] < 0.05).any()
    assert set(found.pairs["verdict"]) == {"not significant"}
    assert "finds no significant difference among the algorithms" in words(found)
    assert "No pair is therefore declared different" in words(found)
    assert "pvalues" not in figures(found)
    assert bars(found) == [set("ABCDE")]


def bars(found):
    """The algorithms whose stems each bar of the diagram crosses."""
    lines = found.plot(ax=blank_axes()).lines
    stems = sorted(line.get_xdata()[2] for line in lines if line.get_label() == "_stem")
    spans = [line.get_xdata() for line in lines if line.get_label() == "_bar"]
    places = dict(zip(found.summary.index, stems, strict=True))
    return [{name for name, x in places.items() if min(span) <= x <= max(span)} for span in spans]


@pytest.mark.parametrize("seed", range(12))
def test_the_diagram_joins_exactly_the_pairs_without_a_verdict(ladder, seed):
    test = TESTS[seed % 3]
    found = scmamp.compare(ladder("ABCDEF", step=0.03 * seed, seed=seed), test=test, alpha=0.1)
    groups = bars(found)
    for pair in found.pairs.itertuples():
        joined = any({pair.first, pair.second} <= group for group in groups)
        assert joined == (pair.verdict == "not significant")


def test_algorithms_can_share_the_lead(ladder, words):
    data = ladder("AB", step=1).assign(C=lambda table: table.B)
    found = scmamp.compare(data)
    assert found.best == ("B", "C")
    assert "B and C share the best mean rank (1.50)" in words(found)


@pytest.mark.parametrize("test", TESTS)
def test_a_table_of_ties_finds_nothing(test, words):
    found = scmamp.compare(np.ones((12, 3)), test=test)
    assert found.omnibus.p_value == 1
    assert "All 3 algorithms have the same" in words(found)


@pytest.mark.parametrize("decreasing", [True, False])
@pytest.mark.parametrize("per_fold", [True, False])
@pytest.mark.usefixtures("few_figures")
def test_bayesian_verdicts_follow_the_direction(folds, decreasing, per_fold, words, figures):
    data, rho = (folds, 0.1) if per_fold else (folds.groupby("problem").mean(), None)
    options = {"rope": 0.01, "rho": rho, "seed": 3, "engine": "numpy"}
    found = scmamp.compare(data, decreasing=decreasing, control="A", **options)
    assert found.bayes.test == ("hierarchical" if per_fold else "signed-rank")
    (pair,) = found.bayes.pairs.itertuples()
    verdict = "worse" if decreasing else "better"
    assert (pair.first, pair.verdict, found.pairs["verdict"][0]) == ("A", verdict, verdict)
    assert getattr(pair, f"p_{verdict}") > 0.99
    assert f"A is practically {verdict} than B" in words(found)
    texts = [text.get_text() for text in figures(found)["simplex-1"].picture.ax.texts]
    assert texts[texts.index(found.best[0]) + 1].startswith(
        ("P(better) > 0.99", "P(better) = 0.99")
    )


def test_bayesian_probabilities_are_those_of_all_pairs(ladder):
    data = ladder(step=0.1)
    found = scmamp.compare(data, rope=(-0.1, 0.1), nsim=500)
    expected = scmamp.bAllPairs(
        data[found.summary.index], rope=(-0.1, 0.1), nsim=500, seed=found.settings.seed
    )
    ours = found.bayes.pairs[["first", "second", "p_better", "p_equivalent", "p_worse"]]
    theirs = expected[["x", "y", "Right", "Rope", "Left"]]
    assert ours.to_numpy().tolist() == theirs.to_numpy().tolist()


def test_a_pair_without_a_posterior_is_undecided(folds, words):
    with pytest.warns(scmamp.InputWarning, match="Bayesian test of A against B"):
        found = scmamp.compare(folds.assign(B=folds.A), rope=0.01, rho=0.1, engine="numpy")
    assert found.to_dict()["bayes"]["pairs"][0]["p_better"] is None
    assert "n/a undecided" in words(found)


def test_the_order_of_folds_breaks_no_tie():
    index = pd.MultiIndex.from_product([range(10), range(3)])
    found = scmamp.compare(
        pd.DataFrame({"A": [0.1, 0.2, 0.3] * 10, "B": [0.3, 0.2, 0.1] * 10}, index)
    )
    assert (found.pairs["ties"].item(), found.n_folds) == (10, 30)


def test_an_incomplete_problem_is_dropped_once_and_reported(folds):
    folds.loc["q", "A"] = np.nan
    before = folds.copy()
    with pytest.warns(scmamp.InputWarning, match="Dropped 1 of 8") as caught:
        found = scmamp.compare(folds)
    assert [entry.filename for entry in caught] == [__file__]
    assert (found.dropped, len(found.scores), found.n_folds) == (("q",), 7, 70)
    assert str(caught[0].message) in found.notes
    assert "1 problem was left out" in found.methods
    pd.testing.assert_frame_equal(folds, before)


def test_r_compat_gives_rs_numbers_and_says_so(ladder):
    data = ladder("AB", n=60, step=0.1)
    with pytest.warns(scmamp.RCompatWarning):
        found = scmamp.compare(data, r_compat=True)
    assert found.omnibus.p_value == pytest.approx(stats.wilcoxon(data.A, data.B).pvalue / 2)
    assert "one-sided" in found.methods


@pytest.mark.filterwarnings("ignore:The largest p-value")
@pytest.mark.parametrize("correct", [*_corrections.CORRECTIONS, "westfall-young"])
def test_the_methods_name_every_correction(ladder, correct):
    methods = scmamp.compare(ladder(), correct=correct).methods
    assert CORRECTIONS[correct].name in methods
    weak = correct in ("finner", "li", "BH", "BY", "fdr", "none")
    assert ("which controls the family-wise error rate" in methods) != weak


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"control": "b"}, "Did you mean 'B'"),
        ({"control": "A", "correct": "bergmann"}, "needs all pairs"),
        ({"test": "anova"}, "Choose one of"),
        ({"alpha": 5}, "between 0 and 1"),
        ({"rope": -1}, "largest difference"),
        ({"rope": (-1, 2)}, "symmetric"),
        ({"rope": 1, "nsim": 0}, "at least 1"),
    ],
)
def test_bad_options_are_refused(ladder, options, message):
    with pytest.raises(ValueError, match=message):
        scmamp.compare(ladder(), **options)


def test_bad_tables_are_refused(folds, ladder):
    for data, options, message in [
        (folds, {"rope": 0.01}, "needs rho="),
        (folds.loc[["p"]], {}, "folds of one problem needs rho="),
        (ladder().head(1), {}, "at least 2"),
        (ladder().assign(D=np.nan), {}, "missing for 'D'"),
        (ladder([1, "1"]), {}, "Several columns are called '1'"),
        (ladder([0, 1, 2]), {"control": 1}, "ambiguous"),
    ]:
        with pytest.raises(ValueError, match=message):
            scmamp.compare(data, **options)


def test_an_unused_rho_is_reported(ladder):
    with pytest.warns(scmamp.InputWarning, match="rho= has no effect"):
        assert scmamp.compare(ladder(), rho=0.1).settings.rho is None


def test_a_comparison_pickles(ladder):
    found = scmamp.compare(ladder(), rope=0.1, nsim=500)
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_rounding_never_crosses_a_threshold():
    written = [_numbers.p_value(p, 0.05) for p in (0.0504, 0.05, 0.0496, 1.234e-7, 0)]
    assert written == ["0.0504", "0.050", "0.050", "1.2e-07", "<1e-16"]
    assert _numbers.p_clause(1.04e-4, 1e-4) == "p = 1.04e-04"
    chances = [_numbers.chance(p, 0.95) for p in (0.9496, 0.95, 0, 1)]
    assert chances == ["0.9496", "0.950", "<0.001", ">0.999"]


def test_the_methods_say_that_li_was_held_to_hommel():
    data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    assert "below Hommel's" in scmamp.compare(data, correct="li").methods
    assert "below Hommel's" not in scmamp.compare(data, correct="li", r_compat=True).methods


def test_a_difference_as_large_as_the_rope_is_negligible():
    found = scmamp.compare({"A": [0.81] * 12, "B": [0.8] * 12}, rope=0.01, seed=1)
    assert found.bayes.pairs["verdict"].tolist() == ["equivalent"]


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
@pytest.mark.parametrize("cases", [15, 100])
def test_accuracies_tie_where_the_counts_of_correct_cases_do(cases):
    index = pd.MultiIndex.from_product([range(200), range(10)])
    correct = np.random.default_rng(1).integers(cases - 3, cases, (2000, 4))
    counts = pd.DataFrame(correct, index, list("ABCD"))
    expected = counts.groupby(level=0).sum().rank(axis=1)
    for accuracies in counts / cases, (counts / cases).round(15):
        assert scmamp.compare(accuracies).scores.rank(axis=1).equals(expected)


def test_too_few_draws_are_named(ladder):
    with pytest.warns(scmamp.InputWarning, match="nsim=1 is too few"):
        scmamp.compare(ladder(), rope=0.1, nsim=1)


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([20008.2, 20007.73], ["20008.20", "20007.73"]),
        ([0.99999, 0.99996], ["0.999990", "0.999960"]),
        ([2000000.5, 2000012.5], ["2000000", "2000012"]),
        ([0.81, 0.85], ["0.8100", "0.8500"]),
        ([0.3, 0.1 + 0.2], ["0.3000", "0.3000"]),
    ],
)
def test_means_are_written_with_the_digits_that_part_them(values, written):
    assert _numbers.measurements(values, 4) == written
