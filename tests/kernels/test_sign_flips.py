"""Step-down max-T against its definition, written out in exact arithmetic."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scmamp._kernels import sign_flips
from scmamp._kernels.sign_flips import step_down


def by_enumeration(scores, two_sided):
    """The raw and adjusted p-values of whole-number scores, over every pattern of signs."""
    signs = np.array(list(itertools.product([1, -1], repeat=scores.shape[1])))
    sums = np.abs(scores @ signs.T) if two_sided else scores @ signs.T
    # The signed square of a statistic is a fraction, so ties are exact.
    squares = np.array(
        [
            [Fraction(total * abs(total), int(row @ row) or 1) for total in totals.tolist()]
            for row, totals in zip(scores, sums, strict=True)
        ]
    )
    observed = squares[:, 0]
    alone = np.array([(squares[observed <= own].max(axis=0) >= own).mean() for own in observed])
    adjusted = [alone[observed >= own].max() for own in observed]
    return (squares >= observed[:, None]).mean(axis=1), adjusted


@pytest.mark.parametrize("two_sided", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_every_pattern_of_signs(seed, two_sided, monkeypatch):
    monkeypatch.setattr(sign_flips, "_BLOCK", 3)
    monkeypatch.setattr(sign_flips, "_MOST_DRAWS", 50)
    scores = np.random.default_rng(seed).integers(-1 - seed % 3, 4, size=(11, 8))
    scores[seed], scores[:, seed] = 0, 0
    raw, adjusted = by_enumeration(scores, two_sided)
    for with_raw in (False, True):
        found = step_down(scores.astype(float), 999, 0, two_sided=two_sided, with_raw=with_raw)
        assert (found.exact, found.draws) == (True, 63 if two_sided else 127)
        assert_array_equal(found.adjusted, adjusted)
    assert_array_equal(found.raw, raw)


def test_random_signs_approach_the_exact_values():
    scores = np.random.default_rng(1).normal(0.5, 1, size=(6, 17))
    exact, sampled = (step_down(scores.copy(), nsim, 1) for nsim in (2**16, 19_999))
    assert (exact.exact, sampled.exact) == (True, False)
    assert_allclose(sampled.adjusted, exact.adjusted, atol=4 * 0.5 / 20_000**0.5)


@pytest.mark.parametrize("decimals", [0, 9])
def test_single_precision_changes_no_count(decimals):
    scores = np.random.default_rng(2).normal(0.3, 1, size=(700, 40)).round(decimals)
    quick, slow = (step_down(scores.copy(), 999, 5, with_raw=raw) for raw in (False, True))
    assert_array_equal(quick.adjusted, slow.adjusted)
    assert (slow.raw <= slow.adjusted).all()


def test_the_observed_signs_count_as_a_draw():
    assert step_down(np.ones((1, 60)), 99, 0).adjusted.tolist() == [0.01]


def test_no_scores_at_all():
    assert step_down(np.zeros((3, 5)), 99, 0).adjusted.tolist() == [1, 1, 1]
