"""Translating an expression: by its rule, or else by freezing it."""

import ast
import math
import re
import string
from collections.abc import Sequence
from dataclasses import replace

from scmamp._port.trace.run import Run
from scmamp._port.trace.shapes import UNKNOWN, Shape, merged
from scmamp._port.trace.syntax import ASSIGNING, Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    mark,
    marked,
    nothing,
    py,
    scalar,
    single,
    unforeseen_as_no_rule,
    usual_form,
    vector,
)
from scmamp._port.translate.context import Context, Lessons, Remark
from scmamp._port.translate.files import Files
from scmamp._port.translate.freezing import Freezer
from scmamp._port.translate.rules import data_table
from scmamp._port.translate.rules.indexing import column_of
from scmamp._port.translate.rules.operators import truth
from scmamp._port.translate.rules.reading import SCMAMP_DATA
from scmamp._port.translate.rules.statistics import mirror_of, mirrored
from scmamp._port.translate.rules.table import Effect, Site, match_arguments, rule_for
from scmamp.bridge._mirrors import by_r_name
from scmamp.bridge._values import NULL

_WRITING = re.compile("f?write|sink$|ggsave$|save")
_MONTHS = """January February March April May June July August September October November
    December""".split()  # noqa: SIM905
_BUILT_IN = {
    "T": scalar(True, "logical"),
    "F": scalar(False, "logical"),
    "pi": scalar(math.pi),
    "month.name": vector(py("{}", _MONTHS), "character", plain=True),
    "month.abb": vector(py("{}", [month[:3] for month in _MONTHS]), "character", plain=True),
    "letters": vector(py("list({})", string.ascii_lowercase), "character", plain=True),
    "LETTERS": vector(py("list({})", string.ascii_uppercase), "character", plain=True),
}


