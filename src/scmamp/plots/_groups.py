"""Which algorithms a rank diagram joins, and where the joins go. Positions are in rank order."""

import numpy as np

from scmamp._core.types import Bools, Floats

Group = tuple[int, ...]


def is_run(group: Group) -> bool:
    """Whether no other algorithm lies between the members."""
    return group[-1] - group[0] == len(group) - 1


def all_pairs_groups(alike: Bools) -> list[Group]:
    """Groups such that two algorithms share one exactly if they are `alike`.

    These are the longest runs of neighbours, then further cliques for any pairs that no run holds.
    Listing every maximal clique instead could take exponential time and space.
    """
    alike = alike | np.eye(len(alike), dtype=bool)
    groups = _runs(alike)
    waiting = np.triu(alike, 1)
    for group in groups:
        waiting[np.ix_(group, group)] = False
    while waiting.any():
        groups.append(_grow(alike, waiting))
        waiting[np.ix_(groups[-1], groups[-1])] = False
    return groups


def control_groups(alike: Bools, control: int) -> list[Group]:
    """The control with those `alike` it: one group on each side, as the sides may well differ."""
    members = sorted({control, *np.flatnonzero(alike).tolist()})
    at = members.index(control)
    return [tuple(side) for side in (members[: at + 1], members[at:]) if len(side) > 1]


def levels(spans: list[tuple[float, float]], clearance: float) -> list[int]:
    """A level for each span, as few as possible, with `clearance` between spans on one level."""
    ends: list[float] = []
    found = [0] * len(spans)
    for i in sorted(range(len(spans)), key=spans.__getitem__):
        start, end = spans[i]
        found[i] = next((j for j, last in enumerate(ends) if last + clearance <= start), len(ends))
        ends[found[i] : found[i] + 1] = [end]
    return found


def spread(positions: Floats, gap: float) -> Floats:
    """Ascending positions, moved evenly apart where they are closer than `gap`."""
    steps = gap * np.arange(len(positions))
    pushed_right = np.maximum.accumulate(positions - steps)
    pushed_left = np.minimum.accumulate((positions - steps)[::-1])[::-1]
    return np.asarray((pushed_right + pushed_left) / 2 + steps)


def _runs(alike: Bools) -> list[Group]:
    runs: list[Group] = []
    stop = 0
    for start in range(len(alike)):
        reached = stop
        while stop < len(alike) and alike[stop, start:stop].all():
            stop += 1
        if stop > max(reached, start + 1):
            runs.append(tuple(range(start, stop)))
    return runs


def _grow(alike: Bools, waiting: Bools) -> Group:
    """A maximal clique around the first waiting pair, which takes in many waiting pairs."""
    members = np.argwhere(waiting)[0].tolist()
    while True:
        fits = alike[members].all(axis=0)
        fits[members] = False
        if not fits.any():
            return tuple(sorted(members))
        gain = waiting[members].sum(axis=0) + waiting[:, members].sum(axis=1)
        members.append(int(np.where(fits, gain, -1).argmax()))
