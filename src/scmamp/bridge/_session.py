"""The embedded R session: the only module that imports rpy2."""

import functools
import importlib
import importlib.util
import math
import os
import shutil
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scmamp._core.advice import advice
from scmamp.bridge._values import RCode, RValue

#: Evaluates source among named values, and captures all that R would show.
_EVALUATE = """
function(source, values, parent) {
  warned <- character()
  failure <- value <- NULL
  scope <- list2env(values, parent = parent)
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
#: Runs `call` in `folder` on a null device, and then puts back what R's functions tend to change.
_CONTAINED = """
function(call, folder) function(...) {
  seed <- globalenv()$.Random.seed
  settings <- options(device = function(...) grDevices::pdf(NULL), warn = 0, digits = 7, scipen = 0,
                      OutDec = ".", width = 80, mc.cores = getOption("mc.cores"))
  devices <- grDevices::dev.list()
  current <- grDevices::dev.cur()
  home <- if (folder != ".") setwd(folder)
  on.exit({
    if (!is.null(home)) setwd(home)
    for (device in setdiff(grDevices::dev.list(), devices)) grDevices::dev.off(device)
    if (current > 1) grDevices::dev.set(current)
    options(settings)
    if (!is.null(seed)) assign(".Random.seed", seed, globalenv())
    else if (!is.null(globalenv()$.Random.seed)) rm(".Random.seed", envir = globalenv())
  })
  grDevices::pdf(NULL)
  call(...)
}
"""
#: Reads the profile that R would have read. It can set library paths and options, as renv's does,
#: but the objects that it makes are thrown away. Gives the error, if there is one.
_READ_PROFILE = """
function(chosen) {
  paths <- path.expand(if (length(chosen)) chosen else c(".Rprofile", "~/.Rprofile"))
  for (path in utils::head(paths[file.exists(paths)], 1)) {
    failure <- tryCatch({
      utils::capture.output(suppressMessages(source(path, local = new.env(parent = globalenv()))))
      NULL
    }, error = function(e) sprintf("%s fails (%s).", normalizePath(path), conditionMessage(e)))
    if (!is.null(failure)) return(failure)
  }
  character()
}
"""
#: Automatic row names stay in R's short form, c(NA, -n).
_STORED_ATTRIBUTES = """
function(x) {
  found <- as.list(attributes(x))
  if (is.data.frame(x)) found$row.names <- .row_names_info(x, 0L)
  found
}
"""
#: R can do one thing at a time.
_LOCK = threading.RLock()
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


def evaluate(
    source: str,
    values: Mapping[str, RValue | RCode] | None = None,
    *,
    folder: str | None = None,
    whole: bool = False,
    definitions: str = "",
) -> Outcome:
    """Evaluate R source in a fresh scope that holds `values`.

    With a `folder`, R works there and its devices, options and random state stay as they were.
    `whole` is as in `from_sexp`. `definitions` is the source of R functions that it can call.
    """
    return _evaluate_in_r(source, values or {}, folder, whole, definitions)


def _evaluate_in_r(
    source: str,
    values: Mapping[str, RValue | RCode],
    folder: str | None,
    whole: bool,
    definitions: str,
) -> Outcome:
    """All evaluation passes through here, where the test suite records and replays it."""
    r = rinterface()
    with _LOCK:
        run = _function(_EVALUATE)
        run = run if folder is None else _function(_CONTAINED)(run, folder)
        scope = r.ListSexpVector([to_sexp(value) for value in values.values()])
        scope.do_slot_assign("names", r.StrSexpVector(list(values)))
        value, error, warned, printed = from_sexp(
            run(source, scope, _environment(definitions)), whole=whole
        ).values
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


def has_long_double() -> bool:
    """Whether R sums in more than double precision. Without R, that is assumed."""
    try:
        with _LOCK:
            return bool(_function("function() .Machine$sizeof.longdouble > 8")()[0])
    except RUnavailableError:
        return True


@functools.cache
def rinterface() -> Any:
    """rpy2's low-level interface, with R started."""
    found = {"R": r_is_installed(), "rpy2": importlib.util.find_spec("rpy2") is not None}
    if missing := [name for name in found if not found[name]]:
        remedies = " ".join(f"{name} was not found. {advice(name)}" for name in missing)
        raise RUnavailableError(f"The bridge needs R and rpy2. {remedies}")
    with _LOCK:
        try:
            r, profile_error = _started()
        except Exception as error:  # What rpy2 raises depends on the system and on its version.
            said = str(error) or type(error).__name__
            raise RUnavailableError(
                f"rpy2 could not start R ({said}). {advice('R')} {advice('rpy2')}"
            ) from error
    if profile_error:
        raise RUnavailableError(
            f"R's start-up file {profile_error} Mend that file, or skip it by setting the "
            "environment variable R_PROFILE_USER to the path of an empty one."
        )
    return r


