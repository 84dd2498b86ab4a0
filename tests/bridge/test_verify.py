"""`verify` and `verifying`, against live R."""

import json
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import scmamp
from scmamp import pmcmrplus, rstats
from scmamp._differences.frequentist import MANY_ALGORITHMS, WILCOXON_HALVED
from scmamp.bridge import Verdict, VerificationError, _asking, verify, verifying
from scmamp.bridge._mirrors import mirrors
from scmamp.rstats import p_adjust

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::scmamp.RCompatWarning")]
needs_scmamp = pytest.mark.r("scmamp")


@pytest.fixture
def with_r_call(monkeypatch):
    """Wrap R's side of `rstats.friedman_test` in other source."""

    def change(template, function=rstats.friedman_test):
        monkeypatch.setitem(mirrors(), function, replace(mirrors()[function], r_template=template))

    return change


def test_both_results_and_each_field(table):
    check = verify(rstats.friedman_test, table)
    assert check
    assert check.verdict is Verdict.AGREES
    assert check.theirs.p_value == pytest.approx(check.ours.p_value, rel=1e-12)
    assert [f.field for f in check.fields][:3] == ["statistic", "parameter", "p.value"]
    assert check.source.startswith("test_verify.py:")
    assert "Against stats::friedman.test: agrees" in str(check)
    check.assert_agrees()


def test_a_mismatch_shows_and_raises(table, with_r_call):
    with_r_call("r <- {call}; r$p.value <- r$p.value * (1 + 1e-7); r")
    check = verify(rstats.friedman_test, table)
    assert not check
    assert [f.field for f in check.fields if f.verdict is Verdict.MISMATCH] == ["p.value"]
    with pytest.raises(VerificationError, match=r"Mismatch \(p.value\)"):
        check.assert_agrees(allow_unchecked=True)


def test_a_failure_of_r_is_not_checked(table, with_r_call):
    with_r_call("stop('no luck')")
    check = verify(rstats.friedman_test, table)
    assert (check.verdict, check.theirs, bool(check)) == (Verdict.NOT_CHECKED, None, False)
    with pytest.raises(VerificationError, match="no luck"):
        check.assert_agrees()
    check.assert_agrees(allow_unchecked=True)


def test_a_missing_package_is_not_checked(table, monkeypatch):
    monkeypatch.setattr(_asking, "version", lambda package: None)
    check = verify(pmcmrplus.friedmanTest, table)
    assert check.verdict is Verdict.NOT_CHECKED
    assert "r-pmcmrplus" in check.fields[0].detail


def test_a_function_that_r_lacks_is_not_checked(table):
    check = verify(scmamp.readTable, Path(__file__).parents[2] / "docs/examples/optimisers.csv")
    assert (check.verdict, check.r_function) == (Verdict.NOT_CHECKED, None)


def test_a_function_that_r_lacks_is_checked_against_its_definition(table):
    check = verify(scmamp.signTest, table["SVM"], table["Tree"])
    assert (check.verdict, check.r_function) == (Verdict.AGREES, None)
    assert "confirmed by binom.test" in str(check)


def test_a_python_function_is_not_checked(table):
    check = verify(scmamp.postHocTest, table, sum_fun=lambda x: x.mean())
    assert check.verdict is Verdict.NOT_CHECKED
    assert "sum.fun is a Python function" in check.fields[0].detail


def test_wrong_uses_raise(table):
    with pytest.raises(TypeError, match="verify takes a function"):
        verify(rstats.friedman_test(table))
    with pytest.raises(ValueError, match="at least 2 rows"):
        verify(scmamp.friedmanTest, table.head(1))


@pytest.mark.r("PMCMRplus")
def test_a_formula_agrees_although_its_data_name_is_not_compared(table):
    long = table.melt(ignore_index=False).reset_index()
    check = verify(pmcmrplus.frdAllPairsNemenyiTest, "value ~ variable | index", data=long)
    assert check.verdict is Verdict.AGREES
    (name,) = (field for field in check.fields if field.verdict is Verdict.NOT_CHECKED)
    assert (name.field, name.ours) == ("data.name", check.ours.data_name)


