"""Smirnov's exact p-value against a list of all splits."""

import itertools

import numpy as np
import pytest

from scmamp._kernels.kolmogorov import TwoSamples


@pytest.mark.parametrize("alternative", ["two.sided", "greater", "less"])
@pytest.mark.parametrize("m", [1, 3, 4])
@pytest.mark.parametrize("values", [range(8), [0, 0, 1, 2, 2, 2, 3, 4], [0] * 6 + [1, 2], [0] * 8])
def test_the_exact_p_value_is_the_share_of_splits(values, m, alternative):
    values = np.array(values, dtype=float)
    splits = [
        TwoSamples.of(values[list(first)], np.delete(values, first), alternative)
        for first in itertools.combinations(range(len(values)), m)
    ]
    statistics = np.array([split.statistic for split in splits])
    shares = (statistics >= statistics[:, None]).mean(axis=1)
    assert [split.exact_p() for split in splits] == pytest.approx(shares, rel=1e-13)
