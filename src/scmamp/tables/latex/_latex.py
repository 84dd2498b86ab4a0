"""Tables as LaTeX."""

import re
from collections.abc import Sequence
from os import PathLike
from typing import Literal

import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_count, as_flag, choose
from scmamp._core.columns import as_list
from scmamp._core.files import write_whole
from scmamp._core.latex_escape import escape_prose
from scmamp._core.latex_scripts import warn_of_scripts
from scmamp._core.results import Result
from scmamp._core.types import TableLike
from scmamp._differences import tables as differences
from scmamp.tables._labels import labelled
from scmamp.tables.latex._cells import FORMATS, CellWriter
from scmamp.tables.latex._emphasis import Emphasis, as_mask


def writeTabular(
    table: TableLike | Result,
    file: str | PathLike[str] | Literal[False] | None = None,
    format: Literal["g", "G", "f", "e", "E", "fg", "d", "s"] = "g",
    bold: TableLike | None = None,
    italic: TableLike | None = None,
    mark: TableLike | None = None,
    mark_char: str = "*",
    na_as: str = "n/a",
    align: str | Sequence[str] = "l",
    hrule: int | Sequence[int] | None = None,
    vrule: int | Sequence[int] | None = None,
    bty: str | Sequence[str] | None = ("t", "b", "l", "r"),
    print_col_names: bool = True,
    print_row_names: bool = True,
    digits: int | Sequence[int] = 3,
    wrap_as_table: bool = False,
    table_position: str = "h",
    caption: str | None = None,
    caption_position: Literal["t", "b"] = "b",
    centering: bool = False,
    label: str | None = None,
    *,
    booktabs: bool = False,
    escape: bool = True,
    r_compat: bool = True,
) -> str:
    r"""Typeset a table as a LaTeX ``tabular``, print or write it, and return the text.

    Parameters
    ----------
    table : table, vector or result of `postHocTable`
    file : str, path or False, optional
        The file to write, whole or not at all. None prints the text, and False only returns it.
    format : {"g", "G", "f", "e", "E", "fg", "d", "s"}
        The format of numbers, as in R's ``formatC``: ``"f"`` for fixed decimals, ``"g"`` for
        significant digits, ``"e"`` for an exponent.
    bold, italic, mark : table of bool, optional
        The cells to set in bold, in italics, or with a mark. A DataFrame is matched by its labels,
        and may cover only some columns. Missing counts as False.
    mark_char : str
        The mark, as LaTeX in maths mode.
    na_as : str
        What a missing value prints as.
    align : str or list of str
        A LaTeX column type, or one for each printed column.
    hrule, vrule : int or list of int, optional
        The rows and columns after which a rule is drawn; 0 is the header, or the row names.
    bty : list of {"t", "b", "l", "r"}, or None
        The sides that have a border.
    print_col_names, print_row_names : bool
        Whether the labels are printed. A DataFrame without row labels is numbered from 1.
    digits : int or list of int
        The digits of all numbers, or of each printed column, the row names included.
    wrap_as_table : bool
        Whether to put the ``tabular`` in a ``table``, which the next five options describe.
    table_position, caption, caption_position, centering, label
        The float's placement, its caption, ``"t"`` or ``"b"``, and its ``\label``.
    booktabs : bool
        Use the rules of the booktabs package, with one under the header and no side borders.
    escape : bool
        False says that names and text are LaTeX already.
    r_compat : bool
        True formats labels and text that read as numbers, as R does. False keeps them.

    Returns
    -------
    str

    Examples
    --------
    >>> table = pd.DataFrame({"k_NN": [0.912, 0.5], "C4.5": [0.87, 0.75]}, index=["iris", "top 5%"])
    >>> text = writeTabular(table, format="f", digits=2, bold=table > 0.9, booktabs=True)
    \begin{tabular}{lll}
    \toprule
     & k\_NN & C4.5 \\
    \midrule
    iris & {\bfseries 0.91} & 0.87 \\
    top 5\% & 0.50 & 0.75 \\
    \bottomrule
    \end{tabular}
    """
    flags = {"booktabs": booktabs, "escape": escape, "r_compat": r_compat, "centering": centering}
    flags |= {"print_col_names": print_col_names, "print_row_names": print_row_names}
    for name, flag in (flags | {"wrap_as_table": wrap_as_table}).items():
        as_flag(flag, name)
    frame, rows, columns = labelled(printed_table(table))
    rows, columns = rows if print_row_names else None, columns if print_col_names else None
    writer = CellWriter(choose(format, FORMATS, "format"), _prose(na_as, escape), escape, r_compat)
    width = frame.shape[1] + (rows is not None)
    places = [as_count(count, "digits", 0) for count in _each(digits, width, "digits")]

    masks = as_mask(bold, frame, "bold"), as_mask(italic, frame, "italic")
    style = Emphasis(*masks, as_mask(mark, frame, "mark"), mark_char, booktabs)
    header, body = _cells(frame, rows, columns, places, writer, style)
    sides = _sides(bty, booktabs)
    lines = [
        rf"\begin{{tabular}}{{{_column_types(align, vrule, sides, frame.shape[1], width)}}}",
        *_ruled(header, body, hrule, sides, booktabs),
        r"\end{tabular}",
    ]
    if wrap_as_table:
        caption = None if caption is None else _prose(caption, escape)
        lines = _floated(lines, table_position, caption, caption_position, centering, label)
    elif caption is not None or label is not None:
        warn("caption= and label= have no effect without wrap_as_table=True, here or in R.")
    return _deliver("\n".join(lines) + "\n", file)


