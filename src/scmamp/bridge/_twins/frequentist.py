"""The definitions in R of scmamp's frequentist functions, and of those that R lacks.

Each is the function's whole definition, since several differences can meet in one call.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import scmamp
from scmamp._core.columns import as_list, column_position
from scmamp._core.inputs import as_frame, is_table
from scmamp._core.vectors import as_vector
from scmamp._differences import frequentist as d
from scmamp.bridge._asking import CannotAsk
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments, mirrors
from scmamp.bridge._mirrors._range import ptukey_tolerance, qtukey_tolerance
from scmamp.bridge._twins import Repair, Twin
from scmamp.frequentist._groups import Selection

HELPERS = ("ranks.R", "corrections.R", "pairs.R")
_twin = partial(Twin, helpers=HELPERS)
_DERRAC = "the definition in Derrac et al. (2011)"
_OMNIBUS: dict[Callable[..., Any], str] = {
    scmamp.friedmanTest: "friedman",
    scmamp.imanDavenportTest: "iman",
    scmamp.friedmanAlignedRanksTest: "aligned ranks",
    scmamp.quadeTest: "quade",
    scmamp.anovaTest: "anova",
}
_POST_HOCS: dict[Callable[..., Any], str] = {
    scmamp.friedmanPost: "friedman",
    scmamp.friedmanAlignedRanksPost: "aligned ranks",
    scmamp.quadePost: "quade",
    scmamp.tukeyPost: "tukey",
}
_OF_ANY_FAMILY: dict[Callable[..., Any], str] = {
    scmamp.adjustHolland: "holland",
    scmamp.adjustFinner: "finner",
    scmamp.adjustRom: "rom",
    scmamp.adjustLi: "li",
}
_OF_ALL_PAIRS: dict[Callable[..., Any], str] = {
    scmamp.adjustShaffer: "shaffer",
    scmamp.adjustBergmannHommel: "bergmann",
}
#: The names of those of our functions that can be the argument ``test`` or ``correct``.
_NAMES = {**_OMNIBUS, **_OF_ANY_FAMILY, **_OF_ALL_PAIRS, scmamp.wilcoxonSignedTest: "wilcoxon"}
_PAIR_OPTIONS = ("alternative", "zero_method", "rho", "nsim", "long_double")
#: What the definitions assume of a function that lacks these options.
_USUAL: dict[str, Any] = {"r_compat": True, "decreasing": True, "long_double": True, "exact": None}
_NEAR_ZERO = Tolerance(absolute=1e-10, reason="A statistic near 0 keeps only rounding error.")


def _numbers(table: Any) -> Any:
    return as_frame(table).to_numpy(dtype=float, na_value=np.nan)


def _table(arguments: Arguments, **fixed: Any) -> dict[str, Any]:
    """The table as the matrix `m`, any control as its position, and the other arguments."""
    given = {**_USUAL, **arguments, **fixed}
    data, control = given.pop("data"), given.get("control")
    if control is not None and (control != "best" or "procedures" not in given):
        given["control"] = column_position(as_frame(data).columns, control, "control") + 1
    return given | {"m": _numbers(data)}


def _vectors(arguments: Arguments) -> dict[str, Any]:
    given = {n: as_vector(arguments[n], n, infinite=True) for n in "xy" if arguments[n] is not None}
    return {**arguments, **given}


def _grouped(arguments: Arguments) -> dict[str, Any]:
    """The algorithms' results `m`, the number of each row's `group`, and the choices by name."""
    selection = Selection.of(arguments["data"], arguments["algorithms"], arguments["group_by"])
    frame = selection.frame
    keys = [frame.iloc[:, j].to_numpy() for j in selection.group_by] or [np.zeros(len(frame))]
    given = {name: value for name, value in arguments.items() if name != "data"}
    for name in ("test", "correct"):
        given[name] = _NAMES.get(given[name], given[name])
    control = given.get("control")
    if control is None and len(as_list(given["algorithms"])) == 2:
        control = as_list(given["algorithms"])[1]
    if control is not None and control not in ("max", "min"):
        control = selection.algorithms.index(column_position(frame.columns, control, "control")) + 1
    return given | {
        "m": _numbers(frame.iloc[:, selection.algorithms]),
        "group": pd.MultiIndex.from_arrays(keys).factorize()[0],
        "control": control,
        "keys": frame.iloc[:, selection.group_by].to_numpy(dtype=object).astype(str),
        "labels": [str(name) for name in frame.columns[selection.algorithms]],
    }


def _post_hoc_inputs(arguments: Arguments) -> Arguments:
    given = _grouped(arguments)
    if callable(given["test"]) and not given["r_compat"]:
        raise CannotAsk("The check cannot tell what r_compat=False changes in a test of your own.")
    if given["scmamp_version"] != "0.3.2" and given["group_by"] is not None:
        given["decreasing"] = True
    options = {name: given[name] for name in _PAIR_OPTIONS if given[name] is not None}
    return given | {"options": options}


def _custom_inputs(arguments: Arguments) -> Arguments:
    options = {k: v for k, v in arguments.items() if k not in ("data", "control", "test")}
    test = _NAMES.get(arguments["test"], arguments["test"])
    return _table(arguments, test=test, options=options)


def _multiple_inputs(arguments: Arguments) -> Arguments:
    given = _USUAL | _grouped(arguments)
    if callable(given["test"]):
        raise CannotAsk("The check knows only scmamp's own omnibus tests.")
    return given


def _p_values(arguments: Arguments, method: str) -> Arguments:
    p = arguments.get("pvalues", arguments.get("raw_matrix"))
    cells = _numbers(p) if is_table(p) else np.atleast_1d(np.asarray(p, dtype=float))
    return {"alpha": 0.05, "r_compat": True, **arguments, "p": cells, "method": method}


def fields(*names: str) -> Callable[[Any, Arguments], dict[str, Any]]:
    """The view of these attributes or columns, under R's spelling and without their labels."""

    def view(result: Any, arguments: Arguments) -> dict[str, Any]:
        present = (name for name in names if name in result)
        return {name.replace("_", "."): np.asarray(result[name]) for name in present}

    return view


