"""Baumgartner-Weiss-Schindler tests, which weigh the tails of the distributions most."""

from typing import Any, Literal, Unpack

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag, as_seed, choose
from scmamp._core.types import Alternative, Column, Floats, Ints, TableLike, VectorLike
from scmamp._designs.designs import Samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import BWS_ROW_ORDER, BWS_TAIL
from scmamp._kernels import anderson_darling, bws
from scmamp._kernels.adjust import PAdjustMethod, p_adjust
from scmamp._kernels.ranks import rank
from scmamp.pmcmrplus._htests import KSampleTestResult
from scmamp.pmcmrplus._p_values import permutation_p
from scmamp.pmcmrplus._plans import AdjustOptions, Call, Plan, note_list_options
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus._sampling import as_draws, permuted

_FORMS: tuple[bws.Form, ...] = ("BWS", "Murakami", "Neuhauser")


def bwsKSampleTest(
    x: Any = None,
    g: VectorLike | None = None,
    nperm: int = 1000,
    *,
    data: TableLike | None = None,
    seed: int | None = None,
    r_compat: bool = True,
    **options: Unpack[FormulaOptions],
) -> KSampleTestResult:
    """Murakami's permutation test that all samples have one distribution.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    nperm : int
        The number of random permutations.
    seed : int, optional
        The seed of the permutations, which are then R's after ``set.seed(seed)``. By default a
        fresh one, which the result records.
    r_compat : bool
        If True, p is the share of permutations with a larger statistic, as in R. A warning comes if
        that is 0 or leaves out equal ones.

    Returns
    -------
    KSampleTestResult

    References
    ----------
    Murakami, H. (2006). A k-sample rank test based on a modified Baumgartner statistic and its
    power comparison. Journal of the Japanese Society of Computational Statistics 19, 1-13.

    Baumgartner, W., Weiss, P. and Schindler, H. (1998). A nonparametric test for the general two-
    sample problem. Biometrics 54, 1129-1135.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> round(bwsKSampleTest(x, seed=1, r_compat=False).p_value, 4)
    0.0979
    """
    nperm, seed, r_compat = as_draws(nperm, "nperm"), as_seed(seed), as_flag(r_compat, "r_compat")
    samples = Call("bwsKSampleTest", data, options).samples(x, g)
    ranks, codes = rank(samples.values), samples.groups.codes
    if np.ptp(samples.sizes) and (np.diff(codes) < 0).any():
        BWS_ROW_ORDER.note()
        ranks, codes = ranks[np.argsort(codes, kind="stable")], np.sort(codes)
    statistic, n = float(bws.k_sample(ranks[None], codes)[0]), len(ranks)
    others = permuted(lambda rows: bws.k_sample(ranks[rows], codes), n, nperm, seed, cells=n)
    return KSampleTestResult._of(
        statistic=statistic,
        parameter={"k": len(samples.levels)},
        method="Murakami's k-Sample BWS Test",
        p_value=permutation_p(statistic, others, r_compat),
        data_name=samples.data_name,
        statistic_name="Bk*",
        seed=seed,
    )


