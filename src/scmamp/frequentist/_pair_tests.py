"""The tests that a post-hoc analysis applies to a family of pairs.

Each is set up once, which is when it warns, and can then be applied to any number of groups.
"""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from scipy import special

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.inputs import Table
from scmamp._core.progress import progress_bar
from scmamp._core.results import Result
from scmamp._core.types import ALTERNATIVES, Alternative, Floats
from scmamp._differences import frequentist as differences
from scmamp._kernels import normal
from scmamp._kernels.blocked import Ranking, Scheme
from scmamp._kernels.pairs import Pairs, pairs_of
from scmamp._kernels.parametric import one_way, paired_t, standardise, t_p_value, unit_scaled
from scmamp._kernels.rounding import difference, subtract, tied_differences
from scmamp._kernels.signed_rank_tails import Tails, score_tails, signed_scores
from scmamp._kernels.studentized_range import upper_tail
from scmamp._kernels.two_sample import sign_tails, signed_ranks
from scmamp.frequentist._means import one_way_values, t_differences
from scmamp.frequentist._ranking import ranked, standard_error

#: From a table's values and a family of pairs to each pair's p-value.
PairTest: TypeAlias = Callable[[Floats, Pairs], Floats]
ZeroMethod: TypeAlias = Literal["pratt", "wilcox", "zsplit"]

#: One number for each pair of this many takes 1.6 GB.
_MOST_ALGORITHMS = 20_000
#: How many differences are tested between two steps of a progress bar.
_STEP_CELLS = 1 << 20


def family(k: int, control: int | None = None) -> Pairs:
    """All pairs of `k` algorithms, or those with the control."""
    if k == 2 and control is None:
        differences.TWO_ALGORITHMS.note()
    if control is None and k > _MOST_ALGORITHMS:
        raise ValueError(
            f"All pairs can be compared for at most {_MOST_ALGORITHMS:,} algorithms, but there are "
            f"{k:,} columns. If those are the problems, transpose the table."
        )
    return pairs_of(k, control)


@dataclass(frozen=True)
class RankPairs:
    """The z test of two mean ranks, under one scheme of ranks."""

    scheme: Scheme
    r_compat: bool
    long_double: bool

    @classmethod
    def set_up(
        cls, scheme: Scheme, k: int, r_compat: bool, long_double: bool = True
    ) -> "RankPairs":
        if scheme == "aligned ranks":
            differences.ALIGNED_STANDARD_ERROR.follow_r(r_compat)
        elif scheme == "quade" and k != 3:
            differences.QUADE_STANDARD_ERROR.follow_r(r_compat)
        return cls(scheme, r_compat, long_double)

    def __call__(self, values: Floats, pairs: Pairs) -> Floats:
        return self.z_and_p(ranked(-values, self.scheme, self.r_compat, self.long_double), pairs)[1]

    def z_and_p(self, ranking: Ranking, pairs: Pairs) -> tuple[Floats, Floats]:
        """Pairs with equal rank differences tie exactly, unless R's rounding is followed."""
        error = standard_error(ranking, published=self.r_compat)
        z = standardise(np.abs(pairs.gaps(ranking.sums)), error * float(ranking.weights.sum()))
        p = 2 * special.ndtr(-z)
        if self.r_compat:
            near = z < normal.RELIABLE_BELOW
            z_as_r = np.abs(pairs.gaps(ranking.means))[near] / error
            p[near] = [normal.two_sided_as_r(value) for value in z_as_r.tolist()]
        return z, p


def tukey_pairs(values: Floats, pairs: Pairs, r_compat: bool = True) -> Floats:
    """Tukey's p-values, which are adjusted for all pairs even if the family has a control."""
    layout = one_way(unit_scaled(one_way_values(values, r_compat)))
    if not layout.variance:
        differences.NO_SPREAD.note()
    q = standardise(np.abs(pairs.gaps(layout.means)), math.sqrt(layout.variance / len(values)))
    return upper_tail(q, pairs.k, layout.df)


