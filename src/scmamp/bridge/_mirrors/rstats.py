"""How to call base R's tests, and how closely they agree."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from scmamp import rstats
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._mirrors._declarations import Design, Purpose, declare
from scmamp.bridge._mirrors._designs import DesignMirror, Inputs
from scmamp.rstats._samples import read_one_or_two

_CANCELLED = "A difference that should be zero is rounding noise."
_OMNIBUS = {"statistic": Tolerance(absolute=1e-10, reason=_CANCELLED)}


@dataclass(frozen=True)
class _OneOrTwoMirror(DesignMirror):
    """``wilcox.test`` and ``t.test``."""

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = options.pop("x", None), options.pop("y", None), options.pop("paired", False)
        samples = read_one_or_two(*given, data, options)
        if samples.y is None:
            return {"x": samples.x}
        if not samples.levels:
            return {"x": samples.x, "y": samples.y, "paired": samples.paired}
        codes = np.repeat([0, 1], [len(samples.x), len(samples.y)])
        groups = pd.Categorical.from_codes(codes, pd.Index(samples.levels))
        return "x ~ g", {"x": np.append(samples.x, samples.y), "g": groups}


@dataclass(frozen=True)
class _AdjustMirror(Mirror):
    def r_call(self, arguments: Arguments) -> RCall:
        given = {name: value for name, value in arguments.items() if value is not None}
        return super().r_call(given | {"p": _as_r_vector(arguments["p"], arguments)})


def _as_r_vector(p: Any, arguments: Arguments) -> Any:
    if isinstance(p, pd.Series | dict):
        return pd.Series(p).astype(float)
    cells = pd.Series(np.ravel(np.asarray(p, dtype=object), order="F"))
    return cells.where(cells.notna(), np.nan).to_numpy(dtype=float)


def _location_tolerances(result: Any, arguments: Arguments) -> Tolerances:
    """Estimates are in the data's units, so their rounding noise scales with the interval."""
    ends = [abs(end) for end in result.conf_int or () if np.isfinite(end)]
    located = Tolerance(absolute=1e-12 * max(ends, default=0), reason=_CANCELLED)
    return {"estimate": located, "conf.int": located, **_OMNIBUS}


_declare = partial(declare, package="stats")
_omnibus = partial(_declare, purpose=Purpose.OMNIBUS, tolerances=_OMNIBUS, has_formula=True)
_location = partial(
    _declare,
    design=Design.TWO_SAMPLES,
    purpose=Purpose.OMNIBUS,
    tolerances=_location_tolerances,
    mirror=_OneOrTwoMirror,
)
DECLARED = [
    _omnibus(rstats.friedman_test, design=Design.BLOCKS),
    _omnibus(rstats.quade_test, design=Design.BLOCKS),
    _omnibus(rstats.kruskal_test, design=Design.RANKED_SAMPLES),
    _declare(rstats.pairwise_wilcox_test, design=Design.RANKED_SAMPLES, purpose=Purpose.ALL_PAIRS),
    _location(rstats.wilcox_test),
    _location(rstats.t_test),
    _declare(
        rstats.p_adjust,
        design=Design.P_VALUES,
        purpose=Purpose.ADJUSTMENT,
        mirror=_AdjustMirror,
        view=_as_r_vector,
    ),
]
MIRRORS = [declared.mirror for declared in DECLARED]
