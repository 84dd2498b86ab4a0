"""The formulas that tests take: ``y ~ g``, ``y ~ g | b``, ``y ~ 1`` and ``Pair(x, y) ~ 1``."""

from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import suggestion
from scmamp._core.inputs import as_frame
from scmamp._core.types import TableLike, VectorLike
from scmamp._rlang.syntax import Call, Name, Node, deparse, parse_formula


class FormulaOptions(TypedDict, total=False):
    """R's name for a formula that is passed first, and the rows of `data` to use."""

    formula: str
    subset: VectorLike


@dataclass(frozen=True, eq=False)
class Formula:
    """The terms of a formula, response first, and the rows that they refer to."""

    terms: list[Node]
    frame: pd.DataFrame

    def column(self, term: Node) -> "pd.Series[Any]":
        """The column that a term names, plainly, in backticks or inside ``factor()``."""
        match term:
            case Call("factor" | "as.factor", (inner,)):
                return self.column(inner)
        name, names = term_name(term), [str(name) for name in self.frame.columns]
        if name not in names:
            raise ValueError(
                f"The formula's term {quote(name)} is not a column of data, which has "
                f"{listing(names, 30)}. A term is one column's name: compute anything else first."
                + suggestion(name, names)
            )
        return self.frame.iloc[:, names.index(name)]

    @property
    def names(self) -> list[str]:
        return [term_name(term) for term in self.terms]


def term_name(term: Node) -> str:
    """A term as a report shows it."""
    return term.text if isinstance(term, Name) else deparse(term)


def read_formula(
    text: str, data: TableLike | None, subset: VectorLike | None, *shapes: str
) -> Formula:
    """Parse a formula that must look like one of `shapes`, such as ``"y ~ g | b"``."""
    if data is None and "~" in text:
        raise TypeError(f"The formula {text!r} needs data=, a table with those columns.")
    frame = pd.DataFrame() if data is None else as_frame(data)
    terms: list[Node] = []
    match parse_formula(text, map(str, frame.columns)) if "~" in text else None:
        case Call("~", (response, Call("|", (groups, blocks)))):
            terms = [response, groups, blocks]
        case Call("~", (response, groups)):
            terms = [response, groups]
    if len(terms) != 2 + shapes[0].count("|"):
        raise ValueError(
            f"{text!r} is not a formula of the form {' or '.join(map(repr, shapes))}. "
            "Pass the values themselves, or such a formula with data=."
        )
    if subset is not None:
        keep = np.asarray(subset)
        if keep.dtype != bool or keep.shape != (len(frame),):
            raise ValueError("subset must hold True or False for each row of data.")
        frame = frame[keep]
    return Formula(terms, frame)
