from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from scmamp._kernels import bergmann_hommel as module
from scmamp._kernels.bergmann_hommel import TooLarge, bergmann_hommel
from scmamp._kernels.pairs import pairs_of


def partitions(k):
    """Each partition of k items as the block number of each item."""
    found = [[0]]
    for _ in range(k - 1):
        found = [[*blocks, block] for blocks in found for block in range(max(blocks) + 2)]
    return np.array(found)


def by_enumeration(p, k):
    blocks = partitions(k)
    holds = np.array([blocks[:, a] == blocks[:, b] for a, b in combinations(range(k), 2)]).T
    bounds = holds.sum(axis=1) * np.where(holds, p, 1).min(axis=1)
    adjusted = np.minimum((holds * bounds[:, None]).max(axis=0), 1)
    order = p.argsort(kind="stable")
    adjusted[order] = np.maximum.accumulate(adjusted[order])
    return adjusted


def on_a_line(scores):
    return 2 * special.ndtr(-np.abs(pairs_of(len(scores)).gaps(scores)))


def random_p(rng, k, style):
    if style == "any":
        return rng.uniform(size=k * (k - 1) // 2) / k**2
    if style == "any, tied":
        return rng.integers(0, 5, k * (k - 1) // 2) / k**3
    if style == "line":
        return on_a_line(rng.normal(size=k)) / k**2
    if style == "line, tied":
        return on_a_line(rng.integers(0, k, k) / 3) / k**2
    return on_a_line(rng.integers(0, 2 * k, k) * 6.0)  # Far pairs underflow to zero.


LINES = ["line", "line, tied", "line, underflowing"]


@pytest.mark.parametrize("style", ["any", "any, tied", *LINES])
@pytest.mark.parametrize("small", [2, 99], ids=["line search first", "general search"])
def test_agrees_with_enumeration(style, small, monkeypatch):
    monkeypatch.setattr(module, "_SMALL", small)
    rng = np.random.default_rng(1)
    for k in [2, 3, 4, 5, 6, 7, 8] * 6:
        p = random_p(rng, k, style)
        assert_allclose(bergmann_hommel(p, k, share_ties=False), by_enumeration(p, k), rtol=1e-11)


@pytest.mark.parametrize("style", LINES)
def test_the_two_searches_agree_beyond_enumeration(style, monkeypatch):
    rng = np.random.default_rng(2)
    for k in [11, 14, 17] * 3:
        p = random_p(rng, k, style)
        with monkeypatch.context() as patch:
            patch.setattr(module, "LIMIT_ANY", 0)
            along_line = bergmann_hommel(p, k, share_ties=False)
        with monkeypatch.context() as patch:
            patch.setattr(module, "_SMALL", 99)
            assert_allclose(bergmann_hommel(p, k, share_ties=False), along_line, rtol=1e-11)


@pytest.mark.parametrize("style", LINES)
def test_a_line_of_100_is_found(style):
    p = random_p(np.random.default_rng(3), 100, style)
    adjusted = bergmann_hommel(p, 100, share_ties=False)
    assert adjusted.min() == pytest.approx(min(4950 * p.min(), 1))
    assert (adjusted >= p).all()


@pytest.mark.parametrize("style", ["any, tied", "line, tied"])
def test_shared_ties_do_not_depend_on_column_order(style):
    rng, pairs = np.random.default_rng(4), pairs_of(8)
    for _ in range(10):
        p, order = random_p(rng, 8, style), rng.permutation(8)
        shuffled = pairs.matrix(p)[order[pairs.first], order[pairs.second]]
        expected = pairs.matrix(bergmann_hommel(p, 8, share_ties=True))[np.ix_(order, order)]
        found = pairs.matrix(bergmann_hommel(shuffled, 8, share_ties=True))
        assert_allclose(found, expected, rtol=1e-11)


@pytest.mark.parametrize(("k", "style"), [(module.LIMIT_ANY + 1, "any"), (301, "line")])
def test_refuses_past_the_limits(k, style):
    with pytest.raises(TooLarge):
        bergmann_hommel(random_p(np.random.default_rng(5), k, style), k, share_ties=False)
