"""Checks of our side of the differences in reading, filtering, summarising and typesetting."""

import re
import unicodedata
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import scmamp
from scmamp._core.columns import as_list
from scmamp._core.inputs import as_frame, is_vector
from scmamp._differences import tables as d
from scmamp.bridge._asking import CannotAsk
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments, mirrors
from scmamp.bridge._mirrors.tables import _NUMBER_CELL
from scmamp.bridge._twins import Repair, Twin
from scmamp.bridge._values import strings

_twin = partial(Twin, helpers=("tables.R",))
_READ_CSV_OPTIONS = ("sep", "dec", "skip", "na_strings", "fileEncoding", "check_names")
#: What each of LaTeX's commands for a character prints. Greek letters go by their names.
_PRINTS = {
    "textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^", "textless": "<",
    "textgreater": ">", "textbar": "|", "textasciigrave": "`", "leq": "≤", "geq": "≥", "neq": "≠",
    "approx": "≈", "infty": "∞", "ell": "\N{SCRIPT SMALL L}", "lambda": "λ", "Lambda": "Λ",
}  # fmt: skip
_ESCAPE = re.compile(
    r"\\(?P<itself>[&%$#_{}])|\\ensuremath\{\\(?P<name>\w+)\}|\\(?P<text>text[a-z]+)\{\}"
    r"|\\textsubscript\{(?P<digit>\d)\}|(?P<minus>\\ensuremath\{-\})|(?:^|(?<=[-',]))\{\}"
)


def _reader_inputs(arguments: Arguments) -> Arguments:
    given = {
        name.replace("_", "."): arguments[name] for name in _READ_CSV_OPTIONS if name in arguments
    }
    if "na.strings" in given:
        given["na.strings"] = ["NA", *as_list(given["na.strings"])]
    if arguments.get("stringsAsFactors") or arguments.get("percent"):
        raise CannotAsk("The check reads neither factors nor percentages.")
    return {**arguments, "options": encode(given)}


def _reader(function: Any, source: str) -> Twin:
    return _twin(
        function,
        "read.csv",
        source,
        covers=(
            *(d.NAMES_KEPT, d.READER_FAILS, d.READER_GARBLES),
            *(d.FORMAT_FOUND, d.STRAY_FILES, d.FILE_ORDER),
        ),
        inputs=_reader_inputs,
    )


def _summary_inputs(arguments: Arguments) -> Arguments:
    own = ("data", "fun", "group_by", "ignore", "na_rm")
    further = {name: value for name, value in arguments.items() if name not in own}
    return {name: arguments[name] for name in own} | {"further": further}


def _mask_inputs(arguments: Arguments) -> Arguments:
    data = arguments["data"]
    return {**arguments, "data": pd.Series(data) if is_vector(data) else as_frame(data)}


def _laid_out_for_r(arguments: Arguments) -> Arguments:
    """A table for a vector, whole masks in the table's order, and the rules from left to right."""

    def as_table(value: Any) -> pd.DataFrame:
        return pd.Series(value).to_frame().T if is_vector(value) else as_frame(value)

    table, changed = as_table(arguments["table"]), dict(arguments)
    if table.empty:
        raise CannotAsk("R cannot typeset an empty table.")
    if is_vector(arguments["table"]):
        changed["table"] = table.reset_index(drop=True)
    for name in ("bold", "italic", "mark"):
        if arguments.get(name) is not None:
            mask = as_table(arguments[name]).astype(float)
            for axis in ("index", "columns"):
                own, wanted = getattr(mask, axis), getattr(table, axis)
                if not isinstance(own, pd.RangeIndex) and own.isin(wanted).all():
                    mask = mask.reindex(wanted, axis=axis)
            changed[name] = np.nan_to_num(mask.to_numpy()).astype(bool)
    if arguments.get("vrule") is not None:
        changed["vrule"] = sorted(as_list(arguments["vrule"]))
    return changed


def _as_printed(text: str, arguments: Arguments) -> dict[str, Any]:
    """Our lines, with each escape turned back into the character that LaTeX prints for it."""
    viewed = mirrors()[scmamp.writeTabular].view(text, arguments)
    lines = viewed["lines"].values
    if arguments["escape"]:
        lines = [_ESCAPE.sub(_printed, line) for line in lines]
    if not re.fullmatch(r"\{.*\}", mark := arguments["mark_char"]):
        lines = [line.replace(f"$^{{{mark}}}$", f"$^{mark}$") for line in lines]
    return {**viewed, "lines": strings(lines)}


def _printed(escape: re.Match[str]) -> str:
    if name := escape["name"] or escape["text"]:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return _PRINTS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")
    if escape["digit"]:
        return chr(ord("₀") + int(escape["digit"]))
    return escape["itself"] or ("\N{MINUS SIGN}" if escape["minus"] else "")


def _latex_settings(arguments: Arguments) -> Arguments:
    settings = {name: arguments[name] for name in ("format", "digits", "r_compat")}
    return {"settings": settings, "types": as_list(arguments["align"]), "pattern": _NUMBER_CELL}


_FOLDER = "read <- read.folder(directory, names, fname.pattern, {}, col.names, options)\n"

CHECKS = [
    _reader(
        scmamp.readComparisonFile,
        "apart(results.last(read.files(file, alg.cols, col.names, options), alg.cols))",
    ),
    _reader(
        scmamp.readComparisonDir,
        _FOLDER.format("alg.cols")
        + "apart(cbind(read$fields, results.last(read$frame, alg.cols)))",
    ),
    _reader(
        scmamp.readExperimentFile,
        """frame <- read.files(file, value.col, col.names, options)
        named <- function(column) names(frame)[positions(frame, column)]
        apart(spread(frame, named(alg.col), named(value.col)))""",
    ),
    _reader(
        scmamp.readExperimentDir,
        _FOLDER.format("value.col")
        + """value <- names(read$frame)[positions(read$frame, value.col)]
        apart(spread(cbind(read$fields, read$frame), alg.var.name, value))""",
    ),
    _twin(
        scmamp.filterData,
        "the condition, evaluated on each row with its own types",
        "filtered(data, condition, remove.cols)",
        covers=(d.FILTER_AS_TEXT, d.FILTER_NAMES),
    ),
    _twin(
        scmamp.summarizeData,
        "R's function of each group's values",
        "summarised(data, fun, group.by, ignore, na.rm, further)",
        covers=(d.NAMES_KEPT, d.SUMMARY_GROUPS, d.SUMMARY_FAILS),
        inputs=_summary_inputs,
    ),
    _twin(
        scmamp.booleanMatrix,
        "R's comparison of each cell",
        "masked(data, find, th, by)",
        covers=(d.MASK_GAPS, d.MASK_SHAPE),
        inputs=_mask_inputs,
    ),
    Repair(d.LATEX_LAYOUT, "the layout in the form that R takes", _laid_out_for_r),
    _twin(
        scmamp.writeTabular,
        "R's layout of cells that formatC wrote, beside ours without their escapes",
        """table <- as.marked(table, settings$format, settings$digits, settings$r_compat)
        if (length(types) > 1) align <- "?"
        unmarked({call}, types, pattern)""",
        covers=(
            *(d.LATEX_ESCAPED, d.LATEX_ROUNDING, d.LATEX_LAYOUT),
            *(d.LABELS_AS_NUMBERS, d.LABELS_ROUNDED),
        ),
        inputs=_latex_settings,
        view=_as_printed,
    ),
]
