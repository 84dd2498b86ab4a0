"""R's rank tests of all groups at once."""

import math
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_flag, ignore
from scmamp._core.reports import HTestResult, omnibus_result
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.forms import read_blocks, read_samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._differences.rstats import KRUSKAL_FACTOR, QUADE_MISSING
from scmamp._kernels.blocked import chi_squared_test, f_test, rank_blocks
from scmamp._kernels.independent import rank_scores

#: Scripts pass these arguments, and R ignores them.
_HARMLESS = ("alpha", "alternative", "conf_level", "correct", "exact", "paired")


def friedman_test(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    **options: Unpack[FormulaOptions],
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

    References
    ----------
    Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the
    analysis of variance. Journal of the American Statistical Association 32, 675-701.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> round(friedman_test(y).p_value, 4)
    0.0408
    """
    rest = dict(options)
    design = read_blocks(y, groups, blocks, data, rest).complete(r_drops_too=True)
    ignore("friedman_test", rest, _HARMLESS)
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
    **options: Unpack[FormulaOptions],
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

    References
    ----------
    Quade, D. (1979). Using weighted rankings in the analysis of complete blocks with additive block
    effects. Journal of the American Statistical Association 74, 680-683.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> round(quade_test(y).p_value, 4)
    0.0249
    """
    r_compat = as_flag(r_compat, "r_compat")
    rest = dict(options)
    given = read_blocks(y, groups, blocks, data, rest)
    ignore("quade_test", rest, _HARMLESS)
    design = given.complete(r_drops_too=given.form != "formula")
    ranking = design.quade_ranking()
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
    x: Any = None,
    g: VectorLike | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> HTestResult:
    """The Kruskal-Wallis test, corrected for ties: R's ``kruskal.test``.

    Parameters
    ----------
    x, g, data, **options
        Two vectors; a table, dict or list of samples; or ``"y ~ g"`` with `data`: see
        `scmamp.pmcmrplus.kruskalTest`.
    r_compat : bool
        If True, a table's categorical column is one more sample, of its codes, as in R and with a
        warning. If False, it holds the groups of a single other column, or else is left out.

    Returns
    -------
    HTestResult

    References
    ----------
    Kruskal, W. H. and Wallis, W. A. (1952). Use of ranks in one-criterion variance analysis.
    Journal of the American Statistical Association 47, 583-621.

    Examples
    --------
    >>> round(kruskal_test([[1, 2, 4, 7], [3, 6, 8, 9, 12], [5, 10, 11, 15]]).p_value, 4)
    0.0691
    """
    rest = dict(options)
    r_compat = as_flag(r_compat, "r_compat")
    if g is None and factor_columns(x):
        x, g = (with_codes(x), None) if KRUSKAL_FACTOR.follow_r(r_compat) else without_factors(x)
    samples = read_samples(x, g, data, rest).observed()
    ignore("kruskal_test", rest, _HARMLESS)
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


def factor_columns(x: Any) -> list[Any]:
    """The columns of categories that are not numbers, in a table that has others too."""
    if not isinstance(x, pd.DataFrame):
        return []
    factors = [
        name
        for name, dtype in x.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind not in "fiu"
    ]
    return factors if len(factors) < x.shape[1] else []


def with_codes(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with R's number for each category."""
    coded = frame.copy()
    for name in factor_columns(frame):
        coded[name] = (frame[name].cat.codes + 1.0).where(frame[name].notna())
    return coded


def without_factors(frame: pd.DataFrame) -> tuple[Any, Any]:
    """The arguments x and g that such a table stands for."""
    factors = factor_columns(frame)
    numbers = frame.drop(columns=factors)
    return (numbers.iloc[:, 0], frame[factors[0]]) if frame.shape[1] == 2 else (numbers, None)
