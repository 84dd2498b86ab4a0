"""Checks of our side of the differences in the plots."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import scmamp
from scmamp._differences import frequentist
from scmamp._differences import plots as d
from scmamp._differences.bayes import DENSITY_NOT_SCALED
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp.bridge._mirrors import Arguments, mirrors
from scmamp.bridge._twins import Repair, Twin

_twin = partial(Twin, helpers=("ranks.R", "plots.R"))
_JOINS = (d.TIES_NOT_JOINED, d.ALL_RANKS_EQUAL, d.BARS_SHARE_LEVEL, d.BARS_SPAN_DIFFERENCES)


def _numbers_behind(function: Callable[..., Any]) -> Callable[[Arguments], Arguments]:
    """What the plot's mirror sends R, and whether R is to be followed."""
    for_r = mirrors()[function].for_r  # type: ignore[attr-defined]
    ours = ("r_compat", "tie_correction")
    return lambda arguments: {**for_r(arguments), **{name: arguments.get(name) for name in ours}}


def _quantiles_with_largest(ax: Any, arguments: Arguments) -> dict[str, Any]:
    shown = mirrors()[scmamp.qqplotGaussian].view(ax, {**arguments, "ax": ax})
    last = [panel.lines[0].get_xydata()[-1] for panel in ax.child_axes or [ax]]
    return {**shown, "largest": np.ravel(last, order="F")}


def _without_rope(arguments: Arguments) -> Arguments:
    region = arguments.get("parameter", 1)
    if isinstance(region, str):
        region = list(arguments["results"].posterior).index(region) + 1
    return {**arguments, "plot_rope": False, "parameter": region}


CHECKS = [
    _twin(
        scmamp.plotCD,
        "the definition in Demsar (2006)",
        "critical.diagram(as.list(environment()))",
        covers=(
            *_JOINS,
            *(frequentist.NEMENYI_DF, frequentist.MISSING_RANKED_LAST, frequentist.TWO_ALGORITHMS),
            *(frequentist.PAIRS_NO_TIE_CORRECTION, frequentist.BINARY_ROUNDING),
        ),
        inputs=_numbers_behind(scmamp.plotCD),
    ),
    _twin(
        scmamp.plotRanking,
        "the p-values and the summary",
        "ranking.diagram(pvalues, summary, alpha, decreasing)",
        covers=(*_JOINS, d.SUMMARY_READ_AS_RANKS),
        inputs=_numbers_behind(scmamp.plotRanking),
    ),
    Twin(
        scmamp.drawAlgorithmGraph,
        "R's function with the means in the order of the p-values",
        "mean.value <- mean.value[colnames(pvalue.matrix)]; {call}",
        covers=(d.GRAPH_RELABELLED,),
    ),
    Twin(
        scmamp.plotPvalues,
        "R's function with positions for the names",
        "alg.order <- match(alg.order, colnames(pvalue.matrix)); {call}",
        covers=(d.ORDER_BY_NAME,),
    ),
    Twin(
        scmamp.plotDensities,
        "R's function on each sample as a table",
        """curves <- lapply(as.data.frame(data), function(sample) {
          data <- data.frame(sample = sample[!is.na(sample)])
          {call}
        })
        joined <- function(name) unname(sapply(curves, `[[`, name))
        list(value = joined("value"), density = joined("density"))""",
        covers=(d.VECTOR_BANDWIDTH_IGNORED, INCOMPLETE_DROPPED),
    ),
    _twin(
        scmamp.qqplotGaussian,
        "qnorm and ppoints",
        "quantile.plot(data, r.compat)",
        covers=(d.QQ_LARGEST_DROPPED, d.QQ_POSITIONS, INCOMPLETE_DROPPED),
        inputs=_numbers_behind(scmamp.qqplotGaussian),
        view=_quantiles_with_largest,
    ),
    Twin(
        scmamp.plotPosterior,
        "R's density over its scale",
        "r <- {call}; list(posterior = r$posterior / results$additional$posterior.sd)",
        covers=(DENSITY_NOT_SCALED,),
    ),
    Repair(d.SAMPLED_POSTERIOR_ROPE, "R's function without the rope", _without_rope),
    Twin(
        scmamp.plotBarycentric,
        "R's function on rows that sum to 1",
        "data.matrix <- data.matrix / rowSums(data.matrix); {call}",
        covers=(d.WEIGHTS_NOT_NORMALISED,),
    ),
]
