"""The Westfall-Young correction: step-down max-T on the pairs' scores, by sign flips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias, get_args

import numpy as np

from scmamp._alerts import listing
from scmamp._core.arguments import as_count, as_seed
from scmamp._core.progress import as_progress, progress_bar
from scmamp._core.results import HTest, extra, result
from scmamp._core.types import Alternative, Floats, Ints
from scmamp._kernels.pairs import Pairs
from scmamp._kernels.ranks import rank
from scmamp._kernels.rounding import difference, join_ties, tied_differences
from scmamp._kernels.sign_flips import step_down
from scmamp._kernels.signed_rank_tails import signed_scores
from scmamp._options import named, option

WESTFALL_YOUNG: Final = "westfall-young"
MaxTTest: TypeAlias = Literal["friedman", "wilcoxon", "sign", "t-test"]
MAX_T_TESTS: tuple[MaxTTest, ...] = get_args(MaxTTest)
DEFAULT_NSIM = 9999

#: The most problems times pairs, whose scores take 800 MB, and the most of those times draws,
#: which take a few minutes. Drawing the signs costs as much as `_FEWEST_PAIRS` pairs do.
_MOST_SCORES, _MOST_WORK, _FEWEST_PAIRS = 10**8, 2 * 10**12, 100
_SCORE_NAMES = {
    "friedman": "rank differences",
    "wilcoxon": "signed ranks",
    "sign": "signs",
    "t-test": "differences",
}


@result
class MaxTResult(HTest):
    """The global test of the Westfall-Young correction: whether any pair of the family differs.

    Attributes
    ----------
    statistic : float
        The largest standardised sum of scores of any pair.
    p_value : float
        The share of the patterns of signs that give so large a maximum. It is the smallest of the
        corrected p-values.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic.
    nsim : int
        How many patterns of signs were used besides the observed one.
    seed : int
        The seed that repeats the draws.
    exact : bool
        Whether every pattern was used, so that the seed had no effect.
    """

    statistic: float
    p_value: float
    method: str
    data_name: str
    statistic_name: str = extra()
    nsim: int = extra()
    seed: int = extra()
    exact: bool = extra()

    def _details(self) -> list[str]:
        if self.exact:
            return ["The p-value is exact."]
        return [f"The p-value is from {self.nsim} random sign flips, with seed {self.seed}."]


@dataclass(frozen=True, eq=False)
class MaxT:
    """A value for each pair, group after group, and the global test."""

    #: Positive where the pair's first algorithm has the larger values.
    statistics: Floats
    adjusted: Floats
    raw: Floats | None
    omnibus: MaxTResult


def max_t(
    values: Floats,
    pairs: Pairs,
    test: str,
    *,
    seed: int | None,
    nsim: int = DEFAULT_NSIM,
    progress: bool | None = None,
) -> MaxT:
    """Two-sided max-T for one family of pairs in a complete table, without the raw p-values."""
    whole = [(np.arange(len(values)), pairs)]
    return grouped_max_t(values, whole, test, seed=seed, nsim=nsim, progress=progress)


def grouped_max_t(
    values: Floats,
    groups: Sequence[tuple[Ints, Pairs]],
    test: str,
    *,
    seed: int | None,
    nsim: int,
    progress: bool | None,
    alternative: Alternative = "two.sided",
    with_raw: bool = False,
) -> MaxT:
    """Max-T over the pairs of all `groups`, each of which has its own rows, as one family."""
    check_max_t_test(test)
    seed, nsim, progress = as_seed(seed), as_count(nsim, "nsim"), as_progress(progress)
    count = sum(len(pairs) for _, pairs in groups)
    check_max_t_size(len(values), count, nsim)
    side, two_sided = -1 if alternative == "less" else 1, alternative == "two.sided"
    # A pair of one group scores 0 on the problems of the others.
    scores, start = np.zeros((count, len(values))), 0
    for rows, pairs in groups:
        for chunk in _scores(values[rows], pairs, test):
            scores[start : start + len(chunk), rows] = side * chunk
            start += len(chunk)
    with progress_bar("Sign flips", 1000, progress) as bar:
        found = step_down(
            scores,
            nsim,
            seed,
            two_sided=two_sided,
            with_raw=with_raw,
            advance=lambda share: bar.update(int(1000 * share) - bar.n),
        )
    omnibus = MaxTResult(
        statistic=float((np.abs(found.statistics) if two_sided else found.statistics).max()),
        p_value=float(found.adjusted.min()),
        method=f"Westfall-Young max-T test on {_SCORE_NAMES[test]}",
        data_name="data",
        statistic_name="max T",
        nsim=found.draws,
        seed=seed,
        exact=found.exact,
    )
    return MaxT(side * found.statistics, found.adjusted, found.raw, omnibus)


def check_max_t_test(test: object) -> None:
    """Refuse a test that has no score for each problem whose sign could be flipped."""
    if test not in MAX_T_TESTS:
        given = "a function" if callable(test) else repr(test)
        raise ValueError(
            f"{option('correct', WESTFALL_YOUNG)} needs {named('test')} to be one of "
            f"{listing(MAX_T_TESTS)}, not {given}."
        )


def max_t_fits(n: int, n_pairs: int, nsim: int) -> bool:
    """Whether max-T on `n` problems stays within its limits of memory and time."""
    return n * n_pairs <= _MOST_SCORES and n * max(n_pairs, _FEWEST_PAIRS) * nsim <= _MOST_WORK


def check_max_t_size(n: int, n_pairs: int, nsim: int) -> None:
    if n * n_pairs > _MOST_SCORES:
        raise ValueError(
            f"Max-T takes at most {_MOST_SCORES:,} problems times pairs, but there are {n:,} "
            f"problems and {n_pairs:,} pairs. Compare fewer algorithms, or only with a control."
        )
    if not max_t_fits(n, n_pairs, nsim):
        most = _MOST_WORK // (n * max(n_pairs, _FEWEST_PAIRS))
        raise ValueError(
            f"With {n:,} problems and {n_pairs:,} pairs, {named('nsim')} can be at most {most:,}, "
            f"not {nsim:,}."
        )


def _scores(values: Floats, pairs: Pairs, test: str) -> Iterator[Floats]:
    """Each pair's score on each problem, a few pairs at a time."""
    if test == "friedman":
        return pairs.differences(rank(join_ties(values)))
    columns = pairs.columns(values)
    if test == "wilcoxon":
        return (signed_scores(tied_differences(x, y)) for x, y in columns)
    if test == "sign":
        return (np.sign(difference(x, y)) for x, y in columns)
    return (tied_differences(x, y) for x, y in columns)
