"""R's ``pairwise.wilcox.test``."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_flag, choose_adjustment, ignore
from scmamp._core.printing import format_p_table
from scmamp._core.results import Result, extra, result
from scmamp._core.types import Alternative, Floats, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.forms import read_samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._kernels.adjust import P_ADJUST_METHODS, PAdjustMethod, p_adjust
from scmamp.rstats._rank_rules import Rules


class WilcoxonOptions(FormulaOptions, total=False):
    """The arguments of `wilcox_test` that apply to each pair."""

    alternative: Alternative
    mu: float
    exact: bool | None
    correct: bool
    digits_rank: float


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
    rules = Rules.checked(**{name: rest.pop(name) for name in _RULES if name in rest})
    paired = as_flag(paired, "paired")
    given = read_samples(x, g, data, rest)
    ignore("pairwise_wilcox_test", rest, ("alpha", "conf_int", "conf_level", "method"))
    samples = given.observed()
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
    p = np.nan_to_num(p_adjust(np.array([outcome.p_value for outcome in outcomes]), method), nan=1)
    return PairwiseHTest(
        method=outcomes[0].method,
        data_name=samples.data_name,
        p_value=next(family.triangles(p)),
        p_adjust_method=method,
        p_matrix=family.square(p),
        alternative=rules.alternative,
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
