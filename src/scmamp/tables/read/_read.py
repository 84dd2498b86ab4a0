"""The reader of result tables."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Literal

import numpy as np
import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.arguments import choose, suggestion
from scmamp._core.columns import as_list
from scmamp._core.files import as_path
from scmamp._core.types import Column, Columns
from scmamp._options import option
from scmamp.tables.read import _suspects
from scmamp.tables.read._choice import (
    check_distinct,
    default_labels,
    is_counter,
    is_text,
    positions,
)
from scmamp.tables.read._keys import read_key
from scmamp.tables.read._load import load
from scmamp.tables.read._numbers import read_numbers
from scmamp.tables.read._raw import Format, RawTable, Unreadable, naming, texts_of
from scmamp.tables.read._reshape import from_long, from_wide


def readTable(
    path: str | PathLike[str],
    *,
    problem: Columns | None = None,
    algorithm: Columns | None = None,
    value: Column | None = None,
    fold: Columns | None = None,
    algorithms: Columns | None = None,
    repeated: Literal["mean", "keep"] | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    skip: int | None = None,
    header: bool = True,
    na: str | Sequence[str] = (),
    percent: Literal["number", "fraction"] | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table of problems by algorithms from a text, Excel or R file.

    The format, the encoding, the separator and the header are found from the content. Where a
    file can be read in two ways, the error names the option that settles it.

    Parameters
    ----------
    path : str or path
        A CSV, TSV or whitespace table (plain or compressed), or an .xlsx, .RData or .rds file,
        of at most 256 MB once unpacked.
    problem : column or list of columns, optional
        The labels of the problems; by default the first column of text. Columns are given by
        name or 1-based position. The labels of several are joined by ``" / "``.
    algorithm, value : column, optional
        For a long table, with one result a row: the algorithm's name, and the result.
    fold : column or list of columns, optional
        The labels of the runs or folds, which are then kept rather than averaged.
    algorithms : list, optional
        The algorithms to keep, in this order.
    repeated : {"mean", "keep"}, optional
        Whether rows with the same labels are averaged or kept. By default they are averaged if
        `problem` is given without `fold`, and are an error otherwise.
    sep : str, optional
        The separator: one character, ``"tab"``, or ``"space"`` for any run of blanks.
    decimal : {".", ","}, optional
        The decimal mark. The other mark may part thousands.
    encoding : str, optional
        Needed only for encodings other than UTF-8, UTF-16, UTF-32 and Windows-1252.
    skip : int, optional
        The number of lines above the header.
    header : bool
        False if there is no header. The columns are then V1, V2, ...
    na : str or list of str
        Further spellings of a missing value.
    percent : {"number", "fraction"}, optional
        Whether ``91%`` is 91, as it is by default, or 0.91.
    sheet : str, optional
        The sheet of a workbook, or the object in an .RData file.

    Returns
    -------
    DataFrame
        Floats, with NaN for missing results. Its index holds the problems, or with `fold` the
        pairs (problem, fold). Rows and columns are in the file's order.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "runs.csv")
    >>> _ = path.write_text("data;method;auc\\niris;A;0,5\\niris;A;1\\niris;B;0,9\\niris;B;0,9\\n")
    >>> readTable(path, problem="data", algorithm="method", value="auc")
             A    B
    data
    iris  0.75  0.9
    >>> folder.cleanup()
    """
    form = Format(sep, decimal, encoding, skip, header, na, percent, sheet)
    if repeated is not None:
        choose(repeated, ("mean", "keep"), "repeated")
    long = algorithm is not None or value is not None
    if long and any(given is None for given in (problem, algorithm, value)):
        raise ValueError(
            f"A long table needs all of {option('problem')}, {option('algorithm')} and "
            f"{option('value')}. To pick columns of a wide table, use {option('algorithms')}."
        )
    options = {"problem": problem, "fold": fold, "algorithm": algorithm, "value": value}
    with naming(path):
        content = load(as_path(path, "path"), form)
        roles = {name: positions(content.names, given, name) for name, given in options.items()}
        if not long:
            roles["algorithms"] = positions(content.names, algorithms, "algorithms")
        unused = _unused(content, roles)
        if long:
            table = _read_long(content, roles, unused, algorithms, repeated, form)
        else:
            table = _read_wide(content, roles, unused, repeated, form)
    _suspects.check_rows(table.index.get_level_values(0).to_numpy(), table.to_numpy())
    return table


def _unused(raw: RawTable, roles: dict[str, list[int]]) -> list[int]:
    """The columns that no option names. None may be named twice."""
    taken: dict[int, str] = {}
    for name, columns in roles.items():
        for j in columns:
            if taken.setdefault(j, name) != name:
                raise Unreadable(f"{option(taken[j])} and {option(name)} both name {raw.title(j)}.")
    return [j for j in range(len(raw.names)) if j not in taken]


