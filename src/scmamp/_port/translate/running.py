"""Running a draft of the script, with each of its values checked against R's."""

import ast
import contextlib
import io
import statistics
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy

import scmamp
from scmamp import pmcmrplus, rbase, rstats
from scmamp._alerts import collecting
from scmamp._port.trace.calls import Captured
from scmamp._port.trace.run import MOST_RUNS, Run
from scmamp._port.translate.agreement import disagreement, with_r_numbers
from scmamp._port.translate.code import call, lambda_, mark, rebuilt, source_of, statement
from scmamp._port.translate.freezing import Freeze
from scmamp._port.translate.judge import Judgement, judge
from scmamp._port.translate.slicing import all_statements, blocks_of, own_parts
from scmamp.bridge._checking import OurCall
from scmamp.bridge._compare import Verdict
from scmamp.bridge._mirrors import by_r_name, mirrors
from scmamp.bridge._values import RValue
from scmamp.bridge._watch import watching
from scmamp.rbase._frozen import digest
from scmamp.rbase._values import from_r

#: So many runs of one statement are checked. The calls that they lead to all are.
_MOST_CHECKS = 100
#: The trial that is running in this thread, unless it is inside a mirrored call.
_running: ContextVar["Trial | None"] = ContextVar("running", default=None)


class Failure(BaseException):
    """An expression or statement does not do what R's did. The script's own `try` lets it pass."""

    def __init__(self, node: int, reason: str) -> None:
        self.node, self.reason = node, reason


@dataclass
class Memory:
    """The calls that earlier drafts made, which are not made or judged twice."""

    made: dict[tuple[Captured, str], OurCall] = field(default_factory=dict)
    judged: dict[tuple[Captured, str], Judgement] = field(default_factory=dict)
    #: The expressions that agreed with R, each with the number of its run.
    passed: set[tuple[int, int]] = field(default_factory=set)
    #: Whether a call agrees with R on the arguments that R gave it.
    agrees_as_recorded: Callable[[Captured], bool] = lambda call: False


class _NoFigures:
    """Takes the place of `rbase.Figures`, so that a trial writes none."""

    last = None

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


