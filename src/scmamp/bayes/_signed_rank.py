"""The Bayesian signed-rank test (Benavoli et al. 2014)."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_count, as_flag, as_number, as_seed, choose
from scmamp._core.types import Floats, Ints, VectorLike
from scmamp._core.vectors import complete_pairs
from scmamp.bayes._dirichlet import numpy_weights, r_weights
from scmamp.bayes._inputs import (
    as_rope,
    check_rope_scale,
    largest_score,
    pair_names,
    warn_if_identical,
)
from scmamp.bayes._regions import by_region, largest_region, region_labels, working_rope
from scmamp.bayes._results import SignedRankParameters, SignedRankResult

Generator: TypeAlias = Literal["numpy", "R"]


def bSignedRankTest(
    x: VectorLike,
    y: VectorLike | None = None,
    s: float = 0.5,
    z0: float = 0,
    rope: Sequence[float] = (-0.01, 0.01),
    nsim: int = 1000,
    seed: int | None = None,
    *,
    names: Sequence[str] | None = None,
    r_compat: bool = True,
    rng: Generator = "numpy",
) -> SignedRankResult:
    """Compare two algorithms over many problems, with one score for each.

    Parameters
    ----------
    x, y : array_like
        The two algorithms' scores. Without `y`, `x` holds the differences.
    s, z0 : float
        The Dirichlet process prior: a pseudo-observation of the difference `z0`, with weight `s`.
    rope : (float, float)
        The region of practical equivalence, in the units of the data.
    nsim : int
        The number of draws.
    seed : int, optional
        By default a fresh one, which the result records.
    names : (str, str), optional
        The algorithms' names. By default those of two Series, else "x" and "y".
    r_compat : bool
        With False, a difference on a limit of the rope is inside it, however it rounds in binary.
    rng : {"numpy", "R"}
        The random number generator. With "R", a seed gives the very draws that it gives in R.

    Returns
    -------
    SignedRankResult
        `posterior` holds each draw's mass in Left (`y` is larger), Rope and Right (`x` is
        larger). `posterior_probabilities` is how often each of the three is the largest.

    References
    ----------
    Benavoli, A., Corani, G., Mangili, F., Zaffalon, M. and Ruggeri, F. (2014). A Bayesian Wilcoxon
    signed-rank test based on the Dirichlet process. Proceedings of the 31st International
    Conference on Machine Learning, 1026-1034.

    Examples
    --------
    >>> x, y = [9, 8, 7, 9, 6, 8], [7, 9, 4, 5, 5, 3]
    >>> found = bSignedRankTest(x, y, rope=(-1, 1), nsim=20_000, seed=1)
    >>> found.posterior_probabilities.round(1).to_dict()
    {'Left': 0.0, 'Rope': 0.1, 'Right': 0.9}
    """
    prior = SignedRankParameters(rope=as_rope(rope), s=as_number(s, "s"), z0=as_number(z0, "z0"))
    if prior.s < 0:
        raise ValueError(f"s is the weight of the prior and cannot be negative, but is {s}.")
    nsim, seed, pair = as_count(nsim, "nsim"), as_seed(seed), pair_names(names, x, y)
    r_compat = as_flag(r_compat, "r_compat")
    first, second = complete_pairs(x, y)
    check_rope_scale(prior.rope, first, second, largest_score(first, second))
    warn_if_identical(first - second, pair)
    weights = r_weights if choose(rng, get_args(Generator), "rng") == "R" else numpy_weights
    masses = _draw_masses(first - second, prior, partial(weights, nsim=nsim, seed=seed), r_compat)
    shares = np.array([np.count_nonzero(wins) for wins in largest_region(masses).T]) / nsim
    return SignedRankResult(
        method="Bayesian signed-rank test",
        parameters=prior,
        posterior_probabilities=by_region(shares),
        approximate=True,
        posterior=pd.DataFrame(masses, columns=region_labels(), copy=False),
        names=pair,
        mc_error=by_region(np.maximum(np.sqrt(shares * (1 - shares) / nsim), 1 / nsim)),
        seed=seed,
        rng=rng,
    )


class WalshAverages:
    """The averages of all pairs of some sorted values, by region.

    The partners that put a value's average in one region are a run of the sorted values, so
    their weight is a difference of two prefix sums. A draw costs n steps instead of n squared.
    """

    def __init__(self, ordered: Floats, rope: tuple[float, float]) -> None:
        self._rope_start = _count_partners(ordered, np.less, 2 * rope[0])
        self._rope_end = _count_partners(ordered, np.less_equal, 2 * rope[1])

    @property
    def share_in_rope(self) -> float:
        return float((self._rope_end - self._rope_start).sum() / len(self._rope_end) ** 2)

    def masses(self, weights: Floats) -> Floats:
        """The mass of each region for each row of `weights`, which need not sum to 1."""
        sums = np.empty((len(weights), weights.shape[1] + 1))
        sums[:, 0] = 0
        np.cumsum(weights, axis=1, out=sums[:, 1:])
        total = sums[:, -1:]
        start, end = sums.take(self._rope_start, axis=1), sums.take(self._rope_end, axis=1)
        # New arrays would cost more than the arithmetic, so each difference overwrites an old one.
        left = _row_products(weights, start)
        inside = _row_products(weights, np.subtract(end, start, out=start))
        right = _row_products(weights, np.subtract(total, end, out=end))
        masses = np.array([left, inside, right])
        return np.asarray((masses / masses.sum(axis=0)).T)


def _row_products(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", a, b))


def _count_partners(ordered: Floats, compare: np.ufunc, limit: float) -> Ints:
    """For each value, how many values v make ``compare(value + v, limit)`` true.

    This bisects on the sums themselves: searching for ``limit - value`` would round differently.
    """
    n = len(ordered)
    counts = np.zeros(n, dtype=np.intp)
    for bit in reversed(range(n.bit_length())):
        more = np.minimum(counts + (1 << bit), n)
        counts = np.where(compare(ordered + ordered[more - 1], limit), more, counts)
    return counts


def _draw_masses(
    differences: Floats,
    prior: SignedRankParameters,
    draw_weights: Callable[[Floats, float], Iterator[Floats]],
    r_compat: bool,
) -> Floats:
    values = np.append(prior.z0, differences)
    split_by = cache(partial(WalshAverages, np.sort(values)))
    averages = split_by(working_rope(prior.rope, lambda r: split_by(r).share_in_rope, r_compat))
    return np.concatenate([averages.masses(weights) for weights in draw_weights(values, prior.s)])
