"""Every ``pycon`` example of the README and the manual runs, and prints what it shows."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```pycon\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working folder with the example files."""
    for path in (ROOT / "docs" / "examples").glob("*.*"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


def pages_with_examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        needs = re.search(r"<!-- examples need R: (.*?) -->", text)
        marks = [pytest.mark.r(*needs[1].split())] if needs else []
        if EXAMPLE.search(text):
            yield pytest.param(text, id=page.name, marks=marks)


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("text", pages_with_examples())
def test_examples(text):
    source = "\n".join(EXAMPLE.findall(text))
    examples = doctest.DocTestParser().get_doctest(source, {}, "page", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, attempted = runner.run(examples)
    assert attempted > 0
    assert failed == 0
