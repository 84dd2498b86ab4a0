"""Tests of equal variances: R's ``bartlett.test`` and ``fligner.test``, and car's Levene test."""

import math
from collections.abc import Callable
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_number, choose, ignore
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.results import extra, result
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.forms import read_samples, unweighted
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import note_scale
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._differences.rstats import PERFECT_FIT
from scmamp._kernels.independent import describe, means_and_norms
from scmamp._kernels.variances import bartlett, half_normal_scores
from scmamp.rstats._anova._fit import NOISE
from scmamp.rstats._anova._results import AnovaTable, Aov, AovList
from scmamp.rstats._oneway import pooled_f_test
from scmamp.rstats._samples import read_crossed, require_spread

_HARMLESS = ("alpha", "alternative", "conf_level")


def bartlett_test(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """Bartlett's test that normal samples have one variance: R's ``bartlett.test``.

    It also rejects for heavy tails. `fligner_test` and `leveneTest` do not assume normality.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskal_test`.

    Returns
    -------
    HTestResult

    References
    ----------
    Bartlett, M. S. (1937). Properties of sufficiency and statistical tests. Proceedings of the
    Royal Society of London A 160, 268-282.

    Examples
    --------
    >>> round(bartlett_test([[1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 35]]).p_value, 4)
    0.0126
    """
    rest = dict(options)
    samples = read_samples(x, g, data, rest).observed().finite()
    ignore("bartlett_test", rest, _HARMLESS)
    require_spread(samples, "Bartlett's test")
    _, norms = means_and_norms(samples.values, samples.groups.codes)
    note_scale(norms, welch=False)
    if not norms.any():
        NO_VARIANCE.note()
    return omnibus_result(
        "Bartlett test of homogeneity of variances",
        samples.data_name,
        "Bartlett's K-squared",
        bartlett(norms, samples.sizes),
        {"df": len(norms) - 1},
        order=("statistic", "parameter", "p_value", "data_name", "method"),
    )


def fligner_test(
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """The Fligner-Killeen rank test of equal variances: R's ``fligner.test``.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskal_test`.

    Returns
    -------
    HTestResult

    References
    ----------
    Conover, W. J., Johnson, M. E. and Johnson, M. M. (1981). A comparative study of tests for
    homogeneity of variances, with applications to the outer continental shelf bidding data.
    Technometrics 23, 351-361.

    Examples
    --------
    >>> round(fligner_test([[1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 35]]).p_value, 4)
    0.7289
    """
    rest = dict(options)
    samples = read_samples(x, g, data, rest).observed().finite()
    ignore("fligner_test", rest, _HARMLESS)
    deviations = np.abs(samples.values - _medians(samples)[samples.groups.codes])
    scores = describe(half_normal_scores(deviations), samples.groups.codes)
    if not scores.score_variance:
        NO_VARIANCE.note()
    return omnibus_result(
        "Fligner-Killeen test of homogeneity of variances",
        samples.data_name,
        "Fligner-Killeen:med chi-squared",
        scores.chi_squared_test(),
        {"df": len(samples.levels) - 1},
    )


@result
class LeveneResult(AnovaTable):
    """The table of `leveneTest`. As in R, ``result["Pr(>F)"]`` is one of its columns.

    Attributes
    ----------
    table : DataFrame
        The columns ``Df``, ``F value`` and ``Pr(>F)``, for the groups and for the residuals.
    heading : str
        The test's name, with the centre that it used.
    statistic, p_value : float
        The F value and its p-value. R has them only in the table.
    """

    statistic: float = extra()
    p_value: float = extra()


def leveneTest(
    y: Any = None,
    group: VectorLike | None = None,
    center: Callable[[Any], Any] | Literal["median", "mean"] = np.median,
    *,
    trim: float | None = None,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
) -> LeveneResult:
    """Levene's test of equal variances, by default about the medians: car's ``leveneTest``.

    Parameters
    ----------
    y, group, data, **options
        The samples, as in `kruskal_test`; or as `y` a result of `aov`. With a formula such as
        ``"y ~ a * b"``, the groups are the combinations of the factors.
    center : callable or {"median", "mean"}
        What gives the centre of a group's values.
    trim : float, optional
        With the mean, the share of a group's values that it leaves out at each end.

    Returns
    -------
    LeveneResult

    References
    ----------
    Brown, M. B. and Forsythe, A. B. (1974). Robust tests for the equality of variances. Journal of
    the American Statistical Association 69, 364-367.

    Examples
    --------
    >>> leveneTest([[1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 35]])
    Levene's Test for Homogeneity of Variance (center = median)
          Df F value Pr(>F)
    group  2  1.0264 0.3932
          10
    """
    rest = dict(options)
    samples = read_levene_samples(y, group, data, rest).observed().finite()
    ignore("leveneTest", rest, _HARMLESS)
    if samples.sizes.max() < 3:
        raise ValueError(
            "Levene's test needs a group of at least 3 values: two values lie equally far from "
            "their centre."
        )
    centres, label = _centres(samples, center, trim)
    deviations = np.abs(samples.values - centres[samples.groups.codes])
    note_scale([deviations.max()], welch=False)
    statistic, df, p = pooled_f_test(deviations, samples.groups.codes)
    means, norms = means_and_norms(deviations, samples.groups.codes)
    if norms.max() <= (noise := NOISE * np.abs(samples.values).max()):
        PERFECT_FIT.note()
        statistic, p = (math.inf, 0.0) if np.ptp(means) > noise else (0.0, 1.0)
    cells = [[len(centres) - 1, statistic, p], [df, math.nan, math.nan]]
    return LeveneResult(
        table=pd.DataFrame(np.array(cells), ["group", " "], ["Df", "F value", "Pr(>F)"]),
        heading=f"Levene's Test for Homogeneity of Variance (center = {label})",
        statistic=statistic,
        p_value=p,
    )


def read_levene_samples(
    y: Any, group: Any, data: TableLike | None, options: dict[str, Any]
) -> Samples:
    """The samples of a call of `leveneTest`. Takes its keys from `options`."""
    if isinstance(y, Aov | AovList):
        y, data = unweighted(y)
    return read_crossed(y, group, data, options, "*", ":")


def _centres(samples: Samples, center: Any, trim: float | None) -> tuple[Floats, str]:
    """Each group's centre, and R's words for it."""
    if callable(center):
        name = label = getattr(center, "__name__", "function")
        name = name if center in (np.median, np.mean) else ""
    else:
        name = choose(center, ("median", "mean"), "center")
        label = f'"{name}"'
    if trim is not None:
        if name != "mean" or not 0 <= as_number(trim, "trim") < 0.5:
            raise ValueError("trim is for center='mean', and must be at least 0 and below 0.5.")
        cuts = np.floor(samples.sizes * trim).astype(int)
        kept = [
            np.sort(x)[cut : len(x) - cut] for x, cut in zip(samples.split(), cuts, strict=True)
        ]
        return np.array([x.mean() for x in kept]), f"{label}: {trim:g}"
    if name == "median":
        return _medians(samples), label
    if name == "mean":
        return means_and_norms(samples.values, samples.groups.codes)[0], label
    centres = np.array([center(values) for values in samples.split()], dtype=float)
    if centres.ndim > 1 or not np.isfinite(centres).all():
        raise ValueError("center must return one finite number for the values of each group.")
    return centres, label


def _medians(samples: Samples) -> Floats:
    ordered = samples.values[np.lexsort((samples.values, samples.groups.codes))]
    sizes = np.bincount(samples.groups.codes)
    starts = np.cumsum(sizes) - sizes
    return np.asarray((ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2)
