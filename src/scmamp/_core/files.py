"""Paths as users give them, and files that are written whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace `path` with `content` in one step. Text is written as UTF-8."""
    target = as_path(path, "The file").resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder.")
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def as_path(path: object, name: str) -> Path:
    """A path in which ``~`` is the home folder, as it is in R."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(path).__name__}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib fails on a name such as ~draft.)


def cache_folder() -> Path:
    """Where compiled Stan programs and downloaded data sets are kept. It may not exist yet."""
    import platformdirs

    chosen = os.environ.get("SCMAMP_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("pyscmamp")).expanduser().absolute()
