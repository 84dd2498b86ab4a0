"""Stan programs, compiled once into the user's cache."""

import functools
import hashlib
import os
import platform
import shutil
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from scmamp._alerts import warn
from scmamp._core.advice import advice
from scmamp._core.files import cache_folder, write_whole
from scmamp._core.progress import progress_bar
from scmamp._options import option
from scmamp.bayes.samplers._stan_process import StanError, work

_MODELS = Path(__file__).parents[1] / "stan"
#: The hierarchical model calls std_normal_log_qf, which came with this CmdStan.
_OLDEST_FOR_MODELS = (2, 31)
#: cmdstanpy 2 refuses an older CmdStan, but only once it has compiled the model.
_OLDEST_FOR_CMDSTANPY = (2, 37)


def find_cmdstan() -> Path | None:
    """CmdStan's folder, if cmdstanpy finds one."""
    import cmdstanpy

    try:
        return Path(cmdstanpy.cmdstan_path())
    except ValueError:
        return None


def version_fault() -> str | None:
    """Why the CmdStan that was found is too old to use, if it is."""
    import cmdstanpy

    found, interface = cmdstanpy.cmdstan_version(), metadata.version("cmdstanpy")
    needed = _OLDEST_FOR_MODELS if interface.startswith("1.") else _OLDEST_FOR_CMDSTANPY
    if found is None or found >= needed:
        return None
    return (
        f"CmdStan {found[0]}.{found[1]} is too old: with cmdstanpy {interface}, the "
        f"models need {needed[0]}.{needed[1]} or later. {advice('CmdStan')}"
    )


def compiled(model: str, progress: bool | None = None) -> Path:
    """The program for a model, built if the cache lacks it or holds a damaged one."""
    cmdstan = find_cmdstan()
    if cmdstan is None:
        raise StanError(
            f"{option('engine', 'stan')} needs CmdStan, which was not found. {advice('CmdStan')} "
            f"{option('engine', 'numpy')} needs nothing."
        )
    if fault := version_fault():
        raise StanError(fault)
    source = _MODELS / f"{model}.stan"
    name = f"{model}-{_build_key(source, cmdstan)}{'.exe' if sys.platform == 'win32' else ''}"
    if _is_intact(cache_folder() / name):
        return cache_folder() / name
    import filelock

    program = _writable(cache_folder()) / name
    # One lock for all models, since their builds share object files in CmdStan's folder.
    with (
        progress_bar("Compiling the Stan model, once", None, progress),
        filelock.FileLock(program.with_name("build.lock")),
    ):
        if not _is_intact(program):
            _build(source, program)
    return program


def _is_intact(program: Path) -> bool:
    """Whether a program can be run, and still has the bytes that its build left."""
    try:
        recorded = _checksum_file(program).read_bytes()
        return recorded == _checksum(program) and os.access(program, os.X_OK)
    except OSError:
        return False


def _checksum_file(program: Path) -> Path:
    return program.with_suffix(".sha256")


def _checksum(program: Path) -> bytes:
    return hashlib.sha256(program.read_bytes()).hexdigest().encode()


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
        work(Path(folder), {"source": shutil.copy(source, folder)}, "compile the model")
        try:
            shutil.copy(Path(folder, "program"), draft)
            write_whole(_checksum_file(program), _checksum(draft))
            draft.replace(program)
        finally:
            draft.unlink(missing_ok=True)
