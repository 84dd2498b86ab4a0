"""R's random numbers."""

from typing import Any

import pandas as pd

from scmamp._rlang.random import RStream
from scmamp.rbase._values import Vector, has_names, is_scalar, recycled, vector
from scmamp.rbase._vectors import seq


class Random:
    """The numbers that R's default generator draws after ``set.seed(seed)``."""

    def __init__(self, seed: int) -> None:
        self._stream = RStream(int(seed))

    def runif(self, n: int, min: Any = 0, max: Any = 1) -> Vector:
        """Uniform draws."""
        low, high = recycled(min, int(n)), recycled(max, int(n))
        return low + (high - low) * self._stream.runif(int(n), 0, 1)

    def rnorm(self, n: int, mean: Any = 0, sd: Any = 1) -> Vector:
        """Normal draws."""
        return recycled(mean, int(n)) + recycled(sd, int(n)) * self._stream.rnorm(int(n), 0, 1)

    def rexp(self, n: int, rate: float = 1) -> Vector:
        """Exponential draws."""
        return pd.Series(self._stream.rexp(int(n), rate))

    def sample(self, x: Any, size: int | None = None, replace: bool = False) -> Vector:
        """Values drawn from `x`, or from 1 to `x` if it is a single number."""
        values = seq(1, x) if is_scalar(x) and not isinstance(x, str) else vector(x)
        drawn = values.iloc[self._stream.sample(len(values), size and int(size), replace)]
        return drawn if has_names(values.index) else drawn.reset_index(drop=True)
