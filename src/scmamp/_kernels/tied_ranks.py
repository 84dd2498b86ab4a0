"""The exact distributions of Wilcoxon's statistics given the ties (Streitberg and Röhmel 1986).

Mean ranks are multiples of a half, so their doubles index arrays of probabilities.
"""

from typing import NamedTuple

import numpy as np

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.ranks import rank
from scmamp._kernels.signed_rank_tails import exact_tails


class Tails(NamedTuple):
    """A statistic, and the null probabilities of at most and of at least its value."""

    value: float
    at_most: float
    at_least: float


def signed_rank_tails(differences: Floats, *, zeros_take_signs: bool = False) -> Tails:
    """Zeros are ranked, but add nothing to the sum (Pratt 1959), nor by default to its law."""
    ranks = rank(np.abs(differences))
    signs = np.where(differences > 0, 1, -1) if zeros_take_signs else np.sign(differences)
    (lower,), (upper,) = exact_tails((signs * ranks)[None])
    return Tails(float(ranks[differences > 0].sum()), float(lower), float(upper))


def rank_sum_tails(x: Floats, y: Floats) -> Tails:
    """For the number of pairs with x above y, in which a tie counts half."""
    doubled = (2 * rank(np.concatenate([x, y]))).astype(np.intp)
    value = doubled[: len(x)].sum() / 2 - len(x) * (len(x) + 1) / 2
    if len(x) <= len(y):
        observed = doubled[: len(x)].sum()
    else:  # The ranks of the smaller sample, counted from the top, say the same in fewer steps.
        doubled = 2 * (len(doubled) + 1) - doubled
        observed = doubled[len(x) :].sum()
    counts = _subset_sums(np.sort(doubled), min(len(x), len(y)))
    tails = counts[: observed + 1].sum(), counts[observed:].sum()
    return Tails(float(value), *(min(1.0, float(tail / counts.sum())) for tail in tails))


def _subset_sums(scores: Ints, size: int) -> Floats:
    """For each sum, how many subsets of `size` of the ascending scores have it."""
    counts = np.zeros((size + 1, scores[-size:].sum() + 1))
    counts[0, 0] = 1
    for i, score in enumerate(scores.tolist()):
        # Only subsets that can exist by now, and can still grow to their size, are carried on.
        fewest, most = max(0, size - len(scores) + i), min(i + 1, size)
        reach = scores[i + 1 - most : i].sum() + 1
        counts[fewest + 1 : most + 1, score : score + reach] += counts[fewest:most, :reach].copy()
    return np.asarray(counts[size])