_omnibus_view = fields(
    "statistic", "parameter", "parameters", "p_value", "mean_ranks", "standard_error"
)


def _post_hoc_view(result: Any, arguments: Arguments) -> dict[str, Any]:
    group_by = arguments["group_by"]
    k = result.summary.shape[1] - (0 if group_by is None else len(as_list(group_by)))
    frames = result._r_fields().items()
    viewed = {name: frame.iloc[:, -k:].to_numpy(dtype=float) for name, frame in frames}
    viewed["algorithms"] = [str(name) for name in result.corrected_pval.columns[-k:]]
    if "omnibus" in result:
        viewed |= {"max.t": result.omnibus.statistic, "omnibus.p": result.omnibus.p_value}
    return viewed


def _post_hoc_tolerances(result: Any, arguments: Arguments) -> Tolerances:
    cells = np.abs(_grouped(arguments)["m"])
    rounding = 1e-13 * cells[np.isfinite(cells)].max(initial=0)
    summary = Tolerance(absolute=rounding, reason="A mean near 0 keeps only rounding error.")
    return {**mirrors()[scmamp.postHocTest].tolerances_for(result, arguments), "summary": summary}


def _multiple_view(result: Any, arguments: Arguments) -> dict[str, Any]:
    if arguments["group_by"] is None:
        return _omnibus_view(result, arguments)
    raw, corrected = result.iloc[:, -2:].to_numpy(dtype=float).T
    groups = result.iloc[:, :-2].to_numpy(dtype=object).astype(str)
    return {"groups": groups, "raw.pval": raw, "corrected.pval": corrected}


def _nemenyi_view(result: Any, arguments: Arguments) -> dict[str, Any]:
    viewed = fields("statistic", "parameter", "diff_matrix", "mean_ranks")(result, arguments)
    return viewed | {"p.values": result.pairs["p_value"].to_numpy()}


def _nemenyi_tolerances(result: Any, arguments: Arguments) -> Tolerances:
    k, df = result.parameter
    return {"statistic": qtukey_tolerance(k, df), "p.values": ptukey_tolerance(k, df)}


def _table_view(result: Any, arguments: Arguments) -> dict[str, Any]:
    """The rows of the table, back in the order of their pairs."""
    place = {name: j for j, name in enumerate(result.mean_ranks.index)}
    ends = np.sort(result.table[["better", "worse"]].map(place.get).to_numpy())
    rows = result.table.iloc[np.lexsort(ends.T[::-1])]
    numbers = {name: rows[name].to_numpy() for name in ("z", "p_value", *result.procedures)}
    better = rows["better"].map(result.mean_ranks) <= rows["worse"].map(result.mean_ranks)
    return numbers | {"better.first": bool(better.all()), "ranks": result.mean_ranks.to_numpy()}


