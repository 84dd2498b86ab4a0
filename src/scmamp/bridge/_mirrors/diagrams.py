"""The plots of ranks and p-values."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.columns import column_position
from scmamp._core.inputs import as_frame
from scmamp._core.types import Floats
from scmamp.bridge._compare import Tolerances
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._plotting import R_RECORDING, given_of, plot_mirror, r_matrix
from scmamp.bridge._mirrors._range import qtukey_tolerance
from scmamp.plots import _drawn as drawn
from scmamp.plots._graph import drawAlgorithmGraph, order_of
from scmamp.plots._pvalue_inputs import as_pvalues, as_summary
from scmamp.plots._pvalues import cells_of, plotPvalues
from scmamp.plots._ranking import plotCD, plotRanking


def _r_pvalues(values: Floats, names: list[str]) -> Any:
    return r_matrix(pd.DataFrame(values, names if len(values) > 1 else None, names))


def _adjacency(names: list[str], groups: list[list[str]]) -> pd.DataFrame:
    joined = pd.DataFrame(False, sorted(names), sorted(names))
    for group in groups:
        joined.loc[group, group] = True
    return joined & ~np.eye(len(names), dtype=bool)


_R_DIAGRAM = (
    R_RECORDING
    + """  x <- function(step) step[[2]]$x
  y <- function(step) step[[2]]$y[1]
  height <- function(at) vapply(steps[at], y, 0)
  words <- which(kind == "C_text")
  named <- words[height(words) < 0]
  position <- vapply(steps[named + 2], function(step) x(step)[1], 0)
  names(position) <- vapply(steps[named], function(step) enc2utf8(step[[3]]), "")
  position <- position[order(names(position), method = "radix")]
  strokes <- which(kind == "C_plotXY")
  bars <- Filter(function(step) step[[9]] > 1, steps[strokes])
  joined <- outer(position, position, function(a, b) a != a)
  overlap <- FALSE
  for (i in seq_along(bars)) {
    ends <- range(x(bars[[i]])) + if (y(bars[[i]]) < 0) c(0.025, -0.025) else 0
    members <- position > ends[1] - 1e-9 & position < ends[2] + 1e-9
    joined[members, members] <- TRUE
    for (other in bars[seq_len(i - 1)]) overlap <- overlap || y(other) == y(bars[[i]]) &&
      min(x(other)) <= max(x(bars[[i]])) && min(x(bars[[i]])) <= max(x(other))
  }
  diag(joined) <- FALSE
  ruler <- strokes[height(strokes) > 0][1]
  if (!is.na(ruler)) cd <- diff(x(steps[[ruler]]))
  c(list(position = position, joined = joined, bars.overlap = overlap),
    mget("cd", ifnotfound = list(NULL)))
})"""
)


_R_FROM_RANKS = """cd <- cd
  p <- 1 * (round(abs(outer(mean.ranks, mean.ranks, "-")), 12) <= cd)
  diag(p) <- NA
  if (!is.null(control)) p <- p[control, , drop = FALSE]
  scmamp::plotRanking(p, t(mean.ranks))"""


_R_BONFERRONI_DUNN = """k <- ncol(results.matrix)
  mean.ranks <- colMeans(scmamp::rankMatrix(results.matrix, decreasing = decreasing))
  cd <- stats::qnorm(alpha / (2 * (k - 1)), lower.tail = FALSE) *
    sqrt(k * (k + 1) / (6 * nrow(results.matrix)))
  """


def _cd_tolerances(ax: Any, arguments: Arguments) -> Tolerances:
    if _cd_twin(arguments):
        return {}
    n, k = as_frame(arguments["results_matrix"]).shape
    return {"cd": qtukey_tolerance(k, k * (n - 1))}


def _cd_for_r(arguments: Arguments) -> Arguments:
    if arguments.get("results_matrix") is None:
        names, ranks = as_summary(arguments["mean_ranks"], "mean_ranks")
        given = {"mean_ranks": pd.Series(ranks, names), "cd": arguments["cd"]}
        columns = pd.Index(names)
    else:
        frame = as_frame(arguments["results_matrix"])
        given = {"results_matrix": frame, "alpha": 0.05, "decreasing": True}
        given |= given_of(arguments, "alpha", "cex", "decreasing")
        columns = frame.columns
    if arguments.get("control") is not None:
        return given | {"control": column_position(columns, arguments["control"], "control") + 1}
    return given | ({"control": None} if "cd" in given else {})


def _cd_twin(arguments: Arguments) -> str | None:
    if arguments.get("results_matrix") is None:
        return _R_FROM_RANKS
    return None if arguments.get("control") is None else _R_BONFERRONI_DUNN + _R_FROM_RANKS


def _ranking_for_r(arguments: Arguments) -> Arguments:
    p = as_pvalues(arguments["pvalues"], "pvalues", arguments["summary"])
    names, values = as_summary(arguments["summary"], "summary", p)
    summary = r_matrix(pd.DataFrame([values], columns=names))
    given = {"pvalues": _r_pvalues(p.values, names), "summary": summary}
    return given | given_of(arguments, "alpha", "cex", "decreasing")


def _diagram(ax: Any, arguments: Arguments) -> dict[str, Any]:
    position, groups = drawn.positions(ax).sort_index(), drawn.groups(ax)
    has_control = any(note.startswith("Joined to the control") for note in drawn.texts(ax, "note"))
    if has_control:  # R draws the groups on the two sides of a control as one bar.
        groups = [sorted({name for group in groups for name in group})]
    rulers = [np.ptp(ruler[:, 0]) / (1 + has_control) for ruler in drawn.lines(ax, "ruler")]
    return {
        "position": position,
        "joined": _adjacency(list(position.index), groups),
        "bars.overlap": drawn.joins_overlap(ax),
        "cd": next(iter(rulers), None),
    }


#: R hands its adjacency matrix to `new`, where it is caught, so Rgraphviz is not needed.
_R_GRAPH = """callCC(function(done) {
  draw <- scmamp::drawAlgorithmGraph
  environment(draw) <- list2env(parent = environment(draw), list(
    requireNamespace = function(...) TRUE,
    new = function(class, adjMat, ...) {
      at <- order(enc2utf8(colnames(adjMat)), method = "radix")
      done(list(joined = adjMat[at, at]))
    }))
  eval(replace(quote({call}), 1, list(draw)))
})"""


def _graph_for_r(arguments: Arguments) -> Arguments:
    p = as_pvalues(arguments["pvalue_matrix"], "pvalue_matrix", arguments["mean_value"])
    names, values = as_summary(arguments["mean_value"], "mean_value", p)
    means = pd.Series(values, names)[order_of(arguments["mean_value"], names)]
    if p.control is None:
        square = np.where(np.isnan(p.values), p.values.T, p.values)
    else:  # R needs all pairs. Those that were not tested get no edge.
        square = np.zeros((len(names), len(names)))
        square[p.control] = square[:, p.control] = p.values[0]
    np.fill_diagonal(square, np.nan)
    matrix = _r_pvalues(square, names)
    return {"pvalue_matrix": matrix, "mean_value": means} | given_of(
        arguments, "alpha", "highlight"
    )


def _graph(ax: Any, arguments: Arguments) -> dict[str, Any]:
    return {"joined": _adjacency(drawn.texts(ax, "name"), drawn.edges(ax))}


_R_PVALUES = """local({
  built <- ggplot2::ggplot_build({call})
  tiles <- built$data[[1]]
  p <- matrix(NA_real_, max(tiles$x), max(tiles$y))
  p[cbind(tiles$x, tiles$y)] <- built$plot$data$p.value
  list(p.value = p, names = as.character(built$layout$panel_params[[1]]$y$get_labels()))
})"""


def _pvalues_for_r(arguments: Arguments) -> Arguments:
    cells = cells_of(arguments["pvalue_matrix"])[0]
    matrix = _r_pvalues(cells.to_numpy(), list(cells.columns))
    return {"pvalue_matrix": matrix} | given_of(arguments, "alg_order", "show_pvalue", "font_size")


def _pvalues(ax: Any, arguments: Arguments) -> dict[str, Any]:
    names, cells = drawn.cells(ax)
    return {"p.value": cells, "names": names}


MIRRORS = [
    plot_mirror(
        plotCD,
        _diagram,
        for_r=_cd_for_r,
        twin=_cd_twin,
        r_template=_R_DIAGRAM,
        tolerances=_cd_tolerances,
    ),
    plot_mirror(plotRanking, _diagram, for_r=_ranking_for_r, r_template=_R_DIAGRAM),
    plot_mirror(drawAlgorithmGraph, _graph, for_r=_graph_for_r, r_template=_R_GRAPH),
    plot_mirror(plotPvalues, _pvalues, for_r=_pvalues_for_r, r_template=_R_PVALUES),
]
