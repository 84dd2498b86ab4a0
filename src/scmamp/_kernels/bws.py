"""The statistic of Baumgartner, Weiss and Schindler (1998), and its later forms."""

import functools
import math
from typing import Literal, TypeAlias

import numpy as np

from scmamp._kernels.arrays import Floats, Ints
from scmamp._kernels.pairs import Pairs

#: The original; that with the ranks' exact moments; and the one-sided one.
Form: TypeAlias = Literal["BWS", "Murakami", "Neuhauser"]

#: R's null distribution takes a larger sample to have this size.
LARGEST_ENUMERATED = 11
#: Statistics this close are equal but for rounding.
ROUNDING = 1e-11
_CELLS_AT_ONCE, _STATISTICS_AT_ONCE = 1 << 20, 1 << 10


def two_sample(samples: list[Floats], pairs: Pairs, form: Form) -> Floats:
    """The statistic of each pair of samples. As in R, equal values share their highest rank."""
    ordered = [np.sort(sample) for sample in samples]
    sizes = np.array([len(sample) for sample in samples])
    within = [own.searchsorted(own, "right") for own in ordered]
    # Each pair has two parts: that of its first sample, and that of its second.
    owners, others = np.append(pairs.first, pairs.second), np.append(pairs.second, pairs.first)
    parts = np.empty(len(owners))
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes[owners] == size)
        for chosen in np.array_split(alike, math.ceil(len(alike) * size / _CELLS_AT_ONCE)):
            each = zip(owners[chosen].tolist(), others[chosen].tolist(), strict=True)
            ranks = [within[i] + ordered[j].searchsorted(ordered[i], "right") for i, j in each]
            counts = size + sizes[others[chosen], None]
            terms = _terms(
                np.reshape(ranks, (-1, size)), np.arange(1, size + 1), size, counts, form
            )
            parts[chosen] = terms.sum(axis=1)
    first, second = parts.reshape(2, -1)
    return np.asarray((second - first if form == "Neuhauser" else second + first) / 2)


def k_sample(ranks: Floats, codes: Ints) -> Floats:
    """Murakami's (2006) statistic for each row of joint ranks."""
    sizes = np.bincount(codes)
    total = np.zeros(len(ranks))
    for group, size in enumerate(sizes.tolist()):
        means, divisors = _moments(np.arange(1, size + 1), size, len(codes), "Murakami")
        gaps = ranks.take(np.flatnonzero(codes == group), axis=1)
        gaps.sort()
        gaps -= means
        total += np.einsum("ij,ij,j->i", gaps, gaps, 1 / divisors)
    return total / len(sizes)


def null_counts(statistics: Floats, m: Ints, n: Ints, form: Form) -> tuple[Ints, Ints, Ints]:
    """How many orders of two untied samples give less than each statistic, as much, and more."""
    m, n = np.minimum(m, LARGEST_ENUMERATED), np.minimum(n, LARGEST_ENUMERATED)
    less, at_most, total = np.zeros((3, len(statistics)), dtype=np.intp)
    for sizes in set(zip(m.tolist(), n.tolist(), strict=True)):
        alike = np.flatnonzero((m == sizes[0]) & (n == sizes[1]))
        for chosen in np.array_split(alike, math.ceil(len(alike) / _STATISTICS_AT_ONCE)):
            low, high = statistics[chosen, None] - ROUNDING, statistics[chosen, None] + ROUNDING
            for head, tail in _halves(*sizes, form):
                less[chosen] += tail.searchsorted(low - head).sum(axis=1)
                at_most[chosen] += tail.searchsorted(high - head).sum(axis=1)
                total[chosen] += len(head) * len(tail)
    return less, at_most - less, total - at_most


def _terms(ranks: Floats | Ints, places: Ints, size: int, count: int | Ints, form: Form) -> Floats:
    """What each value adds to its sample's part, from its joint rank and its place within."""
    means, divisors = _moments(places, size, count, form)
    gaps = ranks - means
    return np.asarray(gaps * (np.abs(gaps) if form == "Neuhauser" else gaps) / divisors)


def _moments(places: Ints, size: int, count: int | Ints, form: Form) -> tuple[Floats, Floats]:
    """The joint rank to expect at each place of a sample, and its variance times the size."""
    share = places / (size + 1)
    if form == "Murakami":
        means, scale = (count + 1) * share, (count + 1) / (size + 2)
    else:
        means, scale = np.asarray(count / size * places), count / size
    return means, size * share * (1 - share) * (count - size) * scale


@functools.lru_cache(maxsize=256)
def _halves(m: int, n: int, form: Form) -> list[tuple[Floats, Floats]]:
    """The statistic's parts from the lower and the upper half of the ranks, in every order.

    There is one pair of parts for each way to share the lower half between the samples. Any two
    parts of a pair add up to one order's statistic, so the orders need not be listed.
    """
    middle = (m + n) // 2
    halves = []
    for taken in range(max(0, middle - n), min(m, middle) + 1):
        head = np.sort(_parts(0, middle, 0, taken, m, n, form))  # Searches in order are quicker.
        halves.append((head, np.sort(_parts(middle, m + n, taken, m, m, n, form))))
    return halves


def _parts(low: int, high: int, before: int, after: int, m: int, n: int, form: Form) -> Floats:
    """Sums over the ranks from `low` + 1 to `high`, while the first sample grows to `after`."""
    width = high - low
    is_first = (np.arange(2**width)[:, None] >> np.arange(width)) & 1 == 1
    is_first = is_first[is_first.sum(axis=1) == after - before]
    ranks = np.broadcast_to(np.arange(low + 1, high + 1), is_first.shape)
    firsts = before + is_first.cumsum(axis=1)
    terms = np.empty(is_first.shape)
    sign = -1 if form == "Neuhauser" else 1
    terms[is_first] = sign * _terms(ranks[is_first], firsts[is_first], m, m + n, form)
    terms[~is_first] = _terms(ranks[~is_first], (ranks - firsts)[~is_first], n, m + n, form)
    return np.asarray(terms.sum(axis=1) / 2)
