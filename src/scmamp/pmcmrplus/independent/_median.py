"""Brown and Mood's tests, which count each group's values above the joint median."""

import math
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy import special

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag, as_seed
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._kernels import median_tables
from scmamp._kernels.adjust import PAdjustMethod, p_adjust
from scmamp._rlang.random import RStream
from scmamp.pmcmrplus._htests import MedianTestResult
from scmamp.pmcmrplus._plans import AdjustOptions, Call
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus._sampling import as_draws, batches

_COLUMNS = pd.Index(["gtMedian", "leqMedian"])


def medianTest(
    x: Any = None,
    g: VectorLike | None = None,
    simulate_p_value: bool = False,
    B: int = 2000,
    *,
    data: TableLike | None = None,
    seed: int | None = None,
    **options: Unpack[FormulaOptions],
) -> MedianTestResult:
    """The median test: Pearson's chi-squared test of the counts above the joint median.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    simulate_p_value : bool
        Take p from random tables with the same margins, as suits small samples.
    B : int
        The number of those tables.
    seed : int, optional
        The seed of the random tables, which are then R's after ``set.seed(seed)``. By default a
        fresh one, which the result records.

    Returns
    -------
    MedianTestResult

    References
    ----------
    Brown, G. W. and Mood, A. M. (1951). On median tests for linear hypotheses. Proceedings of the
    Second Berkeley Symposium on Mathematical Statistics and Probability, 159-166.

    Examples
    --------
    >>> x = {"A": range(0, 30), "B": range(5, 35), "C": range(10, 40)}
    >>> round(medianTest(x).p_value, 4)
    0.0357
    """
    simulate, draws = as_flag(simulate_p_value, "simulate_p_value"), as_draws(B, "B")
    samples = Call("medianTest", data, options).samples(x, g)
    above, sizes = _above_median(samples), samples.sizes
    statistic, df = float(median_tables.pearson(above, sizes)), len(sizes) - 1.0
    used_seed = as_seed(seed) if simulate else None
    if not above.any():
        NO_VARIANCE.note()
        statistic, p = 0.0, 1.0
    elif used_seed is None:
        _warn_if_sparse(above, sizes, "Use simulate_p_value=True.")
        p = float(special.chdtrc(df, statistic))
    else:
        p = _simulated_p(statistic, above, sizes, draws, used_seed)
    return MedianTestResult._of(
        statistic=statistic,
        parameter={"df": math.nan if simulate and above.any() else df},
        p_value=p,
        method="Brown-Mood Median Test" + " with simulated p-values" * simulate,
        data_name=samples.data_name if samples.form == "formula" else "mat",
        **_tables(above, sizes, samples.levels),
        statistic_name="X-squared",
        seed=used_seed,
    )


def medianAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The median test of every pair of samples, with the joint median of all of them.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is Pearson's chi-squared, without a continuity correction.

    References
    ----------
    Brown, G. W. and Mood, A. M. (1951). On median tests for linear hypotheses. Proceedings of the
    Second Berkeley Symposium on Mathematical Statistics and Probability, 159-166.

    Examples
    --------
    >>> x = {"A": range(0, 30), "B": range(5, 35), "C": range(10, 40)}
    >>> print(round(medianAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.0295
    """
    plan = Call("medianAllPairsTest", data, options, method=p_adjust_method).sample_pairs(x, g)
    both = np.column_stack([plan.family.pairs.first, plan.family.pairs.second])
    above, sizes = _above_median(plan.design)[both], plan.design.sizes[both]
    statistic = median_tables.pearson(above, sizes)
    if np.isnan(statistic).any():
        NO_VARIANCE.note()
    _warn_if_sparse(above, sizes, "A rank test, such as kwAllPairsDunnTest, needs fewer values.")
    p = p_adjust(special.chdtrc(1, statistic), plan.method)
    order = "model dist alternative"
    return plan.report("Brown-Mood Median Test", statistic, p, order, dist="Chisquare")


def _above_median(samples: Samples) -> Floats:
    ordered = np.sort(samples.values)
    above = samples.values > ordered[(len(ordered) - 1) // 2]
    if not above.any() and ordered[0] < ordered[-1]:
        warn(
            "The median is also the largest value, so this test cannot tell the groups apart, and "
            "p is 1 however they differ. Negate the values, or use a rank test."
        )
    return np.bincount(samples.groups.codes, above).astype(float)


def _warn_if_sparse(above: Floats, sizes: Floats, remedy: str) -> None:
    share = above.sum(axis=-1) / sizes.sum(axis=-1)
    if above.any() and (np.minimum(share, 1 - share) * sizes.min(axis=-1) < 5).any():
        warn(f"An expected count is below 5, so the chi-squared p-value is rough. {remedy}")


def _simulated_p(statistic: float, above: Floats, sizes: Floats, draws: int, seed: int) -> float:
    stream, reached = RStream(seed), 0
    for batch in batches(draws, len(sizes)):
        uniforms = stream.runif(batch * (len(sizes) - 1)).reshape(batch, -1)
        counts = median_tables.random_counts(sizes.astype(np.intp), int(above.sum()), uniforms)
        # Equal statistics can differ by rounding.
        reached += int((median_tables.pearson(counts, sizes) >= statistic * (1 - 1e-13)).sum())
    return (reached + 1) / (draws + 1)


def _tables(above: Floats, sizes: Floats, levels: pd.Index) -> dict[str, pd.DataFrame]:
    observed = np.column_stack([above, sizes - above])
    shares = observed.sum(axis=0) / sizes.sum()
    expected = np.outer(sizes, shares)
    with np.errstate(invalid="ignore"):
        residuals = (observed - expected) / np.sqrt(expected)
        stdres = residuals / np.sqrt(np.outer(1 - sizes / sizes.sum(), 1 - shares))
    tables = {
        "observed": observed.astype(int),
        "expected": expected,
        "residuals": residuals,
        "stdres": stdres,
    }
    return {
        name: pd.DataFrame(cells, levels, _COLUMNS, copy=False) for name, cells in tables.items()
    }
