"""The folder that a port is written to. Only what an earlier port wrote is ever removed."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path

from scmamp._core.files import write_whole

_ALWAYS_WRITTEN = ("study.py", "parity.md", "parity.json", "r_output.txt")


def refusal(out: Path, force: bool) -> str | None:
    """Why the port must not be written there."""
    for folder in (out / "inputs", out, *out.parents):
        if folder.exists() and not folder.is_dir():
            return f"{folder} is a file, where a folder is needed. Choose another --out."
    present = [name for name in _ALWAYS_WRITTEN if (out / name).exists()]
    if present and not force:
        return f"{out} already holds {', '.join(present)}. Pass --force to replace that."
    return None


def foreign_inputs(out: Path) -> list[str]:
    """The names under ``inputs`` that no port wrote, without their suffixes."""
    own = {path.relative_to(out).parts[1] for path in _earlier_inputs(out)}
    return [path.name.partition(".")[0] for path in out.glob("inputs/*") if path.name not in own]


def write_port(out: Path, files: Mapping[str, str | bytes]) -> None:
    stale = [path for path in _earlier_inputs(out) if path.relative_to(out).as_posix() not in files]
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(out / name, content)
    for path in stale:
        path.unlink()
        with contextlib.suppress(OSError):
            path.parent.rmdir()


def _earlier_inputs(out: Path) -> list[Path]:
    try:
        listed = set(json.loads((out / "parity.json").read_bytes())["port"]["inputs"])
    except (OSError, ValueError, KeyError, TypeError):
        return []
    found = (path for path in out.glob("inputs/**/*") if path.is_file())
    return [path for path in found if path.relative_to(out).as_posix() in listed]
