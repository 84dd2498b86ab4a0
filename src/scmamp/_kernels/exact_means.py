"""Means that are rounded once, so that the order of the values cannot break a tie."""

import math

import numpy as np

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.rounding import join_ties, slack_of

_BITS = 53


def exact_means(values: Floats, groups: Ints, size: int) -> Floats:
    """The mean of each group 0, ..., `size` - 1. It is NaN if the group is empty or holds NaN."""
    counts = np.bincount(groups, minlength=size)
    finite = np.isfinite(values)
    means = np.full(size, np.nan)
    if counts.max(initial=0) <= 1:
        means[groups] = values
        return means
    used = np.flatnonzero(counts)
    rest = np.where(finite, values, 0.0)
    # Cut the values into whole digits so narrow that a group's sum of them is exact in a float.
    width = _BITS - int(counts.max()).bit_length()
    exponent = math.frexp(np.abs(rest).max())[1]
    totals = np.zeros(len(used), dtype=object)
    while rest.any():
        exponent -= width
        digits = np.trunc(np.ldexp(rest, -exponent))
        rest -= np.ldexp(digits, exponent)
        sums = np.bincount(groups, digits, size)[used]
        totals = (totals << width) + sums.astype(np.int64).astype(object)
    # Python rounds the quotient of two integers correctly, whatever their size.
    means[used] = (totals << max(exponent, 0)) / (counts[used].astype(object) << max(-exponent, 0))
    special = np.bincount(groups[~finite], values[~finite], size)
    return np.where(special == 0, means, special)


def cell_means(values: Floats, cells: Ints, shape: tuple[int, int]) -> Floats:
    """A table of means, given each value's cell, counted row by row.

    Means in one row that only the rounding of their values keeps apart all become the smallest
    of them: 0.8 and 0.9 tie with 0.85 and 0.85, as 13/15 and 15/15 do with 14/15 and 14/15.
    """
    size = shape[0] * shape[1]
    means = exact_means(values, cells, size).reshape(shape)
    if not len(cells) or (counts := np.bincount(cells, minlength=size)).max() == 1:
        return means
    slack = np.bincount(cells, slack_of(values), size) / np.maximum(counts, 1)
    return join_ties(means, slack.reshape(shape))
