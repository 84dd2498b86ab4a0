"""How to call base R's tests, and how closely they agree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp import rstats
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._designs import BlockedMirror, DesignMirror, Inputs, SamplesMirror
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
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


MIRRORS = [
    BlockedMirror(rstats.friedman_test, "stats", _OMNIBUS, has_formula=True),
    BlockedMirror(rstats.quade_test, "stats", _OMNIBUS, has_formula=True),
    SamplesMirror(rstats.kruskal_test, "stats", _OMNIBUS, has_formula=True),
    SamplesMirror(rstats.pairwise_wilcox_test, "stats"),
    _OneOrTwoMirror(rstats.wilcox_test, "stats", _location_tolerances),
    _OneOrTwoMirror(rstats.t_test, "stats", _location_tolerances),
    _AdjustMirror(rstats.p_adjust, "stats", view=_as_r_vector),
]