def test_an_iterator_reaches_both_languages():
    assert verify(rstats.t_test, (x * x for x in range(6))).verdict is Verdict.AGREES


@needs_scmamp
@pytest.mark.parametrize(
    "options",
    [{"sum_fun": np.median}, {"sum_fun": max}, {"test": scmamp.wilcoxonSignedTest}],
    ids=["median", "max", "our test"],
)
def test_functions_with_a_counterpart_are_checked(table, options):
    assert verify(scmamp.postHocTest, table, **options).verdict is Verdict.AGREES


@needs_scmamp
def test_a_repeated_fault_agrees_and_is_named(table):
    with pytest.warns(scmamp.RCompatWarning):
        check = verify(scmamp.wilcoxonSignedTest, table["SVM"], table["Tree"])
    assert (check.verdict, check.r_faults) == (Verdict.AGREES, (WILCOXON_HALVED,))


@needs_scmamp
def test_a_difference_explains_only_its_own_fields(table, with_r_call):
    pair = table["SVM"], table["Tree"]
    check = verify(scmamp.wilcoxonSignedTest, *pair, r_compat=False)
    assert (check.verdict, check.differences) == (Verdict.KNOWN_DIFFERENCE, (WILCOXON_HALVED,))
    with pytest.raises(VerificationError, match="half the two-sided"):
        check.assert_agrees(allow_known=False)
    with_r_call("r <- {call}; r$statistic <- r$statistic + 1; r", scmamp.wilcoxonSignedTest)
    assert verify(scmamp.wilcoxonSignedTest, *pair, r_compat=False).verdict is Verdict.MISMATCH


@needs_scmamp
def test_where_r_is_known_to_fail_our_result_is_checked_independently():
    wide = np.random.RandomState(0).normal(size=(6, 10))
    check = verify(scmamp.postHocTest, wide, correct="bergmann")
    assert (check.verdict, check.differences) == (Verdict.KNOWN_DIFFERENCE, (MANY_ALGORITHMS,))


@needs_scmamp
def test_sampling_leaves_the_random_state_of_r(table, in_r):
    expected = in_r("set.seed(7); runif(1)")
    in_r("set.seed(7)")
    call = scmamp.bSignedRankTest, table["SVM"], table["Tree"]
    assert verify(*call, nsim=300, seed=1, rng="numpy").verdict is Verdict.MONTE_CARLO
    check = verify(*call, nsim=300, seed=1)
    assert check.verdict is Verdict.AGREES
    assert "rng='R'" in check.notes[0]
    assert in_r("runif(1)") == expected


def test_r_leaves_no_file_or_device(table, with_r_call, in_r, tmp_path):
    home = in_r(f"setwd('{tmp_path.as_posix()}')")[0]
    try:
        with_r_call("dev.new(); plot(1); {call}")
        assert verify(rstats.friedman_test, table)
        assert in_r("dev.list()") == []
        assert list(tmp_path.iterdir()) == []
    finally:
        in_r(f"setwd('{home}')")