class Expressions(Context):
    """The part of a translation that gives values."""

    def __init__(self, run: Run, files: Files, lessons: Lessons, arguments: Sequence[str]) -> None:
        super().__init__(run, files, lessons, arguments)
        self.freezer = Freezer(self)
        #: The statements that load the data sets which the study uses without a word.
        self.opening: dict[str, ast.stmt] = {}

    def value(self, node: Node) -> Code:
        try:
            made = self.translated(node)
            if not isinstance(made, Code):
                raise NoRule(f"the value of {node.name}() is used")
        except NoRule as reason:
            return self.frozen(node, str(reason))
        if _is_test_as_table(node, made):
            return made.having(py("{}.table", made))
        return made

    def translated(self, node: Node) -> Code | Effect:
        """An expression by its rule, with what R saw of its value."""
        if node.id in self.lessons.failed and not node.is_call(*ASSIGNING):
            raise NoRule(self.lessons.failed[node.id])
        if node.kind == "constant":
            return _constant(node)
        if node.kind == "name":
            return self._variable(node)
        if node.kind == "empty":
            raise NoRule("an argument is empty")
        with unforeseen_as_no_rule():
            made = self._call(node)
        if not isinstance(made, Code):
            return made
        if node.watched and not isinstance(made.tree, ast.Name | ast.Constant):
            marked(made.tree, nodes=[*mark(made.tree, "nodes", ()), node.id])
        return _as_seen(made, node.shape)

    def _call(self, node: Node) -> Code | Effect:
        site = Site(self, node)
        if node.is_call(*ASSIGNING) and node[0].kind == "name" and not self.masks:
            value = self.value(node[1])
            self.prelude += self.assign(node[0], value, node)
            return replace(self.scope.known[node[0].name], tree=py(self.names[node[0].name]))
        if node.is_call("if") and len(node.arguments) == 3:
            yes, no = (usual_form(self.value(branch)) for branch in node.children[1:])
            tree = py("{} if {} else {}", yes, self.condition(node[0]), no)
            return Code(tree, merged([yes.shape, no.shape]) or UNKNOWN)
        if node.is_call("{", "return") and len(node.arguments) == 1:
            return self.value(node[0])
        if node.is_call("function"):
            return Code(self.function(node)[0], Shape("function"))
        if node.is_call("::") and (mirror_of(self, node) or node.shape == Shape("function")):
            return Code(self.function(node, Shape("vector", "double"))[0], Shape("function"))
        if (update := data_table.update(site)) is not None:
            return update
        if self._is_own(node):
            return self._own_call(node)
        if (mirror := mirror_of(self, node)) is not None:
            return mirrored(site, mirror)
        if (found := rule_for(node)) is not None:
            return found(site)
        package = f"{node.package}::" if node.package not in ("", "base", "own") else ""
        raise NoRule(f"there is no rule for {package}{node.name or 'such a call'}")

    def condition(self, node: Node) -> Code:
        return single(truth(self.value(node).expect("scalar", "vector", "matrix")))

    def _is_own(self, node: Node) -> bool:
        """Whether a call is of one of the study's functions, or of one in a variable."""
        owner = self.scope.owner(node.name)
        if owner is None or node.package == "base":
            return False
        if self.scope.function(node.name) is not None:
            return node.package in ("own", "")
        known = owner.known.get(node.name)
        return known is not None and known.kind == "function"

    def _own_call(self, node: Node) -> Code:
        definition = self.scope.function(node.name)
        if definition is not None and definition.id in self.lessons.failed:
            raise NoRule(
                f"{node.name}() cannot be translated: {self.lessons.failed[definition.id]}"
            )
        parameters = [label for label, _ in definition.arguments[:-1]] if definition else ["..."]
        spelled = ["dots" if name == "..." else name for name in parameters]
        given, rest = match_arguments(
            [pair for pair in node.arguments if pair[1].name != "..."], spelled
        )
        positional: list[Code] = []
        named: dict[str, Code] = {}
        is_labelled = {id(child) for label, child in node.arguments if label}
        for place, name in enumerate(spelled):
            if name in given and given[name].kind != "empty":
                value = usual_form(self.value(given[name]))
                by_position = len(positional) == place and (
                    rest or id(given[name]) not in is_labelled
                )
                if by_position:
                    positional.append(value)
                else:
                    named[self.names[name]] = value
        for label, child in rest:
            value = usual_form(self.value(child))
            if label:
                named[label.replace(".", "_")] = value
            else:
                positional.append(value)
        tree = call(self.names[node.name], *positional)
        tree.keywords = [ast.keyword(name, code.tree) for name, code in named.items()]
        if any(not name.isidentifier() for name in named):
            raise NoRule("an argument's name cannot be one in Python")
        if any(child.name == "..." for child in node.children):
            tree.args.append(ast.Starred(py("args")))
            tree.keywords.append(ast.keyword(None, py("kwargs")))
        is_statistic = definition is None and bool(self.calls[node.id])
        shape = result_shape(definition[-1]) if definition else UNKNOWN
        return Code(marked(tree, is_statistic=is_statistic), shape)

    def _variable(self, node: Node) -> Code:
        name = node.name
        for mask in reversed(self.masks):
            if name in mask.made:
                return mask.made[name]
            if name in mask.columns:
                return column_of(mask.table, py("{}[{}]", mask.table, name), mask.columns[name])
            if name == ".N":
                return scalar(py("len({})", mask.table), "integer")
        name = name.removeprefix("..") if self.scope.owner(name.removeprefix("..")) else name
        owner = self.scope.owner(name)
        is_elsewhere = node.kept or any(name in mask.columns for mask in self.attached)
        if owner is not None and (name in owner.known or not is_elsewhere):
            known = owner.known.get(name, Code(py("None")))
            if known.kind in ("plot", "foreign", "formula"):
                return replace(known, tree=py(self.names[name]))
            if (function := self.scope.function(name)) and function.id in self.lessons.failed:
                raise NoRule(f"{name}() cannot be translated")
            code = Code(py(self.names[name]), known.shape, known.plain)
            return code if self.masks and known.kind != "unknown" else _as_seen(code, node.shape)
        for mask in reversed(self.attached):
            if name in mask.columns:
                return column_of(mask.table, py("{}[{}]", mask.table, name), mask.columns[name])
        if name in _BUILT_IN:
            return _BUILT_IN[name]
        if node.shape is not None and node.shape.kind == "function":
            return Code(self.function(node, Shape("vector", "double"))[0], node.shape)
        if node.kept or name in SCMAMP_DATA:
            loaded = self.data_set(node)
            self.opening.setdefault(name, ast.Assign([py(self.names[name])], loaded.tree))
            return Code(py(self.names[name]), loaded.shape)
        raise NoRule(f"{name} is not a variable that the study assigns")

    def data_set(self, node: Node) -> Code:
        shape = node.shape or Shape("frame", has_column_names=True)
        if node.name in SCMAMP_DATA:
            return Code(call("scmamp.loadData", node.name), shape)
        values = self.run.values(node)[:1]
        return Code(
            self.freezer.value(node, "it is a data set of R's", values, is_data=True), shape
        )

    def frozen(self, node: Node, reason: str) -> Code:
        """R's value in place of an expression. If that cannot be, its parent must be frozen."""
        if self.masks or node.id in self.lessons.unfreezable or not has_all_values(node):
            raise NoRule(reason)
        if node.shape is None or any(part.is_call(*ASSIGNING) for part in _outside_functions(node)):
            raise NoRule(reason)
        if any(part.is_call("<<-") for part in [*node.walk(), *self.freezer.reached(node)]):
            raise NoRule(reason)
        self.note_lost_output(node)
        if node.shape.kind in ("other", "plot", "formula", "function", "array"):
            tree = self.freezer.stand_in(node)
            if self.has_statistics(node):
                self.prelude.append(self.guard(node, reason))
            return Code(marked(tree, nodes=[node.id]), Shape("other"))
        tree = self.freezer.value(node, reason, self.run.values(node))
        return Code(marked(tree, nodes=[node.id], guards=self.guarded(node)), node.shape)

    def note_lost_output(self, frozen: Node) -> None:
        """Only the value of a frozen expression is kept, so the report names the files it wrote."""
        for part in [*frozen.walk(), *self.freezer.reached(frozen)]:
            if part.kind == "call" and _WRITING.match(part.name) and ran(part):
                self.remarks.append(
                    Remark(part.place, f"{part.text}, since it is in a frozen line")
                )

    def guard(self, node: Node, reason: str) -> ast.stmt:
        """A statement that stops the script unless the inputs of `node` are what they were."""
        tree = self.freezer.value(node, reason, [NULL] * max(node.started, 1) if ran(node) else [])
        return ast.Expr(marked(tree, guards=self.guarded(node) or {node.id}))

    def guarded(self, node: Node) -> set[int]:
        """The expressions whose mirrored calls are no longer made if `node` is frozen."""
        parts = [*node.walk(), *self.freezer.reached(node)]
        return {part.id for part in parts} if self.has_statistics(node) else set()

    def has_statistics(self, node: Node) -> bool:
        """Whether an expression makes mirrored calls, or could."""
        mirrors = by_r_name()
        return any(
            any(made.name in mirrors for made in self.calls[part.id])
            or (part.kind == "call" and not part.started and mirror_of(self, part) is not None)
            for part in [*node.walk(), *self.freezer.reached(node)]
        )


