"""Base R's rules for a Wilcoxon test: when it is exact, and how ties and zeros count."""

import math
from dataclasses import dataclass

import numpy as np

from scmamp._core.arguments import as_count, as_flag, as_number, choose
from scmamp._core.types import ALTERNATIVES, Floats
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._kernels.wilcoxon import RankSum, rank_sum_statistic, signed_rank_statistic

_EXACT_BELOW = 50
#: The exact distributions take seconds from here on: for n values, and for m * m * n with m <= n.
_MOST_SIGNED, _MOST_WORK = 1000, 300**3


@dataclass(frozen=True)
class Outcome:
    """One test. `obstacle` says what kept it from being exact, if it was meant to be."""

    statistic: RankSum
    exact: bool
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
    digits: int | None

    @classmethod
    def checked(
        cls,
        alternative: str = "two.sided",
        mu: float = 0,
        exact: bool | None = None,
        correct: bool = True,
        digits_rank: float = math.inf,
    ) -> "Rules":
        return cls(
            choose(alternative, ALTERNATIVES, "alternative", partial=True),
            as_number(mu, "mu"),
            None if exact is None else as_flag(exact, "exact"),
            as_flag(correct, "correct"),
            None if digits_rank == math.inf else as_count(digits_rank, "digits_rank"),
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

    def test(self, x: Floats, y: Floats | None) -> Outcome:
        statistic = self.statistic(x, y, self.mu)
        wanted = max(statistic.sizes) < _EXACT_BELOW if self.exact is None else self.exact
        found = {"ties": statistic.tied, "zeroes": statistic.sizes[0] < len(x)}
        obstacle = " and ".join(name for name in found if found[name] and wanted)
        exact = wanted and not obstacle
        if exact:
            _check_size(statistic.sizes)
        if not statistic.variance:
            NO_VARIANCE.note()
        p = statistic.p_value(self.alternative, exact=exact, correct=self.correct)
        if not statistic.variance and self.correct and self.alternative != "two.sided":
            p = 1.0  # The continuity correction alone decides, and the test counts as in R.
        kind = (
            "exact test" if exact else "test with continuity correction" if self.correct else "test"
        )
        method = f"Wilcoxon {'signed rank' if y is None else 'rank sum'} {kind}"
        return Outcome(statistic, exact, obstacle, p, method)

    def _rounded(self, values: Floats) -> Floats:
        if self.digits is None:
            return values
        exponents = np.floor(np.log10(np.abs(values), out=np.zeros(len(values)), where=values != 0))
        decimals = np.clip(self.digits - 1 - exponents, -300, 300)
        up, down = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
        return np.asarray(np.rint(values * up / down) / up * down)


def _check_size(sizes: tuple[int, ...]) -> None:
    if sizes[0] > _MOST_SIGNED if len(sizes) == 1 else min(sizes) * math.prod(sizes) > _MOST_WORK:
        raise ValueError(
            f"exact=True takes up to {_MOST_SIGNED} differences, or two samples of about 300 each, "
            f"but got {' and '.join(map(str, sizes))}. At this size exact=False is as good."
        )
