"""Studies run as their authors left them."""

import pytest

from scmamp import cli

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]
DATA = "a,b\n1,2.5\n2,1.5\n4,7\n"


def test_what_installs_or_needs_a_screen_is_skipped_and_listed(port, tmp_path):
    source = """install.packages("PMCMR")
        if (!require(noSuchPackage)) devtools::install_github("some/thing")
        x <- c(1, 2, 4); View(x)
        drawFancily(x)
        t.test(x)"""
    ported = port(tmp_path, "s.R", source)
    assert (ported.status, ported.verdicts) == (0, [("t.test", "agrees")])
    skipped = [one["what"].partition("(")[0] for one in ported.record["skipped"]]
    assert skipped == ["install.packages", "library", "devtools::install_github", "View"]
    assert "drawFancily(x), which failed in R" in ported.said


def test_a_missing_package_that_the_data_need_stops_the_study(port, tmp_path):
    ported = port(tmp_path, "s.R", "library(noSuchPackage)\nx <- 1:5\nx <- cleaned(x)\nt.test(x)")
    assert ported.status == 2
    assert 'install.packages("noSuchPackage")' in ported.said
    assert not ported.out.exists()


def test_the_paths_of_another_computer_are_found_near_the_script(port, tmp_path):
    source = r"""setwd("C:\\Users\\ann\\study\\runs")
        first <- read.csv("Scores.CSV")
        second <- read.csv("/home/ann/study/old/scores.csv")
        write.csv(t.test(first$a, second$b)$p.value, "/home/ann/study/tables/p.csv")"""
    files = {"runs/scores.csv": DATA, "old/scores.csv": DATA.replace("7", "9")}
    ported = port(tmp_path, "s.R", source, files)
    assert ported.status == 0
    used = ["runs", "runs/scores.csv", "old/scores.csv", "a temporary folder"]
    assert [one["used"] for one in ported.record["paths"]] == used
    assert ported.run()["second"]["b"].max() == 9
    assert ported.text("output/p.csv").startswith('"","x"\n"1",0.')


def test_a_file_that_is_not_found_is_named_and_can_be_mapped(port, tmp_path, monkeypatch):
    files = {"one/x.csv": DATA, "two/x.csv": DATA.replace("7", "9")}
    source = 'd <- read.csv(paste0("/home/ann/", commandArgs(TRUE)[1])); t.test(d$b)'
    ported = port(tmp_path, "s.R", source, files, arguments=["x.csv"])
    assert ported.status == 2
    assert "/home/ann/x.csv" in ported.said
    assert "--map OLD=NEW" in ported.said
    monkeypatch.chdir(tmp_path)
    assert cli.main(["port", "s.R", "--out", "out", "--map", "/home/ann=two", "--", "x.csv"]) == 0
    assert ported.text("inputs/x.csv") == files["two/x.csv"]


def test_a_file_that_the_study_writes_and_reads_is_no_input(port, tmp_path):
    source = """write.csv(read.csv("x.csv") * 2, "twice.csv")
        t.test(read.csv("twice.csv")$b)"""
    ported = port(tmp_path, "s.R", source, {"x.csv": DATA})
    assert (ported.record["inputs"], ported.record["live"]) == (["inputs/x.csv"], [1])


def test_a_call_that_only_r_cannot_make_is_ported_unchecked(port, tmp_path, capsys):
    source = """# PMCMR is not loaded, so R lacks the function.
        m <- matrix(c(1, 2, 3, 2, 4, 5, 7, 8, 4), 3)
        pairs <- posthoc.friedman.nemenyi.test(m)
        print(pairs$p.value)
        friedman.test(m)"""
    ported = port(tmp_path, "s.R", source)
    assert ported.status == 0
    assert [verdict for _, verdict in ported.verdicts] == ["not checked", "agrees"]
    assert ported.record["live"] == [1, 2]
    assert ported.run()["pairs"].p_value.shape == (2, 2)


@pytest.mark.r("rstatix", "car", "coin")
def test_wrappers_port_and_no_other_test_goes_unmentioned(port, tmp_path):
    source = """library(rstatix)
        d <- data.frame(y = sin(1:18), g = gl(3, 1, 18, c("a", "b", "c")), k = gl(6, 3))
        d %>% friedman_test(y ~ g | k)
        d %>% group_by(g) %>% shapiro_test(y)
        levene_test(d, y ~ g)
        d %>% wilcox_test(y ~ g, paired = TRUE, p.adjust.method = "bonferroni")
        d %>% t_test(y ~ g)
        coin::oneway_test(y ~ g, d)
        chisq.test(c(3, 9))"""
    ported = port(tmp_path, "s.R", source)
    ours = ["friedman.test", *["shapiro.test"] * 3, "leveneTest", *["wilcox.test"] * 3]
    others = [(name, "not checked") for name in ("t_test", "oneway_test", "chisq.test")]
    assert ported.verdicts == [(name, "agrees") for name in ours] + others
    assert ported.record["live"] == list(range(1, 9))


def test_a_document_runs_as_knitr_runs_it(port, tmp_path):
    ported = port(tmp_path, "document.Rmd")
    assert ported.status == 0
    assert [call["source"][13:] for call in ported.calls] == ["7", "25", "28"]


@pytest.mark.r("knitr", "yaml")
@pytest.mark.parametrize(
    ("name", "header", "setup"),
    [
        ("s.Rmd", "", "knitr::opts_chunk$set(error = TRUE)"),
        ("s.qmd", "execute:\n  error: true\n", "#| label: setup"),
    ],
)
def test_the_options_and_parameters_of_a_document(port, tmp_path, name, header, setup):
    chunks = [setup, "stop('shown')\ntest <- t.test(c(1, 2, 4), mu = params$mu)"]
    body = "".join(f"```{{r}}\n{chunk}\n```\n" for chunk in chunks)
    ported = port(tmp_path, name, f"---\nparams:\n  mu: 3\n{header}---\n{body}")
    assert (ported.status, ported.record["live"]) == (0, [1])
    assert ported.run()["params"] == {"mu": 3}


def test_a_script_finds_its_own_file_and_other_files_are_named(port, tmp_path):
    source = """file <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
        setwd(dirname(rstudioapi::getActiveDocumentContext()$path))
        source(file.path(dirname(file), "helper.R"))
        if (sys.nframe() == 0) main()"""
    ported = port(tmp_path, "s.R", source, {"helper.R": "main <- function() {\n  t.test(1:4)\n}\n"})
    assert [call["source"] for call in ported.calls] == ["helper.R:2"]
    assert ported.record["live"] == [1]


def test_a_long_loop_is_translated_although_not_all_its_values_are_kept(port, tmp_path):
    source = "total <- 0\nfor (i in 1:5000) total <- total + i %% 7\nt.test(c(total, 1, 2))"
    ported = port(tmp_path, "s.R", source)
    assert (ported.verdicts, ported.record["live"]) == ([("t.test", "agrees")], [1])
