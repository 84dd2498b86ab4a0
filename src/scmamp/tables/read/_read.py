"""The reader of result tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from scmamp._core.types import Column, Columns
from scmamp.tables.read._advice import read_and_judge
from scmamp.tables.read._raw import Format
from scmamp.tables.read._record import attach
from scmamp.tables.read._request import Condition, Request
from scmamp.tables.read._source import Readable, Source


def readTable(
    path: Readable,
    *,
    problem: Columns | None = None,
    algorithm: Columns | None = None,
    value: Column | None = None,
    fold: Columns | None = None,
    algorithms: Columns | None = None,
    repeated: Literal["mean", "keep"] | None = None,
    transpose: bool = False,
    runs_in_columns: bool = False,
    where: Condition | None = None,
    exclude: str | Sequence[str] | None = None,
    missing: Literal["drop", "worst"] | None = None,
    decreasing: bool | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    skip: int | None = None,
    header: bool = True,
    na: str | Sequence[str] = (),
    percent: Literal["number", "fraction"] | None = None,
    sheet: str | None = None,
    fill: bool = False,
    first_number: bool = False,
) -> pd.DataFrame:
    """Read a table of problems by algorithms from a file or a data frame.

    The format, the encoding, the separator and the header are found from the content. Where a
    file can be read in two ways, the error names the option that settles it. Where a row or column
    looks like something else than it is read as, a warning gives the options that would be right.

    Parameters
    ----------
    path : str, path, open file or table
        A CSV, TSV or whitespace table, JSON, JSON Lines or ARFF (plain or compressed); or an
        .xlsx, .xls, .ods, Parquet, Feather, .RData or .rds file; of at most 256 MB once unpacked.
        Or a pandas or polars frame, or scikit-learn's ``cv_results_``.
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
    transpose : bool
        True if the algorithms are in rows and the problems in columns. `algorithm` then names the
        column with their names; by default the first column of text.
    runs_in_columns : bool
        True if each run has a column, such as ``SVM_run1`` and ``SVM_run2``. These become one
        column ``SVM``, with the runs as folds. ``run1`` and ``run2`` become a column ``result``.
    where : str or callable, optional
        Keep only the rows that meet this condition, which is as for `filterData`.
    exclude : str or list of str, optional
        The columns, problems, algorithms or footer rows to leave out, by name.
    missing : {"drop", "worst"}, optional
        Drop each problem on which an algorithm has no result, or make the result infinitely bad,
        so that it ranks last. By default it is NaN.
    decreasing : bool, optional
        Whether higher is better, which ``missing="worst"`` needs to know.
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
    fill : bool
        True if the rows of a text file leave off their last fields where these are missing.
    first_number : bool
        True to read only the first of several numbers in a cell, as in ``94.2/92.3``.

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
    if missing == "worst" and decreasing is None:
        raise ValueError(
            "missing='worst' needs to know which end is the worst. Pass decreasing=True if higher "
            "is better, or decreasing=False if lower is."
        )
    request = Request(
        problem=problem,
        algorithm=algorithm,
        value=value,
        fold=fold,
        algorithms=algorithms,
        repeated=repeated,
        transpose=transpose,
        runs_in_columns=runs_in_columns,
        where=where,
        exclude=exclude,
        missing=missing,
        decreasing=True if decreasing is None else decreasing,
        form=Format(sep, decimal, encoding, skip, header, na, percent, sheet, fill, first_number),
    )
    (outcome,) = read_and_judge(Source(path), request)
    table, means, reading = outcome.part.table, outcome.means, outcome.reading
    has_runs = table.index.nlevels > 1
    if missing == "worst":
        reading = replace(reading, missing="worst", n_missing=int(means.failed.sum()))
        if has_runs:
            table = means.runs_with_worst(table, outcome.decreasing)
        else:
            table = means.with_worst(outcome.decreasing)
    elif missing == "drop":
        complete = ~means.absent.any(axis=1)
        kept = means.table.index[complete]
        table = table[table.index.isin(kept, level=0) if has_runs else complete]
        first = tuple(map(str, kept[:3])) if reading.first_problems else ()
        reading = replace(reading, n_problems=len(kept), first_problems=first)
    attach(table, reading)
    return table
