"""One way to sample a model, whichever engine does the work."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, Protocol

import numpy as np

from scmamp._alerts import warn
from scmamp._core.progress import progress_bar
from scmamp._core.types import Floats
from scmamp.bayes._draws import Sample
from scmamp.bayes._run import Run
from scmamp.bayes.samplers import _ahead, _stan
from scmamp.bayes.samplers._stan_cache import compiled, find_cmdstan
from scmamp.bayes.samplers._stan_process import StanError

#: A run of fewer iterations ends sooner than another process starts.
_FEWEST_FOR_A_WORKER = 500


class Chains(Protocol):
    """Markov chains that advance together, as arrays whose first axis is the chain."""

    def advance(self, tuning: bool) -> None:
        """Make one iteration. Step sizes may change only while `tuning`."""

    def state(self) -> Mapping[str, Floats]:
        """The current value of each parameter."""


class Model(Protocol):
    """A posterior that both engines can sample."""

    #: The name of its Stan program, and the variables to keep.
    name: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]]

    def stan_data(self) -> dict[str, Any]:
        """The data block of the Stan program."""

    def stan_start(self, rng: np.random.Generator) -> dict[str, Any]:
        """Random initial values for one of Stan's chains."""

    def chains(self, count: int, rng: np.random.Generator) -> Chains:
        """NumPy chains at random initial values."""


def sample(model: Model, run: Run) -> Sample:
    """Draw from `model` with the engine that `run` asks for."""
    uses_stan = run.engine == "stan" or (run.engine == "auto" and find_cmdstan())
    draw = partial(_run_chains, model, run)
    # Stan runs its chains on every core by itself.
    worth_a_worker = run.parallel and run.iterations >= _FEWEST_FOR_A_WORKER and not uses_stan
    _ahead.offer(draw if worth_a_worker else None)
    if uses_stan:
        try:
            program = compiled(model.name, run.progress)
        except StanError as error:
            if run.engine == "stan":
                raise
            warn(f"Using the NumPy engine. {error}")
        else:
            rng = run.rng("sampler")
            starts = [model.stan_start(rng) for _ in range(run.chains)]
            return _stan.sample(program, model.stan_data(), model.parameters, run, starts)
    if drawn := _ahead.take(draw):
        return drawn
    with progress_bar("Sampling", run.iterations, run.progress) as bar:
        return draw(bar.update)


def _run_chains(model: Model, run: Run, after_each: Callable[[], object] | None = None) -> Sample:
    """A worker runs this too, so it shows no progress by itself."""
    chains = model.chains(run.chains, run.rng("sampler"))
    draws = {
        name: np.empty((run.chains, run.draws, *value.shape[1:]))
        for name, value in chains.state().items()
    }
    for iteration in range(-run.warmup, run.draws * run.thin):
        chains.advance(tuning=iteration < 0)
        if iteration >= 0 and iteration % run.thin == 0:
            for name, value in chains.state().items():
                draws[name][:, iteration // run.thin] = value
        if after_each:
            after_each()
    return Sample("numpy", draws, np.zeros((run.chains, run.draws), dtype=bool))