@functools.cache
def _started() -> tuple[Any, str | None]:
    """Start R without a saved workspace, unless it runs already. Also say why its profile failed.

    rpy2 cannot start if the user's profile fails, or even prints. So R starts without it, and
    reads it afterwards.
    """
    chosen = os.environ.get("R_PROFILE_USER")
    os.environ["R_PROFILE_USER"] = os.devnull
    try:
        r = importlib.import_module("rpy2.rinterface")
        if r.embedded.isinitialized():
            return r, None
        r.embedded.set_initoptions(("rpy2", "--quiet", "--no-save", "--no-restore"))
        r.initr()
    finally:
        os.environ.pop("R_PROFILE_USER", None)
        os.environ.update({} if chosen is None else {"R_PROFILE_USER": chosen})
    failure = r.evalr(_READ_PROFILE)(r.StrSexpVector([chosen] if chosen else []))
    return r, next(iter(failure), None)


def r_is_installed() -> bool:
    """Whether there is an R where rpy2 looks. On Windows that includes the registry."""
    if home := os.environ.get("R_HOME"):
        return Path(home, "library", "base").is_dir()
    return os.name == "nt" or shutil.which("R") is not None


def to_sexp(value: RValue | RCode) -> Any:
    """The R object for `value`."""
    r = rinterface()
    if isinstance(value, RCode):
        return r.evalr(value.source, envir=_environment(""))
    if value.handle is not None:
        return value.handle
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


def from_sexp(sexp: Any, *, whole: bool = False) -> RValue:
    """An R object's data and attributes.

    With `whole`, the value can go back to R unchanged: what is not data keeps a handle, and
    automatic row names stay automatic.
    """
    r = rinterface()
    kind = _type_of(sexp)
    if kind == "list":
        values: list[Any] = [from_sexp(item, whole=whole) for item in _items(sexp)]
    elif kind == "double":
        values = _numbers("as.double", sexp)
        if any(map(math.isnan, values)):
            gaps = _function("function(x) is.na(unclass(x)) & !is.nan(unclass(x))")(sexp)
            values = [None if gap else v for v, gap in zip(values, gaps, strict=True)]
    elif kind == "character":
        texts = _function("function(x) enc2utf8(as.character(unclass(x)))")(sexp)
        values = [None if v is r.NA_Character else str(v) for v in texts]
    elif kind in ("integer", "logical"):
        cast = int if kind == "integer" else bool
        values = [None if v == _INTEGER_NA else cast(v) for v in _numbers("as.integer", sexp)]
    else:
        return RValue(kind, handle=sexp if whole and kind != "NULL" else None)
    found = _function(_STORED_ATTRIBUTES if whole else "function(x) as.list(attributes(x))")(sexp)
    names = found.do_slot("names") if len(found) else []
    pairs = zip(names, found, strict=True)
    return RValue(kind, values, {str(name): from_sexp(item, whole=whole) for name, item in pairs})


def _items(sexp: Any) -> Any:
    """A list's items, past the conversions that rpy2's high-level classes apply."""
    return rinterface().ListSexpVector(sexp)


def _numbers(conversion: str, sexp: Any) -> list[Any]:
    flat = _function(f"function(x) {conversion}(unclass(x))")(sexp)
    return list(flat.memoryview().tolist()) if len(flat) else []


def _type_of(sexp: Any) -> str:
    names = {"NILSXP": "NULL", "VECSXP": "list", "REALSXP": "double", "STRSXP": "character",
             "INTSXP": "integer", "LGLSXP": "logical", "CLOSXP": "closure",
             "BUILTINSXP": "closure"}  # fmt: skip
    return names.get(sexp.typeof.name, "other")


@functools.cache
def _function(source: str) -> Any:
    return rinterface().evalr(source, envir=_environment(""))


@functools.cache
def _environment(definitions: str) -> Any:
    """A scope with these definitions, in which R's own functions come before the user's objects.

    From the namespace of stats, R looks in utils, graphics and base before the global workspace.
    """
    r = rinterface()
    scope = r.baseenv["new.env"](parent=r.baseenv["asNamespace"]("stats"))
    if definitions:
        r.evalr(definitions, envir=scope)
    return scope
