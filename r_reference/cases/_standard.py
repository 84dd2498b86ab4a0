"""The cases that follow from a function's declaration: its design's inputs, and its options."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from r_reference.cases import Case
from r_reference.cases._designs import (
    NAN,
    PRINTED,
    label,
    long_frame,
    option_sets,
    runs,
    stacked,
    table,
    takes,
    vectors,
)
from scmamp._differences import Difference
from scmamp.bridge._mirrors._declarations import Declaration, Design

Y = pd.DataFrame({"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}, dtype=float)
TIED = table(7, 4, 2, decimals=0)
LONG = long_frame(table(5, 3, 3, decimals=1))
AGREEING = pd.DataFrame(np.outer([1, 2, 3, 4, 5], [1, 2, 3, 4]), columns=list("ABCD"))
BALANCED = pd.DataFrame(
    [[1, 2, NAN], [1, NAN, 2], [NAN, 1, 2], [2, 1, NAN], [1, NAN, 2], [NAN, 1, 1]],
    columns=list("ABC"),
)
TIED_RUNS = runs([4, 6, 3, 5], 2, decimals=0)
SAMPLES = {"ga": [1, 2, 4, 7], "de": [3, 6, 8, 9, 12], "cma": [5, 10, 11, 15, NAN]}
RUNS = pd.DataFrame(runs([4, 5, 4], 4, decimals=1)).set_axis(["best value", "method"], axis=1)


def p_matrix(k: int, seed: int, decimals: int = 6) -> pd.DataFrame:
    """A symmetric matrix of p-values with NaN on its diagonal."""
    upper = np.triu((np.random.RandomState(seed).uniform(size=(k, k)) ** 3).round(decimals), 1)
    names = table(1, k, seed).columns
    return pd.DataFrame(upper + upper.T + np.diag([NAN] * k), names, names)


def columns(wide: pd.DataFrame) -> tuple:
    return tuple(wide.to_numpy().T.copy())


def by_name(function: Callable, data: dict | tuple) -> dict:
    """Data by the names of their arguments. A tuple fills the function's first ones."""
    if isinstance(data, dict):
        return data
    return dict(zip(inspect.signature(function).parameters, data, strict=False))


# The printed inputs have three groups, with which R's many-to-one p-values are not random.
_BLOCKS = {
    "ties": {"y": TIED},
    "printed": {"y": table(9, 3, 8, 1, step=1)},
    "no ties": {"y": table(8, 5, 1)},
    "unnamed": {"y": Y.to_numpy()},
    "vectors of text": vectors(LONG),
    "formula": {"y": "score ~ method | problem", "data": LONG},
    "perfect agreement": {"y": AGREEING},
    "two groups": {"y": table(6, 2, 5)},
}
_INCOMPLETE = {
    "incomplete blocks": {"y": BALANCED},
    "absent cells": vectors(long_frame(BALANCED).dropna()),
}
_SAMPLES = {
    "ties": TIED_RUNS,
    "printed": runs([7, 5, 6], 8, 1, step=2),
    "equal sizes": runs([5, 5, 5], 1),
    "dict": {"x": SAMPLES},
    "text": {"x": RUNS["best value"], "g": RUNS["method"].astype(str)},
    "formula": {"x": "`best value` ~ method", "data": RUNS},
    "no overlap": stacked([1, 2, 3, 4], [11, 12, 14, 15], [21, 23, 24, 27]),
    "two groups": runs([6, 4], 5),
}
#: Each design's inputs, by name. Every option is tried on "ties", and printed on "printed".
INPUTS: dict[Design, dict[str, dict | tuple]] = {
    Design.BLOCKS: _BLOCKS,
    Design.INCOMPLETE_BLOCKS: _BLOCKS | _INCOMPLETE,
    Design.RANKED_SAMPLES: _SAMPLES,
    Design.NORMAL_SAMPLES: _SAMPLES,
    Design.TABLE: {"ties": (TIED,), "no ties": (table(8, 5, 1),), "two groups": (table(6, 2, 5),)},
    Design.ONE_SAMPLE: {
        "ties": columns(table(14, 1, 2, decimals=0)),
        "printed": columns(table(9, 1, 8)),
        "no ties": columns(table(60, 1, 1)),
    },
    Design.TWO_SAMPLES: {
        "ties": columns(table(14, 2, 2, decimals=0)),
        "printed": columns(table(9, 2, 8)),
        "no ties": columns(table(60, 2, 1)),
    },
    Design.P_VALUES: {
        "ties": ([0.04, 0.001, 0.3, 0.04, 0.012, 0.9],),
        "no ties": ([0.2, 0.003, 0.041],),
    },
    Design.P_MATRIX: {"ties": (p_matrix(5, 2, decimals=2),), "no ties": (p_matrix(4, 1),)},
    Design.OTHER: {},
}


def standard_cases(
    declarations: Iterable[Declaration],
    differs: Mapping[tuple[Callable, str], Difference] = {},
    *,
    without: Collection[tuple[Callable, str]] = (),
    mirror_with: dict | None = None,
    printed: dict = PRINTED,
) -> Iterator[Case]:
    """Each function on each input of its design.

    `differs` holds the difference that must show for a function and an input's name, and `without`
    the pairs to leave out. `mirror_with` goes to every case whose result is not printed,
    and `printed` to the others.
    """
    for declared in declarations:
        function = declared.function
        for name, data in INPUTS[declared.design].items():
            if (function, name) in without:
                continue
            arguments = by_name(function, data) | dict(declared.given)
            fields = printed if name == "printed" else mirror_with or {}
            for options in _options_to_try(function, name):
                difference = differs.get((function, name))
                yield Case(
                    function, label(name, **options), arguments | options, difference, fields
                )


def _options_to_try(function: Callable, name: str) -> Iterator[dict]:
    if name == "printed":
        yield from option_sets(function, adjustments=())
    elif name == "ties":
        side = inspect.signature(function).parameters.get("alternative")
        default_side = side and side.default
        for options in option_sets(function):
            # An adjustment does not depend on the side, so the other sides try only the usual.
            usual = options.get("p_adjust_method", "holm") in ("single-step", "SD1", "holm")
            if usual or options.get("alternative", default_side) == default_side:
                yield options
        if takes(function, "control"):
            yield {"control": 3}
    else:
        yield {}
