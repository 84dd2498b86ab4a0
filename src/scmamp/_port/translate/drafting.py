"""From a study's run to its script: draft, run, learn from the first failure, and draft again."""

import ast
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scmamp._port.trace.calls import Captured
from scmamp._port.trace.run import Run
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import NoRule, call, mark, marked
from scmamp._port.translate.context import Lessons, Remark
from scmamp._port.translate.expressions import ran
from scmamp._port.translate.files import Files
from scmamp._port.translate.freezing import Freeze
from scmamp._port.translate.judge import PRINTERS, left_out, resting_on
from scmamp._port.translate.recorded import recorded_call
from scmamp._port.translate.rules.statistics import WRAPPERS
from scmamp._port.translate.running import Failure, Memory, Trial, intercepting
from scmamp._port.translate.slicing import Graph, all_statements, is_frozen, own_parts, sliced
from scmamp._port.translate.translator import BrokenFunction, Translator
from scmamp.bridge._checking import OurCall
from scmamp.bridge._compare import Verdict, touching
from scmamp.bridge._mirrors import by_r_name
from scmamp.bridge._record import Verification
from scmamp.bridge._values import RValue

#: The names and classes by which a test of another package is known.
_TEST_NAME = re.compile(r"(?i)test$|test[._]|post.?hoc|anova|nemenyi|friedman|kruskal|wilcox|tukey")
_TEST_CLASSES = {"htest", "pairwise.htest", "anova", "PMCMR", "rstatix_test", "TukeyHSD", "mc"}
#: The tracer follows the tests of these, or they have none.
_NOT_OTHERS = ("", "own", "base", "stats", "scmamp", "PMCMRplus", "PMCMR", "testthat", "magrittr")


@dataclass(frozen=True)
class Step:
    """One call of the study, and what became of it."""

    call: Captured
    verification: Verification
    #: R's value as it was compared, and the call as the finished script makes it.
    theirs: RValue | None = None
    ours: OurCall | None = None
    #: Whether the script computes all that leads to it from the inputs.
    is_live: bool = False
    #: Why the script does not make it.
    left_out: str | None = None


@dataclass(frozen=True)
class Draft:
    """A script that has run, and agreed with R at each step."""

    body: list[ast.stmt]
    steps: list[Step]
    #: Each frozen value, by the digest of its inputs.
    frozen: dict[Freeze, dict[str, list[RValue]]]
    remarks: list[Remark]
    #: The files for ``inputs``, by name.
    inputs: dict[str, Path]

    @property
    def uses_frozen(self) -> bool:
        parts = (part for one in all_statements(self.body) for part in own_parts(one))
        return any(isinstance(part, ast.Name) and part.id == "frozen" for part in parts)


