"""Rank tests of independent samples whose groups have an order, such as that of doses."""

import math
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag, as_seed
from scmamp._core.columns import column_position
from scmamp._core.reports import HTestResult
from scmamp._core.types import Alternative, Column, Floats, Ints, TableLike, VectorLike
from scmamp._core.vectors import as_vector
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import studentize
from scmamp._differences.pmcmrplus import CUZICK_CONTINUITY, EQUAL_VALUES_TREND, MACK_WOLFE_TIES
from scmamp._kernels import pair_counts
from scmamp._kernels.adjust import P_ADJUST_METHODS, PAdjustMethod
from scmamp._kernels.ranks import rank
from scmamp.pmcmrplus._contrasts import tallied, z_of
from scmamp.pmcmrplus._htests import KSampleTestResult
from scmamp.pmcmrplus._p_values import normal_p, permutation_p, report_doses
from scmamp.pmcmrplus._plans import ONE_SIDED, AdjustOptions, Call, OneSided, note_list_options
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus._sampling import as_draws, permuted


def jonckheereTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    continuity: bool = False,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> KSampleTestResult:
    """The Jonckheere-Terpstra test of a trend over the groups, corrected for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the values rise from the first group to the last.
    continuity : bool
        Move the statistic half a step towards its null mean.

    Returns
    -------
    KSampleTestResult
        The statistic is z, and `estimates` counts the pairs that rise with the groups.

    References
    ----------
    Jonckheere, A. R. (1954). A distribution-free k-sample test against ordered alternatives.
    Biometrika 41, 133-145.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(jonckheereTest(x).p_value, 4)
    0.0188
    """
    call = Call("jonckheereTest", data, options, alternative=alternative)
    continuity, samples = as_flag(continuity, "continuity"), ordered_samples(call, x, g)
    note_list_options(samples, as_r_assumes=call.alternative == "two.sided" and not continuity)
    table = tallied(samples.values, samples.groups.codes)
    count, mean, variance = pair_counts.jonckheere(table, tie_correction=True)
    if not variance and call.alternative != "two.sided":
        EQUAL_VALUES_TREND.note()
    z = z_of(_corrected(count - mean, 1) if continuity else count - mean, variance)
    return KSampleTestResult._of(
        statistic=z,
        p_value=normal_p(z, call.alternative) if variance else 1.0,
        method="Jonckheere-Terpstra test",
        data_name=samples.data_name,
        alternative=call.alternative,
        estimates={"JT": count},
        statistic_name="z",
    )


def cuzickTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    scores: VectorLike | None = None,
    continuity: bool = False,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Cuzick's test of a trend of the ranks with the groups' scores, not corrected for ties.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the values rise from the first group to the last.
    scores : vector, optional
        One number for each group, such as its dose. By default 1, 2, 3 and so on.
    continuity : bool
        Move the statistic half a step towards its null mean.
    r_compat : bool
        If True, that move is always 0.5, as in R. A warning says when it passes the null mean, or
        is too large for the scores.

    Returns
    -------
    HTestResult
        The statistic is z, and `estimate` sums each rank times its group's score.

    References
    ----------
    Cuzick, J. (1985). A Wilcoxon-type test for trend. Statistics in Medicine 4, 87-90.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(cuzickTest(x).p_value, 4)
    0.0232
    """
    call = Call("cuzickTest", data, options, alternative=alternative)
    continuity, samples = as_flag(continuity, "continuity"), ordered_samples(call, x, g)
    r_compat = as_flag(r_compat, "r_compat")
    weights = _group_scores(scores, samples.levels)[samples.groups.codes]
    n = len(weights)
    if len(np.unique(samples.values)) < n:
        warn("Ties are present, and this test does not correct for them. jonckheereTest does.")
    ranks, centred = rank(samples.values), weights - weights.mean()
    # Summed without the mean score, whose rounding would give a gap of zero a sign.
    gap = float(weights @ (ranks - (n + 1) / 2))
    if continuity:
        as_in_r = gap - 0.5 if gap > 0 else gap + 0.5
        gap = _corrected(gap, min(1.0, float(np.diff(np.unique(weights)).min())))
        if not math.isclose(gap, as_in_r) and CUZICK_CONTINUITY.follow_r(r_compat):
            gap = as_in_r
    z = z_of(gap, n * (n + 1) / 12 * float(centred @ centred))
    return HTestResult._of(
        statistic=z,
        p_value=normal_p(z, call.alternative),
        method="Cuzick trend test",
        data_name=samples.data_name,
        alternative=call.alternative,
        estimate={"CU": float(weights @ ranks)},
        statistic_name="z",
    )


def mackWolfeTest(
    x: Any = None,
    g: VectorLike | None = None,
    p: Column | None = None,
    nperm: int = 1000,
    *,
    data: TableLike | None = None,
    seed: int | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> KSampleTestResult:
    """Mack and Wolfe's test that the values rise up to one group, the peak, and then fall.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    p : str or int, optional
        The peak's name or 1-based position, for the normal approximation. By default the statistic
        is the largest over all peaks, and the p-value comes from permutations.
    nperm : int
        The number of random permutations.
    seed : int, optional
        The seed of the permutations, which are then R's after ``set.seed(seed)``. By default a
        fresh one, which the result records.
    r_compat : bool
        If True, repeat two faults of R, with a warning where they matter: a tie counts against the
        umbrella, and the permutations count only if their statistic is larger.

    Returns
    -------
    KSampleTestResult
        The statistic is z, without a correction for ties. `alternative` names the peak.

    References
    ----------
    Mack, G. A. and Wolfe, D. A. (1981). K-sample rank tests for umbrella alternatives. Journal of
    the American Statistical Association 76, 175-181.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(mackWolfeTest(x, p="C").p_value, 4)
    0.0094
    """
    nperm, r_compat = as_draws(nperm, "nperm"), as_flag(r_compat, "r_compat")
    samples = ordered_samples(Call("mackWolfeTest", data, options), x, g)
    steps, codes, sizes = pair_counts.steps_of(samples.values), samples.groups.codes, samples.sizes
    table = pair_counts.tally(steps, codes, len(sizes))
    # Permutations move the ties within a group to other groups.
    tied = len(table) < len(steps) if p is None else (np.count_nonzero(table, axis=1) > 1).any()
    tie = 0.0 if tied and MACK_WOLFE_TIES.follow_r(r_compat) else 0.5
    counts, z = pair_counts.umbrellas(pair_counts.counts_below(table, tie), sizes)

    def largest_z(rows: Ints) -> Floats:
        below = pair_counts.counts_below(pair_counts.tally(steps[rows], codes, len(sizes)), tie)
        return np.asarray(pair_counts.umbrellas(below, sizes)[1].max(axis=1))

    if p is None:
        peaks, seed = np.flatnonzero(z == z.max()).tolist(), as_seed(seed)
        others = permuted(largest_z, len(steps), nperm, seed, cells=len(steps) * len(sizes))
        p_value = permutation_p(z.max(), others, r_compat)
    else:
        peaks, seed = [column_position(samples.levels, p, "p")], None
        p_value = normal_p(z[peaks[0]], "greater")
    umbrella = "\ntheta_1 <= ... <= theta_p >= ... >= theta_k, p = {}"
    return KSampleTestResult._of(
        method=(
            "Mack-Wolfe test for umbrella alternatives",
            f"with {'unknown' if p is None else 'known'} peak",
        ),
        data_name=samples.data_name,
        p_value=p_value,
        statistic=float(z[peaks[0]]),
        alternative="".join(umbrella.format(peak + 1) for peak in peaks),
        estimates=None if p is None else {"Ap": counts[peaks[0]]},
        statistic_name="Ap*" if p is None else "z",
        seed=seed,
    )


def chenTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: OneSided = "greater",
    p_adjust_method: Literal["SD1"] | PAdjustMethod = "SD1",
    *,
    data: TableLike | None = None,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """Chen's test of each dose against the pooled lower doses and the control, which is first.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"greater", "less"}
        "greater" means that the values rise with the dose.
    p_adjust_method : str
        "SD1" steps down: the dose with the strongest statistic and those above it are adjusted for
        all doses, then the strongest of the rest and those above it for the rest, and so on. Or a
        method of `scmamp.rstats.p_adjust`.

    Returns
    -------
    PMCMR
        The statistic is z. As in R, the matrices call the groups crt, mu1, mu2 and so on;
        `p_matrix` has their names.

    References
    ----------
    Chen, Y.-I. (1999). Nonparametric identification of the minimum effective dose. Biometrics 55,
    1236-1240.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(chenTest(x).p_matrix.loc["A", "C"], 4))
    0.0876
    """
    call = Call(
        "chenTest",
        data,
        options,
        alternative=alternative,
        alternatives=ONE_SIDED,
        method=p_adjust_method,
        methods=("SD1", *P_ADJUST_METHODS),
    )
    plan = call.doses(call.samples(x, g))
    table = tallied(plan.design.values, plan.design.groups.codes)
    z = studentize(*pair_counts.against_earlier_groups(table, tie_correction=True))
    return report_doses("Chen's", plan, z)


def ordered_samples(call: Call, x: Any, g: Any) -> Samples:
    samples = call.samples(x, g)
    samples.groups.check_order("the direction of the trend")
    return samples


def _corrected(gap: float, step: float) -> float:
    """Half a step nearer to 0, but never past it."""
    return max(gap - step / 2, 0) + min(gap + step / 2, 0)


def _group_scores(scores: VectorLike | None, levels: pd.Index) -> Floats:
    if scores is None:
        return np.arange(1.0, len(levels) + 1)
    given = as_vector(scores, "scores")
    if len(given) != len(levels) or np.isnan(given).any() or not np.ptp(given):
        raise ValueError(
            f"scores must hold a number for each of the {len(levels)} groups ({listing(levels)}), "
            f"and not the same for all, but it is {listing(given)}."
        )
    return given
