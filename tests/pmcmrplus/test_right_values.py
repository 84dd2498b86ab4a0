"""The right numbers where R has wrong ones or none, from other routes to the same answer."""

import numpy as np
import pytest
from scipy import stats

import scmamp
from r_reference.cases._designs import table
from scmamp import InputWarning, RCompatWarning, rstats
from scmamp import pmcmrplus as pm

NAN = np.nan
LARGE_CONTROL = [[1, 2, 3, 4, 5, 6], [7, 8], [9, 10]]


def pairs(frame):
    return frame.T.stack().dropna().tolist()


@pytest.mark.parametrize(
    ("call", "in_r", "right"),
    [
        (
            lambda y, **k: pm.quadeAllPairsTest(y, dist="Normal", p_adjust_method="none", **k),
            [0.0916, 4.2e-5, 0.0160],
            [0.3168, 0.0150, 0.1527],
        ),
        (
            lambda y, **k: pm.frdAllPairsConoverTest(y, **k),
            [0.143, 0.00048, 0.143],
            [0.204, 0.0134, 0.204],
        ),
        (
            lambda y, **k: pm.manyOneUTest(LARGE_CONTROL, None, "greater", "none", **k),
            [0.977, 0.977],
            [0.0228, 0.0228],
        ),
        (
            lambda y, **k: pm.dunnettTest([[1, 2, 3], [2, 3, 4], [1, 3, 5]], **k),
            [0.646, 0.646],
            [0.618, 0.618],
        ),
    ],
)
def test_r_compat(call, in_r, right, y):
    with pytest.warns(RCompatWarning, match="r_compat=False"):
        assert pairs(call(y).p_value) == pytest.approx(in_r, rel=0.01)
    assert pairs(call(y, r_compat=False).p_value) == pytest.approx(right, rel=0.005)


def test_quade_normal_is_quade_post():
    y = table(12, 5, 1)
    ours = pm.quadeAllPairsTest(y, dist="Normal", p_adjust_method="none", r_compat=False)
    np.testing.assert_allclose(ours.p_matrix, scmamp.quadePost(y, r_compat=False), rtol=1e-12)


def test_page_is_symmetric(y):
    falling = y.iloc[:, ::-1]
    with pytest.warns(RCompatWarning, match="continuity"):
        assert pm.pageTest(falling).p_value == pytest.approx(0.0072, abs=5e-5)
    assert pm.pageTest(falling, r_compat=False).p_value == pm.pageTest(y).p_value
    less = pm.pageTest(falling, alternative="less", r_compat=False)
    assert less.p_value == pm.pageTest(y, alternative="greater").p_value


def test_page_with_a_missing_value(y):
    y.iloc[0, 0] = NAN
    with pytest.warns(RCompatWarning, match="ranked as the largest"):
        assert pm.pageTest(y).estimate["L"] == 65
    with pytest.warns(InputWarning, match="'p1'"):
        assert pm.pageTest(y, r_compat=False).p_value == pm.pageTest(y[1:]).p_value


@pytest.mark.parametrize("test", [pm.frdAllPairsConoverTest, pm.durbinAllPairsTest])
def test_perfect_agreement_has_no_rounding_noise(test):
    for n in range(2, 12):
        for k in range(2, 8):
            result = test(
                np.outer(np.arange(2, n + 2) ** 2, np.arange(1, k + 1)), p_adjust_method="none"
            )
            assert set(pairs(result.p_value)) == {0}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_equal_values_are_no_evidence():
    for test in (pm.friedmanTest, pm.durbinTest, pm.kruskalTest, pm.vanWaerdenTest):
        result = test(np.full((3, 3), 0.1))
        assert (result.statistic, result.p_value) == (0, 1)
    for test in (
        pm.frdAllPairsConoverTest,
        pm.quadeAllPairsTest,
        pm.dscfAllPairsTest,
        pm.tukeyTest,
        pm.gamesHowellTest,
        pm.tamhaneT2Test,
        pm.manyOneUTest,
        pm.dunnettTest,
    ):
        result = test(np.full((3, 3), 0.1))
        assert (set(pairs(result.statistic)), set(pairs(result.p_value))) == ({0}, {1})


def test_an_undefined_pair_is_outside_the_family():
    result = pm.manyOneUTest([[1, 1], [1, 1], [2, 3]], p_adjust_method="holm")
    assert pairs(result.p_value) == pytest.approx([1, 0.10247], rel=1e-5)


def test_constant_groups_that_differ():
    with pytest.warns(InputWarning, match="groups 1, 2 are constant"):
        assert pm.gamesHowellTest([[1, 1], [2, 2], [1, 5, 9]]).p_value.loc[2, 1] == 0


