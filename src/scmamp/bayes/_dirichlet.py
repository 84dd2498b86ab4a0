"""The weights of the signed-rank test: Dirichlet(s, 1, ..., 1) draws, as gamma variates.

Each function gives them a chunk at a time, with a row for each draw and a column for each value in
ascending order. They are not divided by their sums.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

import numpy as np

from scmamp._core.types import Floats

#: Weights handled at a time: few enough to stay in the processor's cache.
_CHUNK = 2**15
#: R's stream has a fixed cost for each request, so it is asked for more at a time.
_R_CHUNK = 2**19
#: The most weights that the pairs of one table share, which take 160 MB.
_MOST_SHARED = 20_000_000

#: A chunk of exponential variates, and a gamma variate for each of its rows.
_Variates = tuple[Floats, Floats]
_shared: ContextVar[dict[tuple[float, ...], list[_Variates]] | None] = ContextVar(
    "shared", default=None
)


@contextlib.contextmanager
def sharing_variates() -> Iterator[None]:
    """In this block, a test with the seed and size of the one before it reuses its variates."""
    token = _shared.set({})
    try:
        yield
    finally:
        _shared.reset(token)


def numpy_weights(values: Floats, s: float, nsim: int, seed: int) -> Iterator[Floats]:
    """From NumPy's generator. The first of `values` is the prior's, and has the shape `s`."""
    place_of_prior = np.count_nonzero(values < values[0])
    for weights, gammas in _variates(len(values), s, nsim, seed):
        weights[:, place_of_prior] = gammas
        yield weights


def r_weights(values: Floats, s: float, nsim: int, seed: int) -> Iterator[Floats]:
    """From R's generator, which draws one weight for each of `values` in their given order."""
    from scmamp._rlang.random import RStream

    stream, ascending = RStream(seed), np.argsort(values, kind="stable")
    shapes = [s] + [1.0] * (len(values) - 1)
    for rows in _chunk_sizes(nsim, _R_CHUNK // len(values)):
        yield stream.rgamma(rows * len(values), shapes).reshape(rows, -1)[:, ascending]


def _variates(size: int, s: float, nsim: int, seed: int) -> Iterator[_Variates]:
    """The caller may overwrite the exponential variates."""
    rng = np.random.default_rng(seed)
    fresh = (
        (rng.standard_exponential((rows, size)), rng.standard_gamma(s, rows))
        for rows in _chunk_sizes(nsim, _CHUNK // size)
    )
    shared, key = _shared.get(), (size, s, nsim, seed)
    if shared is None or size * nsim > _MOST_SHARED:
        return fresh
    if key not in shared:
        shared.clear()
        shared[key] = list(fresh)
    return ((exponentials.copy(), gammas) for exponentials, gammas in shared[key])


def _chunk_sizes(total: int, most: int) -> list[int]:
    most = max(most, 1)
    return [min(most, total - start) for start in range(0, total, most)]
