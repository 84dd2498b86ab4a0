"""Checks of our side of the differences of the other tests in `scmamp.rstats`."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp import rstats
from scmamp._designs.forms import read_samples
from scmamp._differences import rstats as d
from scmamp._differences.pmcmrplus import EXTREME_SCALE, NO_VARIANCE
from scmamp.bridge._mirrors import Arguments, mirrors
from scmamp.bridge._twins import Repair, Twin
from scmamp.bridge._twins._designs import blocks, samples
from scmamp.rstats._samples import read_crossed
from scmamp.rstats._variances import read_levene_samples


def _as_r_gets(function: Any, *further: str) -> Any:
    """The variables of R's own call, and some `further` options."""

    def inputs(arguments: Arguments) -> dict[str, Any]:
        values = mirrors()[function].r_call(arguments).values
        return {**values, **{name: arguments.get(name) for name in further}}

    return inputs


def _crossed(arguments: Arguments) -> dict[str, Any]:
    options = dict(arguments)
    read = read_crossed(options["x"], options["g"], options["data"], options, "*", ":", "+")
    return samples({"x": read.values, "g": read.groups.categorical()})


def _levene(arguments: Arguments) -> dict[str, Any]:
    options = dict(arguments)
    read = read_levene_samples(options["y"], options["group"], options["data"], options)
    groups = samples({"x": read.values, "g": read.groups.categorical()})
    return groups | {"center": options["center"], "trim": options["trim"]}


def _pairwise(arguments: Arguments) -> dict[str, Any]:
    """The groups with their missing values in place, since pairs go by position."""
    options = {"mu": 0, "var_equal": False, **arguments}
    for short in options.keys() & {"p_adjust", "p_adj"}:
        options["p_adjust_method"] = options.pop(short)
    read = read_samples(options.pop("x"), options.pop("g"), options.pop("data"), options)
    observed = read.groups[~np.isnan(read.values) & (read.groups.codes >= 0)].levels
    groups: pd.Categorical[Any] = read.groups.categorical().set_categories(observed)
    return {"x": read.values, "g": groups, **options}


