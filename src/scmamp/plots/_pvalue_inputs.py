"""The p-values and summaries that several plots take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.cells import check_p_values
from scmamp._core.inputs import as_table, default_names, is_numbered
from scmamp._core.results import Result
from scmamp._core.types import Bools, Floats
from scmamp._core.vectors import as_vector

_ONE_GROUP = "For grouped results, plot one group at a time: select its rows with .loc."
ONE_SIDED = "One-sided p-values ({!r}): grey does not rule out a difference in the other direction"
NO_DIFFERENCE = "no significant difference from it"
_NEARLY_ONE = 0.999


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
    #: Whether they had labels at all. A bare array can only be matched by position.
    labelled: bool = True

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

    def alike(self, alpha: float, names: Sequence[str], summary: Floats) -> Bools:
        """The k x k matrix of the tested pairs that do not differ. As in R, p = alpha differs."""
        p, k = self.values, len(names)
        if (control := self.control) is not None:
            alike = np.zeros((k, k), dtype=bool)
            alike[control] = alike[:, control] = p[0] > alpha
            return alike
        p = self.of_all_pairs(alpha, names)
        low, high = int(summary.argmin()), int(summary.argmax())
        # One triangle of one-sided p-values has no asymmetry to give it away. But a two-sided
        # test hardly ever finds the two ends the most alike, unless a correction caps it at 1.
        if _NEARLY_ONE < p[low, high] < 1 and np.nanmin(p) < _NEARLY_ONE:
            warn(
                f"{self.argument} looks one-sided: {quote(names[low])} and {quote(names[high])} "
                "are the furthest apart, yet their p-value is nearly 1. If so, joining them is "
                "false. Give one two-sided p-value for each pair."
            )
        return p > alpha

    def of_all_pairs(self, alpha: float, names: Sequence[str]) -> Floats:
        """The full k x k matrix, which must give each pair one two-sided verdict."""
        if self.side:
            raise ValueError(
                f"{self.argument} tests each pair in one direction only ({quote(self.side)}), so a "
                "large p-value can hide a clear difference. Plot a two-sided test."
            )
        p = np.where(np.isnan(self.values), self.values.T, self.values)
        off_diagonal = ~np.eye(len(p), dtype=bool)
        are_tails = np.allclose((p + p.T)[off_diagonal], 1, atol=0.01)
        faults = {
            "has no p-value": np.triu(np.isnan(p), 1),
            "is one-sided: it has two p-values that add up to 1": are_tails & (abs(p - p.T) > 0.01),
            "has two p-values that disagree on significance": (p > alpha) ^ (p > alpha).T,
        }
        for fault, where in faults.items():
            if where.any():
                i, j = np.argwhere(where)[0]
                raise ValueError(
                    f"{self.argument} {fault} for {quote(names[i])} and {quote(names[j])}. "
                    "Give one two-sided p-value for each pair."
                )
        return p

    @property
    def claim(self) -> str:
        """What a join to the control says."""
        if self.side:
            size = "larger" if self.side == "greater" else "smaller"
            return f"results not significantly {size} (one-sided test)"
        return NO_DIFFERENCE


def as_pvalues(pvalues: Any, name: str, summary: Any = None) -> PValues:
    """A matrix of p-values, or the adjusted ones of a post-hoc test's result.

    Of grouped p-values, a row of the grouped `summary` picks its own group.
    """
    side = None
    if not isinstance(pvalues, pd.DataFrame | pd.Series):
        side = getattr(pvalues, "alternative", None)
        pvalues = getattr(pvalues, "p_matrix", getattr(pvalues, "corrected_pval", pvalues))
    if isinstance(pvalues, Result):
        raise TypeError(
            f"{name} needs a p-value for each comparison, which this {type(pvalues).__name__} "
            "lacks. Pass a matrix of them, or the result of a post-hoc test such as postHocTest."
        )
    labelled = isinstance(pvalues, Mapping)
    if isinstance(pvalues, pd.DataFrame | pd.Series):
        side = side or pvalues.attrs.get("alternative")
        pvalues = _unfold(_one_group(pvalues, summary, name))
        labelled = not is_numbered(pvalues.columns)
    elif isinstance(pvalues, np.ndarray | list | tuple) and all(map(np.isscalar, pvalues)):
        pvalues = [list(pvalues)]
    table = as_table(pvalues, name, min_rows=1)
    values, (n, k) = table.values, table.values.shape
    if n not in (1, k):
        raise ValueError(
            f"{name} must be k x k for all pairs or 1 x k for a control, not {n} x {k}. "
            + _ONE_GROUP
        )
    names = [str(column) for column in table.columns]
    if n == k:
        values = values[_row_order(table.rows.get_level_values(-1), names, name)]
        np.fill_diagonal(values, np.nan)
    check_p_values(values, name)
    side = None if side == "two.sided" else side
    return PValues(values, names, _are_chosen(names), name, side, labelled)


def as_summary(summary: Any, name: str, pvalues: PValues | None = None) -> tuple[list[str], Floats]:
    """The algorithms' names and one value for each, in the order of `pvalues`.

    The two are matched by name where both have labels, and otherwise by position.
    """
    if isinstance(summary, Mapping):
        summary = pd.Series(summary)
    elif np.ndim(summary) == 2:
        if 1 not in np.shape(summary):
            raise ValueError(f"{name} must have one row, not {len(summary)}. {_ONE_GROUP}")
        summary = summary.squeeze() if isinstance(summary, pd.DataFrame) else np.ravel(summary)
    if isinstance(summary, pd.Series):
        summary = _without_group(summary, pvalues)
    values = as_vector(summary, name)
    k = len(pvalues.names) if pvalues else max(2, len(values))
    if len(values) != k:
        raise ValueError(f"{name} needs {k} values, one for each algorithm, but has {len(values)}.")
    is_series = isinstance(summary, pd.Series)
    names = list(map(str, summary.index)) if is_series else default_names(k)
    if len(set(names)) < k:
        raise ValueError(f"{name} names an algorithm more than once: {listing(names)}.")
    if pvalues and is_series and set(names) == set(pvalues.names):
        names, values = pvalues.names, values[[names.index(label) for label in pvalues.names]]
    elif pvalues and (not is_series or names == [str(j) for j in range(k)]):
        names = pvalues.names
    elif pvalues and pvalues.labelled:
        raise ValueError(_mismatch(name, names, pvalues))
    if np.isnan(values).any():
        raise ValueError(f"{name} has no value for {quote(names[np.isnan(values).argmax()])}.")
    return names, values


def _mismatch(name: str, names: list[str], pvalues: PValues) -> str:
    message = f"{name} must name {listing(pvalues.names)}, but names {listing(names)}."
    if pvalues.named and _are_chosen(names):
        return message
    return (
        f"{message} V1, V2, ... stand for the columns of a table without names, and matching them "
        f"by position could join the wrong algorithms. Compute {pvalues.argument} and {name} from "
        "one table with named columns."
    )


def _one_group(pvalues: "pd.DataFrame | pd.Series[Any]", summary: Any, name: str) -> pd.DataFrame:
    """The p-values without the columns that name their group, for the group of `summary`."""
    group_by = pvalues.attrs.get("group_by", [])
    frame = pvalues.to_frame().T if isinstance(pvalues, pd.Series) else pvalues
    if isinstance(summary, pd.DataFrame) and len(summary) == 1:
        summary = summary.iloc[0]
    for key in group_by:
        if not isinstance(summary, pd.Series) or key not in summary:
            continue
        if key in frame.columns:
            frame = frame[frame[key] == summary[key]]
        elif key in frame.index.names:
            frame = frame[frame.index.get_level_values(key) == summary[key]]
        if frame.empty:
            raise ValueError(f"{name} has no p-values for the group {key} = {summary[key]}.")
    return frame.drop(columns=[key for key in group_by if key in frame.columns]).infer_objects()


def _without_group(summary: "pd.Series[Any]", pvalues: PValues | None) -> "pd.Series[Any]":
    """A row of a grouped summary begins with the values that name its group."""
    k = len(pvalues.names) if pvalues else 0
    if pvalues and set(map(str, summary.index[-k:])) == set(pvalues.names):
        return summary.iloc[-k:].infer_objects()
    return summary.drop(summary.attrs.get("group_by", []), errors="ignore").infer_objects()


def _row_order(rows: pd.Index, names: list[str], name: str) -> list[int]:
    """The row of each column's algorithm: by its label, or by position if the rows have others."""
    labels = [str(row) for row in rows]
    if set(labels) == set(names):
        return [labels.index(column) for column in names]
    for label, column in zip(labels, names, strict=True):
        if label != column and label in names and rows.dtype.kind not in "iu":
            raise ValueError(
                f"The rows of {name} are {listing(labels)}, but its columns are {listing(names)}. "
                "Give both the same algorithms."
            )
    return list(range(len(names)))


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
