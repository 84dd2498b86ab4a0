"""The settings of a sampling run, checked before anything is sampled."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict, get_args

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_count, as_flag, as_number, as_seed, choose, ignore
from scmamp._core.files import as_path
from scmamp._core.progress import as_progress
from scmamp._options import option

Engine: TypeAlias = Literal["auto", "stan", "numpy"]

#: Split R-hat needs two draws in each half of a chain.
_FEWEST_DRAWS = 4
#: Arguments of rstan that scripts pass, and that do not change its draws.
_RSTAN_DISPLAY = ("refresh", "verbose", "cores")


class Sampling(TypedDict, total=False):
    """The options that R passes on to rstan."""

    warmup: int
    thin: int
    control: Mapping[str, float]


@dataclass(frozen=True)
class Run:
    """How to sample. `draws` is the number kept from each chain."""

    engine: Engine
    nsim: int
    chains: int
    warmup: int
    draws: int
    thin: int
    parallel: bool
    seed: int
    control: dict[str, float]
    output_file: Path | None
    progress: bool | None

    @property
    def iterations(self) -> int:
        return self.warmup + self.draws * self.thin

    def rng(self, purpose: Literal["data", "sampler"]) -> np.random.Generator:
        """Independent streams, so that both engines see the same noise and broken ties."""
        return np.random.default_rng([self.seed, purpose == "sampler"])


def plan_run(
    function: str,
    engine: object,
    nsim: object,
    nchains: object,
    parallel: object,
    stan_output_file: str | os.PathLike[str] | None,
    seed: object,
    progress: object,
    /,
    warmup: object = None,
    thin: object = 1,
    control: object = None,
    **unused: object,
) -> Run:
    """The run that R's arguments describe. As in rstan, `nsim` includes the warm-up."""
    ignore(function, {k: v for k, v in unused.items() if k not in _RSTAN_DISPLAY}, harmless=())
    if unused:
        warn(f"{listing(unused)} has no effect here. Use progress= and parallel= instead.")
    iterations, step = as_count(nsim, "nsim"), as_count(thin, "thin")
    discarded = iterations // 2 if warmup is None else as_count(warmup, "warmup")
    draws = -((discarded - iterations) // step)
    if draws < _FEWEST_DRAWS:
        raise ValueError(
            f"{option('nsim', iterations)} leaves {max(draws, 0)} draws in each chain after "
            f"{discarded} iterations of warm-up, and at least {_FEWEST_DRAWS} are needed. "
            "The default is 2000."
        )
    return Run(
        engine=choose(engine, get_args(Engine), "engine"),
        nsim=iterations,
        chains=as_count(nchains, "nchains"),
        warmup=discarded,
        draws=draws,
        thin=step,
        parallel=as_flag(parallel, "parallel"),
        seed=as_seed(seed),
        control=_as_control({} if control is None else control),
        output_file=None if stan_output_file is None else _as_output(stan_output_file),
        progress=as_progress(progress),
    )


def _as_control(control: object) -> dict[str, float]:
    if not isinstance(control, Mapping):
        raise TypeError(
            f"control must be a dict, such as {{'adapt_delta': 0.99}}, not {control!r}."
        )
    checks = {"adapt_delta": as_number, "max_treedepth": as_count}
    checked = {k: checks[choose(k, checks, "control")](v, k) for k, v in control.items()}
    if not 0 < checked.get("adapt_delta", 0.5) < 1:
        raise ValueError(f"adapt_delta must lie between 0 and 1, not {checked['adapt_delta']}.")
    return checked


def _as_output(file: object) -> Path:
    path = as_path(file, "stan_output_file")
    if not path.name:
        raise ValueError(f"stan_output_file must end in a file name, but is {file!r}.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {file}: the folder {path.parent} does not exist.")
    return path
