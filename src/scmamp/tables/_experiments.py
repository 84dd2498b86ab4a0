"""scmamp's readers, which keep every descriptor column and every run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
import pandas as pd

from scmamp._core.alerts import listing
from scmamp._core.arguments import as_flag, ignore
from scmamp._core.columns import as_list
from scmamp._core.differences.tables import FORMAT_FOUND, NAMES_KEPT, READER_FAILS, READER_GARBLES
from scmamp._core.types import Column, Columns
from scmamp.tables._choice import check_distinct, positions
from scmamp.tables._folders import load_folder
from scmamp.tables._frames import spread, to_columns
from scmamp.tables._keys import read_key
from scmamp.tables._load import as_path, load
from scmamp.tables._r_text import r_name
from scmamp.tables._sheet import Format, Sheet, Unreadable, naming
from scmamp.tables._suspects import check_rows

_SPELLING = {
    "na=": "na_strings=",
    "decimal=": "dec=",
    "encoding=": "fileEncoding=",
    "header=False": "col_names=",
}


class _Options(TypedDict, total=False):
    sep: str
    dec: Literal[".", ","]
    skip: int
    na_strings: str | Sequence[str]
    fileEncoding: str
    check_names: bool
    stringsAsFactors: bool
    percent: Literal["number", "fraction"]
    sheet: str


def readComparisonFile(
    file: str | PathLike[str],
    alg_cols: Columns,
    col_names: Sequence[str] | None = None,
    **options: Unpack[_Options],
) -> pd.DataFrame:
    """Read a file that has one column for each algorithm.

    Parameters
    ----------
    file : str or path
        A file of any format that `readTable` reads.
    alg_cols : column or list of columns
        The algorithms' columns, by name or 1-based position.
    col_names : list of str, optional
        The names of the columns, for a file without a header.
    **options
        `sep`, `dec`, `skip`, `na_strings`, `fileEncoding`, `check_names` and `stringsAsFactors`,
        as in R's ``read.csv``; `percent` and `sheet`, as in `readTable`.

    Returns
    -------
    DataFrame
        The other columns, then the algorithms.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "results.csv")
    >>> _ = path.write_text("GA,size,DE\\n0.5,10,0.7\\n0.6,20,0.9\\n")
    >>> readComparisonFile(path, ["GA", "DE"])
       size   GA   DE
    0    10  0.5  0.7
    1    20  0.6  0.9
    >>> folder.cleanup()
    """
    reading = _Reading.of("readComparisonFile", col_names, options)
    with naming(file, _SPELLING):
        sheet, index = reading.named(load(as_path(file, "file"), reading.form))
        results = _columns(sheet, alg_cols, "alg_cols")
        frame = _comparison(sheet, results, reading.form)
    if col_names is not None:
        READER_FAILS.note()
    if 1 in (len(results), frame.shape[1] - len(results)):
        NAMES_KEPT.note()
    return reading.finished(frame if index is None else frame.set_axis(index))


def readComparisonDir(
    directory: str | PathLike[str],
    alg_cols: Columns,
    names: str | Sequence[str],
    fname_pattern: str,
    col_names: Sequence[str] | None = None,
    *,
    progress: bool | None = None,
    **options: Unpack[_Options],
) -> pd.DataFrame:
    """Read a folder of files that each have one column for each algorithm.

    Parameters
    ----------
    directory : str or path
        The folder. Its files are read in the text order of their names.
    alg_cols : column or list of columns
        The algorithms' columns in the files, by name or 1-based position.
    names : str or list of str
        The names of the fields in the files' names.
    fname_pattern : str
        A regular expression with one group for each of `names`. Files that do not match it are
        left out, with a warning.
    col_names : list of str, optional
        The names of the columns, for files without a header.
    progress : bool, optional
        Whether to show a progress bar. By default it shows for 1000 files or more.
    **options
        As for `readComparisonFile`.

    Returns
    -------
    DataFrame
        The fields of the names, as text, then the other columns, then the algorithms.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> _ = pathlib.Path(folder.name, "size_10.csv").write_text("GA,DE\\n0.5,0.7\\n")
    >>> _ = pathlib.Path(folder.name, "size_20.csv").write_text("GA,DE\\n0.6,0.9\\n")
    >>> readComparisonDir(folder.name, ["GA", "DE"], "size", r"size_(\\d+)\\.csv")
      size   GA   DE
    0   10  0.5  0.7
    1   20  0.6  0.9
    >>> folder.cleanup()
    """
    reading = _Reading.of("readComparisonDir", col_names, options)
    with naming(directory, _SPELLING):
        sheet, fields = reading.folder(directory, names, fname_pattern, progress)
        frame = _comparison(sheet, _columns(sheet, alg_cols, "alg_cols"), reading.form)
    return reading.finished(pd.concat([fields, frame], axis=1))


def readExperimentFile(
    file: str | PathLike[str],
    alg_col: Column,
    value_col: Column,
    col_names: Sequence[str] | None = None,
    **options: Unpack[_Options],
) -> pd.DataFrame:
    """Read a file that has one result a row, and give each algorithm a column.

    All other columns describe the problem. Repeated runs are paired in order of appearance.

    Parameters
    ----------
    file : str or path
        A file of any format that `readTable` reads.
    alg_col, value_col : column
        The algorithm's name and the result, by name or 1-based position.
    col_names : list of str, optional
        The names of the columns, for a file without a header.
    **options
        As for `readComparisonFile`.

    Returns
    -------
    DataFrame
        The other columns, then the algorithms in order of appearance.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "runs.csv")
    >>> _ = path.write_text("size,method,cost\\n10,GA,0.5\\n10,DE,0.7\\n20,GA,0.6\\n20,DE,0.9\\n")
    >>> readExperimentFile(path, "method", "cost")
       size   GA   DE
    0    10  0.5  0.7
    1    20  0.6  0.9
    >>> folder.cleanup()
    """
    reading = _Reading.of("readExperimentFile", col_names, options)
    if col_names is not None:
        READER_FAILS.note()
    with naming(file, _SPELLING):
        sheet, _ = reading.named(load(as_path(file, "file"), reading.form))
        algorithm = sheet.names[_column(sheet, alg_col, "alg_col")]
        return reading.finished(_by_algorithm(sheet, None, algorithm, value_col, reading.form))


def readExperimentDir(
    directory: str | PathLike[str],
    names: str | Sequence[str],
    fname_pattern: str,
    alg_var_name: str,
    value_col: Column,
    col_names: Sequence[str] | None = None,
    *,
    progress: bool | None = None,
    **options: Unpack[_Options],
) -> pd.DataFrame:
    """Read a folder of files that have one result a row, and give each algorithm a column.

    Parameters
    ----------
    directory, names, fname_pattern, col_names, progress, **options
        As for `readComparisonDir`.
    alg_var_name : str
        Where the algorithm's name is: one of `names`, or a column of the files.
    value_col : column
        The result's column in the files, by name or 1-based position.

    Returns
    -------
    DataFrame
        The fields of the names, as text, then the other columns, then the algorithms.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> _ = pathlib.Path(folder.name, "DE.csv").write_text("size,cost\\n10,0.7\\n20,0.9\\n")
    >>> _ = pathlib.Path(folder.name, "GA.csv").write_text("size,cost\\n10,0.5\\n20,0.6\\n")
    >>> readExperimentDir(folder.name, "method", r"(.*)\\.csv", "method", "cost")
       size   DE   GA
    0    10  0.7  0.5
    1    20  0.9  0.6
    >>> folder.cleanup()
    """
    reading = _Reading.of("readExperimentDir", col_names, options)
    if not isinstance(alg_var_name, str):
        raise TypeError(f"alg_var_name must be a name, not {alg_var_name!r}.")
    with naming(directory, _SPELLING):
        sheet, fields = reading.folder(directory, names, fname_pattern, progress)
        positions([*fields.columns, *sheet.names], alg_var_name, "alg_var_name")
        return reading.finished(_by_algorithm(sheet, fields, alg_var_name, value_col, reading.form))


@dataclass(frozen=True)
class _Reading:
    """What the four readers share: their options, and how they name columns."""

    form: Format
    col_names: list[str] | None
    options: _Options

    @classmethod
    def of(cls, function: str, col_names: Sequence[str] | None, options: _Options) -> "_Reading":
        given: dict[str, Any] = dict(options)
        if "header" in given:
            raise TypeError("header= cannot be set. For a file without a header, pass col_names=.")
        ignore(function, {k: v for k, v in given.items() if k not in _Options.__annotations__}, ())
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
        )
        return cls(form, None if col_names is None else list(map(str, as_list(col_names))), options)

    def named(self, sheet: Sheet) -> tuple[Sheet, pd.Index | None]:
        """The sheet under its final names, and apart from it R's row names, if it has any."""
        index = None
        if sheet.row_names:
            key = read_key(sheet, [0])
            index = key.labels[key.codes]
            sheet = replace(sheet, names=sheet.names[1:], columns=sheet.columns[1:])
        names = self.col_names or sheet.names
        if len(names) != len(sheet.names):
            raise Unreadable(
                f"col_names has {len(names)} names, but there are {len(sheet.names)} columns. "
                "If the fields are split wrongly, pass sep=."
            )
        if self.options.get("check_names"):
            names = [r_name(name) for name in names]
        elif "" in names or ("check_names" not in self.options and names != [*map(r_name, names)]):
            NAMES_KEPT.note()
            READER_FAILS.note()
        names = [name or "X" for name in names]
        if not sheet.plain or sheet.sep != (self.form.sep or ","):
            FORMAT_FOUND.note()
        check_distinct(names, names)
        return replace(sheet, names=names), index

    def folder(
        self, directory: object, names: object, pattern: str, progress: bool | None
    ) -> tuple[Sheet, pd.DataFrame]:
        fields = [str(name) for name in as_list(names)]
        if progress is not None:
            as_flag(progress, "progress")
        path = as_path(directory, "directory")
        sheet, values = load_folder(path, fields, pattern, self.form, progress)
        sheet, _ = self.named(sheet)
        if clash := [name for name in fields if name in sheet.names or fields.count(name) > 1]:
            raise Unreadable(f"names= gives {listing(clash)}, which is taken. Choose another name.")
        return sheet, pd.DataFrame(values)

    def finished(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.options.get("stringsAsFactors"):
            return frame.astype({c: "category" for c in frame if frame[c].dtype.kind == "O"})
        return frame


def _columns(sheet: Sheet, wanted: object, option: str) -> list[int]:
    """As in R, names come back in column order and numbers in the order given."""
    items = as_list(wanted)
    found = positions(sheet.names, items, option)
    return sorted(found) if all(isinstance(item, str) for item in items) else found


def _column(sheet: Sheet, wanted: object, option: str) -> int:
    found = _columns(sheet, wanted, option)
    if len(found) > 1:
        raise ValueError(f"{option} must be one column, not {wanted!r}.")
    return found[0]


def _comparison(sheet: Sheet, results: list[int], form: Format) -> pd.DataFrame:
    columns = to_columns(sheet, results, form)
    if len(results) == 1 and len(columns) <= 2:
        READER_GARBLES.note()
    arrays = list(columns.values())
    labels = arrays[0] if len(results) < len(arrays) else np.array(sheet.places)
    check_rows(labels, np.array(arrays[-len(results) :], dtype=float).T)
    return pd.DataFrame(columns)


def _by_algorithm(
    sheet: Sheet, fields: pd.DataFrame | None, algorithm: str, value_col: Column, form: Format
) -> pd.DataFrame:
    value = _column(sheet, value_col, "value_col")
    if sheet.names[value] == algorithm:
        raise Unreadable(f"Column {algorithm!r} cannot hold both the algorithm and the result.")
    frame = pd.DataFrame(to_columns(sheet, [value], form))
    if algorithm in sheet.names:  # A name stays as it is written, even NA or 007.
        key = read_key(sheet, [sheet.names.index(algorithm)])
        frame[algorithm] = key.labels[key.codes]
    frame = frame if fields is None else pd.concat([fields, frame], axis=1)
    return spread(frame, algorithm, sheet.names[value])
