"""Making a call here and in R, and comparing the results."""

import inspect
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from scmamp._alerts import collecting
from scmamp._core.advice import advice
from scmamp.bridge._checking import OurCall, not_checked, sorted_by_key
from scmamp.bridge._fingerprint import call_text, data_hash, paths_read
from scmamp.bridge._import import to_python
from scmamp.bridge._mirrors import Mirror, RCall, mirrors, python_name, r_function
from scmamp.bridge._record import Verification, VerificationLog, r_versions
from scmamp.bridge._render import explanation
from scmamp.bridge._session import Outcome, evaluate, rinterface, version
from scmamp.bridge._values import NULL, RCode, RValue
from scmamp.bridge._watch import watching

#: Whether a call is being verified, so that those inside it are not.
_busy = ContextVar("busy", default=False)
#: The logs of the open `verifying` blocks. The functions are watched while there are any.
_logs: list[VerificationLog] = []
_watch = ExitStack()
_lock = threading.Lock()


class CannotAsk(Exception):
    """There is no way to put a call to R."""


def verify(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Verification:
    """Make a call here and in R, and compare the results field by field.

    R's side writes no files, and leaves R's graphics devices and random state as they were.

    Parameters
    ----------
    function : callable
        A function of `scmamp`, `scmamp.pmcmrplus` or `scmamp.rstats`.
    *args, **kwargs
        Its arguments. Its errors and warnings are those of a plain call.

    Returns
    -------
    Verification
        Both results, and the verdicts. A call that R cannot make is "not checked".

    Raises
    ------
    RUnavailableError
        If R or rpy2 is missing.

    Examples
    --------
    >>> from scmamp import rstats
    >>> check = verify(rstats.t_test, [1.5, 2.0, 4.5], [3.0, 6.5, 7.0])  # doctest: +SKIP
    >>> check.verdict.value  # doctest: +SKIP
    'agrees'
    """
    if not callable(function) or not getattr(function, "__module__", "").startswith("scmamp."):
        raise TypeError(
            f"verify takes a function of scmamp and then its arguments, as in "
            f"verify(scmamp.friedmanTest, data), not a {type(function).__name__}. "
            "To verify the calls that your own code makes, run it inside `with verifying()`."
        )
    rinterface()
    return _verified(function, function, args, kwargs)


@contextmanager
def verifying() -> Iterator[VerificationLog]:
    """Verify every call of a mirrored function that is made while the block runs.

    That includes the calls of other functions, such as `scmamp.compare`, and of other threads,
    but not those that one mirrored function makes of another. Each call returns as usual.

    Yields
    ------
    VerificationLog

    Raises
    ------
    RUnavailableError
        If R or rpy2 is missing, before the block starts.

    Examples
    --------
    >>> from scmamp import rstats
    >>> with verifying() as log:  # doctest: +SKIP
    ...     adjusted = rstats.p_adjust([0.01, 0.04, 0.03])
    >>> log.assert_agrees()  # doctest: +SKIP
    """
    rinterface()
    log = VerificationLog()
    with _lock:
        if not _logs:
            _watch.enter_context(watching(mirrors(), _intercept))
        _logs.append(log)
    try:
        yield log
    finally:
        with _lock:
            _logs.remove(log)
            if not _logs:
                _watch.close()


def verify_call(
    ours: OurCall, source: str, ask: Callable[[OurCall], Outcome] | None = None
) -> Verification:
    """The verification of a call that was made. `ask` gets R's outcome; by default, `ask_r`."""
    mirror, outcome, digest = ours.mirror, Outcome(NULL), None
    avoided = set() if ask else ours.trace.departed & mirror.sidesteps
    ours.trace.departed -= avoided
    try:
        digest = data_hash(mirror.function, ours.arguments)
        outcome = (ask or ask_r)(ours)
        fields = ours.compare_with(outcome)
    except CannotAsk as reason:
        fields = [not_checked(str(reason))]
    except Exception as error:  # The user's analysis goes on, and the record shows the gap.
        fields = [not_checked(f"The comparison failed: {type(error).__name__}: {error}")]
    return Verification(
        call=call_text(python_name(mirror.function), ours.arguments),
        r_function=mirror.qualified_name if mirror.function in mirrors() else None,
        source=source,
        data_sha256=digest,
        ours=ours.result,
        theirs=to_python(outcome.value, strict=False),
        fields=tuple(fields),
        r_faults=sorted_by_key(ours.trace.repeated),
        notes=tuple(
            f"R was called so as to avoid a known difference ({d.key}): {explanation(d)}"
            for d in sorted_by_key(avoided)
        ),
        r_warnings=outcome.warnings,
        r_versions=r_versions((mirror.package, *mirror.needs)),
    )


def ask_r(ours: OurCall) -> Outcome:
    """Make the same call in R."""
    mirror = ours.mirror
    if mirror.function not in mirrors():
        raise CannotAsk(
            "R has no such function. To verify the calls that it makes, use `with verifying()`."
        )
    call = r_call(mirror, ours)
    packages = [mirror.package, *mirror.needs]
    for name, value in call.values.items():
        if isinstance(value, RValue) and value.type == "closure":
            raise CannotAsk(f"{name} is a Python function that R has no counterpart of.")
        if isinstance(value, RCode) and "::" in value.source:
            packages.append(value.source.partition("::")[0])
    for package in packages:
        if version(package) is None:
            raise CannotAsk(f"R lacks the package {package}. {advice(package)}")
    return run_contained(call)


def r_call(mirror: Mirror, ours: OurCall) -> RCall:
    """R's call, with R's functions for ours, and with paths that hold in any folder."""
    arguments = dict(ours.arguments)
    for name, value in ours.arguments.items():
        if callable(value) and (counterpart := r_function(value)):
            arguments[name] = RCode(counterpart)
    paths = paths_read(mirror.function, arguments)
    with collecting():
        return mirror.r_call(arguments | {name: p.resolve() for name, p in paths.items()})


def run_contained(call: RCall) -> Outcome:
    """Evaluate a call where it can leave nothing behind."""
    with tempfile.TemporaryDirectory() as folder:
        return evaluate(call.source, call.values, folder=folder)


def _intercept(function: Any, original: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if _busy.get():
        return original(*args, **kwargs)
    return _verified(function, original, args, kwargs).ours


def _verified(
    function: Callable[..., Any],
    call: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Verification:
    # Both languages must see the items of an iterator.
    args = tuple(map(_listed, args))
    kwargs = {name: _listed(value) for name, value in kwargs.items()}
    mirror = mirrors().get(function) or Mirror(function, "base")
    # The calls inside a mirrored function are part of it. Those inside any other are verified.
    token = _busy.set(function in mirrors())
    try:
        try:
            arguments = mirror.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        verification = verify_call(
            OurCall.make(mirror, arguments, lambda: call(*args, **kwargs)), _caller()
        )
    finally:
        _busy.reset(token)
    for log in tuple(_logs):
        log.calls.append(verification)
    return verification


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "read") else value


def _caller() -> str:
    """The file and line of the innermost frame outside this package; none for our own command."""
    frame = inspect.currentframe()
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module == "scmamp.cli":
            break
        if module.partition(".")[0] not in ("scmamp", "contextlib"):
            return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
        frame = frame.f_back
    return ""


check, run = verify_call, run_contained
