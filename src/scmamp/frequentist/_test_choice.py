"""The ``test`` argument of `postHocTest`: the rows, the options and the code of each test."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, get_args

from scmamp._alerts import warn
from scmamp._core.arguments import as_rho, choose, declared, ignore
from scmamp._core.inputs import Table
from scmamp._core.progress import as_progress
from scmamp._core.types import ALTERNATIVES, Ints
from scmamp._differences import frequentist as differences
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._kernels.blocked import Scheme
from scmamp._kernels.pairs import Pairs
from scmamp.frequentist import _pair_tests
from scmamp.frequentist._max_t import DEFAULT_NSIM, WESTFALL_YOUNG, MaxT, grouped_max_t
from scmamp.frequentist._ranking import rankable

TestName: TypeAlias = Literal[
    "friedman", "aligned ranks", "quade", "tukey", "wilcoxon", "t-test", "sign"
]
Test: TypeAlias = TestName | Callable[..., Any]
_SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
#: The tests of ranks and signs, to which an infinite value is just the largest.
TAKE_INFINITY = (*_SCHEMES, "wilcoxon", "sign")
#: The options that each test given by name takes.
_OPTIONS = {
    "wilcoxon": ("alternative", "zero_method", "progress"),
    "t-test": ("alternative", "rho", "progress"),
    "sign": ("alternative", "progress"),
    "aligned ranks": ("long_double",),
}
#: What scripts pass to `postHocTest`, and R swallows.
_IGNORED = ("alternative", "paired", "exact")
#: The options that R lacks, each of which only some tests or corrections take.
_OURS = ("zero_method", "rho", "long_double", "seed", "nsim", "progress")


def usable_rows(table: Table, test: Test, use_rank: bool, r_compat: bool) -> Table:
    """The table without the incomplete rows that `test` cannot use."""
    if not table.incomplete.any():
        return table
    if test == "tukey":
        return table.complete()
    if test in _SCHEMES or use_rank:
        table = rankable(table, r_compat)
    if test == "wilcoxon" or callable(test):
        INCOMPLETE_DROPPED.note()
    return table if test in _SCHEMES else _pair_tests.pairable(table, r_compat)


def pair_test(
    test: Test, k: int, given: Mapping[str, Any], decreasing: bool, r_compat: bool
) -> _pair_tests.PairTest:
    """Set up `test` with the options `given`, and warn of those that it has no use for."""
    if callable(test):
        settings = declared(test, decreasing=decreasing, r_compat=r_compat)
        return _pair_tests.custom_pairs(test, settings | dict(given))
    _check_unused(test, {name: given[name] for name in given if name not in _OPTIONS.get(test, ())})
    if test in ("wilcoxon", "sign", "t-test"):
        progress = as_progress(given.get("progress"))
        return _pair_tests.with_progress(_paired_test(test, given, r_compat), progress)
    if test == "tukey":
        return functools.partial(_pair_tests.tukey_pairs, r_compat=r_compat)
    return _pair_tests.RankPairs.set_up(test, k, r_compat, given.get("long_double", True))


def flip_signs(
    table: Table, groups: list[tuple[Ints, Pairs]], test: Test, given: Mapping[str, Any]
) -> MaxT:
    """The Westfall-Young correction of all groups' pairs, with their raw p-values."""
    differences.METHODS_BEYOND_R.note()
    options = dict(given)
    if options.pop("rho", 0):
        raise ValueError(
            f"correct={WESTFALL_YOUNG!r} needs independent rows, so it takes no rho. Use 'holm'."
        )
    if options.pop("zero_method", "pratt") != "pratt":
        raise ValueError(f"correct={WESTFALL_YOUNG!r} takes only zero_method='pratt'.")
    alternative = choose(options.pop("alternative", "two.sided"), ALTERNATIVES, "alternative")
    seed, progress = options.pop("seed", None), options.pop("progress", None)
    nsim = options.pop("nsim", DEFAULT_NSIM)
    _check_unused(test, options)
    return grouped_max_t(
        table.values, groups, str(test), seed=seed, nsim=nsim, progress=progress,
        alternative=alternative, with_raw=True,
    )  # fmt: skip


def applied_alternative(test: Test, options: Mapping[str, Any], r_compat: bool) -> object:
    """The `alternative` among the options if `test` applies it, else "two.sided"."""
    applies = callable(test) or test in ("t-test", "sign") or (test == "wilcoxon" and not r_compat)
    return options.get("alternative", "two.sided") if applies else "two.sided"


def _paired_test(test: str, given: Mapping[str, Any], r_compat: bool) -> _pair_tests.PairTest:
    alternative = given.get("alternative", "two.sided")
    if test == "wilcoxon":
        return _pair_tests.Wilcoxon.set_up(alternative, given.get("zero_method", "pratt"), r_compat)
    if test == "sign":
        differences.METHODS_BEYOND_R.note()
        return _pair_tests.sign_pairs(alternative)
    if rho := as_rho(given.get("rho", 0.0)):
        differences.RHO_IGNORED.note()
    return _pair_tests.t_pairs(alternative, rho, r_compat)


def _check_unused(test: Test, unused: Mapping[str, Any]) -> None:
    ignore("postHocTest", {name: unused[name] for name in unused if name not in _OURS}, _IGNORED)
    for name in _OURS:
        if name in unused:
            warn(f"{name}= has no effect with test={test!r} and this correction.")
