"""A compact letter display: groups that share a letter do not differ."""

import string
from itertools import islice

import numpy as np

from scmamp._kernels.arrays import Bools
from scmamp._kernels.cliques import maximal_cliques, members

#: Irregular p-values can need exponentially many letters, and nobody could read this many.
MOST_LETTERS = 2000


def letter_sets(differs: Bools) -> list[list[int]] | None:
    """The maximal sets of groups without a difference, in order. None if there are too many.

    These are the cliques that Piepho's (2004) insert-and-absorb finds.
    """
    alike = ~differs & ~np.eye(len(differs), dtype=bool)
    neighbours = [sum(1 << j for j in np.flatnonzero(row).tolist()) for row in alike]
    found = list(islice(maximal_cliques(neighbours, (1 << len(alike)) - 1), MOST_LETTERS + 1))
    return None if len(found) > MOST_LETTERS else sorted(members(one)[::-1] for one in found)


def letter(position: int) -> str:
    """a to z, A to Z, then the same after one dot, after two dots, and so on."""
    dots, index = divmod(position, len(string.ascii_letters))
    return "." * dots + string.ascii_letters[index]
