"""The table of runs, from base R's summaries and tests."""

from typing import Any

import numpy as np

from scmamp._core.columns import column_position
from scmamp._core.runs import as_runs
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._twins import Twin
from scmamp.tables.runs._compute import runsTable
from scmamp.tables.runs._result import RunsTable


def _inputs(arguments: Arguments) -> Arguments:
    runs = as_runs(arguments["data"])
    problems, count, k = runs.values.shape
    control = arguments["control"]
    return {
        name: arguments[name] for name in ("decreasing", "summary", "paired", "correct", "alpha")
    } | {
        "m": runs.values.reshape(-1, k),
        "problem": np.arange(problems).repeat(count),
        "control": None
        if control is None
        else column_position(runs.columns, control, "control") + 1,
    }


def _numbers(table: RunsTable, arguments: Arguments) -> dict[str, Any]:
    """The frames without their labels, and a mark as 1, 0 or -1."""
    marks = table.marks.to_numpy()
    return {
        "center": table.center.to_numpy(),
        "spread": table.spread.to_numpy(),
        "p.values": table.p_values.to_numpy(),
        "marks": np.select([marks == "+", marks == "=", marks == "-"], [1, 0, -1], np.nan),
        "best": table.best.to_numpy(),
        "mean.ranks": table.mean_ranks.to_numpy(),
        "control": column_position(table.center.columns, str(table.control), "control") + 1,
        "tally": table.tally.to_numpy(),
    }


CHECKS = [
    Twin(
        runsTable,
        "R's summaries and Wilcoxon's tests, problem by problem",
        "runs.table(m, problem, control, decreasing, summary, paired, correct, alpha)",
        inputs=_inputs,
        view=_numbers,
        helpers=("ranks.R", "pairs.R", "runs.R"),
    )
]
