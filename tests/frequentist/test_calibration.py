"""A quick version of ``python -m r_reference.calibration``."""

import math

import pytest

from r_reference.calibration import ALPHA, TESTS, partial_null_rates, rates

TABLES = 1000
#: 3.3 standard errors: one in a thousand for each rate.
ERROR = 3.3 * math.sqrt(ALPHA * (1 - ALPHA) / TABLES)


@pytest.mark.parametrize("k", [2, 5, 10])
def test_rates_hold_without_r_compat(k):
    found = rates(k, TABLES, r_compat=False)
    assert found[found > ALPHA + ERROR].to_dict() == {}
    tests = found[list(TESTS)]
    assert tests[tests < ALPHA - ERROR].to_dict() == {}


def test_which_corrections_hold_when_some_algorithms_differ():
    found = partial_null_rates(400).drop("BY")  # Which is too near the bound to tell.
    assert set(found[found > ALPHA + ERROR].index) == {"finner", "BH"}


def test_the_check_catches_the_published_formulas():
    found = rates(2, 300, r_compat=True)
    liberal = ["wilcoxonSignedTest", "friedmanAlignedRanksPost", "quadePost", "tukeyTest, any pair"]
    assert (found[liberal] > ALPHA + ERROR).all()
