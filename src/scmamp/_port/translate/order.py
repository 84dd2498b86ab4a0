"""R reads a folder in the order of its locale. A study's later positions depend on that order."""

from collections import defaultdict, deque

import numpy as np
import pandas as pd

from scmamp._core.types import Ints


def row_order(ours: pd.DataFrame, theirs: pd.DataFrame, fields: list[str]) -> Ints | None:
    """The positions of our rows in R's order, by the `fields` that the files' names hold.

    None if the two tables do not have the same files and columns.
    """
    if ours.shape != theirs.shape or set(ours.columns) != set(theirs.columns):
        return None
    keys = [name for name in fields if name in ours.columns]
    waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for position, key in enumerate(ours[keys].astype(str).to_numpy()):
        waiting[tuple(key)].append(position)
    try:
        return np.array([waiting[tuple(k)].popleft() for k in theirs[keys].astype(str).to_numpy()])
    except IndexError:
        return None
