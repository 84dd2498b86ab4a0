"""A quick version of ``python -m r_reference.calibration``."""

import math

import pytest

from r_reference.calibration import ALPHA, intervals, pools, small_tables
from r_reference.calibration.formulas import TESTS, partial_null_rates, rates

pytestmark = pytest.mark.slow

TABLES = 500


def error(tables):
    """3.3 standard errors: one in a thousand for each rate."""
    return 3.3 * math.sqrt(ALPHA * (1 - ALPHA) / tables)


@pytest.mark.parametrize("k", [3, 10])
def test_rates_hold_without_r_compat(k):
    found = rates(k, TABLES, r_compat=False)
    assert found[found > ALPHA + error(TABLES)].to_dict() == {}
    tests = found[list(TESTS)]
    assert tests[tests < ALPHA - error(TABLES)].to_dict() == {}


def test_which_corrections_hold_when_some_algorithms_differ():
    found = partial_null_rates(TABLES).drop("BY")  # Which is too near the bound to tell.
    assert set(found[found > ALPHA + error(TABLES)].index) == {"finner", "BH"}


def test_the_check_catches_the_published_formulas():
    found = rates(2, TABLES, r_compat=True)
    liberal = ["wilcoxonSignedTest", "friedmanAlignedRanksPost", "quadePost", "tukeyTest, any pair"]
    assert (found[liberal] > ALPHA + error(TABLES)).all()


@pytest.mark.parametrize(
    "pool", ["two with ten times the spread", "six alike in two families, four better"]
)
def test_max_t_holds_its_level_in_real_pools(pool):
    found = pools.rates(pool, 10, 400).filter(regex="max-T|interval")
    assert (found < ALPHA + error(400)).all()
    assert found["max-T, friedman"] > ALPHA - error(400)


def test_the_pools_catch_the_omnibus_test():
    assert pools.rates("two families of near-copies", 30, 200)["Iman-Davenport"] > ALPHA + error(
        200
    )


@pytest.mark.parametrize("kind", ["no lead", "a medium lead", "mostly tied"])
def test_effect_sizes_are_covered(kind):
    assert (intervals.coverage(kind, 30, 2000) > 1 - ALPHA - error(2000)).all()


def test_small_tables_are_where_the_approximation_fails():
    replaced, kept = small_tables.tables(300).values()
    assert replaced.max(axis=None) > ALPHA + error(300) > kept.max(axis=None)
