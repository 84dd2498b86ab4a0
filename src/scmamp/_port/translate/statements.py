"""Translating statements: assignments, conditions, loops and functions."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from scmamp._port.trace.shapes import UNKNOWN, Shape
from scmamp._port.trace.syntax import ASSIGNING, Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    mark,
    marked,
    py,
    series,
    single,
    usual_form,
    without_stray_names,
)
from scmamp._port.translate.context import IN_PLACE, Remark
from scmamp._port.translate.expressions import Expressions, has_all_values, ran
from scmamp._port.translate.freezing import DYNAMIC
from scmamp._port.translate.plots import is_foreign_plot, without_plot
from scmamp._port.translate.rules.applying import items
from scmamp._port.translate.rules.assignment import assign_part
from scmamp._port.translate.rules.output import shown
from scmamp._port.translate.rules.statistics import mirror_of
from scmamp._port.translate.rules.table import Effect, Site

#: These make or change variables, so one that has no rule cannot be left out.
_WITH_EFFECTS = (*DYNAMIC, *IN_PLACE, ":=", "load", "data", "attach", "sys.source", "<<-")
_TRANSPARENT = ("suppressWarnings", "suppressMessages", "invisible", "(", "system.time")


@dataclass(frozen=True)
class Goal:
    """What becomes of a statement's value."""

    to: Literal["discard", "print", "return", "assign"]
    #: The assignment that takes it.
    assignment: Node | None = None


DISCARD, PRINT, RETURN = Goal("discard"), Goal("print"), Goal("return")


def note(text: str) -> ast.stmt:
    """A comment in place of a statement."""
    return marked(ast.Pass(), role="note", remarks=[text])


