"""R's ``pairwise.wilcox.test`` and ``pairwise.t.test``."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_flag, as_number, choose, choose_adjustment, ignore
from scmamp._core.printing import format_p_table
from scmamp._core.results import Result, extra, result
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.families import Family
from scmamp._designs.forms import read_samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._designs.studentizing import note_scale, over_standard_errors
from scmamp._differences.rstats import PAIRWISE_CONSTANT
from scmamp._kernels.adjust import P_ADJUST_METHODS, PAdjustMethod, p_adjust
from scmamp._kernels.independent import means_and_norms, welch_df
from scmamp._kernels.parametric import t_p_value
from scmamp.rstats._rank_rules import Rules
from scmamp.rstats._samples import require_spread


class WilcoxonOptions(FormulaOptions, total=False):
    """The arguments of `wilcox_test` that apply to each pair."""

    alternative: Alternative
    mu: float
    exact: bool | None
    correct: bool | int
    digits_rank: float


class StudentOptions(FormulaOptions, total=False):
    """The arguments of `t_test` that apply to each pair."""

    mu: float
    var_equal: bool


_RULES = WilcoxonOptions.__optional_keys__ - FormulaOptions.__optional_keys__


@result
class PairwiseHTest(Result):
    """R's ``pairwise.htest``.

    Attributes
    ----------
    method : str
        As in R, the kind of test that the first pair got.
    data_name : str
        What the data were called.
    p_adjust_method : str
        The method of `p_adjust` that was applied.
    p_value : DataFrame
        Rows are the groups from the second on, and columns all but the last.
    p_matrix : DataFrame
        The same as a symmetric k x k matrix, for `plotRanking` and `plotPvalues`. R lacks it.
    alternative : str
        What was tested of each row's group, against its column's in `p_value`. R lacks it.
    """

    _r_class = ("pairwise.htest",)
    method: str
    data_name: str
    p_value: pd.DataFrame
    p_adjust_method: str
    p_matrix: pd.DataFrame = extra()
    alternative: str = extra()

    def __repr__(self) -> str:
        return (
            f"\n\tPairwise comparisons using {self.method} \n\ndata:  {self.data_name} \n\n"
            f"{format_p_table(self.p_value)}\n\nP value adjustment method: {self.p_adjust_method} "
        )


def pairwise_wilcox_test(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    paired: bool = False,
    *,
    data: TableLike | None = None,
    r_version: str = "4.4",
    **options: Unpack[WilcoxonOptions],
) -> PairwiseHTest:
    """`wilcox_test` for all pairs of groups, adjusted: R's ``pairwise.wilcox.test``.

    Parameters
    ----------
    x, g, data
        The samples, as in `kruskal_test`.
    p_adjust_method : str
        A method of `p_adjust`.
    paired : bool
        Pair the values of each two groups by their order, and use the signed-rank test.
    r_version : str
        The R whose rules hold: see `wilcox_test`.
    **options
        ``alternative``, ``mu``, ``exact``, ``correct`` and ``digits_rank`` of `wilcox_test`, whose
        x is the row's group and whose y is the column's; and ``subset`` for a formula.

    Returns
    -------
    PairwiseHTest

    References
    ----------
    Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1, 80-83.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> pairwise_wilcox_test(x, p_adjust_method="BH").p_value.round(3)
           A      B
    B  0.167    NaN
    C  0.167  0.413
    """
    rest: dict[str, Any] = dict(options)
    method = choose_adjustment(p_adjust_method, P_ADJUST_METHODS, rest)
    chosen = {name: rest.pop(name) for name in _RULES if name in rest}
    rules = Rules.checked(**chosen, r_version=r_version)
    paired = as_flag(paired, "paired")
    given = read_samples(x, g, data, rest)
    ignore("pairwise_wilcox_test", rest, ("alpha", "conf_int", "conf_level", "method"))
    samples = given.observed().finite() if paired else given.observed()
    samples.groups.check_order("" if rules.is_symmetric else "the direction of each test")
    family = samples.all_pairs()
    if paired:
        differences = (row - column for row, column in family.samples(_matched(given, samples)))
        outcomes = [rules.test(d[~np.isnan(d)], None) for d in differences]
    else:
        outcomes = [rules.test(row, column) for row, column in family.samples(samples.split())]
    inexact = sum(bool(outcome.obstacle) for outcome in outcomes)
    if inexact:
        warn(
            f"{inexact} of {len(outcomes)} p-values cannot be exact, because of ties or zeroes. "
            "To approximate them all, pass exact=False."
        )
    p = np.array([outcome.p_value for outcome in outcomes])
    return _result(outcomes[0].method, samples, family, p, method, rules.alternative)


def pairwise_t_test(
    x: Any = None,
    g: VectorLike | None = None,
    p_adjust_method: PAdjustMethod = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: Alternative = "two.sided",
    *,
    data: TableLike | None = None,
    **options: Unpack[StudentOptions],
) -> PairwiseHTest:
    """T tests for all pairs of groups, adjusted: R's ``pairwise.t.test``.

    Parameters
    ----------
    x, g, data
        The samples, as in `kruskal_test`.
    p_adjust_method : str
        A method of `p_adjust`.
    pool_sd : bool, optional
        Estimate one standard deviation from all groups. This is the default unless `paired`.
        Otherwise each pair gets `t_test`.
    paired : bool
        Pair the values of each two groups by their order.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that the row's group has a larger mean than the column's.
    **options
        ``mu`` and ``var_equal`` of `t_test`, without `pool_sd`; and ``subset`` for a formula.

    Returns
    -------
    PairwiseHTest

    References
    ----------
    Student (1908). The probable error of a mean. Biometrika 6, 1-25.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> pairwise_t_test(x).p_value.round(3)
           A      B
    B  0.208    NaN
    C  0.057  0.275
    """
    rest: dict[str, Any] = dict(options)
    method = choose_adjustment(p_adjust_method, P_ADJUST_METHODS, rest)
    alternative = choose(alternative, ALTERNATIVES, "alternative", partial=True)
    paired = as_flag(paired, "paired")
    pooled = not paired if pool_sd is None else as_flag(pool_sd, "pool_sd")
    if pooled and paired:
        raise ValueError("Paired tests cannot pool the standard deviations: leave out pool_sd.")
    mu = 0.0 if pooled else as_number(rest.pop("mu", 0), "mu")
    var_equal = not pooled and as_flag(rest.pop("var_equal", False), "var_equal")
    given = read_samples(x, g, data, rest)
    ignore("pairwise_t_test", rest, ("alpha", "conf_level", "method", "mu", "var_equal"))
    samples = given.observed().finite()
    is_symmetric = alternative == "two.sided" and mu == 0
    samples.groups.check_order("" if is_symmetric else "the direction of each test")
    family = samples.all_pairs()
    differences, errors, df = (
        _paired(np.array(_matched(given, samples)), family)
        if paired
        else _unpaired(samples, family, pooled, var_equal)
    )
    note_scale((errors.min(), errors.max()), welch=not (pooled or paired or var_equal))
    if not pooled and not errors.all():
        PAIRWISE_CONSTANT.note()
    p = t_p_value(over_standard_errors(differences - mu, errors), df, alternative)
    title = "paired t tests" if paired else f"t tests with {'' if pooled else 'non-'}pooled SD"
    return _result(title, samples, family, p, method, alternative)


def _unpaired(
    samples: Samples, family: Family, pooled: bool, var_equal: bool
) -> tuple[Floats, Floats, Floats | float]:
    """Each pair's difference of means, its standard error and its degrees of freedom."""
    (means, norms), sizes = means_and_norms(samples.values, samples.groups.codes), samples.sizes
    rows, columns, differences = family.pairs.second, family.pairs.first, family.differences(means)
    if not (pooled or var_equal):
        require_spread(samples, "Welch's t test")
        errors = norms / np.sqrt(sizes * (sizes - 1))
        welch = welch_df(errors[rows], errors[columns], sizes[rows] - 1, sizes[columns] - 1)
        return differences, np.hypot(errors[rows], errors[columns]), welch
    df = float((sizes - 1).sum()) if pooled else family.sums(sizes - 1)
    if not np.all(df):
        raise ValueError("Groups of one value each give no estimate of the standard deviation.")
    norm = np.hypot.reduce(norms) if pooled else np.hypot(norms[rows], norms[columns])
    return differences, norm * np.sqrt(family.sums(1 / sizes) / df), df


