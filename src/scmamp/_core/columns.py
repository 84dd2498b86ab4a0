"""Columns chosen by name or by R's 1-based position."""

from collections.abc import Iterable
from numbers import Real

import pandas as pd

from scmamp._alerts import listing
from scmamp._core.arguments import suggestion
from scmamp._options import option


def column_position(columns: pd.Index, wanted: object, name: str) -> int:
    """The 0-based position of the one column that the argument `name` asks for."""
    if isinstance(wanted, str):
        labels = [str(label) for label in columns.tolist()]
        if wanted not in labels:
            raise ValueError(
                f"{option(name, str(wanted))} is not a column. "
                f"The columns are {listing(labels, 30)}." + suggestion(wanted, labels)
            )
        return labels.index(wanted)
    if isinstance(wanted, bool) or not isinstance(wanted, Real) or not float(wanted).is_integer():
        raise TypeError(f"{name} must be one column's name or 1-based position, not {wanted!r}.")
    position = int(float(wanted))
    if position in columns and columns.get_loc(position) != position - 1:
        raise ValueError(
            f"{name}={position} is ambiguous: a number is a 1-based position, but another column "
            f"is called {position}. Give the column's name as text, such as {str(position)!r}."
        )
    if not 1 <= position <= len(columns):
        raise ValueError(
            f"{name}={position} is out of range: positions count from 1, as in R, "
            f"and there are {len(columns)} columns."
        )
    return position - 1


def column_positions(columns: pd.Index, wanted: object, name: str) -> list[int]:
    """The 0-based positions of one or more columns.

    As in R's scmamp, names come back in column order and numbers in the order given.
    """
    items = as_list(wanted)
    positions = [column_position(columns, item, name) for item in items]
    if len(set(positions)) < len(positions):
        raise ValueError(f"{name} gives a column more than once: {listing(items)}.")
    return sorted(positions) if all(isinstance(item, str) for item in items) else positions


def as_list(value: object) -> list[object]:
    """One value or several, as a list."""
    if isinstance(value, set | frozenset):
        raise TypeError(f"Give {listing(sorted(value, key=str))} as a list: a set has no order.")
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
