"""The ``test`` argument of `postHocTest`: the rows, the options and the code of each test."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, get_args

from scmamp._alerts import warn
from scmamp._core.arguments import as_rho, declared, ignore
from scmamp._core.inputs import Table
from scmamp._differences import frequentist as differences
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._kernels.blocked import Scheme
from scmamp.frequentist import _pair_tests
from scmamp.frequentist._ranking import mended, rankable

TestName: TypeAlias = Literal[
    "friedman", "aligned ranks", "quade", "tukey", "wilcoxon", "t-test", "sign"
]
Test: TypeAlias = TestName | Callable[..., Any]
_SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
#: The tests of ranks and signs, to which an infinite value is just the largest.
TAKE_INFINITY = (*_SCHEMES, "wilcoxon", "sign")
#: The options that each test given by name takes.
_OPTIONS = {
    "wilcoxon": ("alternative", "zero_method"),
    "t-test": ("alternative", "rho"),
    "sign": ("alternative",),
    "aligned ranks": ("long_double",),
}
#: What scripts pass to `postHocTest`, and R swallows.
IGNORED = ("alternative", "paired", "exact")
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
    unused = {name: value for name, value in given.items() if name not in _OPTIONS.get(test, ())}
    ignore("postHocTest", {name: unused[name] for name in unused if name not in _OURS}, IGNORED)
    for name in filter(_OURS.__contains__, unused):
        warn(f"{name}= has no effect with test={test!r} and this correction.")
    alternative = given.get("alternative", "two.sided")
    if test == "wilcoxon":
        return _pair_tests.Wilcoxon.set_up(alternative, given.get("zero_method", "pratt"), r_compat)
    if test == "sign":
        differences.METHODS_BEYOND_R.note()
        return _pair_tests.sign_pairs(alternative)
    if test == "t-test":
        if rho := as_rho(given.get("rho", 0.0)):
            differences.RHO_IGNORED.note()
        return _pair_tests.t_pairs(alternative, rho, r_compat)
    if test == "tukey":
        return lambda values, pairs: _pair_tests.tukey_pairs(mended(values, r_compat), pairs)
    return _pair_tests.RankPairs.set_up(test, k, r_compat, given.get("long_double", True))


def applied_alternative(test: Test, options: Mapping[str, Any], r_compat: bool) -> object:
    """The `alternative` among the options if `test` applies it, else "two.sided"."""
    applies = callable(test) or test in ("t-test", "sign") or (test == "wilcoxon" and not r_compat)
    return options.get("alternative", "two.sided") if applies else "two.sided"
