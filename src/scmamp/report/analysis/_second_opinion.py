"""Step-down max-T beside the chosen test: its verdicts, and an interval for each position.

The usual corrections assume that the algorithms are exchangeable, and max-T does not. So every
comparison runs it too, and can say which conclusions depend on the method.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from scmamp._kernels.pairs import Pairs, pairs_of
from scmamp.frequentist._max_t import (
    DEFAULT_NSIM,
    MAX_T_TESTS,
    WESTFALL_YOUNG,
    MaxT,
    MaxTResult,
    max_t,
    max_t_fits,
)
from scmamp.frequentist._rank_intervals import position_bounds
from scmamp.report.analysis._pairs import family, verdicts
from scmamp.report.analysis._request import Request
from scmamp.report.analysis._settings import FIXED_SEED, MOST_ALGORITHMS, Settings

#: So many draws should be expected beyond the significance level, however small that is.
_DRAWS_IN_TAIL = 50


@dataclass(frozen=True)
class SecondOpinion:
    """What max-T adds to a comparison. A part that would take too long is left empty."""

    omnibus: MaxTResult | None = None
    #: Further columns for the table of pairs, and for that of the algorithms.
    pairs: dict[str, Any] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)


def second_test(test: str) -> str:
    """The score that max-T takes beside `test`. Ranks stand in for aligned and weighted ranks."""
    return test if test in MAX_T_TESTS else "friedman"


def second_opinion(ordered: pd.DataFrame, settings: Settings, request: Request) -> SecondOpinion:
    """Run max-T on the comparison's own pairs, and on the ranks of all pairs if those differ."""
    values, (n, k) = ordered.to_numpy(), ordered.shape
    seed, nsim = FIXED_SEED, max(DEFAULT_NSIM, math.ceil(_DRAWS_IN_TAIL / settings.alpha) - 1)
    if settings.correct == WESTFALL_YOUNG:
        # The same draws as those of the verdicts, which the intervals must not contradict.
        seed, nsim = settings.seed or 0, request.nsim or DEFAULT_NSIM

    def run(pairs: Pairs, test: str) -> MaxT | None:
        if not max_t_fits(n, len(pairs), nsim):
            return None
        return max_t(values, pairs, test, seed=seed, nsim=nsim, progress=request.progress)

    test = second_test(settings.test)
    own = run(family(ordered.columns, settings.control), test)
    if own is None:
        return SecondOpinion()
    ahead = (own.statistics > 0) == settings.decreasing
    judged = verdicts(own.adjusted <= settings.alpha, ahead)
    columns = {"p_max_t": own.adjusted, "verdict_max_t": judged}
    of_ranks: MaxT | None = own
    if (test, settings.control) != ("friedman", None):
        of_ranks = run(pairs_of(k), "friedman") if k <= MOST_ALGORITHMS else None
    if of_ranks is None:
        return SecondOpinion(own.omnibus, columns)
    level = min(settings.alpha, 0.5)
    lower, upper = position_bounds(of_ranks, pairs_of(k), level, settings.decreasing)
    return SecondOpinion(own.omnibus, columns, {"rank_lower": lower, "rank_upper": upper})
