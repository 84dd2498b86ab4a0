"""The columns that stand for a variable in a model, under R's names."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import choose
from scmamp._core.types import Floats
from scmamp._designs.formulas import level_names

Contrasts = Literal["contr.treatment", "contr.SAS", "contr.sum", "contr.helmert", "contr.poly"]


@dataclass(frozen=True, eq=False)
class Coding:
    """A row for each level or value of a variable, and what each column adds to its name."""

    rows: Floats
    suffixes: list[str]


def indicators(levels: list[str]) -> Coding:
    return Coding(np.eye(len(levels)), levels)


def read_contrasts(given: Any, factor: str, levels: list[str]) -> str | Coding:
    """The name of one of R's codings, or the user's own contrasts."""
    if isinstance(given, str):
        return str(choose(given, get_args(Contrasts), "contrasts"))
    what = f"The contrasts of {quote(factor)}"
    try:
        table = pd.DataFrame(given)
        rows = table.to_numpy(dtype=float, copy=True)
    except (TypeError, ValueError):
        raise TypeError(f'{what} must be a name such as "contr.sum", or a matrix.') from None
    if len(rows) != len(levels) or not rows.size or not np.isfinite(rows).all():
        raise ValueError(f"{what} need a row of numbers for each level: {listing(levels)}.")
    labels = level_names(table.index)
    if not isinstance(table.index, pd.RangeIndex) and labels != levels and {*labels} == {*levels}:
        raise ValueError(f"{what} must have their rows in the order {listing(levels)}.")
    names = table.columns + 1 if isinstance(table.columns, pd.RangeIndex) else table.columns
    return Coding(rows, [str(name) for name in names])


def contrasts_of(levels: list[str], kind: str) -> Coding:
    """One column fewer than there are levels, so that they leave out the mean."""
    k = len(levels)
    numbers = [str(number) for number in range(1, k)]
    match kind:
        case "contr.treatment":
            return Coding(np.eye(k)[:, 1:], levels[1:])
        case "contr.SAS":
            return Coding(np.eye(k)[:, :-1], levels[:-1])
        case "contr.sum":
            return Coding(np.vstack([np.eye(k - 1), np.full(k - 1, -1)]), numbers)
        case "contr.helmert":
            return Coding(np.diag(np.arange(k))[:, 1:] - np.tri(k - 1, k).T, numbers)
    degrees = [".L", ".Q", ".C", *(f"^{number}" for number in numbers[3:])]
    return Coding(_polynomials(k)[:, 1:], degrees[: k - 1])


def _polynomials(k: int) -> Floats:
    """Orthonormal polynomials of the degrees 0 to k - 1 at k equally spaced points."""
    points = np.linspace(-1, 1, k)
    columns = np.full((k, k), k**-0.5)
    for degree in range(1, k):
        lower, column = columns[:, :degree], points * columns[:, degree - 1]
        for _ in range(2):  # The second pass takes out the rounding error of the first.
            column -= lower @ (column @ lower)
        columns[:, degree] = column / np.linalg.norm(column)
    return columns
