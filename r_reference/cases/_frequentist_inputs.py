"""Small tables, each made to reach a corner of the frequentist tests."""

import numpy as np
import pandas as pd


def drawn(n, k, seed, decimals=None, spread=0.1):
    """Accuracies with a level for each problem, and algorithms up to `spread` apart."""
    random = np.random.RandomState(seed)
    values = 0.4 + 0.3 * random.rand(n, 1) + 0.2 * random.rand(n, k) + np.linspace(0, spread, k)
    return pd.DataFrame(values.round(decimals or 12), columns=[f"a{j + 1}" for j in range(k)])


def with_gaps(frame, *cells):
    frame = frame.astype(float)
    for cell in cells:
        frame.iloc[cell] = np.nan
    return frame


SMALL = pd.DataFrame({"A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]})
PAIR = SMALL[["A", "B"]]
SMOOTH = drawn(30, 5, seed=1)
TIED = drawn(20, 6, seed=2, decimals=1)
TWO_DECIMALS = drawn(25, 7, seed=3, decimals=2)
GAPS = with_gaps(drawn(9, 4, seed=4), (1, 2), (4, 0), (4, 3))
ONE_GAP = with_gaps(drawn(9, 4, seed=4), (1, 2))
ODD_NAMES = drawn(5, 3, seed=5).set_axis(["k-NN(k=1)", "naïve Bayes", "50%"], axis=1)
ODD_NAMES.index = ["iris", "wine*", "a b", "é", "10"]
#: A and B are the same numbers, reached by two routes that round differently.
NOISY = pd.DataFrame({"A": np.arange(1, 13) * 0.1, "B": np.arange(1, 13) / 10, "C": 0.65})
CONSTANT = pd.DataFrame(np.ones((4, 3)), columns=list("ABC"))

TABLES = {
    "small": SMALL,
    "smooth": SMOOTH,
    "tied": TIED,
    "two decimals": TWO_DECIMALS,
    "odd names": ODD_NAMES,
    "two rows": drawn(2, 3, seed=6),
    "far apart": drawn(60, 4, seed=7, spread=0.6),
}

#: Two columns to group by, whose groups are interleaved and of unequal size.
GROUPED = drawn(26, 4, seed=8, decimals=2)
GROUPED.insert(0, "kind", np.array(["sparse", "dense"])[np.arange(26) % 2])
GROUPED.insert(0, "size", np.array([100, 0.5, 20])[np.arange(26) % 3])
GROUPED_BY_KIND = GROUPED.drop(columns="size")

P_VECTORS = {
    "spread": [0.04, 0.0003, 0.2, 0.011, 0.45, 0.011, 0.03],
    "missing and extreme": [0.02, np.nan, 1.0, 1e-6, 0.3, np.nan],
    "named": pd.Series({"b": 0.03, "a": 0.04, "c": 0.045}),
    "many": np.random.RandomState(9).rand(60).round(6) / 50,
}


def p_matrix(k, seed, decimals=12):
    """Symmetric, and without any structure."""
    upper = np.triu((np.random.RandomState(seed).rand(k, k) / k**2).round(decimals), 1)
    names = [f"a{j + 1}" for j in range(k)]
    return pd.DataFrame(np.where(np.eye(k), np.nan, upper + upper.T), index=names, columns=names)
