"""``scmamp port``: from an R study to a Python script, its inputs and a parity report."""

import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from scmamp._core.advice import advice
from scmamp._port.trace.capture import Study, capture
from scmamp._port.trace.run import Run
from scmamp._port.translate.drafting import Draft, Drafter
from scmamp._port.translate.rules import tracer_settings
from scmamp._port.write.folder import refusal, write_port
from scmamp._port.write.report import port_record, report, summary
from scmamp._port.write.script import script_text
from scmamp._port.write.values import frozen_values, r_values
from scmamp.bridge._fingerprint import path_hash
from scmamp.bridge._record import VerificationLog, as_json
from scmamp.bridge._session import RUnavailableError, rinterface

_DOCUMENTS = (".rmd", ".qmd")
_MISMATCH, _INCOMPLETE = 1, 2


def port_command(
    script: Path,
    out: Path,
    force: bool,
    *,
    maps: Mapping[str, str] = {},
    arguments: Sequence[str] = (),
) -> int:
    """Port a study. The status is 1 after a mismatch, and else 2 if it did not run to its end."""
    if problem := _obstacle(script, out, force):
        return _refuse(problem)
    # These are the folders that knitr and Rscript work in.
    directory = script.resolve().parent if script.suffix.lower() in _DOCUMENTS else Path.cwd()
    print(f"Running {script} in R, from {directory}.")
    print("It can do all that it does in R, such as write files.", flush=True)
    digest = path_hash(script)
    whole = {
        old: Path(new).expanduser().resolve().as_posix() + "/" * old.endswith(("/", "\\"))
        for old, new in maps.items()
    }
    with tempfile.TemporaryDirectory() as traced, tempfile.TemporaryDirectory() as trials:
        run = capture(
            Study(script, directory, out, arguments, whole), Path(traced), tracer_settings()
        )
        stopped = _why_stopped(run)
        if not run.calls and (problem := stopped or _missing_packages(run)):
            return _refuse(f"{problem} Nothing is written.")
        print(f"Porting {len(run.calls)} call{'s' * (len(run.calls) != 1)}.", flush=True)
        draft = Drafter(run, arguments, Path(trials)).draft()
        inputs = {f"inputs/{name}": path.read_bytes() for name, path in draft.inputs.items()}
        if problem := refusal(out, force, inputs):  # The study itself can have written there.
            return _refuse(problem)
        log = VerificationLog(step.verification for step in draft.steps)
        record = log.to_dict()
        about = {
            "study": script.name,
            "study_sha256": digest,
            "stopped": stopped,
            "inputs": list(inputs),
        }
        record["port"] = about | port_record(run, draft)
        reports = {"parity.md": report(record, draft.steps), "parity.json": as_json(record)}
        write_port(out, inputs | _files(script.name, run, draft, stopped) | reports)
        print(summary(record["port"], draft.steps, out))
    if stopped:
        print(f"scmamp port: {stopped} The rest is not ported.", file=sys.stderr)
    return _MISMATCH if log.mismatches else _INCOMPLETE if stopped else 0


def _refuse(problem: str) -> int:
    print(f"scmamp port: {problem}", file=sys.stderr)
    return _INCOMPLETE


def _obstacle(script: Path, out: Path, force: bool) -> str | None:
    if not script.is_file():
        return f"{script} is not a file."
    if script.suffix.lower() not in (".r", *_DOCUMENTS):
        return f"{script} is not an R script (.R) or document (.Rmd or .qmd)."
    try:
        rinterface()
    except RUnavailableError as error:
        return str(error)
    return refusal(out, force)


def _files(study: str, run: Run, draft: Draft, stopped: str | None) -> dict[str, str | bytes]:
    return {
        "study.py": script_text(study, draft, run.comments, stopped),
        "r_output.txt": run.output,
        "r_values.json": r_values(draft),
        **({"frozen.json": frozen_values(draft)} if draft.uses_frozen else {}),
    }


def _why_stopped(run: Run) -> str | None:
    if run.stop is None:
        return None
    error, place, missing = run.stop
    if error.startswith("R ended"):
        return error
    is_main = place is not None and place.file == run.statements[None][0].node.place.file
    where = (
        ""
        if place is None
        else f" at line {place.first}" + ("" if is_main else f" of {place.file}")
    )
    sentences = [f"R stopped{where}: {' '.join(error.split()).rstrip('.')}."]
    if missing:
        sentences.append(
            f"The study looks for {missing}, and no one file near it has that name. "
            "Say where it is with --map OLD=NEW."
        )
    if absent := re.search(r"there is no package called .([\w.]+)", error):
        sentences.append(advice(absent[1]))
    elif "could not find function" in error or _has_earlier_failure(run):
        sentences.append(_missing_packages(run))
    return " ".join(filter(None, sentences))


def _missing_packages(run: Run) -> str:
    packages = dict.fromkeys(one.package for one in run.skipped if one.package)
    return " ".join(f"R lacks the package {name}. {advice(name)}" for name in packages)


def _has_earlier_failure(run: Run) -> bool:
    return sum(one.error is not None for listed in run.statements.values() for one in listed) > 1
