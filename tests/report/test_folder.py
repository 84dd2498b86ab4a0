import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from scmamp.report._folder import replace_files

KILLED = """
import os, pathlib, sys
from scmamp.report._folder import replace_files

replace, moves = pathlib.Path.replace, iter(range(99))

def dying(source, target):
    if next(moves) == int(sys.argv[2]):
        os._exit(9)
    return replace(source, target)

pathlib.Path.replace = dying
replace_files(pathlib.Path(sys.argv[1]), {"a": b"2", "c": b"2"})
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_new_report_replaces_only_the_old_one(tmp_path):
    (tmp_path / "mine").write_bytes(b"mine")
    replace_files(tmp_path, {"kept": b"1", "stale": b"1", "edited": b"1"})
    (tmp_path / "edited").write_bytes(b"my edit")
    replace_files(tmp_path, {"kept": b"2"})
    found = contents(tmp_path)
    del found[".scmamp-files"]
    assert found == {"mine": b"mine", "edited": b"my edit", "kept": b"2"}


@pytest.mark.parametrize("name", ["mine", "edited"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    replace_files(tmp_path, {"other": b"1", "edited": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=name):
        replace_files(tmp_path, {"other": b"2", name: b"2"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("failing", range(4))
@pytest.mark.parametrize("error", [PermissionError, KeyboardInterrupt])
def test_a_failure_midway_leaves_the_old_report(tmp_path, monkeypatch, failing, error):
    replace_files(tmp_path, {"a": b"1", "b": b"1"})
    replace, moves = Path.replace, iter(range(99))

    def flaky(source, target):
        if target.name != ".scmamp-files" and next(moves) == failing:
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises(error):
        replace_files(tmp_path, {"a": b"2", "c": b"2"})
    found = contents(tmp_path)
    del found[".scmamp-files"]
    assert found == {"a": b"1", "b": b"1"}
    replace_files(tmp_path, {"a": b"3"})
    assert set(contents(tmp_path)) == {"a", ".scmamp-files"}


@pytest.mark.parametrize("move", range(6))
def test_the_next_run_clears_up_after_one_that_was_killed(tmp_path, move):
    replace_files(tmp_path, {"a": b"1", "b": b"1"})
    source = {"PYTHONPATH": str(Path(__file__).parents[2] / "src")}
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, tmp_path, str(move)], env=os.environ | source
    )
    assert killed.returncode == 9
    assert any(path.is_dir() for path in tmp_path.iterdir())
    replace_files(tmp_path, {"a": b"3"})
    assert {path.name for path in tmp_path.iterdir()} == {"a", ".scmamp-files"}


def test_the_leftovers_of_version_0_1_0_go_but_a_users_folder_stays(tmp_path):
    for folder, file in ((".scmamp-x1y2_z3w", "report.html.old"), (".scmamp-settings", "mine")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / file).write_bytes(b"")
    replace_files(tmp_path, {"a": b"1"})
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == [".scmamp-settings"]


def test_files_are_made_in_a_folder_with_ordinary_permissions(tmp_path, monkeypatch):
    """On Windows a file inherits the access of the folder that it was made in, and keeps it."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(
        os, "mkdir", lambda path, mode=0o777: modes.append(mode) or mkdir(path, mode)
    )
    replace_files(tmp_path / "report", {"a": b"1"})
    assert set(modes) == {0o777}
    (tmp_path / "plain").write_bytes(b"")
    paths = [tmp_path / "plain", *(tmp_path / "report").iterdir()]
    assert len({stat.S_IMODE(path.stat().st_mode) for path in paths}) == 1


def test_reports_with_different_prefixes_share_a_folder(tmp_path):
    replace_files(tmp_path, {"x-a": b"1", "x-b": b"1"}, "x-")
    replace_files(tmp_path, {"a": b"2"})
    replace_files(tmp_path, {"x-a": b"3"}, "x-")
    visible = {name: text for name, text in contents(tmp_path).items() if name[0] != "."}
    assert visible == {"x-a": b"3", "a": b"2"}
