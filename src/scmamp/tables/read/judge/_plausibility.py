"""How much a reading looks like a comparison of algorithms on problems, in points.

The points only order the readings of one table. A column that is called "algorithm" is worth 3.
"""

from collections.abc import Sequence

import numpy as np

from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read import _names as names
from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import count_combinations, distinct
from scmamp.tables.read.judge import _famous as famous
from scmamp.tables.read.judge._families import main_family

_TRUTH_VALUES = {"true", "false", "yes", "no", "y", "n", "t", "f"}


def plausibility(part: Part) -> float:
    layout, raw = part.layout, part.layout.raw
    algorithms = [(raw.names[j], distinct(raw.columns[j])[1]) for j in layout.algorithm]
    *others, best = sorted(
        _as_algorithms(title, labels) - 4 * _share_of_metrics(labels)
        for title, labels in algorithms or [("", list(part.values))]
    )
    # One column that looks like algorithms is enough, unless another looks like something else.
    points = best + sum(min(each, 0) for each in others)
    points += sum(_as_problems(part, j) for j in layout.problem) / max(len(layout.problem), 1)
    if not layout.is_long:
        points -= _is_grid(part)
    elif not part.request.transpose:
        points += _as_results(part)
    return points - _oddness_of_shape(part)


def _as_algorithms(title: str, labels: Sequence[str]) -> float:
    """What a column's title and its distinct labels say for algorithms, and against problems."""
    points = 3 * names.names_algorithms(title) + names.names_variants(title)
    points -= 3 * (names.names_problems(title) and names.words(title) != ("name",))
    points -= 2 * names.names_property(title)
    points -= 2 * all(is_number(text) or text.lower() in _TRUTH_VALUES for text in labels[:50])
    points -= 2 * names.are_problems(labels[:50])
    return points + float(np.clip(9 * famous.leaning(labels), -3, 3))


def _as_problems(part: Part, column: int) -> float:
    raw = part.layout.raw
    labels = distinct(raw.columns[column])[1]
    title = "" if part.request.transpose else raw.names[column]
    return -0.5 * _as_algorithms(title, labels) - 4 * _share_of_metrics(labels)


def _share_of_metrics(labels: Sequence[str]) -> float:
    """The share of names that are a metric and nothing else."""
    bare = [
        metric_names.metric_in(text, loosely=True) is not None
        and not metric_names.without_metric(text, loosely=True)
        for text in labels[:50]
    ]
    return sum(bare) / len(bare)


def _as_results(part: Part) -> float:
    """What the names of a long table's columns of numbers say for their being metrics."""
    layout = part.layout
    name, *_ = part.values
    others = layout.names(layout.unused)
    family = main_family([name, *others])
    is_of_family = name in family and famous.has_algorithm(family)
    if is_of_family or famous.has_algorithm([name]) or famous.are_algorithms(others):
        return -5
    return 1 if metric_names.metric_in(name, loosely=True) else 0


def _is_grid(part: Part) -> bool:
    """Whether a wide table's labels come in every combination, as those of a long one do."""
    codes = [distinct(part.layout.raw.columns[j])[0] for j in part.layout.problem]
    sizes = [count_combinations(each) for each in codes]
    return len(codes) > 1 and bool(np.prod(sizes, dtype=float) == count_combinations(*codes))


def _oddness_of_shape(part: Part) -> float:
    """Most studies have more problems than algorithms, and nearly every result."""
    n, k = max(len(part.problems.labels), 1), part.table.shape[1]
    too_wide = 0.5 * float(np.clip(np.log2(k / n), 0, 8))
    return too_wide + 4 * float(part.table.isna().to_numpy().mean())