def _paired(groups: Floats, family: Family) -> tuple[Floats, Floats, Floats]:
    """The same for the mean of each pair's differences, of which missing ones are dropped."""
    differences = family.differences(groups)
    present = ~np.isnan(differences)
    sizes = present.sum(axis=1).astype(float)
    if (sizes < 2).any():
        short = sizes.argmin()
        names = family.levels[[family.pairs.first[short], family.pairs.second[short]]]
        raise ValueError(f"The groups {listing(names)} have fewer than 2 complete pairs.")
    means, norms = means_and_norms(differences[present], np.nonzero(present)[0])
    return means, norms / np.sqrt(sizes * (sizes - 1)), sizes - 1


def _result(
    title: str, samples: Samples, family: Family, p: Floats, method: str, alternative: str
) -> PairwiseHTest:
    """A pair without any difference or spread has the p-value NaN, and is not counted."""
    adjusted = np.nan_to_num(p_adjust(p, method), nan=1)
    triangle, square = next(family.triangles(adjusted)), family.square(adjusted)
    if alternative != "two.sided":  # The plots must know this even of a matrix on its own.
        triangle.attrs["alternative"] = square.attrs["alternative"] = alternative
    return PairwiseHTest(
        method=title,
        data_name=samples.data_name,
        p_value=triangle,
        p_adjust_method=method,
        p_matrix=square,
        alternative=alternative,
    )


def _matched(given: Samples, observed: Samples) -> list[Floats]:
    """The groups with their missing values in place, so that positions still match."""
    everything = given.split()
    groups = [everything[i] for i in given.levels.get_indexer(observed.levels)]
    if len({len(group) for group in groups}) > 1:
        sizes = ", ".join(
            f"{quote(name)} {len(group)}"
            for name, group in zip(observed.levels, groups, strict=True)
        )
        raise ValueError(f"paired=True needs groups of one size, but their sizes are: {sizes}.")
    present = ~np.isnan(groups)
    apart = np.argwhere(present.astype(float) @ present.T == 0)
    if len(apart):
        raise ValueError(f"The groups {listing(observed.levels[apart[0]])} have no complete pair.")
    return groups
