"""A known difference predicts both sides' values, so a wrong value on either is a mismatch."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import scmamp
from scmamp import cli, pmcmrplus
from scmamp._differences.pmcmrplus import PAGE_CONTINUITY
from scmamp._kernels.blocked import Ranking
from scmamp.bridge import Verdict, VerificationError, _confirming, verify, verifying
from scmamp.bridge._mirrors import mirrors
from scmamp.bridge._twins import NoTwin, all_checks
from scmamp.bridge._watch import watching
from scmamp.report.analysis import _pairs
from scmamp.tables._condition import rows_where
from scmamp.tables.read import _gaps

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]
OPTIMISERS = Path(__file__).parents[2] / "docs" / "examples" / "optimisers.csv"


def changing(function, change):
    """Inside the block, `change` is applied to the function's results."""
    return watching([function], lambda _, call, args, kwargs: change(call(*args, **kwargs)))


def mismatches(verification):
    return [check.field for check in verification.fields if check.verdict is Verdict.MISMATCH]


def test_a_wrong_tie_correction_fails_the_command(monkeypatch, capsys):
    command = ["compare", str(OPTIMISERS), "--lower-is-better", "--verify"]
    assert cli.main(command) == 0
    within = Ranking.within
    monkeypatch.setattr(Ranking, "within", lambda self, tied: within(self, tied) * (1 + 9 * tied))
    assert cli.main(command) == 1
    assert "Mismatch (p.value): Against the definition" in " ".join(capsys.readouterr().out.split())


def test_a_wrong_corrected_p_value_is_a_mismatch(table):
    test = scmamp.wilcoxonSignedTest
    with changing(test, lambda result: replace(result, p_value=1 - result.p_value)):
        assert "p.value" in mismatches(verify(test, table.SVM, table.Tree, r_compat=False))


@pytest.mark.r("scmamp")
def test_a_wrong_filter_is_a_mismatch():
    data = pd.DataFrame({"name": list("abc"), "size": [20, 100, 5]})
    assert verify(scmamp.filterData, data, "size < 30").verdict is Verdict.KNOWN_DIFFERENCE
    with changing(rows_where, np.logical_not), pytest.raises(VerificationError):
        verify(scmamp.filterData, data, "size < 30").assert_agrees()


@pytest.mark.r("PMCMRplus")
class TestPage:
    """A falling trend, where R's continuity correction has the wrong sign."""

    @pytest.fixture
    def verified(self, table):
        return lambda: verify(pmcmrplus.pageTest, -table, r_compat=False)

    def test_both_sides_are_confirmed(self, verified):
        check = verified()
        assert (check.verdict, check.differences) == (Verdict.KNOWN_DIFFERENCE, (PAGE_CONTINUITY,))
        assert "confirmed by the definition in Page (1963)" in " ".join(str(check).split())
        assert check.to_dict()["calls"][0]["fields"][0]["checked_against"].endswith("(1963)")

    def test_a_value_of_r_that_we_cannot_reproduce_is_a_mismatch(self, verified, monkeypatch):
        template = "r <- {call}; r$p.value <- r$p.value * 1.001; r"
        mirror = replace(mirrors()[pmcmrplus.pageTest], r_template=template)
        monkeypatch.setitem(mirrors(), pmcmrplus.pageTest, mirror)
        assert mismatches(verified()) == ["p.value"]
        assert "With r_compat=True" in str(verified())

    def test_a_correction_that_is_left_out_is_a_mismatch(self, verified):
        with changing(type(PAGE_CONTINUITY).follow_r, lambda _: True):
            assert mismatches(verified()) == ["statistic", "p.value"]

    @pytest.mark.parametrize("reason", [None, "Nobody has defined it."])
    def test_without_a_check_it_is_not_checked(self, verified, monkeypatch, reason):
        monkeypatch.setattr(_confirming, "twins_of", lambda function: [])
        declared = [NoTwin(PAGE_CONTINUITY, reason)] if reason else []
        monkeypatch.setattr("scmamp.bridge._twins.all_checks", lambda: all_checks() + declared)
        check = verified()
        assert (check.verdict, check.differences) == (Verdict.NOT_CHECKED, (PAGE_CONTINUITY,))
        with pytest.raises(VerificationError, match="no independent check"):
            check.assert_agrees()
        assert (reason or "None covers") in check.fields[0].detail


def test_a_convention_does_not_explain_why_r_fails(table, monkeypatch):
    mirror = replace(mirrors()[scmamp.friedmanTest], package="base", r_template="stop('no luck')")
    monkeypatch.setitem(mirrors(), scmamp.friedmanTest, mirror)
    check = verify(scmamp.friedmanTest, table.round(), r_compat=False)
    assert (check.verdict, check.differences) == (Verdict.NOT_CHECKED, ())


def analysis_in(log):
    return next(call for call in log.calls if call.call.startswith("scmamp.compare("))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"test": "wilcoxon", "control": "SVM"},
        {"test": "quade", "r_compat": True},
        {"test": "t-test", "rho": 0.1},
        {"test": "sign", "correct": "westfall-young", "alpha": 0.1},
    ],
    ids=str,
)
def test_every_column_of_a_comparison_is_checked(table, options):
    with verifying() as log:
        found = scmamp.compare(table.round(1), decreasing=False, **options)
    check = analysis_in(log)
    assert check
    columns = {f"{name}/{column}" for name in ("summary", "pairs") for column in found[name]}
    assert columns - {field.field for field in check.fields} == set()


def test_a_verdict_that_is_put_together_wrongly_is_a_mismatch(table):
    with changing(_pairs.leads, np.negative), verifying() as log:
        scmamp.compare(table, decreasing=True)
    assert mismatches(analysis_in(log)) == ["pairs/verdict"]


@pytest.mark.parametrize("with_runs", [False, True])
def test_failures_must_rank_last(table, with_runs):
    table.iloc[0, 3] = np.nan
    if with_runs:
        table.index = pd.MultiIndex.from_product([range(4), range(3)], names=["problem", "run"])

    def wrong_calls():
        with verifying() as log:
            scmamp.compare(table, decreasing=True, missing="worst")
        return [call.call.partition("(")[0] for call in log.mismatches]

    assert wrong_calls() == []
    with changing(_gaps._replaced, lambda scores: scores.replace(-np.inf, np.inf)):
        assert set(wrong_calls()) == {"scmamp.readTable"}


@pytest.mark.r("PMCMRplus")
def test_an_abbreviated_option_reaches_the_check_in_full(table):
    for function, options in [
        (pmcmrplus.quadeAllPairsTest, {"dist": "Normal", "p_adjust": "bonf"}),
        (pmcmrplus.dunnettTest, {"alternative": "two"}),
    ]:
        check = verify(function, table, r_compat=False, **options)
        assert check
        assert any(field.checked_against for field in check.fields if field.field == "p.value")
