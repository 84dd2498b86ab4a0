"""Kinds of value that several options take."""

import argparse
from fractions import Fraction
from pathlib import Path
from typing import Any


def number(text: str) -> float:
    """A decimal number, or a fraction such as 1/10."""
    try:
        return float(Fraction(text) if "/" in text else text)
    except (ValueError, ZeroDivisionError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.1") from None


def width(text: str) -> str | float:
    """A named width, or a number of inches."""
    try:
        return text if text in ("column", "page") else float(text.removesuffix("in"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not column, page or inches") from None


def path(text: str) -> Path:
    """Shells leave the tilde in ``--out=~/report`` as it is."""
    from scmamp._core.files import as_path

    return as_path(text, "The argument")


def several(metavar: str, help: str) -> dict[str, Any]:
    return {"nargs": "+", "action": "extend", "metavar": metavar, "help": help}
