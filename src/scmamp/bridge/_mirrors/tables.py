"""The readers, the filter, the summaries and the LaTeX writer."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.columns import as_list
from scmamp._core.inputs import as_frame, is_vector
from scmamp._differences import Difference
from scmamp._differences.tables import FILE_ORDER
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import SUMMARIES, Arguments, Mirror, RCall, r_function
from scmamp.bridge._values import NULL, RCode, RValue, strings
from scmamp.tables._filter import filterData
from scmamp.tables._labels import label_text, labelled
from scmamp.tables._masks import booleanMatrix
from scmamp.tables._summaries import summarizeData
from scmamp.tables.latex._latex import printed_table, writeTabular
from scmamp.tables.read._experiments import (
    readComparisonDir,
    readComparisonFile,
    readExperimentDir,
    readExperimentFile,
)

#: A frame's names apart from its columns, so that a known difference in names hides no other.
_APART = "if (is.data.frame(.x)) list(names = names(.x), columns = unname(as.list(.x))) else .x"
#: R lists files in the order of the locale, and we in that of the C locale.
_READ = f""".x <- local({{
  .order <- Sys.getlocale("LC_COLLATE"); on.exit(Sys.setlocale("LC_COLLATE", .order))
  Sys.setlocale("LC_COLLATE", "C"); {{call}}
}}); {_APART}"""
#: A table's numbers apart from its lines, so that an escaped name hides no wrong number.
_NUMBER_CELL = r"& (?:\{(?:\\bf )?(?:\\it )?)? *-?[0-9][-+.0-9eE]*(?=[ }$])"
_TYPESET = """.x <- utils::capture.output({call})
list(lines = .x, numbers = as.character(unlist(regmatches(.x, gregexpr(PATTERN, .x, perl = TRUE)))))
""".replace("PATTERN", json.dumps(_NUMBER_CELL))
_BOOKTABS = {
    **dict.fromkeys([r"\toprule", r"\midrule", r"\bottomrule"], r"\hline"),
    r"\bfseries ": r"\bf ",
    r"\itshape ": r"\it ",
}


@dataclass(frozen=True)
class _Translated(Mirror):
    """A mirror whose arguments R spells in another way."""

    translate: Callable[[Arguments], Arguments] = dict

    def r_call(self, arguments: Arguments) -> RCall:
        return super().r_call({**arguments, **self.translate(arguments)})


@dataclass(frozen=True)
class _Reader(Mirror):
    """R reads the files in our order, so that every cell can be compared."""

    @property
    def sidesteps(self) -> frozenset[Difference]:
        return frozenset({FILE_ORDER})


def _apart(result: Any, arguments: Arguments) -> Any:
    if not isinstance(result, pd.DataFrame):
        return result
    columns = [column.reset_index(drop=True) for _, column in result.items()]
    return {"names": strings(result.columns), "columns": RValue("list", [*map(encode, columns)])}


def _summary(result: Any, arguments: Arguments) -> Any:
    return result if arguments.get("group_by") is None else _apart(result, arguments)


def _summary_function(arguments: Arguments) -> Arguments:
    fun = arguments.get("fun")
    name = fun if fun in tuple(name.partition("::")[2] for name in SUMMARIES) else r_function(fun)
    return {"fun": RCode(name)} if name else {}


def _table_or_vector(arguments: Arguments) -> Arguments:
    data = arguments["data"]
    return {} if is_vector(data) else {"data": as_frame(data)}


def _latex_arguments(arguments: Arguments) -> Arguments:
    """The table under the names that we print, and the rules that booktabs implies."""
    table = printed_table(arguments["table"])
    changed: dict[str, Any] = {}
    if not is_vector(table):
        frame, rows, columns = labelled(table)
        frame = frame.set_axis([*map(label_text, frame.columns)], axis=1)
        if rows is None:
            cells = encode(frame.to_numpy())
            names = RValue("list", [NULL, NULL if columns is None else strings(frame.columns)])
            changed["table"] = RValue(
                cells.type, cells.values, cells.attributes | {"dimnames": names}
            )
        else:
            changed["table"] = frame.set_axis([*map(label_text, rows)])
    for name in ("bold", "italic", "mark"):
        if arguments.get(name) is not None:
            changed[name] = np.atleast_2d(np.asarray(arguments[name]))
    sides = list("".join(arguments.get("bty", "tblr") or ()))
    if arguments.get("booktabs"):
        given = arguments.get("hrule")
        changed["hrule"] = [0] if given is None else [0, *as_list(given)]
        sides = [side for side in sides if side in "tb"]
    return changed | {"bty": sides or None}


def _latex_lines(text: str, arguments: Arguments) -> dict[str, RValue]:
    for ours, theirs in _BOOKTABS.items() if arguments.get("booktabs") else ():
        text = text.replace(ours, theirs)
    numbers = re.findall(_NUMBER_CELL, text)
    return {"lines": strings(text.splitlines()), "numbers": strings(numbers)}


MIRRORS = [
    *(
        _Reader(reader, ours_only=("progress", "percent", "sheet"), r_template=_READ, view=_apart)
        for reader in (readComparisonFile, readComparisonDir, readExperimentFile, readExperimentDir)
    ),
    Mirror(filterData, view=lambda result, arguments: encode(result)),  # Never as a matrix.
    _Translated(
        summarizeData,
        r_template=f".x <- {{call}}; {_APART}",
        view=_summary,
        translate=_summary_function,
    ),
    _Translated(booleanMatrix, frames=(), translate=_table_or_vector),
    _Translated(
        writeTabular,
        ours_only=("file", "booktabs", "escape", "r_compat"),  # R never gets the file to write.
        r_template=_TYPESET,
        view=_latex_lines,
        translate=_latex_arguments,
    ),
]
