"""How a saved report is to look, and what its files are called."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from scmamp._core.arguments import as_positive, choose
from scmamp._core.columns import as_list
from scmamp._core.widths import INCHES, as_inches
from scmamp._options import option

Side: TypeAlias = Literal["left", "right"]
FigureName: TypeAlias = Literal[
    "ranking",
    "panel",
    "intervals",
    "pvalues",
    "matrix",
    "scatter",
    "posteriors",
    "profiles",
    "boxes",
    "iqm",
]
FIGURES: tuple[FigureName, ...] = get_args(FigureName)
#: In inches. A width below the widest column's is that of a column on a page of two.
COLUMN, PAGE, _WIDEST_COLUMN = INCHES["column"], INCHES["page"], 4.0


@dataclass(frozen=True)
class Look:
    """The checked options of `Comparison.save`."""

    #: In inches. None gives each figure the size that it needs.
    width: float | None = None
    #: The start of every file's name and of every LaTeX label.
    prefix: str = ""
    highlight: str | None = None
    best: Side = "left"
    linewidth: float = 1.0
    figures: tuple[FigureName, ...] = FIGURES

    @property
    def two_columns(self) -> bool:
        """Whether the report is made for a page of two columns."""
        return self.width is not None and (self.width <= _WIDEST_COLUMN or self.width == PAGE)

    @property
    def column(self) -> float:
        """The width beyond which a table or figure spans both columns."""
        return self.width if self.width is not None and self.width <= _WIDEST_COLUMN else COLUMN

    @property
    def page(self) -> float:
        """The width that nothing may exceed."""
        return self.width if self.width is not None and self.width > _WIDEST_COLUMN else PAGE


def as_look(
    width: object = None,
    prefix: object = "",
    highlight: object = None,
    best: object = "left",
    linewidth: object = 1.0,
    figures: object = None,
) -> Look:
    if not isinstance(prefix, str) or not re.fullmatch("([A-Za-z0-9][A-Za-z0-9_-]{0,39})?", prefix):
        raise ValueError(
            f"{option('prefix', prefix)} cannot start the names of files and LaTeX labels. Begin "
            "with a letter or digit, and use at most 40 Latin letters, digits, - and _."
        )
    wanted = FIGURES if figures is None else as_list(figures)
    return Look(
        width=as_inches(width),
        prefix=f"{prefix}-" if prefix[-1:].isalnum() else prefix,
        highlight=None if highlight is None else str(highlight),
        best=choose(best, get_args(Side), "best"),
        linewidth=as_positive(linewidth, "linewidth"),
        figures=tuple(choose(name, FIGURES, "figures") for name in wanted),
    )
