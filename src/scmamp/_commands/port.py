"""``scmamp port``."""

import argparse

from scmamp._commands.values import path


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", type=path, metavar="SCRIPT", help="an .R or .Rmd file")
    parser.add_argument(
        "--out", type=path, metavar="DIR", required=True, help="the folder to write"
    )
    parser.add_argument("--force", action="store_true", help="replace earlier output")


def run(arguments: argparse.Namespace) -> int:
    from scmamp._port import port_command

    return port_command(arguments.script, arguments.out, arguments.force)
