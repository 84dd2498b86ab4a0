"""Making a call here and in R, and comparing the results."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any

from scmamp.bridge._asking import CannotAsk, ask_r
from scmamp.bridge._checking import OurCall, not_checked, sorted_by_key
from scmamp.bridge._compare import Verdict
from scmamp.bridge._confirming import with_our_side_checked, with_r_side_checked
from scmamp.bridge._fingerprint import call_text, data_hash
from scmamp.bridge._import import to_python
from scmamp.bridge._mirrors import Arguments, Mirror, mirrors, python_name
from scmamp.bridge._record import Verification, VerificationLog, r_versions
from scmamp.bridge._render import explanation
from scmamp.bridge._session import Outcome, rinterface
from scmamp.bridge._twins import definitions
from scmamp.bridge._values import NULL
from scmamp.bridge._versions import OPTIONS_OF_R, options_for, possible_causes, version_differences
from scmamp.bridge._watch import watching

#: Whether a call is being verified, so that those inside it are not.
_busy = ContextVar("busy", default=False)
#: The logs of the open `verifying` blocks. The functions are watched while there are any.
_logs: list[VerificationLog] = []
_watch = ExitStack()
_lock = threading.Lock()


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
    return _verified(function, function, args, kwargs, follow_r=True)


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
            _watch.enter_context(watching(_checkable(), _intercept))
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
    ours.trace.departed |= version_differences(mirror.function, ours.arguments)
    name, shown = _shown(ours)
    try:
        digest = data_hash(mirror.function, shown)
        try:
            outcome = (ask or ask_r)(ours)
            fields = with_r_side_checked(ours, outcome, ours.compare_with(outcome))
        except CannotAsk as reason:
            fields = [not_checked(str(reason))]
        fields = with_our_side_checked(ours, fields)
    except Exception as error:  # The user's analysis goes on, and the record shows the gap.
        fields = [not_checked(f"The comparison failed: {type(error).__name__}: {error}")]
    notes = [
        f"R was called so as to avoid a known difference ({d.key}): {explanation(d)}"
        for d in sorted_by_key(avoided)
    ]
    if outcome.error or any(check.verdict is Verdict.MISMATCH for check in fields):
        notes += possible_causes(mirror)
    return Verification(
        call=call_text(name, shown),
        r_function=mirror.qualified_name if mirror.function in mirrors() else None,
        source=source,
        data_sha256=digest,
        ours=ours.result,
        theirs=to_python(outcome.value, strict=False),
        fields=tuple(fields),
        r_faults=sorted_by_key(ours.trace.repeated),
        notes=tuple(notes),
        r_warnings=outcome.warnings,
        r_versions=r_versions((mirror.package, *mirror.needs)),
    )


def _shown(ours: OurCall) -> tuple[str, Arguments]:
    """The function's name and the arguments, as a record shows them."""
    definition = definitions().get(ours.mirror.function)
    if definition and definition.shown_as:
        return definition.shown_as(ours.arguments)
    return python_name(ours.mirror.function), ours.arguments


def _checkable() -> set[Callable[..., Any]]:
    """The functions that R has, and those whose definition is written in R here."""
    return {*mirrors(), *definitions()}


def _as_r_runs(mirror: Mirror, arguments: Arguments) -> dict[str, Any]:
    """The arguments, beyond those given, that make our call follow R's version and its draws."""
    options = options_for(mirror.function, arguments)
    followed = {
        name: options[name] for name in OPTIONS_OF_R if name in options and name not in arguments
    }
    return followed | dict(mirror.with_r_stream(arguments))


def _intercept(function: Any, original: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if _busy.get():
        return original(*args, **kwargs)
    step = definitions().get(function)
    if step and step.shown_as and not step.when(Mirror(function).bind(*args, **kwargs)):
        return original(*args, **kwargs)
    return _verified(function, original, args, kwargs).ours


def _verified(
    function: Callable[..., Any],
    call: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    *,
    follow_r: bool = False,
) -> Verification:
    """Make a call and verify it. Only with `follow_r` may the call gain arguments."""
    # Both languages must see the items of an iterator.
    args = tuple(map(_listed, args))
    kwargs = {name: _listed(value) for name, value in kwargs.items()}
    mirror = mirrors().get(function) or Mirror(function, "base")
    # The calls inside a checked function are part of it. Those inside any other are verified.
    token = _busy.set(function in _checkable())
    try:
        try:
            arguments = mirror.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        added = _as_r_runs(mirror, arguments) if follow_r else {}
        ours = OurCall.make(mirror, arguments | added, lambda: call(*args, **kwargs | added))
        verification = verify_call(ours, _caller())
    finally:
        _busy.reset(token)
    if added:
        settings = ", ".join(f"{name}={value!r}" for name, value in added.items())
        note = f"To follow R, our call was made with {settings}. Pass that to get these numbers."
        verification = replace(verification, notes=(*verification.notes, note))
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