def bwsAllPairsTest(
    x: Any = None,
    g: VectorLike | None = None,
    method: Literal["BWS", "Murakami"] = "BWS",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """The Baumgartner-Weiss-Schindler test of every pair of samples.

    It assumes that there are no ties, and warns if there are: they make the p-values too small.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    method : {"BWS", "Murakami"}
        The original statistic, with its asymptotic p-value, or Murakami's. Its p-value is exact for
        untied samples of up to 11 values, and as in R takes larger ones to have 11.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    r_compat : bool
        If True, an exact p-value counts half of the orders that give the observed statistic, with a
        warning. R counts about half, as rounding decides.

    Returns
    -------
    PMCMR
        The statistic is B or B*.

    References
    ----------
    Baumgartner, W., Weiss, P. and Schindler, H. (1998). A nonparametric test for the general two-
    sample problem. Biometrics 54, 1129-1135.

    Murakami, H. (2006). A k-sample rank test based on a modified Baumgartner statistic and its
    power comparison. Journal of the Japanese Society of Computational Statistics 19, 1-13.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(bwsAllPairsTest(x).p_value.loc["C", "A"], 4))
    0.1418
    """
    form = choose(method, _FORMS[:2], "method", partial=True)
    plan = Call("bwsAllPairsTest", data, options, method=p_adjust_method).sample_pairs(x, g)
    title = "BWS All-Pairs Test" if form == "BWS" else "Murakami's modified All-Pairs BWS Test"
    return _pairwise(title, plan, form, as_flag(r_compat, "r_compat"))


def bwsManyOneTest(
    x: Any = None,
    g: VectorLike | None = None,
    alternative: Alternative = "two.sided",
    method: Literal["BWS", "Murakami", "Neuhauser"] = "BWS",
    p_adjust_method: PAdjustMethod = "holm",
    *,
    data: TableLike | None = None,
    control: Column | None = None,
    r_compat: bool = True,
    **options: Unpack[AdjustOptions],
) -> PMCMR:
    """`bwsAllPairsTest` on each sample and the control, two-sided or one-sided.

    Parameters
    ----------
    x, g, data, **options
        The samples, as in `kruskalTest`.
    alternative : {"two.sided", "greater", "less"}
        "greater" means that a group lies above the control.
    method : {"BWS", "Murakami", "Neuhauser"}
        As in R, a one-sided test always takes Neuhauser's statistic, whose p-value is exact as
        Murakami's is, and a two-sided one takes Murakami's in its place.
    p_adjust_method : str
        A method of `scmamp.rstats.p_adjust`.
    control : str or int, optional
        The control's name or 1-based position. By default, as in R, the first group.
    r_compat : bool
        If True, an exact p-value counts half of the orders that give the observed statistic, with a
        warning. R counts about half, as rounding decides.
        For "greater" it also swaps the sizes of the samples.

    Returns
    -------
    PMCMR
        The statistic is B or B*.

    References
    ----------
    Baumgartner, W., Weiss, P. and Schindler, H. (1998). A nonparametric test for the general two-
    sample problem. Biometrics 54, 1129-1135.

    Neuhauser, M. (2001). One-sided two-sample and trend tests based on a modified Baumgartner-
    Weiss-Schindler statistic. Journal of Nonparametric Statistics 13, 729-739.

    Examples
    --------
    >>> x = {"A": [1, 2, 4, 7], "B": [3, 6, 8, 9, 12], "C": [5, 10, 11, 15]}
    >>> print(round(bwsManyOneTest(x).p_value.loc["C", "A"], 4))
    0.0945
    """
    form = choose(method, _FORMS, "method", partial=True)
    call = Call("bwsManyOneTest", data, options, alternative=alternative, method=p_adjust_method)
    plan = call.sample_control(x, g, control)
    if plan.alternative != "two.sided":
        form = "Neuhauser"
    elif form == "Neuhauser":
        form = "Murakami"
    name = "BWS Two-Sample Test" if form == "BWS" else f"{form}'s modified Two-Sample BWS Test"
    title = (name, " for multiple comparisons with one control")
    return _pairwise(title, plan, form, as_flag(r_compat, "r_compat"))


def _pairwise(
    title: str | tuple[str, str], plan: Plan[Samples], form: bws.Form, r_compat: bool
) -> PMCMR:
    note_list_options(plan.design, as_r_assumes=(form, plan.method) == ("BWS", "holm"))
    if (single := plan.design.sizes == 1).any():
        raise ValueError(
            "This test needs at least 2 values in each group, but there is only one in "
            f"{listing(plan.design.levels[single])}."
        )
    if len(np.unique(plan.design.values)) < len(plan.design.values):
        warn(
            "Ties are present, and they make the p-values of this test too small. "
            "The Anderson-Darling tests allow for them."
        )
    b = bws.two_sample(plan.design.split(), plan.family.pairs, form)
    p = anderson_darling.limit_tail(b, 1) if form == "BWS" else _exact_p(b, plan, form, r_compat)
    order, leading = "dist statistic alternative model", "method data_name p_value p_adjust_method"
    dist = "B" if form == "BWS" else "B*"
    return plan.report(title, b, p_adjust(p, plan.method), order, leading=leading, dist=dist)


def _exact_p(b: Floats, plan: Plan[Samples], form: bws.Form, r_compat: bool) -> Floats:
    sizes, pairs = plan.design.sizes.astype(int), plan.family.pairs
    first, second = sizes[pairs.first], sizes[pairs.second]

    def shares(first: Ints, second: Ints) -> tuple[Floats, Floats, Floats]:
        """Of the orders beyond each statistic, of those that give it, and of a single order."""
        less, equal, more = bws.null_counts(b, first, second, form)
        orders = less + equal + more
        return (less if plan.alternative == "less" else more) / orders, equal / orders, 1 / orders

    beyond, equal, single = shares(first, second)
    right = np.maximum(beyond + equal, single)
    if plan.alternative == "greater":
        beyond, equal, _ = shares(second, first)
    as_in_r = beyond + equal / 2
    return as_in_r if (as_in_r != right).any() and BWS_TAIL.follow_r(r_compat) else right
