"""The result of PMCMR's pairwise tests, and its p-values as a vector."""

import itertools
from typing import Any, cast

import numpy as np
import pandas as pd

from scmamp._core.printing import format_grid
from scmamp._core.results import Result, result
from scmamp._core.types import Floats
from scmamp._rlang.numbers import format_numbers, format_p_values
from scmamp.pmcmrplus._plans import Plan
from scmamp.pmcmrplus._result import PMCMR, Summary

#: The fields of PMCMRplus' results that PMCMR's lack.
_LATER_FIELDS = ("dist", "model")


@result
class OldPMCMR(PMCMR):
    """Pairwise comparisons that print as in PMCMR 4.3. Whatever takes a `PMCMR` takes this too.

    Attributes
    ----------
    p_value, statistic : DataFrame
        R's matrices, as in `PMCMR`.
    method, data_name, p_adjust_method : str
        The names of the test, of the data and of the adjustment.
    dist : str
        The letter of the statistic. R's result lacks it, and the next two.
    model, p_matrix : DataFrame
        The data, and the full matrix of p-values, as in `PMCMR`.
    alternative, parameter, df, seed : None
        These tests have none.
    """

    def summary(self) -> Summary:
        """One line for each comparison: see `scmamp.pmcmrplus.summary`."""
        pairs = self._pairs()
        groups = zip(pairs["group2"], pairs["group1"], strict=True)
        hypotheses = [f"{a}  =  {b}" for a, b in groups]
        columns = [
            ["H0", *hypotheses],
            ["statistic", *format_numbers(pairs["statistic"])],
            ["p.value", *format_p_values(pairs["p_value"], 2)],
        ]
        grid = format_grid([str(row) for row in range(1, len(hypotheses) + 1)], columns)
        text = "\n".join([*self._heading(), "", "", *self._settings(), grid])
        return Summary(table=super().summary().table, text=text)

    def _heading(self) -> list[str]:
        title = f"\tPairwise comparisons using {self.method} "
        return ["", title, "", f"data:  {self.data_name} "]

    def _settings(self) -> list[str]:
        return [f"P value adjustment method: {self.p_adjust_method} "]

    def _r_fields(self) -> dict[str, Any]:
        fields = super()._r_fields()
        return {name: value for name, value in fields.items() if name not in _LATER_FIELDS}


def report(
    plan: Plan[Any], title: str, statistic: Floats, p: Floats, dist: str, **values: Any
) -> OldPMCMR:
    order = " ".join(_LATER_FIELDS)
    return cast(
        OldPMCMR, plan.report(title, statistic, p, order, kind=OldPMCMR, dist=dist, **values)
    )


def get_pvalues(object: Result) -> "pd.Series[float]":
    """The p-values of pairwise comparisons as a vector, with names such as ``A-B``.

    Parameters
    ----------
    object : PMCMR
        The result of a pairwise test, which can also be one of `scmamp.rstats`.

    Returns
    -------
    Series
        The p-values of R's matrix, column by column.

    Examples
    --------
    >>> from scmamp.pmcmrplus import posthoc_friedman_nemenyi_test
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> get_pvalues(posthoc_friedman_nemenyi_test(y)).round(3).to_dict()
    {'A-B': 0.415, 'A-C': 0.031, 'B-C': 0.415}
    """
    p = getattr(object, "p_value", None)
    if not isinstance(p, pd.DataFrame):
        raise TypeError(
            f"object must be the result of a pairwise test, not {type(object).__name__}."
        )
    by_column, columns, rows = p.to_numpy(dtype=float).T, p.columns.tolist(), p.index.tolist()
    known = ~np.isnan(by_column)
    pairs = itertools.compress(itertools.product(columns, rows), known.ravel().tolist())
    names = pd.Index([f"{a}-{b}" for a, b in pairs], dtype=str)
    return pd.Series(by_column[known], names, copy=False)
