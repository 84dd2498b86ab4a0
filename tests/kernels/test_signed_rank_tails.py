import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from scmamp._kernels.signed_rank_tails import score_tails, signed_scores
from scmamp._kernels.two_sample import rank_sum_tests, signed_rank_tests


@pytest.mark.parametrize("rank_zeros", [True, False])
@pytest.mark.parametrize("zeros", [0, 3, 20, 500])
def test_exact_tails_against_every_pattern_of_signs(zeros, rank_zeros):
    random = np.random.default_rng(zeros)
    some = np.vstack([random.integers(-3, 5, size=(40, 9)), random.normal(size=(9, 9)), [0] * 9])
    scores = signed_scores(np.pad(some, ((0, 0), (0, zeros))), rank_zeros=rank_zeros)
    sums = scores[:, :9] @ np.array(list(itertools.product([1, -1], repeat=9))).T
    tails = score_tails(scores)
    assert_array_equal(tails.lower, (sums <= sums[:, :1]).mean(axis=1))
    assert_array_equal(tails.upper, (sums >= sums[:, :1]).mean(axis=1))


@pytest.mark.parametrize("method", ["pratt", "wilcox"])
def test_large_samples_are_scipys(method):
    differences = np.random.default_rng(0).integers(-3, 5, size=(5, 90)).astype(float)
    tails = score_tails(signed_scores(differences, rank_zeros=method == "pratt"))
    assert not tails.exact.any()
    expected = [stats.wilcoxon(row, zero_method=method).pvalue for row in differences]
    assert_allclose(tails.p_value(), expected, rtol=1e-12)


def test_rows_of_runs_with_gaps():
    x, y = np.random.default_rng(1).integers(0, 6, size=(2, 4, 12)).astype(float)
    x[1, :3], y[1, 5], y[3], x[2, 0] = np.nan, np.nan, np.nan, np.inf
    (z, p), (paired_z, paired_p) = rank_sum_tests(x, y), signed_rank_tests(x, y)
    for row, (a, b) in enumerate(zip(x[:3], y, strict=False)):
        expected = stats.mannwhitneyu(
            a[~np.isnan(a)], b[~np.isnan(b)], use_continuity=False, method="asymptotic"
        )
        assert p[row] == pytest.approx(expected.pvalue, rel=1e-12)
        both = ~np.isnan(a - b)
        assert (paired_z[row], paired_p[row]) == signed_rank_tests(a[None, both], b[None, both])
    assert np.isnan([z[3], p[3], paired_z[3], paired_p[3]]).all()
    assert rank_sum_tests(x + 9, y)[0][0] > 0 < signed_rank_tests(x + 9, y)[0][0]
