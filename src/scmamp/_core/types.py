"""Type aliases shared by the whole package."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]


class ArrayLike(Protocol):
    """What NumPy reads as an array: its own arrays, and pandas' and polars' frames and series."""

    def __array__(self) -> NDArray[Any]: ...


#: A Series, a 1-D array or a list.
VectorLike: TypeAlias = ArrayLike | Sequence[Any]
#: A pandas or polars frame, a 2-D array, a list of rows or a dict of columns.
TableLike: TypeAlias = ArrayLike | Sequence[VectorLike] | Mapping[Any, VectorLike]
#: A column's name, or its 1-based position as in R.
Column: TypeAlias = str | int
Columns: TypeAlias = Column | Sequence[Column]

Alternative: TypeAlias = Literal["two.sided", "greater", "less"]
ALTERNATIVES: tuple[Alternative, ...] = get_args(Alternative)
