"""Step-down max-T by sign flips (Westfall and Young 1993; Romano and Wolf 2005).

Each hypothesis has a score for each problem, and its statistic is the sum of the scores once their
squares are scaled to sum to 1. A draw gives each problem a sign, the same for all hypotheses, so it
keeps whatever dependence there is between them. A hypothesis' p-value is the share of draws in
which it or a weaker one reaches its statistic.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.parametric import unit_scaled

#: Statistics this close are equal: they are the same sum in another order.
_TIED = 1e-9
#: How many hypotheses, and at most how many signs and draws, are in one matrix product.
_BLOCK, _MOST_SIGNS, _MOST_DRAWS = 128, 1 << 23, 2048


@dataclass(frozen=True, eq=False)
class StepDown:
    """The statistics and p-values, in the order of the hypotheses."""

    statistics: Floats
    adjusted: Floats
    #: Each hypothesis' own p-value from the same draws, if it was asked for.
    raw: Floats | None
    #: How many patterns of signs were used besides the observed one, and whether that was all.
    draws: int
    exact: bool


def step_down(
    scores: Floats,
    nsim: int,
    seed: int,
    *,
    two_sided: bool = True,
    with_raw: bool = False,
    advance: Callable[[float], object] = lambda share: None,
) -> StepDown:
    """Test the rows of `scores`, which are scaled in place, for a sum far from 0, or above it.

    If `nsim` draws are enough to go through every pattern of signs, the p-values are exact.
    `advance` is told the share of the work that is done.
    """
    _scale(scores)
    statistics = scores.sum(axis=1)
    strengths = np.abs(statistics) if two_sided else statistics
    order = strengths.argsort(kind="stable")
    # A problem on which every score is 0 is the same under both signs.
    problems = np.flatnonzero(scores.any(axis=0))
    # A two-sided statistic is the same when all signs turn, so the last one can stay.
    patterns = 1 << max(len(problems) - two_sided, 0)
    exact = patterns <= nsim + 1
    total = patterns if exact else nsim + 1

    reached, reached_alone = np.zeros((2, len(order)), dtype=np.intp)
    done = 0
    for signs in _signs(len(problems), total, None if exact else seed):
        draws = _Draws(signs, two_sided, np.float64 if with_raw else np.float32)
        for start in range(0, len(order), _BLOCK):
            block = order[start : start + _BLOCK]
            rows = scores[block] if len(problems) == scores.shape[1] else scores[block][:, problems]
            thresholds = strengths[block] - _TIED
            flipped = draws.flipped(rows)
            reached[block] += draws.count_maxima(rows, flipped, thresholds)
            if with_raw:
                reached_alone[block] += np.count_nonzero(flipped >= thresholds[:, None], axis=1)
            done += len(block) * len(signs)
            advance(done / (len(order) * total))
    adjusted = np.empty(len(order))
    strongest_first = order[::-1]
    adjusted[strongest_first] = np.maximum.accumulate(reached[strongest_first]) / total
    raw = reached_alone / total if with_raw else None
    return StepDown(statistics, adjusted, raw, total - 1, exact)


class _Draws:
    """Some draws of signs, and the largest statistic that each has given so far.

    Few draws set a new maximum in any one block of hypotheses. So the whole product may be taken
    in single precision, which is twice as fast, and only those few are repeated in double.
    """

    def __init__(self, signs: NDArray[np.int8], two_sided: bool, precision: type[Any]) -> None:
        self.signs, self.two_sided = signs.astype(precision), two_sided
        self.maxima = np.full(len(signs), -np.inf)
        # This bounds the error of a sum of n terms whose squares sum to 1.
        self.error = float(np.finfo(precision).eps) * (signs.shape[1] + 1) ** 1.5

    def flipped(self, rows: Floats) -> Floats:
        """The statistic of each row under each draw, to within `error`."""
        return self._statistics(rows.astype(self.signs.dtype, copy=False), self.signs)

    def count_maxima(self, rows: Floats, flipped: Floats, thresholds: Floats) -> Ints:
        """For each row, in how many draws it or an earlier row reaches its threshold.

        The thresholds must never fall, within a call or from one call to the next.
        """
        rising = flipped.max(axis=0) + self.error >= np.maximum(self.maxima, thresholds[0])
        running = self._statistics(rows, self.signs[rising].astype(np.float64, copy=False))
        running[0] = np.maximum(running[0], self.maxima[rising])
        np.maximum.accumulate(running, axis=0, out=running)
        unchanged = np.sort(self.maxima[~rising])
        self.maxima[rising] = running[-1]
        counts = np.count_nonzero(running >= thresholds[:, None], axis=1)
        return np.asarray(counts + len(unchanged) - unchanged.searchsorted(thresholds))

    def _statistics(self, rows: Floats, signs: Floats) -> Floats:
        sums: Floats = rows @ signs.T
        return np.abs(sums, out=sums) if self.two_sided else sums


def _scale(scores: Floats) -> None:
    """Give each row a sum of squares of 1, unless it is all zeros."""
    for start in range(0, len(scores), _BLOCK):
        rows = unit_scaled(scores[start : start + _BLOCK], axis=1)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        scores[start : start + _BLOCK] = rows / np.where(lengths == 0, 1.0, lengths)


def _signs(n: int, total: int, seed: int | None) -> Iterator[NDArray[np.int8]]:
    """Rows of n signs, starting with all +1: random ones, or without a seed all in turn."""
    random = None if seed is None else np.random.default_rng(seed)
    step = min(max(_MOST_SIGNS // max(n, 1), 1), _MOST_DRAWS)
    for start in range(0, total, step):
        count = min(step, total - start)
        bits: NDArray[np.integer[Any]]
        if random is None:
            bits = np.arange(start, start + count)[:, None] >> np.arange(n) & 1
        else:
            packed = np.frombuffer(random.bytes(count * n // 8 + 1), dtype=np.uint8)
            bits = np.unpackbits(packed, count=count * n).reshape(count, n)
            if start == 0:
                bits[0] = 0
        yield 1 - 2 * bits.astype(np.int8)
