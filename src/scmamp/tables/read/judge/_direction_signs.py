"""Signs of whether higher is better, in a table that does not name a known metric."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from scmamp._core.types import Floats
from scmamp.tables.read._metric_names import (
    higher_is_better,
    metric_in,
    names_only_a_metric,
    without_metric,
)
from scmamp.tables.read._names import names_bound, names_pick, words
from scmamp.tables.read._numbers import read_numbers
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Unreadable, holds_floats, texts_of
from scmamp.tables.read.judge._famous import are_test_functions

#: The results are judged by at most this many of their rows.
_SAMPLE = 2000


class Sign(NamedTuple):
    higher_is_better: bool
    #: The start of a sentence that goes on with "that lower is better".
    reason: str
    strong: bool


def sign_of_direction(part: Part, file: str) -> Sign | None:
    """The first of the signs, which are tried from the surest to the least sure."""
    values = part.table.to_numpy()[:_SAMPLE]
    values = values[np.isfinite(values).all(axis=1)]
    if (marks := _direction_of_marks(part)) is not None:
        return Sign(marks, "The marks + and - say", strong=True)
    if _are_ranks(values):
        return Sign(False, "The results of each problem are ranks, which suggests", strong=True)
    named = sign_of_bound(part) or _sign_of_winners(part)
    if sign := named or _sign_of_name(PurePath(file).stem, values):
        return sign
    problems = part.problems.labels[:_SAMPLE].tolist()
    if are_test_functions(problems) and not are_like_accuracies(values):
        reason = "The problems are test functions that are usually minimised, which suggests"
        return Sign(False, reason, strong=False)
    if _have_failures_above(values):
        reason = "On most problems a few results lie far above the rest, which suggests"
        return Sign(False, reason, strong=False)
    return None


def _are_ranks(values: Floats) -> bool:
    n, k = values.shape
    in_range = n > 3 and k > 2 and values.min() >= 1 and values.max() <= k
    return bool(in_range and np.allclose(values.sum(axis=1), k * (k + 1) / 2, rtol=0.005))


def sign_of_bound(part: Part) -> Sign | None:
    """An optimum, a best known value or a bound, beside results that lie on one side of it."""
    layout, raw = part.layout, part.layout.raw
    results = np.column_stack([*part.values.values()])
    signs = []
    for j in layout.unused:
        is_best_run = _names_best_run(raw.names[j], layout.names(layout.value))
        if not (is_best_run or names_bound(raw.names[j])):
            continue
        try:
            bound = read_numbers(raw, [j], part.request.form, "")[0][:, None]
        except Unreadable:
            continue
        above, below = (results > bound).sum(), (results < bound).sum()
        # Results in another unit, such as times, lie on one side of it too, but never reach it.
        reach_it = np.isclose(results, bound, rtol=0.05, atol=0).mean() > 0.1
        if (reach_it or is_best_run) and max(above, below) >= 5 + 10 * min(above, below):
            signs.append(Sign(bool(below > above), f"The values in {raw.title(j)} suggest", True))
    # A lower and an upper bound together say nothing.
    return signs[0] if len({sign.higher_is_better for sign in signs}) == 1 else None


def _names_best_run(name: str, results: tuple[str, ...]) -> bool:
    """Such as ``best_fitness``, where the results are ``mean_fitness``."""
    differing = {*words(name)} ^ {*words(results[0])}
    return len(results) == 1 and any(differing == {"best", w} for w in ("mean", "avg", "median"))


def _sign_of_winners(part: Part) -> Sign | None:
    """A column of a wide table that names the best algorithm of each row."""
    layout, raw = part.layout, part.layout.raw
    for j in () if layout.is_long else layout.unused:
        if not names_pick(raw.names[j]) or "worst" in words(raw.names[j]):
            continue
        results = pd.DataFrame(part.values).head(_SAMPLE)
        named = results.columns.get_indexer(pd.Index(texts_of(raw.columns[j][:_SAMPLE])))
        if (named >= 0).sum() < 5:
            continue
        rows = results.to_numpy()[named >= 0]
        theirs = rows[np.arange(len(rows)), named[named >= 0]]
        lowest, highest = (theirs == end.reduce(rows, axis=1) for end in (np.fmin, np.fmax))
        if abs(lowest.mean() - highest.mean()) > 0.5:
            higher = bool(highest.mean() > lowest.mean())
            return Sign(higher, f"The winners in {raw.title(j)} show", strong=True)
    return None


def _sign_of_name(name: str, values: Floats) -> Sign | None:
    """A file's name may hold a word such as "error" or "time" for other reasons."""
    higher = higher_is_better(name)
    if higher is None:
        return None
    sure, unsure = (Sign(higher, "The file's name suggests", strong) for strong in (True, False))
    if higher or names_only_a_metric(name):
        return sure
    telling = [word for word in words(name) if word not in ("results", "table", "all")]
    is_plain = metric_in(name) is not None  # Unlike "dev", "cpu" or "distance".
    says_no_more = is_plain and not without_metric(" ".join(telling))
    if are_like_accuracies(values):
        return unsure if says_no_more else None
    # The last word says what a file holds: compare "tour_cost" with "cost_sensitive".
    is_last = higher_is_better((telling if is_plain else words(name))[-1]) is not None
    are_crowded = len(values) >= 8 and _crowd_at_the_bottom(values, 0.3 if is_last else 0.65)
    if says_no_more or are_crowded:
        return sure
    return unsure if is_plain or is_last or _crowd_at_the_bottom(values, 0.3) else None


