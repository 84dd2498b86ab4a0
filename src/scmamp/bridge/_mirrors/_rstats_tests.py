"""How to call those tests of `scmamp.rstats` whose data R wants in another form."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.vectors import as_vector
from scmamp._designs.factors import Factor
from scmamp._designs.forms import read_blocks, read_samples
from scmamp._designs.formulas import FormulaOptions, level_names
from scmamp._differences import Difference
from scmamp._differences.rstats import FRIEDMANMC_NAMES
from scmamp._rlang.syntax import Call, Name, deparse
from scmamp.bridge._mirrors import Arguments, Mirror, RCall, r_function
from scmamp.bridge._mirrors._designs import DesignMirror, Inputs, SamplesMirror
from scmamp.bridge._values import RCode
from scmamp.rstats._correlation import read_variables
from scmamp.rstats._counts import paired_outcomes
from scmamp.rstats._distributions import named_parameters
from scmamp.rstats._kolmogorov import read_ks_samples
from scmamp.rstats._omnibus import factor_columns
from scmamp.rstats._samples import OneOrTwo, cells_of, read_crossed, read_one_or_two
from scmamp.rstats._variances import read_levene_samples


@dataclass(frozen=True)
class OneSampleMirror(DesignMirror):
    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        return {"x": as_vector(cells_of(options.pop("x"), "x"), "x")}


@dataclass(frozen=True)
class OneOrTwoMirror(DesignMirror):
    """``wilcox.test`` and ``t.test``."""

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = options.pop("x", None), options.pop("y", None), options.pop("paired", False)
        samples = read_one_or_two(*given, data, options, infinite=True)
        if samples.y is None:
            return {"x": samples.x}
        if not samples.levels:
            return {"x": samples.x, "y": samples.y, "paired": samples.paired}
        return _two_groups(samples, samples.y)


@dataclass(frozen=True)
class KolmogorovMirror(DesignMirror):
    def bind(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        arguments = super().bind(*args, **kwargs)
        given, distribution = arguments.pop("parameters", ()), arguments.get("y")
        if given and isinstance(distribution, str):
            return arguments | named_parameters(distribution, given, _parameters(arguments))
        if given and callable(distribution):
            arguments["y"] = lambda q, **named: distribution(q, *given, **named)
        return arguments

    def r_call(self, arguments: Arguments) -> RCall:
        options = dict(arguments)
        seed = options.pop("seed", None)
        call = super().r_call(options)
        source = call.source
        if "expected" in call.values:
            source = source.replace(
                "`expected` = `expected`", "y = function(q) expected[match(q, x)]"
            )
        return replace(call, source=source if seed is None else f"set.seed({int(seed)}); {source}")

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = options.pop("x", None), options.pop("y", None)
        samples, distribution = read_ks_samples(*given, data, options)
        if samples.y is not None and samples.levels:
            return _two_groups(samples, samples.y, samples.response)
        if samples.y is not None:
            return {"x": samples.x, "y": samples.y}
        if isinstance(distribution, str):
            return {"x": samples.x, "y": distribution}
        # R cannot call a Python function, so it looks the function's values up.
        named = {name: options.pop(name) for name in _parameters(options)}
        x = np.sort(samples.x[~np.isnan(samples.x)])
        return {"x": x, "expected": np.asarray(distribution(x, **named), dtype=float)}

    def _renames(self, arguments: Arguments) -> bool:
        return "formula" in arguments or isinstance(arguments.get("x"), str)


def _parameters(arguments: Arguments) -> dict[str, Any]:
    """The arguments of `ks_test` that go to the distribution function."""
    own = ("x", "y", "alternative", "exact", "simulate_p_value", "B", "data", "seed")
    return {k: v for k, v in arguments.items() if k not in (*own, *FormulaOptions.__annotations__)}


def _two_groups(samples: OneOrTwo, second: Any, response: str = "x") -> Inputs:
    codes = np.repeat([0, 1], [len(samples.x), len(second)])
    groups = pd.Categorical.from_codes(codes, pd.Index(samples.levels))
    factor = "h" if response == "g" else "g"
    formula = deparse(Call("~", (Name(response), Name(factor))))
    return formula, {response: np.append(samples.x, second), factor: groups}


@dataclass(frozen=True)
class CorrelationMirror(DesignMirror):
    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        x, y, _ = read_variables(options.pop("x", None), options.pop("y", None), data, options)
        return {"x": as_vector(x, "x", infinite=True), "y": as_vector(y, "y", infinite=True)}


@dataclass(frozen=True)
class McNemarMirror(DesignMirror):
    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        x, y = options.pop("x"), options.pop("y", None)
        if y is None:
            return {"x": x if isinstance(x, pd.DataFrame) else pd.DataFrame(x).to_numpy()}
        return dict(zip("xy", map(_labelled, paired_outcomes(x, y)), strict=True))


@dataclass(frozen=True)
class KruskalMirror(SamplesMirror):
    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        if options.get("g") is None and factor_columns(options.get("x")):
            options.pop("g", None)
            return {"x": options.pop("x")}
        return super()._inputs(options, data, control)


@dataclass(frozen=True)
class OneWayMirror(SamplesMirror):
    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = options.pop("x", None), options.pop("g", None)
        samples = read_crossed(*given, data, options, "*", ":", "+").observed()
        return "x ~ g", {"x": samples.values, "g": _labelled(samples.groups)}


@dataclass(frozen=True)
class LeveneMirror(DesignMirror):
    def r_call(self, arguments: Arguments) -> RCall:
        """R's heading shows the source of `center` and `trim`, so the call spells them out."""
        options, written = dict(arguments), []
        center, trim = options.pop("center", np.median), options.pop("trim", None)
        if isinstance(center, RCode):
            written.append(f"center = {center.source}")
        elif center in ("median", "mean"):
            written.append(f'center = "{center}"')
        elif name := r_function(center):
            written.append(f"center = {name.partition('::')[2]}")
        else:
            options["center"] = center
        if trim is not None:
            written.append(f"trim = {float(trim)!r}")
        call, opening = super().r_call(options), f"{self.qualified_name}("
        further = "".join(f"{argument}, " for argument in written)
        return replace(call, source=call.source.replace(opening, opening + further))

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = options.pop("y", None), options.pop("group", None)
        samples = read_levene_samples(*given, data, options).observed()
        return {"y": samples.values, "group": _labelled(samples.groups)}


