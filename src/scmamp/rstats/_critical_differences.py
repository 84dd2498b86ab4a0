"""pgirmess' comparisons of ranks by Siegel and Castellan's critical differences."""

import math
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd
from scipy import special

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_alpha, as_flag, choose, ignore
from scmamp._core.printing import format_frame
from scmamp._core.results import Result, result
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._designs.families import Family
from scmamp._designs.forms import read_blocks, read_samples
from scmamp._designs.formulas import FormulaOptions, level_names
from scmamp._differences.rstats import (
    FRIEDMANMC_MISSING,
    FRIEDMANMC_NAMES,
    FRIEDMANMC_P_VALUE,
    KRUSKALMC_UNUSED,
)
from scmamp._kernels.ranks import rank
from scmamp._rlang.numbers import format_number, format_numbers

_KRUSKAL_TITLES = {
    None: "",
    "one-tailed": ", treatment vs control (one-tailed)",
    "two-tailed": ", treatments vs control (two-tailed)",
}


@result
class CriticalDifferences(Result):
    """pgirmess' ``mc``: the result of `friedmanmc` and `kruskalmc`.

    Attributes
    ----------
    statistic : str
        The name of the method.
    alpha : float
        The level of the whole family of comparisons.
    dif_com : DataFrame
        A row for each pair, with the absolute difference ``obs_dif``, the ``critical_dif`` and
        whether it is reached, ``stat_signif``. `friedmanmc` adds an adjusted ``p_value``.
    """

    _r_class = ("mc", "list")
    statistic: str
    alpha: float
    dif_com: pd.DataFrame

    def __repr__(self) -> str:
        table = self._r_fields()["dif.com"]
        table["stat.signif"] = [str(cell).upper().strip("<>") for cell in table["stat.signif"]]
        table["obs.dif"] = [text.replace("NA", "NaN") for text in format_numbers(table["obs.dif"])]
        shown = format_frame(table)
        return f"{self.statistic} \nalpha: {format_number(self.alpha)} \nComparisons\n{shown}"

    def _r_fields(self) -> dict[str, Any]:
        table = self.dif_com.rename(columns=lambda name: name.replace("_", "."))
        return super()._r_fields() | {"dif.com": table}