def printed_table(table: TableLike | Result) -> TableLike:
    """A table as it is, or the one that a result prints."""
    if not isinstance(table, Result):
        return table
    if "table" in table and isinstance(frame := table["table"], pd.DataFrame):
        # The rows of a postHocTable are named "A vs B", so these two columns would say it twice.
        return frame.drop(columns=["better", "worse"], errors="ignore")
    fields = [name for name in table.keys() if isinstance(table[name], pd.DataFrame | pd.Series)]  # noqa: SIM118
    remedy = f" Pass one of its fields: {listing(fields)}." if fields else ""
    if hasattr(table, "to_latex"):
        remedy = " Call its to_latex()."
    raise TypeError(f"table must be a table, not a {type(table).__name__}.{remedy}")


def _prose(text: object, escape: bool) -> str:
    escaped = escape_prose(str(text)) if escape else str(text)
    if escaped != text:
        differences.LATEX_ESCAPED.note()
    return escaped


def _each(value: object, width: int, name: str) -> list[object]:
    """One entry for each printed column."""
    entries = as_list(value)
    if len(entries) not in (1, width):
        raise ValueError(
            f"{name} must have one entry, or one for each of the {width} printed columns "
            f"(the row names count), but has {len(entries)}."
        )
    return entries * (width // len(entries))


def _cells(
    frame: pd.DataFrame,
    rows: pd.Index | None,
    columns: pd.Index | None,
    digits: list[int],
    writer: CellWriter,
    style: Emphasis,
) -> tuple[list[str] | None, list[tuple[str, ...]]]:
    """The header, if it is printed, and the rows."""
    own = digits[rows is not None :]
    body = [style.apply(cells, j) for j, cells in enumerate(writer.columns(frame, own))]
    header = None if columns is None else list(map(writer.label, columns, own))
    if rows is not None:
        body.insert(0, [writer.label(row, digits[0]) for row in rows])
        header = None if header is None else ["", *header]
    if writer.labels_rounded:
        differences.LABELS_ROUNDED.follow_r(writer.r_compat)
    return header, list(zip(*body, strict=True))


def _sides(bty: str | Sequence[str] | None, booktabs: bool) -> set[str]:
    given = [side for item in as_list(bty or ()) for side in str(item)]
    sides = {choose(side, ("t", "b", "l", "r", "n"), "bty") for side in given}
    return sides - {"l", "r"} if booktabs else sides


def _rules(given: object, count: int, name: str, unit: str) -> list[int]:
    """The positions of inner rules. One after the last row or column is the border's business."""
    found = [] if given is None else [as_count(at, name, 0) for at in as_list(given)]
    if any(at > count for at in found):
        raise ValueError(f"{name}={max(found)} lies outside the table, which has {count} {unit}.")
    return [at for at in found if at < count]


def _column_types(align: object, vrule: object, sides: set[str], k: int, width: int) -> str:
    types = [str(entry) for entry in _each(align, width, "align")]
    for entry in types:
        if not re.fullmatch(r"([|@!>]|\{.*\}|\s)*[a-zA-Z]([|@!<]|\[.*\]|\{.*\}|\s)*", entry):
            raise ValueError(f"align={entry!r} is not one LaTeX column type, such as 'r'.")
    rules = _rules(vrule, k, "vrule", "columns")
    if len(as_list(align)) > 1 or rules != sorted(rules):
        differences.LATEX_LAYOUT.note()
    inner = "".join(entry + "|" * rules.count(j) for j, entry in enumerate(types, 1 + k - width))
    return "|" * ("l" in sides) + inner + "|" * ("r" in sides)


def _ruled(
    header: list[str] | None,
    body: list[tuple[str, ...]],
    hrule: object,
    sides: set[str],
    booktabs: bool,
) -> list[str]:
    top, middle, bottom = (
        (r"\toprule", r"\midrule", r"\bottomrule") if booktabs else (r"\hline",) * 3
    )
    rules = {*_rules(hrule, len(body), "hrule", "rows"), *([0] if booktabs else [])}
    lines = [top] if "t" in sides else []
    for i, cells in enumerate([header, *body]):
        if cells is not None:
            line = " & ".join(cells) + r" \\"
            if line.lstrip()[0] in "[*" and lines and lines[-1] != r"\hline":
                differences.LATEX_ESCAPED.note()
                line = "{}" + line  # Or it would be an argument of what ends the line above.
            lines += [line, middle] if i in rules else [line]
    return [*lines, bottom] if "b" in sides else lines


def _floated(
    lines: list[str],
    position: str,
    caption: str | None,
    caption_position: str,
    centering: bool,
    label: str | None,
) -> list[str]:
    above = choose(caption_position, ("t", "b"), "caption_position") == "t"
    captions = [] if caption is None else [rf"\caption{{{caption}}}"]
    return [
        rf"\begin{{table}}[{position}]",
        *([r"\centering"] if centering else []),
        *(captions + lines if above else lines + captions),
        *([] if label is None else [rf"\label{{{label}}}"]),
        r"\end{table}",
    ]


def _deliver(text: str, file: str | PathLike[str] | Literal[False] | None) -> str:
    warn_of_scripts(text)
    if file is None:
        print(text, end="")
    elif file is not False:
        write_whole(file, text)
    return text
