"""``scmamp recheck``."""

import argparse

from scmamp._commands.values import path


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=path, metavar="DIR", help="a folder that port wrote")
    parser.add_argument(
        "script",
        type=path,
        nargs="?",
        metavar="SCRIPT",
        help="the Python script to run (default: DIR/study.py)",
    )


def run(arguments: argparse.Namespace) -> int:
    from scmamp._port.recheck import recheck_command

    return recheck_command(arguments.folder, arguments.script)
