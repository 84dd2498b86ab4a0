"""Checks of our side of the differences of `aov`'s tables."""

from typing import Any

from scmamp import rstats
from scmamp._differences.rstats import PERFECT_FIT, TUKEY_FAILS, TUKEY_UNBALANCED
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._rstats_models import fit_in_r
from scmamp.bridge._twins import Twin


def _tukey_inputs(arguments: Arguments) -> dict[str, Any]:
    options = dict(arguments)
    fit = options.pop("x")
    chosen = rstats.TukeyHSD(fit, options.pop("which")).keys()
    data = fit_in_r(fit.formula, fit.data).values["data"]
    return {"formula": fit.formula, "data": data, "chosen": chosen, **options}


CHECKS = [
    Twin(
        rstats.summary,
        "R's table, with its rounding noise taken for 0",
        """tables <- {call}
        strata <- if (is.null(tables$Df)) tables else list(tables)
        varying <- function(table) sum(table[["Sum Sq"]][table$term != "(Intercept)"])
        mended <- lapply(strata, without.noise, sum(sapply(strata, varying)))
        if (is.null(tables$Df)) mended else mended[[1]]""",
        covers=(PERFECT_FIT,),
        helpers=("rstats.R",),
    ),
    Twin(
        rstats.TukeyHSD,
        "the definitions in Kramer (1956) and Searle et al. (1980), on R's fit",
        """fit <- aov(as.formula(formula), data)
        held <- apply(attr(terms(fit), "factors") > 0, 2, which, simplify = FALSE)
        names(held) <- sapply(held, function(at) paste(names(fit$model)[at], collapse = ":"))
        lapply(held[chosen], function(at) tukey.table(fit, at, !r.compat, ordered, conf.level))""",
        covers=(TUKEY_UNBALANCED, TUKEY_FAILS, PERFECT_FIT),
        inputs=_tukey_inputs,
        helpers=("designs.R", "rstats.R"),
    ),
]
