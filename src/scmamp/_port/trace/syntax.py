"""The study's code as R parsed it, with what each expression did when it ran."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scmamp._port.trace.shapes import Shape

ASSIGNING = ("<-", "=", "<<-")


class Place(NamedTuple):
    """The lines of a statement."""

    file: str
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.file}:{self.first}"


@dataclass(eq=False)
class Node:
    """A call, a name, a constant, or an argument that is left empty.

    Operators and control flow are calls, as they are in R. A function's arguments are its
    defaults, and then its body.
    """

    kind: str
    #: The statement that holds it.
    place: Place
    id: int = 0
    #: Of the variable, or of the function that is called.
    name: str = ""
    #: A constant's value, with None for NA and NULL, and R's name for its type.
    value: Any = None
    type: str = ""
    #: The start of its code.
    text: str = ""
    arguments: list[tuple[str, "Node"]] = field(default_factory=list)
    parent: "Node | None" = field(default=None, repr=False)

    #: Whether the tracer saw its runs, how many started and ended, and how many values it kept.
    watched: bool = False
    started: int = 0
    ended: int = 0
    kept: int = 0
    #: Whether it drew random numbers after a seed was set.
    drew: bool = False
    #: Whether R would print its value.
    visible: bool = False
    #: The package of the function; "own" for one of the study's, and empty if R has none.
    package: str = ""
    #: Why R could not make the call, where only something that is not installed kept it from that.
    unmade: str | None = None
    #: One shape for all its values. None if it did not run.
    shape: Shape | None = None

    def __getitem__(self, position: int) -> "Node":
        return self.arguments[position][1]

    @property
    def children(self) -> list["Node"]:
        return [child for _, child in self.arguments]

    def is_call(self, *names: str) -> bool:
        return self.kind == "call" and self.name in names

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    @property
    def root(self) -> "Node":
        """Of a target such as ``names(x$a)[2]``, the variable."""
        return self[0].root if self.kind == "call" and self.arguments else self


@dataclass(eq=False)
class Statement:
    """A top-level statement of a file."""

    node: Node
    #: The variables that it changed, each with a node that holds the new value.
    changes: dict[str, Node] = field(default_factory=dict)
    #: The error that it ended with.
    error: str | None = None


def from_record(record: dict[str, Any], place: Place, nodes: dict[int, Node]) -> Node:
    """The tree that the tracer wrote. Each of its nodes is added to `nodes`."""
    name = record.get("name") or ""
    node = Node(record["kind"], place, record.get("id", 0), name, text=record.get("text") or name)
    if node.kind == "constant":
        node.type = record["type"]
        readers: dict[str, Any] = {"double": float, "integer": int, "logical": "TRUE".__eq__}
        if record["value"] is not None:
            node.value = readers.get(node.type, str)(record["value"])
    for argument in record.get("arguments", ()):
        own = Place(*argument["place"]) if "place" in argument else place
        child = from_record(argument["node"], own, nodes)
        child.parent = node
        node.arguments.append((argument["label"], child))
    nodes[node.id] = node
    return node
