"""R's rank tests of all groups at once."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from scmamp._core.arguments import as_flag, ignore
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.forms import read_blocks, read_samples
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._differences.rstats import QUADE_MISSING
from scmamp._kernels.blocked import chi_squared_test, f_test, rank_blocks
from scmamp._kernels.independent import rank_scores

#: Scripts pass these, and R lets them vanish.
_HARMLESS = ("alpha", "alternative", "conf_level", "correct", "exact", "paired")


def friedman_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Any,
) -> HTestResult:
    """Friedman's rank sum test, corrected for ties: R's ``friedman.test``.

    Parameters
    ----------
    y, groups, blocks, data, **options
        A table whose rows are blocks, three vectors, or ``"y ~ g | b"`` with `data`: see
        `scmamp.pmcmrplus.friedmanTest`.

    Returns
    -------
    HTestResult

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> round(friedman_test(y).p_value, 4)
    0.0408
    """
    design = read_blocks(y, groups, blocks, data, options).complete(r_drops_too=True)
    ignore("friedman_test", options, _HARMLESS)
    ranking = rank_blocks(design.values, "friedman")
    if not ranking.within(tie_correction=True):
        NO_VARIANCE.note()
    return omnibus_result(
        "Friedman rank sum test",
        design.data_name,
        "Friedman chi-squared",
        chi_squared_test(ranking, tie_correction=True),
        {"df": len(design.levels) - 1},
    )


def quade_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Any,
) -> HTestResult:
    """Quade's test, which weighs each block by the rank of its range: R's ``quade.test``.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedman_test`.
    r_compat : bool
        If True, blocks dropped from a table or vectors still count as in R, with a warning.

    Returns
    -------
    HTestResult
        If all blocks have the same ranks and range, F is infinite and p is (1/k!)^(n-1).

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> round(quade_test(y).p_value, 4)
    0.0249
    """
    r_compat = as_flag(r_compat, "r_compat")
    given = read_blocks(y, groups, blocks, data, options)
    ignore("quade_test", options, _HARMLESS)
    design = given.complete(r_drops_too=given.form != "formula")
    ranking = rank_blocks(design.values, "quade")
    dropped = len(given.values) - len(design.values)
    if dropped and given.form != "formula" and QUADE_MISSING.follow_r(r_compat):
        # R's numbers are those of a table in which the dropped blocks have no weight.
        ranks = np.pad(ranking.ranks, ((0, dropped), (0, 0)), mode="edge")
        ranking = replace(ranking, ranks=ranks, weights=np.pad(ranking.weights, (0, dropped)))
    test, (n, k) = f_test(ranking, tie_correction=True), ranking.ranks.shape
    if test[0] == math.inf or not ranking.within(tie_correction=True):
        NO_VARIANCE.note()
    parameter: dict[str, float] = {"num df": k - 1, "denom df": (n - 1) * (k - 1)}
    return omnibus_result("Quade test", design.data_name, "Quade F", test, parameter)


def kruskal_test(
    x: Any = None, g: VectorLike | None = None, *, data: TableLike | None = None, **options: Any
) -> HTestResult:
    """The Kruskal-Wallis test, corrected for ties: R's ``kruskal.test``.

    Parameters
    ----------
    x, g, data, **options
        Two vectors; a table, dict or list of samples; or ``"y ~ g"`` with `data`: see
        `scmamp.pmcmrplus.kruskalTest`.

    Returns
    -------
    HTestResult

    Examples
    --------
    >>> round(kruskal_test([[1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 15]]).p_value, 4)
    0.0691
    """
    samples = read_samples(x, g, data, options).observed()
    ignore("kruskal_test", options, _HARMLESS)
    ranks = rank_scores(samples.values, samples.groups.codes)
    if not ranks.score_variance:
        NO_VARIANCE.note()
    return omnibus_result(
        "Kruskal-Wallis rank sum test",
        samples.data_name,
        "Kruskal-Wallis chi-squared",
        ranks.chi_squared_test(),
        {"df": len(samples.levels) - 1},
    )
