"""The options that say how a file of results is read."""

import argparse
from typing import Any

from scmamp._commands.values import several

#: The options of `readTable`, under that function's own names.
READING: dict[str, dict[str, Any]] = {
    "problem": several("COL", "the problems' labels (default: the first column of text)"),
    "algorithm": several("COL", "in a long table, the algorithms' names"),
    "value": {"metavar": "COL", "help": "in a long table, the results"},
    "fold": several("COL", "the labels of folds or runs"),
    "algorithms": several("NAME", "the algorithms to keep"),
    "repeated": {"choices": ("mean", "keep"), "help": "what to do with rows whose labels repeat"},
    "sep": {"help": "the separator: one character, tab or space"},
    "decimal": {"metavar": "MARK", "help": "the decimal mark: . or ,"},
    "encoding": {"metavar": "NAME", "help": "if not UTF-8, UTF-16, UTF-32 or Windows-1252"},
    "skip": {"type": int, "metavar": "N", "help": "the number of lines above the header"},
    "header": {"action": argparse.BooleanOptionalAction, "help": "whether there is a header"},
    "na": several("TEXT", "further spellings of a missing value"),
    "percent": {"choices": ("number", "fraction"), "help": "whether 91%% is 91 or 0.91"},
    "sheet": {
        "metavar": "NAME",
        "help": "the sheet of a workbook, or the object in an .RData file",
    },
}
