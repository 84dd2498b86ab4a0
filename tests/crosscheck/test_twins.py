"""Each case that differs from R, through `verify`: our value must pass an independent check."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import scmamp as s
from r_reference.cases import areas, cases_of
from r_reference.record import replay
from scmamp._differences import Kind
from scmamp.bridge import Verdict, verify
from scmamp.bridge._checking import OurCall
from scmamp.bridge._mirrors import mirrors
from scmamp.bridge._session import version
from scmamp.bridge._verify import verify_call

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]

#: What a record says if a difference has neither a check nor a reason for having none.
WITHOUT_REASON = ("None covers", "The check failed", "It failed in R", "The comparison failed")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def assert_confirmed(verification):
    open_fields = (Verdict.MISMATCH, Verdict.NOT_CHECKED)
    wrong = [
        (check.field, check.detail)
        for check in verification.fields
        if check.verdict is Verdict.MISMATCH
        or (check.verdict in open_fields and any(words in check.detail for words in WITHOUT_REASON))
    ]
    assert wrong == []
    for check in verification.fields:
        assert check.checked_against or check.verdict is not Verdict.KNOWN_DIFFERENCE


@pytest.mark.parametrize(
    ("area", "case"),
    [
        pytest.param(area, case, id=f"{area}-{case.name}")
        for area in areas()
        for case in cases_of(area)
        if case.differs and case.differs.kind not in (Kind.REFUSED, Kind.VERSION)
        if not case.slow and case.function in mirrors() and not case.r_version
    ],
)
def test_our_side_of_a_difference(area, case):
    """Without R's package, R's own value comes from the record, and base R runs the check."""
    arguments = case.python_arguments
    if all(map(version, case.packages)) or case.mirror_with:
        assert_confirmed(verify(case.function, **arguments))
    else:
        ours = OurCall.make(case.mirror, arguments)
        assert_confirmed(verify_call(ours, "", lambda _: replay(area, case)))


def awkward_table(random):
    """Ties, identical columns, failures, gaps or tiny numbers, in a table of any small size."""
    n, k = random.choice([3, 8, 14, 30]), random.choice([2, 3, 4, 5, 12])
    values = random.rand(n, 1) + random.rand(n, k) / 2 + np.linspace(0, random.rand() / 2, k)
    values = values.round(random.choice([0, 1, 2, 12]))
    trouble = random.choice(["none", "identical", "infinite", "missing", "tiny"])
    if trouble == "identical":
        values[:, 1] = values[:, 0]
    elif trouble == "infinite":
        values[random.rand(n, k) < 0.15] = -np.inf
    elif trouble == "missing":
        values[0, 0] = np.nan
    return pd.DataFrame(values * (1e-50 if trouble == "tiny" else 1)).add_prefix("a")


def corrected_calls(data, random):
    def pick(*choices):
        return choices[random.randint(len(choices))]

    way = {"decreasing": pick(True, False)}
    right = way | {"r_compat": False}
    omnibus = pick(s.friedmanTest, s.imanDavenportTest, s.friedmanAlignedRanksTest, s.quadeTest)
    yield omnibus, [data], right
    for test, correct in [
        (pick("friedman", "aligned ranks", "quade"), pick("bergmann", "shaffer")),
        (pick("wilcoxon", "sign"), pick("holm", "rom", "li", "finner", "holland", "hommel")),
        (pick("friedman", "wilcoxon", "sign"), "westfall-young"),
    ]:
        draws = {"seed": 1, "nsim": 999} if correct == "westfall-young" else {}
        yield s.postHocTest, [data], right | draws | {"test": test, "correct": correct}
    yield s.wilcoxonSignedTest, [data.a0, data.a1], right | {"zero_method": pick("pratt", "zsplit")}
    yield pick(s.signTest, s.rankSumTest, s.cliffsDelta), [data.a0, data.a1], way
    yield pick(s.nemenyiTest, s.rankMatrix, s.postHocTable), [data], right
    yield s.pairedEffectSizes, [data], way
    yield s.rankIntervals, [data], way | {"seed": 1, "nsim": 999}
    yield s.kendallW, [data], {}


@pytest.mark.parametrize("seed", range(15))
def test_corrected_values_on_awkward_tables(seed):
    """The definitions need only base R, so they also run where R has no scmamp."""
    random = np.random.RandomState(seed)
    for function, data, options in corrected_calls(awkward_table(random), random):
        verification = verify(function, *data, **options)
        assert_confirmed(verification)
        assert any(check.checked_against for check in verification.fields)
