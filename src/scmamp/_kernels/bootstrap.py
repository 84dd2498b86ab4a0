"""The interquartile mean, and the stratified bootstrap of Agarwal et al. (2021)."""

from collections.abc import Iterator

import numpy as np

from scmamp._kernels.arrays import Floats, Ints

_CHUNK_CELLS = 1 << 18


def interquartile_mean(values: Floats) -> Floats:
    """The mean along the last axis without a quarter, rounded down, at each end."""
    n = values.shape[-1]
    return np.asarray(np.sort(values)[..., n // 4 : n - n // 4].mean(axis=-1))


def stratified_resamples(values: Floats, sizes: Ints, count: int, seed: int) -> Iterator[Floats]:
    """`count` samples as rows, a few at a time. `values` holds strata of these `sizes` in turn."""
    starts, lengths = (sizes.cumsum() - sizes).repeat(sizes), sizes.repeat(sizes)
    random, step = np.random.default_rng(seed), max(_CHUNK_CELLS // len(values), 1)
    for done in range(0, count, step):
        shares = random.random((min(step, count - done), len(values)))
        yield values[starts + (shares * lengths).astype(np.intp)]
