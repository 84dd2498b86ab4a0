"""`scmamp recheck`, and the scripts that earlier versions wrote. Neither needs R."""

import runpy
import shutil
from pathlib import Path

import pytest

from scmamp import cli

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HERE = Path(__file__).parent
BY_HAND = """
from pathlib import Path
import pandas as pd
from scmamp import imanDavenportTest as omnibus, postHocTest

table = pd.read_csv(Path(__file__).with_name("inputs") / "accuracy.csv", index_col=0)
table.columns = ["Baseline", "k.NN", "SVM", "Forest"]
if __name__ == "__main__":
    postHocTest(table, test="friedman", correct="bergmann", use_rank=True)
    omnibus(table)
"""


@pytest.fixture
def folder(tmp_path):
    """What `scmamp port` wrote for studies/paper.R. It is stored, so that this needs no R."""
    shutil.copytree(HERE / "paper", tmp_path / "paper")
    return (tmp_path / "paper/study.py.txt").rename(tmp_path / "paper/study.py").parent


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_an_unchanged_script_agrees(folder, recheck):
    status, said = recheck(folder)
    assert status == 0
    assert said.endswith("6 calls recorded from R: agrees 6.\n")


def test_a_changed_call_differs(folder, recheck):
    edit(folder / "study.py", '"bergmann"', '"holm"')
    status, said = recheck(folder)
    assert status == 1
    assert "DIFFERS       paper.R:5 scmamp::postHocTest (study.py:" in said
    assert "agrees        paper.R:4 scmamp::imanDavenportTest" in said


def test_a_wrong_mask_differs(folder, recheck):
    edit(folder / "study.py", "< 0.05", "> 0.05")
    status, said = recheck(folder)
    assert (status, said.count("DIFFERS")) == (1, 1)
    assert "DIFFERS       paper.R:8 scmamp::writeTabular" in said


def test_another_port_is_compared_in_any_order(folder, recheck):
    (folder / "mine.py").write_text(BY_HAND, encoding="utf-8")
    status, said = recheck(folder, folder / "mine.py")
    assert status == 1
    assert said.endswith("agrees 2, missing 4.\n")


def test_a_script_that_fails_says_where(folder, recheck):
    (folder / "mine.py").write_text("x = 1\n1 / 0\n", encoding="utf-8")
    status, said = recheck(folder, folder / "mine.py")
    assert status == 2
    assert "ZeroDivisionError: division by zero (line 2)" in said


def test_a_folder_without_values_is_refused(folder, capsys):
    (folder / "r_values.json").unlink()
    assert cli.main(["recheck", str(folder)]) == 2
    assert "holds no r_values.json" in capsys.readouterr().err


def test_a_script_of_the_first_release_still_runs(tmp_path):
    shutil.copytree(HERE / "first_release", tmp_path / "old")
    variables = runpy.run_path(str(tmp_path / "old/study.py.txt"))
    assert variables["omnibus"].statistic == pytest.approx(10.92)
    assert variables["nemenyi"].p_value.shape == (3, 3)


@pytest.mark.r
def test_a_port_that_uses_scipy_is_compared_by_its_p_values(port, recheck, tmp_path):
    ported = port(tmp_path, "s.R", "t.test(c(1, 2, 4), c(3, 9, 8)); shapiro.test(c(1, 2, 4, 9))")
    source = "from scipy.stats import shapiro, ttest_ind\nshapiro([1, 2, 4, 9])\n"
    for options, status, counts in (
        ("equal_var=False", 0, "agrees 2"),
        ("", 1, "differs 1, agrees 1"),
    ):
        (tmp_path / "mine.py").write_text(f"{source}ttest_ind([1, 2, 4], [3, 9, 8], {options})")
        found, said = recheck(ported.out, tmp_path / "mine.py")
        assert (found, said.rpartition(": ")[2]) == (status, f"{counts}.\n")
