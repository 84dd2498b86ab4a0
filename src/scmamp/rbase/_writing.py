"""Printing and writing as R does."""

import io
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from scmamp._core.files import write_whole
from scmamp._core.printing import format_grid, format_result_frame
from scmamp._core.results import Result
from scmamp._rlang.numbers import format_number
from scmamp.rbase._reading import File
from scmamp.rbase._tables import data_frame
from scmamp.rbase._text import formatted, sprintf
from scmamp.rbase._values import Vector, has_names, is_text, labels_of, text_of, vector
from scmamp.rbase._vectors import c

_WIDTH = 80
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"${mark}$" for mark in "<>|"},
    "\\": r"$\backslash$",
    "^": r"\verb|^|",
    "~": r"\~{}",
}


def show(x: Any, digits: int = 7, row_names: bool = True) -> None:
    """Print a value in R's layout, whole."""
    if isinstance(x, pd.DataFrame) and not row_names:
        x = x.set_axis([""] * len(x))
    print(_shown(x, int(digits), ""))


def _shown(x: Any, digits: int, path: str) -> str:
    if x is None:
        return "NULL"
    if isinstance(x, Result):
        return str(x)
    if isinstance(x, pd.DataFrame):
        return _table(x, digits)
    if isinstance(x, Mapping):
        parts = {f"{path}${name}": item for name, item in x.items()}
    elif isinstance(x, list):
        parts = {f"{path}[[{number}]]": item for number, item in enumerate(x, 1)}
    else:
        return _vector(vector(x), digits)
    return "\n".join(f"{name}\n{_shown(item, digits, name)}\n" for name, item in parts.items())


def _table(frame: pd.DataFrame, digits: int) -> str:
    if frame.index.nlevels > 1:
        return format_result_frame(frame)
    rows, names = labels_of(frame.index), labels_of(frame.columns)
    if not has_names(frame.columns):
        names = [f"[,{number}]" for number in range(1, len(names) + 1)]
        rows = rows if has_names(frame.index) else [f"[{n},]" for n in range(1, len(rows) + 1)]
    cells = [formatted(column, digits) for _, column in frame.items()]
    return format_grid(rows, [[name, *texts] for name, texts in zip(names, cells, strict=True)])


def _vector(values: Vector, digits: int) -> str:
    if not len(values):
        return "character(0)" if values.dtype == object else "numeric(0)"
    cells, is_quoted = formatted(values, digits), is_text(values) and values.dtype != "category"
    if is_quoted:
        cells = [text if pd.isna(v) else f'"{text}"' for v, text in zip(values, cells, strict=True)]
    names = labels_of(values.index) if has_names(values.index) else []
    width, margin = max(map(len, names + cells)), len(f"[{len(cells)}]")
    step = max(1, (_WIDTH - (0 if names else margin)) // (width + 1))
    lines = []
    for start in range(0, len(cells), step):
        part = slice(start, start + step)
        if names:
            lines += ["".join(f"{text:>{width}} " for text in row[part]) for row in (names, cells)]
        else:
            padded = (text.ljust(width) if is_quoted else text.rjust(width) for text in cells[part])
            lines.append(" ".join([f"[{start + 1}]".rjust(margin), *padded]))
    if values.dtype == "category":
        lines.append(" ".join(["Levels:", *map(str, values.cat.categories)]))
    return "\n".join(lines)


def _emit(text: str, file: File | None, append: bool = False) -> None:
    if file is None:
        print(text, end="")
        return
    path = Path(file)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, (path.read_bytes() if append and path.exists() else b"") + text.encode())


def cat(*parts: Any, sep: str = " ", file: File | None = None, append: bool = False) -> None:
    """Print values with `sep` between them, and numbers to 7 significant digits."""
    items = [item for part in parts for item in (part if isinstance(part, list) else [part])]
    cells = [cell for item in items for cell in c(item)]
    texts = [format_number(cell) if isinstance(cell, float) else text_of(cell) for cell in cells]
    _emit(sep.join(texts) + "\n" * ("\n" in sep and bool(texts)), file, append)


