"""The ``scmamp`` command. It loads nothing heavy until the arguments are understood."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import scmamp
from scmamp._commands import compare, port, recheck

__all__ = ["main"]

_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation would stop working when a later option shares its start.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(_BAD_INPUT, f"scmamp: error: {message} (see '{self.prog} --help')\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = _parser().parse_args(argv)
    if argv is None:
        _collect_less_garbage()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(arguments.run(arguments))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on exit, which would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except (ValueError, TypeError, OSError, RuntimeError, ImportError) as error:
        print(f"scmamp: error: {_message(error)}", file=sys.stderr)
        return _BAD_INPUT


def _collect_less_garbage() -> None:
    """Spare a process that is ours alone most of Python's searches for garbage.

    Loading pandas and matplotlib makes many objects that all stay. Searching them again and again,
    and once more on exit, would take a fifth of the time of a small report.
    """
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _message(error: Exception) -> str:
    """One line, followed by any indented command that would put the error right."""
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}."
    prose, *commands = message.split("\n\n    ")
    line = " ".join(line.strip() for line in prose.splitlines() if line.strip())
    return "\n\n    ".join([line, *commands])


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="scmamp", description="Compare algorithms over many problems.")
    parser.add_argument("--version", action="version", version=f"scmamp {scmamp.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: object, summary: str, **options: Any) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        added = commands.add_parser(name, help=summary, description=description, **options)
        added.set_defaults(run=run)
        return added

    summary, usage = "rank and test the algorithms in a table of results", "%(prog)s FILE [options]"
    compare.add_options(command("compare", compare.run, summary, usage=usage))
    summary = "run an R study in R, and translate it to a Python script"
    port.add_options(command("port", port.run, summary))
    summary = "run a Python port of a study, and compare its calls with R's recorded values"
    recheck.add_options(command("recheck", recheck.run, summary))
    command("doctor", _doctor, "report whether R, its packages and CmdStan are found")
    return parser


def _doctor(arguments: argparse.Namespace) -> int:
    from scmamp.bridge._doctor import doctor_command

    return doctor_command()
