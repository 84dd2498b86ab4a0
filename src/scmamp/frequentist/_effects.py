"""How large the differences are."""

from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_flag, as_number
from scmamp._core.columns import column_position
from scmamp._core.inputs import as_results
from scmamp._core.progress import as_progress, progress_bar
from scmamp._core.results import Result, result
from scmamp._core.types import Column, Floats, TableLike, VectorLike
from scmamp._core.vectors import as_sample
from scmamp._kernels import paired_effects
from scmamp._kernels.blocked import chi_squared_test, rank_blocks
from scmamp._kernels.pairs import count_pairs, pairs_of
from scmamp._kernels.rounding import join_ties, tied_differences
from scmamp._kernels.two_sample import rank_sum
from scmamp._rlang.numbers import format_number
from scmamp.frequentist._pair_tests import family
from scmamp.frequentist._ranking import best_first

Magnitude = Literal["negligible", "small", "medium", "large"]
#: Where each magnitude ends and the next begins.
_BOUNDS = 0.147, 0.33, 0.474
#: The most pairs, whose frame takes 400 MB, and the most problems times pairs, which take minutes.
_MOST_PAIRS, _MOST_DIFFERENCES = 2_000_000, 10**9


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
    first, second = as_sample(x, "x", infinite=True), as_sample(y, "y", infinite=True)
    pooled = best_first(join_ties(np.concatenate([first, second])), decreasing)
    worse, _ = rank_sum(pooled[: len(first)], pooled[len(first) :])
    pairs = len(first) * len(second)
    delta = (pairs - 2 * worse) / pairs
    return CliffsDeltaResult(delta=delta, magnitude=_magnitudes(delta))


def pairedEffectSizes(
    data: TableLike,
    control: Column | None = None,
    *,
    coverage: float = 0.95,
    decreasing: bool = True,
    progress: bool | None = None,
) -> pd.DataFrame:
    """How far apart each pair of algorithms is on the same problems, with confidence intervals.

    It takes at most 2,000,000 pairs, and 10^9 problems times pairs.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns. Incomplete rows are dropped with a warning.
    control : str or int, optional
        The name or 1-based position of the algorithm to compare the others with.
    coverage : float
        The confidence level of each interval on its own. There is no correction for their number.
    decreasing : bool
        Whether higher is better.
    progress : bool, optional
        Whether to show a progress bar. By default only for long work on a terminal.

    Returns
    -------
    DataFrame
        A row for each pair. `first` is the control or the earlier column, and `second` the other.

        - `wins`, `ties`, `losses`: the problems on which `first` is better, equal and worse.
        - `paired_delta`: the share of wins minus the share of losses. `magnitude` puts it in the
          words of `cliffsDelta`.
        - `rank_biserial`: (R+ - R-) / (R+ + R-) from Wilcoxon's rank sums, so that larger
          differences count for more.
        - `median_difference`, `mean_difference`: of `first` minus `second`, in the data's units and
          whichever is better. The mean is NaN if a difference is infinite.
        - `cliffs_delta`: that of `cliffsDelta`, which ignores the pairing.

        The four paired effect sizes have their limits in ``<name>_lower`` and ``<name>_upper``.
        Those of the median are infinite where there are too few problems: under 6 at 95%.

    References
    ----------
    Cliff, N. (1993). Dominance statistics: Ordinal analyses to answer ordinal questions.
    Psychological Bulletin, 114, 494-509.

    Tango, T. (1998). Equivalence test and confidence interval for the difference in proportions
    for the paired-sample design. Statistics in Medicine, 17, 891-908.

    Kerby, D. S. (2014). The simple difference formula: An approach to teaching nonparametric
    correlation. Comprehensive Psychology, 3, 1.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> sizes = pairedEffectSizes(data, control="A")
    >>> sizes[["second", "wins", "paired_delta", "paired_delta_lower", "magnitude"]].round(2)
      second  wins  paired_delta  paired_delta_lower magnitude
    0      B     5          0.67               -0.13     large
    1      C     6          1.00                0.22     large
    """
    coverage, sign = as_coverage(coverage), 1 if as_flag(decreasing, "decreasing") else -1
    table = as_results(data, infinite=True).complete()
    labels = table.columns
    position = None if control is None else column_position(labels, control, "control")
    _check_size(len(table.rows), count_pairs(len(labels), position is not None))
    pairs, parts = pairs_of(len(labels), position), []
    with progress_bar("Effect sizes", len(pairs), as_progress(progress)) as bar:
        for x, y in pairs.columns(table.values):
            parts.append(_paired_columns(tied_differences(x, y), sign, coverage))
            bar.update(len(x))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    sizes = pd.DataFrame({"first": labels[pairs.first], "second": labels[pairs.second], **columns})
    return sizes.assign(
        cliffs_delta=paired_effects.cliffs_deltas(sign * table.values, pairs),
        magnitude=_magnitudes(columns["paired_delta"]),
    )


def kendallW(data: TableLike) -> float:
    """Kendall's coefficient of concordance, the effect size of Friedman's test.

    It is 1 if all problems rank the algorithms alike, and 0 if all mean ranks are equal. It is
    corrected for ties.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns. Incomplete rows are dropped with a warning.

    References
    ----------
    Kendall, M. G. and Babington Smith, B. (1939). The problem of m rankings. Annals of Mathematical
    Statistics, 10, 275-287.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> round(kendallW(data), 4)
    0.6944
    """
    values = as_results(data, infinite=True).complete().values
    statistic, _ = chi_squared_test(rank_blocks(values, "friedman", mend_ties=True), True)
    n, k = values.shape
    return float(statistic / (n * (k - 1)))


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


def as_coverage(coverage: object) -> float:
    """A confidence level. One below a half is taken for a significance level given by mistake."""
    level = as_number(coverage, "coverage")
    if not 0.5 <= level < 1:
        raise ValueError(f"coverage must be from 0.5 to below 1, such as 0.95, not {coverage}.")
    return level


def _check_size(n: int, n_pairs: int) -> None:
    if n_pairs > _MOST_PAIRS or n * n_pairs > _MOST_DIFFERENCES:
        raise ValueError(
            f"Effect sizes take at most {_MOST_PAIRS:,} pairs and {_MOST_DIFFERENCES:,} problems "
            f"times pairs, but there are {n:,} problems and {n_pairs:,} pairs. Compare fewer "
            "algorithms, or only with a control."
        )


def _magnitudes(deltas: Floats | float) -> Any:
    words = np.array(get_args(Magnitude), dtype=object)
    return words[np.searchsorted(_BOUNDS, np.abs(deltas), side="right")]


def _paired_columns(differences: Floats, sign: int, coverage: float) -> dict[str, Any]:
    """The columns of `pairedEffectSizes` for some pairs. `sign` is that of a win's difference."""
    leads = sign * differences
    columns: dict[str, Any] = {
        "wins": np.count_nonzero(leads > 0, axis=1),
        "ties": np.count_nonzero(leads == 0, axis=1),
        "losses": np.count_nonzero(leads < 0, axis=1),
    }
    estimates = {
        "paired_delta": paired_effects.paired_delta(leads, coverage),
        "rank_biserial": paired_effects.rank_biserial(leads, coverage),
        "median_difference": paired_effects.median_difference(differences, coverage),
        "mean_difference": paired_effects.mean_difference(differences, coverage),
    }
    for name, (value, lower, upper) in estimates.items():
        columns |= {name: value, f"{name}_lower": lower, f"{name}_upper": upper}
    return columns
