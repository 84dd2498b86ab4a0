"""Translating a whole study: its top-level statements, its functions, and the files it sources."""

import ast
from collections.abc import Callable, Sequence

from scmamp._port.trace.run import Run
from scmamp._port.trace.shapes import ARRAY, UNKNOWN, Shape
from scmamp._port.trace.syntax import ASSIGNING, Node, Statement
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    lambda_,
    marked,
    py,
    statement,
    usual_form,
)
from scmamp._port.translate.context import IN_PLACE, Lessons, Remark, Scope
from scmamp._port.translate.expressions import ran, result_shape
from scmamp._port.translate.files import Files
from scmamp._port.translate.rules.applying import items
from scmamp._port.translate.rules.statistics import mirror_of
from scmamp._port.translate.statements import DISCARD, PRINT, RETURN, Goal, Statements, note
from scmamp.bridge._mirrors import SUMMARIES, python_name

#: R's summaries as the helpers that repeat them to the last bit.
_EXACT = {"mean": "r.mean", "sum": "r.sum", "sd": "r.sd", "var": "r.var"}


class BrokenFunction(Exception):
    """A function cannot be translated, so the study must be translated again without it."""

    def __init__(self, node: Node, reason: str) -> None:
        self.node, self.reason = node, reason


class Translator(Statements):
    """One draft of the script, in the light of what the earlier ones taught."""

    def __init__(self, run: Run, files: Files, lessons: Lessons, arguments: Sequence[str]) -> None:
        super().__init__(run, files, lessons, arguments)
        #: A function's body waits until the variables that it can see are known.
        self._waiting: list[Callable[[], None]] = []
        self._defined: dict[str, Node] = {}

    def study(self) -> list[ast.stmt]:
        made = self._file(self.run.statements[None], PRINT)
        while self._waiting:
            self._waiting.pop(0)()
        return [*self.opening.values(), *made]

    def _file(self, statements: list[Statement], goal: Goal) -> list[ast.stmt]:
        made = []
        for one in statements:
            made += self.placed(one.node, self._top_level(one, goal))
            self.freezer.existing |= one.changes.keys()
        return made

    def _top_level(self, one: Statement, goal: Goal) -> list[ast.stmt]:
        if one.error is not None and one.node.id not in self.run.statements:
            self.remarks.append(
                Remark(one.node.place, f"{one.node.text}, which failed in R: {one.error}")
            )
            guards = [self.guard(one.node, "it failed in R")] if self._made_calls(one.node) else []
            return [note(f"This failed in R: {one.node.text}"), *guards]
        try:
            made = self.statement(one.node, goal)
            if self._has_hidden_effect(one, made):
                raise NoRule("it makes variables that its code does not assign")
            return made
        except NoRule as reason:
            if self.scope is not self.top:
                raise
            return self._frozen_whole(one, str(reason))

    def _has_hidden_effect(self, one: Statement, made: list[ast.stmt]) -> bool:
        parts = [*one.node.walk(), *self.freezer.reached(one.node)]
        assigned = {part[0].root.name for part in parts if part.is_call(*ASSIGNING)}
        assigned |= {part[0].value for part in parts if part.is_call("for")}
        assigned |= {part.root.name for part in parts if part.is_call("[", *IN_PLACE)}
        in_python = {
            t.id for s in made for t in getattr(s, "targets", ()) if isinstance(t, ast.Name)
        }
        return any(self.names[name] not in in_python for name in one.changes.keys() - assigned)

    def _made_calls(self, node: Node) -> bool:
        return any(
            made.statement == node.id and made.error is None and made.arguments
            for made in self.run.calls
        )

    def _frozen_whole(self, one: Statement, reason: str) -> list[ast.stmt]:
        """Each variable that a statement changed, frozen. All are guarded before any changes."""
        self.note_lost_output(one.node)
        targets, values = [], []
        for name, node in one.changes.items():
            is_assigned = one.node.is_call(*ASSIGNING) and one.node[0].root.name == name
            kept, shape = self.run.values(one.node if is_assigned else node), node.shape or UNKNOWN
            if not kept or shape.kind in (
                "other",
                "plot",
                "formula",
                "function",
                "array",
                "unknown",
            ):
                tree, shape = self.freezer.stand_in(one.node), Shape("other")
            else:
                tree = self.freezer.value(node, reason, kept[-1:], of=one.node)
            targets.append(py(self.names[name]))
            values.append(tree)
            self.top.known[name] = Code(py("None"), shape)
        made = [self.guard(one.node, reason)] if self.has_statistics(one.node) else []
        if len(targets) == 1:
            made.append(ast.Assign(targets, values[0]))
        elif targets:
            made += [
                marked(
                    ast.Assign([py("{}", tuple(targets))], py("{}", tuple(values))), is_joint=True
                )
            ]
        return [marked(part, node=one.node.id) for part in made] or self.left_out(one.node, reason)

    def _handlers(self) -> dict[str, Callable[[Node, Goal], list[ast.stmt]]]:
        loops = dict.fromkeys(("walk", "lapply", "sapply"), self._each)
        return super()._handlers() | loops | {"source": self._source}

    def _source(self, node: Node, goal: Goal) -> list[ast.stmt]:
        if node.id not in self.run.statements:
            return self.left_out(node, "R did not run it")
        statements = self.run.statements[node.id]
        if self.scope is not self.top:
            raise NoRule("it runs a file inside a function")
        statements = list({one.node: one for one in statements}.values())
        made = self._file(statements, DISCARD)
        return [marked(note(f"From {statements[0].node.place.file}"), introduces=made), *made]

    # Functions -----------------------------------------------------------------------------------

    def _assignment(self, node: Node, goal: Goal) -> list[ast.stmt]:
        if node[0].kind == "name" and node[1].is_call("~"):  # It is translated where it is used.
            self.scope.known[node[0].name] = Code(py("None"), Shape("formula"))
            return [ast.Assign([py(self.names[node[0].name])], self.freezer.stand_in(node[1]))]
        if node[0].kind != "name" or not node[1].is_call("function"):
            return super()._assignment(node, goal)
        name, function = node[0].name, node[1]
        if self._defined.get(name) is function:  # Its file is sourced again.
            return []
        self.scope.functions[name] = self._defined[name] = function
        self.scope.known[name] = Code(py("None"), Shape("function"))
        if function.id in self.lessons.failed:
            return []
        definition, outer = self._definition(self.names[name], function), self.scope

        def fill() -> None:
            earlier = len(self.remarks)
            try:
                with self.inside(outer):
                    definition.body = self._body(function, (), self._is_procedure(name))
            except NoRule as reason:
                raise BrokenFunction(function, str(reason)) from None
            if not ran(function[-1]):  # Nothing is missed of a function that the study never calls.
                del self.remarks[earlier:]

        self._waiting.append(fill)
        return [definition]

    def _is_procedure(self, name: str) -> bool:
        """Whether no call of a function uses or prints its value."""
        uses = [n for n in self.run.nodes.values() if n.name == name and not _is_target(n)]
        return all(
            use.kind == "call" and _is_discarded(use)
            for use in uses
            if use.parent or use.kind == "call"
        )

    def _definition(self, name: str, function: Node) -> ast.FunctionDef:
        parameters, has_default, has_dots = [], False, False
        defaults = []
        for label, default in function.arguments[:-1]:
            has_default |= default.kind != "empty"
            has_dots |= label == "..."
            if label == "...":
                parameters.append("*args")
            elif has_default:
                parameters.append(f"{self.names[label]}={{}}")
                defaults.append(self.value(default).tree if _is_fixed(default) else py("None"))
            else:
                parameters.append(self.names[label])
        listed = ", ".join(parameters + ["**kwargs"] * has_dots)
        definition: ast.FunctionDef = statement(f"def {name}({listed}): pass", *defaults)
        return marked(definition, function=function.id)

    def _scope_of(self, function: Node, given: Sequence[Shape]) -> Scope:
        labels = [label for label, _ in function.arguments[:-1]]
        scope = Scope([function[-1]], self.scope, labels)
        for place, label in enumerate(labels):
            reads = (n.shape for n in function[-1].walk() if n.kind == "name" and n.name == label)
            shape = given[place] if place < len(given) else next(filter(None, reads), UNKNOWN)
            if (
                any(n.is_call(label) and n.package != "base" for n in function[-1].walk())
                and shape is UNKNOWN
            ):
                shape = Shape("function")
            scope.known[label] = Code(py("None"), shape, plain=shape is ARRAY)
        return scope

    def _body(self, function: Node, given: Sequence[Shape], is_procedure: bool) -> list[ast.stmt]:
        if function.id in self.lessons.failed:
            raise NoRule(self.lessons.failed[function.id])
        if any(
            part.is_call("substitute", "match.call", "UseMethod", "on.exit")
            for part in function.walk()
        ):
            raise NoRule("it depends on how it is called")
        scope = self._scope_of(function, given)
        scope.is_procedure = is_procedure
        made: list[ast.stmt] = []
        for name in sorted(scope.outer):
            is_global = self.scope.owner(name) in (self.top, None)
            made.append((ast.Global if is_global else ast.Nonlocal)([self.names[name]]))
        with self.inside(scope):
            for label, default in function.arguments[:-1]:
                variable = py(self.names[label])
                if default.kind != "empty" and not _is_fixed(default):
                    value = usual_form(self.value(default))
                    made.append(statement("if {0} is None: {0} = {1}", variable, value))
                if label in scope.mutated and scope.known[label].kind in (
                    "vector",
                    "matrix",
                    "frame",
                    "list",
                ):
                    made.append(statement("{0} = {0}.copy()", variable))
            return made + self.block(function[-1], DISCARD if is_procedure else RETURN)

    def function(self, node: Node, *given: Shape) -> tuple[ast.expr, Shape]:
        if not node.is_call("function"):
            return self._named_function(node)
        body = function_body = node[-1]
        while body.is_call("{", "return") and len(body.arguments) == 1:
            body = body[0]
        is_plain = all(
            label != "..." and default.kind == "empty" for label, default in node.arguments[:-1]
        )
        is_simple = not body.is_call("{", "for", "while", "tryCatch", "switch", "if") and not any(
            p.is_call(*ASSIGNING) for p in body.walk()
        )
        if is_plain and is_simple:
            earlier = len(self.prelude)
            try:
                with self.inside(self._scope_of(node, given)):
                    made = self.translated(body)
                if isinstance(made, Code) and len(self.prelude) == earlier:
                    made = usual_form(made)
                    return lambda_(
                        (self.names[label] for label, _ in node.arguments[:-1]), made
                    ), made.shape
            except NoRule:
                pass
            del self.prelude[earlier:]
        if self.masks:
            raise NoRule("it defines a function inside a verb")
        definition = self._definition(self.names.new(f"step_{node.place.first}"), node)
        definition.body = self._body(node, given, False)
        self.prelude.append(definition)
        return py(definition.name), result_shape(function_body)

    def _named_function(self, node: Node) -> tuple[ast.expr, Shape]:
        """A function that is passed by its name."""
        if node.kind == "name" and self.scope.owner(node.name):
            definition = self.scope.function(node.name)
            if definition is not None or self.value(node).kind == "function":
                return self.value(node).tree, result_shape(
                    definition[-1]
                ) if definition else UNKNOWN
        if (mirror := mirror_of(self, node)) is not None:
            return marked(py(python_name(mirror.function)), is_statistic=True), Shape("result")
        name = node[1].value if node.is_call("::") else node.name or node.value
        is_for_mirror = node.parent is not None and mirror_of(self, node.parent) is not None
        summaries = {full.partition("::")[2]: source for full, (source, _) in SUMMARIES.items()}
        known = summaries if is_for_mirror else summaries | _EXACT | {"length": "len"}
        if name not in known:
            raise NoRule(f"there is no rule for {name} as an argument")
        return py(known[name]), Shape("scalar", "double")

    def _each(self, node: Node, goal: Goal) -> list[ast.stmt]:
        """``lapply`` and its like are a loop where nothing is done with their value."""
        is_loop = goal.to == "discard" or (goal.to == "print" and not node.visible)
        if (
            not is_loop
            or len(node.arguments) != 2
            or not node[1].is_call("function")
            or len(node[1].arguments) != 2
        ):
            return self._plain(node, goal)
        function, over = node[1], self.value(node[0])
        scope = self._scope_of(function, [over.shape.item])
        scope.is_procedure = True
        variable = py(self.names[function.arguments[0][0]])
        is_apart = not any(self.scope.owner(name) for name in scope.assigned) and not scope.outer
        if is_apart and not any(part.is_call("return") for part in function.walk()):
            with self.inside(scope):
                return [ast.For(variable, items(over), self.block(function[-1], DISCARD), [])]
        definition = self._definition(self.names.new(f"step_{node.place.first}"), function)
        definition.body = self._body(function, [over.shape.item], True)
        item = py(self.names.spare("item"))
        return [definition, ast.For(item, items(over), [ast.Expr(call(definition.name, item))], [])]


def _is_fixed(default: Node) -> bool:
    is_truth = default.kind == "name" and default.name in ("T", "F")
    return default.kind == "constant" or is_truth


def _is_target(node: Node) -> bool:
    return node.parent is not None and node.parent.is_call(*ASSIGNING) and node.parent[0] is node


def _is_discarded(node: Node) -> bool:
    """Whether an expression's value is neither used nor printed."""
    parent = node.parent
    if parent is None or all(a.is_call("{", "if") for a in node.ancestors()):
        is_printed = node.visible and node.shape is not None and node.shape.kind != "null"
        return not is_printed and not (
            parent is not None and parent.is_call("if") and parent[0] is node
        )
    if parent.is_call("for", "while", "repeat"):
        return node is parent[-1]
    if parent.is_call("{"):
        return node is not parent[-1] or _is_discarded(parent)
    return (
        parent.is_call("if", "invisible")
        and (node is not parent[0] or parent.name != "if")
        and _is_discarded(parent)
    )
