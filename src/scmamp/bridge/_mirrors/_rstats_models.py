"""How to fit a model of `rstats.aov` in R, and what of the fit and its tables is compared.

A formula becomes R source. It is written out from our own parse, which admits only columns, R's
operators for terms and a few known functions, so no other text of the user's can run.
"""

import glob
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import collecting
from scmamp._designs.forms import WEIGHTS
from scmamp._designs.formulas import term_name
from scmamp._differences import Difference
from scmamp._differences.pmcmrplus import LEVEL_ORDER
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._mirrors._range import ptukey_tolerance, qtukey_tolerance
from scmamp.bridge._values import RValue
from scmamp.rstats._anova._model import Model, model_of, read_model
from scmamp.rstats._anova._results import (
    AnovaTable,
    Aov,
    AovList,
    AovListSummary,
    AovSummary,
    TukeyHSDResult,
)
from scmamp.rstats._anova._split import read_split
from scmamp.rstats._anova._terms import label

_NOISE = "A part of the response that should be zero is rounding noise."
_NO_EFFECTS = {"(Intercept)", "Residuals"}
_OF_MODEL = ("data", "subset", "contrasts", "weights", "keep_order")

#: Labels are compared without backquotes: a ported ``d$g`` needs them here, and has none in R.
_BARE = """bare <- function(x) setNames(x, if (length(x)) gsub("`", "", names(x)))\n"""

FIT = f"""{_BARE}fit <- {{call}}
estimates <- function(part) list(
  coefficients = bare(c(numeric(), part$coefficients)), rank = part$rank,
  df.residual = part$df.residual,
  balanced = any(grepl("effects are balanced", utils::capture.output(print(part)))))
if (inherits(fit, "aovlist")) bare(lapply(fit, estimates)) else c(estimates(fit), list(
  residuals = unname(fit$residuals), fitted.values = unname(fit$fitted.values),
  assign = c(integer(), fit$assign),
  contrasts = unname(vapply(fit$contrasts, function(x) if (is.matrix(x)) "matrix" else x, "")),
  xlevels = as.character(unlist(fit$xlevels))))"""
TABLES = f"""{_BARE}tables <- {{call}}
columns <- function(s) c(
  list(term = gsub("`", "", trimws(rownames(s[[1]])))), lapply(s[[1]], unname))
if (inherits(tables, "summary.aovlist")) bare(lapply(tables, columns)) else columns(tables)"""
ANOVA = """table <- {call}
c(list(term = gsub("`", "", rownames(table))), as.list(table))"""
PAIRS = """lapply({call}, function(m) c(list(pair = rownames(m)), as.list(as.data.frame(m))))"""


@dataclass(frozen=True)
class AovMirror(Mirror):
    @property
    def sidesteps(self) -> frozenset[Difference]:
        return frozenset([LEVEL_ORDER])

    def r_call(self, arguments: Arguments) -> RCall:
        options = {name: value for name, value in arguments.items() if value is not None}
        given = {name: options.pop(name) for name in _OF_MODEL if name in options}
        with collecting():  # Our own call gives them.
            model = read_model(arguments["formula"], given.pop("data"), **given)
        del options["formula"]
        options.pop("na_action", None)  # The fit is the same for each action that gives one.
        fit = fit_in_r(model)
        call = super().r_call(options)
        source = call.source.replace("stats::aov(", fit.source[:-1] + ", " * bool(call.values))
        return RCall(source, fit.values | call.values)


@dataclass(frozen=True)
class OfFitMirror(AovMirror):
    """A function of a fit, for which R fits the same model to the same data."""

    @property
    def r_name(self) -> str:
        return {"summary": "summary.aov"}.get(super().r_name, super().r_name)

    def r_call(self, arguments: Arguments) -> RCall:
        options = {name: value for name, value in arguments.items() if value is not None}
        ours = options.pop("x" if "x" in options else "object")
        model = model_of(ours)
        if "split" in options:
            options["split"] = split_in_r(options["split"], model)
        fit, call = fit_in_r(model), Mirror.r_call(self, options)
        generic = f"{self.function.__name__}({fit.source}{', ' * bool(call.values)}"
        source = call.source.replace(f"{self.qualified_name}(", generic)
        return replace(call, source=source, values=fit.values | call.values)


