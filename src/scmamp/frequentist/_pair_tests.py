"""The tests that a post-hoc analysis applies to a family of pairs.

Each is set up once, which is when it warns, and can then be applied to any number of groups.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from scipy import special

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.inputs import Table
from scmamp._core.results import Result
from scmamp._core.types import ALTERNATIVES, Floats
from scmamp._differences import frequentist as differences
from scmamp._kernels import normal
from scmamp._kernels.blocked import Ranking, Scheme, rank_blocks
from scmamp._kernels.pairs import Pairs, pairs_of
from scmamp._kernels.parametric import one_way, paired_t, standardise, t_p_value, unit_scaled
from scmamp._kernels.studentized_range import upper_tail
from scmamp._kernels.two_sample import SignedRanks, signed_ranks

#: From a table's values and a family of pairs to each pair's p-value.
PairTest: TypeAlias = Callable[[Floats, Pairs], Floats]


def family(k: int, control: int | None = None) -> Pairs:
    """All pairs of `k` algorithms, or those with the control."""
    if k == 2 and control is None:
        differences.TWO_ALGORITHMS.note()
    return pairs_of(k, control)


@dataclass(frozen=True)
class RankPairs:
    """The z test of two mean ranks, under one scheme of ranks."""

    scheme: Scheme
    r_compat: bool

    @classmethod
    def set_up(cls, scheme: Scheme, k: int, r_compat: bool) -> "RankPairs":
        if scheme == "aligned ranks":
            differences.ALIGNED_STANDARD_ERROR.follow_r(r_compat)
        elif scheme == "quade" and k != 3:
            differences.QUADE_STANDARD_ERROR.follow_r(r_compat)
        return cls(scheme, r_compat)

    def __call__(self, values: Floats, pairs: Pairs) -> Floats:
        return self.z_and_p(rank_blocks(-values, self.scheme), pairs)[1]

    def z_and_p(self, ranking: Ranking, pairs: Pairs) -> tuple[Floats, Floats]:
        """Pairs with equal rank differences tie exactly, unless R's rounding is followed."""
        error = ranking.standard_error(published=self.r_compat)
        z = standardise(np.abs(pairs.gaps(ranking.sums)), error * float(ranking.weights.sum()))
        p = 2 * special.ndtr(-z)
        if self.r_compat:
            near = z < normal.RELIABLE_BELOW
            z_as_r = np.abs(pairs.gaps(ranking.means))[near] / error
            p[near] = [normal.two_sided_as_r(value) for value in z_as_r.tolist()]
        return z, p


def tukey_pairs(values: Floats, pairs: Pairs) -> Floats:
    """Tukey's p-values, which are adjusted for all pairs even if the family has a control."""
    layout = one_way(unit_scaled(values))
    if not layout.variance:
        differences.NO_SPREAD.note()
    q = standardise(np.abs(pairs.gaps(layout.means)), math.sqrt(layout.variance / len(values)))
    return upper_tail(q, pairs.k, layout.df)


def wilcoxon_p_value(
    alternative: object, r_compat: bool
) -> Callable[[SignedRanks], tuple[Floats, Floats, Floats]]:
    """A function from signed ranks to their p-values, lower tails and upper tails."""
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    halved = differences.WILCOXON_HALVED.follow_r(as_flag(r_compat, "r_compat"))
    if halved and alternative != "two.sided":
        warn("alternative= has no effect on R's Wilcoxon test. Pass r_compat=False to apply it.")

    def p_value(ranks: SignedRanks) -> tuple[Floats, Floats, Floats]:
        if halved:
            z = ranks.z(tie_correction=False)
            lower, upper = special.ndtr(z), special.ndtr(-z)
            return np.minimum(lower, upper), lower, upper
        lower, upper = ranks.tails()
        both = np.minimum(2 * np.minimum(lower, upper), 1.0)
        return {"less": lower, "greater": upper, "two.sided": both}[alternative], lower, upper

    return p_value


def wilcoxon_pairs(alternative: object, r_compat: bool) -> PairTest:
    p_value = wilcoxon_p_value(alternative, r_compat)
    return _on_differences(lambda chunk: p_value(signed_ranks(chunk))[0])


def t_pairs(alternative: object) -> PairTest:
    """The paired t-test. It gives NaN for two identical columns."""
    side = choose(alternative, ALTERNATIVES, "alternative")
    if side != "two.sided":
        differences.ALTERNATIVE_IGNORED.note()

    def p_value(chunk: Floats) -> Floats:
        t = paired_t(chunk)
        identical = ~chunk.any(axis=1)
        if identical.any() or (np.abs(t) > 1e14).any():
            differences.NO_SPREAD.note()
        return np.where(identical, np.nan, t_p_value(t, chunk.shape[1] - 1, side))

    return _on_differences(p_value)


def custom_pairs(test: Callable[..., Any], options: Mapping[str, Any]) -> PairTest:
    """A user's test of x against y, where x is the earlier column or the control."""

    def p_values(values: Floats, pairs: Pairs) -> Floats:
        return np.array([p_value_of(test(x, y, **options)) for x, y in _each_pair(values, pairs)])

    return p_values


def p_value_of(outcome: Any) -> float:
    """The p-value in the result of a user's test. NaN means that the test gave none."""
    if isinstance(outcome, float):
        found: list[Any] = []
    elif isinstance(outcome, Mapping | Result):
        found = [outcome[key] for key in ("p_value", "p.value", "pvalue") if key in outcome]
    else:
        found = [getattr(outcome, key) for key in ("p_value", "pvalue") if hasattr(outcome, key)]
    p = np.squeeze(found[0])[()] if found else outcome
    if isinstance(p, bool) or not isinstance(p, Real):
        raise TypeError(
            "test must return one p-value, or a result with a p_value or pvalue, "
            f"but returned {type(outcome).__name__}."
        )
    if float(p) < 0 or float(p) > 1:
        raise ValueError(f"test returned {p}, which is not a p-value between 0 and 1.")
    return float(p)


def pairable(table: Table, r_compat: bool) -> Table:
    """The rows for tests that take one pair at a time. R leaves out missing values by pair."""
    if not table.incomplete.any():
        return table
    if not r_compat:
        return table.complete()
    warn(
        f"Rows with missing values are dropped from the pairs that they touch: "
        f"{listing(table.rows[table.incomplete])}."
    )
    return table


def _on_differences(p_value: Callable[[Floats], Floats]) -> PairTest:
    """A test of each pair's differences, which takes many pairs at once as rows."""

    def p_values(values: Floats, pairs: Pairs) -> Floats:
        chunks = pairs.differences(values)
        if np.isnan(values).any():
            chunks = ((x - y)[None] for x, y in _each_pair(values, pairs))
        return np.concatenate([p_value(chunk) for chunk in chunks])

    return p_values


def _each_pair(values: Floats, pairs: Pairs) -> Iterator[Floats]:
    """Each pair's two columns, without the rows where either is missing."""
    has_gaps = np.isnan(values).any()
    for a, b in zip(pairs.first.tolist(), pairs.second.tolist(), strict=True):
        pair = values.T.take([a, b], axis=0)
        if has_gaps:
            pair = pair[:, ~np.isnan(pair).any(axis=0)]
        if pair.shape[1] < 2:
            raise ValueError(
                f"Algorithms {a + 1} and {b + 1} have fewer than 2 rows where neither is missing."
            )
        yield pair
