"""`scmamp doctor`, and the bridge on a machine without R."""

import subprocess
import sys

import pytest

from scmamp import bridge, rstats
from scmamp._core.advice import advice
from scmamp._port import port_command
from scmamp.bridge import _doctor, _session
from scmamp.bridge._mirrors import mirrors


@pytest.fixture
def no_r(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("R_HOME", str(tmp_path))
    _session.rinterface.cache_clear()
    yield
    _session.rinterface.cache_clear()


@pytest.mark.usefixtures("no_r")
@pytest.mark.parametrize(
    "use",
    [
        lambda: bridge.verify(rstats.p_adjust, [0.5]),
        lambda: bridge.verifying().__enter__(),
        lambda: bridge.toR([1]),
        lambda: bridge.fromR(None),
    ],
    ids=["verify", "verifying", "toR", "fromR"],
)
def test_each_call_gives_the_advice(use):
    with pytest.raises(bridge.RUnavailableError) as raised:
        use()
    assert advice("R") in str(raised.value)


@pytest.mark.usefixtures("no_r")
def test_port_and_doctor_give_the_advice(tmp_path, capsys):
    (tmp_path / "study.R").write_text("1")
    assert port_command(tmp_path / "study.R", tmp_path / "out", False) == 2
    assert advice("R") in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert _doctor.doctor_command() == 0
    said = " ".join(capsys.readouterr().out.split())
    assert said.startswith(f"R not found; needed for the bridge {advice('R')}")
    assert advice("PMCMRplus") in said


@pytest.mark.r("PMCMRplus")
@pytest.mark.parametrize("through_rpy2", [True, False])
def test_doctor_finds_the_versions(capsys, monkeypatch, through_rpy2):
    def unavailable():
        raise bridge.RUnavailableError("It is broken.")

    if not through_rpy2:
        monkeypatch.setattr(_doctor, "rinterface", unavailable)
    _doctor.doctor_command()
    said = " ".join(capsys.readouterr().out.split())
    assert said.startswith(f"R {_session.version('base')} rpy2 3.")
    assert f"PMCMRplus {_session.version('PMCMRplus')}" in said
    assert ("It is broken." in said) != through_rpy2


def test_importing_the_session_is_light():
    code = "import sys, scmamp.bridge._session; print({'rpy2', 'pandas'} & set(sys.modules))"
    setup = f"import sys; sys.path[:0] = {sys.path!r}; "
    done = subprocess.run([sys.executable, "-c", setup + code], capture_output=True, check=True)
    assert done.stdout.strip() == b"set()"


def test_every_mirrored_function_can_be_watched():
    assert [function for function in mirrors() if function.__closure__] == []
