"""Vectors and tables as R's console shows them."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from scmamp._rlang.numbers import as_character, format_number, format_numbers, format_p_values

_CONSOLE_WIDTH = 80
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}


def wrap(text: str, prefix: str = "") -> list[str]:
    """`text` in lines as long as those of R's reports."""
    lines = textwrap.wrap(text, 71, break_long_words=False, break_on_hyphens=False)
    return [prefix + line for line in lines]


def format_grid(rows: Sequence[str], columns: Sequence[Sequence[str]], justify: str = ">") -> str:
    """Row labels beside columns of text, each headed by its first item, folded at 80 wide."""
    margin = max(map(len, rows), default=0)
    labels = [label.ljust(margin) for label in ["", *rows]]
    blocks: list[list[str]] = []
    for column in columns:
        width = max(map(len, column))
        if not blocks or len(blocks[-1][0]) + 1 + width > _CONSOLE_WIDTH:
            blocks.append(labels)
        cells = zip(blocks[-1], column, strict=True)
        blocks[-1] = [f"{line} {cell:{justify}{width}}" for line, cell in cells]
    return "\n".join(line for block in blocks for line in block)


def format_frame(frame: pd.DataFrame, digits: int = 7) -> str:
    """A matrix or data frame, column by column."""
    rows = [" ".join(map(str, r)) if isinstance(r, tuple) else str(r) for r in frame.index]
    columns = [[str(name), *_cells(column, digits)] for name, column in frame.items()]
    return format_grid(rows, columns)


def format_result_frame(frame: pd.DataFrame) -> str:
    """A DataFrame as the matrix, data frame or k x k x groups array that R has in its place."""
    if frame.index.nlevels > 1:
        k = frame.shape[1]
        slices = (frame.iloc[start : start + k] for start in range(0, len(frame), k))
        return "\n".join(
            f", , {slice_name(frame.index.names, part.index[0])}\n\n"
            f"{format_frame(part.set_axis(frame.columns))}\n"
            for part in slices
        )
    if isinstance(frame.index, pd.RangeIndex) and not frame.index.equals(frame.columns):
        frame = frame.set_axis(["[1,]"] if len(frame) == 1 else frame.index + 1)
    return format_frame(frame)


def slice_name(levels: Iterable[object], row: Sequence[object]) -> str:
    """R's name for a group, such as ``h: 2; g: u``, from a row label (groups..., algorithm)."""
    values = [as_character(v) if isinstance(v, float) else str(v) for v in row[:-1]]
    pairs = zip(levels, values, strict=False)
    return "; ".join(value if level is None else f"{level}: {value}" for level, value in pairs)


def format_series(series: "pd.Series[Any]", digits: int = 7) -> str:
    """A named vector: a line of names over a line of values."""
    cells = _cells(series, digits)
    names = [str(name) for name in series.index]
    width = max(map(len, names + cells), default=0)
    step = max(1, _CONSOLE_WIDTH // (width + 1))
    return "\n".join(
        "".join(f"{text:>{width}} " for text in texts[start : start + step])
        for start in range(0, len(names), step)
        for texts in (names, cells)
    )


def format_value(value: object) -> str:
    """Any field of a result."""
    if isinstance(value, pd.DataFrame):
        return format_frame(value)
    if isinstance(value, pd.Series):
        return format_series(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        return format_number(float(value))
    return str(value)


def _cells(column: "pd.Series[Any]", digits: int) -> list[str]:
    if column.dtype.kind == "f":
        return format_numbers(column.to_numpy(dtype=float, na_value=math.nan), digits)
    return [str(cell) for cell in column]


def stars(p: float) -> str:
    """R's mark of how small a p-value is."""
    return next((mark for limit, mark in _STARS.items() if p <= limit), " ")


def star_legend(gap: str = "  ") -> str:
    """The line that explains `stars`, with `gap` after its colon."""
    steps = [*_STARS.items(), (1, " ")]
    return f"Signif. codes:{gap}0 " + " ".join(f"\u2018{mark}\u2019 {p}" for p, mark in steps)


def format_p_table(p: pd.DataFrame) -> str:
    """A matrix of pairwise p-values, with a dash where there is none."""
    cells = np.reshape(format_p_values(p.to_numpy().T.ravel(), 2), p.shape[::-1]).tolist()
    columns = [[str(name), *column] for name, column in zip(p.columns, cells, strict=True)]
    return format_grid([str(name) for name in p.index], columns, "<")
