"""Summaries, mathematical functions and conversions."""

from dataclasses import replace

from scmamp._port.trace.shapes import Shape, wider_type
from scmamp._port.translate.code import (
    Code,
    NoRule,
    as_series,
    call,
    cells,
    method,
    py,
    scalar,
    series,
    single,
    vector,
    whole,
)
from scmamp._port.translate.rules.operators import paired, truth
from scmamp._port.translate.rules.table import Dots, Site, rule
from scmamp._port.translate.rules.vectors import combine, flat

_CELLWISE = {
    **{name: f"np.{name}" for name in "sqrt exp log2 log10 log1p floor sign sin cos tan".split()},  # noqa: SIM905
    "abs": "abs",
    "ceiling": "np.ceil",
}
_DISTRIBUTIONS = {"norm": "norm", "t": "t", "chisq": "chi2", "f": "f"}


def _numbers(x: Code) -> Code:
    return series(x.expect("scalar", "vector", "matrix", "frame"))


def _skips(na_rm: Code | None) -> Code:
    return na_rm or scalar(False, "logical")


@rule(*_CELLWISE)
def cellwise(site: Site, x: Code) -> Code:
    return x.having(call(_CELLWISE[site.name], _numbers(x)), negative=False)


@rule("trunc")
def truncated(site: Site, x: Code, dots: Dots) -> Code:
    return x.having(call("np.trunc", _numbers(x)))


@rule("log")
def logarithm(site: Site, x: Code, base: Code | None = None) -> Code:
    if base is not None and base.is_constant and base.constant in (2, 10):
        return x.having(call(f"np.log{base.constant}", _numbers(x)), type="double")
    tree = call("np.log", _numbers(x))
    return x.having(tree if base is None else py("{} / np.log({})", tree, base), type="double")


@rule("round", "signif")
def rounded(site: Site, x: Code, digits: Code | None = None) -> Code:
    return x.having(call(f"r.{site.name}", _numbers(x), *filter(None, [digits])))


@rule("is.finite", "is.infinite")
def finite(site: Site, x: Code) -> Code:
    tree = call("np.isfinite" if site.name == "is.finite" else "np.isinf", _numbers(x))
    return x.having(tree, type="logical", gaps=False)


@rule("mean", "sd", "var")
def moment(site: Site, x: Code, dots: Dots, na_rm: Code | None = None) -> Code:
    if dots or x.kind == "frame" or (x.kind == "matrix" and site.name == "var"):
        raise NoRule(f"there is no rule for this use of {site.name}")
    return scalar(call(f"r.{site.name}", x.expect("scalar", "vector", "matrix"), na_rm=na_rm))


def _all_of(site: Site, dots: Dots) -> Code:
    return site.value(dots[0][1]) if len(dots) == 1 else combine(site, dots)


@rule("sum")
def total(site: Site, dots: Dots, na_rm: Code | None = None) -> Code:
    x = _all_of(site, dots).expect("scalar", "vector", "matrix", "frame")
    return scalar(call("r.sum", x, na_rm=na_rm), wider_type(x.shape.cell_type, "integer"))


@rule("min", "max", "prod")
def extreme(site: Site, dots: Dots, na_rm: Code | None = None) -> Code:
    x = flat(_all_of(site, dots))
    return scalar(method(as_series(x), site.name, skipna=_skips(na_rm)), x.shape.type)


@rule("median")
def median(site: Site, x: Code, na_rm: Code | None = None) -> Code:
    return scalar(method(as_series(flat(x)), "median", skipna=_skips(na_rm)))


@rule("range")
def extremes(site: Site, x: Code, na_rm: Code | None = None) -> Code:
    ends = method(as_series(flat(x)), "agg", ["min", "max"], skipna=_skips(na_rm))
    return vector(py("{}.tolist()", ends), x.shape.type, plain=True)


@rule("quantile")
def quantile(site: Site, x: Code, probs: Code | None = None, na_rm: Code | None = None) -> Code:
    probs = probs or vector([0, 0.25, 0.5, 0.75, 1], plain=True)
    tree = method(as_series(flat(x)), "quantile", cells(probs))
    if probs.kind == "scalar":
        return scalar(tree)
    return vector(py("{}.rename(lambda share: f'{{100 * share:g}}%')", tree), named=True)


@rule("IQR")
def quartile_range(site: Site, x: Code, na_rm: Code | None = None) -> Code:
    return scalar(py("{}.quantile([0.25, 0.75]).diff().iloc[1]", as_series(x)))


@rule("any", "all")
def any_or_all(site: Site, x: Code, na_rm: Code | None = None) -> Code:
    return scalar(method(as_series(flat(truth(x))), site.name), "logical")


