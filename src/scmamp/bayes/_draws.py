"""Posterior draws: as a table, as files, and for ArviZ."""

import importlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.files import write_whole
from scmamp._core.types import Bools, Floats

#: Arrays by parameter, each of shape (chains, draws) or (chains, draws, items).
Draws: TypeAlias = dict[str, Floats]


@dataclass(frozen=True)
class Sample:
    """What an engine returns. `diverging` marks Stan's divergent transitions."""

    engine: str
    draws: Draws
    diverging: Bools

    def __post_init__(self) -> None:
        # NaN fails every comparison, so it would pass the diagnostics and count for the rope.
        if broken := [name for name, values in self.draws.items() if not np.isfinite(values).all()]:
            raise ValueError(
                f"The sampler overflowed in {listing(broken)}. Check that the rope and the priors "
                "are on the scale of the data."
            )


def join_chains(values: Floats) -> Floats:
    """The draws of all chains, one chain after another."""
    return values.reshape(-1, *values.shape[2:])


def flatten(draws: Draws, labels: Iterable[object]) -> tuple[list[str], Floats]:
    """Names such as ``delta[iris]``, and one array of shape (chains, draws, names)."""
    labels = list(labels)
    names = [
        column
        for name, values in draws.items()
        for column in ([f"{name}[{label}]" for label in labels] if values.ndim == 3 else [name])
    ]
    return names, np.concatenate([np.atleast_3d(values) for values in draws.values()], axis=2)


def write_chains(path: Path, draws: Draws, labels: Iterable[object]) -> None:
    """Write each chain to a CSV file of its own: ``out.csv`` gives ``out_1.csv`` and so on."""
    names, values = flatten(draws, labels)
    stem = path.name.removesuffix(".csv")
    for number, chain in enumerate(values, 1):
        text = pd.DataFrame(chain, columns=names).to_csv(index=False, lineterminator="\n")
        write_whole(path.with_name(f"{stem}_{number}.csv"), text)


def to_arviz(
    draws: Mapping[str, Floats],
    dimension: str,
    labels: Iterable[object],
    diverging: Bools | None = None,
) -> Any:
    """`draws` in ArviZ's own container, with `labels` along the `dimension` of the items."""
    try:
        arviz = importlib.import_module("arviz")
    except ImportError as error:
        raise ImportError("to_arviz() needs ArviZ: pip install arviz") from error
    groups: dict[str, Any] = {"posterior": {name: array.copy() for name, array in draws.items()}}
    if diverging is not None:
        groups["sample_stats"] = {"diverging": diverging.copy()}
    axes = {
        "coords": {dimension: [str(label) for label in labels]},
        "dims": {name: [dimension] for name, values in draws.items() if values.ndim == 3},
    }
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(**groups, **axes)
    return arviz.from_dict(groups, **axes)
