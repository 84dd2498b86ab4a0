"""The kernels of PMCMRplus' rarer tests, against enumeration, SciPy and closed forms."""

import itertools
import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from scmamp._kernels import (
    anderson_darling,
    bws,
    many_to_one,
    median_tables,
    multiple_range,
    pair_counts,
    williams,
)
from scmamp._kernels.order_statistics import expected_normal
from scmamp._kernels.pairs import pairs_of


def test_the_limit_on_two_degrees_of_freedom_is_a_sum_of_exponentials():
    x, j = np.array([0.05, 0.3, 0.6, 1, 2, 5, 20, 100, 600]), np.arange(1, 99)[:, None]
    exact = ((-1.0) ** (j + 1) * (2 * j + 1) * np.exp(-j * (j + 1) * x / 2)).sum(axis=0)
    np.testing.assert_allclose(anderson_darling.limit_tail(x, 2), exact, rtol=1e-11)


@pytest.mark.parametrize("df", [1, 5, 99, 999])
def test_the_limit_has_its_mean_and_variance(df):
    deviation = math.sqrt(2 * df * (math.pi**2 - 9) / 3)
    x = np.linspace(0, df + 40 * deviation, 801)
    tail = anderson_darling.limit_tail(x, df)
    assert integrate.simpson(tail, x=x) == pytest.approx(df, rel=1e-6)
    assert integrate.simpson(2 * x * tail, x=x) - df**2 == pytest.approx(deviation**2, rel=1e-5)


@pytest.mark.parametrize("form", ["Murakami", "Neuhauser"])
@pytest.mark.parametrize(("m", "n"), [(1, 4), (5, 3), (4, 4)])
def test_the_exact_bws_counts_are_those_of_all_orders(form, m, n):
    ranks = np.arange(m + n, dtype=float)
    every = np.array(
        [
            bws.two_sample([ranks[list(first)], np.delete(ranks, first)], pairs_of(2), form)[0]
            for first in itertools.combinations(range(m + n), m)
        ]
    )
    gaps = every - every[:, None]
    expected = np.sum([gaps < -1e-9, abs(gaps) < 1e-9, gaps > 1e-9], axis=2)
    found = bws.null_counts(every, np.full(len(every), m), np.full(len(every), n), form)
    np.testing.assert_array_equal(found, expected)


def test_the_moments_of_counts_are_those_of_all_permutations():
    values, codes = np.array([1, 1, 2, 3, 3, 3, 4.0]), np.array([0, 0, 1, 1, 1, 2, 2])
    steps = pair_counts.steps_of(values)
    tables = pair_counts.tally(np.array(list(itertools.permutations(steps))), codes, 3)
    below, moments = pair_counts.counts_below(tables), pair_counts.SignMoments.of(tables[0])
    covariance = np.cov(below[:, 0, 1:].T, ddof=0)
    assert np.diag(covariance) == pytest.approx(moments.variance(2, np.array([3, 2])))
    assert covariance[0, 1] == pytest.approx(2 * 3 * 2 * moments.shared)
    rising = np.triu(below, 1).sum(axis=(1, 2))
    expected = rising[0], rising.mean(), rising.var()
    assert pair_counts.jonckheere(tables[0], tie_correction=True) == pytest.approx(expected)


def test_every_umbrella_is_standardised():
    codes = np.array([0, 1, 1, 2, 2, 2, 3])
    tables = pair_counts.tally(np.array(list(itertools.permutations(range(7)))), codes, 4)
    _, z = pair_counts.umbrellas(pair_counts.counts_below(tables), np.bincount(codes) * 1.0)
    np.testing.assert_allclose([z.mean(axis=0), z.std(axis=0)], [[0] * 4, [1] * 4], atol=1e-12)


def test_williams_points_against_the_bivariate_normal():
    assert williams.critical_value(0.05, 1) == pytest.approx(stats.norm.isf(0.05))
    # The last dose less the control has variance 2, and the mean of two less the control 1.5.
    limit = math.sqrt(2) * williams.critical_value(0.05, 2)
    below = stats.multivariate_normal(cov=[[2, 1.5], [1.5, 1.5]]).cdf([limit, limit])
    assert below == pytest.approx(0.95, abs=1e-5)


def test_williams_points_against_a_simulation():
    draws = np.random.RandomState(1).normal(size=(200_000, 16))
    largest = (draws[:, 1:].cumsum(axis=1) / np.arange(1, 16)).max(axis=1)
    beyond = (largest - draws[:, 0]) / math.sqrt(2) > williams.critical_value(0.05, 15)
    assert beyond.mean() == pytest.approx(0.05, abs=0.002)


@pytest.mark.parametrize("n", [2, 3, 4, 9, 21, 41, 200])
def test_expected_order_statistics_have_four_decimals(n):
    z, place = np.linspace(-9, 9, 2001), np.arange(1, n + 1)[:, None]
    log_density = (place - 1) * special.log_ndtr(z) + (n - place) * special.log_ndtr(-z) - z * z / 2
    exact = special.softmax(log_density, axis=1) @ z
    np.testing.assert_allclose(expected_normal(n), exact, atol=1e-4)


def test_random_counts_are_hypergeometric():
    sizes, uniforms = np.array([3, 8, 5]), np.random.RandomState(1).uniform(size=(50_000, 2))
    counts = median_tables.random_counts(sizes, 7, uniforms)
    tables, found = np.unique(counts, axis=0, return_counts=True)
    expected = stats.multivariate_hypergeom.pmf(tables, sizes, 7)
    np.testing.assert_allclose(found / len(counts), expected, atol=0.006)


def test_duncans_p_keeps_its_digits_near_one():
    """For a tiny q, the lower tail of k means is sqrt(k) (q s / sqrt(2 pi))^(k - 1)."""
    q, k, df = 1e-4, 12, 20
    mean_power = (2 / df) ** ((k - 1) / 2) * special.poch(df / 2, (k - 1) / 2)
    root = (math.sqrt(k) * mean_power) ** (1 / (k - 1)) * q / math.sqrt(2 * math.pi)
    p = multiple_range.duncan_p(np.array([q]), np.array([k]), df)
    assert 1 - p[0] == pytest.approx(root, rel=1e-7)


@pytest.mark.parametrize("two_sided", [False, True])
def test_uncorrelated_tails(two_sided):
    t, df = np.array([-1.5, 0, 0.7, 3, 40]), np.array([1, 2.5, 2.5, 7.3, 30])
    single = stats.t.sf(np.abs(t), df) * 2 if two_sided else stats.t.sf(t, df)
    one = many_to_one.uncorrelated_tail(t, 1, df, two_sided=two_sided)
    np.testing.assert_allclose(one, single, rtol=1e-10)

    def integrand(s):
        beyond = (1 + two_sided) * stats.norm.sf(3 * s)
        return stats.chi.pdf(s, 7.3, scale=7.3**-0.5) * (1 - (1 - beyond) ** 6)

    six = many_to_one.uncorrelated_tail(t, 6, df, two_sided=two_sided)
    assert six[3] == pytest.approx(integrate.quad(integrand, 0, 6)[0], rel=1e-8)
