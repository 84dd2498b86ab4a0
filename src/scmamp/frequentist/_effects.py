"""How large the differences are."""

from typing import Literal

import numpy as np
import pandas as pd

from scmamp._core.inputs import as_results
from scmamp._core.results import Result, result
from scmamp._core.types import TableLike, VectorLike
from scmamp._core.vectors import as_sample
from scmamp._kernels.two_sample import rank_sum
from scmamp._rlang.numbers import format_number
from scmamp.frequentist._pair_tests import family
from scmamp.frequentist._ranking import best_first

Magnitude = Literal["negligible", "small", "medium", "large"]
_UPPER_BOUNDS: dict[Magnitude, float] = {"negligible": 0.147, "small": 0.33, "medium": 0.474}


@result
class CliffsDeltaResult(Result):
    """The result of `cliffsDelta`.

    Attributes
    ----------
    delta : float
        From -1 to 1, and positive when x is better.
    magnitude : {"negligible", "small", "medium", "large"}
        The size of `delta` in words.
    """

    delta: float
    magnitude: Magnitude

    def __repr__(self) -> str:
        return f"Cliff's delta = {format_number(self.delta, 4)} ({self.magnitude})"


def cliffsDelta(x: VectorLike, y: VectorLike, *, decreasing: bool = True) -> CliffsDeltaResult:
    """The chance that a value of x is better than a value of y, minus the reverse.

    Its size is negligible below 0.147, small below 0.33, medium below 0.474, and else large.

    Parameters
    ----------
    x, y : sequence of float
        Two samples; the lengths may differ. Missing values are dropped.
    decreasing : bool
        Whether higher is better.

    References
    ----------
    Cliff, N. (1993). Dominance statistics: Ordinal analyses to answer ordinal questions.
    Psychological Bulletin, 114, 494-509.

    Examples
    --------
    >>> cliffsDelta([7, 8, 9, 10, 11], [1, 2, 3, 8.5])
    Cliff's delta = 0.8 (large)
    """
    first, second = as_sample(x, "x"), as_sample(y, "y")
    worse, _ = rank_sum(best_first(first, decreasing), best_first(second, decreasing))
    pairs = len(first) * len(second)
    delta = (pairs - 2 * worse) / pairs
    sizes = (word for word, bound in _UPPER_BOUNDS.items() if abs(delta) < bound)
    return CliffsDeltaResult(delta=delta, magnitude=next(sizes, "large"))


def contrastEstimationMatrix(data: TableLike) -> pd.DataFrame:
    """Estimate row minus column for each pair, from median differences (Garcia et al. 2010).

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns. Incomplete rows are dropped with a warning.

    References
    ----------
    Garcia, S., Fernandez, A., Luengo, J. and Herrera, F. (2010). Advanced nonparametric tests for
    multiple comparisons in the design of experiments in computational intelligence and data mining.
    Information Sciences, 180, 2044-2064.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> contrastEstimationMatrix(data).round(2)
          A     B     C
    A  0.00  2.67  5.33
    B -2.67  0.00  2.67
    C -5.33 -2.67  0.00
    """
    table = as_results(data).complete()
    n, k = table.values.shape
    pairs = family(k)
    middles = [
        np.sort(chunk)[:, [(n - 1) // 2, n // 2]] for chunk in pairs.differences(table.values)
    ]
    medians = np.concatenate(middles).sum(axis=1) / 2
    effects = (np.bincount(pairs.first, medians, k) - np.bincount(pairs.second, medians, k)) / k
    return table.square(effects[:, None] - effects)
