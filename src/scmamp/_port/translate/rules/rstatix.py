"""rstatix's tests, which are R's own with the result in a table."""

import ast
from typing import Any

from scmamp._port.trace.shapes import Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    literal,
    marked,
    method,
    py,
)
from scmamp._port.translate.rules.formulas import model
from scmamp._port.translate.rules.masking import of_table, table_variable
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.same_numbers import options_like_r
from scmamp.bridge._mirrors import by_r_name


def _tidied(site: Site, data: Code, rows: ast.expr) -> Code:
    """The rows that an expression of the table ``d`` gives, for each group of `data`."""
    tree = method(
        data.expect("frame"),
        "pipe",
        py("r.by_group"),
        list(data.shape.groups),
        of_table(site, rows),
        sort=False if data.shape.groups else None,
    )
    if data.shape.groups:  # R tests the groups as they first appear, and then sorts its table.
        tree = method(
            tree, "sort_values", list(data.shape.groups), kind="stable", ignore_index=True
        )
    return Code(
        marked(tree, is_statistic=True), Shape("frame", classes=("tbl_df",), has_column_names=True)
    )


def _of_result(test: ast.expr, columns: dict[str, Any]) -> ast.expr:
    """A row whose `columns` are expressions of ``test``."""
    return py("r.bind_rows(*[{} for test in [{}]])", columns, test)


@rule("rstatix::shapiro_test", watch="first")
def shapiro(site: Site, data: Code, dots: Dots) -> Code:
    names = [node.name for _, node in dots]
    if data.kind != "frame" or not names or not set(names) <= set(data.shape.fields):
        raise NoRule("its columns are not given by name")
    d = table_variable(site, data)
    test = py("rstats.shapiro_test({}[name])", d)
    row = {"variable": py("name"), "statistic": py("test.statistic"), "p": py("test.p_value")}
    rows = py("r.bind_rows(*[{} for name in {} for test in [{}]])", row, names, test)
    if names != sorted(names):
        rows = method(rows, "sort_values", "variable", ignore_index=True)
    return _tidied(site, data, rows)


def _model_of_groups(site: Site, data: Code, formula: Node) -> tuple[ast.expr, ast.expr]:
    if not formula.is_call("~"):
        raise NoRule("its formula is computed")
    return model(site, formula, table_variable(site, data.expect("frame")), None)


@rule("rstatix::friedman_test", "rstatix::kruskal_test", watch="first")
def omnibus(site: Site, data: Code, formula: Node) -> Code:
    text, table = _model_of_groups(site, data, formula)
    is_blocked = site.name == "friedman_test"
    count = (
        py("{}[{}].nunique()", table, formula[1][1].name) if is_blocked else py("len({})", table)
    )
    row = {
        ".y.": formula[0].name,
        "n": count,
        "statistic": py("test.statistic"),
        "df": py("test.parameter.item()"),
        "p": py("test.p_value" if is_blocked else "r.signif(test.p_value, 3)"),
        "method": "Friedman test" if is_blocked else "Kruskal-Wallis",
    }
    return _tidied(site, data, _of_result(call(f"rstats.{site.name}", text, data=table), row))


@rule("rstatix::levene_test", watch="first")
def levene(site: Site, data: Code, formula: Node, center: Node | None = None) -> Code:
    text, table = _model_of_groups(site, data, formula)
    test = call("rstats.leveneTest", text, data=table, center=center and center.name)
    row = {
        "df1": py("test['Df'].iloc[0]"),
        "df2": py("test['Df'].iloc[1]"),
        "statistic": py("test['F value'].iloc[0]"),
        "p": py("test.p_value"),
    }
    return _tidied(site, data, _of_result(test, row))


@rule("rstatix::wilcox_test", "rstatix::pairwise_wilcox_test", watch="first")
def wilcoxon(
    site: Site,
    data: Code,
    formula: Node,
    dots: Dots,
    p_adjust_method: Code | None = None,
    ref_group: Code | None = None,
) -> Code:
    if not formula.is_call("~") or any(side.kind == "call" for side in formula.children):
        raise NoRule("its formula holds more than two names")
    if any(label not in ("paired", "alternative", "exact", "mu") for label, _ in dots):
        raise NoRule("there is no rule for one of its options")
    options = {label: site.value(node) for label, node in dots}
    mirror = by_r_name()["stats::wilcox.test"]
    options |= {k: Code(literal(v)) for k, v in options_like_r(mirror, [], options).items()}
    test = py("lambda x, y: {}", call("rstats.wilcox_test", py("x"), py("y"), **options))
    if formula[1].kind == "constant":
        return _one_sample(site, data, formula[0].name, options)
    d = table_variable(site, data.expect("frame"))
    rows = call(
        "r.pairwise_table",
        d,
        formula[0].name,
        formula[1].name,
        test,
        adjust=p_adjust_method,
        always_adjust=site.name.startswith("pairwise") or None,
        collate=site.context.collation(data),
        reference=ref_group,
    )
    return _tidied(site, data, rows)


def _one_sample(site: Site, data: Code, name: str, options: dict[str, Code]) -> Code:
    values = py("{}[{}]", table_variable(site, data.expect("frame")), name)
    row = {
        ".y.": name,
        "group1": "1",
        "group2": "null model",
        "n": py("{}.count()", values),
        "statistic": py("test.statistic"),
        "p": py("r.signif(test.p_value, 3)"),
    }
    return _tidied(site, data, _of_result(call("rstats.wilcox_test", values, **options), row))


@rule("rstatix::adjust_pvalue")
def with_adjusted(site: Site, data: Code, dots: Dots) -> Code:
    if any(label != "method" for label, _ in dots) or data.expect("frame").shape.groups:
        raise NoRule("there is no rule for one of its options, or for its groups")
    p = py("{}['p'].to_numpy()", table_variable(site, data))
    adjusted = of_table(site, call("rstats.p_adjust", p, *site.values(dots)))
    return data.having(marked(method(data, "assign", **{"p.adj": adjusted}), is_statistic=True))


@rule("rstatix::add_significance")
def with_stars(site: Site, data: Code, p_col: Code | None = None) -> Code:
    known = (
        name for name in ("p.adj", "p", "p.value") if name in data.expect("frame").shape.fields
    )
    name = p_col.constant if p_col else next(known, "p")
    marks = of_table(site, py("r.stars({}[{}])", table_variable(site, data), name))
    return data.having(method(data, "assign", **{f"{name}.signif": marks}))
