"""Type aliases shared by the whole package."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]

#: A pandas or polars frame, a 2-D array, a nested list or a dict of columns.
TableLike: TypeAlias = Any
#: A Series, a 1-D array or a list of numbers.
VectorLike: TypeAlias = Any
#: A column's name, or its 1-based position as in R.
Column: TypeAlias = str | int
Columns: TypeAlias = Column | Sequence[Column]

Alternative: TypeAlias = Literal["two.sided", "greater", "less"]
ALTERNATIVES: tuple[Alternative, ...] = get_args(Alternative)
