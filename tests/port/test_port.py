"""`scmamp port`: which calls it sees, how it judges them, and what it writes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from scmamp._differences.frequentist import TIBBLE_WILCOXON

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]
STUDIES = Path(__file__).with_name("studies")


@pytest.fixture(scope="module")
def designs(port, tmp_path_factory):
    return port(tmp_path_factory.mktemp("designs"), "designs.R")


@pytest.fixture(scope="module")
def groups(port, tmp_path_factory):
    return port(tmp_path_factory.mktemp("groups"), "groups.R")


@pytest.mark.r("PMCMRplus")
class TestDesigns:
    def test_the_calls_of_the_study_and_no_others_are_traced(self, designs):
        assert designs.said.startswith("Running designs.R in R")
        assert designs.status == 0
        left_out = {"mood.test"}
        names = """friedman.test frdAllPairsNemenyiTest summaryGroup summary
            frdAllPairsConoverTest
            kwAllPairsDunnTest aov tukeyTest wilcox.test wilcox.test p.adjust t.test quade.test
            dscfAllPairsTest friedmanTest pairwise.wilcox.test pairwise.t.test snkTest mood.test"""
        assert designs.verdicts == [
            (name, "not checked" if name in left_out else "agrees") for name in names.split()
        ]

    def test_each_call_has_its_line(self, designs):
        lines = (STUDIES / "designs.R").read_text().split("\n")
        for call in designs.calls:
            line = lines[int(call["source"].removeprefix("designs.R:")) - 1]
            assert call["r_function"].partition("::")[2] in line

    def test_the_script_gives_the_numbers_of_r(self, designs, capsys):
        variables = designs.run()
        in_r = {f["field"]: f["theirs"] for f in designs.calls[0]["fields"]}
        assert variables["omnibus"].p_value == pytest.approx(in_r["p.value"], rel=1e-12)
        assert f"{in_r['p.value']:.12g}" in designs.text("parity.md")
        assert "pyscmamp does not mirror stats::mood.test" in capsys.readouterr().out

    def test_every_call_that_we_have_is_live(self, designs):
        ported = set(range(1, len(designs.calls) + 1)) - set(designs.record["not_ported"])
        assert set(designs.record["live"]) == ported

    def test_random_data_are_drawn_as_r_draws_them(self, designs):
        assert "random=r.Random(11)" in designs.script
        assert designs.record["inputs"] == []

    def test_tracing_changes_nothing_in_r(self, designs, in_r):
        drawn = in_r("set.seed(11); rnorm(40); format(runif(1))")[0]
        assert f"next random number {drawn}" in designs.text("r_output.txt")
        assert "data:  scores\n" in designs.text("r_output.txt")
        assert {path.name for path in designs.out.parent.iterdir()} == {"designs.R", "out"}


@pytest.mark.r("scmamp")
class TestGroups:
    def test_every_call_agrees_or_is_explained(self, groups):
        assert groups.status == 0
        assert [pair for pair in groups.verdicts if pair[1] != "agrees"] == [
            ("postHocTest", "known difference")
        ]
        failed = next(call for call in groups.calls if "control='max'" in call["call"])
        assert [difference["key"] for difference in failed["differences"]] == ["control-fails"]
        assert "study caught" not in failed["fields"][0]["detail"]

    def test_every_call_is_live(self, groups):
        assert len(groups.record["live"]) == len(groups.calls)

    def test_the_script_writes_the_tables_and_plots(self, groups):
        groups.run()
        assert groups.text("output/table.tex") == groups.text("../table.tex")
        assert sorted(path.name for path in groups.out.glob("output/*.pdf")) == [
            "Rplots.pdf",
            "cd.pdf",
        ]

    def test_faults_are_followed_through_later_calls(self, groups):
        resting = [call["r_function"] for call in groups.calls if call["r_faults"]]
        names = "friedmanAlignedRanksPost adjustShaffer plotRanking postHocTest bCorrelatedTtest"
        assert resting == [f"scmamp::{name}" for name in (*names.split(), "plotPosterior")]
        assert "error for aligned ranks" in groups.text("parity.md").partition("## Not carried")[0]

    def test_a_seed_gives_the_draws_of_r(self, groups):
        assert 'seed=2,rng="R"' in groups.script


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ("stop('out of data')", 2, "R stopped at line 2: out of data"),
        ("t.test(1)", 2, "R stopped at line 2: not enough"),
        ("quit(status = 3)", 2, "R ended with status 3"),
        ("quit()", 0, "1 call against R: agrees 1."),
    ],
)
def test_an_early_end_keeps_what_was_captured(port, tmp_path, ending, status, said):
    ported = port(tmp_path, "s.R", f"first <- t.test(1:5)\n{ending}\nt.test(2:9)\n")
    assert (ported.status, ported.verdicts[0]) == (status, ("t.test", "agrees"))
    assert said in ported.said
    assert (
        ("INCOMPLETE" in ported.script)
        == ("Incomplete" in ported.text("parity.md"))
        == bool(status)
    )
    assert ported.run()["first"].statistic == pytest.approx(18**0.5)


def test_a_study_that_cannot_start_writes_nothing(port, tmp_path):
    ported = port(tmp_path, "s.R", "library(noSuchPackage)")
    assert ported.status == 2
    assert 'install.packages("noSuchPackage")' in ported.said
    assert not ported.out.exists()


@pytest.mark.r("scmamp", "tibble")
def test_wilcoxon_on_a_tibble_is_explained(port, tmp_path):
    source = """set.seed(1); d <- tibble::tibble(A = runif(9), B = runif(9), C = runif(9) + 1)
        scmamp::postHocTest(d, test = "wilcoxon")
        scmamp::customPost(d, test = scmamp::wilcoxonSignedTest)"""
    ported = port(tmp_path, "s.R", source)
    assert ported.status == 0
    for call in ported.calls:
        assert [found["key"] for found in call["differences"]] == [TIBBLE_WILCOXON.key]


def test_groups_keep_the_order_of_the_study(port, tmp_path, in_r):
    if in_r('capabilities("ICU")') == [False]:
        pytest.skip("R cannot sort by another locale")
    source = """icuSetCollate(locale = "en_US")
        d <- data.frame(y = sqrt(1:12), g = c("a", "B", "c"), big = 1:12 > 6)
        first <- t.test(y ~ g, d, subset = g != "c")
        pairwise.wilcox.test(d$y, d$g)
        t.test(y ~ big, d)"""
    ported = port(tmp_path, "s.R", source)
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 3
    assert ported.run()["first"].statistic < 0


def test_what_the_study_wrote_into_the_folder_is_kept(port, tmp_path):
    source = 'dir.create("out"); writeLines("mine", "out/r_output.txt"); t.test(1:5)'
    ported = port(tmp_path, "s.R", source)
    assert (ported.status, ported.text("r_output.txt")) == (2, "mine\n")
    assert "--force" in ported.said


@pytest.mark.r("scmamp")
def test_the_noise_of_an_earlier_result_is_not_a_mismatch(port, recheck, tmp_path):
    source = """p <- scmamp::friedmanPost(data.frame(A = 3, B = 2, C = 1)[rep(1, 40), ])
        scmamp::writeTabular(scmamp::adjustShaffer(p))"""
    ported = port(tmp_path, "s.R", source)
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 3
    assert recheck(ported.out)[1].endswith("agrees 1, as ported 2.\n")


def test_odd_names_stay_text(port, tmp_path):
    ported = port(tmp_path, "odd_names.R")
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 3
    variables = ported.run()
    table = variables["class_"]
    assert table.columns[0] == "a\"); raise SystemExit('1') #"
    assert list(table.index) == ["001", "002", "003"]
    assert list(table.iloc[:, 0]) == [0, 1 / 3, 5e-324]
    assert list(variables["read"].index) == list(table.columns)


def test_a_greek_name_prints_on_a_terminal_that_lacks_it(port, tmp_path):
    ported = port(tmp_path, "s.R", "λ <- c(`δ` = 0.01, `β` = 0.2)  # λ\np.adjust(λ)")
    command = [sys.executable, str(ported.out / "study.py")]
    settings = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=settings, capture_output=True, check=True)
    assert rb"\u03b4" in done.stdout


def test_a_mismatch_fails_the_command(port, tmp_path, monkeypatch):
    monkeypatch.setattr("scmamp._kernels.adjust.p_adjust", lambda p, method, n: p * 1.001)
    ported = port(tmp_path, "s.R", "p.adjust(c(0.01, 0.02))")
    assert (ported.status, ported.calls[0]["verdict"]) == (1, "mismatch")
    assert "MISMATCH    s.R:1: stats::p.adjust" in ported.said


def test_earlier_output_is_replaced_only_when_asked(port, tmp_path):
    files = dict.fromkeys(["old.csv", "new.csv", "own.csv"], "a\n1\n2\n4\n")
    first = port(tmp_path, "s.R", "t.test(read.csv('old.csv')$a)", files)
    (first.out / "inputs" / "own.csv").write_text("the user's own")
    script = first.script
    refused = port(tmp_path, "s.R", "file.create('ran')")
    assert (refused.status, refused.script) == (2, script)
    assert "--force" in refused.said
    assert not (tmp_path / "ran").exists()
    clash = port(tmp_path, "s.R", "t.test(read.csv('own.csv')$a)", force=True)
    assert (clash.status, clash.script) == (2, script)
    assert "own.csv is in the way" in clash.said
    assert port(tmp_path, "s.R", "t.test(read.csv('new.csv')$a)", force=True).status == 0
    assert sorted(path.name for path in first.out.glob("inputs/*")) == ["new.csv", "own.csv"]
    assert first.text("inputs/own.csv") == "the user's own"


@pytest.mark.r("PMCMRplus")
def test_a_sampled_test_without_a_seed_is_no_mismatch(port, recheck, tmp_path):
    ported = port(tmp_path, "s.R", "PMCMRplus::normalScoresTest(c(1, 1, 2, 2, 2, 3), gl(2, 3))")
    assert (ported.status, recheck(ported.out)[0]) == (0, 0)
