"""The table of adjusted p-values that papers print."""

import html
from collections.abc import Hashable, Sequence
from typing import get_args

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core import printing
from scmamp._core.arguments import as_alpha, as_flag, choose
from scmamp._core.columns import as_list, column_position
from scmamp._core.inputs import as_results
from scmamp._core.results import Result, result
from scmamp._core.types import Column, Floats, TableLike
from scmamp._kernels.adjust import p_adjust
from scmamp._kernels.blocked import Scheme
from scmamp._kernels.pairs import Pairs
from scmamp.frequentist._corrections import (
    ALL_PAIRS_ONLY,
    CORRECTIONS,
    correct_all_pairs,
    hold_li_level,
    rom,
)
from scmamp.frequentist._pair_tests import RankPairs, family
from scmamp.frequentist._ranking import ranked, standard_error

#: The procedures that Derrac et al. (2011) tabulate for each family.
_AGAINST_CONTROL = ("bonferroni", "holm", "holland", "finner", "hochberg", "hommel", "rom", "li")
_ALL_PAIRS = ("nemenyi", "holm", "shaffer", "bergmann")


@result
class PostHocTableResult(Result):
    """One row for each hypothesis, in order of p.

    Attributes
    ----------
    table : DataFrame
        The columns are better, worse, rank_difference, z, p_value, and one for each procedure.
    scheme : str
        The ranks that were compared.
    control : str or None
        The control, or None for all pairs.
    procedures : tuple of str
        The corrections in the table.
    mean_ranks : Series
        The best algorithm has the smallest.
    standard_error : float
        Of a difference of two mean ranks.
    n_used, n_dropped : int
        The numbers of problems that were ranked, and that were left out as incomplete.
    """

    table: pd.DataFrame
    scheme: Scheme
    control: Hashable
    procedures: tuple[str, ...]
    mean_ranks: "pd.Series[float]"
    standard_error: float
    n_used: int
    n_dropped: int

    def rejected(self, procedure: str, alpha: float = 0.05) -> "pd.Series[bool]":
        """For each row, whether `procedure` rejects its hypothesis at level `alpha`."""
        adjusted = self.table[choose(procedure, self.procedures, "procedure")]
        alpha = as_alpha(alpha)
        if procedure == "rom":  # Its values depend on the level.
            adjusted = pd.Series(rom(self.table["p_value"].to_numpy(), alpha), adjusted.index)
        return (adjusted <= alpha).rename(procedure)

    def __repr__(self) -> str:
        rows = self.table.drop(columns=["better", "worse"])
        return f"{self._title()}\n\n{printing.format_frame(rows, digits=4)}"

    def _repr_html_(self) -> str:
        shown = self.table.to_html(index=False, float_format=lambda value: f"{value:.4g}")
        return f"<p>{html.escape(self._title())}</p>{shown}"

    def _title(self) -> str:
        against = "all pairs" if self.control is None else f"against {self.control}"
        ranks = self.scheme.capitalize().removesuffix(" ranks")
        return f"{ranks} ranks on {self.n_used} problems, {against}; the better algorithm is first"


