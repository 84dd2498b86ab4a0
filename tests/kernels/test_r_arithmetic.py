"""The kernels that must round exactly as R does."""

import platform

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from scmamp._kernels.normal import RELIABLE_BELOW, two_sided_as_r
from scmamp._kernels.ranks import rank, rank_with_ties
from scmamp._kernels.row_means import emulated_row_means, row_means
from scmamp.bridge._convert import decode, encode
from scmamp.bridge._session import evaluate

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64 arithmetic")
RNG = np.random.default_rng(0)
TABLES = [
    RNG.uniform(0.5, 1, (3000, 7)).round(2),
    RNG.normal(size=(3000, 20)) * 10.0 ** RNG.integers(-8, 8, (3000, 20)),
    np.array([[0.0, 0, 0], [1, -1, 0], [np.nan, 1, 2], [1e300, 1e-300, -1e300]]),
]
Z = np.linspace(0, RELIABLE_BELOW, 20_001)


@on_x86
@pytest.mark.parametrize("table", TABLES)
def test_emulated_row_means_equal_80_bit_ones(table):
    assert_array_equal(emulated_row_means(table), row_means(table))


@on_x86
@pytest.mark.r
@pytest.mark.parametrize("table", TABLES)
def test_row_means_are_rs(table, compared):
    assert_array_equal(
        row_means(table), decode(evaluate("rowMeans(x)", {"x": encode(table)}).value)
    )
    compared("base")


def test_normal_p_values_are_accurate():
    assert_allclose([two_sided_as_r(z) for z in Z], 2 * special.ndtr(-Z), rtol=2e-10)


@on_x86
@pytest.mark.r
def test_normal_p_values_are_rs(compared):
    expected = decode(evaluate("2 * (1 - pnorm(z))", {"z": encode(Z)}).value)
    assert_array_equal([two_sided_as_r(z) for z in Z], expected)
    compared("stats")


def test_ranks_and_tie_sums():
    table = RNG.integers(0, 6, (50, 9)).astype(float)
    ranks, ties = rank_with_ties(table)
    assert_array_equal(ranks, stats.rankdata(table, axis=1))
    counts = [np.unique(row, return_counts=True)[1] for row in table]
    assert_array_equal(ties, [(t**3 - t).sum() for t in counts])


def test_missing_values_rank_last_in_order():
    assert rank(np.array([np.nan, 2, np.nan, 1, 2])).tolist() == [4, 2.5, 5, 1, 2.5]