class Trial:
    """One run of a draft.

    With `checking`, each call is judged and hands on R's numbers, and each statement is compared
    with R's. Without, the script runs as it will for its user.
    """

    def __init__(self, run: Run, memory: Memory, checking: bool) -> None:
        self._run, self._memory, self._checking = run, memory, checking
        self._waiting: dict[int, list[Captured]] = defaultdict(list)
        for made in run.calls:
            if made.name in by_r_name():
                self._waiting[made.node].append(made)
        self._statements: list[ast.stmt] = []
        self._freezes: dict[str, Freeze] = {}
        self._nodes: list[int] = []
        self._current: list[ast.stmt] = []
        self._counts: Counter[object] = Counter()
        self._next_value: Counter[int] = Counter()
        #: The last value of each expression, to find the cause of a failure by.
        self._latest: dict[int, Any] = {}
        #: The last results of mirrored calls, which are judged as calls and not again as values.
        self._results: deque[Any] = deque(maxlen=1)
        #: For each of R's calls that the script made: ours with its statement, and the verdict.
        self.made: dict[Captured, tuple[OurCall, ast.stmt]] = {}
        self.judged: dict[Captured, Judgement] = {}
        #: For each frozen value, R's values by the digest of their inputs.
        self.frozen: dict[Freeze, dict[str, list[RValue]]] = defaultdict(dict)

    def run(self, body: list[ast.stmt], inputs: Path, output: Path) -> None:
        for one in all_statements(body):
            found = (mark(part, "freeze") for part in own_parts(one))
            self._freezes |= {freeze.key: freeze for freeze in found if freeze}
        source = source_of(ast.Module(self._watched(body), []))
        modules = {"np": np, "pd": pd, "scipy": scipy, "statistics": statistics, "r": rbase}
        ours = {"scmamp": scmamp, "pmcmrplus": pmcmrplus, "rstats": rstats}
        own = {
            "INPUTS": inputs,
            "OUTPUT": output,
            "frozen": self,
            "figures": _NoFigures(),
            "_trial": self,
        }
        token = _running.set(self)
        try:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                contextlib.suppress(SystemExit),
                collecting(),
                np.errstate(all="ignore"),
            ):
                console = rbase.Console()
                try:
                    exec(source, modules | ours | own | {"console": console})
                finally:
                    console.close()
        finally:
            _running.reset(token)

    # The draft, with calls of the methods below ---------------------------------------------------

    def _watched(self, block: list[ast.stmt]) -> list[ast.stmt]:
        made: list[ast.stmt] = []
        for one in block:
            if isinstance(one, ast.Pass | ast.Global | ast.Nonlocal):
                made.append(one)
                continue
            self._statements.append(one)
            wrapper = statement("with _trial.at({}): pass", len(self._statements) - 1)
            wrapper.body = [self._copy(one)]
            if variable := mark(one, "checks"):
                wrapper.body.append(statement(f"_trial.check({{}}, {variable})", mark(one, "node")))
            made.append(wrapper)
        return made or [ast.Pass()]

    def _copy(self, one: ast.stmt) -> ast.stmt:
        checked = {mark(one, "checks_value"), *mark(one, "checks_parts", ())}
        targets = [*getattr(one, "targets", ()), getattr(one, "target", None)]

        def wrapped(old: ast.AST, new: ast.AST) -> ast.AST:
            for node in () if any(old is t for t in targets) else mark(old, "nodes", ()):
                is_checked = node in checked
                is_free = bool(mark(old, "is_free"))
                new = call("_trial.see", node, lambda_([], new), is_checked, is_free)
            return new

        inner = {id(block): self._watched(block) for block in blocks_of(one) if block}
        parts: dict[str, Any] = {}
        for name, value in ast.iter_fields(one):
            if name == "handlers":
                parts[name] = [
                    ast.ExceptHandler(h.type, None, inner.get(id(h.body), [ast.Pass()]))
                    for h in value
                ]
            elif name == "body":
                parts[name] = inner.get(id(value), [ast.Pass()])
            else:
                parts[name] = inner.get(id(value)) or rebuilt(value, wrapped)
        return type(one)(**parts)

    @contextlib.contextmanager
    def at(self, number: int) -> Iterator[None]:
        one = self._statements[number]
        self._current.append(one)
        try:
            with self._in(mark(one, "node", 0)):
                yield
        finally:
            self._current.pop()

    @contextlib.contextmanager
    def _in(self, node: int) -> Iterator[None]:
        self._nodes.append(node)
        try:
            yield
        except Exception as error:
            seen = self._run.nodes.get(node)
            failed_in_r = seen is not None and any(
                p.ended < p.started <= MOST_RUNS for p in seen.walk()
            )
            is_caught = seen is not None and any(
                a.is_call("try", "tryCatch") for a in seen.ancestors()
            )
            if not node or _running.get() is None or (failed_in_r and is_caught):
                raise
            reason = f"in Python it fails with {type(error).__name__}: {error}".rstrip(".")
            raise self._blamed(Failure(node, reason)) from error
        finally:
            self._nodes.pop()

    def see(self, node: int, compute: Callable[[], Any], is_checked: bool, is_free: bool) -> Any:
        with self._in(node):
            value = compute()
        if (
            is_free and self._checking
        ):  # It need not be R's, as a random draw, but what follows can be checked on R's.
            self._counts["draws", node] += 1
            return from_r(self._run.values(self._run.nodes[node])[self._counts["draws", node] - 1])
        self._latest[node] = value
        if is_checked:
            self.check(node, value)
        return value

    def check(self, node: int, value: Any) -> None:
        self._counts[node] += 1
        run = node, self._counts[node]
        is_due = self._checking and run[1] <= _MOST_CHECKS and _running.get() is not None
        if is_due and run not in self._memory.passed:
            if problem := self._problem(node, value):
                raise self._blamed(Failure(node, problem))
            self._memory.passed.add(run)

    def _problem(self, node: int, value: Any) -> str | None:
        """The script may leave out some of R's runs, so a value can be any of those that follow."""
        seen = self._run.nodes[node]
        if not 0 < seen.kept == min(seen.ended, MOST_RUNS) or any(
            value is one for one in self._results
        ):
            return None
        values = self._run.values(seen)
        start = min(max(self._next_value[node], self._counts[node] - 1), len(values) - 1)
        for place in [*range(start, len(values)), *range(start)]:
            if disagreement(value, values[place]) is None:
                self._next_value[node] = place + 1
                return None
        return disagreement(value, values[start])

    def _blamed(self, failure: Failure) -> Failure:
        """The failure of the innermost part that had already gone wrong, or else this one."""
        whole = self._run.nodes[failure.node]
        for part in reversed(list(whole.walk())[1:] if self._checking else []):
            if part.id in self._latest and (
                problem := self._problem(part.id, self._latest[part.id])
            ):
                return Failure(part.id, problem)
        return failure

    # In place of rbase.Frozen ---------------------------------------------------------------------

    def value(self, line: str, *inputs: Any) -> Any:
        freeze, key = self._freezes[line], digest(inputs)
        known = self.frozen[freeze]
        if self._counts[line] < len(freeze.values) and _running.get() is not None:
            known.setdefault(key, []).append(freeze.values[self._counts[line]])
            self._counts[line] += 1
        if key not in known:
            raise Failure(self._nodes[-1], "Python comes to it more often than R did")
        return from_r(known[key][-1])

    def stand_in(self, *inputs: Any) -> str:
        return digest(inputs)

    # Mirrored calls -------------------------------------------------------------------------------

    def expect(self, made: Captured) -> None:
        """The next call is this one of R's, wherever R made it."""
        self._waiting = defaultdict(list, {0: [made]})

    def call(
        self, function: Any, original: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        waiting = (made for node in reversed(self._nodes) for made in self._waiting[node])
        captured = next((m for m in waiting if by_r_name()[m.name].function is function), None)
        # R's lm is our aov, and is judged by the values and the calls that come of it.
        is_lm = any(self._run.nodes[node].is_call("lm") for node in self._nodes[-1:] if node)
        if function is rstats.aov and is_lm:
            return original(*args, **kwargs)
        if captured is None and not self._checking:
            return original(*args, **kwargs)
        if captured is None:
            raise Failure(self._nodes[-1], f"Python calls {function.__name__} where R did not")
        next(calls for calls in self._waiting.values() if captured in calls).remove(captured)
        mirror = by_r_name()[captured.name]
        arguments = mirror.bind(*args, **kwargs)
        arguments.pop("ax", None)
        key = captured, digest(arguments, digits=17)
        token = _running.set(None)
        try:
            if key not in self._memory.made:
                self._memory.made[key] = OurCall.make(
                    mirror, arguments, lambda: original(*args, **kwargs)
                )
                _release(self._memory.made[key])
            ours = self._memory.made[key]
            self.made[captured] = ours, self._current[-1]
            if self._checking:
                self._judge(captured, ours, key)
        finally:
            _running.reset(token)
        self._results.append(
            with_r_numbers(ours.result, captured.value if self._checking else RValue("list"))
        )
        return self._results[-1]

    def _judge(self, captured: Captured, ours: OurCall, key: tuple[Captured, str]) -> None:
        if key not in self._memory.judged:
            self._memory.judged[key] = judge(captured, ours)
        self.judged[captured] = found = self._memory.judged[key]
        is_translated = self._nodes[-1] != 0
        if (
            found.verification.verdict is Verdict.MISMATCH
            and is_translated
            and self._memory.agrees_as_recorded(captured)
        ):
            raise self._blamed(
                Failure(self._nodes[-1], "its translated arguments are not exactly R's")
            )


def _release(ours: OurCall) -> None:
    if ours.mirror.is_plot:
        from scmamp.plots._figure import release

        release(ours.result)


def intercepting() -> AbstractContextManager[None]:
    """Inside the block, a trial sees the mirrored calls that its draft makes."""
    return watching(mirrors(), _intercept)


def _intercept(function: Any, original: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    trial = _running.get()
    return (
        original(*args, **kwargs) if trial is None else trial.call(function, original, args, kwargs)
    )