class Statements(Expressions):
    """The part of a translation that gives statements."""

    def block(self, node: Node, goal: Goal) -> list[ast.stmt]:
        """A statement, or those between braces."""
        if not node.is_call("{"):
            return self.statement(node, goal)
        made = []
        for child in node.children:
            own = self.statement(child, goal if child is node[-1] else DISCARD)
            made += self.placed(child, own)
        return made

    @staticmethod
    def placed(node: Node, made: list[ast.stmt]) -> list[ast.stmt]:
        """Statements that know the study's lines, and so can be given its comments."""
        made = made or [marked(ast.Pass(), role="note")]
        marked(made[0], place=node.place)
        return made

    def statement(self, node: Node, goal: Goal) -> list[ast.stmt]:
        try:
            with self.collected() as made:
                made += self._translated_statement(node, goal)
        except NoRule as reason:
            with self.collected() as made:
                made += self._instead(node, goal, str(reason))
        is_unchecked = not ran(node) and node.watched
        for one in made:
            vars(one).setdefault("node", node.id)
            marked(one, is_unchecked=is_unchecked or vars(one).get("is_unchecked", False))
        return made

    def _translated_statement(self, node: Node, goal: Goal) -> list[ast.stmt]:
        handler = self._handlers().get(node.name) if node.kind == "call" else None
        if handler is not None and not self.scope.function(node.name):
            if node.id in self.lessons.failed:
                raise NoRule(self.lessons.failed[node.id])
            return handler(node, goal)
        return self._plain(node, goal)

    def _plain(self, node: Node, goal: Goal) -> list[ast.stmt]:
        """An expression as a statement."""
        if is_foreign_plot(self, node):
            return self._foreign_plot(node, goal)
        if goal.to in ("discard", "print"):
            made = self.translated(node)
        else:
            made = self._value_or_effect(node, goal)
        return (
            self._delivered(node, made, goal)
            if isinstance(made, Code)
            else _checked_parts(made, node)
        )

    def _value_or_effect(self, node: Node, goal: Goal) -> Code | Effect:
        try:
            made = self.translated(node)
        except NoRule as reason:
            if goal.to == "return" and node.shape is not None and node.shape.kind == "null":
                return self._instead(node, DISCARD, str(reason))
            return self.frozen(node, str(reason))
        if isinstance(made, Code) or goal.to == "return":
            return made
        return self.frozen(node, f"the value of {node.name}() is used")

    def _delivered(self, node: Node, code: Code, goal: Goal) -> list[ast.stmt]:
        if goal.assignment is not None:
            return self._assigned(goal.assignment, code)
        if goal.to == "return":
            return [marked(ast.Return(usual_form(code).tree), checks_value=node.id)]
        is_shown = goal.to == "print" and (node.visible or not node.ended or node.unmade)
        if is_shown and code.kind not in ("unknown", "function"):
            return _checked_parts(shown(Site(self, node), code), node, itself=True)
        return [] if isinstance(code.tree, ast.Name | ast.Constant) else [ast.Expr(code.tree)]

    def _foreign_plot(self, node: Node, goal: Goal) -> list[ast.stmt]:
        self.last_plot = None
        made = without_plot(self, node) + self._statistics_within(node, "it is part of a plot")
        if goal.assignment is not None:
            made += self._assigned(goal.assignment, Code(py("None"), Shape("foreign")))
        return made + [ast.Return(None)] * (goal.to == "return")

    def _handlers(self) -> dict[str, Callable[[Node, Goal], list[ast.stmt]]]:
        return {
            **dict.fromkeys(ASSIGNING, self._assignment),
            **dict.fromkeys(_TRANSPARENT, self._transparent),
            "{": self.block,
            "if": self._if,
            "switch": self._switch,
            "for": self._for,
            "while": self._while,
            "repeat": self._while,
            "break": lambda node, goal: [ast.Break()],
            "next": lambda node, goal: [ast.Continue()],
            "return": self._return,
            "try": self._try,
            "tryCatch": self._try,
        }

    # Assignment ----------------------------------------------------------------------------------

    def _assignment(self, node: Node, goal: Goal) -> list[ast.stmt]:
        made = self.statement(node[1], Goal("assign", node))
        if goal.to == "discard" or (goal.to == "print" and not node.visible):
            return made
        if node[0].kind != "name":
            return made
        variable = replace(
            self.scope.known.get(node[0].name, Code(py("None"))), tree=py(self.names[node[0].name])
        )
        return made + self._delivered(node, variable, goal)

    def _assigned(self, node: Node, value: Code) -> list[ast.stmt]:
        target, name = node[0], node[0].root.name
        if target.kind == "call" and (self.scope.owner(name) is not self.scope) != (
            node.name == "<<-" and self.scope is not self.top
        ):
            raise NoRule("it changes a copy of a variable from outside its function")
        if target.kind == "call" and value.kind in ("unknown", "foreign"):
            value.expect()
        made = assign_part(Site(self, node), target, value)
        if target.kind == "call" and name in self.scope.known and node.shape is not None:
            kind = "vector" if node.shape.kind == "scalar" else node.shape.kind
            self.scope.known[name] = Code(py("None"), replace(node.shape, kind=kind))
        for one in made:
            marked(one, node=node.id)
        if made and value.kind not in ("plot", "foreign", "other", "function", "formula"):
            marked(made[-1], checks=self.names[name])
        return made

    def assign(self, target: Node, value: Code, at: Node) -> list[ast.stmt]:
        name = target.name
        scope = self.scope.owner(name) or self.scope
        is_whole = at.is_call(*ASSIGNING) and at[0] is target
        is_empty = value.kind == "null" or (
            isinstance(value.tree, ast.List) and not value.tree.elts
        )
        if is_empty and is_whole:
            value = _empty_like(scope.assignments[name], at) or value
        if scope.assigned[name] > 1 or name in scope.mutated:
            value = series(value)
        if value.kind == "scalar" and value.with_name is not None and self._needs_name(name):
            value = Code(value.with_name, replace(value.shape, kind="vector", named=True))
        value = without_stray_names(value)
        tree = self._unshared(name, value) if is_whole else value.tree
        scope.known[name] = Code(py("None"), value.shape, value.plain)
        if value.kind == "plot" and "drawn" not in value.shape.classes:
            self.last_plot = Code(py(self.names[name]), value.shape)
        if isinstance(tree, ast.Name) and tree.id == self.names[name]:
            return []
        return [ast.Assign([py(self.names[name])], tree)]

    def _needs_name(self, variable: str) -> bool:
        """Whether the study asks for the name of a single value, or prints it."""
        uses = (n for n in self.run.nodes.values() if n.kind == "name" and n.name == variable)
        return any(
            use.watched if use.parent is None else use.parent.is_call("names", "print")
            for use in uses
        )

    def _unshared(self, name: str, value: Code) -> ast.expr:
        """R's assignment copies. That shows only where one of the two is changed later."""
        if value.kind not in ("vector", "matrix", "frame", "list"):
            return value.tree
        source = value.tree
        while isinstance(source, ast.Subscript | ast.Attribute):
            source = source.value
        changed = {self.names[one] for one in self.scope.mutated | self.top.mutated}
        is_changed = self.names[name] in changed
        is_constant_list = isinstance(value.tree, ast.Call) and "Series" in ast.dump(
            value.tree.func
        )
        if (
            is_changed
            and value.kind == "vector"
            and value.shape.type == "double"
            and (is_constant_list or not isinstance(source, ast.Name))
        ):
            is_float = "dtype=float" in ast.unparse(value.tree) or "0.0" in ast.unparse(value.tree)
            return value.tree if is_float else py("{}.astype(float)", value)
        if isinstance(source, ast.Name) and (is_changed or source.id in changed):
            return py("{}.copy()", value)
        return value.tree

    # Control flow --------------------------------------------------------------------------------

    def _transparent(self, node: Node, goal: Goal) -> list[ast.stmt]:
        if not node.arguments:
            return []
        if node.name == "(" and node[0].is_call(*ASSIGNING) and goal.to == "print":
            return self.statement(node[0], DISCARD) + shown(
                Site(self, node), self.value(node[0][0])
            )
        is_hidden = node.name in ("invisible", "system.time") and goal.to == "print"
        return self.block(node[0], DISCARD if is_hidden else goal)

    def _if(self, node: Node, goal: Goal) -> list[ast.stmt]:
        test = self.condition(node[0])
        if test.is_constant:
            taken = node.children[1:][0 if test.constant else 1 :][:1]
            return self.block(taken[0], goal) if taken else []
        body = self.block(node[1], goal)
        otherwise = self.block(node[2], goal) if len(node.arguments) == 3 else []
        if len(node.arguments) == 2 and goal.assignment is not None:
            otherwise = self._assigned(goal.assignment, Code(py("None"), Shape("null")))
        return [marked(ast.If(test.tree, body, otherwise), checks_value=node[0].id)]

    def _switch(self, node: Node, goal: Goal) -> list[ast.stmt]:
        chosen = single(self.value(node[0]))
        cases: list[tuple[ast.expr | None, Node]] = []
        waiting = []
        for number, (label, body) in enumerate(node.arguments[1:], 1):
            waiting.append(label if chosen.shape.is_text else number)
            if body.kind != "empty":
                test = (
                    py("{} == {}", chosen, waiting[0])
                    if len(waiting) == 1
                    else py("{} in {}", chosen, tuple(waiting))
                )
                cases.append((test if waiting[-1] else None, body))
                waiting = []
        bodies = [self.block(body, goal) for _, body in cases]
        made: list[ast.stmt] = []
        for (condition, _), statements in reversed(list(zip(cases, bodies, strict=True))):
            made = statements if condition is None else [ast.If(condition, statements, made)]
        return made

    def _for(self, node: Node, goal: Goal) -> list[ast.stmt]:
        name, over = node[0].value, self.value(node[1])
        looped = items(over) if over.kind != "null" else py("[]")
        if name in self.scope.mutated or any(
            part.root.name == node[1].root.name for part in _targets(node[2])
        ):
            looped = py("list({})", looped)  # R goes through the value that it started with.
        self.scope.known[name] = Code(py("None"), over.shape.item)
        return [ast.For(py(self.names[name]), looped, self.block(node[2], DISCARD), [])]

    def _while(self, node: Node, goal: Goal) -> list[ast.stmt]:
        earlier = len(self.prelude)
        test = self.condition(node[0]).tree if node.name == "while" else py("True")
        if len(self.prelude) > earlier:
            raise NoRule("its condition does more than compare")
        return [marked(ast.While(test, self.block(node[-1], DISCARD), []), checks_value=node[0].id)]

    def _return(self, node: Node, goal: Goal) -> list[ast.stmt]:
        if self.scope.is_procedure or not node.arguments:
            return [*(self.block(node[0], DISCARD) if node.arguments else []), ast.Return(None)]
        return self.block(node[0], RETURN)

    def _try(self, node: Node, goal: Goal) -> list[ast.stmt]:
        parts = dict(node.arguments[1:])
        if node.name == "tryCatch" and not set(parts) <= {"error", "finally"}:
            raise NoRule("it catches more than errors")
        body = self.block(node[0], goal)
        handler: list[ast.stmt] = []
        if "error" in parts:
            if not parts["error"].is_call("function") or (
                goal.to != "return"
                and any(p.is_call("return") for p in parts["error"][-1].children[:-1])
            ):
                raise NoRule("its handler is not a plain function")
            last = parts["error"][-1]
            while goal.to != "return" and last.is_call("{", "return") and len(last.arguments) == 1:
                last = last[0]
            handler = self.block(last, goal)
        elif goal.assignment is not None and node.name == "try":
            handler = self._assigned(goal.assignment, Code(py("None"), Shape("null")))
        catches = node.name == "try" or "error" in parts
        handlers = [ast.ExceptHandler(py("Exception"), None, handler)] * catches
        final = self.block(parts["finally"], DISCARD) if "finally" in parts else []
        return [ast.Try(body, handlers, [], final)] if handlers or final else body

    # What has no rule ----------------------------------------------------------------------------

    def _instead(self, node: Node, goal: Goal, reason: str) -> list[ast.stmt]:
        """A statement that cannot be translated is frozen or left out. Failing that, it raises."""
        if node.id in self.lessons.unfreezable:
            raise NoRule(reason)
        is_assignment = node.is_call(*ASSIGNING)
        if not ran(node):
            return self._never_run(node, goal, reason)
        if is_assignment and has_all_values(node) and goal.to in ("discard", "print"):
            inner = [p for p in [*node[1].walk(), *self.freezer.reached(node)] if p.is_call("<<-")]
            if inner or any(part.is_call(*ASSIGNING) for part in node[1].children):
                raise NoRule(reason)
            return self._frozen_assignment(node, reason)
        parts = [*node.walk(), *self.freezer.reached(node)]
        own = [
            part
            for part in node.walk()
            if not any(a.is_call("function") for a in _up_to(part, node))
        ]
        changes = any(p.is_call(*_WITH_EFFECTS) for p in parts) or any(
            p.is_call(*ASSIGNING, "return", "break", "next") for p in own
        )
        if changes or goal.to not in ("discard", "print"):
            raise NoRule(reason)
        within = self._statistics_within(node, reason)
        is_frozen = any(mark(part, "guards") for one in within for part in ast.walk(one))
        return within if is_frozen else self.left_out(node, reason) + within

    def _frozen_assignment(self, node: Node, reason: str) -> list[ast.stmt]:
        name, shape = node[0].root.name, node.shape or UNKNOWN
        if shape.kind in ("other", "plot", "formula", "function", "array"):
            tree, shape = self.freezer.stand_in(node), Shape("other")
        else:
            tree = self.freezer.value(node, reason, self.run.values(node))
        (self.scope.owner(name) or self.scope).known[name] = Code(py("None"), shape)
        return [ast.Assign([py(self.names[name])], marked(tree, guards=self.guarded(node)))]

    def _never_run(self, node: Node, goal: Goal, reason: str) -> list[ast.stmt]:
        """R did not come here, so there is no value. The script stops if it ever does."""
        stop = self.freezer.value(node, reason, [])
        target = node if node.is_call(*ASSIGNING) else goal.assignment
        if target is not None and not self.has_statistics(node):
            return [ast.Assign([py(self.names[target[0].root.name])], stop)]
        acts = any(
            part.is_call(*ASSIGNING, *_WITH_EFFECTS, "return", "break", "next")
            for part in node.walk()
        )
        if goal.to == "return":
            return [ast.Return(stop)]
        if acts or self.has_statistics(node):
            return [marked(ast.Expr(stop), role="stop")]
        return self.left_out(node, reason)

    def left_out(self, node: Node, reason: str) -> list[ast.stmt]:
        if "opts_chunk$set" in node.text or "opts_knit$set" in node.text:
            return []
        if any(node.place == one.place and node.text == one.what for one in self.run.skipped):
            return []
        if (
            node.kind == "name"
            and self.scope.known.get(node.name, Code(py("None"))).kind == "foreign"
        ):
            return []
        self.remarks.append(Remark(node.place, f"{node.text}, since {reason}"))
        return [note(f"Not carried over: {node.text}")]

    def _statistics_within(self, node: Node, reason: str) -> list[ast.stmt]:
        """The mirrored calls inside something that is left out, each printed by itself."""
        if not self.has_statistics(node):
            return []
        inner = _outermost(
            node, lambda part: part.kind == "call" and mirror_of(self, part) is not None
        )
        direct = {part.id for one in inner for part in one.walk()}
        elsewhere = any(self.calls[p.id] for p in self.freezer.reached(node)) or any(
            p.id not in direct and p.kind == "call" and mirror_of(self, p) for p in node.walk()
        )
        if inner and not elsewhere and node not in inner and node.id not in self.lessons.failed:
            try:
                return [one for part in inner for one in shown(Site(self, part), self.value(part))]
            except NoRule:
                pass
        return [self.guard(node, reason)]


