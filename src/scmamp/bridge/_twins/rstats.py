"""Checks of our side of the differences that only `scmamp.rstats` has."""

from collections.abc import Callable
from typing import Any

from scmamp import rstats
from scmamp._differences.pmcmrplus import EXTREME_SCALE, NO_VARIANCE
from scmamp._differences.rstats import QUADE_MISSING
from scmamp._differences.versions import EXACT_WITH_TIES
from scmamp.bridge._asking import CannotAsk
from scmamp.bridge._mirrors import Arguments, mirrors
from scmamp.bridge._twins import Repair, Twin
from scmamp.bridge._twins._designs import blocks, samples
from scmamp.bridge._twins.pmcmrplus import without_blocks

#: Sets `first` and `second` to the one or two samples, whichever form R's function was given.
_SAMPLES = """given <- as.list(environment())
both <- if (is.data.frame(given[["data"]])) unname(split(data$x, data$g)) else given[c("x", "y")]
first <- both[[1]]; second <- both[[2]]
shift <- mean(first, na.rm = TRUE) - if (is.null(second)) 0 else mean(second, na.rm = TRUE)
"""

_ONLY_EARLIER = """if (numeric_version(r.version) >= "4.6") cannot("This R is older than 4.6.")
"""


def arguments_of_r(function: Callable[..., Any], arguments: Arguments) -> Arguments:
    """The variables that the function's mirror gives R, and the version that was asked for."""
    return {**mirrors()[function].r_call(arguments).values, "r_version": arguments["r_version"]}


def _pairwise_inputs(arguments: Arguments) -> Arguments:
    given = samples(arguments)
    if given["paired"] and len(given["x"]) < len(
        arguments_of_r(rstats.pairwise_wilcox_test, arguments)["x"].values
    ):
        raise CannotAsk("The check takes no missing values in paired samples.")
    names = ("alternative", "mu", "paired", "exact", "correct", "digits_rank")
    settings = {n.replace("_", "."): given[n] for n in names if given.get(n) is not None}
    return given | {"settings": settings}


CHECKS = [
    Repair(QUADE_MISSING, "R's function on the complete blocks", without_blocks("any")),
    Twin(
        rstats.quade_test,
        "the definition in Conover (1999)",
        """if (anyNA(y)) cannot("R counts the incomplete blocks.")
        n <- nrow(y); k <- ncol(y)
        scores <- range.ranks(y) * (block.ranks(y) - (k + 1) / 2)
        between <- sum(colSums(scores)^2) / n
        if (between < sum(scores^2)) cannot("The blocks do not all agree.")
        list(statistic = if (between > 0) Inf else 0, parameter = (k - 1) * c(1, n - 1),
             p.value = if (between > 0) factorial(k)^(1 - n) else 1)""",
        covers=(NO_VARIANCE,),
        inputs=blocks,
        helpers=("designs.R",),
    ),
    Twin(
        rstats.t_test,
        "R's estimate, which has no error",
        _SAMPLES
        + """test <- {call}
        excess <- shift - test$null.value
        statistic <- if (excess == 0) 0 else unname(excess) * Inf
        ends <- shift + switch(test$alternative, less = c(-Inf, 0), greater = c(0, Inf), c(0, 0))
        p <- if (excess == 0) 1 else one.p(statistic, test$alternative)
        list(statistic = statistic, p.value = p, conf.int = ends)""",
        covers=(NO_VARIANCE,),
        helpers=("designs.R",),
    ),
    Twin(
        rstats.t_test,
        "t.test on the data in another unit",
        _SAMPLES
        + """unit <- 2^floor(log2(max(abs(c(first, second)), na.rm = TRUE)))
        for (name in intersect(names(given), c("x", "y", "mu"))) assign(name, given[[name]] / unit)
        if (is.data.frame(given[["data"]])) data$x <- data$x / unit
        test <- {call}
        c(test[c("statistic", "parameter", "p.value")],
          lapply(test[c("conf.int", "stderr", "estimate", "null.value")], `*`, unit))""",
        covers=(EXTREME_SCALE,),
    ),
    Twin(
        rstats.wilcox_test,
        "R's test without an interval, of data that are all tied",
        _SAMPLES
        + """conf.int <- FALSE
        test <- {call}
        test$p.value[is.nan(test$p.value)] <- 1
        interval <- list(conf.int = c(NaN, NaN), estimate = shift)
        c(test[c("statistic", "p.value", "null.value")], if (isTRUE(given$conf.int)) interval)""",
        covers=(NO_VARIANCE,),
    ),
    Twin(
        rstats.wilcox_test,
        "R's test without the zeros, and approximate if there are ties",
        _ONLY_EARLIER
        + _SAMPLES
        + """settings <- given[intersect(names(given), names(formals(stats:::wilcox.test.default)))]
        settings[c("x", "y")] <- list(first, second)
        test <- do.call(earlier.wilcox.test, settings)
        test[setdiff(names(test), c("data.name", "parameter"))]""",
        covers=(EXACT_WITH_TIES,),
        inputs=lambda arguments: arguments_of_r(rstats.wilcox_test, arguments),
        helpers=("designs.R",),
    ),
    Twin(
        rstats.pairwise_wilcox_test,
        "R's test of each pair without the zeros, and approximate if there are ties",
        _ONLY_EARLIER
        + """groups <- unname(split(x, g))
        tested <- function(i, j) do.call(earlier.wilcox.test, c(groups[c(i, j)], settings))
        first <- tested(2, 1)
        p <- pairwise.table(function(i, j) tested(i, j)$p.value, levels(g), p.adjust.method)
        list(p.value = p, method = first$method)""",
        covers=(EXACT_WITH_TIES,),
        inputs=_pairwise_inputs,
        helpers=("designs.R",),
    ),
]
