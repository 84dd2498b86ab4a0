"""Posterior draws, and their hand-over to ArviZ."""

import importlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from scmamp._core.types import Floats

#: Arrays by parameter, each of shape (chains, draws) or (chains, draws, items).
Draws: TypeAlias = dict[str, Floats]


def to_arviz(
    draws: Mapping[str, Floats], dimension: str, labels: Iterable[object], diverging: Any = None
) -> Any:
    """`draws` in ArviZ's own container, with `labels` along the `dimension` of the items."""
    try:
        arviz = importlib.import_module("arviz")
    except ImportError as error:
        raise ImportError("to_arviz() needs ArviZ: pip install arviz") from error
    groups = {"posterior": dict(draws)}
    if diverging is not None:
        groups["sample_stats"] = {"diverging": diverging}
    axes = {
        "coords": {dimension: [str(label) for label in labels]},
        "dims": {name: [dimension] for name, values in draws.items() if values.ndim == 3},
    }
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(**groups, **axes)
    return arviz.from_dict(groups, **axes)
