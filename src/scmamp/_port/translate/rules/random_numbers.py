"""Drawing R's random numbers."""

import ast

from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    method,
    py,
    single,
    vector,
    without_stray_names,
)
from scmamp._port.translate.rules.table import Site, rule


@rule("set.seed")
def seed(site: Site, seed: Code) -> list[ast.stmt]:
    return [ast.Assign([py("random")], call("r.Random", single(seed)))]


def _drawn(site: Site, type: str, *given: Code | None, **named: Code | None) -> Code:
    seeds = [node.id for node in site.context.run.nodes.values() if node.is_call("set.seed")]
    in_function = any(node.is_call("function") for node in site.node.ancestors())
    if not seeds or (min(seeds) > site.node.id and not in_function):
        raise NoRule("it draws random numbers without a seed")
    return vector(method(py("random"), site.name, *given, **named), type)


@rule("rnorm")
def normal(site: Site, n: Code, mean: Code | None = None, sd: Code | None = None) -> Code:
    return _drawn(site, "double", single(n), mean=mean, sd=sd)


@rule("runif")
def uniform(site: Site, n: Code, min: Code | None = None, max: Code | None = None) -> Code:
    return _drawn(site, "double", single(n), min=min, max=max)


@rule("rexp")
def exponential(site: Site, n: Code, rate: Code | None = None) -> Code:
    return _drawn(site, "double", single(n), rate=rate)


@rule("sample")
def sample(site: Site, x: Code, size: Code | None = None, replace: Code | None = None) -> Code:
    return _drawn(
        site,
        x.shape.type,
        without_stray_names(x.expect("scalar", "vector")),
        size=size,
        replace=replace,
    )
