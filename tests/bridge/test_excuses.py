"""What a known difference may explain, and what is no difference at all."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import scmamp
from scmamp import cli, pmcmrplus, rstats
from scmamp._core.advice import advice
from scmamp._differences import tracing
from scmamp._differences.frequentist import NO_SPREAD, SUMMARY_SKIPS_MISSING
from scmamp._differences.pmcmrplus import LEVEL_ORDER, LIST_OPTIONS, NO_VARIANCE
from scmamp._differences.tables import FILE_ORDER
from scmamp.bridge import Verdict, verify
from scmamp.bridge._compare import compare
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import mirrors

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
needs_scmamp = pytest.mark.r("scmamp")


@pytest.fixture
def spoil(monkeypatch):
    """Change one field of our result before it is compared."""

    def change(function, field, how):
        def view(result, _):
            return replace(result, **{field: how(result[field])})

        monkeypatch.setitem(mirrors(), function, replace(mirrors()[function], view=view))

    return change


def mismatches(checks):
    return [check.field for check in checks if check.verdict is Verdict.MISMATCH]


@pytest.mark.parametrize(
    ("statistic", "p_value", "wrong"),
    [
        ([0, np.inf, 2], [1, 0, 0.2], []),
        ([0, np.inf, 2], [1, 0, 0.1], ["p.value"]),
        ([0, np.inf, 2], [1, 0, np.nan], ["p.value"]),
        ([0, np.inf, 3], [1, 0, 0.2], ["statistic"]),
        ([0, np.inf, 2], [1, 0], ["p.value"]),
    ],
)
def test_a_gap_excuses_only_its_own_cells(statistic, p_value, wrong):
    in_r = encode({"statistic": [np.nan, 1e16, 2], "p.value": [np.nan, 1e-90, 0.2]})
    ours = {"statistic": statistic, "p.value": p_value}
    assert mismatches(compare(ours, in_r, {}, [NO_VARIANCE])) == wrong


@needs_scmamp
def test_identical_columns_do_not_excuse_the_other_pairs(table, spoil):
    arguments = {"data": table.assign(E=table.SVM), "test": "t-test", "correct": "holm"}
    with tracing() as trace:
        assert verify(scmamp.postHocTest, **arguments)
    assert NO_SPREAD in trace.departed
    spoil(scmamp.postHocTest, "corrected_pval", lambda p: p / 2)
    assert mismatches(verify(scmamp.postHocTest, **arguments).fields) == ["corrected.pval"]


@needs_scmamp
def test_no_correction_leaves_no_room_for_more_noise(table, spoil):
    arguments = {"data": table, "test": "tukey", "correct": "none"}
    assert verify(scmamp.postHocTest, **arguments).verdict is Verdict.AGREES
    spoil(scmamp.postHocTest, "corrected_pval", lambda p: p + 1e-6)
    assert mismatches(verify(scmamp.postHocTest, **arguments).fields) == ["corrected.pval"]


def test_an_empty_list_does_not_agree_with_a_number():
    assert mismatches(compare({"a": {}}, encode({"a": 0.5}), {})) == ["a"]


@needs_scmamp
def test_a_missing_value_does_not_excuse_the_other_summaries(table, spoil):
    table.iloc[0, 0] = np.nan
    assert verify(scmamp.postHocTest, table).differences == (SUMMARY_SKIPS_MISSING,)
    spoil(scmamp.postHocTest, "summary", lambda means: means + 1)
    assert mismatches(verify(scmamp.postHocTest, table).fields) == ["summary"]


@pytest.mark.r("PMCMRplus")
@pytest.mark.parametrize("avoided", [LEVEL_ORDER, LIST_OPTIONS], ids=lambda d: d.key)
def test_a_difference_that_r_is_spared_excuses_nothing(avoided, table, spoil):
    test, long = pmcmrplus.kwManyOneDunnTest, table.melt()
    data = (long.value, long.variable) if avoided is LEVEL_ORDER else (table,)
    check = verify(test, *data, p_adjust_method="holm")
    assert check.verdict is Verdict.AGREES
    assert avoided.key in check.notes[0]
    spoil(test, "p_value", lambda p: p / 2)
    assert "p.value" in mismatches(verify(test, *data, p_adjust_method="holm").fields)


@pytest.mark.r("scmamp", "PMCMRplus")
def test_groups_that_are_truth_values(table):
    data = table.assign(big=[True, False] * 6)
    for check in (
        verify(scmamp.postHocTest, data, group_by="big"),
        verify(scmamp.postHocTest, data, group_by="big", control="SVM"),
        verify(pmcmrplus.kwAllPairsDunnTest, "SVM ~ big", data=data),
        verify(rstats.t_test, "SVM ~ big", data=data),
    ):
        assert check.verdict is Verdict.AGREES


def test_a_frame_of_numbers_and_truth_values_is_no_matrix():
    encoded = encode(pd.DataFrame({"big": [True], "A": [0.5]}), matrix=True)
    assert [column.type for column in encoded.values] == ["logical", "double"]


def folder_of(path, *names):
    for name in names:
        (path / f"{name}.csv").write_text("run,size,A,B\n1,9,0.5,0.25\n")
    options = {"alg_cols": ["A", "B"], "names": "set", "fname_pattern": "(.*)[.]csv"}
    return {"directory": path, **options}


@pytest.mark.parametrize(("names", "noted"), [("aB", True), ("Ab", False)])
def test_the_order_of_files_is_noted_only_where_locales_differ(names, noted, tmp_path):
    with tracing() as trace:
        found = scmamp.readComparisonDir(**folder_of(tmp_path, *names))
    assert list(found["set"]) == sorted(names)
    assert (FILE_ORDER in trace.departed) == noted


@needs_scmamp
def test_r_reads_files_in_the_order_of_its_locale(tmp_path, in_r):
    check = verify(scmamp.readComparisonDir, **folder_of(tmp_path, "a", "B"))
    assert (check.verdict, list(check.ours["set"])) == (Verdict.AGREES, ["B", "a"])
    assert FILE_ORDER.key in check.notes[0]
    if in_r('capabilities("ICU")') == [False]:
        pytest.skip("R cannot sort by another locale")
    assert in_r(f"""(function() {{
        on.exit(Sys.setlocale("LC_COLLATE", Sys.getlocale("LC_COLLATE")))
        icuSetCollate(locale = "en_US")
        as.character(scmamp::readComparisonDir({json.dumps(str(tmp_path))}, c("A", "B"),
          names = "set", fname.pattern = "(.*)[.]csv")$set)
    }})()""") == ["a", "B"]


@needs_scmamp
def test_calls_of_the_command_have_no_source(table, tmp_path, capsys):
    table.to_csv(tmp_path / "t.csv", index=False)
    cli.main(["compare", str(tmp_path / "t.csv"), "--verify", "--json"])
    calls = json.loads(capsys.readouterr().out)["verification"]["calls"]
    assert {call["source"] for call in calls} == {""}


def test_the_advice_installs_rpy2_by_its_own_name():
    assert "`pip install rpy2`" in advice("rpy2")


@pytest.mark.r("stats")
def test_a_skipped_correction_does_not_pass_for_agreement(monkeypatch):
    data = {"a": [*"AAAABBB"], "s": [*"pqrtqrt"], "y": [0, 9, 10, 11, 9.5, 10, 10.7]}
    fit = rstats.aov("y ~ a + s", data)
    assert verify(rstats.TukeyHSD, fit, "a", r_compat=False).verdict is Verdict.KNOWN_DIFFERENCE
    monkeypatch.setattr("scmamp.rstats._anova._tukey._agree", lambda *means: True)
    assert "a/diff" in mismatches(verify(rstats.TukeyHSD, fit, "a", r_compat=False).fields)


@pytest.mark.r("PMCMRplus", "BWStest")
@pytest.mark.parametrize(
    ("function", "options"),
    [
        (pmcmrplus.quadeAllPairsTest, {}),
        (pmcmrplus.bwsAllPairsTest, {}),
        (pmcmrplus.flignerWolfeTest, {"alternative": "less"}),
        (pmcmrplus.flignerWolfeTest, {"dist": "Normal"}),
    ],
)
def test_a_correction_is_not_demanded_of_another_form_of_the_test(table, function, options):
    assert verify(function, table, r_compat=False, **options).verdict is Verdict.AGREES
