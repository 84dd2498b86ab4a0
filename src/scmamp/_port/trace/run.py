"""All that a study did in R, read from the tracer's records."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from scmamp._port.trace import shapes, syntax
from scmamp._port.trace.calls import Captured
from scmamp._port.trace.syntax import Node, Place, Statement
from scmamp.bridge._values import RValue
from scmamp.rbase._reading import read_r_value

#: The tracer records so many runs of one expression.
MOST_RUNS = 1000


class FileUse(NamedTuple):
    """A path that the study gave to a function."""

    node: int
    #: read, member (of a folder that is read), list, test, source, enter, write or make.
    role: str
    given: str
    found: Path
    #: Whether it was not where the study says.
    moved: bool
    #: The file as it was when the study first read it.
    copy: Path | None


class Skipped(NamedTuple):
    place: Place
    what: str
    #: The package that is not installed, if that is the reason.
    package: str | None


class Stop(NamedTuple):
    """Why R stopped before the end."""

    error: str
    place: Place | None = None
    #: A file that the statement did not find.
    missing: str | None = None


class _Kept(Sequence[RValue]):
    """Values that are read when first needed, since most are in lines that the script drops."""

    def __init__(self, file: Path, count: int) -> None:
        self._file, self._count = file, count

    @cached_property
    def _items(self) -> list[RValue]:
        return _with_texts(read_r_value(self._file)).values if self._count else []

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, position: Any) -> Any:
        return self._items[position]


def _with_texts(value: RValue) -> RValue:
    """The tracer stores a long text vector as its distinct texts, and a position for each item."""
    if value.type == "list":
        return replace(value, values=[_with_texts(item) for item in value.values])
    if "texts" not in value.attributes:
        return value
    texts, others = value.attribute("texts"), dict(value.attributes)
    del others["texts"]
    return RValue("character", [texts[position - 1] for position in value.values], others)


class Run:
    """The study's code, values, calls and files."""

    def __init__(self, folder: Path, status: int) -> None:
        self.folder = folder
        self.output = (folder / "output").read_bytes()
        self.nodes: dict[int, Node] = {}
        #: The statements of the study under None, and those of each file that it sourced.
        self.statements: dict[int | None, list[Statement]] = defaultdict(list)
        self.comments: dict[str, dict[int, str]] = defaultdict(dict)
        self.calls: list[Captured] = []
        self.files: list[FileUse] = []
        self.skipped: list[Skipped] = []
        self.stop = Stop(f"R ended with status {status}.") if status else None
        #: Whether R's locale sorts text alphabetically, rather than by character code.
        self.collates = False
        self._by_id: dict[int, Statement] = {}
        self._values: dict[int, _Kept] = {}
        text = (folder / "records").read_bytes().decode(errors="replace")
        for record in json.loads(f"[{text.rstrip().rstrip(',')}]", strict=False):
            self._add(record.pop("record"), record, failed=bool(status))

    def values(self, node: Node) -> Sequence[RValue]:
        """The values that the tracer kept of an expression, in the order of its runs."""
        return self._values.setdefault(
            node.id, _Kept(self.folder / f"node-{node.id}.rds", node.kept)
        )

    def _add(self, kind: str, record: dict[str, Any], failed: bool) -> None:
        place = Place(*record["place"]) if "place" in record else None
        match kind:
            case "statement" if place:
                known = self.nodes.get(record["node"]["id"])  # A file can be sourced twice.
                statement = Statement(
                    known or syntax.from_record(record["node"], place, self.nodes)
                )
                self.statements[record.get("parent")].append(statement)
                self._by_id[statement.node.id] = statement
            case "change":
                statement = self._by_id[record["statement"]]
                node = Node("name", statement.node.place, record["node"], record["name"])
                statement.changes[node.name] = self.nodes[node.id] = node
            case "node" if record["id"] in self.nodes:
                described = map(shapes.from_record, record.pop("shapes"))
                vars(self.nodes[record["id"]]).update(record)
                self.nodes[record["id"]].shape = shapes.merged(filter(None, described))
            case "failed":
                self._by_id[record["statement"]].error = record["error"]
            case "stopped" if failed:
                self.stop = Stop(record["error"], place, record.get("missing"))
                if record.get("statement") in self._by_id:
                    self._by_id[record["statement"]].error = record["error"]
            case "call":
                self.calls.append(Captured(stem=self.folder / record.pop("id"), **record))
            case "path":
                copy = self.folder / record["copy"] if "copy" in record else None
                record.update(found=Path(record["found"]), copy=copy)
                self.files.append(FileUse(**record))
            case "skipped" if place:
                self.skipped.append(Skipped(place, record["what"], record.get("package")))
            case "comment":
                self.comments[record["file"]][record["line"]] = record["text"]
            case "end":
                self.collates = record["collates"]