@dataclass(frozen=True)
class Wilcoxon:
    """Wilcoxon's signed-rank test, as R computes it or rightly."""

    alternative: Alternative
    zero_method: ZeroMethod
    halved: bool

    @classmethod
    def set_up(cls, alternative: object, zero_method: object, r_compat: bool) -> "Wilcoxon":
        side = choose(alternative, ALTERNATIVES, "alternative")
        zeros = choose(zero_method, get_args(ZeroMethod), "zero_method")
        if not differences.WILCOXON_HALVED.follow_r(as_flag(r_compat, "r_compat")):
            return cls(side, zeros, halved=False)
        for name, given in [
            ("alternative", side != "two.sided"),
            ("zero_method", zeros != "pratt"),
        ]:
            if given:
                warn(f"{name}= has no effect on R's Wilcoxon test. It needs r_compat=False.")
        return cls(side, "zsplit", halved=True)

    def __call__(self, values: Floats, pairs: Pairs) -> Floats:
        return _by_pair(values, pairs, lambda x, y: self.p_value(self.tails(self.gaps(x, y))))

    def gaps(self, x: Floats, y: Floats) -> Floats:
        """The differences that get ranked. R and SciPy let binary rounding decide their ties."""
        if np.isinf(x).any() or np.isinf(y).any():
            differences.INFINITE_VALUES.note()
        return subtract(x, y) if self.zero_method == "zsplit" else tied_differences(x, y)

    def tails(self, gaps: Floats) -> Tails:
        if self.halved:
            z = signed_ranks(gaps).z(tie_correction=False)
            return Tails(special.ndtr(z), special.ndtr(-z), np.zeros(len(z), dtype=bool))
        if self.zero_method == "zsplit":
            return signed_ranks(gaps).scipy_tails()
        return score_tails(signed_scores(gaps, rank_zeros=self.zero_method == "pratt"))

    def p_value(self, tails: Tails) -> Floats:
        if self.halved:
            return np.minimum(tails.lower, tails.upper)
        return tails.p_value(self.alternative)


def sign_pairs(alternative: object) -> PairTest:
    """The exact sign test on the problems that are not tied."""
    side = choose(alternative, ALTERNATIVES, "alternative")

    def p_value(x: Floats, y: Floats) -> Floats:
        gaps = difference(x, y)
        above, below = np.count_nonzero(gaps > 0, axis=1), np.count_nonzero(gaps < 0, axis=1)
        return sign_tails(above, below).p_value(side)

    return functools.partial(_by_pair, p_value=p_value)


def t_pairs(alternative: object, rho: float, r_compat: bool) -> PairTest:
    """The paired t-test for rows with the correlation `rho`. Identical columns give NaN."""
    side = choose(alternative, ALTERNATIVES, "alternative")
    if side != "two.sided":
        differences.ALTERNATIVE_IGNORED.note()

    def p_value(x: Floats, y: Floats) -> Floats:
        gaps = t_differences(x, y, r_compat)
        t = paired_t(gaps, rho)
        identical = ~gaps.any(axis=1)
        if identical.any() or (np.abs(t) > 1e14).any():
            differences.NO_SPREAD.note()
        return np.where(identical, np.nan, t_p_value(t, gaps.shape[1] - 1, side))

    return functools.partial(_by_pair, p_value=p_value)


def with_progress(test: PairTest, progress: bool | None) -> PairTest:
    """A test that takes each pair on its own, with a progress bar if the family is large."""

    def p_values(values: Floats, pairs: Pairs) -> Floats:
        step = max(_STEP_CELLS // len(values), 1)
        if len(pairs) <= step:
            return test(values, pairs)
        found = []
        with progress_bar("Pairs", len(pairs), progress) as bar:
            for part in pairs.parts(step):
                found.append(test(values, part))
                bar.update(len(part))
        return np.concatenate(found)

    return p_values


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


def _by_pair(values: Floats, pairs: Pairs, p_value: Callable[[Floats, Floats], Floats]) -> Floats:
    """Apply a test of x against y that takes many pairs at once, as rows."""
    chunks = pairs.columns(values)
    if np.isnan(values).any():
        chunks = ((x[None], y[None]) for x, y in _each_pair(values, pairs))
    return np.concatenate([p_value(x, y) for x, y in chunks])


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
