"""A table of runs as text, which every format then sets in its own way."""

import math
from dataclasses import dataclass

import numpy as np

from scmamp._core.types import Floats

#: What stands for a result that is missing.
MISSING = "n/a"
#: Numbers are written without an exponent if they all lie within these limits.
_SMALLEST_FIXED, _LARGEST_FIXED = 0.001, 1e5


@dataclass(frozen=True)
class Cell:
    center: str
    #: In brackets, or empty where there is none.
    spread: str
    mark: str
    is_best: bool

    def __str__(self) -> str:
        return " ".join(filter(None, (self.center, self.spread, self.mark)))


@dataclass(frozen=True)
class Grid:
    """The texts of a table. The control's column is the last."""

    corner: str
    algorithms: list[str]
    problems: list[str]
    cells: list[list[Cell]]
    #: The footer's own label, and then an entry for each algorithm.
    footer: list[str]
    caption: str


def written(center: Floats, spread: Floats, digits: int) -> list[list[tuple[str, str]]]:
    """The texts of each centre and spread.

    A row has one number of decimals. If any centre is very large or very small, the whole table
    has exponents instead.
    """
    sizes = [np.abs(row[np.isfinite(row) & (row != 0)]) for row in center]
    is_fixed = all(((row >= _SMALLEST_FIXED) & (row < _LARGEST_FIXED)).all() for row in sizes)
    texts = []
    for centers, spreads, row in zip(center, spread, sizes, strict=True):
        if is_fixed:
            formats = [f"z.{_decimals(row, digits)}f"] * 2
        else:
            formats = [f"z.{digits - 1}e", f"z.{max(0, digits - 2)}e"]
        texts.append(
            [
                (
                    _number(middle, formats[0]),
                    "" if np.isnan(wide) else f"({_number(wide, formats[1])})",
                )
                for middle, wide in zip(centers, spreads, strict=True)
            ]
        )
    return texts


def _decimals(sizes: Floats, digits: int) -> int:
    """Enough to give a row's middle value its digits, and its smallest value all but one."""
    if not len(sizes):
        return digits - 1
    middle, smallest = (math.ceil(math.log10(size)) for size in (np.median(sizes), sizes.min()))
    return max(0, digits - middle, digits - 1 - smallest)


def _number(value: float, form: str) -> str:
    return MISSING if np.isnan(value) else format(value, form)