def _checked_parts(made: list[ast.stmt], node: Node, itself: bool = False) -> list[ast.stmt]:
    """What is printed or written is checked, although no variable holds it."""
    ids = [node.id] if itself else [child.id for child in node.children]
    return [marked(one, checks_parts=ids) for one in made]


def _empty_like(assignments: list[Node], start: Node) -> Code | None:
    """What an empty variable starts as, by what assigning to its parts next makes of it."""
    following = (one for one in assignments if one.id > start.id and one.shape)
    later = next(following, None)
    if later is None or later.shape is None or not later[0].is_call("$", "[[", "["):
        return None
    if later.shape.kind == "list":
        return Code(py("{}", {} if later.shape.named else []), replace(later.shape, size=(0, None)))
    kind = "object" if later.shape.is_text else "bool" if later.shape.type == "logical" else "float"
    return Code(py(f"pd.Series(dtype={kind})"), Shape("vector", later.shape.type, size=(0, None)))


def _targets(node: Node) -> list[Node]:
    return [part[0] for part in node.walk() if part.is_call(*ASSIGNING) and part[0].kind == "call"]


def _up_to(part: Node, top: Node) -> list[Node]:
    ancestors = list(part.ancestors())
    return ancestors[: ancestors.index(top) + 1] if top in ancestors else []


def _outermost(node: Node, is_wanted: Callable[[Node], bool]) -> list[Node]:
    if is_wanted(node):
        return [node]
    if node.is_call("function"):
        return []
    return [found for child in node.children for found in _outermost(child, is_wanted)]
