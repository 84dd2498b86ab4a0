"""How often the large-sample omnibus tests reject on small tables of algorithms that are alike."""

import numpy as np
import pandas as pd

from r_reference.calibration import ALPHA
from scmamp._kernels.blocked import chi_squared_test, f_test, rank_blocks
from scmamp._kernels.rearrangements import is_small

#: Problems by algorithms: some that get a permutation p-value, then the smallest that do not.
SIZES = [(7, 2), (16, 2), (2, 3), (3, 4), (51, 2), (20, 3), (11, 4), (8, 5), (6, 6), (3, 9)]
TESTS = {
    "Friedman": ("friedman", chi_squared_test),
    "Iman-Davenport": ("friedman", f_test),
    "aligned ranks": ("aligned ranks", chi_squared_test),
    "Quade": ("quade", f_test),
}


def rates(values: np.ndarray) -> pd.Series:
    """The share of the tables in `values` on which each approximation rejects."""
    rejections = {
        name: [test(rank_blocks(table, scheme), True)[1] <= ALPHA for table in values]
        for name, (scheme, test) in TESTS.items()
    }
    return pd.DataFrame(rejections).mean()


def tables(count: int) -> dict[str, pd.DataFrame]:
    found: dict[bool, dict[str, pd.Series]] = {True: {}, False: {}}
    for n, k in SIZES:
        values = np.random.default_rng([n, k]).normal(size=(count, n, k))
        found[is_small(values[0])][f"{n} x {k}"] = rates(values)
    return {
        "The approximation, where r_compat=False replaces it": pd.DataFrame(found[True]).T,
        "The approximation, where it stays": pd.DataFrame(found[False]).T,
    }
