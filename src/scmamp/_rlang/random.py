"""R's default random stream: after ``set.seed``, the same draws as in R 3.6 and later.

The generator is NumPy's Mersenne Twister (Matsumoto and Nishimura 1998), with R's seeding. Each
method takes as many uniform numbers as R's function does, so calls can follow one another.
"""

import math
from collections.abc import Iterator, Sequence
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scmamp._rlang.variates import Floats, Lookahead, normal_quantile

#: R's seeds are its integers, whose lowest 32-bit value stands for NA.
LARGEST_SEED = 2**31 - 1
#: Positions of the stream that are worked on at a time: few enough for the processor's cache.
_BLOCK = 2**16
#: Above this population, R draws a small sample with replacement and redraws the repeats.
_LARGEST_POOL = 10**7


class RStream:
    """The state of R's generator after ``set.seed(seed)``. Give each thread its own."""

    def __init__(self, seed: int) -> None:
        if abs(seed) > LARGEST_SEED:
            raise ValueError(f"R's seeds lie between -{LARGEST_SEED} and {LARGEST_SEED}: {seed}.")
        # A congruential generator fills the state, after 51 steps whose values are not used.
        word, words = int(seed), []
        for _ in range(51 + 624):
            word = (69069 * word + 1) % 2**32
            words.append(word)
        self._twister = np.random.MT19937(0)
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[51:], dtype=np.uint32), "pos": 624},
        }
        self._unused: Floats = np.empty(0)

    def runif(self, n: int, min: float = 0, max: float = 1) -> Floats:
        """``runif(n, min, max)``. As in R, a constant takes nothing from the stream."""
        return np.full(n, float(min)) if min == max else min + (max - min) * self._take(n)

    def rnorm(self, n: int, mean: float = 0, sd: float = 1) -> Floats:
        """``rnorm(n, mean, sd)``, by inversion."""
        if sd == 0:
            return np.full(n, float(mean))
        uniforms = self._take(2 * n)
        return mean + sd * normal_quantile(uniforms[::2], uniforms[1::2])

    def rexp(self, n: int, rate: float = 1) -> Floats:
        """``rexp(n, rate)``."""
        draws = np.empty(n)
        done = 0
        while done < n:
            ahead = self._look_ahead(2 * (n - done))
            found, position = ahead.follow(ahead.exponentials, 0, n - done)
            draws[done : done + len(found)] = found
            done += len(found)
            self._take(position)
        return (1 / rate) * draws

    def rgamma(self, n: int, shape: float | Sequence[float] | Floats, scale: float = 1) -> Floats:
        """``rgamma(n, shape, scale = scale)``. Several shapes are used in turn, as in R.

        The time grows with the number of different shapes of 1 or more.
        """
        cycle = np.array(shape, dtype=float, ndmin=1)
        if not (len(cycle) and np.isfinite(cycle).all() and cycle.min() >= 0):
            raise ValueError("The shape of a gamma distribution must be finite and at least 0.")
        shapes, draws = np.tile(cycle, math.ceil(n / len(cycle)))[:n], np.zeros(n)
        drawn = shapes > 0  # A shape of 0 gives 0, and takes nothing from the stream.
        draws[drawn] = self._gammas(shapes[drawn])
        return scale * draws

    def sample(self, n: int, size: int | None = None, replace: bool = False) -> NDArray[np.intp]:
        """``sample.int(n, size, replace) - 1``: positions from 0, by rejection sampling."""
        size = n if size is None else size
        if not 0 <= n <= LARGEST_SEED or size < 0 or (size > n and not (replace and n)):
            how = "with" if replace else "without"
            raise ValueError(f"Cannot draw {size} of {n} values {how} replacement.")
        if replace:
            return np.array(self._below([n] * size), dtype=np.intp)
        if n > _LARGEST_POOL and size <= n / 2:
            distinct: dict[int, None] = {}
            while len(distinct) < size:
                distinct |= dict.fromkeys(self._below([n] * (size - len(distinct))))
            return np.array(list(distinct), dtype=np.intp)
        pool, chosen = list(range(n)), []
        for position in self._below(range(n, n - size, -1)):
            chosen.append(pool[position])
            pool[position] = pool[-1]
            pool.pop()
        return np.array(chosen, dtype=np.intp)

    def permutations(self, n: int, count: int) -> NDArray[np.intp]:
        """The results of `count` calls of ``sample(n)`` as rows, in less time."""
        picks = np.empty((count, n), dtype=np.intp)
        step = max(1, _BLOCK // max(n, 1))
        for start in range(0, count, step):
            rows = picks[start : start + step]
            rows.flat = self._below([*range(n, 0, -1)] * len(rows))
        pools, every = np.tile(np.arange(n), (count, 1)), np.arange(count)
        for i, positions in enumerate(picks.T.copy()):
            picks[:, i] = pools[every, positions]
            pools[every, positions] = pools[:, n - 1 - i]
        return picks

    def _gammas(self, shapes: Floats) -> Floats:
        """Follow the stream from draw to draw, through what each position would give."""
        draws = np.empty(len(shapes))
        run_ends = [*(np.flatnonzero(np.diff(shapes)) + 1).tolist(), len(shapes)]
        done = 0
        ahead, position = self._look_ahead(4 * len(shapes)), 0
        for run_end in run_ends:
            while done < run_end:
                if position >= ahead.size:
                    self._take(position)
                    ahead, position = self._look_ahead(4 * (len(shapes) - done)), 0
                found, position = ahead.gammas(float(shapes[done]), position, run_end - done)
                draws[done : done + len(found)] = found
                done += len(found)
        self._take(position)
        return draws

    def _below(self, limits: Sequence[int]) -> list[int]:
        """For each limit, a whole number below it: as many bits as it needs, until they fit.

        A uniform number gives 16 bits, and R takes one more whenever it needs 16 or more.
        """
        # At least half of the tries succeed, so this supply runs out less often than 1 in 1e40.
        supply = (3 * len(limits) + 256) * (2 if max(limits, default=0) > 2**15 else 1)
        pieces: Iterator[int] = iter((self._peek(supply) * 2**16).astype(np.intp).tolist())
        chosen = []
        for limit in limits:
            mask = (1 << (limit - 1).bit_length()) - 1
            for piece in pieces:
                number = (piece if mask < 0xFFFF else piece << 16 | next(pieces)) & mask
                if number < limit:
                    chosen.append(number)
                    break
        self._take(supply - length_hint(pieces))
        return chosen

    def _look_ahead(self, wanted: int) -> Lookahead:
        size = min(wanted + 1, _BLOCK)
        return Lookahead(self._peek(size + Lookahead.MARGIN), size)

    def _peek(self, n: int) -> Floats:
        """The next uniform numbers, which stay in the stream."""
        if n > len(self._unused):
            words: Any = self._twister.random_raw(max(n - len(self._unused), 1024))
            # R never gives 0: it puts half of 1 / (2^32 - 1), as it has that number, in its place.
            fresh = np.maximum(words.view(np.int64) * 2.0**-32, 2.328306437080797e-10 / 2)
            self._unused = np.concatenate([self._unused, fresh])
        return self._unused[:n]

    def _take(self, n: int) -> Floats:
        taken = self._peek(n)
        self._unused = self._unused[n:]
        return taken
