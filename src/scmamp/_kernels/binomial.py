"""The exact binomial test and interval. SciPy's ``binomtest`` takes ten times as long as R's."""

import math
from bisect import bisect_left

from scipy import special

#: As in R, an outcome this much likelier than the observed one still counts as equally likely.
_MARGIN = 1e-7


def binomial_p(x: int, n: int, p: float, alternative: str) -> float:
    """The p-value of x successes in n trials. Two-sided, it sums the outcomes no likelier."""
    if alternative != "two.sided":
        return _at_least(x, n, p) if alternative == "greater" else _at_most(x, n, p)
    if x == n * p:
        return 1.0
    if p in (0, 1):
        return 0.0

    def log_chance(k: int) -> float:
        ways = -(math.lgamma(k + 1) + math.lgamma(n - k + 1))
        return ways + (k * math.log(p) + (n - k) * math.log(1 - p))

    observed = log_chance(x) + _MARGIN
    below = x < n * p
    far_side = range(math.ceil(n * p), n + 1) if below else range(math.floor(n * p), -1, -1)
    likelier = bisect_left(far_side, True, key=lambda k: log_chance(k) <= observed)
    low, high = sorted((x, far_side.start + likelier * far_side.step))
    return min(1.0, _at_most(low, n, p) + _at_least(high, n, p))


def clopper_pearson(x: int, n: int, tail: float) -> tuple[float, float]:
    """The chances of success at which x or more, and x or fewer, have the probability `tail`."""
    low = float(special.betaincinv(x, n - x + 1, tail)) if x else 0.0
    high = float(special.betainccinv(x + 1, n - x, tail)) if x < n else 1.0
    return low, high


def _at_least(x: int, n: int, p: float) -> float:
    return float(special.betainc(x, n - x + 1, p)) if 0 < x <= n else float(x <= 0)


def _at_most(x: int, n: int, p: float) -> float:
    return float(special.betaincc(x + 1, n - x, p)) if 0 <= x < n else float(x >= n)