@rule("cumsum", "cumprod", "cummax", "cummin")
def running(site: Site, x: Code) -> Code:
    return x.having(method(as_series(x), site.name, skipna=False), kind="vector")


@rule("diff")
def differences(site: Site, x: Code) -> Code:
    return Code(
        py("{}.diff().iloc[1:]", as_series(x)), replace(x.shape, size=(None, None)), stray=x.stray
    )


@rule("pmin", "pmax")
def pairwise_extreme(site: Site, x: Code, y: Code) -> Code:
    first, second, model = paired(x, y)
    return model.having(call("np.minimum" if site.name == "pmin" else "np.maximum", first, second))


@rule("rowMeans", "colMeans", "rowSums", "colSums")
def margin(site: Site, x: Code, na_rm: Code | None = None) -> Code:
    x, by_row = x.expect("matrix", "frame"), site.name.startswith("row")
    if site.name.endswith("Means"):
        tree = call("r.row_means" if by_row else "r.col_means", x, na_rm=na_rm)
    else:
        tree = method(x, "apply", py("r.sum"), axis=1 if by_row else None, na_rm=na_rm)
    return vector(tree, named=x.shape.named if by_row else x.shape.has_column_names)


@rule("cor")
def correlation(
    site: Site, x: Code, y: Code | None = None, use: Code | None = None, method: Code | None = None
) -> Code:
    if y is None:
        tree = call(py("{}.corr", x.expect("matrix", "frame")), method=method)
        return Code(tree, Shape("matrix", "double", named=True, has_column_names=True))
    first, second = (py("pd.Series({})", cells(code.expect("vector"))) for code in (x, y))
    return scalar(call(py("{}.corr", first), second, method=method))


@rule("choose")
def choose(site: Site, n: Code, k: Code) -> Code:
    return scalar(call("scipy.special.comb", whole(n), whole(k), exact=True))


@rule(*(f"{form}{name}" for name in _DISTRIBUTIONS for form in "pq"))
def distribution(site: Site, q: Code, dots: Dots, lower_tail: Code | None = None) -> Code:
    if [label for label, _ in dots if label] not in ([], ["df"], ["df1", "df2"], ["mean", "sd"]):
        raise NoRule("there is no rule for one of its parameters")
    is_lower = lower_tail is None or lower_tail.constant
    function = {"p": ("sf", "cdf"), "q": ("isf", "ppf")}[site.name[0]][is_lower]
    tree = call(f"scipy.stats.{_DISTRIBUTIONS[site.name[1:]]}.{function}", q, *site.values(dots))
    if q.expect("scalar", "vector", "matrix").kind != "scalar":
        tree = call("r.recycle", tree, series(q))
    return q.having(tree, type="double")


def _converted(x: Code, function: str, type: str) -> Code:
    """A conversion, which also drops the names and the dimensions."""
    x = flat(x)
    is_same = x.shape.type == type or (x.shape.type, type) == ("integer", "double")
    tree = x.tree if is_same else call(function, x)
    shape = replace(x.shape, type=type, named=False)
    return Code(
        tree, shape, x.plain and is_same, x.rows, x.kind == "vector" and (x.stray or x.shape.named)
    )


@rule("as.numeric", "as.double")
def as_numeric(site: Site, x: Code) -> Code:
    return _converted(x, "r.as_numeric", "double")


@rule("as.integer")
def as_integer(site: Site, x: Code) -> Code:
    numbers = series(as_numeric(site, x))
    template = (
        "int({})"
        if numbers.kind == "scalar"
        else "np.trunc({})"
        if x.shape.gaps
        else "{}.astype(int)"
    )
    return numbers.having(py(template, numbers), type="integer")


@rule("as.character")
def as_character(site: Site, x: Code) -> Code:
    return _converted(x, "r.as_character", "character")


@rule("as.logical")
def as_logical(site: Site, x: Code) -> Code:
    if x.shape.is_text:
        raise NoRule("it reads truth values from text")
    return truth(single(x) if x.shape.size[0] == 1 else x)


@rule("scale")
def standardised(site: Site, x: Code) -> Code:
    table = call("r.cbind", x) if x.kind == "vector" else x.expect("matrix", "frame").tree
    centred = py("{}.pipe(lambda m: m - r.col_means(m, na_rm=True))", table)
    spread = "lambda c: c / np.sqrt(r.sum(c**2, na_rm=True) / (c.count() - 1))"
    return Code(py(f"{{}}.apply({spread})", centred), Shape("matrix", "double"))