def postHocTable(
    data: TableLike,
    scheme: Scheme = "friedman",
    control: Column | None = None,
    procedures: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    decreasing: bool = True,
    r_compat: bool = True,
) -> PostHocTableResult:
    """Raw and adjusted p-values side by side, as in Derrac et al. (2011).

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns. Incomplete rows are dropped with a warning.
    scheme : {"friedman", "aligned ranks", "quade"}
        The ranks to compare.
    control : str or int, optional
        A name, a 1-based position, or "best" for the best ranked. Without one, all pairs.
    procedures : sequence of str, optional
        Any corrections of `postHocTest` but Westfall-Young's, or "nemenyi", which in this table is
        Bonferroni's. By default Bonferroni, Holm, Holland, Finner, Hochberg, Hommel, Rom and Li
        against a control, and Nemenyi, Holm, Shaffer and Bergmann-Hommel for all pairs.
    alpha : float
        The level for Rom's column. It always steps up, as published and unlike R's.
    decreasing : bool
        Whether higher is better.
    r_compat : bool
        Whether to use the published formulas. They take no account of ties, and those of the
        aligned and Quade standard errors and of Li's correction do not hold the level.

    References
    ----------
    Derrac, J., Garcia, S., Molina, D. and Herrera, F. (2011). A practical tutorial on the use of
    nonparametric statistical tests as a methodology for comparing evolutionary and swarm
    intelligence algorithms. Swarm and Evolutionary Computation, 1, 3-18.

    Examples
    --------
    >>> data = {"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    >>> found = postHocTable(data, control="best", procedures=["holm", "finner"])
    >>> found
    Friedman ranks on 6 problems, against A; the better algorithm is first
    <BLANKLINE>
           rank_difference     z  p_value     holm  finner
    A vs C          1.6667 2.887 0.003892 0.007785 0.00777
    A vs B          0.8333 1.443 0.148915 0.148915 0.14891
    >>> found.rejected("holm").tolist()
    [True, False]
    """
    scheme, alpha = choose(scheme, get_args(Scheme), "scheme"), as_alpha(alpha)
    names = _procedures(procedures, has_control=control is not None)
    given = as_results(data, infinite=True)
    table = given.complete()
    labels = table.columns
    downwards = ranked(-table.values, scheme, as_flag(r_compat, "r_compat"))
    ranking = downwards if as_flag(decreasing, "decreasing") else downwards.reversed()
    means = ranking.means
    pairs = family(len(labels), _control(labels, control, means))
    test = RankPairs.set_up(scheme, pairs.k, r_compat)
    z, p = test.z_and_p(downwards, pairs)  # postHocTest ranks downwards, and must round alike.

    first_better = pairs.gaps(means) <= 0
    better = labels[np.where(first_better, pairs.first, pairs.second)]
    worse = labels[np.where(first_better, pairs.second, pairs.first)]
    rows = pd.DataFrame(
        {"better": better, "worse": worse, "rank_difference": np.abs(pairs.gaps(means)), "z": z}
        | {"p_value": p}
        | {name: _adjusted(p, pairs, name, alpha, r_compat) for name in names},
        index=[f"{a} vs {b}" for a, b in zip(better, worse, strict=True)],
    )
    return PostHocTableResult(
        table=rows.iloc[np.lexsort((-z, p))],
        scheme=scheme,
        control=None if pairs.control is None else labels[pairs.control],
        procedures=names,
        mean_ranks=pd.Series(means, index=labels),
        standard_error=standard_error(ranking, published=r_compat),
        n_used=len(table.rows),
        n_dropped=len(given.rows) - len(table.rows),
    )


def _procedures(procedures: object, *, has_control: bool) -> tuple[str, ...]:
    if procedures is None:
        return _AGAINST_CONTROL if has_control else _ALL_PAIRS
    names = [choose(name, ("nemenyi", *CORRECTIONS), "procedures") for name in as_list(procedures)]
    if has_control and (unfit := [n for n in names if n in ("nemenyi", *ALL_PAIRS_ONLY)]):
        raise ValueError(f"{listing(unfit)} in procedures needs all pairs, so takes no control.")
    return tuple(dict.fromkeys(names))


def _control(labels: pd.Index, control: object, means: Floats) -> int | None:
    if isinstance(control, str) and control == "best":
        if control in labels:
            raise ValueError("control='best' is ambiguous. Give that column's position.")
        return int(means.argmin())
    return None if control is None else column_position(labels, control, "control")


def _adjusted(p: Floats, pairs: Pairs, name: str, alpha: float, r_compat: bool) -> Floats:
    if name in ALL_PAIRS_ONLY:
        return correct_all_pairs(p, pairs.k, name, r_compat)
    if name == "li":
        return hold_li_level(p_adjust(p, name), p, r_compat)
    if name == "rom":
        return rom(p, alpha)
    return p_adjust(p, "bonferroni" if name == "nemenyi" else name)
