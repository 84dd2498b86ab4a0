"""Bold, italic and marked cells of a LaTeX table."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.inputs import as_frame, is_vector
from scmamp._core.types import Bools, TableLike
from scmamp._differences import tables as differences
from scmamp.tables._labels import as_row, is_unlabelled


def as_mask(mask: TableLike | None, frame: pd.DataFrame, name: str) -> Bools:
    if mask is None:
        return np.zeros(frame.shape, dtype=bool)
    given = as_row(mask) if is_vector(mask) else as_frame(mask, name)
    for axis, (own, wanted) in enumerate(zip(given.axes, frame.axes, strict=True)):
        matched = own.is_unique and not is_unlabelled(own) and own.isin(wanted).all()
        if matched and not own.equals(wanted):
            differences.LATEX_LAYOUT.note()
            given = given.astype(object).reindex(wanted, axis=1 if axis else 0)
        elif _is_shifted(own, wanted):
            raise ValueError(
                f"{name} has labels that the table lacks ({listing(own[~own.isin(wanted)])}), and "
                "others in another place. Give it the table's labels, or pass an array."
            )
    if given.shape != frame.shape:
        raise ValueError(
            f"{name} has shape {given.shape}, but the table has {frame.shape}. Give it the same "
            "shape, or labels that the table has."
        )
    gaps = given.isna().to_numpy()
    cells = np.where(gaps, False, given.to_numpy(dtype=object))
    if not ((cells == 0) | (cells == 1)).all():
        raise TypeError(f"{name} must hold True and False, as booleanMatrix() or p < 0.05 gives.")
    if gaps.any():
        differences.LATEX_LAYOUT.note()
    return cells.astype(bool)


def _is_shifted(own: pd.Index, wanted: pd.Index) -> bool:
    """Whether matching by position would pair a label with another, although both are there."""
    if is_unlabelled(own) or is_unlabelled(wanted) or len(own) != len(wanted):
        return False
    return any(mine != its for mine, its in zip(own, wanted, strict=True) if mine in wanted)


@dataclass(frozen=True)
class Emphasis:
    """Which cells stand out, and how."""

    bold: Bools
    italic: Bools
    mark: Bools
    mark_char: str
    booktabs: bool

    def apply(self, cells: list[str], column: int) -> list[str]:
        fonts = (r"\bfseries ", r"\itshape ") if self.booktabs else (r"\bf ", r"\it ")
        bold, italic, mark = (mask[:, column] for mask in (self.bold, self.italic, self.mark))
        styled = list(cells)
        for i in np.flatnonzero(mark):
            styled[i] += self._raised()
        for i in np.flatnonzero(bold | italic):
            styled[i] = f"{{{fonts[0] * int(bold[i])}{fonts[1] * int(italic[i])}{styled[i]}}}"
        return styled

    def _raised(self) -> str:
        if re.fullmatch(r"[^%#&$_^'{}\\\s]|\\[a-zA-Z]+|\\.|\{.*\}", self.mark_char):
            return f"$^{self.mark_char}$"
        differences.LATEX_ESCAPED.note()
        return "$^{" + re.sub(r"(?<!\\)([%#&$])", r"\\\1", self.mark_char) + "}$"
