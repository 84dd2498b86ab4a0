"""The p-values, summaries and posteriors that several plots take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.cells import check_p_values
from scmamp._core.inputs import as_table, default_names
from scmamp._core.results import Result
from scmamp._core.types import Bools, Floats
from scmamp._core.vectors import as_vector
from scmamp.bayes._results import PairResult

_ONE_GROUP = "For grouped results, plot one group at a time: select its rows with .loc."
NO_DIFFERENCE = "no significant difference from it"


@dataclass(frozen=True, eq=False)
class PValues:
    """The p-values of all pairs (k x k, NaN on the diagonal) or against a control (1 x k)."""

    values: Floats
    names: list[str]
    #: Whether the caller chose the names, so that they are more than positions.
    named: bool
    argument: str
    #: "less" or "greater" if they come from a result that tested only that direction.
    side: str | None = None

    @property
    def control(self) -> int | None:
        """The position of the control, if there is one."""
        if len(self.values) > 1:
            return None
        missing = np.flatnonzero(np.isnan(self.values[0]))
        if len(missing) != 1:
            raise ValueError(
                f"A single row of {self.argument} needs NaN at the control and nowhere else, but "
                f"has {len(missing)} missing values."
            )
        return int(missing[0])

    def alike(self, alpha: float, names: Sequence[str]) -> Bools:
        """The k x k matrix of the tested pairs that do not differ. As in R, p = alpha differs."""
        p, k = self.values, len(names)
        if (control := self.control) is not None:
            alike = np.zeros((k, k), dtype=bool)
            alike[control] = alike[:, control] = p[0] > alpha
            return alike
        if self.side:
            raise ValueError(
                f"{self.argument} tests each pair in one direction only ({quote(self.side)}), so a "
                "large p-value can hide a clear difference. Plot a two-sided test."
            )
        p = np.where(np.isnan(p), p.T, p)
        faults = {
            "has no p-value": np.triu(np.isnan(p), 1),
            "has two p-values that disagree on significance": (p > alpha) ^ (p > alpha).T,
        }
        for fault, where in faults.items():
            if where.any():
                i, j = np.argwhere(where)[0]
                raise ValueError(
                    f"{self.argument} {fault} for {quote(names[i])} and {quote(names[j])}. "
                    "Give one two-sided p-value for each pair."
                )
        return p > alpha

    @property
    def claim(self) -> str:
        """What a join to the control says."""
        if self.side:
            size = "larger" if self.side == "greater" else "smaller"
            return f"results not significantly {size} (one-sided test)"
        return NO_DIFFERENCE


def as_pvalues(pvalues: Any, name: str) -> PValues:
    """A matrix of p-values, or the adjusted ones of a post-hoc test's result."""
    side = None
    if not isinstance(pvalues, pd.DataFrame | pd.Series):
        side = getattr(pvalues, "alternative", None)
        pvalues = getattr(pvalues, "p_matrix", getattr(pvalues, "corrected_pval", pvalues))
    if isinstance(pvalues, Result):
        raise TypeError(
            f"{name} needs a p-value for each comparison, which this {type(pvalues).__name__} "
            "lacks. Pass a matrix of them, or the result of a post-hoc test such as postHocTest."
        )
    if isinstance(pvalues, pd.Series):
        pvalues = pvalues.to_frame().T
    elif isinstance(pvalues, np.ndarray | list | tuple) and all(map(np.isscalar, pvalues)):
        pvalues = [list(pvalues)]
    elif isinstance(pvalues, pd.DataFrame):
        pvalues = _unfold(pvalues)
    table = as_table(pvalues, name, min_rows=1)
    values, (n, k) = table.values, table.values.shape
    if n not in (1, k):
        raise ValueError(
            f"{name} must be k x k for all pairs or 1 x k for a control, not {n} x {k}. "
            + _ONE_GROUP
        )
    rows, names = [str(row) for row in table.rows], [str(column) for column in table.columns]
    if n == k:
        if set(rows) == set(names):
            values = values[[rows.index(column) for column in names]]
        np.fill_diagonal(values, np.nan)
    check_p_values(values, name)
    return PValues(values, names, _are_chosen(names), name, None if side == "two.sided" else side)


def as_summary(summary: Any, name: str, pvalues: PValues | None = None) -> tuple[list[str], Floats]:
    """The algorithms' names and one value for each, in the order of `pvalues`.

    The two are matched by name where both have names, and otherwise by position.
    """
    if isinstance(summary, Mapping):
        summary = pd.Series(summary)
    elif np.ndim(summary) == 2:
        if 1 not in np.shape(summary):
            raise ValueError(f"{name} must have one row, not {len(summary)}. {_ONE_GROUP}")
        summary = summary.squeeze() if isinstance(summary, pd.DataFrame) else np.ravel(summary)
    values = as_vector(summary, name)
    k = len(pvalues.names) if pvalues else max(2, len(values))
    if len(values) != k:
        raise ValueError(f"{name} needs {k} values, one for each algorithm, but has {len(values)}.")
    names = list(map(str, summary.index)) if isinstance(summary, pd.Series) else default_names(k)
    if len(set(names)) < k:
        raise ValueError(f"{name} names an algorithm more than once: {listing(names)}.")
    if pvalues and isinstance(summary, pd.Series) and set(names) == set(pvalues.names):
        names, values = pvalues.names, values[[names.index(label) for label in pvalues.names]]
    elif pvalues and not _are_chosen(names):
        names = pvalues.names
    elif pvalues and pvalues.named:
        raise ValueError(f"{name} must name {listing(pvalues.names)}, but names {listing(names)}.")
    if np.isnan(values).any():
        raise ValueError(f"{name} has no value for {quote(names[np.isnan(values).argmax()])}.")
    return names, values


def as_posterior(results: object) -> Any:
    """The result of a Bayesian test of two algorithms."""
    if not isinstance(results, PairResult):
        raise TypeError(
            "results must come from bCorrelatedTtest, bSignedRankTest or bHierarchicalTest, "
            f"not be a {type(results).__name__}. Plackett-Luce weights go to plotBarycentric."
        )
    return results


def _unfold(frame: pd.DataFrame) -> pd.DataFrame:
    """PMCMRplus's layouts in full: a control's column, or the (k - 1) x (k - 1) triangle."""
    rows, columns = list(frame.index), list(frame.columns)
    names = list(dict.fromkeys(columns + rows))
    if len(columns) == 1:
        return frame.T.reindex(columns=names) if columns[0] not in rows else frame.T
    if len(rows) > 1 and len(rows) == len(columns) and rows[:-1] == columns[1:]:
        lower = frame.reindex(index=names, columns=names)
        return lower.fillna(lower.T)
    return frame


def _are_chosen(names: list[str]) -> bool:
    return names not in (default_names(len(names)), [str(j) for j in range(len(names))])