def _is_test_as_table(node: Node, code: Code) -> bool:
    """R's ``anova`` table is a data frame, and ours holds one."""
    is_whole = node.kind == "name" or node.is_call("anova", "leveneTest")
    takes_tables = "[", "as.data.frame", "data.frame", "write.csv", "write.table", "rownames"
    is_taken = node.parent is not None and node.parent.is_call(*takes_tables)
    return "anova" in code.shape.classes and is_whole and is_taken


def ran(node: Node) -> bool:
    """Whether R came to an expression. One that the tracer does not watch ran if its parent did."""
    watched = [part for part in node.walk() if part.watched]
    if watched:
        return any(part.started for part in watched)
    return node.parent is None or node.parent.started > 0 or ran(node.parent)


def has_all_values(node: Node) -> bool:
    return node.watched and 0 < node.started == node.kept


def _outside_functions(node: Node) -> list[Node]:
    if node.is_call("function"):
        return []
    return [node, *(part for child in node.children for part in _outside_functions(child))]


def _constant(node: Node) -> Code:
    if node.type == "NULL":
        return nothing()
    if node.type not in ("logical", "integer", "double", "character"):
        raise NoRule(f"it holds a constant of R's type {node.type}")
    is_missing = node.value is None or node.value != node.value
    return scalar(math.nan if is_missing else node.value, node.type, gaps=is_missing)


def _as_seen(code: Code, seen: Shape | None) -> Code:
    """A translation with the shape that R saw. A vector stays one, even of a single value."""
    if (
        seen is None
        or code.kind in ("plot", "foreign", "formula")
        or "printed" in code.shape.classes
    ):
        return code
    if mark(code.tree, "stands_in") or code.kind == "other":
        return code
    if code.kind == "vector" and seen.kind == "scalar":
        seen = replace(seen, kind="vector")
    if code.kind == "null" and seen.kind == "vector":
        seen = replace(seen, nullable=True)
    return replace(
        code,
        shape=seen,
        plain=code.plain and seen.kind == "vector",
        stray=code.stray and not seen.named,
    )


def result_shape(body: Node) -> Shape:
    """What a function gave in R, by the expressions that it can end with."""
    returns = [
        part[0] for part in _outside_functions(body) if part.is_call("return") and part.arguments
    ]
    return (
        merged(filter(None, (end.shape for node in [body, *returns] for end in _ends(node))))
        or UNKNOWN
    )


def _ends(node: Node) -> list[Node]:
    if node.is_call("{") and node.arguments:
        return _ends(node[-1])
    if node.is_call("if"):
        return [end for branch in node.children[1:] for end in _ends(branch)]
    return [node]