@needs_scmamp
def test_files_are_read_by_both_but_written_only_here(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert verify(scmamp.writeTabular, table, file="t.tex", booktabs=True, r_compat=False)
    assert r"\toprule" in (tmp_path / "t.tex").read_text(encoding="utf-8")
    (tmp_path / "r.csv").write_text("p,q,A,B\nu,1,1.5,2\nv,2,3,4.5\n")
    first = verify(scmamp.readComparisonFile, "r.csv", ["A", "B"])
    (tmp_path / "r.csv").write_text("p,q,A,B\nu,1,1.5,2\nv,2,3,4.6\n")
    assert first.verdict is Verdict.AGREES
    assert first.data_sha256 != verify(scmamp.readComparisonFile, "r.csv", ["A", "B"]).data_sha256


@needs_scmamp
def test_a_verified_plot_stays_open(table):
    check = verify(scmamp.plotCD, table)
    assert check
    assert pyplot.fignum_exists(check.ours.figure.number)
    pyplot.close(check.ours.figure)


def test_the_hash_follows_the_data_alone(table):
    def digest(data, **options):
        return verify(rstats.kruskal_test, data, **options).data_sha256

    nudged = table.copy()
    nudged.iloc[0, 0] = np.nextafter(nudged.iloc[0, 0], 9)
    assert digest(table) == digest(table.copy())
    assert len({digest(table), digest(nudged), digest(table.rename(columns={"SVM": "x"}))}) == 3


def test_the_json_record_keeps_format_1(table, tmp_path):
    check = verify(rstats.friedman_test, table)
    check.save(tmp_path / "check.json")
    record = json.loads((tmp_path / "check.json").read_text())
    assert list(record) == ["format_version", "created", "versions", "counts", "calls"]
    assert record["format_version"] == 1
    assert {"pyscmamp", "Python", "R"} <= set(record["versions"])
    (call,) = record["calls"]
    assert " ".join(call) == (
        "call r_function source data_sha256 verdict fields differences r_faults notes r_warnings"
    )
    p = call["fields"][2]
    assert (
        " ".join(p) == "field verdict detail differences checked_against ours theirs values_omitted"
    )
    assert (p["ours"], p["theirs"]) == (check.ours.p_value, check.theirs.p_value)
    with pytest.raises(ValueError, match=r"\.md or \.json"):
        check.save(tmp_path / "check.txt")


def test_markdown_keeps_a_name_as_text(tmp_path):
    p = pd.Series({"<b>a|b</b>": 0.01, "```": 0.2, "c": 0.3, "d": 0.4, "e": 0.5})
    check = verify(p_adjust, p)
    check.save(tmp_path / "check.md")
    text = (tmp_path / "check.md").read_text(encoding="utf-8")
    assert check.data_sha256 in text
    assert "<b>a|b</b>" in text.split("````")[1]
    assert "<b>" not in text.split("````")[0]


def test_a_block_sees_calls_under_any_name_and_in_threads(table):
    with verifying() as log:
        adjusted = p_adjust([0.01, 0.02])
        list(map(rstats.kruskal_test, [table]))
        worker = threading.Thread(target=rstats.quade_test, args=[table])
        worker.start()
        worker.join()
    rstats.friedman_test(table)
    assert list(adjusted) == [0.02, 0.02]
    names = [call.r_function for call in log.calls]
    assert names == ["stats::p.adjust", "stats::kruskal.test", "stats::quade.test"]
    assert log.mismatches == []
    assert str(log).startswith("3 calls against R: agrees 3.")


def test_calls_inside_a_mirrored_call_are_not_seen(table):
    with verifying() as log:
        scmamp.customPost(table, test=rstats.t_test)
    assert [call.r_function for call in log.calls] == ["scmamp::customPost"]


def test_calls_of_functions_that_r_lacks_are_seen(table):
    with verifying() as log:
        scmamp.bAllPairs(table.iloc[:, :2], seed=1, nsim=100)
    assert [call.r_function for call in log.calls] == ["scmamp::bSignedRankTest"]


@needs_scmamp
def test_the_calls_of_a_report_are_seen(table):
    with verifying() as log:
        scmamp.compare(table)
    assert "scmamp::postHocTest" in [call.r_function for call in log.calls]
    log.assert_agrees()


def test_blocks_nest_and_an_error_restores_every_function(table):
    before = {f: (f.__code__, f.__kwdefaults__, dict(vars(f))) for f in mirrors()}
    with verifying() as outer:
        with pytest.raises(ValueError, match="nonsense"), verifying() as inner:  # noqa: PT012
            verify(p_adjust, [0.5])
            p_adjust([0.5], "nonsense")
        p_adjust([0.25])
    assert (len(inner.calls), len(outer.calls)) == (1, 2)
    assert before == {f: (f.__code__, f.__kwdefaults__, vars(f)) for f in mirrors()}


def test_a_block_without_calls_does_not_pass():
    with verifying() as log:
        pass
    with pytest.raises(VerificationError, match="nothing was verified"):
        log.assert_agrees()
