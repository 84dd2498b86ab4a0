"""The data of a test, whichever form they were given in, as a twin's variables."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.types import ALTERNATIVES
from scmamp._designs.forms import read_blocks, read_samples
from scmamp._kernels.adjust import P_ADJUST_METHODS
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments

_CHOICES = {"alternative": ALTERNATIVES, "p_adjust_method": ("single-step", *P_ADJUST_METHODS)}


def _in_full(arguments: Arguments) -> dict[str, Any]:
    """The arguments without the abbreviations that R allows, such as ``p_adjust="bonf"``."""
    options = dict(arguments)
    for short in ("p_adj", "p_adjust"):
        if short in options:
            options["p_adjust_method"] = options.pop(short)
    for name, choices in _CHOICES.items():
        if isinstance(given := options.get(name), str) and given not in choices:
            options[name] = next((choice for choice in choices if choice.startswith(given)), given)
    return options


def as_one_table(arguments: Arguments) -> dict[str, Any]:
    """The arguments of a blocked test, with the data as the table `y` and the control first."""
    options = _in_full(arguments)
    y, groups, rows, data = (options.pop(name, None) for name in ("y", "groups", "blocks", "data"))
    design = read_blocks(y, groups, rows, data, options)
    design = design.with_control_first(options.pop("control", None))
    return {"y": pd.DataFrame(design.values, design.block_levels(), design.levels), **options}


def blocks(arguments: Arguments) -> dict[str, Any]:
    """The matrix `y`, in which NA is a missing value or an absent cell, and the options."""
    variables = as_one_table(arguments)
    return variables | {"y": encode(variables["y"], matrix=True)}


def samples(arguments: Arguments) -> dict[str, Any]:
    """The values `x` that are present, their factor `g` with the control first, and the options."""
    options = _in_full(arguments)
    x, g, data, control = (options.pop(name, None) for name in ("x", "g", "data", "control"))
    read = read_samples(x, g, data, options)
    present = ~np.isnan(read.values) & (read.groups.codes >= 0)
    groups = read.groups[present].with_control_first(control)
    return {"x": read.values[present], "g": groups.categorical(), **options}
