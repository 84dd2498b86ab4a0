"""What the benchmarks print, with times that the test sets."""

import re
from pathlib import Path

import pytest

from r_reference.benchmarks import __main__ as command
from r_reference.benchmarks import _page, _timing, imports
from r_reference.benchmarks._peers import Peer, library
from r_reference.benchmarks._rows import Row
from scmamp.bridge._mirrors import mirrors

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"


@pytest.fixture
def run(monkeypatch, capsys):
    """The exit status and the last line of a run of one row."""

    def run(row):
        monkeypatch.setattr(imports, "rows", lambda: [row])
        return command.main(), capsys.readouterr().out.splitlines()[-1]

    monkeypatch.setattr(_timing, "TURN", 1e-4)
    monkeypatch.setattr(command.gc, "freeze", lambda: None)
    monkeypatch.setattr("sys.argv", ["benchmarks", "imports", "--growth"])
    return run


def taking(seconds, answer=1):
    return lambda: _timing.Timed(answer, seconds)


def peer(name, seconds, answer=1, target=1):
    return Peer(name, taking(seconds, answer), lambda ours, theirs: ours == theirs, target)


def test_ratios_targets_and_growth(run):
    peers = [peer("slow", 6), peer("fast", 1), peer("near", 6, target=5)]
    status, line = run(Row("call", "size", taking(2), peers, lambda: taking(18)))
    assert status == 0
    assert "| slow **3.0x**; fast **0.50x** MISSED; near **3.0x**, target 5 MISSED |" in line
    assert "| 2 s (9.0x at ten times the rows) |" in line


@pytest.mark.usefixtures("run")
def test_quick_rows_are_summed_up_and_a_faster_peer_is_still_named():
    quick = [
        command.measure(Row(f"`{name}`", "30 x 5", taking(0.002), [peer("R", seconds)]), False)
        for name, seconds in [("first", 0.001), ("second", 0.05)]
    ]
    assert not any(found.is_telling for found in quick)
    assert " ".join(next(_page.summary(quick)).split()) == (
        "2 more rows take at most 2 ms each. R takes 0.50 to 25 times as long as we do. "
        "A peer is faster for `first` at 30 x 5 (R 0.50x)."
    )


def test_a_peer_that_disagrees_has_no_ratio_and_fails_the_run(run):
    status, line = run(Row("call", "size", taking(1), [peer("other", 9, answer=2)]))
    assert status == 1
    assert "| other DISAGREES |" in line


def test_a_peer_that_is_not_installed_is_absent(run):
    missing = library("other", "no_such_library")(lambda module: 1, lambda ours, theirs: True)
    status, line = run(Row("call", "size", taking(1), [missing]))
    assert status == 0
    assert "| other absent |" in line


def test_the_published_run_has_every_mirrored_function_and_no_disagreement():
    page = PAGE.read_text()
    timed = set(re.findall(r"`(\w+)`", page))
    assert {function.__name__ for function in mirrors()} <= timed
    assert _page.DISAGREES not in page


def test_every_miss_is_explained():
    missed = set(re.findall(rf"^\| (`\w+`).*{_page.MISSED}", PAGE.read_text(), re.MULTILINE))
    explained = PAGE.with_name("performance.md").read_text().partition("## Where we are not")[2]
    assert {call for call in missed if call not in explained} == set()
