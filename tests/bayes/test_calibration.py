"""A quick simulation-based calibration. ``python -m r_reference.sbc`` is the full one."""

import numpy as np
import pytest
from scipy import stats

from r_reference import sbc
from scmamp.bayes.samplers._moves import truncated_gamma, truncated_normal

pytestmark = pytest.mark.slow


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize("design", [(3, 2, sbc.BOUNDS), (6, 10, sbc.HEAVY_TAILS)])
def test_the_hierarchical_sampler_is_calibrated(rng, design):
    assert sbc.uniformity(sbc.hierarchical_ranks(rng, 500, *design)) > sbc.LEVEL


def test_the_plackett_luce_sampler_is_calibrated(rng):
    assert sbc.uniformity(sbc.plackett_luce_ranks(rng, 200, 8, [0.5, 1, 2])) > sbc.LEVEL


def test_calibration_catches_a_wrong_model(rng):
    wrong_rho = sbc.hierarchical_ranks(rng, 200, 4, 10, rho=0.3, assumed_rho=0)
    wrong_prior = sbc.plackett_luce_ranks(rng, 80, 8, [0.5, 1, 2], assumed_prior=[3, 3, 3])
    assert max(map(sbc.uniformity, [wrong_rho, wrong_prior])) < sbc.LEVEL


@pytest.mark.parametrize("bounds", [(-0.5, 1), (2, 2.5), (60, 70), (-70, -60)])
def test_truncated_normal_in_any_tail(rng, bounds):
    values = truncated_normal(np.zeros(3000), np.ones(3000), bounds, rng)
    assert stats.kstest(values, stats.truncnorm(*bounds).cdf).pvalue > 0.001


@pytest.mark.parametrize("least", [1, 50, 2000])
def test_truncated_gamma_in_any_tail(rng, least):
    values = truncated_gamma(2, np.full(3000, float(least)), rng)
    survival = (1 + values) / (1 + least) * np.exp(least - values)
    assert stats.kstest(survival, "uniform").pvalue > 0.001
