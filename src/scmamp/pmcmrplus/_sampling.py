"""Random draws that are R's own: ``seed=1`` here gives those of ``set.seed(1)`` there."""

from collections.abc import Callable

import numpy as np

from scmamp._core.arguments import as_count
from scmamp._core.types import Floats, Ints
from scmamp._rlang.random import RStream

MOST_DRAWS = 10**7
_CELLS_AT_ONCE = 1 << 21


def as_draws(value: object, name: str) -> int:
    draws = as_count(value, name)
    if draws > MOST_DRAWS:
        raise ValueError(f"{name} can be at most {MOST_DRAWS:,}, not {value}.")
    return draws


def batches(draws: int, cells: int) -> list[int]:
    """The sizes of batches that fit in memory, if each draw takes so many `cells`."""
    size = max(1, _CELLS_AT_ONCE // cells)
    return [min(size, draws - start) for start in range(0, draws, size)]


def permuted(
    statistic: Callable[[Ints], Floats], n: int, draws: int, seed: int, cells: int
) -> Floats:
    """The statistic, which takes rows of positions, for random permutations of `n` values."""
    stream = RStream(seed)
    return np.concatenate([statistic(stream.permutations(n, b)) for b in batches(draws, cells)])
