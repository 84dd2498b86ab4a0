"""How a record identifies a call: its text, and a hash of its data."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from scmamp._core.files import as_path
from scmamp._core.results import Result
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments

#: A list of up to this many items is a setting, and is shown in the call's text.
_FEW = 12


def paths_read(function: object, arguments: Arguments) -> dict[str, Path]:
    """The arguments that name a file or folder to read."""
    if not getattr(function, "__name__", "").startswith("read"):
        return {}
    given = {name: arguments.get(name) for name in ("file", "directory", "path")}
    return {name: as_path(p, name) for name, p in given.items() if isinstance(p, str | PathLike)}


def call_text(name: str, arguments: Arguments) -> str:
    """The call with its settings, and with its data described by their size."""
    shown = (f"{key}={_described(value)}" for key, value in arguments.items())
    return f"{name}({', '.join(shown)})"


def data_hash(function: object, arguments: Arguments) -> str:
    """The SHA-256 of the call's tables, vectors and files, with their labels."""
    digest, paths = hashlib.sha256(), paths_read(function, arguments)
    for name in sorted(arguments):
        value = arguments[name]
        if name in paths:
            digest.update(path_hash(paths[name]).encode())
        elif name != "ax" and _holds_data(value):
            digest.update(json.dumps(encode(value).to_json(), separators=(",", ":")).encode())
    return digest.hexdigest()


def path_hash(path: Path) -> str:
    """The SHA-256 of a file, or of the names and hashes of a folder's files."""
    content = "".join(_listing(path)).encode() if path.is_dir() else path.read_bytes()
    return hashlib.sha256(content).hexdigest()


def _listing(folder: Path) -> Iterator[str]:
    # Paths sort without regard to case on Windows, but their names do not.
    names = sorted(path.name for path in folder.iterdir() if path.is_file())
    return (f"{path_hash(folder / name)}  {name}\n" for name in names)


def _holds_data(value: Any) -> bool:
    """Everything with a length, but for text and lists of text, such as the names of columns."""
    if isinstance(value, list | tuple):
        return not all(isinstance(item, str) for item in value) or len(value) > _FEW
    return hasattr(value, "__len__") and not isinstance(value, str)


def _described(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, PathLike):
        return repr(fspath(value))
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, list | tuple) and len(value) <= _FEW and all(map(np.isscalar, value)):
        return f"[{', '.join(map(_described, value))}]"
    if callable(value):
        return f"<function {getattr(value, '__name__', type(value).__name__)}>"
    if isinstance(value, Result) or not hasattr(value, "__len__"):
        return f"<{type(value).__name__}>"
    if len(shape := getattr(value, "shape", ())) > 1:
        return f"<{' x '.join(map(str, shape))} table>"
    return f"<{len(value)} {'columns' if isinstance(value, Mapping) else 'values'}>"
