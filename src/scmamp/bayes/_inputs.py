"""The arguments that the Bayesian tests share: the rope and the algorithms' names."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from scmamp._alerts import warn
from scmamp._core.arguments import as_number
from scmamp._core.types import Floats
from scmamp._options import is_flag

#: How far apart binary rounding alone can put differences, as a share of the largest score.
ROUNDING = 16 * sys.float_info.epsilon


def as_rope(rope: object) -> tuple[float, float]:
    """The limits of the region of practical equivalence, in order."""
    limits = list(rope) if np.iterable(rope) and not isinstance(rope, str) else []
    if len(limits) != 2:
        raise ValueError(f"rope must be two limits, such as (-0.01, 0.01), not {rope!r}.")
    low, high = [as_number(limit, "Each limit of rope") for limit in limits]
    if low > high:
        warn(f"The limits of rope are reversed. Using ({high:g}, {low:g}).")
        return high, low
    return low, high


def largest_score(x: Floats, y: Floats) -> float:
    """The largest absolute value in either array."""
    scores = abs(np.concatenate((x, y)))
    return float(scores.item(scores.argmax()))  # On small arrays, much faster than max().


def check_rope_scale(rope: tuple[float, float], x: Floats, y: Floats, largest: float) -> None:
    """Warn if the rope looks meant for other units, such as percent against fractions."""
    low, high = rope
    width, scores_given = high - low, np.count_nonzero(y)
    # Where only differences are given, the scores are taken to be ten times as large.
    size = largest if scores_given else 10 * largest
    if size / 1000 <= width < largest:
        return
    differences = x - y
    typical = np.abs(differences).mean()
    if typical == 0:
        return
    # One large difference must not hide that the rope dwarfs all the others.
    wide = width >= size or (not scores_given and width >= 20 * typical)
    if wide and low <= differences.min() and differences.max() <= high:
        beside = "wider than the scores" if scores_given else "many times wider than they are"
        fault, remedy = f"holds every difference, and is {beside}", ""
    elif 0 < width < size / 1000 and (1 < size <= 100 or width < typical / 10):
        fault, remedy = "is tiny beside the scores", f", or {_spelt_rope(0, 0)} for no rope"
    else:
        return
    warn(
        f"{'--rope ' if is_flag('rope') else 'rope='}{_spelt_rope(low, high)} {fault}: a typical "
        f"difference is {typical:.3g}. Is it on another scale than the data? Give it in the data's "
        f"units: one point of accuracy is {_spelt_rope(-0.01, 0.01)} for fractions and "
        f"{_spelt_rope(-1, 1)} for percent{remedy}."
    )


def _spelt_rope(low: float, high: float) -> str:
    """The command takes a rope as one number, where the tests take its two limits."""
    return f"{high:g}" if is_flag("rope") else f"({low:g}, {high:g})"


def warn_if_identical(differences: Floats, names: tuple[str, str]) -> None:
    """Warn if two algorithms never differ, which is more often a slip than a finding."""
    if not differences.any():
        warn(
            f"{names[0]} and {names[1]} are identical in every pair, so the probabilities carry "
            "no uncertainty. Check that the same results were not passed twice."
        )


def pair_names(names: Sequence[str] | None, x: object, y: object) -> tuple[str, str]:
    """The names given, else those of two Series, else ``("x", "y")``."""
    if names is None:
        found = [v.name for v in (x, y) if isinstance(v, pd.Series) and v.name is not None]
        return (str(found[0]), str(found[1])) if len(set(found)) == 2 else ("x", "y")
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else []
    if len(given) != 2 or str(given[0]) == str(given[1]):
        raise ValueError(f"names must be two different names, x's then y's, not {names!r}.")
    return str(given[0]), str(given[1])
