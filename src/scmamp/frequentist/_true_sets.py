"""Which hypotheses about pairs can be true together."""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmamp._alerts import listing
from scmamp._core.arguments import as_count
from scmamp._differences.frequentist import REPEATED_SETS
from scmamp._kernels.adjust import shaffer_counts
from scmamp._kernels.pairs import pairs_of
from scmamp.frequentist._corrections import check_shaffer_size

_SETS_LIMIT = 10


def shafferCounts(k: int) -> list[int]:
    """How many of the hypotheses about pairs of `k` algorithms can be true at once.

    References
    ----------
    Shaffer, J. P. (1986). Modified sequentially rejective multiple test procedures. Journal of the
    American Statistical Association, 81, 826-831.

    Examples
    --------
    >>> shafferCounts(4)
    [0, 1, 2, 3, 6]
    """
    k = as_count(k, "k")
    check_shaffer_size(k)
    return list(shaffer_counts(k).tolist())


def exhaustiveSets(set: Iterable[Hashable]) -> list[NDArray[Any]]:
    """Every set of pairs that can be exactly the equal ones, for up to 10 elements.

    Each is an array with two rows and a column for each pair. `adjustBergmannHommel` does not
    need them.

    References
    ----------
    Bergmann, B. and Hommel, G. (1988). Improvements of general multiple test procedures for
    redundant systems of hypotheses. In Multiple Hypotheses Testing, 100-115. Springer.

    Examples
    --------
    >>> [pairs.T.tolist() for pairs in exhaustiveSets([1, 2, 3])]
    [[[1, 2], [1, 3], [2, 3]], [[1, 2]], [[1, 3]], [[2, 3]]]
    """
    if isinstance(set, str) or not isinstance(set, Iterable):
        raise TypeError(f"set must list the elements, such as [1, 2, 3], but is {set!r}.")
    elements = pd.Index(list(itertools.islice(set, _SETS_LIMIT + 1)))
    if len(elements) > _SETS_LIMIT:
        raise ValueError(
            f"set can have at most {_SETS_LIMIT} elements. adjustBergmannHommel goes further."
        )
    if not elements.is_unique:
        raise ValueError(f"set repeats {listing(elements[elements.duplicated()])}.")
    if len(elements) >= 5:
        REPEATED_SETS.note()
    pairs = pairs_of(len(elements))
    labelled = elements.to_numpy()[[pairs.first, pairs.second]]
    blocks = np.array(list(_partitions(len(elements))))
    together = blocks[:, pairs.first] == blocks[:, pairs.second]
    return [labelled[:, chosen] for chosen in together if chosen.any()]


def _partitions(size: int) -> Iterator[list[int]]:
    """Each partition, as the block number of each element."""
    if not size:
        yield []
        return
    for blocks in _partitions(size - 1):
        for block in range(max(blocks, default=-1) + 2):
            yield [*blocks, block]
