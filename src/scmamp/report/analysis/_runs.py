"""What the single runs behind the means add to a comparison."""

import numpy as np
import pandas as pd

import scmamp
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._request import Request
from scmamp.report.analysis._settings import FIXED_SEED, Settings
from scmamp.tables.runs._result import RunsTable

#: A table of runs with more algorithms or problems than this would fill a book.
MOST_ALGORITHMS, MOST_PROBLEMS = 30, 1000
#: Enough for the limits of a 95% interval. Each draw sorts every run.
BOOTSTRAP_DRAWS = 1999
_MOST_BOOTSTRAP_RESULTS = 100_000


def tabulate_runs(
    data: Data, settings: Settings, request: Request, metric: str | None
) -> RunsTable | None:
    """Each problem's runs against those of the control, or else of the best ranked algorithm."""
    n, k = data.scores.shape
    if data.runs is None or k > MOST_ALGORITHMS or n > MOST_PROBLEMS:
        return None
    return scmamp.runsTable(
        data.runs,
        settings.control,
        settings.decreasing,
        paired=request.paired_runs,
        alpha=settings.alpha,
        metric=metric,
    )


def interquartile_means(data: Data, settings: Settings, request: Request) -> pd.DataFrame | None:
    """They pool the runs of all problems, which makes sense only on a common scale."""
    runs = data.runs
    if runs is None or data.mixed_metrics or runs.size > _MOST_BOOTSTRAP_RESULTS:
        return None
    if not np.isfinite(runs.to_numpy()).all() or not share_a_scale(data.scores):
        return None
    return scmamp.interquartileMeans(
        runs,
        coverage=settings.coverage,
        nsim=BOOTSTRAP_DRAWS,
        seed=FIXED_SEED,
        progress=request.progress,
    )


def share_a_scale(scores: pd.DataFrame) -> bool:
    """Whether the problems' largest results lie within a factor of ten, as accuracies do."""
    sizes = np.abs(scores.to_numpy()).max(axis=1)
    return bool(np.isfinite(sizes).all() and sizes.max() <= 10 * sizes.min())