def _table_inputs(arguments: Arguments) -> Arguments:
    against_control = ["bonferroni", "holm", "holland", "finner", "hochberg", "hommel", "rom", "li"]
    usual = against_control if arguments["control"] else ["nemenyi", "holm", "shaffer", "bergmann"]
    given = arguments["procedures"]
    return _table(arguments, procedures=usual if given is None else as_list(given))


def _columns(table: pd.DataFrame, arguments: Arguments) -> dict[str, Any]:
    return {str(name): column.to_numpy() for name, column in table.items()}


def _runs(arguments: Arguments) -> Arguments:
    problems = as_frame(arguments["data"]).droplevel(-1).index
    return _table(arguments, problem=problems.factorize(use_na_sentinel=False)[0])


_POST = """pairs <- pairs.of(ncol(m), control)
p <- raw.p(m, pairs, test, r.compat, options)$p
as.square(p, pairs, ncol(m), control)"""
_PAIR = "both <- present.pair(x, y); better <- if (decreasing) 1:2 else 2:1\n"
_SAMPLES = "x <- x[!is.na(x)]; y <- y[!is.na(y)]; better <- if (decreasing) 1 else -1\n"

CHECKS = [
    *(
        _twin(
            function,
            _DERRAC,
            "omnibus(m, test, r.compat, decreasing, exact, long.double)",
            inputs=partial(_table, test=test),
            view=_omnibus_view,
        )
        for function, test in _OMNIBUS.items()
    ),
    _twin(
        scmamp.multipleComparisonTest,
        _DERRAC,
        """if (is.null(group.by)) omnibus(m, test, r.compat, decreasing, exact, long.double) else
        c(list(groups = keys[!duplicated(group), , drop = FALSE]),
          omnibus.by.group(m, group, correct, alpha, r.compat, test = test, exact = exact,
                           long.double = long.double))""",
        inputs=_multiple_inputs,
        view=_multiple_view,
    ),
    *(
        _twin(
            function,
            _DERRAC,
            f"options <- list(long_double = long.double)\n{_POST}",
            inputs=partial(_table, test=test),
        )
        for function, test in _POST_HOCS.items()
    ),
    _twin(scmamp.customPost, "the test on each pair", _POST, inputs=_custom_inputs),
    Repair(d.REPEATED_SETS, "R's sets without their repeats"),
    Repair(d.TIBBLE_WILCOXON, "R's function on a plain data frame"),
    _twin(
        scmamp.postHocTest,
        "the definitions of the test and the correction",
        """c(post.hoc(m, group, test, control, use.rank, sum.fun, correct, alpha, decreasing,
                      r.compat, options), list(algorithms = labels))""",
        inputs=_post_hoc_inputs,
        view=_post_hoc_view,
        tolerances=_post_hoc_tolerances,
    ),
    _twin(
        scmamp.postHocTable,
        _DERRAC,
        """m <- complete(m)
        ranks <- ranking(if (decreasing) -m else m, scheme, r.compat)$means
        pairs <- pairs.of(ncol(m), if (identical(control, "best")) which.min(ranks) else control)
        found <- raw.p(m, pairs, scheme, r.compat)
        adjusted <- sapply(procedures, simplify = FALSE, function(name) corrected.pairs(
          found$p, pairs, sub("nemenyi", "bonferroni", name), alpha, r.compat && name != "rom",
          found$scores))
        c(list(z = found$z, p_value = found$p, better.first = TRUE, ranks = ranks), adjusted)""",
        inputs=_table_inputs,
        view=_table_view,
    ),
    _twin(
        scmamp.rankMatrix,
        "R's rank of each row",
        'ranking(if (decreasing) -m else m, "friedman", r.compat)$ranks',
        inputs=_table,
    ),
    _twin(
        scmamp.nemenyiTest,
        "the definition in Demsar (2006)",
        "nemenyi(m, alpha, decreasing, r.compat, tie.correction)",
        inputs=_table,
        view=_nemenyi_view,
        tolerances=_nemenyi_tolerances,
    ),
    Twin(
        scmamp.nemenyiCriticalValue,
        "qtukey",
        "qtukey(1 - alpha, k, Inf) / sqrt(2)",
        tolerances=lambda _, arguments: {"": qtukey_tolerance(arguments["k"], np.inf)},
    ),
    _twin(
        scmamp.tukeyTest,
        "the definition of Tukey's test",
        """layout <- one.way(m, r.compat); k <- ncol(m); df <- layout$parameters[2]
        pairs <- pairs.of(k)
        level <- if (r.compat) alpha else 1 - alpha
        q <- uniroot(function(q) ptukey(q, k, df) - level, c(0, 10), extendInt = "upX", tol = 1e-12)
        list(statistic = q$root * layout$error,
             parameter = c(k, df),
             diff.matrix = as.square(abs(gaps.of(layout$means, pairs)), pairs, k))""",
        inputs=_table,
    ),
    _twin(
        scmamp.contrastEstimationMatrix,
        "the definition in Garcia et al. (2010)",
        "median.contrasts(m)",
        inputs=_table,
    ),
    *(
        _twin(
            function,
            "the definition in Garcia et al. (2010)",
            "corrected.cells(p, method, alpha, r.compat)",
            inputs=partial(_p_values, method=method),
        )
        for function, method in _OF_ANY_FAMILY.items()
    ),
    *(
        _twin(
            function,
            "the definition in Garcia and Herrera (2008)",
            "corrected.matrix(p, method, r.compat)",
            inputs=partial(_p_values, method=method),
        )
        for function, method in _OF_ALL_PAIRS.items()
    ),
    _twin(
        scmamp.wilcoxonSignedTest,
        "the distribution of the signed ranks",
        _PAIR
        + """test <- signed.ranks(both$x, both$y, r.compat, zero.method)
        list(statistic = min(test$sums), p.value = wilcoxon.p(test, alternative, r.compat),
             p.one.sided = test$tails[better[2]], r.plus = test$sums[better[1]],
             wins = test$counts[better[1]], losses = test$counts[better[2]])""",
        inputs=_vectors,
        view=fields("statistic", "p_value", "p_one_sided", "r_plus", "wins", "losses"),
    ),
    _twin(
        scmamp.correlatedTtest,
        "the definition in Nadeau and Bengio (2003)",
        """both <- present.pair(x, y); n <- length(both$x)
        gaps <- minus(both$x, both$y, r.compat)
        t <- paired.t(gaps, rho)
        list(statistic = t, parameters = n - 1, p.value = t.p(t, n, alternative))""",
        inputs=_vectors,
    ),
    _twin(
        scmamp.signTest,
        "binom.test",
        _PAIR
        + """gaps <- minus(both$x, both$y, FALSE)
        counts <- c(sum(gaps > 0), sum(gaps < 0))[better]
        used <- counts + if (identical(ties, "drop")) 0 else sum(gaps == 0) %/% 2
        p <- function(side) if (sum(used)) binom.test(used, alternative = side)$p.value + 0 else 1
        list(statistic = used[1], p.value = p("two.sided"), p.one.sided = p("greater"),
             wins = counts[1], losses = counts[2])""",
        inputs=_vectors,
        view=fields("statistic", "p_value", "p_one_sided", "wins", "losses"),
    ),
    _twin(
        scmamp.rankSumTest,
        "the mean and variance of the rank sum",
        _SAMPLES
        + """ranks <- rank(joined(c(x, y))); n <- length(ranks)
        spread <- var(if (tie.correction) ranks else seq_len(n)) * length(x) * length(y) / n
        z <- standardised(better * sum(ranks[seq_along(x)] - (n + 1) / 2), sqrt(spread))
        list(statistic = z, p.value = 2 * pnorm(-abs(z)), p.one.sided = pnorm(-z))""",
        inputs=_vectors,
        view=fields("statistic", "p_value", "p_one_sided"),
    ),
    _twin(
        scmamp.cliffsDelta,
        "the Mann-Whitney count",
        _SAMPLES + "list(delta = near.zero(better * cliffs.delta(x, y), 1))",
        inputs=_vectors,
        view=fields("delta"),
    ),
    _twin(
        scmamp.kendallW,
        "friedman.test",
        "kendall.w(m)",
        inputs=_table,
        tolerances={"": _NEAR_ZERO},
    ),
    _twin(
        scmamp.pairedEffectSizes,
        "the definitions of the effect sizes and their intervals",
        "effect.columns(complete(m), pairs.of(ncol(m), control), decreasing, coverage)",
        inputs=_table,
        view=_columns,
    ),
    _twin(
        scmamp.rankIntervals,
        "the definition in Mogstad et al. (2023)",
        """m <- complete(m)
        c(list(mean_rank = ranking(if (decreasing) -m else m, "friedman", FALSE)$means),
          position.limits(m, decreasing, round(1 - coverage, 15), nsim))""",
        inputs=_table,
        view=_columns,
    ),
    _twin(
        scmamp.interquartileMeans,
        "R's trimmed mean and a bootstrap of its own",
        "interquartile.means(m, problem, coverage, nsim)",
        inputs=_runs,
        view=_columns,
    ),
]
