"""A path, an open file or a table in memory, which is read once but may be parsed again."""

import os
from dataclasses import replace
from pathlib import PurePath
from typing import IO, Any, TypeAlias

from scmamp._alerts import collecting
from scmamp._core.files import as_path
from scmamp._core.types import TableLike
from scmamp.tables.read._raw import MAX_BYTES, Format, RawTable
from scmamp.tables.read.formats._in_memory import from_table
from scmamp.tables.read.formats._load import check_size, contents, parse

Readable: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes] | TableLike


class Source:
    def __init__(self, given: Any) -> None:
        self._given = given
        self._is_path = isinstance(given, str | os.PathLike)
        self.is_file = self._is_path or callable(getattr(type(given), "read", None))
        name = given if self._is_path else getattr(given, "name", "") if self.is_file else ""
        #: What messages call the source. It is empty for a table in memory.
        self.name = str(name) if isinstance(name, str | os.PathLike) else ""
        self._data: bytes | None = None
        self._was_text = False
        self._parsed: tuple[Format, RawTable, list[str]] | None = None

    def raw_table(self, form: Format) -> tuple[RawTable, list[str]]:
        """The table, and the warnings that parsing it gave."""
        if self._parsed is None or self._parsed[0] != form:
            with collecting() as warnings:
                raw = self._parse(form) if self.is_file else from_table(self._given)
            self._parsed = form, raw, list(warnings)
        return self._parsed[1:]

    def _parse(self, form: Format) -> RawTable:
        if self._data is None and self._is_path:
            self._data = contents(as_path(self._given, "path"))
        elif self._data is None:
            content = self._given.read(MAX_BYTES + 1)
            self._was_text = isinstance(content, str)
            self._data = content.encode() if self._was_text else bytes(content)
            check_size(len(self._data))
        form = replace(form, encoding="utf-8") if self._was_text else form
        return parse(self._data, form, PurePath(self.name).suffix)
