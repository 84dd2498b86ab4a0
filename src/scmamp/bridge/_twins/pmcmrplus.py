"""Checks of our side of the differences that `scmamp.pmcmrplus` and `scmamp.rstats` share."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from scmamp import pmcmrplus as pm
from scmamp._differences import pmcmrplus as d
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._differences.versions import OLD_CONOVER
from scmamp.bridge._mirrors import Arguments, mirrors
from scmamp.bridge._mirrors._designs import BlockedMirror, SamplesMirror, is_list_of_samples
from scmamp.bridge._twins import Repair, Twin
from scmamp.bridge._twins._designs import as_one_table, blocks, samples

_twin = partial(Twin, helpers=("designs.R",))


def _of_design(kind: type) -> tuple[Callable[..., Any], ...]:
    return tuple(function for function, mirror in mirrors().items() if isinstance(mirror, kind))


def without_blocks(how: Any) -> Callable[[Arguments], Arguments]:
    """The repair that drops the blocks in which `how` ("any" or "all") values are missing."""

    def change(arguments: Arguments) -> Arguments:
        given = as_one_table(arguments)
        return given | {"y": given["y"].dropna(how=how)}

    return change


def _rescaled(arguments: Arguments) -> Arguments:
    """Dividing by a power of two changes no digit."""
    given = samples(arguments)
    exponent = math.frexp(np.abs(given["x"]).max())[1]
    values = pd.Series(np.ldexp(given["x"], -exponent))
    if not is_list_of_samples(arguments):
        return given | {"x": values}
    return given | {"x": dict(iter(values.groupby(given["g"], observed=True))), "g": None}


def _infinite_upwards(result: Any, arguments: Arguments) -> dict[str, Any]:
    """An infinite statistic's sign is a convention of each test, and the p-value shows the side."""
    fields = {n: v for n, v in result._r_fields().items() if n in ("statistic", "p.value")}
    if "statistic" in fields:
        fields["statistic"] = fields["statistic"].replace(-np.inf, np.inf)
    return fields


def _unlabelled(result: Any, arguments: Arguments) -> dict[str, Any]:
    """The mirror may have numbered the groups, and their labels are not in question."""
    fields = _infinite_upwards(result, arguments).items()
    return {name: np.asarray(value) for name, value in fields}


def _as_single_comparison(function: Callable[..., Any], r_name: str = "") -> Twin:
    is_blocked = function is pm.frdManyOneNemenyiTest
    return _twin(
        function,
        "the same test without an adjustment",
        f"""test <- PMCMRplus::{r_name or function.__name__}(
          {"y" if is_blocked else "x, g"}, alternative = alternative, p.adjust.method = "none")
        found <- list(statistic = c(test$statistic), p.value = c(test$p.value))
        c(found, if (!is.null(test$parameter)) list(parameter = c(1, length(x) - 2)))""",
        covers=(d.TWO_GROUPS,),
        inputs=blocks if is_blocked else samples,
        needs=("PMCMRplus",),
    )


def _summary_of_groups(result: Any, arguments: Arguments) -> pd.DataFrame:
    """The printed figures of each group, and then whether it shares a letter with each other."""
    k = len(arguments["x"].p_matrix)
    rows = [line.split() for line in str(result).split("\n")[-k:]]
    width = 3 if "mean" in str(result).split("\n")[-k - 1].split() else 4
    figures = [[math.nan if c == "NA" else float(c) for c in row[-1 - width : -1]] for row in rows]
    shared = [[float(bool(set(row[-1]) & set(other[-1]))) for other in rows] for row in rows]
    return pd.DataFrame(np.hstack([figures, shared]))


def _summary_inputs(arguments: Arguments) -> Arguments:
    result = arguments["x"]
    by_means = "mean" in str(pm.summaryGroup(result)).split("\n")[-len(result.p_matrix) - 1].split()
    data = {name: result.model[name] for name in ("x", "g")}
    return data | {
        "p": result.p_matrix.to_numpy(),
        "by_means": by_means,
        "alpha": arguments["alpha"],
    }


_POOLED = """pooled <- pooled.t(x, g)
k <- nlevels(g)
"""
_COMPLETE = "R's function on the complete blocks"

