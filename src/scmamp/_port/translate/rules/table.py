"""The table of rules, and R's way of matching arguments to parameters.

A rule is a function that takes the `Site` of a call, and then R's arguments in R's order, with
underscores for dots. It gives their translation, or raises `NoRule`. An argument arrives
translated, unless its parameter is annotated as a `Node`. A parameter named ``dots`` stands for
R's ``...``.
"""

import ast
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

from scmamp._port.trace.shapes import UNKNOWN, Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import Code, NoRule
from scmamp._port.translate.context import Context

Dots: TypeAlias = Sequence[tuple[str, Node]]
#: Statements, for a call that has no value worth keeping.
Effect: TypeAlias = list[ast.stmt]
_Function = TypeVar("_Function", bound=Callable[..., Code | Effect])
_Item = TypeVar("_Item")

#: The packages of R itself, and those that only make its functions generic.
_BASE = {
    "base",
    "stats",
    "utils",
    "graphics",
    "grDevices",
    "methods",
    "tools",
    "generics",
    "Matrix",
}


@dataclass(frozen=True)
class Site:
    """A call in the study."""

    context: Context
    node: Node

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def seen(self) -> Shape:
        """What the call gave in R."""
        return self.node.shape or UNKNOWN

    def value(self, node: Node) -> Code:
        code = self.context.value(node)
        return code.expect() if code.kind in ("other", "unknown") else code

    def values(self, dots: Dots) -> list[Code]:
        return [self.value(node) for _, node in dots]


@dataclass(frozen=True)
class Rule:
    function: Callable[..., Code | Effect]
    #: Empty for R's own.
    package: str
    #: The arguments that R evaluates in the usual way, so that the tracer can watch them.
    watch: Literal["all", "first", "none"]

    def __call__(self, site: Site) -> Code | Effect:
        parameters = _parameters(self.function)
        matched, dots = match_arguments(site.node.arguments, [p.name for p in parameters])
        given: dict[str, Any] = {"dots": dots} if "dots" in (p.name for p in parameters) else {}
        for parameter in parameters:
            node = matched.get(parameter.name)
            if node is not None and node.kind != "empty":
                is_quoted = "Node" in str(parameter.annotation)
                given[parameter.name] = node if is_quoted else site.value(node)
            elif parameter.default is parameter.empty and parameter.name != "dots":
                raise NoRule(f"{site.name} lacks its argument {parameter.name}")
        return self.function(site, **given)


RULES: dict[str, list[Rule]] = {}


def rule(
    *names: str, watch: Literal["all", "first", "none"] = "all"
) -> Callable[[_Function], _Function]:
    """Declare the rule for R's functions of these names, as ``mean`` or ``dplyr::filter``."""

    def declare(function: _Function) -> _Function:
        for qualified in names:
            package, _, name = qualified.rpartition("::")
            RULES.setdefault(name, []).append(Rule(function, package, watch))
        return function

    return declare


def rule_for(node: Node) -> Rule | None:
    package = "" if node.package in _BASE else node.package
    rules = RULES.get(node.name, [])
    return next((r for r in rules if r.package == package or not node.package), None)


@functools.cache
def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())[1:]


def match_arguments(
    arguments: Sequence[tuple[str, _Item]], parameters: Sequence[str]
) -> tuple[dict[str, _Item], list[tuple[str, _Item]]]:
    """Each parameter's argument, by name, start of a name or position, and the rest."""
    spelled = {name.rstrip("_").replace("_", ".").lower(): name for name in parameters}
    leading = list(parameters[: parameters.index("dots")] if "dots" in parameters else parameters)
    matched: dict[str, _Item] = {}
    rest = []
    for label, item in arguments:
        wanted = label.replace("_", ".").strip(".")
        exact = spelled.get(wanted.lower() if wanted.isupper() else wanted) if label else None
        exact = label if label in parameters else exact
        if exact and exact != "dots" and exact not in matched:
            matched[exact] = item
        else:
            rest.append((label, item))
    for label, item in [pair for pair in rest if pair[0]]:
        starts = [n for n in leading if n not in matched and n.startswith(label.replace(".", "_"))]
        if len(starts) == 1:
            matched[starts[0]] = item
            rest.remove((label, item))
    unnamed = [pair for pair in rest if not pair[0]]
    for name, pair in zip([n for n in leading if n not in matched], unnamed, strict=False):
        matched[name] = pair[1]
        rest.remove(pair)
    if rest and "dots" not in parameters:
        raise NoRule(f"there is no rule for its argument {rest[0][0] or len(arguments)}")
    return matched, rest
