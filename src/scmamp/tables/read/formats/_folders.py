"""A folder of files as one raw table, with the fields of each file's name."""

import re
from pathlib import Path

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._differences.tables import FILE_ORDER, STRAY_FILES
from scmamp._rlang.text import locale_key, r_pattern
from scmamp.tables.read._raw import Cells, Format, RawTable, Unreadable, holds_floats, texts_of
from scmamp.tables.read.formats._load import check_size, load

_MANY_FILES = 1000


def load_folder(
    folder: Path, names: list[str], pattern: str, form: Format, progress: bool | None
) -> tuple[RawTable, dict[str, list[str]]]:
    """The files that match `pattern`, one under the other, and for each row the named fields."""
    from tqdm import tqdm

    matches = _matching(folder, _compiled(pattern, len(names)))
    check_size(sum((folder / match.string).stat().st_size for match in matches))
    shown = len(matches) >= _MANY_FILES if progress is None else progress
    tables: dict[str, RawTable] = {}
    with tqdm(matches, desc="Reading", unit=" files", disable=not shown) as bar:
        for match in bar:
            try:
                tables[match.string] = load(folder / match.string, form)
            except Unreadable as error:
                raise Unreadable(f"{match.string}: {error}") from None
    rows = [m for m in matches for _ in tables[m.string].places]
    fields = {name: [match[i] or "" for match in rows] for i, name in enumerate(names, 1)}
    return _stacked(tables), fields


def _compiled(pattern: str, groups: int) -> re.Pattern[str]:
    if not isinstance(pattern, str):
        raise TypeError(f"fname_pattern must be a regular expression as text, not {pattern!r}.")
    compiled = r_pattern(pattern, "fname_pattern")
    if compiled.groups < groups:
        raise ValueError(
            f"fname_pattern has {compiled.groups} group(s) in parentheses, but names lists "
            f"{groups}. Each name needs a group."
        )
    return compiled


def _matching(folder: Path, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    if not folder.is_dir():
        error = NotADirectoryError if folder.exists() else FileNotFoundError
        raise error(f"{folder} is not a folder.")
    files = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    found = {name: pattern.search(name) if (folder / name).is_file() else None for name in files}
    matches = [match for match in found.values() if match]
    if not matches:
        held = f"It holds {listing(files, 5)}." if files else "It is empty."
        raise Unreadable(f"No file matches fname_pattern={pattern.pattern!r}. {held}")
    strays = [name for name, match in found.items() if not match]
    if strays:
        warn(f"Left out what does not match fname_pattern in {folder}: {listing(strays)}.")
    if strays or any(match[0] != match.string for match in matches):
        STRAY_FILES.note()
    if matches != sorted(matches, key=lambda match: locale_key(match.string)):
        FILE_ORDER.note()
    return matches


def _stacked(tables: dict[str, RawTable]) -> RawTable:
    """Columns are matched by name, so their order may differ between files."""
    first_file, first = next(iter(tables.items()))
    parts: list[list[Cells]] = []
    for file, raw in tables.items():
        if raw.names == first.names:
            parts.append(raw.columns)
        elif sorted(raw.names) == sorted(set(first.names)):
            parts.append([raw.columns[raw.names.index(name)] for name in first.names])
        else:
            raise Unreadable(
                f"{file} has the columns {listing(raw.names)}, but {first_file} has "
                f"{listing(first.names)}. If the files have no header, pass col_names=."
            )
    columns = [_joined(pieces) for pieces in zip(*parts, strict=True)]
    places = [f"{place} of {file}" for file, raw in tables.items() for place in raw.places]
    plain = all(raw.plain for raw in tables.values())
    return RawTable(first.names, columns, places, first.unit, first.row_names, first.sep, plain)


def _joined(pieces: tuple[Cells, ...]) -> Cells:
    if all(map(holds_floats, pieces)):
        return np.concatenate(pieces)
    return np.array([text for piece in pieces for text in texts_of(piece)], dtype=object)
