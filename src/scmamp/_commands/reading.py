"""The options that say how a file of results is read."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from scmamp._commands.values import several

if TYPE_CHECKING:
    from scmamp.tables.read._results import Results

#: The options of `read_results`, under that function's own names, and the switch `as_is`.
READING: dict[str, dict[str, Any]] = {
    "problem": several("COL", "the problems' labels (default: the first column of text)"),
    "algorithm": several("COL", "in a long or transposed table, the algorithms' names"),
    "value": several("COL", "in a long table, the results; several columns are several metrics"),
    "fold": several("COL", "the labels of folds or runs"),
    "algorithms": several("NAME", "the algorithms to keep"),
    "repeated": {"choices": ("mean", "keep"), "help": "what to do with rows whose labels repeat"},
    "transpose": {
        "action": "store_true",
        "help": "the algorithms are in rows, the problems in columns",
    },
    "runs_in_columns": {
        "action": "store_true",
        "help": "each run has a column, as in SVM_run1, SVM_run2, or run1, run2",
    },
    "where": {"metavar": "CONDITION", "help": "keep only some rows, as in 'Size == 100'"},
    "exclude": several("NAME", "columns, problems, algorithms or footer rows to leave out"),
    "missing": {
        "choices": ("drop", "worst"),
        "help": "drop the problems with a missing result, or rank it last (default: drop)",
    },
    "metric": {"metavar": "COL", "help": "the column that names each row's metric"},
    "minimize": several("NAME", "the metrics in which lower is better"),
    "group_by": several("COL", "also analyse each group of problems, such as each dimension"),
    "as_is": {
        "action": "store_true",
        "help": "go on, with a warning, where the table seems misread",
    },
    "sep": {"help": "the separator: one character, tab or space"},
    "decimal": {"metavar": "MARK", "help": "the decimal mark: . or ,"},
    "encoding": {"metavar": "NAME", "help": "if not UTF-8, UTF-16, UTF-32 or Windows-1252"},
    "skip": {"type": int, "metavar": "N", "help": "the number of lines above the header"},
    "header": {"action": argparse.BooleanOptionalAction, "help": "whether there is a header"},
    "na": several("TEXT", "further spellings of a missing value"),
    "fill": {"action": "store_true", "help": "the last fields of a short row are missing values"},
    "first_number": {
        "action": "store_true",
        "help": "read only the first of several numbers in a cell, as in 94.2/92.3",
    },
    "percent": {"choices": ("number", "fraction"), "help": "whether 91%% is 91 or 0.91"},
    "sheet": {
        "metavar": "NAME",
        "help": "the sheet of a workbook, or the object in an .RData file",
    },
}


def read(arguments: argparse.Namespace) -> "list[Results]":
    """The results in the command's file, or in standard input if that is ``-``."""
    from scmamp.tables.read._results import read_results

    options = {name: value for name, value in vars(arguments).items() if name in READING}
    stop = not options.pop("as_is", False)
    source = sys.stdin.buffer if str(arguments.file) == "-" else arguments.file
    return read_results(source, decreasing=not arguments.lower_is_better, stop=stop, **options)
