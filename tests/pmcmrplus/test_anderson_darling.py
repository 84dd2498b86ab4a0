"""R's table of Anderson-Darling p-values is rough, and that must hide no fault of ours."""

import pytest

from scmamp import pmcmrplus as pm
from scmamp._kernels import anderson_darling
from scmamp.bridge import Verdict, verify

pytestmark = pytest.mark.r("PMCMRplus")

NEAR = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
FAR = {"A": range(30), "B": range(25, 55), "C": range(50, 80)}
TESTS = [pm.adKSampleTest, pm.adAllPairsTest, pm.adManyOneTest]


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    ("samples", "verdict"), [(NEAR, Verdict.AGREES), (FAR, Verdict.KNOWN_DIFFERENCE)]
)
def test_the_p_value_is_confirmed_and_the_table_is_named(test, samples, verdict):
    record = verify(test, samples)
    assert record.verdict is verdict
    assert "p.value: confirmed by the limiting distribution, which R's table" in str(record)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("samples", [NEAR, FAR])
@pytest.mark.parametrize(("kernel", "factor"), [("standardised", 1.0002), ("p_value", 1.005)])
def test_an_error_well_within_that_of_the_table_is_a_mismatch(
    test, samples, kernel, factor, monkeypatch
):
    right = getattr(anderson_darling, kernel)
    monkeypatch.setattr(anderson_darling, kernel, lambda *given: factor * right(*given))
    assert verify(test, samples).verdict is Verdict.MISMATCH
