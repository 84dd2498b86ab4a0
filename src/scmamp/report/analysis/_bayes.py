"""The record of a comparison's Bayesian tests."""

from typing import TYPE_CHECKING

import pandas as pd

from scmamp._core.results import Result, result

if TYPE_CHECKING:
    from scmamp.bayes._results import PairResult


@result
class BayesianComparison(Result):
    """The Bayesian part of a comparison.

    Attributes
    ----------
    test : str
        "signed-rank", "hierarchical", or "correlated" for the folds of one problem.
    engine : str or None
        The sampler of the hierarchical test.
    draws : int
        The posterior draws for each pair. The correlated test needs none.
    pairs : DataFrame
        A row for each pair, in the order of the frequentist table.
    posteriors : tuple
        The tests' own results for the first three pairs. In these, Right means that x is larger.
    """

    test: str
    engine: str | None
    draws: int
    pairs: pd.DataFrame
    posteriors: "tuple[PairResult, ...]"