def test_two_groups_need_no_adjustment():
    a, b = [1, 2, 4, 7], [3, 6, 8, 9, 12]
    for test in (
        pm.kwManyOneDunnTest,
        pm.kwManyOneConoverTest,
        pm.kwManyOneNdwTest,
        pm.manyOneUTest,
        pm.vanWaerdenManyOneTest,
    ):
        assert pairs(test([a, b]).p_value) == pytest.approx(
            pairs(test([a, b], p_adjust_method="none").p_value), rel=1e-12
        )
    assert pairs(pm.dunnettTest([a, b]).p_value) == pytest.approx([stats.ttest_ind(a, b).pvalue])


def test_games_howell_below_two_df():
    assert pairs(pm.gamesHowellTest([[1, 1, 1], [3, 4, 6]]).p_value) == pytest.approx(
        [0.0634], abs=5e-5
    )
    a, b = [1, 1.1, 1.2], [3, 6]
    assert pairs(pm.gamesHowellTest([a, b]).p_value) == pytest.approx([rstats.t_test(a, b).p_value])


def test_a_group_of_one():
    a, b = [1, 2, 4], [3.5]
    for test in (pm.tukeyTest, pm.lsdTest, pm.scheffeTest, pm.dunnettTest):
        assert pairs(test([a, b]).p_value) == pytest.approx(
            [rstats.t_test(a, b, var_equal=True).p_value]
        )


def test_skillings_mack(y):
    y.iloc[1] = NAN
    with pytest.warns(InputWarning, match="without any value: 'p2'"):
        assert pm.skillingsMackTest(y).statistic == pytest.approx(6.5)
    with pytest.warns(InputWarning, match="2 sets that share no block"):
        result = pm.skillingsMackTest([[1, 2, NAN, NAN], [NAN, NAN, 1, 2]] * 2)
    assert (result.parameter["df"], result.p_value) == (2, pytest.approx(np.exp(-2)))


def test_far_tails():
    spread = [np.arange(1, 21) + shift for shift in (0, 100, 200)]
    for result, row, expected in (
        (pm.frdAllPairsNemenyiTest([[1, 2, 3]] * 60), 1, 1.9e-27),
        (pm.tukeyTest(spread), 0, 6.4e-50),
        (pm.tamhaneT2Test(spread), 0, 6.8e-37),
        (pm.kwAllPairsNemenyiTest(list(np.arange(150).reshape(3, 50)), dist="Chisq"), 1, 1.7e-29),
        (pm.dunnettTest(spread, r_compat=False), 0, 2 * pm.lsdTest(spread).p_value.iloc[0, 0]),
    ):
        assert result.p_value.iloc[row, 0] == pytest.approx(expected, rel=0.03, abs=0)


def test_cautions(y):
    with pytest.warns(InputWarning, match="does not correct"):
        pm.kwAllPairsNemenyiTest(y)
    with pytest.warns(InputWarning, match="too unequal for welch=False"):
        pm.tamhaneT2Test([[1, 2], [1, 20, 30, 70]], welch=False)
    with pytest.warns(InputWarning, match="share more blocks than others"):
        pm.durbinTest([[1, 2, NAN, NAN], [NAN, 1, 2, NAN], [NAN, NAN, 2, 1], [1, NAN, NAN, 2]])


SPREAD = [np.array(x, dtype=float) for x in ([1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 15])]


@pytest.mark.parametrize("unit", [1e-300, 1e-170, 1e-100, 1e200])
@pytest.mark.parametrize(
    "test", [pm.tukeyTest, pm.lsdTest, pm.scheffeTest, pm.gamesHowellTest, pm.tamhaneT2Test]
)
def test_the_unit_does_not_matter(test, unit):
    scaled = test([x * unit for x in SPREAD])
    np.testing.assert_allclose(scaled.p_value, test(SPREAD).p_value, rtol=1e-12)


@pytest.mark.parametrize("test", [pm.gamesHowellTest, pm.tamhaneT2Test])
def test_a_tiny_pair_beside_ordinary_groups(test):
    mixed = test([SPREAD[0] * 1e-200, SPREAD[1] * 1e-200, SPREAD[2], [1, 1]]).p_value
    assert mixed.iloc[0, 0] == pytest.approx(test([*SPREAD, [1, 1]]).p_value.iloc[0, 0], rel=1e-12)
    assert mixed.iloc[2, 0] < 1e-300


def test_a_hundred_groups_against_a_control():
    """Equal groups share half their variance with the control, so one integral gives p."""
    result = pm.frdManyOneNemenyiTest(table(10, 100, 1), alternative="greater")
    z = np.linspace(-9, 9, 2001)
    below = stats.norm.cdf(2**0.5 * result.statistic.to_numpy() + z) ** 99
    expected = (1 - below) @ stats.norm.pdf(z) * (z[1] - z[0])
    np.testing.assert_allclose(result.p_value.iloc[:, 0], expected, atol=1e-11)
