"""Running a study in a separate R process, and reading the calls that it made."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from scmamp.bridge._mirrors import SUMMARIES, by_r_name
from scmamp.bridge._session import evaluate
from scmamp.bridge._values import NULL, RValue, strings

_TRACER = Path(__file__).with_name("trace.R")


@dataclass(frozen=True)
class Argument:
    """An argument under R's name, empty if it has none, with the code that gave its value."""

    name: str
    value: RValue
    code: str


@dataclass(frozen=True)
class Captured:
    """One call that the study made."""

    #: Qualified, as in ``"stats::t.test"``.
    name: str
    file: str
    line: int
    #: The study's code, from that line to the end of the statement.
    code: list[str]
    arguments: list[Argument]
    value: RValue
    error: str | None
    #: The files that hold the arguments and the value for R, and a copy of what the call read.
    call_file: Path
    value_file: Path
    read: Path | None

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Run:
    """All that a study did."""

    calls: list[Captured]
    #: Why and where R stopped before the end, if it did.
    stopped: str | None
    output: bytes


def capture(script: Path, directory: Path, folder: Path) -> Run:
    """Run `script` in `directory`. The tracer's files go to `folder`."""
    for name, lines in {"mirrored": list(by_r_name()), "summaries": list(SUMMARIES)}.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
    (folder / "index").touch()
    rscript = evaluate('file.path(R.home("bin"), "Rscript")').value.values[0]
    settings = {"SCMAMP_PORT_STUDY": str(script.resolve()), "SCMAMP_PORT_FOLDER": str(folder)}
    with (folder / "output").open("wb") as output:
        status = subprocess.run(
            [rscript, str(_TRACER)],
            cwd=directory,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            check=False,
        ).returncode
    calls = [_captured(folder, name) for name in (folder / "index").read_text().split()]
    return Run(calls, _stopped(folder, status), (folder / "output").read_bytes())


def _captured(folder: Path, name: str) -> Captured:
    call_file, value_file = folder / f"{name}-call.rds", folder / f"{name}-value.rds"
    call = _load(call_file)
    ended = _load(value_file) or {"error": strings(["R ended during the call."])}
    arguments = map(_parts, call.get("arguments", NULL).values)
    return Captured(
        name=call["name"].values[0],
        file=call["file"].values[0],
        line=int(call["line"].values[0]),
        code=call["code"].values,
        arguments=[
            Argument(a["name"].values[0], a["value"], a["code"].values[0]) for a in arguments
        ],
        value=ended.get("value", NULL),
        error=next(iter(ended["error"].values), None),
        call_file=call_file,
        value_file=value_file,
        read=next((folder / name).glob("*"), None),
    )


def _stopped(folder: Path, status: int) -> str | None:
    if status == 0:
        return None
    if stopped := _load(folder / "stopped.rds"):
        where = "".join(f" at line {line}" for line in stopped["line"].values)
        return f"R stopped{where}: {stopped['error'].values[0]}"
    return f"R ended with status {status}."


def _load(path: Path) -> dict[str, RValue]:
    if not path.exists():
        return {}
    return _parts(evaluate("readRDS(path)", {"path": strings([path])}, whole=True).value)


def _parts(value: RValue) -> dict[str, RValue]:
    return dict(zip(value.attribute("names"), value.values, strict=True))