class Drafter:
    def __init__(self, run: Run, arguments: Sequence[str], folder: Path) -> None:
        self._run, self._arguments, self._folder = run, arguments, folder
        self._files, self._lessons = Files(run), Lessons()
        self._memory = Memory(agrees_as_recorded=self._agrees_as_recorded)
        self._calls = sorted([*run.calls, *_other_tests(run)], key=lambda made: made.statement)
        statements = (one for listed in run.statements.values() for one in listed)
        self._failed_in_r = {one.node.id for one in statements if one.error is not None}
        self._recorded: dict[Captured, tuple[ast.stmt, Trial] | str] = {}
        for name, source in self._files.inputs.items():
            (folder / "inputs" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / "inputs" / name)

    def draft(self) -> Draft:
        with intercepting():
            return self._draft()

    def _draft(self) -> Draft:
        failures: dict[str, Failure] = {}
        while True:
            translator = Translator(self._run, self._files, self._lessons, self._arguments)
            try:
                whole = translator.study()
                source = "\n".join(ast.dump(one) for one in whole)
                if source in failures:  # The lesson changed nothing, so the next one is due.
                    raise failures[source]
                body, dropped = sliced(whole)
                checked = self._tried(body, checking=True)
                self._demand_guards(body, checked)
                final = self._tried(body, checking=False)
            except BrokenFunction as broken:
                self._lessons.failed[broken.node.id] = broken.reason
            except Failure as failure:
                failures[source] = failure
                self._learn(failure)
            else:
                break
        remarks = translator.remarks + [self._remark(one) for one in dropped if mark(one, "node")]
        steps, tail = self._steps(body, checked, final)
        frozen = {f: final.frozen.get(f, {}) for f in _freezes(body)}
        for found in self._recorded.values():
            frozen |= found[1].frozen if not isinstance(found, str) and found[0] in tail else {}
        return Draft(body + tail, steps, frozen, sorted(set(remarks)), self._files.inputs)

    def _tried(self, body: list[ast.stmt], checking: bool) -> Trial:
        shutil.rmtree(self._folder / "output", ignore_errors=True)
        (self._folder / "output").mkdir()
        trial = Trial(self._run, self._memory, checking)
        trial.run(body, self._folder / "inputs", self._folder / "output")
        return trial

    def _demand_guards(self, body: list[ast.stmt], trial: Trial) -> None:
        """A call that the script does not reach gets R's arguments, which must not go stale."""
        parts = (part for one in all_statements(body) for part in own_parts(one))
        guarded = {node for part in parts for node in mark(part, "guards", ())}
        for made in self._run.calls:
            is_missed = made.name in by_r_name() and made not in trial.made
            if is_missed and made.node not in guarded and made.statement not in self._failed_in_r:
                raise Failure(made.node or made.statement, "Python does not make its call")

    def _learn(self, failure: Failure) -> None:
        """Try in turn a more general translation, freezing, and freezing more."""
        lessons, node = self._lessons, self._run.nodes[failure.node]
        changed = {part.id for part in (*node.walk(), *node.ancestors())}
        self._memory.passed = {run for run in self._memory.passed if run[0] not in changed}
        if node.id not in lessons.general:
            lessons.general |= {part.id for part in node.walk()}
        elif node.id not in lessons.failed:
            lessons.failed[node.id] = failure.reason.replace(str(self._folder), ".")
        elif node.id not in lessons.unfreezable:
            lessons.unfreezable.add(node.id)
        else:
            outer = next((a for a in node.ancestors() if a.id not in lessons.unfreezable), None)
            if outer is None:
                raise RuntimeError(
                    f"{node.place} can be neither translated nor frozen: {failure.reason}."
                )
            lessons.failed.setdefault(outer.id, failure.reason)
            lessons.unfreezable.add(outer.id)

    def _remark(self, dropped: ast.stmt) -> Remark:
        node = self._run.nodes[mark(dropped, "node")]
        what = "the data of that plot" if mark(dropped, "role") == "plot data" else node.text
        return Remark(node.place, f"{what}, since it shows no result and would need a frozen value")

    def _as_recorded(self, made: Captured) -> tuple[ast.stmt, Trial] | str:
        """A statement that makes a call on R's arguments and its trial, or why there is none."""
        if made not in self._recorded:
            try:
                tree = recorded_call(made, self._calls.index(made) + 1)
                shows = "figures.add" if by_r_name()[made.name].is_plot else "print"
                one = ast.Expr(tree if made.name in PRINTERS else call(shows, tree))
                trial = Trial(self._run, self._memory, checking=True)
                trial.expect(made)
                trial.run([one], self._folder / "inputs", self._folder / "output")
                self._recorded[made] = (
                    marked(one, remarks=[f"{made.source}: {made.code.strip()}"]),
                    trial,
                )
            except NoRule as reason:
                self._recorded[made] = str(reason)
            except Exception as error:
                self._recorded[made] = f"here it fails with {type(error).__name__}: {error}"
        return self._recorded[made]

    def _agrees_as_recorded(self, made: Captured) -> bool:
        found = self._as_recorded(made)
        return (
            not isinstance(found, str)
            and found[1].judged[made].verification.verdict is not Verdict.MISMATCH
        )

    def _nested(self, outer: Captured, earlier: list[Step]) -> Iterator[Verification]:
        """The calls among a call's arguments, each with the faults of the field that is taken."""
        for part in list(self._run.nodes[outer.node].walk())[1:]:
            step = (
                next((s for s in reversed(earlier) if s.call.node == part.id), None)
                if part.watched
                else None
            )
            if step is None:
                continue
            faults = step.verification.r_faults
            if part.parent is not None and part.parent.is_call("$"):
                faults = tuple(touching(str(part.parent[1].value), faults))
            yield replace(step.verification, r_faults=faults)

    def _steps(
        self, body: list[ast.stmt], checked: Trial, final: Trial
    ) -> tuple[list[Step], list[ast.stmt]]:
        """What became of each call, and the statements for those that the script does not reach."""
        graph, steps, tail = Graph(body), list[Step](), []
        upstream = {one: graph.upstream([one]) for _, one in checked.made.values()}
        earlier: dict[ast.stmt, dict[object, Verification]] = {one: {} for one in upstream}
        for made in self._calls:
            if made in checked.judged:
                judged, one = checked.judged[made], checked.made[made][1]
                feeding = graph.feeding(one, made.node) & earlier.keys()
                sources = [found for source in feeding for found in earlier[source].values()]
                sources += self._nested(made, steps)
                verification = resting_on(judged.verification, sources)
                earlier[one][verification.verdict, verification.r_faults] = verification
                is_live = not any(map(is_frozen, upstream[one]))
                ours = final.made.get(made, checked.made[made])[0]
                steps.append(Step(made, verification, judged.theirs, ours, is_live))
                continue
            reason = f"pyscmamp does not mirror {made.name}"
            found = self._as_recorded(made) if made.name in by_r_name() else reason
            if isinstance(found, str):
                reason = f"{found.rstrip('.')}."
                steps.append(Step(made, left_out(made, reason).verification, left_out=reason))
            else:
                judged = found[1].judged[made]
                steps.append(Step(made, judged.verification, judged.theirs, found[1].made[made][0]))
                tail.append(found[0])
        if tail:
            marked(
                tail[0],
                heading="The calls inside the frozen lines, on the arguments that R gave them.",
            )
        return steps, tail


def _freezes(body: list[ast.stmt]) -> Iterator[Freeze]:
    for one in all_statements(body):
        yield from filter(None, (mark(part, "freeze") for part in own_parts(one)))


def _other_tests(run: Run) -> Iterator[Captured]:
    """The tests of packages that the tracer does not follow, by their names and what they gave."""
    followed = {made.node for made in run.calls}
    traced = {made.name for made in run.calls}
    statements = {one.node: None for listed in run.statements.values() for one in listed}
    for top in statements:
        for node in top.walk():
            name = f"{node.package}::{node.name}" if node.package else node.name
            is_followed = name in traced or (node.id in followed and node.name in WRAPPERS)
            if _is_other_test(node) and not is_followed and not node.unmade:
                yield Captured(name, node.place.file, node.place.first, node.text, node.id, top.id)


def _is_other_test(node: Node) -> bool:
    if (
        node.kind != "call"
        or node.package in _NOT_OTHERS
        or node.started > node.ended
        or not ran(node)
    ):
        return False

    def is_result(part: Node) -> bool:
        return part.shape is not None and bool(_TEST_CLASSES & set(part.shape.classes))

    # A function that is given a test's result and hands it on is no test.
    return bool(_TEST_NAME.search(node.name)) or (
        is_result(node) and not any(map(is_result, node.children))
    )
