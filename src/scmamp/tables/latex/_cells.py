"""The text of a LaTeX table's cells: numbers as R's ``formatC`` writes them, and words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.latex_escape import escape_latex
from scmamp._differences import tables as differences
from scmamp._rlang.numbers import (
    as_character,
    format_number,
    format_numbers,
    format_significant,
    is_numeral,
)
from scmamp.tables._labels import label_text

FORMATS = ("g", "G", "f", "e", "E", "fg", "d", "s")


@dataclass
class CellWriter:
    """Writes cells in one format, and remembers the labels that R would write as numbers."""

    format: str
    na_as: str
    escape: bool
    r_compat: bool
    labels_rounded: bool = False

    def columns(self, table: pd.DataFrame, digits: list[int]) -> Iterator[list[str]]:
        """The cells, column by column. As in R, truth values among numbers alone are 0 and 1."""
        kinds = {dtype.kind for dtype in table.dtypes}
        has_text = not kinds <= set("fiub")
        numeric = "fiu" if has_text or kinds == {"b"} else "fiub"
        for (_, column), places in zip(table.items(), digits, strict=True):
            if column.dtype.kind not in numeric:
                yield [self._any(cell, places) for cell in column.tolist()]
                continue
            values = column.to_numpy(dtype=np.float64, na_value=np.nan).tolist()
            cells = [self.na_as if math.isnan(x) else self.number(x, places) for x in values]
            if has_text:
                self._compare_with_seven_digits(values, cells, places)
            yield cells

    def number(self, value: float, digits: int) -> str:
        if self.format == "s":
            return as_character(value)
        if math.isinf(value):
            return format_number(value).rjust(digits + 1)
        if digits < 15:  # As in R, noise in the last bits decides no rounding.
            value = float(f"{value:.15g}")
        value += 0.0
        if self.format == "d":
            if round(value) != math.trunc(value) or abs(value) >= 2**31:
                differences.LATEX_ROUNDING.note()
            return str(round(value)).rjust(digits + 1)
        if self.format == "fg":
            if (digits == 0 and 0 < abs(value) < 1e-4) or (digits <= 1 and 9.5 <= abs(value) < 10):
                differences.LATEX_ROUNDING.note()
            return format_significant(value, digits)
        if digits >= 15 and float(f"{value:.15g}") != value:
            differences.LATEX_ROUNDING.note()
        return f"{value:{digits + 1}.{digits}{self.format}}"

    def label(self, label: object, digits: int) -> str:
        """A row's or column's name."""
        text = label_text(label)
        written = self.text(text, digits)
        if is_numeral(text) and not math.isclose(
            float(self.number(float(text), digits)), float(text), rel_tol=1e-14
        ):
            self.labels_rounded = True
        return written

    def text(self, text: str, digits: int) -> str:
        if is_numeral(text):
            as_number = self.number(float(text), digits)
            if as_number == text or differences.LABELS_AS_NUMBERS.follow_r(self.r_compat):
                return as_number
        escaped = escape_latex(text, starts_row=False) if self.escape else text
        if escaped != text:
            differences.LATEX_ESCAPED.note()
        return escaped

    def _any(self, cell: Any, digits: int) -> str:
        if pd.isna(cell) is True:
            return self.na_as
        if isinstance(cell, bool | np.bool_):
            return str(cell).upper()
        if isinstance(cell, Real | Decimal):
            return self.number(float(cell), digits)
        return self.text(str(cell), digits)

    def _compare_with_seven_digits(
        self, values: list[float], cells: list[str], digits: int
    ) -> None:
        rounded = zip(format_numbers(values), cells, strict=True)
        if any(text != "NA" and self.number(float(text), digits) != cell for text, cell in rounded):
            differences.LATEX_ROUNDING.note()
