"""scmamp's readers, which keep every descriptor column and every run."""

from collections.abc import Sequence
from os import PathLike
from typing import Unpack

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._core.columns import as_list
from scmamp._core.files import as_path
from scmamp._core.types import Column, Columns
from scmamp._differences.tables import NAMES_KEPT, READER_FAILS, READER_GARBLES
from scmamp.tables.read._choice import positions
from scmamp.tables.read._frames import spread, to_columns
from scmamp.tables.read._keys import read_key
from scmamp.tables.read._r_options import SPELLING, Options, Reader
from scmamp.tables.read._raw import Format, RawTable, Unreadable, naming
from scmamp.tables.read.formats._load import load
from scmamp.tables.read.judge._rows import doubt_last_rows


def readComparisonFile(
    file: str | PathLike[str],
    alg_cols: Columns,
    col_names: Sequence[str] | None = None,
    **options: Unpack[Options],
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
    reader = Reader.of("readComparisonFile", col_names, options)
    with naming(file, SPELLING):
        raw, index = reader.named(load(as_path(file, "file"), reader.form))
        results = _columns(raw, alg_cols, "alg_cols")
        frame = _comparison(raw, results, reader.form)
    if col_names is not None:
        READER_FAILS.note()
    if 1 in (len(results), frame.shape[1] - len(results)):
        NAMES_KEPT.note()
    return reader.finished(frame if index is None else frame.set_axis(index))


def readComparisonDir(
    directory: str | PathLike[str],
    alg_cols: Columns,
    names: str | Sequence[str],
    fname_pattern: str,
    col_names: Sequence[str] | None = None,
    *,
    progress: bool | None = None,
    **options: Unpack[Options],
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
    reader = Reader.of("readComparisonDir", col_names, options)
    with naming(directory, SPELLING):
        raw, fields = reader.folder(directory, names, fname_pattern, progress)
        frame = _comparison(raw, _columns(raw, alg_cols, "alg_cols"), reader.form)
    return reader.finished(pd.concat([fields, frame], axis=1))


def readExperimentFile(
    file: str | PathLike[str],
    alg_col: Column,
    value_col: Column,
    col_names: Sequence[str] | None = None,
    **options: Unpack[Options],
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
    reader = Reader.of("readExperimentFile", col_names, options)
    if col_names is not None:
        READER_FAILS.note()
    with naming(file, SPELLING):
        raw, _ = reader.named(load(as_path(file, "file"), reader.form))
        algorithm = raw.names[_column(raw, alg_col, "alg_col")]
        return reader.finished(_by_algorithm(raw, None, algorithm, value_col, reader.form))


def readExperimentDir(
    directory: str | PathLike[str],
    names: str | Sequence[str],
    fname_pattern: str,
    alg_var_name: str,
    value_col: Column,
    col_names: Sequence[str] | None = None,
    *,
    progress: bool | None = None,
    **options: Unpack[Options],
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
    reader = Reader.of("readExperimentDir", col_names, options)
    if not isinstance(alg_var_name, str):
        raise TypeError(f"alg_var_name must be a name, not {alg_var_name!r}.")
    with naming(directory, SPELLING):
        raw, fields = reader.folder(directory, names, fname_pattern, progress)
        positions([*fields.columns, *raw.names], alg_var_name, "alg_var_name")
        return reader.finished(_by_algorithm(raw, fields, alg_var_name, value_col, reader.form))


def _columns(raw: RawTable, wanted: object, option: str) -> list[int]:
    """As in R, names come back in column order and numbers in the order given."""
    items = as_list(wanted)
    found = positions(raw.names, items, option)
    return sorted(found) if all(isinstance(item, str) for item in items) else found


def _column(raw: RawTable, wanted: object, option: str) -> int:
    found = _columns(raw, wanted, option)
    if len(found) > 1:
        raise ValueError(f"{option} must be one column, not {wanted!r}.")
    return found[0]


def _comparison(raw: RawTable, results: list[int], form: Format) -> pd.DataFrame:
    columns = to_columns(raw, results, form)
    if len(results) == 1 and len(columns) <= 2:
        READER_GARBLES.note()
    arrays = list(columns.values())
    labels = arrays[0] if len(results) < len(arrays) else np.array(raw.places)
    values = np.array(arrays[-len(results) :], dtype=float).T
    for doubt in doubt_last_rows(labels, values):
        warn(doubt.message)
    return pd.DataFrame(columns)


def _by_algorithm(
    raw: RawTable, fields: pd.DataFrame | None, algorithm: str, value_col: Column, form: Format
) -> pd.DataFrame:
    value = _column(raw, value_col, "value_col")
    if raw.names[value] == algorithm:
        raise Unreadable(f"Column {algorithm!r} cannot hold both the algorithm and the result.")
    frame = pd.DataFrame(to_columns(raw, [value], form))
    if algorithm in raw.names:  # A name stays as it is written, even NA or 007.
        key = read_key(raw, [raw.names.index(algorithm)])
        frame[algorithm] = key.labels[key.codes]
    frame = frame if fields is None else pd.concat([fields, frame], axis=1)
    return spread(frame, algorithm, raw.names[value])