def are_like_accuracies(values: Floats) -> bool:
    """Whether the values are proportions or percentages, most of them in the upper half."""
    if not len(values) or values.min() < 0:
        return False
    return any(values.max() <= top < 2 * np.median(values) for top in (1, 100))


def _have_failures_above(values: Floats) -> bool:
    """Whether results crowd at the bottom even without the highest algorithm, which may excel."""
    if len(values) < 8 or values.max() <= 1 or are_like_accuracies(values):
        return False
    highest = np.bincount(values.argmax(axis=1)).argmax()
    without_highest = np.delete(values, highest, axis=1)
    return _crowd_at_the_bottom(values, 0.65) and _crowd_at_the_bottom(without_highest, 0.5)


def _crowd_at_the_bottom(values: Floats, least: float) -> bool:
    """Whether each problem's median lies much nearer to its lowest result than to its highest.

    Good algorithms come close to each other, and bad ones fail by any amount. Rewards, which are
    often negative, are skewed in the same way although higher is better.
    """
    if not len(values) or values.shape[1] < 3 or values.min() < 0:
        return False
    low, middle, high = np.quantile(values, [0, 0.5, 1], axis=1)
    varied = high > low
    skews = (low + high - 2 * middle)[varied] / (high - low)[varied]
    # Counts such as 0, 0, 1 are skewed only because they are coarse.
    are_fine = len(np.unique(values)) > values.size / 4
    return bool(are_fine and varied.mean() > 0.5 and skews.mean() > least)


def _direction_of_marks(part: Part) -> bool | None:
    """Whether higher is better, by the + with which PlatEMO marks what beats the last column."""
    raw, columns = part.layout.raw, part.layout.value
    if part.layout.is_long or "Problem" not in raw.names or {"M", "D"}.isdisjoint(raw.names):
        return None
    if any(holds_floats(raw.columns[j]) for j in columns):
        return None
    values = np.column_stack([*part.values.values()])
    signs = {" +": 1, " -": -1}
    marks = np.array(
        [[signs.get(text[-2:], 0) for text in texts_of(raw.columns[j])] for j in columns]
    ).T
    above = (values > values[:, -1:]).astype(int) - (values < values[:, -1:])
    agreement = (marks * above).sum()
    if marks[:, -1].any() or abs(agreement) <= 0.8 * np.abs(marks).sum():
        return None
    return bool(agreement > 0)
