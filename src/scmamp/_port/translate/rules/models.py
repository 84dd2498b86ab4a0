"""Linear models: the arguments of ``aov`` and ``lm``, and the parts of their fits."""

import ast

from scmamp._designs.forms import WEIGHTS
from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import Code, NoRule, call, literal, py
from scmamp._port.translate.rules.formulas import formula_of, model
from scmamp._port.translate.rules.table import Site, match_arguments, rule


def fit_arguments(site: Site, given: dict[str, Node]) -> dict[str, ast.expr]:
    """Those arguments of `rstats.aov` that make up the model. They are taken out of `given`."""
    trees: dict[str, ast.expr] = {}
    written = given.get("formula")
    if written is not None and written.is_call("terms"):
        parts, _ = match_arguments(written.arguments, ["x", "keep_order"])
        written = parts["x"]
        if "keep_order" in parts:
            trees["keep_order"] = site.value(parts["keep_order"]).tree
    formula = written and formula_of(site, written)
    if "contrasts" not in given and (chosen := _contrasts_in_force(site, given)):
        trees["contrasts"] = literal(chosen)
    if formula is None:
        return trees
    del given["formula"]
    data = site.value(given.pop("data")) if "data" in given else None
    further = {}
    if (weights := given.pop("weights", None)) is not None and weights.type != "NULL":
        label = weights.name if weights.kind == "name" else WEIGHTS
        further[label], trees["weights"] = weights, literal(label)
    text, table = model(site, formula, data, given.pop("subset", None), further)
    return {"formula": text, "data": table, **trees}


@rule("lm", watch="none")
def linear_model(
    site: Site,
    formula: Node,
    data: Node | None = None,
    subset: Node | None = None,
    weights: Node | None = None,
) -> Code:
    """It is the fit of ``aov``, but R prints and summarises it otherwise."""
    arguments = {"formula": formula, "data": data, "subset": subset, "weights": weights}
    given = {name: node for name, node in arguments.items() if node is not None}
    trees = fit_arguments(site, given)
    if given:
        raise NoRule("its formula is computed")
    fit = call("rstats.aov", trees.pop("formula"), trees.pop("data"), **trees)
    return Code(fit, Shape("result", classes=("lm",)))


def _contrasts_in_force(site: Site, given: dict[str, Node]) -> dict[str, str]:
    """The coding of each factor of a model, where ``options(contrasts = )`` has set one."""
    settings = [node for node in site.context.run.nodes.values() if node.is_call("options")]
    earlier = [node for node in settings if node.id < site.node.id and node.arguments]
    restoring = [node for node in earlier if node[0].kind == "name" and not node.arguments[0][0]]
    chosen = [value for node in earlier for label, value in node.arguments if label == "contrasts"]
    if not chosen or "data" not in given or any(node.id > chosen[-1].id for node in restoring):
        return {}
    codings, columns = site.value(chosen[-1]).constant, site.value(given["data"]).shape.fields
    names = {node.name for node in given["formula"].walk()}
    factors = {name: shape for name, shape in columns.items() if name in names and shape.is_text}
    return {name: codings["ordered" in shape.classes] for name, shape in factors.items()}


@rule("coef", "coefficients", "residuals", "resid", "fitted")
def part_of_fit(site: Site, object: Code) -> Code:
    if object.shape.classes[:1] not in (("aov",), ("lm",)):
        raise NoRule(f"there is no rule for {site.name} of such a model")
    fields = {"c": "coefficients.dropna()", "r": "residuals", "f": "fitted_values"}
    return Code(py(f"{{}}.{fields[site.name[0]]}", object), Shape("vector", "double", named=True))
