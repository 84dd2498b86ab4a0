"""`scmamp port`, on studies in R."""

import contextlib
import io
import json
import runpy
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from scmamp import rstats
from scmamp._differences.frequentist import TIBBLE_WILCOXON
from scmamp._port import port_command
from scmamp._port.translate.references import Results
from scmamp.bridge import _mirrors, _session

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]
STUDIES = Path(__file__).with_name("studies")


@dataclass
class Ported:
    status: int
    said: str
    out: Path

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    @property
    def script(self):
        """The script's code, without any white space."""
        lines = self.text("study.py").split("\n")
        return "".join("".join(line for line in lines if not line.startswith("#")).split())

    @property
    def calls(self):
        return json.loads(self.text("parity.json"))["calls"]

    @property
    def verdicts(self):
        return [(call["r_function"].partition("::")[2], call["verdict"]) for call in self.calls]

    def run(self):
        """The script's variables after a run from another folder, in which R cannot be used."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_session, "rinterface", None)
            return runpy.run_path(str(self.out / "study.py"))


def port(folder, name, source=None, force=False):
    if source is None:
        shutil.copy(STUDIES / name, folder)
    else:
        (folder / name).write_text(source, encoding="utf-8")
    said = io.StringIO()
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(said),
        contextlib.redirect_stderr(said),
    ):
        status = port_command(Path(name), Path("out"), force)
    return Ported(status, said.getvalue(), folder / "out")


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    return port(tmp_path_factory.mktemp("designs"), "designs.R")


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    return port(tmp_path_factory.mktemp("groups"), "groups.R")


@pytest.mark.r("PMCMRplus")
class TestDesigns:
    def test_the_calls_of_the_study_and_no_others_are_traced(self, designs):
        assert designs.said.startswith("Running designs.R in R")
        assert designs.status == 0
        left_out = {"aov", "pairwise.t.test", "snkTest", "boxplot"}
        names = """friedman.test frdAllPairsNemenyiTest summaryGroup summary
            frdAllPairsConoverTest
            kwAllPairsDunnTest aov tukeyTest wilcox.test wilcox.test p.adjust t.test quade.test
            dscfAllPairsTest friedmanTest pairwise.wilcox.test pairwise.t.test snkTest boxplot"""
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
        assert "NOT PORTED: pyscmamp does not mirror PMCMRplus::snkTest" in capsys.readouterr().out

    def test_earlier_results_are_referred_to(self, designs):
        assert "pmcmrplus.summary(nemenyi)" in designs.script
        assert "pd.Series([wilcox_test.p_value,wilcox_test_2.p_value]," in designs.script

    def test_each_input_is_written_once(self, designs):
        files = list((designs.out / "inputs").iterdir())
        assert {"scores.csv", "long.csv", "scores_knn.csv"} <= {file.name for file in files}
        assert len({file.read_text().partition("\n")[2] for file in files}) == len(files)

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
            ("customPost", "not checked"),
            ("postHocTest", "not checked"),
            ("bSignedRankTest", "agrees within Monte Carlo error"),
        ]
        failed = next(call for call in groups.calls if "control='max'" in call["call"])
        assert [difference["key"] for difference in failed["differences"]] == ["control-fails"]
        assert "study caught" not in failed["fields"][0]["detail"]

    def test_earlier_results_are_referred_to(self, groups):
        for code in (
            "postHocTest(runs,",
            "plotPvalues(grouped.corrected_pval.xs(",
            "bold=best",
            "adjustShaffer(raw)",
            "plotRanking(adjusted,rank_matrix.mean())",
            "plotPosterior(posterior)",
            "sum_fun=np.median",
            "test=rstats.wilcox_test",
        ):
            assert code in groups.script

    def test_the_script_writes_the_tables_and_plots(self, groups):
        groups.run()
        assert groups.text("output/table.tex") == groups.text("../table.tex")
        assert len(list(groups.out.glob("output/*.pdf"))) == 4

    def test_faults_are_followed_through_later_calls(self, groups):
        resting = [call["r_function"] for call in groups.calls if call["r_faults"]]
        names = "friedmanAlignedRanksPost adjustShaffer plotRanking postHocTest bCorrelatedTtest"
        assert resting == [f"scmamp::{name}" for name in (*names.split(), "plotPosterior")]
        assert "error for aligned ranks" in groups.text("parity.md").partition("## Not carried")[0]

    def test_a_function_of_the_study_is_named(self, groups):
        for name in ("study.py", "parity.md"):
            assert "test is an R function" in groups.text(name)


@pytest.mark.r("scmamp")
def test_the_noise_of_an_earlier_result_is_not_a_mismatch(tmp_path):
    source = """p <- scmamp::friedmanPost(data.frame(A = 3, B = 2, C = 1)[rep(1, 40), ])
        scmamp::writeTabular(scmamp::adjustShaffer(p))"""
    ported = port(tmp_path, "s.R", source)
    assert [verdict for _, verdict in ported.verdicts] == ["agrees", "agrees", "known difference"]
    assert ported.calls[2]["differences"][0]["key"] == "small-p-values"


def test_a_wrong_reference_is_a_mismatch(tmp_path, monkeypatch):
    def halved(results, argument):
        found = find(results, argument)
        return found and replace(found, source="[test.p_value / 2]")

    find = Results.find
    monkeypatch.setattr(Results, "find", halved)
    ported = port(tmp_path, "s.R", "test <- t.test(1:5); p.adjust(test$p.value)")
    assert ported.verdicts == [("t.test", "agrees"), ("p.adjust", "mismatch")]


def test_a_document_runs_as_knitr_runs_it(tmp_path):
    ported = port(tmp_path, "document.Rmd")
    assert ported.status == 0
    assert [call["source"][13:] for call in ported.calls] == ["7", "25", "28"]


def test_odd_names_stay_text(tmp_path):
    ported = port(tmp_path, "odd_names.R")
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 3
    variables = ported.run()
    table = variables["class_2"]
    assert table.columns[0] == "a\"); raise SystemExit('1') #"
    assert list(table.index) == ["001", "002", "003"]
    assert [repr(cell) for cell in table.iloc[:, 0]] == ["-0.0", repr(1 / 3), "5e-324"]
    assert list(variables["read_2"].index) == list(table.columns)


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ("stop('out of data')", 2, "R stopped at line 2: out of data"),
        ("t.test(1)", 2, "R stopped at line 2: not enough"),
        ("quit(status = 3)", 2, "R ended with status 3"),
        ("quit()", 0, "1 call against R: agrees 1."),
    ],
)
def test_an_early_end_keeps_what_was_captured(tmp_path, ending, status, said):
    ported = port(tmp_path, "s.R", f"first <- t.test(1:5)\n{ending}\nt.test(2:9)\n")
    assert (ported.status, ported.verdicts[0]) == (status, ("t.test", "agrees"))
    assert said in ported.said
    assert (
        ("INCOMPLETE" in ported.script)
        == ("Incomplete" in ported.text("parity.md"))
        == bool(status)
    )
    assert ported.run()["first"].statistic == pytest.approx(18**0.5)


def test_a_study_that_cannot_start_writes_nothing(tmp_path):
    ported = port(tmp_path, "s.R", "library(noSuchPackage)")
    assert ported.status == 2
    assert 'install.packages("noSuchPackage")' in ported.said
    assert not ported.out.exists()


def test_a_mismatch_fails_the_command(tmp_path, monkeypatch):
    def wrong(p, method="holm"):
        return rstats.p_adjust(p, method) * 1.001

    mirrors = _mirrors.by_r_name()
    monkeypatch.setitem(
        mirrors, "stats::p.adjust", replace(mirrors["stats::p.adjust"], function=wrong)
    )
    ported = port(tmp_path, "s.R", "p.adjust(c(0.01, 0.02))")
    assert (ported.status, ported.calls[0]["verdict"]) == (1, "mismatch")


def test_a_script_finds_its_own_file_and_other_files_are_named(tmp_path):
    (tmp_path / "helper.R").write_text("main <- function() {\n  t.test(1:4)\n}\n")
    source = """file <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
        source(file.path(dirname(file), "helper.R"))
        if (sys.nframe() == 0) main()"""
    assert [call["source"] for call in port(tmp_path, "s.R", source).calls] == ["helper.R:2"]


def test_earlier_output_is_replaced_only_when_asked(tmp_path):
    first = port(tmp_path, "s.R", "old <- 1:5; t.test(old)")
    (first.out / "inputs" / "new.csv").write_text("the user's own")
    script = first.script
    refused = port(tmp_path, "s.R", "file.create('ran')")
    assert (refused.status, refused.script) == (2, script)
    assert "--force" in refused.said
    assert not (tmp_path / "ran").exists()
    assert port(tmp_path, "s.R", "new <- 2:9; t.test(new)", force=True).status == 0
    assert sorted(path.name for path in first.out.glob("inputs/*")) == ["new.csv", "new_2.csv"]
    assert first.text("inputs/new.csv") == "the user's own"


@pytest.mark.r("scmamp", "tibble")
def test_wilcoxon_on_a_tibble_is_explained(tmp_path):
    source = """set.seed(1); d <- tibble::tibble(A = runif(9), B = runif(9), C = runif(9) + 1)
        scmamp::postHocTest(d, test = "wilcoxon")
        scmamp::customPost(d, test = scmamp::wilcoxonSignedTest)"""
    ported = port(tmp_path, "s.R", source)
    assert ported.status == 0
    for call in ported.calls:
        assert [found["key"] for found in call["differences"]] == [TIBBLE_WILCOXON.key]


def test_groups_keep_the_order_of_the_study(tmp_path, in_r):
    if in_r('capabilities("ICU")') == [False]:
        pytest.skip("R cannot sort by another locale")
    source = """icuSetCollate(locale = "en_US")
        d <- data.frame(y = sqrt(1:12), g = c("a", "B", "c"), big = 1:12 > 6)
        t.test(y ~ g, d, subset = g != "c")
        pairwise.wilcox.test(d$y, d$g)
        t.test(y ~ big, d)"""
    ported = port(tmp_path, "s.R", source)
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 3
    assert ported.run()["t_test"].statistic < 0


def test_what_the_study_wrote_into_the_folder_is_kept(tmp_path):
    source = 'dir.create("out"); writeLines("mine", "out/r_output.txt"); t.test(1:5)'
    ported = port(tmp_path, "s.R", source)
    assert (ported.status, ported.text("r_output.txt")) == (2, "mine\n")
    assert "--force" in ported.said
