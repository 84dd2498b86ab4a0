import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scmamp._kernels.adjust import hommel

SHAPES = {
    "uniform": lambda u: u,
    "small": lambda u: u**8,
    "tied, with zeros and ones": lambda u: u.round(1),
    "far apart": lambda u: 10.0 ** (-320 * u),
    "all equal": lambda u: 0 * u + 0.02,
    "all zero": lambda u: 0 * u,
    "on a line": lambda u: np.arange(1, len(u) + 1) / 1000,
}


def simes(p):
    return len(p) * (p / np.arange(1, len(p) + 1)).min()


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_hommel_is_the_closure_of_simes(shape):
    for m in range(2, 9):
        p = np.sort(shape(np.random.default_rng(m).random(m)))
        expected = np.zeros(m)
        for chosen in map(np.array, list(itertools.product([False, True], repeat=m))[1:]):
            expected[chosen] = np.maximum(expected[chosen], simes(p[chosen]))
        assert_allclose(hommel(p), expected, rtol=1e-14, atol=1e-320)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_hommel_on_a_large_family(shape):
    """The hardest set of each size to reject is a hypothesis with the largest other p-values."""
    p = np.sort(shape(np.random.default_rng(0).random(120)))
    expected = [
        max(simes(np.sort(np.append(np.delete(p, i)[start:], own))) for start in range(len(p)))
        for i, own in enumerate(p)
    ]
    assert_allclose(hommel(p), expected, rtol=1e-14, atol=1e-320)
