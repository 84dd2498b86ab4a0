"""Files, read as R reads them."""

import csv
import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._rlang.numbers import is_numeral
from scmamp._rlang.text import locale_key, r_pattern
from scmamp.bridge._values import NULL, RValue
from scmamp.rbase._numbers import parsed
from scmamp.rbase._text import make_names, make_unique
from scmamp.rbase._values import Vector, from_r, vector
from scmamp.rbase._vectors import factor

File = str | PathLike[str]

_TRUTHS = {
    **dict.fromkeys(["T", "TRUE", "true", "True"], True),
    **dict.fromkeys(["F", "FALSE", "false", "False"], False),
}
_WORD = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|(#.*)|(\S+)""")
_INTEGER = re.compile(r"\s*[-+]?\d{1,9}\s*")
_R_TYPES = {"LGL": "logical", "INT": "integer", "REAL": "double", "STR": "character", "VEC": "list"}


def read_csv(
    file: File = "The text",
    *,
    text: str | None = None,
    sep: str | None = ",",
    dec: str = ".",
    header: bool | None = True,
    row_names: int | str | None = None,
    col_names: Any = None,
    check_names: bool = True,
    na: Any = "NA",
    skip: int = 0,
    comment: str = "",
    strip: bool = False,
    text_columns: Any = None,
    factors: bool = False,
    blank_name: str = "",
    encoding: str = "utf-8-sig",
    complete: bool = False,
) -> pd.DataFrame:
    """R's ``read.csv`` and its relatives, with the names and types that they give the columns.

    Parameters
    ----------
    file : path
    text : str
        The table itself, in place of a file.
    sep : str or None
        None separates the fields at any white space, as ``read.table`` does.
    dec, header, row_names, col_names, check_names, na, skip, comment, strip, factors
        As R's ``dec``, ``header``, ``row.names`` (from 1), ``col.names``, ``check.names``,
        ``na.strings``, ``skip``, ``comment.char``, ``strip.white`` and ``stringsAsFactors``. With
        ``header=None``, the first line is a header if it is one field short.
    text_columns : list of str
        Columns that stay text although they look like numbers.
    blank_name : str
        A column without a name is called this, followed by its position.
    encoding : str
    complete : bool
        Warn if a value is missing. A script asks for that if it was checked against R only on
        complete data, since pandas takes a comparison with a missing value to be false.
    """
    content = Path(file).read_text(encoding=encoding) if text is None else text
    lines = content.split("\n")[int(skip) :]
    if sep is None:
        rows = [[m[1] or m[2] or m[4] or "" for m in _WORD.finditer(x) if not m[3]] for x in lines]
    else:
        lines = [line.partition(comment)[0] for line in lines] if comment else lines
        rows = list(csv.reader((f"{x}\n" for x in lines), delimiter=sep, skipinitialspace=strip))
    rows = [row for row in rows if row]
    if not rows:
        raise ValueError(f"{file} is empty.")
    width = max(map(len, rows))
    has_header = len(rows[0]) == width - 1 if header is None else header
    names = [name.strip() for name in rows.pop(0)] if has_header else [""] * width
    if len(names) < width - 1:
        raise ValueError(f"{file} has more columns than column names.")
    is_labelled = len(names) < width
    names = names if col_names is None else vector(col_names).tolist()
    blank = blank_name or ("" if has_header else "V")
    names = [name or (f"{blank}{j}" if blank else "") for j, name in enumerate(names, 1)]
    names = ["row.names"] * is_labelled + (make_names(names, True) if check_names else names)
    row_names = row_names or int(is_labelled)
    place = names.index(row_names) if isinstance(row_names, str) else int(row_names) - 1
    gaps, as_text, columns = set(vector(na)), set(vector(text_columns)), {}
    for j, name in enumerate(names):
        cells = [row[j] if j < len(row) else "" for row in rows]
        cells = [cell.strip() for cell in cells] if strip else cells
        columns[j] = _typed(cells, gaps, dec, name in as_text, factors and j != place)
    frame = pd.DataFrame(columns)
    if complete and frame.isna().any(axis=None):
        warn(
            f"{Path(file).name} now has missing values. Where the script compares one, pandas "
            "gives false and R gives NA, so check the lines that choose or count by a condition."
        )
    if place >= 0:
        labels, frame = frame[place].astype(str), frame.drop(columns=place)
        if not labels.is_unique:
            raise ValueError(
                f"{file} repeats the row name {labels[labels.duplicated()].iloc[0]!r}."
            )
        frame.index = pd.Index(labels.tolist())
        del names[place]
    return frame.set_axis(make_unique(names) if check_names else names, axis=1)


def _typed(cells: list[str], gaps: set[str], dec: str, as_text: bool, factors: bool) -> Vector:
    known = {cell for cell in cells if cell not in gaps and cell.strip() not in gaps | {""}}
    is_complete = known == set(cells)
    if not as_text and known <= _TRUTHS.keys() and known:
        return pd.Series([_TRUTHS.get(c) for c in cells], dtype=bool if is_complete else "boolean")
    if not as_text and is_complete and all(map(_INTEGER.fullmatch, known)):
        return pd.Series([int(cell) for cell in cells])
    numerals = {cell: cell.translate({ord("."): "?", ord(dec): "."}) for cell in known}
    if not as_text and all(is_numeral(text) or text == "NaN" for text in numerals.values()):
        numbers = {cell: parsed(text) for cell, text in numerals.items()}
        return pd.Series([numbers.get(cell, np.nan) for cell in cells], dtype=float)
    texts = pd.Series([np.nan if cell in gaps else cell for cell in cells], dtype=object)
    return factor(texts) if factors else texts


def read_rds(file: File, name: str | None = None) -> Any:
    """The object in an .rds file, or the one of that `name` in an .RData file."""
    content = read_r_value(file)
    if name is None:
        return from_r(content)
    return from_r(content.values[content.attribute("names").index(name)])


def read_r_value(file: File) -> RValue:
    from rdata import parser

    extension = ".rda" if Path(file).suffix.lower() in (".rda", ".rdata") else ".rds"
    try:
        return _r_value(parser.parse_data(Path(file).read_bytes(), extension=extension).object)
    except (NotImplementedError, EOFError) as error:
        raise ValueError(f"{file} cannot be read as a file of R's ({error}).") from error


def _r_value(stored: Any) -> RValue:
    kind = stored.info.type.name
    if kind == "REF":
        return _r_value(stored.referenced_object)
    if kind == "LIST":
        pairs = _pairs(stored)
        return RValue("list", list(pairs.values()), {"names": RValue("character", list(pairs))})
    if kind not in _R_TYPES:
        return NULL if kind in ("NIL", "NILVALUE") else RValue("other")
    if kind == "VEC":
        values: list[Any] = [_r_value(item) for item in stored.value]
    elif kind == "STR":
        values = [_text(item) for item in stored.value]
    else:
        values = stored.value.tolist()
    return RValue(_R_TYPES[kind], values, _pairs(stored.attributes))


def _pairs(stored: Any) -> dict[str, RValue]:
    pairs = {}
    while stored is not None and stored.info.type.name == "LIST":
        symbol = stored.tag and (stored.tag.referenced_object or stored.tag)
        pairs[(symbol and _text(symbol.value)) or ""] = _r_value(stored.value[0])
        stored = stored.value[1]
    return pairs


def _text(stored: Any) -> str | None:
    from rdata.conversion import convert_char

    text = convert_char(stored, default_encoding="utf-8")
    return None if text is None else str(text)


def list_files(
    folder: File,
    pattern: str | None = None,
    prefix: str | None = None,
    recursive: bool = False,
    collate: bool = True,
) -> Vector:
    """The sorted names in a folder that match the pattern, each after `prefix` and a slash."""
    root = Path(folder)
    paths = (path for path in root.rglob("*") if path.is_file()) if recursive else root.iterdir()
    # R takes the leading star of a pattern such as *.csv to repeat nothing.
    wanted = r_pattern((pattern or "").removeprefix("*"), "The pattern")
    found = [path for path in paths if wanted.search(path.name) and path.name[0] != "."]
    names = [path.relative_to(root).as_posix() for path in found]
    names = sorted(names, key=locale_key) if collate else sorted(names)
    return pd.Series(
        [name if prefix is None else f"{prefix}/{name}" for name in names], dtype=object
    )


def in_file_order(table: pd.DataFrame, folder: File, pattern: str, names: Any) -> pd.DataFrame:
    """A folder's table in the order that R gives it, whose locale sorts the files alphabetically.

    `table` comes from `readComparisonDir` or `readExperimentDir`, and `names` are the fields that
    the groups of `pattern` find in each file's name.
    """
    compiled = r_pattern(pattern, "The pattern")
    matches = filter(None, map(compiled.search, list_files(folder)))
    fields = pd.DataFrame([found.groups() for found in matches], columns=vector(names).tolist())
    keys = [name for name in fields if name in table]
    in_turn = list(dict.fromkeys(map(_key, fields[keys].to_numpy())))
    rows = np.argsort(
        [in_turn.index(_key(row)) for row in table[keys].to_numpy(dtype=object)], kind="stable"
    )
    algorithms = [
        name for name in dict.fromkeys(vector(fields.drop(columns=keys))) if name in table
    ]
    return table.iloc[rows].reset_index(drop=True)[[*table.columns.drop(algorithms), *algorithms]]


def _key(cells: Any) -> tuple[Any, ...]:
    return tuple(float(cell) if is_numeral(str(cell)) else cell for cell in cells)
