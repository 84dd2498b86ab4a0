import contextlib
import io
import json
import runpy
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from scmamp._port import port_command
from scmamp._port.recheck import recheck_command
from scmamp.bridge import _session

STUDIES = Path(__file__).with_name("studies")


@dataclass
class Ported:
    status: int
    said: str
    out: Path

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    @property
    def script(self):
        """The script's code, without any white space."""
        lines = [line for line in self.text("study.py").split("\n") if line.strip()[:1] != "#"]
        return "".join("".join(lines).split())

    @property
    def record(self):
        return json.loads(self.text("parity.json"))["port"]

    @property
    def calls(self):
        return json.loads(self.text("parity.json"))["calls"]

    @property
    def verdicts(self):
        return [(call["r_function"].rpartition("::")[2], call["verdict"]) for call in self.calls]

    def run(self):
        """The script's variables after a run from another folder, in which R cannot be used."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_session, "rinterface", None)
            return runpy.run_path(str(self.out / "study.py"))


def _said(command, *arguments, **options):
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        return command(*arguments, **options), said.getvalue()


def _port(folder, name, source=None, files=None, force=False, **options):
    for file, content in ({name: source} | (files or {})).items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            shutil.copyfile(STUDIES / file, folder / file)
        else:
            (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    with contextlib.chdir(folder):
        status, said = _said(port_command, Path(name), Path("out"), force, **options)
    return Ported(status, said, folder / "out")


@pytest.fixture(scope="session")
def port():
    """Port a study in a folder. A file whose content is None is one of those in studies/."""
    return _port


@pytest.fixture(scope="session")
def recheck():
    """The status of `scmamp recheck`, and what it said. R cannot be used meanwhile."""

    def run(folder, script=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_session, "rinterface", None)
            return _said(recheck_command, folder, script)

    return run


@pytest.fixture
def in_r():
    """Evaluate R source, and give the values of its result."""

    def run(source):
        outcome = _session.evaluate(source)
        assert outcome.error is None
        return outcome.value.values

    return run
