"""``scmamp recheck``: a Python port of a study, compared without R to the values that R gave."""

import contextlib
import io
import json
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from scmamp._alerts import collecting
from scmamp._port.scipy_calls import R_FUNCTIONS, watching_scipy
from scmamp.bridge._checking import OurCall
from scmamp.bridge._compare import FieldCheck, Tolerance, Tolerances, Verdict, compare
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import by_r_name, mirrors, python_name
from scmamp.bridge._render import one_line
from scmamp.bridge._values import RValue
from scmamp.bridge._watch import watching

#: These repeat the names of the variables, which a port is free to choose.
_ECHOES = ("data.name", "model")
_SCIPY = Tolerance(relative=1e-6, reason="SciPy has its own approximations of some distributions.")
_inside_call = ContextVar("inside_call", default=False)


@dataclass(eq=False)
class _Made:
    """A call that the script made."""

    name: str
    #: R's functions that it can stand for.
    r_functions: set[str]
    source: str
    #: Its result as it was before the script could change it.
    result: RValue
    tolerances: Tolerances
    #: SciPy's results have other fields than R's, but for the p-value.
    has_only_p: bool = False

    def problems(self, value: dict[str, Any] | None) -> list[FieldCheck] | None:
        """The fields that differ from a recorded value. None if there is no such value."""
        if value is None:
            return None
        theirs = RValue.from_json(value)
        if self.has_only_p:
            theirs = theirs.values[theirs.attribute("names").index("p.value")]
        checks = compare(self.result, theirs, self.tolerances)
        wrong = (check for check in checks if check.verdict is Verdict.MISMATCH)
        return [check for check in wrong if check.field.partition("/")[0] not in _ECHOES]


def _of_ours(call: OurCall, source: str) -> _Made:
    function = call.mirror.function
    names = {name for name, mirror in by_r_name().items() if mirror.function is function}
    tolerances = call.mirror.tolerances_for(call.result, call.arguments)
    return _Made(
        python_name(function), names, source, encode(call.viewed(), matrix=True), tolerances
    )


def recheck_command(folder: Path, script: Path | None) -> int:
    """The status is 0 if every call is accounted for, 1 if not, and 2 if the script fails."""
    script = script or folder / "study.py"
    recorded = _recorded_calls(folder)
    if not script.is_file():
        raise ValueError(f"{script} is not a file.")
    made, error = _run(script)
    outcomes = list(_outcomes(recorded, made))
    for word, text in outcomes:
        print(one_line(f"  {word:<13} {text}"))
    words = [word for word, _ in outcomes]
    counts = ", ".join(f"{word.lower()} {words.count(word)}" for word in dict.fromkeys(words))
    print(
        f"{len(recorded)} call{'s' * (len(recorded) != 1)} recorded from R: "
        f"{counts or 'none made'}."
    )
    if error is not None:
        print(f"scmamp recheck: {script} stopped: {error}", file=sys.stderr)
        return 2
    return int("DIFFERS" in words or "MISSING" in words)


def _recorded_calls(folder: Path) -> list[dict[str, Any]]:
    file = folder / "r_values.json"
    if not file.is_file():
        is_older = (folder / "parity.json").is_file()
        remedy = (
            "An earlier pyscmamp wrote it: port the study again."
            if is_older
            else "Give the folder that `scmamp port` wrote."
        )
        raise ValueError(f"{folder} holds no r_values.json. {remedy}")
    try:
        return list(json.loads(file.read_bytes())["calls"])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{file} is damaged ({error}). Port the study again.") from None


def _run(script: Path) -> tuple[list[_Made], str | None]:
    """Run a script as Python would. What it prints is not shown."""
    made: list[_Made] = []

    def intercept(
        function: Any, original: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if _inside_call.get():
            return original(*args, **kwargs)
        mirror, token = mirrors()[function], _inside_call.set(True)
        try:
            call = OurCall.make(
                mirror, mirror.bind(*args, **kwargs), lambda: original(*args, **kwargs)
            )
            made.append(_of_ours(call, _line_in(script)))
        finally:
            _inside_call.reset(token)
        return call.result

    def note(name: str, p_values: Any) -> None:
        for p in () if _inside_call.get() else np.ravel(p_values).tolist():
            about = f"scipy.stats.{name}", {R_FUNCTIONS[name]}, _line_in(script)
            made.append(_Made(*about, encode(p), {"*": _SCIPY}, has_only_p=True))

    error, argv, path = None, sys.argv, list(sys.path)
    sys.argv = [str(script)]
    sys.path.insert(0, str(script.resolve().parent))
    try:
        with (
            contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")),
            contextlib.chdir("."),
            collecting(),
            watching(mirrors(), intercept),
            watching_scipy(note) if b"scipy" in script.read_bytes() else contextlib.nullcontext(),
        ):
            runpy.run_path(str(script.resolve()), run_name="__main__")
    except SystemExit as stop:
        error = str(stop.code) if stop.code else None
    except Exception as failure:
        lines = [
            f.lineno
            for f in traceback.extract_tb(failure.__traceback__)
            if Path(f.filename) == script.resolve()
        ]
        error = f"{type(failure).__name__}: {failure}" + "".join(
            f" (line {line})" for line in lines[-1:]
        )
    finally:
        sys.argv, sys.path[:] = argv, path
    return made, error


def _line_in(script: Path) -> str:
    frames = traceback.extract_stack()
    lines = [frame.lineno for frame in frames if Path(frame.filename) == script.resolve()]
    return f"{script.name}:{lines[-1]}" if lines else script.name


def _outcomes(recorded: list[dict[str, Any]], made: list[_Made]) -> Iterator[tuple[str, str]]:
    """Each of R's calls is paired with one of the script's that agrees, in any order."""
    unused = list(made)
    found: dict[int, tuple[str, str]] = {}

    def candidates(entry: dict[str, Any], among: list[_Made]) -> list[_Made]:
        return [one for one in among if entry["r_function"] in one.r_functions]

    for number, entry in enumerate(recorded):
        # R's call may be a repetition that the script has no need of.
        for one in [
            *candidates(entry, unused),
            *(c for c in candidates(entry, made) if c not in unused),
        ]:
            if word := _agreement(entry, one):
                found[number] = word, one.source
                unused = [other for other in unused if other is not one]
                break
    for number, entry in enumerate(recorded):
        name = f"{entry['source']} {entry['r_function']}"
        if number in found:
            yield found[number][0], f"{name} ({found[number][1]})"
        elif not entry["is_mirrored"] or (entry["theirs"] is None and entry["ours"] is None):
            yield (
                "not compared",
                f"{name}: "
                + ("R gave no value" if entry["is_mirrored"] else "pyscmamp does not mirror it"),
            )
        elif others := candidates(entry, unused):
            unused.remove(others[0])
            first = (others[0].problems(entry["theirs"] or entry["ours"]) or [])[0]
            yield (
                "DIFFERS",
                f"{name} ({others[0].source}): {first.field or 'the value'} is {first.detail}",
            )
        else:
            yield "MISSING", name
    for one in unused:
        yield "not in R", f"{one.name} ({one.source})"


def _agreement(entry: dict[str, Any], one: _Made) -> str | None:
    if one.problems(entry["theirs"]) == []:
        return "agrees"
    if one.problems(entry["ours"]) == []:
        return "as ported"
    return None
