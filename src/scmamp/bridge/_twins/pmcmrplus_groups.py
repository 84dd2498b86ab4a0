"""Checks of PMCMRplus' tests of doses, trends, whole distributions and multiple ranges."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from scmamp import pmcmrplus as pm
from scmamp import rstats
from scmamp._core.columns import column_position
from scmamp._designs.forms import read_cells
from scmamp._differences import pmcmrplus as d
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._kernels.ranks import rank
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._designs import is_list_of_samples
from scmamp.bridge._twins import Repair, Twin
from scmamp.bridge._twins._designs import as_one_table, blocks, samples

BY_GROUP = "R's function on the rows sorted by group"
_twin = partial(Twin, helpers=("designs.R", "groups.R"), inputs=samples)


def sorted_by_group(arguments: Arguments) -> Arguments:
    if is_list_of_samples(arguments):
        return arguments
    given = samples(arguments)
    order = np.argsort(given["g"].codes, kind="stable")
    return given | {"x": given["x"][order], "g": given["g"][order]}


def _cells(arguments: Arguments) -> Arguments:
    """The vectors of the values that are used, and the options."""
    options = dict(arguments)
    y, groups, labels, data = (options.pop(n, None) for n in ("y", "groups", "blocks", "data"))
    cells = read_cells(y, groups, labels, data, options)
    factors = {"groups": cells.groups.categorical(), "blocks": cells.blocks.categorical()}
    return {"y": cells.values, **factors, **options}


def _as_ranks(arguments: Arguments) -> Arguments:
    """Finite values in the same order."""
    given, name = (_cells(arguments), "y") if "y" in arguments else (samples(arguments), "x")
    return {**given, name: rank(given[name])}


def _with_finite_ties(arguments: Arguments) -> Arguments:
    given = as_one_table(arguments)
    given["y"][given["y"].nunique(axis=1, dropna=False) == 1] = 0.0
    return given


def _with_peak(arguments: Arguments) -> Arguments:
    given = samples(arguments)
    if given["p"] is not None:
        given["p"] = column_position(given["g"].categories, given["p"], "p") + 1
    return given


def _numbers(result: Any, arguments: Arguments) -> dict[str, Any]:
    """The mirror may have numbered the groups, and their labels are not in question."""
    fields = result._r_fields()
    return {name: np.asarray(fields[name]) for name in ("statistic", "p.value")}


def _is_exact_bws(arguments: Arguments) -> bool:
    is_two_sided = arguments.get("alternative", "two.sided").startswith("t")
    return not (is_two_sided and arguments["method"].startswith("B"))


def _is_exact_upper_tail(arguments: Arguments) -> bool:
    return bool(arguments["alternative"].startswith("g") and arguments["dist"].startswith("W"))


def _welch(function: Callable[..., Any], columns: str, side: str) -> Twin:
    return _twin(
        function,
        "the definition in Welch (1947)",
        f"""welch <- welch.t(x, g, {columns})
        settled(welch$t, adjusted(one.p(welch$t, {side}, welch$df), p.adjust.method))""",
        covers=(d.CONSTANT_PAIR, d.NO_VARIANCE),
    )


def _anderson_darling(function: Callable[..., Any], source: str) -> Twin:
    basis = "the limiting distribution, which R's table gives only to 2% or worse"
    return _twin(function, basis, source, covers=(d.AD_TABLE, d.NO_VARIANCE), needs=("kSamples",))


_ALL_EQUAL = "the rule for values that are all equal"
_IF_ALL_EQUAL = 'if (any(x != x[1])) cannot("The values are not all equal."); '
_WITH_CELLS = (pm.goreTest, pm.chenJanTest)

CHECKS = [
    Repair(d.BWS_ROW_ORDER, BY_GROUP, sorted_by_group),
    Repair(d.MISSING_RUNS, "R's function on the values that are present", _cells),
    Repair(
        INCOMPLETE_DROPPED, "R's function on the complete blocks", _cells, functions=_WITH_CELLS
    ),
    Repair(d.INFINITE_VALUES, "R's function on the ranks of the values", _as_ranks),
    Repair(
        d.INFINITE_VALUES,
        "R's function with zeros for a block of equal infinities",
        _with_finite_ties,
        functions=(pm.quadeAllPairsTest, pm.posthoc_quade_test, rstats.quade_test),
    ),
    _twin(
        pm.frdHouseTest,
        "the definition in House (1986)",
        """if (pmatch(alternative, "less", 0)) y <- -y
        t <- vapply(2:ncol(y), function(last) {
          ranks <- block.ranks(y[, 1:last]); means <- colMeans(ranks)
          variance <- 2 * sum((ranks - (last + 1) / 2)^2) / (last - 1) / nrow(y)^2
          lead <- max(cumsum(rev(means)) / seq_len(last)) - means[[1]]
          if (variance > 0) lead / sqrt(variance) else 0
        }, 0)
        found <- list(statistic = t, parameter = Inf)
        if (ncol(y) > 11) found$crit.value <- williams.points(ncol(y) - 1)
        found""",
        covers=(d.HOUSE_RANKS, d.HOUSE_FAILS),
        inputs=blocks,
    ),
    _twin(
        pm.chenJanTest,
        "the definition in Chen and Jan (2002)",
        """z <- vapply(2:nlevels(groups), function(dose) {
          parts <- vapply(levels(blocks), function(block) {
            keep <- blocks == block & as.integer(groups) <= dose
            ranks <- rank(y[keep]); own <- as.integer(groups)[keep] == dose
            c(sum(ranks[own] - mean(ranks)), sum(own) * sum(!own) / length(own) * var(ranks))
          }, numeric(2))
          sum(parts[1, ]) / sqrt(sum(parts[2, ]))
        }, 0)
        if (anyNA(z)) cannot("A dose is tied with all lower ones.")
        list(statistic = z, p.value = dose.p(z, alternative, p.adjust.method))""",
        covers=(d.CHEN_JAN_TIES,),
        inputs=_cells,
    ),
    _twin(
        pm.flignerWolfeTest,
        "the exact distribution of the Mann-Whitney count",
        """control <- x[as.integer(g) == 1]; others <- x[as.integer(g) > 1]
        if (length(control) * length(others) > 30000) cannot("R would need too much memory.")
        count <- ceiling(count.below(control, others))
        list(p.value = pwilcox(count - 1, length(others), length(control), lower.tail = FALSE))""",
        covers=(d.FLIGNER_WOLFE_TAIL,),
        suits=_is_exact_upper_tail,
    ),
    _twin(
        pm.steelsKSampleTest,
        "the definition in Steel (1959), given the ties",
        """groups <- split(x, g); n <- lengths(groups); total <- length(x)
        signs <- sign(outer(x, x, "-")) / 2
        own <- sum(signs^2) / (total * (total - 1))
        shared <- (sum(rowSums(signs)^2) - sum(signs^2)) / (total * (total - 1) * (total - 2))
        error <- sqrt(n[1] * n[-1] * (own + (n[1] + n[-1] - 2) * shared))
        z <- (sapply(groups[-1], count.below, a = groups[[1]]) - n[1] * n[-1] / 2) / error
        step <- sapply(groups[-1], function(v) if (anyDuplicated(c(v, groups[[1]]))) 0.25 else 0.5)
        step <- step / error
        limit <- switch(alternative, greater = max(z - step), less = min(z + step),
                        two.sided = if (r.compat) max(abs(z - step)) else max(0, abs(z) - step))
        list(statistic = switch(alternative, greater = max(z), less = min(z), max(abs(z))),
             p.value = control.tail(limit, c(n[1] - 2 + own / shared, n[-1]), alternative))""",
        covers=(d.STEEL_CONTINUITY, d.STEEL_OVERFLOW),
    ),
    _twin(
        (pm.bwsAllPairsTest, pm.bwsManyOneTest),
        "R's statistics among those of all orders, from BWStest",
        """test <- {call}; b <- p <- unname(test$statistic); n <- pmin(table(test$model$g), 11)
        side <- test$alternative; sign <- if (side == "less") -1 else 1
        sizes <- cbind(n[col(b)], n[row(b) + 1]); known <- list()
        for (i in which(!is.na(b))) {
          key <- toString(sizes[i, ]); flavor <- if (side == "two.sided") 1 else 2
          if (is.null(known[[key]]))
            known[[key]] <- BWStest::murakami_stat_perms(sizes[i, 1], sizes[i, 2], flavor)
          p[i] <- max(1, sum(sign * known[[key]] >= sign * b[i] - 1e-10)) / length(known[[key]])
        }
        list(p.value = adjusted(p, test$p.adjust.method))""",
        covers=(d.BWS_TAIL,),
        suits=_is_exact_bws,
        inputs=None,
        view=_numbers,
        needs=("BWStest",),
    ),
    _twin(
        pm.bwsKSampleTest,
        "the definition in Murakami (2006)",
        """statistic <- function(x) murakami.k(x, g)
        list(statistic = statistic(x), p.value = permutation.p(statistic, x, nperm, seed))""",
        covers=(d.PERMUTATION_TAIL,),
    ),
    _twin(
        pm.cuzickTest,
        "the definition in Cuzick (1985)",
        """if (is.null(scores)) scores <- seq_len(nlevels(g))
        w <- scores[as.integer(g)]; n <- length(x)
        gap <- (n - 1) * cov(w, rank(x)); half <- continuity * min(1, dist(unique(scores))) / 2
        z <- sign(gap) * max(0, abs(gap) - half) / sqrt((n - 1) * var(w) * var(seq_len(n)))
        list(statistic = z, p.value = one.p(z, alternative))""",
        covers=(d.CUZICK_CONTINUITY,),
    ),
    _twin(
        pm.mackWolfeTest,
        "the definition in Mack and Wolfe (1981)",
        """each <- function(x) vapply(seq_len(nlevels(g)), function(p) umbrella(x, g, p)[["z"]], 0)
        z <- each(x); peaks <- if (is.null(p)) which(z > max(z) - 1e-12) else p
        found <- list(statistic = z[peaks[1]], alternative = paste(
          "\\ntheta_1 <= ... <= theta_p >= ... >= theta_k, p =", peaks))
        largest <- function(x) max(each(x))
        found$p.value <- if (is.null(p)) permutation.p(largest, x, nperm, seed) else pnorm(-z[p])
        if (!is.null(p)) found$estimates <- umbrella(x, g, p)[["count"]]
        found""",
        covers=(d.MACK_WOLFE_TIES, d.PERMUTATION_TAIL),
        inputs=_with_peak,
    ),
    _twin(
        (pm.steelsKSampleTest, pm.jonckheereTest),
        _ALL_EQUAL,
        _IF_ALL_EQUAL + "list(statistic = 0, p.value = 1)",
        covers=(d.NO_VARIANCE, d.EQUAL_VALUES_TREND),
    ),
    _twin(
        pm.adKSampleTest,
        _ALL_EQUAL,
        _IF_ALL_EQUAL + "list(statistic = 0, p.value = 1, parameter = nlevels(g) - 1)",
        covers=(d.NO_VARIANCE,),
    ),
    _anderson_darling(
        pm.adKSampleTest,
        "c(darling.test(darling.t(split(x, g)), nlevels(g) - 1), parameter = nlevels(g) - 1)",
    ),
    _anderson_darling(pm.adAllPairsTest, "darling.pairs(x, g, nlevels(g) - 1, p.adjust.method)"),
    _anderson_darling(pm.adManyOneTest, "darling.pairs(x, g, 1, p.adjust.method)"),
    _twin(
        pm.normalScoresManyOneTest,
        "the same test without an adjustment",
        """if (is.null(seed) && anyDuplicated(x)) cannot("The ties are broken at random.")
        if (!is.null(seed)) set.seed(seed)
        test <- PMCMRplus::normalScoresManyOneTest(x, g, alternative, "none")
        list(statistic = c(test$statistic), p.value = c(test$p.value))""",
        covers=(d.TWO_GROUPS,),
        needs=("PMCMRplus",),
    ),
    _twin(
        pm.snkTest,
        "the definition in Keuls (1952)",
        """level <- function(q, span, df) ptukey(q, span, df, lower.tail = FALSE)
        multiple.range(sqrt(2) * pooled.t(x, g)$t, x, g, level, stops = !r.compat)""",
        covers=(d.STEP_DOWN, d.GROUP_OF_ONE, d.FEW_DF),
    ),
    _twin(
        pm.duncanTest,
        "the definition in Duncan (1955)",
        """variance <- sum((x - ave(x, g))^2) / (length(x) - nlevels(g))
        q <- abs(pair.table(tapply(x, g, mean))) / sqrt(variance * mean(1 / table(g)))
        level <- function(q, span, df) 1 - ptukey(q, span, df)^(1 / (span - 1))
        multiple.range(q, x, g, level, stops = !r.compat)""",
        covers=(d.STEP_DOWN, d.GROUP_OF_ONE, d.FEW_DF),
    ),
    _twin(
        pm.dunnettT3Test,
        "the definition in Dunnett (1980)",
        """k <- nlevels(g); welch <- welch.t(x, g, k - 1)
        df <- if (r.compat) round(welch$df) else welch$df
        settled(welch$t, independent.tail(welch$t, df, choose(k, 2), "two.sided"))""",
        covers=(d.T3_DF, d.NO_VARIANCE),
    ),
    _twin(
        pm.tamhaneDunnettTest,
        "the definition in Dunnett (1980)",
        """welch <- welch.t(x, g, 1); df <- c(if (r.compat) welch$pooled else welch$df)
        p <- independent.tail(welch$t, df, nlevels(g) - 1, alternative)
        c(settled(welch$t, p), list(df = df))""",
        covers=(d.TAMHANE_DUNNETT_DF, d.TAIL_NEAR_ONE, d.NO_VARIANCE),
    ),
    _welch(pm.uryWigginsHochbergTest, "nlevels(g) - 1", '"two.sided"'),
    _welch(pm.welchManyOneTTest, "1", "alternative"),
]
