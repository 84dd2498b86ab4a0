"""The width of a figure or table on a paper's page."""

from typing import Literal, TypeAlias

from scmamp._core.arguments import as_number, choose
from scmamp._options import named

#: One column of a two-column page, both columns, or a number of inches.
Width: TypeAlias = Literal["column", "page"] | float

#: The usual two-column styles have columns of 3.25 to 3.5 inches, in 6.75 to 7.2 inches of text.
INCHES = {"column": 3.3, "page": 6.75}
_NARROWEST, _WIDEST = 1.5, 50


def as_inches(width: object) -> float | None:
    """A width in inches. None, which leaves the width open, stays None."""
    if width is None:
        return None
    if isinstance(width, str):
        return INCHES[choose(width, INCHES, "width")]
    inches = as_number(width, "width")
    if not _NARROWEST <= inches <= _WIDEST:
        raise ValueError(
            f"{named('width')} is in inches, from {_NARROWEST} to {_WIDEST}, or 'column' or "
            f"'page'; not {inches:g}."
        )
    return inches
