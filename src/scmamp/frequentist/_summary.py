"""The summary of `postHocTest`, and its control, which the summary may choose."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from scmamp._alerts import RCompatWarning, quote, warn
from scmamp._core.arguments import as_flag, choose
from scmamp._core.columns import as_list, column_position
from scmamp._core.inputs import Table
from scmamp._core.types import Floats
from scmamp._differences import frequentist as differences
from scmamp._kernels.pairs import Pairs
from scmamp._kernels.row_means import row_means
from scmamp.frequentist._groups import Selection
from scmamp.frequentist._pair_tests import family

ScmampVersion: TypeAlias = Literal["0.3.2", "0.2.55"]
_EXTREMES = {"max": np.argmax, "min": np.argmin}


def summarise(values: Floats, sum_fun: Callable[..., Any], table: Table) -> Floats:
    """`sum_fun` of each column of `values`, which are some rows of `table` or their ranks."""
    missing = np.isnan(values)
    if missing.any():
        differences.SUMMARY_SKIPS_MISSING.note()
    elif sum_fun is np.mean:
        return row_means(values.T)  # Rounded as in R, where ties decide "max" and "min".
    if not callable(sum_fun):
        raise TypeError(f"sum_fun must be a function such as numpy.median, not {sum_fun!r}.")
    summary = []
    for label, column, gaps in zip(table.columns, values.T, missing.T, strict=True):
        if gaps.all():
            raise ValueError(f"Column {quote(label)} has no values to summarise.")
        summary.append(sum_fun(pd.Series(column[~gaps])))
        if not isinstance(summary[-1], Real) or np.isnan(float(summary[-1])):
            raise TypeError(f"sum_fun must return one number, but returned {summary[-1]!r}.")
    return np.array(summary, dtype=float)


def ranks_downwards(decreasing: bool, version: object, ranks_in_groups: bool) -> bool:
    """Whether the summary gives rank 1 to the largest value."""
    is_old = choose(version, get_args(ScmampVersion), "scmamp_version") == "0.2.55"
    if as_flag(decreasing, "decreasing") or not (is_old and ranks_in_groups):
        return decreasing
    warn(
        "scmamp 0.2.55 ignores decreasing=False in the summary of groups, so rank 1 is the worst "
        "algorithm. This result repeats that. Leave out scmamp_version= for the right ranks.",
        RCompatWarning,
    )
    return True


def find_control(
    selection: Selection, control: object, algorithms: object, options: Mapping[str, Any]
) -> int | str | None:
    """The control's place among the algorithms, or "max" or "min"."""
    columns = selection.frame.columns
    if control is None:
        if algorithms is None or len(selection.algorithms) != 2:
            return None
        control = as_list(algorithms)[1]
        differences.TWO_ALGORITHMS.note()
        if options.get("alternative") in ("greater", "less"):
            warn(
                f"The second of two algorithms, {quote(control)}, is the control, so the "
                "alternative is about it against the first. Give control= to say which you mean."
            )
    elif isinstance(control, str) and control in _EXTREMES:
        if control in columns:
            raise ValueError(f"control={control!r} is ambiguous. Give that column's position.")
        if not selection.group_by:
            differences.CONTROL_FAILS.note()
        return control
    position = column_position(columns, control, "control")
    if position not in selection.algorithms:
        raise ValueError(
            f"control is column {quote(columns[position])}, which is not one of the algorithms. "
            "A number counts all columns of data."
        )
    return selection.algorithms.index(position)


def families_of(
    k: int, control: int | str | None, summaries: Floats, summarised: Floats
) -> list[Pairs]:
    """The pairs of each group, whose control may be its largest or smallest summary."""
    if not isinstance(control, str):
        return [family(k, control)] * len(summaries)
    if np.isnan(summarised).any():
        differences.CONTROL_MISSING.note()
    if np.isnan(summaries).any():
        raise ValueError(
            f"control={control!r} needs every summary, but an algorithm with both infinities has "
            "no mean. Pass use_rank=True."
        )
    return [family(k, int(_EXTREMES[control](row))) for row in summaries]
