"""From a path to a raw table: the size limit, compression, and the choice of format by content."""

import bz2
import gzip
import io
import lzma
import stat
import zipfile
import zlib
from pathlib import Path
from typing import Any

from scmamp._alerts import listing
from scmamp._options import option
from scmamp.tables.read._raw import MAX_BYTES, Format, RawTable, Unreadable
from scmamp.tables.read.formats._decode import decode
from scmamp.tables.read.formats._delimited import read_delimited
from scmamp.tables.read.formats._r_files import is_r_file, read_r_file
from scmamp.tables.read.formats._typed_files import (
    FEATHER,
    PARQUET,
    is_arff,
    is_json,
    read_arff,
    read_arrow,
    read_json,
)
from scmamp.tables.read.formats._workbook import XLS, read_workbook

_ZIP = b"PK\x03\x04"
_COMPRESSED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\x00": lzma.open} | {
    b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)
}
_FOREIGN = {
    b"version https://git-lfs": "a pointer of Git LFS, and not the file. Run `git lfs pull`.",
    b"%PDF-": "a PDF document. Save the table as CSV or as plain .xlsx.",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Save it as CSV or as plain .xlsx.",
}
_BINARY_SUFFIXES = {
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
    ".feather",
    ".rdata",
    ".rda",
    ".rds",
}


def load(path: Path, form: Format) -> RawTable:
    """The table in a file of any supported format."""
    return parse(contents(path), form, path.suffix)


def parse(data: bytes, form: Format, suffix: str = "") -> RawTable:
    """The table in a file's bytes. The `suffix` of its name only helps to explain a failure."""
    try:
        data = _unpacked(data)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as e:
        raise Unreadable(f"It cannot be unpacked, so it is truncated or corrupt ({e}).") from None
    if data.startswith((_ZIP, XLS)):
        return read_workbook(data, form)
    if is_r_file(data):
        return read_r_file(data, form)
    for start, kind in _FOREIGN.items():
        if data.startswith(start):
            raise Unreadable(f"It is {kind}")
    if data[257:262] == b"ustar":
        raise Unreadable("It is a tar archive. Unpack it first.")
    if suffix.lower() in _BINARY_SUFFIXES and b"\n" not in data:
        raise Unreadable(f"It is truncated or corrupt: it does not start as {suffix} files do.")
    if form.sheet is not None:
        raise Unreadable(f"It has no sheets. Leave out {option('sheet')}.")
    if data.startswith((PARQUET, FEATHER)) and b"\0" in data[:200]:
        return read_arrow(data, MAX_BYTES)
    text = decode(data, form.encoding)
    if is_json(text):
        return read_json(text)
    return read_arff(text) if is_arff(text) else read_delimited(text, data, form)


def contents(path: Path) -> bytes:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(f"{path} does not exist.") from None
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(
            f"{path} is a folder. Give a file, or use readComparisonDir() or readExperimentDir()."
        )
    check_size(status.st_size)
    with path.open("rb") as stream:
        data = stream.read(-1 if stat.S_ISREG(status.st_mode) else MAX_BYTES + 1)  # Or a pipe.
    check_size(len(data))
    return data


def _unpacked(data: bytes) -> bytes:
    """`data` without its one layer of compression. A workbook stays as it is."""
    opener = next((o for start, o in _COMPRESSED.items() if data.startswith(start)), None)
    if opener:
        with opener(io.BytesIO(data)) as stream:
            data = stream.read(MAX_BYTES + 1)
        check_size(len(data))
    elif data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return data
            with archive.open(_only_member(archive)) as member:
                data = member.read(MAX_BYTES)
    if data.startswith((_ZIP, *_COMPRESSED)):
        raise Unreadable("It is compressed twice over. Unpack it first.")
    return data


def _only_member(archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if name[-1:] != "/" and "__MACOSX" not in name]
    if len(names) != 1:
        raise Unreadable(f"The archive holds {len(names)} files ({listing(names)}). Unpack it.")
    return names[0]


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(
            f"It holds more than the limit of {MAX_BYTES // 10**6} MB, once unpacked. Split it, "
            "or read it with pandas and pass the DataFrame to the tests."
        )
