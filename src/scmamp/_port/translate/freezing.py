"""Taking R's value for what cannot be translated, guarded by all that it was computed from."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import call, marked, py
from scmamp._port.translate.context import Context, Scope
from scmamp.bridge._values import RValue

#: These reach variables whose names the code does not show.
DYNAMIC = ("get", "get0", "mget", "eval", "evalq", "exists", "ls", "assign", "list2env", "source")
#: These give a way to any variable, although they change none.
_REACHING = ("globalenv", "environment", "parent.frame", "as.formula", "formula", "reformulate")
_MOST_CODE = 200


@dataclass(frozen=True, eq=False)
class Freeze:
    """One frozen value."""

    #: The line of the study, made unique. The script asks for the value by it.
    key: str
    #: The expression, its code, and why it is frozen.
    node: Node | None
    code: str
    reason: str
    #: R's values, in the order of its runs.
    values: Sequence[RValue]
    #: The data of a package, or the argument of a call that is itself listed as not live.
    is_data: bool = False


class Freezer:
    """Makes the expressions for frozen values."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._keys: dict[object, str] = {}
        #: The top-level variables that R has made so far.
        self.existing: set[str] = set()

    def value(
        self,
        node: Node,
        reason: str,
        values: Sequence[RValue],
        *,
        of: Node | None = None,
        is_data: bool = False,
    ) -> ast.expr:
        """``frozen.value(...)`` for `node`, guarded by what it reads, or `of` does."""
        code = (of or node).text[:_MOST_CODE]
        freeze = Freeze(self.key(node, str(node.place)), node, code, reason, values, is_data)
        inputs = [] if is_data or not values else self.inputs(of or node)
        return marked(call("frozen.value", freeze.key, *inputs), freeze=freeze)

    def key(self, owner: object, line: str) -> str:
        if owner not in self._keys:
            earlier = sum(key.partition(" (")[0] == line for key in self._keys.values())
            self._keys[owner] = f"{line} ({earlier + 1})" if earlier else line
        return self._keys[owner]

    def stand_in(self, node: Node) -> ast.expr:
        return marked(call("frozen.stand_in", *self.inputs(node)), stands_in=True)

    def inputs(self, node: Node) -> list[ast.expr]:
        """The variables and files that an expression's value can depend on."""
        context = self._context
        own = list(node.walk())
        reached = list(self.reached(node))
        names = [n.name for n in own if n.kind == "name" and self._is_input(n, node)]
        names += [
            n.name
            for n in reached
            if n.kind == "name" and self._is_outer_input(n, node.parent is not None)
        ]
        is_dynamic = any(
            n.is_call(*DYNAMIC, *_REACHING) or n.name == ".GlobalEnv" for n in own + reached
        )
        # A draw depends on how many came before it, which any of the data can decide.
        is_dynamic |= any(part.drew for part in own)
        if is_dynamic or node.id in context.lessons.unfreezable:
            names = [*(names if is_dynamic else ()), *sorted(self.existing)]
        if any(n.kind == "name" and not context.scope.owner(n.name) for n in own):
            names += [table.tree.id for table in (m.table for m in context.attached)]  # type: ignore[attr-defined]
            attached = {mask.table.tree.id for mask in context.attached}  # type: ignore[attr-defined]
        else:
            attached = set()
        data = (n for n in dict.fromkeys(names) if n in attached or not context.scope.function(n))
        variables = [py(name if name in attached else context.names[name]) for name in data]
        return variables + context.files.used_by({n.id for n in own + reached})

    def _is_input(self, variable: Node, within: Node) -> bool:
        """Whether a name is a variable that has a value before the expression starts."""
        owner = self._context.scope.owner(variable.name)
        if owner is None:
            return False
        for outer in variable.ancestors():
            if outer.is_call("function") and variable.name in (
                label for label, _ in outer.arguments
            ):
                return False
            if outer is within:
                break
        if owner is not self._context.top:
            return variable.name in owner.known or variable.ended > 0
        is_part = within.parent is not None
        in_statement = is_part and variable.name in owner.known and variable.ended > 0
        in_function = self._context.scope is not owner and variable.ended > 0
        return variable.name in self.existing or in_statement or in_function

    def _is_outer_input(self, variable: Node, is_part: bool) -> bool:
        function = next((a for a in variable.ancestors() if a.is_call("function")), None)
        if function is not None:
            is_parameter = variable.name in (label for label, _ in function.arguments)
            if is_parameter:
                return False
        is_made = is_part and variable.name in self._context.top.known and variable.ended > 0
        return variable.name in self.existing or is_made

    def reached(self, node: Node) -> Iterator[Node]:
        """The nodes of the study's functions and files that an expression can run."""
        return _reached(self._context, self._context.scope, node.walk(), set())


def _reached(
    context: Context, scope: Scope, nodes: Iterable[Node], seen: set[int]
) -> Iterator[Node]:
    for node in nodes:
        bodies = [one.node for one in context.run.statements.get(node.id, ())]
        function = scope.function(node.name or str(node.value))
        for body in [*bodies, *filter(None, [function])]:
            if body.id not in seen:
                seen.add(body.id)
                yield from body.walk()
                yield from _reached(context, scope, body.walk(), seen)
