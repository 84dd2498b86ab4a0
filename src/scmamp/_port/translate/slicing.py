"""Keeping the statements that lead to the statistics or show them, and what each rests on."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from scmamp._port.translate.code import mark, marked

_BLOCKS = ("body", "orelse", "finalbody")
#: These methods change their object.
_CHANGING = ("append", "pop")
_Definitions = dict[str, set[ast.stmt]]


def blocks_of(statement: ast.AST) -> list[list[ast.stmt]]:
    own = [getattr(statement, name) for name in _BLOCKS if hasattr(statement, name)]
    return own + [handler.body for handler in getattr(statement, "handlers", ())]


def all_statements(block: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from all_statements(inner)


def own_parts(statement: ast.stmt) -> list[ast.AST]:
    """The expressions of a statement, without those of the statements inside it."""
    if mark(statement, "parts") is None:
        fields = (v for n, v in ast.iter_fields(statement) if n not in (*_BLOCKS, "handlers"))
        tops = (top for value in fields for top in (value if isinstance(value, list) else [value]))
        marked(
            statement, parts=[p for top in tops if isinstance(top, ast.AST) for p in ast.walk(top)]
        )
    return list(mark(statement, "parts"))


def freezes_in(statement: ast.stmt) -> list[object]:
    return [found for part in own_parts(statement) if (found := mark(part, "freeze"))]


def _root(target: ast.AST) -> ast.AST:
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target


def _written(statement: ast.stmt) -> tuple[list[ast.Name], set[str]]:
    """The variables that a statement replaces, and the names of those that it changes."""
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    targets = [statement.target] if isinstance(statement, ast.For) else targets
    targets = [one for t in targets for one in (t.elts if isinstance(t, ast.Tuple) else [t])]
    parts = [_root(target) for target in targets if not isinstance(target, ast.Name)]
    for part in own_parts(statement):
        is_draw = isinstance(part, ast.Attribute) and getattr(part.value, "id", "") == "random"
        if is_draw or (isinstance(part, ast.Attribute) and part.attr in _CHANGING):
            parts.append(_root(part))
    replaced = [target for target in targets if isinstance(target, ast.Name)]
    return replaced, {part.id for part in parts if isinstance(part, ast.Name)}


def names_read(statement: ast.stmt) -> set[str]:
    replaced = {id(name) for name in _written(statement)[0]}
    parts = list(own_parts(statement))
    bound = {part.arg for part in parts if isinstance(part, ast.arg)}
    loops = (part.target for part in parts if isinstance(part, ast.comprehension))
    bound |= {
        name.id for target in loops for name in ast.walk(target) if isinstance(name, ast.Name)
    }
    names = [part for part in parts if isinstance(part, ast.Name) and id(part) not in replaced]
    return {name.id for name in names} - (bound - _free_of_binders(statement, bound))


def _free_of_binders(statement: ast.stmt, bound: set[str]) -> set[str]:
    """Those of a lambda's or comprehension's names that the statement also reads outside it."""
    found: set[str] = set()

    def visit(tree: ast.AST, hidden: frozenset[str]) -> None:
        if isinstance(tree, ast.Name) and tree.id in bound - hidden:
            found.add(tree.id)
        if isinstance(tree, ast.Lambda):
            hidden |= {argument.arg for argument in tree.args.args}
        for loop in getattr(tree, "generators", ()):
            visit(loop.iter, hidden)
            hidden |= {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
        for child in ast.iter_child_nodes(tree):
            if not isinstance(child, ast.stmt):
                visit(child, hidden)

    if bound:
        visit(statement, frozenset())
    return found


class Graph:
    """For each statement of a script, those that it needs."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.needs: dict[ast.stmt, set[ast.stmt]] = defaultdict(set)
        self._sources: dict[tuple[ast.stmt, str], set[ast.stmt]] = defaultdict(set)
        #: The function that each statement is in, and the statements that use each function.
        self._home: dict[ast.stmt, ast.FunctionDef] = {}
        self._uses: dict[ast.FunctionDef, set[ast.stmt]] = defaultdict(set)
        self._functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        self._reads = {statement: names_read(statement) for statement in all_statements(body)}
        for statement in self._reads:
            if isinstance(statement, ast.FunctionDef):
                self._functions[statement.name].append(statement)
        self._outside = {
            f: self._outer_names(f, set()) for fs in self._functions.values() for f in fs
        }
        self._walk(body, {}, [])

    def upstream(self, statements: Iterable[ast.stmt]) -> set[ast.stmt]:
        """All that must run for these statements to run as they do, themselves included."""
        waiting = list(statements)
        found = set(waiting)
        for (
            statement
        ) in waiting:  # The list grows: one inside a function needs the function's calls.
            users = self._uses[self._home[statement]] if statement in self._home else set()
            waiting += users - found
            found |= users
        while waiting:
            new = self.needs[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    def unused(self) -> set[ast.stmt]:
        """The functions that nothing at the top level leads to, with their statements."""
        used: set[ast.stmt] = set()
        functions = [function for listed in self._functions.values() for function in listed]
        for _ in functions:  # Each round finds those that the ones found so far call.
            is_run = {
                s for f in functions for s in self._uses[f] if self._home.get(s) in (None, *used)
            }
            found = {function for function in functions if self._uses[function] & is_run}
            if found <= used:
                break
            used |= found
        return set(all_statements(function for function in functions if function not in used))

    def feeding(self, statement: ast.stmt, node: int) -> set[ast.stmt]:
        """The statements that lead to one expression of a statement."""
        trees = [part for part in own_parts(statement) if node in mark(part, "nodes", ())]
        names = {part.id for tree in trees for part in ast.walk(tree) if isinstance(part, ast.Name)}
        if not trees or statement in self._home or names & self._functions.keys():
            return self.upstream([statement]) - {statement}
        return self.upstream(one for name in names for one in self._sources[statement, name])

    def _outer_names(
        self, function: ast.FunctionDef, seen: set[ast.stmt]
    ) -> tuple[set[str], set[str]]:
        """The variables outside a function that a call of it reads, and those that it changes."""
        seen.add(function)
        inner = list(all_statements(function.body))
        changed = {n for s in inner if isinstance(s, ast.Global | ast.Nonlocal) for n in s.names}
        local = {name.id for statement in inner for name in _written(statement)[0]}
        local |= {part.arg for part in ast.walk(function.args) if isinstance(part, ast.arg)}
        read = {name for statement in inner for name in self._reads[statement]} - (local - changed)
        changed |= read & {"random"}
        for called in [f for name in read for f in self._functions.get(name, ()) if f not in seen]:
            more_read, more_changed = self._outer_names(called, seen)
            read, changed = read | more_read, changed | more_changed
        return read, changed

    def _walk(self, block: list[ast.stmt], defined: _Definitions, outer: list[ast.stmt]) -> None:
        for statement in block:
            self._link(statement, defined, outer)
            inside = [*outer, statement]
            if isinstance(statement, ast.FunctionDef):
                defined[statement.name] = {statement}
                self._walk(statement.body, {}, inside)
                continue
            is_loop = isinstance(statement, ast.For | ast.While)
            for _ in range(1 + is_loop):  # A loop's second round sees what its first one made.
                branches = [dict(defined) for _ in blocks_of(statement)]
                for inner, own in zip(blocks_of(statement), branches, strict=True):
                    self._walk(inner, own, inside)
                for name in {name for own in branches for name in own}:
                    defined[name] = set().union(*(own.get(name, ()) for own in branches))
                if isinstance(statement, ast.While):
                    self._link(statement, defined, outer)

    def _link(self, statement: ast.stmt, defined: _Definitions, outer: list[ast.stmt]) -> None:
        self.needs[statement] |= set(outer[-1:])
        function = next((s for s in reversed(outer) if isinstance(s, ast.FunctionDef)), None)
        loop = next((s for s in reversed(outer) if isinstance(s, ast.For | ast.While)), None)
        replaced, changed = _written(statement)
        read = set(self._reads[statement])
        for called in [f for name in self._reads[statement] for f in self._functions.get(name, ())]:
            self._uses[called].add(statement)
            self.needs[statement].add(called)
            outer_read, outer_changed = self._outside[called]
            read, changed = read | outer_read, changed | outer_changed
        for name in read | changed:
            self.needs[statement] |= defined.get(name, set())
            self._sources[statement, name] |= defined.get(name, set())
        # A break or continue can carry a definition past the statements that would replace it.
        jumps = loop is not None and any(
            isinstance(s, ast.Break | ast.Continue) for s in all_statements([loop])
        )
        for name in [*(target.id for target in replaced), *changed]:
            defined[name] = {statement} | (defined.get(name, set()) if jumps else set())
        if loop is not None and isinstance(statement, ast.Break | ast.Continue):
            self.needs[loop].add(statement)
        if function is not None:
            self._home[statement] = function
            shared = self._outside[function][1]
            is_seen_outside = shared & {*changed, *(target.id for target in replaced)}
            if is_seen_outside or isinstance(statement, ast.Return | ast.Global | ast.Nonlocal):
                self.needs[function].add(statement)


def is_statistic(statement: ast.stmt) -> bool:
    return any(mark(p, "is_statistic") or mark(p, "guards") for p in own_parts(statement))


def is_frozen(statement: ast.stmt) -> bool:
    """Whether a statement has a value of R's that depends on the data."""
    return any(not f.is_data and f.values for f in freezes_in(statement))  # type: ignore[attr-defined]


def sliced(body: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The statements to keep, and the outputs dropped since they would need frozen values."""
    dropped = []
    body = _pruned(body, set(all_statements(body)) - Graph(body).unused())
    while True:
        before = list(all_statements(body))
        inside = {s: list(all_statements(s.body)) for s in before if isinstance(s, ast.FunctionDef)}
        graph = Graph(body)
        statistics = {statement for statement in before if is_statistic(statement)}
        roots = [s for s in before if s in statistics or mark(s, "role") in ("stop", "exit")]
        has_plots = any(
            mark(s, "role") == "figure" or "figures" in names_read(s) for s in statistics
        )
        has_plots |= any(mark(s, "role") == "figure" for s in before)
        outputs = [
            s for s in before if mark(s, "role") in ("output", "figure", "plot data", "setting")
        ]
        outputs += [s for s in before if mark(s, "role") == "device" and has_plots]
        needs = {output: graph.upstream([output]) for output in outputs}
        for output in outputs:
            role = mark(output, "role")
            if role in ("setting", "device") or (
                role != "plot data" and needs[output] & statistics
            ):
                roots.append(output)
        kept = graph.upstream(roots)
        for output in outputs:
            if any(map(is_frozen, needs[output] - kept)):
                dropped.append(output)
            else:
                kept |= needs[output]
        body = _pruned(body, kept)
        # A function that has lost statements may need fewer variables than it did.
        after = set(all_statements(body))
        functions = (s for s in before if isinstance(s, ast.FunctionDef) and s in after)
        if not any(set(inside[f]) - after for f in functions):
            return body, dropped


def _pruned(block: list[ast.stmt], kept: set[ast.stmt]) -> list[ast.stmt]:
    """What is dropped leaves an empty note with its lines, so that its comments are dropped too."""
    made = []
    for statement in block:
        is_needed = any(one in kept for one in mark(statement, "introduces", [statement]))
        if is_needed or (
            mark(statement, "role") == "note" and mark(statement, "introduces") is None
        ):
            for inner in blocks_of(statement):
                inner[:] = _pruned(inner, kept)
            made.append(statement)
        elif mark(statement, "place") is not None:
            made.append(marked(ast.Pass(), role="note", place=mark(statement, "place")))
    return made
