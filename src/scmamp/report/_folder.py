"""A folder whose report is replaced as a whole, and whose other files are never touched.

A hidden list holds the checksum of each file written. Only a file that still matches is ours.
"""

import hashlib
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from scmamp._alerts import listing
from scmamp._core.files import write_whole

_LIST = ".scmamp-files"
#: Two threads that wrote to one folder at once would mix their reports.
_WRITING = threading.Lock()


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder where writing `names` would lose something."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise NotADirectoryError(f"Cannot write the report: {existing} is a file, not a folder.")
    own = _own_files(folder)
    taken = [name for name in names if _is_present(folder / name) and name not in own]
    if taken:
        raise FileExistsError(
            f"Cannot write the report to {folder}: it would replace {listing(taken)}, which you "
            "made or have edited. Move that away, or choose another folder."
        )


def replace_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put `files` in place of those written before. After an error, the folder is as it was."""
    with _WRITING:
        _replace(folder, files)


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    check_free(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    old = _own_files(folder)
    new = {name: _entry(name, content) for name, content in files.items()}
    with tempfile.TemporaryDirectory(prefix=".scmamp-", dir=folder) as scratch:
        for name, content in files.items():
            Path(scratch, name).write_bytes(content)
        # With both reports listed, the next run can clear up even if this one is killed.
        write_whole(folder / _LIST, "".join([*old.values(), *new.values()]))
        _move_all(
            [(folder / name, Path(scratch, f"{name}.old")) for name in old]
            + [(Path(scratch, name), folder / name) for name in new]
        )
    write_whole(folder / _LIST, "".join(new.values()))


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves, or none."""
    started = []
    try:
        for source, target in moves:
            started.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(started):
            if not source.exists():
                target.replace(source)
        raise


def _own_files(folder: Path) -> dict[str, str]:
    """The list's entry for each file that is as it was written."""
    if not (folder / _LIST).is_file():
        return {}
    listed = (folder / _LIST).read_text(encoding="utf-8", errors="replace").splitlines(True)
    names = {line.partition("  ")[2].rstrip("\n") for line in listed}
    paths = [path for path in sorted(folder.iterdir()) if path.name in names]
    plain = (path for path in paths if path.is_file() and not path.is_symlink())
    entries = {path.name: _entry(path.name, path.read_bytes()) for path in plain}
    return {name: entry for name, entry in entries.items() if entry in listed}


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}\n"


def _is_present(path: Path) -> bool:
    return path.exists() or path.is_symlink()
