"""Building into the cache. A makefile stands in for CmdStan's, so that a build takes no time."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from scmamp import InputWarning, bPlackettLuceModel
from scmamp.bayes.samplers import _stan_cache

pytestmark = [
    pytest.mark.skipif(os.name != "posix" or not shutil.which("make"), reason="needs make"),
    pytest.mark.filterwarnings("ignore::scmamp.ConvergenceWarning"),
]

MAKEFILE = """CMDSTAN_VERSION := 2.37.0
%: %.stan
\t@echo '#!/bin/sh' > $@; echo $$$$ >> builds; {step}; echo 'exit 1' >> $@; chmod +x $@
"""
BUILD = "from scmamp.bayes.samplers._stan_cache import compiled; print(compiled('plackett_luce'))"


@pytest.fixture
def toolchain(tmp_path, monkeypatch):
    """Sets what a build does half way. The shell of each build logs its process id."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "stanc").write_text("#!/bin/sh\necho {}\n")
    (tmp_path / "bin" / "stanc").chmod(0o755)
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setenv("SCMAMP_CACHE_DIR", str(tmp_path / "the cache"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    return lambda step: (tmp_path / "makefile").write_text(MAKEFILE.format(step=step))


def rank(engine):
    return bPlackettLuceModel([[1, 2], [2, 1]], nsim=20, engine=engine)


def start(source):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-c", source], text=True, **pipes)


def cached(folder):
    return [path for path in (folder / "the cache").iterdir() if not path.suffix]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


def test_two_processes_build_once_and_leave_the_package_alone(toolchain, tmp_path):
    toolchain("sleep 1")
    with start(BUILD) as first, start(BUILD) as second:
        paths = {process.communicate()[0].strip() for process in (first, second)}
    (program,) = cached(tmp_path)
    assert paths == {str(program)}
    assert program.read_text().endswith("exit 1\n")
    assert len((tmp_path / "builds").read_text().split()) == 1
    assert {path.suffix for path in _stan_cache._MODELS.iterdir()} == {".stan"}


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_build_leaves_no_program_and_no_process(
    toolchain, tmp_path, monkeypatch, how
):
    toolchain("sleep 100")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    log = tmp_path / "builds"
    handle = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with start(f"{handle}; {BUILD}") as process:
        wait_until(lambda: log.exists() and log.read_text())
        process.send_signal(getattr(signal, how))
        process.communicate(timeout=60)
    wait_until(lambda: not is_running(log.read_text().strip()))
    assert cached(tmp_path) == []


def test_a_failed_build_is_reported_and_auto_falls_back(toolchain, tmp_path):
    toolchain("echo no compiler here; exit 1")
    with pytest.warns(InputWarning, match="(?s)Using the NumPy engine.*no compiler here"):
        assert rank("auto").engine == "numpy"
    assert cached(tmp_path) == []


def test_a_cache_that_cannot_be_written_is_no_obstacle(toolchain, tmp_path):
    toolchain("true")
    (tmp_path / "the cache").write_text("a file, not a folder")
    with pytest.warns(InputWarning, match="Set SCMAMP_CACHE_DIR"):
        assert _stan_cache.compiled("plackett_luce").exists()


def test_a_failed_run_is_reported(toolchain):
    toolchain("true")
    with pytest.raises(RuntimeError, match="CmdStan failed to run the model"):
        rank("stan")


def test_the_key_follows_the_model_and_cmdstan(toolchain, tmp_path):
    toolchain("true")
    keys = {_stan_cache._build_key(path, tmp_path) for path in _stan_cache._MODELS.iterdir()}
    toolchain("another version")
    keys |= {_stan_cache._build_key(path, tmp_path) for path in _stan_cache._MODELS.iterdir()}
    assert len(keys) == 4


def test_without_cmdstan_auto_is_numpy_and_stan_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CMDSTAN", str(tmp_path / "absent"))
    assert rank("auto").engine == "numpy"
    with pytest.raises(RuntimeError, match="conda install -c conda-forge cmdstan"):
        rank("stan")


def test_an_old_cmdstan_is_named_and_nothing_is_compiled(toolchain, tmp_path):
    toolchain("true")
    makefile = tmp_path / "makefile"
    makefile.write_text(makefile.read_text().replace("2.37.0", "2.30.1"))
    with pytest.warns(InputWarning, match=r"NumPy engine. CmdStan 2\.30 is too old"):
        assert rank("auto").engine == "numpy"
    with pytest.raises(RuntimeError, match=r"too old.*or later.*conda install"):
        rank("stan")
    assert not (tmp_path / "builds").exists()


@pytest.mark.parametrize(("cmdstanpy", "usable"), [("1.2.5", True), ("2.0.0", False)])
def test_cmdstanpy_decides_how_old_cmdstan_may_be(monkeypatch, cmdstanpy, usable):
    monkeypatch.setattr("importlib.metadata.version", lambda name: cmdstanpy)
    monkeypatch.setattr("cmdstanpy.cmdstan_version", lambda: (2, 36))
    assert (_stan_cache.version_fault() is None) == usable


@pytest.mark.parametrize(
    "damage",
    [lambda program: program.write_text("#!/bin"), lambda program: program.chmod(0o644)],
    ids=["cut short", "not executable"],
)
def test_a_damaged_program_is_built_again(toolchain, tmp_path, damage):
    toolchain("true")
    program = _stan_cache.compiled("plackett_luce")
    whole = program.read_bytes()
    damage(program)
    assert _stan_cache.compiled("plackett_luce").read_bytes() == whole
    assert os.access(_stan_cache.compiled("plackett_luce"), os.X_OK)
    assert len((tmp_path / "builds").read_text().split()) == 2


def test_the_worker_does_not_wait_on_standard_input():
    """On Windows, a thread that did so would make the loading of a library hang."""
    source = (
        "import os; from scmamp.bayes.samplers._stan_worker import take_parents_pipe; "
        "pipe = take_parents_pipe(); print(os.read(0, 4), os.read(pipe, 4))"
    )
    done = subprocess.run(
        [sys.executable, "-c", source], input=b"stop", capture_output=True, check=True
    )
    assert done.stdout.split() == [b"b''", b"b'stop'"]
