"""The Stan engine: models are compiled once into a user cache, and run in a worker process."""

import contextlib
import functools
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from scmamp._core.alerts import warn
from scmamp._core.results import to_plain
from scmamp.bayes._draws import Sample
from scmamp.bayes._run import Run, progress_bar

_MODELS = Path(__file__).with_name("stan")
_WORKER = Path(__file__).with_name("_stan_worker.py")
_REFRESH = 50
_PROGRESS = re.compile(r"Chain \[(\d+)\] Iteration: +(\d+)")


class StanError(RuntimeError):
    """CmdStan is missing, or failed to compile or run a model."""


def find_cmdstan() -> Path | None:
    """CmdStan's folder, if cmdstanpy finds one."""
    import cmdstanpy

    try:
        return Path(cmdstanpy.cmdstan_path())
    except ValueError:
        return None


def compiled(model: str, progress: bool | None = None) -> Path:
    """The program for a model, built if the cache lacks it."""
    cmdstan = find_cmdstan()
    if cmdstan is None:
        raise StanError(
            'engine="stan" needs CmdStan, which was not found. Install it with `conda install -c '
            "conda-forge cmdstan`, or with `python -m cmdstanpy.install_cmdstan` if you have a C++ "
            'compiler, or set CMDSTAN to its folder. engine="numpy" needs nothing.'
        )
    source = _MODELS / f"{model}.stan"
    name = f"{model}-{_build_key(source, cmdstan)}{'.exe' if sys.platform == 'win32' else ''}"
    if (_cache() / name).exists():
        return _cache() / name
    import filelock

    program = _writable(_cache()) / name
    # One lock for all models, since their builds share object files in CmdStan's folder.
    with (
        progress_bar("Compiling the Stan model, once", None, progress),
        filelock.FileLock(program.with_name("build.lock")),
    ):
        if not program.exists():
            _build(source, program)
    return program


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

        _work(Path(folder), {"program": program, "settings": settings}, "run the model", advance)
        with np.load(Path(folder, "draws.npz")) as saved:
            columns, values = saved["columns"], saved["values"].transpose(1, 0, 2)

    def variable(name: str) -> Any:
        items = np.char.startswith(columns, f"{name}[")
        return values[..., items] if items.any() else values[..., columns == name][..., 0]

    return Sample(
        "stan", {name: variable(name) for name in parameters}, variable("divergent__") > 0
    )


def _cache() -> Path:
    import platformdirs

    chosen = os.environ.get("SCMAMP_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("pyscmamp")).expanduser().absolute()


def _writable(cache: Path) -> Path:
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError as error:
        warn(
            f"Cannot write to the cache {cache} ({error.strerror}), so the Stan model is compiled "
            "for this process only. Set SCMAMP_CACHE_DIR to a folder that you can write to."
        )
        return Path(_process_cache().name)
    return cache


@functools.cache
def _process_cache() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="scmamp-")


def _build_key(source: Path, cmdstan: Path) -> str:
    """Changes with the model, the machine, and CmdStan's place, version and build options."""
    files = source, cmdstan / "makefile", cmdstan / "make" / "local"
    parts = [path.read_bytes() for path in files if path.exists()]
    parts += [os.fsencode(cmdstan.resolve()), f"{sys.platform} {platform.machine()}".encode()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _build(source: Path, program: Path) -> None:
    """Build in a scratch folder, and move the finished program into the cache in one step."""
    draft = program.with_name("draft")
    with tempfile.TemporaryDirectory(prefix="scmamp-") as folder:
        _work(Path(folder), {"source": shutil.copy(source, folder)}, "compile the model")
        try:
            shutil.copy(Path(folder, "program"), draft)
            draft.replace(program)
        finally:
            draft.unlink(missing_ok=True)


def _work(
    folder: Path, job: Mapping[str, Any], task: str, watch: Callable[[str], None] | None = None
) -> None:
    """Have the worker do `job`. However this ends, no process is left."""
    (folder / "job.json").write_text(json.dumps(to_plain(job)), encoding="utf-8")
    inherited = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "TMPDIR": str(folder)}
    last_lines: deque[str] = deque(maxlen=20)
    with subprocess.Popen(
        [sys.executable, "-P", "-u", _WORKER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | inherited,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as worker:
        try:
            for line in worker.stdout or ():
                last_lines.append(line)
                if watch:
                    watch(line)
            worker.wait()
        except BaseException:
            with contextlib.suppress(OSError):
                worker.communicate("stop")
            raise
    if worker.returncode:
        raise StanError(
            f'CmdStan failed to {task}. engine="numpy" samples the same posterior without it. '
            f"Its last lines:\n{''.join(last_lines)}"
        )
