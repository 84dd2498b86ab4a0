"""From long to wide and back, with tidyr, reshape2 and data.table."""

import ast
from dataclasses import replace

from scmamp._port.trace.shapes import FRAME, Shape
from scmamp._port.trace.syntax import Node
from scmamp._port.translate.code import (
    Code,
    NoRule,
    call,
    literal,
    method,
    py,
    scalar,
)
from scmamp._port.translate.rules.masking import (
    column_names,
    of_table,
    table_variable,
    with_table,
)
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.rules.tables import summed_names
from scmamp._port.translate.rules.verbs import given_name, one_column


@rule("tidyr::spread", watch="first")
def spread(site: Site, data: Code, key: Node, value: Node, fill: Code | None = None) -> Code:
    names = one_column(site, data, key), one_column(site, data, value)
    tree = method(
        data.expect("frame"),
        "pipe",
        py("r.spread"),
        *names,
        fill=fill,
        collate=site.context.collation(data),
    )
    return Code(tree, FRAME)


@rule("tidyr::pivot_wider", watch="first")
def pivot_wider(
    site: Site,
    data: Code,
    dots: Dots,
    id_cols: Node | None = None,
    names_from: Node | None = None,
    values_from: Node | None = None,
    values_fill: Code | None = None,
    values_fn: Node | None = None,
) -> Code:
    if dots or names_from is None or values_from is None:
        raise NoRule("there is no rule for these arguments")
    ids, is_negative = column_names(site, data, [("", id_cols)]) if id_cols else (None, False)
    if is_negative or (ids is not None and not isinstance(ids, ast.List)):
        raise NoRule("its identifying columns are not listed")
    keys = (
        [given_name(node) for node in names_from.children]
        if names_from.is_call("c")
        else one_column(site, data, names_from)
    )
    function = site.context.function(values_fn, Shape("vector", "double"))[0] if values_fn else None
    given = py("r.spread"), keys, one_column(site, data, values_from).expect("scalar")
    tree = method(
        data.expect("frame"),
        "pipe",
        *given,
        ids=ids,
        fill=values_fill,
        function=function,
        sort=False,
    )
    return Code(tree, replace(FRAME, classes=("tbl_df",)))


@rule("reshape2::dcast", "data.table::dcast")
def cast(
    site: Site,
    data: Code,
    formula: Node,
    fun_aggregate: Node | None = None,
    fill: Code | None = None,
    value_var: Code | None = None,
) -> Code:
    if not formula.is_call("~"):
        raise NoRule("its formula is computed")
    columns = list(data.expect("frame").shape.fields)
    values = value_var or literal("value" if "value" in columns else columns[-1])
    function = (
        site.context.function(fun_aggregate, Shape("vector", "double"))[0]
        if fun_aggregate
        else None
    )
    collate = False if "data.table" in data.shape.classes else site.context.collation(data)
    keys = summed_names(formula[1])
    tree = call(
        "r.spread",
        data,
        keys[0] if len(keys) == 1 else keys,
        values,
        ids=summed_names(formula[0]),
        fill=fill,
        function=function,
        collate=collate,
    )
    return Code(tree, replace(FRAME, classes=data.shape.classes))


def _longer(site: Site, data: Code, dots: Dots, **options: object) -> Code:
    d = table_variable(site, data.expect("frame"))
    names, is_negative = column_names(site, data, dots) if dots else (literal([]), True)
    columns = py("{}.columns.drop({})", d, names) if is_negative else names
    return Code(with_table(site, data, call("r.gather", d, columns, **options)), FRAME)


@rule("tidyr::gather", watch="first")
def gather(
    site: Site,
    data: Code,
    key: Node | None = None,
    value: Node | None = None,
    dots: Dots = (),
    factor_key: Code | None = None,
) -> Code:
    names = {
        "names_to": given_name(key) if key else "key",
        "values_to": given_name(value) if value else "value",
    }
    return _longer(site, data, dots, **names, as_factor=factor_key)


