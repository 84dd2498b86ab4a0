"""The tests of assumptions, counts and correlation: what the cases against R do not show."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from r_reference.cases._designs import table
from scmamp import InputWarning, RCompatWarning, rstats
from scmamp.bridge import Verdict, verify
from scmamp.bridge._session import version

X, Y = [1.1, 2.3, 4.5, 7.2, 3.3, 9.9], [0.2, 2.9, 1.4, 3.0, -1, 5.1]
LONG = pd.DataFrame({"v": X + Y, "g": ["u"] * 6 + ["w"] * 6, "b": [*"pqr"] * 4})
APART = {"A": [5, 6, 7, 8, 9], "B": [0, 1, 2, 3, 4], "C": [10, 11, 12, 13, 14]}


@pytest.mark.parametrize(
    "result",
    [
        rstats.shapiro_test(X),
        rstats.binom_test(3, 9),
        rstats.cor_test(X, Y),
        rstats.ks_test("v ~ g", LONG, simulate_p_value=True),
        rstats.pairwise_t_test([X, Y]),
        rstats.kruskalmc([X, Y]),
        rstats.wilcox_test(X, conf_int=True, r_version="4.6"),
    ],
)
def test_results_are_plain_data(result):
    assert list(json.loads(json.dumps(result.to_dict(), allow_nan=False))) == result.keys()
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


@pytest.mark.parametrize("unit", [1e-300, 1e200])
@pytest.mark.parametrize(
    "test",
    [
        lambda x, y: rstats.shapiro_test(x),
        lambda x, y: rstats.bartlett_test([x, y]),
        lambda x, y: rstats.leveneTest([x, y]),
        lambda x, y: rstats.oneway_test([x, y]),
        lambda x, y: rstats.oneway_test([x, y], var_equal=True),
        lambda x, y: rstats.pairwise_t_test([x, y], paired=True),
        rstats.cor_test,
    ],
)
def test_the_unit_does_not_matter(test, unit):
    x, y = np.array(X), np.array(Y)
    np.testing.assert_allclose(test(x * unit, y * unit).p_value, test(x, y).p_value, rtol=1e-11)


def test_tails_that_r_loses_keep_their_digits():
    rising = np.arange(30)
    kendall = rstats.cor_test(rising, rising, "greater", "kendall").p_value
    assert kendall * np.prod(np.arange(1.0, 31)) == pytest.approx(1)
    exact = rstats.ks_test(rising, rising + 99).p_value
    assert exact / stats.ks_2samp(rising, rising + 99).pvalue == pytest.approx(1)


def test_a_distribution_can_be_given_in_each_way():
    expected = stats.kstest(X, stats.norm(3, 2).cdf).pvalue
    for y, by_position, by_name in [
        ("pnorm", (3, 2), {}),
        ("pnorm", (3,), {"sd": 2}),
        (stats.norm(3, 2).cdf, (), {}),
        (stats.norm.cdf, (3,), {"scale": 2}),
    ]:
        assert rstats.ks_test(X, y, *by_position, **by_name).p_value == pytest.approx(expected)


@pytest.mark.r("stats")
@pytest.mark.parametrize("y", ["pnorm", stats.norm.cdf])
def test_parameters_by_position_reach_r(y):
    verify(rstats.ks_test, X, y, 3, 2).assert_agrees()


def test_a_simulation_records_its_seed():
    first = rstats.ks_test(X, Y, simulate_p_value=True)
    assert rstats.ks_test(X, Y, simulate_p_value=True, seed=first.seed).p_value == first.p_value


def test_friedmanmc_s_p_values_agree_with_its_verdicts():
    y = table(6, 4, 5)
    with pytest.warns(RCompatWarning, match=r"k\(k \+ 1\)/2"):
        in_r = rstats.friedmanmc(y, alpha=0.3).dif_com
    right = rstats.friedmanmc(y, alpha=0.3, r_compat=False).dif_com
    assert in_r["p_value"].min() == pytest.approx(right["p_value"].min() * 5 / 3)
    assert right["stat_signif"].tolist() == (right["p_value"] <= 0.3).tolist()


def test_a_factor_in_a_frame_of_samples():
    frame = LONG[["v", "g"]].astype({"g": "category"})
    with pytest.warns(RCompatWarning, match="one more sample"):
        assert (
            rstats.kruskal_test(frame).p_value
            == rstats.kruskal_test([X + Y, [1] * 6 + [2] * 6]).p_value
        )
    assert rstats.kruskal_test(frame, r_compat=False).p_value == rstats.kruskal_test([X, Y]).p_value


def test_a_crosstab_with_one_column():
    x, y = np.array([0, 0, 0, 1, 1]), np.ones(5, dtype=int)
    assert rstats.mcnemar_test(pd.crosstab(x, y)).p_value == rstats.mcnemar_test(x, y).p_value < 1


def test_a_one_sided_matrix_says_so():
    result = rstats.pairwise_t_test([X, Y], alternative="less")
    assert result.p_value.attrs == result.p_matrix.attrs == {"alternative": "less"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rstats.wilcox_test(np.column_stack([X, Y])), "its columns are not compared"),
        (lambda: rstats.shapiro_test(pd.DataFrame({"x": X, "y": Y})), "one sample"),
        (lambda: rstats.shapiro_test([*X, None]), "Dropped 1 of 7"),
        (lambda: rstats.ks_test(X, "pnorm", np.mean(X), np.std(X, ddof=1)), "far too large"),
        (lambda: rstats.ks_test([1, 1, 2], "pnorm"), "has ties"),
        (lambda: rstats.ks_test([1, 1, 2], [2, 3], exact=False), "exact=True takes them"),
        (lambda: rstats.ks_test(X, "pnorm", simulate_p_value=True), "no effect"),
        (lambda: rstats.cor_test([1, 1, 2], [1, 2, 3], method="spearman"), "cannot be exact"),
        (lambda: rstats.cor_test(X, [1] * 6), "constant"),
        (lambda: rstats.binom_test([3, 4], 9), "x gives 7 trials"),
        (lambda: rstats.mcnemar_test([1, 0, None], [0, 1, 1]), "Dropped 1 of 3"),
        (lambda: rstats.mcnemar_test([[5, 1, 6], [3, 2, 5], [8, 3, 11]]), "look like totals"),
        (lambda: rstats.pairwise_t_test([X, Y], mu=1), "mu= has no effect"),
        (lambda: rstats.kruskalmc(APART, probs=0.1), "now alpha="),
        (lambda: rstats.kruskalmc(APART, None, 0.2, "one"), "control: 'C'. Below it: 'B'"),
    ],
)
def test_warnings(call, message):
    with pytest.warns(InputWarning, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rstats.shapiro_test([1, 2]), "at least 3 values"),
        (lambda: rstats.shapiro_test([2, 2, 2]), "All values of x are 2"),
        (lambda: rstats.shapiro_test(np.arange(5001)), "up to 5000"),
        (lambda: rstats.bartlett_test({"a": X, "b": [1]}), "only one: 'b'"),
        (lambda: rstats.oneway_test({"a": X, "b": [1]}), "only one: 'b'"),
        (lambda: rstats.oneway_test([[1], [2]], var_equal=True), "one value each"),
        (lambda: rstats.leveneTest([[1, 2], [3, 5]]), "at least 3 values"),
        (lambda: rstats.leveneTest("v ~ g + b", LONG), r"crossed factors.*write \*"),
        (lambda: rstats.leveneTest([X, Y], trim=0.1), "center='mean'"),
        (lambda: rstats.leveneTest([X, Y], center=np.sort), "one finite number"),
        (lambda: rstats.pairwise_t_test([X, Y], None, "holm", True, True), "cannot pool"),
        (lambda: rstats.pairwise_t_test([[1], [2]], paired=True), "fewer than 2 complete pairs"),
        (lambda: rstats.binom_test(3), "number of trials"),
        (lambda: rstats.binom_test(5, 3), "at least 5"),
        (lambda: rstats.binom_test(0.6, 10), "whole number"),
        (lambda: rstats.binom_test([0, 0]), "nothing to test"),
        (lambda: rstats.binom_test(3, 9, 50), "between 0 and 1"),
        (lambda: rstats.mcnemar_test([1, 2, 3, 4]), "square table"),
        (lambda: rstats.mcnemar_test([[1, 2, 3], [4, 5, 6]]), "is 2 x 3"),
        (lambda: rstats.mcnemar_test([[1, -2], [4, 5]]), "none is negative"),
        (lambda: rstats.mcnemar_test([0, 1], [0, 1, 1]), "same length"),
        (lambda: rstats.mcnemar_test(np.arange(2000) / 7, np.arange(2000) / 7), "not scores"),
        (lambda: rstats.cor_test(X), "two variables"),
        (lambda: rstats.cor_test("v ~ v", LONG), r"'~ a \+ b'"),
        (lambda: rstats.cor_test([1, 2], [2, 1]), "at least 3"),
        (lambda: rstats.cor_test(range(1001), range(1001), "g", "k", True), "up to 1000"),
        (lambda: rstats.ks_test(X), 'y="pnorm"'),
        (lambda: rstats.ks_test(X, "norm"), "Did you mean 'pnorm'"),
        (lambda: rstats.ks_test(X, "pnorm", scale=2), "parameters mean, sd"),
        (lambda: rstats.ks_test(X, "pt"), "parameters df"),
        (lambda: rstats.ks_test(X, "pnorm", 0, -1), "sd must be positive"),
        (lambda: rstats.ks_test(X, "punif", 2, 1), "min must be below max"),
        (lambda: rstats.ks_test(X, stats.norm.pdf), "must be a distribution function"),
        (lambda: rstats.ks_test(X, Y, "less"), "options by name"),
        (lambda: rstats.ks_test(np.arange(10_001), "pnorm", exact=True), "up to 10000"),
        (lambda: rstats.friedmanmc(APART, probs=0.1), "now alpha="),
        (lambda: rstats.kruskalmc(APART, cont="A"), "one-tailed"),
        (lambda: rstats.wilcox_test(X, r_version=4.6), "must be text"),
        (lambda: rstats.wilcox_test(X, correct=2), 'needs r_version="4.6"'),
        (lambda: rstats.wilcox_test(X, correct=4, r_version="4.6"), "0, 1, 2 or 3"),
        (lambda: rstats.wilcox_test([1] * 501, exact=True, r_version="4.6"), "up to 500"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(
    ("version", "p"), [("4.5.2", 0.04538874), ("4.6.1", 0.07519531), ("5.0", 0.07519531)]
)
@pytest.mark.filterwarnings("ignore:The p-value cannot be exact")
def test_the_version_chooses_the_rules(version, p):
    differences = [1, -1, 0, -1, 2, 2, 0, -1, 2, 3, 1, 2, 0, 1, 0]
    assert rstats.wilcox_test(differences, r_version=version).p_value == pytest.approx(p)


@pytest.mark.parametrize("seed", range(20))
def test_the_right_interval_with_ties_is_what_the_test_does_not_reject(seed):
    random = np.random.RandomState(seed)
    x, y = random.randint(-3, 7, 9), random.randint(-3, 5, 6) if seed % 2 else None
    options = {"r_version": "4.6", "r_compat": False, "conf_level": 0.8}
    low, high = rstats.wilcox_test(x, y, conf_int=True, **options).conf_int
    for shift in np.arange(-9.25, 10, 0.5):
        p = rstats.wilcox_test(x, y, mu=shift, **options).p_value
        assert (p > 0.2) == (low < shift < high)


@pytest.mark.r("stats")
def test_verify_confirms_the_right_interval_under_r_4_6():
    if tuple(map(int, version("base").split("."))) < (4, 6):
        pytest.skip("needs R 4.6")
    found = verify(rstats.wilcox_test, [-2, 4, -3, -1, 5, -1, -2], conf_int=True, r_compat=False)
    (interval,) = (check for check in found.fields if check.field == "conf.int")
    assert (interval.verdict, bool(interval.checked_against)) == (Verdict.KNOWN_DIFFERENCE, True)