def write_csv(
    x: Any,
    file: File | None = None,
    *,
    sep: str = ",",
    dec: str = ".",
    row_names: bool = True,
    col_names: bool = True,
    corner: bool = True,
    quote: bool | None = True,
    na: str = "NA",
    append: bool = False,
) -> None:
    """R's ``write.csv`` and its relatives, with numbers to 15 significant digits.

    With `corner`, the row names have an empty heading. ``quote=None`` quotes only where it must.
    """
    if not isinstance(x, pd.DataFrame):
        x = data_frame(x if isinstance(x, Mapping) else {"x": x})

    def quoted(text: str) -> str:
        needs = quote or (quote is None and any(mark in text for mark in (sep, '"', "\n")))
        return '"' + text.replace('"', '""') + '"' if needs else text

    def field(cell: Any) -> str:
        if isinstance(cell, str):
            return quoted(cell)
        return na if pd.isna(cell) else text_of(cell).replace(".", dec)

    names = [name if has_names(x.columns) else f"V{name}" for name in labels_of(x.columns)]
    columns = [[*map(field, column)] for _, column in x.items()]
    if row_names:
        columns.insert(0, [*map(quoted, labels_of(x.index))])
    heading = [[*map(quoted, [""] * (row_names and corner) + names)]] if col_names else []
    rows = [*heading, *zip(*columns, strict=True)]
    _emit("".join(sep.join(row) + "\n" for row in rows), file, append)


def xtable(
    x: pd.DataFrame,
    *,
    caption: str | None = None,
    label: str | None = None,
    align: Any = None,
    digits: Any = 2,
    row_names: bool = True,
    booktabs: bool = False,
    file: File | None = None,
) -> None:
    """Print the LaTeX table that R's xtable prints. `digits` and `align` start at the row names."""
    places = pd.Series(digits).tolist() * (x.shape[1] + 1)
    columns = [[_escaped(text) for text in ["", *labels_of(x.index)]]]
    sides = ["r"]
    for j, (name, (_, column)) in enumerate(zip(labels_of(x.columns), x.items(), strict=True), 1):
        template = f"%.{abs(int(places[j]))}{'E' if places[j] < 0 else 'f'}"
        template = "%s" if column.dtype.kind != "f" else template
        cells = ["" if pd.isna(cell) else sprintf(template, cell) for cell in column]
        columns.append([_escaped(text) for text in [name, *cells]])
        sides.append("r" if column.dtype.kind in "fiu" else "l")
    layout = "".join(sides if align is None else vector(align))
    if not row_names:
        columns, layout = columns[1:], layout.lstrip("|")[1:]
    head, *body = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    top, middle, bottom = ("toprule", "midrule", "bottomrule") if booktabs else ("hline",) * 3
    lines = [r"\begin{table}[ht]", r"\centering", rf"\begin{{tabular}}{{{layout}}}"]
    lines += [f"  \\{top}", head, f"  \\{middle}", *body, f"  \\{bottom}", r"\end{tabular}"]
    lines += [rf"\caption{{{caption}}}"] if caption else []
    lines += [rf"\label{{{label}}}"] if label else []
    _emit("\n".join([*lines, r"\end{table}", ""]), file)


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


class Console:
    """Where a script prints, as R's ``sink`` redirects it.

    Making one lets the terminal show a character that it lacks as an escape, rather than fail.
    """

    def __init__(self) -> None:
        self._earlier: list[TextIO] = []
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    def sink(self, file: File | None = None, append: bool = False) -> None:
        """Send what is printed to a file or, without one, back to where it went before."""
        if file is not None:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            self._earlier.append(sys.stdout)
            sys.stdout = Path(file).open("a" if append else "w", encoding="utf-8")  # noqa: SIM115
        elif self._earlier:
            sys.stdout.close()
            sys.stdout = self._earlier.pop()

    def close(self) -> None:
        """End every redirection."""
        while self._earlier:
            self.sink()