CHECKS = [
    Repair(d.FRIEDMANMC_NAMES, "R's function on the same design as three vectors"),
    Twin(
        rstats.kruskal_test,
        "kruskal.test on the samples that the frame stands for",
        """labels <- sapply(x, is.factor)
        test <- if (ncol(x) == 2) kruskal.test(x[[which(!labels)]], x[[which(labels)]]) else
          kruskal.test(x[!labels])
        test[c("statistic", "parameter", "p.value")]""",
        covers=(d.KRUSKAL_FACTOR,),
        suits=lambda arguments: isinstance(arguments["x"], pd.DataFrame),
        inputs=lambda arguments: {"x": arguments["x"]},
    ),
    Twin(
        (rstats.bartlett_test, rstats.fligner_test),
        "the distances of the values from their groups' medians, which are all equal",
        """distances <- abs(x - ave(x, g, FUN = median))
        if (any(distances != distances[1])) cannot("The distances differ.")
        list(statistic = 0, parameter = nlevels(g) - 1, p.value = 1)""",
        covers=(NO_VARIANCE,),
        inputs=samples,
    ),
    Twin(
        rstats.leveneTest,
        "the definition in Brown and Forsythe (1974)",
        """x <- x / 2^floor(log2(max(abs(x), 1e-300)))
        middle <- function(values) do.call(center, c(list(values), trim = trim))
        distances <- abs(x - ave(x, g, FUN = middle))
        table <- as.list(suppressWarnings(anova(lm(distances ~ g))))
        without.noise(table, sum(x^2))[c("Df", "F value", "Pr(>F)")]""",
        covers=(d.PERFECT_FIT, EXTREME_SCALE),
        inputs=_levene,
        helpers=("rstats.R",),
    ),
    Twin(
        rstats.oneway_test,
        "R's analysis of variance of a linear model",
        """table <- suppressWarnings(anova(lm(x / max(abs(x), 1e-300) ~ g)))
        table <- without.noise(as.list(table), length(x))
        list(statistic = table[["F value"]][1], parameter = table$Df,
             p.value = table[["Pr(>F)"]][1])""",
        covers=(d.ONEWAY_SINGLE, NO_VARIANCE),
        inputs=_crossed,
        helpers=("rstats.R",),
    ),
    Twin(
        rstats.oneway_test,
        "the definition in Welch (1951), with a negligible variance for a constant group",
        """x <- x / 2^floor(log2(max(abs(x), 1e-300)))
        n <- c(table(g)); k <- nlevels(g); means <- tapply(x, g, mean)
        variances <- tapply(x, g, var); constant <- variances == 0
        weights <- n / replace(variances, constant, 1e-40 * min(variances[!constant], 1))
        means <- means - means[which.max(weights)]
        between <- sum(weights * (means - weighted.mean(means, weights))^2) / (k - 1)
        imbalance <- sum((1 - weights / sum(weights))^2 / (n - 1)) / (k^2 - 1)
        statistic <- if (any(means[constant] != 0)) Inf else between / (1 + 2 * (k - 2) * imbalance)
        df <- c(k - 1, 1 / (3 * imbalance))
        list(statistic = statistic, parameter = df,
             p.value = pf(statistic, df[1], df[2], lower.tail = FALSE))""",
        covers=(d.WELCH_CONSTANT,),
        inputs=_crossed,
    ),
    Twin(
        rstats.pairwise_t_test,
        "t.test on each pair that has a variance, and the means of the others",
        """groups <- split(x, g)
        one <- function(i, j) {
          parts <- lapply(if (paired) list(groups[[i]] - groups[[j]]) else groups[c(i, j)], na.omit)
          if (any(sapply(parts, function(part) any(part != part[1])))) return(t.test(
            groups[[i]], groups[[j]], alternative, mu, paired, var.equal)$p.value)
          excess <- parts[[1]][1] - (if (paired) 0 else parts[[2]][1]) - mu
          one.p(excess * Inf, match.arg(alternative, c("two.sided", "less", "greater")))
        }
        p <- pairwise.table(one, levels(g), p.adjust.method)
        list(p.value = replace(p, is.na(p) & !upper.tri(p), 1))""",
        covers=(d.PAIRWISE_CONSTANT, NO_VARIANCE),
        inputs=_pairwise,
        helpers=("designs.R",),
    ),
    Twin(
        rstats.mcnemar_test,
        "the definitions in McNemar (1947) and Bowker (1948)",
        """counts <- if (is.matrix(x)) x else unclass(table(x, y))
        by.position <- r.compat && nrow(counts) == ncol(counts) && nrow(counts) > 1
        if (!by.position && length(intersect(rownames(counts), colnames(counts)))) {
          labels <- union(rownames(counts), colnames(counts))
          square <- matrix(0, length(labels), length(labels), dimnames = list(labels, labels))
          square[rownames(counts), colnames(counts)] <- counts
          counts <- square
        }
        changes <- (counts + t(counts))[upper.tri(counts)]
        excess <- abs(counts - t(counts))[upper.tri(counts)][changes > 0]
        corrected <- correct && nrow(counts) == 2 && any(excess > 0)
        statistic <- sum((excess - corrected)^2 / changes[changes > 0])
        df <- max(1, length(excess))
        list(statistic = statistic, parameter = df,
             p.value = pchisq(statistic, df, lower.tail = FALSE),
             method = paste0("McNemar's Chi-squared test",
                             if (corrected) " with continuity correction"))""",
        covers=(d.MCNEMAR_EMPTY, d.MCNEMAR_LABELS, d.MCNEMAR_UNSEEN),
        inputs=_as_r_gets(rstats.mcnemar_test, "r_compat"),
    ),
    Twin(
        rstats.cor_test,
        "the distribution of the concordant pairs, built up one value at a time",
        """test <- {call}
        chances <- 1
        for (i in seq_len(sum(complete.cases(x, y)))[-1]) chances <- c(na.omit(
          stats::filter(c(numeric(i - 1), chances, numeric(i - 1)), rep(1 / i, i))))
        counts <- seq_along(chances) - 1
        tails <- c(less = sum(chances[counts <= test$statistic]),
                   greater = sum(chances[counts >= test$statistic]))
        list(p.value = min(1, c(tails, two.sided = 2 * min(tails))[[test$alternative]]))""",
        covers=(d.KENDALL_OVERFLOW,),
    ),
    Twin(
        rstats.friedmanmc,
        "the definition in Siegel and Castellan (1988)",
        """y <- y[complete.cases(y), , drop = FALSE]; k <- ncol(y)
        gap <- c(dist(rowSums(apply(y, 1, rank))))
        error <- rep(sqrt(nrow(y) * k * (k + 1) / 6), length(gap))
        tail <- alpha / (2 * length(gap))
        critical <- error * qnorm(tail, lower.tail = FALSE)
        list(dif.com = list(obs.dif = gap, critical.dif = critical, stat.signif = gap >= critical,
                            p.value = p.adjust(2 * pnorm(-gap / error), "bonferroni")))""",
        covers=(d.FRIEDMANMC_P_VALUE, d.FRIEDMANMC_MISSING),
        inputs=blocks,
    ),
    Twin(
        rstats.kruskalmc,
        "the definition in Siegel and Castellan (1988)",
        """present <- complete.cases(resp, categ)
        x <- resp[present]; g <- droplevels(categ[present])
        pairs <- combn(nlevels(g), 2)
        if (!is.null(cont)) pairs <- pairs[, pairs[1, ] == 1, drop = FALSE]
        i <- pairs[1, ]; j <- pairs[2, ]
        means <- unname(tapply(rank(x), g, mean)); sizes <- tabulate(g)
        gap <- c(abs(means[i] - means[j]))
        error <- sqrt(length(x) * (length(x) + 1) / 12 * (1 / sizes[i] + 1 / sizes[j]))
        tail <- alpha / length(gap) / if (isTRUE(startsWith(c(cont, "")[1], "o"))) 1 else 2
        critical <- error * qnorm(tail, lower.tail = FALSE)
        list(dif.com = list(pair = paste(levels(g)[i], levels(g)[j], sep = "-"), obs.dif = gap,
                            critical.dif = critical, stat.signif = gap >= critical))""",
        covers=(d.KRUSKALMC_UNUSED,),
        inputs=_as_r_gets(rstats.kruskalmc),
    ),
    Twin(
        rstats.wilcox_test,
        "the shifts that R's exact test does not reject",
        """if (getRversion() < "4.6") cannot("This R has no exact test with ties.")
        given <- as.list(environment())
        both <- if (is.null(given[["data"]])) given[c("x", "y")] else split(data$x, data$g)
        if (isTRUE(given[["paired"]])) both <- list(x - y, NULL)
        a <- na.omit(both[[1]]); b <- if (!is.null(both[[2]])) na.omit(both[[2]])
        shifts <- sort(unique(c(if (is.null(b)) outer(a, a, "+") / 2 else outer(a, b, "-"))))
        if (length(shifts) < 2) cannot("The data allow only one shift.")
        side <- match.arg(alternative, c("two.sided", "less", "greater"))
        alpha <- (1 - conf.level) / if (side == "two.sided") 2 else 1
        limit <- function(tested, shifts) if (side %in% c("two.sided", tested)) last.rejected(
          shifts, function(mu) wilcox.test(a, b, tested, mu, exact = TRUE)$p.value, alpha) else NA
        ends <- c(limit("greater", shifts), limit("less", rev(shifts)))
        list(conf.int = ifelse(is.na(ends), c(-Inf, Inf), ends))""",
        covers=(d.TIED_INTERVAL,),
        suits=lambda arguments: False,  # The arguments do not show whether the interval is exact.
        inputs=_as_r_gets(rstats.wilcox_test),
        helpers=("rstats.R",),
    ),
]
