"""The folder that a port is written to. Only what an earlier port wrote is ever removed."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path

from scmamp._core.files import write_whole

_ALWAYS_WRITTEN = ("study.py", "parity.md", "parity.json", "r_output.txt", "r_values.json")


def refusal(out: Path, force: bool, inputs: Mapping[str, bytes] = {}) -> str | None:
    """Why the port, with these `inputs`, must not be written there."""
    for folder in (out / "inputs", out, *out.parents):
        if folder.exists() and not folder.is_dir():
            return f"{folder} is a file, where a folder is needed. Choose another --out."
    present = [name for name in _ALWAYS_WRITTEN if (out / name).exists()]
    if present and not force:
        return f"{out} already holds {', '.join(present)}. Pass --force to replace that."
    earlier = _earlier_inputs(out)
    for name, content in inputs.items():
        path = out / name
        if (
            path.exists()
            and path not in earlier
            and not (path.is_file() and path.read_bytes() == content)
        ):
            return f"{path} is in the way, and no port wrote it. Move it, or choose another --out."
    return None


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
