"""``scmamp port``."""

import argparse
from typing import Any

from scmamp._commands.values import path


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", type=path, metavar="SCRIPT", help="an .R, .Rmd or .qmd file")
    parser.add_argument(
        "--out", type=path, metavar="DIR", required=True, help="the folder to write"
    )
    parser.add_argument("--force", action="store_true", help="replace earlier output")
    parser.add_argument(
        "--map",
        type=_replacement,
        action="append",
        metavar="OLD=NEW",
        help="take a path in the study that starts with OLD to start with NEW (can be repeated)",
    )
    parser.add_argument(
        "arguments", nargs="*", default=[], metavar="-- ARG", help="arguments for the study itself"
    )


def _replacement(text: str) -> tuple[str, str]:
    old, _, new = text.partition("=")
    if not old or not new:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form OLD=NEW")
    return old, new


def run(arguments: argparse.Namespace) -> int:
    from scmamp._port import port_command

    given = {"maps": dict(arguments.map or ()), "arguments": arguments.arguments}
    options: dict[str, Any] = {name: value for name, value in given.items() if value}
    return port_command(arguments.script, arguments.out, arguments.force, **options)
