"""``scmamp doctor``: which optional programs are there, and how to get the others."""

import importlib.metadata
import re
import shutil
import subprocess
import textwrap

from scmamp._core.advice import advice
from scmamp.bayes.samplers._stan_cache import find_cmdstan
from scmamp.bridge._session import RUnavailableError, rinterface, version

_PACKAGES = ("scmamp", "PMCMRplus")
_USES = {
    "R": "the bridge",
    "rpy2": "the bridge",
    "scmamp": "checking scmamp's functions",
    "PMCMRplus": "checking scmamp.pmcmrplus",
    "CmdStan": 'engine="stan"',
}
_VERSIONS = """for (p in c("base", commandArgs(TRUE))) if (requireNamespace(p, quietly = TRUE))
  writeLines(paste(p, packageVersion(p)))"""


def doctor_command() -> int:
    """Print the findings. Everything is optional, so the exit status is always 0."""
    found, trouble = _findings()
    for name, use in _USES.items():
        label = f"R package {name}" if name in _PACKAGES else name
        print(f"{label:<20} {found[name] or f'not found; needed for {use}'}")
        if not found[name]:
            print(textwrap.indent(textwrap.fill(advice(name), 75), " " * 21))
    if trouble:
        print(f"\n{textwrap.fill(trouble, 96)}")
    print("\nAll five are optional: the statistics, tables and plots need none of them.")
    return 0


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
    """The versions of R and its packages, without rpy2."""
    if (rscript := shutil.which("Rscript")) is None:
        return {}
    command = [rscript, "-e", " ".join(_VERSIONS.split()), *_PACKAGES]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(re.findall(r"^(\S+) (\d[\d.]*)$", done.stdout, re.MULTILINE))


def _cmdstan() -> str | None:
    try:
        folder = find_cmdstan()
    except ImportError:
        return None
    return None if folder is None else f"found in {folder}"