def _read_wide(
    raw: RawTable,
    roles: dict[str, list[int]],
    unused: list[int],
    repeated: str | None,
    form: Format,
) -> pd.DataFrame:
    labels = roles["problem"]
    if not labels:
        labels, unused = default_labels(raw, unused, form)
    elif unused[:1] == [0] and not raw.names[0] and is_counter(raw.columns[0], gaps=True):
        unused = unused[1:]  # The row numbers that pandas and R write.
    if roles["fold"] and not labels:
        raise Unreadable(
            f"{option('fold')} needs {option('problem')}, since no column looks like the problems' "
            "names."
        )
    chosen = roles["algorithms"] or unused
    names = _algorithm_names(raw, chosen, form)
    advice = (
        f"If the column is no algorithm, name it in {option('problem')} or {option('fold')}, or "
        f"leave it out of {option('algorithms')}. If the line is part of the header, delete it or "
        f"pass {option('skip')}."
    )
    values = dict(zip(names, read_numbers(raw, chosen, form, advice), strict=True))
    keys = [read_key(raw, columns) for columns in (labels, roles["fold"]) if columns]
    by_default = repeated is None and roles["problem"] and not roles["fold"]
    table = from_wide(raw, keys, values, "mean" if by_default else repeated)
    if by_default and len(table) < len(raw.places):
        warn(
            f"Averaged {len(raw.places)} rows into {len(table)} problems, since their names "
            f"repeat. Confirm this with {option('repeated', 'mean')}, or pass "
            f"{option('repeated', 'keep')} or {option('fold')}."
        )
    if labels:
        _suspects.check_labels(keys[0], guessed=not roles["problem"])
    if not roles["algorithms"]:
        _suspects.check_columns(values)
    return table


def _algorithm_names(raw: RawTable, chosen: list[int], form: Format) -> list[str]:
    names = [raw.names[j] for j in chosen]
    text = [j for j in chosen if is_text(raw.columns[j], form)]
    if not chosen:
        raise Unreadable(
            f"It has no column of results, only {listing(raw.names)}. "
            f"If the fields are split wrongly, pass {option('sep')}."
        )
    if "" in names:
        raise Unreadable(
            f"There is no name for {raw.title(chosen[names.index('')])}. Give it one, or choose "
            f"the algorithms with {option('algorithms')}. If the header is another line, pass "
            f"{option('skip')}."
        )
    if text:
        cells = texts_of(raw.columns[text[0]][:50])
        raise Unreadable(
            f"There is text, such as {max(cells, key=bool)[:60]!r}, in {raw.title(text[0])}. For a "
            f"table with one result a row, pass {option('problem')}, {option('algorithm')} and "
            f"{option('value')}. Otherwise name the column in {option('problem')}, leave it out of "
            f"{option('algorithms')}, or pass {option('na')} if the text marks missing values. The "
            f"columns are {listing(raw.names, 30)}."
        )
    check_distinct(names, names)
    return names


def _read_long(
    raw: RawTable,
    roles: dict[str, list[int]],
    unused: list[int],
    algorithms: object,
    repeated: str | None,
    form: Format,
) -> pd.DataFrame:
    if len(roles["value"]) > 1:
        raise ValueError(f"{option('value')} must name one column.")
    wanted = None if algorithms is None else [str(name) for name in as_list(algorithms)]
    if wanted is not None:
        raw = _rows_of(raw, roles["algorithm"], wanted)
    keys = [read_key(raw, roles[name]) for name in ("problem", "fold") if roles[name]]
    methods = read_key(raw, roles["algorithm"])
    (values,) = read_numbers(raw, roles["value"], form, "")
    repeated = repeated or (None if roles["fold"] else "mean")
    table = from_long(raw, keys, methods, values, repeated)
    _suspects.check_labels(keys[0], guessed=False)
    _suspects.check_spellings(keys[0])
    _suspects.check_spellings(methods)
    if repeated == "mean":
        _suspects.check_averaged(raw, unused, [*keys, methods], form)
    return table if wanted is None else table[wanted]


def _rows_of(raw: RawTable, columns: list[int], wanted: list[str]) -> RawTable:
    """The rows of a long table that belong to the `wanted` algorithms."""
    key = read_key(raw, columns)
    names = [str(label) for label in key.labels]
    if not wanted or len(set(wanted)) < len(wanted):
        raise ValueError(
            f"{option('algorithms')} must name one or more distinct algorithms, not {wanted}."
        )
    for name in wanted:
        if name not in names:
            raise Unreadable(
                f"{option('algorithms')} names {name!r}, but the algorithms are "
                f"{listing(names, 30)}." + suggestion(name, names)
            )
    rows = np.flatnonzero(np.isin(key.codes, [names.index(name) for name in wanted]))
    places = np.asarray(raw.places)[rows].tolist()
    return replace(raw, columns=[np.asarray(c[rows]) for c in raw.columns], places=places)
