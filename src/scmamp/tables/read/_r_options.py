"""The options of ``read.csv`` that scmamp's readers take, and how those readers name columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict

import pandas as pd

from scmamp._alerts import listing
from scmamp._core.arguments import as_flag, ignore
from scmamp._core.columns import as_list
from scmamp._core.files import as_path
from scmamp._core.progress import as_progress
from scmamp._differences.tables import FORMAT_FOUND, NAMES_KEPT, READER_FAILS
from scmamp._rlang.text import r_name
from scmamp.tables.read._choice import check_distinct
from scmamp.tables.read._keys import read_key
from scmamp.tables.read._raw import Format, RawTable, Unreadable
from scmamp.tables.read.formats._folders import load_folder

SPELLING = {
    "na=": "na_strings=",
    "decimal=": "dec=",
    "encoding=": "fileEncoding=",
    "header=False": "col_names=",
}


class Options(TypedDict, total=False):
    sep: str
    dec: Literal[".", ","]
    skip: int
    na_strings: str | Sequence[str]
    fileEncoding: str
    check_names: bool
    stringsAsFactors: bool
    percent: Literal["number", "fraction"]
    sheet: str


@dataclass(frozen=True)
class Reader:
    """What the four readers share: their options, and how they name columns."""

    form: Format
    col_names: list[str] | None
    options: Options

    @classmethod
    def of(cls, function: str, col_names: Sequence[str] | None, options: Options) -> "Reader":
        given: dict[str, Any] = dict(options)
        if "header" in given:
            raise TypeError("header= cannot be set. For a file without a header, pass col_names=.")
        ignore(function, {k: v for k, v in given.items() if k not in Options.__annotations__}, ())
        for flag in ("check_names", "stringsAsFactors"):
            as_flag(given.get(flag, False), flag)
        form = Format(
            sep=given.get("sep"),
            decimal=given.get("dec"),
            encoding=given.get("fileEncoding"),
            skip=given.get("skip"),
            header=col_names is None,
            na=given.get("na_strings", ()),
            percent=given.get("percent"),
            sheet=given.get("sheet"),
            all_columns=True,
        )
        return cls(form, None if col_names is None else list(map(str, as_list(col_names))), options)

    def named(self, raw: RawTable) -> tuple[RawTable, pd.Index | None]:
        """The table under its final names, and apart from it R's row names, if it has any."""
        index = None
        if raw.row_names:
            key = read_key(raw, [0])
            index = key.labels[key.codes]
            raw = replace(raw, names=raw.names[1:], columns=raw.columns[1:])
        names = self.col_names or raw.names
        if len(names) != len(raw.names):
            raise Unreadable(
                f"col_names has {len(names)} names, but there are {len(raw.names)} columns. "
                "If the fields are split wrongly, pass sep=."
            )
        if self.options.get("check_names"):
            names = [r_name(name) for name in names]
        elif "" in names or ("check_names" not in self.options and names != [*map(r_name, names)]):
            NAMES_KEPT.note()
            READER_FAILS.note()
        names = [name or "X" for name in names]
        if not raw.plain or raw.sep != (self.form.sep or ","):
            FORMAT_FOUND.note()
        check_distinct(names, names)
        return replace(raw, names=names), index

    def folder(
        self, directory: object, names: object, pattern: str, progress: bool | None
    ) -> tuple[RawTable, pd.DataFrame]:
        fields = [str(name) for name in as_list(names)]
        progress = as_progress(progress)
        path = as_path(directory, "directory")
        raw, values = load_folder(path, fields, pattern, self.form, progress)
        raw, _ = self.named(raw)
        if clash := [name for name in fields if name in raw.names or fields.count(name) > 1]:
            raise Unreadable(f"names= gives {listing(clash)}, which is taken. Choose another name.")
        return raw, pd.DataFrame(values)

    def finished(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.options.get("stringsAsFactors"):
            return frame.astype({c: "category" for c in frame if frame[c].dtype.kind == "O"})
        return frame
