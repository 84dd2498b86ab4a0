"""Base R's rules for a Wilcoxon test: when it is exact, and how ties and zeros count."""

import math
import re
from dataclasses import dataclass
from numbers import Real

import numpy as np

from scmamp._alerts import warn
from scmamp._core.arguments import as_count, as_flag, as_number, choose
from scmamp._core.types import ALTERNATIVES, Floats
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._kernels.tied_ranks import Tails, rank_sum_tails, signed_rank_tails
from scmamp._kernels.wilcoxon import RankSum, p_of_tails, rank_sum_statistic, signed_rank_statistic

_EXACT_BELOW = 50
#: The exact distributions take seconds from here on: for one sample, and for each of two.
_MOST_UNTIED, _MOST_TIED = (1000, 300), (500, 120)


@dataclass(frozen=True)
class Outcome:
    """One test. `obstacle` says what kept it from being exact, if it was meant to be."""

    value: float
    #: The statistic without the zeros, and its null moments.
    statistic: RankSum
    exact: bool
    has_ties_or_zeros: bool
    obstacle: str
    #: NaN if every value is tied or zero.
    p_value: float
    method: str


@dataclass(frozen=True)
class Rules:
    """The options of a Wilcoxon test."""

    alternative: str
    mu: float
    exact: bool | None
    correct: bool
    #: The number of terms of Edgeworth's series.
    terms: int
    digits: int | None
    #: As from R 4.6 on.
    exact_with_ties: bool

    @classmethod
    def checked(
        cls,
        alternative: str = "two.sided",
        mu: float = 0,
        exact: bool | None = None,
        correct: bool | int = True,
        digits_rank: float = math.inf,
        r_version: str = "4.4",
    ) -> "Rules":
        exact_with_ties = _is_exact_with_ties(r_version)
        return cls(
            choose(alternative, ALTERNATIVES, "alternative", partial=True),
            as_number(mu, "mu"),
            None if exact is None else as_flag(exact, "exact"),
            *_correction(correct, has_series=exact_with_ties),
            None if digits_rank == math.inf else as_count(digits_rank, "digits_rank"),
            exact_with_ties,
        )

    @property
    def is_symmetric(self) -> bool:
        """Whether swapping the samples leaves the p-value as it is."""
        return self.alternative == "two.sided" and self.mu == 0

    def statistic(self, x: Floats, y: Floats | None, shift: float) -> RankSum:
        """The statistic of x - shift: of its signed ranks, or of its ranks among y."""
        if y is None:
            return signed_rank_statistic(self._rounded(x - shift))
        return rank_sum_statistic(self._rounded(x - shift), self._rounded(y))

    def tails(self, x: Floats, y: Floats | None, shift: float, **how: bool) -> Tails:
        """The same statistic with its exact tails given the ties, and with zeros ranked."""
        if y is None:
            return signed_rank_tails(self._rounded(x - shift), **how)
        return rank_sum_tails(self._rounded(x - shift), self._rounded(y))

    def test(self, x: Floats, y: Floats | None) -> Outcome:
        statistic = self.statistic(x, y, self.mu)
        value, sizes = statistic.value, statistic.sizes
        found = {"ties": statistic.tied, "zeroes": sizes[0] < len(x)}
        irregular = " and ".join(name for name in found if found[name])
        if self.exact_with_ties:
            sizes = (len(x), *sizes[1:])
        wanted = max(sizes) < _EXACT_BELOW if self.exact is None else self.exact
        exact = wanted and (self.exact_with_ties or not irregular)
        if exact:
            _check_size(sizes, bool(irregular))
        if exact and irregular:
            value, at_most, at_least = self.tails(x, y, self.mu)
            p = p_of_tails(at_most, at_least, self.alternative)
        elif exact:
            p = statistic.exact_p(self.alternative)
        else:
            p = self._normal_p(statistic, 0 if irregular else self.terms)
        kind = (
            "exact test" if exact else "test with continuity correction" if self.correct else "test"
        )
        method = f"Wilcoxon {'signed rank' if y is None else 'rank sum'} {kind}"
        obstacle = irregular if wanted and not exact else ""
        return Outcome(value, statistic, exact, bool(irregular), obstacle, p, method)

    def _normal_p(self, statistic: RankSum, terms: int) -> float:
        if not statistic.variance:
            NO_VARIANCE.note()
            # One-sided, the continuity correction alone decides, and the test counts as in R.
            return 1.0 if self.correct and self.alternative != "two.sided" else math.nan
        p = statistic.normal_p(self.alternative, self.correct, terms)
        if terms and p == 0:
            warn(
                "This far out in the tail, Edgeworth's series falls below 0, so the p-value is 0 "
                "here and in R. Pass exact=True, or correct=True for no series."
            )
        return p

    def _rounded(self, values: Floats) -> Floats:
        if self.digits is None:
            return values
        exponents = np.floor(np.log10(np.abs(values), out=np.zeros(len(values)), where=values != 0))
        decimals = np.clip(self.digits - 1 - exponents, -300, 300)
        up, down = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
        return np.asarray(np.rint(values * up / down) / up * down)


def _is_exact_with_ties(r_version: object) -> bool:
    if not isinstance(r_version, str) or not re.fullmatch(r"\d+\.\d+(\.\d+)?", r_version):
        raise ValueError(f'r_version must be text such as "4.4" or "4.6.1", not {r_version!r}.')
    return tuple(map(int, r_version.split("."))) >= (4, 6)


def _correction(correct: object, has_series: bool) -> tuple[bool, int]:
    """Whether to correct for continuity, and the number of terms of Edgeworth's series."""
    if not isinstance(correct, Real) or isinstance(correct, bool):
        return as_flag(correct, "correct"), 0
    if not has_series:
        raise TypeError(f'correct must be True or False: {correct} needs r_version="4.6".')
    if correct not in range(4):
        raise ValueError(f"correct must be True, False, 0, 1, 2 or 3, not {correct}.")
    return True, as_count(correct, "correct", minimum=0)


def _check_size(sizes: tuple[int, ...], tied: bool) -> None:
    signed, each = _MOST_TIED if tied else _MOST_UNTIED
    if len(sizes) == 1:
        too_large = sizes[0] > signed
    elif tied:
        too_large = min(sizes) * sum(sizes) > 2 * each**2
    else:
        too_large = min(sizes) * math.prod(sizes) > each**3
    if too_large:
        raise ValueError(
            f"exact=True takes up to {signed} differences, or two samples of about {each} each"
            f"{', with ties' * tied}, but got {' and '.join(map(str, sizes))}. At this size "
            "exact=False is as good."
        )
