"""A ported study follows its data: change them, run R and the script again, and compare."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.image import imread

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]


def scores(seed, rows, step):
    values = np.random.RandomState(seed).uniform(0.5, 0.7, (rows, 4)) + step * np.arange(4)
    lines = [",".join([f"set{i}", *(f"{x:.3f}" for x in row)]) for i, row in enumerate(values)]
    return "\r\n".join(["Data set,Baseline,k-NN,SVM,Forest", *lines, ""])


BEFORE = {"results/accuracy.csv": scores(1, 12, 0.08), "results/recall.csv": scores(2, 12, 0.07)}
#: A row is gone, a file is new, and in one file the algorithms no longer differ.
AFTER = {
    "results/accuracy.csv": scores(3, 11, -0.1),
    "results/f1.csv": scores(4, 9, 0.1),
    "results/recall.csv": scores(5, 12, 0),
}


def with_data(ported, folder, files, under="inputs"):
    shutil.copytree(ported.out, folder / "out", ignore=shutil.ignore_patterns("output"))
    for name, text in files.items():
        (folder / "out" / under / name).write_bytes(text.encode())
    return type(ported)(0, "", folder / "out")


@pytest.fixture(scope="module")
def living(port, tmp_path_factory):
    return port(tmp_path_factory.mktemp("living"), "living.R", files=BEFORE | {"helpers.R": None})


@pytest.mark.r("PMCMRplus")
class TestLiving:
    def test_every_call_is_live(self, living):
        assert living.status == 0
        assert "Live: 10 of 10 calls." in living.said
        assert "Live: 10 of 10 calls." in living.text("parity.md")
        assert living.record["live"] == list(range(1, 11))

    def test_the_data_files_are_copied_byte_for_byte(self, living):
        assert living.record["inputs"] == [f"inputs/{name}" for name in BEFORE]
        for name, text in BEFORE.items():
            assert (living.out / "inputs" / name).read_bytes() == text.encode()

    def test_the_script_keeps_the_form_of_the_study(self, living):
        script = living.text("study.py")
        for line in (
            "def read_scores(path):",
            "    # The pairs are compared only if the algorithms differ at all.",
            "    if omnibus.p_value < alpha:",
            "# Not carried over: the plot boxplot(scores)",
        ):
            assert line in script.split("\n")
        assert "loess" not in script
        assert "frozen" not in script

    def test_the_script_passes_ruff(self, living):
        for command in (["check"], ["format", "--check"]):
            ruff = [sys.executable, "-m", "ruff", *command, "--isolated", "--no-cache", "study.py"]
            done = subprocess.run(ruff, cwd=living.out, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stdout

    def test_on_changed_data_it_gives_what_r_gives(self, living, port, recheck, tmp_path, capsys):
        in_r = port(tmp_path / "r", "living.R", files=AFTER | {"helpers.R": None})
        changed = with_data(living, tmp_path, AFTER)
        changed.run()
        printed = capsys.readouterr().out
        assert "No difference in recall" in printed
        assert printed.split() == in_r.text("r_output.txt").split()
        written = sorted(path.name for path in changed.out.glob("output/*.csv"))
        assert written == ["accuracy_pairs.csv", "f1_pairs.csv", "summary.csv"]
        for name in written:
            assert changed.text(f"output/{name}") == in_r.text(f"../{name}")
        assert changed.text("output/plot_data/living_29.csv").count("\n") == 13
        assert recheck(in_r.out, changed.out / "study.py")[0] == 0

    def test_a_missing_value_that_was_never_checked_gets_a_warning(self, living, tmp_path):
        gap = {"results/recall.csv": re.sub(r"set3,[\d.]+", "set3,", BEFORE["results/recall.csv"])}
        with pytest.warns(UserWarning, match="recall.csv now has missing values"):
            with_data(living, tmp_path, gap).run()


@pytest.mark.r("scmamp")
def test_the_bold_cells_and_the_figures_follow_the_data(port, tmp_path):
    first = port(tmp_path / "first", "paper.R", files=BEFORE)
    assert "Live: 6 of 6 calls." in first.said
    in_r = port(tmp_path / "r", "paper.R", files=AFTER)
    changed = with_data(first, tmp_path, {"accuracy.csv": AFTER["results/accuracy.csv"]})
    changed.run()
    assert (
        changed.text("output/table.tex") == in_r.text("../table.tex") != first.text("../table.tex")
    )
    assert imread(changed.out / "output/ranking.png").shape[:2] == (300, 900)
    for name, size in (("fig3.pdf", b"720 288"), ("shades.pdf", b"432 360")):
        assert b"/MediaBox [ 0 0 " + size in (changed.out / "output" / name).read_bytes()


SMOOTHED = """
d <- read.csv("results/accuracy.csv")
other <- read.csv("results/recall.csv")
t.test(other$SVM, other$Forest)
trend <- function(values) stats::runmed(values, 3) - mean(d$Baseline)
for (name in c("SVM", "Forest")) print(t.test(trend(d[[name]]))$p.value)
fit <- glm(SVM ~ Forest, data = d)
wilcox.test(residuals(fit))
"""


@pytest.fixture(scope="module")
def smoothed(port, tmp_path_factory):
    return port(tmp_path_factory.mktemp("smoothed"), "s.R", SMOOTHED, BEFORE)


class TestFrozen:
    def test_only_what_has_no_rule_is_frozen(self, smoothed):
        assert [verdict for _, verdict in smoothed.verdicts] == ["agrees"] * 4
        assert smoothed.record["live"] == [1]
        frozen = [(one["source"], one["code"]) for one in smoothed.record["frozen"]]
        assert frozen == [
            ("s.R:5", "stats::runmed(values, 3)"),
            ("s.R:7", "glm(SVM ~ Forest, data = d)"),
            ("s.R:8", "residuals(fit)"),
        ]
        assert "#   stats::runmed(values, 3)" in smoothed.text("study.py")
        assert "no rule for stats::runmed" in smoothed.text("parity.md")

    def test_a_change_that_does_not_reach_it_goes_through(self, smoothed, tmp_path, capsys):
        with_data(smoothed, tmp_path, {"recall.csv": AFTER["results/recall.csv"]}).run()
        assert "Wilcoxon signed rank" in capsys.readouterr().out

    @pytest.mark.parametrize(("column", "line"), [(3, "s.R:5"), (2, "s.R:7")])
    def test_it_never_goes_stale(self, smoothed, tmp_path, column, line):
        rows = [row.split(",") for row in BEFORE["results/accuracy.csv"].split("\r\n")]
        rows[4][column] = "0.123"
        changed = with_data(smoothed, tmp_path, {"accuracy.csv": "\n".join(map(",".join, rows))})
        with pytest.raises(SystemExit, match=f"{line} needs porting by hand"):
            changed.run()


@pytest.mark.parametrize(
    "source",
    [
        'for (n in "x") assign(n, read.csv("results/recall.csv")$SVM)\nt.test(x)',
        'x <- read.csv("results/recall.csv")$SVM\nt.test(get("x"))',
        'x <- scan("results/recall.csv", "", sep = ",")\nt.test(as.numeric(x[c(7, 8, 12)]))',
        'x <- read.csv("results/recall.csv")\ninvisible(rapply(x[2:3], t.test))',
        'x <- read.csv("results/recall.csv")$SVM\nt.test(globalenv()$x)',
        'x <- read.csv("results/recall.csv")$SVM\ndelayedAssign("y", x)\nt.test(y)',
        'set.seed(1)\nx <- runif(sum(read.csv("results/recall.csv")$SVM))\nt.test(rt(5, 3))',
    ],
    ids=[
        "assign",
        "get",
        "unknown reader",
        "calls inside",
        "environment",
        "unknown effect",
        "random draws",
    ],
)
def test_hidden_inputs_are_guarded_too(port, tmp_path, source):
    ported = port(tmp_path / "first", "s.R", source, BEFORE)
    assert {verdict for _, verdict in ported.verdicts} == {"agrees"}
    assert ported.record["live"] == []
    ported.run()
    with pytest.raises(SystemExit, match="needs porting by hand"):
        with_data(ported, tmp_path, {"recall.csv": AFTER["results/recall.csv"]}).run()


def test_a_rule_that_disagrees_with_r_is_frozen(port, tmp_path, monkeypatch):
    monkeypatch.setattr("scmamp.rbase.sd", lambda x: np.std(x))
    ported = port(tmp_path, "s.R", "x <- c(1, 2, 4, 8)\nz <- x / sd(x) + 1\nt.test(z)")
    assert ported.verdicts == [("t.test", "agrees")]
    [frozen] = ported.record["frozen"]
    assert frozen["code"] == "sd(x)"
    assert "where R gives 3.09" in frozen["reason"]


def test_a_branch_that_r_did_not_take_stops_the_script_if_it_has_no_rule(port, tmp_path):
    source = """x <- read.csv("results/recall.csv")$SVM
        if (mean(x) < 0.65) x <- stats::runmed(x, 3)
        t.test(x)"""
    ported = port(tmp_path / "first", "s.R", source, BEFORE)
    assert [one["source"] for one in ported.record["untranslated"]] == ["s.R:2"]
    with pytest.raises(SystemExit, match=r"s\.R:2 needs porting by hand, since R did not run it"):
        with_data(ported, tmp_path, {"recall.csv": AFTER["results/recall.csv"]}).run()


def test_models_and_formulas_from_text_are_live(port, tmp_path):
    source = """d <- stack(read.csv("results/recall.csv")[, -1])
        for (y in "values") print(kruskal.test(as.formula(paste(y, "~ ind")), data = d))
        fit <- aov(values ~ ind, d)
        summary(fit)
        TukeyHSD(fit)
        shapiro.test(residuals(fit))
        binom.test(sum(d$values > 0.7), nrow(d), p = 3 / 4)"""
    ported = port(tmp_path, "s.R", source, BEFORE)
    assert "6 calls against R: agrees 6.\nLive: 6 of 6 calls.\nWrote" in ported.said


def test_a_file_whose_name_comes_from_the_data_follows_them(port, tmp_path):
    source = """d <- read.csv("results/accuracy.csv")
        best <- names(which.max(colMeans(d[-1])))
        write.csv(t.test(d[[best]])$p.value, paste0(best, ".csv"))"""
    ported = port(tmp_path / "first", "s.R", source, BEFORE)
    changed = with_data(ported, tmp_path, {"accuracy.csv": AFTER["results/accuracy.csv"]})
    changed.run()
    assert [path.name for path in changed.out.glob("output/*")] == ["Baseline.csv"]