@rule("tidyr::pivot_longer", watch="first")
def pivot_longer(
    site: Site, data: Code, cols: Node, names_to: Code | None = None, values_to: Code | None = None
) -> Code:
    names = (names_to or scalar("name", "character")).expect("scalar")
    return _longer(site, data, [("", cols)], names_to=names, values_to=values_to, by_row=True)


@rule("reshape2::melt", "data.table::melt")
def melt(
    site: Site,
    data: Code,
    id_vars: Code | None = None,
    measure_vars: Code | None = None,
    variable_name: Code | None = None,
    value_name: Code | None = None,
    na_rm: Code | None = None,
) -> Code:
    if na_rm is not None and na_rm.constant:
        long = melt(site, data, id_vars, measure_vars, variable_name, value_name)
        return long.having(method(long, "dropna", subset=value_name or "value"))
    if data.kind == "matrix" and data.shape.named and data.shape.has_column_names:
        labels = py("lambda m: r.factor(m['Var1'], m['Var1'])")
        rows = py("{}.rename_axis('Var1').reset_index().assign(Var1={})", data, labels)
        return Code(
            call("r.gather", rows, names_to="Var2", values_to=value_name, as_factor=True), FRAME
        )
    d = table_variable(site, data.expect("frame"))

    def names(code: Code) -> ast.expr:
        listed = (
            literal([code])
            if code.kind == "scalar"
            else py("list({})", code)
            if not code.plain
            else code.tree
        )
        return (
            listed
            if code.shape.type == "character"
            else py("[{}.columns[j - 1] for j in {}]", d, listed)
        )

    columns = names(measure_vars) if measure_vars else None
    table = py("{}[[*{}, *{}]]", d, names(id_vars), columns) if id_vars and columns else d.tree
    if id_vars and not measure_vars:
        columns = py("{}.columns.drop({})", d, names(id_vars))
    tree = call(
        "r.gather",
        table,
        *filter(None, [columns]),
        names_to=variable_name,
        values_to=value_name,
        as_factor=True,
    )
    return Code(with_table(site, data, tree), FRAME)


@rule("tidyr::unite", watch="first")
def unite(site: Site, data: Code, col: Node, dots: Dots, sep: Code | None = None) -> Code:
    names, d = [given_name(node) for _, node in dots], table_variable(site, data.expect("frame"))
    joined = call("r.paste", *(py("{}[{}]", d, name) for name in names), sep=sep or "_")
    first = min(names, key=list(data.shape.fields).index)
    tree = method(data, "assign", **{first: of_table(site, py("{}.to_numpy()", joined))})
    others = [name for name in names if name != first]
    return Code(
        py("{}.drop(columns={}).rename(columns={})", tree, others, {first: given_name(col)}), FRAME
    )


@rule("tidyr::separate", watch="first")
def separate(
    site: Site, data: Code, col: Node, into: Code, sep: Code | None = None, fill: Node | None = None
) -> Code:
    name, d = given_name(col), table_variable(site, data.expect("frame"))
    if fill is not None and fill.value == "left":
        raise NoRule("it fills from the left")
    pieces = call(
        "r.strsplit", call("r.as_character", py("{}[{}]", d, name)), sep or "[^[:alnum:]]+"
    )
    parts = py(
        "pd.DataFrame(map(list, {0}), {1}.index)"
        ".reindex(columns=range(len({2}))).set_axis({2}, axis=1)",
        pieces,
        d,
        into,
    )
    before, after = (
        py("{0}.loc[:, :{1}].iloc[:, :-1]", d, name),
        py("{0}.loc[:, {1}:].iloc[:, 1:]", d, name),
    )
    return Code(
        method(data, "pipe", of_table(site, call("pd.concat", [before, parts, after], axis=1))),
        FRAME,
    )
