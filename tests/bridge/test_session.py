"""The embedded R starts clean, whatever the working folder holds."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from scmamp import rstats
from scmamp.bridge import Verdict, verify
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate, version

pytestmark = pytest.mark.r()


def python_in(folder, code):
    """What the code prints in a fresh process that works in the folder."""
    setup = f"import sys; sys.path[:0] = {[str(Path(p).resolve()) for p in sys.path]!r}\n"
    setup += "from scmamp.bridge._session import *\n"
    environment = {name: value for name, value in os.environ.items() if name != "R_PROFILE_USER"}
    command = [sys.executable, "-c", setup + code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return done.stdout.decode().split()


def test_a_workspace_is_not_loaded_and_a_profile_leaves_only_its_settings(tmp_path):
    saved = """.First <- function() writeLines("x", "first.txt"); stray <- 1
    save(.First, stray, file = path)"""
    assert evaluate(saved, {"path": encode(tmp_path / ".RData")}).error is None
    profile = 'cat("Hello\\n"); options(from.profile = "set"); as.character <- function(x) "0.0"\n'
    (tmp_path / ".Rprofile").write_text(profile, encoding="utf-8")
    state = "c(getOption('from.profile'), ls(globalenv(), all.names = TRUE))"
    code = f"""import os
print(version("base"), *evaluate("{state}").value.values, os.environ.get("R_PROFILE_USER"))"""
    assert python_in(tmp_path, code) == [version("base"), "set", "None"]
    assert not (tmp_path / "first.txt").exists()


def test_a_failing_profile_gives_advice(tmp_path):
    (tmp_path / ".Rprofile").write_text('stop("no renv here")\n', encoding="utf-8")
    code = """for attempt in range(2):
    try: rinterface()
    except RUnavailableError as error: print(error)"""
    said = " ".join(python_in(tmp_path, code))
    assert said.count(".Rprofile fails (no renv here). Mend that file") == 2


def test_the_users_objects_do_not_replace_functions_of_r(table, in_r):
    masked = "c('rank', 'list', 'pnorm', 'friedman.test', 'tryCatch')"
    in_r(f"for (name in {masked}) assign(name, function(...) 0, globalenv())")
    try:
        assert verify(rstats.friedman_test, table).verdict is Verdict.AGREES
        assert in_r("pnorm(0)") == [0.5]
    finally:
        in_r(f"rm(list = {masked}, envir = globalenv())")


def test_other_threads_keep_their_working_folder(table):
    seen, done = set(), threading.Event()

    def look():
        while not done.wait(0.0005):
            seen.add(Path.cwd())

    watcher = threading.Thread(target=look)
    watcher.start()
    for _ in range(10):
        verify(rstats.friedman_test, table)
    done.set()
    watcher.join()
    assert seen == {Path.cwd()}