def friedmanmc(
    y: Any = None,
    groups: VectorLike | None = None,
    blocks: VectorLike | None = None,
    alpha: float = 0.05,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> CriticalDifferences:
    """Compare all pairs of rank sums after Friedman's test: pgirmess' ``friedmanmc``.

    Parameters
    ----------
    y, groups, blocks, data, **options
        The design, as in `friedman_test`.
    alpha : float
        The level, which Bonferroni's correction divides among the pairs.
    r_compat : bool
        If True, the p-values are R's, which are too large, and a missing value is ranked last as in
        R. Each gives a warning.

    Returns
    -------
    CriticalDifferences

    References
    ----------
    Siegel, S. and Castellan, N. J. (1988). Nonparametric Statistics for the Behavioral Sciences,
    2nd edition. McGraw-Hill.

    Examples
    --------
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> friedmanmc(y, r_compat=False).dif_com.round(3)
         obs_dif  critical_dif  stat_signif  p_value
    A-B      4.0          7.57        False    0.618
    A-C      8.0          7.57         True    0.034
    B-C      4.0          7.57        False    0.618
    """
    alpha, r_compat, rest = as_alpha(alpha), as_flag(r_compat, "r_compat"), dict(options)
    if "probs" in rest:
        raise TypeError("probs= is now alpha=, here and in pgirmess 2.0.3.")
    design = read_blocks(y, groups, blocks, data, rest)
    ignore("friedmanmc", rest, ())
    design.require_every_cell()
    incomplete = np.isnan(design.values).any(axis=1)
    if incomplete.any() and not FRIEDMANMC_MISSING.follow_r(r_compat, design.blocks[incomplete]):
        design = design.complete(r_drops_too=True)
    (n, k), family = design.values.shape, design.all_pairs()
    if design.form == "table" and isinstance(y, np.ndarray | list | tuple):
        family = Family.all_pairs(pd.RangeIndex(1, k + 1))
    elif design.form == "table":
        FRIEDMANMC_NAMES.note()
    observed = np.abs(family.differences(rank(design.values).sum(axis=0)))
    error = math.sqrt(n * k * (k + 1) / 6)
    critical = np.full(len(observed), -special.ndtri(alpha / (k * (k - 1))) * error)
    tails = special.ndtr(-observed / error)
    p = np.minimum(1, k * (k - 1) * tails)
    if (p < 1).any() and FRIEDMANMC_P_VALUE.follow_r(r_compat):
        p = np.minimum(1, k * (k + 1) * tails)
    return CriticalDifferences(
        statistic="Multiple comparisons between groups after Friedman test",
        alpha=alpha,
        dif_com=_table(family, observed, critical, p_value=p),
    )


def kruskalmc(
    resp: Any = None,
    categ: VectorLike | None = None,
    alpha: float = 0.05,
    cont: Literal["one-tailed", "two-tailed"] | None = None,
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> CriticalDifferences:
    """Compare mean ranks after the Kruskal-Wallis test: pgirmess' ``kruskalmc``.

    Parameters
    ----------
    resp, categ, data, **options
        The samples, as in `kruskal_test`.
    alpha : float
        The level, which Bonferroni's correction divides among the pairs.
    cont : {"one-tailed", "two-tailed"}, optional
        Compare only the first group, as the control, with each other one. A one-tailed test marks
        differences of either sign, and a warning says which they have.
    r_compat : bool
        If True, a category without values counts as a group as in R, with a warning.

    Returns
    -------
    CriticalDifferences

    References
    ----------
    Siegel, S. and Castellan, N. J. (1988). Nonparametric Statistics for the Behavioral Sciences,
    2nd edition. McGraw-Hill.

    Examples
    --------
    >>> kruskalmc({"A": [1, 2, 3, 4], "B": [3, 6, 8, 9, 12], "C": [10, 11, 15, 16]})
    Multiple comparison test after Kruskal-Wallis
    alpha: 0.05
    Comparisons
        obs.dif critical.dif stat.signif
    A-B   4.225     6.254201       FALSE
    A-C   8.125     6.592506        TRUE
    B-C   3.900     6.254201       FALSE
    """
    alpha, r_compat, rest = as_alpha(alpha), as_flag(r_compat, "r_compat"), dict(options)
    if cont is not None:
        cont = choose(cont, ("one-tailed", "two-tailed"), "cont", partial=True)
    given = read_samples(resp, categ, data, rest)
    if rest.pop("probs", None) is not None:
        warn("probs= has no effect on kruskalmc(), here or in pgirmess 2.0.3. It is now alpha=.")
    ignore("kruskalmc", rest, ())
    samples = given.observed()
    samples.groups.check_order("" if cont is None else "the control")
    levels, codes = samples.levels, samples.groups.codes
    if len(levels) < len(given.levels) and KRUSKALMC_UNUSED.follow_r(r_compat):
        levels, codes = given.levels, given.levels.get_indexer(levels)[codes]
    family = Family.all_pairs(levels) if cont is None else Family.many_to_one(levels)
    n, sizes = len(codes), np.bincount(codes, minlength=len(levels))
    with np.errstate(divide="ignore", invalid="ignore"):
        differences = family.differences(
            np.bincount(codes, rank(samples.values), len(levels)) / sizes
        )
        errors = np.sqrt(n * (n + 1) / 12 * family.sums(1 / sizes))
    tail = alpha / len(errors) / (1 if cont == "one-tailed" else 2)
    critical = -special.ndtri(tail) * errors
    if cont == "one-tailed" and (np.abs(differences) >= critical).any():
        above, below = (levels[1:][sign * differences >= critical] for sign in (1, -1))
        warn(
            "A one-tailed test holds only in the direction that was predicted, but both are "
            f"marked, as in R. Above the control: {listing(above) or 'none'}. "
            f"Below it: {listing(below) or 'none'}."
        )
    return CriticalDifferences(
        statistic=f"Multiple comparison test after Kruskal-Wallis{_KRUSKAL_TITLES[cont]}",
        alpha=alpha,
        dif_com=_table(family, np.abs(differences), critical),
    )


def _table(family: Family, observed: Floats, critical: Floats, **further: Floats) -> pd.DataFrame:
    names, pairs = level_names(family.levels), family.pairs
    rows = [f"{names[i]}-{names[j]}" for i, j in zip(pairs.first, pairs.second, strict=True)]
    reached: Any = observed >= critical
    if np.isnan(observed).any():
        reached = pd.arrays.BooleanArray(reached, np.isnan(observed))
    columns = {"obs_dif": observed, "critical_dif": critical, "stat_signif": reached, **further}
    return pd.DataFrame(columns, index=rows)
