"""Where the study's files go: what it reads under ``inputs``, and the rest under ``output``."""

import ast
import itertools
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path, PurePosixPath

from scmamp._port.trace.run import FileUse, Run
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import Code, NoRule, py, single


class Files:
    """The place in the port of each file and folder that the study used."""

    def __init__(self, run: Run) -> None:
        self._uses = run.files
        written: set[Path] = set()
        #: The files that the study read before it wrote them, each with a copy of it.
        sources: dict[Path, Path] = {}
        for use in run.files:
            if use.role == "write":
                written.add(use.found)
            elif use.copy is not None and use.found not in written:
                sources.setdefault(use.found, use.copy)
            elif use.role == "list":
                listed = (path for path in _listed(run, use) if path not in written)
                sources |= {path: path for path in listed if path not in sources}
        folders = {use.found for use in run.files if use.role in ("list", "read") and not use.copy}
        made = {folder for folder in folders if not any(folder in s.parents for s in sources)}
        self._inputs = _layout(sources, folders - made)
        self._outputs = _layout(written, made)
        #: What goes under ``inputs``: each name, with the file that holds its content.
        self.inputs = {self._inputs[path].as_posix(): copy for path, copy in sources.items()}

    def used_by(self, nodes: Collection[int]) -> list[ast.expr]:
        """The paths of what these expressions read."""
        uses = (u for u in self._uses if u.node in nodes and u.role in ("read", "list"))
        return [_joined(*place) for place in dict.fromkeys(map(self._place, uses)) if place]

    def path(self, node: Node, given: "Code | None", root: str) -> ast.expr:
        """The path that a call uses. `given` is the study's own; None takes the one R used."""
        uses = [use for use in self._uses if use.node == node.id and use.role != "member"]
        places = {use.given.replace("\\", "/"): self._place(use) for use in uses}
        known = {place for use in uses if (place := self._place(use))}
        if len(known) == 1 and (given is None or given.is_constant):
            return _joined(*known.pop())
        if given is None:
            raise NoRule("R used no file there, or several")
        text = single(given)
        if not uses and given.is_constant:
            return _joined(root, PurePosixPath(re.split(r"[/\\]", given.constant)[-1]))
        if not uses:
            return py(f"{root} / r.basename({{}})", text)
        if len(known) != len(set(places.values())) or len({top for top, _ in known}) > 1:
            raise NoRule("the file that it uses depends on the working folder")
        names = {given: place[1].as_posix() for given, place in places.items() if place}
        return _by_ending(next(iter(known))[0], names, text, uses)

    def is_fixed(self, node: Node) -> bool:
        """Whether a call used one file, and is in no loop or function that could vary it."""
        repeats = any(a.is_call("for", "while", "repeat", "function") for a in node.ancestors())
        return not repeats and any(use.node == node.id for use in self._uses)

    def _place(self, use: FileUse) -> tuple[str, PurePosixPath] | None:
        earlier = self._uses[: self._uses.index(use) + 1]
        is_written = any(one.role == "write" and one.found == use.found for one in earlier)
        if use.found in self._inputs and not is_written:
            return "INPUTS", self._inputs[use.found]
        return ("OUTPUT", self._outputs[use.found]) if use.found in self._outputs else None


def _by_ending(root: str, names: dict[str, str], text: Code, uses: list[FileUse]) -> ast.expr:
    """A path from the end of the study's own, which is what varies."""
    has_backslash = any("\\" in use.given for use in uses)
    shared = [given.split("/")[:-1] for given in names]
    alike = itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*shared, strict=False))
    lead = "".join(f"{parts[0]}/" for parts in alike)
    endings: list[tuple[str, Callable[[str], str]]] = [
        ("{}", lambda given: given),
        ("r.basename({})", lambda given: given.rstrip("/").rpartition("/")[2]),
        ("{}.removeprefix({})", lambda given: given.removeprefix(lead)),
    ]
    for template, ending in endings:
        pairs = [(f"/{name}", f"/{ending(given)}") for given, name in names.items()]
        folders = {name.removesuffix(end) if name.endswith(end) else None for name, end in pairs}
        folder = folders.pop()
        if folder is not None and not folders and (not has_backslash or "basename" in template):
            start = _joined(root, PurePosixPath(folder.lstrip("/")))
            return py("{} / {}", start, py(template, text, lead))
    raise NoRule("the file that it uses depends on the working folder")


def _joined(root: str, name: PurePosixPath) -> ast.expr:
    return py(f"{root} / {{}}", name.as_posix()) if name.parts else py(root)


def _listed(run: Run, use: FileUse) -> list[Path]:
    names = (name for value in run.values(run.nodes[use.node]) for name in value.values)
    paths = (
        use.found / name.removeprefix(f"{use.found.as_posix()}/").removeprefix(f"{use.given}/")
        for name in names
    )
    return [path for path in paths if path.is_file() and use.found in path.parents]


def _layout(files: Iterable[Path], folders: Collection[Path]) -> dict[Path, PurePosixPath]:
    """Each file under its own name, within as many of its folders as tell it apart."""
    places = {}
    tops = [folder for folder in folders if not set(folder.parents) & set(folders)]
    loose = [file for file in files if not set(file.parents) & set(tops)]
    entries = [*tops, *loose]
    for entry in entries:
        alike = [other for other in entries if other.name.lower() == entry.name.lower()]
        depth = 1
        while len({other.parts[-depth:] for other in alike}) < len(alike):
            depth += 1
        places[entry] = PurePosixPath(*(p for p in entry.parts[-depth:] if p != entry.anchor))
    for path in (*files, *folders):
        for top in set(path.parents) & set(tops):
            places[path] = places[top] / path.relative_to(top).as_posix()
    return places
