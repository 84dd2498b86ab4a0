"""What a translation knows as it goes through the study."""

import ast
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from scmamp._port.trace.calls import Captured
from scmamp._port.trace.run import Run
from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import ASSIGNING, Node, Place
from scmamp._port.translate.code import Code, unforeseen_as_no_rule
from scmamp._port.translate.files import Files
from scmamp._port.translate.names import Names

#: data.table's functions that change their first argument in place.
IN_PLACE = ("setnames", "setDT", "setDF", "setorder", "setorderv", "setcolorder", "setkey", "set")


@dataclass
class Lessons:
    """What running earlier drafts of the script has shown, by the number of an expression."""

    #: Its translation failed or disagreed with R, for this reason.
    failed: dict[int, str] = field(default_factory=dict)
    #: Its plainest translation failed, so it gets the more general one.
    general: set[int] = field(default_factory=set)
    #: Freezing it failed as well, so what encloses it must be frozen.
    unfreezable: set[int] = field(default_factory=set)


class Remark(NamedTuple):
    """Something of the study's that the script lacks."""

    place: Place
    what: str


class Scope:
    """The variables of the study's top level, or of one of its functions."""

    def __init__(
        self, body: Iterable[Node], parent: "Scope | None" = None, parameters: Sequence[str] = ()
    ) -> None:
        self.parent = parent
        #: Whether this is a function whose value no call uses.
        self.is_procedure = False
        #: How often each variable is assigned, and those of which a part is.
        self.assigned = Counter(parameters)
        self.mutated: set[str] = set()
        #: Those that a function assigns with ``<<-``.
        self.outer: set[str] = set()
        self.functions: dict[str, Node] = {}
        #: The assignments to each variable.
        self.assignments: dict[str, list[Node]] = defaultdict(list)
        #: Each variable as it was last assigned.
        self.known: dict[str, Code] = {}
        for node in body:
            self._scan(node)

    def _scan(self, node: Node) -> None:
        if node.is_call(*ASSIGNING):
            name = node[0].root.name
            self.assignments[name].append(node)
            if node.name == "<<-" and self.parent is not None:
                self.outer.add(name)
            else:
                self.assigned[name] += 1
            if node[0].kind == "call":
                self.mutated.add(name)
            elif node[1].is_call("function"):
                self.functions[name] = node[1]
        elif node.is_call("for"):
            self.assigned[node[0].value] += 2
        elif node.is_call(*IN_PLACE) or any(part.is_call(":=") for part in node.children):
            self.mutated.add(node.root.name)
        if not node.is_call("function"):
            for child in node.children:
                self._scan(child)
            return
        for part in node.walk():
            if part.is_call("<<-"):
                self.assigned[part[0].root.name] += 2 * (self.parent is None)
                self.mutated.add(part[0].root.name)

    def owner(self, name: str) -> "Scope | None":
        """The scope that a variable of this name belongs to, if it is the study's."""
        if self.assigned[name]:
            return self
        return self.parent.owner(name) if self.parent else None

    def function(self, name: str) -> Node | None:
        return self.functions.get(name) or (self.parent.function(name) if self.parent else None)


@dataclass
class Mask:
    """A table whose columns stand as variables, as in ``subset`` and dplyr's verbs."""

    table: Code
    columns: dict[str, Shape]
    #: Names that stand for an expression of the columns.
    made: dict[str, Code] = field(default_factory=dict)


class Context(ABC):
    """What the rules can ask of the translation."""

    def __init__(self, run: Run, files: Files, lessons: Lessons, arguments: Sequence[str]) -> None:
        self.run, self.files, self.lessons, self.arguments = run, files, lessons, arguments
        variables = (node for node in run.nodes.values() if node.kind == "name")
        self.names = Names(node.name for node in variables)
        statements = [one for listed in run.statements.values() for one in listed]
        self.top = self.scope = Scope(one.node for one in statements)
        for name in {name for one in statements for name in one.changes}:
            self.top.assigned[name] = self.top.assigned[name] or 2
        #: Whether a result can be one that the study put together, which does not print itself.
        self.makes_results = any(
            node.is_call(*ASSIGNING)
            and node[0].kind == "call"
            and node.shape
            and node.shape.kind == "result"
            for node in run.nodes.values()
        )
        self.masks: list[Mask] = []
        #: The tables that the study attached.
        self.attached: list[Mask] = []
        #: Statements that must precede the one that is being translated.
        self.prelude: list[ast.stmt] = []
        self.remarks: list[Remark] = []
        self.calls: dict[int, list[Captured]] = defaultdict(list)
        for made in run.calls:
            self.calls[made.node].append(made)
        #: The plot that ``ggsave`` would save, if it is one of ours.
        self.last_plot: Code | None = None
        #: The name by which a lambda knows the table that it is given.
        self.table_name = self.names.spare("d")

    @abstractmethod
    def value(self, node: Node) -> Code:
        """An expression's translation or, failing that, its frozen value."""

    @abstractmethod
    def function(self, node: Node, *given: Shape) -> tuple[ast.expr, Shape]:
        """A function that is passed to another, which calls it with `given`, and what it gives."""

    @abstractmethod
    def assign(self, target: Node, value: Code, at: Node) -> list[ast.stmt]:
        """The statements that give a variable a value, for the assignment `at`."""

    @abstractmethod
    def data_set(self, node: Node) -> Code:
        """The data set of a package that a variable holds."""

    @contextmanager
    def masked(self, table: Code) -> Iterator[Mask]:
        self.masks.append(Mask(table, dict(table.shape.fields)))
        try:
            yield self.masks[-1]
        finally:
            self.masks.pop()

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def collected(self) -> Iterator[list[ast.stmt]]:
        """A list for the statements of one of R's, which gets those that must precede them too."""
        outer, self.prelude = self.prelude, []
        made: list[ast.stmt] = []
        try:
            with unforeseen_as_no_rule():
                yield made
            made[:0] = self.prelude
        finally:
            self.prelude = outer

    def collation(self, *values: Code) -> bool | None:
        """The ``collate=`` of a helper that sorts these values: False in R's C locale."""
        is_text = any(value.shape.cell_type in ("character", "") for value in values)
        return False if is_text and not self.run.collates else None
