"""The exact distributions, against counting in whole numbers."""

import itertools
import math

import numpy as np
import pytest

from scmamp._kernels.friedman_exact import two_sided_p
from scmamp._kernels.wilcoxon import rank_sum_cdf


@pytest.mark.parametrize(("k", "n"), [(2, 2), (2, 7), (3, 3), (4, 6), (10, 41), (3, 700)])
def test_friedman_differences(k, n):
    gaps = [a - b + k - 1 for a, b in itertools.permutations(range(k), 2)]
    block, counts = np.bincount(gaps).astype(object), np.ones(1, dtype=object)
    for _ in range(n):
        counts = np.convolve(counts, block)
    tails = np.cumsum(counts)[: n * (k - 1)][::-1]
    expected = np.array([1.0, *(2 * tail / len(gaps) ** n for tail in tails)])
    p = two_sided_p(np.arange(len(expected), dtype=float), k, n)
    np.testing.assert_allclose(p, expected, rtol=1e-12, atol=1e-310)


def test_half_a_rank_counts_as_a_whole():
    p = two_sided_p(np.array([4.5, -4.5, 5, 4]), 4, 5)
    assert p[0] == p[1] == p[2] < p[3]


@pytest.mark.parametrize(("m", "n"), [(1, 1), (1, 4), (3, 3), (5, 2), (6, 7)])
def test_rank_sums(m, n):
    sums = [sum(chosen) - m * (m - 1) // 2 for chosen in itertools.combinations(range(m + n), m)]
    np.testing.assert_allclose(rank_sum_cdf(m, n), np.bincount(sums).cumsum() / len(sums))


def test_rank_sums_beyond_64_bits():
    cdf = rank_sum_cdf(70, 80)
    np.testing.assert_allclose(cdf[:4] * float(math.comb(150, 70)), [1, 2, 4, 7])
    variance = np.diff(cdf, prepend=0) @ (np.arange(len(cdf)) - 2800) ** 2
    assert variance == pytest.approx(70 * 80 * 151 / 12, rel=1e-9)
