"""R's rejection sampling of whole numbers, from the 16-bit pieces of its uniform numbers.

To draw a number below a limit, R keeps as many bits as the limit needs, and tries again until they
fit. Each function returns its numbers, and how many pieces they used.
"""

import functools
import math
from collections.abc import Iterable
from operator import length_hint
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Pieces: TypeAlias = NDArray[np.int32]

#: Above this limit, a try takes two pieces.
_ONE_PIECE = 2**15
#: Up to this limit, Python's own loop is quicker than NumPy's calls.
_SHORT = 128


def most_pieces(count: int, limit: int) -> int:
    """A supply for `count` numbers. Half of the tries fit, so it runs out once in 1e30 or less."""
    return (3 * count + 256) * (2 if limit > _ONE_PIECE else 1)


def below(pieces: Pieces, limits: Iterable[int]) -> tuple[list[int], int]:
    """For each limit, a whole number below it."""
    supply, chosen = iter(pieces.tolist()), []
    for limit in limits:
        mask = (1 << (limit - 1).bit_length()) - 1
        for piece in supply:
            number = (piece if limit <= _ONE_PIECE else piece << 16 | next(supply)) & mask
            if number < limit:
                chosen.append(number)
                break
    return chosen, len(pieces) - length_hint(supply)


def countdowns(pieces: Pieces, n: int, count: int) -> tuple[Pieces, int]:
    """`count` rows, each with a number below n, one below n - 1, and so on down to 1."""
    if not _SHORT < n <= _ONE_PIECE:
        numbers, used = below(pieces, [*range(n, 0, -1)] * count)
        return np.array(numbers, dtype=np.int32).reshape(count, n), used
    rows, used = np.empty((count, n), dtype=np.int32), 0
    for row in rows:
        limit = n
        while limit > _SHORT:
            found, taken = _with_same_bits(pieces[used:], limit)
            row[n - limit :][: len(found)] = found
            limit, used = limit - len(found), used + taken
        row[-limit:], taken = below(pieces[used:][: most_pieces(limit, limit)], range(limit, 0, -1))
        used += taken
    return rows, used


def _with_same_bits(pieces: Pieces, limit: int) -> tuple[Pieces, int]:
    """The start of a countdown, at most as far as its limits need the same number of bits.

    A try fits if the fits before it are fewer than its room below the first limit. From a guess of
    which tries fit, that rule gives a better one, which is right for at least one more try. A guess
    that it leaves unchanged is right throughout, and about five rounds find it.
    """
    span, expected = _expected_fits(limit)
    numbers = pieces[: len(expected)] & (span - 1)
    room = limit - numbers
    fits = expected < room
    guess = b""
    while guess != fits.tobytes():
        guess = fits.tobytes()
        np.less(np.add.accumulate(fits[:-1], dtype=np.int32), room[1:], out=fits[1:])
    wanted = limit - span // 2
    places = fits.nonzero()[0][:wanted]
    return numbers[places], int(places[-1]) + 1 if len(places) == wanted else len(numbers)


@functools.lru_cache(maxsize=64)
def _expected_fits(limit: int) -> tuple[int, Pieces]:
    """The values that the limit's bits can hold, and the fits to expect before each likely try."""
    span = 1 << (limit - 1).bit_length()
    tries = span * math.log(2 * limit / span)
    before = np.arange(math.ceil(tries + 2 * math.sqrt(tries)))
    return span, (-limit * np.expm1(-before / span)).astype(np.int32)
