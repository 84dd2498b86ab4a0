"""Checks of our side of the differences of `aov`'s tables."""

from typing import Any

from scmamp import rstats
from scmamp._differences.rstats import (
    PERFECT_FIT,
    SPLIT_PARTS,
    TUKEY_FAILS,
    TUKEY_UNBALANCED,
    TUKEY_WEIGHTS,
)
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._rstats_models import fit_in_r, split_in_r
from scmamp.bridge._twins import Twin
from scmamp.rstats._anova._model import model_of

_FIT = "fit <- eval(str2lang(fitting))"
_WITHOUT_NOISE = """strata <- if (is.null(tables$Df)) tables else list(tables)
varying <- function(table) sum(table[["Sum Sq"]][table$term != "(Intercept)"])
mended <- lapply(strata, without.noise, sum(sapply(strata, varying)))
if (is.null(tables$Df)) mended else mended[[1]]"""


def _fit_inputs(fit: Any) -> dict[str, Any]:
    """The variables of `_FIT`."""
    call = fit_in_r(model_of(fit))
    return {"fitting": call.source, **call.values}


def _split_inputs(arguments: Arguments) -> dict[str, Any]:
    options = dict(arguments)
    fit = options.pop("object")
    return options | _fit_inputs(fit) | {"split": split_in_r(options["split"], model_of(fit))}


def _tukey_inputs(arguments: Arguments) -> dict[str, Any]:
    options = dict(arguments)
    fit = options.pop("x")
    chosen = rstats.TukeyHSD(fit, options.pop("which")).keys()
    return {"chosen": chosen, **options, **_fit_inputs(fit)}


CHECKS = [
    Twin(
        (rstats.summary, rstats.anova),
        "R's table, with its rounding noise taken for 0",
        f"tables <- {{call}}\n{_WITHOUT_NOISE}",
        covers=(PERFECT_FIT,),
        helpers=("rstats.R",),
    ),
    Twin(
        rstats.summary,
        "R's table, with the contrasts of each part spelled out",
        f"""{_FIT}
        table.of <- function(part) {{
          parts <- spelled.out(part, fit, data, split, expand.split)
          split.table(part, parts, intercept && !inherits(fit, "aovlist"), keep.zero.df)
        }}
        if (inherits(fit, "aovlist")) {{
          tables <- lapply(fit[names(fit) != "(Intercept)"], table.of)
          names(tables) <- paste("Error:", gsub("`", "", names(tables)))
        }} else tables <- table.of(fit)
        {_WITHOUT_NOISE}""",
        covers=(SPLIT_PARTS, PERFECT_FIT),
        inputs=_split_inputs,
        helpers=("rstats.R",),
    ),
    Twin(
        rstats.TukeyHSD,
        "the definitions in Kramer (1956) and Searle et al. (1980), on R's fit",
        f"""{_FIT}
        held <- apply(attr(terms(fit), "factors") > 0, 2, which, simplify = FALSE)
        names(held) <- sapply(held, function(at) paste(names(fit$model)[at], collapse = ":"))
        adjust <- !r.compat || any(fit$weights == 0)
        lapply(held[chosen], function(at) tukey.table(fit, at, adjust, ordered, conf.level))""",
        covers=(TUKEY_UNBALANCED, TUKEY_WEIGHTS, TUKEY_FAILS, PERFECT_FIT),
        inputs=_tukey_inputs,
        helpers=("designs.R", "rstats.R"),
    ),
]
