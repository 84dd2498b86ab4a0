"""Ties that binary rounding has broken, mended.

In binary, 0.3 - 0.2 and 0.2 - 0.1 differ, while 3 - 2 and 2 - 1 do not, so ranks of differences
would depend on the unit. Here every value has a slack in proportion to its own size, a difference
has the slack of both its terms, and numbers that are no further apart than their slacks are equal.
Tiny numbers have tiny slacks, so 1e-300 and 2e-300 still differ.
"""

import numpy as np

from scmamp._kernels.arrays import Floats

#: The relative error of a value that R or a spreadsheet has written, with 15 digits.
ROUNDING = 5e-15


def slack_of(values: Floats) -> Floats:
    """How far rounding may have moved each value. An infinite value is exact."""
    return np.where(np.isinf(values), 0.0, ROUNDING * np.abs(values))


def subtract(x: Floats, y: Floats) -> Floats:
    """x - y, where equal infinities differ by 0."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(x == y, 0.0, x - y)


def join_ties(values: Floats, slack: Floats | None = None) -> Floats:
    """Replace values along the last axis that only rounding keeps apart by the smallest of them."""
    order = values.argsort(axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    slack = slack_of(ordered) if slack is None else np.take_along_axis(slack, order, axis=-1)
    gaps = subtract(ordered[..., 1:], ordered[..., :-1])
    tied = np.isfinite(gaps) & (gaps <= slack[..., 1:] + slack[..., :-1])
    if not gaps[tied].any():
        return values
    leaders = np.zeros(values.shape, dtype=np.intp)
    leaders[..., 1:] = np.where(tied, 0, np.arange(1, values.shape[-1]))
    smallest = np.take_along_axis(ordered, np.maximum.accumulate(leaders, axis=-1), axis=-1)
    joined = np.empty_like(values)
    np.put_along_axis(joined, order, smallest, axis=-1)
    return joined


def difference(x: Floats, y: Floats) -> Floats:
    """x - y, which is 0 where only rounding keeps the two apart."""
    gaps = subtract(x, y)
    return np.where(np.abs(gaps) <= slack_of(x) + slack_of(y), 0.0, gaps)


def tied_differences(x: Floats, y: Floats) -> Floats:
    """As `difference`, and sizes along the last axis that differ only by rounding are equal."""
    return join_sizes(subtract(x, y), slack_of(x) + slack_of(y))


def join_sizes(gaps: Floats, slack: Floats) -> Floats:
    """Set to 0 the `gaps` within their slack of it, and join the ties in the others' sizes."""
    sizes = np.abs(gaps)
    # A zero loses its slack, or a tie between large values would swallow a tiny real difference.
    zero = sizes <= slack
    joined = join_ties(np.where(zero, 0.0, sizes), np.where(zero, 0.0, slack))
    return np.where(zero, 0.0, np.copysign(joined, gaps))
