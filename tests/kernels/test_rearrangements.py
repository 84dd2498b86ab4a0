import itertools

import numpy as np
import pytest

from scmamp._kernels import rearrangements
from scmamp._kernels.blocked import rank_blocks
from scmamp._kernels.rearrangements import is_small, permutation_p_value


def scores_of(seed, shape, scheme):
    values = np.random.default_rng(seed).integers(0, 5, size=shape) + np.arange(shape[1])
    ranking = rank_blocks(values.astype(float), scheme)
    return ranking.weights[:, None] * ranking.ranks


@pytest.mark.parametrize("scheme", ["friedman", "aligned ranks", "quade"])
@pytest.mark.parametrize("shape", [(9, 2), (5, 3), (3, 4), (2, 5)])
def test_against_every_arrangement(shape, scheme):
    for seed in range(3):
        scores = scores_of(seed, shape, scheme)
        tables = np.array(list(itertools.product(*map(itertools.permutations, scores))))
        statistics = np.square(tables.sum(axis=1)).sum(axis=1)
        expected = pytest.approx((statistics >= statistics[0]).mean(), rel=1e-12)
        assert permutation_p_value(scores) == (expected, True)


def test_the_sample_approaches_the_exact_value_in_any_order(monkeypatch):
    scores = scores_of(0, (5, 4), "quade")
    exact, _ = permutation_p_value(scores)
    monkeypatch.setattr(rearrangements, "_exact_distribution", lambda rows: None)
    sampled = permutation_p_value(scores)
    assert sampled == (pytest.approx(exact, abs=4 * (exact / 1e5) ** 0.5), False)
    assert permutation_p_value(-scores[::-1, ::-1]) == sampled


@pytest.mark.parametrize(("n", "k"), [(50, 2), (19, 3), (10, 4), (7, 5), (5, 6), (4, 7), (2, 10)])
def test_which_tables_are_small(n, k):
    untied = np.tile(np.arange(k, dtype=float), (n + 1, 1))
    assert not is_small(untied)
    assert is_small(np.vstack([untied[1:], np.ones((100, k))]))
