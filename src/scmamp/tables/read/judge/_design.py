"""What the experiment varied among the rows of one mean, and how that moves the results."""

import numpy as np
import pandas as pd

from scmamp._core.grouping import combined
from scmamp._core.types import Ints
from scmamp.tables.read import _names as names
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import (
    codes_of,
    count_combinations,
    count_distinct,
)
from scmamp.tables.read.judge._scales import correlation


def run_columns(part: Part) -> list[int]:
    """The columns that name the runs, whether these are kept or averaged."""
    layout = part.layout
    if layout.fold or part.counts.max() < 2:
        return layout.fold
    named = named_runs(part)
    return [j for j in named if len(named) == 1 or codes_of(layout.raw.columns[j]).any()]


def averaged_columns(part: Part) -> list[int]:
    """The other columns that the experiment varied within a mean, as opposed to its outcomes."""
    layout, raw = part.layout, part.layout.raw
    if part.counts.max() < 2 and not layout.is_long:
        return []
    # A column without a name numbers the rows, though it may start again in each pasted block.
    candidates = [j for j in layout.unused if raw.names[j] and not names.names_runs(raw.names[j])]
    if not candidates:
        return []
    most = np.bincount(part.cells).max()
    runs = [codes_of(raw.columns[j]) for j in layout.fold or named_runs(part)]
    # A seed that is new in every row would tell all rows apart, and so hide any setting.
    known = combined([part.cells, *(codes for codes in runs if count_distinct(codes) <= most)])
    if count_combinations(known) == len(known):
        return []
    return [j for j in candidates if _is_designed(part, codes_of(raw.columns[j]), known)]


def named_runs(part: Part) -> list[int]:
    return [j for j in part.layout.unused if names.names_runs(part.layout.raw.names[j])]


def _is_designed(part: Part, codes: Ints, known: Ints) -> bool:
    """Whether a column splits the rows that `known` leaves together, evenly and everywhere."""
    if count_distinct(codes) > len(codes) / 2:
        return False
    sizes = np.bincount(combined([known, codes]))
    if len(sizes) < 1.5 * count_combinations(known) or np.bincount(sizes).max() < 0.7 * len(sizes):
        return False
    problems = part.problems.codes
    if not part.layout.is_long:
        return bool(count_distinct(codes) <= np.bincount(problems).max() or sizes.min() > 1)
    return is_shared(part, codes, problems) or is_shared(part, codes, part.algorithms.codes)


def is_shared(part: Part, codes: Ints, owners: Ints) -> bool:
    """Whether the labels of each problem come again for nearly all of its algorithms.

    `owners` has the rows' problems, or their algorithms to ask the same the other way round.
    """
    cells_of_each = count_combinations(part.cells) / count_distinct(owners)
    if_all_shared = cells_of_each * count_combinations(owners, codes)
    return count_combinations(part.cells, codes) >= 0.8 * if_all_shared


def recurs_on_each_problem(part: Part, codes: Ints) -> bool:
    """Whether an algorithm has several labels, and the same ones on nearly every problem."""
    is_few = count_distinct(codes) <= len(codes) / 4 and len(part.problems.labels) > 2
    return is_few and splits_means(part, codes) and is_shared(part, codes, part.algorithms.codes)


def splits_means(part: Part, codes: Ints) -> bool:
    return count_combinations(part.cells, codes) >= 1.5 * count_combinations(part.cells)


def changes_results(part: Part, codes: Ints) -> bool:
    """Whether some labels give the higher results in most means, as no run's number does."""
    ranks = _ranks_in_means(part, _row_results(part))
    explained, total = (ranks.groupby(codes).transform("mean") ** 2).sum(), (ranks**2).sum()
    # Ten times the share that chance would explain. One problem's folds may differ in difficulty.
    by_chance = (count_distinct(codes) - 1) / max(len(codes) - count_combinations(part.cells), 1)
    return len(part.problems.labels) > 3 and explained > max(0.4, min(10 * by_chance, 0.9)) * total


def changes_scale(part: Part, codes: Ints) -> bool:
    sizes = _row_results(part).abs().groupby(codes).median()
    return bool(sizes.max() > 10 * sizes.min())


def last_step(part: Part, codes: Ints, labels: list[str]) -> int | None:
    """The last step that every mean has, if the labels are steps that the results follow."""
    if len(labels) < 8 or not all(label.isdecimal() and len(label) < 19 for label in labels):
        return None
    numbers = np.array(list(map(int, labels)))
    if np.ptp(np.diff(np.sort(numbers))) > 0:
        return None
    steps = pd.Series(numbers[codes])
    order = np.asarray(_ranks_in_means(part, steps))
    ranks = np.nan_to_num(np.asarray(_ranks_in_means(part, _row_results(part))))
    trend = correlation(order, ranks)
    # Three standard errors, since the runs of a small table may fall in order by chance.
    is_steady = abs(trend) > max(0.7, 3 / np.sqrt(len(steps)))
    return int(steps.groupby(part.cells).max().min()) if is_steady else None


def _ranks_in_means(part: Part, values: "pd.Series[float]") -> "pd.Series[float]":
    """Each row's rank among the rows of its mean, less their mean rank."""
    ranks = values.groupby(part.cells).rank()
    return ranks - ranks.groupby(part.cells).transform("mean")


def _row_results(part: Part) -> "pd.Series[float]":
    return pd.DataFrame(part.values).replace([np.inf, -np.inf], np.nan).mean(axis=1)