@dataclass(frozen=True)
class KruskalmcMirror(DesignMirror):
    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        samples = read_samples(options.pop("resp", None), options.pop("categ", None), data, options)
        return {"resp": samples.values, "categ": _labelled(samples.groups)}


@dataclass(frozen=True)
class FriedmanmcMirror(DesignMirror):
    """R keeps the names of the groups only if it gets three vectors."""

    @property
    def sidesteps(self) -> frozenset[Difference]:
        return super().sidesteps | frozenset(() if self.verbatim else [FRIEDMANMC_NAMES])

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        y, groups, blocks = (options.pop(name, None) for name in ("y", "groups", "blocks"))
        design = read_blocks(y, groups, blocks, data, options)
        if design.form == "table" and isinstance(y, np.ndarray | list | tuple):
            return {"y": design.values}
        rows, columns = np.indices(design.values.shape).reshape(2, -1)
        groups = _labelled(Factor(columns, design.levels))
        return {"y": design.values.ravel(), "groups": groups, "blocks": rows}


def _labelled(factor: Factor) -> "pd.Categorical[Any]":
    return pd.Categorical.from_codes(factor.codes, pd.Index(level_names(factor.levels)))


@dataclass(frozen=True)
class AdjustMirror(Mirror):
    def r_call(self, arguments: Arguments) -> RCall:
        given = {name: value for name, value in arguments.items() if value is not None}
        return super().r_call(given | {"p": as_r_vector(arguments["p"], arguments)})


def as_r_vector(p: Any, arguments: Arguments) -> Any:
    if isinstance(p, pd.Series | dict):
        return pd.Series(p).astype(float)
    cells = pd.Series(np.ravel(np.asarray(p, dtype=object), order="F"))
    return cells.where(cells.notna(), np.nan).to_numpy(dtype=float)
