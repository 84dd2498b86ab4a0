"""A folder whose report is replaced as a whole, and whose other files are never touched.

A hidden list holds the checksum of each file written. Only a file that still matches is ours.
Reports with different prefixes have lists of their own, so they can share a folder.
"""

import hashlib
import re
import shutil
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from scmamp._alerts import listing

#: Two threads that wrote to one folder at once would mix their reports.
_WRITING = threading.Lock()
#: The temporary folder of version 0.1.0, and the files that it could hold.
_OLD_DRAFT = re.compile(r"\.scmamp-[a-z0-9_]{8}")
_OLD_FILE = re.compile(
    r"((figure|table)-[\w-]+|report|results|findings|methods|references|verification)\.\w+(\.old)?"
)


def check_free(folder: Path, names: Iterable[str], prefix: str = "") -> None:
    """Refuse a folder where writing `names` would lose something."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise NotADirectoryError(f"Cannot write the report: {existing} is a file, not a folder.")
    own = _own_files(_list_of(folder, prefix))
    taken = [name for name in names if _is_present(folder / name) and name not in own]
    if taken:
        raise FileExistsError(
            f"Cannot write the report to {folder}: it would replace {listing(taken)}, which you "
            "made or have edited. Move that away, or choose another folder."
        )


def replace_files(folder: Path, files: Mapping[str, bytes], prefix: str = "") -> None:
    """Put `files` in place of those written before. After an error, the folder is as it was."""
    with _WRITING:
        check_free(folder, files, prefix)
        folder.mkdir(parents=True, exist_ok=True)
        # The draft has a fixed name, so the next run finds it if this one is killed. It is an
        # ordinary folder: on Windows, files keep the owner-only access of a temporary one.
        draft = folder / f".{prefix}scmamp-draft"
        _remove_leftovers(draft)
        draft.mkdir()
        try:
            _replace(_list_of(folder, prefix), draft, files)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _replace(record: Path, draft: Path, files: Mapping[str, bytes]) -> None:
    def write_list(entries: Iterable[str]) -> None:
        (draft / record.name).write_bytes("".join(entries).encode())
        (draft / record.name).replace(record)

    folder, old = record.parent, _own_files(record)
    new = {name: _entry(name, content) for name, content in files.items()}
    for name, content in files.items():
        (draft / name).write_bytes(content)
    # With both reports listed, the next run can clear up even if this one is killed.
    write_list([*old.values(), *new.values()])
    _move_all(
        [(folder / name, draft / f"{name}.old") for name in old]
        + [(draft / name, folder / name) for name in new]
    )
    write_list(new.values())


def _remove_leftovers(draft: Path) -> None:
    """Remove what a run left behind when it was killed."""
    for path in draft.parent.iterdir():
        if path == draft or _is_old_draft(path):
            shutil.rmtree(path)


def _is_old_draft(path: Path) -> bool:
    if not _OLD_DRAFT.fullmatch(path.name) or path.is_symlink() or not path.is_dir():
        return False
    return all(_OLD_FILE.fullmatch(file.name) for file in path.iterdir())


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


def _list_of(folder: Path, prefix: str) -> Path:
    return folder / f".{prefix}scmamp-files"


def _own_files(record: Path) -> dict[str, str]:
    """The list's entry for each file that is as it was written."""
    if not record.is_file():
        return {}
    listed = set(record.read_text(encoding="utf-8", errors="replace").splitlines(True))
    names = {line.partition("  ")[2].rstrip("\n") for line in listed}
    paths = [path for path in sorted(record.parent.iterdir()) if path.name in names]
    plain = (path for path in paths if path.is_file() and not path.is_symlink())
    entries = {path.name: _entry(path.name, path.read_bytes()) for path in plain}
    return {name: entry for name, entry in entries.items() if entry in listed}


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}\n"


def _is_present(path: Path) -> bool:
    return path.exists() or path.is_symlink()
