"""``scmamp doctor``: which optional programs are there, and how to get the others."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

from scmamp._core.advice import advice
from scmamp._differences.versions import NO_LONG_DOUBLE
from scmamp.bayes.samplers._stan_cache import find_cmdstan, version_fault
from scmamp.bridge._session import RUnavailableError, has_long_double, rinterface, version
from scmamp.bridge._versions import remarks_on

#: R's packages, and which of our functions each one checks.
_PACKAGES = {
    "scmamp": "scmamp's functions",
    "PMCMRplus": "scmamp.pmcmrplus",
    "PMCMR": "the posthoc_* functions",
    "car": "leveneTest",
    "pgirmess": "friedmanmc and kruskalmc",
}
_USES = {
    "R": "the bridge",
    "rpy2": "the bridge",
    **{package: f"checking {checked}" for package, checked in _PACKAGES.items()},
    "CmdStan": 'engine="stan"',
}
_VERSIONS = """for (p in c("base", commandArgs(TRUE))) if (nzchar(system.file(package = p))) {
  writeLines(paste(p, packageVersion(p)))
}"""


def doctor_command() -> int:
    """Print the findings. Everything is optional, so the exit status is always 0."""
    found, trouble = _findings()
    for name, use in _USES.items():
        label = f"R package {name}" if name in _PACKAGES else name
        print(f"{label:<20} {found[name] or f'not found; needed for {use}'}")
        for remark in _remarks(name, found[name]):
            print(textwrap.indent(textwrap.fill(remark, 75), " " * 21))
    if trouble:
        print(f"\n{textwrap.fill(trouble, 96)}")
    print("\nAll of these are optional: the statistics, tables and plots need none of them.")
    return 0


def _remarks(name: str, found: str | None) -> list[str]:
    if not found:
        return [advice(name)]
    if name == "CmdStan":
        return [fault] if (fault := version_fault()) else []
    remarks = remarks_on("base" if name == "R" else name, found)
    if name == "R" and not has_long_double():
        remarks.append(f"{NO_LONG_DOUBLE.in_r} This R is one. {NO_LONG_DOUBLE.here}")
    return remarks


def _findings() -> tuple[dict[str, str | None], str | None]:
    """The version of each program, and why R does not start although it and rpy2 are there."""
    rpy2, trouble = _rpy2_version(), None
    try:
        rinterface()
        in_r = {package: version(package) for package in ("base", *_PACKAGES)}
    except RUnavailableError as error:
        in_r = _ask_rscript()
        trouble = str(error) if rpy2 and in_r else None
    found = {"R": in_r.get("base"), "rpy2": rpy2, "CmdStan": _cmdstan()}
    return found | {package: in_r.get(package) for package in _PACKAGES}, trouble


def _rpy2_version() -> str | None:
    try:
        return importlib.metadata.version("rpy2")
    except importlib.metadata.PackageNotFoundError:
        return None


def _ask_rscript() -> dict[str, str | None]:
    """The versions of R and its packages, without rpy2 and without a profile that may fail."""
    home = os.environ.get("R_HOME")
    rscript = shutil.which("Rscript", path=Path(home, "bin") if home else None)
    if rscript is None:
        return {}
    # The source goes to standard input, since Rscript on Windows takes quotes out of its arguments.
    command = [rscript, "--no-init-file", "-", *_PACKAGES]
    try:
        source = f"{_VERSIONS}\n".encode()
        done = subprocess.run(command, input=source, capture_output=True, timeout=120, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(re.findall(r"^(\S+) (\d[\d.]*)\s*$", done.stdout.decode("latin-1"), re.MULTILINE))


def _cmdstan() -> str | None:
    try:
        folder = find_cmdstan()
    except ImportError:
        return None
    if folder is None:
        return None
    return f"{'too old' if version_fault() else 'found'} in {folder}"
