"""The small part of R's formula language that tests use: ``y ~ g``, ``y ~ g | b``, ``y ~ 1``."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._core.inputs import as_frame
from scmamp._core.types import TableLike, VectorLike

_CALL = re.compile(r"(factor|as\.factor|Pair)\((.*)\)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Formula:
    """The terms of a formula, response first, and the rows that they refer to."""

    terms: list[str]
    frame: pd.DataFrame

    def column(self, term: str) -> "pd.Series[Any]":
        """The column that a term names, plainly, in backticks or inside ``factor()``."""
        names = [str(name) for name in self.frame.columns]
        if _bare(term) in names:
            return self.frame.iloc[:, names.index(_bare(term))]
        call = _CALL.fullmatch(term)
        if call and call[1] != "Pair":
            return self.column(call[2].strip())
        raise ValueError(
            f"The formula's term {quote(term)} is not a column of data, which has "
            f"{listing(names, 30)}. A term is one column's name: compute anything else first."
            + suggestion(term, names)
        )

    @property
    def names(self) -> list[str]:
        """The terms as a report shows them."""
        return [_bare(term) for term in self.terms]

    @property
    def pair(self) -> list[str]:
        """The two terms of a response ``Pair(x, y)``; none for any other response."""
        call = _CALL.fullmatch(self.terms[0])
        return _split(call[2], ",") if call and call[1] == "Pair" else []


def read_formula(
    text: str, data: TableLike | None, subset: VectorLike | None, *shapes: str
) -> Formula:
    """Parse a formula that must look like one of `shapes`, such as ``"y ~ g | b"``."""
    sides = _split(text, "~")
    terms = [sides[0], *_split(sides[-1], "|")]
    if len(sides) != 2 or len(terms) != 2 + shapes[0].count("|") or not all(terms):
        raise ValueError(
            f"{text!r} is not a formula of the form {' or '.join(map(repr, shapes))}. "
            "Pass the values themselves, or such a formula with data=."
        )
    if data is None:
        raise TypeError(f"The formula {text!r} needs data=, a table with those columns.")
    frame = as_frame(data)
    if subset is not None:
        keep = np.asarray(subset)
        if keep.dtype != bool or keep.shape != (len(frame),):
            raise ValueError("subset must hold True or False for each row of data.")
        frame = frame[keep]
    return Formula(terms, frame)


def _split(text: str, mark: str) -> list[str]:
    """The parts between the marks that stand outside backticks."""
    outside = re.escape(mark) + r"(?=(?:[^`]*`[^`]*`)*[^`]*$)"
    return [part.strip() for part in re.split(outside, text)]


def _bare(term: str) -> str:
    return term[1:-1] if re.fullmatch("`[^`]*`", term) else term
