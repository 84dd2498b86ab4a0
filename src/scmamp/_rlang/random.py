"""R's default random stream: after ``set.seed``, the same draws as in R 3.6 and later.

The generator is NumPy's Mersenne Twister (Matsumoto and Nishimura 1998), with R's seeding. Each
method takes as many uniform numbers as R's function does, so calls can follow one another.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scmamp._rlang import sampling
from scmamp._rlang.variates import Floats, Lookahead, normal_quantile

#: R's seeds are its integers, whose lowest 32-bit value stands for NA.
LARGEST_SEED = 2**31 - 1
#: Positions of the stream that are worked on at a time: few enough for the processor's cache.
_BLOCK = 2**17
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
        self._unused = np.empty(0, dtype=np.uint32)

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
            self._skip(position)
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
        # A pick takes its value out of the pool, and the pool's last value fills the gap. All
        # permutations take that step at once, each with a column of the pools.
        places = np.empty((n, count), dtype=np.intp)
        step = max(1, _BLOCK // max(n, 1))
        for start in range(0, count, step):
            rows = min(step, count - start)
            picks, used = sampling.countdowns(self._pieces(rows * n, n), n, rows)
            self._skip(used)
            places[:, start : start + rows] = picks.T
        places *= count
        places += np.arange(count)
        pools = np.repeat(np.arange(n, dtype=np.min_scalar_type(n)), count)
        chosen = np.empty((n, count), dtype=pools.dtype)
        for taken, picked, last in zip(chosen, places, pools.reshape(n, count)[::-1], strict=True):
            taken[:] = pools[picked]
            pools[picked] = last
        return chosen.T.astype(np.intp, order="C")

    def _gammas(self, shapes: Floats) -> Floats:
        """Follow the stream from draw to draw, through what each position would give."""
        draws = np.empty(len(shapes))
        run_ends = [*(np.flatnonzero(np.diff(shapes)) + 1).tolist(), len(shapes)]
        done = 0
        ahead, position = self._look_ahead(4 * len(shapes)), 0
        for run_end in run_ends:
            while done < run_end:
                if position >= ahead.size:
                    self._skip(position)
                    ahead, position = self._look_ahead(4 * (len(shapes) - done)), 0
                found, position = ahead.gammas(float(shapes[done]), position, run_end - done)
                draws[done : done + len(found)] = found
                done += len(found)
        self._skip(position)
        return draws

    def _below(self, limits: Sequence[int]) -> list[int]:
        """For each limit, a whole number below it."""
        chosen, used = sampling.below(self._pieces(len(limits), max(limits, default=0)), limits)
        self._skip(used)
        return chosen

    def _pieces(self, count: int, limit: int) -> sampling.Pieces:
        """The leading 16 bits of enough uniform numbers for `count` draws below the limit."""
        return (self._peek(sampling.most_pieces(count, limit)) >> 16).view(np.int32)

    def _look_ahead(self, wanted: int) -> Lookahead:
        size = min(wanted + 1, _BLOCK)
        return Lookahead(_as_uniforms(self._peek(size + Lookahead.MARGIN)), size)

    def _peek(self, n: int) -> NDArray[np.uint32]:
        """The generator's next words, which stay in the stream."""
        if n > len(self._unused):
            fresh: Any = self._twister.random_raw(max(n - len(self._unused), 1024))
            self._unused = np.concatenate([self._unused, fresh], dtype=np.uint32)
        return self._unused[:n]

    def _skip(self, n: int) -> None:
        self._peek(n)
        self._unused = self._unused[n:]

    def _take(self, n: int) -> Floats:
        uniforms = _as_uniforms(self._peek(n))
        self._skip(n)
        return uniforms


def _as_uniforms(words: NDArray[np.uint32]) -> Floats:
    """R never gives 0: it puts half of 1 / (2^32 - 1), as it has that number, in its place."""
    return np.asarray(np.maximum(words * 2.0**-32, 2.328306437080797e-10 / 2))
