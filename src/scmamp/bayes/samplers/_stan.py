"""The Stan engine: draws from a compiled program."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from scmamp._core.progress import progress_bar
from scmamp.bayes._draws import Sample
from scmamp.bayes._run import Run
from scmamp.bayes.samplers._stan_process import work

_REFRESH = 50
_PROGRESS = re.compile(r"Chain \[(\d+)\] Iteration: +(\d+)")


def sample(
    program: Path,
    data: Mapping[str, Any],
    parameters: Iterable[str],
    run: Run,
    starts: list[dict[str, Any]] | None = None,
) -> Sample:
    """Draw `parameters` with CmdStan's NUTS sampler."""
    settings = {
        "data": data,
        "inits": starts,
        "chains": run.chains,
        "parallel_chains": min(run.chains, os.cpu_count() or 1) if run.parallel else 1,
        "force_one_process_per_chain": True,
        "seed": run.seed,
        "iter_warmup": run.warmup,
        "iter_sampling": run.draws * run.thin,
        "thin": run.thin,
        "refresh": _REFRESH,
        "sig_figs": 9,
        **run.control,
    }
    done: dict[str, int] = {}
    with (
        tempfile.TemporaryDirectory(prefix="scmamp-") as folder,
        progress_bar("Sampling", run.chains * run.iterations, run.progress) as bar,
    ):

        def advance(line: str) -> None:
            for chain, iteration in _PROGRESS.findall(line):
                done[chain] = int(iteration)
                bar.update(sum(done.values()) - bar.n)

        work(Path(folder), {"program": program, "settings": settings}, "run the model", advance)
        with np.load(Path(folder, "draws.npz")) as saved:
            columns, values = saved["columns"], saved["values"].transpose(1, 0, 2)

    def variable(name: str) -> Any:
        items = np.char.startswith(columns, f"{name}[")
        return values[..., items] if items.any() else values[..., columns == name][..., 0]

    return Sample(
        "stan", {name: variable(name) for name in parameters}, variable("divergent__") > 0
    )
