"""``scmamp port``: from an R study to a Python script, its inputs and a parity report."""

import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scmamp._core.advice import advice
from scmamp._port.trace.capture import Run, capture
from scmamp._port.translate.script import Step, script_text
from scmamp._port.translate.steps import port_calls
from scmamp._port.write.folder import foreign_inputs, refusal, write_port
from scmamp._port.write.report import faults_of, report
from scmamp.bridge._fingerprint import path_hash
from scmamp.bridge._record import VerificationLog, as_json
from scmamp.bridge._render import one_line, tally
from scmamp.bridge._session import RUnavailableError, rinterface

_DOCUMENTS = (".rmd", ".qmd")
_MISMATCH, _INCOMPLETE = 1, 2


def port_command(script: Path, out: Path, force: bool) -> int:
    """Port a study. The status is 1 after a mismatch, and else 2 if it did not run to its end."""
    if problem := _obstacle(script, out, force):
        print(f"scmamp port: {problem}", file=sys.stderr)
        return _INCOMPLETE
    # These are the folders that knitr and Rscript work in.
    directory = script.resolve().parent if script.suffix.lower() in _DOCUMENTS else Path.cwd()
    print(f"Running {script} in R, from {directory}.")
    print("It can do all that it does in R, such as write files.", flush=True)
    digest = path_hash(script)
    with tempfile.TemporaryDirectory() as traced, tempfile.TemporaryDirectory() as draft:
        run = capture(script, directory, Path(traced))
        if run.stopped and not run.calls:
            print(f"scmamp port: {_with_advice(run.stopped)} Nothing is written.", file=sys.stderr)
            return _INCOMPLETE
        if problem := refusal(out, force):  # The study itself can have written there.
            print(f"scmamp port: {problem}", file=sys.stderr)
            return _INCOMPLETE
        print(f"Porting {len(run.calls)} call{'s' * (len(run.calls) != 1)}.", flush=True)
        steps = port_calls(run.calls, Path(draft), foreign_inputs(out))
        write_port(out, _files(script.name, digest, run, steps, Path(draft)))
    log = VerificationLog(step.verification for step in steps)
    print(_summary(log, steps, out))
    if run.stopped:
        print(f"scmamp port: {_with_advice(run.stopped)} The rest is not ported.", file=sys.stderr)
    return _MISMATCH if log.mismatches else _INCOMPLETE if run.stopped else 0


def _obstacle(script: Path, out: Path, force: bool) -> str | None:
    if not script.is_file():
        return f"{script} is not a file."
    if script.suffix.lower() not in (".r", *_DOCUMENTS):
        return f"{script} is not an R script (.R) or document (.Rmd)."
    try:
        rinterface()
    except RUnavailableError as error:
        return str(error)
    return refusal(out, force)


def _files(
    study: str, digest: str, run: Run, steps: Sequence[Step], draft: Path
) -> dict[str, str | bytes]:
    used = dict.fromkeys(draft / "inputs" / found.file for step in steps for found in step.inputs)
    paths = [path for top in used for path in (top, *sorted(top.rglob("*"))) if path.is_file()]
    inputs = {path.relative_to(draft).as_posix(): path.read_bytes() for path in paths}
    record = VerificationLog(step.verification for step in steps).to_dict()
    record["port"] = {
        "study": study,
        "study_sha256": digest,
        "stopped": run.stopped,
        "not_ported": [number for number, step in enumerate(steps, 1) if step.left_out],
        "inputs": list(inputs),
    }
    return {
        **inputs,
        "study.py": script_text(study, steps, run.stopped),
        "r_output.txt": run.output,
        "parity.md": report(record, steps),
        "parity.json": as_json(record),
    }


def _summary(log: VerificationLog, steps: Sequence[Step], out: Path) -> str:
    lines = [tally(log.calls)]
    lines += [f"  MISMATCH    {call.source}: {call.r_function}" for call in log.mismatches]
    lines += dict.fromkeys(
        f"  not ported  {s.call.source}: {s.left_out}" for s in steps if s.left_out
    )
    if faulty := [faults for step in steps if (faults := faults_of(step))]:
        keys = dict.fromkeys(difference.key for faults in faulty for difference in faults)
        lines.append(f"Calls that rest on a known fault of R: {len(faulty)} ({', '.join(keys)}).")
    lines.append("The statistics are ported, not the data wrangling before them.")
    lines.append(f"Wrote {out / 'study.py'} and {out / 'parity.md'}.")
    return "\n".join(map(one_line, lines))


def _with_advice(stopped: str) -> str:
    missing = re.search(r"there is no package called .([\w.]+)", stopped)
    return f"{stopped.rstrip().rstrip('.')}." + (f" {advice(missing[1])}" if missing else "")
