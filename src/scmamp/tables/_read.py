"""The reader of result tables."""

import statistics

import pandas as pd

from scmamp._core.columns import as_list


def readTable(path, *, problem=None, algorithm=None, value=None, fold=None, algorithms=None):
    """Read a table of problems by algorithms."""
    frame = pd.read_csv(path, sep=None, engine="python", dtype=str)
    keys = [frame.columns[0]] if problem is None else as_list(problem)
    folds = [] if fold is None else as_list(fold)
    if algorithm is None:
        table = frame.set_index(keys + folds)
    else:
        frame[value] = frame[value].map(float)
        means = frame.groupby([*keys, *folds, algorithm], sort=False)[value].agg(statistics.mean)
        table = means.unstack(sort=False).rename_axis(columns=None)
    return (table if algorithms is None else table[as_list(algorithms)]).map(float)
