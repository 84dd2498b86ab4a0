"""Every case against R's records, and against R itself where it is installed."""

import pytest

from r_reference.cases import areas, cases_of
from r_reference.record import replay, run_in_r

CASES = [(area, case) for area in areas() for case in cases_of(area)]


@pytest.mark.parametrize(
    ("area", "case"), [pytest.param(area, case, id=f"{area}-{case.name}") for area, case in CASES]
)
def test_recorded(area, case, compared):
    assert case.problems(replay(area, case)) == []
    compared(case.mirror.package, "from records")


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{area}-{case.name}", marks=pytest.mark.r(*case.packages))
        for area, case in CASES
        if not case.slow
    ],
)
def test_live(case, compared):
    if not case.suits_r():
        pytest.skip("is for another version of R or of its package")
    assert case.problems(run_in_r(case)) == []
    compared(case.mirror.package)