CHECKS = [
    Repair(d.LEVEL_ORDER, "R's function with the groups in our order"),
    Repair(d.LIST_OPTIONS, "R's function on the same samples as two vectors"),
    Repair(
        INCOMPLETE_DROPPED, _COMPLETE, without_blocks("any"), functions=_of_design(BlockedMirror)
    ),
    Repair(d.PAGE_MISSING, _COMPLETE, without_blocks("any")),
    Repair(d.EMPTY_BLOCK, "R's function without the empty blocks", without_blocks("all")),
    Repair(d.DURBIN_MISSING, "R's function on the same design as a matrix", as_one_table),
    Repair(
        d.EXTREME_SCALE,
        "R's function on the data in another unit",
        _rescaled,
        functions=_of_design(SamplesMirror),
    ),
    _twin(
        (),
        "R's result, and the groups' means where there is no variance",
        """found <- without.variance({call}, long.form(environment()))
        lapply(found, unname)""",
        covers=(d.NO_VARIANCE,),
        view=_unlabelled,
    ),
    Twin(
        (pm.medianTest, pm.medianAllPairsTest),
        "R's result, in which nothing differs if no value lies above the median",
        """r <- {call}; open <- is.nan(r$statistic)
        list(statistic = unname(replace(r$statistic, open, 0)),
             p.value = unname(replace(r$p.value, open, 1)))""",
        covers=(d.NO_VARIANCE,),
        view=_unlabelled,
    ),
    _twin(
        pm.pageTest,
        "the definition in Page (1963)",
        """n <- nrow(y); k <- ncol(y)
        page <- sum(colSums(block.ranks(y)) * seq_len(k))
        excess <- page - n * k * (k + 1)^2 / 4
        corrected <- switch(alternative, greater = excess - 0.5, less = excess + 0.5,
                            two.sided = sign(excess) * max(abs(excess) - 0.5, 0))
        z <- corrected / sqrt(n * (k^3 - k)^2 / (144 * (k - 1)))
        list(statistic = z, p.value = one.p(z, alternative), estimate = page)""",
        covers=(d.PAGE_CONTINUITY,),
        inputs=blocks,
    ),
    _twin(
        pm.frdAllPairsConoverTest,
        "the definition in Conover (1999)",
        """ranks <- block.ranks(y); n <- nrow(y); k <- ncol(y); df <- (n - 1) * (k - 1)
        gaps <- -pair.table(colMeans(ranks))
        squares <- sum(sweep(n * ranks, 2, colSums(ranks))^2) / n^2
        if (r.compat && numeric_version(pmcmrplus.version) < "1.9.10") {
          gaps <- -gaps
          squares <- max(sum((ranks - (k + 1) / 2)^2) - (k^2 - 1) / 4, 0)
        }
        t <- gaps / sqrt(2 * squares / df / n)
        alike <- is.nan(t)  # Such pairs do not count towards an adjustment.
        t[alike] <- 0
        if (r.compat && p.adjust.method == "single-step") df <- Inf
        if (p.adjust.method == "single-step") {
          q <- sqrt(2) * t
          list(statistic = q, p.value = range.tail(q, k, df), parameter = c(k, df))
        } else {
          p <- adjusted(replace(2 * pt(-abs(t), df), alike, NA), p.adjust.method)
          list(statistic = t, p.value = replace(p, alike, 1), parameter = df)
        }""",
        covers=(d.CONOVER_DF, d.NO_VARIANCE, OLD_CONOVER),
        inputs=blocks,
    ),
    _twin(
        pm.quadeAllPairsTest,
        "the null variance of Quade's weighted mean ranks",
        """weights <- range.ranks(y); n <- nrow(y); k <- ncol(y)
        means <- colSums(weights * block.ranks(y)) / sum(weights)
        z <- abs(pair.table(means)) / sqrt(sum(seq_len(n)^2) * k * (k + 1) / 6 / sum(weights)^2)
        list(statistic = z, p.value = adjusted(2 * pnorm(-z), p.adjust.method))""",
        covers=(d.QUADE_NORMAL,),
        suits=lambda arguments: arguments["dist"].startswith("N"),
        inputs=blocks,
    ),
    _twin(
        pm.manyOneUTest,
        "wilcox.test of each group against the control",
        """groups <- split(x, g)
        z <- vapply(groups[-1], function(group) {
          less <- function(a, b) wilcox.test(a, b, "less", exact = FALSE, correct = FALSE)$p.value
          p <- c(less(group, groups[[1]]), less(groups[[1]], group))
          if (anyNA(p)) cannot("A group and the control are all tied.")
          if (p[1] < p[2]) qnorm(p[1]) else -qnorm(p[2])
        }, 0, USE.NAMES = FALSE)
        p <- control.p(z, lengths(groups), alternative, p.adjust.method)
        list(statistic = z, p.value = p)""",
        covers=(d.U_TEST_SIGN,),
        inputs=samples,
    ),
    _twin(
        pm.dunnettTest,
        "the definition in Dunnett (1955)",
        _POOLED
        + """t <- pooled$t[, 1]
        if (anyNA(t)) cannot("The groups have no variance.")
        tail <- function(t, side) control.tail(t, as.vector(table(g)), side, pooled$df)
        doubled <- r.compat && alternative == "two.sided" && k > 2
        p <- if (doubled) pmin(2 * tail(abs(t), "greater"), 1) else tail(t, alternative)
        list(statistic = t, p.value = p, parameter = c(k - 1, pooled$df))""",
        covers=(d.DUNNETT_DOUBLED, d.GROUP_OF_ONE, d.TWO_GROUPS),
        inputs=samples,
    ),
    _twin(
        pm.tukeyTest,
        "the definition of the Tukey-Kramer test",
        _POOLED
        + "q <- sqrt(2) * pooled$t; list(statistic = q, p.value = range.tail(q, k, pooled$df))",
        covers=(d.GROUP_OF_ONE, d.FEW_DF),
        inputs=samples,
    ),
    _twin(
        pm.lsdTest,
        "t tests with the pooled variance",
        _POOLED + 'list(statistic = pooled$t, p.value = one.p(pooled$t, "two.sided", pooled$df))',
        covers=(d.GROUP_OF_ONE,),
        inputs=samples,
    ),
    _twin(
        pm.scheffeTest,
        "the definition in Scheffe (1953)",
        _POOLED
        + """f <- pooled$t^2 / (k - 1)
        list(statistic = f, p.value = pf(f, k - 1, pooled$df, lower.tail = FALSE))""",
        covers=(d.GROUP_OF_ONE,),
        inputs=samples,
    ),
    _twin(
        pm.gamesHowellTest,
        "the definition in Games and Howell (1976)",
        """sizes <- table(g); errors <- tapply(x, g, var) / sizes
        df <- pair.table(errors, "+")^2 / pair.table(errors^2 / (sizes - 1), "+")
        q <- pair.table(tapply(x, g, mean)) / sqrt(pair.table(errors, "+") / 2)
        q[is.nan(q) & !upper.tri(q)] <- 0
        list(statistic = q, p.value = range.tail(q, nlevels(g), df))""",
        covers=(d.FEW_DF, d.NO_VARIANCE),
        inputs=samples,
    ),
    _twin(
        (pm.kwAllPairsConoverTest, pm.vanWaerdenAllPairsTest),
        "R's statistics with the studentized range by integration",
        """data <- long.form(environment()); k <- nlevels(data$g)
        list(p.value = range.tail(unname({call}$statistic), k, nrow(data) - k))""",
        covers=(d.FEW_DF,),
    ),
    _as_single_comparison(pm.frdManyOneNemenyiTest, "frdManyOneDemsarTest"),
    *map(_as_single_comparison, (pm.kwManyOneDunnTest, pm.kwManyOneNdwTest, pm.manyOneUTest)),
    *map(_as_single_comparison, (pm.kwManyOneConoverTest, pm.vanWaerdenManyOneTest)),
    _twin(
        pm.skillingsMackTest,
        "R's statistic with the rank of its covariance",
        """statistic <- c({call}$statistic)
        shared <- crossprod(!is.na(.y)); diag(shared) <- 0
        df <- qr(diag(rowSums(shared)) - shared)$rank
        list(statistic = statistic, parameter = df,
             p.value = pchisq(statistic, df, lower.tail = FALSE))""",
        covers=(d.SKILLINGS_MACK_DF,),
        inputs=lambda arguments: {".y": blocks(arguments)["y"]},
    ),
    Twin(
        pm.toTidy,
        "the test's own name",
        r"""name <- trimws(gsub("\\s+", " ", paste(mod$method, collapse = " ")))
        list(method = rep(name, length({call}$method)))""",
        covers=(d.TIDY_METHOD,),
        view=lambda table, _: {"method": table["method"].str.split().str.join(" ")},
    ),
    Twin(
        pm.summaryGroup,
        "R's summaries of the groups, and the p-values behind the letters",
        """describe <- function(v) c(if (by.means) c(mean(v), sd(v))
                                    else quantile(v, c(0.5, 0.25, 0.75)), length(v))
        figures <- t(vapply(split(x, g), describe, numeric(4 - by.means)))
        shared <- is.na(p) | p >= alpha
        give.or.take(unname(cbind(figures, shared)), 0.000501 + 1e-6 * abs(cbind(figures, shared)),
                     "The table is printed with three decimals.")""",
        covers=(d.HYPHENS, d.MODEL_LAYOUT, d.LETTER_NAMES),
        inputs=_summary_inputs,
        view=_summary_of_groups,
    ),
]
