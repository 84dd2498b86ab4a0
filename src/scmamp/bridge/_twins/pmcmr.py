"""Checks of our side of the differences from PMCMR 4.3."""

from scmamp import pmcmrplus as pm
from scmamp._differences import pmcmr as d
from scmamp._differences.pmcmrplus import NO_VARIANCE, QUADE_NORMAL
from scmamp.bridge._twins import Repair, Twin
from scmamp.bridge._twins._designs import as_one_table, blocks, samples
from scmamp.bridge._twins.pmcmrplus import without_blocks
from scmamp.bridge._twins.pmcmrplus_groups import BY_GROUP, sorted_by_group

_COMPLETE = "R's function on the complete blocks"

CHECKS = [
    Repair(d.RANKED_LAST, _COMPLETE, without_blocks("any")),
    Repair(d.QUADE_DROPPED, _COMPLETE, without_blocks("any")),
    Repair(d.QUADE_ROW_ORDER, "R's function on the same design as a matrix", as_one_table),
    Repair(d.JONCKHEERE_ROW_ORDER, BY_GROUP, sorted_by_group),
    Twin(
        pm.posthoc_friedman_conover_test,
        "the definition in Conover (1999)",
        """ranks <- block.ranks(y); df <- (nrow(y) - 1) * (ncol(y) - 1)
        variance <- sum(sweep(ranks, 2, colMeans(ranks))^2) / df
        t <- abs(pair.table(colMeans(ranks))) / sqrt(2 * variance / nrow(y))
        settled(t, adjusted(2 * pt(-t, df), p.adjust.method))""",
        covers=(d.CONOVER_SWAPPED, d.CONOVER_NEGATIVE, NO_VARIANCE),
        inputs=blocks,
        helpers=("designs.R", "groups.R"),
    ),
    Twin(
        pm.posthoc_quade_test,
        "the null variance of Quade's weighted mean ranks",
        """n <- nrow(y); k <- ncol(y)
        sums <- colSums(range.ranks(y) * block.ranks(y))
        z <- abs(pair.table(sums)) / sqrt(sum(seq_len(n)^2) * k * (k + 1) / 6)
        list(statistic = z, p.value = adjusted(2 * pnorm(-z), p.adjust.method))""",
        covers=(QUADE_NORMAL,),
        suits=lambda arguments: arguments["dist"].startswith("N"),
        inputs=blocks,
        helpers=("designs.R",),
    ),
    Twin(
        pm.jonckheere_test,
        "Kendall's test of the values against their groups' order",
        """side <- c("two.sided", "greater", "less")[
          pmatch(alternative, c("monotonic", "increasing", "decreasing"))]
        test <- cor.test(x, as.integer(g), side, "kendall", exact = FALSE)
        list(statistic = unname(test$statistic), p.value = test$p.value)""",
        covers=(d.JONCKHEERE_TIES,),
        inputs=samples,
    ),
]
