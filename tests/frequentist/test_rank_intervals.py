import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import scmamp as s
from r_reference.cases._frequentist_inputs import CONSTANT, SMOOTH, drawn


@pytest.mark.parametrize("coverage", [0.8, 0.95])
def test_the_limits_count_the_significantly_better_and_worse(coverage):
    data = drawn(25, 7, seed=2, spread=0.2)
    found = s.rankIntervals(data, coverage, seed=3)
    differs = s.postHocTest(data, correct="westfall-young", seed=3).corrected_pval <= 1 - coverage
    means = s.rankMatrix(data).mean().to_numpy()
    assert found.mean_rank.tolist() == means.tolist()
    assert found.lower.tolist() == (1 + (differs & (means < means[:, None])).sum(axis=1)).tolist()
    assert found.upper.tolist() == (7 - (differs & (means > means[:, None])).sum(axis=1)).tolist()
    assert found.attrs == {"coverage": coverage, "seed": 3}


def test_lower_is_better():
    assert_frame_equal(
        s.rankIntervals(-SMOOTH, 0.9, False, 1), s.rankIntervals(SMOOTH, 0.9, seed=1)
    )


def test_full_agreement_and_no_evidence():
    certain = s.rankIntervals(np.tile([3, 1, 2], (12, 1)))
    assert certain.lower.tolist() == certain.upper.tolist() == [1, 3, 2]
    assert s.rankIntervals(CONSTANT).to_numpy().tolist() == [[2, 1, 3]] * 3


def test_a_p_value_of_exactly_one_minus_the_coverage_counts():
    assert s.rankIntervals(np.tile([2, 1], (40, 1)), 0.9, seed=1, nsim=9).upper.tolist() == [1, 2]


def test_mistakes():
    with pytest.raises(ValueError, match=r"such as 0\.95, not 0\.05"):
        s.rankIntervals(SMOOTH, 0.05)
    with pytest.warns(s.InputWarning, match="9 draws are too few"):
        s.rankIntervals(SMOOTH, nsim=9)
