"""A compact letter display: groups that share a letter do not differ."""

import string

import numpy as np

from scmamp._core.types import Bools

#: Irregular p-values can need exponentially many letters, and nobody could read this many.
MOST_LETTERS = 2000


def letter_sets(differs: Bools) -> list[list[int]] | None:
    """The maximal sets of groups without a difference, in order. None if there are too many.

    These are the cliques that Piepho's (2004) insert-and-absorb finds, here by Bron and Kerbosch.
    """
    alike = [set(np.flatnonzero(~row).tolist()) - {i} for i, row in enumerate(differs)]
    found: list[list[int]] = []
    pending: list[tuple[list[int], set[int], set[int]]] = [([], set(range(len(alike))), set())]
    while pending:
        members, candidates, excluded = pending.pop()
        if candidates:
            pivot = max(candidates | excluded, key=lambda i: len(alike[i] & candidates))
            for i in candidates - alike[pivot]:
                pending.append(([*members, i], candidates & alike[i], excluded & alike[i]))
                candidates.remove(i)
                excluded.add(i)
        elif not excluded:
            found.append(sorted(members))
            if len(found) > MOST_LETTERS:
                return None
    return sorted(found)


def letter(position: int) -> str:
    """a to z, A to Z, then the same after one dot, after two dots, and so on."""
    dots, index = divmod(position, len(string.ascii_letters))
    return "." * dots + string.ascii_letters[index]
