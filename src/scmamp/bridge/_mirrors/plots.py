"""The plots. What R draws on a null device is compared with what our Axes hold."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.columns import column_position
from scmamp._core.inputs import as_frame, as_table, as_vector
from scmamp._core.types import Floats
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._mirrors.frequentist import qtukey_tolerance
from scmamp.bridge._values import RCode
from scmamp.plots import _drawn as drawn
from scmamp.plots._distributions import is_one_sample, plotDensities, qqplotGaussian
from scmamp.plots._figure import release
from scmamp.plots._graph import drawAlgorithmGraph
from scmamp.plots._inputs import as_pvalues, as_summary
from scmamp.plots._posterior import plotPosterior
from scmamp.plots._pvalues import plotPvalues
from scmamp.plots._ranking import plotCD, plotRanking
from scmamp.plots._simplex import plotBarycentric, plotSimplex


@dataclass(frozen=True)
class PlotMirror(Mirror):
    """A mirror that sends R only the arguments behind the numbers, in the forms that R takes."""

    for_r: Callable[[Arguments], Arguments] = dict
    #: For a call that R's function cannot express, the R source of an equal one.
    twin: Callable[[Arguments], str | None] = lambda arguments: None

    def r_call(self, arguments: Arguments) -> RCall:
        call = super().r_call(self.for_r(arguments))
        twin = self.twin(arguments)
        return RCall(self.r_template.replace("{call}", twin), call.values) if twin else call


def _plot(function: Callable[..., Any], view: Callable[..., Any], **settings: Any) -> PlotMirror:
    def view_and_close(ax: Any, arguments: Arguments) -> Any:
        if arguments.get("ax") is None:
            release(ax)
        return view(ax, arguments)

    return PlotMirror(function, view=view_and_close, frames=(), **settings)


def _only(arguments: Arguments, *names: str) -> dict[str, Any]:
    return {name: arguments[name] for name in names if arguments.get(name) is not None}


def _r_matrix(frame: pd.DataFrame) -> Any:
    return encode(frame, matrix=True)


def _r_pvalues(pvalues: Any, names: list[str] | None = None) -> Any:
    p = as_pvalues(pvalues, "pvalues")
    names = names or p.names
    return _r_matrix(pd.DataFrame(p.values, names if len(p.values) > 1 else None, names))


def _adjacency(names: list[str], groups: list[list[str]]) -> pd.DataFrame:
    joined = pd.DataFrame(False, sorted(names), sorted(names))
    for group in groups:
        joined.loc[group, group] = True
    return joined & ~np.eye(len(names), dtype=bool)


# Rank diagrams. R's display list holds every line and text that it drew.

_R_DIAGRAM = """local({
  previous <- grDevices::dev.cur()
  grDevices::pdf(NULL)
  on.exit({ grDevices::dev.off(); if (previous > 1) grDevices::dev.set(previous) })
  grDevices::dev.control("enable")
  {call}
  steps <- lapply(grDevices::recordPlot()[[1]], function(step) as.list(step[[2]]))
  kind <- vapply(steps, function(step) step[[1]]$name, "")
  x <- function(step) step[[2]]$x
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
        given |= _only(arguments, "alpha", "cex", "decreasing")
        columns = frame.columns
    if arguments.get("control") is not None:
        return given | {"control": column_position(columns, arguments["control"], "control") + 1}
    return given | ({"control": None} if "cd" in given else {})


def _cd_twin(arguments: Arguments) -> str | None:
    if arguments.get("results_matrix") is None:
        return _R_FROM_RANKS
    return None if arguments.get("control") is None else _R_BONFERRONI_DUNN + _R_FROM_RANKS


def _ranking_for_r(arguments: Arguments) -> Arguments:
    p = as_pvalues(arguments["pvalues"], "pvalues")
    names, values = as_summary(arguments["summary"], "summary", p)
    summary = _r_matrix(pd.DataFrame([values], columns=names))
    given = {"pvalues": _r_pvalues(arguments["pvalues"], names), "summary": summary}
    return given | _only(arguments, "alpha", "cex", "decreasing")


def _diagram(ax: Any, arguments: Arguments) -> dict[str, Any]:
    position, groups = drawn.positions(ax).sort_index(), drawn.groups(ax)
    has_control = any(text.get_fontweight() == "bold" for text in ax.texts)
    if has_control:  # R draws the groups on the two sides of a control as one bar.
        groups = [sorted({name for group in groups for name in group})]
    rulers = [np.ptp(ruler[:, 0]) / (1 + has_control) for ruler in drawn.lines(ax, "ruler")]
    return {
        "position": position,
        "joined": _adjacency(list(position.index), groups),
        "bars.overlap": drawn.joins_overlap(ax),
        "cd": next(iter(rulers), None),
    }


# The graph. R hands its adjacency matrix to `new`, where it is caught, so Rgraphviz is not needed.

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
    p = as_pvalues(arguments["pvalue_matrix"], "pvalue_matrix")
    names, values = as_summary(arguments["mean_value"], "mean_value", p)
    own = as_summary(arguments["mean_value"], "mean_value")[0]
    means = pd.Series(values, names)[own if set(own) == set(names) else names]
    if p.control is None:
        square = np.where(np.isnan(p.values), p.values.T, p.values)
    else:  # R needs all pairs. Those that were not tested get no edge.
        square = np.zeros((len(names), len(names)))
        square[p.control] = square[:, p.control] = p.values[0]
    matrix = _r_pvalues(pd.DataFrame(square, names, names))
    return {"pvalue_matrix": matrix, "mean_value": means} | _only(arguments, "alpha", "highlight")


def _graph(ax: Any, arguments: Arguments) -> dict[str, Any]:
    return {"joined": _adjacency(drawn.texts(ax, "name"), drawn.edges(ax))}


# The other plots are ggplot objects, which hold their numbers without being drawn.

_R_PVALUES = """local({
  built <- ggplot2::ggplot_build({call})
  tiles <- built$data[[1]]
  p <- matrix(NA_real_, max(tiles$x), max(tiles$y))
  p[cbind(tiles$x, tiles$y)] <- built$plot$data$p.value
  list(p.value = p, names = as.character(built$layout$panel_params[[1]]$y$get_labels()))
})"""


def _pvalues_for_r(arguments: Arguments) -> Arguments:
    matrix = _r_pvalues(arguments["pvalue_matrix"])
    return {"pvalue_matrix": matrix} | _only(arguments, "alg_order", "show_pvalue", "font_size")


def _pvalues(ax: Any, arguments: Arguments) -> dict[str, Any]:
    cells = ax.collections[0].get_array().filled(np.nan)
    return {"p.value": cells, "names": drawn.texts(ax, "column")}


_R_DENSITIES = """local({
  curves <- {call}$data
  by.algorithm <- function(values) matrix(values, ncol = NCOL(data))
  list(value = by.algorithm(curves$Value), density = by.algorithm(curves$Density))
})"""
_R_QUANTILES = """local({
  points <- {call}$data
  by.algorithm <- function(values) matrix(values, ncol = NCOL(data))
  empirical <- by.algorithm(points$Empirical)
  list(empirical = empirical, gaussian = by.algorithm(points$Gaussian),
       largest.shown = nrow(empirical) == NROW(data))
})"""


def _samples_for_r(arguments: Arguments) -> Arguments:
    data = arguments["data"]
    data = as_vector(data, "data") if is_one_sample(data) else as_frame(data)
    return {"data": data} | _only(arguments, "bw", "adjust", "n")


def _densities(ax: Any, arguments: Arguments) -> dict[str, Any]:
    x, y = np.transpose([_on_grid(line, arguments.get("n", 512)) for line in ax.lines])
    return {"value": x, "density": y}


def _on_grid(curve: Any, n: int) -> Floats:
    """A density's evenly spaced points, without any that were added around its peaks."""
    points: Floats = curve.get_xydata()
    if len(points) <= n:
        return points
    return points[np.searchsorted(points[:, 0], np.linspace(points[0, 0], points[-1, 0], n))]


def _binning_error(x: Floats, width: Any) -> Tolerance:
    """Binning and interpolating each err by at most step^2 / 8 times the kernel's curvature."""
    step = (np.ptp(x, axis=0) + 8 * width) / 511
    if np.any(step > width):  # The bound would then let almost any curve pass.
        return Tolerance(unchecked=True, reason="R's grid is coarser than the kernel is wide.")
    return Tolerance(
        absolute=step**2 / 4 / (width**3 * math.sqrt(2 * math.pi)),
        reason="R bins the sample on a grid and interpolates, where we sum the kernels exactly.",
    )


def _density_tolerances(ax: Any, arguments: Arguments) -> Tolerances:
    x = _densities(ax, arguments)["value"]
    smallest = np.nanmin(np.asarray(_samples_for_r(arguments)["data"], dtype=float), axis=0)
    return {"value": _grid_error(x), "density": _binning_error(x, (smallest - x[0]) / 3)}


def _grid_error(x: Floats) -> Tolerance:
    return Tolerance(
        absolute=1e-12 * np.abs(x).max(axis=0),
        reason="A point near zero keeps the rounding error of the largest ones.",
    )


def _quantiles(ax: Any, arguments: Arguments) -> dict[str, Any]:
    points = [panel.lines[0].get_xydata() for panel in ax.child_axes or [ax]]
    shortest = min(map(len, points))
    x, y = np.transpose([panel[:shortest] for panel in points])
    rows = len(_samples_for_r(arguments)["data"])
    return {"empirical": x[:-1], "gaussian": y[:-1], "largest.shown": len(x) == rows}


#: Two of R's plots look up ggplot2 on the search path. It is put there for the call only.
_R_WITH_GGPLOT = """local({
  if (!"package:ggplot2" %in% search()) {
    attachNamespace("ggplot2")
    on.exit(detach("package:ggplot2"))
  }
  plot <- {call}
  layers <- ggplot2::ggplot_build(plot)$data
  shape <- vapply(plot$layers, function(layer) class(layer$geom)[1], "")
  column <- function(geom, name) unname(unlist(lapply(layers[shape == geom], `[[`, name)))
"""
_R_POSTERIOR = (
    _R_WITH_GGPLOT
    + """  list(value = layers[[1]]$x, posterior = layers[[1]]$y,
       rope = column("GeomVline", "xintercept"), draws = length(column("GeomPoint", "x")))
})"""
)
_R_SIMPLEX = (
    _R_WITH_GGPLOT
    + r"""  labels <- column("GeomText", "label")
  lines <- unlist(strsplit(labels[-(1:3)], "\n"))
  list(x = if (plot.points) sort(plot$data$X), y = if (plot.points) sort(plot$data$Y),
       left.to.right = labels[1:3][order(column("GeomText", "x")[1:3])],
       probabilities = if (length(lines)) as.numeric(sub(".*= ", "", lines))[c(1, 3, 2)])
})"""
)
_R_BARYCENTRIC = """local({
  layers <- ggplot2::ggplot_build({call})$data
  list(corners = as.character(layers[[3]]$label), x = sort(layers[[2]]$x), y = sort(layers[[2]]$y))
})"""
_COORDINATES = {
    "[xy]": Tolerance(absolute=1e-12, reason="A coordinate near zero is a sum of terms near 1.")
}


def _r_results(results: Any, mirrored: bool = False) -> Any:
    """Our posterior as R's. R makes an exact one itself, from a sample with the same summary."""
    if not results.approximate:
        details, rope = results.additional, results.parameters.rope
        n = details.posterior_df + 1
        sample = f"c(scale(1:{n})) * sqrt({n}) * {details.posterior_sd} + {details.posterior_mean}"
        return RCode(f"scmamp::bCorrelatedTtest({sample}, rope = c({rope[0]}, {rope[1]}))")
    regions = list(results.posterior.columns)
    source = regions[::-1] if mirrored else regions
    return {
        "parameters": {"rope": results.parameters.rope},
        "posterior.probabilities": results.posterior_probabilities[source].set_axis(regions),
        "approximate": True,
        "posterior": results.posterior[source].set_axis(regions, axis=1),
    }


def _posterior_for_r(arguments: Arguments) -> Arguments:
    settings = _only(arguments, "parameter", "num_points", "plot_rope", "plot_samples", "alpha")
    return {"results": _r_results(arguments["results"])} | settings


def _posterior(ax: Any, arguments: Arguments) -> dict[str, Any]:
    curve = ax.lines[0]
    x, y = (_on_grid(curve, 512) if arguments["results"].approximate else curve.get_xydata()).T
    rope = [line[0, 0] for line in drawn.lines(ax, "rope")]
    draws = sum(
        map(len, drawn.lines(ax, "draws"))
    )  # R jitters them, so only their number compares.
    return {"value": x, "posterior": y, "rope": rope or None, "draws": draws}


def _posterior_tolerances(ax: Any, arguments: Arguments) -> Tolerances:
    shown, results = _posterior(ax, arguments), arguments["results"]
    x = shown["value"]
    if not results.approximate or not np.ptp(x):
        return {"value": _grid_error(x)}
    region = column_position(results.posterior.columns, arguments.get("parameter", 1), "parameter")
    width = (results.posterior.iloc[:, region].min() - x[0]) / 3
    return {"value": _grid_error(x), "posterior": _binning_error(x, width)}


def _simplex_for_r(arguments: Arguments) -> Arguments:
    results = arguments["results"]
    names = {} if results.names == ("x", "y") else dict(zip("AB", results.names, strict=True))
    settings = {"plot_points": True, "posterior_label": True, "plot_density": False} | names
    settings |= _only(arguments, "A", "B", "plot_points", "posterior_label")
    return {"results": _r_results(results, not arguments.get("decreasing", True))} | settings


def _cloud(ax: Any) -> dict[str, Any]:
    clouds = drawn.lines(ax, "draws")
    x, y = np.sort(np.concatenate(clouds), axis=0).T if clouds else (None, None)
    return {"x": x, "y": y}


def _simplex(ax: Any, arguments: Arguments) -> dict[str, Any]:
    across = sorted(ax.texts, key=lambda text: text.get_position()[0])
    names = [text.get_text() for text in across if text.get_label() == "_name"]
    chances = [float(text.get_text()[-5:]) for text in across if text.get_label() == "_chance"]
    return _cloud(ax) | {"left.to.right": names, "probabilities": chances or None}


def _barycentric_for_r(arguments: Arguments) -> Arguments:
    weights = arguments["data_matrix"]
    table = as_table(getattr(weights, "posterior_weights", weights), min_rows=1)
    return {"data_matrix": _r_matrix(pd.DataFrame(table.values, columns=table.columns))}


def _barycentric(ax: Any, arguments: Arguments) -> dict[str, Any]:
    return {"corners": drawn.texts(ax, "name")} | _cloud(ax)


MIRRORS = [
    _plot(
        plotCD,
        _diagram,
        for_r=_cd_for_r,
        twin=_cd_twin,
        r_template=_R_DIAGRAM,
        tolerances=_cd_tolerances,
    ),
    _plot(plotRanking, _diagram, for_r=_ranking_for_r, r_template=_R_DIAGRAM),
    _plot(drawAlgorithmGraph, _graph, for_r=_graph_for_r, r_template=_R_GRAPH),
    _plot(plotPvalues, _pvalues, for_r=_pvalues_for_r, r_template=_R_PVALUES),
    _plot(
        plotDensities,
        _densities,
        for_r=_samples_for_r,
        r_template=_R_DENSITIES,
        tolerances=_density_tolerances,
    ),
    _plot(qqplotGaussian, _quantiles, for_r=_samples_for_r, r_template=_R_QUANTILES),
    _plot(
        plotPosterior,
        _posterior,
        for_r=_posterior_for_r,
        r_template=_R_POSTERIOR,
        tolerances=_posterior_tolerances,
    ),
    _plot(
        plotSimplex,
        _simplex,
        for_r=_simplex_for_r,
        r_template=_R_SIMPLEX,
        needs=("geometry",),
        tolerances=_COORDINATES
        | {
            "probabilities": Tolerance(
                absolute=0.001 + 1e-12, reason="We write three decimals, and 0 as < 0.001."
            )
        },
    ),
    _plot(
        plotBarycentric,
        _barycentric,
        for_r=_barycentric_for_r,
        r_template=_R_BARYCENTRIC,
        needs=("geometry",),
        tolerances=_COORDINATES,
    ),
]