def fit_in_r(model: Model) -> RCall:
    """The call of ``aov``, with each factor's levels in our order."""
    frame = model.data().reset_index(drop=True)
    for name in frame.select_dtypes(bool):  # R's TukeyHSD would not take these for factors.
        frame[name] = pd.Categorical.from_codes(
            frame[name].astype(int), pd.Index(["FALSE", "TRUE"])
        )
    formula, further = model.formula, {}
    if model.keep_order:
        formula = f'terms({formula}, specials = "Error", data = data, keep.order = TRUE)'
    if WEIGHTS in frame:  # R looks for the variable among the columns first.
        variable = next(name for name in _spare_names("weights") if name not in frame)
        further["weights"] = variable, encode(frame.pop(WEIGHTS).to_numpy())
    chosen = [n for n, v in model.variables.items() if v.contrasts != model.mentioned[n].contrasts]
    if chosen:
        contrasts = {term_name(name): model.contrasts[term_name(name)] for name in chosen}
        further["contrasts"] = "contrasts", encode(contrasts, matrix=True)
    listed = "".join(f", {name} = {variable}" for name, (variable, _) in further.items())
    values: dict[str, Any] = {"data": encode(frame), **dict(further.values())}
    return RCall(f"aov(formula = {formula}, data = data{listed})", values)


def _spare_names(name: str) -> Iterator[str]:
    return ("." * dots + name for dots in itertools.count())


def split_in_r(split: Any, model: Model) -> RValue:
    """`split` as R's list of lists."""
    lists = {}
    for term, parts in read_split(split, model.design).items():
        vectors = {name: encode(positions + 1) for name, positions in parts.items()}
        lists[label(model.design.terms[term])] = encode(vectors)
    return encode(lists)


def _bare(label: str) -> str:
    return label.replace("`", "")


def fit_view(fit: Aov | AovList, arguments: Arguments) -> Any:
    """The counterpart of `FIT`."""

    def estimates(part: Any) -> dict[str, Any]:
        fields = {name: part[name] for name in ("coefficients", "rank", "df.residual")}
        fields["coefficients"] = part.coefficients.rename(_bare)
        return fields | {"balanced": part.balanced and bool(set(part.table.index) - _NO_EFFECTS)}

    if isinstance(fit, AovList):
        return {_bare(name): estimates(stratum) for name, stratum in fit.strata.items()}
    return estimates(fit) | {
        "residuals": fit.residuals.to_numpy(),
        "fitted.values": fit.fitted_values.to_numpy(),
        "assign": fit.assign,
        "contrasts": [
            kind if isinstance(kind, str) else "matrix" for kind in fit.contrasts.values()
        ],
        "xlevels": [level for levels in fit.xlevels.values() for level in levels],
    }


def tables_view(tables: AovSummary | AovListSummary | AnovaTable, arguments: Arguments) -> Any:
    """The counterpart of `TABLES` and of `ANOVA`."""
    if isinstance(tables, AovListSummary):
        return {_bare(name): tables_view(part, arguments) for name, part in tables.strata.items()}
    return columns_of(tables.table.rename(lambda name: _bare(name).strip()), rows="term")


def pairs_view(result: TukeyHSDResult, arguments: Arguments) -> Any:
    """The counterpart of `PAIRS`."""
    return {name: columns_of(table, rows="pair") for name, table in result.tables.items()}


def columns_of(table: pd.DataFrame, rows: str = "") -> dict[str, Any]:
    """The columns as R's list, after the row names under the name `rows`, if there is one."""
    names = {rows: table.index.tolist()} if rows else {}
    return names | {str(name): column.reset_index(drop=True) for name, column in table.items()}


def _size(fit: Aov | AovList) -> float:
    """The length of the response, in proportion to which R's rounding errors are."""
    tables = (
        [part.table for part in fit.strata.values()] if isinstance(fit, AovList) else [fit.table]
    )
    return math.sqrt(sum(table["Sum Sq"].sum() for table in tables))


def fit_tolerances(fit: Aov | AovList, arguments: Arguments) -> Tolerances:
    located = Tolerance(absolute=1e-12 * _size(fit), reason=_NOISE)
    return dict.fromkeys(["*coefficients", "residuals", "fitted.values"], located)


def tables_tolerances(tables: Any, arguments: Arguments) -> Tolerances:
    squared = Tolerance(absolute=(1e-12 * _size(arguments["object"])) ** 2, reason=_NOISE)
    return {"* Sq": squared, "*F value": Tolerance(absolute=1e-12, reason=_NOISE)}


def pairs_tolerances(result: TukeyHSDResult, arguments: Arguments) -> Tolerances:
    df, noise = arguments["x"].df_residual, 1e-12 * _size(arguments["x"])
    tolerances = {"*/diff": Tolerance(absolute=noise, reason=_NOISE)}
    for name, table in result.tables.items():
        k = round((1 + (1 + 8 * len(table)) ** 0.5) / 2)
        quantile = qtukey_tolerance(k, df)
        # With few degrees of freedom, the error of R's ptukey moves its quantile further still.
        relative = 3e-2 if df < 5 and k > 7 else quantile.relative
        margins = np.nan_to_num(table["upr"] - table["diff"])
        limit = Tolerance(absolute=relative * margins + noise, reason=quantile.reason)
        fields = {"lwr": limit, "upr": limit, "p adj": ptukey_tolerance(k, df)}
        tolerances |= {f"{glob.escape(name)}/{field}": value for field, value in fields.items()}
    return tolerances
