import tracemalloc

import numpy as np
import pytest

from scmamp import bridge, bSignedRankTest
from scmamp.bayes._regions import largest_region
from scmamp.bayes._signed_rank import WalshAverages
from scmamp.bridge._convert import decode, encode
from scmamp.bridge._session import evaluate

DIFFERENCES = np.random.RandomState(0).normal(0.01, 0.02, 25)


def two_decimal_differences(seed):
    """Many of their averages fall on the rope's limits, give or take rounding."""
    random = np.random.RandomState(seed)
    n = random.randint(2, 40)
    return random.randint(78, 84, n) / 100 - random.randint(78, 84, n) / 100


@pytest.mark.parametrize("seed", range(20))
def test_prefix_sums_equal_the_quadratic_form(seed):
    z = np.sort(two_decimal_differences(seed))
    weights = np.random.RandomState(seed).dirichlet(np.ones(len(z)), 5)
    averages = (z[:, None] + z) / 2
    regions = averages < -0.01, abs(averages) <= 0.01, averages > 0.01
    expected = np.einsum("di,rij,dj->dr", weights, np.array(regions, dtype=float), weights)
    np.testing.assert_allclose(
        WalshAverages(z, (-0.01, 0.01)).masses(weights), expected, atol=1e-14
    )


@pytest.mark.r("scmamp", "MCMCpack")
@pytest.mark.parametrize("seed", range(5))
def test_rs_own_weights_give_rs_own_draws(seed, compared):
    differences = two_decimal_differences(seed)
    outcome = evaluate(
        """draws <- scmamp::bSignedRankTest(d, s = 2, z0 = 0.005, nsim = 30, seed = 1)$posterior
        set.seed(1)
        list(draws, MCMCpack::rdirichlet(30, c(2, rep(1, length(d)))))""",
        {"d": encode(differences)},
    )
    draws, weights = map(np.asarray, decode(outcome.value))
    z = np.array([0.005, *differences])
    ours = WalshAverages(np.sort(z), (-0.01, 0.01)).masses(weights[:, np.argsort(z)])
    np.testing.assert_allclose(ours, draws, atol=1e-14)
    compared("scmamp")


def test_a_tie_goes_to_the_rope():
    masses = np.array([[0.4, 0.4, 0.2], [0.2, 0.4, 0.4], [0.4, 0.2, 0.4], [0.5, 0.2, 0.3]])
    assert largest_region(masses).argmax(axis=1).tolist() == [1, 1, 1, 0]


def test_the_recorded_seed_repeats_the_result():
    first = bSignedRankTest(DIFFERENCES)
    assert bSignedRankTest(DIFFERENCES, seed=first.seed).posterior.equals(first.posterior)
    assert not bSignedRankTest(DIFFERENCES, seed=first.seed + 1).posterior.equals(first.posterior)


def test_the_monte_carlo_error_is_the_spread_between_seeds():
    results = [bSignedRankTest(DIFFERENCES - 0.01, nsim=400, seed=seed) for seed in range(150)]
    spread = np.std([result.posterior_probabilities["Right"] for result in results])
    assert results[0].mc_error["Right"] == pytest.approx(spread, rel=0.2)


def test_memory_does_not_grow_with_pairs_times_draws():
    differences = np.random.RandomState(0).normal(0, 0.02, 5000)
    tracemalloc.start()
    bSignedRankTest(differences, nsim=1000, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


@pytest.mark.parametrize(
    ("name", "value"), [("s", -1), ("nsim", 0), ("seed", -1), ("seed", 1.5), ("seed", 2**32)]
)
def test_bad_settings_are_refused(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        bSignedRankTest(DIFFERENCES, **{name: value})


@pytest.mark.parametrize("seed", range(10))
def test_fractions_give_the_draws_of_percentages(seed):
    x, y = np.random.RandomState(seed).randint(78, 84, (2, 30))
    percent = bSignedRankTest(x, y, rope=(-1, 2), seed=1)
    fractions = bSignedRankTest(x / 100, y / 100, rope=(-0.01, 0.02), seed=1, r_compat=False)
    assert fractions.posterior.equals(percent.posterior)


@pytest.mark.recorded("scmamp")
@pytest.mark.r
def test_verify_compares_every_draw_unless_numpys_generator_is_asked_for():
    given = {
        "x": [9, 8, 7, 9, 6, 8],
        "y": [7, 9, 4, 5, 5, 3],
        "rope": (-1, 1),
        "nsim": 50,
        "seed": 1,
    }
    checked = bridge.verify(bSignedRankTest, **given)
    assert checked.verdict is bridge.Verdict.AGREES
    assert "rng='R'" in " ".join(checked.notes)
    assert (
        bridge.verify(bSignedRankTest, **given, rng="numpy").verdict is bridge.Verdict.MONTE_CARLO
    )


def test_a_seed_beyond_rs_integers_is_refused_for_its_generator():
    with pytest.raises(ValueError, match="R's seeds lie between"):
        bSignedRankTest([0.1, 0.2, 0.3], seed=2**31, rng="R")
