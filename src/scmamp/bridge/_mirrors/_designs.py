"""Mirrors of the tests that take their data in several forms.

R accepts fewer forms than we do, and which ones varies from test to test. So these mirrors hand R
the same data in the nearest form that it accepts, with each factor's levels in our order.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import collecting
from scmamp._designs.factors import Factor
from scmamp._designs.forms import LongForm, is_fit, read_blocks, read_long_form, read_samples
from scmamp._differences import Difference
from scmamp._differences.pmcmrplus import LEVEL_ORDER, LIST_OPTIONS
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._values import RValue, strings

#: R's data arguments by name; or a formula, and the columns in it.
Inputs = dict[str, Any] | tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class DesignMirror(Mirror):
    """The part that does not depend on the design."""

    #: Whether R's function has a method for formulas.
    has_formula: bool = False
    #: Pass the arguments as they are, to see what R makes of them.
    verbatim: bool = False

    @property
    def sidesteps(self) -> frozenset[Difference]:
        return frozenset(() if self.verbatim else (LEVEL_ORDER, LIST_OPTIONS))

    def r_call(self, arguments: Arguments) -> RCall:
        options = dict(arguments)
        if (seed := options.pop("seed", None)) is not None:
            seeded = self.r_template.replace("{call}", f"{{ set.seed({int(seed)}); {{call}} }}")
            return replace(self, r_template=seeded).r_call(options)
        if self.verbatim:
            return super().r_call(options)
        data, control = options.pop("data", None), options.pop("control", None)
        with collecting():  # Our own call gives them.
            inputs = self._inputs(options, data, control)
        if isinstance(inputs, dict):
            return super().r_call(inputs | options)
        # The columns get plain names, so that no text of the user's becomes R source.
        formula, columns = inputs
        call = super().r_call({"data": pd.DataFrame(columns), **options})
        opening = f"{self.package}::{self.r_name}("
        source = call.source.replace(opening, f"{opening}{formula}, na.action = stats::na.pass, ")
        return RCall(source, call.values)

    def tolerances_for(self, result: Any, arguments: Arguments) -> Tolerances:
        tolerances = dict(super().tolerances_for(result, arguments))
        if not self.verbatim and self._renames(arguments):
            reason = "R was given the same data in another form, or under other names."
            tolerances["data.name"] = Tolerance(unchecked=True, reason=reason)
        return tolerances

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        """What R gets in place of our data arguments, which this takes out of `options`."""
        raise NotImplementedError

    def _renames(self, arguments: Arguments) -> bool:
        return _is_formula(arguments)


@dataclass(frozen=True)
class BlockedMirror(DesignMirror):
    """A test of ``(y, groups, blocks)``."""

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = {name: options.pop(name, None) for name in ("y", "groups", "blocks")}
        long = read_long_form(given, data, options)
        if long is None:
            design = read_blocks(given["y"], None, None, None, {}).with_control_first(control)
            labels = RValue("list", [strings(design.block_levels()), strings(design.levels)])
            matrix = encode(design.values)
            return {"y": replace(matrix, attributes=matrix.attributes | {"dimnames": labels})}
        groups, blocks = (factor[factor.codes >= 0] for factor in long.factors)
        vectors = {"y": long.values, "groups": _led(groups, control), "blocks": _led(blocks, None)}
        is_formula = self.has_formula and long.form == "formula"
        return ("y ~ groups | blocks", vectors) if is_formula else vectors


@dataclass(frozen=True)
class CellsMirror(DesignMirror):
    """A test of ``(y, groups, blocks)`` that takes several values in a cell. R gets vectors."""

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        given = {name: options.pop(name, None) for name in ("y", "groups", "blocks")}
        long = read_long_form(given, data, options)
        if long is None:
            table = read_blocks(given["y"], None, None, None, {})
            columns, rows = np.indices(table.values.T.shape).reshape(2, -1)
            factors = [Factor(columns, table.levels), Factor(rows, table.block_levels())]
            long = LongForm(table.values.T.ravel(), factors, "table", [])
        groups, blocks = (_led(factor, None) for factor in long.factors)
        return {"y": long.values, "groups": groups, "blocks": blocks}

    def _renames(self, arguments: Arguments) -> bool:
        return arguments.get("blocks") is None


@dataclass(frozen=True)
class SamplesMirror(DesignMirror):
    """A test of ``(x, g)``."""

    #: Whether R replaces the names in a list of samples with numbers.
    numbers_lists: bool = False

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        samples = read_samples(options.pop("x", None), options.pop("g", None), data, options)
        groups = _led(samples.groups, control, observed=~np.isnan(samples.values))
        if samples.form == "table" and self.numbers_lists:
            groups = groups.rename_categories(
                {name: i for i, name in enumerate(groups.categories, 1)}
            )
        vectors = {"x": samples.values, "g": groups}
        return ("x ~ g", vectors) if self.has_formula and samples.form == "formula" else vectors

    def _renames(self, arguments: Arguments) -> bool:
        return _is_formula(arguments) or is_list_of_samples(arguments)


def _is_formula(arguments: Arguments) -> bool:
    first = arguments.get("x", arguments.get("y"))
    return "formula" in arguments or isinstance(first, str) or is_fit(first)


def is_list_of_samples(arguments: Arguments) -> bool:
    return arguments.get("g") is None and not _is_formula(arguments)


def _led(factor: Factor, control: Any, observed: Any = None) -> "pd.Categorical[Any]":
    """The factor with the levels that are in use, the control first."""
    used = factor[factor.codes >= 0 if observed is None else observed]
    levels = used.levels if control is None else used.with_control_first(control).levels
    return factor.categorical().set_categories(levels)
