"""The embedded R session: the only module that imports rpy2."""

import functools
import importlib
import importlib.util
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scmamp.bridge._values import RCode, RValue

#: Evaluates source among named values, and captures all that R would show.
_EVALUATE = """
function(source, values) {
  warned <- character()
  failure <- value <- NULL
  scope <- list2env(values, parent = globalenv())
  printed <- utils::capture.output(invisible(tryCatch(
    withCallingHandlers(
      value <- eval(parse(text = source, keep.source = FALSE, encoding = "UTF-8"), scope),
      warning = function(w) {
        warned <<- c(warned, conditionMessage(w))
        tryInvokeRestart("muffleWarning")
      },
      message = function(m) tryInvokeRestart("muffleMessage")),
    error = function(e) failure <<- conditionMessage(e))))
  list(value, failure, warned, printed)
}
"""
_INTEGER_NA = -(2**31)


class RUnavailableError(RuntimeError):
    """R, rpy2 or an R package is missing."""


@dataclass(frozen=True)
class Outcome:
    """What R did with a call: its value or its error, and what it said on the way."""

    value: RValue
    error: str | None = None
    warnings: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()


def evaluate(source: str, values: Mapping[str, RValue | RCode] | None = None) -> Outcome:
    """Evaluate R source in a fresh scope that holds `values`."""
    r = rinterface()
    values = values or {}
    scope = r.ListSexpVector([to_sexp(value) for value in values.values()])
    scope.do_slot_assign("names", r.StrSexpVector(list(values)))
    value, error, warned, printed = from_sexp(_function(_EVALUATE)(source, scope)).values
    return Outcome(
        value, next(iter(error.values), None), tuple(warned.values), tuple(printed.values)
    )


@functools.cache
def version(package: str) -> str | None:
    """The version of an R package that loads (``"base"`` for R itself), or None."""
    try:
        outcome = evaluate(
            "loadNamespace(package); as.character(utils::packageVersion(package))",
            {"package": RValue("character", [package])},
        )
    except RUnavailableError:
        return None
    return None if outcome.error else str(outcome.value.values[0])


@functools.cache
def rinterface() -> Any:
    """rpy2's low-level interface, with R started."""
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError("rpy2 is not installed.")
    try:
        r = importlib.import_module("rpy2.rinterface")
        r.initr()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise RUnavailableError(f"rpy2 could not start R: {error}") from error
    return r


def to_sexp(value: RValue | RCode) -> Any:
    """The R object for `value`."""
    r = rinterface()
    if isinstance(value, RCode):
        return r.evalr(value.source)
    if value.type == "NULL":
        return r.NULL
    if value.type == "list":
        sexp = r.ListSexpVector([to_sexp(item) for item in value.values])
    elif value.type == "double":
        sexp = r.FloatSexpVector([math.nan if v is None else v for v in value.values])
        if None in value.values:
            gaps = r.BoolSexpVector([v is None for v in value.values])
            sexp = _function("function(x, gaps) replace(x, gaps, NA)")(sexp, gaps)
    elif value.type == "character":
        sexp = r.StrSexpVector([r.NA_Character if v is None else v for v in value.values])
    elif value.type in ("integer", "logical"):
        sexp = r.IntSexpVector([_INTEGER_NA if v is None else int(v) for v in value.values])
        sexp = _function("as.logical")(sexp) if value.type == "logical" else sexp
    else:
        raise TypeError(f"A value of type {value.type} cannot be sent to R.")
    if not value.attributes:
        return sexp
    attributes = r.ListSexpVector([to_sexp(item) for item in value.attributes.values()])
    attributes.do_slot_assign("names", r.StrSexpVector(list(value.attributes)))
    return _function("function(x, given) { attributes(x) <- given; x }")(sexp, attributes)


def from_sexp(sexp: Any) -> RValue:
    """An R object's data and attributes."""
    r = rinterface()
    kind = _type_of(sexp)
    if kind == "list":
        values: list[Any] = [from_sexp(item) for item in sexp]
    elif kind == "double":
        values = _numbers("as.double", sexp)
        if any(map(math.isnan, values)):
            gaps = _function("function(x) is.na(unclass(x)) & !is.nan(unclass(x))")(sexp)
            values = [None if gap else v for v, gap in zip(values, gaps, strict=True)]
    elif kind == "character":
        values = [None if v is r.NA_Character else str(v) for v in sexp]
    elif kind in ("integer", "logical"):
        cast = int if kind == "integer" else bool
        values = [None if v == _INTEGER_NA else cast(v) for v in _numbers("as.integer", sexp)]
    else:
        return RValue(kind)
    found = _function("function(x) as.list(attributes(x))")(sexp)
    names = found.do_slot("names") if len(found) else []
    return RValue(kind, values, {str(n): from_sexp(a) for n, a in zip(names, found, strict=True)})


def _numbers(conversion: str, sexp: Any) -> list[Any]:
    flat = _function(f"function(x) {conversion}(unclass(x))")(sexp)
    return list(flat.memoryview().tolist()) if len(flat) else []


def _type_of(sexp: Any) -> str:
    names = {"NILSXP": "NULL", "VECSXP": "list", "REALSXP": "double", "STRSXP": "character",
             "INTSXP": "integer", "LGLSXP": "logical", "CLOSXP": "closure"}  # fmt: skip
    return names.get(sexp.typeof.name, "other")


@functools.cache
def _function(source: str) -> Any:
    return rinterface().evalr(source)
