"""The data of a test, whichever form they were given in, as a twin's variables."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._designs.forms import read_blocks, read_samples
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments


def as_one_table(arguments: Arguments) -> dict[str, Any]:
    """The arguments of a blocked test, with the data as the table `y` and the control first."""
    options = dict(arguments)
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
    options = dict(arguments)
    x, g, data, control = (options.pop(name, None) for name in ("x", "g", "data", "control"))
    read = read_samples(x, g, data, options)
    present = ~np.isnan(read.values) & (read.groups.codes >= 0)
    groups = read.groups[present].with_control_first(control)
    return {"x": read.values[present], "g": groups.categorical(), **options}
