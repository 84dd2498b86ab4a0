"""Every ``pycon`` example of the README and the manual runs, and prints what it shows."""

import doctest
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import scmamp
from docs import generate
from scmamp.bridge._compare import Verdict, compare
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate
from scmamp.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```pycon\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working folder with the example files."""
    for path in (ROOT / "docs" / "examples").glob("*.*"):
        shutil.copy(path, tmp_path)
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    pyplot.close("all")
    yield
    pyplot.close("all")


def pages_with_examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        needs = re.search(r"<!-- examples need R: (.*?) -->", text)
        marks = [pytest.mark.r(*needs[1].split())] if needs else []
        if EXAMPLE.search(text):
            yield pytest.param(text, id=page.name, marks=marks)


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("text", list(pages_with_examples()))
def test_examples(text):
    source = "\n".join(EXAMPLE.findall(text))
    examples = doctest.DocTestParser().get_doctest(source, {}, "page", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, attempted = runner.run(examples)
    assert attempted > 0
    assert failed == 0


def test_generated_text_is_current():
    pages = generate.pages().items()
    stale = [path.name for path, text in pages if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def side_by_side():
    text = (ROOT / "docs" / "coming-from-r.md").read_text(encoding="utf-8")
    table = text.partition("## Calls")[2].partition("## ")[0]
    for r, python in re.findall(r"^\| `(.*)` \| `(.*)` \|$", table, re.MULTILINE):
        yield pytest.param(r, python, id=python, marks=pytest.mark.r(*re.findall(r"(\w+)::", r)))


@pytest.mark.usefixtures("scratch")
@pytest.mark.filterwarnings("ignore::scmamp.RCompatWarning")
@pytest.mark.parametrize(("r", "python"), list(side_by_side()))
def test_calls_side_by_side(r, python):
    data = scmamp.readTable("optimisers.csv")
    names = {"scmamp": scmamp, "pmcmrplus": scmamp.pmcmrplus, "rstats": scmamp.rstats}
    ours = eval(python, names | {"numpy": np, "data": data})
    checks = compare(ours, evaluate(r, {"data": encode(data)}).value, {})
    assert {check.verdict for check in checks} == {Verdict.AGREES}


@pytest.mark.usefixtures("scratch")
def test_the_readmes_command_prints_what_it_shows(capsys):
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    arguments = re.search(r"scmamp (compare docs/examples/.*)", text)[1]
    assert main(arguments.split()) == 0
    shown = re.search(r"^```text\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    assert doctest.OutputChecker().check_output(shown, capsys.readouterr().out, flags)


@pytest.mark.usefixtures("scratch")
# The kernel's client warns of its own affairs, such as Windows' event loop.
@pytest.mark.filterwarnings("ignore")
def test_the_notebook_runs_without_a_warning_and_shows_its_figures(monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.delenv("MPLBACKEND", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src"))
    notebook = nbclient.execute(nbformat.read("tour.ipynb", as_version=4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3


@pytest.mark.r("scmamp")
@pytest.mark.usefixtures("scratch")
def test_the_readmes_port_is_what_the_command_writes():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    in_r, in_python = (
        re.search(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]
        for language in ("r", "python")
    )
    assert Path("study.R").read_text(encoding="utf-8").endswith(in_r)
    assert main(["port", "study.R", "--out", "ported"]) == 0
    assert Path("ported/study.py").read_text(encoding="utf-8").endswith(in_python)


def test_the_citation_and_the_changelog_are_of_this_version():
    citation = (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert f"\nversion: {scmamp.__version__}\n" in citation
    assert re.search(r"^## (.*)", changelog, re.MULTILINE)[1] == scmamp.__version__
